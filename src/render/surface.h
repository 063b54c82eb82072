/* A physically based material made ready for the kernels. */
#ifndef MR_RENDER_SURFACE_H
#define MR_RENDER_SURFACE_H

#include "model/model.h"
#include "model/pbr.h"
#include "render/sampler.h"

/* One picture, sampled in one way. Several maps may be its channels. */
typedef struct {
    mr_sampler sampler;
    mr_averaging averaging;
    int uv_set;
    bool is_placed; /* through the matrix */
    float matrix[2][3];
    bool reads_alpha, is_glow;
    bool repeats_taps; /* it reads the same places as the one before */
} mr_fetch;

/* Colours are linear, and every value is within its range. */
typedef struct {
    mr_pbr values; /* but for the colours that follow */
    float base[4], emission[3];
    float reflectance[3]; /* of the dielectric, face on, before its specular maps and amount */
    float absorption[3];  /* powers of two, for each unit of length */
    bool has_metal, has_dielectric, has_coat, has_sheen, transmits, absorbs;
    bool is_tinted; /* the dielectric reflects some colours more than others */

    int fetch_of[MR_DRAWN_MAPS]; /* MR_NONE where there is no map, or it would not show */
    mr_fetch fetches[MR_DRAWN_MAPS];
    int fetch_count;
} mr_surface_plan;

static inline bool mr_has_map(const mr_surface_plan *plan, mr_map_role role)
{
    return plan->fetch_of[role] != MR_NONE;
}

/* Whether what lies behind it shows through, other than by blending. */
bool mr_is_glass(const mr_pbr *pbr);

/* Without normals it is unlit, but still glows. False if memory is short. */
bool mr_plan_surface(mr_cache *cache, const marrow_model *model, const mr_pbr *pbr,
                     bool has_normals, mr_surface_plan *plan);

#endif
