/* Finite numbers can overflow once multiplied, and no format has a way to write the result. */
#ifndef MR_MODEL_OVERFLOW_H
#define MR_MODEL_OVERFLOW_H

#include "model/model.h"

bool mr_vertices_are_finite(const mr_vertices *vertices);
bool mr_model_is_finite(const marrow_model *model);

/* Reports an overflow, unless the call has failed already. */
void mr_refuse_overflow(marrow_context *context, const marrow_model *model);

#endif
