/* Primitives, the nodes that hold them, and skins. */
#include "formats/gltf/writer.h"

static void put_attribute(mr_gltf_writer *self, json_t *attributes, const char *stem, int number,
                          int accessor)
{
    char key[32];
    snprintf(key, sizeof key, number < 0 ? "%s" : "%s_%d", stem, number);
    mr_put(&self->out, attributes, key, json_integer(accessor));
}

/* `scratch` holds four floats a vertex. */
static void put_surface(mr_gltf_writer *self, const mr_part *part, json_t *attributes,
                        float *scratch)
{
    int count = part->vertices.count;
    float *const *numbers = part->numbers;
    put_attribute(self, attributes, "POSITION", -1,
                  mr_gltf_put_floats(self, numbers[MR_POSITION], count, 3, GL_VERTICES, true));
    if (numbers[MR_NORMAL])
        put_attribute(self, attributes, "NORMAL", -1,
                      mr_gltf_put_floats(self, numbers[MR_NORMAL], count, 3, GL_VERTICES, false));
    if (numbers[MR_TANGENT]) {
        for (size_t at = 0; at < (size_t)count; at++) {
            memcpy(scratch + 4 * at, mr_tangent_at(part, at), sizeof(vec3s));
            scratch[4 * at + 3] = mr_is_left_handed(part, at) ? -1 : 1;
        }
        put_attribute(self, attributes, "TANGENT", -1,
                      mr_gltf_put_floats(self, scratch, count, 4, GL_VERTICES, false));
    }
    if (numbers[MR_VERTEX_COLOR]) {
        const float *colors = numbers[MR_VERTEX_COLOR];
        for (size_t at = 0; at < 4 * (size_t)count; at++)
            scratch[at] =
                at % 4 == 3 ? MR_CLAMP(colors[at], 0, 1) : mr_linear_from_displayed(colors[at]);
        put_attribute(self, attributes, "COLOR", 0,
                      mr_gltf_put_floats(self, scratch, count, 4, GL_VERTICES, false));
    }
    /* A gap repeats the set above it, which costs no bytes. */
    for (int place = MR_UV_PLACES - 1, accessor = MR_NONE; place >= 0; place--) {
        const float *uv = numbers[MR_UV0 + mr_uv_set_in_place(place)];
        for (size_t at = 0; uv && at < 2 * (size_t)count; at++)
            scratch[at] = at % 2 ? 1 - uv[at] : uv[at];
        accessor = uv ? mr_gltf_put_floats(self, scratch, count, 2, GL_VERTICES, false) : accessor;
        if (accessor != MR_NONE)
            put_attribute(self, attributes, "TEXCOORD", place, accessor);
    }
}

static void put_influences(mr_gltf_writer *self, const mr_part *part, json_t *attributes,
                           float *scratch)
{
    size_t room = (size_t)mr_influence_count(part), count = (size_t)part->vertices.count;
    uint16_t *joints = MR_NEW(self->job->arena, uint16_t, 4 * count);
    for (size_t first = 0; joints && first < room; first += 4) {
        for (size_t at = 0; at < 4 * count; at++) {
            size_t k = first + at % 4;
            joints[at] = (uint16_t)(k < room ? part->numbers[MR_BONE_INDEX][at / 4 * room + k] : 0);
            scratch[at] = k < room ? part->numbers[MR_BONE_WEIGHT][at / 4 * room + k] : 0;
        }
        put_attribute(self, attributes, "JOINTS", (int)first / 4,
                      mr_put_accessor(&self->out, joints, count, 4, GL_USHORT, GL_VERTICES, false));
        put_attribute(self, attributes, "WEIGHTS", (int)first / 4,
                      mr_gltf_put_floats(self, scratch, (int)count, 4, GL_VERTICES, false));
    }
    mr_release(self->job->arena, joints);
}

/* The largest 16-bit index means "restart" to some GPUs, so glTF forbids it. */
static int put_indices(mr_gltf_writer *self, const mr_part *part)
{
    size_t count = (size_t)part->index_count;
    uint16_t *narrow =
        part->vertices.count <= UINT16_MAX ? MR_NEW(self->job->arena, uint16_t, count) : NULL;
    for (size_t at = 0; narrow && at < count; at++)
        narrow[at] = (uint16_t)part->indices[at];
    int accessor = mr_put_accessor(&self->out, narrow ? (void *)narrow : part->indices, count, 1,
                                   narrow ? GL_USHORT : GL_UINT, GL_INDICES, false);
    mr_release(self->job->arena, narrow);
    return accessor;
}

static json_t *make_primitive(mr_gltf_writer *self, mr_piece *piece)
{
    mr_part *part = &piece->part;
    float *scratch = MR_NEW(self->job->arena, float, 4 * (size_t)part->vertices.count);
    if (!scratch)
        return NULL;
    json_t *attributes = json_object();
    put_surface(self, part, attributes, scratch);
    if (piece->skin != MR_NONE)
        put_influences(self, part, attributes, scratch);
    json_t *primitive = json_pack("{sosisisi}", "attributes", attributes, "indices",
                                  put_indices(self, part), "material", piece->material, "mode",
                                  part->corners == 3   ? GL_TRIANGLES
                                  : part->corners == 2 ? GL_LINES
                                                       : GL_POINTS);
    for (int at = 0; at < piece->mesh->choice_count; at++)
        mr_put_item(&self->out, mr_make_way(&self->out, primitive, GL_MATERIALS(variants)),
                    "mappings",
                    json_pack("{sis[i]}", "material", piece->mesh->choices[at].material, "variants",
                              piece->mesh->choices[at].variant));
    memset(scratch, 0, 4 * (size_t)part->vertices.count * sizeof *scratch);
    for (int at = 0; at < part->vertices.target_count; at++) {
        float *const *offsets = part->offsets[at];
        json_t *target = json_object();
        put_attribute(self, target, "POSITION", -1,
                      mr_gltf_put_floats(self,
                                         offsets[MR_POSITION] ? offsets[MR_POSITION] : scratch,
                                         part->vertices.count, 3, GL_VERTICES, true));
        if (offsets[MR_NORMAL] && part->numbers[MR_NORMAL])
            put_attribute(self, target, "NORMAL", -1,
                          mr_gltf_put_floats(self, offsets[MR_NORMAL], part->vertices.count, 3,
                                             GL_VERTICES, false));
        mr_put_item(&self->out, primitive, "targets", target);
    }
    mr_release(self->job->arena, scratch);
    mr_release_part(part);
    return primitive;
}

static void name_targets(mr_gltf_writer *self, json_t *mesh, const mr_vertices *vertices)
{
    bool has_names = false;
    for (int at = 0; at < vertices->target_count; at++)
        has_names |= vertices->targets[at].name != NULL;
    for (int at = 0; has_names && at < vertices->target_count; at++)
        mr_put_item(&self->out, mr_make_way(&self->out, mesh, "extras/"), "targetNames",
                    mr_json_text(vertices->targets[at].name ? vertices->targets[at].name : ""));
}

/* A bone's own node holds the first mesh that hangs from it; any other gets a child. So
 * does one that clips hide, or it would hide the bones below. */
static void add_holder(mr_gltf_writer *self, const mr_piece *piece, struct mr_mesh_holder *holder,
                       bool needs_child)
{
    bool is_instanced = holder->key[0] >= self->node_bones;
    int bone = is_instanced ? self->model->bones[holder->key[0]].parent : holder->key[0];
    const char *name = *piece->name ? piece->name : self->model->bones[bone].name;
    holder->node = bone;
    if (needs_child || holder->key[MR_SWITCH_IN_KEY] != MR_NONE ||
        json_object_get(mr_gltf_item_of(self, "nodes", bone), "mesh")) {
        holder->node = mr_put_item(
            &self->out, self->out.root, "nodes",
            json_pack("{so}", "name", mr_json_text(mr_format(self->job->arena, "%s_mesh", name))));
        mr_gltf_add_child(self, bone, holder->node);
    }
    holder->mesh = mr_put_item(&self->out, self->out.root, "meshes",
                               json_pack("{so}", "name", mr_json_text(name)));
    mr_put(&self->out, mr_gltf_item_of(self, "nodes", holder->node), "mesh",
           json_integer(holder->mesh));
    if (is_instanced)
        mr_gltf_put_instances(self, holder->node, holder->key[0]);
    if (piece->skin != MR_NONE)
        mr_put(&self->out, mr_gltf_item_of(self, "nodes", holder->node), "skin",
               json_integer(piece->skin));
    name_targets(self, mr_gltf_item_of(self, "meshes", holder->mesh),
                 self->model->shapes[piece->mesh->shape].vertices);
    mr_gltf_put_mesh_extras(self, mr_gltf_item_of(self, "meshes", holder->mesh), piece->mesh);
    if (holder->key[MR_SWITCH_IN_KEY] != MR_NONE)
        mr_gltf_put_switch(self, holder, holder->key[MR_SWITCH_IN_KEY]);
    if (piece->target_count == 0)
        return;
    holder->next_morphed = self->first_morphed[piece->morph_bone];
    self->first_morphed[piece->morph_bone] = holder;
    mr_put(
        &self->out, mr_gltf_item_of(self, "meshes", holder->mesh), "weights",
        mr_json_floats(self->model->weights + self->model->bones[piece->morph_bone].weights.first,
                       piece->target_count));
}

void mr_gltf_put_meshes(mr_gltf_writer *self)
{
    const marrow_model *model = self->model;
    mr_map bones_by_name = {0}, by_key = {0};
    bool can_hide = mr_has_invisible_bones(model);
    for (int at = 0; at < self->node_bones; at++)
        if (!self->exchange.is_joint[at])
            mr_map_put_name(model->arena, &bones_by_name, model->bones[at].name, at);
    for (int at = 0; at < self->exchange.piece_count && mr_export_is_sound(self->job); at++) {
        mr_piece *piece = &self->exchange.pieces[at];
        int bone =
            piece->skin == MR_NONE ? piece->bone : mr_map_get_name(&bones_by_name, piece->name);
        bool needs_child = bone == MR_NONE;
        const int hider = can_hide && piece->skin != MR_NONE && piece->mesh->node != MR_NONE
                              ? model->mesh_nodes[piece->mesh->node].bone
                              : MR_NONE;
        if (hider != MR_NONE && hider != bone) {
            bone = hider;
            needs_child = true;
        }
        if (mr_gltf_repeats_instance(self, bone))
            continue;
        struct mr_mesh_holder *holder = &self->holders[self->holder_count];
        *holder = (struct mr_mesh_holder){
            {bone == MR_NONE ? model->bone_order[0] : bone, piece->skin,
             piece->target_count ? piece->morph_bone : MR_NONE, piece->target_count,
             mr_is_switched(&self->exchange, piece->mesh) ? piece->mesh->node : MR_NONE,
             mr_gltf_number_extras(self, piece->mesh)}};
        int found = mr_map_get(&by_key, holder->key, sizeof holder->key);
        if (found == MR_NONE) {
            mr_map_put(model->arena, &by_key, holder->key, sizeof holder->key,
                       found = self->holder_count++);
            add_holder(self, piece, holder, needs_child);
        }
        self->primitives[at] = piece->same_as == MR_NONE
                                   ? make_primitive(self, piece)
                                   : json_incref(self->primitives[piece->same_as]);
        mr_put_item(&self->out, mr_gltf_item_of(self, "meshes", self->holders[found].mesh),
                    "primitives", self->primitives[at]);
    }
}

void mr_gltf_put_skin(mr_gltf_writer *self, mr_skin *skin)
{
    json_t *joints = json_array();
    for (int at = 0; at < skin->count; at++) {
        mr_json_append(&joints, json_integer(skin->joints[at]));
        for (int column = 0; column < 4; column++)
            skin->inverse_binds[at].raw[column][3] = column == 3;
    }
    mr_put_item(&self->out, self->out.root, "skins",
                json_pack("{sosi}", "joints", joints, "inverseBindMatrices",
                          mr_gltf_put_floats(self, (const float *)skin->inverse_binds, skin->count,
                                             16, GL_NO_TARGET, false)));
}
