/* A model at one moment: where its bones are, and what is hidden. */
#ifndef MR_POSE_POSE_H
#define MR_POSE_POSE_H

#include "base/text.h"
#include "model/model.h"

/* A bone in its parent's space. */
typedef struct {
    vec3s scale, translate;
    mat3s rotation; /* its axes lean only where a clip's matrix shears the bone */
} mr_local;

/* A bend or a hiding, kept by name so that it can be made again on another model. */
typedef struct {
    const char *name;
    bool hides;
    mat3s turn;
} mr_edit;

struct marrow_pose {
    mr_arena *arena;
    const marrow_model *source;
    const marrow_model *model;       /* the same, or a scene's of this moment, or `changed` */
    marrow_model changed;            /* the source, with all but the motion that a clip gives it */
    struct mr_pbr **changed_pbrs;    /* for each of its materials, once a clip has needed one */
    struct mr_matrix_bone *matrices; /* for each bone, once a clip has given any a matrix */
    struct mr_player *player;        /* of a scene; otherwise NULL */
    mr_local *locals;                /* for each bone */
    mat4s *bone_from_bind;           /* for each bone: the inverse bind matrix */
    bool *singular; /* bones for which that is the identity, and that have not been warned of */
    bool *hidden_bones, *hidden_meshes; /* by edits */
    bool *invisible_bones;              /* by the model's own switches, or an ancestor's */
    float *weights;                     /* of morph targets */

    /* What `locals` and `weights` were made from. */
    int clip; /* MR_NONE for the rest pose */
    double seconds;
    mat3s *bends; /* for each bone; NULL until one is bent */
    mr_edit *edits;
    int edit_count;

    double spin; /* radians about the world's Y, of all but its lights; 0 outside a sequence */
};

/* marrow_pose_new, without its messages and inside the given arena. NULL if memory is short. */
marrow_pose *mr_pose_in(mr_arena *arena, const marrow_model *model);

/* Sets the bones and weights from a clip, or MR_NONE, and keeps the bends. */
void mr_pose_at(marrow_pose *pose, int clip, double seconds);
/* The same from a clip that is not in the model's list, or NULL. */
void mr_pose_by(marrow_pose *pose, const mr_clip *clip, double seconds);

/* The same for a pose that may be a scene's, whose model this can replace. Reports a failure. */
bool mr_seek(marrow_context *context, marrow_pose *pose, int clip, double seconds);

/* Gives the pose another model, at rest, and makes its edits again. False if memory is short. */
bool mr_pose_onto(marrow_pose *pose, const marrow_model *model);

/* False if nothing has the edit's name. */
bool mr_make_edit(marrow_pose *pose, const mr_edit *edit);
/* Turns `locals` by the bends. */
void mr_apply_bends(marrow_pose *pose);

/* By name, or else by number; NULL is the first. If it is not there, MR_NONE and a suggestion. */
int mr_clip_named(const marrow_model *model, const char *name, mr_suggestion *nearest);
/* The same, but it reports that. */
int mr_find_clip(marrow_context *context, const marrow_model *model, const char *name);

/* Whether a mesh is drawn, as far as its own and its model's switches go. */
bool mr_mesh_is_shown(const marrow_pose *pose, int mesh);
/* Whether a lamp shines: not if its bone is invisible, or has been hidden. */
bool mr_lamp_is_shown(const marrow_pose *pose, int lamp);

#endif
