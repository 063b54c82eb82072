/* Chooses as much of a material's finish as the console's units and stages have room for. */
#ifndef MR_CONVERT_FINISH_CHOICE_H
#define MR_CONVERT_FINISH_CHOICE_H

#include "convert/finish_plan.h"

/* What clips change of a base colour. */
typedef struct {
    bool color, alpha;
} mr_base_motion;

/* One material, as the survey finds it and as it is to be. */
typedef struct {
    int index;
    mr_material *material;
    const mr_pbr *pbr;
    mr_base_motion motion;
    bool keeps_alpha; /* its textures will be encoded with theirs */

    mr_texels means;
    mr_surface_point usual; /* at those */
    mr_share_scale scale;
    float gloss_roughness;
    float bumpiness; /* the share of it that its normal map tilts far */
    unsigned uneven_shares, uneven_maps;

    mr_finish_plan plan;
    mr_recipe base, mask; /* neither is baked while it has no roles */
    bool has_mask_unit, has_reflection_unit, has_occlusion_unit;
    float coat_peak;  /* 0 if its highlight cannot be seen */
    bool is_restated; /* its base takes the colour of specular-glossiness */
    bool is_averaged; /* a map that is uneven counts as its mean */
    unsigned held;    /* the parts of the finish that it has, or that cannot be seen */
} mr_finish_choice;

/* Set the first five fields and zero the rest. It changes nothing in the model, so the new units
 * have no numbers yet. False if memory is short. */
bool mr_choose_finish(mr_surveyor *surveyor, mr_finish_choice *own);

#endif
