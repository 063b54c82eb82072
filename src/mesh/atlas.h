/* Gives charts their cells in one picture, and finds the spot that each texel stands for. */
#ifndef MR_MESH_ATLAS_H
#define MR_MESH_ATLAS_H

#include "mesh/charts.h"
#include "mesh/spot.h"

/* So many charts always fit in an atlas of the longest side. */
enum { MR_MOST_CHARTS = 500000, MR_LONGEST_ATLAS_SIDE = 4096 };

typedef struct {
    int width, height;
    float detail; /* the least share of a map's sharpness that a chart keeps, up to 1 */
} mr_atlas;

/* Shrinks the charts until they fit a square of that side, which grows only if there are too many
 * for it. With `is_blocky`, the edges of their texels meet those of their maps' texels, and
 * otherwise the centres do. It reorders the list. */
mr_atlas mr_pack_charts(mr_chart **charts, int count, int side, bool is_blocky);

/* From a chart's plane to the atlas's texels. */
static inline vec2s mr_place_in_atlas(const mr_chart *chart, vec2s flat)
{
    return glms_vec2_add(glms_vec2_mul(glms_vec2_sub(flat, chart->low), chart->scale),
                         chart->offset);
}

/* Zeroed apart from the arena, and used again for each chart. */
typedef struct {
    mr_arena *arena;
    mr_spot *spots; /* of the texels that are on or beside a triangle */
    int count;
    int *spot_of; /* for each texel of the cell, row by row: its own spot, or a near one */
    float *distances;
    int *queue;
} mr_cell_spots;

/* False if memory is short. */
bool mr_find_cell_spots(const mr_charts *charts, const mr_chart *chart, mr_cell_spots *cell);

#endif
