/* Multiplies out a node's list of transforms. It works in doubles, since a pivot's two translations
 * must cancel so well that tracing finds no motion in what is left. */
#include "formats/dae/motion.h"

/* Files give matrices to as few as four places, so less shear than this is only their rounding. */
#define ROUNDING 1e-3

static const mr_dae_affine identity = {{0}, {0, 0, 0, 1}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double result[3])
{
    for (int at = 0; at < 3; at++)
        result[at] = a[(at + 1) % 3] * b[(at + 2) % 3] - a[(at + 2) % 3] * b[(at + 1) % 3];
}

static bool normalize(double *vector, int count)
{
    double length = 0;
    for (int at = 0; at < count; at++)
        length += vector[at] * vector[at];
    length = sqrt(length);
    for (int at = 0; length > 0 && at < count; at++)
        vector[at] /= length;
    return length > 0;
}

static void matrix_of_turn(const double q[4], double m[3][3])
{
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        m[a][a] = 1 - 2 * (q[b] * q[b] + q[c] * q[c]);
        m[a][b] = 2 * (q[a] * q[b] - q[c] * q[3]);
        m[b][a] = 2 * (q[a] * q[b] + q[c] * q[3]);
    }
}

/* a = a * b */
static void multiply(double a[3][3], double b[3][3])
{
    for (int row = 0; row < 3; row++) {
        const double was[3] = {a[row][0], a[row][1], a[row][2]};
        for (int at = 0; at < 3; at++)
            a[row][at] = was[0] * b[0][at] + was[1] * b[1][at] + was[2] * b[2][at];
    }
}

static void multiply_turns(double a[4], const double b[4])
{
    double across[3], w = a[3] * b[3] - dot(a, b);
    cross(a, b, across);
    for (int at = 0; at < 3; at++)
        a[at] = a[3] * b[at] + b[3] * a[at] + across[at];
    a[3] = w;
}

/* A value that overflows is kept finite, for the checks that follow the reading to report. */
static float narrowed(double value)
{
    return isnan(value) ? 0 : (float)MR_CLAMP(value, -FLT_MAX, FLT_MAX);
}

static mr_dae_affine split_matrix(const double by_rows[12])
{
    mr_dae_affine result = {{by_rows[3], by_rows[7], by_rows[11]}};
    mat4s matrix = glms_mat4_identity();
    double given[3][3];
    for (int at = 0; at < 9; at++)
        matrix.raw[at % 3][at / 3] = narrowed(given[at / 3][at % 3] = by_rows[at / 3 * 4 + at % 3]);
    mr_dae_parts parts;
    mr_decompose(&matrix, &parts.translation, &parts.rotation, &parts.scale);
    vec4s turn = mr_quaternion_from_rotation(parts.rotation);
    double back[4] = {-turn.x, -turn.y, -turn.z, turn.w};
    if (!normalize(back, 4))
        memcpy(back, identity.rotation, sizeof back);
    for (int at = 0; at < 4; at++)
        result.rotation[at] = at < 3 ? -back[at] : back[at];
    matrix_of_turn(back, result.stretch);
    multiply(result.stretch, given);
    return result;
}

/* The eye, the point of interest, and up. */
static mr_dae_affine look_at(const double n[9])
{
    double x[3], y[3], z[3] = {n[0] - n[3], n[1] - n[4], n[2] - n[5]};
    normalize(z, 3);
    cross(n + 6, z, x);
    if (!normalize(x, 3))
        return split_matrix((const double[]){1, 0, 0, n[0], 0, 1, 0, n[1], 0, 0, 1, n[2]});
    cross(z, x, y);
    return split_matrix(
        (const double[]){x[0], y[0], z[0], n[0], x[1], y[1], z[1], n[1], x[2], y[2], z[2], n[2]});
}

/* As in RenderMan: points slide along the second axis, so that the first turns by the angle. */
static mr_dae_affine skew(const double n[7])
{
    mr_dae_affine result = identity;
    double along[3] = {n[4], n[5], n[6]}, across[3];
    normalize(along, 3);
    double lean = dot(n + 1, along);
    for (int at = 0; at < 3; at++)
        across[at] = n[1 + at] - lean * along[at];
    if (!normalize(across, 3))
        return result;
    lean /= dot(n + 1, across);
    double slide = tan(atan(lean) + n[0] * MR_RADIANS_PER_DEGREE) - lean;
    for (int at = 0; at < 9; at++)
        result.stretch[at / 3][at % 3] += slide * along[at / 3] * across[at % 3];
    return result;
}

static mr_dae_affine rotate(const double n[4])
{
    mr_dae_affine result = identity;
    double axis[3] = {n[0], n[1], n[2]}, half = n[3] * MR_RADIANS_PER_DEGREE / 2;
    if (half == 0 || !normalize(axis, 3))
        return result;
    for (int at = 0; at < 4; at++)
        result.rotation[at] = at < 3 ? axis[at] * sin(half) : cos(half);
    return result;
}

/* Blending the numbers of two matrices would shrink whatever turns between them. */
static mr_dae_affine blend(const mr_dae_affine *a, const mr_dae_affine *b, double share)
{
    mr_dae_affine result = *a;
    double cosine = dot(a->rotation, b->rotation) + a->rotation[3] * b->rotation[3],
           before = 1 - share, after = share;
    if (fabs(cosine) < 1 - 1e-9) {
        double angle = acos(fabs(cosine));
        before = sin(before * angle);
        after = sin(after * angle);
    }
    for (int at = 0; at < 4; at++)
        result.rotation[at] = before * a->rotation[at] + copysign(after, cosine) * b->rotation[at];
    normalize(result.rotation, 4);
    for (int row = 0; row < 3; row++) {
        result.translation[row] += share * (b->translation[row] - a->translation[row]);
        for (int at = 0; at < 3; at++)
            result.stretch[row][at] += share * (b->stretch[row][at] - a->stretch[row][at]);
    }
    return result;
}

static mr_dae_affine value_of(const mr_dae_step *step)
{
    const double *n = step->track->now + step->first;
    mr_dae_affine result = identity;
    switch (step->kind) {
    case MR_DAE_TRANSLATE:
        memcpy(result.translation, n, sizeof result.translation);
        return result;
    case MR_DAE_SCALE:
        for (int at = 0; at < 3; at++)
            result.stretch[at][at] = n[at];
        return result;
    case MR_DAE_ROTATE:
        return rotate(n);
    case MR_DAE_LOOKAT:
        return look_at(n);
    case MR_DAE_SKEW:
        return skew(n);
    default:
        return step->is_between ? blend(step->keys, step->keys + 1, step->share) : split_matrix(n);
    }
}

void mr_dae_rest(mr_dae_track *track)
{
    for (size_t at = 0; at < track->count; at++)
        track->now[at] = track->rest[at];
    for (mr_dae_step *step = track->first_step; step; step = step->next)
        step->is_between = false;
}

static void go_between(mr_dae_step *step, const mr_dae_curve *curve, const mr_dae_moment *moment)
{
    const float *key = curve->values + 16 * moment->key;
    for (size_t side = 0; step->split_key != key && side < 2; side++) {
        double numbers[12];
        for (size_t at = 0; at < 12; at++)
            numbers[at] = key[(moment->key + side < curve->count ? 16 * side : 0) + at];
        step->keys[side] = split_matrix(numbers);
    }
    step->split_key = key;
    step->share = moment->share;
    step->is_between = true;
}

void mr_dae_play(mr_dae_track *track, double time, bool just_before)
{
    mr_dae_rest(track);
    for (const mr_dae_channel *channel = track->first_channel; channel; channel = channel->next) {
        const mr_dae_curve *curve = channel->curve;
        mr_dae_step *step = channel->step;
        mr_dae_moment moment = mr_dae_locate(curve, time, just_before);
        if (step->keys && curve->width == 16 && step->driver_count == 1 && moment.laps == 0 &&
            moment.excess == 0 && curve->ways[moment.key] <= MR_DAE_STEP)
            go_between(step, curve, &moment);
        for (size_t at = 0; !step->is_between && at < curve->width; at++)
            track->now[step->first + channel->first + at] = mr_dae_curve_value(curve, &moment, at);
    }
}

mr_dae_product mr_dae_multiply(const mr_dae_track *track)
{
    mr_dae_product all = {{0}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0, 1}, {1, 1, 1}};
    for (const mr_dae_step *step = track->first_step; step; step = step->next) {
        mr_dae_affine own = value_of(step);
        double turn[3][3];
        for (int at = 0; at < 3; at++) {
            all.translation[at] += dot(all.linear[at], own.translation);
            all.scale[at] *= own.stretch[at][at];
        }
        multiply_turns(all.rotation, own.rotation);
        matrix_of_turn(own.rotation, turn);
        multiply(all.linear, turn);
        multiply(all.linear, own.stretch);
    }
    return all;
}

mat4s mr_dae_matrix_of(const mr_dae_product *product)
{
    mat4s matrix = glms_mat4_identity();
    for (int row = 0; row < 3; row++)
        for (int at = 0; at < 4; at++)
            matrix.raw[at][row] =
                narrowed(at < 3 ? product->linear[row][at] : product->translation[row]);
    return matrix;
}

mat3s mr_dae_rotation_of(const mr_dae_product *product)
{
    double turn[3][3];
    mat3s result;
    matrix_of_turn(product->rotation, turn);
    for (int at = 0; at < 9; at++)
        result.raw[at % 3][at / 3] =
            fabs(turn[at / 3][at % 3]) > 1e-15 ? (float)turn[at / 3][at % 3] : 0;
    return result;
}

void mr_dae_survey(mr_dae_track *track)
{
    mr_dae_product product = mr_dae_multiply(track);
    double turn[3][3];
    matrix_of_turn(product.rotation, turn);
    for (int at = 0; at < 9; at++) {
        double scale = product.scale[at % 3];
        track->is_tangled |= fabs(turn[at / 3][at % 3] * scale - product.linear[at / 3][at % 3]) >
                             ROUNDING * fabs(scale) + 1e-12;
    }
    mat4s matrix = mr_dae_matrix_of(&product);
    mr_dae_parts parts;
    track->shears |= track->is_tangled &&
                     !mr_decompose(&matrix, &parts.translation, &parts.rotation, &parts.scale);
}

mr_dae_parts mr_dae_parts_of(const mr_dae_track *track, mat3s inner)
{
    mr_dae_product product = mr_dae_multiply(track);
    mat4s matrix = mr_dae_matrix_of(&product);
    mr_dae_parts parts = {
        mr_column(&matrix, 3),
        mr_vec3(narrowed(product.scale[0]), narrowed(product.scale[1]), narrowed(product.scale[2])),
        mr_dae_rotation_of(&product), inner};
    if (track->shears)
        mr_split_shear(&matrix, &parts.translation, &parts.rotation, &parts.scale, &parts.inner);
    else if (track->is_tangled)
        mr_decompose(&matrix, &parts.translation, &parts.rotation, &parts.scale);
    return parts;
}
