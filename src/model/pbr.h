/* A surface as modelling programs describe it, and the console material that comes nearest. */
#ifndef MR_MODEL_PBR_H
#define MR_MODEL_PBR_H

#include "base/bytes.h"
#include "model/material.h"
#include "model/texture.h"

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
    int channel;        /* that a map of one number is in: 0 for red, to 3 for alpha */
    bool is_inverted;   /* white is smooth in a map of roughness, or clear in one of opacity */
    bool inverts_alpha; /* full alpha is clear, in a map of opacity */
} mr_pbr_texture;

typedef enum {
    MR_BASE_MAP,
    MR_NORMAL_MAP,
    MR_EMISSION_MAP,
    MR_CONSOLE_MAPS,                  /* those above are all that the console's material takes */
    MR_OPACITY_MAP = MR_CONSOLE_MAPS, /* it is drawn as the base map's alpha */
    MR_METALNESS_MAP,
    MR_ROUGHNESS_MAP,
    MR_OCCLUSION_MAP,
    MR_SPECULAR_MAP, /* of the tint */
    MR_SPECULAR_AMOUNT_MAP,
    MR_COAT_MAP,
    MR_COAT_ROUGHNESS_MAP,
    MR_COAT_NORMAL_MAP,
    MR_SHEEN_MAP,
    MR_SHEEN_ROUGHNESS_MAP,
    MR_TRANSMISSION_MAP,
    MR_THICKNESS_MAP,
    MR_DRAWN_MAPS,
    MR_AMBIENT_MAP = MR_DRAWN_MAPS,
    MR_REFLECTION_MAP,
    MR_HEIGHT_MAP,
    MR_MAP_ROLES
} mr_map_role;

/* Such as "base" or "roughness". */
const char *mr_map_role_name(mr_map_role role);

/* Whether its red, green and blue are encoded as sRGB. Other maps hold plain numbers. */
static inline bool mr_is_color_map(mr_map_role role)
{
    return role == MR_BASE_MAP || role == MR_EMISSION_MAP || role == MR_SPECULAR_MAP ||
           role == MR_SHEEN_MAP;
}

typedef enum { MR_ALPHA_OPAQUE, MR_ALPHA_MASK, MR_ALPHA_BLEND } mr_alpha_mode;

/* How its author's program lit it. A baked one is unlit, and has its light in its base already. */
typedef enum { MR_PHYSICAL, MR_LAMBERT, MR_PHONG, MR_SPECULAR_GLOSSINESS, MR_BAKED } mr_reflectance;

/* An mr_color is as displayed, and an array of three is linear. Each value is multiplied by its
 * map, but an inverted map of roughness multiplies 1 - roughness. */
typedef struct mr_pbr {
    mr_color base, emission;
    mr_pbr_texture maps[MR_MAP_ROLES];
    bool vertex_colors; /* they multiply the base */
    bool unlit, two_sided;
    mr_alpha_mode alpha_mode;
    float cutoff; /* a masked surface shows where its alpha is at least this */

    /* The console's material has none of these. */
    float metallic, roughness;
    float emission_strength; /* in linear light, for an emission that is brighter than white */
    float normal_scale, occlusion_strength;
    float ior; /* 0 stands for infinity, which makes the tint the reflectance itself */
    float specular_amount, specular_tint[3];
    float coat, coat_roughness, coat_normal_scale;
    float sheen[3], sheen_roughness;
    float transmission;
    float thickness;                            /* in the shape's own units; 0 for a thin wall */
    float attenuation[3], attenuation_distance; /* in the world's units; 0 for endless */

    /* How the file put it. The values above are what is drawn. */
    mr_reflectance reflectance;
    mr_color specular; /* of a Phong highlight */
    float shininess;   /* its exponent */
} mr_pbr;

/* The numbers of a surface, so that they can be animated, compared and written alike. */
typedef enum {
    MR_PBR_BASE,
    MR_PBR_EMISSION,
    MR_PBR_CUTOFF,
    MR_PBR_METALLIC,
    MR_PBR_ROUGHNESS,
    MR_PBR_EMISSION_STRENGTH,
    MR_PBR_NORMAL_SCALE,
    MR_PBR_OCCLUSION_STRENGTH,
    MR_PBR_IOR,
    MR_PBR_SPECULAR_AMOUNT,
    MR_PBR_SPECULAR_TINT,
    MR_PBR_COAT,
    MR_PBR_COAT_ROUGHNESS,
    MR_PBR_COAT_NORMAL_SCALE,
    MR_PBR_SHEEN,
    MR_PBR_SHEEN_ROUGHNESS,
    MR_PBR_TRANSMISSION,
    MR_PBR_THICKNESS,
    MR_PBR_ATTENUATION,
    MR_PBR_ATTENUATION_DISTANCE,
    MR_PBR_VALUES
} mr_pbr_value;

/* Such as "coat roughness". */
const char *mr_pbr_value_name(mr_pbr_value which);
/* Colours are linear here. It returns how many numbers the value has: 1, 3 or 4. */
int mr_get_pbr_value(const mr_pbr *pbr, mr_pbr_value which, float numbers[4]);
void mr_set_pbr_value(mr_pbr *pbr, mr_pbr_value which, const float numbers[4]);

/* What that map's smaller levels should be. */
static inline mr_averaging mr_averaging_for(const mr_pbr *pbr, mr_map_role role)
{
    if (role == MR_BASE_MAP && pbr->alpha_mode != MR_ALPHA_OPAQUE)
        return MR_AVERAGE_LIGHT_BY_ALPHA;
    return mr_is_color_map(role) ? MR_AVERAGE_LIGHT : MR_AVERAGE_STORED;
}

/* The value that a map multiplies, or that says how strongly it acts. MR_PBR_VALUES for none. */
mr_pbr_value mr_value_under(mr_map_role role);

/* White, opaque and lit. */
mr_pbr mr_default_pbr(void);
/* Repeating and trilinear, on the first UV set. */
mr_pbr_texture mr_pbr_texture_of(const char *name, int index);

/* Sets the colours, textures, stages and blending of a default material. */
void mr_apply_pbr(const mr_pbr *pbr, mr_material *material);

/* Does so again for a material that was made by that, after its numbers have changed. */
void mr_reapply_pbr(const mr_pbr *pbr, mr_material *material);
/* The emission times its strength, as near as a displayed colour comes. */
mr_color mr_shown_emission(const mr_pbr *pbr);
bool mr_has_emission_stage(const mr_material *material);
/* A material has no stage or unit for an emission that is black, until a clip needs them. */
void mr_make_room_for_emission(mr_material *material);

/* Appends a stage that combines the colour so far with `a` and `b`, and leaves the alpha. */
void mr_add_color_stage(mr_material *material, mr_combine operation, mr_source a, mr_source b,
                        mr_color_slot constant);

#endif
