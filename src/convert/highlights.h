/* What a material's lookup tables make of its specular colours, in the few numbers that other
 * formats have for a highlight. */
#ifndef MR_CONVERT_HIGHLIGHTS_H
#define MR_CONVERT_HIGHLIGHTS_H

#include "model/model.h"
#include "render/cache.h"

typedef enum {
    MR_AWAY_FROM_HIGHLIGHT,
    MR_MEAN_HIGHLIGHT, /* over a sphere that is lit from the eye */
    MR_PEAK_HIGHLIGHT, /* what it rises by at its middle */
    MR_HIGHLIGHT_LEVELS
} mr_highlight_level;

typedef struct {
    float shares[MR_HIGHLIGHT_LEVELS][2][3]; /* of each specular colour's channels */
    float exponent;                          /* of the Blinn highlight that is as wide */
    float fresnel;                           /* its table's mean; 1 without one */
    bool is_averaged; /* a table that is no such highlight counts as its mean */
} mr_highlight;

/* The light is that of `lit`, which still has its own. */
mr_highlight mr_survey_highlight(mr_cache *cache, const marrow_model *model,
                                 const marrow_model *lit, const mr_material *material);

/* The secondary colour that the fragment lighting gives there. */
mr_color mr_highlight_color(const mr_highlight *highlight, const mr_material *material,
                            mr_highlight_level level);

#endif
