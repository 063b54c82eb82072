/* Soft shadows. A search of the shadow map finds how far away the casters are, and that sets how
 * widely it is filtered, so a shadow is sharp where things touch. */
#include "render/kernels/curves.h"
#include "render/kernels/stages.h"

/* How far a shadow's edge spreads to each side, for each unit from its caster. */
#define SOFTNESS 0.11F
/* The surface may curve toward the light, by this much for each texel from the point. */
#define CURVING 0.4F
#define GROUND_DARKNESS 0.45F
/* The ground's shadow fades out over this share of the picture, or its edge would cut that off. */
#define FADING_BORDER 0.14F

/* In the map's space. */
typedef struct {
    v3 place;
    vf slopes[2];
} receiver;

/* How far the four texels around a tap lie before the receiver's plane. */
INLINE void heights_at(const mr_shadow_map *map, const receiver *point, vf radius,
                       const mr_shadow_tap *tap, bool may_leave, int rows, vf heights[2][2],
                       vf shares[2])
{
    const float last = (float)map->side - 1.001F;
    const vf wanted[2] = {point->place.x + radius * tap->way[0] - 0.5F,
                          point->place.y + radius * tap->way[1] - 0.5F};
    const vf x = may_leave ? clamp(wanted[0], 0, last) : wanted[0],
             y = may_leave ? clamp(wanted[1], 0, last) : wanted[1];
    const vi column = to_int(x), row = to_int(y);
    shares[0] = x - to_float(column);
    shares[1] = y - to_float(row);
    vf depth = point->place.z +
               radius * (point->slopes[0] * tap->way[0] + point->slopes[1] * tap->way[1] - CURVING);
    if (may_leave)
        depth = (vf)((vi)depth & (x == wanted[0]) & (y == wanted[1]));
    uint32_t indices[W];
    store_int(indices, row * map->side + column);
    keep_in_memory(indices);
    UNROLLED for (ptrdiff_t at = 0; at < rows; at++)
    {
        vi left, right;
        gather_pairs(at ? unrelated(map->depths + map->side) : map->depths, indices, &left, &right);
        heights[at][0] = depth - (vf)left;
        heights[at][1] = depth - (vf)right;
    }
}

/* No tap beyond this can find a caster, since a farther one would have to be higher than any that
 * is near. It errs on the wide side by more than rounding could. */
INLINE vf useful_radius(const mr_shadow_map *map, const receiver *point)
{
    const vi column = to_int(clamp(point->place.x * map->cells_a_texel, 0, MR_SHADOW_CELLS - 1)),
             row = to_int(clamp(point->place.y * map->cells_a_texel, 0, MR_SHADOW_CELLS - 1));
    uint32_t indices[W];
    store_int(indices, row * MR_SHADOW_CELLS + column);
    keep_in_memory(indices);
    vi least, next;
    gather_pairs(map->least_depths, indices, &least, &next);
    const vf steepest =
        square_root(point->slopes[0] * point->slopes[0] + point->slopes[1] * point->slopes[1]);
    return (point->place.z * 1.00001F - (vf)least) / (0.5F / SOFTNESS + CURVING - 0.01F - steepest);
}

INLINE vf filter_shadow(const mr_shadow_map *map, const receiver *point, vf widest, vf useful,
                        bool may_leave)
{
    vf heights[2][2], shares[2], total = {0};
    vi count = {0};
    for (const mr_shadow_tap *tap = map->searched; tap < map->searched + MR_SEARCHED_TAPS; tap++) {
        const vf radius = widest * tap->radius;
        if (!mask_bits(radius <= useful))
            break;
        heights_at(map, point, radius, tap, may_leave, 1, heights, shares);
        const vi blocks = heights[0][0] * (2 * SOFTNESS) > radius;
        total += (vf)(blocks & (vi)heights[0][0]);
        count -= blocks;
    }
    if (!mask_bits(count > 0))
        return splat(1);

    const vf reach = minimum(maximum(total / to_float(count) * SOFTNESS, splat(1.5F)), widest);
    vf blocked = {0};
    float weights = 0;
    for (const mr_shadow_tap *tap = map->filtered; tap < map->filtered + MR_FILTERED_TAPS; tap++) {
        heights_at(map, point, reach * tap->radius, tap, may_leave, 2, heights, shares);
        blocked +=
            tap->weight * lerp(lerp(saturate(heights[0][0]), saturate(heights[0][1]), shares[0]),
                               lerp(saturate(heights[1][0]), saturate(heights[1][1]), shares[0]),
                               shares[1]);
        weights += tap->weight;
    }
    return pick(count > 0, saturate(1 - blocked / weights), splat(1));
}

static vf unshadowed(const mr_shadow_map *map, v3 position, v3 normal)
{
    const float(*rows)[4] = map->from_view;
    const v3 tilt = normalize3(
        (v3){row_times(rows[0], normal), row_times(rows[1], normal), row_times(rows[2], normal)});
    const vf steepness = 1 / maximum(-tilt.z, splat(0.25F));
    receiver point = {{row_times(rows[0], position) + rows[0][3],
                       row_times(rows[1], position) + rows[1][3],
                       row_times(rows[2], position) + rows[2][3]},
                      {tilt.x * steepness, tilt.y * steepness}};
    point.place = add3(point.place, scale3(tilt, splat(2)));
    const vf widest =
        clamp((point.place.z - map->nearest) * SOFTNESS, 1, MR_WIDEST_EDGE * (float)map->side);

    const float half = (float)map->side / 2;
    const vf across = absolute(point.place.x - half), down = absolute(point.place.y - half);
    const vf useful =
        pick(maximum(across, down) < half + 2 + widest, useful_radius(map, &point), splat(-1));
    const vf room = half - 2 - widest;
    return mask_bits((across < room) & (down < room)) == ALL_LANES
               ? filter_shadow(map, &point, widest, useful, false)
               : filter_shadow(map, &point, widest, useful, true);
}

void find_shadows(tile_state *tile, const mr_program *program)
{
    const fragment_batch *batch = &tile->batch;
    for (ptrdiff_t at = 0; at < batch->count; at += W)
        store(&tile->surface.key_light[at],
              unshadowed(tile->frame->shadow, position_in_view(batch, at, &tile->frame->projection),
                         load3(&batch->fields[program->normal_field][at], SHADED_TOGETHER)));
}

const uint32_t *dim_by_shadow(tile_state *tile, const mr_program *program, const uint32_t *colors)
{
    fragment_batch *batch = &tile->batch;
    find_shadows(tile, program);
    for (ptrdiff_t at = 0; at < batch->count; at += W) {
        v3 normal = normalize3(load3(&batch->fields[program->normal_field][at], SHADED_TOGETHER));
        vu left = to_byte(
            255 * left_in_shadow(tile->frame->shadow, normal, load(&tile->surface.key_light[at])));
        store_bits(&batch->registers[0][at],
                   modulate(load_bits(colors + at), grey((vi)left) | ALPHA_BITS));
    }
    return batch->registers[0];
}

INLINE vf away_from_border(vf place, int size)
{
    vf inside = saturate(minimum(place, (float)size - place) / (FADING_BORDER * (float)size));
    return inside * inside * (3 - 2 * inside);
}

/* From 0 to 1, at pixels' centres. */
static vf ground_shadow(const mr_frame *frame, vf x, vf y)
{
    const mr_projection *lens = &frame->projection;
    const float *ground = frame->shadow->ground;
    const v3 across = {(x * (float)MR_SUBPIXELS - lens->center[0]) / lens->scale[0],
                       (y * (float)MR_SUBPIXELS - lens->center[1]) / lens->scale[1]};
    const v3 start = lens->perspective ? (v3){0} : across;
    const v3 ray = lens->perspective ? (v3){across.x, across.y, splat(-1)} : (v3){.z = splat(-1)};
    const vf fall = -row_times(ground, ray),
             distance = (row_times(ground, start) + ground[3]) / fall;
    const vi meets = (fall > 1e-6F) & ((distance > 0) | -!lens->perspective);
    const float *toward = frame->shadow->toward;
    if (!mask_bits(meets) ||
        toward[0] * ground[0] + toward[1] * ground[1] + toward[2] * ground[2] <= 0)
        return splat(0);
    const vf shadow =
        1 - unshadowed(frame->shadow, add3(start, scale3(ray, distance)), splat3(ground));
    return pick(meets,
                shadow * away_from_border(x, frame->width) * away_from_border(y, frame->height),
                splat(0));
}

void shade_ground(tile_state *tile)
{
    const mr_frame *frame = tile->frame;
    const int shift = frame->tile_shift;
    for (int first = 0; first < 1 << 2 * shift; first += W) {
        const vf x = to_float(tile->left + (first & ((1 << shift) - 1)) + lane_numbers()) + 0.5F;
        const vf shadow =
            ground_shadow(frame, x, splat((float)(tile->top + (first >> shift)) + 0.5F));
        const vu colors = interpolate(splat_bits(ALPHA_BITS), splat_bits(frame->background),
                                      grey((vi)to_byte(shadow * (255 * GROUND_DARKNESS))));
        if (frame->samples == 1)
            store_bits(tile->color + first, colors);
        else
            store_fields(tile->color + (ptrdiff_t)4 * first, 4,
                         (vf[]){(vf)colors, (vf)colors, (vf)colors, (vf)colors});
    }
}
