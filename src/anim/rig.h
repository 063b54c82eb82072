/* A skeleton as retargeting sees it: in the pose that its geometry was made for, which a modelling
 * program need not have saved as the rest pose. */
#ifndef MR_ANIM_RIG_H
#define MR_ANIM_RIG_H

#include "anim/bone_matching.h"
#include "pose/bones.h"

typedef struct {
    mat4s bound;     /* in the world, as mr_refer_to has it */
    mat4s reference; /* the same, unless a posed object has been put back */
    mr_box box;      /* of the vertices that are stored in its space */
    unsigned keyed;  /* a bit for the translation, rotation and scale, if any clip has them */
    unsigned posed;  /* the same, less a translation that stands still */
    int rank;        /* in the skeleton's order */
    bool is_bound;   /* some skin has given its place */
    bool moves;      /* in some clip */
    bool is_joint, is_above_joints, holds_vertices;
    bool is_object; /* neither a joint nor below one */
    bool matters;   /* it or a bone below it is keyed or holds vertices */
} mr_rig_bone;

typedef struct {
    const marrow_model *model;
    marrow_pose *pose;
    marrow_pose *opening; /* at the start of its first clip, if it has any */
    mr_placed_bone *placed;
    mr_rig_bone *bones; /* NULL if memory is short */
    bool has_joints;
} mr_rig;

mr_rig mr_rig_of(mr_arena *scratch, const marrow_model *model);

typedef enum {
    MR_AS_BOUND, /* as its skins were bound, and any other bone at rest under its parent */
    MR_AT_REST,
    MR_UNDER_TOP_JOINT /* as bound, but each skin's top joint at rest, as a CGFX is saved */
} mr_reference_pose;

/* The rig must be placed at rest. A new one refers to the first of these. */
void mr_refer_to(const mr_rig *rig, mr_reference_pose kind);

/* What a root of that bone's submodel hangs from. */
mr_placed_bone mr_above_roots(const mr_rig *rig, int bone);
/* The reference pose of a bone's parent, or of what stands for one. */
mat4s mr_reference_above(const mr_rig *rig, int bone);

/* Places the bone under its parent, which must have been placed. */
void mr_place_rig_bone(const mr_rig *rig, int bone, mr_local local);
/* Places all of them as the rig's pose has them. */
void mr_place_rig(const mr_rig *rig);

/* a⁻¹ · b, or b where `a` is flat. */
mat4s mr_relative_to(const mat4s *a, const mat4s *b);

/* Whether the donor's geometry at rest has the model's box only once it is turned so. */
bool mr_geometry_needs_turn(const mr_rig *donor, const mr_rig *ours, mat3s turn);

/* An armature that moves is saved wherever the current frame has it. This refers instead to how it
 * stands when its first clip opens, over the origin if it travels. */
void mr_recall_armatures(const mr_rig *rig);

/* Blender saves an object as it stands in the current frame, but keeps its axes, or turns those of
 * all objects alike. This supposes such a `turn`, and gives what is posed of the donor's objects
 * the model's rest values. NULL undoes that. Returns how many objects then have the model's
 * geometry, or 0 unless half of them do. */
int mr_unpose_objects(const mr_rig *donor, const mr_rig *ours, const mr_bone_pairs *pairs,
                      const mat3s *turn);

#endif
