/* The way to the eye, and the normal and roughness of each layer of a physically based material. */
#include "render/kernels/cursor.h"

/* Any smoother, and a lamp would have no highlight. */
#define SMOOTHEST 0.045F

/* Never zero, so that a vector of no length stays as it is. */
INLINE vf length_of(vf square)
{
    return square_root(maximum(square, splat(0x1p-126F)));
}

INLINE v3 across_normal(v3 vector, v3 normal)
{
    return subtract3(vector, scale3(normal, dot3(vector, normal)));
}

/* The ways in which a map's U and V rise, and a factor for both, which may turn them over. */
typedef struct {
    _Alignas(64) batch_vectors axes[2];
    float signs[SHADED_TOGETHER], squares[2][SHADED_TOGETHER];
} tangent_frames;

/* From the slopes of U and V, and of the surface. A step across the screen moves a point along that
 * axis, and along its ray by what it comes nearer. */
INLINE void frames_from_slopes(cursor here, const mr_fetch *fetch, const float *rays,
                               tangent_frames *frames)
{
    const mr_projection lens = here.tile->frame->projection;
    const ptrdiff_t field = here.program->coordinates[fetch->uv_set].field,
                    handedness = here.program->handedness_field;
    const bool is_placed = fetch->is_placed;
    for (here.at = 0; here.at < here.count; here.at += W) {
        const vf per_slope =
            lens.perspective ? lens.scale[0] / field_at(&here, MR_FIELD_Q) : splat(lens.scale[0]);
        vf away[2], u[2], v[2];
        UNROLLED for (int axis = 0; axis < 2; axis++)
        {
            away[axis] = slope_at(&here, MR_FIELD_Q, axis) * per_slope;
            const vf own[2] = {slope_at(&here, field, axis), slope_at(&here, field + 1, axis)};
            u[axis] =
                is_placed ? fetch->matrix[0][0] * own[0] + fetch->matrix[0][1] * own[1] : own[0];
            v[axis] =
                is_placed ? fetch->matrix[1][0] * own[0] + fetch->matrix[1][1] * own[1] : own[1];
        }
        const vf area = u[0] * v[1] - u[1] * v[0];
        store_int(&frames->signs[here.at],
                  ((vi)field_at(&here, handedness) ^ ((vi)area & INT32_MIN)) &
                      (absolute(area) > 0));
        const vf x = load(rays + here.at), y = load(rays + SHADED_TOGETHER + here.at);
        const vf nearer[2] = {away[1] * v[0] - away[0] * v[1], away[0] * u[1] - away[1] * u[0]};
        put_vector(&here, frames->axes[0][0],
                   (v3){x * nearer[0] + v[1], y * nearer[0] + v[0], nearer[0]});
        put_vector(&here, frames->axes[1][0],
                   (v3){x * nearer[1] - u[1], y * nearer[1] - u[0], nearer[1]});
    }
}

/* Half of what a normal map's texel gives along one axis. */
INLINE vf tilt_at(const cursor *here, const float *texels, ptrdiff_t axis)
{
    return load(texels + axis * SHADED_TOGETHER + here->at) - 0.5F;
}

INLINE void bend_by_slopes(cursor here, mr_map_role role, float scale, const float *rays,
                           const float *normals, float *bent)
{
    const float *texels = texels_of(&here, role, 0);
    tangent_frames frames;
    frames_from_slopes(here, &here.plan->fetches[here.plan->fetch_of[role]], rays, &frames);
    for (here.at = 0; here.at < here.count; here.at += W) {
        const v3 normal = vector_at(&here, normals);
        UNROLLED for (int axis = 0; axis < 2; axis++)
        {
            const v3 way = across_normal(vector_at(&here, frames.axes[axis][0]), normal);
            put_vector(&here, frames.axes[axis][0], way);
            store(&frames.squares[axis][here.at], dot3(way, way));
        }
    }
    for (here.at = 0; here.at < here.count; here.at += W) {
        const vf factor = scale * load(&frames.signs[here.at]);
        v3 sum = scale3(vector_at(&here, normals), tilt_at(&here, texels, 2));
        UNROLLED for (int axis = 0; axis < 2; axis++) sum =
            add3(sum, scale3(vector_at(&here, frames.axes[axis][0]),
                             tilt_at(&here, texels, axis) * factor /
                                 length_of(load(&frames.squares[axis][here.at]))));
        put_vector(&here, bent, sum);
    }
}

INLINE void bend_by_tangents(cursor here, mr_map_role role, float scale, const float *normals,
                             float *bent)
{
    const float *texels = texels_of(&here, role, 0);
    const ptrdiff_t tangent = here.program->tangent_field,
                    handedness = here.program->handedness_field;
    for (here.at = 0; here.at < here.count; here.at += W) {
        const v3 normal = vector_at(&here, normals),
                 way = across_normal(vector_at(&here, here.tile->batch.fields[tangent]), normal);
        const v3 aside = add3(
            scale3(way, tilt_at(&here, texels, 0)),
            scale3(cross3(normal, way), tilt_at(&here, texels, 1) * field_at(&here, handedness)));
        put_vector(&here, bent,
                   add3(scale3(normal, tilt_at(&here, texels, 2)),
                        scale3(aside, scale / length_of(dot3(way, way)))));
    }
}

/* From the base's normals, which must not be mapped yet. */
static void map_normals(tile_state *tile, const mr_program *program, mr_map_role role, float scale,
                        const float *rays, float *to)
{
    cursor here = cursor_of(tile, program);
    if (program->tangent_field == MR_NONE)
        bend_by_slopes(here, role, scale, rays, tile->surface.base.normal[0], to);
    else
        bend_by_tangents(here, role, scale, tile->surface.base.normal[0], to);
    for (here.at = 0; here.at < here.count; here.at += W)
        put_vector(&here, to, normalize3(vector_at(&here, to)));
}

/* A surface that curves within a pixel is rougher by as much, which keeps it from sparkling. */
INLINE void find_roughness(cursor here, float factor, mr_map_role role, struct lobe *lobe)
{
    const ptrdiff_t normal = here.program->normal_field;
    const bool is_inverted = here.plan->values.maps[role].is_inverted;
    const number_source source = numbers_of(&here, is_inverted ? 1 - factor : factor, role);
    for (here.at = 0; here.at < here.count; here.at += W) {
        vf most = splat(0);
        UNROLLED for (int at = 0; at < 6; at++) most =
            maximum(absolute(slope_at(&here, normal + at / 2, at % 2)), most);
        const vf own = is_inverted ? 1 - number_at(&here, source) : number_at(&here, source);
        store(&lobe->roughness[here.at],
              minimum(maximum(own, splat(SMOOTHEST)) + most * (float)MR_SUBPIXELS, splat(1)));
    }
}

void find_lobes(tile_state *tile, const mr_program *program)
{
    surface_batch *surface = &tile->surface;
    const mr_projection lens = tile->frame->projection;
    const mr_pbr *values = &program->surface->values;
    const ptrdiff_t normal = program->normal_field;
    cursor here = cursor_of(tile, program);
    _Alignas(64) float rays[2 * SHADED_TOGETHER]; /* back to the eye: X and then Y, for a Z of 1 */
    const float spread[2] = {lens.perspective ? 1 / lens.scale[0] : 0,
                             lens.perspective ? 1 / lens.scale[1] : 0};
    for (here.at = 0; here.at < here.count; here.at += W) {
        const vf x = (lens.center[0] - field_at(&here, MR_FIELD_X)) * spread[0],
                 y = (lens.center[1] - field_at(&here, MR_FIELD_Y)) * spread[1];
        const vf shrink = 1 / square_root(x * x + y * y + 1);
        store(rays + here.at, x);
        store(rays + SHADED_TOGETHER + here.at, y);
        put_vector(&here, surface->eye[0], (v3){x * shrink, y * shrink, shrink});
        put_vector(&here, surface->base.normal[0],
                   normalize3(vector_at(&here, here.tile->batch.fields[normal])));
    }
    find_roughness(here, values->roughness, MR_ROUGHNESS_MAP, &surface->base);
    if (here.plan->has_coat) {
        find_roughness(here, values->coat_roughness, MR_COAT_ROUGHNESS_MAP, &surface->coat);
        if (mr_has_map(here.plan, MR_COAT_NORMAL_MAP))
            map_normals(tile, program, MR_COAT_NORMAL_MAP, values->coat_normal_scale, rays,
                        surface->coat.normal[0]);
        else
            memcpy(surface->coat.normal, surface->base.normal, sizeof surface->coat.normal);
    }
    if (mr_has_map(here.plan, MR_NORMAL_MAP))
        map_normals(tile, program, MR_NORMAL_MAP, values->normal_scale, rays,
                    surface->base.normal[0]);
}
