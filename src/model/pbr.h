/* A surface as modelling programs describe it, and the console material that comes nearest. */
#ifndef MR_MODEL_PBR_H
#define MR_MODEL_PBR_H

#include "model/material.h"

typedef struct {
    bool present;
    mr_mapper mapper;
    mr_coordinator coordinator;
} mr_pbr_texture;

typedef enum { MR_ALPHA_OPAQUE, MR_ALPHA_MASK, MR_ALPHA_BLEND } mr_alpha_mode;

/* Colours are as displayed, not linear. */
typedef struct mr_pbr {
    mr_color base, emission;
    mr_pbr_texture base_texture, normal_texture, emission_texture;
    bool vertex_colors; /* they multiply the base */
    bool unlit, two_sided;
    mr_alpha_mode alpha_mode;
    float metallic, roughness; /* not drawn; kept for formats that have them */
    bool lost_textures;        /* its file had maps of metalness, roughness or occlusion */
    float cutoff;              /* a masked surface shows where its alpha is at least this */
} mr_pbr;

enum { MR_PBR_TEXTURES = 3 };

static inline mr_pbr_texture *mr_texture_in_pbr(mr_pbr *pbr, int which)
{
    return which == 0   ? &pbr->base_texture
           : which == 1 ? &pbr->normal_texture
                        : &pbr->emission_texture;
}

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
