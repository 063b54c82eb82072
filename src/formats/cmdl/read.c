/* The file's frame: which element is what, and who reads it. */
#include "base/path.h"
#include "formats/cmdl/cmdl.h"
#include "formats/cmdl/reader.h"
#include "formats/xml/decoder.h"

static const struct {
    mr_role parent;
    const char *name;
    mr_role role;
    mr_content_kind content;
} roles[] = {
    {MR_ROLE_ROOT, "GraphicsContentCtr", MR_ROLE_CONTENT},
    {MR_ROLE_CONTENT, "Models", MR_ROLE_MODELS},
    {MR_ROLE_CONTENT, "Materials", MR_ROLE_MATERIALS},
    {MR_ROLE_CONTENT, "Textures", MR_ROLE_TEXTURES},
    {MR_ROLE_CONTENT, "LookupTableSetContents", MR_ROLE_TABLE_SETS},
    {MR_ROLE_MODELS, "Model", MR_ROLE_MODEL},
    {MR_ROLE_MODELS, "SkeletalModel", MR_ROLE_MODEL},
    {MR_ROLE_MODEL, "Shapes", MR_ROLE_SHAPES},
    {MR_ROLE_MODEL, "Materials", MR_ROLE_MATERIALS},
    {MR_ROLE_MODEL, "Meshes", MR_ROLE_MESHES},
    {MR_ROLE_MODEL, "MeshNodeVisibilities", MR_ROLE_MESH_NODES},
    {MR_ROLE_MODEL, "Skeleton", MR_ROLE_SKELETON},
    {MR_ROLE_SHAPES, "SeparateDataShapeCtr", MR_ROLE_SHAPE},
    {MR_ROLE_SHAPES, "SeperateDataShapeCtr", MR_ROLE_SHAPE}, /* early SPICA */
    {MR_ROLE_SHAPE, "PrimitiveSets", MR_ROLE_SETS},
    {MR_ROLE_SHAPE, "VertexAttributes", MR_ROLE_ATTRIBUTES},
    {MR_ROLE_SETS, "PrimitiveSetCtr", MR_ROLE_SET},
    {MR_ROLE_SET, "BoneIndexTable", MR_ROLE_BONE_TABLE, MR_CONTENT_INDICES},
    {MR_ROLE_SET, "Primitives", MR_ROLE_PRIMITIVES},
    {MR_ROLE_PRIMITIVES, "PrimitiveCtr", MR_ROLE_PRIMITIVE},
    {MR_ROLE_PRIMITIVE, "IndexStreams", MR_ROLE_INDEX_STREAMS},
    {MR_ROLE_INDEX_STREAMS, "UbyteIndexStreamCtr", MR_ROLE_INDEX_STREAM, MR_CONTENT_INDICES},
    {MR_ROLE_INDEX_STREAMS, "UshortIndexStreamCtr", MR_ROLE_INDEX_STREAM, MR_CONTENT_INDICES},
    {MR_ROLE_MATERIALS, "MaterialCtr", MR_ROLE_MATERIAL},
    {MR_ROLE_MESHES, "Mesh", MR_ROLE_MESH},
    {MR_ROLE_MESH_NODES, "MeshNodeVisibility", MR_ROLE_MESH_NODE},
    {MR_ROLE_SKELETON, "Bones", MR_ROLE_BONES},
    {MR_ROLE_BONES, "Bone", MR_ROLE_BONE},
    {MR_ROLE_TEXTURES, "ImageTextureCtr", MR_ROLE_TEXTURE},
    {MR_ROLE_TEXTURE, "Images", MR_ROLE_IMAGES},
    {MR_ROLE_IMAGES, "PixelBasedImageCtr", MR_ROLE_IMAGE, MR_CONTENT_BASE64},
    {MR_ROLE_TABLE_SETS, "LookupTableSetContentCtr", MR_ROLE_TABLE_SET},
};

/* Only the two ends of a constant attribute's name are attested. */
static mr_role vertex_attribute_role(const char *name)
{
    if (!mr_starts_with(name, "Vector") || name[6] < '1' || name[6] > '4')
        return MR_ROLE_NONE;
    if (mr_ends_with(name, "AttributeCtr"))
        return MR_ROLE_CONSTANT_ATTRIBUTE;
    return mr_ends_with(name, "StreamCtr") ? MR_ROLE_VERTEX_STREAM : MR_ROLE_NONE;
}

static void assign_role(mr_element *element)
{
    mr_role parent = element->parent->role;
    if (parent == MR_ROLE_ATTRIBUTES) {
        element->role = (int)vertex_attribute_role(element->name);
        element->content.kind = element->role ? MR_CONTENT_FLOATS : MR_CONTENT_TEXT;
    }
    for (int at = 0; at < MR_COUNT(roles) && parent != MR_ROLE_NONE; at++) {
        if (roles[at].parent == parent && mr_same(roles[at].name, element->name)) {
            element->role = (int)roles[at].role;
            element->content.kind = roles[at].content;
        }
    }
    if (element->role)
        element->handling = MR_UNDERSTOOD;
}

static bool is_unwanted(mr_reader *reader, mr_element *element)
{
    if (element->parent->role == MR_ROLE_SKIPPED)
        return true;
    if (element->parent->role == MR_ROLE_CONTENT && reader->only && element->role)
        return element->role != (int)reader->only;
    if (element->role != MR_ROLE_MODEL || !reader->wanted_model.word)
        return false;
    const char *name = mr_read_string(reader, element, "Name", reader->stem);
    mr_suggest(&reader->wanted_model, name);
    return !mr_same(name, reader->wanted_model.word);
}

static bool open_root(mr_reader *reader, mr_element *root)
{
    root->role = MR_ROLE_ROOT;
    root->handling = MR_UNDERSTOOD;
    if (mr_same(root->name, "NintendoWareIntermediateFile"))
        return true;
    mr_error(reader->context, mr_at(reader, root), "wrong-root",
             "this XML is a <%s>, not a <NintendoWareIntermediateFile>; it is not a 3DS model, so "
             "check that it is the right file",
             root->name);
    return false;
}

static bool on_opened(void *user, mr_element *element)
{
    mr_reader *reader = user;
    if (!element->parent)
        return open_root(reader, element);
    assign_role(element);
    if (is_unwanted(reader, element)) {
        element->role = MR_ROLE_SKIPPED;
        element->content.kind = MR_CONTENT_IGNORED;
    } else if (element->role == MR_ROLE_MODEL) {
        return mr_add_submodel(reader->model, reader->stem) != NULL;
    } else if (element->role == MR_ROLE_BONE && reader->model->bone_count == MR_MAX_BONES) {
        mr_error(reader->context, mr_at(reader, element), "bone-limit",
                 "the file has more than the limit of 65,535 bones; split the model");
        return false;
    }
    return true;
}

/* Animations, cameras, lights, scenes and shaders each have a container of their own. */
static void explain_other_containers(mr_reader *reader, mr_element *content)
{
    for (mr_element *child = content->first_child; child; child = child->next) {
        if (child->role || mr_same(child->name, "EditData"))
            continue;
        child->handling = MR_KEPT;
        mr_warn(reader->context, mr_at(reader, child), "unread-content",
                "<%s> is not interpreted: only models, materials, textures and lookup tables are "
                "openly described, and the XML of animations, cameras, lights and shaders is not",
                child->name);
    }
    /* What differs between versions is unknown, so any will do. */
    mr_take_attribute(content, "Version");
    mr_xml_attribute *exporter = mr_find_attribute(content, "withkmpe");
    if (exporter)
        exporter->handling = MR_KEPT;
    mr_xml_attribute *space = mr_find_attribute(content, "Namespace");
    if (space)
        space->handling = *space->value ? MR_KEPT : MR_UNDERSTOOD;
}

static void finish_document(mr_reader *reader, mr_element *root)
{
    if (!mr_take_child(root, "GraphicsContentCtr"))
        mr_error(reader->context, mr_at(reader, root), "wrong-root",
                 "there is no <GraphicsContentCtr>, so this is not a 3DS graphics file; export it "
                 "for the 3DS");
    mr_extras of_named_file = {0};
    mr_read_extras(reader, root, reader->only ? &of_named_file : &reader->model->extras);
}

static mr_xml_verdict on_closed(void *user, mr_element *element)
{
    static void (*const readers[])(mr_reader *, mr_element *) = {
        [MR_ROLE_ROOT] = finish_document,        [MR_ROLE_CONTENT] = explain_other_containers,
        [MR_ROLE_MODEL] = mr_finish_submodel,    [MR_ROLE_SHAPE] = mr_read_shape,
        [MR_ROLE_MATERIAL] = mr_read_material,   [MR_ROLE_MESH] = mr_read_mesh,
        [MR_ROLE_MESH_NODE] = mr_read_mesh_node, [MR_ROLE_BONE] = mr_read_bone,
        [MR_ROLE_TEXTURE] = mr_read_texture,     [MR_ROLE_TABLE_SET] = mr_read_table_set,
    };
    mr_reader *reader = user;
    if (element->role == MR_ROLE_SKIPPED)
        return MR_XML_DISCARD;
    if (!readers[element->role])
        return MR_XML_KEEP;
    readers[element->role](reader, element);
    if (mr_arena_state(reader->arena) != MR_MEMORY_FINE)
        return MR_XML_STOP;
    if (element->role == MR_ROLE_CONTENT)
        return MR_XML_KEEP;
    if (element->text_before)
        mr_warn_of_text(reader, element->parent);
    return MR_XML_DISCARD;
}

static bool read_document(mr_input *input, marrow_model *model, mr_role only, const char *wanted)
{
    mr_reader reader = {
        .context = input->context,
        .model = model,
        .arena = model->arena,
        .path = input->path,
        .stem = mr_path_stem(model->arena, input->path),
        .parser = {.context = input->context, .arena = model->arena, .place = {input->path, 1}},
        .only = only,
        .wanted_model = {.word = wanted},
    };
    mr_xml_handler handler = {&reader, on_opened, on_closed};
    bool whole = reader.stem && mr_parse_xml(input, &reader.parser, &handler);
    mr_release(reader.arena, reader.parent_names);
    mr_release(reader.arena, reader.mesh_links);
    if (whole && wanted && model->submodel_count == 0)
        mr_fail(reader.context, MARROW_BAD_ARGUMENT, (mr_place){input->path, 0}, "no-such-model",
                "the file has no model \"%s\"; %s", wanted,
                mr_advise(&reader.wanted_model, "the file's tree lists its models").text);
    return whole;
}

static bool read_whole(mr_input *input, marrow_model *model, const char *wanted)
{
    return read_document(input, model, MR_ROLE_NONE, wanted);
}

static void read_named(mr_input *input, marrow_model *model, mr_resource_kind kind)
{
    read_document(input, model, kind == MR_TEXTURES ? MR_ROLE_TEXTURES : MR_ROLE_TABLE_SETS, NULL);
}

/* The containers may follow a good deal of edit data. */
static unsigned probe(mr_input *input)
{
    static const struct {
        const char *tag;
        unsigned holds;
    } containers[] = {{"<Models>", MARROW_HOLDS_MODELS},
                      {"<Materials>", MARROW_HOLDS_MATERIALS},
                      {"<Textures>", MARROW_HOLDS_TEXTURES | MARROW_HOLDS_PICTURE},
                      {"<LookupTableSetContents>", MARROW_HOLDS_TABLES}};
    uint8_t start[1 << 15];
    size_t size = mr_input_read(input, start, sizeof start), kept = 0;
    for (size_t at = 0; at < size;
         at++) /* Without its zeros, the markup of UTF-16 reads as ASCII. */
        if (start[at])
            start[kept++] = start[at];
    mr_bytes text = {start, kept};
    for (int at = 0;
         at < MR_COUNT(containers) && mr_bytes_hold(text, "<NintendoWareIntermediateFile"); at++)
        if (mr_bytes_hold(text, containers[at].tag))
            return containers[at].holds;
    return 0;
}

const mr_codec mr_cmdl_codec = {mr_looks_like_xml, probe,
                                read_whole,        .links_by_name = true,
                                read_named,        .lists_side_file = mr_cmdl_lists_side_file};
