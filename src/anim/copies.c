/* Bones that repeat another's motion get its channels. */
#include "anim/clips.h"

static bool places_a_bone(const mr_clip_target *target)
{
    return mr_part_with(target->property) == MR_SKELETAL_PART &&
           target->property != MR_ANIMATES_WEIGHTS && target->item != MR_NONE;
}

void mr_share_with_copies(mr_arena *arena, const marrow_model *model, mr_clip *clip)
{
    bool has_copies = false;
    for (int bone = 0; bone < model->bone_count; bone++)
        has_copies |= model->bones[bone].copy_of != 0;
    /* Each bone's channels, as a list of their indices plus one. */
    int *first = has_copies ? MR_NEW(arena, int, model->bone_count) : NULL,
        *next = first ? MR_NEW(arena, int, clip->channel_count) : NULL;
    for (int at = clip->channel_count - 1; next && at >= 0; at--) {
        if (!places_a_bone(&clip->channels[at].target))
            continue;
        next[at] = first[clip->channels[at].target.item];
        first[clip->channels[at].target.item] = at + 1;
    }
    for (int bone = 0; next && bone < model->bone_count; bone++) {
        int original = first[bone] ? 0 : model->bones[bone].copy_of;
        for (int at = original ? first[original] : 0; at; at = next[at - 1]) {
            mr_clip_channel channel = clip->channels[at - 1];
            channel.target.item = bone;
            channel.target.name = channel.target.name ? model->bones[bone].name : NULL;
            mr_add_channel(arena, clip, channel.target, channel.curve);
        }
    }
    mr_release(arena, first);
    mr_release(arena, next);
}
