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

mat4s mr_compose(vec3s translation, mat3s rotation, vec3s scale)
{
    mat4s result;
    for (int axis = 0; axis < 3; axis++)
        result.col[axis] = glms_vec4(glms_vec3_scale(rotation.col[axis], scale.raw[axis]), 0);
    result.col[3] = glms_vec4(translation, 1);
    return result;
}

/* In doubles, since the determinant of a scale of 1e-15 is too small for a float. */
static double cofactors(const mat4s *matrix, double cofactor[3][3])
{
    for (int column = 0; column < 3; column++) {
        const float *a = matrix->raw[(column + 1) % 3], *b = matrix->raw[(column + 2) % 3];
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
    for (int at = 0; at < 9; at++)
        squares += cofactor[at / 3][at % 3] * cofactor[at / 3][at % 3];
    double factor = squares > 0 ? (determinant < 0 ? -1 : 1) * sqrt(3 / squares) : 0;
    mat3s result;
    for (int at = 0; at < 9; at++)
        result.raw[at / 3][at % 3] = (float)(cofactor[at / 3][at % 3] * factor);
    return result;
}
