#include "convert/highlights.h"

#include "render/lighting.h"

enum { STEPS = MR_TABLE_ENTRIES };

/* A table over the cosine between the normal and the half vector, from 0 to 1. */
typedef struct {
    float at[STEPS + 1];
} profile;

static float mean_of(const profile *curve)
{
    float sum = 0;
    for (int step = 0; step <= STEPS; step++)
        sum += curve->at[step] * (float)step;
    return sum / (STEPS * (STEPS + 1) / 2.0F);
}

static profile profile_of(const mr_lookup_plan *table)
{
    profile curve;
    for (int step = 0; step <= STEPS; step++)
        curve.at[step] =
            table->values
                ? table->values[table->absolute ? step : (STEPS + step) / 2] * table->scale
                : 1;
    return curve;
}

/* A table of any other angle is taken as flat. */
static void multiply_by(profile *curve, const mr_lookup_plan *table, bool *is_averaged)
{
    const profile factors = profile_of(table);
    const float mean = mean_of(&factors);
    for (int step = 0; step <= STEPS; step++) {
        const float factor = table->input == MR_COS_NORMAL_HALF ? factors.at[step] : mean;
        *is_averaged |= fabsf(factor - factors.at[step]) > 0.05F;
        curve->at[step] *= factor;
    }
}

/* By where it has fallen to half its height. */
static float exponent_of(const profile *curve)
{
    const float half = (curve->at[0] + curve->at[STEPS]) / 2;
    int step = STEPS;
    while (step > 1 && curve->at[step - 1] > half)
        step--;
    const float rise = curve->at[step] - curve->at[step - 1],
                below = rise > 0 ? (curve->at[step] - half) / rise : 0.5F;
    return logf(0.5F) / logf(MR_CLAMP(((float)step - below) / STEPS, 0.01F, 0.9999F));
}

static float channel_of(mr_color color, int channel)
{
    return channel == 0 ? color.r : channel == 1 ? color.g : color.b;
}

static float light_on(const marrow_model *lit, const mr_material *material, int which, int channel)
{
    const int chosen = material->light_set;
    const mr_light_set lights =
        lit->light_set_count
            ? lit->light_sets[chosen >= 0 && chosen < lit->light_set_count ? chosen : 0]
            : mr_default_lights();
    float sum = 0;
    for (int at = 0; at < lights.fragment_light_count; at++)
        sum += channel_of(lights.fragment_lights[at].specular[which], channel);
    return sum;
}

mr_highlight mr_survey_highlight(mr_cache *cache, const marrow_model *model,
                                 const marrow_model *lit, const mr_material *material)
{
    mr_highlight highlight = {.fresnel = 1};
    mr_fragment_light_plan plan;
    if (!material->fragment_lit ||
        !mr_plan_fragment_lights(cache, model, material, &(mr_light_set){0}, true, NULL, &plan))
        return highlight;
    profile whole = {0};
    for (int at = 0; at < 6; at++) {
        const int which = at / 3, channel = at % 3;
        const float color = channel_of(material->colors[MR_COLOR_SPECULAR0 + which], channel),
                    light = light_on(lit, material, which, channel);
        bool is_averaged = false;
        profile curve = profile_of(&(mr_lookup_plan){0});
        multiply_by(&curve, &plan.lookups[MR_LOOKUP_DISTRIBUTION0 + which], &is_averaged);
        if (which == 1)
            multiply_by(&curve, &plan.lookups[MR_LOOKUP_RED + channel], &is_averaged);
        const float mean = mean_of(&curve), away = fminf(curve.at[0], mean),
                    rise = fmaxf(curve.at[STEPS] - away, 0);
        highlight.shares[MR_AWAY_FROM_HIGHLIGHT][which][channel] = away * light;
        highlight.shares[MR_MEAN_HIGHLIGHT][which][channel] = mean * light;
        highlight.shares[MR_PEAK_HIGHLIGHT][which][channel] = rise;
        highlight.is_averaged |= color > 0 && (is_averaged || curve.at[STEPS] < mean - 0.05F);
        for (int step = 0; step <= STEPS; step++)
            whole.at[step] += fmaxf(color, 1e-3F) * curve.at[step];
    }
    highlight.exponent = exponent_of(&whole);
    const profile fresnel = profile_of(&plan.lookups[MR_LOOKUP_FRESNEL]);
    highlight.fresnel = mean_of(&fresnel);
    return highlight;
}

mr_color mr_highlight_color(const mr_highlight *highlight, const mr_material *material,
                            mr_highlight_level level)
{
    const mr_color *colors = &material->colors[MR_COLOR_SPECULAR0];
    const float(*shares)[3] = highlight->shares[level];
    return (mr_color){colors[0].r * shares[0][0] + colors[1].r * shares[1][0],
                      colors[0].g * shares[0][1] + colors[1].g * shares[1][1],
                      colors[0].b * shares[0][2] + colors[1].b * shares[1][2], 1};
}
