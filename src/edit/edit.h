/* What the calls that change a caller's model share. Each allocates all that it needs before it
 * changes anything, so that a failure leaves the model as it was. */
#ifndef MR_EDIT_EDIT_H
#define MR_EDIT_EDIT_H

#include "model/model.h"

/* As mr_finish. A failed allocation does not stick to the model, which is still good. */
static inline marrow_status mr_finish_editing(marrow_context *context, marrow_model *model)
{
    marrow_status status = mr_finish(context, model->arena, model->path);
    mr_arena_forget_failure(model->arena);
    return status;
}

#endif
