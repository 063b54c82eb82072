#include "formats/binary/draft.h"

#include "base/names.h"
#include "formats/binary/layout.h"

size_t mr_new_bytes(mr_draft *out, size_t size)
{
    size_t at = out->size;
    if (size > INT32_MAX - at) /* as far as a pointer reaches */
        mr_arena_fail(out->arena, MR_MEMORY_OVER_LIMIT);
    if (mr_arena_state(out->arena) == MR_MEMORY_FINE && size &&
        MR_RESERVE(out->arena, out->bytes, at + size)) {
        memset(out->bytes + at, 0, size);
        out->size += size;
    }
    return at;
}

void mr_align_next(mr_draft *out, size_t alignment)
{
    mr_new_bytes(out, -out->size % alignment);
}

size_t mr_new_block(mr_draft *out, size_t size)
{
    mr_align_next(out, 4);
    return mr_new_bytes(out, size);
}

void mr_set_bytes(mr_draft *out, size_t at, const void *bytes, size_t size)
{
    if (size && bytes && at + size <= out->size)
        memcpy(out->bytes + at, bytes, size);
}

void mr_set_byte(mr_draft *out, size_t at, uint8_t byte)
{
    mr_set_bytes(out, at, &byte, sizeof byte);
}

void mr_set_half_word(mr_draft *out, size_t at, uint16_t half)
{
    mr_set_bytes(out, at, &half, sizeof half);
}

void mr_set_word(mr_draft *out, size_t at, uint32_t word)
{
    mr_set_bytes(out, at, &word, sizeof word);
}

void mr_set_floats(mr_draft *out, size_t at, const void *floats, size_t size)
{
    out->overflows |= !mr_are_finite(floats, size / sizeof(float));
    mr_set_bytes(out, at, floats, size);
}

void mr_set_float(mr_draft *out, size_t at, float value)
{
    mr_set_floats(out, at, &value, sizeof value);
}

void mr_set_matrix(mr_draft *out, size_t at, mat4s matrix)
{
    for (size_t cell = 0; cell < 12; cell++)
        mr_set_float(out, at + 4 * cell, matrix.raw[cell % 4][cell / 4]);
}

void mr_set_transform(mr_draft *out, size_t at, const mr_transform *transform)
{
    mr_set_floats(out, at + MR_TRANSFORM_SCALE, transform->scale.raw, sizeof(vec3));
    mr_set_floats(out, at + MR_TRANSFORM_ROTATION, transform->rotate.raw, sizeof(vec3));
    mr_set_floats(out, at + MR_TRANSFORM_TRANSLATION, transform->translate.raw, sizeof(vec3));
}

void mr_set_command(mr_draft *out, size_t at, mr_pica_command command, const uint32_t *values)
{
    uint32_t words[MR_PICA_MOST_WORDS];
    mr_pica_encode_command(command, values, words);
    mr_set_bytes(out, at, words, mr_pica_command_size(command));
}

void mr_set_string(mr_draft *out, size_t field, const char *text)
{
    if (text && MR_APPEND(out->arena, out->strings, out->string_count))
        out->strings[out->string_count - 1] = (mr_deferred){field, strlen(text) + 1, 1, text};
}

void mr_defer_blob(mr_draft *out, mr_deferred blob)
{
    if (blob.size && MR_APPEND(out->arena, out->blobs, out->blob_count))
        out->blobs[out->blob_count - 1] = blob;
}

static size_t place(mr_draft *out, const mr_deferred *item)
{
    mr_align_next(out, item->alignment);
    size_t at = mr_new_bytes(out, item->size);
    mr_set_bytes(out, at, item->bytes, item->size);
    return at;
}

void mr_append_strings(mr_draft *out, mr_map *places)
{
    for (int index = 0; index < out->string_count; index++) {
        mr_deferred *string = &out->strings[index];
        int at = mr_map_get_name(places, string->bytes);
        if (at == MR_NONE) {
            at = (int)place(out, string);
            mr_map_put_name(out->arena, places, string->bytes, at);
        }
        string->place = (size_t)at;
    }
}

/* A scene's parts are mostly copies of a few shapes, so equal geometry is stored once. */
void mr_append_blobs(mr_draft *out)
{
    mr_map places = {0};
    for (int index = 0; index < out->blob_count && mr_arena_state(out->arena) == MR_MEMORY_FINE;
         index++) {
        mr_deferred *blob = &out->blobs[index];
        bool is_geometry = blob->alignment < MR_TEXEL_ALIGNMENT;
        int at = is_geometry ? mr_map_get(&places, blob->bytes, blob->size) : MR_NONE;
        if (at == MR_NONE) {
            at = (int)place(out, blob);
            *(is_geometry ? &out->geometry_size : &out->texel_size) += blob->size;
        }
        if (is_geometry)
            mr_map_put(out->arena, &places, blob->bytes, blob->size, at);
        blob->place = (size_t)at;
    }
}

mr_datum *mr_user_data_with_keys(mr_draft *out, const mr_extras *extras)
{
    mr_datum *data =
        extras->user_data_count
            ? mr_copy(out->arena, extras->user_data, (size_t)extras->user_data_count, sizeof *data)
            : NULL;
    mr_namer names = {out->arena};
    for (int index = 0; data && index < extras->user_data_count; index++)
        data[index].key = mr_unique_name(
            &names, data[index].key && *data[index].key ? data[index].key : "unnamed");
    return data;
}
