/* Console materials made in memory, for the tests of what they become in other formats. */
#ifndef TESTS_NEAREST_H
#define TESTS_NEAREST_H

#include "image/picture.h"
#include "model/check.h"
#include "model/pbr.h"
#include "support.h"

#define OPAQUE_WHITE bytes(255, 255, 255, 255)

typedef struct {
    stage back; /* as it is read again, in the same view */
    const mr_pbr *pbr;
    const char *said;
} exported;

static inline exported export_to(const stage *set, const char *path)
{
    mr_check_model(context, set->model);
    const marrow_status status = marrow_convert(context, pose_of(set->model), NULL, path);
    ck_assert_msg(status == MARROW_OK, "%s", all_messages());
    exported result = {.said = all_messages()};
    result.back = (stage){load(path), set->view};
    result.pbr = result.back.model->materials->pbr;
    return result;
}

/* Gives the material's next unit a repeating texture of two halves: left and right, or with
 * `is_stacked` top and bottom. Returns its coordinator. */
static inline mr_coordinator *add_halves(stage *set, mr_material *material, uint32_t first,
                                         uint32_t second, bool is_stacked)
{
    const int unit = material->mapper_count;
    const mr_stage kept = material->stages[0];
    uint32_t pixels[64];
    for (int at = 0; at < 64; at++)
        pixels[at] = (is_stacked ? at / 8 : at % 8) < 4 ? first : second;
    add_texture(set, material, 8, 8, pixels);
    if (unit > 0)
        material->stages[0] = kept;
    material->mappers[unit].wrap[0] = material->mappers[unit].wrap[1] = MR_WRAP_REPEAT;
    return &material->coordinators[unit];
}

static inline mr_stage_half of_two(mr_combine operation, mr_source a, mr_source b)
{
    return mr_combining(operation, a, b, MR_SOURCE_CONSTANT);
}

/* Lit, and without a highlight. */
static inline mr_material *add_matte(stage *set, mr_color diffuse)
{
    mr_material *material = add_paint(set, diffuse);
    material->fragment_lit = true;
    material->colors[MR_COLOR_SPECULAR0] = material->colors[MR_COLOR_SPECULAR1] =
        material->colors[MR_COLOR_EMISSION] = bytes(0, 0, 0, 255);
    show_source(material, MR_SOURCE_FRAGMENT_PRIMARY);
    return material;
}

/* Of a map that is read back, counted from the top left in eighths of its sides. */
static inline uint32_t texel_of(const exported *file, mr_map_role role, int x, int y)
{
    ck_assert(file->pbr->maps[role].present);
    const marrow_model *model = file->back.model;
    const marrow_image image = mr_image_of_texture(
        model->arena, &model->textures[file->pbr->maps[role].mapper.texture.index]);
    return pixel_at(&image, x * image.width / 8, y * image.height / 8);
}

#endif
