/* The studio as metal reflects it. A sphere map is a picture of a ball, so the renderer draws one.
 */
#include "convert/finish_plan.h"
#include "image/texels.h"
#include "model/builder.h"
#include "model/check.h"
#include "render/illumination.h"

#define LEAN 0.06F
#define RING_CONTRAST 1.6F
enum { SHARP_SIDE = 64, BLURRED_SIDE = 32, CELLS = 64 };

/* The ball is the colour of gold. Its red is all the light, and its blue shows how much of that is
 * too bright to be tinted. */
static const mr_color ball_color = {1, 0.85F, 0.5F, 1};

/* A square with a ball's normals, so that the corners of the map continue its rim. They lean upward
 * a little, so that the upright faces of a logo show the bright sky, and not the line of the
 * horizon. */
static bool build_ball(marrow_context *context, marrow_model *ball, mr_pbr *metal)
{
    mr_material *material = mr_add_submodel(ball, "ball") && mr_add_bone(ball, "ball", MR_NONE)
                                ? mr_add_material(ball, "metal")
                                : NULL;
    if (!material)
        return false;
    mr_apply_pbr(metal, material);
    material->pbr = metal;
    ball->conventions = MR_MODELLING_CONVENTIONS;
    mr_shape_builder builder = {ball, MR_WITH(MR_NORMAL)};
    for (int row = 0; row <= CELLS; row++) {
        for (int column = 0; column <= CELLS; column++) {
            const float x = 2 * (float)column / CELLS - 1, y = 2 * (float)row / CELLS - 1;
            const vec3s normal = mr_vec3(x, y + LEAN, sqrtf(fmaxf(1 - x * x - y * y, 0.01F)));
            mr_add_vertex(&builder, &(mr_vertex){mr_vec3(x, y, 0), glms_vec3_normalize(normal)});
        }
    }
    mr_add_grid(&builder, CELLS, CELLS);
    int shape = mr_finish_shape(&builder, MR_SKIN_NONE, (const int[]){0}, 1);
    if (shape != MR_NONE && mr_add_mesh(ball, shape, 0))
        mr_order_bones(context, ball);
    return mr_arena_state(ball->arena) == MR_MEMORY_FINE;
}

/* The tone map takes a little white from every colour, which is what makes gold rich. */
mr_color mr_metal_tint(mr_color base)
{
    const float light = 0.7F, taken = 0.04F;
    const vec3s lit = glms_vec3_scale(mr_linear_color(base), light);
    const float least = fminf(glms_vec3_min(lit), 2 * taken);
    return mr_displayed_color(
        glms_vec3_divs(glms_vec3_subs(lit, least - 6.25F * least * least), light - taken), 1);
}

static uint32_t texel_of(uint32_t pixel)
{
    const unsigned luminance = (unsigned)mr_channel(pixel, 0);
    const float tinted = mr_metal_tint(ball_color).b * (float)luminance / 255,
                glare = ((float)mr_channel(pixel, 2) / 255 - tinted) / (1 - tinted);
    return mr_rgba(luminance, luminance, luminance, mr_unit_to_byte(1 - glare));
}

static marrow_status draw_ball(marrow_context *apart, int roughness, marrow_image *map)
{
    mr_pbr metal = mr_default_pbr();
    metal.base = ball_color;
    metal.metallic = 1;
    metal.roughness = (float)roughness / MR_FINISH_STEPS;
    marrow_view view = mr_default_view();
    marrow_view_set_size(&view, map->width, map->height);
    marrow_view_set_samples(&view, 1);
    marrow_view_look_at(&view, (const double[]){0, 0, 10}, (const double[]){0, 0, 0}, NULL);
    marrow_view_set_orthographic(&view, 2);

    marrow_model *ball = mr_model_new(apart, "ball");
    const marrow_pose *pose =
        ball && build_ball(apart, ball, &metal) ? mr_pose_in(ball->arena, ball) : NULL;
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    marrow_status status = pose ? marrow_renderer_new(apart, ball, &renderer)
                                : mr_finish(apart, ball ? ball->arena : NULL, NULL);
    if (renderer)
        status = marrow_render(apart, renderer, pose, &view, &picture);
    for (size_t at = 0; picture && at < mr_pixel_count(map); at++)
        map->pixels[at] = texel_of(picture->pixels[at]);
    marrow_renderer_free(renderer);
    marrow_model_free(ball);
    return status;
}

/* NULL if memory is short. */
static const marrow_image *ball_of(mr_finisher *finisher, int roughness)
{
    mr_arena *arena = finisher->model->arena;
    marrow_image *map = &finisher->balls[roughness];
    if (map->pixels)
        return map;
    map->width = map->height = roughness < MR_FINISH_STEPS * 2 / 5 ? SHARP_SIDE : BLURRED_SIDE;
    map->pixels = MR_NEW(arena, uint32_t, mr_pixel_count(map));
    marrow_context *apart = map->pixels ? mr_context_new_apart(finisher->context) : NULL;
    if (apart)
        apart->threads = 1;
    const bool is_drawn = apart && draw_ball(apart, roughness, map) == MARROW_OK,
               is_over_limit =
                   apart && apart->message_count && mr_same(apart->messages->code, "memory-limit");
    marrow_context_free(apart);
    if (!is_drawn && mr_arena_state(arena) == MR_MEMORY_FINE)
        mr_arena_fail(arena, is_over_limit ? MR_MEMORY_OVER_LIMIT : MR_MEMORY_EXHAUSTED);
    return is_drawn ? map : NULL;
}

int mr_reflection_map(mr_finisher *finisher, int roughness)
{
    mr_arena *arena = finisher->model->arena;
    int *made = &finisher->reflections[roughness];
    const marrow_image *map = *made ? NULL : ball_of(finisher, roughness);
    if (map) {
        mr_texture texture = {mr_format(arena, "reflection_%d", roughness * 100 / MR_FINISH_STEPS),
                              map->width,
                              map->height,
                              mr_most_levels(map->width, map->height),
                              .format = MR_LA8,
                              .source_path = ""};
        if (mr_encode_texture(finisher->context, arena, map, &texture))
            *made = mr_add_made_texture(finisher, texture) + 1;
    }
    return *made - 1;
}

/* Each entry is the mean of a ring of the ball, about the middle of the key's reflection. A mean
 * loses the contrast by which metal is known, so some is put back. */
void mr_fill_reflection(mr_finisher *finisher, int roughness, float values[MR_TABLE_ENTRIES])
{
    enum { TAPS = 48 };
    const marrow_image *map = ball_of(finisher, roughness);
    const mat3s axes = mr_rotation_facing(glms_vec3_add(mr_toward_studio_key(), mr_vec3(0, 0, 1)),
                                          mr_vec3(0, 1, 0));
    for (int at = 0; at < MR_TABLE_ENTRIES; at++) {
        const float cosine = (float)at / MR_TABLE_ENTRIES, sine = sqrtf(1 - cosine * cosine);
        float light = 0, seen = 0;
        for (int tap = 0; map && tap < TAPS; tap++) {
            const float angle = 2 * GLM_PIf * (float)tap / TAPS, half = (float)map->width / 2;
            const vec3s normal =
                glms_mat3_mulv(axes, mr_vec3(sine * cosf(angle), sine * sinf(angle), -cosine));
            const uint32_t texel =
                map->pixels[MR_CLAMP((int)((1 - normal.y) * half), 0, map->height - 1) *
                                map->width +
                            MR_CLAMP((int)((1 + normal.x) * half), 0, map->width - 1)];
            light += fmaxf(normal.z, 0) * (float)mr_channel(texel, 0);
            seen += fmaxf(normal.z, 0) * 255;
        }
        values[at] = seen > 0 ? powf(light / seen, RING_CONTRAST) : 0;
    }
}
