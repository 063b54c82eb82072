#include "formats/fbx/rotations.h"

/* The first acts first. */
static const int *axes_of(int order)
{
    static const int axes[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    return axes[order >= 0 && order < MR_COUNT(axes) ? order : MR_FBX_XYZ];
}

mr_fbx_turn mr_fbx_join_turns(mr_fbx_turn a, mr_fbx_turn b)
{
    const double *p = a.raw, *q = b.raw;
    return (mr_fbx_turn){{p[3] * q[0] + p[0] * q[3] + p[1] * q[2] - p[2] * q[1],
                          p[3] * q[1] + p[1] * q[3] + p[2] * q[0] - p[0] * q[2],
                          p[3] * q[2] + p[2] * q[3] + p[0] * q[1] - p[1] * q[0],
                          p[3] * q[3] - p[0] * q[0] - p[1] * q[1] - p[2] * q[2]}};
}

mr_fbx_turn mr_fbx_inverse_turn(mr_fbx_turn turn)
{
    return (mr_fbx_turn){{-turn.raw[0], -turn.raw[1], -turn.raw[2], turn.raw[3]}};
}

mr_fbx_turn mr_fbx_turn_from_euler(const double degrees[3], int order)
{
    mr_fbx_turn turn = MR_FBX_NO_TURN;
    for (const int *axis = axes_of(order); axis < axes_of(order) + 3; axis++) {
        double half = degrees[*axis] * (MR_RADIANS_PER_DEGREE / 2);
        if (half == 0)
            continue;
        mr_fbx_turn about = {{0, 0, 0, cos(half)}};
        about.raw[*axis] = sin(half);
        turn = mr_fbx_join_turns(about, turn);
    }
    return turn;
}

void mr_fbx_turn_vector(mr_fbx_turn turn, double vector[3])
{
    mr_fbx_turn turned = mr_fbx_join_turns(
        mr_fbx_join_turns(turn, (mr_fbx_turn){{vector[0], vector[1], vector[2], 0}}),
        mr_fbx_inverse_turn(turn));
    memcpy(vector, turned.raw, sizeof(double[3]));
}

void mr_fbx_euler_from_turn(mr_fbx_turn turn, int order, double degrees[3])
{
    int i = axes_of(order)[0], j = axes_of(order)[1], k = axes_of(order)[2];
    double columns[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, sign = (i + 1) % 3 == j ? 1 : -1;
    for (int at = 0; at < 3; at++)
        mr_fbx_turn_vector(turn, columns[at]);
    double across = hypot(columns[i][i], columns[i][j]);
    bool is_locked = across < 1e-8;
    degrees[i] = is_locked ? atan2(-sign * columns[k][j], columns[j][j])
                           : atan2(sign * columns[j][k], columns[k][k]);
    degrees[j] = atan2(-sign * columns[i][k], across);
    degrees[k] = is_locked ? 0 : atan2(sign * columns[i][j], columns[i][i]);
    for (int at = 0; at < 3; at++)
        degrees[at] = degrees[at] / MR_RADIANS_PER_DEGREE + 0;
}

mr_fbx_turn mr_fbx_mix_turns(mr_fbx_turn from, mr_fbx_turn to, double share)
{
    mr_fbx_turn step = mr_fbx_join_turns(mr_fbx_inverse_turn(from), to);
    double sine = hypot(hypot(step.raw[0], step.raw[1]), step.raw[2]),
           half = atan2(sine, fabs(step.raw[3])) * share;
    for (int at = 0; at < 3 && sine > 0; at++)
        step.raw[at] *= (step.raw[3] < 0 ? -1 : 1) * sin(half) / sine;
    step.raw[3] = cos(half);
    return mr_fbx_join_turns(from, step);
}
