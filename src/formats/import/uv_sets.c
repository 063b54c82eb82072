/* Placements of maps that a coordinator cannot hold, such as a turn after an uneven scale. */
#include "formats/import/import.h"

/* For one material: what each UV set is to be made from. */
typedef struct {
    int from[MR_UV_SETS];
    float (*matrix[MR_UV_SETS])[3]; /* NULL leaves it as it is */
} plan;

static int set_for(const plan *made, const bool *is_taken, const mr_pbr_texture *map)
{
    int spare = MR_NONE;
    for (int set = MR_UV_SETS - 1; set >= 0; set--) {
        if (made->matrix[set] && made->from[set] == map->coordinator.uv_set &&
            mr_same_bytes(made->matrix[set], map->matrix, 2 * sizeof *map->matrix))
            return set;
        spare = is_taken[set] ? spare : set;
    }
    return spare;
}

static plan plan_sets(mr_import *import, int material)
{
    mr_pbr_texture *maps = import->surfaces[material].maps;
    plan made = {0};
    bool is_taken[MR_UV_SETS] = {0};
    for (mr_pbr_texture *map = maps; map < maps + MR_DRAWN_MAPS; map++)
        is_taken[map->coordinator.uv_set] |= map->present && !map->matrix;
    for (mr_pbr_texture *map = maps; map < maps + MR_DRAWN_MAPS; map++) {
        if (!map->present || !map->matrix)
            continue;
        int set = set_for(&made, is_taken, map);
        if (set == MR_NONE) {
            mr_import_leaves_out(import, import->model->materials[material].extras.location,
                                 "apply it to the UVs before exporting",
                                 "the placement of texture \"%.200s\"", map->mapper.texture.name);
            continue;
        }
        is_taken[set] = true;
        made.from[set] = map->coordinator.uv_set;
        made.matrix[set] = map->matrix;
        map->coordinator.uv_set = set;
    }
    return made;
}

static void bake_sets(mr_arena *arena, const plan *made, mr_shape *shape)
{
    const mr_vertices *given = shape->vertices;
    mr_vertices *baked = NULL;
    for (int set = 0; set < MR_UV_SETS; set++) {
        float(*m)[3] = made->matrix[set];
        if (m && !baked)
            baked = mr_copy(arena, given, 1, sizeof *given);
        float *next = m && baked ? mr_alloc(arena, (size_t)given->count, sizeof(float[2])) : NULL;
        if (!next)
            continue;
        shape->vertices = baked;
        baked->attributes[MR_UV0 + set] = (mr_attribute){next, 2, .scale = 1};
        for (uint32_t at = 0; at < (uint32_t)given->count; at++) {
            vec4s uv = mr_vertex_value(given, MR_UV0 + (mr_usage)made->from[set], at);
            for (int row = 0; row < 2; row++)
                *next++ = m[row][0] * uv.x + m[row][1] * uv.y + m[row][2];
        }
    }
}

void mr_bake_map_matrices(mr_import *import)
{
    marrow_model *model = import->model;
    plan *plans = MR_NEW(import->scratch, plan, model->material_count);
    for (int at = 0; plans && at < model->material_count; at++)
        plans[at] = plan_sets(import, at);
    for (int at = 0; plans && at < model->mesh_count; at++)
        bake_sets(import->arena, &plans[model->meshes[at].material],
                  &model->shapes[model->meshes[at].shape]);
}
