/* Many small models as games store them. Each names two textures, of which the file after it has
 * one and no file has the other, so every search of its neighbours goes to its end. */
#include <sys/stat.h>

#include "bench.h"
#include "io/input.h"
#include "io/packing/packing.h"
#include "os/text.h"

enum { SARC_MULTIPLIER = 0x65, NAME_ROOM = 16 };

typedef struct {
    mr_bytes model, textures;
} pair;

static mr_bytes converted(marrow_context *context, const marrow_model *model)
{
    marrow_pose *pose = NULL;
    need_success(context, marrow_pose_new(context, model, &pose));
    need_success(context, marrow_convert(context, pose, NULL, "part.cgfx"));
    marrow_pose_free(pose);
    const mr_bytes file = mr_read_file(context, context->arena, "part.cgfx");
    need_success(context, context->status);
    remove("part.cgfx");
    return file;
}

static pair make_pair(marrow_context *context)
{
    static const float white[] = {1, 1, 1, 1}, corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0},
                       uvs[] = {0, 0, 1, 0, 0, 1};
    static const char *const names[] = {"skin", "absent"};
    uint32_t texels[8 * 8];
    for (unsigned at = 0; at < MR_COUNT(texels); at++)
        texels[at] = mr_rgba(4 * at, 160, 255 - 4 * at, 255);
    marrow_builder *builder = NULL;
    need_success(context, marrow_builder_new(context, "creature", &builder));
    const int bone = marrow_builder_add_bone(builder, "root", -1, NULL, NULL, NULL);
    for (int at = 0; at < 2; at++) {
        const int texture = marrow_builder_add_texture(builder, names[at], 8, 8, (uint8_t *)texels),
                  material = marrow_builder_add_material(builder, names[at], white, NULL, texture),
                  shape = marrow_builder_add_shape(builder, names[at], material, bone, 3, corners,
                                                   3, (const uint32_t[]){0, 1, 2});
        marrow_builder_set_attribute(builder, shape, MARROW_UVS_0, uvs);
    }
    marrow_model *built = NULL, *model = NULL;
    need_success(context, marrow_builder_finish(context, builder, &built));
    const mr_bytes whole = converted(context, built);
    need_success(context,
                 marrow_model_load_memory(context, whole.bytes, whole.size, NULL, NULL, &model));
    const marrow_model lender = {model->arena, "skin", .textures = model->textures,
                                 .texture_count = 1};
    pair made = {.textures = converted(context, &lender)};
    model->texture_count = 0;
    for (int at = 0; at < model->material_count; at++)
        model->materials[at].mappers[0].texture.index = MR_NONE;
    made.model = converted(context, model);
    marrow_model_free(model);
    marrow_model_free(built);
    marrow_builder_free(builder);
    return made;
}

static void put(FILE *stream, uint64_t value, int bytes)
{
    for (int at = 0; at < bytes; at++)
        fputc((int)(value >> 8 * at & 255), stream);
}

static size_t padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

static void put_padded(FILE *stream, mr_bytes bytes)
{
    fwrite(bytes.bytes, 1, bytes.size, stream);
    put(stream, 0, (int)(padded(bytes.size) - bytes.size));
}

static void save(const char *path, mr_bytes bytes)
{
    FILE *stream = need(fopen(path, "wb"));
    if (!bytes.bytes || fwrite(bytes.bytes, 1, bytes.size, stream) != bytes.size ||
        fclose(stream) != 0)
        give_up(text_of("cannot write %s", path));
}

static mr_bytes gathered(os_buffer *buffer)
{
    if (!os_close_buffer(buffer))
        give_up("out of memory");
    return (mr_bytes){(const uint8_t *)buffer->bytes, buffer->size};
}

typedef struct {
    char name[NAME_ROOM];
    uint32_t hash;
    mr_bytes bytes;
} member;

static int by_hash(const void *left, const void *right)
{
    const uint32_t a = ((const member *)left)->hash, b = ((const member *)right)->hash;
    return (a > b) - (a < b);
}

static mr_bytes sarc_of(member *members, size_t count)
{
    size_t data = 0x14 + 0x0C + 0x10 * count + 8 + NAME_ROOM * count, size = 0;
    for (member *at = members; at < members + count; at++) {
        for (const char *letter = at->name; *letter; letter++)
            at->hash = at->hash * SARC_MULTIPLIER + (uint32_t)*letter;
        size += padded(at->bytes.size);
    }
    qsort(members, count, sizeof *members, by_hash);
    os_buffer file;
    FILE *out = need(os_open_buffer(&file));
    fputs("SARC", out);
    put(out, 0xFEFF0014, 4);
    put(out, data + size, 4);
    put(out, data, 4);
    put(out, 0x0100, 4);
    fputs("SFAT", out);
    put(out, count << 16 | 0x0C, 4);
    put(out, SARC_MULTIPLIER, 4);
    for (size_t at = 0, start = 0; at < count; start += padded(members[at++].bytes.size)) {
        put(out, members[at].hash, 4);
        put(out, 1 << 24 | at * NAME_ROOM / 4, 4);
        put(out, start, 4);
        put(out, start + members[at].bytes.size, 4);
    }
    fputs("SFNT", out);
    put(out, 8, 4);
    for (size_t at = 0; at < count; at++)
        fwrite(members[at].name, 1, NAME_ROOM, out);
    for (size_t at = 0; at < count; at++)
        put_padded(out, members[at].bytes);
    return gathered(&file);
}

/* It takes the first match that it finds. The library's search for the shortest stream would take
 * longer than all that is measured. */
static mr_bytes yaz0_of(mr_arena *arena, mr_bytes content)
{
    enum { WINDOW = 4096, SHORT_COPY = 0x12, LONGEST_COPY = 0x111, SLOT_BITS = 12 };
    const uint8_t *in = content.bytes;
    uint8_t *file = need(mr_alloc(arena, 2 * content.size + 32, 1)), *out = file + 16, *flags = out;
    size_t last_seen[1 << SLOT_BITS] = {0};
    for (int at = 0; at < 4; at++) {
        file[at] = (uint8_t) "Yaz0"[at];
        file[4 + at] = (uint8_t)(content.size >> (24 - 8 * at));
    }
    for (size_t at = 0, item = 0; at < content.size; item++) {
        if (item % 8 == 0)
            flags = out++;
        const size_t most = MR_MIN(content.size - at, LONGEST_COPY);
        const uint32_t next =
            most < 3 ? 0 : (uint32_t)(in[at] << 16 | in[at + 1] << 8 | in[at + 2]);
        size_t *slot = &last_seen[next * 0x9E3779B1U >> (32 - SLOT_BITS)], back = at - *slot,
               length = 0;
        *slot = at;
        while (back > 0 && back <= WINDOW && length < most &&
               in[at + length] == in[at + length - back])
            length++;
        if (length < 3) {
            *flags |= (uint8_t)(0x80 >> item % 8);
            *out++ = in[at++];
            continue;
        }
        *out++ = (uint8_t)((length < SHORT_COPY ? (length - 2) << 4 : 0) | (back - 1) >> 8);
        *out++ = (uint8_t)(back - 1);
        if (length >= SHORT_COPY)
            *out++ = (uint8_t)(length - SHORT_COPY);
        at += length;
    }
    return (mr_bytes){file, (size_t)(out - file)};
}

static mr_bytes packed_pack_of(mr_arena *arena, const char *letters, mr_bytes only)
{
    os_buffer file;
    FILE *out = need(os_open_buffer(&file));
    fputs(letters, out);
    put(out, 1, 2);
    put(out, 12, 4);
    put(out, 12 + padded(only.size), 4);
    put_padded(out, only);
    return mr_lz11_pack(arena, gathered(&file));
}

/* Of version 4, with those two entries by turns. */
static mr_bytes garc_of(const mr_bytes entries[2], size_t count)
{
    const size_t data = 0x1C + 0x0C + 4 * count + 0x0C + 0x10 * count + 0x0C,
                 size = count / 2 * (padded(entries[0].size) + padded(entries[1].size));
    os_buffer file;
    FILE *out = need(os_open_buffer(&file));
    fputs("CRAG", out);
    put(out, 0x1C, 4);
    put(out, 0x0400FEFF, 4);
    put(out, 4, 4);
    put(out, data, 4);
    put(out, data + size, 4);
    put(out, MR_MAX(entries[0].size, entries[1].size), 4);
    fputs("OTAF", out);
    put(out, 0x0C + 4 * count, 4);
    put(out, 0xFFFF0000 | count, 4);
    for (size_t at = 0; at < count; at++)
        put(out, 0x10 * at, 4);
    fputs("BTAF", out);
    put(out, 0x0C + 0x10 * count, 4);
    put(out, count, 4);
    for (size_t at = 0, start = 0; at < count; start += padded(entries[at++ % 2].size)) {
        put(out, 1, 4);
        put(out, start, 4);
        put(out, start + padded(entries[at % 2].size), 4);
        put(out, entries[at % 2].size, 4);
    }
    fputs("BMIF", out);
    put(out, 0x0C, 4);
    put(out, size, 4);
    for (size_t at = 0; at < count; at++)
        put_padded(out, entries[at % 2]);
    return gathered(&file);
}

void write_game_files(int models)
{
    marrow_context *context = need(marrow_context_new());
    mr_arena *arena = context->arena;
    const pair files = make_pair(context);
    const size_t count = 2 * (size_t)models;
    member *members = need(MR_NEW(arena, member, count));
    mkdir(text_of("%d", models), 0777);
    for (size_t at = 0; at < count; at++) {
        snprintf(members[at].name, NAME_ROOM, "m%05u.%s", (uint16_t)(at / 2),
                 at % 2 ? "bctex" : "bcmdl");
        members[at].bytes = at % 2 ? files.textures : files.model;
        save(text_of("%d/%s", models, members[at].name), members[at].bytes);
    }
    run_command(text_of("zip -q -1 -j -r %d.zip %d", models, models));
    save(text_of("%d.szs", models), yaz0_of(arena, sarc_of(members, count)));
    const mr_bytes packs[] = {packed_pack_of(arena, "PC", files.model),
                              packed_pack_of(arena, "PT", files.textures)};
    save(text_of("%d.garc", models), garc_of(packs, count));
    marrow_context_free(context);
}
