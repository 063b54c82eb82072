/* Curves that are made from others. Where memory is short, the arena says so. */
#ifndef MR_ANIM_CURVES_H
#define MR_ANIM_CURVES_H

#include "model/curve.h"

/* A copy that shares nothing, with its times and its values multiplied. */
mr_curve mr_scaled_curve(mr_arena *arena, mr_curve curve, float time_factor, float value_factor);

mr_curve mr_curve_of_component(mr_arena *arena, mr_curve curve, int component);

#endif
