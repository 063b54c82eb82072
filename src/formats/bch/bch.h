/* The console's other compiled form, BCH or H3D. */
#ifndef MR_BCH_BCH_H
#define MR_BCH_BCH_H

#include "formats/format.h"

extern const mr_codec mr_bch_codec;

/* Of the file that the model was read from; MR_NONE unless that is a BCH. */
int mr_bch_version_of(const marrow_model *model);

/* The codec's calls. */
unsigned mr_bch_probe(mr_input *input);
bool mr_bch_read(mr_input *input, marrow_model *model, const char *wanted);
bool mr_bch_read_neighbour(mr_input *input, marrow_model *model, mr_wants *wants);
void mr_bch_prepare(mr_export *job);
void mr_bch_patch(mr_export *job);

void mr_bch_save(mr_export *job);

#endif
