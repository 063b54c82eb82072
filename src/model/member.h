/* The console's own kind of animation: curves over frames, for one named bone, material or mesh. */
#ifndef MR_MODEL_MEMBER_H
#define MR_MODEL_MEMBER_H

#include "model/curve.h"
#include "model/material.h"

enum { MR_FRAMES_A_SECOND = 60 };  /* no file stores a rate; this is the HOME menu's */
enum { MR_MOST_FRAMES = 1 << 24 }; /* as many as a float can count */

typedef enum { MR_SKELETAL_PART, MR_MATERIAL_PART, MR_VISIBILITY_PART, MR_PART_COUNT } mr_part_kind;

/* The parts of a clip play together, each with its own length. */
typedef struct {
    bool is_present, loops;
    float frames;
} mr_clip_part;

typedef enum {
    MR_DRIVES_BONE,
    MR_DRIVES_COLOR,
    MR_DRIVES_BORDER,
    MR_DRIVES_TEXTURE,
    MR_DRIVES_BLEND_COLOR,
    MR_DRIVES_UV_SCALE,
    MR_DRIVES_UV_ROTATION,
    MR_DRIVES_UV_TRANSLATION,
    MR_DRIVES_MODEL, /* this and the rest: whether it is shown */
    MR_DRIVES_BRANCH,
    MR_DRIVES_MESH,
    MR_DRIVES_MESH_NODE
} mr_driven;

/* Where a bone's curves start. With a W its rotation is a quaternion; otherwise Euler angles. */
enum {
    MR_CURVE_SCALE = 0,
    MR_CURVE_ROTATION = 3,
    MR_CURVE_W = 6,
    MR_CURVE_TRANSLATION,
    MR_MEMBER_CURVES = 10
};

typedef struct {
    mr_driven driven;
    const char *owner; /* the name of its bone, material or mesh node */
    int item;          /* that one's index, or its mesh's or submodel's; MR_NONE if not found */
    int slot;          /* the colour, the texture unit, or the mesh's number in its submodel */
    const mr_curve *curves[MR_MEMBER_CURVES]; /* NULL leaves a component as the model has it */
    mr_reference *textures;                   /* what the curve of a texture swap selects from */
    int texture_count;
} mr_clip_member;

static inline mr_part_kind mr_part_driving(mr_driven driven)
{
    return driven == MR_DRIVES_BONE   ? MR_SKELETAL_PART
           : driven < MR_DRIVES_MODEL ? MR_MATERIAL_PART
                                      : MR_VISIBILITY_PART;
}

/* Replaces those of `count` values that have a curve, from curve `first` on. */
void mr_sample_member(const mr_clip_member *member, int first, int count, float frame,
                      float *values);

/* The frame that a part has reached, that far into its clip. */
float mr_frame_of(const mr_clip_part *part, double seconds);

#endif
