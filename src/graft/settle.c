/* A submodel's items lie together, so what was added to one moves those of the later ones along. */
#include "graft/graft.h"
#include "model/check.h"

/* Extends each submodel's range, which is `offset` bytes into it, by the items from `first_new` on
 * that `owners` gives it. Returns the place of each item, or NULL. */
static int *make_room(mr_graft *graft, size_t offset, const int *owners, int first_new, int count)
{
    marrow_model *result = &graft->result;
    int *places = MR_NEW(graft->scratch, int, count), shift = 0;
    for (int at = 0; places && at < count; at++)
        places[at] = at;
    for (int submodel = 0; places && submodel < result->submodel_count; submodel++) {
        mr_range *range = (mr_range *)((char *)&result->submodels[submodel] + offset);
        for (int at = range->first; at < range->first + range->count; at++)
            places[at] += shift;
        range->first += shift;
        for (int at = first_new; at < count; at++) {
            if (owners[at] == submodel) {
                places[at] = range->first + range->count++;
                shift++;
            }
        }
    }
    return places;
}

static void rearrange(mr_arena *scratch, void *items, size_t size, const int *places, int count)
{
    char *before = mr_copy(scratch, items, (size_t)count, size);
    for (int at = 0; before && at < count; at++)
        memcpy((char *)items + (size_t)places[at] * size, before + (size_t)at * size, size);
    mr_release(scratch, before);
}

static void renumber(int *index, const int *places)
{
    *index = *index == MR_NONE ? MR_NONE : places[*index];
}

/* The original's shapes keep their own tables. */
static void renumber_tables(mr_arena *arena, mr_shape *shape, const int *bones)
{
    shape->sets = mr_copy(arena, shape->sets, (size_t)shape->set_count, sizeof *shape->sets);
    for (mr_set *set = shape->sets; set && set < shape->sets + shape->set_count; set++) {
        int *table = mr_copy(arena, set->bones, (size_t)set->bone_count, sizeof *table);
        for (int entry = 0; table && entry < set->bone_count; entry++)
            renumber(&table[entry], bones);
        set->bones = table;
    }
}

/* Binding changes a channel, so the result needs its own. */
static void renumber_clip(mr_arena *arena, mr_clip *clip, const int *bones, const int *materials)
{
    clip->channels =
        mr_copy(arena, clip->channels, (size_t)clip->channel_count, sizeof *clip->channels);
    for (int at = 0; clip->channels && at < clip->channel_count; at++) {
        mr_clip_channel *channel = &clip->channels[at];
        const mr_owner owner = mr_owner_of(channel->target.property);
        if (owner == MR_OF_BONE || owner == MR_OF_MATERIAL)
            renumber(&channel->target.item, owner == MR_OF_BONE ? bones : materials);
        if (channel->texture_count)
            channel->textures = mr_copy(arena, channel->textures, (size_t)channel->texture_count,
                                        sizeof *channel->textures);
    }
}

static void renumber_all(marrow_model *model, const int *bones, const int *materials)
{
    for (int at = 0; at < model->bone_count; at++)
        renumber(&model->bones[at].parent, bones);
    for (int at = 0; at < model->shape_count; at++)
        renumber_tables(model->arena, &model->shapes[at], bones);
    for (int at = 0; at < model->mesh_count; at++)
        renumber(&model->meshes[at].material, materials);
    for (int at = 0; at < model->clip_count; at++)
        renumber_clip(model->arena, &model->clips[at], bones, materials);
    for (int at = 0; at < model->origin.edit_count; at++) {
        mr_model_edit *edit = &model->origin.edits[at];
        if (edit->kind == MR_EDITED_MATERIAL || edit->kind == MR_EDITED_USER_DATA)
            renumber(&edit->item, materials);
        else if (edit->kind == MR_EDITED_BILLBOARD)
            renumber(&edit->item, bones);
    }
}

void mr_settle_graft(mr_graft *graft)
{
    const marrow_model *original = graft->original;
    marrow_model *result = &graft->result;
    int *owners = MR_NEW(graft->scratch, int, result->bone_count);
    for (int at = 0; owners && at < result->bone_count; at++)
        owners[at] = result->bones[at].submodel;
    const int *bones = owners ? make_room(graft, offsetof(mr_submodel, bones), owners,
                                          original->bone_count, result->bone_count)
                              : NULL,
              *materials = make_room(graft, offsetof(mr_submodel, materials), graft->submodel_of,
                                     original->material_count, result->material_count);
    if (!bones || !materials)
        return;
    rearrange(graft->scratch, result->bones, sizeof(mr_bone), bones, result->bone_count);
    rearrange(graft->scratch, result->materials, sizeof(mr_material), materials,
              result->material_count);
    if (mr_graft_is_sound(graft))
        renumber_all(result, bones, materials);
    if (mr_graft_is_sound(graft))
        mr_order_bones(graft->context, result);
    if (mr_graft_is_sound(graft))
        mr_bind_clips(graft->scratch, result, result->clips, result->clip_count);
}
