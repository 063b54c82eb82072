/* Lights and fog as a BCH lists them, and the scenes that give them the numbers by which materials
 * choose. Pictures are lit by the model's light sets, which are gathered from these. */
#ifndef MR_MODEL_STAGING_H
#define MR_MODEL_STAGING_H

#include "model/model.h"

enum { MR_MAX_LIGHT_SETS = 256, MR_MAX_FOG_NUMBERS = 256 };

typedef enum {
    MR_FRAGMENT_LIGHT,
    MR_VERTEX_LIGHT,
    MR_HEMISPHERE_LIGHT,
    MR_AMBIENT_LIGHT
} mr_light_kind;

typedef enum { MR_DISTANCE_LOOKUP, MR_SPOT_LOOKUP, MR_LIGHT_LOOKUPS } mr_light_lookup;

typedef struct mr_file_light {
    const char *name;
    mr_light_kind kind;
    bool enabled;
    int set; /* the first that has it, or MR_NONE */
    mr_transform transform;
    /* Before the transform acts, so its position is unused. An ambient light has only `ambient`. */
    mr_light light;
    mr_hemisphere hemisphere;
    mr_lookup lookups[MR_LIGHT_LOOKUPS]; /* the names of the light's tables */
    mr_extras extras;
} mr_file_light;

/* The last two are variants of the two before them, of which no more is known. */
typedef enum {
    MR_FOG_LINEAR,
    MR_FOG_EXPONENTIAL,
    MR_FOG_EXPONENTIAL_SQUARED,
    MR_FOG_PROPER_EXPONENTIAL,
    MR_FOG_PROPER_EXPONENTIAL_SQUARED,
    MR_FOG_KINDS
} mr_fog_kind;

typedef struct mr_fog {
    const char *name;
    bool is_known; /* of a CGFX's fog there is only the name */
    mr_transform transform;
    mr_fog_kind kind;
    bool flips_depth, attenuates_by_distance;
    mr_color color;
    float near, far; /* the depths between which it thickens */
    float density;
    bool has_relative_density; /* which counts from `near` to `far`, and not for each unit */
    mr_extras extras;
} mr_fog;

/* Gives a number to a camera or a fog, or puts a light in the set of that number. */
typedef struct {
    int number;
    const char *name; /* NULL in the only entry of an empty light set */
    int item;         /* MR_NONE if it is in another file */
} mr_scene_entry;

typedef enum { MR_SCENE_CAMERAS, MR_SCENE_LIGHTS, MR_SCENE_FOGS, MR_SCENE_LISTS } mr_scene_list;

typedef struct {
    const mr_scene_entry *entries;
    int count;
} mr_scene_entries;

/* Only a model's first is in use. */
typedef struct mr_file_scene {
    const char *name;
    mr_scene_entries lists[MR_SCENE_LISTS];
    mr_extras extras;
} mr_file_scene;

/* A fragment light that is on and black, in no set and with no tables. */
mr_file_light mr_default_file_light(const char *name);

/* Fills the model's light sets anew from its lights that are on: as its scene says, or else all in
 * the first. A set takes the first eight fragment and vertex lights, and the last light of each
 * other kind. Returns the first light that found no room, or NULL. Allocates nothing. */
const mr_file_light *mr_gather_lights(marrow_model *model);

/* Whether any of its lights is off, or in no set. */
bool mr_has_idle_lights(const marrow_model *model);

/* The model's own table that a light has, and its set; NULL if there is none. */
const mr_table *mr_own_table(const marrow_model *model, const mr_table *table,
                             const mr_table_set **set);

/* Of the model's scene, or NULL. */
const mr_scene_entry *mr_fog_entry(const marrow_model *model, int number);
/* NULL if it takes none, or the model lacks that one. Without a scene, fogs count from 0. */
const mr_fog *mr_fog_of(const marrow_model *model, const mr_material *material);
/* Whether, with a density for each unit, nothing would show a tenth of the way through it. */
bool mr_is_too_dense(const mr_fog *fog);

#endif
