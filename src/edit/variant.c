/* Gives the meshes the materials of one variant. */
#include "base/text.h"
#include "edit/edit.h"

static mr_advice list_variants(const marrow_model *model)
{
    enum { LONGEST_NAME = 60, ROOM_FOR_ONE_MORE = LONGEST_NAME + 40 };
    mr_advice list = {"the model has none"};
    int used = 0, at = 0;
    for (; at < model->variant_count && used < (int)sizeof list.text - ROOM_FOR_ONE_MORE; at++)
        used += snprintf(list.text + used, sizeof list.text - (size_t)used, "%s\"%.*s\"",
                         at ? ", " : "choose from ", LONGEST_NAME, model->variants[at]);
    if (at < model->variant_count)
        snprintf(list.text + used, sizeof list.text - (size_t)used, " and %d more",
                 model->variant_count - at);
    return list;
}

marrow_status marrow_model_choose_variant(marrow_context *context, marrow_model *model,
                                          const char *name)
{
    mr_begin(context);
    mr_suggestion nearest = {.word = name};
    int variant = 0;
    while (variant < model->variant_count && !mr_same(model->variants[variant], name))
        mr_suggest(&nearest, model->variants[variant++]);
    if (variant == model->variant_count)
        return mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-variant",
                       "there is no material variant \"%s\"; %s", name,
                       mr_advise(&nearest, list_variants(model).text).text);
    for (int at = 0; at < model->mesh_count; at++)
        model->meshes[at].material = mr_material_in_variant(&model->meshes[at], variant);
    mr_forget_variants(model);
    return mr_finish_editing(context, model);
}
