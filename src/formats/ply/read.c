/* Recognises a PLY, and reads its header. */
#include "formats/ply/ply.h"
#include "formats/ply/reader.h"
#include "io/encodings.h"

enum {
    OF_VERTEX = 1 << MR_PLY_VERTEX,
    OF_FACE = 1 << MR_PLY_FACE,
    OF_EDGE = 1 << MR_PLY_EDGE,
    OF_ANY = (1 << MR_PLY_OTHER) - 1
};

static const struct {
    const char *names;
    unsigned kinds;
} roles[] = {
    [MR_PLY_X] = {"x", OF_VERTEX},
    {"y", OF_VERTEX},
    {"z", OF_VERTEX},
    [MR_PLY_NORMAL] = {"nx normal_x", OF_VERTEX},
    {"ny normal_y", OF_VERTEX},
    {"nz normal_z", OF_VERTEX},
    [MR_PLY_RED] = {"red r diffuse_red", OF_ANY},
    {"green g diffuse_green", OF_ANY},
    {"blue b diffuse_blue", OF_ANY},
    [MR_PLY_ALPHA] = {"alpha a diffuse_alpha", OF_ANY},
    [MR_PLY_U] = {"s u texture_s texture_u", OF_VERTEX},
    {"t v texture_t texture_v", OF_VERTEX},
    [MR_PLY_FROM] = {"vertex1", OF_EDGE},
    [MR_PLY_TO] = {"vertex2", OF_EDGE},
    [MR_PLY_TEXTURE] = {"texnumber", OF_FACE},
    [MR_PLY_UNREAD] = {"", 0},
    [MR_PLY_POINTS] = {"vertex_indices vertex_index", OF_ANY & ~OF_VERTEX},
    [MR_PLY_CORNER_UVS] = {"texcoord", OF_FACE},
};

static bool refuse(mr_ply_reader *reader, mr_word word, const char *expected)
{
    if (reader->lines.is_unended)
        mr_report_cut(&reader->lines, mr_line_location(&reader->lines), "its header");
    else
        mr_error(reader->import.context, mr_line_place(&reader->lines), "bad-statement",
                 "the header has \"%.*s\" where %s belongs; correct it, or export the file again",
                 MR_SHOWN(word), expected);
    return false;
}

static bool read_type(mr_ply_reader *reader, mr_word word, mr_ply_type *type)
{
    static const struct {
        const char *names;
        mr_ply_type type;
    } types[] = {
        {"char int8", {1, true}},
        {"uchar uint8", {1}},
        {"short int16", {2, true}},
        {"ushort uint16", {2}},
        {"int int32", {4, true}},
        {"uint uint32", {4}},
        {"int64", {8, true}},
        {"uint64", {8}},
        {"float float32", {4, true, true}},
        {"double float64", {8, true, true}},
    };
    for (int at = 0; at < MR_COUNT(types); at++) {
        if (mr_word_is_among(word, types[at].names)) {
            *type = types[at].type;
            return true;
        }
    }
    return refuse(reader, word, "a type such as float or uchar");
}

static bool read_property(mr_ply_reader *reader, mr_ply_element *element)
{
    mr_lines *lines = &reader->lines;
    mr_ply_property property = {MR_PLY_UNREAD};
    mr_word first = mr_take_word(lines);
    bool is_list = mr_word_is(first, "list");
    if ((is_list && !read_type(reader, mr_take_word(lines), &property.count_type)) ||
        !read_type(reader, is_list ? mr_take_word(lines) : first, &property.type) ||
        !MR_APPEND(reader->import.scratch, element->properties, element->property_count))
        return false;
    mr_word name = mr_take_word(lines);
    for (int role = 0; role < MR_COUNT(roles); role++)
        if (roles[role].kinds >> element->kind & 1 && is_list == (role > MR_PLY_UNREAD) &&
            !mr_ply_has(element, role) && mr_word_is_among(name, roles[role].names))
            property.role = role;
    element->properties[element->property_count - 1] = property;
    element->roles |= 1U << property.role;
    float most = property.type.is_real ? 1 : property.type.size == 2 ? UINT16_MAX : UINT8_MAX;
    element->white = property.role == MR_PLY_RED ? most : element->white;
    element->opaque = property.role == MR_PLY_ALPHA ? most : element->opaque;
    if (property.role == MR_PLY_UNREAD && element->kind != MR_PLY_OTHER)
        mr_import_leaves_out(&reader->import, mr_line_location(lines),
                             "only positions, normals, colours and UVs are read",
                             "the property \"%.*s\" of each %s", MR_SHOWN(name), element->name);
    return true;
}

static bool read_element(mr_ply_reader *reader)
{
    static const char *const kinds[] = {"vertex", "face", "tristrips", "edge"};
    mr_lines *lines = &reader->lines;
    mr_word name = mr_take_word(lines);
    mr_ply_element element = {
        mr_copy_text(reader->import.scratch, name.text, MR_MIN(name.length, 100)),
        .location = mr_line_location(lines), .white = 1, .opaque = 1};
    const char *count = lines->at;
    if (!mr_take_integer(lines, &element.count) || element.count < 0) {
        lines->at = count;
        return refuse(reader, mr_take_word(lines), "the count of an element");
    }
    while (element.kind < MR_PLY_OTHER && !mr_word_is(name, kinds[element.kind]))
        element.kind++;
    element.kind = element.count ? element.kind : MR_PLY_OTHER;
    if (!element.name ||
        !MR_APPEND(reader->import.scratch, reader->elements, reader->element_count))
        return false;
    reader->elements[reader->element_count - 1] = element;
    return true;
}

static void read_comment(mr_ply_reader *reader)
{
    mr_import *import = &reader->import;
    if (!mr_word_is(mr_take_word(&reader->lines), "TextureFile"))
        return;
    mr_word word = mr_take_name(&reader->lines);
    mr_bytes name = {(const uint8_t *)mr_copy_text(import->arena, word.text, word.length),
                     word.length};
    if (reader->is_binary && name.bytes) /* so the file was not decoded as a whole */
        name = mr_decode_text(import->context, import->arena, import->model->path, name);
    if (name.bytes && name.size &&
        MR_APPEND(import->scratch, reader->pictures, reader->picture_count))
        reader->pictures[reader->picture_count - 1] = (mr_picture_source){
            (const char *)name.bytes, .location = mr_line_location(&reader->lines)};
}

static bool read_format(mr_ply_reader *reader)
{
    mr_word word = mr_take_word(&reader->lines);
    reader->is_big_endian = mr_word_is(word, "binary_big_endian");
    reader->is_binary = reader->is_big_endian || mr_word_is(word, "binary_little_endian");
    return reader->is_binary || mr_word_is(word, "ascii") ||
           refuse(reader, word, "ascii, binary_little_endian or binary_big_endian");
}

/* The first element of each kind is read, if it has what that kind needs. */
static bool choose_elements(mr_ply_reader *reader)
{
    for (int at = 0; at < reader->element_count; at++) {
        mr_ply_element *element = &reader->elements[at];
        bool is_usable =
            element->kind == MR_PLY_VERTEX
                ? mr_ply_has(element, MR_PLY_X) && mr_ply_has(element, MR_PLY_X + 1)
                : mr_ply_has(element, MR_PLY_POINTS) ||
                      (mr_ply_has(element, MR_PLY_FROM) && mr_ply_has(element, MR_PLY_TO));
        if (element->kind == MR_PLY_VERTEX && !is_usable) {
            mr_error(reader->import.context, mr_import_place(&reader->import, element->location),
                     "missing-position",
                     "the vertices have no x and y; export them with positions");
            return false;
        }
        if (is_usable && !reader->tables[element->kind].element) {
            reader->tables[element->kind].element = element;
            continue;
        }
        element->kind = MR_PLY_OTHER;
        if (element->count)
            mr_import_leaves_out(&reader->import, element->location,
                                 "only one list each of vertices, and of faces, strips and edges "
                                 "that number them, is read",
                                 "the element \"%s\"", element->name);
    }
    return true;
}

bool mr_ply_read_header(mr_ply_reader *reader)
{
    mr_lines *lines = &reader->lines;
    bool is_sound = true, has_format = false;
    for (mr_next_line(lines); mr_import_has_memory(&reader->import) && mr_next_line(lines);) {
        mr_word keyword = mr_take_word(lines);
        if (mr_word_is(keyword, "end_header"))
            return (has_format || refuse(reader, keyword, "a format")) && is_sound &&
                   choose_elements(reader);
        has_format |= mr_word_is(keyword, "format");
        if (mr_word_is(keyword, "format"))
            is_sound &= read_format(reader);
        else if (mr_word_is(keyword, "element"))
            is_sound &= read_element(reader);
        else if (mr_word_is(keyword, "property") && reader->element_count)
            is_sound &= read_property(reader, &reader->elements[reader->element_count - 1]);
        else if (mr_word_is_among(keyword, "comment obj_info"))
            read_comment(reader);
        else if (mr_lower(*keyword.text) < 'a' || mr_lower(*keyword.text) > 'z' ||
                 lines->is_unended)
            return refuse(reader, keyword, "an element, a property or end_header");
        else /* such as the "Created by" of an old Blender */
            mr_warn(reader->import.context, mr_line_place(lines), "unknown-element",
                    "\"%.*s\" is no statement of a PLY's header, so its line is left out; correct "
                    "it, or put \"comment\" before it",
                    MR_SHOWN(keyword));
    }
    mr_report_cut(lines, mr_line_location(lines), "its header");
    return false;
}

static bool read_ply(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_ply_reader reader = {.lines = {&reader.import, input}};
    if (!mr_begin_import(&reader.import, input->context, model))
        return false;
    bool is_whole =
        (mr_bytes_hold(mr_head_of(input), "format binary") || mr_decode_lines(&reader.lines)) &&
        mr_ply_read_header(&reader) && mr_ply_read_rows(&reader);
    return mr_finish_import(&reader.import,
                            mr_end_lines(&reader.lines) && is_whole && mr_ply_build(&reader));
}

static bool recognise(const mr_input *input)
{
    mr_text_head head = mr_text_head_of(input);
    mr_lines words = {0};
    char *rest = head.text;
    return mr_next_head_line(&words, &rest) && mr_word_is(mr_take_word(&words), "ply") &&
           !mr_has_word(&words);
}

static unsigned probe(mr_input *input)
{
    (void)input;
    return MARROW_HOLDS_MODELS;
}

const mr_codec mr_ply_codec = {recognise, probe, read_ply};
