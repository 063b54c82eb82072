/* Tells the two kinds of STL apart, and has what they share. */
#include "base/path.h"
#include "formats/stl/reader.h"
#include "formats/stl/stl.h"

void mr_stl_check_facet(mr_stl_reader *reader, mr_location location, const float normal[3],
                        const float corners[9])
{
    double along = 0, area = 0, length = 0;
    for (int x = 0; x < 3; x++) {
        int y = (x + 1) % 3, z = (x + 2) % 3;
        double across =
            ((double)corners[3 + y] - corners[y]) * ((double)corners[6 + z] - corners[z]) -
            ((double)corners[3 + z] - corners[z]) * ((double)corners[6 + y] - corners[y]);
        along += across * normal[x];
        area += across * across;
        length += (double)normal[x] * normal[x];
    }
    if (along < 0 && along * along > 0.99 * area * length && reader->reversed_count++ == 0)
        reader->first_reversed = location;
}

bool mr_stl_add_solid(mr_stl_reader *reader, const char *name, mr_location location,
                      const mr_polygons *mesh)
{
    mr_import *import = &reader->import;
    mr_object object = {mr_import_bone(import, *name ? name : "solid", 0), .location = location};
    if (object.bone == MR_NONE || mesh->polygon_count == 0)
        return object.bone != MR_NONE;
    mr_split_mesh split = mr_split_polygons(import->arena, mesh);
    return mr_import_object(import, &split, &object);
}

static bool has_binary_size(const mr_input *input)
{
    uint32_t count = 0;
    if (input->head_size > MR_STL_START)
        memcpy(&count, input->head + MR_STL_HEADER, sizeof count);
    return count && input->size == MR_STL_START + (uint64_t)count * MR_STL_FACET;
}

/* For a file whose size is not known, or is wrong: the normals at its start are of unit length. */
static bool has_binary_facets(const mr_input *input)
{
    bool has_them =
        input->head_size >= MR_STL_START + MR_STL_FACET && !input->head[MR_STL_START - 1];
    for (size_t at = MR_STL_START; has_them && at + MR_STL_FACET <= input->head_size;
         at += MR_STL_FACET) {
        vec3s normal;
        memcpy(normal.raw, input->head + at, sizeof normal.raw);
        has_them = fabsf(glms_vec3_norm2(normal) - 1) < 0.01F;
    }
    return has_them;
}

typedef struct {
    bool says_solid, has_facets, is_text;
} text_signs;

static text_signs text_signs_of(const mr_input *input)
{
    mr_text_head head = mr_text_head_of(input);
    mr_lines words = {0};
    char *rest = head.text;
    /* A binary one may begin with "solid" too, but has a NUL by the end of its count of facets. */
    text_signs signs = {.is_text = strlen(rest) >= MR_MIN(input->head_size, MR_STL_START)};
    signs.says_solid =
        mr_next_head_line(&words, &rest) && mr_word_is(mr_take_word(&words), "solid");
    while (signs.says_solid && mr_next_head_line(&words, &rest))
        signs.has_facets |= mr_word_is_among(mr_take_word(&words), "facet endsolid");
    return signs;
}

static bool read_stl(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_stl_reader reader = {.lines = {&reader.import, input}};
    if (!mr_begin_import(&reader.import, input->context, model))
        return false;
    text_signs signs = text_signs_of(input);
    bool is_text = !has_binary_size(input) && (signs.has_facets || signs.is_text),
         is_whole = mr_import_bone(&reader.import, "root", MR_NONE) != MR_NONE &&
                    (is_text ? mr_stl_read_text : mr_stl_read_binary)(&reader);
    if (reader.reversed_count)
        mr_warn(
            input->context, mr_place_at(model, reader.first_reversed), "reversed-facet",
            "the normal of %zu facet%s, first this one, points to the back, and the order of the "
            "corners decides; if faces are missing, recalculate the normals and export it again",
            reader.reversed_count, mr_plural(reader.reversed_count));
    return mr_finish_import(&reader.import, mr_end_lines(&reader.lines) && is_whole);
}

static bool is_sure(const mr_input *input)
{
    return has_binary_size(input) || has_binary_facets(input) || text_signs_of(input).has_facets;
}

static bool recognise(const mr_input *input)
{
    if (is_sure(input))
        return true;
    text_signs signs = text_signs_of(input);
    return mr_same_ignoring_case(mr_path_extension(input->path), ".stl") &&
           (signs.says_solid || (!signs.is_text && input->head_size >= MR_STL_START));
}

static unsigned probe(mr_input *input)
{
    return is_sure(input) ? MARROW_HOLDS_MODELS : 0;
}

const mr_codec mr_stl_codec = {recognise, probe, read_stl};
