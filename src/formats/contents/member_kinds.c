/* What a member is called in a list. Games hold much that no codec reads, and a model that is left
 * out must be named. */
#include "formats/contents/contents.h"

#include "base/path.h"
#include "base/text.h"
#include "io/store.h"

typedef struct {
    const char *magic;
    size_t size;
    const char *kind;
} known_magic;

#define MAGIC(text) text, sizeof(text) - 1

static const known_magic unread_models[] = {
    {MAGIC("cmb "), "CMB"},
    {MAGIC("\x17\x21\x12\x15"), "Game Freak model"},
    {MAGIC("MOD\0"), "MT Framework model"},
};

static const known_magic others[] = {
    {MAGIC("CGFX"), "CGFX"},
    {MAGIC("BCH\0"), "BCH"},
    {MAGIC("CBMD"), "CBMD"},
    {MAGIC("SMDH"), "SMDH"},
    {MAGIC("CWAV"), "CWAV"},
    {MAGIC("CSTM"), "CSTM"},
    {MAGIC("CSAR"), "CSAR"},
    {MAGIC("CLYT"), "CLYT"},
    {MAGIC("CLAN"), "CLAN"},
    {MAGIC("CFNT"), "CFNT"},
    {MAGIC("CTPK"), "CTPK"},
    {MAGIC("DVLB"), "SHBIN"},
    {MAGIC("MsgStdBn"), "MSBT"},
    {MAGIC("csab"), "CSAB"},
    {MAGIC("ctxb"), "CTXB"},
    {MAGIC("\x13\x12\x04\x15"), "Game Freak texture"},
    {MAGIC("\x89PNG"), "PNG"},
    {MAGIC("\xFF\xD8\xFF"), "JPEG"},
    {MAGIC("\x1F\x8B\x08"), "gzip"},
    {MAGIC("\0\x05\x16\x07"), "AppleDouble"}, /* which a Mac's ZIP has under each file's name */
};

static const char *kind_by_magic(const mr_input *input, const known_magic *table, int count)
{
    for (const known_magic *at = table; at < table + count; at++)
        if (input->head_size >= at->size && mr_same_bytes(input->head, at->magic, at->size))
            return at->kind;
    return NULL;
}

static uint32_t word_of(const mr_input *input, size_t index)
{
    return mr_word_in(mr_head_of(input), 4 * index);
}

/* Its magic is a common number, so the counts of its five sections must make sense too. */
static bool is_game_freak_set(const mr_input *input)
{
    enum { SET_MAGIC = 0x00010000, SECTIONS = 5, MOST_IN_A_SECTION = 255 };
    uint32_t items = 0;
    for (size_t at = 1; at <= SECTIONS; at++) {
        if (word_of(input, at) > MOST_IN_A_SECTION)
            return false;
        items += word_of(input, at);
    }
    const uint32_t first = word_of(input, 1 + SECTIONS);
    return word_of(input, 0) == SET_MAGIC && word_of(input, 1) &&
           first >= 4 * (1 + SECTIONS + items) && first < input->size;
}

/* These have no magic either, only a tag and then a size that is larger than their own. */
static const char *unread_packing(const mr_input *input)
{
    enum { SHORTEST = 64, MOST_GROWTH = 32 };
    static const struct {
        uint8_t tag;
        const char *kind;
    } tags[] = {{0x24, "Huffman data"},
                {0x28, "Huffman data"},
                {0x30, "run-length data"},
                {0x40, "LZ40 data"},
                {0x60, "LZ60 data"}};
    const uint64_t stated = word_of(input, 0) >> 8;
    if (input->size < SHORTEST || stated <= input->size || stated > MOST_GROWTH * input->size ||
        !memchr(input->head, 0, input->head_size))
        return NULL;
    for (int at = 0; at < MR_COUNT(tags); at++)
        if (input->head[0] == tags[at].tag)
            return tags[at].kind;
    return NULL;
}

/* Its footer has its own length, that of the packed part, and what unpacking adds. */
static bool is_backward_lz(const mr_input *input)
{
    enum { MOST_GROWTH = 32 };
    uint32_t footer[2];
    if (input->size < sizeof footer ||
        !mr_extent_read(mr_extent_of_input(input), input->size - sizeof footer, footer,
                        sizeof footer))
        return false;
    const uint64_t own = footer[0] >> 24, packed = footer[0] & 0xFFFFFF;
    return own >= sizeof footer && own < sizeof footer + 4 && packed > own &&
           packed <= input->size && 2 * packed > input->size && footer[1] &&
           footer[1] < MOST_GROWTH * input->size;
}

const char *mr_unread_model_kind(const mr_input *input)
{
    const char *kind = kind_by_magic(input, unread_models, MR_COUNT(unread_models));
    return kind                       ? kind
           : is_game_freak_set(input) ? "Game Freak model set"
           : is_backward_lz(input)    ? "backward LZ data"
                                      : unread_packing(input);
}

unsigned marrow_probe_unread(const marrow_context *context, const char *path,
                             const char **unread_kind)
{
    marrow_context *quiet =
        mr_store_of(context)->look(context, path) == OS_FILE ? mr_context_new_apart(context) : NULL;
    const unsigned usual = mr_usually_holds(path);
    unsigned holds = 0;
    const char *unread = NULL;
    mr_input input;
    if (quiet && mr_input_open_any(&input, quiet, path)) {
        mr_mount *mount = NULL;
        const bool is_plain = mr_mount_input(&input, &mount) && !mount;
        if (is_plain && !usual && !kind_by_magic(&input, others, MR_COUNT(others)))
            unread = mr_unread_model_kind(&input);
        const mr_codec *codec = is_plain ? mr_recognise(&input) : NULL;
        holds = mount ? MARROW_HOLDS_FILES : codec ? codec->probe(&input) : 0;
        mr_let_go(mount);
        mr_input_close(&input);
    }
    marrow_context_free(quiet);
    *unread_kind = holds ? NULL : unread;
    return holds ? holds : usual;
}

unsigned marrow_probe(const marrow_context *context, const char *path)
{
    return marrow_probe_unread(context, path, &(const char *){NULL});
}

/* After its extension if that is one of the codec's, or else after the codec's first. */
static const char *kind_by_codec(mr_arena *arena, const mr_codec *codec, const char *path)
{
    const mr_file_format *format = mr_format_with_extension(mr_path_extension(path));
    const bool is_named = format && format->codec == codec;
    for (size_t at = 0; !format || format->codec != codec; at++)
        format = mr_format_with_extension(marrow_format_at(at)->extension);
    if (!is_named && format->usually_holds == MARROW_HOLDS_PICTURE)
        return "picture";
    if (!is_named && format->usually_holds == MARROW_HOLDS_SOUND)
        return "sound";
    char *kind = mr_copy_string(arena, format->shown.extension + 1);
    for (char *at = kind; at && *at; at++)
        *at = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
    return kind;
}

void mr_identify_member(mr_arena *arena, mr_input *input, marrow_member *member)
{
    const mr_codec *codec = mr_recognise(input);
    const char *other = kind_by_magic(input, others, MR_COUNT(others)),
               *unread = other ? NULL : mr_unread_model_kind(input);
    member->holds = codec ? codec->probe(input) : 0;
    if (member->holds) {
        member->kind = other ? other : kind_by_codec(arena, codec, member->path);
    } else if (unread) {
        member->kind = unread;
        member->holds = MARROW_HOLDS_UNREAD_MODEL;
    } else {
        member->kind = other;
        member->holds = other && !codec ? 0 : mr_usually_holds(member->path);
    }
}
