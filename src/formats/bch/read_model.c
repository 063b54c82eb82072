/* A model, with its bones, mesh nodes and meshes. */
#include "base/names.h"
#include "formats/bch/reader.h"

typedef struct {
    mr_record record;
    mr_submodel *submodel;
    const mat4s *binds;
    mr_namer material_names;
    /* For each of the file's materials, one more than the index of the model's in each layer; 0
     * where no mesh has needed one. */
    int (*in_layer)[MR_BCH_LAYERS];
    int stored_materials;
} model_reader;

static size_t field_of(const model_reader *self, size_t field)
{
    return mr_bch_model_field(mr_bch_of(self->record)->has_culling_array, field);
}

/* ---- Bones, materials and nodes ---- */

static void read_bone(mr_records bones, int index, int first)
{
    mr_record record = mr_element_at(bones, index);
    uint32_t stored = mr_u16(record, MR_BCH_BONE_PARENT);
    int parent = stored == UINT16_MAX
                     ? MR_NONE
                     : first + mr_one_of(record, MR_BCH_BONE_PARENT, stored, bones.count, "parent");
    mr_bone *bone = mr_add_bone(record.reader->model, mr_string(record, MR_BCH_BONE_NAME), parent);
    if (!bone)
        return;
    uint32_t flags = mr_u32(record, MR_BCH_BONE_FLAGS),
             billboard = flags >> MR_BCH_BILLBOARD_SHIFT & MR_BCH_BILLBOARD_MASK;
    bone->compensates_scale = flags & MR_BCH_BONE_COMPENSATES;
    bone->billboard = billboard - (billboard > MR_BILLBOARD_WORLD);
    bone->rest = mr_record_transform(record, MR_BCH_BONE_TRANSFORM);
    bone->extras = mr_bch_read_extras(record, MR_BCH_BONE_METADATA);
}

/* A bone that is scaled to nothing has no inverse, which matters only to a smooth skin. */
static mat4s bind_of(mr_record bone)
{
    return mr_bch_are_finite(bone, MR_BCH_BONE_INVERSE_BIND_MATRIX, MR_MATRIX_COMPONENTS)
               ? mr_record_matrix(bone, MR_BCH_BONE_INVERSE_BIND_MATRIX)
               : (mat4s){{{NAN}}};
}

static void read_skeleton(model_reader *self)
{
    size_t field = field_of(self, MR_BCH_MODEL_BONES);
    mr_records bones = mr_array(self->record, field, MR_BCH_BONE_SIZE, "bone");
    mr_allow_bones(self->record, field, bones.count);
    mat4s *binds = MR_NEW(self->record.reader->model->arena, mat4s, bones.count);
    MR_EACH(at, bones) {
        read_bone(bones, at, self->submodel->bones.first);
        binds[at] = bind_of(mr_element_at(bones, at));
    }
    self->binds = mr_unless_bound_at_rest(self->record.reader, binds);
}

static void read_materials(model_reader *self)
{
    int version = mr_bch_of(self->record)->version;
    mr_records materials =
        mr_array(self->record, MR_BCH_MODEL_MATERIALS,
                 mr_bch_material_field(version, MR_BCH_MATERIAL_SIZE), "material");
    self->stored_materials = materials.count;
    self->in_layer = mr_alloc(self->record.reader->model->arena, (size_t)materials.count,
                              sizeof *self->in_layer);
    MR_EACH(at, materials) {
        mr_record record = mr_element_at(materials, at);
        const char *name = mr_string(record, mr_bch_material_field(version, MR_BCH_MATERIAL_NAME));
        mr_bch_read_material(record, name);
        /* Copies for other layers must not take it. */
        mr_unique_name(&self->material_names, name);
    }
}

/* Other formats know a node only by its name, so one that has none is given one. */
static void read_nodes(const model_reader *self)
{
    marrow_model *model = self->record.reader->model;
    size_t field = field_of(self, MR_BCH_MODEL_NODE_COUNT);
    mr_bch_bits shown = mr_bch_read_bits(self->record, field_of(self, MR_BCH_MODEL_NODE_BITS));
    mr_record tree = mr_optional(self->record, field_of(self, MR_BCH_MODEL_NODE_TREE), "name tree");
    uint32_t named = tree.kind ? mr_u32(self->record, field) : 0;
    int count = mr_one_of(self->record, field, MR_MAX(named, (uint32_t)shown.count),
                          MR_BCH_NO_MESH_NODE + 1, "a count of mesh nodes of");
    for (int at = 0; at < count && mr_is_sound(self->record.reader); at++) {
        const char *name = mr_bch_key_at(tree, at);
        name = *name ? name : mr_format(model->arena, "node%d", at);
        mr_mesh_node *node = name ? mr_add_mesh_node(model, name) : NULL;
        if (node)
            node->visible = at >= shown.count || mr_bch_bit(shown, at);
    }
}

/* ---- Meshes ---- */

static int copy_for_layer(model_reader *self, mr_record mesh, int original, int layer)
{
    marrow_model *model = mesh.reader->model;
    const char *name = model->materials[original].name;
    const char *wanted = mr_format(model->arena, "%s_layer%d", name, layer);
    mr_material *copy = wanted ? mr_add_material(model, wanted) : NULL;
    if (!copy)
        return original;
    *copy = model->materials[original];
    copy->name = mr_unique_name(&self->material_names, wanted);
    copy->original = name;
    mr_record_warn(mesh, MR_BCH_MESH_LAYER, "bch-layers",
                   "draws material \"%.150s\" in another layer than an earlier mesh, so it gets a "
                   "copy, \"%.150s\"; to change that material, change both",
                   name, copy->name);
    return model->material_count - 1;
}

/* Here the layer is the mesh's, and in the model it is the material's. */
static int material_of(model_reader *self, mr_record mesh)
{
    int stored = mr_one_of(mesh, MR_BCH_MESH_MATERIAL, mr_u16(mesh, MR_BCH_MESH_MATERIAL),
                           self->stored_materials, "material");
    int layer = mr_u8(mesh, MR_BCH_MESH_LAYER) % MR_BCH_LAYERS;
    if (!mr_is_sound(mesh.reader))
        return MR_NONE;
    mr_material **materials = &mesh.reader->model->materials;
    int original = self->submodel->materials.first + stored, *in_layer = self->in_layer[stored];
    if (!in_layer[layer]) {
        bool is_used = in_layer[(*materials)[original].layer];
        int index = is_used ? copy_for_layer(self, mesh, original, layer) : original;
        (*materials)[index].layer = layer;
        in_layer[layer] = index + 1;
    }
    return in_layer[layer] - 1;
}

bool mr_bch_is_silhouette(mr_record mesh)
{
    return (mr_u8(mesh, MR_BCH_MESH_FLAGS) & MR_BCH_MESH_TYPE_MASK) == MR_BCH_MESH_IS_SILHOUETTE &&
           !mr_bch_has_false_silhouettes(mr_bch_of(mesh)->version);
}

static void read_mesh(model_reader *self, mr_record record, mr_record culling)
{
    marrow_model *model = record.reader->model;
    if (mr_bch_is_silhouette(record)) {
        mr_record_unread(record, MR_BCH_MESH_FLAGS, "a silhouette for its geometry");
        return;
    }
    int material = material_of(self, record);
    mr_bch_read_shape(record, culling, self->binds);
    mr_mesh *mesh =
        mr_is_sound(record.reader) ? mr_add_mesh(model, model->shape_count - 1, material) : NULL;
    if (!mesh)
        return;
    mesh->priority = mr_u8(record, MR_BCH_MESH_PRIORITY);
    mesh->extras = mr_bch_read_mesh_extras(record, MR_BCH_MESH_METADATA,
                                           &model->shapes[mesh->shape].stored_box);
    int node = mr_u16(record, MR_BCH_MESH_NODE);
    if (node < self->submodel->mesh_nodes.count) {
        mesh->node = self->submodel->mesh_nodes.first + node;
        mesh->node_name = model->mesh_nodes[mesh->node].name;
    }
}

static mr_records layer_of(const model_reader *self, size_t layer)
{
    size_t field = MR_BCH_MODEL_LAYERS + layer * MR_BCH_LAYER_SIZE;
    mr_record first = mr_optional(self->record, field + MR_BCH_LAYER_FIRST, "mesh"),
              end = mr_optional(self->record, field + MR_BCH_LAYER_END, "mesh");
    size_t size = first.kind && end.at > first.at ? end.at - first.at : 0;
    return mr_counted(first, (uint32_t)(size / MR_BCH_MESH_SIZE), MR_BCH_MESH_SIZE);
}

/* Where a layer's meshes are not neighbours, SPICA writes copies for the layer and leaves the
 * originals without vertices. */
static bool has_moved_to_layers(const model_reader *self, mr_records meshes)
{
    bool lacks_vertices = false;
    MR_EACH(at, meshes)
        lacks_vertices |= !mr_bch_has_vertices(mr_element_at(meshes, at));
    int count = 0;
    for (size_t layer = 0; lacks_vertices && layer < MR_BCH_LAYERS; layer++)
        count += layer_of(self, layer).count;
    return lacks_vertices && count >= meshes.count;
}

static void read_meshes(model_reader *self)
{
    mr_records listed = mr_array(self->record, MR_BCH_MODEL_MESHES, MR_BCH_MESH_SIZE, "mesh");
    mr_records culling = {{self->record.reader}};
    if (mr_bch_of(self->record)->has_culling_array)
        culling = mr_array(self->record, MR_BCH_MODEL_CULLING, MR_BCH_CULLING_SIZE, "culling data");
    const bool is_by_layer = has_moved_to_layers(self, listed);
    int index = 0;
    for (size_t layer = 0; layer < (is_by_layer ? MR_BCH_LAYERS : 1); layer++) {
        mr_records meshes = is_by_layer ? layer_of(self, layer) : listed;
        MR_EACH(at, meshes) {
            read_mesh(self, mr_element_at(meshes, at),
                      index < culling.count ? mr_element_at(culling, index) : (mr_record){0});
            index++;
        }
    }
}

static void mark_skinning_bones(marrow_model *model, mr_range shapes)
{
    for (int index = shapes.first; index < shapes.first + shapes.count; index++) {
        const mr_shape *shape = &model->shapes[index];
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            for (int at = 0; set->skinning == MR_SKIN_SMOOTH && at < set->bone_count; at++)
                model->bones[set->bones[at]].has_skinning_matrix = true;
    }
}

void mr_bch_read_model(mr_record record, const char *name)
{
    marrow_model *model = record.reader->model;
    model_reader self = {record, mr_add_submodel(model, name), .material_names = {model->arena}};
    if (!self.submodel)
        return;
    self.submodel->extras = mr_bch_read_extras(record, field_of(&self, MR_BCH_MODEL_METADATA));
    self.submodel->scaling_rule =
        mr_bch_choice(record, MR_BCH_MODEL_SCALING_RULE, MR_SCALING_SOFTIMAGE + 1, "scaling rule");
    const mat4s matrix = mr_record_matrix(record, MR_BCH_MODEL_MATRIX);
    if (!mr_transform_from_matrix(&matrix, &self.submodel->transform))
        mr_record_warn(record, MR_BCH_MODEL_MATRIX, "dropped-shear",
                       "\"%.200s\" has a matrix that shears, and the shear is left out; keep the "
                       "original file",
                       name);
    read_skeleton(&self);
    read_materials(&self);
    read_nodes(&self);
    read_meshes(&self);
    if (mr_is_sound(record.reader))
        mark_skinning_bones(model, self.submodel->shapes);
    mr_release(model->arena, self.in_layer);
    mr_map_release(model->arena, &self.material_names.taken);
}
