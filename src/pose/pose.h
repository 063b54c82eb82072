/* A model at one moment: where its bones are, and what is hidden. */
#ifndef MR_POSE_POSE_H
#define MR_POSE_POSE_H

#include "model/model.h"

/* A bone in its parent's space. */
typedef struct {
    vec3s scale, translate;
    mat3s rotation;
} mr_local;

struct marrow_pose {
    mr_arena *arena;
    const marrow_model *model;
    mr_local *locals;      /* for each bone */
    mat4s *bone_from_bind; /* for each bone: the inverse bind matrix */
    bool *hidden_bones, *hidden_meshes;
};

/* Whether a mesh is drawn, as far as its own and its model's switches go. */
bool mr_mesh_is_shown(const marrow_pose *pose, int mesh);

#endif
