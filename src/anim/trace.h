/* Keys for a motion that a file gives in other terms, such as pivots, layers or weighted Béziers.
 * They are right between frames too: steps or lines where those are exact, and otherwise as many
 * Hermite keys as the motion needs. */
#ifndef MR_ANIM_TRACE_H
#define MR_ANIM_TRACE_H

#include "model/curve.h"

typedef struct {
    /* Gives the value at that time, or with `just_before` its limit from the left. */
    void (*evaluate)(void *user, double seconds, bool just_before, double *value);
    void *user;
    int components;
    bool is_quaternion; /* of unit length, and of either sign */
    /* Rising from 0 to the end, with every moment at which it may jump or turn a corner. */
    const double *times;
    size_t time_count;
    double cost;   /* of one evaluation, in the units of the budget */
    bool is_scale; /* each component is kept to its own size, since a child may undo it */
} mr_motion;

/* A value that never changes gets one key. It spends `*budget`, and has no keys if that runs out or
 * memory is short. A value that is not finite is taken as 0. */
mr_segment mr_trace(mr_arena *arena, const mr_motion *motion, double *budget);

/* Sorts times, and drops repeats and those outside 0 to `end`. Both of those are added, for which
 * there must be room. Returns how many there are. */
size_t mr_tidy_times(double *times, size_t count, double end);

#endif
