/* Lights. Each lights only the materials that turn on its kind of lighting. */
#ifndef MR_MODEL_LIGHT_H
#define MR_MODEL_LIGHT_H

#include "base/algebra.h"
#include "model/material.h"
#include "model/texture.h"

enum { MR_MAX_LIGHTS = 8 };

typedef struct {
    bool positional;
    vec3s position;
    vec3s direction; /* in which it shines; for a positional light, the axis of its spot */
    mr_color ambient, diffuse, specular[2];
    bool two_sided;

    /* Fragment lights only. A NULL table does not attenuate. */
    bool fades;           /* its distance table is switched on */
    bool turns_with_node; /* a hint for games: `direction` is already turned */
    const mr_table *spot_table, *distance_table;
    mr_lookup_input spot_input;
    mr_scale spot_scale;
    float distance_start, distance_end;

    /* Positional vertex lights only: constant, linear and square terms. All 0 do not attenuate. */
    float falloff[3];
    const char *name; /* may be NULL */

    bool is_spot; /* as its file says; a fragment light needs its spot table too */
    /* Vertex spots only: the power of the cosine, and the radians from the axis at which it ends.
     */
    float spot_exponent, spot_cutoff;
} mr_light;

/* The table by which it fades with distance, or NULL. */
static inline const mr_table *mr_fading_of(const mr_light *light)
{
    return light->positional && light->fades ? light->distance_table : NULL;
}

typedef struct {
    mr_color sky, ground;
    vec3s sky_direction;
    float lerp; /* 0.5 blends evenly */
} mr_hemisphere;

/* What a material's `light_set` selects. */
typedef struct {
    mr_color ambient;
    mr_light fragment_lights[MR_MAX_LIGHTS], vertex_lights[MR_MAX_LIGHTS];
    int fragment_light_count, vertex_light_count;
    mr_hemisphere hemisphere;
} mr_light_set;

typedef enum {
    MR_LAMP_POINT,
    MR_LAMP_DIRECTIONAL,
    MR_LAMP_SPOT,
    MR_LAMP_AREA,
    MR_LAMP_VOLUME,
    MR_LAMP_AMBIENT
} mr_lamp_kind;

/* A modelling program's light, at a bone's origin. */
typedef struct {
    const char *name;
    mr_lamp_kind kind;
    int bone;
    vec3s direction;              /* in which it shines, in the bone's space */
    vec3s color;                  /* linear */
    float intensity;              /* 0 is off */
    float decay;                  /* the power of the distance by which it falls off */
    float inner_cone, outer_cone; /* of a spot, in radians from its axis */
    float range;                  /* at which it has faded out; 0 for endless */
    bool is_photometric; /* its intensity is in lux or candela; otherwise 1 is full strength */
    float full_strength; /* in lux or candela, where its program has its own idea of that; or 0 */
} mr_lamp;

static inline float mr_decay_of(const mr_lamp *lamp)
{
    return lamp->kind == MR_LAMP_DIRECTIONAL || lamp->kind == MR_LAMP_AMBIENT ? 0 : lamp->decay;
}

/* An area shines to its front only, and this spot's edge is near the cosine by which it fades. */
static inline mr_lamp mr_spot_for_area(mr_lamp area)
{
    area.kind = MR_LAMP_SPOT;
    area.inner_cone = GLM_PIf / 6;
    area.outer_cone = GLM_PI_2f;
    return area;
}

/* Blender spreads a lamp's watts over a sphere, or over the front of an area. A sun's are in lux.
 */
static inline double mr_watts_a_candela(mr_lamp_kind kind)
{
    return kind == MR_LAMP_DIRECTIONAL ? 1 : kind == MR_LAMP_AREA ? GLM_PI : 4 * GLM_PI;
}

/* In lux or candela. A lamp at the usual full strength shows a white, matte face as white. */
static inline float mr_photometric_intensity(const mr_lamp *lamp)
{
    return lamp->intensity * (lamp->is_photometric      ? 1
                              : lamp->full_strength > 0 ? lamp->full_strength
                                                        : GLM_PIf);
}

#endif
