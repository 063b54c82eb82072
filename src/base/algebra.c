#include "base/algebra.h"

/* The cosine of a right angle is 6e-17 in doubles; keep such dust out of matrices. */
static float swept(double value)
{
    return fabs(value) < 1e-15 ? 0 : (float)value;
}

mat3s mr_rotation_from_euler(double x, double y, double z)
{
    double sx = sin(x), cx = cos(x), sy = sin(y), cy = cos(y), sz = sin(z), cz = cos(z);
    return (mat3s){{
        {swept(cy * cz), swept(cy * sz), swept(-sy)},
        {swept(sx * sy * cz - cx * sz), swept(sx * sy * sz + cx * cz), swept(sx * cy)},
        {swept(cx * sy * cz + sx * sz), swept(cx * sy * sz - sx * cz), swept(cx * cy)},
    }};
}

mat3s mr_rotation_about(const double axis[3], double radians)
{
    double c = cos(radians), s = sin(radians);
    mat3s result;
    for (int column = 0; column < 3; column++) {
        int next = (column + 1) % 3, last = (column + 2) % 3;
        double along = (1 - c) * axis[column];
        result.raw[column][column] = swept(along * axis[column] + c);
        result.raw[column][next] = swept(along * axis[next] + s * axis[last]);
        result.raw[column][last] = swept(along * axis[last] - s * axis[next]);
    }
    return result;
}

mat4s mr_compose(vec3s translation, mat3s rotation, vec3s scale)
{
    mat4s result;
    for (int axis = 0; axis < 3; axis++)
        result.col[axis] = glms_vec4(glms_vec3_scale(rotation.col[axis], scale.raw[axis]), 0);
    result.col[3] = glms_vec4(translation, 1);
    return result;
}

/* In doubles, since the determinant of a scale of 1e-15 is too small for a float. */
static inline __attribute__((always_inline)) double cofactors(const mat4s *matrix,
                                                              double cofactor[3][3])
{
#pragma GCC unroll 3
    for (int column = 0; column < 3; column++) {
        const float *a = matrix->raw[(column + 1) % 3], *b = matrix->raw[(column + 2) % 3];
#pragma GCC unroll 3
        for (int row = 0; row < 3; row++) {
            int next = (row + 1) % 3, last = (row + 2) % 3;
            cofactor[column][row] = (double)a[next] * b[last] - (double)a[last] * b[next];
        }
    }
    const float *first = matrix->raw[0];
    return first[0] * cofactor[0][0] + first[1] * cofactor[0][1] + first[2] * cofactor[0][2];
}

bool mr_invert(const mat4s *matrix, mat4s *inverse)
{
    double cofactor[3][3], determinant = cofactors(matrix, cofactor);
    mat4s result = glms_mat4_identity();
    bool finite = determinant != 0;
    for (int row = 0; row < 3 && finite; row++) {
        double moved = 0;
        for (int column = 0; column < 3; column++) {
            result.raw[column][row] = (float)(cofactor[row][column] / determinant);
            moved += cofactor[row][column] / determinant * matrix->raw[3][column];
            finite = finite && isfinite(result.raw[column][row]);
        }
        result.raw[3][row] = (float)-moved;
        finite = finite && isfinite(result.raw[3][row]);
    }
    *inverse = finite ? result : glms_mat4_identity();
    return finite;
}

mat3s mr_normal_matrix(const mat4s *matrix)
{
    double cofactor[3][3], determinant = cofactors(matrix, cofactor), squares = 0;
#pragma GCC unroll 9
    for (int at = 0; at < 9; at++)
        squares += cofactor[at / 3][at % 3] * cofactor[at / 3][at % 3];
    double factor = squares > 0 ? (determinant < 0 ? -1 : 1) * sqrt(3 / squares) : 0;
    mat3s result;
#pragma GCC unroll 9
    for (int at = 0; at < 9; at++)
        result.raw[at / 3][at % 3] = (float)(cofactor[at / 3][at % 3] * factor);
    return result;
}

bool mr_mirrors(const mat4s *matrix)
{
    double cofactor[3][3];
    return cofactors(matrix, cofactor) < 0;
}

/* X is found from what Z and Y leave, so that it makes up for a Z that is ill-defined. */
vec3s mr_euler_from_rotation(mat3s rotation)
{
    float(*m)[3] = rotation.raw;
    double level = hypot((double)m[0][0], (double)m[0][1]);
    double z = level > 1e-6 ? atan2((double)m[0][1], (double)m[0][0]) : 0;
    double x = atan2(sin(z) * m[2][0] - cos(z) * m[2][1], cos(z) * m[1][1] - sin(z) * m[1][0]);
    return mr_vec3((float)x + 0, (float)atan2(-(double)m[0][2], level) + 0, (float)z + 0);
}

mat3s mr_rotation_from_quaternion(vec4s quaternion)
{
    return glms_quat_mat3(
        glms_quat_normalize((versors){{quaternion.x, quaternion.y, quaternion.z, quaternion.w}}));
}

/* cglm's own loses precision near a half turn. This starts from the largest component. */
vec4s mr_quaternion_from_rotation(mat3s rotation)
{
    float(*m)[3] = rotation.raw;
    const vec4s scaled[4] = {
        {{1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0],
          m[1][2] - m[2][1]}},
        {{m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1],
          m[2][0] - m[0][2]}},
        {{m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2],
          m[0][1] - m[1][0]}},
        {{m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0],
          1 + m[0][0] + m[1][1] + m[2][2]}},
    };
    int best = 3;
    for (int at = 0; at < 3; at++)
        best = scaled[at].raw[at] > scaled[best].raw[best] ? at : best;
    return glms_vec4_divs(scaled[best], glms_vec4_norm(scaled[best]));
}

vec3s mr_unit_across(vec3s v, vec3s axis)
{
    v = glms_vec3_normalize(v);
    v = glms_vec3_muladds(axis, -glms_vec3_dot(v, axis), v);
    if (glms_vec3_norm(v) < 1e-3F)
        v = glms_vec3_cross(axis, fabsf(axis.x) < 0.5F ? mr_vec3(1, 0, 0) : mr_vec3(0, 0, -1));
    return glms_vec3_normalize(v);
}

mat4s mr_with_axes(const mat4s *matrix, mat3s axes)
{
    vec3s lengths;
    for (int axis = 0; axis < 3; axis++)
        lengths.raw[axis] = glms_vec3_norm(mr_column(matrix, axis));
    return mr_compose(mr_column(matrix, 3), axes, lengths);
}

mat3s mr_rotation_facing(vec3s direction, vec3s up)
{
    float length = glms_vec3_norm(direction);
    vec3s back =
        length > 0 && isfinite(length) ? glms_vec3_divs(direction, -length) : mr_vec3(0, 0, 1);
    up = mr_unit_across(up, back);
    return (mat3s){.col = {glms_vec3_cross(up, back), up, back}};
}

bool mr_decompose(const mat4s *matrix, vec3s *translation, mat3s *rotation, vec3s *scale)
{
    vec3s units[3];
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        vec3s column = mr_column(matrix, axis);
        float length = hypotf(hypotf(column.x, column.y), column.z);
        scale->raw[axis] = axis == 0 && mr_mirrors(matrix) ? -length : length;
        units[axis] = length > 0 ? glms_vec3_divs(column, scale->raw[axis]) : column;
        longest = length > fabsf(scale->raw[longest]) ? axis : longest;
    }
    *translation = mr_column(matrix, 3);
    *rotation = glms_mat3_identity();
    int next = (longest + 1) % 3, last = (longest + 2) % 3;
    if (scale->raw[longest] == 0)
        return true;
    rotation->col[longest] = units[longest];
    rotation->col[next] = mr_unit_across(
        scale->raw[next] != 0 ? units[next] : glms_vec3_cross(units[last], units[longest]),
        units[longest]);
    rotation->col[last] = glms_vec3_cross(rotation->col[longest], rotation->col[next]);
    for (int axis = 0; axis < 3; axis++)
        if (scale->raw[axis] != 0 && glms_vec3_distance(units[axis], rotation->col[axis]) > 1e-3F)
            return false;
    return true;
}

static double column_product(const mat4s *matrix, int a, int b)
{
    const float *u = matrix->raw[a], *v = matrix->raw[b];
    return (double)u[0] * v[0] + (double)u[1] * v[1] + (double)u[2] * v[2];
}

static bool are_askew(const mat4s *matrix, int a, int b, double tolerance)
{
    return fabs(column_product(matrix, a, b)) >
           tolerance * sqrt(column_product(matrix, a, a) * column_product(matrix, b, b));
}

bool mr_shears(const mat4s *matrix)
{
    return are_askew(matrix, 0, 1, 1e-5) || are_askew(matrix, 1, 2, 1e-5) ||
           are_askew(matrix, 2, 0, 1e-5);
}

/* Jacobi's method: turns pairs of columns, by at most 45 degrees, until all are at right angles. */
void mr_split_shear(const mat4s *matrix, vec3s *translation, mat3s *rotation, vec3s *scale,
                    mat3s *inner)
{
    enum { MOST_TURNS = 36 };
    mat3s back =
        mr_rotation_from_quaternion(mr_quaternion_from_rotation(glms_mat3_transpose(*inner)));
    mat4s outer;
    for (int turn = 0, settled = 0; turn < MOST_TURNS && settled < 3; turn++) {
        int a = (turn + 1) % 3, b = (turn + 2) % 3;
        outer = glms_mat4_mul(*matrix, mr_compose(glms_vec3_zero(), back, glms_vec3_one()));
        settled = are_askew(&outer, a, b, 1e-6) ? 0 : settled + 1;
        if (settled)
            continue;
        double axis[3] = {0}, gap = column_product(&outer, a, a) - column_product(&outer, b, b);
        axis[turn % 3] = 1;
        double twice = atan2(2 * column_product(&outer, a, b) * (gap < 0 ? -1 : 1), fabs(gap));
        back = glms_mat3_mul(back, mr_rotation_about(axis, twice / 2));
    }
    mr_decompose(&outer, translation, rotation, scale);
    *inner = glms_mat3_transpose(back);
}

mat3s mr_unit_normal_matrix(const mat4s *matrix)
{
    mat3s normal = mr_normal_matrix(matrix);
    float sum = 0;
    for (int column = 0; column < 3; column++)
        sum += glms_vec3_norm(normal.col[column]);
    return sum > 0 ? glms_mat3_scale(normal, 3 / sum) : normal;
}
