/* A mesh node that clips show and hide becomes the visibility of the nodes that hold its meshes. */
#include "formats/gltf/extras.h"
#include "formats/gltf/writer.h"

/* Blender drops the extension, and keeps the extra. */
void mr_gltf_put_switch(mr_gltf_writer *self, struct mr_mesh_holder *holder, int mesh_node)
{
    holder->next_switched = self->first_switched[mesh_node];
    self->first_switched[mesh_node] = holder;
    if (self->model->mesh_nodes[mesh_node].visible)
        return;
    json_t *node = mr_gltf_item_of(self, "nodes", holder->node);
    mr_put_at(&self->out, node, GL_VISIBILITY "/visible", json_false());
    mr_put_at(&self->out, node, "extras/" GL_HIDDEN, json_true());
}

mr_clip mr_gltf_aim_switches(const mr_gltf_writer *self, const mr_clip *clip)
{
    mr_clip aimed = mr_without_channels(clip);
    for (int at = 0; at < clip->channel_count; at++) {
        const mr_clip_channel *channel = &clip->channels[at];
        if (channel->target.property != MR_ANIMATES_NODE_VISIBILITY) {
            mr_add_channel(self->job->arena, &aimed, channel->target, channel->curve);
            continue;
        }
        for (const struct mr_mesh_holder *holder = self->first_switched[channel->target.item];
             holder; holder = holder->next_switched)
            mr_add_channel(self->job->arena, &aimed,
                           (mr_clip_target){MR_ANIMATES_BONE_VISIBILITY, holder->node},
                           channel->curve);
    }
    return aimed;
}

/* The extension is optional, or most programs would refuse the file. */
void mr_gltf_report_switches(const mr_gltf_writer *self)
{
    int count = 0;
    for (int at = 0; at < self->holder_count; at++)
        count += self->holders[at].key[MR_SWITCH_IN_KEY] != MR_NONE;
    if (count)
        mr_note(self->job->context, mr_model_place(self->model), "switched-meshes",
                "clips show and hide %d mesh%s; a program that lacks KHR_node_visibility, such as "
                "Blender 3.4, shows %s all the time",
                count, count == 1 ? "" : "es", count == 1 ? "it" : "them");
}
