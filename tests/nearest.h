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

static inline exported export_with(const stage *set, const marrow_conversion *conversion,
                                   const char *path)
{
    mr_check_model(context, set->model);
    const marrow_status status = marrow_convert(context, pose_of(set->model), conversion, path);
    ck_assert_msg(status == MARROW_OK, "%s", all_messages());
    exported result = {.said = all_messages()};
    result.back = (stage){load(path), set->view};
    result.pbr = result.back.model->materials->pbr;
    return result;
}

static inline exported export_to(const stage *set, const char *path)
{
    return export_with(set, NULL, path);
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

/* Of two seconds. It lasts until the next is added. */
static inline mr_clip *add_clip(const stage *set, const char *name)
{
    marrow_model *model = set->model;
    mr_clip *clip = MR_APPEND(model->arena, model->clips, model->clip_count);
    *clip = (mr_clip){name, 2, .counts_frames = true};
    clip->parts[MR_MATERIAL_PART] = (mr_clip_part){true, false, 120};
    return clip;
}

/* One number of the first material goes from `first` to `last` by frame `end`. */
static inline mr_clip_channel *animate(const stage *set, mr_clip *clip, mr_clip_target target,
                                       mr_interpolation way, float first, float last, float end)
{
    mr_arena *arena = set->model->arena;
    const mr_key keys[] = {{0, first}, {end, last}};
    target.name = set->model->materials->name;
    return mr_add_channel(arena, clip, target,
                          mr_curve_of(arena, mr_segment_of(arena, way, keys, 2)));
}

static inline mr_clip_target diffuse(int component)
{
    return (mr_clip_target){MR_ANIMATES_COLOR, 0, MR_COLOR_DIFFUSE, component};
}

static inline mr_clip_target slide_of(int unit)
{
    return (mr_clip_target){MR_ANIMATES_UV_TRANSLATION, 0, unit};
}

static inline uint32_t shown(const exported *file, const char *clip, double seconds, int x, int y)
{
    const marrow_image picture =
        draw_pose(playing(file->back.model, clip, seconds), file->back.view);
    return pixel_at(&picture, x, y);
}

#endif
