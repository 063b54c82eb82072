/* Replaces and adds materials, textures and tables. */
#include "formats/cgfx/patcher.h"

static void keep(mr_patcher *patch, size_t at, mr_record old, size_t field, size_t size)
{
    mr_copy_old(patch, at + field, old.at + field, size);
}

/* An animation group may name a unit's mapper, so none is taken away where a file has groups. */
static void replace_material(mr_patcher *patch, size_t field, mr_record old, int index,
                             bool has_groups)
{
    const marrow_model *model = patch->out.model;
    const mr_material *material = &model->materials[index];
    size_t at = mr_cgfx_write_material(&patch->out, field, material);
    keep(patch, at, old, MR_OBJECT_REVISION, 4);
    if (!mr_edit_of(&model->origin, MR_EDITED_USER_DATA, index))
        keep(patch, at, old, MR_OBJECT_USER_DATA, MR_COUNTED_SIZE);
    for (int unit = material->mapper_count; unit < MR_TEXTURE_UNITS && has_groups; unit++)
        keep(patch, at, old, MR_MATERIAL_MAPPERS + 4 * (size_t)unit, 4);
    keep(patch, at, old, MR_MATERIAL_PROCEDURAL_MAPPER, 4);
    if (!mr_same(material->shader.name ? material->shader.name : MR_DEFAULT_SHADER,
                 mr_string(mr_optional(old, MR_MATERIAL_SHADER_REFERENCE, "shader reference"),
                           MR_SHADER_REFERENCE_NAME)))
        return;
    keep(patch, at, old, MR_MATERIAL_SHADER_REFERENCE, 4);
    keep(patch, at, old, MR_MATERIAL_SHADER_PARAMETERS, MR_COUNTED_SIZE);
    keep(patch, at, old, MR_MATERIAL_SHADER_PARAMETERS_HASH, 4);
}

void mr_patch_materials(mr_patcher *patch, size_t field, mr_records old, mr_range materials,
                        bool has_groups)
{
    const marrow_model *model = patch->out.model;
    mr_items items = mr_items_in(patch, old);
    for (int at = old.count; at < materials.count; at++)
        mr_append_item(patch->out.arena, &items, model->materials[materials.first + at].name, 0);
    size_t dictionary = materials.count > old.count ? mr_relist(patch, field, items) : 0;
    for (int at = 0; at < materials.count && mr_is_sound(patch->data.reader); at++) {
        int index = materials.first + at;
        size_t slot = dictionary ? mr_dictionary_slot(dictionary, at) : mr_element_at(old, at).at;
        if (at >= old.count) {
            size_t added = mr_cgfx_write_material(&patch->out, slot, &model->materials[index]);
            if (old.count)
                keep(patch, added, mr_record_at(old, 0), MR_OBJECT_REVISION, 4);
        } else if (mr_edit_of(&model->origin, MR_EDITED_MATERIAL, index)) {
            replace_material(patch, slot, mr_record_at(old, at), index, has_groups);
        }
    }
}

static void replace_texture(mr_patcher *patch, mr_record old, const mr_texture *texture)
{
    if (mr_u32(old, MR_OBJECT_TYPE) !=
        (texture->is_cube ? MR_TYPE_CUBE_TEXTURE : MR_TYPE_IMAGE_TEXTURE))
        mr_record_fault(old, MR_OBJECT_TYPE, "bad-replacement",
                        "is of a kind that no picture can replace; choose another");
    size_t size = mr_level_offset(texture, texture->level_count);
    for (int face = 0; face < mr_face_count(texture) && !old.reader->failed; face++) {
        mr_record image = mr_required(old, MR_TEXTURE_IMAGES + 4 * (size_t)face, "image");
        mr_records blob = mr_array(image, MR_IMAGE_TEXELS, 1, "texel data");
        const uint8_t *texels = texture->texels + (size_t)face * size;
        mr_cgfx_describe_texture(&patch->out, old.at, image.at, texture);
        if (size == (size_t)blob.count && mr_is_unshared(patch, blob))
            mr_set_bytes(&patch->out, blob.slots.at, texels, size);
        else
            mr_set_blob(&patch->out, image.at + MR_IMAGE_TEXELS, texels, size, MR_IMAG_ALIGNMENT);
    }
}

/* The slot is that of the textures or of the table sets. */
static void patch_slot(mr_patcher *patch, mr_cgfx_slot slot, mr_model_edit_kind edit, int count)
{
    const marrow_model *model = patch->out.model;
    bool is_texture = slot == MR_SLOT_TEXTURES;
    mr_records old = mr_cgfx_contents(patch->data, slot);
    mr_items items = mr_items_in(patch, old);
    int *added = MR_NEW(patch->out.arena, int, count);
    for (int index = 0; added && index < count; index++) {
        if (!mr_edit_of(&model->origin, edit, index))
            continue;
        const char *name = is_texture ? model->textures[index].name : model->table_sets[index].name;
        int found = mr_find_item(items, name);
        if (found == MR_NONE && mr_is_sound(patch->data.reader)) {
            added[items.count - old.count] = index;
            mr_append_item(patch->out.arena, &items, name, 0);
        } else if (is_texture && found != MR_NONE && found < old.count) {
            replace_texture(patch, mr_record_at(old, found), &model->textures[index]);
        }
    }
    size_t dictionary = items.count > old.count ? mr_relist(patch, mr_slot_field(slot), items) : 0;
    for (int at = old.count; added && dictionary && at < items.count; at++) {
        size_t field = mr_dictionary_slot(dictionary, at);
        if (is_texture)
            mr_cgfx_write_texture(&patch->out, field, &model->textures[added[at - old.count]]);
        else
            mr_cgfx_write_table_set(&patch->out, field, &model->table_sets[added[at - old.count]]);
    }
}

void mr_patch_textures_and_tables(mr_patcher *patch)
{
    patch_slot(patch, MR_SLOT_TEXTURES, MR_EDITED_TEXTURE, patch->out.model->texture_count);
    patch_slot(patch, MR_SLOT_TABLE_SETS, MR_EDITED_TABLE_SET, patch->out.model->table_set_count);
}
