#include "anim/trace.h"

#include <float.h>
#include <stdlib.h>

#include "base/maths.h"
#include "base/sort.h"

/* As a share of the largest value; a few times the rounding of a float. */
#define TOLERANCE 2e-6

/* Where a piece is tested. They are uneven, so that whole turns between two keys cannot hide. */
static const double probes[] = {0.1459, 0.5, 0.8717};

typedef struct {
    mr_arena *arena;
    const mr_motion *motion;
    size_t n;
    double *budget, tolerance;
    double
        *sides;   /* for each of the motion's times, the value just before it and the value at it */
    double *work; /* three values */
    float *times, *values;
    int count;
} tracer;

static bool is_going(const tracer *state)
{
    return *state->budget >= 0 && mr_arena_state(state->arena) == MR_MEMORY_FINE;
}

static void turn_toward(const tracer *state, const double *near, double *value)
{
    double cosine = 0;
    for (size_t at = 0; state->motion->is_quaternion && near && at < 4; at++)
        cosine += near[at] * value[at];
    for (size_t at = 0; cosine < 0 && at < 4; at++)
        value[at] = -value[at];
}

static void evaluate(tracer *state, double time, bool just_before, const double *near,
                     double *value)
{
    *state->budget -= state->motion->cost;
    state->motion->evaluate(state->motion->user, time, just_before, value);
    for (size_t at = 0; at < state->n; at++)
        value[at] = fabs(value[at]) < 1e30 ? value[at] : 0;
    turn_toward(state, near, value);
}

/* For one component, between those two values. */
static double allowed_error(const tracer *state, double from, double to)
{
    return state->motion->is_scale
               ? TOLERANCE * MR_MAX(MR_MAX(fabs(from), fabs(to)), state->tolerance)
               : state->tolerance;
}

static bool are_close_between(const tracer *state, const double *a, const double *b,
                              const double *from, const double *to)
{
    for (size_t at = 0; at < state->n; at++)
        if (fabs(a[at] - b[at]) > allowed_error(state, from[at], to[at]))
            return false;
    return true;
}

static bool are_close(const tracer *state, const double *a, const double *b)
{
    return are_close_between(state, a, b, a, b);
}

static double *side(const tracer *state, size_t time, bool just_before)
{
    return state->sides + (2 * time + !just_before) * state->n;
}

static void take_sides(tracer *state)
{
    const mr_motion *motion = state->motion;
    double largest = 0;
    for (size_t at = 0; at < 2 * motion->time_count && is_going(state); at++) {
        double *value = state->sides + at * state->n;
        evaluate(state, motion->times[at / 2], at && at % 2 == 0, at ? value - state->n : NULL,
                 value);
        for (size_t k = 0; k < state->n; k++)
            largest = MR_MAX(largest, fabs(value[k]));
    }
    state->tolerance = TOLERANCE * MR_MAX(largest, 1e-6);
}

static void mix(const tracer *state, const double *from, const double *to, double share,
                double *value)
{
    double before = 1 - share, after = share, cosine = 0;
    for (size_t at = 0; state->motion->is_quaternion && at < 4; at++)
        cosine += from[at] * to[at];
    if (state->motion->is_quaternion && cosine < 1 - 1e-9) {
        double angle = acos(MR_MAX(cosine, 0));
        before = sin(before * angle) / sin(angle);
        after = sin(after * angle) / sin(angle);
    }
    for (size_t at = 0; at < state->n; at++)
        value[at] = before * from[at] + after * to[at];
}

static mr_interpolation simplest_interpolation(tracer *state)
{
    const double *times = state->motion->times;
    double *expected = state->work, *found = expected + state->n;
    bool moves = false;
    for (size_t at = 1; at < state->motion->time_count && is_going(state); at++) {
        const double *from = side(state, at - 1, false), *to = side(state, at, true);
        moves |= !are_close(state, from, to);
        for (int probe = 0; probe < MR_COUNT(probes); probe += 2) {
            mix(state, from, to, probes[probe], expected);
            evaluate(state, times[at - 1] + probes[probe] * (times[at] - times[at - 1]), false,
                     expected, found);
            if (!are_close_between(state, expected, found, from, to))
                return MR_HERMITE;
        }
    }
    return moves ? MR_LINEAR : MR_STEP;
}

/* It takes the place of a key that a float cannot tell it from. Its slopes start as 0. */
static float *add_key(tracer *state, mr_interpolation how, float time, const double *value)
{
    size_t stride = (how == MR_HERMITE ? 3 : 1) * state->n;
    bool is_new = state->count == 0 || time > state->times[state->count - 1];
    size_t count = (size_t)state->count + is_new;
    if (count > INT32_MAX || !MR_RESERVE(state->arena, state->times, count) ||
        !MR_RESERVE(state->arena, state->values, count * stride))
        return NULL;
    float *key = state->values + (count - 1) * stride;
    if (is_new) {
        memset(key, 0, stride * sizeof *key);
        state->times[state->count++] = time;
    }
    for (size_t at = 0; at < state->n; at++)
        key[(stride - state->n) / 2 + at] = (float)value[at];
    return key;
}

/* The slopes of the cubic through the ends and the thirds, for the whole piece as the unit of time.
 * Returns whether that cubic is close enough. */
static bool fit_cubic(tracer *state, double start, double end, const double *from, double *to)
{
    double *out = state->work, *in = out + state->n, *found = in + state->n;
    evaluate(state, start + (end - start) / 3, false, from, out);
    evaluate(state, end - (end - start) / 3, false, out, in);
    turn_toward(state, in, to);
    for (size_t at = 0; at < state->n; at++) {
        double first = out[at] - from[at], second = in[at] - from[at], whole = to[at] - from[at];
        out[at] = 9 * first - 4.5 * second + whole;
        in[at] = 4.5 * first - 9 * second + 5.5 * whole;
    }
    for (int probe = 0; probe < MR_COUNT(probes); probe++) {
        double t = probes[probe];
        evaluate(state, start + t * (end - start), false, t < 0.5 ? from : to, found);
        for (size_t at = 0; at < state->n; at++) {
            double cubic = from[at] + (to[at] - from[at]) * t * t * (3 - 2 * t) +
                           t * (1 - t) * ((1 - t) * out[at] - t * in[at]);
            if (fabs(cubic - found[at]) >
                allowed_error(state, from[at], to[at]) + TOLERANCE * fabs(found[at]))
                return false;
        }
    }
    return true;
}

/* Adds the keys after that at `start`, halving each piece until a cubic fits it. */
static void add_cubics(tracer *state, double start, double end, double *from, const double *last)
{
    enum { MOST_HALVINGS = 20 };
    double ends[MOST_HALVINGS + 1] = {end}, *to = state->work + 3 * state->n;
    for (int depth = 0; depth >= 0 && is_going(state);) {
        if (depth)
            evaluate(state, ends[depth], true, from, to);
        else
            memcpy(to, last, state->n * sizeof *to);
        double middle = (float)((start + ends[depth]) / 2), span = ends[depth] - start;
        bool fits = fit_cubic(state, start, ends[depth], from, to);
        if (!fits && depth < MOST_HALVINGS && middle > start &&
            (float)middle < (float)ends[depth]) {
            ends[++depth] = middle;
            continue;
        }
        int before = state->count;
        float *key = add_key(state, MR_HERMITE, (float)ends[depth], to);
        for (size_t at = 0; key && fits && state->count > before && at < state->n; at++) {
            key[(ptrdiff_t)at - (ptrdiff_t)state->n] =
                (float)MR_CLAMP(state->work[at] / span, -FLT_MAX, FLT_MAX);
            key[at] = (float)MR_CLAMP(state->work[state->n + at] / span, -FLT_MAX, FLT_MAX);
        }
        memcpy(from, to, state->n * sizeof *to);
        start = ends[depth--];
    }
}

/* Other formats need times that differ, so what precedes a jump ends a moment before it. */
static void add_keys(tracer *state, mr_interpolation how)
{
    const mr_motion *motion = state->motion;
    double *latest = state->work + 4 * state->n;
    memcpy(latest, side(state, 0, false), state->n * sizeof *latest);
    add_key(state, how, 0, latest);
    for (size_t at = 1; at < motion->time_count && is_going(state); at++) {
        double *before = side(state, at, true), *after = side(state, at, false);
        float time = (float)motion->times[at];
        bool jumps = !are_close(state, before, after);
        bool rests =
            how != MR_HERMITE && are_close(state, latest, before) && !jumps &&
            (at + 1 == motion->time_count || are_close(state, latest, side(state, at + 1, true)));
        if (rests)
            continue;
        if (how == MR_HERMITE)
            add_cubics(state, motion->times[at - 1], motion->times[at], latest, before);
        if (how == MR_HERMITE && jumps && state->count > 1 &&
            nextafterf(time, 0) > state->times[state->count - 2])
            state->times[state->count - 1] = nextafterf(time, 0);
        if (how == MR_LINEAR && jumps)
            add_key(state, how, nextafterf(time, 0), before);
        if (how == MR_HERMITE)
            turn_toward(state, latest, after);
        memcpy(latest, after, state->n * sizeof *latest);
        if (how != MR_HERMITE || jumps)
            add_key(state, how, time, latest);
    }
}

mr_segment mr_trace(mr_arena *arena, const mr_motion *motion, double *budget)
{
    tracer state = {arena, motion, (size_t)motion->components};
    state.budget = budget;
    if (2 * (double)motion->time_count * motion->cost > *budget) {
        *budget = -1;
        return (mr_segment){0};
    }
    state.sides = mr_alloc(arena, 2 * motion->time_count, state.n * sizeof *state.sides);
    state.work = MR_NEW(arena, double, 5 * state.n);
    mr_interpolation how = MR_STEP;
    if (state.sides && state.work) {
        take_sides(&state);
        how = simplest_interpolation(&state);
        add_keys(&state, how);
    }
    mr_release(arena, state.sides);
    mr_release(arena, state.work);
    return is_going(&state)
               ? (mr_segment){how, motion->components, state.count, state.times, state.values}
               : (mr_segment){0};
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

size_t mr_tidy_times(double *times, size_t count, double end)
{
    size_t inside = 0, kept = 0;
    for (size_t at = 0; at < count; at++)
        if (times[at] > 0 && times[at] < end)
            times[inside++] = times[at];
    times[inside++] = 0;
    times[inside++] = end;
    mr_sort(times, inside, sizeof *times, compare_times);
    for (size_t at = 0; at < inside; at++)
        if (kept == 0 || times[at] > times[kept - 1])
            times[kept++] = times[at];
    return kept;
}
