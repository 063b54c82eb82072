/* A model, with its skeleton and meshes. */
#include "formats/cgfx/reader.h"

static void read_bone(mr_records bones, int index, int first)
{
    mr_record record = mr_record_at(bones, index);
    int parent = (int32_t)mr_u32(record, MR_BONE_PARENT_INDEX) == MR_NONE
                     ? MR_NONE
                     : first + mr_choice(record, MR_BONE_PARENT_INDEX, bones.count, "parent");
    mr_bone *bone = mr_add_bone(record.reader->model, mr_key_at(bones, index), parent);
    if (!bone)
        return;
    uint32_t flags = mr_u32(record, MR_BONE_FLAGS);
    bone->compensates_scale = flags & MR_BONE_COMPENSATES;
    bone->needed_for_rendering = flags & MR_BONE_NEEDED;
    bone->has_skinning_matrix = flags & MR_BONE_SKINS;
    bone->rest = mr_record_transform(record, MR_BONE_TRANSFORM);
    bone->billboard =
        mr_choice(record, MR_BONE_BILLBOARD, MR_BILLBOARD_Y_AXIAL_VIEWPOINT + 1, "billboard mode");
    bone->extras = mr_cgfx_read_extras(record, MR_BONE_USER_DATA);
}

/* Returns the inverse bind matrices, unless the rest pose gives the same. */
static const mat4s *read_skeleton(mr_record record, mr_submodel *submodel)
{
    marrow_model *model = record.reader->model;
    mr_expect_magic(record, MR_OBJECT_MAGIC, MR_MAGIC_MODEL_PART);
    submodel->skeletal = true;
    submodel->scaling_rule =
        mr_choice(record, MR_SKELETON_SCALING_RULE, MR_SCALING_SOFTIMAGE + 1, "scaling rule");
    /* Its flag for animated translation is ignored: released banners clear it, and still move. */
    mr_records bones = mr_dictionary(record, MR_SKELETON_BONES, "bone");
    mr_allow_bones(record, MR_SKELETON_BONES, bones.count);
    mat4s *binds = MR_NEW(model->arena, mat4s, bones.count);
    MR_EACH(at, bones) {
        read_bone(bones, at, submodel->bones.first);
        binds[at] = mr_record_matrix(mr_record_at(bones, at), MR_BONE_INVERSE_BIND_MATRIX);
    }
    return mr_unless_bound_at_rest(record.reader, binds);
}

static void read_mesh(mr_record record, const mr_submodel *submodel)
{
    mr_expect_magic(record, MR_OBJECT_MAGIC, MR_MAGIC_MODEL_PART);
    int shape = mr_choice(record, MR_MESH_SHAPE, submodel->shapes.count, "shape");
    int material = mr_choice(record, MR_MESH_MATERIAL, submodel->materials.count, "material");
    mr_mesh *mesh = mr_add_mesh(record.reader->model, submodel->shapes.first + shape,
                                submodel->materials.first + material);
    if (!mesh)
        return;
    mesh->visible = mr_u8(record, MR_MESH_VISIBLE);
    mesh->priority = mr_u8(record, MR_MESH_PRIORITY);
    mesh->node_name = mr_string(record, MR_MESH_NAME_OF_NODE);
    mesh->extras = mr_cgfx_read_extras(record, MR_OBJECT_USER_DATA);
    uint32_t node = mr_u16(record, MR_MESH_INDEX_OF_NODE);
    if (node == MR_NO_MESH_NODE || submodel->mesh_nodes.count == 0)
        return;
    mesh->node = submodel->mesh_nodes.first + mr_one_of(record, MR_MESH_INDEX_OF_NODE, node,
                                                        submodel->mesh_nodes.count, "mesh node");
    mesh->node_name = record.reader->model->mesh_nodes[mesh->node].name;
}

static const mr_map *read_groups(mr_records groups)
{
    mr_arena *arena = groups.slots.reader->model->arena;
    mr_map *paths = groups.count ? MR_NEW(arena, mr_map, 1) : NULL;
    MR_EACH(group, groups) {
        mr_records members =
            mr_dictionary(mr_record_at(groups, group), MR_GROUP_MEMBERS, "group member");
        MR_EACH(at, members)
            mr_map_put_name(arena, paths, mr_key_at(members, at), at);
    }
    return paths;
}

void mr_cgfx_read_model(mr_record record, const char *name)
{
    marrow_model *model = record.reader->model;
    mr_submodel *submodel = mr_add_submodel(model, name);
    if (!submodel || !mr_expect_magic(record, MR_OBJECT_MAGIC, MR_MAGIC_MODEL))
        return;
    submodel->extras = mr_cgfx_read_extras(record, MR_OBJECT_USER_DATA);
    submodel->branch_visible = mr_u32(record, MR_NODE_FLAGS) & MR_NODE_SHOWS_BRANCH;
    submodel->transform = mr_record_transform(record, MR_NODE_TRANSFORM);
    submodel->visible = mr_u32(record, MR_MODEL_FLAGS) & MR_MODEL_IS_VISIBLE;
    submodel->layer_id = (int32_t)mr_u32(record, MR_MODEL_LAYER_ID);
    submodel->animatable =
        read_groups(mr_dictionary(record, MR_NODE_ANIMATION_GROUPS, "animation group"));
    const mat4s *binds =
        mr_u32(record, MR_OBJECT_TYPE) & MR_TYPE_HAS_SKELETON
            ? read_skeleton(mr_required(record, MR_MODEL_SKELETON, "skeleton"), submodel)
            : NULL;

    mr_records materials = mr_dictionary(record, MR_MODEL_MATERIALS, "material");
    MR_EACH(at, materials) {
        const char *key = mr_key_at(materials, at);
        mr_cgfx_read_material(mr_record_at(materials, at), key);
    }
    mr_records shapes = mr_list(record, MR_MODEL_SHAPES, "shape");
    MR_EACH(at, shapes)
        mr_cgfx_read_shape(mr_record_at(shapes, at), binds);
    mr_records nodes = mr_dictionary(record, MR_MODEL_MESH_NODES, "mesh node");
    MR_EACH(at, nodes) {
        mr_mesh_node *node = mr_add_mesh_node(model, mr_key_at(nodes, at));
        if (node)
            node->visible = mr_u8(mr_record_at(nodes, at), MR_MESH_NODE_VISIBLE);
    }
    mr_records meshes = mr_list(record, MR_MODEL_MESHES, "mesh");
    MR_EACH(at, meshes)
        read_mesh(mr_record_at(meshes, at), submodel);
}
