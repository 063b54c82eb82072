/* Tells the donor's pictures and colours that an export made from those that its author did. */
#include "convert/fit.h"
#include "convert/surface_survey.h"
#include "formats/format.h"
#include "graft/graft.h"
#include "image/picture.h"

static bool have_same_pixels(mr_arena *arena, const mr_texture *a, const mr_texture *b)
{
    if (a->width != b->width || a->height != b->height || a->is_cube || b->is_cube)
        return false;
    const marrow_image first = mr_image_of_texture(arena, a),
                       second = mr_image_of_texture(arena, b);
    const bool are_same = first.pixels && second.pixels &&
                          mr_same_bytes(first.pixels, second.pixels, 4 * mr_pixel_count(&first));
    mr_release(arena, first.pixels);
    mr_release(arena, second.pixels);
    return are_same;
}

int mr_find_same_texture(const mr_graft *graft, const mr_texture *given)
{
    const marrow_model *original = graft->original;
    for (int at = 0; at < original->texture_count; at++)
        if (mr_starts_with(given->name, original->textures[at].name) &&
            have_same_pixels(graft->scratch, given, &original->textures[at]))
            return at;
    return MR_NONE;
}

/* Only those stay the same in every format and program. */
static const char *letters_and_digits(mr_arena *arena, const char *name)
{
    char *kept = name ? mr_copy_string(arena, name) : NULL, *end = kept;
    for (; kept && *name; name++)
        if (mr_is_digit(*name) || ((*name | 0x20) >= 'a' && (*name | 0x20) <= 'z'))
            *end++ = *name;
    if (!kept)
        return "";
    *end = 0;
    return kept;
}

/* convert/bake.c names a look after its material. */
static bool is_baked_look(mr_arena *arena, const char *name, const mr_material *material)
{
    return strstr(letters_and_digits(arena, name),
                  letters_and_digits(arena, mr_format(arena, "%s_baked", material->name)));
}

/* What those exports would lose is not to be said here. */
static void find_exported_materials(mr_graft *graft)
{
    const marrow_model *original = graft->original;
    marrow_context *quiet = marrow_context_new();
    marrow_model *clone = graft->exporter = mr_model_clone(graft->context, original);
    graft->exported = MR_NEW(graft->scratch, mr_pbr, original->material_count);
    if (!quiet || !clone)
        mr_arena_fail(graft->scratch, MR_MEMORY_EXHAUSTED);
    else if (mr_graft_is_sound(graft))
        mr_find_pbrs_of_gltf(quiet, clone, original, graft->exported);
    if (clone)
        mr_pass_on_failure(clone->arena, graft->scratch);
    marrow_context_free(quiet);
}

/* They may take as long again, so they are found only when a picture is no other's. NULL after a
 * failure. */
static const mr_pbr *untinted_materials(mr_graft *graft)
{
    if (!graft->untinted) {
        marrow_context *quiet = marrow_context_new();
        marrow_model *clone = graft->exporter;
        graft->untinted = MR_NEW(graft->scratch, mr_pbr, graft->original->material_count);
        if (!quiet)
            mr_arena_fail(graft->scratch, MR_MEMORY_EXHAUSTED);
        else if (mr_graft_is_sound(graft))
            mr_find_nearest_pbrs(&(mr_export){quiet, clone, graft->original, clone->arena}, 0,
                                 graft->untinted);
        mr_pass_on_failure(clone->arena, graft->scratch);
        marrow_context_free(quiet);
    }
    return mr_graft_is_sound(graft) ? graft->untinted : NULL;
}

static const mr_texture *picture_of(const marrow_model *model, const mr_pbr *pbr, mr_map_role role)
{
    return mr_has_picture(pbr, role) ? &model->textures[pbr->maps[role].mapper.texture.index]
                                     : NULL;
}

static bool is_map_of(const mr_graft *graft, const mr_texture *given, const mr_pbr *pbr)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const mr_texture *copy = picture_of(graft->exporter, pbr, role);
        if (copy && have_same_pixels(graft->scratch, given, copy))
            return true;
    }
    return false;
}

/* Whether it is one of the material's textures, or a copy that an export folds its stages into. */
static bool may_be_exported(mr_graft *graft, const mr_texture *given, int index)
{
    const mr_material *material = &graft->original->materials[index];
    for (int unit = 0; unit < material->mapper_count; unit++) {
        const mr_reference *own = &material->mappers[unit].texture;
        /* One that lies in another file cannot be compared. */
        if (own->name &&
            (own->index == MR_NONE ||
             have_same_pixels(graft->scratch, given, &graft->original->textures[own->index])))
            return true;
    }
    if (is_map_of(graft, given, &graft->exported[index]))
        return true;
    const mr_pbr *untinted = untinted_materials(graft);
    return untinted && is_map_of(graft, given, &untinted[index]);
}

static bool colors_agree(mr_color a, mr_color b)
{
    return fmaxf(fabsf(a.r - b.r), fmaxf(fabsf(a.g - b.g), fabsf(a.b - b.b))) <= MR_COLOR_SLACK;
}

static float opacity_of(const mr_pbr *pbr)
{
    return pbr->alpha_mode == MR_ALPHA_OPAQUE ? 1 : pbr->base.a;
}

/* In a format without tints, Blender writes its own grey for a colour that is not a plain one. */
static bool has_colors_of(const mr_graft *graft, const mr_pbr *given, const mr_pbr *exported)
{
    if (graft->donor->origin.codec == mr_format_with_extension(".glb")->codec)
        return colors_agree(given->base, exported->base) &&
               colors_agree(mr_shown_emission(given), mr_shown_emission(exported)) &&
               fabsf(opacity_of(given) - opacity_of(exported)) <= MR_COLOR_SLACK &&
               (given->maps[MR_BASE_MAP].present || !mr_has_picture(exported, MR_BASE_MAP));
    const float shade = mr_displayed_from_linear(0.8F);
    const mr_color grey = {shade, shade, shade, 1};
    return exported->maps[MR_BASE_MAP].present || given->maps[MR_BASE_MAP].present ||
           colors_agree(given->base, exported->base) ||
           ((exported->unlit || exported->vertex_colors) && colors_agree(given->base, grey));
}

static void compare_look(mr_graft *graft, const mr_material *given, int partner)
{
    const mr_material *own = &graft->original->materials[partner];
    const mr_texture *base = given->pbr ? picture_of(graft->donor, given->pbr, MR_BASE_MAP) : NULL;
    if (base && is_baked_look(graft->scratch, base->name, own) &&
        !may_be_exported(graft, base, partner)) {
        graft->is_baked[partner] = true;
        mr_add_to_roll(&graft->rolls[MR_BAKED_LOOK], own->name);
        return;
    }
    for (int unit = 0; unit < given->mapper_count; unit++) {
        const int index = given->mappers[unit].texture.index;
        const mr_texture *picture = index == MR_NONE ? NULL : &graft->donor->textures[index];
        if (picture && !may_be_exported(graft, picture, partner))
            mr_add_to_roll(&graft->rolls[MR_OTHER_PICTURE], own->name);
    }
    bool is_alike = !given->pbr || has_colors_of(graft, given->pbr, &graft->exported[partner]);
    for (int slot = 0; !given->pbr && slot < MR_COUNT(own->colors); slot++)
        is_alike &= colors_agree(given->colors[slot], own->colors[slot]);
    if (!is_alike)
        mr_add_to_roll(&graft->rolls[MR_OTHER_COLOR], own->name);
}

void mr_find_other_looks(mr_graft *graft)
{
    graft->is_baked = MR_NEW(graft->scratch, bool, graft->result.material_count);
    find_exported_materials(graft);
    for (int at = 0; at < graft->donor->material_count && mr_graft_is_sound(graft); at++) {
        const int partner = graft->material_partners[at];
        if (partner != MR_NONE && partner < graft->original->material_count)
            compare_look(graft, &graft->donor->materials[at], partner);
    }
}

const mr_pbr_texture *mr_exported_base_map(const mr_graft *graft, int material)
{
    const mr_pbr_texture *map = &graft->exported[material].maps[MR_BASE_MAP];
    return map->present ? map : NULL;
}
