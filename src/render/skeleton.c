/* A dot at each bone, and a spindle from its parent to it. Each spindle is the one shape, on a bone
 * that is added to stretch it. */
#include "render/debug_view.h"

enum { SPINDLE_LAYER = 4, OUTLINE_LAYER, DOT_LAYER, DOT_PIXELS = 4, OUTLINE_PIXELS = 7 };

/* Along Y from 0 to 1. It is shaded by its colours, since the model's lights may miss it. */
static const float spindle_places[] = {0, 0,     0,  0,  1,     0, 1, 0.15F, 0,
                                       0, 0.15F, -1, -1, 0.15F, 0, 0, 0.15F, 1};
static const float spindle_shades[] = {1,    1,    1,    0.8F, 0.8F, 0.8F, 1,    1,    1,
                                       0.5F, 0.5F, 0.5F, 1,    1,    1,    0.5F, 0.5F, 0.5F};
static const uint32_t spindle_corners[] = {1, 2, 3, 1, 3, 4, 1, 4, 5, 1, 5, 2,
                                           0, 3, 2, 0, 4, 3, 0, 5, 4, 0, 2, 5};
static const mr_vertices spindle = {
    6, .attributes = {[MR_POSITION] = {spindle_places, 3, .scale = 1},
                      [MR_VERTEX_COLOR] = {spindle_shades, 3, .scale = 1}}};
static const mr_stream spindle_faces = {MR_TRIANGLES, spindle_corners, MR_COUNT(spindle_corners),
                                        1};
static const mr_stream origin_point = {MR_POINTS, &spindle_corners[12], 1, 1};

static int add_material(mr_debug_view *debug, mr_color color, int layer, float pixels)
{
    mr_pbr pbr = mr_default_pbr();
    pbr.base = color;
    pbr.unlit = pbr.vertex_colors = true;
    mr_material *material = mr_add_debug_material(debug, pbr);
    if (material) {
        material->layer = layer;
        material->depth = (mr_depth_test){0};
        material->line_width = pixels;
    }
    return debug->model.material_count - 1;
}

static void add_part(mr_debug_view *debug, const mr_stream *stream, int bone, int material)
{
    mr_arena *arena = debug->model.arena;
    mr_set set = {MR_SKIN_NONE, mr_copy(arena, &bone, 1, sizeof bone), 1, .streams = stream, 1};
    mr_add_debug_mesh(debug,
                      (mr_shape){&spindle, mr_copy(arena, &set, 1, sizeof set), 1,
                                 debug->model.submodel_count - 1},
                      material);
}

static vec3s place_of(const mr_debug_view *debug, int bone)
{
    return mr_column(&debug->placed[bone].world_from_bone, 3);
}

static mat4s stretched(vec3s from, vec3s to, float widest)
{
    vec3s along = glms_vec3_sub(to, from);
    float length = glms_vec3_norm(along), width = MR_MIN(0.12F * length, widest);
    vec3s unit = glms_vec3_divs(along, length);
    vec3s across = glms_vec3_normalize(
        glms_vec3_cross(unit, fabsf(unit.z) < 0.9F ? mr_vec3(0, 0, 1) : mr_vec3(1, 0, 0)));
    return mr_compose(from, (mat3s){.col = {across, unit, glms_vec3_cross(across, unit)}},
                      mr_vec3(width, length, width));
}

void mr_add_skeleton(mr_debug_view *debug, bool by_hue)
{
    marrow_model *model = &debug->model;
    const int count = model->bone_count;
    if (!mr_add_submodel(model, "") ||
        !MR_RESERVE(model->arena, debug->placed, 2 * (size_t)count) ||
        !MR_RESERVE(model->arena, debug->pose.hidden_bones, 2 * (size_t)count))
        return;
    mr_box box = mr_empty_box();
    for (int bone = 0; bone < count; bone++)
        mr_box_add(&box, place_of(debug, bone));
    float widest = 0.012F * glms_vec3_distance(box.min, box.max);
    int outline =
        add_material(debug, (mr_color){0.1F, 0.1F, 0.15F, 1}, OUTLINE_LAYER, OUTLINE_PIXELS);
    int dot = add_material(debug, (mr_color){1, 1, 1, 1}, DOT_LAYER, DOT_PIXELS),
        first_spindle = model->material_count;
    for (int hue = 0; hue < (by_hue ? MR_HUES : 1); hue++)
        add_material(debug,
                     by_hue ? mr_color_from_hsv(360.0 * hue / MR_HUES, 1, 0.6)
                            : (mr_color){1, 0.55F, 0.1F, 1},
                     SPINDLE_LAYER, 0);

    for (int bone = 0; bone < count; bone++) {
        int parent = model->bones[bone].parent;
        if (model->bones[bone].only_places)
            continue;
        add_part(debug, &origin_point, bone, outline);
        add_part(debug, &origin_point, bone, dot);
        if (parent == MR_NONE ||
            !(glms_vec3_distance(place_of(debug, parent), place_of(debug, bone)) > 0))
            continue;
        debug->placed[count + bone].world_from_bone =
            stretched(place_of(debug, parent), place_of(debug, bone), widest);
        debug->pose.hidden_bones[count + bone] = debug->pose.hidden_bones[bone];
        add_part(debug, &spindle_faces, count + bone,
                 first_spindle + (by_hue ? mr_hue_of_bone(parent) : 0));
    }
}
