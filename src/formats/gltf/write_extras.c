/* Extras of our own. Only what differs from a plain reading of the file is written. */
#include "formats/gltf/extras.h"
#include "formats/gltf/writer.h"
#include "model/words.h"

static void put_extra(mr_gltf_writer *self, json_t *item, const char *key, json_t *value)
{
    mr_put(&self->out, mr_make_way(&self->out, item, "extras/"), key, value);
}

/* A list, since Blender cuts a key off at 63 bytes, and keys may repeat. */
static void put_user_data(mr_gltf_writer *self, json_t *item, const char *key,
                          const mr_extras *extras)
{
    for (int index = 0; index < extras->user_data_count; index++) {
        const mr_datum *datum = &extras->user_data[index];
        json_t *values = json_array();
        for (const mr_datum_value *value = datum->values;
             value < datum->values + datum->value_count; value++)
            mr_json_append(&values, datum->kind == MR_DATUM_INTEGERS ? json_integer(value->integer)
                                    : datum->kind == MR_DATUM_FLOATS
                                        ? mr_json_float(value->number)
                                        : mr_json_text(value->string ? value->string : ""));
        json_t *entry = json_pack("{soso}", "key", mr_json_text(datum->key ? datum->key : ""),
                                  gl_datum_kinds[datum->kind], values);
        if (datum->encoding)
            mr_json_set(&entry, "encoding", mr_json_text(datum->encoding));
        mr_put_item(&self->out, mr_make_way(&self->out, item, "extras/"), key, entry);
    }
}

/* Empty where it only repeats the name of a modelling program's node. */
static const char *own_node_name(const marrow_model *model, const mr_mesh *mesh)
{
    const int bone = mesh->node == MR_NONE ? MR_NONE : model->mesh_nodes[mesh->node].bone;
    const bool repeats = bone == MR_NONE ? model->conventions.has_pbr_materials
                                         : mr_same(mesh->node_name, model->bones[bone].name);
    return repeats ? "" : mesh->node_name;
}

/* The same for equal keys, which it copies. */
static int number_for(mr_arena *arena, mr_map *numbers, const void *key, size_t size)
{
    int number = mr_map_get(numbers, key, size);
    const void *kept = number == MR_NONE ? mr_copy(arena, key, 1, size) : NULL;
    if (kept)
        mr_map_put(arena, numbers, kept, size, number = (int)numbers->count);
    return number;
}

int mr_gltf_number_extras(mr_gltf_writer *self, const mr_mesh *mesh)
{
    const char *name = own_node_name(self->model, mesh);
    const intptr_t extras[] = {
        number_for(self->job->arena, &self->node_names, name, strlen(name) + 1), mesh->priority,
        (intptr_t)mesh->extras.user_data,
        (intptr_t)self->model->shapes[mesh->shape].extras.user_data};
    return number_for(self->job->arena, &self->mesh_extras, extras, sizeof extras);
}

void mr_gltf_put_mesh_extras(mr_gltf_writer *self, json_t *item, const mr_mesh *mesh)
{
    if (*own_node_name(self->model, mesh))
        put_extra(self, item, GL_MESH_NODE, mr_json_text(mesh->node_name));
    if (mesh->priority)
        put_extra(self, item, GL_PRIORITY, json_integer(mesh->priority));
    put_user_data(self, item, GL_USER_DATA, &mesh->extras);
    put_user_data(self, item, GL_SHAPE_DATA, &self->model->shapes[mesh->shape].extras);
}

static bool plays_once(const mr_clip *clip)
{
    bool loops = !clip->counts_frames && !clip->plays_once;
    for (int part = 0; clip->counts_frames && part < MR_PART_COUNT; part++)
        loops |= clip->parts[part].is_present && clip->parts[part].loops;
    return !loops;
}

/* A clip that is readied for exchange has forgotten how it is played, so the original's tell. */
static void put_loops(mr_gltf_writer *self)
{
    const marrow_model *original = self->job->original;
    mr_map once = {0};
    for (int at = 0; at < original->clip_count; at++)
        if (plays_once(&original->clips[at]))
            mr_map_put_name(self->job->arena, &once, original->clips[at].name, at);
    json_t *animation = NULL;
    size_t at = 0;
    json_array_foreach(json_object_get(self->out.root, "animations"), at, animation) {
        const char *name = json_string_value(json_object_get(animation, "name"));
        if (name && mr_map_get_name(&once, name) != MR_NONE)
            put_extra(self, animation, GL_LOOPS, json_false());
    }
}

void mr_gltf_put_extras(mr_gltf_writer *self)
{
    const marrow_model *model = self->model;
    json_t *scene = mr_gltf_item_of(self, "scenes", 0);
    if (model->submodels->layer_id)
        put_extra(self, scene, GL_LAYER_ID, json_integer(model->submodels->layer_id));
    put_user_data(self, scene, GL_USER_DATA, &model->submodels->extras);
    for (int at = 0; at < self->node_bones; at++) {
        json_t *node = mr_gltf_item_of(self, "nodes", at);
        if (model->bones[at].billboard != MR_BILLBOARD_OFF)
            put_extra(self, node, GL_BILLBOARD,
                      json_string(mr_spell(mr_billboard_words, (int)model->bones[at].billboard)));
        put_user_data(self, node, GL_USER_DATA, &model->bones[at].extras);
    }
    for (int at = 0; at < model->material_count; at++) {
        json_t *material = mr_gltf_item_of(self, "materials", at);
        if (model->materials[at].layer !=
            (self->exchange.pbr_materials[at].alpha_mode == MR_ALPHA_BLEND))
            put_extra(self, material, GL_LAYER, json_integer(model->materials[at].layer));
        put_user_data(self, material, GL_USER_DATA, &model->materials[at].extras);
    }
    put_loops(self);
}
