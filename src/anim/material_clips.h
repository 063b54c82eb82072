/* What the clips do to each of the console's materials. */
#ifndef MR_ANIM_MATERIAL_CLIPS_H
#define MR_ANIM_MATERIAL_CLIPS_H

#include "anim/sampling.h"

/* These are sets of properties, with a bit for each. */
enum {
    MR_CONSOLE_MATERIAL_MOTION = (2 << MR_ANIMATES_UV_TRANSLATION) - (1 << MR_ANIMATES_COLOR),
    MR_MATERIAL_MOTION = (2 << MR_ANIMATES_MAP_OFFSET) - (1 << MR_ANIMATES_COLOR)
};

/* Whether it is the console's own, and leaves that only as the values that playing it gives. */
static inline bool mr_is_recorded(mr_property property)
{
    return MR_CONSOLE_MATERIAL_MOTION >> property & 1 || mr_is_of_staging(property);
}

static inline bool mr_is_of_console_material(mr_property property)
{
    return MR_CONSOLE_MATERIAL_MOTION >> property & 1;
}

typedef struct {
    int index;     /* of the model's clip */
    mr_clip alone; /* with only the channels of one material */
} mr_material_clip;

typedef struct {
    mr_material_clip *clips;
    int count;
} mr_material_motion;

/* For each material, from the channels of its console or PBR values. NULL if memory is short. */
mr_material_motion *mr_find_material_motions(const marrow_model *model);

/* The clip with only the channels of those properties, which have a bit each. */
mr_clip mr_clip_with_only(mr_arena *arena, const mr_clip *clip, unsigned properties);

/* Sets the console's values that the clip changes. The time is that of its curves. */
void mr_play_material(const mr_clip *alone, float time, mr_material *material);

/* False, and it reports that, if playing those properties of console materials takes too long. */
bool mr_allow_material_samples(marrow_context *context, const marrow_model *model,
                               unsigned properties);
/* Gives `played`, which counts seconds, what that channel of a console material does in `clip`. */
void mr_add_played_channel(mr_arena *arena, const mr_clip *clip, const mr_clip_channel *channel,
                           mr_clip *played);

/* Gives the clip straight lines through as few of those values as will do. */
void mr_add_sampled_channel(mr_arena *arena, mr_clip *clip, mr_clip_target target,
                            mr_moments moments, const float *values, int components,
                            float tolerance);

#endif
