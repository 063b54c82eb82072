/* The file's frame: recognising it, parsing it, and the order in which its parts are read. */
#include "base/path.h"
#include "formats/dae/dae.h"
#include "formats/dae/reader.h"
#include "formats/xml/decoder.h"

typedef enum { IS_NOT, MAY_BE, IS } verdict;

/* By the name of its first element, which comments may push past the head. */
static verdict judge(const mr_input *input)
{
    char head[sizeof input->head + 1] = "", *end = head;
    for (size_t at = 0; at < input->head_size; at++) /* Without its zeros, UTF-16 reads as ASCII. */
        if (input->head[at])
            *end++ = (char)input->head[at];
    if (!mr_looks_like_xml(input))
        return IS_NOT;
    const char *tag = strchr(head, '<');
    while (tag && (tag[1] == '?' || tag[1] == '!')) {
        tag = strstr(tag, mr_starts_with(tag, "<!--") ? "-->" : ">");
        tag = tag ? strchr(tag, '<') : NULL;
    }
    if (!tag)
        return MAY_BE;
    const char *stop = tag + strcspn(tag, " \t\r\n/>"), *name = stop;
    while (name[-1] != '<' && name[-1] != ':')
        name--;
    return mr_starts_with(name, "COLLADA") ? IS : *stop ? IS_NOT : MAY_BE;
}

static bool recognise(const mr_input *input)
{
    verdict found = judge(input);
    return found == IS ||
           (found == MAY_BE && mr_same_ignoring_case(mr_path_extension(input->path), ".dae"));
}

static unsigned probe(mr_input *input)
{
    return judge(input) == IS ? MARROW_HOLDS_MODELS : 0;
}

static bool is_foreign(mr_element *element)
{
    return mr_dae_is(element, "extra") ||
           (mr_starts_with(element->name, "profile_") && !mr_dae_is(element, "profile_COMMON")) ||
           (mr_dae_is(element, "technique") && mr_find_attribute(element, "profile"));
}

static mr_content_kind content_of(const mr_element *element)
{
    static const char *const lists[] = {
        "float_array",      "int_array", "matrix", "translate", "rotate", "scale",
        "lookat",           "skew",      "color",  "float3",    "float4", "border_color",
        "bind_shape_matrix"};
    if (mr_dae_is(element, "p") || mr_dae_is(element, "h") || mr_dae_is(element, "v"))
        return MR_CONTENT_OPTIONAL_INDICES;
    if (mr_dae_is(element, "vcount"))
        return MR_CONTENT_INDICES;
    for (int at = 0; at < MR_COUNT(lists); at++)
        if (mr_dae_is(element, lists[at]))
            return MR_CONTENT_FLOATS;
    return MR_CONTENT_TEXT;
}

/* White space around an id or a number means nothing, but a name stays as it is. */
static void trim_attributes(mr_dae_reader *self, mr_element *element)
{
    for (int at = 0; at < element->attribute_count; at++) {
        mr_xml_attribute *own = &element->attributes[at];
        size_t length = 0;
        const char *first = mr_trim(own->value, &length);
        first = first[length] ? mr_copy_text(self->scratch, first, length) : first;
        own->value = first && !mr_same(own->name, "name") && !mr_dae_is(element, "original")
                         ? first
                         : own->value;
    }
}

static bool on_opened(void *user, mr_element *element)
{
    mr_dae_reader *self = user;
    const char *colon = strchr(element->name, ':');
    element->name = colon ? colon + 1 : element->name;
    if (!element->parent && !mr_dae_is(element, "COLLADA")) {
        mr_error(self->context, mr_dae_at(self, element), "wrong-root",
                 "this XML is a <%s>, not a <COLLADA>; check that it is the right file",
                 element->name);
        return false;
    }
    self->foreign_depth += self->foreign_depth || is_foreign(element);
    if (!self->foreign_depth && element->parent && !mr_dae_is(element->parent, "COLLADA"))
        element->content.kind = content_of(element);
    trim_attributes(self, element);
    return mr_dae_index(self, element);
}

/* Exporters differ in what their colours and transparencies mean, and only say who they are. */
static void read_authors(mr_dae_reader *self, const mr_element *asset)
{
    MR_DAE_EACH(contributor, self, asset, "contributor") {
        const char *tool = mr_dae_text(mr_dae_child(self, contributor, "authoring_tool"));
        self->is_from_blender |= strstr(tool, "Blender") != NULL;
        const char *blender = strstr(tool, "Blender ");
        self->is_from_later_blender |=
            blender && blender[8] >= '2' && blender[8] <= '9' && strcmp(blender + 8, "2.8") >= 0;
        self->counts_transparency_from_zero |= strstr(tool, "FBX COLLADA exporter") ||
                                               mr_starts_with(tool, "Google SketchUp 5") ||
                                               mr_starts_with(tool, "Google SketchUp 6");
    }
}

static vec3s angles_that_stand_up(mr_dae_reader *self, const mr_element *asset)
{
    static const char *const axes[] = {"X_UP", "Y_UP", "Z_UP", NULL};
    mr_element *axis = mr_dae_child(self, asset, "up_axis");
    int up = mr_dae_choice(self, axis, mr_dae_text(axis), axes, 1);
    return mr_vec3(up == 2 ? -GLM_PI_2f : 0, 0, up == 0 ? GLM_PI_2f : 0);
}

static float meters_of(mr_dae_reader *self, mr_element *unit)
{
    float meters = 1;
    if (*mr_dae_attribute(unit, "meter"))
        mr_parse_one_float(&self->parser, unit->line, "meter", mr_dae_attribute(unit, "meter"),
                           &meters);
    return meters;
}

static void warn_of_inner_assets(mr_dae_reader *self, const mr_element *asset)
{
    const char *up = mr_dae_text(mr_dae_child(self, asset, "up_axis"));
    float meters = 0;
    for (int at = 0; at < self->entry_count; at++) {
        mr_element *own = self->entries[at].element;
        if (!mr_same(self->entries[at].kind, MR_DAE_TAG) || own->parent == asset ||
            !mr_dae_is(own->parent, "asset") ||
            !(mr_dae_is(own, "unit") || mr_dae_is(own, "up_axis")))
            continue;
        meters = meters != 0 ? meters : meters_of(self, mr_dae_child(self, asset, "unit"));
        if (mr_dae_is(own, "unit") ? meters_of(self, own) != meters
                                   : !mr_same(mr_dae_text(own), *up ? up : "Y_UP"))
            mr_import_leaves_out(&self->import, mr_dae_line(own),
                                 "export with one unit and one up axis for the whole file",
                                 "the <%s> of a single <%s>", own->name, own->parent->parent->name);
    }
}

static mr_element *choose_scene(mr_dae_reader *self)
{
    mr_element *asked = mr_dae_child(self, self->root, "scene"),
               *chosen = mr_dae_follow(self, mr_dae_child(self, asked, "instance_visual_scene"),
                                       "url", "visual_scene");
    MR_DAE_EACH(library, self, self->root, "library_visual_scenes") {
        MR_DAE_EACH(scene, self, library, "visual_scene") {
            chosen = chosen ? chosen : scene;
            if (scene != chosen && mr_dae_child(self, scene, "node"))
                mr_warn(self->context, mr_dae_at(self, scene), "dropped-scenes",
                        "only scene \"%.200s\" is read, and not \"%.200s\"; export each scene as "
                        "a file of its own",
                        mr_dae_label(chosen), mr_dae_label(scene));
        }
    }
    return chosen;
}

static bool is_known(const mr_element *element)
{
    static const char *const parts[] = {
        "animation_clips", "animations", "cameras",   "controllers", "effects",      "geometries",
        "images",          "lights",     "materials", "nodes",       "visual_scenes"};
    for (int at = 0; mr_starts_with(element->name, "library_") && at < MR_COUNT(parts); at++)
        if (mr_same(element->name + strlen("library_"), parts[at]))
            return true;
    return mr_dae_is(element, "scene");
}

/* Many exporters write a physics scene that holds nothing but gravity. */
static bool holds_only_settings(const mr_element *library)
{
    for (const mr_element *scene = library->first_child; scene; scene = scene->next)
        for (const mr_element *part = scene->first_child; part; part = part->next)
            if (mr_starts_with(part->name, "instance_"))
                return false;
    return mr_dae_is(library, "library_physics_scenes");
}

static void warn_of_unplaced(mr_dae_reader *self, const char *libraries, const char *kind)
{
    MR_DAE_EACH(library, self, self->root, libraries) {
        MR_DAE_EACH(item, self, library, kind) {
            if (!mr_dae_facts_of(self, item)->was_read)
                mr_import_leaves_out(
                    &self->import, mr_dae_line(item), "place it in the scene, or remove it",
                    "%s \"%.200s\", which no node of the scene uses,", kind, mr_dae_label(item));
        }
    }
}

static bool read_tree(mr_dae_reader *self)
{
    mr_dae_sort_index(self);
    const mr_element *asset = mr_dae_child(self, self->root, "asset");
    read_authors(self, asset);
    vec3s root_angles = angles_that_stand_up(self, asset);
    warn_of_inner_assets(self, asset);
    for (mr_element *part = self->root->first_child; part; part = part->next)
        if (!is_known(part) && !holds_only_settings(part))
            mr_dae_pass_over(self, part);
    mr_dae_read_materials(self);
    mr_dae_spare_images(self);
    mr_element *scene = choose_scene(self);
    if (!mr_dae_place_nodes(self, scene))
        return false;
    /* Whether a node needs a second bone depends on how it moves. */
    mr_dae_read_channels(self);
    mr_dae_plan_clips(self);
    mr_dae_survey_transforms(self);
    if (!mr_dae_goes_on(self) || !mr_dae_make_bones(self, scene, root_angles))
        return false;
    mr_dae_read_attachments(self);
    mr_dae_make_clips(self);
    if (!mr_dae_goes_on(self))
        return false;
    warn_of_unplaced(self, "library_geometries", "geometry");
    warn_of_unplaced(self, "library_controllers", "controller");
    return true;
}

static mr_xml_verdict on_closed(void *user, mr_element *element)
{
    mr_dae_reader *self = user;
    self->foreign_depth -= self->foreign_depth > 0;
    mr_dae_facts_of(self, element)->last = self->element_count - 1;
    if (element->parent)
        return MR_XML_KEEP;
    self->root = element;
    return read_tree(self) ? MR_XML_KEEP : MR_XML_STOP;
}

static bool read_file(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_dae_reader self = {.context = input->context, .model = model};
    if (!mr_begin_import(&self.import, input->context, model))
        return false;
    self.scratch = self.import.scratch;
    self.parser = (mr_content_parser){input->context, self.scratch, {input->path, 1}};
    mr_xml_handler handler = {&self, on_opened, on_closed};
    return mr_finish_import(&self.import, mr_parse_xml(input, &self.parser, &handler));
}

const mr_codec mr_dae_codec = {recognise, probe, read_file};
