/* The formats of modelling programs that assimp reads for us: FBX, COLLADA and OBJ. */
#ifndef MR_DCC_DCC_H
#define MR_DCC_DCC_H

#include "base/input.h"
#include "model/model.h"

bool mr_dcc_recognise(const mr_input *input);
bool mr_dcc_read(mr_input *input, marrow_model *model, const char *wanted);

#endif
