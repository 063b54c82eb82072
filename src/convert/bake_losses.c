#include "convert/bake_losses.h"

void mr_drop_material_motion(marrow_context *context, marrow_model *model, mr_bake_losses *losses)
{
    const char *first_lossy = NULL;
    losses->lights_backs = model->conventions.lights_backs;
    losses->is_animated = MR_NEW(model->arena, bool, model->material_count);
    for (int index = 0; losses->is_animated && index < model->clip_count; index++) {
        mr_clip *clip = &model->clips[index];
        const mr_clip given = *clip;
        clip->channels = NULL;
        clip->channel_count = 0;
        for (int at = 0; at < given.channel_count; at++) {
            const mr_clip_channel *channel = &given.channels[at];
            if (mr_owner_of(channel->target.property) != MR_OF_MATERIAL) {
                mr_add_channel(model->arena, clip, channel->target, channel->curve);
            } else if (channel->target.item != MR_NONE) {
                losses->is_animated[channel->target.item] = true;
                first_lossy = first_lossy ? first_lossy : clip->name;
            }
        }
    }
    if (first_lossy)
        mr_warn(context, mr_model_place(model), "dropped-animation",
                "clip \"%s\" changes materials, which baking fixes at one moment; choose its "
                "time, or do not bake",
                first_lossy);
}

static bool is_all_clear(const mr_shading_facts *facts, const marrow_image *image)
{
    const float least = facts->alpha_mode == MR_ALPHA_MASK ? facts->cutoff * 255 : 1;
    for (size_t at = 0; at < mr_pixel_count(image); at++)
        if ((float)mr_channel(image->pixels[at], 3) >= least)
            return false;
    return true;
}

static bool has_special_tests(const mr_material *material, const mr_shading_facts *facts)
{
    const mr_depth_test *depth = &material->depth;
    return material->stencil.enabled || !depth->enabled ||
           (depth->test != MR_TEST_LESS && depth->test != MR_TEST_LESS_EQUAL) ||
           (!depth->writes && facts->alpha_mode != MR_ALPHA_BLEND) ||
           (material->has_polygon_offset && material->polygon_offset != 0);
}

void mr_count_bake_losses(mr_bake_losses *losses, const mr_look *look, int material)
{
    const mr_shading_facts *facts = &look->surfaces->facts;
    bool follows_view = false;
    for (int at = 0; at < look->surface_count; at++)
        follows_view |= look->surfaces[at].facts.follows_view;
    const bool loses[MR_BAKE_LOSS_KINDS] = {
        [MR_LOSES_VIEW] = follows_view,
        [MR_LOSES_BACK_LIGHT] =
            follows_view && losses->lights_backs && look->material->culling == MR_CULL_NONE,
        [MR_LOSES_BLEND] = facts->has_special_blend,
        [MR_LOSES_TESTS] = has_special_tests(look->material, facts),
        [MR_LOSES_DETAIL] = look->detail < 1 && look->is_unwrapped,
        [MR_LOSES_FADING_IN] = losses->is_animated[material] && is_all_clear(facts, &look->image),
    };
    for (mr_bake_loss kind = 0; kind < MR_BAKE_LOSS_KINDS; kind++)
        if (loses[kind] && losses->materials[kind]++ == 0)
            losses->first_names[kind] = look->material->name;
}

void mr_report_bake_losses(marrow_context *context, const marrow_model *model,
                           const mr_bake_losses *losses)
{
    static const struct {
        const char *code, *text;
    } kinds[MR_BAKE_LOSS_KINDS] = {
        [MR_LOSES_VIEW] = {"baked-light", "light and reflections are painted on as they look from "
                                          "the front, and do not follow the camera or the clips"},
        [MR_LOSES_BACK_LIGHT] = {"baked-backs", "the backs of faces get the light of their fronts"},
        [MR_LOSES_BLEND] = {"baked-blend",
                            "the blend mode becomes blending by alpha, which only comes near it"},
        [MR_LOSES_TESTS] = {"baked-tests", "a stencil test, a polygon offset or an unusual depth "
                                           "test is left out, so other parts may show or hide"},
        [MR_LOSES_DETAIL] = {"baked-blur", "the textures cover more than an atlas holds, and lose "
                                           "sharpness; an export that is not baked keeps it"},
        [MR_LOSES_FADING_IN] = {"baked-clear", "all is clear at this moment, and no clip will show "
                                               "it; choose its time, or do not bake"},
    };
    for (mr_bake_loss kind = 0; kind < MR_BAKE_LOSS_KINDS; kind++) {
        const int others = losses->materials[kind] - 1;
        char more[40] = "";
        if (others > 0)
            snprintf(more, sizeof more, " and %d more", others);
        if (others >= 0)
            (kind == MR_LOSES_VIEW ? mr_note : mr_warn)(
                context, mr_model_place(model), kinds[kind].code, "in material \"%s\"%s, %s",
                losses->first_names[kind], more, kinds[kind].text);
    }
}
