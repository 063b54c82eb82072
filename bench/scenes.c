/* The scene that is timed: an ellipsoid over 40% of the frame, on 32 bones with four weights a
 * vertex, with a 256 x 256 trilinear texture and a diffuse light worked out for each pixel. */
#include "bench.h"
#include "image/texels.h"
#include "model/builder.h"
#include "model/check.h"
#include "model/look.h"

enum { BONES = 32, TEXTURE_SIDE = 256, STRIP_CELLS = 15 };

#define PI 3.14159265F

static void add_material(marrow_context *context, marrow_model *model)
{
    marrow_image picture = {TEXTURE_SIDE, TEXTURE_SIDE};
    picture.pixels = need(MR_NEW(model->arena, uint32_t, mr_pixel_count(&picture)));
    for (unsigned at = 0; at < TEXTURE_SIDE * TEXTURE_SIDE; at++) {
        unsigned x = at % TEXTURE_SIDE, y = at / TEXTURE_SIDE, dark = (x / 16 + y / 16) % 2;
        unsigned wave = x < 128 ? x : 255 - x;
        picture.pixels[at] = mr_rgba(dark ? 90 : 240, 100 + wave, dark ? 220 - y / 2 : 70, 255);
    }
    mr_texture *texture = need(MR_APPEND(model->arena, model->textures, model->texture_count));
    *texture = (mr_texture){"checks", TEXTURE_SIDE, TEXTURE_SIDE,
                            mr_most_levels(TEXTURE_SIDE, TEXTURE_SIDE), .format = MR_RGBA8};
    need(mr_encode_texture(context, model->arena, &picture, texture) ? texture : NULL);

    mr_look look = mr_default_look();
    look.base_texture = mr_look_texture_of("checks", 0);
    mr_apply_look(&look, need(mr_add_material(model, "skin")));

    mr_light_set *lights = need(MR_APPEND(model->arena, model->light_sets, model->light_set_count));
    lights->ambient = (mr_color){0.2F, 0.2F, 0.2F, 1};
    lights->fragment_lights[lights->fragment_light_count++] =
        (mr_light){.direction = {{0.3F, -0.5F, -0.8F}}, .diffuse = {0.8F, 0.8F, 0.8F, 1}};
}

/* A cubic B-spline over the chain gives every vertex four weights above zero. */
static void weigh(mr_vertex *vertex, float height)
{
    float along = (0.001F + 0.998F * height) * (BONES - 3), first = floorf(along);
    float t = along - first, s = 1 - t;
    const float weights[4] = {s * s * s, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t),
                              t * t * t};
    for (int at = 0; at < 4; at++) {
        vertex->entries[at] = first + (float)at;
        vertex->weights[at] = weights[at] / 6;
    }
}

static void add_ellipsoid(marrow_model *model, int triangles, vec3s radii)
{
    mr_shape_builder builder = {model, MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0) |
                                           MR_WITH(MR_BONE_INDEX) | MR_WITH(MR_BONE_WEIGHT)};
    int rows = (int)lround(sqrt(triangles / 2.0)), columns = triangles / 2 / rows;
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            float u = (float)column / (float)columns, v = (float)row / (float)rows;
            float around = 2 * PI * (float)(column % columns) / (float)columns, ring = sinf(PI * v);
            vec3s unit = mr_vec3(-ring * sinf(around), -cosf(PI * v), -ring * cosf(around));
            mr_vertex vertex = {glms_vec3_mul(unit, radii),
                                glms_vec3_normalize(glms_vec3_div(unit, radii)),
                                .uv = {{2 * u, v}}};
            weigh(&vertex, (unit.y + 1) / 2);
            mr_add_vertex(&builder, &vertex);
        }
    }
    /* Narrow strips, so that both sides reuse vertices as they would in an optimised mesh. */
    uint32_t pitch = (uint32_t)columns + 1;
    for (int strip = 0; strip < columns; strip += STRIP_CELLS) {
        for (int row = 0; row < rows; row++) {
            for (int column = strip; column < MR_MIN(strip + STRIP_CELLS, columns); column++) {
                uint32_t at = (uint32_t)row * pitch + (uint32_t)column;
                mr_add_triangle(&builder, at, at + 1, at + pitch + 1);
                mr_add_triangle(&builder, at, at + pitch + 1, at + pitch);
            }
        }
    }
    int table[BONES];
    for (int bone = 0; bone < BONES; bone++) {
        mr_bone *added = need(mr_add_bone(model, "link", bone - 1));
        added->rest.translate.y = bone ? 2 * radii.y / (BONES - 1) : -radii.y;
        table[bone] = bone;
    }
    int shape = mr_finish_shape(&builder, MR_SKIN_SMOOTH, table, BONES);
    need(shape == MR_NONE ? NULL : mr_add_mesh(model, shape, 0));
}

scene make_scene(const frame_case *which, int threads)
{
    scene made = {.context = need(marrow_context_new()), .view = need(marrow_view_new())};
    marrow_context_set_threads(made.context, threads);
    made.model = need(mr_model_new(made.context, "ellipsoid"));
    need(mr_add_submodel(made.model, "ellipsoid"));
    add_material(made.context, made.model);
    add_ellipsoid(made.model, which->triangles,
                  mr_vec3(0.8F * (float)which->width / (float)which->height, 1, 0.8F));
    mr_check_model(made.context, made.model);
    need_success(made.context, made.context->status);
    need_success(made.context, marrow_pose_new(made.context, made.model, &made.pose));

    marrow_view_set_size(made.view, which->width, which->height);
    marrow_view_set_samples(made.view, which->samples);
    marrow_view_look_at(made.view, (const double[]){0, 0, 4.74}, (const double[]){0, 0, 0}, NULL);
    return made;
}

void free_scene(scene *made)
{
    marrow_view_free(made->view);
    marrow_pose_free(made->pose);
    marrow_model_free(made->model);
    marrow_context_free(made->context);
}

void pose_scene(scene *made, int frame)
{
    for (int bone = 0; bone < made->model->bone_count; bone++) {
        double phase = frame * 0.1 + bone * 0.4;
        made->pose->locals[bone].rotation =
            mr_rotation_from_euler(0.008 * cos(phase), 0.01 * sin(phase), 0.012 * sin(phase));
    }
}
