/* The checks that every reader's result passes, and that all later code relies on. */
#ifndef MR_MODEL_CHECK_H
#define MR_MODEL_CHECK_H

#include "model/model.h"

/* Reports bone cycles and every index that points past its array, and sets `bone_order`.
 * A reader leaves a shape's `vertices` NULL where it has already reported them as broken. */
void mr_check_model(marrow_context *context, marrow_model *model);

/* The part of that which concerns bones, for use after changing them. */
void mr_order_bones(marrow_context *context, marrow_model *model);

/* After errors: leaves out what is broken, so that the rest can be posed and inspected. Shapes may
 * then have no vertices, and meshes no shape or material. */
void mr_salvage_model(marrow_context *context, marrow_model *model);

#endif
