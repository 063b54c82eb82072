/* A mesh as modelling programs keep it: polygons of corners, each at a control point, and tables of
 * the other attributes. Splitting it gives the vertices and triangles that a shape has. */
#ifndef MR_MESH_POLYGONS_H
#define MR_MESH_POLYGONS_H

#include "base/memory.h"
#include "model/shape.h"

/* An index that is past its table leaves the corner white, at UV 0,0, or with its face's normal. */
#define MR_NO_ITEM UINT32_MAX

/* One attribute. Its items are finite. */
typedef struct {
    const float *items; /* NULL if the mesh lacks it */
    int components;     /* 3 for a normal, 4 for a tangent, 3 or 4 for a colour, 2 for UVs */
    uint32_t count;
    bool by_corner;          /* otherwise it goes by control point */
    const uint32_t *indices; /* the item for each of those; NULL if they are in that order */
} mr_layer;

/* A morph target. */
typedef struct {
    uint32_t count;
    const uint32_t *points; /* NULL for the first `count`; one past the last is passed over */
    const float *offsets, *normal_offsets; /* three numbers for each; the second may be NULL */
    const char *name;                      /* may be NULL; it must last as long as the model */
} mr_point_offsets;

typedef struct {
    const float *positions;
    uint32_t point_count, corner_count, polygon_count;
    const uint32_t
        *points; /* for each corner, and below `point_count`; NULL if they are the same */
    /* For each polygon, the corner after its last; NULL if all are triangles. Two corners make a
     * line, and one a point. */
    const uint32_t *ends;
    /* For each polygon, its material's slot, or MR_NONE to leave it out; NULL if all have slot 0.
     */
    const int *slots;

    /* From MR_NORMAL on, but for the skin's: see mr_weigh_points. Colours are as displayed. */
    mr_layer layers[MR_USAGE_COUNT];

    /* Where normals are missing, they are smooth between polygons that share a group, or across the
     * edges that say so. With neither, the surface is flat. */
    const uint32_t *groups;   /* for each polygon; 0 is none */
    bool groups_are_bits;     /* otherwise each number is one group */
    const bool *smooth_edges; /* for each corner, the edge to the next; either side may say so */

    const mr_point_offsets *targets;
    int target_count;
    bool is_mirrored; /* its polygons run clockwise, and are turned over */
} mr_polygons;

static inline uint32_t mr_first_corner(const mr_polygons *mesh, uint32_t polygon)
{
    return !mesh->ends ? 3 * polygon : polygon ? mesh->ends[polygon - 1] : 0;
}

static inline uint32_t mr_point_at(const mr_polygons *mesh, uint32_t corner)
{
    return mesh->points ? mesh->points[corner] : corner;
}

/* NULL if the corner has none. */
static inline const float *mr_item_at(const mr_layer *layer, uint32_t corner, uint32_t point)
{
    uint32_t place = layer->by_corner ? corner : point,
             item = layer->indices ? layer->indices[place] : place;
    return item < layer->count ? layer->items + (size_t)item * (size_t)layer->components : NULL;
}

/* The triangles, lines or points of one slot. */
typedef struct {
    const mr_vertices *vertices;
    const mr_stream *stream;
    int slot;
} mr_primitives;

typedef struct {
    mr_primitives *items; /* in the order in which their first polygons came */
    int count;
} mr_split_mesh;

/* Corners at one point with equal attributes share a vertex. The result keeps nothing of the mesh,
 * and is empty if memory is short. */
mr_split_mesh mr_split_polygons(mr_arena *arena, const mr_polygons *mesh);

/* normals.c: gives every corner a normal, if the mesh has some or says how to smooth them. */
void mr_complete_normals(mr_arena *arena, mr_polygons *mesh);

/* ---- weights.c ---- */

typedef struct {
    uint32_t point; /* below the mesh's count */
    int joint;
    float weight;
} mr_point_weight;

typedef struct {
    bool has_unweighted; /* those points follow the joint `fallback` */
    bool has_negative;   /* those were passed over */
    bool has_excess;     /* a point had more than MR_MAX_INFLUENCES, and kept the heaviest */
} mr_weighing;

/* Sets the mesh's layers of bone indices and weights, from weights in any order. Each point's are
 * made to sum to 1, and one that is not above 0 is passed over. */
mr_weighing mr_weigh_points(mr_arena *arena, mr_polygons *mesh, const mr_point_weight *weights,
                            size_t count, int fallback);

#endif
