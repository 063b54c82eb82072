/* A bone that is invisible hides all below it. The console has only a switch for each mesh node. */
#include "anim/clips.h"
#include "anim/curves.h"
#include "anim/sampling.h"

/* What a bone and its ancestors do together. */
typedef struct {
    bool is_hidden; /* throughout */
    mr_curve curve; /* empty if it never changes */
} branch;

/* Moves the clip's switches of bones into `branches`. Returns whether it had any. */
static bool take_switches(mr_arena *arena, mr_clip *clip, branch *branches)
{
    mr_clip_channel *kept = MR_NEW(arena, mr_clip_channel, clip->channel_count);
    int count = 0, given = clip->channel_count;
    for (int at = 0; kept && at < given; at++) {
        const mr_clip_channel *channel = &clip->channels[at];
        if (channel->target.property != MR_ANIMATES_BONE_VISIBILITY)
            kept[count++] = *channel;
        else if (channel->target.item != MR_NONE)
            branches[channel->target.item] = (branch){false, channel->curve};
    }
    clip->channels = kept;
    clip->channel_count = count;
    return count < given;
}

/* Returns how many keys it made, and stops once they are more than `most`. */
static double inherit(const marrow_model *model, branch *branches, double most)
{
    double keys = 0;
    for (int at = 0; at < model->bone_count && keys <= most; at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        if (parent == MR_NONE)
            continue;
        branch *own = &branches[bone];
        const branch *above = &branches[parent];
        own->is_hidden |= above->is_hidden;
        if (own->curve.segment_count && above->curve.segment_count) {
            keys += (double)own->curve.segments->key_count + above->curve.segments->key_count;
            own->curve = mr_both_switches(model->arena, own->curve.segments, above->curve.segments);
        } else if (above->curve.segment_count) {
            own->curve = above->curve;
        }
    }
    return keys;
}

static void start_at_rest(const marrow_model *model, branch *branches)
{
    for (int at = 0; at < model->bone_count; at++)
        branches[at] = (branch){model->bones[at].is_invisible};
}

void mr_hide_by_mesh_nodes(marrow_context *context, marrow_model *model)
{
    branch *branches =
        mr_has_invisible_bones(model) ? MR_NEW(model->arena, branch, model->bone_count) : NULL;
    double samples = (double)model->clip_count * (model->bone_count + model->mesh_node_count);
    if (!branches || !mr_allow_samples(context, model, samples, MR_MOST_SAMPLES_KEPT))
        return;
    for (mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        start_at_rest(model, branches);
        if (!take_switches(model->arena, clip, branches))
            continue;
        samples += inherit(model, branches, MR_MOST_SAMPLES_KEPT - samples);
        if (!mr_allow_samples(context, model, samples, MR_MOST_SAMPLES_KEPT))
            return;
        for (int at = 0; at < model->mesh_node_count; at++) {
            const mr_mesh_node *node = &model->mesh_nodes[at];
            if (node->bone != MR_NONE && node->visible && !branches[node->bone].is_hidden &&
                branches[node->bone].curve.segment_count)
                mr_add_channel(
                    model->arena, clip,
                    (mr_clip_target){MR_ANIMATES_NODE_VISIBILITY, at, .name = node->name},
                    branches[node->bone].curve);
        }
    }
    start_at_rest(model, branches);
    inherit(model, branches, 0);
    for (mr_mesh_node *node = model->mesh_nodes; node < model->mesh_nodes + model->mesh_node_count;
         node++)
        node->visible &= node->bone == MR_NONE || !branches[node->bone].is_hidden;
    for (int at = 0; at < model->bone_count; at++)
        model->bones[at].is_invisible = false;
}
