/* The console lights the back of a face with the normal of its front, so a back that can be seen
 * needs a face of its own. Blender marks every material two-sided, and a banner has few bytes, so
 * the backs that lie inside an opaque solid get none. */
#include "convert/fit.h"
#include "convert/shells.h"
#include "mesh/rebuild.h"
#include "mesh/surface.h"

typedef struct {
    marrow_model *model;
    mr_shells shells;
    int *material_of; /* for each shape */
    bool *is_doubled; /* for each material */
} doubler;

static bool needs_backs(const mr_material *material)
{
    return material->fragment_lit && material->culling == MR_CULL_NONE;
}

static bool is_blended(const mr_material *material)
{
    return material->blend.mode != MR_BLEND_NONE;
}

static bool is_opaque(const mr_material *material)
{
    return !is_blended(material) && !material->alpha_test.enabled;
}

/* A solid may be made of several materials, so all that are opaque count. */
static void find_shells(doubler *state)
{
    const marrow_model *model = state->model;
    size_t most = 0;
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++)
        for (int at = 0; at < shape->set_count; at++)
            most +=
                MR_MIN(3 * mr_count_triangles(&shape->sets[at]), (size_t)shape->vertices->count);
    if (!mr_begin_shells(&state->shells, most))
        return;
    for (int index = 0; index < model->shape_count; index++) {
        const mr_shape *shape = &model->shapes[index];
        if (state->material_of[index] == MR_NONE ||
            !is_opaque(&model->materials[state->material_of[index]]))
            continue;
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            for (mr_triangle_walk walk = {.set = set};
                 mr_corners_in(set) == 3 && mr_next_triangle(&walk);)
                mr_add_to_shells(&state->shells, (mr_shell_source){shape, set}, walk.corners);
    }
}

/* A closed shell that is inside out shows only its backs. */
static bool shows_back(const doubler *state, int index, const mr_set *set, uint32_t vertex)
{
    const mr_shape *shape = &state->model->shapes[index];
    if (!is_opaque(&state->model->materials[state->material_of[index]]))
        return true;
    const mr_shell *shell = mr_shell_at(&state->shells, (mr_shell_source){shape, set}, vertex);
    return !shell || shell->rim != 0 || shell->volume < 0;
}

/* The corners of those of the set's triangles that show their backs. The caller releases them. */
static uint32_t *seen_from_behind(const doubler *state, int index, const mr_set *set, int *count)
{
    uint32_t *corners = NULL;
    *count = 0;
    for (mr_triangle_walk walk = {.set = set};
         mr_corners_in(set) == 3 && mr_next_triangle(&walk);) {
        if (shows_back(state, index, set, walk.corners[0]) &&
            MR_RESERVE(state->model->arena, corners, (size_t)*count + 3)) {
            memcpy(corners + *count, walk.corners, sizeof walk.corners);
            *count += 3;
        }
    }
    return corners;
}

static mr_part backs_of(const doubler *state, int index, const mr_set *set)
{
    mr_arena *arena = state->model->arena;
    int count = 0;
    uint32_t *corners = seen_from_behind(state, index, set, &count);
    const mr_stream stream = mr_stream_of(3, corners, count);
    mr_set behind = *set;
    behind.streams = &stream;
    behind.stream_count = count > 0;
    mr_part part = mr_take_part(arena, state->model->shapes[index].vertices, &behind);
    mr_release(arena, corners);
    if (part.index_count)
        mr_reverse_part(&part);
    return part;
}

/* The copies come first. On glass they are the far wall, which the near one must cover. */
static void double_shape(const doubler *state, int index)
{
    mr_arena *arena = state->model->arena;
    mr_shape *shape = &state->model->shapes[index];
    mr_part *parts = MR_NEW(arena, mr_part, 2 * (size_t)shape->set_count);
    int count = 0;
    for (int at = 0; parts && at < 2 * shape->set_count && (count || at < shape->set_count); at++) {
        const mr_set *set = &shape->sets[at % shape->set_count];
        parts[count] = at < shape->set_count ? backs_of(state, index, set)
                                             : mr_take_part(arena, shape->vertices, set);
        if (parts[count].index_count)
            count++;
        else
            mr_release_part(&parts[count]);
    }
    if (count && mr_arena_state(arena) == MR_MEMORY_FINE)
        mr_join_parts(arena, parts, count,
                      count == 2 && shape->set_count == 1 && !mr_is_skinned(shape->sets), shape);
    while (count > 0)
        mr_release_part(&parts[--count]);
    mr_release(arena, parts);
}

/* About what a shape's triangles take once they are fitted. A surface without normals is flat. */
static double bytes_a_corner(const mr_shape *shape, const mr_fit_settings *settings)
{
    const mr_vertices *vertices = shape->vertices;
    double corners = 0, bytes = mr_has_attribute(vertices, MR_NORMAL) ? 0 : 12;
    for (int at = 0; at < shape->set_count; at++)
        corners += 3 * (double)mr_count_triangles(&shape->sets[at]);
    const double each = bytes > 0 ? 1 : fmin(vertices->count / fmax(corners, 1), 1);
    for (mr_usage usage = 0; usage <= MR_BONE_WEIGHT; usage++)
        if (mr_has_attribute(vertices, usage))
            bytes += usage == MR_VERTEX_COLOR || usage > MR_UV2
                         ? 4
                         : 4 * vertices->attributes[usage].components;
    return 2 + each * bytes * (settings->quantize ? 0.5 : 1);
}

/* Sets what the backs of each material would take, and returns what the model takes without. */
static double weigh_backs(const doubler *state, const mr_fit_settings *settings, double *costs)
{
    const marrow_model *model = state->model;
    double whole = 0;
    for (int index = 0; index < model->shape_count; index++) {
        const mr_shape *shape = &model->shapes[index];
        const int material = state->material_of[index];
        const double bytes = bytes_a_corner(shape, settings);
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++) {
            int count = 0;
            if (material != MR_NONE && needs_backs(&model->materials[material])) {
                mr_release(model->arena, seen_from_behind(state, index, set, &count));
                costs[material] += count * bytes;
            }
            whole += 3 * (double)mr_count_triangles(set) * bytes;
        }
    }
    return whole;
}

/* Glass comes first, since its seam shows more than a dark back does. */
static void choose_materials(marrow_context *context, const doubler *state,
                             const mr_fit_settings *settings, size_t room)
{
    marrow_model *model = state->model;
    double *costs = MR_NEW(model->arena, double, model->material_count);
    double used = costs ? weigh_backs(state, settings, costs) : 0;
    const char *left_out = NULL;
    for (int at = 0; costs && at < 2 * model->material_count; at++) {
        const int index = at % model->material_count;
        if (costs[index] == 0 || is_blended(&model->materials[index]) != (at == index))
            continue;
        state->is_doubled[index] = !room || used + costs[index] <= (double)room;
        used += state->is_doubled[index] ? costs[index] : 0;
        if (!state->is_doubled[index] && !left_out)
            left_out = model->materials[index].name;
    }
    if (left_out)
        mr_warn(context, mr_model_place(model), "one-sided-light",
                "the banner has no room for the backs of two-sided materials such as \"%.200s\", "
                "so they are lit as their fronts are; quantize it, or use fewer triangles",
                left_out);
}

/* The console crosses the normal with the tangent, so no back has all three axes reversed. */
static void warn_of_bumpy_backs(marrow_context *context, const doubler *state)
{
    const marrow_model *model = state->model;
    for (int at = 0; at < model->material_count; at++) {
        if (state->is_doubled[at] && model->materials[at].lighting.bump == MR_BUMP_NORMAL) {
            mr_warn(context, mr_model_place(model), "dropped-handedness",
                    "the console lights a normal map upside down on the backs of two-sided "
                    "materials such as \"%.200s\"; where a back shows, give it faces and UVs of "
                    "its own, and cull back faces",
                    model->materials[at].name);
            return;
        }
    }
}

void mr_light_both_sides(marrow_context *context, marrow_model *model,
                         const mr_fit_settings *settings, size_t room)
{
    bool is_needed = false, may_be_solid = false;
    for (int at = 0; model->conventions.lights_backs && at < model->material_count; at++) {
        is_needed |= needs_backs(&model->materials[at]);
        may_be_solid |= needs_backs(&model->materials[at]) && is_opaque(&model->materials[at]);
    }
    model->conventions.lights_backs = false;
    if (!is_needed)
        return;
    mr_arena *arena = model->arena;
    mr_placed_bone *placed = MR_NEW(arena, mr_placed_bone, model->bone_count);
    doubler state = {model,
                     {mr_pose_in(arena, model), placed},
                     MR_NEW(arena, int, model->shape_count),
                     MR_NEW(arena, bool, model->material_count)};
    if (!state.shells.rest || !placed || !state.material_of || !state.is_doubled)
        return;
    mr_place_bones_in_model(state.shells.rest, placed);
    for (int at = 0; at < model->shape_count; at++)
        state.material_of[at] = MR_NONE;
    for (int at = 0; at < model->mesh_count; at++)
        state.material_of[model->meshes[at].shape] = model->meshes[at].material;
    if (may_be_solid)
        find_shells(&state);
    choose_materials(context, &state, settings, room);
    warn_of_bumpy_backs(context, &state);
    for (int at = 0; at < model->shape_count && mr_arena_state(arena) == MR_MEMORY_FINE; at++)
        if (state.material_of[at] != MR_NONE && state.is_doubled[state.material_of[at]])
            double_shape(&state, at);
    for (int at = 0; at < model->material_count; at++)
        if (state.is_doubled[at])
            model->materials[at].culling = MR_CULL_BACK;
    mr_release_shells(&state.shells);
}
