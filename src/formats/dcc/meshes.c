/* assimp's meshes and bones, as glTF's meshes and skins. */
#include <assimp/scene.h>
#include <string.h>

#include "formats/dcc/importer.h"

/* Of one node, for all its meshes. */
typedef struct {
    int *nodes;
    mat4s *inverse_binds;
    int count, own_node;
} skin;

static int joint_of(mr_import *import, skin *joints, int node, mat4s inverse_bind)
{
    for (int at = 0; at < joints->count; at++)
        if (joints->nodes[at] == node)
            return at;
    if (!MR_RESERVE(import->arena, joints->nodes, (size_t)joints->count + 1) ||
        !MR_RESERVE(import->arena, joints->inverse_binds, (size_t)joints->count + 1))
        return 0;
    joints->nodes[joints->count] = node;
    joints->inverse_binds[joints->count] = inverse_bind;
    return joints->count++;
}

static void put_floats(mr_import *import, json_t *attributes, const char *name, const void *numbers,
                       size_t count, int components)
{
    if (numbers && name)
        mr_put(&import->out, attributes, name,
               json_integer(mr_put_accessor(&import->out, numbers, count, components, GL_FLOAT,
                                            GL_VERTICES, false)));
}

static void put_influences(mr_import *import, const struct aiMesh *mesh, skin *joints,
                           json_t *attributes)
{
    size_t count = mesh->mNumVertices, most = 1, *used = MR_NEW(import->arena, size_t, count);
    for (unsigned bone = 0; used && bone < mesh->mNumBones; bone++)
        for (unsigned at = 0; at < mesh->mBones[bone]->mNumWeights; at++) {
            const struct aiVertexWeight *weight = &mesh->mBones[bone]->mWeights[at];
            used[weight->mVertexId] += weight->mWeight > 0;
            most = MR_MAX(most, used[weight->mVertexId]);
        }
    size_t sets = (most + 3) / 4;
    uint16_t *indices = MR_NEW(import->arena, uint16_t, sets * count * 4);
    float *weights = MR_NEW(import->arena, float, sets *count * 4);
    if (!used || !indices || !weights)
        return;
    memset(used, 0, count * sizeof *used);
    for (unsigned at = 0; at < mesh->mNumBones; at++) {
        const struct aiBone *bone = mesh->mBones[at];
        int node = mr_import_node(import, bone->mName.data);
        int joint = node == MR_NONE
                        ? MR_NONE
                        : joint_of(import, joints, node, mr_import_matrix(&bone->mOffsetMatrix));
        for (unsigned k = 0; joint != MR_NONE && k < bone->mNumWeights; k++) {
            size_t vertex = bone->mWeights[k].mVertexId,
                   slot = (used[vertex] / 4 * count + vertex) * 4 + used[vertex] % 4;
            if (bone->mWeights[k].mWeight > 0) {
                indices[slot] = (uint16_t)joint;
                weights[slot] = bone->mWeights[k].mWeight;
                used[vertex]++;
            }
        }
    }
    /* What no bone moves stays with the object. */
    for (size_t vertex = 0; vertex < count; vertex++)
        if (!used[vertex]) {
            indices[vertex * 4] =
                (uint16_t)joint_of(import, joints, joints->own_node, glms_mat4_identity());
            weights[vertex * 4] = 1;
        }
    for (size_t set = 0; set < sets; set++) {
        mr_put(&import->out, attributes, mr_format(import->arena, "JOINTS_%zu", set),
               json_integer(mr_put_accessor(&import->out, indices + set * count * 4, count, 4,
                                            GL_USHORT, GL_VERTICES, false)));
        put_floats(import, attributes, mr_format(import->arena, "WEIGHTS_%zu", set),
                   weights + set * count * 4, count, 4);
    }
}

static json_t *attributes_of(mr_import *import, const struct aiMesh *mesh)
{
    json_t *attributes = json_object();
    size_t count = mesh->mNumVertices;
    put_floats(import, attributes, "POSITION", mesh->mVertices, count, 3);
    put_floats(import, attributes, "NORMAL", mesh->mNormals, count, 3);
    float *numbers = MR_NEW(import->arena, float, count * 4);
    for (int set = 0; numbers && set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];
         set++) {
        for (size_t at = 0; at < count; at++) {
            numbers[2 * at] = mesh->mTextureCoords[set][at].x;
            numbers[2 * at + 1] = 1 - mesh->mTextureCoords[set][at].y;
        }
        put_floats(import, attributes, mr_format(import->arena, "TEXCOORD_%d", set), numbers, count,
                   2);
    }
    if (numbers && mesh->mColors[0]) {
        memcpy(numbers, mesh->mColors[0], count * 4 * sizeof *numbers);
        for (size_t at = 0; at < count * 4; at++)
            numbers[at] = at % 4 == 3 ? numbers[at] : mr_linear_from_displayed(numbers[at]);
        put_floats(import, attributes, "COLOR_0", numbers, count, 4);
    }
    mr_release(import->arena, numbers);
    return attributes;
}

static json_t *primitive_of(mr_import *import, const struct aiMesh *mesh, skin *joints)
{
    static const int modes[] = {GL_POINTS, GL_POINTS, GL_LINES, GL_TRIANGLES};
    size_t corners = MR_MIN(mesh->mFaces[0].mNumIndices, 3), count = 0;
    uint32_t *indices = MR_NEW(import->arena, uint32_t, corners * mesh->mNumFaces);
    for (unsigned at = 0; indices && at < mesh->mNumFaces; at++)
        for (size_t k = 0; mesh->mFaces[at].mNumIndices == corners && k < corners; k++)
            indices[count++] = mesh->mFaces[at].mIndices[k];
    json_t *attributes = attributes_of(import, mesh);
    if (joints)
        put_influences(import, mesh, joints, attributes);
    if (mesh->mNumAnimMeshes)
        mr_import_warn(import, "blend shapes are left out; export as glTF to keep them");
    return json_pack("{sosisisi}", "attributes", attributes, "mode", modes[corners], "material",
                     (int)mesh->mMaterialIndex, "indices",
                     mr_put_accessor(&import->out, indices, count, 1, GL_UINT, GL_INDICES, false));
}

void mr_translate_meshes(mr_import *import, const struct aiNode *node, int index, json_t *entry)
{
    mr_gltf_builder *out = &import->out;
    skin joints = {.own_node = index};
    bool is_skinned = false;
    for (unsigned at = 0; at < node->mNumMeshes; at++)
        is_skinned |= import->scene->mMeshes[node->mMeshes[at]]->mNumBones > 0;
    json_t *mesh = json_pack("{so}", "name", mr_json_text(node->mName.data));
    for (unsigned at = 0; at < node->mNumMeshes; at++)
        mr_put_item(out, mesh, "primitives",
                    primitive_of(import, import->scene->mMeshes[node->mMeshes[at]],
                                 is_skinned ? &joints : NULL));
    mr_put(out, entry, "mesh", json_integer(mr_put_item(out, out->root, "meshes", mesh)));
    if (!is_skinned)
        return;
    json_t *written = json_pack("{si}", "inverseBindMatrices",
                                mr_put_accessor(out, joints.inverse_binds, (size_t)joints.count, 16,
                                                GL_FLOAT, GL_NO_TARGET, false));
    for (int at = 0; at < joints.count; at++)
        mr_put_item(out, written, "joints", json_integer(joints.nodes[at]));
    mr_put(out, entry, "skin", json_integer(mr_put_item(out, out->root, "skins", written)));
}
