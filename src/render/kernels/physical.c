/* Shades a batch of fragments of a physically based material, in linear light and view space. */
#include "render/kernels/brdf.h"
#include "render/kernels/stages.h"

/* Any smoother, and a lamp would have no highlight. */
#define SMOOTHEST 0.045F
/* Where glass shows a transparent background it takes that for this grey, and stays a little more
 * visible than it would be. */
#define BACKDROP_LIGHT 0.45F
#define BACKDROP_BYTE 171.5F
#define CLEAREST 0.8F

/* A vector of fragments. */
typedef struct {
    const tile_state *tile;
    const mr_program *program;
    const mr_surface_plan *plan;
    ptrdiff_t at;
} cursor;

INLINE v3 vector_at(const cursor *here, const float (*arrays)[SHADED_TOGETHER])
{
    return load3(&arrays[0][here->at], SHADED_TOGETHER);
}

INLINE vf field_at(const cursor *here, int field)
{
    return load(&here->tile->batch.fields[field][here->at]);
}

INLINE vf slope_at(const cursor *here, int field, int axis)
{
    return load(&here->tile->batch.slopes[field][axis][here->at]);
}

INLINE vf texel_of(const cursor *here, mr_map_role role, int channel)
{
    return load(&here->tile->surface.texels[here->plan->fetch_of[role]][channel][here->at]);
}

INLINE vf number_of(const cursor *here, float factor, mr_map_role role)
{
    return mr_has_map(here->plan, role)
               ? factor * texel_of(here, role, here->plan->values.maps[role].channel)
               : splat(factor);
}

INLINE v3 color_of(const cursor *here, const float factor[3], mr_map_role role)
{
    return mr_has_map(here->plan, role)
               ? multiply3(splat3(factor),
                           vector_at(here, here->tile->surface.texels[here->plan->fetch_of[role]]))
               : splat3(factor);
}

INLINE vf roughness_of(const cursor *here, float factor, mr_map_role role)
{
    return here->plan->values.maps[role].is_inverted ? 1 - number_of(here, 1 - factor, role)
                                                     : number_of(here, factor, role);
}

INLINE v3 base_color(const cursor *here)
{
    v3 color = color_of(here, here->plan->base, MR_BASE_MAP);
    const int field = here->program->color_field;
    return field == MR_NONE ? color
                            : multiply3(color, vector_at(here, here->tile->batch.fields + field));
}

/* ---- Normals ---- */

INLINE v3 across_normal(v3 vector, v3 normal)
{
    return normalize3(subtract3(vector, scale3(normal, dot3(vector, normal))));
}

/* The ways in which a map's U and V rise, from the slopes of those and of the surface. */
INLINE void frame_from_slopes(const cursor *here, const mr_fetch *fetch, v3 normal, v3 frame[2])
{
    const mr_projection *lens = &here->tile->frame->projection;
    const int field = here->program->coordinates[fetch->uv_set].field;
    const v3 ray = scale3(position_in_view(&here->tile->batch, here->at, lens),
                          1 / field_at(here, MR_FIELD_Q));
    v3 steps[2];
    vf u[2], v[2];
    UNROLLED for (int axis = 0; axis < 2; axis++)
    {
        vf away = slope_at(here, MR_FIELD_Q, axis) * lens->scale[0];
        steps[axis] =
            lens->perspective ? scale3(ray, away / field_at(here, MR_FIELD_Q)) : (v3){.z = -away};
        const vf own[2] = {slope_at(here, field, axis), slope_at(here, field + 1, axis)};
        u[axis] = fetch->matrix[0][0] * own[0] + fetch->matrix[0][1] * own[1];
        v[axis] = fetch->matrix[1][0] * own[0] + fetch->matrix[1][1] * own[1];
    }
    steps[0].x += 1;
    steps[1].y -= 1;
    const vf area = u[0] * v[1] - u[1] * v[0];
    const vf sign = pick(area > 0, splat(1), pick(area < 0, splat(-1), splat(0))) *
                    field_at(here, here->program->handedness_field);
    frame[0] = across_normal(
        scale3(subtract3(scale3(steps[0], v[1]), scale3(steps[1], v[0])), sign), normal);
    frame[1] = across_normal(
        scale3(subtract3(scale3(steps[1], u[0]), scale3(steps[0], u[1])), sign), normal);
}

INLINE v3 mapped_normal(const cursor *here, v3 normal, mr_map_role role, float scale)
{
    if (!mr_has_map(here->plan, role))
        return normal;
    v3 frame[2];
    if (here->program->tangent_field == MR_NONE) {
        frame_from_slopes(here, &here->plan->fetches[here->plan->fetch_of[role]], normal, frame);
    } else {
        frame[0] = across_normal(
            vector_at(here, here->tile->batch.fields + here->program->tangent_field), normal);
        frame[1] =
            scale3(cross3(normal, frame[0]), field_at(here, here->program->handedness_field));
    }
    return normalize3(add3(add3(scale3(frame[0], (2 * texel_of(here, role, 0) - 1) * scale),
                                scale3(frame[1], (2 * texel_of(here, role, 1) - 1) * scale)),
                           scale3(normal, 2 * texel_of(here, role, 2) - 1)));
}

/* A surface that curves within a pixel is rougher by as much, which keeps it from sparkling. */
INLINE vf curvature(const cursor *here)
{
    vf most = splat(0);
    UNROLLED for (int at = 0; at < 6; at++) most =
        maximum(absolute(slope_at(here, here->program->normal_field + at / 2, at % 2)), most);
    return most * (float)MR_SUBPIXELS;
}

static void find_lobes(tile_state *tile, const mr_program *program)
{
    surface_batch *surface = &tile->surface;
    const mr_projection lens = tile->frame->projection;
    const mr_pbr *values = &program->surface->values;
    for (cursor here = {tile, program, program->surface}; here.at < tile->batch.count;
         here.at += W) {
        const v3 normal =
            normalize3(vector_at(&here, here.tile->batch.fields + program->normal_field));
        const v3 ray = {(field_at(&here, MR_FIELD_X) - lens.center[0]) * (1 / lens.scale[0]),
                        (field_at(&here, MR_FIELD_Y) - lens.center[1]) * (1 / lens.scale[1]),
                        splat(-1)};
        const vf added = curvature(&here);
        store3(&surface->eye[0][here.at], SHADED_TOGETHER, toward_eye(&lens, ray));
        for (int is_coat = 0; is_coat <= here.plan->has_coat; is_coat++) {
            struct lobe *lobe = is_coat ? &surface->coat : &surface->base;
            vf roughness = roughness_of(&here, is_coat ? values->coat_roughness : values->roughness,
                                        is_coat ? MR_COAT_ROUGHNESS_MAP : MR_ROUGHNESS_MAP);
            store3(&lobe->normal[0][here.at], SHADED_TOGETHER,
                   mapped_normal(&here, normal, is_coat ? MR_COAT_NORMAL_MAP : MR_NORMAL_MAP,
                                 is_coat ? values->coat_normal_scale : values->normal_scale));
            store(&lobe->roughness[here.at],
                  minimum(maximum(roughness, splat(SMOOTHEST)) + added, splat(1)));
        }
    }
}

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
    for (cursor here = {tile, program, program->surface}; here.at < tile->batch.count;
         here.at += W) {
        vf x = field_at(&here, MR_FIELD_X), y = field_at(&here, MR_FIELD_Y);
        if (program->scale_field != MR_NONE) {
            const v3 normal = vector_at(&here, here.tile->surface.base.normal),
                     eye = vector_at(&here, here.tile->surface.eye);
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
        store3(&tile->surface.behind[0][here.at], SHADED_TOGETHER,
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

INLINE vf facing(v3 normal, v3 eye)
{
    return clamp(dot3(normal, eye), 1e-4F, 1);
}

INLINE material material_at(const cursor *here)
{
    const surface_batch *surface = &here->tile->surface;
    const mr_surface_plan *plan = here->plan;
    const vf amount = number_of(here, plan->values.specular_amount, MR_SPECULAR_AMOUNT_MAP);
    const v3 tint = color_of(here, plan->reflectance, MR_SPECULAR_MAP);
    material point = {
        vector_at(here, surface->base.normal),
        vector_at(here, surface->eye),
        base_color(here),
        .roughness = load(&surface->base.roughness[here->at]),
        .metallic = number_of(here, plan->values.metallic, MR_METALNESS_MAP),
        .transmission = number_of(here, plan->values.transmission, MR_TRANSMISSION_MAP),
        .face_on = scale3(
            (v3){minimum(tint.x, splat(1)), minimum(tint.y, splat(1)), minimum(tint.z, splat(1))},
            amount),
        .edge_on = amount,
        .sheen = color_of(here, plan->values.sheen, MR_SHEEN_MAP),
        .sheen_roughness = maximum(
            number_of(here, plan->values.sheen_roughness, MR_SHEEN_ROUGHNESS_MAP), splat(0.07F))};
    point.n_dot_v = facing(point.normal, point.eye);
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
            const v3 normal = vector_at(here, surface->coat.normal);
            const vf roughness = load(&surface->coat.roughness[here->at]),
                     lit = saturate(dot3(normal, toward));
            sum.coat =
                add3(sum.coat, scale3(light, lit * specular_lobe(roughness * roughness,
                                                                 saturate(dot3(normal, half)), lit,
                                                                 facing(normal, point.eye))));
        }
    }
    return sum;
}

/* Also sets the share of what is behind that comes through. A plain surface has no layer but its
 * base and lets nothing through, and is compiled with the rest left out. */
INLINE v3 outgoing_light(const cursor *here, bool is_plain, v3 *through)
{
    const surface_batch *surface = &here->tile->surface;
    const mr_surface_plan *plan = here->plan;
    const mr_illumination *lights = here->tile->frame->illumination;
    const material point = material_at(here);
    const split_sum sum = split_sum_of(point.roughness, point.n_dot_v);
    v3 reflected = {0}, scattered = {0};
    if (plan->has_dielectric) {
        reflected = plan->is_tinted ? reflected_shares(sum, point.face_on, point.edge_on)
                                    : all3(reflected_share(sum, point.face_on.x, point.edge_on));
        scattered = scale3(point.color, (1 - greatest_channel(reflected)) * (1 - point.metallic));
    }
    if (plan->has_metal)
        reflected = lerp3(reflected, reflected_shares(sum, point.color, splat(1)), point.metallic);
    if (!is_plain) {
        *through = multiply3(scale3(scattered, point.transmission), unabsorbed(here));
        scattered = scale3(scattered, 1 - point.transmission);
    }
    const v3 irradiance = vector_at(here, surface->irradiance);
    const vf strength = splat(plan->values.occlusion_strength);
    const vf open =
        1 - strength + number_of(here, plan->values.occlusion_strength, MR_OCCLUSION_MAP);
    v3 color = scale3(add3(multiply3(reflected, vector_at(here, surface->base.radiance)),
                           multiply3(scattered, irradiance)),
                      open);
    const v3 emitted =
        scale3(color_of(here, plan->emission, MR_EMISSION_MAP), splat(lights->exposure));
    if (is_plain)
        return add3(color, emitted);

    const layers lamps = lights->lamp_count ? lamplight(here) : (layers){0};
    color = add3(color, lamps.base);
    if (plan->has_sheen) {
        const vf albedo = sheen_albedo(point.sheen_roughness, point.n_dot_v),
                 below = 1 - greatest_channel(point.sheen) * albedo;
        color = add3(scale3(color, below),
                     multiply3(point.sheen, add3(scale3(irradiance, albedo * open), lamps.sheen)));
        *through = scale3(*through, below);
    }
    color = add3(color, emitted);
    if (plan->has_coat) {
        const vf edgewise =
            fifth_power(1 - facing(vector_at(here, surface->coat.normal), point.eye));
        const vf share =
            number_of(here, plan->values.coat, MR_COAT_MAP) * (0.04F + 0.96F * edgewise);
        color = lerp3(
            color, add3(scale3(vector_at(here, surface->coat.radiance), open), lamps.coat), share);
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
    const vf alpha = is_mapped ? factor * texel_of(here, MR_BASE_MAP, 3) : factor;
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
    const v3 light = add3(scale3(vector_at(here, behind), splat(1 / MR_SHARE_BEHIND)),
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

static void light_surface(tile_state *tile, const mr_program *program)
{
    const mr_surface_plan *plan = program->surface;
    surface_batch *surface = &tile->surface;
    uint32_t *colors = tile->batch.registers[0];
    const int count = tile->batch.count;
    const bool is_plain = !plan->has_coat && !plan->has_sheen && !plan->transmits &&
                          !tile->frame->illumination->lamp_count;
    v3 through = {0};
    /* The radiance's place is free once it has been read. */
    for (cursor here = {tile, program, plan}; is_plain && here.at < count; here.at += W)
        store3(&surface->base.radiance[0][here.at], SHADED_TOGETHER,
               outgoing_light(&here, true, &through));
    for (cursor here = {tile, program, plan}; !is_plain && here.at < count; here.at += W) {
        const v3 color = outgoing_light(&here, false, &through);
        store3(&surface->base.radiance[0][here.at], SHADED_TOGETHER, color);
        if (plan->transmits)
            store_bits(colors + here.at, with_what_is_behind(&here, color, through));
    }
    const bool maps_tones = tile->frame->pass == MR_PICTURE_PASS;
    for (cursor here = {tile, program, plan}; !plan->transmits && here.at < count; here.at += W) {
        const v3 color = vector_at(&here, here.tile->surface.base.radiance);
        store_bits(colors + here.at,
                   pack_color(encode3(maps_tones ? map_tones(color) : held_behind_glass(color)),
                              alpha_at(&here)));
    }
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
        for (cursor here = {tile, program, plan}; here.at < count; here.at += W) {
            const v3 color =
                add3(base_color(&here), color_of(&here, plan->emission, MR_EMISSION_MAP));
            store_bits(tile->batch.registers[0] + here.at,
                       pack_color(encode3(scale3(color, share)), alpha_at(&here)));
        }
        return;
    }
    find_lobes(tile, program);
    if (frame->shadow)
        find_shadows(tile, program);
    for (ptrdiff_t at = 0; !frame->shadow && at < count; at += W)
        store(&tile->surface.key_light[at], splat(1));
    gather_irradiance(tile);
    gather_radiance(tile, &tile->surface.base);
    if (plan->has_coat)
        gather_radiance(tile, &tile->surface.coat);
    if (plan->transmits)
        look_through(tile, program);
    light_surface(tile, program);
}
