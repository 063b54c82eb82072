/* Finds the bones, materials, meshes and textures that clips name. */
#include "model/model.h"

enum { BONES, MATERIALS, MESH_NODES, KINDS };

typedef struct {
    int submodel;
    mr_range meshes;
    mr_map names[KINDS];
} scope;

/* Of items with one name, the first is found. */
#define INDEX(map, array, range)                                                                   \
    for (int at = (range).first + (range).count - 1; at >= (range).first; at--)                    \
    mr_map_put_name(arena, map, model->array[at].name, at)

static scope scope_of(mr_arena *arena, const marrow_model *model, const mr_submodel *ranges,
                      int submodel)
{
    scope made = {submodel, ranges->meshes};
    INDEX(&made.names[BONES], bones, ranges->bones);
    INDEX(&made.names[MATERIALS], materials, ranges->materials);
    INDEX(&made.names[MESH_NODES], mesh_nodes, ranges->mesh_nodes);
    return made;
}

static void release_scope(mr_arena *arena, scope *made)
{
    for (int kind = 0; kind < KINDS; kind++)
        mr_map_release(arena, &made->names[kind]);
}

static int find_item(const scope *within, const mr_clip_target *target)
{
    switch (target->property) {
    case MR_ANIMATES_MODEL_VISIBILITY:
    case MR_ANIMATES_BRANCH_VISIBILITY:
        return within->submodel;
    case MR_ANIMATES_MESH_VISIBILITY:
        return target->slot < within->meshes.count ? within->meshes.first + target->slot : MR_NONE;
    case MR_ANIMATES_NODE_VISIBILITY:
        return mr_map_get_name(&within->names[MESH_NODES], target->name);
    default:
        return mr_map_get_name(
            &within->names[mr_part_with(target->property) == MR_SKELETAL_PART ? BONES : MATERIALS],
            target->name);
    }
}

static void bind_clip(const marrow_model *model, const scope *within, const mr_map *textures,
                      mr_clip *clip)
{
    for (int index = 0; index < clip->channel_count; index++) {
        mr_clip_channel *channel = &clip->channels[index];
        mr_clip_target *target = &channel->target;
        if (target->name)
            target->item = find_item(within, target);
        if (target->property == MR_ANIMATES_WEIGHTS && target->item != MR_NONE &&
            model->bones[target->item].weights.count != mr_curve_components(&channel->curve))
            target->item = MR_NONE;
        for (int at = 0; at < channel->texture_count; at++)
            channel->textures[at].index = mr_map_get_name(textures, channel->textures[at].name);
    }
}

void mr_bind_clips(mr_arena *arena, const marrow_model *model, mr_clip *clips, int count)
{
    if (count == 0)
        return;
    const mr_submodel everything = {.bones = {0, model->bone_count},
                                    .materials = {0, model->material_count},
                                    .meshes = {0, model->mesh_count},
                                    .mesh_nodes = {0, model->mesh_node_count}};
    scope whole = scope_of(arena, model, &everything, model->submodel_count ? 0 : MR_NONE);
    mr_map textures = {0}, submodels = {0};
    INDEX(&textures, textures, ((mr_range){0, model->texture_count}));
    INDEX(&submodels, submodels, ((mr_range){0, model->submodel_count}));
    for (mr_clip *clip = clips; clip < clips + count; clip++) {
        int namesake = clip->binds_by_name ? mr_map_get_name(&submodels, clip->name) : MR_NONE;
        scope own = {0};
        if (namesake != MR_NONE)
            own = scope_of(arena, model, &model->submodels[namesake], namesake);
        bind_clip(model, namesake == MR_NONE ? &whole : &own, &textures, clip);
        release_scope(arena, &own);
    }
    release_scope(arena, &whole);
    mr_map_release(arena, &textures);
    mr_map_release(arena, &submodels);
}

const char *mr_target_name(const marrow_model *model, const mr_clip_target *target)
{
    mr_part_kind part = mr_part_with(target->property);
    return target->item == MR_NONE                           ? target->name
           : part == MR_SKELETAL_PART                        ? model->bones[target->item].name
           : part == MR_MATERIAL_PART                        ? model->materials[target->item].name
           : target->property == MR_ANIMATES_NODE_VISIBILITY ? model->mesh_nodes[target->item].name
                                                             : "";
}
