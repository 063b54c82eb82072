/* Extras of our own. People edit them, so a wrong one is left out with a warning. Each is taken out
 * of the JSON as it is read, and what remains there is another program's. */
#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"
#include "formats/gltf/format.h"
#include "model/words.h"

enum { SCENE = 1, NODE = 2, MESH = 4, MATERIAL = 8, ANIMATION = 16 };

static const struct {
    const char *key, *owner;
    unsigned owners;
} known[] = {
    {GL_BILLBOARD, "a node, which is Blender's object or bone", NODE},
    {GL_HIDDEN, "a node, which is Blender's object", NODE},
    {GL_LAYER, "a material", MATERIAL},
    {GL_LAYER_ID, "the scene", SCENE},
    {GL_LOOPS, "an animation, which is Blender's action", ANIMATION},
    {GL_MESH_NODE, "a mesh, which is Blender's object data", MESH},
    {GL_PRIORITY, "a mesh, which is Blender's object data", MESH},
    {GL_SHAPE_DATA, "a mesh, which is Blender's object data", MESH},
    {GL_USER_DATA, "the scene, a node, a mesh or a material", SCENE | NODE | MESH | MATERIAL},
};

/* The extras of one item. */
typedef struct {
    mr_gltf *gltf;
    mr_value extras;
    const char *name;
} reader;

static void warn(const reader *self, const mr_value *value, const char *key, const char *fault,
                 const char *detail)
{
    mr_warn(self->gltf->context, mr_place_of(self->gltf, value), "bad-extras",
            "the custom property %.100s of \"%.200s\" is left out: %s %s", key, self->name, fault,
            detail);
}

static void expect(const reader *self, const char *key, const char *expected)
{
    const mr_value value = mr_json_member(&self->extras, key);
    warn(self, &value, key, "make it", expected);
}

static void check_key(const reader *self, const char *key, unsigned owner)
{
    const mr_value value = mr_json_member(&self->extras, key);
    mr_suggestion nearest = {.word = key};
    for (int at = 0; at < MR_COUNT(known); at++) {
        mr_suggest(&nearest, known[at].key);
        if (!mr_same(known[at].key, key))
            continue;
        if (!(known[at].owners & owner))
            warn(self, &value, key, "move it to", known[at].owner);
        return;
    }
    warn(self, &value, key, "Marrow knows no such name;",
         mr_advise(&nearest, "a later version may").text);
}

/* False if the item has none of ours, which it finds out quickly. */
static bool begin(reader *self, const char *collection, int index, unsigned owner)
{
    json_t *item =
               json_array_get(json_object_get(self->gltf->root.json, collection), (size_t)index),
           *unused = NULL;
    const char *key = NULL;
    self->extras.json = NULL;
    json_object_foreach(json_object_get(item, "extras"), key, unused) {
        if (!mr_starts_with(key, GL_OURS))
            continue;
        if (!self->extras.json) {
            const mr_value entry = mr_gltf_entry(self->gltf, collection, index);
            self->extras = mr_json_member(&entry, "extras");
            self->name = mr_name_of(self->gltf, &entry, "number ", index);
        }
        check_key(self, key, owner);
    }
    return self->extras.json != NULL;
}

static void end(const reader *self)
{
    const char *key = NULL;
    json_t *unused = NULL;
    void *next = NULL;
    json_object_foreach_safe(self->extras.json, next, key, unused)
    {
        if (mr_starts_with(key, GL_OURS))
            json_object_del(self->extras.json, key);
    }
}

static bool is_whole(json_t *json, int least, int most)
{
    const double number = json_number_value(json);
    return json_is_number(json) && number >= least && number <= most && number == floor(number);
}

/* These leave `value` alone unless the key is there and right. */

static void read_whole(const reader *self, const char *key, int least, int most, int *value)
{
    json_t *json = json_object_get(self->extras.json, key);
    char expected[80];
    snprintf(expected, sizeof expected, "a whole number from %d to %d", least, most);
    if (is_whole(json, least, most))
        *value = (int)json_number_value(json);
    else if (json)
        expect(self, key, expected);
}

/* Blender turns true and false into 1 and 0. */
static void read_flag(const reader *self, const char *key, bool *value)
{
    json_t *json = json_object_get(self->extras.json, key);
    if (json_is_boolean(json) || is_whole(json, 0, 1))
        *value = json_is_true(json) || json_number_value(json) == 1;
    else if (json)
        expect(self, key, "true or false, or 1 or 0");
}

static void read_billboard(const reader *self, mr_billboard *value)
{
    json_t *json = json_object_get(self->extras.json, GL_BILLBOARD);
    const mr_word *word =
        json_is_string(json) ? mr_find_word(mr_billboard_words, json_string_value(json)) : NULL;
    if (word) {
        *value = (mr_billboard)word->value;
    } else if (json) {
        mr_advice modes = {""};
        for (int mode = MR_BILLBOARD_OFF; mode <= MR_BILLBOARD_Y_AXIAL_VIEWPOINT; mode++)
            mr_add_to_list(&modes, mr_spell(mr_billboard_words, mode));
        const mr_value given = mr_json_member(&self->extras, GL_BILLBOARD);
        warn(self, &given, GL_BILLBOARD, "make it one of", modes.text);
    }
}

/* NULL unless it is a string. */
static const char *copy_text(const reader *self, json_t *json)
{
    return json_is_string(json) ? mr_copy_string(self->gltf->arena, json_string_value(json)) : NULL;
}

static bool read_datum_value(const reader *self, json_t *json, mr_datum_kind kind,
                             mr_datum_value *value)
{
    if (kind == MR_DATUM_STRINGS)
        return (value->string = copy_text(self, json)) != NULL;
    if (kind == MR_DATUM_INTEGERS
            ? !is_whole(json, INT32_MIN, INT32_MAX)
            : !json_is_number(json) || !mr_fits_float(json_number_value(json)))
        return false;
    if (kind == MR_DATUM_INTEGERS)
        value->integer = (int)json_number_value(json);
    else
        value->number = (float)json_number_value(json);
    return true;
}

static bool read_datum(const reader *self, json_t *entry, mr_datum *datum)
{
    *datum = (mr_datum){copy_text(self, json_object_get(entry, "key")),
                        .encoding = copy_text(self, json_object_get(entry, "encoding"))};
    while (datum->kind < MR_DATUM_STRINGS && !json_object_get(entry, gl_datum_kinds[datum->kind]))
        datum->kind++;
    json_t *values = json_object_get(entry, gl_datum_kinds[datum->kind]);
    if (!datum->key || !json_is_array(values) ||
        json_object_size(entry) != (datum->encoding ? 3 : 2))
        return false;
    datum->values = MR_NEW(self->gltf->arena, mr_datum_value, json_array_size(values));
    for (; datum->values && datum->value_count < (int)json_array_size(values); datum->value_count++)
        if (!read_datum_value(self, json_array_get(values, (size_t)datum->value_count), datum->kind,
                              &datum->values[datum->value_count]))
            return false;
    return datum->values != NULL;
}

static void read_user_data(const reader *self, const char *key, mr_extras *extras)
{
    const mr_value list = mr_json_member(&self->extras, key);
    if (list.json && !json_is_array(list.json))
        expect(self, key, "a list such as [{\"key\": \"speed\", \"floats\": [1.5]}]");
    for (int at = 0; at < mr_length(&list) && mr_gltf_is_sound(self->gltf); at++) {
        const mr_value entry = mr_item(&list, at);
        mr_datum datum;
        char label[60];
        snprintf(label, sizeof label, "%s[%d]", key, at);
        if (!read_datum(self, entry.json, &datum))
            warn(self, &entry, label, "give it",
                 "a \"key\" and one list: \"integers\" of 32 bits, \"floats\" or \"strings\"");
        else if (MR_APPEND(self->gltf->arena, extras->user_data, extras->user_data_count))
            extras->user_data[extras->user_data_count - 1] = datum;
    }
}

/* KHR_node_visibility prevails, where it is still there. */
static void read_node(reader *self, int index, mr_bone *bone)
{
    if (!begin(self, "nodes", index, NODE))
        return;
    const mr_value node = mr_gltf_entry(self->gltf, "nodes", index);
    read_billboard(self, &bone->billboard);
    if (!mr_descendant(&node, GL_VISIBILITY "/visible").json)
        read_flag(self, GL_HIDDEN, &bone->is_invisible);
    read_user_data(self, GL_USER_DATA, &bone->extras);
    end(self);
}

mr_mesh_extras mr_read_mesh_extras(mr_gltf *gltf, int index)
{
    reader self = {gltf};
    mr_mesh_extras extras = {0};
    if (!begin(&self, "meshes", index, MESH))
        return extras;
    json_t *name = json_object_get(self.extras.json, GL_MESH_NODE);
    extras.node_name = copy_text(&self, name);
    if (name && !json_is_string(name))
        expect(&self, GL_MESH_NODE, "a name");
    read_whole(&self, GL_PRIORITY, 0, UINT8_MAX, &extras.priority);
    read_user_data(&self, GL_USER_DATA, &extras.of_mesh);
    read_user_data(&self, GL_SHAPE_DATA, &extras.of_shape);
    end(&self);
    return extras;
}

void mr_gltf_read_extras(mr_gltf *gltf)
{
    marrow_model *model = gltf->model;
    reader self = {gltf};
    const int scene = mr_link(gltf, &gltf->root, "scene", "scenes");
    if (begin(&self, "scenes", MR_MAX(scene, 0), SCENE)) {
        read_whole(&self, GL_LAYER_ID, INT32_MIN, INT32_MAX, &model->submodels->layer_id);
        read_user_data(&self, GL_USER_DATA, &model->submodels->extras);
        end(&self);
    }
    for (int at = 0, count = mr_count_of(gltf, "nodes"); at < count; at++)
        if (gltf->bone_of_node[at] != MR_NONE)
            read_node(&self, at, &model->bones[gltf->bone_of_node[at]]);
    for (int at = 0; at < model->material_count; at++) {
        if (!begin(&self, "materials", at, MATERIAL))
            continue;
        read_whole(&self, GL_LAYER, 0, 3, &model->materials[at].layer);
        read_user_data(&self, GL_USER_DATA, &model->materials[at].extras);
        end(&self);
    }
    for (int at = 0; at < model->clip_count; at++) {
        bool loops = true;
        if (!begin(&self, "animations", at, ANIMATION))
            continue;
        read_flag(&self, GL_LOOPS, &loops);
        model->clips[at].plays_once = !loops;
        end(&self);
    }
}
