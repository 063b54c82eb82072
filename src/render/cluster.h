/* Geometry laid out for the kernels. A set's triangles are cut, in order, into clusters small
 * enough to be skinned, projected and culled without leaving the first-level cache. */
#ifndef MR_RENDER_CLUSTER_H
#define MR_RENDER_CLUSTER_H

#include "model/shape.h"
#include "render/cache.h"

/* Vertices lie in blocks as long as the widest vector, so no result depends on the width. */
enum { MR_BLOCK = 16, MR_CLUSTER_VERTICES = 256, MR_CLUSTER_TRIANGLES = 512 };

/* Its arrays lie together in the order of their use, with `attributes` last. */
typedef struct {
    int block_count, triangle_count; /* the last vertex is repeated to fill its block */
    /* Each block has an array of MR_BLOCK numbers for each component. */
    const float *positions, *attributes;
    /* Skinning needs no gathers: a block lists the palette entries that move any of its vertices,
     * from `first_influence[block]`, each with MR_BLOCK weights. NULL for a single matrix. */
    const int *first_influence, *influence_entries;
    const float *influence_weights;
    /* Three arrays of vertex numbers, each padded with zeros to `corner_stride`. */
    const uint8_t *corners;
    int corner_stride;
    const char *end; /* where the next cluster's arrays usually start */
} mr_cluster;

typedef struct {
    mr_cluster *clusters;
    int cluster_count;
    /* No vertex is shared, and corner c of triangle t is vertex c * corner_stride + t, so that
     * each face can have its own normal. */
    bool faceted;
    int corners;                     /* of each primitive: 3, or 2 for lines, or 1 for points */
    int first_component[MR_UV2 + 1]; /* of each attribute within a block, or MR_NONE */
    int component_count;

    /* The palette: the entries of the set's table that are used, and what each one moves. */
    int *table_entries;
    mr_box *entry_boxes;
    int entry_count;
    float negative_weight; /* the most that any vertex has; it can leave those boxes by as much */
} mr_geometry;

/* Prepares it the first time. Sets that share vertices and streams share the result. NULL if
 * memory is short. */
const mr_geometry *mr_geometry_of(mr_cache *cache, const mr_vertices *vertices, const mr_set *set,
                                  bool faceted);

#endif
