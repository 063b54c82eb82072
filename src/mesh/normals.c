/* Normals for the corners that a file gives none. Corners that smooth edges join around a control
 * point form a set, and share the sum of their faces' normals, each weighted by its angle there. */
#include "mesh/polygons.h"
#include "mesh/triangulate.h"

static const float *given_normal(const mr_polygons *mesh, uint32_t corner)
{
    const float *normal = mr_item_at(&mesh->layers[MR_NORMAL], corner, mr_point_at(mesh, corner));
    return normal && (normal[0] != 0 || normal[1] != 0 || normal[2] != 0) ? normal : NULL;
}

static bool needs_normals(const mr_polygons *mesh)
{
    if (!mesh->layers[MR_NORMAL].items)
        return mesh->groups || mesh->smooth_edges;
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++)
        if (!given_normal(mesh, corner))
            return true;
    return false;
}

static uint32_t leader_of(uint32_t *leaders, uint32_t corner)
{
    while (leaders[corner] != corner)
        corner = leaders[corner] = leaders[leaders[corner]];
    return corner;
}

/* Its corners are in the order of their points. */
typedef struct {
    uint32_t low, high, polygon_plus_one;
    bool is_smooth;
} edge;

static bool is_smooth_between(const mr_polygons *mesh, const edge *a, const edge *b)
{
    if (!mesh->groups)
        return a->is_smooth || b->is_smooth;
    uint32_t first = mesh->groups[a->polygon_plus_one - 1],
             second = mesh->groups[b->polygon_plus_one - 1];
    return mesh->groups_are_bits ? first & second : first && first == second;
}

static void meet(const mr_polygons *mesh, edge *table, size_t capacity, edge own, uint32_t *leaders)
{
    uint32_t low = mr_point_at(mesh, own.low), high = mr_point_at(mesh, own.high);
    size_t slot = (((uint64_t)low << 32 | high) * UINT64_C(0x9E3779B97F4A7C15) >> 32) % capacity;
    for (; table[slot].polygon_plus_one; slot = slot + 1 < capacity ? slot + 1 : 0) {
        const edge *other = &table[slot];
        if (mr_point_at(mesh, other->low) != low || mr_point_at(mesh, other->high) != high)
            continue;
        if (is_smooth_between(mesh, &own, other)) {
            leaders[leader_of(leaders, own.low)] = leader_of(leaders, other->low);
            leaders[leader_of(leaders, own.high)] = leader_of(leaders, other->high);
        }
        return;
    }
    table[slot] = own;
}

static void join_corners(mr_arena *arena, const mr_polygons *mesh, uint32_t *leaders)
{
    size_t capacity = (size_t)mesh->corner_count * 5 / 4 + 2;
    edge *table = MR_NEW(arena, edge, capacity);
    for (uint32_t polygon = 0; table && polygon < mesh->polygon_count; polygon++) {
        uint32_t first = mr_first_corner(mesh, polygon), end = mr_first_corner(mesh, polygon + 1);
        for (uint32_t from = first; end - first > 2 && from < end; from++) {
            uint32_t to = from + 1 < end ? from + 1 : first;
            bool rises = mr_point_at(mesh, from) < mr_point_at(mesh, to);
            meet(mesh, table, capacity,
                 (edge){rises ? from : to, rises ? to : from, polygon + 1,
                        mesh->smooth_edges && mesh->smooth_edges[from]},
                 leaders);
        }
    }
    mr_release(arena, table);
}

static vec3s unit(const double v[3])
{
    double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    return length > 0 ? mr_narrow((const double[]){v[0] / length, v[1] / length, v[2] / length})
                      : glms_vec3_zero();
}

static vec3s direction(const mr_polygons *mesh, uint32_t from, uint32_t to)
{
    const float *a = mesh->positions + 3 * (size_t)mr_point_at(mesh, from),
                *b = mesh->positions + 3 * (size_t)mr_point_at(mesh, to);
    return unit((const double[]){(double)b[0] - a[0], (double)b[1] - a[1], (double)b[2] - a[2]});
}

static void add_face(const mr_polygons *mesh, uint32_t polygon, uint32_t *leaders, vec3s *sums)
{
    uint32_t first = mr_first_corner(mesh, polygon), end = mr_first_corner(mesh, polygon + 1);
    if (end - first < 3)
        return;
    double across[3];
    mr_polygon_normal(
        &(mr_polygon){mesh->points ? mesh->positions : mesh->positions + 3 * (size_t)first,
                      mesh->points ? mesh->points + first : NULL, end - first},
        across);
    vec3s normal = glms_vec3_scale(unit(across), mesh->is_mirrored ? -1 : 1),
          in = direction(mesh, end - 1, first);
    for (uint32_t corner = first; corner < end; corner++) {
        vec3s out = direction(mesh, corner, corner + 1 < end ? corner + 1 : first),
              *sum = &sums[leader_of(leaders, corner)];
        float cosine = -glms_vec3_dot(in, out), angle = acosf(MR_CLAMP(cosine, -1, 1));
        *sum = glms_vec3_add(*sum, glms_vec3_scale(normal, MR_MAX(angle, 1e-6F)));
        in = out;
    }
}

void mr_complete_normals(mr_arena *arena, mr_polygons *mesh)
{
    if (!needs_normals(mesh))
        return;
    uint32_t count = mesh->corner_count, *leaders = MR_NEW(arena, uint32_t, count);
    for (uint32_t corner = 0; leaders && corner < count; corner++)
        leaders[corner] = corner;
    if (leaders && (mesh->groups || mesh->smooth_edges))
        join_corners(arena, mesh, leaders);
    vec3s *normals = MR_NEW(arena, vec3s, count);
    if (!leaders || !normals)
        return;
    for (uint32_t polygon = 0; polygon < mesh->polygon_count; polygon++)
        add_face(mesh, polygon, leaders, normals);
    for (uint32_t corner = 0; corner < count; corner++) {
        vec3s *sum = &normals[corner];
        if (leaders[corner] == corner)
            *sum = glms_vec3_norm2(*sum) > 0
                       ? glms_vec3_adds(unit((const double[]){sum->x, sum->y, sum->z}), 0)
                       : mr_vec3(0, 1, 0);
    }
    for (uint32_t corner = 0; corner < count; corner++)
        normals[corner] = normals[leader_of(leaders, corner)];
    for (uint32_t corner = 0; mesh->layers[MR_NORMAL].items && corner < count; corner++)
        if (given_normal(mesh, corner))
            memcpy(normals[corner].raw, given_normal(mesh, corner), sizeof(vec3s));
    mr_release(arena, leaders);
    mesh->layers[MR_NORMAL] = (mr_layer){normals->raw, 3, count, true};
}
