/* Sampling clips for formats that cannot hold them as they are, and the limits on that work. */
#ifndef MR_ANIM_SAMPLING_H
#define MR_ANIM_SAMPLING_H

#include "pose/pose.h"

/* A sample is one bone, or one value of it, at one moment. Two keys an hour apart ask for as many
 * as a file of an hour's keys, so each job has a limit: on those that it keeps, or only plays. */
enum { MR_MOST_SAMPLES_KEPT = 10000000, MR_MOST_SAMPLES_PLAYED = 100000000 };

/* False, and it reports that, if a job on the model's clips takes more samples than `limit`. */
bool mr_allow_samples(marrow_context *context, const marrow_model *model, double samples,
                      int limit);

/* The samples that it takes to pose the whole model in that clip. */
double mr_samples_in_a_pose(const marrow_model *model, const mr_clip *clip);

/* In seconds, and rising from 0. */
typedef struct {
    float *times;
    int count;
} mr_moments;

/* The times of all the clip's keys, with more between them wherever they are further apart than 1 /
 * `rate` seconds, and just before each step. The time up to its last key must have been allowed.
 * There are none if memory is short. */
mr_moments mr_moments_of(mr_arena *arena, const mr_clip *clip, float rate);

typedef struct {
    float rate;
    double (*samples_a_moment)(const marrow_model *model, const mr_clip *clip); /* 0 skips it */
    mr_moments (*moments_of)(mr_arena *arena, const mr_clip *clip, float rate);
} mr_sampling;

/* The moments of each of the model's clips. NULL if memory is short, or past the limit. */
mr_moments *mr_plan_samples(marrow_context *context, const marrow_model *model, mr_sampling how);

/* The translation, quaternion or scale that makes a bone stand so. */
vec4s mr_value_of_local(const mr_local *local, mr_property property);

#endif
