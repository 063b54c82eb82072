/* Solids of facets, each a loop of vertices. Only a solid's name needs a line of its own. */
#include "formats/stl/reader.h"

typedef struct {
    mr_stl_reader *reader;
    mr_lines *lines;
    const char *name;         /* NULL between solids */
    mr_location solid, facet; /* the second is nowhere between facets */
    float normal[3], *positions;
    uint32_t *ends, corner_count, polygon_count;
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
    if (state->corner_count - first == 3)
        mr_stl_check_facet(state->reader, location, state->normal,
                           state->positions + 3 * (size_t)first);
    state->ends[state->polygon_count++] = state->corner_count;
    return true;
}

static bool end_solid(text_reader *state)
{
    if (!state->name || !end_facet(state))
        return !state->name;
    mr_polygons mesh = {state->positions, state->corner_count, state->corner_count,
                        state->polygon_count, .ends = state->ends};
    const char *name = state->name;
    state->name = NULL;
    state->corner_count = state->polygon_count = 0;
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
    size_t at = 3 * (size_t)state->corner_count;
    if (!MR_RESERVE(state->reader->import.scratch, state->positions, at + 3))
        return false;
    if (mr_take_floats(state->lines, state->positions + at, 3) < 3) {
        mr_report_number(state->lines, "a vertex");
        memset(state->positions + at, 0, sizeof(float[3]));
        state->lines->at = state->lines->end;
    }
    state->corner_count++;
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
    if (mr_word_is(word, "facet") && state->name) {
        bool is_sound = end_facet(state);
        state->facet = mr_line_location(state->lines);
        memset(state->normal, 0, sizeof state->normal);
        return is_sound;
    }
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

bool mr_stl_read_text(mr_stl_reader *reader)
{
    text_reader state = {reader, &reader->lines};
    if (!mr_decode_lines(state.lines))
        return false;
    while (mr_next_line(state.lines))
        while (mr_has_word(state.lines))
            if (!read_word(&state, mr_take_word(state.lines)))
                return false;
    if (state.name)
        mr_report_cut(state.lines, mr_line_location(state.lines), "a solid, before its endsolid");
    return !state.name;
}
