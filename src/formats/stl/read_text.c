/* Solids of facets, each a loop of vertices. Only a solid's name needs a line of its own. */
#include "formats/stl/reader.h"

enum { LONGEST_RECALLED = 56 };

typedef struct {
    mr_stl_reader *reader;
    mr_lines *lines;
    const char *name;         /* NULL between solids */
    mr_location solid, facet; /* the second is nowhere between facets */
    float normal[3], *positions;
    uint32_t *points, *ends, point_count, corner_count, polygon_count;
    uint32_t earlier_points; /* those of the solids before */
} text_reader;

static void complain(text_reader *state, mr_word word, const char *fault)
{
    mr_error(state->reader->import.context, mr_line_place(state->lines), "bad-statement",
             "\"%.*s\" %s; correct the line, or export the file again", MR_SHOWN(word), fault);
    state->lines->at = state->lines->end;
}

static bool end_facet(text_reader *state)
{
    uint32_t first = state->polygon_count ? state->ends[state->polygon_count - 1] : 0;
    mr_import *import = &state->reader->import;
    mr_location location = state->facet;
    state->facet = MR_UNLOCATED;
    if (!mr_is_located(location))
        return true;
    if (state->corner_count - first < 3) {
        mr_error(import->context, mr_import_place(import, location), "partial-triangle",
                 "the facet has fewer than three vertices; complete it, or export the file again");
        state->corner_count = first;
        return true;
    }
    if (!MR_RESERVE(import->scratch, state->ends, (size_t)state->polygon_count + 1))
        return false;
    vec3s corners[3];
    for (size_t at = 0; at < 3; at++)
        memcpy(corners[at].raw, state->positions + 3 * (size_t)state->points[first + at],
               sizeof *corners);
    if (state->corner_count - first == 3)
        mr_stl_check_facet(state->reader, location, state->normal, (const float *)corners);
    state->ends[state->polygon_count++] = state->corner_count;
    return true;
}

static bool begin_facet(text_reader *state)
{
    bool is_sound = end_facet(state);
    state->facet = mr_line_location(state->lines);
    memset(state->normal, 0, sizeof state->normal);
    return is_sound;
}

static bool end_solid(text_reader *state)
{
    if (!state->name || !end_facet(state))
        return !state->name;
    mr_polygons mesh = {state->positions,     state->point_count, state->corner_count,
                        state->polygon_count, state->points,      state->ends};
    const char *name = state->name;
    state->name = NULL;
    state->earlier_points += state->point_count;
    state->point_count = state->corner_count = state->polygon_count = 0;
    return mr_stl_add_solid(state->reader, name, state->solid, &mesh);
}

static bool begin_solid(text_reader *state)
{
    if (!end_solid(state))
        return false;
    mr_word name = mr_take_name(state->lines);
    state->solid = mr_line_location(state->lines);
    state->name = mr_import_name(&state->reader->import, state->solid, name.text, name.length);
    return true;
}

static bool read_vertex(text_reader *state)
{
    mr_lines *lines = state->lines;
    mr_arena *scratch = state->reader->import.scratch;
    size_t at = 3 * (size_t)state->point_count;
    uint32_t *known = mr_recall_line(lines, LONGEST_RECALLED);
    if (!MR_RESERVE(scratch, state->points, (size_t)state->corner_count + 1))
        return false;
    if (*known > state->earlier_points) {
        state->points[state->corner_count++] = *known - state->earlier_points - 1;
        lines->at = lines->end;
        return true;
    }
    if (!MR_RESERVE(scratch, state->positions, at + 3))
        return false;
    state->points[state->corner_count++] = state->point_count++;
    if (mr_take_floats(lines, state->positions + at, 3) < 3) {
        mr_report_number(lines, "a vertex");
        memset(state->positions + at, 0, sizeof(float[3]));
        lines->at = lines->end;
    } else if (!mr_has_word(lines)) {
        *known = state->earlier_points + state->point_count;
    }
    return true;
}

/* It is only checked, so one that is "nan", as for a facet without area, does no harm. */
static void read_normal(text_reader *state)
{
    for (int at = 0; at < 3; at++) {
        const char *before = state->lines->at;
        if (!mr_take_float(state->lines, &state->normal[at]) &&
            mr_word_is(mr_take_word(state->lines), "outer"))
            state->lines->at = before;
    }
}

/* False after a failure that ends the reading. */
static bool read_word(text_reader *state, mr_word word)
{
    bool is_in_facet = mr_is_located(state->facet);
    if (mr_word_is(word, "vertex") && is_in_facet)
        return read_vertex(state);
    if (mr_word_is(word, "outer") || mr_word_is(word, "loop") || mr_word_is(word, "endloop"))
        return true;
    if (mr_word_is(word, "endfacet"))
        return end_facet(state);
    if (mr_word_is(word, "facet") && state->name)
        return begin_facet(state);
    if (mr_word_is(word, "solid"))
        return begin_solid(state);
    if (mr_word_is(word, "endsolid") ||
        (mr_word_is(word, "end") && mr_word_is(mr_take_word(state->lines), "solid"))) {
        state->lines->at = state->lines->end;
        return end_solid(state);
    }
    if (mr_word_is(word, "normal") && is_in_facet) {
        read_normal(state);
    } else if (mr_word_is(word, "color")) {
        mr_import_leaves_out(&state->reader->import, mr_line_location(state->lines),
                             "export a binary STL or a PLY to keep it", "a colour in a text STL");
        state->lines->at = state->lines->end;
    } else if (!mr_word_is(word, "end")) {
        complain(state, word,
                 state->name ? "does not belong here in a solid" : "is outside any solid");
    }
    return true;
}

/* The usual spellings come first, since most of a file is made of them. */
static bool read_next(text_reader *state)
{
    mr_lines *lines = state->lines;
    if (mr_is_located(state->facet) && mr_take_exactly(lines, "vertex"))
        return read_vertex(state);
    if (mr_take_exactly(lines, "outer loop") || mr_take_exactly(lines, "endloop"))
        return true;
    if (mr_take_exactly(lines, "endfacet"))
        return end_facet(state);
    if (!state->name || !mr_take_exactly(lines, "facet normal"))
        return read_word(state, mr_take_word(lines));
    bool is_sound = begin_facet(state);
    read_normal(state);
    return is_sound;
}

bool mr_stl_read_text(mr_stl_reader *reader)
{
    text_reader state = {reader, &reader->lines};
    if (!mr_decode_lines(state.lines))
        return false;
    while (mr_next_line(state.lines))
        while (mr_has_word(state.lines))
            if (!read_next(&state))
                return false;
    if (state.name)
        mr_report_cut(state.lines, mr_line_location(state.lines), "a solid, before its endsolid");
    return !state.name;
}
