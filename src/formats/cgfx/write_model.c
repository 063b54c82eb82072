/* A model, with its skeleton and meshes. */
#include "formats/cgfx/writer.h"

enum { BONE_SIZE = 0xE0 };

static uint32_t flags_of(const mr_bone *bone)
{
    enum {
        IDENTITY = 1,
        UNMOVED = 2,
        UNTURNED = 4,
        UNSCALED = 8,
        UNIFORM = 0x10,
        COMPUTED = 0x180
    };
    const mr_transform *rest = &bone->rest;
    uint32_t flags = glms_vec3_eq(rest->translate, 0) * UNMOVED |
                     glms_vec3_eq(rest->rotate, 0) * UNTURNED |
                     glms_vec3_eq(rest->scale, 1) * UNSCALED;
    flags |= (flags == (UNMOVED | UNTURNED | UNSCALED)) * IDENTITY |
             glms_vec3_eq(rest->scale, rest->scale.x) * UNIFORM;
    return flags | COMPUTED | bone->compensates_scale * MR_BONE_COMPENSATES |
           bone->needed_for_rendering * MR_BONE_NEEDED | bone->has_skinning_matrix * MR_BONE_SKINS;
}

static void write_skeleton(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel,
                           const marrow_pose *rest)
{
    const mr_bone *bones = out->model->bones + submodel->bones.first;
    int count = submodel->bones.count;
    size_t skeleton = mr_new_child(out, field, 0x2C);
    mr_set_header(out, skeleton, 0x02000000, "SOBJ", 0, "");
    MR_SET_WORDS(out, skeleton + 0x24, submodel->scaling_rule, 2U * submodel->animates_translation);
    size_t dictionary = MR_DICTIONARY_OF(out, skeleton + 0x18, bones, count);
    size_t first = mr_new_block(out, BONE_SIZE * (size_t)count);
    /* The first stands for the skeleton, whose children are the roots. */
    size_t *last_children = MR_NEW(out->arena, size_t, count + 1);
    for (int index = 0; last_children && index < count; index++) {
        const mr_bone *bone = &bones[index];
        int parent = bone->parent == MR_NONE ? MR_NONE : bone->parent - submodel->bones.first;
        size_t at = first + BONE_SIZE * (size_t)index, above = first + BONE_SIZE * (size_t)parent,
               before = last_children[parent + 1];
        mr_set_pointer(out, mr_dictionary_slot(dictionary, index), at);
        mr_set_string(out, at, bone->name);
        MR_SET_WORDS(out, at + 4, flags_of(bone), (uint32_t)index, (uint32_t)parent);
        if (parent != MR_NONE)
            mr_set_pointer(out, at + 0x10, above);
        if (before)
            mr_set_pointer(out, at + 0x18, before);
        mr_set_pointer(out,
                       before              ? before + 0x1C
                       : parent == MR_NONE ? skeleton + 0x20
                                           : above + 0x14,
                       at);
        last_children[parent + 1] = at;
        mr_set_transform(out, at + 0x20, &bone->rest);
        mr_set_matrix(out, at + 0x44, mr_transform_matrix(&bone->rest));
        mr_set_matrix(out, at + 0x74, glms_mat4_identity());
        mr_set_matrix(out, at + 0xA4, rest->bone_from_bind[submodel->bones.first + index]);
        mr_set_word(out, at + 0xD4, bone->billboard);
        mr_set_user_data(out, at + 0xD8, &bone->extras);
    }
}

static void write_mesh(mr_cgfx_writer *out, size_t field, size_t owner, const mr_submodel *submodel,
                       const mr_mesh *mesh)
{
    mr_align_next(out, 8);
    size_t at = mr_new_child(out, field, 0x80);
    mr_set_header(out, at, 0x01000000, "SOBJ", 0, "");
    int node = mesh->node == MR_NONE ? MR_NO_MESH_NODE : mesh->node - submodel->mesh_nodes.first;
    MR_SET_WORDS(out, at + 0x18, (uint32_t)(mesh->shape - submodel->shapes.first),
                 (uint32_t)(mesh->material - submodel->materials.first), 0,
                 mesh->visible | (uint32_t)MR_CLAMP(mesh->priority, 0, 255) << 8 |
                     (uint32_t)node << 16);
    mr_set_pointer(out, at + 0x20, owner);
    mr_set_string(out, at + 0x70,
                  mesh->node == MR_NONE ? mesh->node_name
                                        : out->model->mesh_nodes[mesh->node].name);
    mr_set_user_data(out, at + 0x10, &mesh->extras);
}

void mr_cgfx_write_model(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel,
                         const marrow_pose *rest, const mr_placed_bone *placed)
{
    const marrow_model *model = out->model;
    bool has_skeleton = submodel->bones.count > 0;
    size_t at = mr_new_child(out, field, has_skeleton ? 0xE4 : 0xE0);
    mr_set_header(out, at, 0x40000012 | has_skeleton * MR_TYPE_HAS_SKELETON, "CMDL", 0x07000000,
                  submodel->name);
    mr_set_node(out, at, &submodel->transform, submodel->branch_visible);
    MR_SET_WORDS(out, at + 0xD4, submodel->visible, 0, (uint32_t)submodel->layer_id);
    mr_align_next(out, 8);
    size_t meshes = mr_new_array(out, at + 0xB4, (size_t)submodel->meshes.count, 4);
    size_t shapes = mr_new_array(out, at + 0xC4, (size_t)submodel->shapes.count, 4);
    mr_cgfx_write_groups(out, at + 0x28, submodel);
    const mr_material *materials = model->materials + submodel->materials.first;
    const mr_mesh_node *nodes = model->mesh_nodes + submodel->mesh_nodes.first;
    size_t material_names = MR_DICTIONARY_OF(out, at + 0xBC, materials, submodel->materials.count);
    size_t node_names = MR_DICTIONARY_OF(out, at + 0xCC, nodes, submodel->mesh_nodes.count);
    for (int index = 0; index < submodel->meshes.count; index++)
        write_mesh(out, meshes + 4 * (size_t)index, at, submodel,
                   &model->meshes[submodel->meshes.first + index]);
    for (int index = 0; index < submodel->materials.count; index++)
        mr_cgfx_write_material(out, mr_dictionary_slot(material_names, index), &materials[index]);
    for (int index = 0; index < submodel->shapes.count; index++)
        mr_cgfx_write_shape(out, shapes + 4 * (size_t)index,
                            &model->shapes[submodel->shapes.first + index], placed);
    for (int index = 0; index < submodel->mesh_nodes.count; index++) {
        size_t node = mr_new_child(out, mr_dictionary_slot(node_names, index), 8);
        mr_set_string(out, node, nodes[index].name);
        mr_set_word(out, node + 4, nodes[index].visible);
    }
    if (has_skeleton)
        write_skeleton(out, at + 0xE0, submodel, rest);
    mr_set_user_data(out, at + 0x10, &submodel->extras);
}
