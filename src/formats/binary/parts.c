#include "formats/binary/parts.h"

/* ---- Whole files ---- */

void mr_read_shelf(mr_shelf shelf)
{
    MR_EACH(at, shelf.items)
        shelf.read(mr_record_at(shelf.items, at), shelf.name_at(shelf.items, at));
}

void mr_read_models(mr_shelf shelf, const char *wanted)
{
    mr_binary *reader = shelf.items.slots.reader;
    mr_records models = shelf.items;
    mr_suggestion nearest = {.word = wanted};
    MR_EACH(at, models) {
        const char *name = shelf.name_at(models, at);
        if (!wanted || mr_same(name, wanted))
            shelf.read(mr_record_at(models, at), name);
        else
            mr_suggest(&nearest, name);
    }
    reader->model->origin.is_outgrown = reader->model->submodel_count < models.count;
    if (wanted && mr_is_sound(reader) && reader->model->submodel_count == 0) {
        mr_fail(reader->context, MARROW_BAD_ARGUMENT, (mr_place){reader->path}, "no-such-model",
                "the file has no model \"%s\"; %s", wanted,
                mr_advise(&nearest, "the file's tree lists its models").text);
        reader->failed = true;
    }
}

static void take_from(marrow_context *context, mr_shelf shelf, mr_wants *wants,
                      mr_resource_kind kind)
{
    mr_binary *reader = shelf.items.slots.reader;
    marrow_model *model = reader->model;
    MR_EACH(at, shelf.items) {
        const char *name = shelf.name_at(shelf.items, at);
        if (!mr_claim(model->arena, wants, kind, name))
            continue;
        reader->context = context;
        int textures = model->texture_count, sets = model->table_set_count;
        shelf.read(mr_record_at(shelf.items, at), name);
        if (model->texture_count > textures)
            model->textures[textures].extras.file = reader->path;
        if (model->table_set_count > sets)
            model->table_sets[sets].extras.file = reader->path;
    }
}

bool mr_take_wanted(marrow_context *context, const mr_shelf shelves[MR_RESOURCE_KINDS],
                    mr_wants *wants)
{
    const mr_binary *reader = shelves->items.slots.reader;
    for (mr_resource_kind kind = 0; kind < MR_RESOURCE_KINDS; kind++)
        take_from(context, shelves[kind], wants, kind);
    if (!reader->context)
        mr_release_bytes(reader->model->arena, reader->file);
    return !reader->context || !reader->failed;
}

/* ---- Bones ---- */

void mr_allow_bones(mr_record record, size_t field, int count)
{
    if (count > MR_MAX_BONES - record.reader->model->bone_count)
        mr_record_fault(record, field, "bone-limit",
                        "takes the file past 65,535 bones; split the model");
}

static mr_range last_skeleton(const marrow_model *model)
{
    return model->submodels[model->submodel_count - 1].bones;
}

/* Then each bone's transform turns its own inverse bind matrix into its parent's. */
static bool is_bound_at_rest(const marrow_model *model, mr_range bones, const mat4s *binds)
{
    bool agrees = true;
    for (int at = 0; at < bones.count; at++) {
        const mr_bone *bone = &model->bones[bones.first + at];
        mat4s found = glms_mat4_mul(mr_transform_matrix(&bone->rest), binds[at]);
        mat4s parents =
            bone->parent == MR_NONE ? glms_mat4_identity() : binds[bone->parent - bones.first];
        for (int cell = 0; cell < 16; cell++) {
            float wanted = parents.raw[cell / 4][cell % 4];
            agrees &= fabsf(found.raw[cell / 4][cell % 4] - wanted) <= 1e-4F * (1 + fabsf(wanted));
        }
    }
    return agrees;
}

const mat4s *mr_unless_bound_at_rest(const mr_binary *reader, const mat4s *binds)
{
    return mr_is_sound(reader) &&
                   !is_bound_at_rest(reader->model, last_skeleton(reader->model), binds)
               ? binds
               : NULL;
}

void mr_read_bone_table(mr_records table, const mat4s *binds, mr_set *set)
{
    marrow_model *model = table.slots.reader->model;
    mr_range skeleton = last_skeleton(model);
    int *bones = MR_NEW(model->arena, int, table.count);
    mat4s *own_binds = binds && table.count && set->skinning == MR_SKIN_SMOOTH
                           ? MR_NEW(model->arena, mat4s, table.count)
                           : NULL;
    MR_EACH(at, table) {
        mr_record entry = mr_element_at(table, at);
        uint32_t stored = table.stride == sizeof(uint16_t) ? mr_u16(entry, 0) : mr_u32(entry, 0);
        int bone = mr_one_of(entry, 0, stored, skeleton.count, "bone");
        bones[set->bone_count++] = skeleton.first + bone;
        if (own_binds)
            own_binds[at] = binds[bone];
    }
    set->bones = bones;
    set->inverse_binds = own_binds;
}

/* ---- Geometry ---- */

static float number_at(const uint8_t *bytes, mr_storage storage)
{
    if (storage == MR_STORE_FLOAT) {
        float value = 0;
        memcpy(&value, bytes, sizeof value);
        return value;
    }
    return storage == MR_STORE_SHORT  ? (float)(int16_t)(bytes[0] | bytes[1] << 8)
           : storage == MR_STORE_BYTE ? (float)(int8_t)bytes[0]
                                      : (float)bytes[0];
}

/* Returns where the first number that is not finite lies, or SIZE_MAX. Those become 0. */
static size_t read_numbers(mr_record first, size_t count, size_t stride, mr_attribute *attribute)
{
    size_t bad = SIZE_MAX;
    const size_t components = (size_t)attribute->components,
                 width = (size_t)mr_facts_of_storage(attribute->storage).bytes;
    const uint8_t *bytes =
        count ? mr_record_bytes(first, 0, (count - 1) * stride + components * width) : NULL;
    float *numbers =
        bytes || !count ? MR_NEW(first.reader->model->arena, float, count *components) : NULL;
    attribute->numbers = numbers;
    for (size_t at = 0; numbers && at < count * components; at++) {
        size_t field = at / components * stride + at % components * width;
        numbers[at] = number_at(bytes + field, attribute->storage);
        if (!isfinite(numbers[at] * attribute->scale)) {
            numbers[at] = 0;
            bad = MR_MIN(bad, field);
        }
    }
    return bad;
}

void mr_read_numbers(mr_record first, size_t count, size_t stride, mr_attribute *attribute)
{
    const size_t bad = read_numbers(first, count, stride, attribute);
    if (bad != SIZE_MAX)
        mr_record_fault(first, bad, "bad-number", "has a number that is not finite");
}

void mr_read_numbers_or_zeros(mr_record first, size_t count, size_t stride, mr_attribute *attribute)
{
    const size_t bad = read_numbers(first, count, stride, attribute);
    if (bad != SIZE_MAX)
        mr_record_warn(first, bad, "zeroed-number",
                       "has numbers that are not finite, which are read as 0; check the normals, "
                       "tangents and UVs of its mesh");
}

void mr_fill_stream(mr_record record, size_t field, const uint8_t *bytes, mr_stream *stream)
{
    size_t size = (size_t)stream->index_bytes, count = bytes ? (size_t)stream->index_count : 0;
    uint32_t *indices = MR_NEW(record.reader->model->arena, uint32_t, count);
    for (size_t at = 0; indices && at < count; at++)
        memcpy(&indices[at], bytes + at * size, size);
    if (stream->topology == MR_TRIANGLES && count % 3)
        mr_record_fault(record, field, "partial-triangle",
                        "has %zu indices, which are not whole triangles", count);
    stream->indices = indices;
    stream->index_count = (int)count;
}

/* ---- Textures ---- */

bool mr_settle_levels(mr_record size, mr_record record, size_t field, uint32_t claimed,
                      mr_texture *texture)
{
    int most = mr_most_levels(texture->width, texture->height);
    if (most == 0) {
        mr_record_fault(size, 0, "texture-size", "is %dx%d, which is not whole tiles of 8x8",
                        texture->width, texture->height);
        return false;
    }
    if (claimed > (uint32_t)most)
        mr_record_unread(record, field, "mipmaps smaller than 8x8");
    texture->level_count = (int)MR_CLAMP(claimed, 1, (uint32_t)most);
    return true;
}

void mr_add_stored_texture(marrow_model *model, mr_texture texture,
                           const uint8_t *const faces[MR_CUBE_FACES])
{
    texture.texels = faces[0];
    if (faces[0] && (texture.is_cube || (uintptr_t)faces[0] % sizeof(uint64_t))) {
        size_t size = mr_level_offset(&texture, texture.level_count);
        uint8_t *texels = mr_alloc(model->arena, (size_t)mr_face_count(&texture), size);
        for (int face = 0; texels && face < mr_face_count(&texture); face++)
            if (faces[face])
                memcpy(texels + (size_t)face * size, faces[face], size);
        texture.texels = texels;
    }
    if (MR_APPEND(model->arena, model->textures, model->texture_count))
        model->textures[model->texture_count - 1] = texture;
}
