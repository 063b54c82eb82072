#include "bch_animations.h"

#include "model/check.h"

enum { ROOT_SIZE = 0xB4, FIRST_DICTIONARY = 0x60, MOST_ITEMS = 16 };

static struct {
    int version;
    uint8_t contents[8192];
    char strings[512];
    uint32_t relocations[256];
    size_t size, string_size, relocation_count;
    size_t lists[6], animation, members;
} file;

void begin_animations(int version)
{
    memset(&file, 0, sizeof file);
    file.version = version;
    file.size = ROOT_SIZE;
}

static uint32_t get_word(size_t at)
{
    return word_at((const char *)file.contents + at);
}

void put_word(size_t at, uint32_t word)
{
    memcpy(file.contents + at, &word, sizeof word);
}

void put_floats(size_t at, const float *numbers, size_t count)
{
    memcpy(file.contents + at, numbers, count * sizeof *numbers);
}

static void relocate(uint32_t entry)
{
    ck_assert_uint_lt(file.relocation_count, MR_COUNT(file.relocations));
    file.relocations[file.relocation_count++] = entry;
}

size_t put_child(size_t field, const void *bytes, size_t size)
{
    const size_t at = file.size;
    file.size += (size + 3) / 4 * 4;
    ck_assert_uint_le(file.size, sizeof file.contents);
    if (bytes)
        memcpy(file.contents + at, bytes, size);
    put_word(field, (uint32_t)at);
    relocate((uint32_t)field / 4);
    return at;
}

static void put_name(size_t field, const char *name)
{
    const size_t size = strlen(name) + 1;
    ck_assert_uint_le(file.string_size + size, sizeof file.strings);
    memcpy(file.strings + file.string_size, name, size);
    put_word(field, (uint32_t)file.string_size);
    relocate((uint32_t)field | 1U << 25);
    file.string_size += size;
}

static size_t add_to_list(size_t field, size_t *slots, size_t size)
{
    const uint32_t count = get_word(field + 4);
    ck_assert_uint_lt(count, MOST_ITEMS);
    if (count == 0)
        *slots = put_child(field, NULL, MOST_ITEMS * sizeof count);
    put_word(field + 4, count + 1);
    return put_child(*slots + sizeof count * count, NULL, size);
}

size_t add_animation(int kind, const char *name, float frames, bool loops)
{
    file.animation = add_to_list(FIRST_DICTIONARY + 12 * (size_t)kind, &file.lists[kind], 0x28);
    put_name(file.animation, name);
    put_word(file.animation + 4, loops | (uint32_t)kind << 8);
    put_floats(file.animation + 8, &frames, 1);
    return file.animation;
}

size_t add_member(const char *name, int target, int type)
{
    const size_t at = add_to_list(file.animation + 0xC, &file.members, 0x30);
    put_name(at, name);
    put_word(at + 4, (uint32_t)target | (uint32_t)type << 16);
    if (type < BAKED)
        put_word(at + 8, type == TRANSFORM ? 0x1FF0000 : 0xF00);
    return at;
}

void name_textures(size_t animation, const char *const *names, int count)
{
    const size_t at = put_child(animation + 0x18, NULL, 4 * (size_t)count);
    put_word(animation + 0x1C, (uint32_t)count);
    for (size_t index = 0; index < (size_t)count; index++)
        put_name(at + 4 * index, names[index]);
}

static size_t take_slot(size_t member, int slot, bool is_constant)
{
    static const uint32_t of_transform[] = {0x40,  0x80,   0x100,  0x200, 0x400,
                                            0x800, 0x2000, 0x4000, 0x8000};
    const bool is_transform = get_word(member + 4) >> 16 == TRANSFORM;
    const uint32_t constant = is_transform ? of_transform[slot] : 1U << slot;
    put_word(member + 8, (get_word(member + 8) & ~((is_transform ? 0x10000U : 0x100U) << slot)) |
                             (is_constant ? constant : 0));
    return member + 0xC + 4 * (size_t)slot;
}

void put_constant(size_t member, int slot, float value)
{
    put_floats(take_slot(member, slot, true), &value, 1);
}

size_t put_curve(size_t member, int slot, stored_curve curve)
{
    const size_t head = put_child(take_slot(member, slot, false), NULL, curve.is_old ? 0x14 : 0x24),
                 body = curve.is_old ? put_child(head + 0xC, NULL, 0x20) : head,
                 keys = body + (curve.is_old ? 0x1C : 0x20);
    put_floats(head, (const float[]){curve.start, curve.end}, 2);
    put_word(head + 8, (uint32_t)(curve.before | curve.after << 8));
    if (curve.is_old) {
        put_word(head + 0x10, 1);
        put_floats(body, (const float[]){curve.start, curve.end}, 2);
    }
    put_word(body + (curve.is_old ? 8 : 0xC),
             (uint32_t)(curve.interpolation | curve.format << 8 | curve.count << 16));
    put_floats(body + 0x10, curve.scales[0] != 0 ? curve.scales : (const float[]){1, 0, 1}, 3);
    put_floats(body + (curve.is_old ? 0xC : 0x1C), &(float){1.0F / 60}, 1);
    if (curve.format == 8)
        put_floats(keys, curve.keys, 1);
    else
        put_child(keys, curve.keys, curve.size);
    return head;
}

void put_line(size_t member, int slot, float from, float to)
{
    const float keys[] = {0, from, 60, to};
    put_curve(member, slot,
              (stored_curve){1, 6, 2, keys, sizeof keys, .end = 60, .is_old = file.version < 0x20});
}

void put_bits(size_t member, const char *bits)
{
    const size_t count = strlen(bits), at = put_child(member + 0x14, NULL, (count + 7) / 8);
    put_floats(member + 0xC, &(float){(float)count - 1}, 1);
    put_word(member + 0x18, (uint32_t)count);
    for (size_t frame = 0; frame < count; frame++)
        file.contents[at + frame / 8] |= (uint8_t)((bits[frame] == '1') << frame % 8);
}

void put_samples(size_t curve, const float *numbers, int components, int count)
{
    put_floats(curve + 4, &(float){(float)count}, 1); /* one too high, as some tools have it */
    put_child(curve + 0xC, numbers, sizeof *numbers * (size_t)(components * count));
    put_word(curve + 0x10, (uint32_t)count);
}

char *save_animations(const char *path)
{
    const size_t sections = file.version >= 0x21 ? 6 : 5,
                 header = 8 + 8 * sections + (file.version >= 8 ? 12 : 8),
                 strings = header + file.size, table = strings + (file.string_size + 3) / 4 * 4,
                 size = table + 4 * file.relocation_count;
    uint32_t *words = zeroed(size, 1), *offsets = words + 2, *lengths = offsets + sections;
    memcpy(words, "BCH", 4);
    words[1] = (uint32_t)file.version * 0x101;
    offsets[0] = (uint32_t)header;
    lengths[0] = (uint32_t)file.size;
    offsets[1] = (uint32_t)strings;
    lengths[1] = (uint32_t)file.string_size;
    offsets[sections - 1] = (uint32_t)table;
    lengths[sections - 1] = (uint32_t)(size - table);
    memcpy(words + header / 4, file.contents, file.size);
    memcpy(words + strings / 4, file.strings, file.string_size);
    memcpy(words + table / 4, file.relocations, size - table);
    write_bytes(path, words, size);
    return text_of("%s", path);
}

marrow_model *with_animations(const stage *set)
{
    mr_check_model(context, set->model);
    ck_assert_msg(marrow_model_add_clips(context, set->model, save_animations("clips.bch")) ==
                      MARROW_OK,
                  "%.2000s", all_messages());
    return set->model;
}

marrow_pose *at_frame(const marrow_model *model, const char *clip, double frame)
{
    return playing(model, clip, frame / 60);
}
