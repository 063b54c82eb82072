/* The light that comes from all around: the studio's, by formula, or an environment's, from its
 * levels. */
#include "render/kernels/curves.h"
#include "render/kernels/stages.h"

/* A softbox is wide, so its light reaches this far round the horizon. */
#define WRAP 0.3F

/* The softboxes' light on a matte face. Each gives the cosine, with its corner at 0 rounded off. */
INLINE vf matte_light(const mr_studio *studio, const vf cosines[MR_SOFTBOXES], vf key_light)
{
    vf light = key_light;
    UNROLLED for (int at = 0; at < MR_SOFTBOXES; at++)
    {
        const vf risen = maximum(cosines[at] + WRAP, splat(0)),
                 curved = minimum(risen, splat(2 * WRAP));
        const vf own =
            curved * (studio->boxes[at].irradiance / (4 * WRAP)) * (risen + risen - curved);
        light = at == 0 ? own * key_light : light + own;
    }
    return light;
}

static void studio_irradiance(const mr_studio *studio, surface_batch *surface, ptrdiff_t count)
{
    float brighter[3];
    UNROLLED for (int axis = 0; axis < 3; axis++) brighter[axis] =
        studio->rise * studio->up[axis] + studio->glow * (2.0F / 3) * studio->front[axis];
    for (ptrdiff_t at = 0; at < count; at += W) {
        const v3 normal = load3(&surface->base.normal[0][at], SHADED_TOGETHER);
        vf cosines[MR_SOFTBOXES];
        UNROLLED for (int box = 0; box < MR_SOFTBOXES; box++) cosines[box] =
            row_times(studio->boxes[box].toward, normal);
        store(&surface->irradiance[0][at],
              studio->mean + row_times(brighter, normal) +
                  matte_light(studio, cosines, load(&surface->key_light[at])));
    }
}

/* What a batch's lobes see of the studio. */
typedef struct {
    _Alignas(64) batch_vectors directions;
    float blur[SHADED_TOGETHER], inverse_blur[SHADED_TOGETHER];
    /* GGX has long tails, so this part of each softbox is spread as widely as on a matte surface.
     */
    float spread[SHADED_TOGETHER];
    float cosines[MR_SOFTBOXES][SHADED_TOGETHER];
    uint64_t sharp; /* a bit for each vector in which not all is spread */
} outlook;

_Static_assert(SHADED_TOGETHER / W <= 64, "a word has a bit for each vector");

INLINE vf dome_radiance(const mr_studio *studio, v3 direction, vf inverse_blur, vf spread)
{
    const vf height = row_times(studio->up, direction),
             level = (1 - absolute(height)) * (1 - absolute(height));
    const vf sharp = clamp(height * inverse_blur, -1, 1) * (1 - spread);
    return (studio->mean + studio->rise * (sharp + height * spread) +
            (studio->glow - studio->glow / 3 * spread) * row_times(studio->front, direction)) *
           (1 + studio->horizon * sharp * (level * level));
}

/* Across one of its sides. Blurring spreads its light, and adds none. */
INLINE vf softbox_profile(vf depth, vf reach, float half_size, vf inverse_width)
{
    const vf inverse = 1 / reach, inside = saturate(depth * maximum(inverse, inverse_width));
    return inside * inside * (3 - (inside + inside)) * minimum(2 * half_size * inverse, splat(1));
}

/* The part that is not spread. */
INLINE void add_softbox(const mr_softbox *box, const outlook *seen, const float *cosines,
                        const float *key_light, ptrdiff_t count, float *radiance)
{
    /* Most vectors miss it, and are told apart without branching. */
    vf depths[SHADED_TOGETHER / W][2];
    uint64_t met = 0;
    for (size_t at = 0; at < (size_t)count; at += W) {
        const v3 direction = load3(&seen->directions[0][at], SHADED_TOGETHER);
        vi misses = (vi)load(cosines + at);
        UNROLLED for (int axis = 0; axis < 2; axis++)
        {
            depths[at / W][axis] = box->half_sizes[axis] + load(&seen->blur[at]) -
                                   absolute(row_times(box->axes[axis], direction));
            misses |= (vi)depths[at / W][axis];
        }
        met |= (uint64_t)(mask_bits(misses) != ALL_LANES) << at / W;
    }
    for (met &= seen->sharp; met; met &= met - 1) {
        const ptrdiff_t next = __builtin_ctzll(met), at = next * W;
        const vf blur = load(&seen->blur[at]), inverse_width = 0.5F * load(&seen->inverse_blur[at]);
        vf own =
            2 * box->radiance * clamp(load(cosines + at), 0, 0.5F) * (1 - load(&seen->spread[at]));
        own = key_light ? own * load(key_light + at) : own;
        UNROLLED for (int axis = 0; axis < 2; axis++) own *= softbox_profile(
            depths[next][axis], box->half_sizes[axis] + blur, box->half_sizes[axis], inverse_width);
        store(radiance + at, load(radiance + at) + own);
    }
}

static void studio_radiance(const mr_studio *studio, outlook *seen, const float *key_light,
                            ptrdiff_t count, struct lobe *lobe)
{
    float *radiance = lobe->radiance[0];
    uint64_t sharp = 0;
    for (ptrdiff_t at = 0; at < count; at += W) {
        const vf roughness = load(&lobe->roughness[at]), alpha = roughness * roughness;
        const vf blur = 0.03F + 1.2F * alpha;
        store(&seen->blur[at], blur);
        store(&seen->inverse_blur[at], 1 / blur);
        store(&seen->spread[at], minimum(1.4F * alpha, splat(1)));
        sharp |= (uint64_t)(mask_bits(1.4F * alpha < 1) != 0) << (size_t)at / W;
    }
    seen->sharp = sharp;
    for (ptrdiff_t at = 0; at < count; at += W)
        store(radiance + at, dome_radiance(studio, load3(&seen->directions[0][at], SHADED_TOGETHER),
                                           load(&seen->inverse_blur[at]), load(&seen->spread[at])));
    for (ptrdiff_t at = 0; at < count; at += W) {
        const v3 direction = load3(&seen->directions[0][at], SHADED_TOGETHER);
        vf cosines[MR_SOFTBOXES];
        UNROLLED for (int box = 0; box < MR_SOFTBOXES; box++)
        {
            cosines[box] = row_times(studio->boxes[box].toward, direction);
            store(&seen->cosines[box][at], cosines[box]);
        }
        store(radiance + at,
              load(radiance + at) +
                  load(&seen->spread[at]) * matte_light(studio, cosines, load(key_light + at)));
    }
    UNROLLED for (int box = 0; box < MR_SOFTBOXES; box++) if (sharp)
        add_softbox(&studio->boxes[box], seen, seen->cosines[box], box == 0 ? key_light : NULL,
                    count, radiance);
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
    const ptrdiff_t count = tile->batch.count;
    if (light->has_studio)
        studio_irradiance(&light->studio, surface, count);
    for (ptrdiff_t at = 0; !light->has_studio && at < count; at += W)
        store3(
            &surface->irradiance[0][at], SHADED_TOGETHER,
            with_ambient(tile, at, load3(&surface->base.normal[0][at], SHADED_TOGETHER), splat(1)));
}

/* The mirrored direction, which leans toward the normal as the lobe gets rougher. Both are unit
 * vectors, so the blend's length follows from their cosine. */
INLINE void find_axes(const surface_batch *surface, struct lobe *lobe, ptrdiff_t count,
                      batch_vectors axes)
{
    _Alignas(64) float of_normal[SHADED_TOGETHER], of_eye[SHADED_TOGETHER],
        squares[SHADED_TOGETHER];
    for (ptrdiff_t at = 0; at < count; at += W) {
        const vf cosine = dot3(load3(&lobe->normal[0][at], SHADED_TOGETHER),
                               load3(&surface->eye[0][at], SHADED_TOGETHER));
        const vf roughness = load(&lobe->roughness[at]), alpha = roughness * roughness,
                 lean = alpha * alpha, mirrored = 1 - lean, twice = mirrored + mirrored;
        store(&lobe->n_dot_v[at], clamp(cosine, 1e-4F, 1));
        store(of_normal + at, twice * cosine + lean);
        store(of_eye + at, mirrored);
        store(squares + at, maximum(1 - twice * lean * (1 - cosine), splat(0x1p-12F)));
    }
    for (ptrdiff_t at = 0; at < count; at += W)
        store(squares + at, 1 / square_root(load(squares + at)));
    for (ptrdiff_t at = 0; at < count; at += W) {
        const vf shrink = load(squares + at);
        store3(
            &axes[0][at], SHADED_TOGETHER,
            subtract3(
                scale3(load3(&lobe->normal[0][at], SHADED_TOGETHER), load(of_normal + at) * shrink),
                scale3(load3(&surface->eye[0][at], SHADED_TOGETHER), load(of_eye + at) * shrink)));
    }
}

void gather_radiance(tile_state *tile, struct lobe *lobe)
{
    const surface_batch *surface = &tile->surface;
    const mr_illumination *light = tile->frame->illumination;
    const ptrdiff_t count = tile->batch.count;
    outlook seen;
    find_axes(surface, lobe, count, seen.directions);
    if (light->has_studio)
        studio_radiance(&light->studio, &seen, surface->key_light, count, lobe);
    for (ptrdiff_t at = 0; !light->has_studio && at < count; at += W)
        store3(&lobe->radiance[0][at], SHADED_TOGETHER,
               with_ambient(tile, at, load3(&seen.directions[0][at], SHADED_TOGETHER),
                            load(&lobe->roughness[at])));
}
