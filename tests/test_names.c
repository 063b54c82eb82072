/* Whatever a name holds, it stays text in every output, message and file name. */
#include <libxml/parser.h>
#include <libxml/xpath.h>

#include "system.h"

/* Each comes as a pair of names that differ only in what an output may be unable to hold. */
static const struct {
    const char *name, *twin;
} hostile[] = {
    {"\"/><evil a='&amp;]]>\\", "\"/><evil a='&amp;]]>/"},
    {"../../evil", "..\\..\\evil"},
    {"a\"]@file:../evil", "a\"]"},
    {"a\nevil\r\n\t", "a\revil\n\n "},
    {"\x1B[2J\x7F\xC2\x9B\xE2\x80\xAE%s%n\xE2\x80\xAC",
     "\x01[2J\x7F\xC2\x9B\xE2\x80\xAE%s%n\xE2\x80\xAC"},
    {"a\xFF\xED\xA0\x80\xC3", "a\xFE\xED\xA0\x80\xC3"},
    {"-", ".."},
};

/* As XML ("&"), JSON ("u") or Lua ("x") would write it. */
static char *escaped(const char *name, const char *escape, bool high_bytes)
{
    char *text = text_of("%s", "");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        bool escapes = *at < ' ' || strchr("\"'<&\\>", *at) || (high_bytes && *at > '~');
        text = !escapes         ? text_of("%s%c", text, *at)
               : *escape == '&' ? text_of("%s&#%d;", text, *at)
               : *escape == 'u' ? text_of("%s\\u%04X", text, *at)
                                : text_of("%s\\x%02X", text, *at);
    }
    return text;
}

static char *seed_with(const char *seed, const char *const *old_names, const char *name,
                       const char *twin)
{
    char *text = read_file(source_path(text_of("tests/fuzz/seeds/%s", seed)), NULL);
    for (int at = 0; old_names[at]; at++)
        text = replaced_everywhere(text, text_of("\"%s\"", old_names[at]),
                                   text_of("\"%s\"", at % 2 ? twin : name));
    return text;
}

enum { FROM_XML, FROM_COLLADA, FROM_GLTF, FROM_LUA, FROM_MEMORY, SOURCES };

static const char *write_source(int source, const char *name, const char *twin)
{
    static const char *const in_xml[] = {"post", "lantern", "brass",  "glass", "body", "top",
                                         "lamp", "spots",   "curves", "rim",   NULL};
    static const char *const in_gltf[] = {"hip", "knee", "silk", "paper", "spots", "kick", NULL};
    /* A glTF's or a scene's model is named after its file. */
    const char *path = text_of("x%sx.%s", as_file_name(name), source == FROM_LUA ? "lua" : "model");
    if (source == FROM_XML)
        write_text(path, seed_with("everything.cmdl", in_xml, escaped(name, "&", false),
                                   escaped(twin, "&", false)));
    else if (source == FROM_COLLADA)
        write_text(path, seed_with("everything.dae", in_gltf, escaped(name, "&", false),
                                   escaped(twin, "&", false)));
    else if (source == FROM_GLTF)
        write_text(path, seed_with("everything.gltf", in_gltf, escaped(name, "u", false),
                                   escaped(twin, "u", false)));
    else if (source == FROM_LUA)
        write_text(path, text_of("print(\"%s\") %s", escaped(name, "x", true),
                                 seed_with("scene.lua", (const char *[]){"flag", "arm", NULL},
                                           escaped(name, "x", true), escaped(twin, "x", true))));
    else
        return source_path("tests/fuzz/seeds/everything.gltf");
    return path;
}

/* As a binary format could bring them. */
static void rename_everything(marrow_model *model, const char *name, const char *twin)
{
    model->submodels->name = model->textures->name = model->clips->name = name;
    model->bones[1].name = model->materials[0].name = model->mesh_nodes[0].name = name;
    model->bones[2].name = model->materials[1].name = model->mesh_nodes[1].name = twin;
    for (int at = 0; at < model->mesh_count; at++)
        model->meshes[at].node_name = model->mesh_nodes[model->meshes[at].node].name;
    for (int at = 0; at < model->material_count; at++)
        for (int unit = 0; unit < model->materials[at].mapper_count; unit++)
            if (model->materials[at].mappers[unit].texture.index != MR_NONE)
                model->materials[at].mappers[unit].texture.name = name;
}

static void assert_harmless(const char *text, const char *what)
{
    for (const char *at = text; *at;) {
        uint32_t c = 0;
        int length = mr_decode_utf8(at, strnlen(at, 4), &c);
        if (length == 0 || (c < ' ' && c != '\n' && c != '\t') || (c >= 0x80 && c <= 0x9F) ||
            c == 0x202E)
            ck_abort_msg("%s has a raw byte %02X at %td", what, (unsigned char)*at, at - text);
        at += length;
    }
    ck_assert_msg(*text == '<' || !strstr(text, "\nevil"), "a name starts a line of %s", what);
}

static void assert_no_element_is_added(const char *path)
{
    xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET | XML_PARSE_NOWARNING);
    ck_assert_msg(document, "%s is not well-formed", path);
    xmlXPathContext *search = xmlXPathNewContext(document);
    xmlXPathObject *found = xmlXPathEval((const xmlChar *)"//*[local-name()='evil']", search);
    ck_assert(xmlXPathNodeSetIsEmpty(found->nodesetval));
    xmlXPathFreeObject(found);
    xmlXPathFreeContext(search);
    xmlFreeDoc(document);
}

static void assert_files_are_harmless(void)
{
    path_list found = paths_like("deep/er/out/*");
    for (int at = 0; at < found.count; at++) {
        const char *path = found.at[at], *name = path + strlen("deep/er/out/");
        assert_harmless(name, "a file's name");
        ck_assert_msg(!strpbrk(name, "\"'<>&|\\:%\n\t ") && *name != '-', "%s is not plain", name);
        if (mr_ends_with(path, ".png") || mr_ends_with(path, ".bin") ||
            mr_ends_with(path, ".glb") || mr_ends_with(path, ".bcskla") ||
            mr_ends_with(path, ".bch"))
            continue;
        const char *text = read_file(path, NULL);
        assert_harmless(text, path);
        if (*text == '<')
            assert_no_element_is_added(path);
        else if (*text == '{')
            parse_json(text);
    }
    /* Nothing is hidden, or anywhere else. */
    ck_assert_uint_eq(
        strlen(run("find . -type f ! -path './x*' ! -name .out ! -name .err -printf .").out),
        found.count);
}

/* Outside its quotes, a graph holds only our own words. */
static void assert_labels_are_closed(const char *graph)
{
    bool quoted = false;
    for (const char *at = graph; *at; at++) {
        if (quoted ? *at == '\n' : mr_starts_with(at, "evil"))
            ck_abort_msg("a name leaves its label: %.200s", at);
        quoted ^= *at == '"';
        at += *at == '\\';
    }
}

static void report_messages(const char *path)
{
    marrow_validate(context, path, NULL);
    for (marrow_report_format format = 0; format <= MARROW_REPORT_JUNIT; format++) {
        marrow_report *report = NULL;
        const char *output = text_of("deep/er/out/report%d", format);
        ck_assert_int_eq(marrow_report_new(context, format, output, &report), MARROW_OK);
        marrow_report_add(report, path, context);
        ck_assert_int_eq(marrow_report_finish(report), MARROW_OK);
        marrow_report_free(report);
    }
}

TEST_EACH(a_hostile_name_stays_text_in_every_output, SOURCES *MR_COUNT(hostile))
{
    static const char *const outputs[] = {"a.cmdl", "b.glb", "c.gltf", "d.dae",
                                          "g.bch",  "e.obj", "f.smd"};
    const char *name = hostile[_i / SOURCES].name, *twin = hostile[_i / SOURCES].twin;
    int source = _i % SOURCES;
    const char *path = write_source(source, name, twin);
    /* XML cannot hold that control character, nor XML or JSON that byte. */
    bool is_xml = source == FROM_XML || source == FROM_COLLADA;
    if ((is_xml && *name == '\x1B') || ((is_xml || source == FROM_GLTF) && strchr(name, '\xFF')) ||
        (source == FROM_XML && strstr(name, "@file:"))) {
        ck_assert_int_eq(try_loading(path), MARROW_BAD_INPUT);
        assert_harmless(all_messages(), "the messages");
        return;
    }
    marrow_context_allow_replacing_inputs(context, true);
    marrow_model *model = load(path);
    if (source == FROM_MEMORY)
        rename_everything(model, name, twin);
    marrow_pose *pose = pose_of(model);
    for (marrow_tree_format format = 0; format <= MARROW_TREE_DOT; format++)
        ck_assert_int_eq(
            marrow_tree_save(context, pose, format, text_of("deep/er/out/tree%d", format)),
            MARROW_OK);
    assert_labels_are_closed(read_file(text_of("deep/er/out/tree%d", MARROW_TREE_DOT), NULL));
    ck_assert_int_eq(marrow_pose_hide(context, pose, text_of("%s?", name)), MARROW_BAD_ARGUMENT);
    for (int at = 0; at < MR_COUNT(outputs); at++) {
        const char *output = text_of("deep/er/out/%s", outputs[at]);
        if (at >= 5) { /* these do not keep all bones and materials */
            ck_assert_int_eq(marrow_convert(context, pose, NULL, output), MARROW_OK);
            continue;
        }
        const marrow_model *copy = converted(pose, NULL, output);
        ck_assert_int_ge(copy->bone_count, pose->model->bone_count);
        ck_assert_int_ge(copy->material_count, 2);
    }
    ck_assert_msg(!find_message("missing-texture"), "%.2000s", all_messages());
    assert_harmless(all_messages(), "the messages");
    report_messages(path);
    assert_files_are_harmless();
}

TEST_EACH(a_hostile_title_stays_text, MR_COUNT(hostile))
{
    const char *name = hostile[_i].name;
    marrow_conversion *conversion = new_conversion();
    marrow_pose *icon = pose_of(load(source_path("tests/fixtures/menu/icon.smdh")));
    if (marrow_conversion_set_title(context, conversion, MARROW_TITLE, "fr", name) != MARROW_OK) {
        ck_assert_ptr_nonnull(strchr(name, '\xFF'));
        assert_harmless(all_messages(), "the messages");
        return;
    }
    marrow_pose *named = pose_of(converted(icon, conversion, "x.smdh"));
    for (marrow_tree_format format = 0; format <= MARROW_TREE_DOT; format++)
        ck_assert_int_eq(
            marrow_tree_save(context, named, format, text_of("deep/er/out/tree%d", format)),
            MARROW_OK);
    json_t *tree = parse_json(read_file(text_of("deep/er/out/tree%d", MARROW_TREE_JSON), NULL));
    ck_assert_str_eq(json_string_value(json_at(tree, "icon.titles.2.title")), name);
    marrow_difference *difference = NULL;
    ck_assert_int_eq(marrow_compare(context, icon, named, 0, &difference), MARROW_OK);
    for (marrow_report_format format = 0; format <= MARROW_REPORT_JSON; format++)
        ck_assert_int_eq(marrow_difference_save(context, difference, format,
                                                text_of("deep/er/out/diff%d", format)),
                         MARROW_OK);
    marrow_difference_free(difference);
    ck_assert_int_eq(marrow_convert(context, named, NULL, "deep/er/out/"), MARROW_OK);
    report_messages("x.smdh");
    assert_files_are_harmless();
}

/* Each %1$s is the name and each %2$s its twin. */
static const char *const by_lines[] = {
    "; FBX 7.4.0\nObjects: {\nModel: 1,\"Model::%1$s\",\"\" {\n}\nMaterial: "
    "2,\"Material::%2$s\",\"\" {\n}\n"
    "Geometry: 3,\"\",\"Mesh\" {\nVertices: 0,0,0,1,0,0,0,1,0\nPolygonVertexIndex: 0,1,-3\n}\n"
    "Constraint: 4,\"%1$s\",\"\" {\n}\n}\nConnections: {\nC: \"OO\",2,1\nC: \"OO\",3,1\n}\n",
    "mtllib x.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\no %1$s\nusemtl %1$s\nf 1 2 3\ng %2$s\nusemtl %2$s\nf "
    "3 2 1\nx%1$s\n",
    "version 1\nnodes\n0 \"%1$s\" -1\n1 \"%2$s\" 0\nend\nskeleton\ntime 0\ntime 1\n1 0 0 1 0 0 "
    "0\nend\ntriangles\n%1$s\n"
    "0 0 0 0 0 0 1 0 0\n1 1 0 0 0 0 1 0 0\n1 0 1 0 0 0 1 0 0\nend\nx%2$s\nend\n",
    "ply\nformat ascii 1.0\ncomment TextureFile %1$s\nelement vertex 1\nproperty float x\nproperty "
    "float y\n"
    "property float u\nproperty float %2$s\nend_header\n1 2 3 4\n",
    "solid %1$s\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid\nsolid "
    "%2$s\nendsolid\n",
};

static char *on_one_line(const char *name)
{
    char *text = text_of("%s", name);
    for (char *end = text; (end = strpbrk(end, "\r\n"));)
        *end = *end == '\n' ? '\v' : '\f';
    return text;
}

TEST_EACH(a_hostile_name_from_a_text_format_stays_text, MR_COUNT(by_lines) * MR_COUNT(hostile))
{
    static const char *const outputs[] = {"a.cmdl", "c.gltf", "d.dae", "e.obj", "f.smd"};
    const char *name = on_one_line(hostile[_i / MR_COUNT(by_lines)].name),
               *twin = on_one_line(hostile[_i / MR_COUNT(by_lines)].twin);
    if (mr_starts_with(by_lines[_i % MR_COUNT(by_lines)], "; FBX")) {
        name = strchr(name, '"') ? replaced_everywhere(name, "\"", "&quot;") : name;
        twin = strchr(twin, '"') ? replaced_everywhere(twin, "\"", "&quot;") : twin;
    }
    write_text("x.mtl", text_of("newmtl %s\nmap_Kd %s\nnewmtl %s\n", name, name, twin));
    write_text("x.model", replaced_everywhere(
                              replaced_everywhere(by_lines[_i % MR_COUNT(by_lines)], "%1$s", name),
                              "%2$s", twin));
    marrow_pose *pose = pose_of(load("x.model"));
    for (marrow_tree_format format = 0; format <= MARROW_TREE_DOT; format++)
        ck_assert_int_eq(
            marrow_tree_save(context, pose, format, text_of("deep/er/out/tree%d", format)),
            MARROW_OK);
    assert_labels_are_closed(read_file(text_of("deep/er/out/tree%d", MARROW_TREE_DOT), NULL));
    for (int at = 0; at < MR_COUNT(outputs); at++)
        ck_assert_int_eq(
            marrow_convert(context, pose, NULL, text_of("deep/er/out/%s", outputs[at])), MARROW_OK);
    ck_assert_int_eq(load("deep/er/out/f.smd")->bone_count, pose->model->bone_count);
    ck_assert_int_eq(load("deep/er/out/e.obj")->mesh_count, pose->model->mesh_count);
    assert_harmless(all_messages(), "the messages");
    report_messages("x.model");
    assert_files_are_harmless();
}
