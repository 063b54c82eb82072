#include "convert/layers.h"

#include <stdlib.h>

#include "render/probe.h"
#include "render/program.h"

bool mr_blends(const mr_blend *blend)
{
    return blend->mode != MR_BLEND_NONE && !mr_blends_by(blend, MR_FACTOR_ONE, MR_FACTOR_ZERO) &&
           !(blend->mode == MR_BLEND_LOGIC && blend->logic == MR_LOGIC_COPY);
}

bool mr_blends_by_factors(const mr_blend *blend)
{
    return mr_blends(blend) && blend->mode != MR_BLEND_LOGIC;
}

bool mr_has_special_tests(const mr_material *material, mr_alpha_mode alpha_mode)
{
    const mr_depth_test *depth = &material->depth;
    return material->stencil.enabled || !depth->enabled ||
           (depth->test != MR_TEST_LESS && depth->test != MR_TEST_LESS_EQUAL) ||
           depth->writes == (alpha_mode == MR_ALPHA_BLEND) ||
           (material->has_polygon_offset && material->polygon_offset != 0);
}

/* Half of them are dim, so that their sums stay below white. */
static void choose_trials(const mr_material *material, uint32_t trials[][MR_TRIALS])
{
    uint64_t state = 1;
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        for (int at = 0; at < MR_TRIALS; at++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            trials[unit][at] = (uint32_t)(state >> 32) & (at % 2 ? 0xFF3F3F3FU : MR_WHITE);
        }
        trials[unit][0] = MR_WHITE;
        trials[unit][1] = 0;
        trials[unit][2] = 0x01010101U * mr_unit_to_byte(material->alpha_test.reference);
    }
}

/* Whether no colour that is blended onto that backdrop changes it. */
static bool leaves_alone(const mr_blend *blend, const uint32_t colors[MR_TRIALS], uint32_t backdrop)
{
    uint32_t results[MR_TRIALS], changes = 0;
    mr_blend_onto(blend, colors, MR_TRIALS, backdrop, results);
    for (int at = 0; at < MR_TRIALS; at++)
        changes |= results[at] ^ backdrop;
    return !changes;
}

static mr_cover cover_of(const mr_material *material, const uint32_t colors[MR_TRIALS])
{
    const mr_blend *blend = &material->blend;
    if (!mr_blends_by_factors(blend))
        return material->alpha_test.enabled && material->alpha_test.test != MR_TEST_ALWAYS
                   ? MR_COVERS_BY_ALPHA
                   : MR_HIDES;
    if (mr_blends_by_alpha(blend))
        return MR_COVERS_BY_ALPHA;
    return leaves_alone(blend, colors, MR_WHITE)   ? MR_ADDS_LIGHT
           : leaves_alone(blend, colors, MR_BLACK) ? MR_DARKENS
                                                   : MR_COVERS_OTHERWISE;
}

mr_probe mr_probe_for(const mr_material *material, bool is_painted)
{
    mr_probe probe = {MR_ALL_BASE,
                      .cuts = material->alpha_test.enabled,
                      .is_painted = is_painted,
                      .base_paint = MR_WHITE,
                      .paint = MR_WHITE,
                      .highlight.fresnel = 1};
    choose_trials(material, probe.trials);
    probe.cover = cover_of(material, probe.trials[0]);
    return probe;
}

typedef struct {
    const mr_probe *probe;
    const mr_material *material;
    mr_unit_texels texels;
    size_t first;
    int count;
} batch;

static void give(mr_known_inputs *known, mr_source source, uint32_t color)
{
    if (!known->is_constant[source])
        known->colors[source] = color;
    known->is_constant[source] = true;
}

/* Where vertices are both painted and lit, other formats can only multiply the two. */
static uint32_t primary_color(const batch *work, float light, uint32_t paint)
{
    const mr_material *material = work->material;
    mr_color color = material->colors[MR_COLOR_DIFFUSE];
    float scale = material->vertex_lit || material->hemisphere_lit ? light : 1;
    if (work->probe->is_painted) {
        const mr_color given = mr_unpack_color(paint);
        color = (mr_color){given.r, given.g, given.b, given.a * color.a};
        scale *= material->vertex_color_scale;
    }
    return mr_pack_color((mr_color){color.r * scale, color.g * scale, color.b * scale, color.a});
}

/* Under that share of a white light, which faces the surface. */
static void run(const batch *work, float light, mr_highlight_level level, uint32_t paint,
                uint32_t *colors)
{
    const mr_material *material = work->material;
    const mr_highlight *highlight = &work->probe->highlight;
    const mr_color d = material->colors[MR_COLOR_DIFFUSE], e = material->colors[MR_COLOR_EMISSION];
    mr_color primary = {e.r + d.r * light, e.g + d.g * light, e.b + d.b * light, 1},
             secondary = mr_highlight_color(highlight, material, level);
    /* A gloss that is the same all over comes and goes with the light, as the diffuse colour does.
     */
    if (level == MR_AWAY_FROM_HIGHLIGHT)
        secondary = (mr_color){secondary.r * light, secondary.g * light, secondary.b * light, 1};
    if (material->lighting.fresnel & MR_FRESNEL_PRIMARY)
        primary.a = highlight->fresnel;
    if (material->lighting.fresnel & MR_FRESNEL_SECONDARY)
        secondary.a = highlight->fresnel;

    mr_known_inputs known = {0};
    mr_find_known_inputs(material, work->probe->is_painted, &known);
    give(&known, MR_SOURCE_PRIMARY, primary_color(work, light, paint));
    give(&known, MR_SOURCE_FRAGMENT_PRIMARY, mr_pack_color(primary));
    give(&known, MR_SOURCE_FRAGMENT_SECONDARY, mr_pack_color(secondary));
    const uint32_t *inputs[MR_COMBINER_INPUTS] = {0};
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        if (work->texels.lists[unit])
            inputs[MR_SOURCE_TEXTURE0 + unit] = work->texels.lists[unit] + work->first;
        else
            give(&known, MR_SOURCE_TEXTURE0 + (mr_source)unit, work->texels.stand_ins[unit]);
    }
    mr_run_stages(material, &known, inputs, work->count, colors);
}

/* `sum` less `part`, times `factor`, with the sum's alpha. */
static uint32_t difference(uint32_t sum, uint32_t part, int factor, uint32_t *clipped)
{
    uint32_t rest = sum & MR_BLACK;
    *clipped = 0;
    for (int channel = 0; channel < 3; channel++) {
        const int whole = mr_channel(sum, channel), taken = mr_channel(part, channel);
        rest |= (uint32_t)MR_CLAMP((whole - taken) * factor, 0, 255) << 8 * channel;
        *clipped |= (whole == 255 && taken ? 255U : 0) << 8 * channel;
    }
    return rest;
}

static void part_by_light(const batch *work, mr_layers *layers)
{
    const mr_probe *probe = work->probe;
    uint32_t dark[MR_LAYERED_TOGETHER], other[MR_LAYERED_TOGETHER],
        *base = layers->of[MR_BASE_LAYER], *emission = layers->of[MR_EMISSION_LAYER],
        *clipped = layers->clipped[MR_BASE_LAYER], any_clipped = 0;
    run(work, 1, MR_AWAY_FROM_HIGHLIGHT, probe->base_paint, base);
    run(work, 0, MR_AWAY_FROM_HIGHLIGHT, probe->base_paint, dark);
    for (int at = 0; at < work->count; at++) {
        base[at] = difference(base[at], dark[at], 1, &clipped[at]);
        any_clipped |= clipped[at];
    }
    /* Half the light shows what lies under an emission, where all of it would pass white. */
    if (any_clipped)
        run(work, 0.5F, MR_AWAY_FROM_HIGHLIGHT, probe->base_paint, other);
    for (int at = 0; any_clipped && at < work->count; at++) {
        const uint32_t hidden = clipped[at];
        base[at] =
            (base[at] & ~hidden) | (difference(other[at], dark[at], 2, &clipped[at]) & hidden);
    }
    run(work, 0, MR_AWAY_FROM_HIGHLIGHT, probe->paint, emission);
    run(work, 0, MR_PEAK_HIGHLIGHT, probe->paint, other);
    for (int at = 0; at < work->count; at++)
        layers->of[MR_HIGHLIGHT_LAYER][at] =
            difference(other[at], emission[at], 1, &layers->clipped[MR_HIGHLIGHT_LAYER][at]);
}

static void part_by_unit(const batch *work, mr_layers *layers)
{
    const mr_probe *probe = work->probe;
    uint32_t rest[MR_LAYERED_TOGETHER], *emission = layers->of[MR_EMISSION_LAYER];
    batch without = *work;
    without.texels.lists[probe->added_unit] = NULL;
    without.texels.stand_ins[probe->added_unit] = MR_BLACK;
    run(&without, 1, MR_MEAN_HIGHLIGHT, probe->base_paint, layers->of[MR_BASE_LAYER]);
    run(&without, 1, MR_MEAN_HIGHLIGHT, probe->paint, rest);
    run(work, 1, MR_MEAN_HIGHLIGHT, probe->paint, emission);
    for (int at = 0; at < work->count; at++)
        emission[at] =
            difference(emission[at], rest[at], 1, &layers->clipped[MR_EMISSION_LAYER][at]);
}

static bool passes(const mr_alpha_test *test, int alpha)
{
    const int reference = mr_unit_to_byte(test->reference);
    const bool results[] = {false,
                            true,
                            alpha == reference,
                            alpha != reference,
                            (alpha < reference),
                            alpha <= reference,
                            (alpha > reference),
                            alpha >= reference};
    return results[test->test];
}

/* Each of red, green and blue as a share of the divisor's. */
static uint32_t divided(uint32_t color, uint32_t divisor)
{
    uint32_t result = color & MR_BLACK;
    for (int channel = 0; channel < 3; channel++) {
        const int whole = MR_MAX(mr_channel(divisor, channel), 1);
        result |= (uint32_t)MR_MIN((mr_channel(color, channel) * 255 + whole / 2) / whole, 255)
                  << 8 * channel;
    }
    return result;
}

static int brightest_of(uint32_t color)
{
    return MR_MAX(mr_channel(color, 0), MR_MAX(mr_channel(color, 1), mr_channel(color, 2)));
}

/* What the blend leaves of each colour. The last is for the colours made opaque, since a faint
 * light's hue is lost in rounding. */
typedef struct {
    uint32_t over_black[MR_LAYERED_TOGETHER], over_white[MR_LAYERED_TOGETHER],
        in_full[MR_LAYERED_TOGETHER];
} blendings;

static void try_blend(const batch *work, const uint32_t *colors, blendings *left)
{
    const mr_blend *blend = &work->material->blend;
    for (int at = 0; at < MR_LAYERED_TOGETHER; at++)
        left->in_full[at] = colors[at] | MR_BLACK;
    mr_blend_onto(blend, left->in_full, work->count, MR_BLACK, left->in_full);
    mr_blend_onto(blend, colors, work->count, MR_BLACK, left->over_black);
    mr_blend_onto(blend, colors, work->count, MR_WHITE, left->over_white);
}

/* The colour and the alpha that give the same over black, or for what darkens, over white. */
static uint32_t layer_for(mr_cover cover, const blendings *left, int at)
{
    const uint32_t black = left->over_black[at], white = left->over_white[at];
    if (cover == MR_ADDS_LIGHT) {
        const uint32_t hue =
            brightest_of(left->in_full[at]) >= brightest_of(black) ? left->in_full[at] : black;
        return mr_with_alpha(divided(hue, 0x010101U * (uint32_t)brightest_of(hue)),
                             brightest_of(black));
    }
    if (cover != MR_DARKENS)
        return mr_nearest_layer(black, white);
    const int alpha = brightest_of(~white);
    return mr_with_alpha(
        divided(white - 0x010101U * (uint32_t)(255 - alpha), 0x010101U * (uint32_t)alpha), alpha);
}

/* Says the blend and the alpha test with each colour's alpha. */
static void cover_by_alpha(const batch *work, uint32_t *colors)
{
    const mr_probe *probe = work->probe;
    const mr_material *material = work->material;
    const bool is_special = probe->cover > MR_COVERS_BY_ALPHA,
               is_solid = probe->cover == MR_HIDES ||
                          (probe->cuts && !mr_blends_by_factors(&material->blend));
    blendings left;
    if (is_special)
        try_blend(work, colors, &left);
    for (int at = 0; at < work->count; at++) {
        const bool is_cut =
            probe->cuts && !passes(&material->alpha_test, mr_channel(colors[at], 3));
        const uint32_t color = is_special ? layer_for(probe->cover, &left, at) : colors[at];
        colors[at] = mr_with_alpha(color, is_cut ? 0 : is_solid ? 255 : mr_channel(color, 3));
    }
}

void mr_find_layers(const mr_probe *probe, const mr_material *material,
                    const mr_unit_texels *texels, size_t first, int count, mr_layers *layers)
{
    const batch work = {probe, material, *texels, first, count};
    uint32_t *base = layers->of[MR_BASE_LAYER], *emission = layers->of[MR_EMISSION_LAYER];
    memset(layers, 0, sizeof *layers);
    if (probe->parting == MR_PARTED_BY_LIGHT)
        part_by_light(&work, layers);
    else if (probe->parting == MR_PARTED_BY_UNIT)
        part_by_unit(&work, layers);
    else
        run(&work, 1, MR_MEAN_HIGHLIGHT, probe->base_paint, base);
    cover_by_alpha(&work, base);
    for (int at = 0; at < count; at++) {
        if (probe->parting == MR_ALL_EMISSION) {
            emission[at] = base[at];
            base[at] &= MR_BLACK;
        }
        if (probe->divides_by_paint)
            base[at] = divided(base[at], probe->base_paint);
        emission[at] |= MR_BLACK;
        layers->of[MR_HIGHLIGHT_LAYER][at] |= MR_BLACK;
    }
}

mr_unit_texels mr_trial_texels(const mr_probe *probe)
{
    return (mr_unit_texels){{probe->trials[0], probe->trials[1], probe->trials[2]}};
}

void mr_try_layers(const mr_probe *probe, const mr_material *material, mr_layers *layers)
{
    const mr_unit_texels texels = mr_trial_texels(probe);
    mr_find_layers(probe, material, &texels, 0, MR_TRIALS, layers);
}

unsigned mr_differing_channels(const mr_layers *a, const mr_layers *b, mr_layer_kind layer)
{
    unsigned channels = 0;
    for (int at = 0; at < MR_TRIALS; at++)
        for (int channel = 0; channel < 4; channel++)
            if (!mr_channel(a->clipped[layer][at] | b->clipped[layer][at], channel) &&
                abs(mr_channel(a->of[layer][at], channel) - mr_channel(b->of[layer][at], channel)) >
                    3)
                channels |= 1U << channel;
    return channels;
}
