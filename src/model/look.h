/* A surface as modelling programs describe it, and the console material that comes nearest. */
#ifndef MR_MODEL_LOOK_H
#define MR_MODEL_LOOK_H

#include "model/material.h"

typedef struct {
    bool present;
    mr_mapper mapper;
    mr_coordinator coordinator;
} mr_look_texture;

typedef enum { MR_ALPHA_OPAQUE, MR_ALPHA_MASK, MR_ALPHA_BLEND } mr_alpha_mode;

/* Colours are as displayed, not linear. */
typedef struct mr_look {
    mr_color base, emission;
    mr_look_texture base_texture, normal_texture, emission_texture;
    bool vertex_colors; /* they multiply the base */
    bool unlit, two_sided;
    mr_alpha_mode alpha_mode;
    float metallic, roughness; /* not drawn; kept for formats that have them */
    bool lost_textures;        /* its file had maps of metalness, roughness or occlusion */
    float cutoff;              /* a masked surface shows where its alpha is at least this */
} mr_look;

enum { MR_LOOK_TEXTURES = 3 };

static inline mr_look_texture *mr_texture_in_look(mr_look *look, int which)
{
    return which == 0   ? &look->base_texture
           : which == 1 ? &look->normal_texture
                        : &look->emission_texture;
}

/* White, opaque and lit. */
mr_look mr_default_look(void);
/* Repeating and trilinear, on the first UV set. */
mr_look_texture mr_look_texture_of(const char *name, int index);

/* Sets the colours, textures, stages and blending of a default material. */
void mr_apply_look(const mr_look *look, mr_material *material);

/* Appends a stage that combines the colour so far with `a` and `b`, and leaves the alpha. */
void mr_add_color_stage(mr_material *material, mr_combine operation, mr_source a, mr_source b,
                        mr_color_slot constant);

#endif
