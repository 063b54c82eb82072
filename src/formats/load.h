/* Reading a file of any kind, within a call that has begun. */
#ifndef MR_FORMATS_LOAD_H
#define MR_FORMATS_LOAD_H

#include "model/model.h"

/* Returns whether the file was read to its end and the model checked, with or without errors. */
bool mr_read_model(marrow_context *context, marrow_model *model, const char *wanted);

#endif
