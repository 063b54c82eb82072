/* A model, with its skeleton and meshes. */
#include "formats/cgfx/writer.h"

static uint32_t flags_of(const mr_bone *bone)
{
    enum { ALL_THREE = MR_BONE_IS_UNMOVED | MR_BONE_IS_UNTURNED | MR_BONE_IS_UNSCALED };
    const mr_transform *rest = &bone->rest;
    uint32_t flags = glms_vec3_eq(rest->translate, 0) * MR_BONE_IS_UNMOVED |
                     glms_vec3_eq(rest->rotate, 0) * MR_BONE_IS_UNTURNED |
                     glms_vec3_eq(rest->scale, 1) * MR_BONE_IS_UNSCALED;
    flags |= (flags == ALL_THREE) * MR_BONE_IS_IDENTITY |
             glms_vec3_eq(rest->scale, rest->scale.x) * MR_BONE_SCALES_UNIFORMLY;
    return flags | MR_BONE_COMPUTES_LOCAL | MR_BONE_COMPUTES_WORLD |
           bone->compensates_scale * MR_BONE_COMPENSATES |
           bone->needed_for_rendering * MR_BONE_NEEDED | bone->has_skinning_matrix * MR_BONE_SKINS;
}

static void describe_bone(mr_cgfx_writer *out, size_t at, const mr_bone *bone, mat4s bind)
{
    mr_set_string(out, at + MR_BONE_NAME, bone->name);
    mr_set_word(out, at + MR_BONE_FLAGS, flags_of(bone));
    mr_set_transform(out, at + MR_BONE_TRANSFORM, &bone->rest);
    mr_set_matrix(out, at + MR_BONE_LOCAL_MATRIX, mr_transform_matrix(&bone->rest));
    mr_set_matrix(out, at + MR_BONE_WORLD_MATRIX, glms_mat4_identity());
    mr_set_matrix(out, at + MR_BONE_INVERSE_BIND_MATRIX, bind);
    mr_set_word(out, at + MR_BONE_BILLBOARD, bone->billboard);
    mr_set_user_data(out, at + MR_BONE_USER_DATA, &bone->extras);
}

static bool is_null(const mr_cgfx_writer *out, size_t field)
{
    return field + 4 <= out->size && mr_same_bytes(out->bytes + field, &(uint32_t){0}, 4);
}

void mr_cgfx_write_bones(mr_cgfx_writer *out, size_t skeleton, size_t dictionary,
                         const mr_submodel *submodel, const marrow_pose *rest, size_t *places)
{
    const mr_bone *bones = out->model->bones + submodel->bones.first;
    int count = submodel->bones.count, old_count = 0;
    while (old_count < count && places[old_count])
        old_count++;
    for (int index = old_count; index < count; index++)
        places[index] = mr_new_child(out, mr_dictionary_slot(dictionary, index), MR_BONE_SIZE);
    /* The first stands for the skeleton, whose children are the roots. */
    size_t *last_children = MR_NEW(out->arena, size_t, count + 1);
    for (int index = 0; last_children && index < count; index++) {
        const mr_bone *bone = &bones[index];
        int parent = bone->parent == MR_NONE ? MR_NONE : bone->parent - submodel->bones.first;
        size_t at = places[index], before = last_children[parent + 1];
        if (!before || is_null(out, at + MR_BONE_NEXT_SIBLING))
            last_children[parent + 1] = at;
        if (index < old_count)
            continue;
        mr_set_word(out, at + MR_BONE_OWN_INDEX, (uint32_t)index);
        mr_set_word(out, at + MR_BONE_PARENT_INDEX, (uint32_t)parent);
        if (parent != MR_NONE)
            mr_set_pointer(out, at + MR_BONE_PARENT, places[parent]);
        if (before)
            mr_set_pointer(out, at + MR_BONE_PREVIOUS_SIBLING, before);
        mr_set_pointer(out,
                       before              ? before + MR_BONE_NEXT_SIBLING
                       : parent == MR_NONE ? skeleton + MR_SKELETON_ROOT
                                           : places[parent] + MR_BONE_FIRST_CHILD,
                       at);
        describe_bone(out, at, bone, rest->bone_from_bind[submodel->bones.first + index]);
    }
}

size_t mr_cgfx_begin_skeleton(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel)
{
    size_t at = mr_new_child(out, field, MR_SKELETON_SIZE);
    mr_set_header(out, at, MR_TYPE_SKELETON, MR_MAGIC_MODEL_PART, 0, "");
    mr_set_word(out, at + MR_SKELETON_SCALING_RULE, submodel->scaling_rule);
    mr_set_word(out, at + MR_SKELETON_FLAGS,
                submodel->animates_translation * MR_SKELETON_ANIMATES_TRANSLATION);
    return at;
}

static void write_skeleton(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel,
                           const marrow_pose *rest)
{
    const mr_bone *bones = out->model->bones + submodel->bones.first;
    size_t at = mr_cgfx_begin_skeleton(out, field, submodel),
           dictionary = MR_DICTIONARY_OF(out, at + MR_SKELETON_BONES, bones, submodel->bones.count),
           *places = MR_NEW(out->arena, size_t, submodel->bones.count);
    if (places)
        mr_cgfx_write_bones(out, at, dictionary, submodel, rest, places);
}

void mr_cgfx_describe_mesh(mr_cgfx_writer *out, size_t at, size_t owner,
                           const mr_submodel *submodel, const mr_mesh *mesh)
{
    mr_set_word(out, at + MR_MESH_SHAPE, (uint32_t)(mesh->shape - submodel->shapes.first));
    mr_set_word(out, at + MR_MESH_MATERIAL, (uint32_t)(mesh->material - submodel->materials.first));
    mr_set_byte(out, at + MR_MESH_VISIBLE, mesh->visible);
    mr_set_byte(out, at + MR_MESH_PRIORITY, (uint8_t)MR_CLAMP(mesh->priority, 0, UINT8_MAX));
    mr_set_pointer(out, at + MR_MESH_OWNER, owner);
}

void mr_cgfx_set_node_of_mesh(mr_cgfx_writer *out, size_t at, const mr_submodel *submodel,
                              const mr_mesh *mesh)
{
    int node = mesh->node == MR_NONE ? MR_NO_MESH_NODE : mesh->node - submodel->mesh_nodes.first;
    mr_set_half_word(out, at + MR_MESH_INDEX_OF_NODE, (uint16_t)node);
    mr_set_string(out, at + MR_MESH_NAME_OF_NODE,
                  mesh->node == MR_NONE ? mesh->node_name
                                        : out->model->mesh_nodes[mesh->node].name);
}

void mr_cgfx_write_mesh(mr_cgfx_writer *out, size_t field, size_t owner,
                        const mr_submodel *submodel, const mr_mesh *mesh)
{
    mr_align_next(out, MR_MESH_ALIGNMENT);
    size_t at = mr_new_child(out, field, MR_MESH_SIZE);
    mr_set_header(out, at, MR_TYPE_MESH, MR_MAGIC_MODEL_PART, 0, "");
    mr_cgfx_describe_mesh(out, at, owner, submodel, mesh);
    mr_cgfx_set_node_of_mesh(out, at, submodel, mesh);
    mr_set_user_data(out, at + MR_OBJECT_USER_DATA, &mesh->extras);
}

void mr_cgfx_write_mesh_node(mr_cgfx_writer *out, size_t field, const mr_mesh_node *node)
{
    size_t at = mr_new_child(out, field, MR_MESH_NODE_SIZE);
    mr_set_string(out, at + MR_MESH_NODE_NAME, node->name);
    mr_set_word(out, at + MR_MESH_NODE_VISIBLE, node->visible);
}

void mr_cgfx_write_model(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel,
                         const marrow_pose *rest, const mr_placed_bone *placed)
{
    const marrow_model *model = out->model;
    bool has_skeleton = submodel->bones.count > 0;
    size_t at = mr_new_child(out, field, has_skeleton ? MR_MODEL_SIZE : MR_MODEL_SKELETON);
    mr_set_header(out, at, MR_TYPE_MODEL | has_skeleton * MR_TYPE_HAS_SKELETON, MR_MAGIC_MODEL,
                  MR_REVISION_MODEL, submodel->name);
    mr_set_node(out, at, &submodel->transform, submodel->branch_visible);
    mr_set_word(out, at + MR_MODEL_FLAGS, submodel->visible * MR_MODEL_IS_VISIBLE);
    mr_set_word(out, at + MR_MODEL_LAYER_ID, (uint32_t)submodel->layer_id);
    mr_align_next(out, MR_MESH_ALIGNMENT);
    size_t meshes = mr_new_array(out, at + MR_MODEL_MESHES, (size_t)submodel->meshes.count, 4);
    size_t shapes = mr_new_array(out, at + MR_MODEL_SHAPES, (size_t)submodel->shapes.count, 4);
    mr_cgfx_write_groups(out, at + MR_NODE_ANIMATION_GROUPS, submodel);
    const mr_material *materials = model->materials + submodel->materials.first;
    const mr_mesh_node *nodes = model->mesh_nodes + submodel->mesh_nodes.first;
    size_t material_names =
        MR_DICTIONARY_OF(out, at + MR_MODEL_MATERIALS, materials, submodel->materials.count);
    size_t node_names =
        MR_DICTIONARY_OF(out, at + MR_MODEL_MESH_NODES, nodes, submodel->mesh_nodes.count);
    for (int index = 0; index < submodel->meshes.count; index++)
        mr_cgfx_write_mesh(out, meshes + 4 * (size_t)index, at, submodel,
                           &model->meshes[submodel->meshes.first + index]);
    for (int index = 0; index < submodel->materials.count; index++)
        mr_cgfx_write_material(out, mr_dictionary_slot(material_names, index), &materials[index]);
    for (int index = 0; index < submodel->shapes.count; index++)
        mr_cgfx_write_shape(out, shapes + 4 * (size_t)index,
                            &model->shapes[submodel->shapes.first + index], placed);
    for (int index = 0; index < submodel->mesh_nodes.count; index++)
        mr_cgfx_write_mesh_node(out, mr_dictionary_slot(node_names, index), &nodes[index]);
    if (has_skeleton)
        write_skeleton(out, at + MR_MODEL_SKELETON, submodel, rest);
    mr_set_user_data(out, at + MR_OBJECT_USER_DATA, &submodel->extras);
}
