#include "pose/skin.h"

#include <string.h>

#include "pose/dual.h"
#include "pose/sieve.h"

mat4s mr_world_from_vertex(const marrow_pose *pose, const mr_placed_bone *placed,
                           const mr_shape *shape, const mr_set *set, int entry)
{
    if (entry >= set->bone_count) {
        mat4s world_from_model =
            mr_world_from_model(pose, &pose->model->submodels[shape->submodel]);
        return entry == mr_origin_entry(set) ? (mat4s){.col[3] = world_from_model.col[3]}
                                             : world_from_model;
    }
    int bone = set->bones[entry];
    if (set->skinning != MR_SKIN_SMOOTH)
        return placed[bone].world_from_bone;
    return glms_mat4_mul(placed[bone].world_from_bone, set->inverse_binds
                                                           ? set->inverse_binds[entry]
                                                           : pose->bone_from_bind[bone]);
}

bool mr_set_is_mirrored(const marrow_pose *pose, const mr_placed_bone *placed,
                        const mr_shape *shape, const mr_set *set)
{
    mat4s world_from_vertex = mr_world_from_vertex(pose, placed, shape, set, 0);
    return mr_mirrors(&world_from_vertex);
}

bool mr_entry_is_hidden(const marrow_pose *pose, const mr_set *set, int entry)
{
    return entry < set->bone_count && pose->hidden_bones[set->bones[entry]];
}

static void add_offsets(float *values, const float *offsets, float weight, size_t count)
{
    for (size_t at = 0; offsets && weight != 0 && at < count; at++)
        values[at] += weight * offsets[at];
}

/* With `spare` floats after the block's own, it always has positions of its own. */
static mr_vertices *morph(mr_arena *arena, const marrow_pose *pose, const mr_shape *shape,
                          size_t spare)
{
    const mr_vertices *rest = shape->vertices;
    size_t count = 3 * (size_t)rest->count;
    bool copies = rest->target_count || spare;
    mr_vertices *morphed =
        mr_resize(arena, NULL, 1, sizeof *rest + (copies ? 2 * count + spare : 0) * sizeof(float));
    if (!morphed)
        return NULL;
    *morphed = *rest;
    morphed->target_count = 0;
    for (mr_usage usage = MR_POSITION; usage <= MR_NORMAL && copies; usage++) {
        if (!mr_has_attribute(rest, usage))
            continue;
        float *values = (float *)(morphed + 1) + usage * count;
        for (uint32_t vertex = 0; vertex < (uint32_t)rest->count; vertex++)
            memcpy(values + 3 * (size_t)vertex, mr_vertex_value(rest, usage, vertex).raw,
                   sizeof(vec3s));
        mr_range weights = pose->model->bones[shape->morph_bone].weights;
        for (int at = 0; at < MR_MIN(rest->target_count, weights.count); at++)
            add_offsets(values, rest->targets[at].offsets[usage], pose->weights[weights.first + at],
                        count);
        morphed->attributes[usage] = (mr_attribute){values, 3, .scale = 1};
    }
    return morphed;
}

mr_vertices *mr_morph(mr_arena *arena, const marrow_pose *pose, const mr_shape *shape)
{
    return morph(arena, pose, shape, 0);
}

mr_vertices *mr_deform(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                       const mr_shape *shape)
{
    const mr_attribute *given = &shape->vertices->attributes[MR_BONE_WEIGHT];
    size_t count = (size_t)shape->vertices->count,
           weight_count = mr_follows_duals(shape) ? count * (size_t)given->components : 0;
    mr_vertices *deformed = morph(arena, pose, shape, weight_count);
    if (!deformed || !weight_count)
        return deformed;
    vec3s *positions = (vec3s *)(deformed + 1);
    float *weights = memcpy(positions + 2 * count, given->numbers, weight_count * sizeof *weights);
    deformed->attributes[MR_BONE_WEIGHT].numbers = weights;
    deformed->attributes[MR_DUAL_SHARE] = (mr_attribute){0};
    return mr_follow_dual_quaternions(arena, pose, placed, shape, positions, weights) ? deformed
                                                                                      : NULL;
}

typedef struct {
    const marrow_pose *pose;
    const mr_vertices *vertices;
    const mr_set *set;
    mat4s *world_from_vertex; /* for each entry */
    int *visited_in;          /* for each vertex: the number of the set that last visited it */
    int set_number;
    mr_vertex_sieve *sieve; /* or NULL */
    const mr_vertices *at_rest;
} skinner;

bool mr_vertex_is_hidden(const marrow_pose *pose, const mr_vertices *vertices, const mr_set *set,
                         uint32_t vertex)
{
    mr_influence influences[MR_MAX_INFLUENCES];
    int count = mr_vertex_influences(vertices, set, vertex, influences);
    float hidden = 0;
    for (int at = 0; at < count; at++)
        if (mr_entry_is_hidden(pose, set, influences[at].entry))
            hidden += influences[at].weight;
    return hidden > MR_HIDING_WEIGHT;
}

static vec3s skin_position(const skinner *skin, uint32_t vertex)
{
    mr_influence influences[MR_MAX_INFLUENCES];
    int count = mr_vertex_influences(skin->vertices, skin->set, vertex, influences);
    vec3s position = mr_vertex_position(skin->vertices, vertex);
    float sum[4] = {0}, unused = 1;
    for (int at = 0; at < count; at++) {
        vec4 *columns = skin->world_from_vertex[influences[at].entry].raw;
        for (int row = 0; row < 4; row++) /* the fourth makes it vector code */
            sum[row] += (columns[0][row] * position.x + columns[1][row] * position.y +
                         columns[2][row] * position.z + columns[3][row]) *
                        influences[at].weight;
        unused -= influences[at].weight;
    }
    const float *origin = skin->world_from_vertex[mr_origin_entry(skin->set)].raw[3];
    return mr_vec3(sum[0] + origin[0] * unused, sum[1] + origin[1] * unused,
                   sum[2] + origin[2] * unused);
}

static inline void visit_vertex(const skinner *skin, uint32_t vertex, mr_point_visitor *visit,
                                void *user)
{
    vec3s point = skin_position(skin, vertex);
    if (mr_is_finite(point))
        visit(user, point);
}

static bool visit_sifted(const skinner *skin, mr_point_visitor *visit, void *user)
{
    const mr_posed_set posed = {skin->pose->model, skin->at_rest, skin->set,
                                skin->world_from_vertex};
    const uint32_t *vertices = NULL;
    const int count = skin->sieve(user, &posed, &vertices);
    for (int at = 0; at < count; at++)
        visit_vertex(skin, vertices[at], visit, user);
    return count != MR_NONE;
}

static void visit_set(skinner *skin, mr_point_visitor *visit, void *user)
{
    bool hides = false;
    for (int entry = 0; entry < skin->set->bone_count; entry++)
        hides |= mr_entry_is_hidden(skin->pose, skin->set, entry);
    if (skin->sieve && !hides && visit_sifted(skin, visit, user))
        return;
    for (mr_triangle_walk walk = {.set = skin->set}; mr_next_triangle(&walk);) {
        const uint32_t *corners = walk.corners;
        bool hidden = false;
        for (int corner = 0; corner < 3 && hides; corner++)
            hidden |= mr_vertex_is_hidden(skin->pose, skin->vertices, skin->set, corners[corner]);
        if (hidden)
            continue;
        for (int corner = 0; corner < 3; corner++) {
            if (skin->visited_in[corners[corner]] == skin->set_number)
                continue;
            skin->visited_in[corners[corner]] = skin->set_number;
            visit_vertex(skin, corners[corner], visit, user);
        }
    }
}

bool mr_visit_sifted_points(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                            mr_vertex_sieve *sieve, mr_point_visitor *visit, void *user)
{
    const marrow_model *model = pose->model;
    int most_entries = 0;
    for (int shape = 0; shape < model->shape_count; shape++)
        for (int set = 0; set < model->shapes[shape].set_count; set++)
            most_entries =
                MR_MAX(most_entries, mr_origin_entry(&model->shapes[shape].sets[set]) + 1);
    skinner skin = {.pose = pose,
                    .world_from_vertex = MR_NEW(arena, mat4s, most_entries),
                    .visited_in = MR_NEW(arena, int, mr_most_vertices(model))};
    bool *visited_shapes = MR_NEW(arena, bool, model->shape_count);
    bool ready = skin.world_from_vertex && skin.visited_in && visited_shapes;

    for (int mesh = 0; ready && mesh < model->mesh_count; mesh++) {
        int index = model->meshes[mesh].shape;
        if (visited_shapes[index] || !mr_mesh_is_shown(pose, mesh))
            continue;
        visited_shapes[index] = true;
        const mr_shape *shape = &model->shapes[index];
        mr_vertices *morphed = mr_deform(arena, pose, placed, shape);
        skin.vertices = morphed;
        skin.at_rest = shape->vertices;
        skin.sieve = mr_is_deformed(shape) ? NULL : sieve;
        ready = morphed != NULL;
        for (int set = 0; ready && set < shape->set_count; set++) {
            skin.set = &shape->sets[set];
            skin.set_number++;
            for (int entry = 0; entry <= mr_origin_entry(skin.set); entry++)
                skin.world_from_vertex[entry] =
                    mr_world_from_vertex(pose, placed, shape, skin.set, entry);
            visit_set(&skin, visit, user);
        }
        mr_release(arena, morphed);
    }
    mr_release(arena, skin.world_from_vertex);
    mr_release(arena, skin.visited_in);
    mr_release(arena, visited_shapes);
    return ready;
}

bool mr_visit_drawn_points(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                           mr_point_visitor *visit, void *user)
{
    return mr_visit_sifted_points(arena, pose, placed, NULL, visit, user);
}

static void add_to_box(void *box, vec3s point)
{
    mr_box_add(box, point);
}

bool mr_drawn_bounds(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                     mr_box *bounds)
{
    *bounds = mr_empty_box();
    return mr_visit_drawn_points(arena, pose, placed, add_to_box, bounds);
}
