#include "bch_audit.h"

enum { CONTENTS, STRINGS, COMMANDS, DATA, EXTRA, RELOCATIONS, NOWHERE };
enum { PLAIN, VERTICES, WIDE_INDICES, NARROW_INDICES };

typedef struct {
    bch_audit file;
    bool is_ours;
    uint8_t *kinds; /* one more than that of the pointer at each byte */
    bool *is_used;
    int vertex_kind, address_count;
    size_t last_texels, first_geometry;
} auditor;

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("the BCH breaks the rule %s", #condition);                                \
    } while (0)

static uint32_t word(const auditor *state, size_t at)
{
    CHECK(at + 4 <= state->file.size);
    return word_at(state->file.bytes + at);
}

static uint32_t half(const auditor *state, size_t at)
{
    return word(state, at) & 0xFFFF;
}

static int section_of(const auditor *state, int kind)
{
    if (kind <= 2 || (kind == 3 && state->vertex_kind > 5))
        return MR_MIN(kind, 2);
    if (kind <= state->vertex_kind + 2)
        return DATA;
    return state->file.version >= 0x21 && kind <= 13 ? EXTRA : NOWHERE;
}

static int role_of(const auditor *state, size_t field)
{
    int kind = state->kinds[field] - 1;
    kind -= section_of(state, kind) == EXTRA ? 5 : 0;
    return MR_MAX(kind - state->vertex_kind + 1, PLAIN);
}

/* Follows a pointer that must be there, to that many bytes of the section. */
static size_t target(auditor *state, size_t field, int section, size_t size)
{
    CHECK(field < state->file.size && state->kinds[field]);
    int found = section_of(state, state->kinds[field] - 1);
    CHECK(found == section || (found == EXTRA && section == DATA));
    if (word(state, field) + size > state->file.sizes[found])
        ck_abort_msg("the %zu bytes that 0x%zX leads to leave section %d", size, field, found);
    size_t at = state->file.starts[found] + word(state, field);
    memset(state->is_used + at, true, size);
    return at;
}

static const char *text(auditor *state, size_t field)
{
    return state->file.bytes + target(state, field, STRINGS, 1);
}

static size_t array(auditor *state, size_t field, size_t size)
{
    size_t count = word(state, field + 4);
    CHECK(count || !state->is_ours || (!word(state, field) && !state->kinds[field]));
    return count ? target(state, field, CONTENTS, count * size) : 0;
}

/* ---- Relocations ---- */

static void read_header(auditor *state)
{
    bch_audit *file = &state->file;
    CHECK(memcmp(file->bytes, "BCH", 4) == 0);
    file->version = (uint8_t)file->bytes[4];
    const size_t count = file->version >= 0x21 ? 6 : 5;
    size_t end = 8 + 8 * count + (file->version >= 8 ? 12 : 8);
    for (size_t at = 0; at < count; at++) {
        size_t section = at == count - 1 ? RELOCATIONS : at;
        size_t start = file->starts[section] = word(state, 8 + 4 * at);
        file->sizes[section] = word(state, 8 + 4 * (count + at));
        if (!file->sizes[section])
            continue;
        CHECK(start >= end && start % (section >= DATA ? 0x80 : section == COMMANDS ? 16 : 4) == 0);
        end = start + file->sizes[section];
    }
    CHECK(end == file->size);
    state->vertex_kind = file->version <= 6 ? 5 : file->version == 7 || count == 6 ? 6 : 7;
}

static void read_relocations(auditor *state)
{
    const bch_audit *file = &state->file;
    for (size_t at = 0; at < file->sizes[RELOCATIONS]; at += 4) {
        const uint32_t entry = word(state, file->starts[RELOCATIONS] + at), from = entry >> 29;
        const int kind = entry >> 25 & 15, section = section_of(state, kind);
        const size_t place = (size_t)(entry & 0x1FFFFFF) * (kind == 1 ? 1 : 4);
        CHECK((from == CONTENTS || from == COMMANDS) && place + 4 <= file->sizes[from]);
        const size_t field = file->starts[from] + place;
        CHECK(!state->kinds[field]);
        state->kinds[field] = (uint8_t)(kind + 1);
        CHECK(section == NOWHERE || word(state, field) <= file->sizes[section]);
        state->address_count += from == COMMANDS && (section == DATA || section == EXTRA);
        if (section == STRINGS)
            target(state, field, STRINGS, strlen(text(state, field)) + 1);
    }
}

/* ---- Names ---- */

static void check_tree(auditor *state, size_t field, size_t count)
{
    const size_t tree = target(state, field, CONTENTS, 12 * (count + 1));
    CHECK(count == 0 || (word(state, tree) == 0xFFFFFFFF && !state->kinds[tree + 8]));
    for (size_t item = 1; item <= count; item++) {
        const char *key = text(state, tree + 12 * item + 8);
        size_t parent = 0, node = half(state, tree + 4);
        while (word(state, tree + 12 * node) < word(state, tree + 12 * parent)) {
            const uint32_t bit = word(state, tree + 12 * node);
            const size_t side = bit / 8 < strlen(key) && key[bit / 8] >> bit % 8 & 1;
            parent = node;
            node = half(state, tree + 12 * node + 4 + 2 * side);
            CHECK(node <= count);
        }
        CHECK(node == item);
    }
}

/* The tree's keys are the items' own names, unless `name` is SIZE_MAX. A size of 4 is a list. */
static size_t dictionary(auditor *state, size_t field, size_t size, size_t name)
{
    const size_t count = word(state, field + 4), first = array(state, field, size);
    check_tree(state, field + 8, count);
    for (size_t at = 0; name != SIZE_MAX && at < count; at++) {
        size_t item = first + size * at;
        item = size == 4 ? target(state, item, CONTENTS, name + 4) : item;
        CHECK(mr_same(text(state, item + name),
                      text(state, target(state, field + 8, CONTENTS, 0) + 12 * at + 20)));
    }
    return first;
}

static void check_metadata(auditor *state, size_t field)
{
    CHECK(state->kinds[field] || !word(state, field));
    if (!state->kinds[field])
        return;
    const size_t own = target(state, field, CONTENTS, 12), first = dictionary(state, own, 12, 0);
    for (size_t at = first; at < first + 12 * (size_t)word(state, own + 4); at += 12) {
        const size_t type = half(state, at + 4), count = half(state, at + 6);
        const size_t values = count ? target(state, at + 8, CONTENTS, count * 4) : 0;
        /* SPICA does not end a wide text. */
        for (size_t value = 0; state->is_ours && type == 3 && value < count; value++) {
            size_t start = target(state, values + 4 * value, STRINGS, 2), size = 2;
            while (half(state, start + size - 2))
                size += 2;
            target(state, values + 4 * value, STRINGS, size);
        }
    }
}

/* ---- Commands ---- */

/* The place of the last value for that register, or 0. */
static size_t find_write(const bch_audit *file, size_t at, int number)
{
    size_t found = 0;
    for (uint32_t header = 0; (header & 0xFFFF) != 0x23D;) {
        CHECK(at + 8 <= file->size);
        header = word_at(file->bytes + at + 4);
        const size_t more = header >> 20 & 0xFF;
        for (size_t value = 0; value <= more; value++)
            if ((header & 0xFFFF) + (header >> 31) * value == (size_t)number)
                found = at + (value ? 4 + 4 * value : 0);
        at += 8 + 4 * (more + more % 2);
    }
    return found;
}

uint32_t register_in(const bch_audit *file, size_t list, int number)
{
    CHECK(find_write(file, list, number));
    return word_at(file->bytes + find_write(file, list, number));
}

static size_t commands(auditor *state, size_t field)
{
    const size_t size = 4 * (size_t)word(state, field + 4),
                 list = target(state, field, COMMANDS, size);
    CHECK(size % 16 == 0 && list % 16 == 0);
    CHECK(find_write(&state->file, list, 0x23D) == list + size - 8);
    CHECK(word(state, list + size - 8) == 1 && word(state, list + size - 4) == 0x000F023D);
    return list;
}

/* ---- Things ---- */

static void check_texture(auditor *state, size_t at)
{
    static const int bits[] = {32, 24, 16, 16, 16, 16, 16, 8, 8, 8, 4, 4, 4, 8},
                     starts[] = {0x82, 0x92, 0x9A}, formats[] = {0x8E, 0x96, 0x9E};
    const uint32_t format = half(state, at + 0x18) & 0xFF, levels = half(state, at + 0x18) >> 8;
    for (size_t unit = 3; unit-- > 0;) {
        const size_t list = commands(state, at + 8 * unit);
        const uint32_t sides = register_in(&state->file, list, starts[unit]);
        CHECK(format < MR_COUNT(bits) && register_in(&state->file, list, formats[unit]) == format);
        CHECK(!state->is_ours || register_in(&state->file, list, starts[unit] + 2) == (levels - 1)
                                                                                          << 16);
        CHECK(sides >> 16 <= 1024 && (sides & 0xFFFF) <= 1024);
        size_t size = 0;
        for (uint32_t level = 0; level < levels; level++)
            size += (size_t)(sides >> 16 >> level) * ((sides & 0xFFFF) >> level) * bits[format] / 8;
        for (int face = 0; face < (unit ? 1 : 6); face++) {
            const size_t field = find_write(&state->file, list, starts[unit] + 3 + face);
            if (face && !field)
                break;
            const size_t texels = target(state, field, DATA, size);
            CHECK(texels % 0x80 == 0 && role_of(state, field) == PLAIN);
            state->last_texels = MR_MAX(state->last_texels, texels);
        }
        state->file.texture_list = state->file.texture_count == 0 ? list : state->file.texture_list;
    }
    state->file.texture_count++;
}

static void check_material(auditor *state, size_t at)
{
    const int version = state->file.version;
    const size_t settings = target(state, at, CONTENTS, 0x108),
                 list = commands(state, settings + 0xC8);
    commands(state, at + 0x10);
    if (version >= 0x21)
        target(state, at + 0x18, CONTENTS, 0x30);
    const size_t access = list + 4 * (size_t)(uint8_t)state->file.bytes[settings + 7];
    CHECK(!state->is_ours || word(state, access + 4) == 0x00010112);
    if (version >= 7) {
        CHECK(target(state, settings + 0xD0, COMMANDS, 0) == list);
        check_metadata(state, settings + 0x10C);
    }
    const size_t root = state->file.starts[CONTENTS] + 0xC, slots = array(state, root, 4);
    bool is_listed = false;
    for (size_t slot = 0; slot < word(state, root + 4); slot++) {
        const size_t other = target(state, slots + 4 * slot, CONTENTS, 4);
        is_listed |= other == settings;
        CHECK(!state->is_ours || other == settings || word(state, other) != word(state, settings));
    }
    CHECK(is_listed);
    if (!state->file.settings) {
        state->file.settings = settings;
        state->file.material_list = list;
    }
}

static size_t geometry(auditor *state, size_t field, size_t size)
{
    size_t at = target(state, field, DATA, size);
    CHECK(at % 16 == 0 || !state->is_ours);
    state->first_geometry = MR_MIN(state->first_geometry, at);
    return at;
}

/* Returns how many vertices they need. */
static size_t check_indices(auditor *state, size_t field, size_t count)
{
    CHECK(role_of(state, field) >= WIDE_INDICES && count % 3 == 0);
    const size_t width = role_of(state, field) == WIDE_INDICES ? 2 : 1,
                 indices = geometry(state, field, count * width);
    size_t most = 0;
    for (size_t at = 0; at < count; at++)
        most = MR_MAX(most, half(state, indices + at * width) & (width == 2 ? 0xFFFF : 0xFF));
    CHECK(!state->is_ours || (most > 255) == (width == 2));
    return most + 1;
}

/* Slots that are fed come first and in order, with no gap before any. */
static void check_format(const bch_audit *file, size_t list)
{
    static const size_t widths[] = {1, 1, 2, 4};
    const uint64_t formats = register_in(file, list, 0x201) |
                             (uint64_t)register_in(file, list, 0x202) << 32,
                   items = register_in(file, list, 0x204) | (uint64_t)register_in(file, list, 0x205)
                                                                << 32;
    const size_t last = formats >> 60, fed = items >> 60, stride = items >> 48 & 0xFF;
    CHECK(register_in(file, list, 0x242) == last &&
          register_in(file, list, 0x2B9) == (0xA0000000 | last));
    CHECK((formats >> 48 & 0xFFF) == (2U << last) - (1U << fed));
    size_t offset = 0;
    for (size_t slot = 0; slot < fed; slot++) {
        const size_t format = formats >> 4 * slot & 15;
        CHECK((items >> 4 * slot & 15) == slot && offset % widths[format & 3] == 0);
        offset += widths[format & 3] * (format / 4 + 1);
    }
    CHECK(stride == (offset + 3) / 4 * 4);
}

/* `culling` may be 0. */
static void check_mesh(auditor *state, size_t model, size_t at, size_t culling, size_t bone_count)
{
    bch_audit *file = &state->file;
    const size_t set_up = commands(state, at + 8), first = array(state, at + 0x10, 0x34);
    commands(state, at + 0x18);
    CHECK(target(state, at + 0x2C, CONTENTS, 0) == model &&
          half(state, at) < word(state, model + 0x38));
    size_t vertices = 0;
    for (size_t own = first; own < first + 0x34 * (size_t)word(state, at + 0x14); own += 0x34) {
        const size_t list = commands(state, own + 0x2C);
        CHECK(half(state, own + 2) <= 20);
        for (size_t entry = 0; bone_count && entry < half(state, own + 2); entry++)
            CHECK(half(state, own + 4 + 2 * entry) < bone_count);
        const size_t needed =
            check_indices(state, find_write(file, list, 0x227), register_in(file, list, 0x228));
        vertices = MR_MAX(vertices, needed);
        file->submesh_list = file->submesh_list ? file->submesh_list : list;
    }
    const size_t ranges = culling ? array(state, culling + 0x10, 8) : 0;
    for (size_t own = ranges; ranges && own < ranges + 8 * (size_t)word(state, culling + 0x14);
         own += 8) {
        const size_t needed = check_indices(state, own, word(state, own + 4));
        vertices = MR_MAX(vertices, needed);
    }
    CHECK(vertices && role_of(state, find_write(file, set_up, 0x203)) == VERTICES);
    geometry(state, find_write(file, set_up, 0x203),
             vertices * (register_in(file, set_up, 0x205) >> 16 & 0xFF));
    if (state->is_ours)
        check_format(file, set_up);
    check_metadata(state, at + 0x34);
    file->culled_meshes += ranges != 0;
    file->mesh_count++;
}

static void check_model(auditor *state, size_t at)
{
    const bool has_culling = state->kinds[at + 0x84] == 2;
    const size_t later = has_culling ? at : at - 8,
                 size = state->file.version >= 0x21 ? 0x2C : 0x58;
    const size_t materials = dictionary(state, at + 0x34, size, size - 4),
                 bones = dictionary(state, later + 0x70, 0x64, 0x5C),
                 bone_count = word(state, later + 0x74);
    for (size_t index = 0; index < word(state, at + 0x38); index++)
        check_material(state, materials + size * index);
    for (size_t index = 0; index < bone_count; index++)
        check_metadata(state, bones + 0x64 * index + 0x60);
    const size_t meshes = array(state, at + 0x40, 0x38), count = word(state, at + 0x44),
                 culling = has_culling ? array(state, at + 0x68, 0x1C) : 0;
    CHECK(!culling || word(state, at + 0x6C) == count);
    size_t index = 0;
    for (size_t layer = 0; count && layer < 4; layer++) {
        const size_t first = target(state, at + 0x48 + 8 * layer, CONTENTS, 0),
                     end = target(state, at + 0x4C + 8 * layer, CONTENTS, 0);
        CHECK(first == end || first == meshes + 0x38 * index);
        for (size_t mesh = first; mesh < end; mesh += 0x38, index++) {
            CHECK((half(state, mesh + 6) >> 8 & 3) == layer);
            check_mesh(state, at, mesh, culling ? culling + 0x1C * index : 0, bone_count);
        }
    }
    CHECK(index == count);
    check_metadata(state, later + 0x94);
    if (word(state, later + 0x80))
        check_tree(state, later + 0x8C, word(state, later + 0x80));
    CHECK(!state->is_ours || word(state, later + 0x88) == word(state, later + 0x80));
    CHECK(!state->is_ours || (state->file.bytes[at] & 2) == (bone_count ? 2 : 0));
    state->file.model = state->file.model ? state->file.model : at;
}

static void check_table_set(auditor *state, size_t at)
{
    const size_t first = array(state, at, 0x10);
    for (size_t index = 0; index < word(state, at + 4); index++)
        CHECK(word(state, commands(state, first + 0x10 * index + 4) + 4) == 0x0FFF01C8);
    state->file.table_set_count++;
}

static bch_audit audit(const char *path, bool is_ours)
{
    static void (*const checks[15])(auditor *, size_t) = {
        [0] = check_model, [3] = check_texture, [4] = check_table_set};
    static const size_t none = SIZE_MAX;
    const size_t names[15] = {none, none, 0x28, 0x1C, 8};
    auditor state = {.is_ours = is_ours, .first_geometry = SIZE_MAX};
    bch_audit *file = &state.file;
    file->bytes = read_file(path, &file->size);
    state.kinds = zeroed(file->size, 1);
    state.is_used = zeroed(file->size, sizeof(bool));
    read_header(&state);
    read_relocations(&state);
    for (size_t slot = 0; slot < 15; slot++) {
        const size_t field = file->starts[CONTENTS] + 12 * slot,
                     first = dictionary(&state, field, 4, names[slot]);
        for (size_t at = 0; checks[slot] && at < word(&state, field + 4); at++)
            checks[slot](&state, target(&state, first + 4 * at, CONTENTS, 4));
    }
    const size_t tail = file->version >= 0x21 ? 0x38 : 0x30;
    CHECK(state.last_texels < state.first_geometry);
    CHECK(word(&state, tail) == 4U * (unsigned)state.address_count);
    CHECK(file->version < 8 || word(&state, tail + 8) == ((unsigned)state.address_count << 16 | 1));
    for (size_t at = file->starts[STRINGS]; at < file->starts[RELOCATIONS]; at++)
        file->stray_bytes += !state.is_used[at] && file->bytes[at];
    return *file;
}

bch_audit audit_bch(const char *path)
{
    return audit(path, true);
}

bch_audit audit_any_bch(const char *path)
{
    return audit(path, false);
}

bool holds_bytes(const bch_audit *file, const void *bytes, size_t size)
{
    return memmem(file->bytes, file->size, bytes, size) != NULL;
}
