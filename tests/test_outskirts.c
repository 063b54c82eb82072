/* Sifting vertices by their boxes, against skinning every one. */
#include "render/outskirts.h"
#include "support.h"

enum { VERTICES = 3000, ENTRIES = 5 };

static vec3s random_point(float reach)
{
    return mr_vec3(random_between(-reach, reach), random_between(-reach, reach),
                   random_between(-reach, reach));
}

/* The weights sum to 1, then fall short of it or pass it, and then a few are negative. */
TEST_EACH(no_vertex_beyond_a_fence_is_sifted_out, 3)
{
    static vec3s positions[VERTICES];
    static float entries[VERTICES][2], weights[VERTICES][2];
    static uint32_t indices[VERTICES];
    seed_random(_i);
    for (int at = 0; at < VERTICES; at++) {
        indices[at] = (uint32_t)at;
        positions[at] = random_point(1);
        entries[at][0] = floorf((positions[at].y + 1) * 1.99F);
        entries[at][1] = entries[at][0] + 1;
        weights[at][0] = _i == 2 && at % 500 == 0 ? -30 : random_between(0, 0.8F);
        weights[at][1] = 1 - weights[at][0] + (_i == 1 ? random_between(-0.1F, 0.1F) : 0);
    }
    const mr_vertices vertices = {VERTICES,
                                  .attributes = {[MR_POSITION] = {positions->raw, 3, .scale = 1},
                                                 [MR_BONE_INDEX] = {*entries, 2, .scale = 1},
                                                 [MR_BONE_WEIGHT] = {*weights, 2, .scale = 1}}};
    const mr_set set = {MR_SKIN_SMOOTH,
                        (const int[ENTRIES]){0},
                        ENTRIES,
                        NULL,
                        &(mr_stream){MR_TRIANGLES, indices, VERTICES},
                        1};
    static const marrow_model model;
    mr_outskirts outskirts = {mr_arena_new(SIZE_MAX)};
    int beyond = 0, kept = 0;
    for (int round = 0; round < 30; round++) {
        mat4s matrices[ENTRIES + 1];
        for (int at = 0; at < ENTRIES; at++)
            matrices[at] =
                mr_compose(random_point(0.05F), mr_rotation_from_euler(round, at * 0.05, 0),
                           mr_vec3(1, round % 2 ? -1 : 1, 1));
        matrices[ENTRIES] = (mat4s){.col[3] = {{3, 0, 0, 1}}};
        const mr_fence fences[] = {{glms_vec3_normalize(random_point(1)), 1.1},
                                   {mr_vec3(0, -2, 0), 2.3}};
        const uint32_t *found = NULL;
        int count = mr_find_outskirts(
            &outskirts, &(mr_posed_set){&model, &vertices, &set, matrices}, fences, 2, 0, &found);
        bool is_found[VERTICES] = {0};
        for (int at = 0; at < count; at++)
            is_found[found[at]] = true;
        kept += count;
        for (int at = 0; at < VERTICES; at++) {
            vec3s point = mr_vec3(3 * (1 - weights[at][0] - weights[at][1]), 0, 0);
            for (int k = 0; k < 2; k++)
                point = glms_vec3_muladds(
                    glms_mat4_mulv3(matrices[(int)entries[at][k]], positions[at], 1),
                    weights[at][k], point);
            if (glms_vec3_dot(point, fences[0].outward) > 1.1 || point.y < -1.15) {
                beyond++;
                ck_assert_msg(is_found[at], "vertex %d was lost in round %d", at, round);
            }
        }
    }
    ck_assert(beyond > 100 && kept < 30 * VERTICES * 3 / 4);
    mr_free_outskirts(&outskirts);
    mr_arena_free(outskirts.arena);
}
