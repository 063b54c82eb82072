#include "convert/fit.h"

void mr_add_default_light(marrow_context *context, marrow_model *model)
{
    bool is_lit = false, has_light = false;
    for (int at = 0; at < model->material_count; at++)
        is_lit |= model->materials[at].fragment_lit;
    for (int at = 0; at < model->light_set_count; at++)
        has_light |= model->light_sets[at].fragment_light_count > 0;
    mr_light_set *set = is_lit && !has_light ? MR_NEW(model->arena, mr_light_set, 1) : NULL;
    if (!set)
        return;
    const mr_color ambient = {0.3F, 0.3F, 0.3F, 1}, direct = {0.8F, 0.8F, 0.8F, 1};
    set->fragment_lights[set->fragment_light_count++] =
        (mr_light){.direction = glms_vec3_normalize(mr_vec3(0.3F, -0.4F, -1)),
                   ambient,
                   direct,
                   {direct, direct}};
    model->light_sets = set;
    model->light_set_count = 1;
    for (int at = 0; at < model->material_count; at++)
        model->materials[at].light_set = 0;
    mr_note(context, mr_model_place(model), "added-light",
            "a directional light is added for the lit materials");
}
