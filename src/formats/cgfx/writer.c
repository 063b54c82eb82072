#include "formats/cgfx/writer.h"

#include "formats/binary/name_tree.h"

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

void mr_set_pointer(mr_cgfx_writer *out, size_t field, size_t target)
{
    mr_set_word(out, field, (uint32_t)(target - field));
}

void mr_set_blob(mr_cgfx_writer *out, size_t field, const void *bytes, size_t size,
                 size_t alignment)
{
    mr_set_word(out, field, (uint32_t)size);
    mr_defer_blob(out, (mr_deferred){field + MR_COUNTED_POINTER, size, alignment, bytes});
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
    mr_datum *data = mr_user_data_with_keys(out, extras);
    if (!data)
        return;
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

size_t mr_new_dictionary(mr_cgfx_writer *out, size_t field, const char *const *keys, size_t stride,
                         int count)
{
    mr_name_node *nodes = mr_build_name_tree(out, keys, stride, count);
    if (!nodes)
        return 0;
    size_t size = MR_DICT_NODES + MR_DICT_NODE_SIZE * (size_t)count,
           at = mr_new_child(out, field + MR_COUNTED_POINTER, size);
    mr_set_word(out, field, (uint32_t)count);
    mr_set_bytes(out, at + MR_DICT_MAGIC, MR_MAGIC_DICT, 4);
    mr_set_word(out, at + MR_DICT_LENGTH, (uint32_t)size);
    mr_set_word(out, at + MR_DICT_COUNT, (uint32_t)count);
    for (size_t index = 0; index <= (size_t)count; index++) {
        const mr_name_node *item = &nodes[index];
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

static void point_at_places(mr_cgfx_writer *out, const mr_deferred *items, int count)
{
    for (int index = 0; index < count; index++)
        mr_set_pointer(out, items[index].field, items[index].place);
}

void mr_place_blobs(mr_cgfx_writer *out)
{
    mr_append_blobs(out);
    point_at_places(out, out->blobs, out->blob_count);
}

void mr_place_strings_among(mr_cgfx_writer *out, mr_map *places)
{
    mr_append_strings(out, places);
    point_at_places(out, out->strings, out->string_count);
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
    mr_new_bytes(out, -(out->size + header) % MR_IMAG_ALIGNMENT);
    size_t images = mr_new_bytes(out, header);
    mr_place_blobs(out);
    mr_set_bytes(out, images + MR_BLOCK_MAGIC, MR_MAGIC_IMAG, 4);
    mr_set_word(out, images + MR_BLOCK_LENGTH, (uint32_t)(out->size - images));
    mr_set_word(out, MR_FILE_LENGTH, (uint32_t)out->size);
    mr_set_word(out, MR_FILE_BLOCK_COUNT, out->blob_count ? 2 : 1);
    mr_set_word(out, MR_DATA_BLOCK + MR_BLOCK_LENGTH, (uint32_t)(images - MR_DATA_BLOCK));
}
