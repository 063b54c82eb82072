#include "formats/fbx/document.h"

static const char *const class_names[MR_FBX_CLASSES] = {
    [MR_FBX_OTHER] = "",
    [MR_FBX_MODEL] = "Model",
    [MR_FBX_GEOMETRY] = "Geometry",
    [MR_FBX_ATTRIBUTE] = "NodeAttribute",
    [MR_FBX_DEFORMER] = "Deformer",
    [MR_FBX_POSE] = "Pose",
    [MR_FBX_STACK] = "AnimationStack",
    [MR_FBX_LAYER] = "AnimationLayer",
    [MR_FBX_CURVE_NODE] = "AnimationCurveNode",
    [MR_FBX_CURVE] = "AnimationCurve",
    [MR_FBX_MATERIAL] = "Material",
    [MR_FBX_TEXTURE] = "Texture",
    [MR_FBX_LAYERED_TEXTURE] = "LayeredTexture",
    [MR_FBX_VIDEO] = "Video",
    [MR_FBX_CONSTRAINT] = "Constraint",
    [MR_FBX_COLLECTION] = "CollectionExclusive",
};

typedef struct {
    mr_bytes subclass;
    mr_fbx_properties properties;
} class_defaults;

static mr_fbx_class class_called(mr_bytes name)
{
    mr_fbx_class kind = MR_FBX_CLASSES - 1;
    while (kind > MR_FBX_OTHER && !mr_fbx_says(name, class_names[kind]))
        kind--;
    return kind;
}

static mr_bytes without_prefix(mr_bytes subclass)
{
    size_t prefix = mr_bytes_start_with(subclass, "Fbx")    ? 3
                    : mr_bytes_start_with(subclass, "KFbx") ? 4
                                                            : 0;
    return prefix ? (mr_bytes){subclass.bytes + prefix, subclass.size - prefix} : subclass;
}

static class_defaults *read_templates(const mr_fbx *fbx)
{
    class_defaults *templates = MR_NEW(fbx->import->scratch, class_defaults, MR_FBX_CLASSES);
    MR_FBX_EACH(type, mr_fbx_child(templates ? &fbx->file.root : NULL, "Definitions"),
                "ObjectType") {
        const mr_fbx_record *found = mr_fbx_child(type, "PropertyTemplate");
        if (found)
            templates[class_called(mr_fbx_text(&fbx->file, type))] = (class_defaults){
                without_prefix(mr_fbx_text(&fbx->file, found)), mr_fbx_properties_in(found)};
    }
    return templates;
}

/* It is "Type::name" in text, and the name, two bytes and the type in binary. */
static mr_bytes short_name(const mr_fbx *fbx, mr_bytes full)
{
    const uint8_t *mark =
        full.size ? memmem(full.bytes, full.size, fbx->file.is_binary ? "\0\1" : "::", 2) : NULL;
    size_t before = mark ? (size_t)(mark - full.bytes) : 0;
    return !mark                 ? full
           : fbx->file.is_binary ? (mr_bytes){full.bytes, before}
                                 : (mr_bytes){mark + 2, full.size - before - 2};
}

static mr_bytes key_of(const mr_fbx_value *id, const int64_t *number)
{
    return id->kind == MR_FBX_TEXT ? id->text : (mr_bytes){(const uint8_t *)number, sizeof *number};
}

mr_fbx_object *mr_fbx_object_for(const mr_fbx *fbx, mr_fbx_value id)
{
    if (id.kind != MR_FBX_TEXT && id.kind != MR_FBX_NUMBER)
        return NULL;
    mr_bytes key = key_of(&id, &id.whole);
    int index = mr_map_get(&fbx->by_id, key.bytes, key.size);
    if (index == MR_NONE && id.kind == MR_FBX_TEXT && mr_fbx_says(short_name(fbx, key), "Scene"))
        index = 0;
    return index == MR_NONE ? NULL : &fbx->objects[index];
}

static void add_object(mr_fbx *fbx, const mr_fbx_record *record, class_defaults *templates)
{
    mr_bytes values = record->values;
    mr_fbx_value id = mr_fbx_take(&fbx->file, &values),
                 name = id.kind == MR_FBX_TEXT ? id : mr_fbx_take(&fbx->file, &values),
                 subclass = mr_fbx_take(&fbx->file, &values);
    if (name.kind != MR_FBX_TEXT)
        return;
    mr_fbx_object *object = &fbx->objects[fbx->object_count];
    *object = (mr_fbx_object){
        record,
        class_called(record->name),
        id.whole,
        short_name(fbx, name.text),
        without_prefix(subclass.kind == MR_FBX_TEXT ? subclass.text : (mr_bytes){0}),
        mr_fbx_properties_in(record)};
    class_defaults *usual = &templates[object->kind];
    bool is_for_one = object->kind == MR_FBX_GEOMETRY || object->kind == MR_FBX_ATTRIBUTE;
    if (object->kind != MR_FBX_OTHER &&
        (!is_for_one ||
         (usual->subclass.size && usual->subclass.size == object->subclass.size &&
          mr_same_bytes(usual->subclass.bytes, object->subclass.bytes, object->subclass.size))))
        object->defaults = &usual->properties;
    mr_bytes key = key_of(&id, &object->id);
    if (mr_map_get(&fbx->by_id, key.bytes, key.size) == MR_NONE)
        mr_map_put(fbx->import->scratch, &fbx->by_id, key.bytes, key.size, fbx->object_count);
    fbx->object_count++;
}

static size_t count_children(const mr_fbx_record *parent)
{
    size_t count = 0;
    for (const mr_fbx_record *at = parent ? parent->first_child : NULL; at; at = at->next)
        count++;
    return count;
}

static bool read_objects(mr_fbx *fbx)
{
    const mr_fbx_record *list = mr_fbx_child(&fbx->file.root, "Objects"),
                        *document =
                            mr_fbx_child(mr_fbx_child(&fbx->file.root, "Documents"), "Document"),
                        *root = mr_fbx_child(document, "RootNode");
    class_defaults *templates = read_templates(fbx);
    fbx->objects = MR_NEW(fbx->import->scratch, mr_fbx_object, count_children(list) + 1);
    if (!templates || !fbx->objects)
        return false;
    mr_bytes values = root ? root->values : (mr_bytes){0};
    fbx->objects[0] =
        (mr_fbx_object){&fbx->file.root, .id = mr_fbx_take(&fbx->file, &values).whole};
    fbx->object_count = 1;
    for (const mr_fbx_record *record = list ? list->first_child : NULL; record;
         record = record->next)
        add_object(fbx, record, templates);
    static const int64_t usual_root = 0;
    for (int at = 0; at < 2; at++) {
        const int64_t *id = at ? &usual_root : &fbx->objects->id;
        if (mr_map_get(&fbx->by_id, id, sizeof *id) == MR_NONE)
            mr_map_put(fbx->import->scratch, &fbx->by_id, id, sizeof *id, 0);
    }
    return mr_import_has_memory(fbx->import);
}

static void warn_of_loose_end(const mr_fbx *fbx, const mr_fbx_record *record, mr_fbx_value end,
                              const mr_fbx_object *other)
{
    char id[96];
    mr_bytes name = short_name(fbx, end.text);
    if (end.kind == MR_FBX_TEXT)
        snprintf(id, sizeof id, "\"%.*s\"", (int)MR_MIN(name.size, 80), name.bytes);
    else
        snprintf(id, sizeof id, "%lld", (long long)end.whole);
    mr_warn(fbx->import->context, mr_place_at(fbx->import->model, record->location),
            "unresolved-reference",
            "%s \"%.*s\" is connected to the object %s, which the file lacks; export it again",
            class_names[other->kind], (int)MR_MIN(other->name.size, 80), other->name.bytes, id);
}

static void add_link(mr_fbx *fbx, const mr_fbx_record *record)
{
    mr_bytes values = record->values;
    mr_fbx_value how = mr_fbx_take(&fbx->file, &values), from = mr_fbx_take(&fbx->file, &values),
                 to = mr_fbx_take(&fbx->file, &values), property = mr_fbx_take(&fbx->file, &values);
    if (how.kind != MR_FBX_TEXT || !(mr_fbx_says(how.text, "OO") || mr_fbx_says(how.text, "OP")))
        return;
    mr_fbx_link link = {mr_fbx_object_for(fbx, from), mr_fbx_object_for(fbx, to),
                        property.kind == MR_FBX_TEXT ? property.text : (mr_bytes){0}};
    const mr_fbx_object *known = link.source ? link.source : link.destination;
    if (link.source && link.destination)
        fbx->links[fbx->link_count++] = link;
    else if (known && known->kind != MR_FBX_OTHER)
        warn_of_loose_end(fbx, record, link.source ? to : from, known);
}

static bool read_links(mr_fbx *fbx)
{
    const mr_fbx_record *list = mr_fbx_child(&fbx->file.root, "Connections");
    fbx->links = MR_NEW(fbx->import->scratch, mr_fbx_link, count_children(list));
    if (!fbx->links)
        return false;
    for (const mr_fbx_record *record = list ? list->first_child : NULL; record;
         record = record->next)
        add_link(fbx, record);
    for (int at = fbx->link_count - 1; at >= 0; at--) {
        mr_fbx_link *link = &fbx->links[at];
        link->next_source = link->destination->sources;
        link->next_destination = link->source->destinations;
        link->destination->sources = link->source->destinations = link;
    }
    return true;
}

/* What is in `usual_parent` from 7100 on lies among the objects before. */
static mr_fbx_object special_object(const mr_fbx *fbx, const mr_fbx_record *usual_parent,
                                    const char *name)
{
    const mr_fbx_record *record = mr_fbx_child(usual_parent, name);
    record = record ? record : mr_fbx_child(mr_fbx_child(&fbx->file.root, "Objects"), name);
    return (mr_fbx_object){record, .own = mr_fbx_properties_in(record)};
}

static void read_header(mr_fbx *fbx)
{
    enum { FIRST_WITH_NEW_TICKS = 1004, OLD_TICKS = 127 };
    const mr_fbx_file *file = &fbx->file;
    const mr_fbx_record *header = mr_fbx_child(&file->root, "FBXHeaderExtension");
    bool has_new_ticks =
        mr_fbx_number(file, mr_fbx_child(header, "FBXHeaderVersion"), 0) >= FIRST_WITH_NEW_TICKS &&
        mr_fbx_number(file, mr_fbx_child(mr_fbx_child(header, "OtherFlags"), "TCDefinition"),
                      OLD_TICKS) != OLD_TICKS;
    fbx->ticks_a_second = has_new_ticks ? 141120000 : 46186158000;
    fbx->settings = special_object(fbx, &file->root, "GlobalSettings");

    mr_fbx_object scene = special_object(fbx, header, "SceneInfo");
    mr_bytes creator = mr_fbx_text(file, mr_fbx_child(header, "Creator"));
    if (mr_bytes_start_with(creator, "Blender") ||
        mr_bytes_start_with(mr_fbx_text(file, mr_fbx_child(&file->root, "Creator")), "Blender"))
        fbx->exporter = MR_FBX_BY_BLENDER;
    else if (mr_fbx_says(mr_fbx_get(fbx, &scene, "Original|ApplicationName").text, "Maya"))
        fbx->exporter = MR_FBX_BY_MAYA;
    fbx->writes_principled = mr_bytes_start_with(creator, "Blender") &&
                             !mr_bytes_hold(creator, ") - 2.7") &&
                             !mr_bytes_hold(creator, ") - 2.6");
}

bool mr_fbx_read_document(mr_fbx *fbx)
{
    read_header(fbx);
    return read_objects(fbx) && read_links(fbx);
}

const mr_fbx_link *mr_fbx_find_link(const mr_fbx_link *link, mr_fbx_class kind,
                                    const char *subclass)
{
    while (link && (link->source->kind != kind ||
                    (subclass && !mr_fbx_says(link->source->subclass, subclass))))
        link = link->next_source;
    return link;
}

mr_fbx_object *mr_fbx_first_source(const mr_fbx_object *object, mr_fbx_class kind,
                                   const char *subclass)
{
    const mr_fbx_link *link = mr_fbx_find_link(object->sources, kind, subclass);
    return link ? link->source : NULL;
}

const char *mr_fbx_name(const mr_fbx *fbx, const mr_fbx_object *object)
{
    const char *name = mr_fbx_string(&fbx->file, object->name);
    return mr_import_name(fbx->import, object->record->location, name, strlen(name));
}

void mr_fbx_leave_out(const mr_fbx *fbx, const mr_fbx_object *object, const char *what,
                      const char *advice)
{
    mr_import_leaves_out(fbx->import, object->record->location, advice, "%s \"%.*s\"", what,
                         (int)MR_MIN(object->name.size, 200), object->name.bytes);
}
