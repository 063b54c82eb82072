/* The finish of a surface is all that it has beside its colour, opacity, emission and normal map.
 * Each format holds some of that, and says what it leaves out. */
#ifndef MR_FORMATS_FINISH_H
#define MR_FORMATS_FINISH_H

#include "formats/export.h"
#include "model/pbr.h"

enum {
    MR_FINISH_METALNESS = 1 << 0,
    MR_FINISH_ROUGHNESS = 1 << 1,
    MR_FINISH_OCCLUSION = 1 << 2,
    MR_FINISH_HIGHLIGHTS = 1 << 3, /* of a Phong material */
    MR_FINISH_SPECULAR = 1 << 4,   /* of a physical one */
    MR_FINISH_COAT = 1 << 5,
    MR_FINISH_SHEEN = 1 << 6,
    MR_FINISH_EMISSION_STRENGTH = 1 << 7,
    MR_FINISH_NORMAL_SCALE = 1 << 8,
    MR_FINISH_TRANSMISSION = 1 << 9,
    MR_FINISH_UNDRAWN = 1 << 10,
    MR_DRAWN_FINISH = MR_FINISH_UNDRAWN - 1
};

static inline bool mr_has_highlights(const mr_pbr *pbr)
{
    return pbr->reflectance == MR_PHONG && !pbr->unlit &&
           pbr->specular.r + pbr->specular.g + pbr->specular.b > 0;
}

unsigned mr_finish_of(const mr_pbr *pbr);

/* Reports what the original has beyond `held`, and the maps that were dropped on the way here. */
void mr_report_lost_finish(const mr_export *job, unsigned held);
/* The same where each material holds parts of its own. */
void mr_report_lost_finishes(const mr_export *job, const unsigned *held);

#endif
