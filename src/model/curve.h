/* Keyed curves of one number. */
#ifndef MR_MODEL_CURVE_H
#define MR_MODEL_CURVE_H

#include "base/memory.h"

typedef enum { MR_STEP, MR_LINEAR, MR_HERMITE, MR_INTERPOLATION_COUNT } mr_interpolation;

typedef struct {
    float frame, value;
    float in_slope, out_slope; /* value per frame */
} mr_key;

typedef struct {
    mr_interpolation interpolation;
    mr_key *keys; /* at least one, in order of frame */
    int key_count;
} mr_segment;

/* What a curve does outside its frames. The console repeats with an offset as it repeats. */
typedef enum { MR_HOLD, MR_REPEAT, MR_MIRROR, MR_REPEAT_WITH_OFFSET, MR_BEYOND_COUNT } mr_beyond;

typedef struct {
    float start, end;
    mr_segment *segments; /* in order of their first keys */
    int segment_count;
    mr_beyond before, after;
} mr_curve;

/* Of one segment, whose keys are zeroed. These are NULL if memory is short. */
mr_curve *mr_new_curve(mr_arena *arena, mr_interpolation interpolation, int key_count);
const mr_curve *mr_constant_curve(mr_arena *arena, float value);

static inline bool mr_curve_is_constant(const mr_curve *curve)
{
    return curve->segment_count == 1 && curve->segments->key_count == 1;
}

/* Within its frames, holds the nearest key outside the keys; 0 for a curve with none. */
float mr_curve_value(const mr_curve *curve, float frame);

/* Linear or Hermite, for keys on different frames. */
float mr_between_keys(mr_interpolation interpolation, const mr_key *from, const mr_key *to,
                      float frame);

#endif
