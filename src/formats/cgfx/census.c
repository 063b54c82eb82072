/* The container, and the structures that every kind of object uses. */
#include "formats/cgfx/census.h"

size_t mr_target_in(mr_bytes file, size_t field)
{
    int32_t step = (int32_t)mr_word_in(file, field);
    int64_t target = (int64_t)field + step;
    return step && target > 0 && target <= (int64_t)file.size ? (size_t)target : 0;
}

bool mr_magic_in(mr_bytes file, size_t at, const char magic[4])
{
    return mr_same_bytes(&(uint32_t){mr_word_in(file, at)}, magic, 4);
}

size_t mr_size_of_dictionary_in(mr_bytes file, size_t at)
{
    uint64_t size =
        MR_DICT_NODES + (uint64_t)MR_DICT_NODE_SIZE * mr_word_in(file, at + MR_DICT_COUNT);
    return mr_magic_in(file, at, MR_MAGIC_DICT) && at + size <= file.size ? (size_t)size : 0;
}

bool mr_mark_piece(mr_census *census, size_t at, uint64_t size, unsigned marks)
{
    if (!size || at + size > census->file.size)
        return false;
    census->work_left -= MR_MIN(size, census->work_left);
    if (!census->work_left)
        return false;
    uint16_t *first = census->marks + at;
    bool is_new = !(*first & MR_MARK_START);
    for (size_t byte = 0; byte < size; byte++)
        first[byte] |= (uint16_t)((first[byte] & MR_MARK_KNOWN ? MR_MARK_SHARED : 0) | marks |
                                  MR_MARK_KNOWN | (byte ? MR_MARK_JOINED : MR_MARK_START));
    return is_new;
}

/* Returns its target, or 0. */
static size_t mark_pointer(mr_census *census, size_t field)
{
    size_t target = mr_target_in(census->file, field);
    if (target)
        census->marks[field] |= MR_MARK_POINTER;
    return target;
}

void mr_mark_pointer(mr_census *census, size_t field, mr_marker *marker)
{
    size_t target = census->work_left ? mark_pointer(census, field) : 0;
    if (!target)
        return;
    census->marks[target] |= MR_MARK_TARGET;
    if (marker)
        marker(census, target);
}

void mr_mark_pointers(mr_census *census, size_t first, size_t count, mr_marker *marker)
{
    for (size_t at = 0; at < count; at++)
        mr_mark_pointer(census, first + 4 * at, marker);
}

size_t mr_mark_array(mr_census *census, size_t field, size_t size, unsigned marks)
{
    uint64_t count = mr_word_in(census->file, field);
    size_t at = mark_pointer(census, field + MR_COUNTED_POINTER);
    if (!at || !count)
        return 0;
    census->marks[at] |= MR_MARK_TARGET;
    return mr_mark_piece(census, at, count * size, marks) ? at : 0;
}

void mr_mark_list(mr_census *census, size_t field, mr_marker *marker)
{
    size_t first = mr_mark_array(census, field, 4, 0);
    if (first)
        mr_mark_pointers(census, first, mr_word_in(census->file, field), marker);
}

static void mark_nodes(mr_census *census, size_t at, mr_marker *marker)
{
    size_t size = mr_size_of_dictionary_in(census->file, at);
    if (!mr_mark_piece(census, at, size, 0))
        return;
    for (size_t node = at + MR_DICT_ROOT; node < at + size; node += MR_DICT_NODE_SIZE) {
        mr_mark_pointer(census, node + MR_DICT_NODE_KEY, mr_mark_text);
        mr_mark_pointer(census, node + MR_DICT_NODE_OBJECT,
                        node > at + MR_DICT_ROOT ? marker : NULL);
    }
}

void mr_mark_dictionary(mr_census *census, size_t field, mr_marker *marker)
{
    size_t at = mr_target_in(census->file, field + MR_COUNTED_POINTER);
    mr_mark_pointer(census, field + MR_COUNTED_POINTER, NULL);
    if (at)
        mark_nodes(census, at, marker);
}

void mr_mark_text(mr_census *census, size_t at)
{
    const char *text = (const char *)census->file.bytes + at;
    mr_mark_piece(census, at, strnlen(text, census->file.size - at) + 1, MR_MARK_TEXT);
}

static void mark_wide_text(mr_census *census, size_t at)
{
    size_t end = at;
    while (end + 1 < census->file.size && (census->file.bytes[end] || census->file.bytes[end + 1]))
        end += 2;
    mr_mark_piece(census, at, MR_MIN(end + 2, census->file.size) - at, MR_MARK_BLOB);
}

void mr_mark_datum(mr_census *census, size_t at)
{
    uint32_t kind = mr_word_in(census->file, at + MR_USER_DATA_KIND);
    size_t field = kind == MR_USER_STRINGS ? MR_USER_DATA_STRING_COUNT : MR_USER_DATA_NUMBER_COUNT;
    uint64_t count = mr_word_in(census->file, at + field);
    if ((kind > MR_USER_STRINGS && kind != MR_USER_COLORS) ||
        !mr_mark_piece(census, at, field + 4 + count * (kind == MR_USER_COLORS ? 16 : 4), 0))
        return;
    mr_mark_pointer(census, at + MR_USER_DATA_NAME, mr_mark_text);
    if (kind == MR_USER_STRINGS)
        mr_mark_pointers(census, at + field + 4, (size_t)count,
                         mr_word_in(census->file, at + MR_USER_DATA_ENCODING) < MR_USER_UTF16LE
                             ? mr_mark_text
                             : mark_wide_text);
}

bool mr_mark_object(mr_census *census, size_t at, size_t size)
{
    if (!mr_mark_piece(census, at, size, 0))
        return false;
    mr_mark_pointer(census, at + MR_OBJECT_NAME, mr_mark_text);
    mr_mark_dictionary(census, at + MR_OBJECT_USER_DATA, mr_mark_datum);
    return true;
}

void mr_mark_fillers(mr_census *census)
{
    for (size_t at = census->contents_end, count = 0;
         count < MR_LEADING_DICTIONARIES && mr_magic_in(census->file, at, MR_MAGIC_DICT); count++) {
        if (!mr_word_in(census->file, at + MR_DICT_COUNT))
            mark_nodes(census, at, NULL);
        at += mr_word_in(census->file, at + MR_DICT_LENGTH);
    }
}

mr_census mr_take_census(mr_arena *arena, mr_bytes file)
{
    static mr_marker *const markers[MR_MOST_SLOTS] = {[MR_SLOT_MODELS] = mr_mark_model,
                                                      [MR_SLOT_TEXTURES] = mr_mark_texture,
                                                      [MR_SLOT_TABLE_SETS] = mr_mark_table_set,
                                                      [MR_SLOT_MATERIALS] = mr_mark_material,
                                                      [MR_SLOT_SHADERS] = mr_mark_shader,
                                                      [MR_SLOT_CAMERAS] = mr_mark_camera,
                                                      [MR_SLOT_LIGHTS] = mr_mark_light,
                                                      [MR_SLOT_ENVIRONMENTS] = mr_mark_environment,
                                                      [MR_SLOT_SKELETAL_CLIPS] = mr_mark_animation,
                                                      [MR_SLOT_MATERIAL_CLIPS] = mr_mark_animation,
                                                      [MR_SLOT_VISIBILITY_CLIPS] =
                                                          mr_mark_animation};
    bool has_fifteen = mr_magic_in(file, MR_FIFTEEN_SLOTS_END, MR_MAGIC_DICT);
    mr_census census = {file, MR_NEW(arena, uint16_t, file.size + 1),
                        mr_slot_field(MR_MOST_SLOTS - has_fifteen),
                        .work_left = mr_most_work(file.size)};
    if (!census.marks)
        return census;
    mr_mark_piece(&census, 0, census.contents_end, 0);
    size_t images =
        MR_DATA_BLOCK + MR_MIN(mr_word_in(file, MR_DATA_BLOCK + MR_BLOCK_LENGTH), file.size);
    if (images >= census.contents_end && mr_magic_in(file, images, MR_MAGIC_IMAG) &&
        mr_mark_piece(&census, images, MR_BLOCK_CONTENT, MR_MARK_BLOB | MR_MARK_IMAG_ALIGNED))
        census.images = images;
    for (mr_cgfx_slot slot = 0; mr_slot_field(slot) < census.contents_end; slot++)
        mr_mark_dictionary(&census, mr_slot_field(slot), markers[slot]);
    return census;
}
