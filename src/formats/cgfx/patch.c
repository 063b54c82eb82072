/* Changes a few things in a CGFX and keeps its other bytes, understood or not.
 *
 * Pointers are relative, and we may not know them all. So new structures go in straight after the
 * table of contents: all the old ones then move together, and only that table needs mending. */
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/reader.h"
#include "formats/cgfx/writer.h"

/* A pointer to set once it is known how far the old structures move. */
typedef struct {
    size_t field, target;
    bool field_is_old; /* otherwise the target is */
} mend;

typedef struct {
    mr_cgfx_writer out;
    mr_record data;
    size_t contents_end, shift;
    bool has_new_dictionary[MR_SLOT_TABLE_SETS + 1];
    mend *mends;
    int mend_count;
} patcher;

static void add_mend(patcher *state, mend wanted)
{
    if (MR_APPEND(state->out.arena, state->mends, state->mend_count))
        state->mends[state->mend_count - 1] = wanted;
}

static size_t target_of(const mr_cgfx_writer *out, size_t field)
{
    int32_t step = 0;
    if (field + sizeof step <= out->size)
        memcpy(&step, out->bytes + field, sizeof step);
    return field + (size_t)step;
}

static void keep_pointer(patcher *state, size_t at, mr_record old, size_t field)
{
    mr_record target = mr_optional(old, field, "structure");
    if (target.kind)
        add_mend(state, (mend){at + field, target.at});
}

static void keep_word(patcher *state, size_t at, mr_record old, size_t field)
{
    mr_set_bytes(&state->out, at + field, mr_record_bytes(old, field, 4), 4);
}

/* A list or a dictionary. */
static void keep_counted(patcher *state, size_t at, mr_record old, size_t field)
{
    keep_word(state, at, old, field);
    keep_pointer(state, at, old, field + MR_COUNTED_POINTER);
}

/* An animation group may name a unit's mapper, so none is taken away where a file has groups. */
static void write_material(patcher *state, mr_record slot, int index, bool has_groups)
{
    const marrow_model *model = state->out.model;
    const mr_material *material = &model->materials[index];
    mr_record old = mr_required(slot, 0, "material");
    size_t field = mr_new_block(&state->out, 4);
    mr_cgfx_write_material(&state->out, field, material);
    size_t at = target_of(&state->out, field);
    add_mend(state, (mend){slot.at, at, true});
    keep_word(state, at, old, MR_OBJECT_REVISION);
    if (!mr_edit_of(&model->origin, MR_EDITED_USER_DATA, index))
        keep_counted(state, at, old, MR_OBJECT_USER_DATA);
    for (int unit = material->mapper_count; unit < MR_TEXTURE_UNITS && has_groups; unit++)
        keep_pointer(state, at, old, MR_MATERIAL_MAPPERS + 4 * (size_t)unit);
    keep_pointer(state, at, old, MR_MATERIAL_PROCEDURAL_MAPPER);
    if (!mr_same(material->shader.name ? material->shader.name : MR_DEFAULT_SHADER,
                 mr_string(mr_optional(old, MR_MATERIAL_SHADER_REFERENCE, "shader reference"),
                           MR_SHADER_REFERENCE_NAME)))
        return;
    keep_pointer(state, at, old, MR_MATERIAL_SHADER_REFERENCE);
    keep_counted(state, at, old, MR_MATERIAL_SHADER_PARAMETERS);
    keep_word(state, at, old, MR_MATERIAL_SHADER_PARAMETERS_HASH);
}

/* `next` is the model's material that the dictionary's first one became. */
static void write_materials_of(patcher *state, mr_records materials, int *next, bool has_groups)
{
    const marrow_model *model = state->out.model;
    MR_EACH(at, materials) {
        int index = (*next)++;
        if (mr_edit_of(&model->origin, MR_EDITED_MATERIAL, index))
            write_material(state, mr_element_at(materials, at), index, has_groups);
    }
}

static void write_materials(patcher *state)
{
    int next = 0;
    write_materials_of(state, mr_cgfx_contents(state->data, MR_SLOT_MATERIALS), &next, false);
    mr_records models = mr_cgfx_contents(state->data, MR_SLOT_MODELS);
    MR_EACH(at, models) {
        mr_record model = mr_record_at(models, at);
        write_materials_of(state, mr_dictionary(model, MR_MODEL_MATERIALS, "material"), &next,
                           mr_u32(model, MR_NODE_ANIMATION_GROUPS));
    }
}

static mr_record find_old(patcher *state, mr_cgfx_slot slot, const char *name)
{
    mr_records items = mr_cgfx_contents(state->data, slot);
    MR_EACH(at, items)
        if (mr_same(mr_key_at(items, at), name))
            return mr_record_at(items, at);
    return (mr_record){state->data.reader};
}

/* The name of a texture or table set that the file must gain, or NULL. */
static const char *name_if_added(patcher *state, mr_cgfx_slot slot, int index)
{
    const marrow_model *model = state->out.model;
    bool is_texture = slot == MR_SLOT_TEXTURES;
    const char *name = is_texture ? model->textures[index].name : model->table_sets[index].name;
    bool is_edited =
        mr_edit_of(&model->origin, is_texture ? MR_EDITED_TEXTURE : MR_EDITED_TABLE_SET, index);
    return is_edited && !find_old(state, slot, name).kind ? name : NULL;
}

static void write_additions(patcher *state, mr_cgfx_slot slot, int count)
{
    mr_cgfx_writer *out = &state->out;
    mr_records old = mr_cgfx_contents(state->data, slot);
    const char **keys = MR_NEW(out->arena, const char *, old.count + count);
    int *added = MR_NEW(out->arena, int, count), total = old.count;
    for (int at = 0; keys && added && at < count; at++) {
        keys[total] = name_if_added(state, slot, at);
        if (keys[total])
            added[total++ - old.count] = at;
    }
    if (total == old.count)
        return;
    MR_EACH(at, old)
        keys[at] = mr_key_at(old, at);
    if (!mr_cgfx_is_sound(state->data.reader))
        return;
    state->has_new_dictionary[slot] = true;
    size_t dictionary = mr_new_dictionary(out, mr_slot_field(slot), keys, sizeof *keys, total);
    for (int at = 0; at < total; at++) {
        size_t field = mr_dictionary_slot(dictionary, at);
        if (at < old.count)
            add_mend(state, (mend){field, mr_record_at(old, at).at});
        else if (slot == MR_SLOT_TEXTURES)
            mr_cgfx_write_texture(out, field, &out->model->textures[added[at - old.count]]);
        else
            mr_cgfx_write_table_set(out, field, &out->model->table_sets[added[at - old.count]]);
    }
}

static void write_new_structures(patcher *state)
{
    mr_cgfx_writer *out = &state->out;
    /* Programs tell a table of fifteen slots by the dictionary that follows it. */
    if (state->contents_end == MR_FIFTEEN_SLOTS_END) {
        size_t at = mr_new_block(out, MR_DICT_NODES);
        mr_set_bytes(out, at + MR_DICT_MAGIC, MR_MAGIC_DICT, 4);
        mr_set_word(out, at + MR_DICT_LENGTH, MR_DICT_NODES);
        mr_set_word(out, at + MR_DICT_ROOT + MR_DICT_NODE_BIT, MR_DICT_ROOT_BIT);
    }
    size_t start = out->size;
    write_materials(state);
    write_additions(state, MR_SLOT_TEXTURES, out->model->texture_count);
    write_additions(state, MR_SLOT_TABLE_SETS, out->model->table_set_count);
    mr_place_strings(out);
    state->shift = out->size == start ? 0 : out->size - state->contents_end;
    state->shift += -state->shift % MR_IMAG_ALIGNMENT;
}

static void append_old_structures(patcher *state)
{
    mr_cgfx_writer *out = &state->out;
    mr_bytes file = state->data.reader->file;
    size_t start = state->contents_end + state->shift;
    out->size = MR_MIN(out->size, start);
    mr_align_next(out, 4);
    mr_new_block(out, file.size + state->shift - out->size);
    mr_set_bytes(out, start, file.bytes + state->contents_end, file.size - state->contents_end);
    for (mr_cgfx_slot slot = 0; mr_slot_field(slot) < state->contents_end; slot++) {
        size_t field = mr_slot_field(slot) + MR_COUNTED_POINTER;
        if (target_of(out, field) != field &&
            !(slot <= MR_SLOT_TABLE_SETS && state->has_new_dictionary[slot]))
            mr_set_pointer(out, field, target_of(out, field) + state->shift);
    }
    for (const mend *at = state->mends; at < state->mends + state->mend_count; at++)
        mr_set_pointer(out, at->field + (at->field_is_old ? state->shift : 0),
                       at->target + (at->field_is_old ? 0 : state->shift));
}

static bool is_shared(patcher *state, mr_record blob)
{
    int users = 0;
    mr_records textures = mr_cgfx_contents(state->data, MR_SLOT_TEXTURES);
    MR_EACH(at, textures) {
        mr_record texture = mr_record_at(textures, at);
        uint32_t type = mr_u32(texture, MR_OBJECT_TYPE);
        size_t faces = type == MR_TYPE_CUBE_TEXTURE ? MR_CUBE_FACES : type == MR_TYPE_IMAGE_TEXTURE;
        for (size_t face = 0; face < faces; face++) {
            mr_record image = mr_optional(texture, MR_TEXTURE_IMAGES + 4 * face, "image");
            users += mr_optional(image, MR_IMAGE_TEXELS + MR_COUNTED_POINTER, "texel data").at ==
                     blob.at;
        }
    }
    return users > 1;
}

/* Texels that fit take the place of the old ones; others go at the end. */
static void replace_texture(patcher *state, mr_record old, const mr_texture *texture)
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
        size_t at = image.at + state->shift;
        mr_cgfx_describe_texture(&state->out, old.at + state->shift, at, texture);
        mr_set_word(&state->out, at + MR_IMAGE_TEXELS, (uint32_t)size);
        if (size <= (size_t)blob.count && !is_shared(state, blob.slots))
            mr_set_bytes(&state->out, blob.slots.at + state->shift, texels, size);
        else
            mr_set_blob(&state->out, at + MR_IMAGE_TEXELS, texels, size, MR_IMAG_ALIGNMENT);
    }
}

static void change_in_place(patcher *state)
{
    const marrow_model *model = state->out.model;
    for (const mr_texture *at = model->textures; at < model->textures + model->texture_count;
         at++) {
        mr_record old = mr_edit_of(&model->origin, MR_EDITED_TEXTURE, (int)(at - model->textures))
                            ? find_old(state, MR_SLOT_TEXTURES, at->name)
                            : (mr_record){0};
        if (old.kind)
            replace_texture(state, old, at);
    }
    for (const mr_bone *at = model->bones; at < model->bones + model->bone_count; at++)
        mr_set_word(&state->out, at->extras.location.offset + MR_BONE_BILLBOARD + state->shift,
                    at->billboard);
}

static void append_texels(patcher *state)
{
    mr_cgfx_writer *out = &state->out;
    size_t size = state->data.reader->file.size,
           images = MR_DATA_BLOCK + (size_t)mr_u32(state->data, MR_BLOCK_LENGTH);
    bool has_images = images + MR_BLOCK_CONTENT <= size &&
                      mr_has_magic(state->data, images - MR_DATA_BLOCK, MR_MAGIC_IMAG);
    images += state->shift;
    if (out->blob_count && !has_images) {
        mr_new_block(out, -(out->size + MR_BLOCK_CONTENT) % MR_IMAG_ALIGNMENT & ~(size_t)3);
        images = mr_new_block(out, MR_BLOCK_CONTENT);
        mr_set_bytes(out, images, MR_MAGIC_IMAG, 4);
        mr_set_word(out, MR_FILE_BLOCK_COUNT, 2);
    }
    mr_place_blobs(out);
    mr_set_word(out, MR_DATA_BLOCK + MR_BLOCK_LENGTH, (uint32_t)(images - MR_DATA_BLOCK));
    if (out->blob_count)
        mr_set_word(out, images + MR_BLOCK_LENGTH, (uint32_t)(out->size - images));
    if (out->size != size)
        mr_set_word(out, MR_FILE_LENGTH, (uint32_t)out->size);
}

void mr_cgfx_patch(mr_export *job)
{
    marrow_model *model = job->model;
    mr_cgfx reader = {job->context, model, model->path, model->origin.bytes, UINT64_MAX};
    mr_record header = {&reader, 0, "header"};
    patcher state = {{job->arena, model}, mr_record_within(header, MR_DATA_BLOCK, "DATA block")};
    state.contents_end =
        MR_FIFTEEN_SLOTS_END +
        (mr_has_magic(header, MR_FIFTEEN_SLOTS_END, MR_MAGIC_DICT) ? 0 : MR_COUNTED_SIZE);
    const uint8_t *contents = mr_record_bytes(header, 0, state.contents_end);
    if (!mr_export_is_sound(job))
        return;
    mr_set_bytes(&state.out, mr_new_block(&state.out, state.contents_end), contents,
                 state.contents_end);
    write_new_structures(&state);
    append_old_structures(&state);
    change_in_place(&state);
    append_texels(&state);
    if (state.out.overflows)
        mr_refuse_overflow(job->context, model);
    if (!mr_export_is_sound(job))
        return;
    fwrite(state.out.bytes, 1, state.out.size, job->stream);
    mr_note(job->context, (mr_place){job->path}, "patched",
            "all else is kept byte for byte, even what Marrow does not read");
}
