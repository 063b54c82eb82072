/* Recognises an SMD, and reads its sections. */
#include "base/path.h"
#include "formats/smd/reader.h"
#include "formats/smd/smd.h"

bool mr_smd_next_in(mr_smd_reader *reader, const char *section)
{
    mr_lines *lines = &reader->lines;
    if (!mr_import_has_memory(&reader->import))
        return false;
    if (!mr_next_statement(lines)) {
        mr_report_cut(lines, mr_line_location(lines), section);
        lines->input->failed = true;
        return false;
    }
    const char *start = lines->at;
    bool is_end =
        mr_lower(*start) == 'e' && mr_word_is(mr_take_word(lines), "end") && !mr_has_word(lines);
    lines->at = start;
    return !is_end;
}

static void skip_section(mr_smd_reader *reader, mr_word name)
{
    mr_import_leaves_out(&reader->import, mr_line_location(&reader->lines),
                         mr_word_is(name, "vertexanimation")
                             ? "export the shapes as glTF to keep them"
                             : "an SMD has one list of nodes, a skeleton and triangles",
                         "the section \"%.*s\"", MR_SHOWN(name));
    while (mr_smd_next_in(reader, "a section"))
        continue;
}

static void read_version(mr_smd_reader *reader)
{
    mr_word version = mr_take_word(&reader->lines);
    if (!mr_word_is_among(version, "1 2 3"))
        mr_warn(reader->import.context, mr_line_place(&reader->lines), "unknown-value",
                "version \"%.*s\" is read as version 1; export the file as that",
                MR_SHOWN(version));
}

static bool read_sections(mr_smd_reader *reader)
{
    mr_lines *lines = &reader->lines;
    while (mr_import_has_memory(&reader->import) && mr_next_statement(lines)) {
        mr_word name = mr_take_word(lines);
        if (mr_word_is(name, "version"))
            read_version(reader);
        else if (mr_word_is(name, "nodes") && reader->node_count == 0)
            mr_smd_read_nodes(reader);
        else if (mr_word_is(name, "skeleton"))
            mr_smd_read_frames(reader);
        else if (mr_word_is(name, "triangles"))
            mr_smd_read_triangles(reader);
        else if (!strchr("#;", *name.text) && !mr_word_is(name, "end"))
            skip_section(reader, name);
    }
    bool has_body = reader->frame_count || mr_is_located(reader->triangles_location);
    if (!has_body)
        mr_report_cut(lines, mr_line_location(lines),
                      "its opening, before a frame or any triangles");
    return has_body;
}

static bool read_smd(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_smd_reader reader = {.lines = {&reader.import, input, "//"}};
    if (!mr_begin_import(&reader.import, input->context, model))
        return false;
    bool is_whole = mr_decode_lines(&reader.lines) && read_sections(&reader);
    return mr_finish_import(&reader.import,
                            mr_end_lines(&reader.lines) && is_whole && mr_smd_add_bones(&reader) &&
                                mr_smd_add_clip(&reader) && mr_smd_add_mesh(&reader));
}

typedef enum { NOT_SMD, IF_SO_NAMED, SURE } likeness;

static likeness judge(const mr_input *input)
{
    mr_text_head head = mr_text_head_of(input);
    mr_lines words = {.comment = "//"};
    bool has_version = false, has_clips = strstr(head.text, "\n" MR_SMD_CLIP_COMMENT),
         has_comment = mr_starts_with(head.text, "//");
    for (char *rest = head.text; mr_next_head_line(&words, &rest);) {
        mr_word word = mr_take_word(&words);
        if (mr_word_is(word, "nodes"))
            return has_version ? SURE : IF_SO_NAMED;
        if (mr_word_is(word, "version"))
            has_version = true;
        else if (!strchr("#;", *word.text))
            return has_version ? IF_SO_NAMED : NOT_SMD;
    }
    return has_version && has_clips ? SURE : has_version || has_comment ? IF_SO_NAMED : NOT_SMD;
}

static bool recognise(const mr_input *input)
{
    bool is_named = mr_same_ignoring_case(mr_path_extension(input->path), ".smd");
    return judge(input) >= (is_named ? IF_SO_NAMED : SURE);
}

/* An animation is told from a model only by reading on, to where its triangles would be. */
static unsigned probe(mr_input *input)
{
    if (judge(input) != SURE)
        return 0;
    mr_import import = {input->context, .arena = mr_arena_new(input->context->memory_limit)};
    mr_lines lines = {&import, input, "//"};
    import.scratch = import.arena;
    bool has_triangles = false;
    if (import.arena && mr_decode_lines(&lines))
        while (!has_triangles && mr_next_statement(&lines))
            has_triangles = mr_word_is(mr_take_word(&lines), "triangles");
    bool is_animation = import.arena && mr_end_lines(&lines) && !has_triangles;
    mr_arena_free(import.arena);
    return is_animation ? MARROW_HOLDS_CLIPS : MARROW_HOLDS_MODELS;
}

static bool lists_side_file(mr_arena *arena, mr_bytes file, const char *name)
{
    const char *comment = mr_format(arena, "\n" MR_SMD_CLIP_COMMENT "%s\n", name);
    return comment && mr_bytes_hold(file, comment);
}

const mr_codec mr_smd_codec = {recognise, probe, read_smd, .lists_side_file = lists_side_file};
