/* Meshes that are large enough to be ordered and printed on several threads. */
#include "mesh/optimize.h"
#include "model/check.h"
#include "support.h"

static uint32_t *grid_indices(int side)
{
    uint32_t *indices = zeroed(6 * (size_t)side * (size_t)side, sizeof *indices), *next = indices;
    const uint32_t pitch = (uint32_t)side + 1;
    for (uint32_t cell = 0; cell < (uint32_t)(side * side); cell++, next += 6) {
        const uint32_t at = cell + cell / (uint32_t)side;
        memcpy(next, (uint32_t[]){at, at + 1, at + pitch + 1, at, at + pitch + 1, at + pitch},
               6 * sizeof *next);
    }
    return indices;
}

static mr_part part_with(int vertex_count, const uint32_t *indices, int index_count)
{
    mr_arena *arena = new_stage().model->arena;
    return (mr_part){arena,
                     {vertex_count},
                     .indices = mr_copy(arena, indices, (size_t)index_count, sizeof *indices),
                     index_count,
                     3};
}

/* The same for the same triangles in any order. */
static uint64_t digest_of(const mr_part *part)
{
    uint64_t sum = 0;
    for (const uint32_t *at = part->indices; at < part->indices + part->index_count; at += 3)
        sum += ((uint64_t)at[0] * 3 + 1) * (at[1] * 5 + 2) * (at[2] * 7 + 3);
    return sum;
}

/* In a cache of the last 16 vertices to be loaded. A grid has 1 in rows, and 0.5 at best. */
static double misses_a_triangle(const mr_part *part)
{
    int *loaded_at = zeroed((size_t)part->vertices.count, sizeof *loaded_at), misses = 16;
    for (int at = 0; at < part->index_count; at++)
        if (misses - loaded_at[part->indices[at]] >= 16)
            loaded_at[part->indices[at]] = ++misses;
    return 3.0 * misses / part->index_count;
}

TEST_EACH(a_large_part_is_well_ordered_from_rows_or_from_no_order, 2)
{
    enum { SIDE = 260, TRIANGLES = 2 * SIDE * SIDE };
    uint32_t *indices = grid_indices(SIDE);
    for (size_t at = 0; _i && at < TRIANGLES; at++) {
        uint32_t kept[3], *other = indices + 3 * (size_t)random_below(TRIANGLES);
        memcpy(kept, other, sizeof kept);
        memmove(other, indices + 3 * at, sizeof kept);
        memcpy(indices + 3 * at, kept, sizeof kept);
    }
    mr_part parts[2];
    for (int at = 0; at < 2; at++) {
        parts[at] = part_with((SIDE + 1) * (SIDE + 1), indices, 3 * TRIANGLES);
        const uint64_t digest = digest_of(&parts[at]);
        context->threads = 1 + 2 * at;
        mr_reorder_part(context, &parts[at]);
        ck_assert_uint_eq(digest_of(&parts[at]), digest);
    }
    ck_assert_double_lt(misses_a_triangle(parts), 0.7);
    ck_assert(mr_same_bytes(parts[0].indices, parts[1].indices, sizeof(uint32_t[TRIANGLES][3])));
}

TEST(welding_joins_only_vertices_that_are_equal_in_every_attribute)
{
    mr_part part = part_with(6, (const uint32_t[]){0, 1, 2, 3, 4, 5}, 6);
    memcpy(mr_give_attribute(&part, MR_POSITION, 3),
           (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 2},
           sizeof(float[18]));
    mr_give_attribute(&part, MR_UV0, 2)[9] = 0.5F;
    mr_weld_part(&part);
    ck_assert_mem_eq(part.indices, ((const uint32_t[]){0, 1, 2, 2, 4, 5}), sizeof(uint32_t[6]));
}

TEST_EACH(a_long_text_is_the_same_on_any_number_of_threads_and_reads_back, 4)
{
    enum { SIDE = 90 };
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255));
    mr_shape_builder builder = {set.model, MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0)};
    for (int row = 0; row <= SIDE; row++)
        for (int column = 0; column <= SIDE; column++)
            mr_add_vertex(&builder, &(mr_vertex){mr_vec3((float)column / 7, (float)row / -3,
                                                         random_between(-1, 1)),
                                                 mr_vec3(0, 0, 1)});
    mr_add_grid(&builder, SIDE, SIDE);
    finish_mesh(&set, &builder);
    mr_check_model(context, set.model);
    const marrow_pose *pose = pose_of(set.model);
    const char *path = (const char *[]){"a.dae", "a.obj", "a.cmdl", "a.smd"}[_i];
    context->threads = 1;
    ck_assert_int_eq(marrow_convert(context, pose, NULL, path), MARROW_OK);
    const char *alone = read_file(path, NULL);
    context->threads = 3;
    const points found = points_of(pose_of(converted(pose, NULL, path))), truth = points_of(pose);
    ck_assert(strcmp(read_file(path, NULL), alone) == 0);
    ck_assert_uint_eq(found.count, truth.count);
    ck_assert(mr_same_bytes(found.at, truth.at, truth.count * sizeof *truth.at));
}
