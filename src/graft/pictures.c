/* Tells the donor's pictures that an export made from those that its author did. */
#include "convert/fit.h"
#include "convert/surface_survey.h"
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

/* An export names a copy with a material's stages folded in after the texture and the material. */
static bool is_folded_copy(mr_arena *arena, const char *name, const mr_texture *texture,
                           const mr_material *material)
{
    const char *given = letters_and_digits(arena, name),
               *folded = letters_and_digits(
                   arena, mr_format(arena, "%s%s", texture->name, material->name));
    return strstr(given, folded) ||
           (strlen(name) >= MR_BLENDERS_LONGEST_NAME && mr_starts_with(folded, given));
}

static bool may_be_exported(const mr_graft *graft, const mr_texture *given,
                            const mr_material *material)
{
    for (int unit = 0; unit < material->mapper_count; unit++) {
        const mr_reference *own = &material->mappers[unit].texture;
        /* One that lies in another file cannot be compared. */
        if (own->name && own->index == MR_NONE)
            return true;
        const mr_texture *texture = own->name ? &graft->original->textures[own->index] : NULL;
        if (texture && (is_folded_copy(graft->scratch, given->name, texture, material) ||
                        have_same_pixels(graft->scratch, given, texture)))
            return true;
    }
    return false;
}

/* convert/bake.c names a look after its material. */
static bool is_baked_look(mr_arena *arena, const char *name, const mr_material *material)
{
    return strstr(letters_and_digits(arena, name),
                  letters_and_digits(arena, mr_format(arena, "%s_baked", material->name)));
}

void mr_find_other_pictures(mr_graft *graft)
{
    const marrow_model *donor = graft->donor, *original = graft->original;
    graft->is_baked = MR_NEW(graft->scratch, bool, graft->result.material_count);
    for (int at = 0; graft->is_baked && at < donor->material_count; at++) {
        const mr_pbr *given = donor->materials[at].pbr;
        const int partner = graft->material_partners[at];
        if (partner == MR_NONE || partner >= original->material_count || !given ||
            !mr_has_picture(given, MR_BASE_MAP))
            continue;
        const mr_texture *picture = &donor->textures[given->maps[MR_BASE_MAP].mapper.texture.index];
        const mr_material *own = &original->materials[partner];
        if (may_be_exported(graft, picture, own))
            continue;
        graft->is_baked[partner] = is_baked_look(graft->scratch, picture->name, own);
        mr_add_to_roll(&graft->rolls[graft->is_baked[partner] ? MR_BAKED_LOOK : MR_OTHER_PICTURE],
                       own->name);
    }
}

/* What that export would lose is not to be said here. */
static void find_exported_materials(mr_graft *graft)
{
    marrow_context *quiet = marrow_context_new();
    marrow_model *clone = mr_model_clone(graft->context, graft->original);
    graft->exported = MR_NEW(graft->scratch, mr_pbr, graft->original->material_count);
    if (!quiet || !clone)
        mr_arena_fail(graft->scratch, MR_MEMORY_EXHAUSTED);
    else if (graft->exported)
        mr_find_pbrs_of_gltf(quiet, clone, graft->original, graft->exported);
    if (clone)
        mr_pass_on_failure(clone->arena, graft->scratch);
    marrow_model_free(clone);
    marrow_context_free(quiet);
}

const mr_pbr_texture *mr_exported_base_map(mr_graft *graft, int material)
{
    if (!graft->exported)
        find_exported_materials(graft);
    const mr_pbr_texture *map =
        graft->exported ? &graft->exported[material].maps[MR_BASE_MAP] : NULL;
    return map && map->present ? map : NULL;
}
