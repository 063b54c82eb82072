/* Curves that are made from others. Where memory is short, the arena says so. */
#ifndef MR_ANIM_CURVES_H
#define MR_ANIM_CURVES_H

#include "base/algebra.h"
#include "model/curve.h"

/* A copy that shares nothing, with its times and its values multiplied. */
mr_curve mr_scaled_curve(mr_arena *arena, mr_curve curve, float time_factor, float value_factor);
/* The same, in which that time becomes 0. */
mr_curve mr_curve_from(mr_arena *arena, mr_curve curve, float time);
/* The same, with each value of up to four components taken through the matrix. */
mr_curve mr_mapped_curve(mr_arena *arena, mr_curve curve, mat4s matrix);

mr_curve mr_curve_of_component(mr_arena *arena, mr_curve curve, int component);

/* Of one number. It plays alike, with steps or else with a spline. */
mr_curve mr_curve_of_one_segment(mr_arena *arena, mr_curve curve);

/* For a curve that chooses among `count` items, once those begin at `first` of a longer list. A key
 * that chose none of them still does. */
mr_curve mr_shifted_choices(mr_arena *arena, mr_curve curve, int count, int first);

/* The curve must not be empty. */
static inline float mr_last_key_time(const mr_curve *curve)
{
    const mr_segment *last = &curve->segments[curve->segment_count - 1];
    return last->times[last->key_count - 1];
}

/* By more than rounding. Exporters that bake a clip give keys to what stands still too. */
bool mr_curve_changes(const mr_curve *curve);

/* A switch that is on while both are. Each is one segment of steps. */
mr_curve mr_both_switches(mr_arena *arena, const mr_segment *a, const mr_segment *b);

#endif
