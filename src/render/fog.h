/* Which fog a material is drawn in, and how much of a surface shows through it. */
#ifndef MR_RENDER_FOG_H
#define MR_RENDER_FOG_H

#include "pose/view.h"

typedef enum { MR_NO_FOG, MR_FOG_RAMP, MR_FOG_DECAY, MR_FOG_SQUARED_DECAY } mr_fog_curve;

/* With x as (distance - origin) * rate, a ramp shows x of the surface, and the decays 2^-x and
 * 2^-(x^2). Zeroed is no fog. */
typedef struct {
    mr_fog_curve curve;
    float origin, rate;
    float color[3]; /* from 0 to 255 */
    /* A flipped depth first mirrors the distance, or else its reciprocal, between the planes. */
    bool flips, flips_reciprocal;
    float planes[2];
} mr_fog_plan;

/* `focus` is the distance to what the camera looks at. */
mr_fog_plan mr_plan_fog(const marrow_model *model, const mr_material *material,
                        const marrow_view *view, float focus);

/* Says which fog such a picture leaves out or only approximates, each once. */
void mr_warn_of_fog(marrow_context *context, const marrow_model *model, const marrow_view *view,
                    float focus);

#endif
