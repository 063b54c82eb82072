/* The pointers and dictionaries of a CGFX file. */
#ifndef MR_CGFX_RECORD_H
#define MR_CGFX_RECORD_H

#include "formats/binary/record.h"

extern const mr_dialect mr_cgfx_dialect;

/* Its keys are checked to be distinct and not empty. */
mr_records mr_dictionary(mr_record record, size_t field, const char *kind);
const char *mr_key_at(mr_records dictionary, int index);

#endif
