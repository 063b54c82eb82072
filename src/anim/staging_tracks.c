/* Leaves out the tracks of the console's lights, cameras and fog, which only a BCH holds in full.
 */
#include "anim/clips.h"
#include "model/staging.h"

typedef struct {
    marrow_model *model;
    bool has_nodes, keeps_empty_clips;
} dropper;

static bool can_be_followed(const marrow_model *model, const mr_clip_target *target)
{
    if (target->item == MR_NONE || target->property != MR_ANIMATES_LIGHT)
        return target->item != MR_NONE && target->property == MR_ANIMATES_VIEW;
    return target->item < model->light_count &&
           model->lights[target->item].kind <= MR_VERTEX_LIGHT &&
           (mr_places_a_node(target) || target->slot == MR_LIGHT_VALUE_DIFFUSE ||
            target->slot == MR_LIGHT_VALUE_DIRECTION || target->slot == MR_LIGHT_VALUE_ENABLED);
}

static bool is_lost(const dropper *state, const mr_clip_channel *channel)
{
    return mr_is_of_staging(channel->target.property) &&
           !(state->has_nodes && can_be_followed(state->model, &channel->target));
}

static bool loses_a_track(const dropper *state, const mr_clip *clip)
{
    for (int at = 0; at < clip->channel_count; at++)
        if (is_lost(state, &clip->channels[at]))
            return true;
    return !state->has_nodes && mr_has_staging_part(clip);
}

/* Returns whether nothing is left of it. */
static bool drop_tracks(const dropper *state, mr_clip *clip)
{
    mr_clip rest = mr_without_channels(clip);
    for (int at = 0; at < clip->channel_count; at++)
        if (!is_lost(state, &clip->channels[at]))
            mr_keep_channel(state->model->arena, &rest, &clip->channels[at]);
    for (int part = MR_MODEL_PARTS; !state->has_nodes && part < MR_PART_COUNT; part++)
        rest.parts[part] = (mr_clip_part){0};
    *clip = rest;
    return rest.channel_count == 0;
}

static void drop(marrow_context *context, dropper state)
{
    marrow_model *model = state.model;
    mr_advice names = {""};
    int kept = 0;
    for (int at = 0; at < model->clip_count; at++) {
        mr_clip clip = model->clips[at];
        const bool loses = loses_a_track(&state, &clip);
        if (loses)
            mr_add_to_list(&names, clip.name);
        if (!loses || !drop_tracks(&state, &clip) || state.keeps_empty_clips)
            model->clips[kept++] = clip;
    }
    model->clip_count = kept;
    if (*names.text)
        mr_warn(context, mr_model_place(model), "dropped-animation",
                "what these clips do to the console's %s is left out, though a .bch keeps it: %s",
                state.has_nodes ? "fog, and to its lights beyond their place, direction, diffuse "
                                  "colour and switch,"
                                : "lights, cameras or fog",
                names.text);
}

void mr_drop_staging_tracks(marrow_context *context, marrow_model *model)
{
    drop(context, (dropper){model, .keeps_empty_clips = true});
}

void mr_drop_staging_clips(marrow_context *context, marrow_model *model, bool has_nodes)
{
    drop(context, (dropper){model, has_nodes});
}
