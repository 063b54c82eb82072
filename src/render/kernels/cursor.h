/* Walks a batch of a physically based material's fragments, and reads the material's values there.
 */
#ifndef MR_KERNELS_CURSOR_H
#define MR_KERNELS_CURSOR_H

#include "render/kernels/stages.h"

/* A factor, and the texels that it multiplies; NULL where there is no map. */
typedef struct {
    float factor;
    const float *texels;
} number_source;

typedef struct {
    float factors[3];
    const float *texels;
} color_source;

/* A vector of fragments. */
typedef struct {
    const tile_state *tile;
    const mr_program *program;
    const mr_surface_plan *plan;
    ptrdiff_t at, count;
} cursor;

INLINE cursor cursor_of(const tile_state *tile, const mr_program *program)
{
    return (cursor){tile, program, program->surface, 0, tile->batch.count};
}

/* From the first of three arrays in a row. */
INLINE v3 vector_at(const cursor *here, const float *arrays)
{
    return load3(arrays + here->at, SHADED_TOGETHER);
}

INLINE void put_vector(const cursor *here, float *arrays, v3 value)
{
    store3(arrays + here->at, SHADED_TOGETHER, value);
}

INLINE vf field_at(const cursor *here, ptrdiff_t field)
{
    return load(&here->tile->batch.fields[field][here->at]);
}

INLINE vf slope_at(const cursor *here, ptrdiff_t field, ptrdiff_t axis)
{
    return load(&here->tile->batch.slopes[field][axis][here->at]);
}

INLINE const float *texels_of(const cursor *here, mr_map_role role, int channel)
{
    return mr_has_map(here->plan, role)
               ? here->tile->surface.texels[here->plan->fetch_of[role]][channel]
               : NULL;
}

INLINE number_source numbers_of(const cursor *here, float factor, mr_map_role role)
{
    return (number_source){factor, texels_of(here, role, here->plan->values.maps[role].channel)};
}

INLINE color_source colors_of(const cursor *here, const float factors[3], mr_map_role role)
{
    return (color_source){{factors[0], factors[1], factors[2]}, texels_of(here, role, 0)};
}

INLINE vf number_at(const cursor *here, number_source source)
{
    return source.texels ? source.factor * load(source.texels + here->at) : splat(source.factor);
}

INLINE v3 color_at(const cursor *here, color_source source)
{
    return source.texels ? multiply3(splat3(source.factors), vector_at(here, source.texels))
                         : splat3(source.factors);
}

INLINE vf number_of(const cursor *here, float factor, mr_map_role role)
{
    return number_at(here, numbers_of(here, factor, role));
}

INLINE v3 color_of(const cursor *here, const float factor[3], mr_map_role role)
{
    return color_at(here, colors_of(here, factor, role));
}

INLINE vf roughness_of(const cursor *here, float factor, mr_map_role role)
{
    return here->plan->values.maps[role].is_inverted ? 1 - number_of(here, 1 - factor, role)
                                                     : number_of(here, factor, role);
}

INLINE v3 base_color(const cursor *here)
{
    v3 color = color_of(here, here->plan->base, MR_BASE_MAP);
    const int field = here->program->color_field;
    return field == MR_NONE ? color
                            : multiply3(color, vector_at(here, here->tile->batch.fields[field]));
}

#endif
