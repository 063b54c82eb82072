/* Replaces and adds materials, textures and tables. */
#include "formats/bch/patcher.h"
#include "formats/pica/state.h"

/* ---- Materials ---- */

/* `former` is the place of the settings that these replace, or 0. */
static void list_settings(mr_bch_patcher *patch, const char *name, size_t former, size_t place)
{
    mr_items *items = &patch->settings;
    if (items->count == 0)
        *items = mr_bch_items_in(
            patch, MR_BCH_SETTINGS,
            mr_bch_settings_field(patch->out.has_commands_again, MR_BCH_SETTINGS_NAME));
    int found = mr_find_item(*items, name);
    for (int at = 0; found == MR_NONE && at < items->count; at++)
        found = items->at[at].place == former ? at : MR_NONE;
    if (found == MR_NONE)
        mr_append_item(patch->job->arena, items, name, place);
    else
        items->at[found].place = place;
}

/* `old` is the material that it replaces, which may be null. */
static void put_material(mr_bch_patcher *patch, size_t at, mr_record old, int index,
                         const mr_submodel *owner)
{
    mr_bch_writer *out = &patch->out;
    const marrow_model *model = out->draft.model;
    const mr_material *material = &model->materials[index];
    const mr_record former = mr_optional(old, MR_BCH_MATERIAL_SETTINGS, "material");
    size_t settings = mr_bch_fill_material(out, at, material, owner);
    if (!former.kind || mr_edit_of(&model->origin, MR_EDITED_USER_DATA, index))
        mr_bch_set_material_metadata(out, settings, material);
    else if (out->version >= MR_BCH_SETTINGS_METADATA_VERSION)
        mr_bch_copy(out, settings + MR_BCH_SETTINGS_METADATA, former.at + MR_BCH_SETTINGS_METADATA,
                    sizeof(uint32_t));
    list_settings(patch, mr_bch_settings_name(out, material, owner), former.kind ? former.at : 0,
                  settings);
}

int mr_bch_original_of_copy(const mr_bch_writer *out, const mr_submodel *owner, int index)
{
    const marrow_model *model = out->draft.model;
    const size_t first = model->materials[owner->materials.first].extras.location.offset,
                 at = model->materials[index].extras.location.offset,
                 original = (at - first) / mr_bch_material_size(out);
    return at && original < (size_t)(index - owner->materials.first) &&
                   !mr_edit_of(&model->origin, MR_EDITED_MATERIAL, index)
               ? (int)original
               : MR_NONE;
}

const int *mr_bch_patch_materials(mr_bch_patcher *patch, mr_record old, int submodel)
{
    mr_bch_writer *out = &patch->out;
    const marrow_model *model = out->draft.model;
    const mr_submodel *owner = &model->submodels[submodel];
    const size_t size = mr_bch_material_size(out);
    const mr_records stored = mr_array(old, MR_BCH_MODEL_MATERIALS, size, "material");
    int *numbers = MR_NEW(out->draft.arena, int, owner->materials.count + 1);
    mr_items items = {0};
    for (int at = 0; numbers && at < owner->materials.count; at++) {
        const int index = owner->materials.first + at;
        numbers[at] = mr_bch_original_of_copy(out, owner, index);
        if (numbers[at] != MR_NONE)
            continue;
        numbers[at] = items.count;
        mr_append_item(out->draft.arena, &items, model->materials[index].name, 0);
    }
    size_t array = stored.slots.at;
    if (items.count > stored.count) {
        array = mr_bch_rename(patch, old.at + MR_BCH_MODEL_MATERIALS, items, size);
        mr_bch_copy(out, array, stored.slots.at, (size_t)stored.count * size);
    }
    for (int at = 0; numbers && mr_export_is_sound(patch->job) && at < owner->materials.count;
         at++) {
        const int index = owner->materials.first + at;
        if (numbers[at] >= stored.count || mr_edit_of(&model->origin, MR_EDITED_MATERIAL, index))
            put_material(patch, array + size * (size_t)numbers[at],
                         at < stored.count ? mr_element_at(stored, at) : (mr_record){old.reader},
                         index, owner);
    }
    return numbers;
}

/* ---- Textures and tables ---- */

/* Finds where each face starts, and how many pointers of the texture's own lead to it. Returns
 * whether the old texture has that one's size, format and levels. */
static bool find_faces(const mr_bch_patcher *patch, mr_record old, const mr_texture *texture,
                       size_t faces[MR_CUBE_FACES], int users[MR_CUBE_FACES])
{
    mr_texture stored = {0};
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        mr_bch_commands commands;
        mr_bch_run(old, MR_BCH_TEXTURE_COMMANDS + MR_BCH_ARRAY_SIZE * (size_t)unit,
                   "texture's list of commands", &commands);
        if (unit == 0)
            mr_pica_decode_texture_size(&commands.state.registers, 0, &stored);
        for (int face = 0; face < (unit ? 1 : mr_face_count(texture)); face++) {
            mr_record address = mr_bch_register(&commands, mr_pica_unit_start(unit) +
                                                               MR_PICA_UNIT_ADDRESSES + face);
            size_t target = address.kind ? mr_bch_target_of(&patch->out, address.at) : 0;
            faces[face] = unit ? faces[face] : target;
            users[face] += target == faces[face];
        }
    }
    return stored.width == texture->width && stored.height == texture->height &&
           mr_u8(old, MR_BCH_TEXTURE_FORMAT) == texture->format &&
           MR_MAX(mr_u8(old, MR_BCH_TEXTURE_LEVEL_COUNT), 1) == texture->level_count;
}

static void keep_texture(mr_bch_patcher *patch, mr_record old, const mr_texture *texture)
{
    size_t faces[MR_CUBE_FACES] = {0};
    find_faces(patch, old, texture, faces, (int[MR_CUBE_FACES]){0});
    for (int face = 0; face < mr_face_count(texture); face++)
        mr_bch_join(patch, faces[face], mr_level_offset(texture, texture->level_count));
}

static void replace_texture(mr_bch_patcher *patch, mr_record old, const mr_texture *texture)
{
    const size_t size = mr_level_offset(texture, texture->level_count);
    size_t faces[MR_CUBE_FACES] = {0};
    int users[MR_CUBE_FACES] = {0};
    bool fits = find_faces(patch, old, texture, faces, users) && texture->texels;
    for (int face = 0; fits && face < mr_face_count(texture); face++)
        fits = mr_bch_is_unshared(patch, faces[face], size, users[face]);
    for (int face = 0; fits && face < mr_face_count(texture); face++)
        mr_set_bytes(&patch->out.draft, faces[face], texture->texels + (size_t)face * size, size);
    if (!fits)
        mr_bch_fill_texture(&patch->out, old.at, texture);
}

/* A slot that nothing leads to, for a structure whose place is wanted before its dictionary. */
static size_t spare_field(mr_bch_patcher *patch)
{
    return mr_bch_new_block(&patch->out, sizeof(uint32_t));
}

/* The model's first textures are the file's, in its order. Of the others, only those that were put
 * in are added: the rest were found in other files. */
static void patch_textures(mr_bch_patcher *patch)
{
    const marrow_model *model = patch->out.draft.model;
    const mr_records old = mr_bch_contents(patch->root, MR_BCH_TEXTURES);
    const int own = MR_MIN(old.count, model->texture_count);
    mr_items items = mr_bch_items_in(patch, MR_BCH_TEXTURES, MR_BCH_TEXTURE_NAME);
    for (int at = 0; at < own; at++)
        if (!mr_edit_of(&model->origin, MR_EDITED_TEXTURE, at))
            keep_texture(patch, mr_record_at(old, at), &model->textures[at]);
    for (int at = 0; at < model->texture_count && mr_export_is_sound(patch->job); at++) {
        const mr_texture *texture = &model->textures[at];
        if (!mr_edit_of(&model->origin, MR_EDITED_TEXTURE, at))
            continue;
        if (at < own) {
            replace_texture(patch, mr_record_at(old, at), texture);
        } else if (mr_find_item(items, texture->name) == MR_NONE) {
            size_t field = spare_field(patch);
            mr_bch_write_texture(&patch->out, field, texture);
            mr_append_item(patch->job->arena, &items, texture->name,
                           mr_bch_target_of(&patch->out, field));
        } else {
            mr_record_fault(patch->root, 0, "bad-replacement",
                            "would have a repeated name, \"%.200s\"; rename what you add",
                            texture->name);
        }
    }
    if (items.count > old.count)
        mr_bch_relist(patch, MR_BCH_TEXTURES, items);
}

static void patch_tables(mr_bch_patcher *patch)
{
    const marrow_model *model = patch->out.draft.model;
    mr_items items = mr_bch_items_in(patch, MR_BCH_TABLE_SETS, MR_BCH_TABLE_SET_NAME);
    const int old_count = items.count;
    for (int at = 0; at < model->table_set_count; at++) {
        const mr_table_set *set = &model->table_sets[at];
        if (!mr_edit_of(&model->origin, MR_EDITED_TABLE_SET, at) ||
            mr_find_item(items, set->name) != MR_NONE)
            continue;
        size_t field = spare_field(patch);
        mr_bch_write_table_set(&patch->out, field, set);
        mr_append_item(patch->job->arena, &items, set->name, mr_bch_target_of(&patch->out, field));
    }
    if (items.count > old_count)
        mr_bch_relist(patch, MR_BCH_TABLE_SETS, items);
}

void mr_bch_patch_textures_and_tables(mr_bch_patcher *patch)
{
    patch_textures(patch);
    patch_tables(patch);
}
