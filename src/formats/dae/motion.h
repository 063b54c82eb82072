/* Motion as COLLADA has it: curves that drive any of the numbers of a list of transforms. */
#ifndef MR_DAE_MOTION_H
#define MR_DAE_MOTION_H

#include "formats/xml/xml.h"
#include "model/model.h"

/* ---- curves.c ---- */

typedef enum { MR_DAE_LINEAR, MR_DAE_STEP, MR_DAE_BEZIER, MR_DAE_HERMITE } mr_dae_way;

typedef enum {
    MR_DAE_CONSTANT,
    MR_DAE_GRADIENT,
    MR_DAE_CYCLE,
    MR_DAE_CYCLE_RELATIVE,
    MR_DAE_OSCILLATE
} mr_dae_beyond;

/* A <sampler>. It has at least one key. */
typedef struct {
    size_t count, width;
    const float *times, *values;
    const uint8_t *ways; /* from each key to the next */
    /* In and out, if any way needs them. For each value, a time and a value, or a value alone. */
    const float *tangents[2];
    size_t tangent_width;
    mr_dae_beyond beyond[2]; /* before and after */
} mr_dae_curve;

/* A moment, among a curve's keys. */
typedef struct {
    size_t key;
    double share;  /* of the time to the next key; exactly 0 where the key's own value holds */
    double laps;   /* times the change from the first key to the last is added */
    double excess; /* seconds along the slope at that end */
} mr_dae_moment;

mr_dae_moment mr_dae_locate(const mr_dae_curve *curve, double time, bool just_before);
double mr_dae_curve_value(const mr_dae_curve *curve, const mr_dae_moment *moment, size_t component);
/* Lists the times of its keys, with their repeats, that lie from `start` to `end`, each less
 * `start`. Returns their count or more; with NULL it only counts, and that is quick. */
double mr_dae_list_times(const mr_dae_curve *curve, double start, double end, double *times);

/* ---- transforms.c ---- */

/* Translation * rotation * stretch. The stretch is by rows, and mostly just scales. */
typedef struct {
    double translation[3], rotation[4], stretch[3][3];
} mr_dae_affine;

typedef enum {
    MR_DAE_TRANSLATE,
    MR_DAE_ROTATE,
    MR_DAE_SCALE,
    MR_DAE_MATRIX,
    MR_DAE_LOOKAT,
    MR_DAE_SKEW,
    MR_DAE_NUMBERS /* of a track that is no transform */
} mr_dae_step_kind;

/* A transform element, or another run of numbers that a channel can name. */
typedef struct mr_dae_step {
    mr_dae_step_kind kind;
    struct mr_dae_track *track;
    size_t first, count; /* of the track's numbers */
    struct mr_dae_step *next;
    int driver_count; /* in the clip that is cued */
    double angle;     /* of a rotation, when its turns were last counted */

    /* Of a matrix: whether it lies between these two keys just now, and how far. */
    bool is_between;
    double share;
    const float *split_key; /* the first of them */
    mr_dae_affine *keys;
} mr_dae_step;

typedef struct mr_dae_channel {
    mr_element *element;
    const mr_dae_curve *curve; /* NULL if it is left out */
    mr_dae_step *step;
    size_t first; /* of the step's numbers */
    int cue;
    struct mr_dae_channel *next; /* of its track, in that cue */
} mr_dae_channel;

typedef enum { MR_DAE_TRANSFORM, MR_DAE_WEIGHTS, MR_DAE_VISIBILITY } mr_dae_track_kind;

/* All the numbers of one node's transform, of one morph's weights, or of one node's visibility. */
typedef struct mr_dae_track {
    mr_dae_track_kind kind;
    float *rest;
    double *now;
    int *takes; /* for each number, the last take that drives it, from 1 */
    size_t count;
    mr_dae_step *first_step, *last_step;
    int *items; /* the bones or mesh nodes that follow it */
    int item_count;

    /* Its rotation and scale are not just the products of its steps'; and it needs two bones. */
    bool is_tangled, shears;

    /* Of the clip that is cued. */
    int cue;
    mr_dae_channel *first_channel, *last_channel;
    struct mr_dae_track *next;
} mr_dae_track;

typedef struct {
    const char *name;
    double start, end;
    float seconds;
    mr_range *runs; /* of channels */
    int run_count;
    float first_key; /* of a take, which starts at 0 wherever its keys do */
} mr_dae_clip;

/* A whole list of transforms. */
typedef struct {
    double translation[3], linear[3][3]; /* by rows */
    double rotation[4], scale[3];        /* the products of the steps' own */
} mr_dae_product;

/* These set the track's numbers. */
void mr_dae_rest(mr_dae_track *track);
void mr_dae_play(mr_dae_track *track, double time, bool just_before);

mr_dae_product mr_dae_multiply(const mr_dae_track *track);
mat4s mr_dae_matrix_of(const mr_dae_product *product);
mat3s mr_dae_rotation_of(const mr_dae_product *product);
/* Sets the track's `is_tangled` and `shears` if its present numbers call for them. */
void mr_dae_survey(mr_dae_track *track);

/* A matrix as two bones hold it. The inner one only turns, and only where the matrix shears. */
typedef struct {
    vec3s translation, scale;
    mat3s rotation, inner;
} mr_dae_parts;

/* Of the track's present numbers. The inner rotation stays as near as it can to that one. */
mr_dae_parts mr_dae_parts_of(const mr_dae_track *track, mat3s inner);

#endif
