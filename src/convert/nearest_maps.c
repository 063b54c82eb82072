/* Each layer becomes a factor and a map: one of the material's textures if that will do, and
 * otherwise a picture with the stages folded in. */
#include <stdlib.h>

#include "convert/nearest.h"
#include "formats/format.h"
#include "formats/import/import.h"
#include "image/picture.h"
#include "image/resample.h"

static unsigned color_units(const mr_layer_plan *plan)
{
    return plan->units[0] | plan->units[1] | plan->units[2];
}

static unsigned all_units(const mr_layer_plan *plan)
{
    return color_units(plan) | plan->units[3];
}

/* Few texels pass some alpha tests, so the trials are made without the test. */
static void find_units(mr_nearest *work)
{
    mr_probe probe = work->probe;
    probe.cuts = false;
    for (mr_layer_kind layer = 0; layer < MR_LAYERS; layer++)
        memset(work->layers[layer].units, 0, sizeof work->layers[layer].units);
    for (int state = 0; state < work->state_count; state++) {
        mr_layers given, other;
        mr_try_layers(&probe, &work->states[state], &given);
        for (int unit = 0; unit < work->states->mapper_count; unit++) {
            mr_unit_texels texels = mr_trial_texels(&probe);
            texels.lists[unit] = probe.trials[(unit + 1) % MR_TEXTURE_UNITS];
            mr_find_layers(&probe, &work->states[state], &texels, 0, MR_TRIALS, &other);
            for (mr_layer_kind layer = 0; layer < MR_LAYERS; layer++) {
                const unsigned channels = mr_differing_channels(&given, &other, layer);
                for (int channel = 0; channel < 4; channel++)
                    work->layers[layer].units[channel] |= (channels >> channel & 1) << unit;
            }
        }
    }
}

static unsigned mapped_among(const mr_nearest *work, unsigned units)
{
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        if (!mr_map_of_unit(work->states, unit).present)
            units &= ~(1U << unit);
    return units;
}

/* The unit whose placement the layer's map keeps. */
static int lead_of(const mr_nearest *work, const mr_layer_plan *plan)
{
    const unsigned colors = mapped_among(work, color_units(plan)),
                   units = colors ? colors : mapped_among(work, plan->units[3]);
    return units ? __builtin_ctz(units) : MR_NONE;
}

static uint32_t mean_of_unit(const mr_nearest *work, int unit)
{
    const marrow_model *model = work->job->model;
    uint32_t mean = MR_WHITE;
    marrow_image image = mr_image_of_texture(
        model->arena, &model->textures[work->states->mappers[unit].texture.index]);
    if (image.pixels)
        mr_resample(&image, &(marrow_image){1, 1, &mean});
    mr_release(model->arena, image.pixels);
    return mean;
}

/* As the lead lies. If that does not hold them all, as the UVs themselves do, or as another unit
 * does, which `is_unrolled` then says. */
static mr_overlay lay_units(const mr_nearest *work, unsigned units, int lead, bool *is_unrolled)
{
    const mr_pbr_texture given = mr_map_of_unit(work->states, lead);
    mr_overlay own = mr_lay_over(work->surveyor, work->index, units, &given);
    *is_unrolled = false;
    for (int unit = MR_NONE; own.units != units && unit < MR_TEXTURE_UNITS; unit++) {
        mr_pbr_texture space = given;
        if (unit == MR_NONE) {
            space.coordinator = (mr_coordinator){given.coordinator.uv_set, .scale = {1, 1}};
        } else if (unit != lead && units >> unit & 1) {
            const mr_pbr_texture other = mr_map_of_unit(work->states, unit);
            if (other.coordinator.uv_set != given.coordinator.uv_set)
                continue; /* a light map's few texels would blur the tiles under it */
            space.coordinator = other.coordinator;
            memcpy(space.mapper.wrap, other.mapper.wrap, sizeof space.mapper.wrap);
        } else {
            continue;
        }
        mr_overlay tried = mr_lay_over(work->surveyor, work->index, units, &space);
        *is_unrolled = tried.units == units;
        mr_release_overlay(work->job->arena, *is_unrolled ? &own : &tried);
        own = *is_unrolled ? tried : own;
    }
    return own;
}

/* Those of the base's textures that lie or move otherwise than its map will. */
static unsigned find_strays(const mr_nearest *work)
{
    const mr_layer_plan *base = &work->layers[MR_BASE_LAYER];
    const unsigned units = mapped_among(work, all_units(base));
    if (!(units & (units - 1)))
        return 0;
    const int lead = lead_of(work, base);
    bool is_unrolled;
    mr_overlay overlay = lay_units(work, units & work->moving_with[lead], lead, &is_unrolled);
    mr_release_overlay(work->job->arena, &overlay);
    return units & ~overlay.units;
}

/* Whether, with white there, the base is the same but for that unit's colour times it. */
static bool only_shades(const mr_nearest *work, int unit)
{
    mr_unit_texels texels = mr_trial_texels(&work->probe);
    mr_layers white, grey;
    texels.lists[unit] = NULL;
    texels.stand_ins[unit] = MR_WHITE;
    mr_find_layers(&work->probe, work->states, &texels, 0, MR_TRIALS, &white);
    texels.stand_ins[unit] = 0xFF808080;
    mr_find_layers(&work->probe, work->states, &texels, 0, MR_TRIALS, &grey);
    for (uint32_t *color = white.of[MR_BASE_LAYER]; color < white.of[MR_BASE_LAYER] + MR_TRIALS;
         color++)
        *color = (*color & MR_BLACK) | (*color >> 1 & 0x7F7F7F);
    return !mr_differing_channels(&white, &grey, MR_BASE_LAYER);
}

/* Only a lit material has an emission or an occlusion. */
static void light_without_gloss(mr_nearest *work)
{
    if (!work->pbr.unlit)
        return;
    work->pbr.unlit = false;
    work->pbr.specular_amount = 0;
    work->losses |= work->probe.parting == MR_ALL_EMISSION ? 0 : MR_LOSES_EVEN_LIGHT;
}

static void part_anew(mr_nearest *work, mr_parting parting, int added_unit)
{
    work->probe.parting = parting;
    work->probe.added_unit = added_unit;
    mr_find_peak_states(work);
    find_units(work);
}

static bool becomes_emission(mr_nearest *work, int unit)
{
    if (work->probe.parting != MR_ALL_BASE || work->layers[MR_BASE_LAYER].units[3] >> unit & 1)
        return false;
    part_anew(work, MR_PARTED_BY_UNIT, unit);
    if (all_units(&work->layers[MR_EMISSION_LAYER]) == 1U << unit)
        return true;
    part_anew(work, MR_ALL_BASE, 0);
    return false;
}

static bool becomes_occlusion(mr_nearest *work, int unit)
{
    mr_layer_plan *base = &work->layers[MR_BASE_LAYER];
    if (work->pbr.maps[MR_OCCLUSION_MAP].present || !(work->traits & MR_HOLDS_LOOKS) ||
        base->units[3] >> unit & 1 || !only_shades(work, unit))
        return false;
    const uint32_t mean = mean_of_unit(work, unit);
    work->occluding_unit = work->unit_of_map[MR_OCCLUSION_MAP] = unit;
    work->pbr.maps[MR_OCCLUSION_MAP] = mr_map_of_unit(work->states, unit);
    if (abs(mr_channel(mean, 0) - mr_channel(mean, 1)) > 4 ||
        abs(mr_channel(mean, 0) - mr_channel(mean, 2)) > 4)
        work->losses |= MR_LOSES_SHADE_COLOR;
    for (int channel = 0; channel < 3; channel++)
        base->units[channel] &= ~(1U << unit);
    return true;
}

/* A texture that cannot go into the base's map may get one of its own. For an unlit colour under a
 * mask, it is the colour that does. */
static void house_strays(mr_nearest *work)
{
    const mr_layer_plan *base = &work->layers[MR_BASE_LAYER];
    const unsigned strays =
        work->traits & (MR_IS_POSED | MR_HOLDS_ONLY_BASE) ? 0 : find_strays(work);
    if (strays & base->units[3] && !(color_units(base) & base->units[3]) &&
        work->probe.parting == MR_ALL_BASE && work->traits & MR_HOLDS_LOOKS &&
        work->probe.paint == MR_WHITE) {
        part_anew(work, MR_ALL_EMISSION, 0);
        light_without_gloss(work);
        return;
    }
    /* Parting anew would bring back the unit that occludes. */
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        if (strays >> unit & 1 && becomes_emission(work, unit))
            light_without_gloss(work);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        if ((strays & color_units(base)) >> unit & 1 && becomes_occlusion(work, unit))
            light_without_gloss(work);
}

static mr_overlay lay_layer(mr_nearest *work, mr_layer_kind layer)
{
    const mr_layer_plan *plan = &work->layers[layer];
    const int lead = lead_of(work, plan);
    if (lead == MR_NONE)
        return (mr_overlay){.width = 1, .height = 1};
    const unsigned units = mapped_among(work, all_units(plan));
    bool is_unrolled;
    const mr_overlay overlay = lay_units(work, units, lead, &is_unrolled);
    if (!is_unrolled && !(overlay.units & ~work->moving_with[lead]))
        work->unit_of_map[mr_role_of_layer(layer)] = lead;
    else
        work->loses_motion |= (units & work->moving) != 0;
    return overlay;
}

/* Each channel as it is in the state where it is greatest, so that a factor need only dim it. */
static void find_peaks(const mr_nearest *work, mr_layer_kind layer, const mr_unit_texels *texels,
                       size_t count, uint32_t *colors)
{
    const int *states = work->layers[layer].peak_states;
    for (size_t first = 0; first < count; first += MR_LAYERED_TOGETHER) {
        const int batch = (int)MR_MIN(count - first, MR_LAYERED_TOGETHER);
        mr_layers layers;
        for (int channel = 0; channel < 4; channel++) {
            if (channel == 0 || states[channel] != states[channel - 1])
                mr_find_layers(&work->probe, &work->states[states[channel]], texels, first, batch,
                               &layers);
            for (int at = 0; at < batch; at++)
                colors[first + (size_t)at] |= layers.of[layer][at] & 255U << 8 * channel;
        }
    }
}

/* Whether those texels times the factor give the picture, in each channel that counts. */
static bool only_multiplies(const mr_nearest *work, mr_layer_kind layer, const uint32_t *texels,
                            const marrow_image *picture)
{
    const mr_layer_plan *plan = &work->layers[layer];
    const uint32_t factor = plan->at_peak[0];
    const int channels = layer == MR_BASE_LAYER && work->probe.cover != MR_HIDES ? 4 : 3;
    mr_layers white;
    mr_find_layers(&work->probe, work->states, &plan->trials, 0, 1, &white);
    for (int channel = 0; channel < channels; channel++) {
        /* What is hidden under a bright emission cannot be told so closely. */
        const int slack =
            3 + mr_channel(white.clipped[layer][0] & white.of[MR_EMISSION_LAYER][0], channel);
        for (size_t at = 0; at < mr_pixel_count(picture); at++)
            if (abs(mr_channel(picture->pixels[at], channel) -
                    mr_channel(texels[at], channel) * mr_channel(factor, channel) / 255) > slack)
                return false;
    }
    return true;
}

void mr_replace_map_texture(mr_export *job, mr_map *pictures, const mr_material *material,
                            mr_map_role role, marrow_image *image, mr_pbr_texture *map)
{
    marrow_model *model = job->model;
    mr_reference *reference = &map->mapper.texture;
    const bool is_base = role == MR_BASE_MAP;
    const int index = mr_number_picture(model->arena, pictures, image, model->texture_count);
    if (index == model->texture_count) {
        mr_texture baked = {mr_format(model->arena, "%s_%s%s%s",
                                      model->textures[reference->index].name, material->name,
                                      is_base ? "" : "_", is_base ? "" : mr_map_role_name(role))};
        if (!baked.name || !mr_texture_from_image(model->arena, image, &baked) ||
            !MR_APPEND(model->arena, model->textures, model->texture_count))
            return;
        model->textures[index] = baked;
    }
    mr_release(model->arena, image->pixels);
    *reference = (mr_reference){.name = model->textures[index].name, .index = index};
    mr_note(job->context, mr_place_at(model, material->extras.location), "baked-texture",
            "the %s colours of material \"%s\" are baked into a copy of its texture",
            mr_map_role_name(role), material->name);
}

static void choose_stand_ins(mr_nearest *work, mr_layer_plan *plan, unsigned laid)
{
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        const bool is_lost = (all_units(plan) & ~laid) >> unit & 1;
        plan->trials.lists[unit] = laid >> unit & 1 ? work->probe.trials[unit] : NULL;
        plan->trials.stand_ins[unit] = is_lost                        ? mean_of_unit(work, unit)
                                       : unit == work->occluding_unit ? MR_WHITE
                                                                      : MR_BLACK;
        work->losses |= is_lost ? MR_LOSES_TEXTURES : 0;
    }
}

static void note_alphas(mr_nearest *work, const marrow_image *picture)
{
    for (size_t at = 0; at < mr_pixel_count(picture); at++) {
        const int alpha = mr_channel(picture->pixels[at], 3);
        work->is_partly_cut |= alpha == 0;
        work->is_partly_clear |= alpha > 0 && alpha < 255;
    }
}

/* Where no factor leads from the peaks to the look at rest, it is the look at rest that is kept. */
static void try_peaks(mr_nearest *work, mr_layer_kind layer)
{
    mr_layer_plan *plan = &work->layers[layer];
    find_peaks(work, layer, &plan->trials, MR_TRIALS, plan->at_peak);
    if (mr_fit_factor(work, layer, work->states, &(mr_pbr){0}))
        return;
    work->loses_motion = true;
    memset(plan->peak_states, 0, sizeof plan->peak_states);
    memset(plan->at_peak, 0, sizeof plan->at_peak);
    find_peaks(work, layer, &plan->trials, MR_TRIALS, plan->at_peak);
}

/* Whether the trials show that the layer is one texture times a factor, so that the picture need
 * not be worked out. An alpha that counts must be looked at in every texel. */
static bool is_plain(mr_nearest *work, mr_layer_kind layer, unsigned units)
{
    return __builtin_popcount(units) == 1 &&
           (layer != MR_BASE_LAYER || work->probe.cover == MR_HIDES) &&
           only_multiplies(work, layer, work->probe.trials[__builtin_ctz(units)],
                           &(marrow_image){MR_TRIALS, 1, work->layers[layer].at_peak});
}

/* It has no pixels if memory is short. */
static marrow_image paint_layer(mr_nearest *work, mr_layer_kind layer, const mr_overlay *overlay)
{
    mr_unit_texels texels = work->layers[layer].trials;
    memcpy(texels.lists, overlay->pixels, sizeof texels.lists);
    marrow_image picture = {overlay->width, overlay->height};
    picture.pixels = MR_NEW(work->job->arena, uint32_t, mr_pixel_count(&picture));
    if (picture.pixels)
        find_peaks(work, layer, &texels, mr_pixel_count(&picture), picture.pixels);
    if (picture.pixels && layer == MR_BASE_LAYER)
        note_alphas(work, &picture);
    return picture;
}

static void make_map(mr_nearest *work, mr_layer_kind layer)
{
    mr_arena *arena = work->job->arena;
    mr_layer_plan *plan = &work->layers[layer];
    const mr_map_role role = mr_role_of_layer(layer);
    mr_overlay overlay = lay_layer(work, layer);
    const unsigned units = overlay.units;
    choose_stand_ins(work, plan, units);
    try_peaks(work, layer);

    const bool takes_factor = !(work->traits & MR_HOLDS_TINTS) && plan->at_peak[0] != MR_WHITE;
    marrow_image picture = {0};
    if (takes_factor || !is_plain(work, layer, units))
        picture = paint_layer(work, layer, &overlay);
    const bool is_folded =
        units && picture.pixels &&
        (units & (units - 1) || takes_factor ||
         !only_multiplies(work, layer, overlay.pixels[__builtin_ctz(units)], &picture));
    const mr_color factor = mr_unpack_color(is_folded ? MR_WHITE : plan->at_peak[0]);
    memcpy(plan->peak_factor, &factor, sizeof factor);
    mr_release_overlay(arena, &overlay);
    if (units)
        work->pbr.maps[role] = overlay.space;
    if (is_folded)
        mr_replace_map_texture(work->job, work->pictures, work->states, role, &picture,
                               &work->pbr.maps[role]);
    else
        mr_release(arena, picture.pixels);
}

/* The trial that shows that channel best. */
static int brightest_trial(const mr_nearest *work, mr_layer_kind layer, int channel,
                           const mr_layers *now)
{
    int best = 0, most = 0;
    for (int at = 0; at < MR_TRIALS; at++) {
        const int shown = mr_channel(work->layers[layer].at_peak[at], channel) *
                          (channel == 3 ? 1 : 1 + mr_channel(now->of[MR_BASE_LAYER][at], 3));
        best = shown > most ? at : best;
        most = MR_MAX(most, shown);
    }
    return best;
}

bool mr_fit_factor(const mr_nearest *work, mr_layer_kind layer, const mr_material *state,
                   mr_pbr *pbr)
{
    const mr_layer_plan *plan = &work->layers[layer];
    mr_layers now;
    mr_find_layers(&work->probe, state, &plan->trials, 0, MR_TRIALS, &now);
    float factor[4], error = 0;
    for (int channel = 0; channel < 4; channel++) {
        const int best = brightest_trial(work, layer, channel, &now),
                  peak = mr_channel(plan->at_peak[best], channel);
        const float share =
            peak ? (float)mr_channel(now.of[layer][best], channel) / (float)peak : 1;
        factor[channel] = fminf(share * plan->peak_factor[channel], 1);
        for (int at = 0; at < MR_TRIALS; at++)
            if (!mr_channel(now.clipped[layer][at], channel))
                error = fmaxf(error, fabsf(share * (float)mr_channel(plan->at_peak[at], channel) -
                                           (float)mr_channel(now.of[layer][at], channel)));
    }
    const mr_color color = {factor[0], factor[1], factor[2], factor[3]};
    if (layer == MR_BASE_LAYER)
        pbr->base = color;
    else if (layer == MR_EMISSION_LAYER)
        pbr->emission = color;
    else if (color.r + color.g + color.b > 0)
        mr_set_highlight(pbr, color, work->probe.highlight.exponent);
    else if (pbr->reflectance == MR_PHONG)
        memset(pbr->specular_tint, 0, sizeof pbr->specular_tint);
    return error <= 12;
}

void mr_make_layer_maps(mr_nearest *work)
{
    find_units(work);
    house_strays(work);
    for (mr_layer_kind layer = 0; layer < MR_LAYERS; layer++) {
        make_map(work, layer);
        /* A highlight that only a clip brings still needs its width. */
        if (layer == MR_HIGHLIGHT_LAYER)
            mr_fit_factor(work, layer, &work->states[work->layers[layer].peak_states[1]],
                          &work->pbr);
        mr_fit_factor(work, layer, work->states, &work->pbr);
    }
}
