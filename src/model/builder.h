/* Makes shapes vertex by vertex, for geometry that is computed and not read. */
#ifndef MR_MODEL_BUILDER_H
#define MR_MODEL_BUILDER_H

#include "model/model.h"

typedef struct {
    vec3s position, normal, tangent;
    mr_color color;
    float uv[MR_UV_SETS][2];
    float entries[4], weights[4];
} mr_vertex;

#define MR_WITH(usage) (1U << (usage))

/* Set the first two fields and zero the rest. If memory runs short, the model's arena says so and
 * mr_finish_shape fails. */
typedef struct {
    marrow_model *model;
    unsigned attributes; /* MR_WITH of each that the vertices have, besides a position */

    float *numbers[MR_USER0];
    int vertex_count;
    uint32_t *indices;
    int index_count;
} mr_shape_builder;

/* Returns its index. */
uint32_t mr_add_vertex(mr_shape_builder *builder, const mr_vertex *vertex);
void mr_add_triangle(mr_shape_builder *builder, uint32_t a, uint32_t b, uint32_t c);
/* Joins the last (columns + 1) * (rows + 1) vertices, which run row by row, into cells. The side
 * from which columns run right and rows up is the front. Triangles with two corners in one place,
 * as at a pole, are left out. */
void mr_add_grid(mr_shape_builder *builder, int columns, int rows);

/* Adds the shape, with one set on a copy of that bone table, and empties the builder. Returns its
 * index, or MR_NONE. */
int mr_finish_shape(mr_shape_builder *builder, mr_skinning skinning, const int *bones,
                    int bone_count);

/* The narrowest index that reaches that many vertices, in bytes. */
int mr_index_bytes_for(int vertex_count);

#endif
