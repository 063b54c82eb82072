#include "model/overflow.h"

#include "base/scan.h"

void mr_refuse_overflow(marrow_context *context, const marrow_model *model)
{
    if (context->status == MARROW_OK)
        mr_error(context, mr_model_place(model), "bad-number",
                 "some of the model's numbers overflow once transformed; bring its scales nearer "
                 "to 1");
}

bool mr_vertices_are_finite(const mr_vertices *vertices)
{
    bool finite = mr_is_finite(vertices->position_offset);
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++) {
        const mr_attribute *attribute = &vertices->attributes[usage];
        size_t vectors = attribute->constant ? 1 : (size_t)vertices->count;
        if (attribute->numbers)
            finite &= isfinite(attribute->scale) &&
                      mr_scan_finite(attribute->numbers, vectors * (size_t)attribute->components);
    }
    return finite;
}

bool mr_model_is_finite(const marrow_model *model)
{
    bool finite = true;
    for (int at = 0; at < model->shape_count; at++)
        finite &= mr_vertices_are_finite(model->shapes[at].vertices);
    for (int at = 0; at < model->bone_count; at++) {
        const mr_transform *rest = &model->bones[at].rest;
        finite &= mr_is_finite(rest->scale) && mr_is_finite(rest->rotate) &&
                  mr_is_finite(rest->translate);
    }
    for (int at = 0; at < model->material_count; at++) {
        for (int unit = 0; unit < model->materials[at].coordinator_count; unit++) {
            const mr_coordinator *placing = &model->materials[at].coordinators[unit];
            finite &= mr_are_finite(placing->scale, 2) && isfinite(placing->rotate) &&
                      mr_are_finite(placing->translate, 2);
        }
    }
    return finite;
}
