/* Finds the bones, materials, meshes and textures that clips name. */
#include "model/staging.h"

typedef struct {
    int submodel;
    mr_range meshes;
    mr_map names[MR_NAMED_OWNERS];
} scope;

/* Of items with one name, the first is found. */
#define INDEX(map, array, range)                                                                   \
    for (int at = (range).first + (range).count - 1; at >= (range).first; at--)                    \
    mr_map_put_name(arena, map, model->array[at].name, at)

static scope scope_of(mr_arena *arena, const marrow_model *model, const mr_submodel *ranges,
                      int submodel)
{
    scope made = {submodel, ranges->meshes};
    INDEX(&made.names[MR_OF_BONE], bones, ranges->bones);
    INDEX(&made.names[MR_OF_MATERIAL], materials, ranges->materials);
    INDEX(&made.names[MR_OF_MESH_NODE], mesh_nodes, ranges->mesh_nodes);
    INDEX(&made.names[MR_OF_LAMP], lamps, ((mr_range){0, model->lamp_count}));
    INDEX(&made.names[MR_OF_CAMERA], cameras, ((mr_range){0, model->camera_count}));
    INDEX(&made.names[MR_OF_LIGHT], lights, ((mr_range){0, model->light_count}));
    INDEX(&made.names[MR_OF_FOG], fogs, ((mr_range){0, model->fog_count}));
    return made;
}

static void release_scope(mr_arena *arena, scope *made)
{
    for (int kind = 0; kind < MR_NAMED_OWNERS; kind++)
        mr_map_release(arena, &made->names[kind]);
}

static int find_item(const scope *within, const mr_clip_target *target)
{
    mr_owner owner = mr_owner_of(target->property);
    if (owner == MR_OF_MESH)
        return target->slot < within->meshes.count ? within->meshes.first + target->slot : MR_NONE;
    return owner == MR_OF_SUBMODEL ? within->submodel
                                   : mr_map_get_name(&within->names[owner], target->name);
}

/* It stays what its file calls it, unless only the other has its name. */
static int find_node_or_model(const scope *within, const mr_map *submodels, mr_clip_target *target)
{
    const int node = mr_map_get_name(&within->names[MR_OF_MESH_NODE], target->name),
              submodel = mr_map_get_name(submodels, target->name);
    if ((node == MR_NONE) != (submodel == MR_NONE))
        target->property =
            node == MR_NONE ? MR_ANIMATES_MODEL_VISIBILITY : MR_ANIMATES_NODE_VISIBILITY;
    return target->property == MR_ANIMATES_NODE_VISIBILITY ? node
           : submodel == MR_NONE                           ? within->submodel
                                                           : submodel;
}

/* Whether the item that was found has the value that the channel gives. */
static bool has_value(const marrow_model *model, const mr_clip_channel *channel)
{
    const mr_clip_target *target = &channel->target;
    if (target->property == MR_ANIMATES_WEIGHTS) {
        int count = model->bones[target->item].weights.count;
        return target->slot == MR_ONE_WEIGHT ? target->component < count
                                             : count == mr_curve_components(&channel->curve);
    }
    if (target->property == MR_ANIMATES_CAMERA && target->slot < MR_CAMERA_NEAR)
        return (model->cameras[target->item].lens == MR_LENS_PERSPECTIVE) ==
               (target->slot <= MR_CAMERA_ASPECT);
    if (target->property == MR_ANIMATES_VIEW)
        return model->cameras[target->item].bone == MR_NONE;
    return !mr_is_of_pbr(target->property) || model->materials[target->item].pbr;
}

static void bind_clip(const marrow_model *model, const scope *within, const mr_map *textures,
                      const mr_map *submodels, mr_clip *clip)
{
    for (int index = 0; index < clip->channel_count; index++) {
        mr_clip_channel *channel = &clip->channels[index];
        mr_clip_target *target = &channel->target;
        if (target->name)
            target->item = target->is_node_or_model ? find_node_or_model(within, submodels, target)
                                                    : find_item(within, target);
        /* The animation of a light, a camera or a fog has that one's name, if its members do not.
         */
        if (target->item == MR_NONE && mr_is_of_staging(target->property))
            target->item =
                mr_map_get_name(&within->names[mr_owner_of(target->property)], clip->name);
        if (target->item != MR_NONE && !has_value(model, channel))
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
        bind_clip(model, namesake == MR_NONE ? &whole : &own, &textures, &submodels, clip);
        release_scope(arena, &own);
    }
    release_scope(arena, &whole);
    mr_map_release(arena, &textures);
    mr_map_release(arena, &submodels);
}

const char *mr_target_name(const marrow_model *model, const mr_clip_target *target)
{
    mr_owner owner = mr_owner_of(target->property);
    return target->item == MR_NONE    ? target->name
           : owner == MR_OF_BONE      ? model->bones[target->item].name
           : owner == MR_OF_MATERIAL  ? model->materials[target->item].name
           : owner == MR_OF_MESH_NODE ? model->mesh_nodes[target->item].name
           : owner == MR_OF_LAMP      ? model->lamps[target->item].name
           : owner == MR_OF_CAMERA    ? model->cameras[target->item].name
           : owner == MR_OF_LIGHT
               ? (target->item < model->light_count ? model->lights[target->item].name
                                                    : target->name)
           : owner == MR_OF_FOG       ? model->fogs[target->item].name
           : target->is_node_or_model ? model->submodels[target->item].name
                                      : "";
}
