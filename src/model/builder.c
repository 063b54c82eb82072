#include "model/builder.h"

#include <string.h>

static const struct {
    size_t offset;
    int components;
} fields[MR_USER0] = {
    [MR_POSITION] = {offsetof(mr_vertex, position), 3},
    [MR_NORMAL] = {offsetof(mr_vertex, normal), 3},
    [MR_TANGENT] = {offsetof(mr_vertex, tangent), 3},
    [MR_VERTEX_COLOR] = {offsetof(mr_vertex, color), 4},
    [MR_UV0] = {offsetof(mr_vertex, uv[0]), 2},
    [MR_UV1] = {offsetof(mr_vertex, uv[1]), 2},
    [MR_UV2] = {offsetof(mr_vertex, uv[2]), 2},
    [MR_BONE_INDEX] = {offsetof(mr_vertex, entries), 4},
    [MR_BONE_WEIGHT] = {offsetof(mr_vertex, weights), 4},
};

uint32_t mr_add_vertex(mr_shape_builder *builder, const mr_vertex *vertex)
{
    for (mr_usage usage = 0; usage < MR_USER0; usage++) {
        size_t components = (size_t)fields[usage].components;
        size_t first = (size_t)builder->vertex_count * components;
        if ((builder->attributes | MR_WITH(MR_POSITION)) & MR_WITH(usage) &&
            MR_RESERVE(builder->model->arena, builder->numbers[usage], first + components))
            memcpy(builder->numbers[usage] + first, (const char *)vertex + fields[usage].offset,
                   components * sizeof(float));
    }
    return (uint32_t)builder->vertex_count++;
}

void mr_add_triangle(mr_shape_builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    if (!MR_RESERVE(builder->model->arena, builder->indices, (size_t)builder->index_count + 3))
        return;
    memcpy(builder->indices + builder->index_count, (uint32_t[]){a, b, c}, sizeof(uint32_t[3]));
    builder->index_count += 3;
}

static void add_unless_pinched(mr_shape_builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    const vec3s *at = (const vec3s *)builder->numbers[MR_POSITION];
    if (mr_arena_state(builder->model->arena) == MR_MEMORY_FINE && !glms_vec3_eqv(at[a], at[b]) &&
        !glms_vec3_eqv(at[b], at[c]) && !glms_vec3_eqv(at[a], at[c]))
        mr_add_triangle(builder, a, b, c);
}

void mr_add_grid(mr_shape_builder *builder, int columns, int rows)
{
    uint32_t pitch = (uint32_t)columns + 1;
    uint32_t first = (uint32_t)builder->vertex_count - pitch * ((uint32_t)rows + 1);
    for (uint32_t row = 0; row < (uint32_t)rows; row++) {
        for (uint32_t at = first + row * pitch; at < first + (row + 1) * pitch - 1; at++) {
            add_unless_pinched(builder, at, at + 1, at + pitch + 1);
            add_unless_pinched(builder, at, at + pitch + 1, at + pitch);
        }
    }
}

int mr_index_bytes_for(int vertex_count)
{
    return vertex_count <= UINT8_MAX + 1 ? 1 : vertex_count <= UINT16_MAX + 1 ? 2 : 4;
}

int mr_finish_shape(mr_shape_builder *builder, mr_skinning skinning, const int *bones,
                    int bone_count)
{
    marrow_model *model = builder->model;
    mr_vertices vertices = {.count = builder->vertex_count};
    for (mr_usage usage = 0; usage < MR_USER0; usage++)
        vertices.attributes[usage] = (mr_attribute){
            .numbers = builder->numbers[usage], .components = fields[usage].components, .scale = 1};
    mr_stream stream = {MR_TRIANGLES, builder->indices, builder->index_count,
                        mr_index_bytes_for(builder->vertex_count)};
    mr_set set = {.skinning = skinning,
                  .bones = mr_copy(model->arena, bones, (size_t)bone_count, sizeof *bones),
                  .bone_count = bone_count,
                  .streams = mr_copy(model->arena, &stream, 1, sizeof stream),
                  .stream_count = 1};
    *builder = (mr_shape_builder){model, builder->attributes};

    mr_shape *shape = mr_add_shape(model, mr_copy(model->arena, &vertices, 1, sizeof vertices));
    if (shape) {
        shape->sets = mr_copy(model->arena, &set, 1, sizeof set);
        shape->set_count = shape->sets ? 1 : 0;
    }
    return mr_arena_state(model->arena) == MR_MEMORY_FINE ? model->shape_count - 1 : MR_NONE;
}
