/* Cuts a surface into charts: patches of triangles that lie flat without overlapping, and so can be
 * painted in an atlas. A chart lies as its first texture does where it can, so that its texels fall
 * on that texture's own and nothing is blurred. Unwrapping libraries cannot do that. */
#ifndef MR_MESH_CHARTS_H
#define MR_MESH_CHARTS_H

#include "base/algebra.h"
#include "base/memory.h"
#include "model/material.h"

/* It must follow the settings in base/algebra.h. */
#include <cglm/struct/vec2.h>

typedef struct {
    uint32_t vertices[3];
    vec3s places[3];                   /* a length of 1 deserves a texel */
    vec2s texels[MR_TEXTURE_UNITS][3]; /* where it lies on each map */
} mr_facet;

typedef struct {
    const mr_facet *facets;
    int count, map_count;
    bool is_faceted; /* its colour jumps at every crease */
} mr_uncut_surface;

typedef struct {
    int first, count; /* in the order of the triangles */
    bool follows_map; /* its plane is measured in the first map's texels */
    vec2s low, size;  /* of its box in that plane */
    /* Texels to a unit of the plane: the fewest that lose nothing of the maps, and the best. */
    vec2s needed, wished;

    /* Its cell in the atlas, whose rows run upward, and the way there from its plane. */
    int corner[2], sides[2];
    vec2s scale, offset;
} mr_chart;

typedef struct {
    mr_chart *charts;
    int count;
    int *order;       /* the triangles, chart after chart */
    vec2s (*flat)[3]; /* for each triangle, its corners in its chart's plane */
} mr_charts;

/* False if memory is short. */
bool mr_cut_into_charts(mr_arena *arena, const mr_uncut_surface *surface, mr_charts *result);

/* How the weights of corners 1 and 2 change along each axis. Returns twice the signed area. */
float mr_weight_steps(const vec2s corners[3], float steps[2][2]);

#endif
