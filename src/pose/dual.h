/* Skinning by dual quaternions, which keeps a twisted joint's volume. The kernels blend only
 * matrices, so each vertex is first moved to where that blend takes it to the right place. */
#ifndef MR_POSE_DUAL_H
#define MR_POSE_DUAL_H

#include "pose/skin.h"

/* Moves `positions` of the shape's one set by its dual shares. Where a joint's blend collapses, it
 * changes `weights` a little too. Both start as the vertices' own. False if memory is short. */
bool mr_follow_dual_quaternions(mr_arena *arena, const marrow_pose *pose,
                                const mr_placed_bone *placed, const mr_shape *shape,
                                vec3s *positions, float *weights);

#endif
