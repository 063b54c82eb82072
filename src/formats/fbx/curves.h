/* FBX's animation curves. Times are in ticks. */
#ifndef MR_FBX_CURVES_H
#define MR_FBX_CURVES_H

#include "formats/fbx/document.h"

enum {
    MR_FBX_CONSTANT = 0x2,
    MR_FBX_LINEAR = 0x4,
    MR_FBX_CUBIC = 0x8,
    MR_FBX_HOLDS_NEXT = 0x100, /* of a constant key */
    MR_FBX_TCB = 0x200,
    MR_FBX_USER_TANGENTS = 0x400,
    MR_FBX_CLAMPED = 0x1000,
    MR_FBX_TIME_INDEPENDENT = 0x2000,
    MR_FBX_NO_OVERSHOOT = 0x4000,
    MR_FBX_HAS_OUT_WEIGHT = 0x1000000,
    MR_FBX_HAS_IN_WEIGHT = 0x2000000
};

/* All but its time and value describe the segment from it to the next key. */
typedef struct {
    double time;
    float value;
    uint32_t flags;
    float data[3]; /* as stored: slopes, biases, or tension, continuity and bias */
    float out_weight, in_weight;
    float out_slope, in_slope; /* for each second */
} mr_fbx_key;

typedef struct {
    char type;
    double periods; /* negative for ever */
} mr_fbx_beyond;

typedef struct {
    mr_fbx_key *keys;
    int count;
    int latest; /* the segment that was last sampled, which is most often the next too */
    mr_fbx_beyond before, after;
    double ticks_a_second;
    double lowest, highest; /* of its keys' values */
    bool has_slopes;
} mr_fbx_curve;

/* keys.c. From an AnimationCurve, or from a take's channel in 6100. NULL if it has no keys, or
 * after a fault. */
mr_fbx_curve *mr_fbx_read_curve(const mr_fbx *fbx, const mr_fbx_record *record);

/* tangents.c: works out the slopes from what is stored. */
void mr_fbx_set_slopes(mr_fbx_curve *curve, double clamp_margin);

double mr_fbx_curve_value(mr_fbx_curve *curve, double time);

/* The moments at which a motion may jump or turn a corner, in seconds from `start`. */
typedef struct {
    double start, stop;
    double *seconds;
    size_t count;
} mr_fbx_moments;

/* False past the limit on samples, or if memory is short. */
bool mr_fbx_add_moments(mr_import *import, const mr_fbx_curve *curve, mr_fbx_moments *moments);

#endif
