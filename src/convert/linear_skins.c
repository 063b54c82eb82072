/* No format that we write has dual quaternions, so such a skin blends matrices there. */
#include "convert/fit.h"

void mr_make_skins_linear(marrow_context *context, marrow_model *model)
{
    size_t count = 0;
    for (int at = 0; at < model->shape_count; at++)
        count += mr_follows_duals(&model->shapes[at]);
    if (count)
        mr_warn(
            context, mr_model_place(model), "linear-skin",
            "in %zu shape%s, skinning by dual quaternions becomes linear, which moves vertices "
            "by up to %.3g in the poses that were tried; freezing a moment keeps its exact shape",
            count, mr_plural(count), mr_measure_loss(model, MR_DUAL_QUATERNIONS));
    for (mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++) {
        mr_vertices *own = mr_has_attribute(shape->vertices, MR_DUAL_SHARE)
                               ? mr_copy(model->arena, shape->vertices, 1, sizeof *own)
                               : NULL;
        if (!own)
            continue;
        own->attributes[MR_DUAL_SHARE] = (mr_attribute){0};
        shape->vertices = own;
    }
}
