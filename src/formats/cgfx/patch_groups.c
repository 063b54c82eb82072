/* Keeps a model's animation groups in step with what it has, and with what new clips change. */
#include "formats/cgfx/patcher.h"

typedef struct {
    mr_patcher *patch;
    mr_record old; /* the model's */
    int submodel;
    bool has_old_members;
} model_patch;

/* Whether the original lacked its bone, material, mesh or mesh node. */
static bool has_new_owner(const model_patch *state, const mr_group_entry *entry)
{
    mr_owner owner = mr_owner_of(entry->target->property);
    mr_record old = state->old;
    if (owner == MR_OF_BONE)
        return !(mr_u32(old, MR_OBJECT_TYPE) & MR_TYPE_HAS_SKELETON) ||
               (uint32_t)entry->number >=
                   mr_u32(mr_required(old, MR_MODEL_SKELETON, "skeleton"), MR_SKELETON_BONES);
    return owner != MR_OF_SUBMODEL &&
           (uint32_t)entry->number >= mr_u32(old, owner == MR_OF_MATERIAL ? MR_MODEL_MATERIALS
                                                  : owner == MR_OF_MESH   ? MR_MODEL_MESHES
                                                                          : MR_MODEL_MESH_NODES);
}

static bool is_animated(const model_patch *state, const char *path)
{
    const mr_patcher *patch = state->patch;
    return mr_map_get_name(&patch->animated[state->submodel], path) != MR_NONE ||
           mr_map_get_name(&patch->animated[patch->out.model->submodel_count], path) != MR_NONE;
}

/* Leaves the entries that the group must gain. What is new gets the kinds of members that the old
 * has, so a model without groups gains none that no clip needs. */
static int choose_entries(const model_patch *state, mr_records members, mr_group_entry *entries,
                          int count)
{
    mr_map listed = {0};
    MR_EACH(at, members)
        mr_map_put_name(state->patch->out.arena, &listed, mr_key_at(members, at), at);
    int chosen = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        bool has_old = false, is_listed = false;
        for (; end < count && entries[end].target == entries[first].target; end++) {
            has_old |= !has_new_owner(state, &entries[end]);
            is_listed |= mr_map_get_name(&listed, entries[end].name) != MR_NONE;
        }
        bool is_usual = is_listed || (!has_old && mr_u32(state->old, MR_NODE_ANIMATION_GROUPS));
        for (int at = first; at < end; at++)
            if (mr_map_get_name(&listed, entries[at].name) == MR_NONE &&
                (is_animated(state, entries[at].name) ||
                 (is_usual && has_new_owner(state, &entries[at]))))
                entries[chosen++] = entries[at];
    }
    mr_map_release(state->patch->out.arena, &listed);
    return chosen;
}

static mr_items members_that_stay(const model_patch *state, mr_records members)
{
    const marrow_model *model = state->patch->out.model;
    int old_count = (int)mr_u32(state->old, MR_MODEL_MESHES);
    mr_items items = {0};
    MR_EACH(at, members) {
        const char *path = mr_key_at(members, at);
        int mesh = mr_mesh_in_path(state->patch->out.arena, path);
        if (mesh < model->submodels[state->submodel].meshes.count || mesh >= old_count)
            mr_append_item(state->patch->out.arena, &items, path, mr_record_at(members, at).at);
    }
    return items;
}

/* Its place among the group's, which gains it if need be. */
static uint32_t find_blend(mr_cgfx_writer *out, size_t group, uint32_t operation)
{
    mr_bytes draft = {out->bytes, out->size};
    size_t field = group + MR_GROUP_BLEND_OPERATIONS, count = mr_word_in(draft, field),
           old = mr_target_in(draft, field + MR_COUNTED_POINTER);
    count = MR_MIN(count, MR_MOST_BLEND_OPERATIONS);
    for (uint32_t at = 0; at < count; at++)
        if (mr_word_in(draft, old + 4 * (size_t)at) == operation)
            return at;
    size_t longer = mr_new_array(out, field, count + 1, 4);
    draft = (mr_bytes){out->bytes, out->size};
    for (size_t at = 0; at <= count; at++)
        mr_set_word(out, longer + 4 * at, at < count ? mr_word_in(draft, old + 4 * at) : operation);
    return (uint32_t)count;
}

/* Adds the group to `groups` if it is new. */
static void patch_group(const model_patch *state, mr_items *groups, mr_part_kind part)
{
    mr_patcher *patch = state->patch;
    mr_cgfx_writer *out = &patch->out;
    int found = mr_find_item(*groups, mr_group_names[part]), count = 0;
    mr_record old = {state->old.reader};
    if (found != MR_NONE)
        old = (mr_record){old.reader, groups->at[found].place, "animation group"};
    mr_records members = mr_dictionary(old, MR_GROUP_MEMBERS, "group member");
    mr_group_entry *entries =
        mr_list_group_entries(out, &out->model->submodels[state->submodel], part, &count);
    if (!mr_is_sound(old.reader))
        return;
    count = choose_entries(state, members, entries, count);
    mr_items items = members_that_stay(state, members);
    int first = items.count;
    if (first == members.count && count == 0)
        return;
    size_t group = old.kind ? old.at : mr_cgfx_begin_group(out, mr_new_block(out, 4), part);
    if (!old.kind)
        mr_append_item(patch->out.arena, groups, mr_group_names[part], group);
    for (int at = 0; at < count; at++)
        mr_append_item(patch->out.arena, &items, entries[at].name, 0);
    size_t dictionary = mr_relist(patch, group + MR_GROUP_MEMBERS, items);
    for (int at = 0; dictionary && at < count; at++) {
        mr_target target = *entries[at].target;
        target.blend = find_blend(out, group, mr_blend_operation_of(&target));
        entries[at].target = &target;
        mr_cgfx_write_group_member(out, mr_dictionary_slot(dictionary, first + at), &entries[at],
                                   state->has_old_members);
        entries[at].target = NULL;
    }
}

void mr_patch_groups(mr_patcher *patch, size_t at, mr_record old, int submodel)
{
    const marrow_model *model = patch->out.model;
    if (!mr_edit_of(&model->origin, MR_EDITED_GEOMETRY, submodel) &&
        !patch->animated[submodel].count && !patch->animated[model->submodel_count].count)
        return;
    model_patch state = {patch, old, submodel,
                         mr_has_old_members(mr_u32(old, MR_OBJECT_REVISION), MR_REVISION_MODEL)};
    mr_items groups =
        mr_items_in(patch, mr_dictionary(old, MR_NODE_ANIMATION_GROUPS, "animation group"));
    int old_count = groups.count;
    for (int part = 0; part < MR_MODEL_PARTS; part++)
        patch_group(&state, &groups, mr_group_order[part]);
    if (groups.count > old_count)
        mr_relist(patch, at + MR_NODE_ANIMATION_GROUPS, groups);
}
