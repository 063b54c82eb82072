/* A billboard throws its bone's rotation away, and with it the way that its object stands. */
#ifndef MR_EDIT_UPRIGHT_H
#define MR_EDIT_UPRIGHT_H

#include "model/model.h"

/* Turns the bone to the model's own axes, and its vertices, children and clips the other way, so
 * that nothing moves. A billboard that `rolls` takes its up from the bone's own rotation, which
 * must then be none too. Where that cannot be done it warns, and after a failure, which it
 * reports, the model is as it was. */
void mr_stand_upright(marrow_context *context, marrow_model *model, int bone, bool rolls);

#endif
