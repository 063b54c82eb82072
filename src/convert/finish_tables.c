/* The curves of highlights and of Fresnel reflection. */
#include "convert/finish_plan.h"

#define USUAL_REFLECTANCE 0.04F

float mr_lift_of(float light)
{
    const float dark = 0.1F, shown = mr_displayed_from_linear(dark);
    return (mr_displayed_from_linear(dark + fmaxf(light, 0)) - shown) / (1 - shown);
}

/* GGX under a round lamp, as a share of what the surface reflects, at that angle between its normal
 * and the half vector. A table's last entry spans 5 degrees, so no lamp can be smaller than that.
 */
static float lobe(float roughness, float angle)
{
    const float lamp = 0.09F, alpha = fmaxf(roughness * roughness, 0.03F), square = alpha * alpha,
                sine = sinf(fmaxf(angle - lamp, 0)), spread = sine * sine * (1 - square) + square;
    return square * square / (spread * spread) / (4 * (alpha + lamp) * (alpha + lamp));
}

/* The roughest lobe is no more than a haze, which a matte material has always gone without. */
static float highlight(float roughness, float reflectance, float angle)
{
    return mr_lift_of(reflectance * (lobe(roughness, angle) - lobe(1, angle)));
}

float mr_highlight_peak(float roughness, float reflectance)
{
    return highlight(roughness, reflectance, 0);
}

void mr_fill_highlight(int roughness, float values[MR_TABLE_ENTRIES])
{
    const float rough = (float)MR_MIN(roughness, MR_FINISH_STEPS - 1) / MR_FINISH_STEPS,
                peak = mr_highlight_peak(rough, USUAL_REFLECTANCE);
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        values[at] =
            highlight(rough, USUAL_REFLECTANCE, acosf((float)at / MR_TABLE_ENTRIES)) / peak;
}

static float rounded(float share)
{
    return (float)mr_step_of(share) / MR_FINISH_STEPS;
}

/* Schlick's formula, with the edges dulled by roughness. The usual share is left out, since the
 * tone map takes that away again. */
static float mirrored(float face_on, float edge_on, float roughness, float grazing)
{
    const float edge = fmaxf(edge_on * (1 - roughness), face_on);
    return fmaxf(face_on - USUAL_REFLECTANCE, 0) + (edge - face_on) * powf(grazing, 5);
}

mr_color mr_fill_fresnel(const mr_surface_point *point, float values[MR_TABLE_ENTRIES])
{
    const float surroundings = 0.25F, irradiance = 0.8F, grey = 0.8F,
                face_on = roundf(glms_vec3_max(point->face_on) * 100) / 100,
                sheen = rounded(glms_vec3_max(point->sheen)), nap = rounded(point->sheen_roughness);
    for (int at = 0; at < MR_TABLE_ENTRIES; at++) {
        const float grazing = 1 - (float)at / (MR_TABLE_ENTRIES - 1),
                    base = mirrored(face_on, rounded(point->edge_on), rounded(point->roughness),
                                    grazing),
                    coat = mirrored(USUAL_REFLECTANCE, 1, rounded(point->coat_roughness), grazing),
                    fuzz = 0.2F * nap * nap + (0.8F - 0.3F * nap) * powf(grazing, 5 - 3.5F * nap);
        values[at] = mr_lift_of(surroundings * (base * (1 - rounded(point->metalness)) +
                                                coat * rounded(point->coat)) +
                                irradiance * fuzz * sheen) /
                     grey;
    }
    /* A sheen, or a tinted reflectance, outweighs the grey of the edges. */
    const vec3s tint = glms_vec3_add(glms_vec3_adds(point->sheen, 0.02F), point->face_on);
    return mr_displayed_color(
        glms_vec3_scale(tint, mr_linear_from_displayed(grey) / glms_vec3_max(tint)), 1);
}
