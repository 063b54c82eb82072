#include "convert/bake_losses.h"

void mr_begin_bake_losses(const mr_export *job, mr_bake_losses *losses)
{
    const marrow_model *given = job->original;
    losses->lights_backs = given->conventions.lights_backs;
    losses->is_animated = MR_NEW(job->arena, bool, given->material_count);
    for (int index = 0; losses->is_animated && index < given->clip_count; index++) {
        const mr_clip *clip = &given->clips[index];
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_target *target = &clip->channels[at].target;
            if (mr_owner_of(target->property) == MR_OF_MATERIAL && target->item != MR_NONE)
                losses->is_animated[target->item] = true;
        }
    }
}

static bool is_all_clear(const mr_shading_facts *facts, const marrow_image *image)
{
    const float least = facts->alpha_mode == MR_ALPHA_MASK ? facts->cutoff * 255 : 1;
    for (size_t at = 0; at < mr_pixel_count(image); at++)
        if ((float)mr_channel(image->pixels[at], 3) >= least)
            return false;
    return true;
}

static bool has_levels(const mr_look *look)
{
    const mr_pbr_texture *maps = look->surfaces->maps;
    for (const mr_pbr_texture *map = maps; map < maps + look->surfaces->facts.map_count; map++)
        if (map->mapper.minify >= MR_FILTER_NEAREST_MIP_NEAREST &&
            look->textures[map->mapper.texture.index].level_count > 1)
            return true;
    return false;
}

void mr_count_bake_losses(mr_bake_losses *losses, const mr_look *look, const mr_bake_motion *motion,
                          mr_alpha_mode alpha_mode)
{
    const mr_shading_facts *facts = &look->surfaces->facts;
    bool follows_view = false;
    for (int at = 0; at < look->surface_count; at++)
        follows_view |= look->surfaces[at].facts.follows_view;
    const bool loses[MR_BAKE_LOSS_KINDS] = {
        [MR_LOSES_VIEW] = follows_view,
        [MR_LOSES_LEVELS] = has_levels(look),
        [MR_LOSES_BETWEEN_VERTICES] = look->method == MR_BAKED_IN_PAINT,
        [MR_LOSES_BACK_LIGHT] =
            follows_view && losses->lights_backs && look->material->culling == MR_CULL_NONE,
        [MR_LOSES_BLEND] = facts->has_special_blend,
        [MR_LOSES_TESTS] = mr_has_special_tests(look->material, alpha_mode),
        [MR_LOSES_DETAIL] = look->detail < 1 && look->method == MR_BAKED_IN_ATLAS,
        [MR_LOSES_FADING_IN] =
            losses->is_animated[motion->follower.index] && is_all_clear(facts, &look->image),
        [MR_LOSES_MOTION] = motion->is_lost,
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
        [MR_LOSES_LEVELS] =
            {"baked-levels",
             "the smaller levels of the textures are left out, so fine detail differs from afar"},
        [MR_LOSES_BETWEEN_VERTICES] =
            {"baked-colors", "the texture moves or covers more than an atlas holds, so light and "
                             "shade go into vertex colours, which a viewer must show"},
        [MR_LOSES_BACK_LIGHT] = {"baked-backs", "the backs of faces get the light of their fronts"},
        [MR_LOSES_BLEND] = {"baked-blend",
                            "the blend mode becomes blending by alpha, which only comes near it"},
        [MR_LOSES_TESTS] = {"baked-tests",
                            "stencil or depth settings are left out, such as a blended surface "
                            "that hides what is drawn later, so other parts may show or hide"},
        [MR_LOSES_DETAIL] = {"baked-blur", "the textures cover more than an atlas holds, and lose "
                                           "sharpness; an export that is not baked keeps it"},
        [MR_LOSES_FADING_IN] = {"baked-clear", "all is clear at this moment, and no clip will show "
                                               "it; choose its time, or do not bake"},
        [MR_LOSES_MOTION] = {"dropped-animation",
                             "clips change the look in ways that one baked picture cannot follow; "
                             "choose its time, or do not bake"},
    };
    for (mr_bake_loss kind = 0; kind < MR_BAKE_LOSS_KINDS; kind++) {
        const int others = losses->materials[kind] - 1;
        char more[40] = "";
        if (others > 0)
            snprintf(more, sizeof more, " and %d more", others);
        if (others >= 0)
            (kind <= MR_LOSES_BETWEEN_VERTICES ? mr_note : mr_warn)(
                context, mr_model_place(model), kinds[kind].code, "in material \"%s\"%s, %s",
                losses->first_names[kind], more, kinds[kind].text);
    }
}
