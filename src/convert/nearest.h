/* The steps that find the PBR material that is nearest to one of the console's. nearest_pbr.c takes
 * them in turn. */
#ifndef MR_CONVERT_NEAREST_H
#define MR_CONVERT_NEAREST_H

#include "anim/material_clips.h"
#include "convert/layers.h"
#include "convert/overlay.h"
#include "formats/export.h"

/* What the PBR material cannot say. */
enum {
    MR_LOSES_TEXTURES = 1 << 0,
    MR_LOSES_HIGHLIGHTS = 1 << 1,
    MR_LOSES_TABLES = 1 << 2,
    MR_LOSES_BLEND = 1 << 3,
    MR_LOSES_DEPTH = 1 << 4,
    MR_LOSES_BORDER = 1 << 5,
    MR_LOSES_PAINT = 1 << 6,
    MR_LOSES_EVEN_LIGHT = 1 << 7,
    MR_LOSES_SHADE_COLOR = 1 << 8,
    MR_LOSES_COAT = 1 << 9
};

/* A layer's factor follows the clips by how one trial changes. */
typedef struct {
    unsigned units[4];     /* a bit for each that a channel depends on */
    int peak_states[4];    /* in which each channel is greatest, and so goes into the map */
    mr_unit_texels trials; /* with stand-ins for the units that are not in the map */
    uint32_t at_peak[MR_TRIALS];
    float peak_factor[4];
} mr_layer_plan;

typedef struct {
    mr_export *job;
    mr_surveyor *surveyor;
    mr_map *pictures; /* see mr_number_picture */
    unsigned traits;  /* of the format */
    int index;
    mr_material_motion motion;
    /* The first is at rest, and without its finish. */
    mr_material states[1 + 4 * MR_LAYERS];
    int state_count;
    /* Bits of units: those that a clip moves, and for each, those that it moves in the same way. */
    unsigned moving, moving_with[MR_TEXTURE_UNITS];

    mr_probe probe;
    mr_layer_plan layers[MR_LAYERS];
    int occluding_unit;
    int unit_of_map[MR_DRAWN_MAPS];      /* whose motion it is to have, or MR_NONE */
    bool is_partly_clear, is_partly_cut; /* at an alpha between 0 and 1, and at 0 */
    mr_pbr pbr;
    unsigned losses;
    bool loses_motion;
} mr_nearest;

static inline mr_map_role mr_role_of_layer(mr_layer_kind layer)
{
    return layer == MR_BASE_LAYER       ? MR_BASE_MAP
           : layer == MR_EMISSION_LAYER ? MR_EMISSION_MAP
                                        : MR_SPECULAR_MAP;
}

/* nearest_paint.c: whether the vertices' colours are kept, and what stands for them. Returns their
 * least alpha, if that counts. */
int mr_choose_paint(mr_nearest *work);

/* nearest_maps.c: the layers' maps, and their factors at rest. */
void mr_make_layer_maps(mr_nearest *work);
/* Sets the layer's factor for the material in that state. False if no factor gives its look. */
bool mr_fit_factor(const mr_nearest *work, mr_layer_kind layer, const mr_material *state,
                   mr_pbr *pbr);
/* Gives the map a texture of those pixels, which it releases, and says so. */
void mr_replace_map_texture(mr_export *job, mr_map *pictures, const mr_material *material,
                            mr_map_role role, marrow_image *image, mr_pbr_texture *map);

/* nearest_motion.c. The first two fill in the states with the peaks, and the units that move. The
 * last gives the clips channels for the PBR material. */
void mr_find_peak_states(mr_nearest *work);
void mr_find_moving_units(mr_nearest *work);
void mr_animate_nearest(mr_nearest *work);

#endif
