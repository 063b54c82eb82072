/* The textures, table sets and clips that a model took from its neighbours. Each has a `lender`. */
#ifndef MR_MODEL_BORROWED_H
#define MR_MODEL_BORROWED_H

#include "model/model.h"

/* For a clone that is to go back among those neighbours: removes all of them that have not been
 * edited. Materials and clips go on naming them. False if memory is short. */
bool mr_leave_out_borrowed(marrow_model *clone);

#endif
