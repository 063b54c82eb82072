#include "mesh/surface.h"

#include <string.h>

static vec3s value_at(const mr_part *part, mr_usage usage, uint32_t vertex)
{
    return glms_vec3(mr_vertex_value(&part->vertices, usage, vertex));
}

static vec3s side_of(const mr_part *part, mr_usage usage, const uint32_t *corners, int to)
{
    return glms_vec3_sub(value_at(part, usage, corners[to]), value_at(part, usage, corners[0]));
}

static const mat4s *space_of(const mr_part *part, const mat4s *spaces, uint32_t vertex)
{
    size_t first = vertex * (size_t)mr_influence_count(part);
    return &spaces[(int)part->numbers[MR_BONE_INDEX][first]];
}

/* In the space of that corner. */
static vec3s face_normal(const mr_part *part, const mat4s *spaces, const uint32_t *corners,
                         int corner)
{
    vec3s points[3];
    for (int at = 0; at < 3; at++) {
        points[at] = value_at(part, MR_POSITION, corners[at]);
        if (spaces)
            points[at] = mr_transform_point(space_of(part, spaces, corners[at]), points[at]);
    }
    vec3s normal = glms_vec3_cross(glms_vec3_normalize(glms_vec3_sub(points[1], points[0])),
                                   glms_vec3_normalize(glms_vec3_sub(points[2], points[0])));
    if (spaces) { /* normals leave that space by the inverse transpose */
        mat3s back = mr_normal_matrix(space_of(part, spaces, corners[corner]));
        normal = glms_mat3_mulv(glms_mat3_inv(back), normal);
    }
    return mr_is_finite(normal) && glms_vec3_norm(normal) > 0 ? glms_vec3_normalize(normal)
                                                              : mr_vec3(0, 1, 0);
}

void mr_add_flat_normals(mr_part *part, const mat4s *spaces)
{
    mr_part flat = *part;
    flat.vertices.count = part->index_count;
    flat.vertices.target_count = 0;
    memset(flat.numbers, 0, sizeof flat.numbers);
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++) {
        size_t components = (size_t)part->vertices.attributes[usage].components;
        float *next = components ? mr_give_attribute(&flat, usage, (int)components) : NULL;
        for (int at = 0; next && at < part->index_count; at++, next += components)
            memcpy(next, part->numbers[usage] + part->indices[at] * components,
                   components * sizeof *next);
    }
    float *normals = mr_give_attribute(&flat, MR_NORMAL, 3);
    if (mr_arena_state(part->arena) != MR_MEMORY_FINE)
        return;
    for (int at = 0; at < part->index_count; at++) {
        vec3s normal = face_normal(part, spaces, part->indices + at - at % 3, at % 3);
        memcpy(normals + 3 * (size_t)at, glms_vec3_adds(normal, 0).raw, sizeof normal);
    }
    for (int at = 0; at < part->index_count; at++)
        flat.indices[at] = (uint32_t)at;
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++)
        mr_drop_attribute(part, usage);
    *part = flat;
}

void mr_add_tangents(mr_part *part, mr_usage uv_set)
{
    vec4s *sums = (vec4s *)mr_give_attribute(part, MR_TANGENT, 4);
    part->vertices.has_derived_tangents = true;
    for (int at = 0; sums && part->corners == 3 && at < part->index_count; at += 3) {
        const uint32_t *corners = part->indices + at;
        vec3s uv1 = side_of(part, uv_set, corners, 1), uv2 = side_of(part, uv_set, corners, 2);
        vec3s along = glms_vec3_sub(glms_vec3_scale(side_of(part, MR_POSITION, corners, 1), uv2.y),
                                    glms_vec3_scale(side_of(part, MR_POSITION, corners, 2), uv1.y));
        float hand = uv1.x * uv2.y < uv1.y * uv2.x ? -1 : 1;
        along = glms_vec3_scale(glms_vec3_normalize(along), hand);
        for (int corner = 0; corner < 3 && mr_is_finite(along); corner++)
            sums[corners[corner]] = glms_vec4_add(sums[corners[corner]], glms_vec4(along, hand));
    }
    for (uint32_t at = 0; sums && at < (uint32_t)part->vertices.count; at++) {
        vec3s normal = glms_vec3_normalize(value_at(part, MR_NORMAL, at));
        sums[at] = glms_vec4(mr_unit_across(glms_vec3(sums[at]), normal), sums[at].w < 0 ? -1 : 1);
    }
}

bool mr_drop_handedness(mr_part *part)
{
    bool was_left_handed = false;
    if (!mr_has_handedness(part))
        return false;
    for (size_t at = 0; at < (size_t)part->vertices.count; at++) {
        was_left_handed |= mr_is_left_handed(part, at);
        memmove(part->numbers[MR_TANGENT] + 3 * at, mr_tangent_at(part, at), sizeof(vec3s));
    }
    part->vertices.attributes[MR_TANGENT].components = 3;
    return was_left_handed;
}

void mr_bake_uv(mr_part *part, mr_usage from, float matrix[2][3], mr_usage to)
{
    float *baked = part->numbers[to] ? part->numbers[to] : mr_give_attribute(part, to, 2);
    for (uint32_t at = 0; baked && at < (uint32_t)part->vertices.count; at++) {
        vec3s uv = value_at(part, from, at);
        for (int row = 0; row < 2; row++)
            *baked++ = matrix[row][0] * uv.x + matrix[row][1] * uv.y + matrix[row][2];
    }
}

static void replace3(float *numbers, size_t vertex, vec3s value)
{
    memcpy(numbers + 3 * vertex, value.raw, sizeof value);
}

static vec3s vector_at(const float *numbers, size_t vertex)
{
    return mr_vec3(numbers[3 * vertex], numbers[3 * vertex + 1], numbers[3 * vertex + 2]);
}

static void transform_vertex(mr_part *part, size_t at, const mat4s *matrix, mat3s for_normals)
{
    float *const *numbers = part->numbers;
    replace3(numbers[MR_POSITION], at,
             mr_transform_point(matrix, vector_at(numbers[MR_POSITION], at)));
    if (numbers[MR_NORMAL]) {
        /* Its morph offsets must shrink with it. */
        float length =
            glms_vec3_norm(glms_mat3_mulv(for_normals, vector_at(numbers[MR_NORMAL], at)));
        for_normals = glms_mat3_scale(for_normals, length > 0 ? 1 / length : 1);
        replace3(numbers[MR_NORMAL], at,
                 glms_mat3_mulv(for_normals, vector_at(numbers[MR_NORMAL], at)));
    }
    if (numbers[MR_TANGENT]) {
        float *tangent = mr_tangent_at(part, at);
        replace3(tangent, 0,
                 glms_vec3_normalize(mr_transform_direction(matrix, vector_at(tangent, 0))));
        if (mr_has_handedness(part) && mr_mirrors(matrix))
            tangent[3] = -tangent[3];
    }
    for (int target = 0; target < part->vertices.target_count; target++) {
        float *const *offsets = part->offsets[target];
        if (offsets[MR_POSITION])
            replace3(offsets[MR_POSITION], at,
                     mr_transform_direction(matrix, vector_at(offsets[MR_POSITION], at)));
        if (offsets[MR_NORMAL])
            replace3(offsets[MR_NORMAL], at,
                     glms_mat3_mulv(for_normals, vector_at(offsets[MR_NORMAL], at)));
    }
}

static inline mat4s blend_for(const mr_part *part, const mat4s *matrices, size_t vertex)
{
    const size_t influences = (size_t)mr_influence_count(part);
    mat4s blend = glms_mat4_zero();
    for (size_t k = vertex * influences; k < (vertex + 1) * influences; k++)
#pragma GCC unroll 4
        for (int column = 0; column < 4; column++)
            blend.col[column] =
                glms_vec4_muladds(matrices[(int)part->numbers[MR_BONE_INDEX][k]].col[column],
                                  part->numbers[MR_BONE_WEIGHT][k], blend.col[column]);
    return blend;
}

/* Each step is done for a block of vertices, so that the processor can overlap their square roots.
 */
void mr_transform_part(mr_part *part, const mat4s *matrices)
{
    enum { BLOCK = 32 };
    const size_t count = (size_t)part->vertices.count;
    const bool is_skinned = mr_influence_count(part) > 0;
    mat4s blends[BLOCK];
    mat3s for_normals[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t size = MR_MIN(count - first, BLOCK), distinct = is_skinned ? size : first == 0;
        for (size_t at = 0; at < distinct; at++)
            blends[at] = is_skinned ? blend_for(part, matrices, first + at) : matrices[0];
        for (size_t at = 0; at < distinct; at++)
            for_normals[at] = mr_normal_matrix(&blends[at]);
        for (size_t at = 0; at < size; at++)
            transform_vertex(part, first + at, &blends[at * is_skinned],
                             for_normals[at * is_skinned]);
    }
}

void mr_turn_part_over(mr_part *part)
{
    for (int at = 0; at < part->index_count && part->corners == 3; at += 3) {
        uint32_t second = part->indices[at + 1];
        part->indices[at + 1] = part->indices[at + 2];
        part->indices[at + 2] = second;
    }
}

static void reverse(float *numbers, size_t count, size_t stride)
{
    for (size_t at = 0; numbers && at < 3 * count; at++)
        numbers[at / 3 * stride + at % 3] *= -1;
}

void mr_reverse_part(mr_part *part)
{
    mr_turn_part_over(part);
    for (mr_usage usage = MR_NORMAL; usage <= MR_TANGENT; usage++)
        reverse(part->numbers[usage], (size_t)part->vertices.count,
                (size_t)part->vertices.attributes[usage].components);
    for (int target = 0; target < part->vertices.target_count; target++)
        reverse(part->offsets[target][MR_NORMAL], (size_t)part->vertices.count, 3);
}
