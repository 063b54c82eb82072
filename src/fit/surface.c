#include "fit/surface.h"

#include <string.h>

static vec3s value_at(const mr_part *part, mr_usage usage, uint32_t vertex)
{
    return glms_vec3(mr_vertex_value(&part->vertices, usage, vertex));
}

static vec3s side_of(const mr_part *part, mr_usage usage, const uint32_t *corners, int to)
{
    return glms_vec3_sub(value_at(part, usage, corners[to]), value_at(part, usage, corners[0]));
}

void mr_add_flat_normals(mr_part *part)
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
        const uint32_t *corners = part->indices + at - at % 3;
        vec3s normal = glms_vec3_cross(glms_vec3_normalize(side_of(part, MR_POSITION, corners, 1)),
                                       glms_vec3_normalize(side_of(part, MR_POSITION, corners, 2)));
        normal = glms_vec3_norm(normal) > 0 ? glms_vec3_normalize(normal) : mr_vec3(0, 1, 0);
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
