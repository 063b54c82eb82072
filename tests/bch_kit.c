#include "bch_kit.h"

enum { ROOM = 0x10000, MOST_POINTERS = 256 };

static struct {
    int version;
    uint8_t bytes[KIT_SECTIONS * ROOM];
    uint32_t sizes[KIT_SECTIONS];
    struct {
        spot at;
        int kind;
    } pointers[MOST_POINTERS];
    int pointer_count;
    spot list;
} kit;

spot kit_take(int section, size_t size)
{
    spot at = (spot)section * ROOM + kit.sizes[section];
    kit.sizes[section] += (uint32_t)(section == KIT_STRINGS ? size : (size + 3) / 4 * 4);
    return at;
}

spot kit_add(int section, const void *bytes, size_t size)
{
    spot at = kit_take(section, size);
    memcpy(kit.bytes + at, bytes, size);
    return at;
}

void kit_copy(spot to, spot from, size_t size)
{
    memcpy(kit.bytes + to, kit.bytes + from, size);
    for (int at = kit.pointer_count - 1; at >= 0; at--) {
        spot place = kit.pointers[at].at;
        if (place >= from && place < from + size)
            kit_point(to + place - from, word_at((const char *)kit.bytes + place),
                      kit.pointers[at].kind);
    }
}

void kit_set(spot at, uint32_t value, size_t size)
{
    memcpy(kit.bytes + at, &value, size);
}

void kit_floats(spot at, const float *values, size_t count)
{
    memcpy(kit.bytes + at, values, count * sizeof *values);
}

void kit_point(spot at, spot target, int kind)
{
    int index = 0;
    while (index < kit.pointer_count && kit.pointers[index].at != at)
        index++;
    kit.pointer_count = MR_MAX(kit.pointer_count, index + 1);
    ck_assert_int_lt(index, MOST_POINTERS);
    kit.pointers[index].at = at;
    kit.pointers[index].kind = kind;
    kit_set(at, target % ROOM, 4);
}

void kit_array(spot at, spot first, uint32_t count)
{
    kit_point(at, first, count ? 0 : MR_NONE);
    kit_set(at + 4, count, 4);
}

void kit_name(spot at, const char *text)
{
    kit_point(at, kit_add(KIT_STRINGS, text, strlen(text) + 1), 1);
}

void kit_list(spot slot, const spot *items, uint32_t count)
{
    spot list = kit_take(KIT_CONTENTS, 4 * (size_t)count);
    for (uint32_t at = 0; at < count; at++)
        kit_point(list + 4 * at, items[at], 0);
    kit_array(slot, list, count);
}

void kit_begin_list(void)
{
    kit.list = kit_take(KIT_COMMANDS, 0);
}

spot kit_command(uint32_t header, const uint32_t *values, size_t count)
{
    spot first = KIT_ADD(KIT_COMMANDS, uint32_t, values[0], header | (uint32_t)(count - 1) << 20);
    kit_add(KIT_COMMANDS, values + 1, 4 * (count - 1));
    kit_take(KIT_COMMANDS, count % 2 ? 0 : 4);
    return first;
}

void kit_address(uint32_t to_register, spot target, int kind)
{
    kit_point(KIT_COMMAND(0x000F0000 | to_register, 0), target, kind);
}

void kit_uniform(uint32_t number, float x, float y, float z, float w)
{
    KIT_FLOATS(KIT_COMMAND(0x800F02C0, 0x80000000 | number, 0, 0, 0, 0) + 8, w, z, y, x);
}

void kit_end_list(spot field)
{
    KIT_COMMAND(0x000F023D, 1);
    kit_point(field, kit.list, 2);
    kit_set(field + 4, (kit_take(KIT_COMMANDS, 0) - kit.list) / 4, 4);
}

const char *kit_save(const char *path)
{
    const int stored = kit.version >= 0x21 ? KIT_SECTIONS : KIT_EXTRA;
    uint8_t *file = zeroed(1, sizeof kit.bytes);
    memcpy(file, (uint8_t[]){'B', 'C', 'H', 0, (uint8_t)kit.version, (uint8_t)kit.version}, 6);
    uint32_t offsets[KIT_SECTIONS + 1], lengths[KIT_SECTIONS + 1],
        end = kit.version >= 0x21 ? 0x44
              : kit.version >= 8  ? 0x3C
                                  : 0x38;
    for (int section = 0; section < stored; section++) {
        offsets[section] = kit.sizes[section] ? end : 0;
        lengths[section] = kit.sizes[section];
        memcpy(file + end, kit.bytes + (size_t)section * ROOM, kit.sizes[section]);
        end += (kit.sizes[section] + 3) / 4 * 4;
    }
    offsets[stored] = end;
    for (int at = 0; at < kit.pointer_count; at++) {
        uint32_t kind = (uint32_t)kit.pointers[at].kind, place = kit.pointers[at].at,
                 entry = place % ROOM / (kind == 1 ? 1 : 4) | kind << 25 | place / ROOM << 29;
        memcpy(file + end, &entry, sizeof entry);
        end += kit.pointers[at].kind == MR_NONE ? 0U : 4U;
    }
    lengths[stored] = end - offsets[stored];
    size_t size = 4 * ((size_t)stored + 1);
    memcpy(file + 8, offsets, size);
    memcpy(file + 8 + size, lengths, size);
    write_bytes(path, file, end);
    return path;
}

/* ---- The sample ---- */

static void add_cloth(bch_sample *made, bch_layout layout)
{
    spot texels = kit_take(KIT_DATA, sizeof(uint16_t[8][8]));
    for (spot at = 0; at < 64; at++)
        kit_set(texels + 2 * at, 0x07E0, 2);
    made->texture = kit_take(KIT_CONTENTS, 0x20);
    kit_begin_list();
    KIT_COMMAND(0x000F0082, 0x00080008);
    kit_address(0x085, texels, layout.vertex_kind - 1);
    kit_end_list(made->texture);
    kit_set(made->texture + 0x18, 3, 1);
    kit_name(made->texture + 0x1C, "cloth");
    kit_list(0x24, &made->texture, 1);
}

static void add_ramp(bch_sample *made)
{
    uint32_t entries[256];
    for (uint32_t at = 0; at < 256; at++)
        entries[at] = 16 * at;
    spot set = kit_take(KIT_CONTENTS, 0x0C);
    made->table = kit_take(KIT_CONTENTS, 0x10);
    kit_array(set, made->table, 1);
    kit_name(set + 0x08, "curves");
    kit_set(made->table, 1, 1);
    kit_begin_list();
    kit_command(0x000F01C8, entries, 256);
    kit_end_list(made->table + 0x04);
    kit_name(made->table + 0x0C, "ramp");
    kit_list(0x30, &set, 1);
}

static void add_settings(bch_sample *made, bch_layout layout)
{
    const spot at = made->settings = kit_take(KIT_CONTENTS, 0x110),
               names = at + (layout.has_second_list ? 0xD4 : 0xD0);
    KIT_FLOATS(at + 0x0C + 0x04, 1, 1);
    kit_set(at + 0x60, 0xFF996633, 4);
    KIT_FLOATS(at + 0x88, 1);
    kit_set(at + 0xAC, 0x000F01D0, 4);
    kit_set(at + 0xB0, 0x00002000, 4);
    kit_set(at + 0xB4, 0x000F01D1, 4);
    kit_set(at + 0xBC, 0x000F01D2, 4);
    kit_begin_list();
    KIT_COMMAND(0x800F00C0, 0x00030003, 0, 0, 0xFF000000, 0);
    KIT_COMMAND(0x000F0040, 2);
    KIT_COMMAND(0x000F0107, 0x1F41);
    kit_end_list(at + 0xC8);
    if (layout.has_second_list)
        kit_point(at + 0xD0, kit.list, layout.vertex_kind > 5 ? 3 : 2);
    kit_name(names + 2 * 4, "curves");
    kit_name(names + 0x18 + 2 * 4, "ramp");
    kit_name(names + 0x30, "0@DefaultShader");
    kit_name(names + 0x34, "paint@sign");
}

static void add_paint_material(bch_sample *made, bch_layout layout)
{
    const bool is_apart = layout.version >= 0x21;
    add_settings(made, layout);
    const spot at = made->material = kit_take(KIT_CONTENTS, is_apart ? 0x2C : 0x58);
    kit_point(at, made->settings, 0);
    made->samplers = is_apart ? kit_take(KIT_CONTENTS, 0x30) : at + 0x18;
    if (is_apart)
        kit_point(at + 0x18, made->samplers, 0);
    kit_set(made->samplers + 1, 0x03010302, 4);
    kit_name(at + (is_apart ? 0x1C : 0x48), "cloth");
    kit_name(at + (is_apart ? 0x28 : 0x54), "paint");
}

static void add_square(bch_sample *made, bch_layout layout)
{
    made->mesh = kit_take(KIT_CONTENTS, 0x38);
    made->submesh = kit_take(KIT_CONTENTS, 0x34);
    kit_set(made->mesh + 0x06, 0x0107, 2);
    kit_begin_list();
    KIT_COMMAND(0x800F0201, 0x5A, 0x10000000);
    KIT_COMMAND(0x000F02BB, 0x40);
    kit_address(0x203,
                KIT_ADD(KIT_DATA, int16_t, 0, 0, 0, 0, 4, 0, 0, 1, 4, 4, 0, 0x101, 0, 4, 0, 0x100),
                layout.vertex_kind);
    KIT_COMMAND(0x800F0204, 0x10, 0x20080000);
    kit_uniform(7, 0.25F, 0, 0, 1);
    kit_uniform(8, 1, 0, 0, 1);
    kit_end_list(made->mesh + 0x08);
    kit_array(made->mesh + 0x10, made->submesh, 1);
    kit_set(made->submesh + 0x02, 1, 2);
    kit_set(made->submesh + 0x04, 1, 2);
    kit_begin_list();
    kit_address(0x227, KIT_ADD(KIT_DATA, uint16_t, 0, 1, 2, 0, 2, 3), layout.vertex_kind + 1);
    KIT_COMMAND(0x000F0228, 6);
    kit_end_list(made->submesh + 0x2C);
}

static void add_bones(bch_sample *made)
{
    made->bones = kit_take(KIT_CONTENTS, 0x64 + 0x64);
    for (spot index = 0; index < 2; index++) {
        spot at = made->bones + 0x64 * index;
        float height = 2 * (float)index;
        kit_set(at + 0x04, index - 1, 2);
        KIT_FLOATS(at + 0x08, 1, 1, 1, 0, 0, 0, 0, height, 0);
        KIT_FLOATS(at + 0x2C, 1, 0, 0, 0, 0, 1, 0, -height, 0, 0, 1, 0);
        kit_name(at + 0x5C, index ? "arm" : "root");
    }
}

bch_sample kit_sample(bch_layout layout)
{
    memset(&kit, 0, sizeof kit);
    kit.version = layout.version;
    kit_take(KIT_CONTENTS, 0xB4);
    bch_sample made = {kit_take(KIT_CONTENTS, 0x98)};
    add_cloth(&made, layout);
    add_ramp(&made);
    add_paint_material(&made, layout);
    add_square(&made, layout);
    add_bones(&made);
    const spot later = made.model - (layout.has_culling ? 0 : 8),
               tree = kit_take(KIT_CONTENTS, 0x0C + 0x0C);
    KIT_FLOATS(made.model + 0x04, 1, 0, 0, 10, 0, 1, 0, 0, 0, 0, 1, 0);
    kit_array(made.model + 0x34, made.material, 1);
    kit_array(made.model + 0x40, made.mesh, 1);
    kit_array(later + 0x70, made.bones, 2);
    kit_array(later + 0x7C, KIT_ADD(KIT_CONTENTS, uint32_t, 1), 1);
    kit_name(later + 0x84, "sign");
    kit_set(later + 0x88, 1, 4);
    kit_point(later + 0x8C, tree, 0);
    kit_name(tree + 0x0C + 0x08, "face");
    kit_list(0x00, &made.model, 1);
    return made;
}

spot kit_twin_model(const bch_sample *sample, const char *name)
{
    spot twin = kit_take(KIT_CONTENTS, 0x98);
    kit_copy(twin, sample->model, 0x98);
    kit_name(twin + 0x84, name);
    kit_list(0x00, LISTED(spot, sample->model, twin));
    return twin;
}
