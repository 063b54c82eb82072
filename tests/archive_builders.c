#include "archive_builders.h"

#include <libdeflate.h>
#include <sha2.h>

#include "support.h"

/* ---- Bytes ---- */

typedef struct {
    uint8_t *bytes;
    size_t size, room;
    bool is_big_endian;
} draft;

/* Appends that many zeros, and returns where they start. */
static size_t grow(draft *out, size_t size)
{
    if (!out->bytes || out->size + size > out->room) {
        out->room = 2 * (out->size + size) + 256;
        uint8_t *larger = zeroed(out->room, 1);
        out->bytes = out->bytes ? memcpy(larger, out->bytes, out->size) : larger;
    }
    out->size += size;
    return out->size - size;
}

static size_t add(draft *out, const void *bytes, size_t size)
{
    size_t start = grow(out, size);
    if (size)
        memcpy(out->bytes + start, bytes, size);
    return start;
}

static size_t add_text(draft *out, const char *text)
{
    return add(out, text, strlen(text));
}

static size_t add_ended(draft *out, const char *text)
{
    return add(out, text, strlen(text) + 1);
}

static void put(draft *out, size_t at, size_t size, uint64_t number)
{
    for (size_t place = 0; place < size; place++)
        out->bytes[at + (out->is_big_endian ? size - 1 - place : place)] =
            (uint8_t)(number >> 8 * place);
}

/* `sizes` has a digit for each number. */
#define ADD(out, sizes, ...) add_numbers(out, sizes, (const uint64_t[]){__VA_ARGS__})

static size_t add_numbers(draft *out, const char *sizes, const uint64_t *numbers)
{
    size_t start = out->size;
    for (; *sizes; sizes++)
        put(out, grow(out, (size_t)(*sizes - '0')), (size_t)(*sizes - '0'), *numbers++);
    return start;
}

/* Returns the new size. */
static size_t pad(draft *out, size_t unit, int byte)
{
    size_t size = (unit - out->size % unit) % unit, start = grow(out, size);
    memset(out->bytes + start, byte, size);
    return out->size;
}

/* Returns its size. */
static size_t add_utf16(draft *out, const char *text)
{
    size_t start = out->size;
    for (uint32_t character = 0; *text;) {
        int length = mr_decode_utf8(text, strlen(text), &character);
        ck_assert_int_gt(length, 0);
        text += length;
        if (character > 0xFFFF)
            ADD(out, "22", 0xD800 + ((character - 0x10000) >> 10), 0xDC00 + character % 0x400);
        else
            ADD(out, "2", character);
    }
    return out->size - start;
}

static void put_sha256(draft *out, size_t at, const void *bytes, size_t size)
{
    SHA2_CTX state;
    SHA256Init(&state);
    SHA256Update(&state, bytes, size);
    SHA256Final(out->bytes + at, &state);
}

typedef struct {
    const given_member *at;
    int count;
} member_list;

/* ---- Folders ---- */

typedef struct {
    const char *name;
    const given_member *file;      /* NULL for a folder */
    int parent, first, last, next; /* the root is number 0, so that also means none */
    size_t place;                  /* for the builder's use */
} node;

static node *tree_of_members(member_list members, int *count)
{
    size_t most = 1;
    for (int at = 0; at < members.count; at++)
        for (const char *rest = members.at[at].name; rest; rest = strchr(rest + 1, '/'))
            most++;
    node *nodes = zeroed(most, sizeof *nodes);
    nodes[0].name = "";
    *count = 1;
    for (int at = 0; at < members.count; at++) {
        char *rest = text_of("%s", members.at[at].name);
        for (int folder = 0; rest;) {
            const char *name = strsep(&rest, "/");
            int found = rest ? nodes[folder].first : 0;
            while (found && (nodes[found].file || !mr_same(nodes[found].name, name)))
                found = nodes[found].next;
            if (!found) {
                found = (*count)++;
                nodes[found] = (node){name, rest ? NULL : &members.at[at], folder};
                *(nodes[folder].last ? &nodes[nodes[folder].last].next : &nodes[folder].first) =
                    found;
                nodes[folder].last = found;
            }
            folder = found;
        }
    }
    return nodes;
}

/* ---- SARC ---- */

static uint32_t sarc_hash(const char *name)
{
    uint32_t hash = 0;
    for (const uint8_t *at = (const uint8_t *)name; *at; at++)
        hash = hash * 0x65 + *at - (*at < 0x80 ? 0 : 0x100);
    return hash;
}

static int by_hash(const void *a, const void *b)
{
    uint32_t first = sarc_hash(((const given_member *)a)->name),
             second = sarc_hash(((const given_member *)b)->name);
    return (first > second) - (first < second);
}

static void build_sarc(draft *out, archive_form form, member_list members)
{
    given_member *sorted = zeroed((size_t)members.count + 1, sizeof *sorted);
    for (int at = 0; at < members.count; at++)
        sorted[at] = members.at[at];
    qsort(sorted, (size_t)members.count, sizeof *sorted, by_hash);
    out->is_big_endian = form == AS_BIG_ENDIAN_SARC;
    add_text(out, "SARC");
    ADD(out, "224422", 0x14, 0xFEFF, 0, 0, 0x100, 0);
    add_text(out, "SFAT");
    ADD(out, "224", 0x0C, members.count, 0x65);
    size_t nodes = grow(out, 16 * (size_t)members.count);
    add_text(out, "SFNT");
    size_t names = ADD(out, "22", 8, 0) + 4, equals = 0;
    for (int at = 0; at < members.count; at++) {
        put(out, nodes + 16 * at, 4, sarc_hash(sorted[at].name));
        equals = at && by_hash(&sorted[at - 1], &sorted[at]) == 0 ? equals + 1 : 1;
        if (form != AS_NAMELESS_SARC)
            put(out, nodes + 16 * at + 4, 4,
                equals << 24 | (add_ended(out, sorted[at].name) - names) / 4);
        pad(out, 4, 0);
    }
    size_t data = pad(out, 0x80, 0);
    for (int at = 0; at < members.count; at++) {
        put(out, nodes + 16 * at + 8, 4, pad(out, 0x80, 0) - data);
        add(out, sorted[at].bytes, sorted[at].size);
        put(out, nodes + 16 * at + 12, 4, out->size - data);
    }
    put(out, 0x08, 4, out->size);
    put(out, 0x0C, 4, data);
}

/* ---- NARC ---- */

/* Puts the members in the order of their numbers. */
static void add_narc_names(draft *out, member_list members, given_member *ordered)
{
    int count = 0, file_count = 0;
    node *nodes = tree_of_members(members, &count);
    size_t folder_count = 0;
    for (int at = 0; at < count; at++)
        if (!nodes[at].file)
            nodes[at].place = folder_count++;
    size_t rows = grow(out, 8 * folder_count);
    for (int at = 0; at < count; at++) {
        if (nodes[at].file)
            continue;
        size_t row = rows + 8 * nodes[at].place;
        put(out, row, 4, out->size - rows);
        put(out, row + 4, 2, file_count);
        put(out, row + 6, 2, at ? 0xF000 + nodes[nodes[at].parent].place : folder_count);
        for (int inner = nodes[at].first; inner; inner = nodes[inner].next) {
            ADD(out, "1", strlen(nodes[inner].name) + (nodes[inner].file ? 0 : 0x80));
            add_text(out, nodes[inner].name);
            if (nodes[inner].file)
                ordered[file_count++] = *nodes[inner].file;
            else
                ADD(out, "2", 0xF000 + nodes[inner].place);
        }
        grow(out, 1);
    }
}

static void build_narc(draft *out, archive_form form, member_list members)
{
    add_text(out, "NARC");
    ADD(out, "22422", 0xFFFE, 0x100, 0, 0x10, 3);
    add_text(out, "BTAF");
    ADD(out, "44", 12 + 8 * members.count, members.count);
    size_t rows = grow(out, 8 * (size_t)members.count), names = add(out, "BTNF\0\0\0", 8);
    if (form == AS_NARC) {
        given_member *ordered = zeroed((size_t)members.count + 1, sizeof *ordered);
        add_narc_names(out, members, ordered);
        members.at = ordered;
    } else {
        ADD(out, "422", 4, 0, 1);
    }
    put(out, names + 4, 4, pad(out, 4, 0xFF) - names);
    size_t data = add(out, "GMIF\0\0\0", 8) + 8;
    for (int at = 0; at < members.count; at++) {
        put(out, rows + 8 * at, 4, pad(out, 4, 0xFF) - data);
        add(out, members.at[at].bytes, members.at[at].size);
        put(out, rows + 8 * at + 4, 4, out->size - data);
    }
    put(out, data - 4, 4, out->size - data + 8);
    put(out, 0x08, 4, out->size);
}

/* ---- DARC ---- */

enum { DARC_ROWS = 0x1C };

static size_t add_darc_row(draft *out, draft *names, const char *name, bool is_folder)
{
    size_t row = ADD(out, "3144", names->size, is_folder, 0, 0);
    add_utf16(names, name);
    grow(names, 2);
    return row;
}

static void add_darc_rows(draft *out, draft *names, node *nodes, int folder)
{
    for (int at = nodes[folder].first; at; at = nodes[at].next) {
        nodes[at].place = add_darc_row(out, names, nodes[at].name, !nodes[at].file);
        put(out, nodes[at].place + 4, 4, (nodes[folder].place - DARC_ROWS) / 12);
        add_darc_rows(out, names, nodes, at);
    }
    put(out, nodes[folder].place + 8, 4, (out->size - DARC_ROWS) / 12);
}

static void build_darc(draft *out, archive_form form, member_list members)
{
    int count = 0;
    node *nodes = tree_of_members(members, &count);
    draft names = {0};
    add_text(out, "darc");
    ADD(out, "2244444", 0xFEFF, 0x1C, 0x01000000, 0, DARC_ROWS, 0, 0);
    nodes[0].place = add_darc_row(out, &names, "", true);
    if (form == AS_DARC)
        nodes[0].place = add_darc_row(out, &names, ".", true);
    add_darc_rows(out, &names, nodes, 0);
    put(out, DARC_ROWS + 8, 4, (out->size - DARC_ROWS) / 12);
    add(out, names.bytes, names.size);
    put(out, 0x14, 4, out->size - DARC_ROWS);
    put(out, 0x18, 4, pad(out, 0x80, 0));
    for (int at = 0; at < count; at++) {
        if (!nodes[at].file)
            continue;
        put(out, nodes[at].place + 4, 4, pad(out, 0x80, 0));
        put(out, nodes[at].place + 8, 4, nodes[at].file->size);
        add(out, nodes[at].file->bytes, nodes[at].file->size);
    }
    put(out, 0x0C, 4, out->size);
}

/* ---- GARC and packs ---- */

static void build_garc(draft *out, archive_form form, member_list members)
{
    size_t header = form == AS_GARC_2 ? 0x18 : form == AS_GARC_4 ? 0x1C : 0x24;
    size_t entry = form == AS_GARC_2 ? 12 : 16, count = (size_t)members.count, largest = 0;
    add_text(out, "CRAG");
    ADD(out, "4224", header, 0xFEFF, 0x200 * (1 + form - AS_GARC_2), 4);
    grow(out, header - out->size);
    add_text(out, "OTAF");
    ADD(out, "422", 12 + 4 * count, count, 0xFFFF);
    for (size_t at = 0; at < count; at++)
        ADD(out, "4", entry * at);
    add_text(out, "BTAF");
    ADD(out, "44", 12 + entry * count, count);
    draft data = {0};
    for (size_t at = 0; at < count; at++) {
        size_t start = add(&data, members.at[at].bytes, members.at[at].size);
        size_t end = pad(&data, 4, 0xFF), size = members.at[at].size;
        if (form == AS_GARC_2)
            ADD(out, "444", 1, start, start + size);
        else
            ADD(out, "4444", 1, start, end, size);
        largest = MR_MAX(largest, size);
    }
    add_text(out, "BMIF");
    ADD(out, "44", 12, data.size);
    size_t start = add(out, data.bytes, data.size);
    put(out, 0x10, 4, start);
    put(out, 0x14, 4, out->size);
    if (form == AS_GARC_4)
        put(out, 0x18, 4, largest);
    if (form == AS_GARC_6) {
        put(out, 0x18, 4, (largest + 3) / 4 * 4);
        put(out, 0x1C, 4, largest);
        put(out, 0x20, 4, 4);
    }
}

static void build_pack(draft *out, archive_form form, member_list members)
{
    (void)form;
    add_text(out, "PC");
    ADD(out, "2", members.count);
    grow(out, 4 * (size_t)members.count + 4);
    for (int at = 0; at <= members.count; at++) {
        put(out, 4 + 4 * (size_t)at, 4, pad(out, 4, 0));
        if (at < members.count)
            add(out, members.at[at].bytes, members.at[at].size);
    }
}

/* ---- ZAR and GAR. In version 5 each member has a type of its own, and otherwise there are none.
 */

static void build_zar(draft *out, archive_form form, member_list members)
{
    size_t count = (size_t)members.count, type_count = form == AS_GAR_5 ? count : 0;
    size_t record_size = 8 + 4 * (size_t)(form - AS_ZAR);
    add_text(out, form == AS_ZAR ? "ZAR\1" : form == AS_GAR_2 ? "GAR\2" : "GAR\5");
    ADD(out, "422444", 0, type_count, count, 0x20, 0x20 + 0x20 * type_count, 0);
    add(out, form == AS_ZAR ? "queen\0\0" : form == AS_GAR_2 ? "jenkins" : "agora\0\0", 8);
    size_t types = grow(out, 0x20 * type_count), records = grow(out, record_size * count);
    for (size_t at = 0; at < count; at++) {
        char *path = replaced_everywhere(text_of("/%s", members.at[at].name), "/", "\\") + 1;
        size_t record = records + record_size * at;
        put(out, record, 4, members.at[at].size);
        if (form != AS_GAR_5)
            put(out, record + record_size - 4, 4, add_ended(out, path));
        char *dot = strrchr(path, '.');
        if (dot)
            *dot = '\0';
        if (form != AS_ZAR)
            put(out, record + (form == AS_GAR_2 ? 4 : 8), 4, add_ended(out, path));
        if (form == AS_GAR_5) {
            put(out, types + 0x20 * at, 4, 1);
            put(out, types + 0x20 * at + 8, 4, at);
            put(out, types + 0x20 * at + 12, 4, add_ended(out, dot ? dot + 1 : ""));
        }
    }
    put(out, 0x14, 4, pad(out, 4, 0));
    size_t offsets = grow(out, form == AS_GAR_5 ? 0 : 4 * count);
    for (size_t at = 0; at < count; at++) {
        put(out, form == AS_GAR_5 ? records + 16 * at + 4 : offsets + 4 * at, 4, pad(out, 4, 0));
        add(out, members.at[at].bytes, members.at[at].size);
    }
    put(out, 0x04, 4, out->size);
}

/* ---- RomFS. Its hash tables have one empty bucket, and its hash tree is all zeros. ---- */

static void build_bare_romfs(draft *out, archive_form form, member_list members)
{
    (void)form;
    const uint64_t none = UINT32_MAX;
    int count = 0;
    node *nodes = tree_of_members(members, &count);
    draft tables[2] = {0}, data = {0};
    for (node *at = nodes; at < nodes + count; at++) {
        draft *table = &tables[at->file != NULL];
        size_t parent = nodes[at->parent].place;
        if (at->file) {
            at->place =
                ADD(table, "448844", parent, none, pad(&data, 16, 0), at->file->size, none, 0);
            add(&data, at->file->bytes, at->file->size);
        } else {
            at->place = ADD(table, "444444", parent, none, none, none, none, 0);
        }
        size_t name = table->size;
        put(table, name - 4, 4, add_utf16(table, at->name));
        pad(table, 4, 0);
    }
    for (const node *folder = nodes; folder < nodes + count; folder++) {
        const node *before[2] = {0};
        for (int at = folder->first; at; at = nodes[at].next) {
            bool is_file = nodes[at].file != NULL;
            if (before[is_file])
                put(&tables[is_file], before[is_file]->place + 4, 4, nodes[at].place);
            else
                put(&tables[0], folder->place + (is_file ? 12 : 8), 4, nodes[at].place);
            before[is_file] = &nodes[at];
        }
    }
    size_t files = 0x30 + tables[0].size, start = (files + tables[1].size + 15) / 16 * 16;
    ADD(out, "4444444444", 0x28, 0x28, 4, 0x2C, tables[0].size, files - 4, 4, files, tables[1].size,
        start);
    for (int at = 0; at < 2; at++) {
        ADD(out, "4", none);
        add(out, tables[at].bytes, tables[at].size);
    }
    pad(out, 16, 0);
    add(out, data.bytes, data.size);
}

static void build_romfs(draft *out, archive_form form, member_list members)
{
    (void)form;
    mr_bytes bare = built_archive(AS_BARE_ROMFS, members.at, members.count);
    add_text(out, "IVFC");
    ADD(out, "44884488448844", 0x10000, 0x20, 0, 0, 8, 0, 0, 0, 8, 0, 0, bare.size, 8, 0);
    pad(out, 0x100, 0);
    add(out, bare.bytes, bare.size);
}

/* ---- Titles ---- */

static bool is_of_exefs(const char *name)
{
    return mr_same(name, "banner") || mr_same(name, "icon") || mr_same(name, ".code") ||
           mr_same(name, "logo");
}

static member_list those_of(member_list members, bool exefs)
{
    given_member *kept = zeroed((size_t)members.count + 1, sizeof *kept);
    int count = 0;
    for (int at = 0; at < members.count; at++)
        if (is_of_exefs(members.at[at].name) == exefs)
            kept[count++] = members.at[at];
    return (member_list){kept, count};
}

static void build_exefs(draft *out, archive_form form, member_list members)
{
    ck_assert_int_le(members.count, 10);
    size_t header = grow(out, 0x200);
    for (int at = 0; at < members.count; at++) {
        const char *name = form == AS_EXEFS ? text_of("%d", at) : members.at[at].name;
        memcpy(out->bytes + header + 16 * at, name, strlen(name) + 1);
        put(out, header + 16 * at + 8, 4, pad(out, 16, 0) - header - 0x200);
        put(out, header + 16 * at + 12, 4, members.at[at].size);
        size_t start = add(out, members.at[at].bytes, members.at[at].size);
        put_sha256(out, header + 0x1E0 - 0x20 * at, out->bytes + start, members.at[at].size);
    }
}

static void build_ncch(draft *out, archive_form form, member_list members)
{
    grow(out, 0x100);
    add_text(out, "NCCH");
    pad(out, 0x200, 0);
    put(out, 0x18F, 1, 0x04);
    for (size_t part = 0; part < 2; part++) {
        member_list kept = those_of(members, part == 0);
        size_t start = out->size;
        if (kept.count == 0)
            continue;
        (part ? build_romfs : build_exefs)(out, form, kept);
        put(out, 0x1A0 + 16 * part, 4, start / 0x200);
        put(out, 0x1A4 + 16 * part, 4, (pad(out, 0x200, 0) - start) / 0x200);
        put(out, 0x1A8 + 16 * part, 4, 1);
        put_sha256(out, 0x1C0 + 0x20 * part, out->bytes + start, 0x200);
    }
    put(out, 0x104, 4, out->size / 0x200);
}

static void add_cia(draft *out, const given_member *contents, int count)
{
    ADD(out, "4444448", 0x2020, 0, 0x10, 0x50, 0x140 + 0x9C4 + 0x30 * count, 0, 0);
    grow(out, 0x2040 - 0x20 + 0x40 + 0x80);
    out->is_big_endian = true;
    size_t body = grow(out, 0x140 + 0x9C4) + 0x140, total = 0;
    put(out, body - 0x140, 4, 0x10004);
    put(out, body + 0x9E, 2, count);
    for (int at = 0; at < count; at++) {
        ADD(out, "4228", at, at, 0, contents[at].size ? contents[at].size : 0x1000);
        put_sha256(out, grow(out, 0x20), contents[at].bytes, contents[at].size);
        out->bytes[0x20 + at / 8] |= (uint8_t)(contents[at].size ? 0x80 >> at % 8 : 0);
        total += contents[at].size;
    }
    out->is_big_endian = false;
    put(out, 0x18, 8, total);
    pad(out, 0x40, 0);
    for (int at = 0; at < count; at++)
        add(out, contents[at].bytes, contents[at].size);
}

/* It is trimmed, from 128 MiB. */
static void add_card(draft *out, const given_member *contents, int count)
{
    grow(out, 0x100);
    add_text(out, "NCSD");
    ADD(out, "4", 0x40000);
    for (int at = 0; at < count; at++) {
        size_t start = pad(out, 0x200, 0);
        add(out, contents[at].bytes, contents[at].size);
        put(out, 0x120 + 8 * (size_t)at, 4, start / 0x200);
        put(out, 0x124 + 8 * (size_t)at, 4, (pad(out, 0x200, 0) - start) / 0x200);
    }
}

mr_bytes built_title(archive_form form, const given_member *contents, int count)
{
    draft out = {0};
    (form == AS_CIA ? add_cia : add_card)(&out, contents, count);
    return (mr_bytes){out.bytes, out.size};
}

static void build_title(draft *out, archive_form form, member_list members)
{
    mr_bytes ncch = built_archive(AS_NCCH, members.at, members.count);
    (form == AS_CIA ? add_cia : add_card)(out, &(given_member){"", ncch.bytes, ncch.size}, 1);
}

static void build_3dsx(draft *out, archive_form form, member_list members)
{
    (void)form;
    add_text(out, "3DSX");
    ADD(out, "2", 0x2C);
    grow(out, 0x2C - out->size);
    for (int at = 0; at < members.count; at++) {
        if (mr_same(members.at[at].name, "icon")) {
            put(out, 0x20, 4, pad(out, 4, 0));
            put(out, 0x24, 4, members.at[at].size);
            add(out, members.at[at].bytes, members.at[at].size);
        }
    }
    put(out, 0x28, 4, pad(out, 16, 0));
    build_bare_romfs(out, AS_BARE_ROMFS, those_of(members, false));
}

/* ---- ZIP ---- */

static mr_bytes deflated(mr_bytes plain)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t room = libdeflate_deflate_compress_bound(compressor, plain.size);
    uint8_t *bytes = zeroed(room, 1);
    size_t size = libdeflate_deflate_compress(compressor, plain.bytes, plain.size, bytes, room);
    libdeflate_free_compressor(compressor);
    return (mr_bytes){bytes, size};
}

static void build_zip(draft *out, archive_form form, member_list members)
{
    const uint64_t wide = form == AS_ZIP64 && members.count ? UINT32_MAX : 0,
                   method = form == AS_DEFLATED_ZIP ? 8 : 0;
    draft rows = {0};
    for (const given_member *at = members.at; at < members.at + members.count; at++) {
        mr_bytes plain = {at->bytes, at->size}, kept = method ? deflated(plain) : plain;
        uint64_t crc = libdeflate_crc32(0, plain.bytes, plain.size), length = strlen(at->name);
        size_t start = add_text(out, "PK\3\4");
        ADD(out, "222444422", 45, 0, method, 0x210000, crc, kept.size, plain.size, length, 0);
        add_text(out, at->name);
        add(out, kept.bytes, kept.size);
        add_text(&rows, "PK\1\2");
        ADD(&rows, "222244442222244", 45, 45, 0, method, 0x210000, crc, kept.size | wide,
            plain.size | wide, length, wide ? 28 : 0, 0, 0, 0, 0, start | wide);
        add_text(&rows, at->name);
        if (wide)
            ADD(&rows, "22888", 1, 24, plain.size, kept.size, start);
    }
    size_t start = add(out, rows.bytes, rows.size);
    uint64_t count = (uint64_t)members.count;
    if (wide) {
        size_t end = add_text(out, "PK\6\6");
        ADD(out, "822448888", 44, 45, 45, 0, 0, count, count, rows.size, start);
        add_text(out, "PK\6\7");
        ADD(out, "484", 0, end, 1);
    }
    add_text(out, "PK\5\6");
    ADD(out, "2222442", 0, 0, count | wide, count | wide, rows.size | wide, start | wide, 0);
}

/* ---- All of them ---- */

mr_bytes built_archive(archive_form form, const given_member *members, int count)
{
    static void (*const builders[ARCHIVE_FORM_COUNT])(draft *, archive_form, member_list) = {
        build_sarc,  build_sarc,  build_sarc,  build_narc,       build_narc,  build_darc,
        build_darc,  build_garc,  build_garc,  build_garc,       build_pack,  build_zar,
        build_zar,   build_zar,   build_romfs, build_bare_romfs, build_exefs, build_ncch,
        build_title, build_title, build_3dsx,  build_zip,        build_zip,   build_zip};
    draft out = {0};
    builders[form](&out, form, (member_list){members, count});
    return (mr_bytes){out.bytes, out.size};
}

void write_archive(const char *path, archive_form form, const given_member *members, int count)
{
    mr_bytes built = built_archive(form, members, count);
    write_bytes(path, built.bytes, built.size);
}

const char *name_in_archive(archive_form form, const given_member *members, int index)
{
    const char *name = members[index].name;
    if (form == AS_NAMELESS_SARC)
        return text_of("0x%08X", sarc_hash(name));
    if (form == AS_NAMELESS_NARC || form == AS_EXEFS || (form >= AS_GARC_2 && form <= AS_PACK))
        return text_of("%d", index);
    return form >= AS_NCCH && form <= AS_3DSX && !is_of_exefs(name) ? text_of("romfs/%s", name)
                                                                    : name;
}
