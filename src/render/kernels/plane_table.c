/* Where a tile's triangles are few and large, their planes are worked out once, into a table. It
 * also tells which of them magnify all their textures, and so need no slopes. */
#include "render/kernels/planes.h"

/* A tile as its triangles see it. */
typedef struct {
    vf center[2];            /* from corner 0 */
    float reach;             /* from there to the tile's sides */
    vf most_inverse_squared; /* of Q, with room for rounding; infinite where that is too large */
} tile_extent;

INLINE tile_extent extent_of(const tile_state *tile, const perspective *view)
{
    const float reach = (float)(MR_SUBPIXELS / 2 << tile->frame->tile_shift);
    const vf x = (float)(tile->left * MR_SUBPIXELS) + reach - view->origin[0],
             y = (float)(tile->top * MR_SUBPIXELS) + reach - view->origin[1];
    const vf across = view->q_slopes[0] * x, down = view->q_slopes[1] * y;
    const vf least =
        1 + across + down - (absolute(view->q_slopes[0]) + absolute(view->q_slopes[1])) * reach;
    const vi is_clear = 1024 * least > 1 + absolute(across) + absolute(down);
    return (tile_extent){{x, y}, reach, pick(is_clear, 1.05F / (least * least), splat(INFINITY))};
}

/* No slope of the field is steeper than this within the tile. A slope is a linear function divided
 * by the square of Q, and each of those is greatest at a side. */
INLINE vf steepest_slope(const tile_extent *extent, const perspective *view, plane varying)
{
    const vf twist = varying.slopes[0] * view->q_slopes[1] - varying.slopes[1] * view->q_slopes[0];
    return (maximum(absolute(varying.slopes[0] + extent->center[1] * twist),
                    absolute(varying.slopes[1] - extent->center[0] * twist)) +
            extent->reach * absolute(twist)) *
           extent->most_inverse_squared;
}

/* What any of the tile's programs asks for. */
typedef struct {
    int end;
    bool needs_distance;
    float texels_a_unit[MR_MAX_FIELDS];
} demands;

static demands demands_of(const tile_state *tile, int count)
{
    demands all = {0};
    const mr_program *program = NULL;
    for (int at = 1; at <= count; at++) {
        if (tile->triangles[at].program == program)
            continue;
        program = tile->triangles[at].program;
        all.end = MR_MAX(all.end, program->field_count);
        all.needs_distance |= program->first_field == MR_FIELD_Q;
        for (uint32_t left = program->sloped_fields; left; left &= left - 1) {
            const int field = __builtin_ctz(left);
            all.texels_a_unit[field] =
                MR_MAX(all.texels_a_unit[field], program->texels_a_unit[field]);
        }
    }
    return all;
}

void tabulate_planes(tile_state *tile, int count)
{
    tile->plane_stride = 0;
    if (count > TABULATED_TRIANGLES / tile->frame->samples)
        return;
    const demands all = demands_of(tile, count);
    const ptrdiff_t end = MR_MIN(all.end, MR_MAX_FIELDS), stride = words_before(end);
    tile->plane_stride = (int)stride;
    for (int first = 1; first <= count; first += W) {
        uint32_t triangles[W];
        corners from;
        store_int(triangles, first + lane_numbers());
        fetch_triangles(tile, triangles, (int)end, &from);
        const perspective view = set_up_planes(tile, all.needs_distance, &from);
        const tile_extent extent = extent_of(tile, &view);
        float *row = tile->planes + first * stride;
        store_fields(row, stride,
                     (vf[]){view.origin[0], view.origin[1], view.q_slopes[0], view.q_slopes[1]});
        vi magnifies = splat_int(-1);
        for (ptrdiff_t field = all.needs_distance ? MR_FIELD_Q : MR_FIRST_VARYING; field < end;
             field++) {
            const plane varying = plane_of(from.fields[field], from.shares);
            store_fields(row + words_before(field), stride,
                         (vf[]){varying.base, varying.slopes[0], varying.slopes[1], varying.base});
            if (all.texels_a_unit[field] > 0)
                magnifies &= steepest_slope(&extent, &view, varying) * all.texels_a_unit[field] <
                             1.0F / MR_SUBPIXELS;
        }
        const unsigned minified = mask_bits(magnifies) ^ ALL_LANES;
        UNROLLED for (int lane = 0; lane < W; lane++) tile->minified_up_to[first + lane] =
            tile->minified_up_to[first + lane - 1] + (minified >> lane & 1);
    }
}
