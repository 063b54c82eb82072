/* Animation clips: tracks of keys, each for one property of one bone. */
#ifndef MR_MODEL_CLIP_H
#define MR_MODEL_CLIP_H

#include "model/member.h"

typedef enum {
    MR_ANIMATES_TRANSLATION,
    MR_ANIMATES_ROTATION, /* a quaternion: x, y, z, w */
    MR_ANIMATES_SCALE,
    MR_ANIMATES_WEIGHTS, /* as many as the bone has */
    MR_PROPERTY_COUNT
} mr_property;

typedef struct {
    int bone;
    mr_property property;
    mr_interpolation interpolation;
    int components, key_count; /* at least one key */
    const float *times;        /* seconds, never falling */
    /* A Hermite key is three values: its slope in (per second), itself, and its slope out. */
    const float *values;
} mr_track;

typedef struct {
    const char *name;
    float seconds;
    const mr_track *tracks;
    int track_count;
    /* A clip from the console has these in place of tracks. */
    mr_clip_member *members;
    int member_count;
    mr_clip_part parts[MR_PART_COUNT];
} mr_clip;

static inline int mr_first_curve_of(mr_property property)
{
    return property == MR_ANIMATES_TRANSLATION ? MR_CURVE_TRANSLATION
           : property == MR_ANIMATES_ROTATION  ? MR_CURVE_ROTATION
                                               : MR_CURVE_SCALE;
}

/* Of any property but weights. */
static inline int mr_components_of(mr_property property)
{
    return property == MR_ANIMATES_ROTATION ? 4 : 3;
}

static inline size_t mr_track_value_count(const mr_track *track)
{
    return (size_t)track->key_count * (size_t)track->components *
           (track->interpolation == MR_HERMITE ? 3 : 1);
}

/* Holds the nearest key outside the keys. A rotation takes the shorter arc, and may not be of unit
 * length. */
void mr_sample_track(const mr_track *track, float seconds, float *value);

#endif
