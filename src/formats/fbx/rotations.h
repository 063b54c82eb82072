/* FBX's Euler angles, in degrees and in any order, and quaternions (x, y, z, w) to combine them.
 * They are doubles, since keys are fitted to them more finely than a float would allow. */
#ifndef MR_FBX_ROTATIONS_H
#define MR_FBX_ROTATIONS_H

#include "base/algebra.h"

typedef struct {
    double raw[4];
} mr_fbx_turn;

enum { MR_FBX_XYZ = 0 };

#define MR_FBX_NO_TURN ((mr_fbx_turn){{0, 0, 0, 1}})

/* An order that is not known is XYZ. */
mr_fbx_turn mr_fbx_turn_from_euler(const double degrees[3], int order);
void mr_fbx_euler_from_turn(mr_fbx_turn turn, int order, double degrees[3]);

/* The second acts first. */
mr_fbx_turn mr_fbx_join_turns(mr_fbx_turn a, mr_fbx_turn b);
mr_fbx_turn mr_fbx_inverse_turn(mr_fbx_turn turn);
/* Along the shorter arc. */
mr_fbx_turn mr_fbx_mix_turns(mr_fbx_turn from, mr_fbx_turn to, double share);
void mr_fbx_turn_vector(mr_fbx_turn turn, double vector[3]);

#endif
