#include "layout_audit.h"

#include "os/text.h"

/* A field is its offset, its form, and the kind of what it leads to, which also names it. A link
 * leads to what another structure owns. A row is a count, and that many pointers in place. */
#define OBJECT "C text - 10 dict data "
#define NODE OBJECT "28 dict groups "
#define MODEL NODE "B4 list meshes BC dict materials C4 list shapes CC dict nodes "

/* The first row of a kind serves whose type word matches, or is 0. */
static const struct layout {
    const char *kind;
    uint32_t type;
    size_t size;
    const char *fields;
} layouts[] = {
    {"models", 0x40000012, 0xE0, MODEL},
    {"models", 0x40000092, 0xE4, MODEL "E0 one skeleton"},
    {"meshes", 0x01000000, 0x80, OBJECT "20 link - 70 text -"},
    {"nodes", 0, 8, "0 text -"},
    {"shapes", 0x10000001, 0x44, OBJECT "1C one box 2C list sets 38 list attributes 40 one blend"},
    {"box", 0x80000000, 0x40, ""},
    {"blend", 0, 0x14, ""},
    {"sets", 0, 0x14, "0 words table C list primitives"},
    {"primitives", 0, 0x10, "0 list streams 8 words spare"},
    {"streams", 0, 0x2C, "8 blob indices"},
    {"attributes", 0x40000002, 0x30, "14 blob vertices 28 list attributes"},
    {"attributes", 0x40000001, 0x34, "14 blob vertices"},
    {"attributes", 0x80000000, 0x20, "18 words value"},
    {"skeleton", 0x02000000, 0x2C, OBJECT "18 dict bones 20 link -"},
    {"bones", 0, 0xE0, "0 text - 10 link - 14 link - 18 link - 1C link - D8 dict data"},
    {"materials", 0x08000000, 0x2D8,
     OBJECT "274 one mapper0 278 one mapper1 27C one mapper2 284 one shader 288 one fragment"},
    {"mapper", 0x80000000, 0x4C, "8 one textures C one sampler"},
    {"sampler", 0x80000000, 0x20, "4 link -"},
    {"shader", 0x80000001, 0x20, OBJECT "18 text -"},
    {"fragment", 0, 0xF4, "28 one block"},
    {"block", 0, 0x18, "0 one use0 4 one use1 8 one use2 C one use3 10 one use4 14 one use5"},
    {"use", 0, 0xC, "8 one reference"},
    {"reference", 0x40000000, 0x10, "4 text - 8 text - C link -"},
    {"textures", 0x20000004, 0x20, OBJECT "18 text - 1C link -"},
    {"textures", 0x20000011, 0x3C, OBJECT "38 one image"},
    {"image", 0, 0x20, "8 blob texels"},
    {"lookups", 0x04000000, 0x20, OBJECT "18 dict tables"},
    {"tables", 0x80000000, 0x14, "4 text - C blob commands"},
    {"data", 0x10000000, 0x14, "4 text - 10 row texts"},
    {"data", 0, 0x10, "4 text -"},
    {"groups", 0x80000000, 0x24, "8 text - 10 dict members 18 words blends"},
    {"cameras", 0x4000000A, 0xC8, NODE "BC one view C0 one projection"},
    {"view", 0, 0x14, ""},
    {"projection", 0, 0x14, ""},
    {"lights", 0x400000A2, 0x134, NODE "118 one reference 11C one use"},
    {"scenes", 0x00800000, 0x30, OBJECT "18 list entries0 20 list light_sets 28 list entries1"},
    {"light_sets", 0, 0xC, "4 list entries"},
    {"entries", 0, 0xC, "4 text -"},
    {"clips", 0x4D4E4143, 0x28, "8 text - C text - 18 dict tracks 20 dict data"},
    {"curve", 0, 0x14, "10 row segments"},
    {"unread", 0, 0, ""},
};

typedef struct {
    cgfx_audit file;
    json_t *sizes, *paths; /* by path, and by place */
    bool *is_reached;
    char *pointers; /* the first letter of the form of each, at its place */
    bool has_old_members;
} auditor;

static uint32_t word(const auditor *state, size_t at)
{
    if (at + 4 > state->file.size)
        ck_abort_msg("0x%zX is outside the file", at);
    return word_at(state->file.bytes + at);
}

static size_t pointer(auditor *state, size_t field, char form)
{
    int32_t step = (int32_t)word(state, field);
    state->pointers[field] = form;
    if (step && field + (size_t)step >= state->file.size)
        ck_abort_msg("the pointer at 0x%zX leads outside the file", field);
    return step ? field + (size_t)step : 0;
}

static void reach(auditor *state, size_t at, size_t size)
{
    if (at + size > state->file.size)
        ck_abort_msg("what starts at 0x%zX ends outside the file", at);
    memset(state->is_reached + at, true, size);
}

static void add_piece(auditor *state, const char *path, size_t at, size_t size)
{
    reach(state, at, size);
    json_object_set_new_nocheck(state->file.places, path, json_integer((json_int_t)at));
    json_object_set_new_nocheck(state->sizes, path, json_integer((json_int_t)size));
    json_object_set_new_nocheck(state->paths, text_of("%zX", at), json_string_nocheck(path));
}

static const char *text(auditor *state, size_t field)
{
    size_t at = pointer(state, field, 't');
    if (at)
        reach(state, at, strlen(state->file.bytes + at) + 1);
    return at ? state->file.bytes + at : "";
}

static void visit(auditor *state, const char *path, const char *kind, size_t field);

/* The node that the console's search for the key ends at. */
static size_t look_up(const auditor *state, size_t root, const char *key)
{
    size_t parent = root, node = root + 0x10 * (size_t)(uint16_t)word(state, root + 4);
    while (word(state, node) < word(state, parent)) {
        uint32_t bit = word(state, node);
        bool is_set = bit / 8 < strlen(key) && (uint8_t)key[bit / 8] >> bit % 8 & 1;
        parent = node;
        node = root + 0x10 * (size_t)(uint16_t)(word(state, node + 4) >> 16 * is_set);
    }
    return node;
}

static void visit_dictionary(auditor *state, const char *path, const char *kind, size_t field)
{
    size_t count = word(state, field), at = pointer(state, field + 4, 'd');
    if (!at)
        return;
    ck_assert_msg(word(state, at) == 0x54434944 && word(state, at + 4) == 0x1C + 0x10 * count &&
                      word(state, at + 8) == count,
                  "%s is no dictionary of %zu", path, count);
    add_piece(state, path, at, 0x1C + 0x10 * count);
    text(state, at + 0x14);
    for (size_t node = at + 0x1C; node < at + 0x1C + 0x10 * count; node += 0x10) {
        const char *key = text(state, node + 8);
        if (look_up(state, at + 0xC, key) != node)
            ck_abort_msg("%s does not find %s", path, key);
        visit(state, text_of("%s/%s", path, key), kind, node + 0xC);
    }
}

static void visit_field(auditor *state, const char *owner, size_t field, const char *form,
                        const char *kind)
{
    const char *path = text_of("%s/%s", owner, kind);
    size_t count = word(state, field), first = field + 4;
    if (mr_same(form, "text")) {
        text(state, field);
    } else if (mr_same(form, "link")) {
        pointer(state, field, 'l');
    } else if (mr_same(form, "one")) {
        visit(state, path, kind, field);
    } else if (mr_same(form, "dict")) {
        visit_dictionary(state, path, kind, field);
    } else if (!mr_same(form, "row") && (first = pointer(state, field + 4, 'a')) && count) {
        add_piece(state, path, first, mr_same(form, "blob") ? count : 4 * count);
        state->file.misaligned += first % (mr_same(kind, "texels") ? 0x80 : 4) != 0;
    }
    for (size_t at = 0; at < count && (mr_same(form, "list") || mr_same(form, "row")); at++) {
        reach(state, first + 4 * at, 4);
        if (mr_same(kind, "texts"))
            text(state, first + 4 * at);
        else
            visit(state, text_of("%s/%zu", path, at), kind, first + 4 * at);
    }
}

static struct layout layout_of_member(const auditor *state, size_t at)
{
    uint32_t type = word(state, at);
    size_t tail = state->has_old_members ? 0x28 : 0x1C;
    /* A light's and a camera's members have no tail. */
    bool is_of_model = word(state, at + tail - 0xC) <= 8 && type != 0x00800000,
         has_name = is_of_model && type & 0xEE080000, has_number = is_of_model && type & 0xA3000000;
    return (struct layout){.size = tail + 4 * (size_t)(has_name + has_number + is_of_model),
                           text_of("4 text - %s %s",
                                   state->has_old_members ? "8 text - C text -" : "",
                                   has_name ? text_of("%zX text -", tail) : "")};
}

static struct layout layout_of_track(const auditor *state, size_t at)
{
    static const size_t slot_counts[] = {1, 1, 1, 2, 3, 10, 4, 1, 3};
    size_t first = state->has_old_members ? 0x14 : 0xC, type = word(state, at + first - 4);
    ck_assert_uint_lt(type, MR_COUNT(slot_counts));
    size_t count = slot_counts[type], flags = word(state, at) >> (type == 5 ? 6 : 0);
    const char *fields = state->has_old_members ? "4 text - 8 text - C text -" : "4 text -";
    /* A baked track has its flags in another order than its curves. */
    const size_t absent =
        type == 8 ? (flags >> 4 & 1) | (flags >> 2 & 2) | (flags >> 3 & 4) : flags | flags >> count;
    for (size_t slot = 0; slot < count; slot++)
        if (!(absent >> slot & 1))
            fields = text_of("%s %zX one %s%zu", fields, first + 4 * slot,
                             type == 2   ? "switches"
                             : type != 8 ? "curve"
                             : slot      ? "vectors"
                                         : "rotations",
                             slot);
    return (struct layout){.size = first + 4 * count + (type == 7 ? 8 : 0),
                           type == 7 ? text_of("%s %zX list textures", fields, first + 4) : fields};
}

/* Of what holds a curve's keys, or 0 for another kind. */
static size_t size_of_keys(const auditor *state, const char *kind, size_t at)
{
    if (mr_same(kind, "segments")) {
        static const size_t key_sizes[8] = {[0] = 16, [3] = 12, [6] = 8};
        return 0x14 + key_sizes[word(state, at + 8) >> 5 & 7] * word(state, at + 0xC);
    }
    if (!mr_same(kind, "switches") && !mr_same(kind, "vectors") && !mr_same(kind, "rotations"))
        return 0;
    float ends[2];
    memcpy(ends, state->file.bytes + at, sizeof ends);
    size_t frames = word(state, at + 0xC) & 1 ? 1 : (size_t)(ends[1] - ends[0]) + 1;
    return 0x10 + (mr_same(kind, "switches") ? (frames + 31) / 32 * 4
                                             : frames * (mr_same(kind, "vectors") ? 0x10 : 0x14));
}

static struct layout layout_of(const auditor *state, const char *kind, size_t at)
{
    if (mr_same(kind, "members"))
        return layout_of_member(state, at);
    if (mr_same(kind, "tracks"))
        return layout_of_track(state, at);
    struct layout found = {kind, 0, size_of_keys(state, kind, at), ""};
    for (int row = 0; !found.size && row < MR_COUNT(layouts); row++)
        if (mr_same(layouts[row].kind, kind) &&
            (!layouts[row].type || layouts[row].type == word(state, at)))
            found = layouts[row];
    if (mr_same(kind, "data"))
        found.size += 4 * (size_t)word(state, at + found.size - 4);
    if (!found.size && !mr_same(kind, "unread"))
        ck_abort_msg("0x%zX is not one of the %s", at, kind);
    return found;
}

/* Returns how many bones it leads to, with its later siblings. */
static size_t check_family(auditor *state, size_t first, size_t parent)
{
    size_t count = 0;
    for (size_t at = first, last = 0; at; last = at, at = pointer(state, at + 0x1C, 'l')) {
        ck_assert_uint_eq(pointer(state, at + 0x10, 'l'), parent);
        ck_assert_uint_eq(word(state, at + 0xC), parent ? word(state, parent + 8) : UINT32_MAX);
        ck_assert_uint_eq(pointer(state, at + 0x18, 'l'), last);
        count += 1 + check_family(state, pointer(state, at + 0x14, 'l'), at);
    }
    return count;
}

/* Digits at the end of a kind only tell fields apart. */
static void visit(auditor *state, const char *path, const char *kind, size_t field)
{
    size_t at = pointer(state, field, 'o');
    if (!at)
        return;
    kind = text_of("%.*s", (int)strcspn(kind, "0123456789"), kind);
    struct layout layout = layout_of(state, kind, at);
    add_piece(state, path, at, layout.size);
    state->file.misaligned += at % (mr_same(kind, "meshes") ? 8 : 4) != 0;
    if (mr_same(kind, "clips"))
        state->has_old_members = word(state, at + 4) <= 0x06000000;
    else if (mr_starts_with(layout.fields, NODE))
        state->has_old_members =
            word(state, at + 8) <= (mr_same(kind, "models") ? 0x07000000 : 0x06000000);
    char offset[8], form[8], name[16];
    for (int used = 0; sscanf(layout.fields, "%7s %7s %15s%n", offset, form, name, &used) == 3;
         layout.fields += used)
        visit_field(state, path, at + strtoul(offset, NULL, 16), form, name);
    if (mr_same(kind, "skeleton"))
        ck_assert_uint_eq(check_family(state, pointer(state, at + 0x20, 'l'), 0),
                          word(state, at + 0x18));
}

static json_t *content_of(const auditor *state, size_t at, size_t size)
{
    os_buffer content = {0};
    FILE *stream = os_open_buffer(&content);
    for (size_t end = at + size; at < end; at += state->pointers[at] ? 4 : 1) {
        const char *field = state->file.bytes + at;
        char form = state->pointers[at];
        if (!form)
            fputc(*field, stream);
        else if (word_at(field))
            fprintf(stream, "<%s>",
                    form == 't' ? follow(field)
                    : form == 'l'
                        ? json_string_value(json_object_get(
                              state->paths, text_of("%tX", follow(field) - state->file.bytes)))
                        : "its own");
        else
            fputs("<>", stream);
    }
    ck_assert(os_close_buffer(&content));
    return json_stringn_nocheck(free_later(content.bytes, free), content.size);
}

static void release_json(void *value)
{
    json_decref(value);
}

static json_t *new_object(void)
{
    return free_later(json_object(), release_json);
}

/* SPICA takes the first dictionary's magic and length for a sixteenth slot. That leads four bytes
 * into what follows the dictionary, and it goes on only if it finds no items counted there. */
bool spica_survives(const char *file)
{
    if (!mr_same_bytes(file + 0x94, "DICT", 4))
        return true;
    return mr_same_bytes(file + 0x94 + word_at(file + 0x98), "DICT", 4) &&
           (int32_t)word_at(follow(file + 0x98) + 8) <= 0;
}

static void visit_blocks(auditor *state)
{
    static const char *const slots[] = {"models",  "textures", "lookups", "materials",
                                        "unread4", "cameras",  "lights",  "unread7",
                                        "scenes",  "clips0",   "clips1",  "clips2"};
    size_t count = word(state, 0x94) == 0x54434944 ? 15 : 16, size = state->file.size,
           images = 0x14 + (size_t)word(state, 0x18);
    reach(state, 0, 0x1C + 8 * count);
    for (size_t slot = 0; slot < count; slot++)
        visit_field(state, "", 0x1C + 8 * slot, "dict",
                    slot < MR_COUNT(slots) ? slots[slot] : text_of("unread%zu", slot));
    if (count == 15 && spica_survives(state->file.bytes))
        reach(state, 0x94, word(state, 0x98) + 0x1C); /* the second may be there just for that */
    bool has_images = images + 8 <= size && word(state, images) == 0x47414D49;
    reach(state, has_images ? images : 0, 8);
    state->file.has_right_block_sizes = word(state, 0xC) == size &&
                                        word(state, 0x10) == 1U + has_images &&
                                        images + (has_images ? word(state, images + 4) : 0) == size;
}

cgfx_audit audit_cgfx(const char *path)
{
    auditor state = {{.contents = new_object(), new_object()}, new_object(), new_object()};
    state.file.bytes = read_file(path, &state.file.size);
    state.is_reached = zeroed(state.file.size, sizeof(bool));
    state.pointers = zeroed(state.file.size, 1);
    visit_blocks(&state);
    const char *piece = NULL;
    json_t *size = NULL;
    json_object_foreach(state.sizes, piece, size)
        json_object_set_new_nocheck(
            state.file.contents, piece,
            content_of(&state, place_of(&state.file, piece), (size_t)json_integer_value(size)));
    for (size_t at = 0; at < state.file.size; at++)
        state.file.stray_bytes += !state.is_reached[at] && state.file.bytes[at];
    return state.file;
}

const char *find_in(const cgfx_audit *file, const char *path)
{
    const json_t *place = json_object_get(file->places, path);
    return place ? file->bytes + json_integer_value(place) : NULL;
}

const char *piece_of(const cgfx_audit *file, const char *path)
{
    const char *bytes = find_in(file, path);
    if (!bytes)
        ck_abort_msg("the file has no %s", path);
    return bytes;
}

size_t place_of(const cgfx_audit *file, const char *path)
{
    return (size_t)(piece_of(file, path) - file->bytes);
}

/* As fnmatch, which Windows lacks. */
static bool fits(const char *path, const char *pattern)
{
    if (*pattern == '*')
        return fits(path, pattern + 1) || (*path && fits(path + 1, pattern));
    if (mr_starts_with(pattern, "[0-9]"))
        return *path >= '0' && *path <= '9' && fits(path + 1, pattern + strlen("[0-9]"));
    if (!*path)
        return !*pattern;
    return (*pattern == '?' || *pattern == *path) && fits(path + 1, pattern + 1);
}

static bool matches(const char *path, const char *patterns)
{
    char pattern[128];
    for (int used = 0; sscanf(patterns, "%127s%n", pattern, &used) == 1; patterns += used)
        if (fits(path, pattern))
            return true;
    return false;
}

static void assert_found_in(const cgfx_audit *one, const cgfx_audit *other, const char *patterns)
{
    const char *path = NULL;
    json_t *content = NULL;
    json_object_foreach(one->contents, path, content)
        if (!json_equal(content, json_object_get(other->contents, path)) &&
            !matches(path, patterns))
            ck_abort_msg("%s %s", path, find_in(other, path) ? "differs" : "is in only one file");
}

void assert_changed_only(const cgfx_audit *before, const cgfx_audit *after, const char *patterns)
{
    assert_found_in(before, after, patterns);
    assert_found_in(after, before, patterns);
    ck_assert_mem_eq(after->bytes, before->bytes, 0xC);
    ck_assert_int_eq(!memcmp(after->bytes + 0x94, "DICT", 4),
                     !memcmp(before->bytes + 0x94, "DICT", 4));
    ck_assert_uint_le(after->stray_bytes, before->stray_bytes);
    ck_assert_uint_le(after->misaligned, before->misaligned);
    /* A patch that moves nothing does not mend another tool's faults. */
    bool is_in_place = json_equal(before->places, after->places);
    ck_assert(after->has_right_block_sizes || (is_in_place && !before->has_right_block_sizes));
    ck_assert(spica_survives(after->bytes) || (is_in_place && !spica_survives(before->bytes)));
}
