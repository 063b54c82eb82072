/* From bones in their parents' spaces to bones in the world, under each scaling rule. */
#ifndef MR_POSE_BONES_H
#define MR_POSE_BONES_H

#include "pose/pose.h"

/* A scale of zero has no inverse, so this stands in for it where one is needed. */
#define MR_SPECK 1e-4F

typedef struct {
    mat4s world_from_bone; /* world_from_frame * scale */
    mat4s world_from_frame;
    vec3s scale; /* the bone's own; under the Softimage rule, times its ancestors' */
} mr_placed_bone;

/* What billboards face. The axes are the camera's, in the world; `back` points at the viewer. */
typedef struct {
    vec3s eye, right, up, back;
    float focus; /* the distance of what it looks at */
} mr_viewer;

/* Whether a bone takes its parent's frame, and the parent's scale only for its own offset. */
static inline bool mr_builds_on_frame(mr_scaling_rule rule, bool compensates)
{
    return rule == MR_SCALING_SOFTIMAGE || (rule == MR_SCALING_MAYA && compensates);
}

mr_placed_bone mr_place_child(const mr_placed_bone *parent, const mr_local *local,
                              mr_scaling_rule rule, bool compensates);

mat4s mr_world_from_model(const marrow_pose *pose, const mr_submodel *submodel);
/* A lamp stands still while its model spins. */
mat4s mr_world_from_lamp(const marrow_pose *pose, const mr_placed_bone *placed,
                         const mr_lamp *lamp);

/* Fills `placed` for every bone, the model's own transform included. With a viewer, billboards
 * turn to it and carry their children along; with NULL they stay. Allocates nothing. */
void mr_place_bones(const marrow_pose *pose, const mr_viewer *viewer, mr_placed_bone *placed);

/* The same without the model's transform or a viewer. */
void mr_place_bones_in_model(const marrow_pose *pose, mr_placed_bone *placed);

#endif
