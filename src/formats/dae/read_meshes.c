/* Splits a primitive into vertices and triangles, with its skin and its morph targets. */
#include "formats/dae/reader.h"

typedef struct mr_dae_cut {
    int uvs[MR_UV_SETS];
    mr_split_mesh result;
    struct mr_dae_cut *next;
} cut;

/* The points that one primitive uses, numbered afresh, so that its work does not grow with the
 * whole mesh. Under morph targets, a point with several normals counts once for each. */
typedef struct {
    mr_arena *arena;
    const mr_polygons *whole;
    uint32_t *of_corner;
    uint32_t *points, *corners; /* for each, the mesh's point, and the first corner at it */
    uint32_t count;
} selection;

static const float *normal_at(const mr_polygons *polygons, uint32_t corner)
{
    const mr_layer *layer = &polygons->layers[MR_NORMAL];
    return layer->items ? mr_item_at(layer, corner, polygons->points[corner]) : NULL;
}

/* What is left in `latest` from other primitives does not point back, and so does no harm. */
static void select_points(selection *chosen, uint32_t *latest, bool parts_normals)
{
    const mr_polygons *whole = chosen->whole;
    for (uint32_t corner = 0; corner < whole->corner_count; corner++) {
        uint32_t point = whole->points[corner], own = latest[point];
        if (own >= chosen->count || chosen->points[own] != point ||
            (parts_normals && normal_at(whole, chosen->corners[own]) != normal_at(whole, corner))) {
            own = latest[point] = chosen->count++;
            chosen->points[own] = point;
            chosen->corners[own] = corner;
        }
        chosen->of_corner[corner] = own;
    }
}

static float *positions_of(const selection *chosen, const float *all, const float *less)
{
    float *result = mr_alloc(chosen->arena, chosen->count, sizeof(vec3s));
    for (size_t at = 0; result && at < 3 * (size_t)chosen->count; at++) {
        size_t place = 3 * (size_t)chosen->points[at / 3] + at % 3;
        result[at] = all[place] - (less ? less[place] : 0);
    }
    return result;
}

/* NULL unless the target has the same corners, with normals. */
static float *normal_offsets(const selection *chosen, const mr_polygons *target, bool is_relative)
{
    if (!target || target->corner_count != chosen->whole->corner_count ||
        !target->layers[MR_NORMAL].items)
        return NULL;
    float *result = mr_alloc(chosen->arena, chosen->count, sizeof(vec3s));
    for (size_t at = 0; result && at < chosen->count; at++) {
        uint32_t corner = chosen->corners[at];
        const float *from = normal_at(chosen->whole, corner), *to = normal_at(target, corner);
        for (size_t k = 0; from && to && target->points[corner] == chosen->points[at] && k < 3; k++)
            result[3 * at + k] = to[k] - (is_relative ? 0 : from[k]);
    }
    return result;
}

static void add_targets(const selection *chosen, const mr_dae_mesh *mesh, int primitive,
                        mr_polygons *polygons)
{
    mr_point_offsets *targets = MR_NEW(chosen->arena, mr_point_offsets, mesh->weights->count);
    for (size_t at = 0; targets && at < mesh->weights->count; at++) {
        const mr_dae_geometry *target = mesh->targets[at];
        if (!target)
            continue;
        const mr_polygons *twin =
            primitive < target->primitive_count ? &target->primitives[primitive].polygons : NULL;
        targets[at] = (mr_point_offsets){
            chosen->count, NULL,
            positions_of(chosen, target->positions,
                         mesh->targets_are_relative ? NULL : mesh->geometry->positions),
            normal_offsets(chosen, twin, mesh->targets_are_relative)};
    }
    polygons->targets = targets;
    polygons->target_count = targets ? (int)mesh->weights->count : 0;
}

static void renumber(mr_dae_reader *self, mr_arena *arena, mr_dae_mesh *mesh, int primitive,
                     mr_polygons *polygons)
{
    const mr_polygons *whole = &mesh->geometry->primitives[primitive].polygons;
    size_t most = whole->corner_count;
    selection chosen = {arena, whole, mr_resize(arena, NULL, most, sizeof(uint32_t)),
                        mr_resize(arena, NULL, most, sizeof(uint32_t)),
                        mr_resize(arena, NULL, most, sizeof(uint32_t))};
    if (!mesh->local_points)
        mesh->local_points = MR_NEW(self->scratch, uint32_t, whole->point_count);
    if (!mesh->local_points || !chosen.of_corner || !chosen.points || !chosen.corners)
        return;
    select_points(&chosen, mesh->local_points, mesh->weights != NULL);
    polygons->positions = positions_of(&chosen, whole->positions, NULL);
    polygons->points = chosen.of_corner;
    polygons->point_count = chosen.count;
    for (mr_layer *layer = polygons->layers; layer < polygons->layers + MR_USAGE_COUNT; layer++)
        layer->indices = layer->by_corner ? layer->indices : chosen.points;
    if (mesh->weights)
        add_targets(&chosen, mesh, primitive, polygons);
}

static mr_split_mesh split(mr_dae_reader *self, mr_dae_mesh *mesh, int index,
                           const int uvs[MR_UV_SETS])
{
    const mr_dae_primitive *primitive = &mesh->geometry->primitives[index];
    mr_polygons polygons = primitive->polygons;
    for (int set = 0; set < MR_UV_SETS; set++)
        if (uvs[set] != MR_NONE)
            polygons.layers[MR_UV0 + set] = primitive->uvs[uvs[set]].layer;
    if (mesh->joints) {
        polygons.layers[MR_BONE_INDEX] = mesh->bone_indices;
        polygons.layers[MR_BONE_WEIGHT] = mesh->bone_weights;
    }
    mr_arena *arena = mr_scratch_of(self->import.arena);
    if (arena && (mesh->weights || polygons.corner_count < polygons.point_count))
        renumber(self, arena, mesh, index, &polygons);
    mr_split_mesh result = mr_dae_goes_on(self) ? mr_split_polygons(self->import.arena, &polygons)
                                                : (mr_split_mesh){0};
    mr_arena_free(arena);
    return result;
}

mr_split_mesh mr_dae_split(mr_dae_reader *self, mr_dae_mesh *mesh, int primitive,
                           const int uvs[MR_UV_SETS])
{
    if (!mesh->cuts)
        mesh->cuts = MR_NEW(self->scratch, cut *, mesh->geometry->primitive_count);
    for (const cut *at = mesh->cuts ? mesh->cuts[primitive] : NULL; at;
         at = at->next, self->steps++)
        if (mr_same_bytes(at->uvs, uvs, sizeof at->uvs))
            return at->result;
    cut *made = mesh->cuts ? MR_NEW(self->scratch, cut, 1) : NULL;
    if (!made)
        return (mr_split_mesh){0};
    *made = (cut){.result = split(self, mesh, primitive, uvs), mesh->cuts[primitive]};
    memcpy(made->uvs, uvs, sizeof made->uvs);
    mesh->cuts[primitive] = made;
    return made->result;
}
