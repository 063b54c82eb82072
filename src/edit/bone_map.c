/* Names may hold spaces and marks, so a line is split where that leaves a bone of each file. */
#include "edit/bone_map.h"

#include "formats/import/lines.h"

enum { MOST_SPLITS = 32 };
enum { THEIRS, OURS };
enum { FORWARD, REVERSED, WAYS };

/* One way to read a line as two names. */
typedef struct {
    mr_word names[2];
    bool is_marked;     /* by more than spaces */
    int bones[WAYS][2]; /* the donor's and the model's, for each order of the names */
} reading;

typedef struct {
    int line;
    reading read;
} entry;

typedef struct {
    marrow_context *context;
    mr_arena *scratch;
    const mr_bone_pairs *pairs;
    mr_bone_index indices[2];
    entry *entries;
    int entry_count;
} bone_map;

static bool holds(const reading *read, int way)
{
    return read->bones[way][THEIRS] != MR_NONE && read->bones[way][OURS] != MR_NONE;
}

static bool is_a_pair(const reading *read)
{
    return holds(read, FORWARD) || holds(read, REVERSED);
}

/* Whether either file has the first name, or the second. */
static bool is_known(const reading *read, int name)
{
    return read->bones[FORWARD][name] != MR_NONE || read->bones[REVERSED][!name] != MR_NONE;
}

static mr_word unquoted(const char *first, const char *end)
{
    static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    size_t length = (size_t)(end - first);
    for (int at = 0; at < MR_COUNT(quotes); at++) {
        size_t size = strlen(quotes[at][0]);
        if (length > 2 * size && mr_same_bytes(first, quotes[at][0], size) &&
            mr_same_bytes(end - size, quotes[at][1], size))
            return (mr_word){first + size, length - 2 * size};
    }
    return (mr_word){first, length};
}

/* Those that come with text from a web page count too. */
static const char *past_blanks(const char *at)
{
    while (mr_is_blank(*at) || mr_starts_with(at, "\u00A0"))
        at += mr_is_blank(*at) ? 1 : strlen("\u00A0");
    return at;
}

/* Returns the end of what stands between two names, which is `at` if nothing does. */
static const char *past_separator(const char *at, bool *is_marked)
{
    static const char *const marks[] = {"-->", "->", "=>", "→", "=", ",", ";", ": ", ":\t"};
    const char *next = past_blanks(at);
    *is_marked = memchr(at, '\t', (size_t)(next - at)) != NULL;
    for (int mark = 0; mark < MR_COUNT(marks); mark++)
        if (mr_starts_with(next, marks[mark])) {
            *is_marked = true;
            return past_blanks(next + strlen(marks[mark]));
        }
    return next;
}

static reading read_as(const bone_map *map, mr_word first, mr_word second, bool is_marked)
{
    reading read = {{first, second}, is_marked};
    for (int way = 0; way < WAYS; way++)
        for (int side = THEIRS; side <= OURS; side++) {
            mr_word name = read.names[side ^ way];
            read.bones[way][side] = mr_bone_called(&map->indices[side], name.text, name.length);
        }
    return read;
}

static int likelihood_of(const reading *read)
{
    return 8 * is_a_pair(read) + 4 * read->is_marked + is_known(read, 0) + is_known(read, 1);
}

/* Returns how many of the line's readings are as likely as `best`. */
static int split_line(const bone_map *map, const char *text, reading *best)
{
    const char *end = text + strlen(text);
    int ties = 0, splits = 0;
    for (const char *at = text + 1; at < end && splits < MOST_SPLITS; at++) {
        bool is_marked = false;
        const char *next = past_separator(at, &is_marked);
        if (next == at)
            continue;
        if (next == end)
            break;
        reading read = read_as(map, unquoted(text, at), unquoted(next, end), is_marked);
        int gain = splits++ ? likelihood_of(&read) - likelihood_of(best) : 1;
        ties = gain > 0 ? 1 : ties + (gain == 0);
        *best = gain > 0 ? read : *best;
        at = next;
    }
    return ties;
}

/* The length of a blank, or of a mark that a spreadsheet leaves for an empty cell; or else 0. */
static size_t filler_at(const char *at)
{
    return mr_starts_with(at, "\u00A0") ? strlen("\u00A0")
                                        : mr_is_blank(*at) || *at == ',' || *at == ';';
}

/* Without its comment, or the filler around it. NULL if memory is short. */
static char *take_line(const bone_map *map, mr_lines *lines)
{
    mr_word rest = mr_take_name(lines);
    char *text = mr_copy_text(map->scratch, rest.text, rest.length);
    if (!text)
        return NULL;
    /* A semicolon starts a comment, unless it also parts the names. */
    if (*text == '#' || (*text == ';' && !strchr(text + strspn(text, ";"), ';')))
        *text = '\0';
    while (filler_at(text))
        text += filler_at(text);
    char *end = text;
    for (char *at = text; *at && !mr_starts_with(at, "//"); at += MR_MAX(filler_at(at), 1))
        end = filler_at(at) ? end : at + 1;
    *end = '\0';
    return text;
}

static void read_entry(bone_map *map, mr_lines *lines)
{
    const char *text = take_line(map, lines);
    if (!text || !*text)
        return;
    reading read = {0};
    int readings = split_line(map, text, &read);
    if (readings == 0)
        mr_error(map->context, mr_line_place(lines), "bad-bone-map",
                 "\"%.100s\" is not a pair of names; give the other file's bone and then the "
                 "model's, as in: Hips = pelvis",
                 text);
    else if (readings > 1 && is_a_pair(&read))
        mr_error(map->context, mr_line_place(lines), "bad-bone-map",
                 "\"%.100s\" can be read as more than one pair of bones; put each name in quotes",
                 text);
    else if (MR_APPEND(map->scratch, map->entries, map->entry_count))
        map->entries[map->entry_count - 1] = (entry){lines->line, read};
}

static bool read_entries(bone_map *map)
{
    mr_input input;
    if (!mr_input_open(&input, map->context, map->context->bone_map))
        return false;
    mr_import import = {map->context, .arena = map->scratch, .scratch = map->scratch};
    mr_lines lines = {&import, &input, "#"};
    if (mr_decode_lines(&lines))
        while (mr_import_has_memory(&import) && mr_next_statement(&lines))
            read_entry(map, &lines);
    bool is_whole = mr_end_lines(&lines);
    mr_input_close(&input);
    return is_whole && mr_import_is_sound(&import);
}

static mr_place place_of(const bone_map *map, const entry *own)
{
    return (mr_place){map->context->bone_map, own ? own->line : 0};
}

static void warn_of_stranger(const bone_map *map, const entry *own, int way)
{
    if (mr_is_flooded(map->context, "unknown-bone")) {
        mr_warn(map->context, place_of(map, own), "unknown-bone", "a bone is unknown");
        return;
    }
    int side = own->read.bones[way][THEIRS] == MR_NONE ? THEIRS : OURS;
    const marrow_model *lacking = side == THEIRS ? map->pairs->donor : map->pairs->model;
    char name[128];
    snprintf(name, sizeof name, "%.*s", MR_SHOWN(own->read.names[side ^ way]));
    mr_suggestion nearest = {.word = name};
    for (int bone = 0; bone < lacking->bone_count; bone++)
        mr_suggest(&nearest, lacking->bones[bone].name);
    mr_warn(map->context, place_of(map, own), "unknown-bone",
            "this line pairs nothing, since %s has no bone \"%s\"; %s", lacking->path, name,
            mr_advise(&nearest, "that file's tree lists its bones").text);
}

static void take_pair(const bone_map *map, const entry *own, const int bones[2])
{
    const mr_bone_pairs *pairs = map->pairs;
    int ours = pairs->bone_of[bones[THEIRS]], theirs = pairs->donor_bone[bones[OURS]];
    if (ours == MR_NONE && theirs == MR_NONE)
        mr_pair_bones(pairs, bones[THEIRS], bones[OURS]);
    else if (ours != bones[OURS])
        mr_error(map->context, place_of(map, own), "bad-bone-map",
                 "an earlier line has paired \"%s\" with \"%s\", and a bone has only one partner; "
                 "remove one of the two lines",
                 pairs->donor->bones[ours == MR_NONE ? theirs : bones[THEIRS]].name,
                 pairs->model->bones[ours == MR_NONE ? bones[OURS] : ours].name);
}

/* A line that holds both ways goes as the others do, if they all agree. */
static void apply_entries(const bone_map *map)
{
    int only[WAYS] = {0};
    const entry *end = map->entries + map->entry_count;
    for (const entry *own = map->entries; own < end; own++)
        for (int way = 0; way < WAYS; way++)
            only[way] += holds(&own->read, way) && !holds(&own->read, !way);
    int usual = only[REVERSED] && !only[FORWARD] ? REVERSED : FORWARD;
    if (only[REVERSED])
        mr_note(map->context, place_of(map, NULL), "reversed-bone-map",
                "the model's bone comes first in %s pairs, which are read that way round",
                usual == REVERSED ? "its" : "some of its");
    for (const entry *own = map->entries; own < end; own++) {
        if (is_a_pair(&own->read))
            take_pair(map, own, own->read.bones[holds(&own->read, usual) ? usual : !usual]);
        else
            warn_of_stranger(map, own, usual);
    }
}

static void pair_by_map(marrow_context *context, mr_arena *scratch, const mr_bone_pairs *pairs)
{
    bone_map map = {context,
                    scratch,
                    pairs,
                    {mr_index_bones(scratch, pairs->donor, (mr_range){0, pairs->donor->bone_count}),
                     mr_index_bones(scratch, pairs->model, pairs->among)}};
    if (!read_entries(&map))
        return;
    if (map.entry_count)
        apply_entries(&map);
    else
        mr_warn(context, place_of(&map, NULL), "empty-bone-map",
                "the bone map has no pairs; give one a line, as in: Hips = pelvis");
}

mr_bone_pairs mr_match_bones(marrow_context *context, mr_arena *arena, const marrow_model *model,
                             mr_range among, const marrow_model *donor)
{
    mr_bone_pairs pairs = mr_no_bone_pairs(arena, model, among, donor);
    mr_arena *scratch = pairs.bone_of ? mr_scratch_of(arena) : NULL;
    if (scratch && context->bone_map)
        pair_by_map(context, scratch, &pairs);
    if (scratch && context->status == MARROW_OK)
        mr_pair_by_names(context, scratch, &pairs);
    bool is_done =
        scratch && context->status == MARROW_OK && mr_arena_state(arena) == MR_MEMORY_FINE;
    mr_arena_free(scratch);
    return is_done ? pairs : (mr_bone_pairs){model, donor, among};
}
