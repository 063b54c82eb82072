/* A mesh as plain arrays. Its vertices keep their order; one that several sets use, each with a
 * bone table of its own, is repeated at the end. */
#include "report/snapshot.h"

typedef struct {
    uint32_t stored; /* the shape's own vertex */
    int set;
} vertex_use;

typedef struct {
    mr_arena *arena;
    const marrow_pose *pose;
    const mr_placed_bone *placed;
    const mr_shape *shape;
    vertex_use *uses;
    int use_count;
    marrow_shape shown;
} showing;

static void gather_indices(showing *self)
{
    const mr_shape *shape = self->shape;
    int count = shape->vertices->count;
    size_t room = 0;
    for (int at = 0; at < shape->set_count; at++)
        for (mr_triangle_walk walk = {.set = &shape->sets[at]}; mr_next_triangle(&walk);)
            room += (size_t)self->shown.corners;
    uint32_t *indices = MR_NEW(self->arena, uint32_t, room),
             *latest = MR_NEW(self->arena, uint32_t, count);
    if (!indices || !latest || !MR_RESERVE(self->arena, self->uses, (size_t)count + 1))
        return;
    for (; self->use_count < count; self->use_count++) {
        latest[self->use_count] = (uint32_t)self->use_count;
        self->uses[self->use_count] = (vertex_use){(uint32_t)self->use_count, MR_NONE};
    }
    for (int set = 0; set < shape->set_count; set++) {
        for (mr_triangle_walk walk = {.set = &shape->sets[set]}; mr_next_triangle(&walk);) {
            for (int corner = 0; corner < self->shown.corners; corner++) {
                uint32_t stored = walk.corners[corner];
                int user = self->uses[latest[stored]].set;
                if (user != MR_NONE && user != set) {
                    if (!MR_APPEND(self->arena, self->uses, self->use_count))
                        return;
                    latest[stored] = (uint32_t)self->use_count - 1;
                }
                self->uses[latest[stored]] = (vertex_use){stored, set};
                indices[self->shown.index_count++] = latest[stored];
            }
        }
    }
    self->shown.indices = indices;
    self->shown.vertex_count = (size_t)self->use_count;
    mr_release(self->arena, latest);
}

static float *copy_attribute(const showing *self, const mr_vertices *vertices, mr_usage usage,
                             size_t components)
{
    float *numbers = mr_has_attribute(vertices, usage)
                         ? MR_NEW(self->arena, float, (size_t)self->use_count *components)
                         : NULL;
    for (int at = 0; numbers && at < self->use_count; at++) {
        uint32_t stored = self->uses[at].stored;
        vec4s value = usage == MR_POSITION ? glms_vec4(mr_vertex_position(vertices, stored), 1)
                                           : mr_vertex_value(vertices, usage, stored);
        memcpy(numbers + (size_t)at * components, value.raw, components * sizeof *numbers);
    }
    return numbers;
}

/* A vertex that no set uses goes with the first, whose table it may not fit. */
static int influences_of(const showing *self, vertex_use use, const mr_set **set,
                         mr_influence influences[MR_MAX_INFLUENCES])
{
    *set = &self->shape->sets[MR_MAX(use.set, 0)];
    int count = self->shape->set_count
                    ? mr_vertex_influences(self->shape->vertices, *set, use.stored, influences)
                    : 0,
        kept = 0;
    for (int at = 0; at < count; at++)
        if (influences[at].entry >= 0 && influences[at].entry < mr_origin_entry(*set))
            influences[kept++] = influences[at];
    return kept;
}

static void show_weights(showing *self)
{
    const mr_attribute *stored = &self->shape->vertices->attributes[MR_BONE_WEIGHT];
    size_t room = stored->numbers ? (size_t)stored->components : 1;
    int *bones = MR_NEW(self->arena, int, (size_t)self->use_count *room);
    float *weights = MR_NEW(self->arena, float, (size_t)self->use_count *room);
    for (size_t at = 0; bones && weights && at < (size_t)self->use_count; at++) {
        const mr_set *set = NULL;
        mr_influence influences[MR_MAX_INFLUENCES];
        size_t count = (size_t)influences_of(self, self->uses[at], &set, influences);
        for (size_t k = 0; k < room; k++) {
            bool has_bone = k < count && set->bone_count;
            bones[at * room + k] = has_bone ? set->bones[influences[k].entry] : MR_NONE;
            weights[at * room + k] = has_bone ? influences[k].weight : 0;
        }
    }
    self->shown.influences = (int)room;
    self->shown.bones = bones;
    self->shown.weights = weights;
}

/* What the weights lack of 1 goes to the model's origin, as on the console. */
static mat4s world_from_use(const showing *self, vertex_use use)
{
    const mr_set *set = NULL;
    mr_influence influences[MR_MAX_INFLUENCES + 1];
    int count = influences_of(self, use, &set, influences);
    if (count == 0 && use.set == MR_NONE)
        return glms_mat4_identity();
    float lacking = 1;
    for (int at = 0; at < count; at++)
        lacking -= influences[at].weight;
    if (lacking != 0)
        influences[count++] = (mr_influence){mr_origin_entry(set), lacking};
    mat4s blend = glms_mat4_zero();
    for (int at = 0; at < count; at++) {
        mat4s matrix =
            mr_world_from_vertex(self->pose, self->placed, self->shape, set, influences[at].entry);
        for (int column = 0; column < 4; column++)
            blend.col[column] =
                glms_vec4_muladds(matrix.col[column], influences[at].weight, blend.col[column]);
    }
    return blend;
}

static void show_posed(showing *self)
{
    mr_vertices *morphed = mr_is_deformed(self->shape)
                               ? mr_deform(self->arena, self->pose, self->placed, self->shape)
                               : NULL;
    const mr_vertices *vertices = morphed ? morphed : self->shape->vertices;
    vec3s *positions = (vec3s *)copy_attribute(self, vertices, MR_POSITION, 3),
          *normals = (vec3s *)copy_attribute(self, vertices, MR_NORMAL, 3);
    mat4s world_from_vertex = glms_mat4_identity();
    mat3s world_from_normal = glms_mat3_identity();
    for (int at = 0; positions && at < self->use_count; at++) {
        const int set = self->uses[at].set;
        if (at == 0 || set != self->uses[at - 1].set || set == MR_NONE ||
            mr_is_skinned(&self->shape->sets[set])) {
            world_from_vertex = world_from_use(self, self->uses[at]);
            world_from_normal = mr_normal_matrix(&world_from_vertex);
        }
        positions[at] = mr_transform_point(&world_from_vertex, positions[at]);
        if (normals)
            normals[at] = glms_vec3_normalize(glms_mat3_mulv(world_from_normal, normals[at]));
    }
    self->shown.posed_positions = (float *)positions;
    self->shown.posed_normals = (float *)normals;
    mr_release(self->arena, morphed);
}

marrow_shape mr_show_mesh(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                          int mesh)
{
    const mr_mesh *own = &pose->model->meshes[mesh];
    const mr_shape *shape = &pose->model->shapes[own->shape];
    showing self = {arena, pose, placed, shape,
                    .shown = {mr_copy_string(arena, own->node_name), own->material,
                              mr_mesh_is_shown(pose, mesh),
                              .corners = shape->set_count ? mr_corners_in(shape->sets) : 3}};
    gather_indices(&self);
    self.shown.positions = copy_attribute(&self, shape->vertices, MR_POSITION, 3);
    self.shown.normals = copy_attribute(&self, shape->vertices, MR_NORMAL, 3);
    self.shown.colors = copy_attribute(&self, shape->vertices, MR_VERTEX_COLOR, 4);
    for (int set = 0; set < MR_COUNT(self.shown.uvs); set++)
        self.shown.uvs[set] = copy_attribute(&self, shape->vertices, MR_UV0 + (mr_usage)set, 2);
    show_weights(&self);
    show_posed(&self);
    mr_release(arena, self.uses);
    return self.shown;
}
