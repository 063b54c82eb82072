#include "formats/cgfx/writer.h"

#include "base/map.h"

static size_t append(mr_cgfx_writer *out, size_t size)
{
    size_t at = out->size;
    if (at + size > INT32_MAX) /* as far as a pointer reaches */
        mr_arena_fail(out->arena, MR_MEMORY_OVER_LIMIT);
    if (mr_arena_state(out->arena) == MR_MEMORY_FINE && size &&
        MR_RESERVE(out->arena, out->bytes, at + size)) {
        memset(out->bytes + at, 0, size);
        out->size += size;
    }
    return at;
}

void mr_align_next(mr_cgfx_writer *out, size_t alignment)
{
    append(out, -out->size % alignment);
}

size_t mr_new_block(mr_cgfx_writer *out, size_t size)
{
    mr_align_next(out, 4);
    return append(out, size);
}

size_t mr_new_child(mr_cgfx_writer *out, size_t field, size_t size)
{
    size_t at = mr_new_block(out, size);
    mr_set_pointer(out, field, at);
    return at;
}

size_t mr_new_array(mr_cgfx_writer *out, size_t field, size_t count, size_t size)
{
    mr_set_word(out, field, (uint32_t)count);
    return count ? mr_new_child(out, field + MR_COUNTED_POINTER, count * size) : 0;
}

void mr_set_bytes(mr_cgfx_writer *out, size_t at, const void *bytes, size_t size)
{
    if (size && bytes && at + size <= out->size)
        memcpy(out->bytes + at, bytes, size);
}

void mr_set_byte(mr_cgfx_writer *out, size_t at, uint8_t byte)
{
    mr_set_bytes(out, at, &byte, sizeof byte);
}

void mr_set_half_word(mr_cgfx_writer *out, size_t at, uint16_t half)
{
    mr_set_bytes(out, at, &half, sizeof half);
}

void mr_set_word(mr_cgfx_writer *out, size_t at, uint32_t word)
{
    mr_set_bytes(out, at, &word, sizeof word);
}

void mr_set_floats(mr_cgfx_writer *out, size_t at, const void *floats, size_t size)
{
    out->overflows |= !mr_are_finite(floats, size / sizeof(float));
    mr_set_bytes(out, at, floats, size);
}

void mr_set_float(mr_cgfx_writer *out, size_t at, float value)
{
    mr_set_floats(out, at, &value, sizeof value);
}

void mr_set_pointer(mr_cgfx_writer *out, size_t field, size_t target)
{
    mr_set_word(out, field, (uint32_t)(target - field));
}

void mr_set_string(mr_cgfx_writer *out, size_t field, const char *text)
{
    if (text && MR_APPEND(out->arena, out->strings, out->string_count))
        out->strings[out->string_count - 1] = (mr_deferred){field, strlen(text) + 1, 1, text};
}

void mr_set_blob(mr_cgfx_writer *out, size_t field, const void *bytes, size_t size,
                 size_t alignment)
{
    mr_set_word(out, field, (uint32_t)size);
    if (size && MR_APPEND(out->arena, out->blobs, out->blob_count))
        out->blobs[out->blob_count - 1] =
            (mr_deferred){field + MR_COUNTED_POINTER, size, alignment, bytes};
}

void mr_set_matrix(mr_cgfx_writer *out, size_t at, mat4s matrix)
{
    for (size_t cell = 0; cell < 12; cell++)
        mr_set_float(out, at + 4 * cell, matrix.raw[cell % 4][cell / 4]);
}

void mr_set_transform(mr_cgfx_writer *out, size_t at, const mr_transform *transform)
{
    mr_set_floats(out, at + MR_TRANSFORM_SCALE, transform->scale.raw, sizeof(vec3));
    mr_set_floats(out, at + MR_TRANSFORM_ROTATION, transform->rotate.raw, sizeof(vec3));
    mr_set_floats(out, at + MR_TRANSFORM_TRANSLATION, transform->translate.raw, sizeof(vec3));
}

void mr_set_command(mr_cgfx_writer *out, size_t at, mr_pica_command command, const uint32_t *values)
{
    uint32_t words[MR_PICA_MOST_WORDS];
    mr_pica_encode_command(command, values, words);
    mr_set_bytes(out, at, words, mr_pica_command_size(command));
}

void mr_set_header(mr_cgfx_writer *out, size_t at, uint32_t type, const char magic[4],
                   uint32_t revision, const char *name)
{
    mr_set_word(out, at + MR_OBJECT_TYPE, type);
    mr_set_word(out, at + MR_OBJECT_REVISION, revision);
    mr_set_bytes(out, at + MR_OBJECT_MAGIC, magic, 4);
    mr_set_string(out, at + MR_OBJECT_NAME, name);
}

void mr_set_node(mr_cgfx_writer *out, size_t at, const mr_transform *transform, bool is_shown)
{
    mr_set_word(out, at + MR_NODE_FLAGS, is_shown * MR_NODE_SHOWS_BRANCH);
    mr_set_word(out, at + MR_NODE_BRANCH_VISIBLE, is_shown);
    mr_set_transform(out, at + MR_NODE_TRANSFORM, transform);
    /* Official files leave these two as identities, but SPICA reads nothing else. */
    mr_set_matrix(out, at + MR_NODE_LOCAL_MATRIX, mr_transform_matrix(transform));
    mr_set_matrix(out, at + MR_NODE_WORLD_MATRIX, mr_transform_matrix(transform));
}

void mr_set_user_data(mr_cgfx_writer *out, size_t field, const mr_extras *extras)
{
    static const struct {
        uint32_t type, kind;
        size_t count_field;
    } forms[] = {
        [MR_DATUM_INTEGERS] = {MR_TYPE_USER_INTEGERS, MR_USER_INTEGERS, MR_USER_DATA_NUMBER_COUNT},
        [MR_DATUM_FLOATS] = {MR_TYPE_USER_FLOATS, MR_USER_FLOATS, MR_USER_DATA_NUMBER_COUNT},
        [MR_DATUM_STRINGS] = {MR_TYPE_USER_STRINGS, MR_USER_STRINGS, MR_USER_DATA_STRING_COUNT}};
    mr_datum *data =
        extras->user_data_count
            ? mr_copy(out->arena, extras->user_data, (size_t)extras->user_data_count, sizeof *data)
            : NULL;
    if (!data)
        return;
    mr_namer names = {out->arena};
    for (int index = 0; index < extras->user_data_count; index++)
        data[index].key = mr_unique_name(
            &names, data[index].key && *data[index].key ? data[index].key : "unnamed");
    size_t dictionary =
        mr_new_dictionary(out, field, &data->key, sizeof *data, extras->user_data_count);
    for (int index = 0; index < extras->user_data_count; index++) {
        const mr_datum *datum = &data[index];
        size_t count_field = forms[datum->kind].count_field, first = count_field + sizeof(uint32_t),
               count = (size_t)datum->value_count;
        size_t at = mr_new_child(out, mr_dictionary_slot(dictionary, index), first + 4 * count);
        mr_set_word(out, at + MR_OBJECT_TYPE, forms[datum->kind].type);
        mr_set_word(out, at + MR_USER_DATA_KIND, forms[datum->kind].kind);
        if (datum->kind == MR_DATUM_STRINGS)
            mr_set_word(out, at + MR_USER_DATA_ENCODING, MR_USER_UTF8);
        mr_set_string(out, at + MR_USER_DATA_NAME, datum->key);
        mr_set_word(out, at + count_field, (uint32_t)count);
        for (size_t value = 0; value < count; value++) {
            if (datum->kind == MR_DATUM_STRINGS)
                mr_set_string(out, at + first + 4 * value, datum->values[value].string);
            else
                mr_set_bytes(out, at + first + 4 * value, &datum->values[value], 4);
        }
    }
}

/* A node of the Patricia tree that the console searches. */
typedef struct {
    uint32_t bit;
    uint16_t sides[2];
    const char *key;
    size_t length;
} node;

static int bit_of(const node *item, uint32_t bit)
{
    return bit / 8 < item->length && (uint8_t)item->key[bit / 8] >> bit % 8 & 1;
}

/* Returns the link at which the key's search stops, going no lower than that bit. */
static uint16_t *descend(node *nodes, const node *item, uint32_t lowest)
{
    const node *parent = nodes;
    uint16_t *link = &nodes->sides[0];
    while (nodes[*link].bit < parent->bit && nodes[*link].bit >= lowest) {
        node *next = &nodes[*link];
        link = &next->sides[bit_of(item, next->bit)];
        parent = next;
    }
    return link;
}

static void insert(node *nodes, uint16_t index)
{
    node *item = &nodes[index];
    const node *nearest = &nodes[*descend(nodes, item, 0)];
    item->bit = (uint32_t)(8 * MR_MAX(MR_MAX(item->length, nearest->length), 1) - 1);
    while (item->bit && bit_of(item, item->bit) == bit_of(nearest, item->bit))
        item->bit--;
    uint16_t *link = descend(nodes, item, item->bit + 1);
    item->sides[bit_of(item, item->bit)] = index;
    item->sides[!bit_of(item, item->bit)] = *link;
    *link = index;
}

size_t mr_new_dictionary(mr_cgfx_writer *out, size_t field, const char *const *keys, size_t stride,
                         int count)
{
    out->is_overfull |= count > UINT16_MAX;
    bool is_needed = count && keys && mr_arena_state(out->arena) == MR_MEMORY_FINE;
    node *nodes = is_needed ? MR_NEW(out->arena, node, count + 1) : NULL;
    if (!nodes)
        return 0;
    size_t size = MR_DICT_NODES + MR_DICT_NODE_SIZE * (size_t)count,
           at = mr_new_child(out, field + MR_COUNTED_POINTER, size);
    mr_set_word(out, field, (uint32_t)count);
    mr_set_bytes(out, at + MR_DICT_MAGIC, MR_MAGIC_DICT, 4);
    mr_set_word(out, at + MR_DICT_LENGTH, (uint32_t)size);
    mr_set_word(out, at + MR_DICT_COUNT, (uint32_t)count);
    nodes->bit = MR_DICT_ROOT_BIT;
    for (int index = 1; index <= count && !out->is_overfull; index++) {
        memcpy((void *)&nodes[index].key, (const char *)keys + stride * (size_t)(index - 1),
               sizeof *keys);
        nodes[index].length = strlen(nodes[index].key);
        insert(nodes, (uint16_t)index);
    }
    for (size_t index = 0; index <= (size_t)count; index++) {
        const node *item = &nodes[index];
        size_t stored = at + MR_DICT_ROOT + MR_DICT_NODE_SIZE * index;
        mr_set_word(out, stored + MR_DICT_NODE_BIT, item->bit);
        mr_set_bytes(out, stored + MR_DICT_NODE_SIDES, item->sides, sizeof item->sides);
        mr_set_string(out, stored + MR_DICT_NODE_KEY, item->key);
    }
    mr_release(out->arena, nodes);
    return at;
}

size_t mr_dictionary_slot(size_t dictionary, int index)
{
    return dictionary + MR_DICT_NODES + MR_DICT_NODE_SIZE * (size_t)index + MR_DICT_NODE_OBJECT;
}

void mr_new_empty_dictionary(mr_cgfx_writer *out)
{
    size_t at = mr_new_block(out, MR_DICT_NODES);
    mr_set_bytes(out, at + MR_DICT_MAGIC, MR_MAGIC_DICT, 4);
    mr_set_word(out, at + MR_DICT_LENGTH, MR_DICT_NODES);
    mr_set_word(out, at + MR_DICT_ROOT + MR_DICT_NODE_BIT, MR_DICT_ROOT_BIT);
}

void mr_begin_cgfx(mr_cgfx_writer *out)
{
    mr_new_block(out, MR_FIFTEEN_SLOTS_END);
    mr_set_bytes(out, MR_FILE_MAGIC, MR_MAGIC_FILE, 4);
    mr_set_half_word(out, MR_FILE_BYTE_ORDER, MR_BYTE_ORDER_MARK);
    mr_set_half_word(out, MR_FILE_HEADER_SIZE, MR_DATA_BLOCK);
    mr_set_word(out, MR_FILE_REVISION, MR_REVISION_FILE);
    mr_set_bytes(out, MR_DATA_BLOCK + MR_BLOCK_MAGIC, MR_MAGIC_DATA, 4);
}

static size_t place(mr_cgfx_writer *out, const mr_deferred *item)
{
    mr_align_next(out, item->alignment);
    size_t at = append(out, item->size);
    mr_set_bytes(out, at, item->bytes, item->size);
    return at;
}

/* A scene's parts are mostly copies of a few shapes, so equal geometry is stored once. */
void mr_place_blobs(mr_cgfx_writer *out)
{
    mr_map places = {0};
    for (int index = 0; index < out->blob_count && mr_arena_state(out->arena) == MR_MEMORY_FINE;
         index++) {
        const mr_deferred *blob = &out->blobs[index];
        bool is_geometry = blob->alignment < MR_IMAG_ALIGNMENT;
        int at = is_geometry ? mr_map_get(&places, blob->bytes, blob->size) : MR_NONE;
        if (at == MR_NONE) {
            at = (int)place(out, blob);
            *(is_geometry ? &out->geometry_size : &out->texel_size) += blob->size;
        }
        if (is_geometry)
            mr_map_put(out->arena, &places, blob->bytes, blob->size, at);
        mr_set_pointer(out, blob->field, (size_t)at);
    }
}

void mr_place_strings_among(mr_cgfx_writer *out, mr_map *places)
{
    for (int index = 0; index < out->string_count; index++) {
        const mr_deferred *string = &out->strings[index];
        int at = mr_map_get_name(places, string->bytes);
        if (at == MR_NONE) {
            at = (int)place(out, string);
            mr_map_put_name(out->arena, places, string->bytes, at);
        }
        mr_set_pointer(out, string->field, (size_t)at);
    }
}

void mr_place_strings(mr_cgfx_writer *out)
{
    mr_place_strings_among(out, &(mr_map){0});
}

void mr_report_limits(mr_export *job, const mr_cgfx_writer *out)
{
    if (out->is_overfull)
        mr_error(job->context, mr_model_place(job->model), "name-limit",
                 "a CGFX dictionary holds 65,535 names, and the model has more things to animate; "
                 "split it, or join its meshes and materials");
    if (out->overflows)
        mr_refuse_overflow(job->context, job->model);
}

void mr_finish_cgfx(mr_cgfx_writer *out)
{
    mr_place_strings(out);
    /* It is the byte after the IMAG header that is aligned. */
    size_t header = out->blob_count ? MR_BLOCK_CONTENT : 0;
    append(out, -(out->size + header) % MR_IMAG_ALIGNMENT);
    size_t images = append(out, header);
    mr_place_blobs(out);
    mr_set_bytes(out, images + MR_BLOCK_MAGIC, MR_MAGIC_IMAG, 4);
    mr_set_word(out, images + MR_BLOCK_LENGTH, (uint32_t)(out->size - images));
    mr_set_word(out, MR_FILE_LENGTH, (uint32_t)out->size);
    mr_set_word(out, MR_FILE_BLOCK_COUNT, out->blob_count ? 2 : 1);
    mr_set_word(out, MR_DATA_BLOCK + MR_BLOCK_LENGTH, (uint32_t)(images - MR_DATA_BLOCK));
}
