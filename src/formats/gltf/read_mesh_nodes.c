/* Each node with a mesh has become a mesh node. Extras may give several of them one name, as when
 * the console's hid meshes on several bones. They are one again if they are still hidden alike. */
#include "formats/gltf/document.h"

static uint64_t digest_with(uint64_t digest, const void *bytes, size_t size)
{
    return mr_digest(digest, bytes, size) + 1;
}

/* For each bone, a digest of when it and its ancestors are hidden; 0 for never. */
static uint64_t *digest_switches(const marrow_model *model)
{
    uint64_t *digests = MR_NEW(model->arena, uint64_t, model->bone_count);
    for (int index = 0; digests && index < model->clip_count; index++) {
        const mr_clip *clip = &model->clips[index];
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_channel *channel = &clip->channels[at];
            if (channel->target.property != MR_ANIMATES_BONE_VISIBILITY)
                continue;
            const mr_segment *keys = channel->curve.segments;
            uint64_t *own = &digests[channel->target.item];
            *own = digest_with(*own, &index, sizeof index);
            for (int key = 0; key < keys->key_count; key++)
                if (key == 0 || keys->values[key] != keys->values[key - 1])
                    *own = digest_with(*own, (const float[]){keys->times[key], keys->values[key]},
                                       2 * sizeof(float));
        }
    }
    for (int at = 0; digests && at < model->bone_count; at++) {
        const int index = model->bone_order[at];
        const mr_bone *bone = &model->bones[index];
        if (bone->is_invisible)
            digests[index] = digest_with(digests[index], "hidden", 1);
        digests[index] += bone->parent == MR_NONE ? 0 : digests[bone->parent];
    }
    return digests;
}

void mr_join_mesh_nodes(mr_gltf *gltf)
{
    marrow_model *model = gltf->model;
    const uint64_t *digests = digest_switches(model);
    int *places = MR_NEW(gltf->arena, int, model->mesh_node_count), count = 0;
    if (!digests || !places)
        return;
    mr_map joined = {0};
    mr_namer names = {gltf->arena};
    for (int at = 0; at < model->mesh_node_count; at++) {
        mr_mesh_node node = model->mesh_nodes[at];
        const char *key =
            mr_format(gltf->arena, "%llx %s", (unsigned long long)digests[node.bone], node.name);
        places[at] = key ? mr_map_get_name(&joined, key) : 0;
        if (places[at] != MR_NONE)
            continue;
        node.name = mr_unique_name(&names, node.name);
        mr_map_put_name(gltf->arena, &joined, key, places[at] = count);
        model->mesh_nodes[count++] = node;
    }
    model->mesh_node_count = model->submodels->mesh_nodes.count = count;
    for (mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        mesh->node = places[mesh->node];
        mesh->node_name = model->mesh_nodes[mesh->node].name;
    }
}
