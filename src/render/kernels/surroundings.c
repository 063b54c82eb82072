/* The light that comes from all around: the studio's, by formula, or an environment's, from its
 * levels. */
#include <assert.h>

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

INLINE v3 read_row(const uint32_t *words, const uint32_t indices[W], vf share)
{
    const void *places[W];
    UNROLLED for (int lane = 0; lane < W; lane++) places[lane] = words + 2 * (size_t)indices[lane];
    vf pair[4];
    load_fields(places, 0, pair);
    return (v3){lerp((vf)((vu)pair[0] << 16), (vf)((vu)pair[2] << 16), share),
                lerp((vf)((vu)pair[0] & 0xFFFF0000), (vf)((vu)pair[2] & 0xFFFF0000), share),
                lerp(pair[1], pair[3], share)};
}

/* Where a batch looks in an environment. */
typedef struct {
    _Alignas(64) float places[2][SHADED_TOGETHER];
    uint32_t levels[2][SHADED_TOGETHER]; /* the sharper and the rougher, each times two */
    float rougher_shares[SHADED_TOGETHER];
} environment_taps;

static void read_levels(const marrow_environment *environment, const environment_taps *where,
                        const uint32_t *levels, ptrdiff_t count, float *colors)
{
    _Alignas(64) uint32_t indices[2][SHADED_TOGETHER];
    _Alignas(64) float shares[2][SHADED_TOGETHER];
    for (ptrdiff_t at = 0; at < count; at += W) {
        vi side = splat_int(environment->levels[MR_ROUGHNESS_STEPS].side),
           first = splat_int(environment->levels[MR_ROUGHNESS_STEPS].first_texel);
        if (levels)
            gather_pairs(environment->levels, levels + at, &side, &first);
        const vf x = load(&where->places[0][at]) * to_float(side),
                 y = load(&where->places[1][at]) * to_float(side);
        const vi column = to_int(x), row = to_int(y), index = first + row * (side + 2) + column;
        store_int(&indices[0][at], index);
        store_int(&indices[1][at], index + side + 2);
        store(&shares[0][at], x - to_float(column));
        store(&shares[1][at], y - to_float(row));
    }
    const uint32_t *words = environment->words;
    for (ptrdiff_t at = 0; at < count; at += W) {
        const vf across = load(&shares[0][at]);
        store3(colors + at, SHADED_TOGETHER,
               lerp3(read_row(words, &indices[0][at], across),
                     read_row(words, &indices[1][at], across), load(&shares[1][at])));
    }
}

/* Without roughnesses, it gives the light on a matte surface. */
static void environment_light(const mr_illumination *light, const float *directions,
                              const float *roughnesses, ptrdiff_t count, float *colors)
{
    if (count <= 0) /* which tells the compiler that the places are set */
        return;
    environment_taps where;
    for (ptrdiff_t at = 0; at < count; at += W) {
        vf place[2];
        unfold(light, load3(directions + at, SHADED_TOGETHER), place);
        store(&where.places[0][at], place[0]);
        store(&where.places[1][at], place[1]);
    }
    vi is_between = {0};
    for (ptrdiff_t at = 0; roughnesses && at < count; at += W) {
        const vf steps = saturate(load(roughnesses + at)) * (float)MR_ROUGHNESS_STEPS;
        const vi level = to_int(steps);
        const vf share = steps - to_float(level);
        store_int(&where.levels[0][at], 2 * level);
        store_int(&where.levels[1][at], 2 * (level - (share > 0)));
        store(&where.rougher_shares[at], share);
        is_between |= share > 0;
    }
    assert(colors);
    read_levels(light->environment, &where, roughnesses ? where.levels[0] : NULL, count, colors);
    if (!mask_bits(is_between))
        return;
    _Alignas(64) float rougher[3 * SHADED_TOGETHER];
    read_levels(light->environment, &where, where.levels[1], count, rougher);
    for (ptrdiff_t at = 0; at < count; at += W)
        store3(colors + at, SHADED_TOGETHER,
               lerp3(load3(colors + at, SHADED_TOGETHER), load3(rougher + at, SHADED_TOGETHER),
                     load(&where.rougher_shares[at])));
}

/* The environment's light, if there is one, and the ambient lamps'. */
static void light_without_studio(const tile_state *tile, const float *directions,
                                 const float *roughnesses, float *colors)
{
    const mr_illumination *light = tile->frame->illumination;
    const mr_shadow_map *shadow = light->key_lamp == MR_NONE ? tile->frame->shadow : NULL;
    const ptrdiff_t count = tile->batch.count;
    if (light->environment)
        environment_light(light, directions, roughnesses, count, colors);
    for (ptrdiff_t at = 0; at < count; at += W) {
        v3 color = {0};
        if (light->environment)
            color = scale3(load3(colors + at, SHADED_TOGETHER), splat(light->exposure));
        if (light->environment && shadow)
            color = scale3(color, left_in_shadow(shadow, load3(directions + at, SHADED_TOGETHER),
                                                 load(&tile->surface.key_light[at])));
        store3(colors + at, SHADED_TOGETHER, add3(color, splat3(light->ambient)));
    }
}

void gather_irradiance(tile_state *tile)
{
    surface_batch *surface = &tile->surface;
    const mr_illumination *light = tile->frame->illumination;
    const ptrdiff_t count = tile->batch.count;
    if (light->has_studio)
        studio_irradiance(&light->studio, surface, count);
    else
        light_without_studio(tile, surface->base.normal[0], NULL, surface->irradiance[0]);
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
    else
        light_without_studio(tile, seen.directions[0], lobe->roughness, lobe->radiance[0]);
}
