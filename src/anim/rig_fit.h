/* How a donor's skeleton compares with a model's, and what carries a pose from one to the other. */
#ifndef MR_ANIM_RIG_FIT_H
#define MR_ANIM_RIG_FIT_H

#include "anim/rig.h"

/* Of one of the model's bones. */
typedef struct {
    int partner; /* the donor's bone, or MR_NONE */
    int anchor;  /* the nearest bone above it that has a partner, or MR_NONE */
    /* It and all above it hold nothing, and are armatures or at the origin. What hangs from it is
     * no limb. */
    bool is_ground;
    /* It goes wherever its partner does beside the anchor's. Otherwise it keeps its length, and
     * follows only its partner's own translation. */
    bool follows_place;
    /* From the anchor, or else the origin, in each world's reference pose. */
    vec3s offset, donor_offset;
    mat3s swing; /* in the world, from its reference pose to the donor's */
} mr_fitted_bone;

typedef struct {
    mr_rig ours, donor;
    const mr_bone_pairs *pairs;
    mr_fitted_bone *bones; /* NULL if memory is short */
    mat3s turn;            /* from the donor's reference pose to the model's */
    /* A figure may be bound lying down, and stood up by its clips. The stance turns the model from
     * its reference pose to how it plays, and the other takes the donor's playing to that. */
    mat3s stance, playing_turn;
    float scale;      /* of the donor's movements */
    float size;       /* of the model's skeleton and its parts */
    bool is_same_rig; /* with those, the joints coincide */
    /* A bone of the donor's that rests otherwise than its partner, or MR_NONE. */
    int other_rest;
    bool has_other_offsets; /* some such bone differs in more than its turn */
    /* A keyed bone is missing between two pairs, or the pairs hang otherwise. */
    bool has_other_chains;
} mr_rig_fit;

/* The donor must have clips. Its bones are the first of those in `pairs`, which may have more. Both
 * rigs are left placed at rest. If the donor `is_a_copy` of the model, an object that its clips
 * hold in another place is posed there; otherwise that shows another build. */
mr_rig_fit mr_fit_rigs(mr_arena *scratch, const mr_bone_pairs *pairs, const marrow_model *donor,
                       bool is_a_copy);

#endif
