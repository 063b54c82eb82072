/* Leaves out the tracks of the console's lights, cameras and fog, which only a BCH holds. */
#include "anim/clips.h"

static bool has_staging_track(const mr_clip *clip)
{
    for (int at = 0; at < clip->channel_count; at++)
        if (mr_is_of_staging(clip->channels[at].target.property))
            return true;
    return mr_has_staging_part(clip);
}

/* Returns whether nothing is left of it. */
static bool drop_tracks(mr_arena *arena, mr_clip *clip)
{
    mr_clip rest = mr_without_channels(clip);
    for (const mr_clip_channel *at = clip->channels; at < clip->channels + clip->channel_count;
         at++) {
        mr_clip_channel *added = mr_is_of_staging(at->target.property)
                                     ? NULL
                                     : mr_add_channel(arena, &rest, at->target, at->curve);
        if (added)
            *added = *at;
    }
    for (int part = MR_MODEL_PARTS; part < MR_PART_COUNT; part++)
        rest.parts[part] = (mr_clip_part){0};
    *clip = rest;
    return rest.channel_count == 0;
}

static void drop(marrow_context *context, marrow_model *model, bool keeps_empty_clips)
{
    mr_advice names = {""};
    int kept = 0;
    for (int at = 0; at < model->clip_count; at++) {
        mr_clip clip = model->clips[at];
        const bool loses = has_staging_track(&clip);
        if (loses)
            mr_add_to_list(&names, clip.name);
        if (!loses || !drop_tracks(model->arena, &clip) || keeps_empty_clips)
            model->clips[kept++] = clip;
    }
    model->clip_count = kept;
    if (*names.text)
        mr_warn(context, mr_model_place(model), "dropped-animation",
                "what these clips do to the console's lights, cameras or fog is left out, though "
                "a .bch keeps it: %s",
                names.text);
}

void mr_drop_staging_tracks(marrow_context *context, marrow_model *model)
{
    drop(context, model, true);
}

void mr_drop_staging_clips(marrow_context *context, marrow_model *model)
{
    drop(context, model, false);
}
