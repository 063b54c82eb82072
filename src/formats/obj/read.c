/* The statements of an OBJ, and the nodes that its objects and groups become. */
#include "base/path.h"
#include "formats/obj/obj.h"
#include "formats/obj/reader.h"

#define CURVES "curv surf"
#define PARTS_OF_CURVES                                                                            \
    "vp cstype deg bmat step curv2 parm trim hole scrv sp end con mg ctech stech"
#define UNREAD                                                                                     \
    "bevel c_interp d_interp lod maplib usemap shadow_obj trace_obj call csh bsp bzp cdc cdp res"

static void begin_node(mr_obj_reader *reader, const char *key)
{
    mr_import *import = &reader->import;
    mr_location location = mr_line_location(&reader->lines);
    mr_node *node = key ? MR_APPEND(import->scratch, reader->nodes, reader->node_count) : NULL;
    if (!node)
        return;
    *node = (mr_node){mr_import_name(import, location, key, strlen(key)), MR_NONE, location};
    reader->node = reader->node_count - 1;
    reader->slot = MR_NONE;
    if (mr_map_get_name(&reader->nodes_by_name, key) == MR_NONE)
        mr_map_put_name(import->scratch, &reader->nodes_by_name, key, reader->node);
}

mr_obj_slot *mr_obj_present_slot(mr_obj_reader *reader)
{
    if (reader->slot != MR_NONE)
        return &reader->slots[reader->slot];
    mr_arena *scratch = reader->import.scratch;
    if (reader->node == MR_NONE)
        begin_node(reader, "defaultobject");
    const int pair[] = {reader->node, reader->material};
    int slot = mr_map_get(&reader->slots_by_pair, pair, sizeof pair);
    if (slot == MR_NONE) {
        const int *key = mr_copy(scratch, pair, 1, sizeof pair);
        slot = reader->slot_count;
        if (!key || !mr_map_put(scratch, &reader->slots_by_pair, key, sizeof pair, slot) ||
            !MR_APPEND(scratch, reader->slots, reader->slot_count))
            return NULL;
        reader->slots[slot] = (mr_obj_slot){reader->node, reader->material, reader->lines.line};
    }
    reader->slot = slot;
    return &reader->slots[slot];
}

/* An object that is named again goes on. */
static void read_object(mr_obj_reader *reader)
{
    mr_word name = mr_take_name(&reader->lines);
    int known = mr_map_get(&reader->nodes_by_name, name.text, name.length);
    if (known != MR_NONE)
        reader->node = known;
    else if (name.length)
        begin_node(reader, mr_copy_text(reader->import.scratch, name.text, name.length));
    /* Blender names each object's materials afresh, and says nothing for one that has none. */
    reader->material = reader->is_from_blender ? 0 : reader->material;
    reader->slot = MR_NONE;
}

/* Each change of group starts a node, which keeps the bones as release 1.0 numbered them. */
static void read_group(mr_obj_reader *reader)
{
    mr_word name = mr_take_name(&reader->lines);
    if (strlen(reader->group) == name.length && !memcmp(reader->group, name.text, name.length))
        return;
    const char *group = mr_copy_text(reader->import.scratch, name.text, name.length);
    reader->group = group ? group : "";
    begin_node(reader, group);
}

static void read_smoothing(mr_obj_reader *reader)
{
    mr_lines *lines = &reader->lines;
    int64_t number = 0;
    if (!mr_take_integer(lines, &number)) {
        mr_word word = mr_take_word(lines);
        number = word.length && !mr_word_is_among(word, "off null");
        if (number && !mr_word_is(word, "on"))
            mr_warn(reader->import.context, mr_line_place(lines), "unknown-value",
                    "the smoothing group \"%.*s\" is read as 1; write a number, or off",
                    MR_SHOWN(word));
    }
    reader->smoothing = (uint32_t)number;
}

static void use_material(mr_obj_reader *reader)
{
    int material = mr_obj_material_named(reader, mr_take_name(&reader->lines), reader->lines.line);
    reader->material = MR_MAX(material, 0);
    reader->slot = MR_NONE;
}

static void pass_over(mr_obj_reader *reader, mr_word keyword)
{
    mr_lines *lines = &reader->lines;
    mr_import *import = &reader->import;
    if (mr_word_is_among(keyword, CURVES)) {
        reader->has_curves = true;
        mr_import_leaves_out(import, mr_line_location(lines),
                             "convert it to polygons before exporting", "a free-form %s (%.*s)",
                             mr_word_is(keyword, "surf") ? "surface" : "curve", MR_SHOWN(keyword));
    } else if (mr_word_is_among(keyword, UNREAD)) {
        if (!mr_word_is_among(mr_take_word(lines), "off 0"))
            mr_import_leaves_out(import, mr_line_location(lines),
                                 "export plain polygons and an MTL", "the statement \"%.*s\"",
                                 MR_SHOWN(keyword));
    } else if (!mr_word_is_among(keyword, PARTS_OF_CURVES)) {
        mr_warn(import->context, mr_line_place(lines), "unknown-element",
                "\"%.*s\" is no statement of OBJ, so its line is left out; correct it, or make it "
                "a comment with #",
                MR_SHOWN(keyword));
    }
}

static void read_statement(mr_obj_reader *reader, mr_word keyword)
{
    if (mr_word_is(keyword, "f") || mr_word_is(keyword, "fo"))
        mr_obj_read_element(reader, 3);
    else if (mr_word_is(keyword, "v"))
        mr_obj_read_item(reader, MR_OBJ_POSITIONS);
    else if (mr_word_is(keyword, "vt"))
        mr_obj_read_item(reader, MR_OBJ_UVS);
    else if (mr_word_is(keyword, "vn"))
        mr_obj_read_item(reader, MR_OBJ_NORMALS);
    else if (mr_word_is(keyword, "l") || mr_word_is(keyword, "p"))
        mr_obj_read_element(reader, mr_word_is(keyword, "l") ? 2 : 1);
    else if (mr_word_is(keyword, "s"))
        read_smoothing(reader);
    else if (mr_word_is(keyword, "o"))
        read_object(reader);
    else if (mr_word_is(keyword, "g"))
        read_group(reader);
    else if (mr_word_is(keyword, "usemtl"))
        use_material(reader);
    else if (mr_word_is(keyword, "mtllib"))
        mr_obj_read_libraries(reader);
    else
        pass_over(reader, keyword);
}

static void read_statements(mr_obj_reader *reader)
{
    mr_lines *lines = &reader->lines;
    for (bool is_first = true; mr_import_has_memory(&reader->import) && mr_next_line(lines);
         is_first = false) {
        reader->is_from_blender |= is_first && mr_obj_names_blender(lines);
        if (*lines->at != '#')
            read_statement(reader, mr_take_word(lines));
        else if (mr_starts_with(lines->at, "#MRGB "))
            mr_obj_read_polypaint(reader);
    }
}

static bool read_obj(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_obj_reader reader = {
        .lines = {&reader.import, input, "#", true}, .node = MR_NONE, .slot = MR_NONE, .group = ""};
    if (!mr_begin_import(&reader.import, input->context, model))
        return false;
    if (mr_obj_material_named(&reader, (mr_word){"", 0}, 0) != MR_NONE &&
        mr_decode_lines(&reader.lines))
        read_statements(&reader);
    return mr_finish_import(&reader.import, mr_end_lines(&reader.lines) && mr_obj_build(&reader));
}

typedef enum { NOT_OBJ, IF_SO_NAMED, LIKELY, SURE } likeness;

/* OBJ has no signature, and may open with a long comment. */
static likeness judge(const mr_input *input)
{
    mr_text_head head = mr_text_head_of(input);
    mr_lines words = {.comment = "#"};
    likeness found = *head.text ? IF_SO_NAMED : NOT_OBJ;
    bool is_first = true;
    for (char *rest = head.text; mr_next_head_line(&words, &rest); is_first = false) {
        if (is_first && strchr("<;", *words.at)) /* XML, or an FBX */
            return NOT_OBJ;
        float numbers[3];
        mr_word keyword = mr_take_word(&words);
        bool is_vertex = mr_word_is(keyword, "v");
        int count = mr_word_is_among(keyword, "v vt vn") ? mr_take_floats(&words, numbers, 3) : 0;
        if ((is_vertex && count == 3) || (mr_word_is(keyword, "mtllib") && mr_has_word(&words)))
            return SURE;
        if (count || (is_vertex && is_first))
            found = LIKELY;
        else if (is_first && !mr_word_is_among(keyword, "vt vn f l p o g s usemtl " CURVES
                                                        " " PARTS_OF_CURVES " " UNREAD))
            found = NOT_OBJ;
    }
    return found;
}

static bool recognise(const mr_input *input)
{
    bool is_named = mr_same_ignoring_case(mr_path_extension(input->path), ".obj");
    return judge(input) >= (is_named ? IF_SO_NAMED : LIKELY);
}

static unsigned probe(mr_input *input)
{
    return judge(input) == SURE ? MARROW_HOLDS_MODELS : 0;
}

const mr_codec mr_obj_codec = {recognise, probe, read_obj};
