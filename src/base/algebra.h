/* Vectors and matrices, from cglm. Matrices act on column vectors, are stored by column, and are
 * named for the spaces that they join: a_from_c = a_from_b * b_from_c. */
#ifndef MR_BASE_ALGEBRA_H
#define MR_BASE_ALGEBRA_H

/* cglm's vector code sums in another order for each instruction set, and fuses on some, which would
 * change pixels. So it is shown none; nor may the alignment of its types depend on one. */
#define CGLM_ALL_UNALIGNED
#include <stdlib.h>

#include "base/maths.h"

#pragma push_macro("__SSE__")
#undef __SSE__
#pragma push_macro("__SSE2__")
#undef __SSE2__
#pragma push_macro("__AVX__")
#undef __AVX__
#pragma push_macro("__ARM_NEON")
#undef __ARM_NEON
#pragma push_macro("__ARM_NEON_FP")
#undef __ARM_NEON_FP
#pragma push_macro("__SSE3__")
#undef __SSE3__
#pragma push_macro("__SSE4_1__")
#undef __SSE4_1__
#pragma push_macro("__SSE4_2__")
#undef __SSE4_2__

#include <cglm/struct/mat3.h>
#include <cglm/struct/mat4.h>
#include <cglm/struct/quat.h>
#include <cglm/struct/vec3.h>
#include <cglm/struct/vec4.h>

#pragma pop_macro("__SSE__")
#pragma pop_macro("__SSE2__")
#pragma pop_macro("__AVX__")
#pragma pop_macro("__ARM_NEON")
#pragma pop_macro("__ARM_NEON_FP")
#pragma pop_macro("__SSE3__")
#pragma pop_macro("__SSE4_1__")
#pragma pop_macro("__SSE4_2__")

#include "base/common.h"

#define MR_RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

static inline vec3s mr_vec3(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

static inline vec3s mr_narrow(const double v[3])
{
    return mr_vec3((float)v[0], (float)v[1], (float)v[2]);
}

static inline vec3s mr_column(const mat4s *matrix, int column)
{
    return glms_vec3(matrix->col[column]);
}

/* Not cglm's, whose order of sums varies with the processor. */
static inline vec3s mr_transform_direction(const mat4s *matrix, vec3s v)
{
    vec3s sum = glms_vec3_scale(mr_column(matrix, 0), v.x);
    sum = glms_vec3_add(sum, glms_vec3_scale(mr_column(matrix, 1), v.y));
    return glms_vec3_add(sum, glms_vec3_scale(mr_column(matrix, 2), v.z));
}

static inline vec3s mr_transform_point(const mat4s *matrix, vec3s point)
{
    return glms_vec3_add(mr_transform_direction(matrix, point), mr_column(matrix, 3));
}

static inline bool mr_is_finite(vec3s v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* The largest float is printed as a number a little above it, which rounds back to it. */
static inline bool mr_fits_float(double number)
{
    return fabs(number) < 0x1.FFFFFFp127;
}

static inline bool mr_are_finite(const float *numbers, size_t count)
{
    bool finite = true;
    for (size_t at = 0; at < count; at++)
        finite &= isfinite(numbers[at]) != 0;
    return finite;
}

/* Rz * Ry * Rx. In double precision, so that a right angle given in degrees comes out exact. */
mat3s mr_rotation_from_euler(double x, double y, double z);

/* Anticlockwise about an axis of unit length, and as exact. */
mat3s mr_rotation_about(const double axis[3], double radians);

/* The angles for that; where several will do, those with no turn about Z. */
vec3s mr_euler_from_rotation(mat3s rotation);

/* (x, y, z, w), of any length. */
mat3s mr_rotation_from_quaternion(vec4s quaternion);
vec4s mr_quaternion_from_rotation(mat3s rotation);

/* Translation * rotation * scale. */
mat4s mr_compose(vec3s translation, mat3s rotation, vec3s scale);

/* The reverse; a mirror goes into the X scale. False if shear had to be left out. */
bool mr_decompose(const mat4s *matrix, vec3s *translation, mat3s *rotation, vec3s *scale);

/* Keeps the matrix's position and the lengths of its axes, as a billboard does. */
mat4s mr_with_axes(const mat4s *matrix, mat3s axes);
/* Any affine matrix is translation * rotation * scale * *inner, where *inner only turns. It starts
 * from the given *inner and moves it as little as it can, so that similar matrices split alike. */
void mr_split_shear(const mat4s *matrix, vec3s *translation, mat3s *rotation, vec3s *scale,
                    mat3s *inner);
bool mr_shears(const mat4s *matrix);

/* The part of `v` at right angles to a unit axis, as a unit vector; any such if there is none. */
vec3s mr_unit_across(vec3s v, vec3s axis);
/* It turns -Z that way, if that is a direction, and +Y as near to `up` as it can. */
mat3s mr_rotation_facing(vec3s direction, vec3s up);

bool mr_mirrors(const mat4s *matrix);

/* False if the affine matrix is singular; *inverse is then the identity. Works at any scale. */
bool mr_invert(const mat4s *matrix, mat4s *inverse);

/* What normals go through: the inverse transpose, up to a positive factor. It exists for a
 * matrix that flattens, too. */
mat3s mr_normal_matrix(const mat4s *matrix);
/* The same, scaled to keep their lengths as nearly as it can. */
mat3s mr_unit_normal_matrix(const mat4s *matrix);

typedef struct {
    vec3s min, max;
} mr_box;

static inline mr_box mr_empty_box(void)
{
    return (mr_box){glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY)};
}

static inline bool mr_box_is_empty(const mr_box *box)
{
    return box->min.x > box->max.x;
}

static inline void mr_box_add(mr_box *box, vec3s point)
{
    box->min = mr_vec3(MR_MIN(box->min.x, point.x), MR_MIN(box->min.y, point.y),
                       MR_MIN(box->min.z, point.z));
    box->max = mr_vec3(MR_MAX(box->max.x, point.x), MR_MAX(box->max.y, point.y),
                       MR_MAX(box->max.z, point.z));
}

#endif
