/* An ellipsoid over 40% of the frame, on 32 bones with four weights a vertex. */
#include "bench.h"

enum { BONES = 32, STRIP_CELLS = 15, KEYS = 121 };

#define PI 3.14159265F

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
        mr_bone *added = need(mr_add_bone(model, text_of("link%d", bone), bone - 1));
        added->rest.translate.y = bone ? 2 * radii.y / (BONES - 1) : -radii.y;
        table[bone] = bone;
    }
    int shape = mr_finish_shape(&builder, MR_SKIN_SMOOTH, table, BONES);
    need(shape == MR_NONE ? NULL : mr_add_mesh(model, shape, 0));
}

/* Every bone sways, at 30 keys a second. */
static void add_clip(marrow_model *model)
{
    float *times = need(MR_NEW(model->arena, float, KEYS));
    mr_clip *clip = need(MR_APPEND(model->arena, model->clips, model->clip_count));
    for (int bone = 0; bone < BONES; bone++) {
        versors *turns = need(MR_NEW(model->arena, versors, KEYS));
        for (int key = 0; key < KEYS; key++) {
            double phase = key * 0.1 + bone * 0.4;
            times[key] = (float)key / 30;
            turns[key] = glms_mat3_quat(
                mr_rotation_from_euler(0.008 * cos(phase), 0.01 * sin(phase), 0.012 * sin(phase)));
        }
        need(mr_add_bone_keys(model->arena, clip, bone, MR_ANIMATES_ROTATION,
                              (mr_segment){MR_LINEAR, 4, KEYS, times, turns->raw}));
    }
    clip->name = "sway";
    clip->seconds = times[KEYS - 1];
}

void build_ellipsoid(scene *made)
{
    const frame_case *which = made->which;
    mr_pbr pbr = mr_default_pbr();
    pbr.maps[MR_BASE_MAP] = add_texture(made, checks);
    add_material(made, pbr);
    add_ellipsoid(made->model, which->triangles,
                  mr_vec3(0.8F * (float)which->width / (float)which->height, 1, 0.8F));
    add_clip(made->model);
    marrow_view_look_at(made->view, (const double[]){0, 0, 4.74}, (const double[]){0, 0, 0}, NULL);
}

static void convert(const void *argument)
{
    const frame_case *which = argument;
    scene made = make_scene(which, 1);
    /* assimp 5.2 aborts when it exports a glTF that has a light. */
    made.model->light_set_count = 0;
    need_success(made.context, marrow_convert(made.context, made.pose, NULL, which->name));
    free_scene(&made);
}

void write_ellipsoid(int triangles, const char *path)
{
    peak_memory_of(convert, &(frame_case){build_ellipsoid, path, 64, 64, 1, triangles});
}
