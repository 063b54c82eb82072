/* Bakes a material whose look lies wholly on one texture. */
#include "convert/bake_look.h"

/* The console filters bytes and other viewers filter light, which shows between two texels that
 * differ much. An odd number of steps puts the console's colours there, and keeps the texels. */
enum { FINER_STEPS = 3, LONGEST_REFINED_SIDE = 512 };

static bool is_painted_alike(const mr_bake_surface *first, const mr_bake_surface *other)
{
    const float *color = first->part.numbers[MR_VERTEX_COLOR],
                *colors = other->part.numbers[MR_VERTEX_COLOR];
    if (!color != !colors)
        return false;
    for (size_t at = 0; colors && at < 4 * (size_t)other->part.vertices.count; at++)
        if (colors[at] != color[at % 4] && other->facts.reads_vertex_colors)
            return false;
    return true;
}

bool mr_is_only_texture(const mr_look *look)
{
    for (int at = 0; at < look->surface_count; at++) {
        const mr_shading_facts *facts = &look->surfaces[at].facts;
        if (facts->follows_view || facts->map_count > 1 ||
            (facts->map_count && mr_has_border(&look->surfaces[at].maps->mapper)) ||
            !is_painted_alike(look->surfaces, &look->surfaces[at]))
            return false;
    }
    return true;
}

/* Loads a triangle on which the weights of corners 1 and 2 are the texture's U and V. */
static bool load_sheet(const mr_look *look, mr_material material)
{
    const mr_bake_surface *first = look->surfaces;
    mr_part *sheet = MR_NEW(look->scratch, mr_part, 1);
    if (!sheet)
        return false;
    *sheet = (mr_part){look->scratch, {3}, .index_count = 3, .corners = 3};
    sheet->indices = mr_copy(look->scratch, (uint32_t[]){0, 1, 2}, 3, sizeof(uint32_t));
    float *uvs = mr_give_attribute(sheet, MR_UV0, 2);
    if (!sheet->indices || !uvs || !mr_give_attribute(sheet, MR_POSITION, 3))
        return false;
    uvs[2] = uvs[5] = 1;
    sheet->vertices.attributes[MR_VERTEX_COLOR] = first->part.vertices.attributes[MR_VERTEX_COLOR];
    sheet->vertices.attributes[MR_VERTEX_COLOR].constant = true;
    material.coordinator_count = 0;
    return mr_load_surface(look->shader, first->shape, sheet, &material);
}

static void choose_size(mr_look *look)
{
    const mr_shading_facts *facts = &look->surfaces->facts;
    look->image = (marrow_image){1, 1};
    if (!facts->map_count)
        return;
    look->map = look->surfaces->maps[0];
    const mr_texture *texture = &look->textures[look->map.mapper.texture.index];
    const int side = MR_MAX(texture->width, texture->height);
    const bool is_refined = look->map.mapper.magnify != MR_FILTER_NEAREST &&
                            side <= LONGEST_REFINED_SIDE && FINER_STEPS * side <= look->side;
    look->image.width = texture->width * (is_refined ? FINER_STEPS : 1);
    look->image.height = texture->height * (is_refined ? FINER_STEPS : 1);
    if (texture->level_count == 1) /* a viewer would make up the others */
        look->map.mapper.minify = look->map.mapper.minify == MR_FILTER_LINEAR ||
                                          look->map.mapper.minify >= MR_FILTER_LINEAR_MIP_NEAREST
                                      ? MR_FILTER_LINEAR
                                      : MR_FILTER_NEAREST;
}

bool mr_bake_texture(mr_look *look, const mr_material *material)
{
    marrow_image *image = &look->image;
    choose_size(look);
    image->pixels = MR_NEW(look->scratch, uint32_t, mr_pixel_count(image));
    mr_spot *row = MR_NEW(look->scratch, mr_spot, image->width);
    if (!image->pixels || !row || !load_sheet(look, *material))
        return false;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++)
            row[x] = (mr_spot){0,
                               {((float)x + 0.5F) / (float)image->width,
                                1 - ((float)y + 0.5F) / (float)image->height}};
        mr_shade_spots(look->shader, row, (size_t)image->width,
                       image->pixels + (size_t)y * (size_t)image->width);
    }
    return true;
}
