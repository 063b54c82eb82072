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

/* By more than rounding. Exporters that bake a clip give keys to what stands still too. */
bool mr_curve_changes(const mr_curve *curve);

/* A switch that is on while both are. Each is one segment of steps. */
mr_curve mr_both_switches(mr_arena *arena, const mr_segment *a, const mr_segment *b);

#endif
