/* Shades a batch of fragments of a physically based material, in linear light and view space. Most
 * steps are short loops, since the processor overlaps those better than one long one. */
#include <assert.h>

#include "render/kernels/brdf.h"
#include "render/kernels/cursor.h"

/* Where glass shows a transparent background it takes that for this grey, and stays a little more
 * visible than it would be. */
#define BACKDROP_LIGHT 0.45F
#define BACKDROP_BYTE 171.5F
#define CLEAREST 0.8F

/* ---- Glass ---- */

INLINE vf thickness_at(const cursor *here)
{
    return number_of(here, here->plan->values.thickness, MR_THICKNESS_MAP) *
           field_at(here, here->program->scale_field);
}

/* Where the ray comes out again, and how blurred what it meets is. */
static void look_through(tile_state *tile, const mr_program *program)
{
    const mr_frame *frame = tile->frame;
    const mr_projection *lens = &frame->projection;
    const float ior = program->surface->values.ior, ratio = ior > 0 ? 1 / MR_MAX(ior, 1) : 0;
    const vf blur =
        logarithm2(splat((float)frame->width)) * MR_CLAMP(2 / MR_MAX(ratio, 0.5F) - 2, 0, 1);
    cursor here = cursor_of(tile, program);
    for (here.at = 0; here.at < here.count; here.at += W) {
        vf x = field_at(&here, MR_FIELD_X), y = field_at(&here, MR_FIELD_Y);
        if (program->scale_field != MR_NONE) {
            const v3 normal = vector_at(&here, here.tile->surface.base.normal[0]),
                     eye = vector_at(&here, here.tile->surface.eye[0]);
            const vf cosine = dot3(normal, eye);
            const vf inner =
                square_root(maximum(1 - ratio * ratio * (1 - cosine * cosine), splat(0)));
            const v3 ray =
                subtract3(scale3(normal, ratio * cosine - inner), scale3(eye, splat(ratio)));
            const v3 out = add3(position_in_view(&tile->batch, here.at, lens),
                                scale3(ray, thickness_at(&here)));
            const vf shrink = lens->perspective ? 1 / -out.z : splat(1);
            x = lens->center[0] + lens->scale[0] * out.x * shrink;
            y = lens->center[1] + lens->scale[1] * out.y * shrink;
        }
        put_vector(&here, tile->surface.behind[0],
                   (v3){x / (float)(frame->width * MR_SUBPIXELS),
                        1 - y / (float)(frame->height * MR_SUBPIXELS),
                        blur * roughness_of(&here, here.plan->values.roughness, MR_ROUGHNESS_MAP)});
    }
    fetch_behind(tile);
}

INLINE v3 unabsorbed(const cursor *here)
{
    if (here->program->scale_field == MR_NONE || !here->plan->absorbs)
        return all3(splat(1));
    const v3 powers = scale3(splat3(here->plan->absorption), thickness_at(here));
    return (v3){power_of_two(powers.x), power_of_two(powers.y), power_of_two(powers.z)};
}

/* ---- Light ---- */

typedef struct {
    v3 normal, eye, color;
    vf n_dot_v, roughness, metallic, transmission;
    v3 face_on; /* the dielectric's reflectance */
    vf edge_on;
    v3 sheen;
    vf sheen_roughness;
} material;

/* The light that leaves each layer, before those above it take their share. */
typedef struct {
    v3 base, sheen, coat;
} layers;

INLINE v3 reflectance_of(v3 tint, vf amount)
{
    return scale3(
        (v3){minimum(tint.x, splat(1)), minimum(tint.y, splat(1)), minimum(tint.z, splat(1))},
        amount);
}

INLINE material material_at(const cursor *here)
{
    const surface_batch *surface = &here->tile->surface;
    const mr_surface_plan *plan = here->plan;
    const vf amount = number_of(here, plan->values.specular_amount, MR_SPECULAR_AMOUNT_MAP);
    const v3 tint = color_of(here, plan->reflectance, MR_SPECULAR_MAP);
    material point = {
        vector_at(here, surface->base.normal[0]),
        vector_at(here, surface->eye[0]),
        base_color(here),
        .n_dot_v = load(&surface->base.n_dot_v[here->at]),
        .roughness = load(&surface->base.roughness[here->at]),
        .metallic = number_of(here, plan->values.metallic, MR_METALNESS_MAP),
        .transmission = number_of(here, plan->values.transmission, MR_TRANSMISSION_MAP),
        .face_on = reflectance_of(tint, amount),
        .edge_on = amount,
        .sheen = color_of(here, plan->values.sheen, MR_SHEEN_MAP),
        .sheen_roughness = maximum(
            number_of(here, plan->values.sheen_roughness, MR_SHEEN_ROUGHNESS_MAP), splat(0.07F))};
    return point;
}

/* Returns how strongly it shines there, and sets the direction to it. */
INLINE vf trace_lamp(const mr_lamp_plan *lamp, v3 position, v3 *toward)
{
    *toward = splat3(lamp->toward);
    if (lamp->is_directional)
        return splat(1);
    const v3 offset = subtract3(splat3(lamp->position), position);
    const vf squared = maximum(dot3(offset, offset), splat(1e-12F)),
             inverse = 1 / square_root(squared);
    const vf way_out = squared * lamp->inverse_range_squared;
    const vf cone =
        saturate(dot3(offset, *toward) * inverse * lamp->cone_scale + lamp->cone_offset);
    vf strength = saturate(1 - way_out * way_out) * cone * cone;
    for (int power = 0; power < lamp->decay; power++)
        strength *= inverse;
    *toward = scale3(offset, inverse);
    return strength;
}

static layers lamplight(const cursor *here)
{
    const surface_batch *surface = &here->tile->surface;
    const mr_illumination *lights = here->tile->frame->illumination;
    const material point = material_at(here);
    const v3 position =
        position_in_view(&here->tile->batch, here->at, &here->tile->frame->projection);
    layers sum = {0};
    for (int at = 0; at < lights->lamp_count; at++) {
        v3 toward;
        vf strength = trace_lamp(&lights->lamps[at], position, &toward);
        if (at == lights->key_lamp)
            strength *= load(&surface->key_light[here->at]);
        const v3 light = scale3(splat3(lights->lamps[at].color), strength),
                 half = normalize3(add3(toward, point.eye));
        const vf n_dot_l = saturate(dot3(point.normal, toward)),
                 n_dot_h = saturate(dot3(point.normal, half));
        const vf edgewise = fifth_power(1 - saturate(dot3(point.eye, half)));
        const vf lobe =
            specular_lobe(point.roughness * point.roughness, n_dot_h, n_dot_l, point.n_dot_v);
        const v3 fresnel = lerp3(point.face_on, all3(point.edge_on), edgewise);
        const v3 dielectric = add3(scale3(fresnel, lobe),
                                   scale3(point.color, (1 - greatest_channel(fresnel)) *
                                                           (1 - point.transmission) * INVERSE_PI));
        const v3 metal = scale3(lerp3(point.color, all3(splat(1)), edgewise), lobe);
        sum.base = add3(
            sum.base, multiply3(lerp3(dielectric, metal, point.metallic), scale3(light, n_dot_l)));
        if (here->plan->has_sheen)
            sum.sheen = add3(
                sum.sheen,
                scale3(light, n_dot_l * sheen_lobe(point.sheen_roughness * point.sheen_roughness,
                                                   n_dot_h, n_dot_l, point.n_dot_v)));
        if (here->plan->has_coat) {
            const v3 normal = vector_at(here, surface->coat.normal[0]);
            const vf roughness = load(&surface->coat.roughness[here->at]),
                     lit = saturate(dot3(normal, toward));
            sum.coat =
                add3(sum.coat,
                     scale3(light,
                            lit * specular_lobe(roughness * roughness, saturate(dot3(normal, half)),
                                                lit, load(&surface->coat.n_dot_v[here->at]))));
        }
    }
    return sum;
}

/* The studio's light is grey, so its channels are one array. */
INLINE v3 light_at(const cursor *here, const batch_vectors arrays, bool is_grey)
{
    return is_grey ? all3(load(&arrays[0][here->at])) : vector_at(here, arrays[0]);
}

INLINE vf openness(const cursor *here, number_source occlusion)
{
    return 1 - occlusion.factor + number_at(here, occlusion);
}

/* What the base does with the light around it, for a batch. */
typedef struct {
    split_sum sums[SHADED_TOGETHER / W];
    _Alignas(64) batch_vectors colors;
    batch_vectors through; /* the share of what is behind, where it transmits */
} response;

/* It is compiled apart for the commonest kinds, with the rest left out. */
INLINE void light_base(cursor here, bool is_grey, bool has_metal, bool has_dielectric,
                       bool is_tinted, response *made)
{
    const surface_batch *surface = &here.tile->surface;
    const mr_surface_plan *plan = here.plan;
    const number_source metallic = numbers_of(&here, plan->values.metallic, MR_METALNESS_MAP),
                        occlusion =
                            numbers_of(&here, plan->values.occlusion_strength, MR_OCCLUSION_MAP),
                        amounts =
                            numbers_of(&here, plan->values.specular_amount, MR_SPECULAR_AMOUNT_MAP),
                        transmission =
                            numbers_of(&here, plan->values.transmission, MR_TRANSMISSION_MAP);
    const color_source tints = colors_of(&here, plan->reflectance, MR_SPECULAR_MAP),
                       bases = colors_of(&here, plan->base, MR_BASE_MAP);
    assert(here.tile);
    const int color_field = here.program->color_field;
    const bool transmits = plan->transmits;
    for (here.at = 0; here.at < here.count; here.at += W) {
        const split_sum sum = made->sums[(size_t)here.at / W];
        const vf metal = has_metal ? number_at(&here, metallic) : splat(0),
                 open = openness(&here, occlusion);
        v3 base = color_at(&here, bases), reflected = {0};
        if (color_field != MR_NONE)
            base = multiply3(base, vector_at(&here, here.tile->batch.fields[color_field]));
        vf scattered = {0};
        if (has_dielectric) {
            const vf amount = number_at(&here, amounts);
            const v3 face_on = reflectance_of(
                is_tinted ? color_at(&here, tints) : all3(splat(tints.factors[0])), amount);
            reflected = reflected_shares(sum, face_on, amount);
            scattered = 1 - (is_tinted ? greatest_channel(reflected) : reflected.x);
            if (has_metal) {
                reflected = scale3(reflected, 1 - metal);
                scattered *= 1 - metal;
            }
        }
        if (has_metal) {
            const v3 own = reflected_shares(sum, base, splat(1));
            reflected = has_dielectric ? add3(reflected, scale3(own, metal)) : own;
        }
        v3 color =
            multiply3(reflected, scale3(light_at(&here, surface->base.radiance, is_grey), open));
        if (has_dielectric && transmits) {
            const vf through = number_at(&here, transmission);
            put_vector(&here, made->through[0], scale3(base, scattered * through));
            scattered *= 1 - through;
        }
        if (has_dielectric)
            color =
                add3(color, multiply3(base, scale3(light_at(&here, surface->irradiance, is_grey),
                                                   scattered * open)));
        put_vector(&here, made->colors[0], color);
    }
}

static void light_from_around(const tile_state *tile, const mr_program *program, response *made)
{
    cursor here = cursor_of(tile, program);
    const struct lobe *lobe = &tile->surface.base;
    const mr_surface_plan *plan = program->surface;
    for (here.at = 0; here.at < here.count; here.at += W)
        made->sums[(size_t)here.at / W] =
            split_sum_of(load(&lobe->roughness[here.at]), load(&lobe->n_dot_v[here.at]));
    const bool is_grey = tile->frame->illumination->has_studio;
    if (!is_grey || plan->is_tinted)
        light_base(here, is_grey, plan->has_metal, plan->has_dielectric, true, made);
    else if (plan->has_metal && plan->has_dielectric)
        light_base(here, true, true, true, false, made);
    else if (plan->has_metal)
        light_base(here, true, true, false, false, made);
    else
        light_base(here, true, false, true, false, made);
}

/* Adds the lamps, the glow and the upper layers to the base's colour. They dim what comes through.
 */
INLINE v3 outgoing_light(const cursor *here, v3 color, v3 *through)
{
    const surface_batch *surface = &here->tile->surface;
    const mr_surface_plan *plan = here->plan;
    const mr_illumination *lights = here->tile->frame->illumination;
    const material point = material_at(here);
    const vf open =
        openness(here, numbers_of(here, plan->values.occlusion_strength, MR_OCCLUSION_MAP));
    const layers lamps = lights->lamp_count ? lamplight(here) : (layers){0};
    color = add3(color, lamps.base);
    if (plan->has_sheen) {
        const vf albedo = sheen_albedo(point.sheen_roughness, point.n_dot_v),
                 below = 1 - greatest_channel(point.sheen) * albedo;
        color = add3(scale3(color, below),
                     multiply3(point.sheen,
                               add3(scale3(light_at(here, surface->irradiance, lights->has_studio),
                                           albedo * open),
                                    lamps.sheen)));
        *through = scale3(*through, below);
    }
    color = add3(color,
                 scale3(color_of(here, plan->emission, MR_EMISSION_MAP), splat(lights->exposure)));
    if (plan->has_coat) {
        const vf edgewise = fifth_power(1 - load(&surface->coat.n_dot_v[here->at]));
        const vf share =
            number_of(here, plan->values.coat, MR_COAT_MAP) * (0.04F + 0.96F * edgewise);
        color = lerp3(color,
                      add3(scale3(light_at(here, surface->coat.radiance, lights->has_studio), open),
                           lamps.coat),
                      share);
        *through = scale3(*through, 1 - share);
    }
    return color;
}

/* ---- The result ---- */

INLINE vu alpha_at(const cursor *here)
{
    const mr_surface_plan *plan = here->plan;
    if (plan->values.alpha_mode == MR_ALPHA_OPAQUE)
        return splat_bits(255);
    const int field = here->program->color_field;
    const bool is_mapped = mr_has_map(plan, MR_BASE_MAP);
    const vf factor =
        field == MR_NONE ? splat(plan->base[3]) : plan->base[3] * field_at(here, field + 3);
    const vf alpha = is_mapped ? factor * load(texels_of(here, MR_BASE_MAP, 3) + here->at) : factor;
    if (!here->program->cuts_samples)
        return to_byte(255 * alpha);
    if (!is_mapped || here->tile->frame->samples == 1)
        return (vu)(alpha >= plan->values.cutoff) & 15;
    vu shown = {0};
    UNROLLED for (int sample = 0; sample < 4; sample++) shown |=
        (vu)(factor * load(&here->tile->surface.sample_alphas[sample][here->at]) >=
             plan->values.cutoff) &
        1U << sample;
    return shown;
}

/* Over a transparent background, opaque glass has a coverage of its own, and is premultiplied. */
INLINE vu with_what_is_behind(const cursor *here, v3 color, v3 through)
{
    const float(*behind)[SHADED_TOGETHER] = here->tile->surface.behind;
    const vf uncovered = 1 - load(&behind[3][here->at]);
    const v3 light = add3(scale3(vector_at(here, behind[0]), splat(1 / MR_SHARE_BEHIND)),
                          all3(uncovered * BACKDROP_LIGHT));
    const v3 shown = encode3(map_tones(add3(color, multiply3(through, light))));
    if (here->plan->values.alpha_mode != MR_ALPHA_OPAQUE)
        return pack_color(shown, alpha_at(here));
    vf clear = minimum(least_channel(through) * uncovered * CLEAREST,
                       least_channel(shown) / BACKDROP_BYTE);
    clear = saturate(minimum(clear, (255 - greatest_channel(shown)) / (255 - BACKDROP_BYTE)));
    const vu coverage = to_byte(255 * (1 - clear));
    const v3 own = subtract3(shown, all3(clear * BACKDROP_BYTE));
    const vf most = to_float((vi)coverage);
    return pack_color((v3){minimum(own.x, most), minimum(own.y, most), minimum(own.z, most)},
                      coverage);
}

/* What is too bright for the picture behind glass is made as pale as the tone map would make it,
 * since cutting off each channel would change its hue. */
INLINE v3 held_behind_glass(v3 color)
{
    const vf peak = maximum(greatest_channel(color), splat(1));
    const vf kept = (0.85F + 0.15F / MR_SHARE_BEHIND) / (0.85F + 0.15F / MR_SHARE_BEHIND * peak);
    return add3(scale3(color, kept / peak), all3(1 - kept));
}

/* For a surface with no lamps and no layer but its base. */
INLINE void add_glow(cursor here, batch_vectors colors)
{
    color_source glow = colors_of(&here, here.plan->emission, MR_EMISSION_MAP);
    for (int channel = 0; channel < 3; channel++)
        glow.factors[channel] *= here.tile->frame->illumination->exposure;
    if (glow.factors[0] + glow.factors[1] + glow.factors[2] > 0)
        for (here.at = 0; here.at < here.count; here.at += W)
            put_vector(&here, colors[0], add3(vector_at(&here, colors[0]), color_at(&here, glow)));
}

static void write_pixels(tile_state *tile, const mr_program *program, batch_vectors colors)
{
    cursor here = cursor_of(tile, program);
    uint32_t *pixels = tile->batch.registers[0];
    if (here.plan->values.alpha_mode == MR_ALPHA_OPAQUE)
        for (here.at = 0; here.at < here.count; here.at += W)
            store_bits(pixels + here.at, pack_light(vector_at(&here, colors[0]), splat_bits(255)));
    else
        for (here.at = 0; here.at < here.count; here.at += W)
            store_bits(pixels + here.at, pack_light(vector_at(&here, colors[0]), alpha_at(&here)));
}

static void light_surface(tile_state *tile, const mr_program *program)
{
    const mr_surface_plan *plan = program->surface;
    cursor here = cursor_of(tile, program);
    response made;
    light_from_around(tile, program, &made);
    if (plan->has_coat || plan->has_sheen || plan->transmits ||
        tile->frame->illumination->lamp_count) {
        for (here.at = 0; here.at < here.count; here.at += W) {
            v3 through = plan->transmits
                             ? multiply3(vector_at(&here, made.through[0]), unabsorbed(&here))
                             : (v3){0};
            const v3 color = outgoing_light(&here, vector_at(&here, made.colors[0]), &through);
            if (plan->transmits)
                store_bits(tile->batch.registers[0] + here.at,
                           with_what_is_behind(&here, color, through));
            else
                put_vector(&here, made.colors[0], color);
        }
    } else {
        add_glow(here, made.colors);
    }
    if (plan->transmits)
        return;
    const bool maps_tones = tile->frame->pass == MR_PICTURE_PASS;
    for (here.at = 0; here.at < here.count; here.at += W) {
        const v3 color = vector_at(&here, made.colors[0]);
        put_vector(&here, made.colors[0], maps_tones ? map_tones(color) : held_behind_glass(color));
    }
    write_pixels(tile, program, made.colors);
}

void shade_physically(tile_state *tile, const mr_program *program)
{
    const mr_surface_plan *plan = program->surface;
    const mr_frame *frame = tile->frame;
    const int count = tile->batch.count;
    fetch_maps(tile, program);
    if (program->cuts_samples && frame->samples > 1 && mr_has_map(plan, MR_BASE_MAP))
        fetch_sample_alphas(tile, program);
    if (plan->values.unlit) {
        const vf share = splat(frame->pass == MR_BEHIND_GLASS_PASS ? MR_SHARE_BEHIND : 1);
        cursor here = cursor_of(tile, program);
        for (here.at = 0; here.at < here.count; here.at += W) {
            const v3 color =
                add3(base_color(&here), color_of(&here, plan->emission, MR_EMISSION_MAP));
            store_bits(tile->batch.registers[0] + here.at,
                       pack_light(scale3(color, share), alpha_at(&here)));
        }
        return;
    }
    find_lobes(tile, program);
    if (frame->shadow)
        find_shadows(tile, program);
    for (ptrdiff_t at = 0; !frame->shadow && at < count; at += W)
        store(&tile->surface.key_light[at], splat(1));
    if (plan->has_dielectric || plan->has_sheen)
        gather_irradiance(tile);
    gather_radiance(tile, &tile->surface.base);
    if (plan->has_coat)
        gather_radiance(tile, &tile->surface.coat);
    if (plan->transmits)
        look_through(tile, program);
    light_surface(tile, program);
}
