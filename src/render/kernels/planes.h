/* A triangle's varyings as planes over the screen, a triangle to a lane. */
#ifndef MR_KERNELS_PLANES_H
#define MR_KERNELS_PLANES_H

#include "render/kernels/stages.h"

typedef struct {
    vf origin[2];   /* corner 0 */
    vf q_slopes[2]; /* across and down, with Q scaled to be 1 there */
} perspective;

/* A field is `base` plus a plane through the origin, divided by Q. So a constant stays exact. */
typedef struct {
    vf base, slopes[2];
} plane;

/* Of corners 1 and 2. */
typedef struct {
    vf slopes[2][2]; /* [axis][corner] */
} weights;

/* The records of a vector of triangles. */
typedef struct {
    vf fields[MR_MAX_FIELDS][3];
    weights shares;
} corners;

INLINE void fetch_triangles(const tile_state *tile, const uint32_t *triangles, int end,
                            corners *from)
{
    UNROLLED for (int corner = 0; corner < 3; corner++)
    {
        const void *records[W];
        UNROLLED for (int lane = 0; lane < W; lane++) records[lane] =
            tile->triangles[triangles[lane]].corners[corner];
        for (int first = 0; first < end; first += 4) {
            vf fields[4];
            load_fields(records, first, fields);
            UNROLLED for (int k = 0; k < 4; k++) from->fields[first + k][corner] = fields[k];
        }
    }
}

/* Leaves the distances in place of Q, to be interpolated as any other field. */
INLINE perspective set_up_planes(const tile_state *tile, bool needs_distance, corners *from)
{
    const bool is_perspective = tile->frame->projection.perspective;
    vi x0 = (vi)from->fields[MR_FIELD_X][0], y0 = (vi)from->fields[MR_FIELD_Y][0];
    vf x[2], y[2], q[2], distance = 1 / from->fields[MR_FIELD_Q][0];
    UNROLLED for (int at = 0; at < 2; at++)
    {
        x[at] = to_float((vi)from->fields[MR_FIELD_X][at + 1] - x0);
        y[at] = to_float((vi)from->fields[MR_FIELD_Y][at + 1] - y0);
        q[at] = is_perspective ? from->fields[MR_FIELD_Q][at + 1] * distance : splat(1);
    }
    for (int corner = 0; corner < 3 && needs_distance && is_perspective; corner++)
        from->fields[MR_FIELD_Q][corner] = 1 / from->fields[MR_FIELD_Q][corner];

    vf per_area = 1 / (x[0] * y[1] - y[0] * x[1]);
    const vf flat[2][2] = {{y[1] * per_area, -y[0] * per_area},
                           {-x[1] * per_area, x[0] * per_area}};
    perspective view = {{to_float(x0), to_float(y0)}};
    UNROLLED for (int axis = 0; axis < 2; axis++)
    {
        view.q_slopes[axis] = flat[axis][0] * (q[0] - 1) + flat[axis][1] * (q[1] - 1);
        from->shares.slopes[axis][0] = flat[axis][0] * q[0];
        from->shares.slopes[axis][1] = flat[axis][1] * q[1];
    }
    return view;
}

INLINE plane plane_of(const vf values[3], weights shares)
{
    vf rise1 = values[1] - values[0], rise2 = values[2] - values[0];
    return (plane){values[0],
                   {shares.slopes[0][0] * rise1 + shares.slopes[0][1] * rise2,
                    shares.slopes[1][0] * rise1 + shares.slopes[1][1] * rise2}};
}

/* A row of the table has four words for the perspective, and four for the plane of each field from
 * Q on. */
INLINE ptrdiff_t words_before(ptrdiff_t field)
{
    return 4 * (field - 1);
}

#endif
