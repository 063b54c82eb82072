/* The finish of a PBR material, said in the console's terms. The console adds light as it is
 * displayed, and has three units and six stages, so all of this is an approximation. */
#ifndef MR_CONVERT_FINISH_PLAN_H
#define MR_CONVERT_FINISH_PLAN_H

#include "base/names.h"
#include "convert/surface_survey.h"
#include "image/image.h"

/* Roughness is rounded to so many steps, so that materials share their tables and maps. */
enum { MR_FINISH_STEPS = 20 };

static inline int mr_step_of(float share)
{
    return (int)lroundf(share * MR_FINISH_STEPS);
}

static inline vec3s mr_linear_color(mr_color color)
{
    return mr_vec3(mr_linear_from_displayed(color.r), mr_linear_from_displayed(color.g),
                   mr_linear_from_displayed(color.b));
}

static inline mr_color mr_displayed_color(vec3s light, float alpha)
{
    return (mr_color){mr_displayed_from_linear(light.x), mr_displayed_from_linear(light.y),
                      mr_displayed_from_linear(light.z), alpha};
}

/* What the materials of one conversion share. */
typedef struct {
    marrow_context *context;
    marrow_model *model;
    mr_surveyor surveyor;
    mr_namer texture_names;
    mr_map baked;                            /* from recipes to textures */
    int reflections[MR_FINISH_STEPS + 1];    /* textures, each plus one */
    marrow_image balls[MR_FINISH_STEPS + 1]; /* what those are encoded from */
} mr_finisher;

/* ---- finish_tables.c ---- */

/* How far toward white that much linear light takes a dark colour. */
float mr_lift_of(float light);
/* The same for the middle of a highlight, on a surface that reflects that share. */
float mr_highlight_peak(float roughness, float reflectance);

/* These fill a table's entries. The first is 1 at its peak. */
void mr_fill_highlight(int roughness, float values[MR_TABLE_ENTRIES]);
/* How much of a surface is hidden by what it reflects. Returns the colour of that. */
mr_color mr_fill_fresnel(const mr_surface_point *point, float values[MR_TABLE_ENTRIES]);

/* ---- reflection_map.c ---- */

mr_color mr_metal_tint(mr_color base);
/* A metal's colour is its tint times the map's luminance, and goes as far toward white as the map's
 * alpha is short of 1. Returns the texture, or MR_NONE if memory is short. */
int mr_reflection_map(mr_finisher *finisher, int roughness);
/* The same light, as a table of the angle to a highlight's middle. */
void mr_fill_reflection(mr_finisher *finisher, int roughness, float values[MR_TABLE_ENTRIES]);

/* ---- baked_maps.c ---- */

/* The numbers that may change from texel to texel, in the order of a mask's channels. */
typedef enum { MR_METAL_SHARE, MR_GLOSS_SHARE, MR_OPAQUE_SHARE, MR_SHARES } mr_share;

/* What a share of 1 stands for. */
typedef struct {
    float metal_roughness, highlight_peak;
} mr_share_scale;

/* A metal that is as rough as this reflects its surroundings as paint scatters them. */
#define MR_MATTE_METAL 0.875F

float mr_highlight_of(const mr_surface_point *point);
float mr_share_at(const mr_surface_point *point, mr_share_scale scale, mr_share which);

typedef enum { MR_BAKE_BASE, MR_BAKE_MASK, MR_BAKE_OCCLUSION, MR_BAKE_NORMALS } mr_baking;

#define MR_OCCLUSION_ENDING "baked_occlusion"

typedef struct {
    mr_baking kind;
    mr_map_role lead; /* the map that it lies as, and is named after */
    unsigned roles;   /* the maps that are read; the rest count as their means */
    unsigned shares;  /* a bit for each. One alone is a grey mask, or a base's alpha */
    int restates;     /* a base takes the colour of specular-glossiness, factors included */
    mr_share_scale scale;
} mr_recipe;

/* A new texture, unless an earlier one is the same. MR_NONE if memory is short. */
int mr_bake_map(mr_finisher *finisher, const mr_pbr *pbr, const mr_texels *means, mr_recipe recipe);
/* Multiplies the colours of the material's vertices, which are white if they have none. */
void mr_bake_occlusion_at_vertices(mr_finisher *finisher, int material);
/* Adds a texture under a name like its own. MR_NONE if memory is short. */
int mr_add_made_texture(mr_finisher *finisher, mr_texture texture);

/* ---- finish_stages.c ---- */

typedef struct {
    float value; /* if it has no unit */
    int unit;
    mr_operand channel;
} mr_share_source;

/* A unit is MR_NONE where there is none. Metal without a map reads the Fresnel table instead. */
typedef struct {
    int base_unit, emission_unit, reflection_unit, occlusion_unit;
    mr_share_source shares[MR_SHARES];
    bool glows, has_metal, has_glare, has_highlight, has_fresnel, transmits;
    bool occludes_vertices;
    bool changes_color;   /* in a clip */
    bool is_evenly_clear; /* it is blended by one alpha, which stands for glass and not for a gap */
    mr_color fresnel_color;
} mr_finish_plan;

int mr_count_finish_stages(const mr_finish_plan *plan, const mr_pbr *pbr);
/* The colours that clips change stay where mr_apply_pbr has them. */
void mr_set_finish_stages(const mr_finish_plan *plan, mr_material *material);

#define MR_HIGHLIGHT_TABLE "highlight_"

#endif
