/* The console and glTF take opacity only from the base map's alpha. */
#include "formats/import/import.h"
#include "image/picture.h"
#include "image/resample.h"

typedef struct {
    int base, mask, is_inverted, inverts_alpha;
} recipe;

typedef struct {
    recipe asked;
    int texture;
    mr_alpha_mode mode;
} folded;

static mr_alpha_mode mode_for(const marrow_image *image)
{
    bool is_clear = false, is_partial = false;
    for (size_t at = 0; at < mr_pixel_count(image); at++) {
        int alpha = mr_channel(image->pixels[at], 3);
        is_clear |= alpha == 0;
        is_partial |= alpha > 0 && alpha < 255;
    }
    return is_partial ? MR_ALPHA_BLEND : is_clear ? MR_ALPHA_MASK : MR_ALPHA_OPAQUE;
}

/* Opaque, so that resampling does not weigh it. */
static marrow_image without_alpha(mr_arena *arena, marrow_image image, int width, int height)
{
    for (size_t at = 0; image.pixels && at < mr_pixel_count(&image); at++)
        image.pixels[at] |= mr_rgba(0, 0, 0, 255);
    if (!image.pixels || (image.width == width && image.height == height))
        return image;
    marrow_image resized = {width, height, MR_NEW(arena, uint32_t, (size_t)width * (size_t)height)};
    if (resized.pixels)
        mr_resample(&image, &resized);
    mr_release(arena, image.pixels);
    return resized;
}

static void fold(mr_import *import, folded *result)
{
    marrow_model *model = import->model;
    mr_arena *arena = import->arena;
    recipe asked = result->asked;
    marrow_image mask = mr_image_of_texture(arena, &model->textures[asked.mask]);
    if (!mask.pixels)
        return;
    mr_alpha_mode own = mode_for(&mask);
    if (asked.base == asked.mask && !asked.inverts_alpha) {
        *result = (folded){asked, asked.base, own};
        mr_release(arena, mask.pixels);
        return;
    }
    for (size_t at = 0; at < mr_pixel_count(&mask); at++) {
        int grey = mr_luma(mask.pixels[at]), alpha = mr_channel(mask.pixels[at], 3);
        mask.pixels[at] = (uint32_t)(asked.inverts_alpha      ? 255 - alpha
                                     : own != MR_ALPHA_OPAQUE ? alpha
                                     : asked.is_inverted      ? 255 - grey
                                                              : grey);
    }
    const mr_texture *base = asked.base == MR_NONE ? NULL : &model->textures[asked.base];
    int width = MR_MAX(mask.width, base ? base->width : 0),
        height = MR_MAX(mask.height, base ? base->height : 0);
    marrow_image colors =
        base ? without_alpha(arena, mr_image_of_texture(arena, base), width, height)
             : (marrow_image){0};
    mask = without_alpha(arena, mask, width, height);
    if (!mr_import_has_memory(import))
        return;
    for (size_t at = 0; at < mr_pixel_count(&mask); at++)
        mask.pixels[at] = mask.pixels[at] << 24 | ((base ? colors.pixels[at] : ~0U) & 0xFFFFFF);
    mr_release(arena, colors.pixels);
    mr_texture made = {base ? base->name : model->textures[asked.mask].name};
    result->mode = mode_for(&mask);
    if (mr_texture_from_image(arena, &mask, &made) &&
        MR_APPEND(arena, model->textures, model->texture_count))
        model->textures[result->texture = model->texture_count - 1] = made;
}

static bool lie_alike(const mr_pbr_texture *a, const mr_pbr_texture *b)
{
    return mr_same_bytes(&a->coordinator, &b->coordinator, sizeof a->coordinator);
}

static void fold_for(mr_import *import, mr_map *done, folded *results, int material)
{
    mr_pbr *surface = &import->surfaces[material];
    mr_pbr_texture *base = &surface->maps[MR_BASE_MAP], *mask = &surface->maps[MR_OPACITY_MAP];
    bool has_base = base->present && base->mapper.texture.index != MR_NONE;
    folded *own = &results[material];
    *own = (folded){{has_base ? base->mapper.texture.index : MR_NONE, mask->mapper.texture.index,
                     mask->is_inverted, mask->inverts_alpha},
                    MR_NONE};
    int earlier = mr_map_get(done, &own->asked, sizeof own->asked);
    if (earlier != MR_NONE)
        *own = results[earlier];
    else if (mr_map_put(import->scratch, done, &own->asked, sizeof own->asked, material))
        fold(import, own);
    if (own->texture == MR_NONE)
        return;
    import->file = import->model->materials[material].extras.file;
    if (has_base && !lie_alike(base, mask))
        mr_import_leaves_out(import, import->model->materials[material].extras.location,
                             "give it the UVs of the colour map",
                             "the separate placement of the opacity map \"%.200s\"",
                             mask->mapper.texture.name);
    *base = has_base ? *base : *mask;
    base->mapper.texture.index = own->texture;
    mask->mapper.texture.index = MR_NONE;
    surface->alpha_mode = surface->alpha_mode == MR_ALPHA_OPAQUE ? own->mode : surface->alpha_mode;
}

/* A picture that was only an ingredient goes, and the result takes its name. */
static void drop_unused_textures(mr_import *import)
{
    marrow_model *model = import->model;
    const mr_texture *all =
        mr_copy(import->scratch, model->textures, (size_t)model->texture_count, sizeof *all);
    int *places = MR_NEW(import->scratch, int, model->texture_count); /* each plus one */
    mr_namer names = {import->arena};
    if (!all || !places)
        return;
    model->texture_count = 0;
    for (int at = 0; at < model->material_count * MR_DRAWN_MAPS; at++) {
        mr_pbr_texture *map = &import->surfaces[at / MR_DRAWN_MAPS].maps[at % MR_DRAWN_MAPS];
        int index = map->present ? map->mapper.texture.index : MR_NONE;
        if (index == MR_NONE)
            continue;
        if (!places[index]) {
            model->textures[model->texture_count] = all[index];
            model->textures[model->texture_count].name = mr_unique_name(&names, all[index].name);
            places[index] = ++model->texture_count;
        }
        map->mapper.texture =
            (mr_reference){model->textures[places[index] - 1].name, .index = places[index] - 1};
    }
}

void mr_fold_opacity_maps(mr_import *import)
{
    int count = import->model->material_count;
    folded *results = MR_NEW(import->scratch, folded, count);
    mr_map done = {0};
    for (int at = 0; results && at < count && mr_import_has_memory(import); at++) {
        mr_pbr *surface = &import->surfaces[at];
        if (surface->alpha_mode == MR_ALPHA_OPAQUE && surface->base.a < 1)
            surface->alpha_mode = MR_ALPHA_BLEND;
        if (surface->maps[MR_OPACITY_MAP].present &&
            surface->maps[MR_OPACITY_MAP].mapper.texture.index != MR_NONE)
            fold_for(import, &done, results, at);
    }
    if (done.count)
        drop_unused_textures(import);
}
