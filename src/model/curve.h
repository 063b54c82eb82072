/* Keyed curves of one number or of several, for clips and for lookup tables. */
#ifndef MR_MODEL_CURVE_H
#define MR_MODEL_CURVE_H

#include "base/memory.h"

typedef enum { MR_STEP, MR_LINEAR, MR_HERMITE, MR_INTERPOLATION_COUNT } mr_interpolation;

/* A run of keys with one interpolation. Its arrays may be shared, and so never change. */
typedef struct {
    mr_interpolation interpolation;
    int components, key_count; /* at least one of each */
    const float *times;        /* never falling */
    /* A Hermite key is three values: its slope in, itself, and its slope out. */
    const float *values;
} mr_segment;

/* What a curve does outside its span. The console repeats with an offset as it repeats. */
typedef enum { MR_HOLD, MR_REPEAT, MR_MIRROR, MR_REPEAT_WITH_OFFSET, MR_BEYOND_COUNT } mr_beyond;

/* Zeroed is empty. */
typedef struct {
    float start, end;
    mr_segment *segments; /* in order of their first keys, and all with as many components */
    int segment_count;
    mr_beyond before, after;
} mr_curve;

/* A key of one number, as the console's files have it. */
typedef struct {
    float frame, value;
    float in_slope, out_slope; /* value per frame */
} mr_key;

static inline size_t mr_value_count(const mr_segment *segment)
{
    return (size_t)segment->key_count * (size_t)segment->components *
           (segment->interpolation == MR_HERMITE ? 3 : 1);
}

static inline int mr_curve_components(const mr_curve *curve)
{
    return curve->segment_count ? curve->segments->components : 0;
}

static inline bool mr_curve_is_constant(const mr_curve *curve)
{
    return curve->segment_count == 1 && curve->segments->key_count == 1;
}

/* Copies the keys. It has none if memory is short. */
mr_segment mr_segment_of(mr_arena *arena, mr_interpolation interpolation, const mr_key *keys,
                         int count);
mr_key mr_key_of(const mr_segment *segment, int index, int component);

/* These span their keys, and are empty if memory is short. */
mr_curve mr_curve_of(mr_arena *arena, mr_segment segment);
mr_curve mr_constant_curve(mr_arena *arena, float value);

/* Sets a value for each component. Within its span a curve holds the nearest key outside the keys.
 * With `is_quaternion` its straight lines are arcs, and the result may not be of unit length. */
void mr_sample_curve(const mr_curve *curve, float time, bool is_quaternion, float *values);
/* For a curve of one number; 0 for an empty one. */
float mr_curve_value(const mr_curve *curve, float time);

/* Along the shorter arc. */
void mr_slerp(const float from[4], const float to[4], double share, float value[4]);

#endif
