/* The light that comes from all around: the studio's, by formula, or an environment's, from its
 * levels. */
#include "render/kernels/curves.h"
#include "render/kernels/stages.h"

/* On a face at that cosine to it. A softbox is wide, so its light reaches round the horizon. */
INLINE vf softbox_irradiance(const mr_softbox *box, vf cosine)
{
    const float wrap = 0.3F;
    vf partly = clamp(cosine + wrap, 0, 2 * wrap);
    return box->irradiance *
           (partly * partly * (1 / (4 * wrap)) + maximum(cosine - wrap, splat(0)));
}

/* Across one of its sides. Blurring spreads its light, and adds none. */
INLINE vf softbox_profile(vf offset, float half_size, vf blur)
{
    vf reach = half_size + blur, inverse = 1 / reach;
    vf inside = saturate((reach - absolute(offset)) / minimum(2 * blur, reach));
    return inside * inside * (3 - 2 * inside) * minimum(2 * half_size * inverse, splat(1));
}

INLINE vf studio_irradiance(const mr_studio *studio, v3 normal, vf key_light)
{
    vf light = studio->mean + studio->rise * row_times(studio->up, normal) +
               studio->glow * (2.0F / 3) * row_times(studio->front, normal);
    UNROLLED for (int at = 0; at < MR_SOFTBOXES; at++)
    {
        const mr_softbox *box = &studio->boxes[at];
        vf own = softbox_irradiance(box, row_times(box->toward, normal));
        light += at == 0 ? own * key_light : own;
    }
    return light;
}

/* GGX has long tails, so a part of each softbox is spread as widely as on a matte surface. */
INLINE vf studio_radiance(const mr_studio *studio, v3 direction, vf alpha, vf key_light)
{
    const vf blur = 0.03F + 1.2F * alpha, spread = minimum(1.4F * alpha, splat(1));
    const vf height = row_times(studio->up, direction), side = clamp(height / blur, -1, 1),
             level = (1 - absolute(height)) * (1 - absolute(height));
    vf light = studio->mean + studio->rise * lerp(side, height, spread) +
               studio->glow * (1 - spread * (1.0F / 3)) * row_times(studio->front, direction);
    light *= 1 + studio->horizon * side * (level * level) * (1 - spread);
    UNROLLED for (int at = 0; at < MR_SOFTBOXES; at++)
    {
        const mr_softbox *box = &studio->boxes[at];
        const vf cosine = row_times(box->toward, direction);
        vf own = spread * softbox_irradiance(box, cosine);
        const vf share = (1 - spread) * saturate(2 * cosine);
        if (mask_bits(share > 0)) {
            vf across = row_times(box->axes[0], direction);
            if (mask_bits(absolute(across) < box->half_sizes[0] + blur))
                own +=
                    box->radiance * share * softbox_profile(across, box->half_sizes[0], blur) *
                    softbox_profile(row_times(box->axes[1], direction), box->half_sizes[1], blur);
        }
        light += at == 0 ? own * key_light : own;
    }
    return light;
}

INLINE vf with_sign_of(vf magnitude, vf other)
{
    return (vf)((vi)magnitude | ((vi)other & INT32_MIN));
}

/* From 0 to 1 across the square of a level. */
INLINE void unfold(const mr_illumination *light, v3 in_view, vf place[2])
{
    const v3 d = {row_times(light->world_from_view[0], in_view),
                  row_times(light->world_from_view[1], in_view),
                  row_times(light->world_from_view[2], in_view)};
    const vf shrink = 0.5F / (absolute(d.x) + absolute(d.y) + absolute(d.z));
    const vf x = d.x * shrink, z = d.z * shrink;
    place[0] = saturate(0.5F + pick(d.y < 0, with_sign_of(absolute(0.5F - absolute(z)), x), x));
    place[1] = saturate(0.5F + pick(d.y < 0, with_sign_of(absolute(0.5F - absolute(x)), z), z));
}

INLINE v3 read_row(const uint32_t *words, const uint32_t indices[W], const uint32_t offsets[W],
                   vf share)
{
    const void *places[W];
    UNROLLED for (int lane = 0; lane < W; lane++) places[lane] =
        words + 2 * (size_t)(indices[lane] + offsets[lane]);
    vf pair[4];
    load_fields(places, 0, pair);
    return (v3){lerp((vf)((vu)pair[0] << 16), (vf)((vu)pair[2] << 16), share),
                lerp((vf)((vu)pair[0] & 0xFFFF0000), (vf)((vu)pair[2] & 0xFFFF0000), share),
                lerp(pair[1], pair[3], share)};
}

INLINE v3 read_level(const marrow_environment *environment, vi level, const vf place[2])
{
    static const uint32_t none[W];
    uint32_t indices[W], strides[W];
    vi side, first;
    store_int(indices, 2 * level);
    gather_pairs(environment->levels, indices, &side, &first);
    const vf x = place[0] * to_float(side), y = place[1] * to_float(side);
    const vi column = to_int(x), row = to_int(y);
    store_int(indices, first + row * (side + 2) + column);
    store_int(strides, side + 2);
    keep_in_memory(indices);
    keep_in_memory(strides);
    const vf across = x - to_float(column);
    return lerp3(read_row(environment->words, indices, none, across),
                 read_row(environment->words, indices, strides, across), y - to_float(row));
}

static v3 environment_light(const mr_illumination *light, v3 direction, vf roughness)
{
    vf place[2], steps = saturate(roughness) * (float)MR_ROUGHNESS_STEPS;
    unfold(light, direction, place);
    const vi level = to_int(steps);
    const vf share = steps - to_float(level);
    v3 color = read_level(light->environment, level, place);
    if (mask_bits(share > 0))
        color = lerp3(color, read_level(light->environment, level - (share > 0), place), share);
    return scale3(color, splat(light->exposure));
}

INLINE v3 with_ambient(const tile_state *tile, ptrdiff_t at, v3 direction, vf roughness)
{
    const mr_illumination *light = tile->frame->illumination;
    if (!light->environment)
        return splat3(light->ambient);
    v3 color = environment_light(light, direction, roughness);
    if (tile->frame->shadow && light->key_lamp == MR_NONE)
        color = scale3(color, left_in_shadow(tile->frame->shadow, direction,
                                             load(&tile->surface.key_light[at])));
    return add3(color, splat3(light->ambient));
}

void gather_irradiance(tile_state *tile)
{
    surface_batch *surface = &tile->surface;
    const mr_illumination *light = tile->frame->illumination;
    for (ptrdiff_t at = 0, count = tile->batch.count; at < count; at += W) {
        v3 normal = load3(&surface->base.normal[0][at], SHADED_TOGETHER);
        store3(&surface->irradiance[0][at], SHADED_TOGETHER,
               light->has_studio
                   ? all3(studio_irradiance(&light->studio, normal, load(&surface->key_light[at])))
                   : with_ambient(tile, at, normal, splat(1)));
    }
}

/* A rough lobe leans toward the normal. */
void gather_radiance(tile_state *tile, struct lobe *lobe)
{
    const surface_batch *surface = &tile->surface;
    const mr_illumination *light = tile->frame->illumination;
    const int count = tile->batch.count;
    for (ptrdiff_t at = 0; at < count; at += W) {
        const v3 normal = load3(&lobe->normal[0][at], SHADED_TOGETHER),
                 eye = load3(&surface->eye[0][at], SHADED_TOGETHER);
        const vf roughness = load(&lobe->roughness[at]), alpha = roughness * roughness;
        const v3 mirrored = subtract3(scale3(normal, 2 * dot3(normal, eye)), eye);
        store3(&lobe->radiance[0][at], SHADED_TOGETHER,
               normalize3(lerp3(mirrored, normal, alpha * alpha)));
    }
    for (ptrdiff_t at = 0; at < count; at += W) {
        const v3 direction = load3(&lobe->radiance[0][at], SHADED_TOGETHER);
        const vf roughness = load(&lobe->roughness[at]);
        store3(&lobe->radiance[0][at], SHADED_TOGETHER,
               light->has_studio
                   ? all3(studio_radiance(&light->studio, direction, roughness * roughness,
                                          load(&surface->key_light[at])))
                   : with_ambient(tile, at, direction, roughness));
    }
}
