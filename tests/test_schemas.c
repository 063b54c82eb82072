/* The XML schemas: they agree with the reader, accept what we write, and reject faults. */
#include <ctype.h>
#include <libxml/parser.h>
#include <libxml/xmlschemas.h>
#include <limits.h>
#include <stdarg.h>

#include "formats/cmdl/layout.h"
#include "support.h"

static const char *const kinds[] = {"cmdl", "cmat", "ctex", "clts"};

static void free_document(void *tree)
{
    xmlFreeDoc(tree);
}

/* ---- The schemas as trees. They keep to named types, so every type can be looked up. ---- */

typedef struct {
    xmlNode *at[256];
    int count;
} nodes;

static nodes definitions; /* the top level of the schema last opened, and of all that it includes */

static void add(nodes *list, xmlNode *node)
{
    if (list->count == MR_COUNT(list->at))
        ck_abort_msg("the list of nodes is full");
    list->at[list->count++] = node;
}

static bool is(const xmlNode *node, const char *tag)
{
    return mr_same((const char *)node->name, tag);
}

/* Empty if there is none. */
static const char *property(const xmlNode *node, const char *name)
{
    const xmlAttr *found = xmlHasProp(node, (const xmlChar *)name);
    return found && found->children ? (const char *)found->children->content : "";
}

static void include_schema(const char *file)
{
    xmlDoc *tree = xmlReadFile(source_path(text_of("schemas/%s", file)), NULL, XML_PARSE_NONET);
    xmlNode *root = xmlDocGetRootElement(free_later(tree, free_document));
    for (xmlNode *child = xmlFirstElementChild(root); child; child = xmlNextElementSibling(child)) {
        if (is(child, "include"))
            include_schema(property(child, "schemaLocation"));
        else
            add(&definitions, child);
    }
}

static void open_schema(const char *kind)
{
    definitions.count = 0;
    include_schema(text_of("%s.xsd", kind));
}

static xmlNode *with_property(const nodes *list, const char *name, const char *value)
{
    for (int at = 0; at < list->count; at++)
        if (mr_same(property(list->at[at], name), value))
            return list->at[at];
    return NULL;
}

/* NULL for a built-in type. */
static xmlNode *definition(const char *name)
{
    if (mr_starts_with(name, "xs:"))
        return NULL;
    xmlNode *found = with_property(&definitions, "name", name);
    if (!found)
        ck_abort_msg("the schema does not define \"%s\"", name);
    return found;
}

static void gather(xmlNode *node, const char *tag, nodes *found)
{
    if (*property(node, "base") || *property(node, "ref")) {
        xmlNode *source = definition(property(node, *property(node, "ref") ? "ref" : "base"));
        if (source)
            gather(source, tag, found);
    }
    /* A lax wildcard stands for the global elements, of which the root is no one's child. */
    if (is(node, "any") && mr_same(property(node, "processContents"), "lax"))
        for (int at = 0; at < definitions.count; at++)
            if (is(definitions.at[at], tag) &&
                !mr_same(property(definitions.at[at], "type"), "file"))
                add(found, definitions.at[at]);
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child)) {
        if (is(child, tag))
            add(found, child);
        else if (!is(child, "element"))
            gather(child, tag, found);
    }
}

/* The elements, attributes or facets of a type, with those of its base and its groups. */
static nodes parts_of(const char *type, const char *tag)
{
    nodes found = {0};
    if (definition(type))
        gather(definition(type), tag, &found);
    return found;
}

/* NULL if the type has none. */
static const char *facet(const char *type, const char *tag)
{
    nodes found = parts_of(type, tag);
    return found.count ? property(found.at[found.count - 1], "value") : NULL;
}

static int number_or(const char *text, int otherwise)
{
    return text && *text ? (int)strtol(text, NULL, 10) : otherwise;
}

static xmlNode *part_called(const char *type, const char *tag, const char *name)
{
    nodes parts = parts_of(type, tag);
    xmlNode *found = with_property(&parts, "name", name);
    ck_assert_msg(found, "the schemas' type \"%s\" lacks the %s %s", type, tag, name);
    return found;
}

static const char *type_of_child(const char *type, const char *name)
{
    return property(part_called(type, "element", name), "type");
}

static void assert_documented(xmlNode *node)
{
    if (*property(node, "name")) {
        xmlNode *note = xmlFirstElementChild(xmlFirstElementChild(node));
        ck_assert_msg(note && is(note, "documentation") && note->children,
                      "%s has no documentation", property(node, "name"));
    }
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        assert_documented(child);
}

TEST_EACH(everything_in_a_schema_is_documented, MR_COUNT(kinds))
{
    open_schema(kinds[_i]);
    for (int at = 0; at < definitions.count; at++)
        assert_documented(definitions.at[at]);
}

/* ---- From the reader to the schemas ---- */

static void assert_has_words(const char *type, const mr_word *words)
{
    nodes values = parts_of(type, "enumeration");
    for (; words->spelling; words++)
        ck_assert_msg(with_property(&values, "value", words->spelling),
                      "the schemas' type \"%s\" lacks the word \"%s\"", type, words->spelling);
}

static void assert_has_attribute(const char *owner, const mr_field *field)
{
    static const char *const plain_types[MR_FIELD_ELEMENT] = {
        [MR_FIELD_BOOL] = "xs:boolean",
        [MR_FIELD_FLOAT] = "number",
        [MR_FIELD_STRING] = "xs:string",
    };
    const xmlNode *attribute = part_called(owner, "attribute", field->name);
    const char *type = property(attribute, "type");
    if (field->kind == MR_FIELD_WORD) {
        assert_has_words(type, field->words);
    } else if (field->kind == MR_FIELD_FIXED) {
        ck_assert_str_eq(property(attribute, "fixed"), field->text);
    } else if (field->kind != MR_FIELD_INT) {
        ck_assert_msg(mr_same(type, plain_types[field->kind]), "%s is a %s", field->name, type);
    } else if (!mr_same(type, "side")) { /* whose range the reader checks later */
        ck_assert_msg(mr_same(type, "xs:int") || facet(type, "maxInclusive"), "%s is a %s",
                      field->name, type);
        ck_assert_msg(number_or(facet(type, "minInclusive"), INT_MIN) == field->least &&
                          number_or(facet(type, "maxInclusive"), INT_MAX) == field->most,
                      "%s has another range in the schemas", field->name);
    }
}

static void assert_has_fields(const char *type, const mr_field *fields)
{
    for (const mr_field *field = fields; field->name; field++) {
        if (field->kind < MR_FIELD_ELEMENT) {
            assert_has_attribute(type, field);
            continue;
        }
        const char *child = type_of_child(type, field->name);
        if (field->kind == MR_FIELD_ELEMENT) {
            assert_has_fields(child, field->fields);
        } else if (field->kind == MR_FIELD_LIST) {
            xmlNode *items = xmlFirstElementChild(parts_of(child, "sequence").at[0]);
            ck_assert_int_eq(number_or(property(items, "maxOccurs"), 1), field->most);
            assert_has_fields(type_of_child(child, field->text), field->fields);
        }
    }
}

TEST(the_schemas_have_every_field_of_the_layout)
{
    static const struct {
        const char *kind, *type;
        const mr_field *fields;
    } tables[] = {
        {"cmdl", "model", mr_submodel_fields},
        {"cmdl", "skeleton", mr_skeleton_fields},
        {"cmdl", "bone", mr_bone_fields},
        {"cmdl", "mesh", mr_mesh_fields},
        {"cmdl", "meshNode", mr_mesh_node_fields},
        {"cmdl", "box", mr_box_fields},
        {"cmdl", "primitiveSet", mr_set_fields},
        {"cmdl", "byteStream", mr_stream_fields},
        {"cmdl", "shortStream", mr_stream_fields},
        {"cmdl", "vertexStream", mr_vertex_stream_fields},
        {"cmat", "material", mr_material_fields},
        {"ctex", "texture", mr_texture_fields},
        {"clts", "table", mr_table_fields},
        {"clts", "curve", mr_curve_fields},
    };
    for (int at = 0; at < MR_COUNT(tables); at++) {
        open_schema(tables[at].kind);
        assert_has_fields(tables[at].type, tables[at].fields);
    }
    open_schema("clts");
    for (int at = 0; at < MR_INTERPOLATION_COUNT; at++) {
        const mr_segment_layout *layout = &mr_segment_layouts[at];
        const char *keys = type_of_child(type_of_child("segments", layout->segment), "Keys");
        assert_has_fields(type_of_child(keys, layout->key), layout->key_fields);
    }
    open_schema("cmdl");
    for (int at = 0; at < MR_DATUM_KINDS; at++) {
        const char *datum = type_of_child("userData", mr_datum_layouts[at].element);
        part_called(type_of_child(datum, "Values"), "element", mr_datum_layouts[at].item);
    }
    assert_has_words(property(part_called("vertexStream", "attribute", "Usage"), "type"),
                     mr_usage_words);
}

/* Some names stand in the reader's code and in no table that a test can reach, and a new table
 * would be missing above. So every capitalised word in quotes there is looked for too. */
TEST(the_schemas_have_every_name_in_the_readers_source)
{
    const char *known = "\"Vector\" \"StreamCtr\" \"AttributeCtr\" \"Source\" \"Operand\" \"M\" "
                        "\"Shaders\""; /* pieces of names, and a collection of unknown form */
    path_list schemas = paths_like(source_path("schemas/*.xsd"));
    for (int at = 0; at < schemas.count; at++)
        known = text_of("%s%s", known, read_file(schemas.at[at], NULL));

    path_list sources = paths_like(source_path("src/{model/words,formats/cmdl/{layout,read*}}.c"));
    int checked = 0;
    for (int at = 0; at < sources.count; at++) {
        for (const char *quote = read_file(sources.at[at], NULL); (quote = strchr(quote, '"'));
             quote++) {
            int length = 1;
            while (isalnum((unsigned char)quote[length]) || quote[length] == '_')
                length++;
            if (!isupper((unsigned char)quote[1]) || quote[length] != '"')
                continue;
            const char *name = text_of("%.*s", length + 1, quote);
            ck_assert_msg(strstr(known, name), "%s of %s is in no schema", name, sources.at[at]);
            checked++;
        }
    }
    ck_assert_int_gt(checked, 400);
}

/* ---- From the schemas to the reader ---- */

/* A file with every element and attribute of a schema, in every place that it may have. */
typedef struct {
    FILE *stream;
    int turn;         /* chooses among an enumeration's words, and between a range's ends */
    int most_words;   /* of any enumeration */
    int places;       /* how many elements have been printed */
    int stray_place;  /* this element also gets an attribute that no one knows */
    bool stray_is_in; /* false if that element is open to anything */
} specimen;

static const char *value_for(specimen *file, const xmlNode *attribute, int turn)
{
    const char *type = property(attribute, "type");
    nodes words = parts_of(type, "enumeration");
    file->most_words = MR_MAX(file->most_words, words.count);
    if (words.count)
        return property(words.at[turn % words.count], "value");
    if (*property(attribute, "fixed"))
        return property(attribute, "fixed");
    const char *end = facet(type, turn % 2 ? "maxInclusive" : "minInclusive");
    return end ? end : "1";
}

/* Siblings take different turns, since a second stream of one Usage would go unread. */
static void print_element(specimen *file, const xmlNode *element, int sibling)
{
    const char *name = property(element, "name"), *type = property(element, "type");
    fprintf(file->stream, "<%s", name);
    nodes attributes = parts_of(type, "attribute"), children = parts_of(type, "element");
    for (int at = 0; at < attributes.count; at++)
        fprintf(file->stream, " %s=\"%s\"", property(attributes.at[at], "name"),
                value_for(file, attributes.at[at], file->turn + sibling));
    if (++file->places == file->stray_place && !mr_same(type, "bookkeeping")) {
        fputs(" Stray=\"\"", file->stream);
        file->stray_is_in = true;
    }
    fputs(mr_same(type, "number") || mr_same(type, "xs:int") ? ">1" : ">", file->stream);
    for (int at = 0; at < children.count; at++)
        print_element(file, children.at[at], at);
    fprintf(file->stream, "</%s>\n", name);
}

/* Its counts and references make no sense, but the reader reports those and goes on. */
static specimen read_specimen(specimen file)
{
    file.stream = fopen("specimen.xml", "wb");
    ck_assert_ptr_nonnull(file.stream);
    print_element(&file, definition("NintendoWareIntermediateFile"), 0);
    fclose(file.stream);
    try_loading("specimen.xml");
    return file;
}

TEST_EACH(the_reader_knows_everything_in_a_schema, MR_COUNT(kinds))
{
    static const char *const complaints[] = {
        "unknown-element", "unknown-attribute", "unknown-value",   "unknown-text",
        "unread-content",  "value-range",       "duplicate-usage", "table-without-curve",
    };
    open_schema(kinds[_i]);
    for (int turn = 0, turns = 2; turn < turns; turn++) {
        int most_words = read_specimen((specimen){.turn = turn}).most_words;
        turns = MR_MAX(turns, most_words);
        for (int at = 0; at < MR_COUNT(complaints); at++) {
            const marrow_message *complaint = find_message(complaints[at]);
            ck_assert_msg(!complaint, "%s.xsd: %s", kinds[_i], complaint->text);
        }
    }
}

/* Silence above would prove nothing about a part that the reader never looked at. */
TEST_EACH(the_reader_looks_at_every_part_of_a_schema, MR_COUNT(kinds))
{
    open_schema(kinds[_i]);
    int places = read_specimen((specimen){0}).places;
    ck_assert_int_gt(places, 20);
    for (int place = 1; place <= places; place++)
        if (read_specimen((specimen){.stray_place = place}).stray_is_in)
            ck_assert_msg(find_message("unknown-attribute"), "element %d went unread", place);
}

/* ---- Files against the schemas ---- */

static void note_first_fault(void *user, const char *format, ...) MR_PRINTF(2, 3);
static void note_first_fault(void *user, const char *format, ...)
{
    char **fault = user;
    if (**fault)
        return;
    va_list values;
    va_start(values, format);
    char text[1000];
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    *fault = text_of("%s", text);
}

static void free_schema(void *schema)
{
    xmlSchemaFree(schema);
}

static xmlSchema *compiled(const char *kind)
{
    xmlSchemaParserCtxt *parser =
        xmlSchemaNewParserCtxt(source_path(text_of("schemas/%s.xsd", kind)));
    xmlSchema *schema = xmlSchemaParse(parser);
    xmlSchemaFreeParserCtxt(parser);
    return free_later(schema, free_schema);
}

/* Empty if the file conforms. */
static const char *first_fault(xmlSchema *schema, const char *path)
{
    char *fault = zeroed(1, 1);
    xmlDoc *tree = xmlReadFile(path, NULL, XML_PARSE_NONET);
    ck_assert_msg(tree, "%s is not XML", path);
    xmlSchemaValidCtxt *validator = xmlSchemaNewValidCtxt(schema);
    xmlSchemaSetValidErrors(validator, note_first_fault, note_first_fault, &fault);
    int status = xmlSchemaValidateDoc(validator, tree);
    xmlSchemaFreeValidCtxt(validator);
    xmlFreeDoc(tree);
    ck_assert((status == 0) == (*fault == '\0'));
    return fault;
}

/* Every file of that kind in the folders that match. */
static void assert_conform(const char *folders, const char *kind)
{
    xmlSchema *schema = compiled(kind);
    path_list files = paths_like(text_of("%s/*.%s", folders, kind));
    for (int at = 0; at < files.count; at++) {
        const char *fault = first_fault(schema, files.at[at]);
        ck_assert_msg(!*fault, "%s: %s", files.at[at], fault);
    }
}

static void convert(const char *arguments)
{
    outcome result = run("marrow convert %s", arguments);
    ck_assert_msg(result.status == 0, "%s: %.2000s", arguments, result.err);
}

/* Each input gets a folder of its own, in one that is named for the output's kind. */
static void convert_each(const char *pattern, const char *kind, const char *flags)
{
    static int serial;
    path_list inputs = paths_like(pattern);
    for (int at = 0; at < inputs.count; at++)
        convert(text_of("'%s' -o %s/%d/out.%s %s", inputs.at[at], kind, serial++, kind, flags));
}

TEST(our_own_files_and_their_rewrites_conform_to_the_schemas)
{
    convert_each(source_path("{samples,tests/fixtures}/*.cmdl"), "cmdl", "");
    convert_each(source_path("samples/octopus.cmdl"), "cmdl", "--quantize --optimize");
    convert_each(source_path("samples/{horse,planes}.lua"), "cmdl", "");
    convert_each(source_path("{samples/octopus.cmdl,tests/fixtures/*.cmat}"), "cmat", "");
    for (int at = 0; at < MR_COUNT(kinds); at++) {
        assert_conform(source_path("{samples,tests/fixtures}"), kinds[at]);
        assert_conform("*/*", kinds[at]);
    }
}

TEST(every_texture_format_conforms_to_the_schema)
{
    ck_assert_int_eq(
        run("marrow render '%s' --size 16x16 -o in.png", source_path("samples/windmill.cmdl"))
            .status,
        0);
    for (int format = 0; format <= MR_ETC1A4; format++)
        convert(text_of("in.png -o %d.ctex --texture-format %s", format,
                        mr_spell(mr_texel_format_words, format)));
    assert_conform(".", "ctex");
}

TEST(user_data_and_kept_records_conform_to_the_schema)
{
    const char *data = "<UserData><IntegerArrayMetaDataXml DataKind='IntSet'><Key>lives</Key>"
                       "<Values><IntSet>-3</IntSet></Values></IntegerArrayMetaDataXml>"
                       "<FloatArrayMetaDataXml DataKind='FloatSet'><Key>drag</Key>"
                       "<Values><FloatSet>1E-05</FloatSet></Values></FloatArrayMetaDataXml>"
                       "<StringArrayMetaDataXml DataKind='StringSet'><Key>&lt;</Key>"
                       "<BinarizeEncoding>Utf16LittleEndian</BinarizeEncoding>"
                       "<Values><ctrStringSet>a &amp; "
                       "b</ctrStringSet></Values></StringArrayMetaDataXml></UserData>";
    const char *records = "<EditData><AnyTool Any='1'><Key>k</Key></AnyTool></EditData>";
    char *text = replaced(lamp(), "<Shapes>", text_of("%s%s<Shapes>", data, records));
    text = replaced(text, "<Models>", text_of("%s<Models>", records));
    text = replaced(text, "</Mesh>", text_of("%s%s%s</Mesh>", data, records, data));
    text = replaced(text, "</Bone>", text_of("%s%s</Bone>", records, data));
    text = replaced(text, "</MaterialCtr>", text_of("%s%s</MaterialCtr>", records, data));
    write_text("in.cmdl", replaced_everywhere(text, "brass", "b&quot;]&#10;&lt;"));
    convert("in.cmdl -o out.cmdl");
    assert_contains(read_file("out.cmdl", NULL), "<AnyTool");
    assert_contains(read_file("out.cmdl", NULL), "<StringSet>a &amp; b");
    assert_conform(".", "cmdl");
}

SHARED_TEST(real_files_and_their_conversions_conform_to_the_schemas)
{
    convert_each(shared_path("cmdl/{fbi,fox,netpass}/*.cmdl"), "cmdl", "");
    convert_each(shared_path("cmdl/fbi/*.ctex"), "ctex", "");
    convert_each(shared_path("cmat/fbi/*.cmat"), "cmat", "");
    convert_each(shared_path("gltf/{RiggedSimple,VertexColorTest}.glb"), "cmdl", "--quantize");
    for (int at = 0; at < MR_COUNT(kinds); at++)
        assert_conform(shared_path("{cmdl,cmat}/*"), kinds[at]);
    for (int at = 0; at < 3; at++)
        assert_conform("*/*", kinds[at]);
}

#define LAMP "tests/fixtures/lamp.cmdl"
#define MATERIAL "tests/fixtures/everything.cmat"
#define TEXTURE "samples/octopus_arm.ctex"
#define TABLES "samples/octopus_shine.clts"

static const struct {
    const char *file, *from, *to, *named;
} faults[] = {
    {LAMP, "\"Off\"", "\"Of\"", "BillboardMode"},
    {LAMP, "IsVisible=\"true\"", "IsVisible=\"yes\"", "IsVisible"},
    {LAMP, "IsVisible=", "IsVisble=", "IsVisble"},
    {LAMP, "Y=\"2\"", "Y=\"NaN\"", "NaN"},
    {LAMP, "Y=\"2\"", "Y=\"1e39\"", "1e39"},
    {LAMP, "1.5 1 0", "1,5 1 0", "1,5"},
    {LAMP, "1.5 1 0", "-INF 1 0", "-INF"},
    {LAMP, "0 1 2 0 2 3", "0 1 2 0 2 256", "256"},
    {LAMP, ">2 0 1<", ">2 0 -1<", "-1"},
    {LAMP, "RenderPriority=\"0\"", "RenderPriority=\"256\"", "RenderPriority"},
    {LAMP, "<Bone Name=\"post\"", "<Bone", "Name"},
    {LAMP, "<Bone Name=\"lantern\"", "<Bone Name=\"post\"", "boneName"},
    {LAMP, " Usage=\"Position\"", "", "Usage"},
    {LAMP, "Shapes[0]", "Shape[0]", "Shape[0]"},
    {LAMP, "[\"brass\"]", "[brass]", "[brass]"},
    {LAMP, "<MaterialReference>Materials[\"brass\"]</MaterialReference>", "", "MaterialReference"},
    {LAMP, "<Bones>", "<Bone Name=\"stray\" /><Bones>", "'Bone'"},
    {LAMP, "<Shapes>", "<Transform /><Shapes>", "'Transform'"},
    {MATERIAL, "\"Mirror\"", "\"Mirrored\"", "WrapS"},
    {MATERIAL, "Operand0=\"Green\"", "Operand0=\"Color\"", "Operand0"},
    {MATERIAL, "<UnusedMapper />", "<A /><B /><C />", "PixelBasedTextureMapperCtr"},
    {MATERIAL, "<Materials>", "<Models /><Materials>", "Models"},
    {TEXTURE, " Format=", " Format=\"Rgb566\" Was=", "Rgb566"},
    {TEXTURE, " Width=\"", " Width=\"-", "Width"},
    {TEXTURE, "<PixelBasedImageCtr>", "<PixelBasedImageCtr>!", "PixelBasedImageCtr"},
    {TABLES, " Frame=\"", " Frame=\"x", "Frame"},
    {TABLES, "<Keys>", "<Keys><StepFloatKey />", "StepFloatKey"},
};

TEST_EACH(the_schemas_reject_a_planted_fault, MR_COUNT(faults))
{
    const char *good = read_file(source_path(faults[_i].file), NULL);
    write_text("bad.xml", replaced(good, faults[_i].from, faults[_i].to));
    const char *fault = first_fault(compiled(strrchr(faults[_i].file, '.') + 1), "bad.xml");
    assert_contains(fault, faults[_i].named);
}
