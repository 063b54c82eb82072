/* Plays a console material's clips, so that the PBR material in its place can follow them. The
 * clips must have been readied for exchange. */
#ifndef MR_CONVERT_FOLLOWING_H
#define MR_CONVERT_FOLLOWING_H

#include "anim/material_clips.h"
#include "model/pbr.h"

typedef struct {
    marrow_model *model;
    int index; /* of the material */
    const mr_material *rest;
    mr_material_motion motion;
} mr_follower;

/* Over the moments of one of the material's clips. */
typedef struct {
    const mr_clip *alone;
    mr_moments moments;
    int at;
    mr_material state;
} mr_playback;

/* The moments' times are in the model's arena, for the caller to release. */
mr_playback mr_begin_playing(const mr_follower *follower, int clip);
/* Goes to the next moment, or returns false. */
bool mr_play_on(mr_playback *play);

bool mr_have_same_colors(const mr_material *a, const mr_material *b);

/* Bits of units: it returns those that a clip moves, and gives each those that move as it does. */
unsigned mr_moving_units(const mr_follower *follower, unsigned moving_with[MR_TEXTURE_UNITS]);

/* Gives the clip a channel of the PBR material, unless that is always as at rest. */
void mr_add_following(const mr_follower *follower, int clip, mr_property property, int slot,
                      mr_moments moments, const float *values, const float *rest, int components);

/* Has the clips move a map as they moved that unit, and restates its coordinator as glTF's. False
 * if some of the motion is lost. */
bool mr_follow_unit(const mr_follower *follower, int unit, mr_map_role role,
                    mr_coordinator *coordinator);

#endif
