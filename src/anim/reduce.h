/* A bone's value as three curves of straight lines over frames, with as few keys as will do. */
#ifndef MR_ANIM_REDUCE_H
#define MR_ANIM_REDUCE_H

#include "model/model.h"

/* In radians; and as a share of the largest scale or translation. It is allowed twice: in taking
 * samples, and in choosing keys among them. */
#define MR_KEY_TOLERANCE 2e-4F

/* The value is a translation, a rotation, which becomes Euler angles, or a scale. `rest` gives what
 * it leaves alone. Returns how many samples it took, and gives up once that is more than `most`. */
int mr_reduce_value(mr_arena *arena, const mr_clip *clip, mr_channels value, vec3s rest, int most,
                    mr_curve curves[3]);

/* Straight lines through as few of the keys as will do. It changes `keys`, of which there must be
 * some. */
mr_curve mr_reduce_keys(mr_arena *arena, mr_key *keys, int given, float tolerance);

#endif
