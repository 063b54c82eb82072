/* A combiner can do anything, so it is parted into a base colour, an emission and a highlight by
 * trying it: in full light, in none, and under a highlight. */
#ifndef MR_CONVERT_LAYERS_H
#define MR_CONVERT_LAYERS_H

#include "convert/highlights.h"
#include "image/image.h"
#include "model/pbr.h"

#define MR_WHITE 0xFFFFFFFFU
#define MR_BLACK 0xFF000000U

/* Only the base has an alpha. */
typedef enum { MR_BASE_LAYER, MR_EMISSION_LAYER, MR_HIGHLIGHT_LAYER, MR_LAYERS } mr_layer_kind;

typedef enum {
    MR_PARTED_BY_LIGHT, /* the base is what light adds, and the emission is there without it */
    MR_ALL_BASE,
    MR_ALL_EMISSION,  /* over a black base */
    MR_PARTED_BY_UNIT /* the emission is what one texture adds */
} mr_parting;

/* How a surface covers what is behind it. The last three are said with an alpha, as others can. */
typedef enum {
    MR_HIDES,
    MR_COVERS_BY_ALPHA,
    MR_COVERS_OTHERWISE,
    MR_ADDS_LIGHT,
    MR_DARKENS
} mr_cover;

enum { MR_TRIALS = 64, MR_LAYERED_TOGETHER = 256 };

/* How a material is tried. It serves for every state that clips put the material in. */
typedef struct {
    mr_parting parting;
    int added_unit;
    mr_cover cover;
    bool cuts;       /* what fails the alpha test becomes clear */
    bool is_painted; /* its vertices have colours */
    /* Those colours, for the base and for the other layers. */
    uint32_t base_paint, paint;
    bool divides_by_paint; /* since a viewer will multiply by it */
    mr_highlight highlight;
    uint32_t trials[MR_TEXTURE_UNITS][MR_TRIALS]; /* texels of all kinds; the first are white */
} mr_probe;

/* For each unit, a list of texels, or else the one that stands for all. */
typedef struct {
    const uint32_t *lists[MR_TEXTURE_UNITS];
    uint32_t stand_ins[MR_TEXTURE_UNITS];
} mr_unit_texels;

typedef struct {
    uint32_t of[MR_LAYERS][MR_LAYERED_TOGETHER];
    /* Full in each channel where the layers' sum is past white, so that they cannot be told. */
    uint32_t clipped[MR_LAYERS][MR_LAYERED_TOGETHER];
} mr_layers;

static inline mr_color mr_unpack_color(uint32_t color)
{
    return (mr_color){(float)mr_channel(color, 0) / 255, (float)mr_channel(color, 1) / 255,
                      (float)mr_channel(color, 2) / 255, (float)mr_channel(color, 3) / 255};
}

/* Whether it does anything but overwrite. */
bool mr_blends(const mr_blend *blend);
/* The same, unless by a logic operation. */
bool mr_blends_by_factors(const mr_blend *blend);

/* Whether its stencil or depth settings are other than a PBR material's with that alpha mode. */
bool mr_has_special_tests(const mr_material *material, mr_alpha_mode alpha_mode);

/* With white vertices and no highlight. */
mr_probe mr_probe_for(const mr_material *material, bool is_painted);

/* Up to MR_LAYERED_TOGETHER of the texels, from `first` on. */
void mr_find_layers(const mr_probe *probe, const mr_material *material,
                    const mr_unit_texels *texels, size_t first, int count, mr_layers *layers);

mr_unit_texels mr_trial_texels(const mr_probe *probe);
void mr_try_layers(const mr_probe *probe, const mr_material *material, mr_layers *layers);

/* A bit for each channel of that layer in which two trials differ by more than rounding. */
unsigned mr_differing_channels(const mr_layers *a, const mr_layers *b, mr_layer_kind layer);

#endif
