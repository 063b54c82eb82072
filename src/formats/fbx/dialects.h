/* What each physically based material of Maya and 3ds Max calls its values and maps. */
#ifndef MR_FORMATS_FBX_DIALECTS_H
#define MR_FORMATS_FBX_DIALECTS_H

#include "model/pbr.h"

/* Any of these properties may be NULL. */
typedef struct {
    const char *name;
    const char *weights[2];  /* which multiply it, or its map */
    const char *inverted_by; /* 1 makes a roughness a glossiness */
    const char *switched_by; /* 0 leaves it at its default, without its map */
} mr_fbx_term;

typedef struct {
    const char *prefix; /* of every property */
    /* What stands before and after a map's name in its property, and in one that turns it off. */
    const char *map[2], *map_switch[2];
    mr_fbx_term terms[MR_PBR_VALUES];
    const char *maps[MR_MAP_ROLES];
    const char *opacity, *glass_color;
    const char *undrawn[6]; /* properties that we cannot follow unless they are 0, up to a NULL */
    bool gives_reflectance; /* its specular colour is the share that is reflected, and no tint */
    bool has_gltf_settings;
} mr_fbx_dialect;

/* By Maya's type, or the two halves of 3ds Max's class. NULL for any other material. */
const mr_fbx_dialect *mr_fbx_dialect_of(uint32_t maya, uint32_t max_a, uint32_t max_b);

#endif
