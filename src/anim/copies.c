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

enum { LAYERS = 4 };

static const char *material_named_by(const mr_clip_channel *channel)
{
    return mr_owner_of(channel->target.property) == MR_OF_MATERIAL ? channel->target.name : NULL;
}

/* `copies` finds each layer's by the names of their originals. */
static void repeat_channels(mr_arena *arena, const marrow_model *model, const mr_map *copies,
                            mr_clip *clip)
{
    const int count = clip->channel_count;
    mr_map animated = {0};
    for (int at = 0; at < count; at++)
        if (material_named_by(&clip->channels[at]))
            mr_map_put_name(arena, &animated, clip->channels[at].target.name, at);
    for (int at = 0; at < count; at++) {
        const char *name = material_named_by(&clip->channels[at]);
        for (int layer = 0; name && layer < LAYERS; layer++) {
            const int copy = mr_map_get_name(&copies[layer], name);
            if (copy == MR_NONE ||
                mr_map_get_name(&animated, model->materials[copy].name) != MR_NONE)
                continue;
            mr_clip_channel channel = clip->channels[at];
            channel.target.name = model->materials[copy].name;
            mr_clip_channel *added = mr_add_channel(arena, clip, channel.target, channel.curve);
            if (added)
                *added = channel;
        }
    }
    mr_map_release(arena, &animated);
}

void mr_share_with_layer_copies(mr_arena *arena, const marrow_model *model, mr_clip *clips,
                                int count)
{
    mr_map copies[LAYERS] = {0};
    bool has_copies = false;
    for (int at = model->material_count - 1; at >= 0; at--) {
        const mr_material *material = &model->materials[at];
        if (material->original)
            mr_map_put_name(arena, &copies[material->layer % LAYERS], material->original, at);
        has_copies |= material->original != NULL;
    }
    for (int at = 0; has_copies && at < count; at++)
        repeat_channels(arena, model, copies, &clips[at]);
    for (int layer = 0; layer < LAYERS; layer++)
        mr_map_release(arena, &copies[layer]);
}
