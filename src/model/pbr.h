/* A surface as modelling programs describe it, and the console material that comes nearest. */
#ifndef MR_MODEL_PBR_H
#define MR_MODEL_PBR_H

#include "base/bytes.h"
#include "model/material.h"

/* A picture as a modelling program's file names it. */
typedef struct {
    const char *name;     /* of its file, as written; NULL if it has none */
    const char *referrer; /* the file that names it; NULL for the model's own */
    mr_bytes content;     /* if it is embedded */
    mr_location location;
} mr_picture_source;

typedef struct {
    bool present;
    mr_mapper mapper;
    mr_coordinator coordinator;
    mr_picture_source source;
    float (*matrix)[3]; /* a placement that no coordinator holds, and its UV set has been through */
    bool is_inverted;   /* white is smooth in a map of roughness, or clear in one of opacity */
    bool inverts_alpha; /* full alpha is clear, in a map of opacity */
} mr_pbr_texture;

typedef enum {
    MR_BASE_MAP,
    MR_NORMAL_MAP,
    MR_EMISSION_MAP,
    MR_DRAWN_MAPS,
    MR_OPACITY_MAP = MR_DRAWN_MAPS, /* it is drawn as the base map's alpha */
    MR_METALNESS_MAP,
    MR_ROUGHNESS_MAP,
    MR_OCCLUSION_MAP,
    MR_SPECULAR_MAP,
    MR_AMBIENT_MAP,
    MR_REFLECTION_MAP,
    MR_HEIGHT_MAP,
    MR_MAP_ROLES
} mr_map_role;

/* Such as "base" or "roughness". */
const char *mr_map_role_name(mr_map_role role);

typedef enum { MR_ALPHA_OPAQUE, MR_ALPHA_MASK, MR_ALPHA_BLEND } mr_alpha_mode;

/* How its author's program lit it. */
typedef enum { MR_PHYSICAL, MR_LAMBERT, MR_PHONG } mr_reflectance;

/* Colours are as displayed, not linear. Each value is multiplied by its map. */
typedef struct mr_pbr {
    mr_color base, emission;
    mr_pbr_texture maps[MR_MAP_ROLES];
    bool vertex_colors; /* they multiply the base */
    bool unlit, two_sided;
    mr_alpha_mode alpha_mode;
    float cutoff; /* a masked surface shows where its alpha is at least this */

    /* These are not drawn. */
    mr_reflectance reflectance;
    float metallic, roughness, transmission;
    float emission_strength; /* in linear light, for an emission that is brighter than white */
    mr_color specular;       /* of a Phong highlight */
    float shininess;         /* its exponent */
} mr_pbr;

bool mr_has_undrawn_maps(const mr_pbr *pbr);

/* White, opaque and lit. */
mr_pbr mr_default_pbr(void);
/* Repeating and trilinear, on the first UV set. */
mr_pbr_texture mr_pbr_texture_of(const char *name, int index);

/* Sets the colours, textures, stages and blending of a default material. */
void mr_apply_pbr(const mr_pbr *pbr, mr_material *material);

/* Appends a stage that combines the colour so far with `a` and `b`, and leaves the alpha. */
void mr_add_color_stage(mr_material *material, mr_combine operation, mr_source a, mr_source b,
                        mr_color_slot constant);

#endif
