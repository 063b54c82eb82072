/* Finds the features of FBX that assimp poses wrongly. */
#include <assimp/scene.h>
#include <cglm/struct/affine.h>
#include <string.h>

#include "base/text.h"
#include "formats/dcc/importer.h"

/* assimp does not pass the property on, so it is sought in the bytes of either form. */
bool mr_fbx_compensates_scale(mr_bytes file)
{
    static const char text[] = "\"InheritType\", \"enum\", \"\", \"\",2";
    static const char binary[] = "InheritTypeS\4\0\0\0enumS\0\0\0\0S\0\0\0\0I\2";
    return memmem(file.bytes, file.size, text, sizeof text - 1) ||
           memmem(file.bytes, file.size, binary, sizeof binary - 1);
}

static bool is_unit(vec3s scale)
{
    return glms_vec3_distance(scale, glms_vec3_one()) < 1e-3F;
}

static bool differ(struct aiVector3D a, struct aiVector3D b)
{
    return glms_vec3_distance(mr_vec3(a.x, a.y, a.z), mr_vec3(b.x, b.y, b.z)) > 1e-3F;
}

static void note_motion(const struct aiNodeAnim *channel, bool *scales, bool *moves)
{
    for (unsigned at = 0; at < channel->mNumScalingKeys; at++)
        *scales |= differ(channel->mScalingKeys[at].mValue, (struct aiVector3D){1, 1, 1});
    for (unsigned at = 1; at < channel->mNumPositionKeys; at++)
        *moves |= differ(channel->mPositionKeys[at].mValue, channel->mPositionKeys[0].mValue);
    for (unsigned at = 1; at < channel->mNumRotationKeys; at++) {
        struct aiQuaternion a = channel->mRotationKeys[at].mValue,
                            b = channel->mRotationKeys[0].mValue;
        *moves |= differ((struct aiVector3D){a.x, a.y, a.z}, (struct aiVector3D){b.x, b.y, b.z});
    }
}

void mr_warn_of_fbx_limits(mr_import *import, const struct aiNode *node)
{
    if (node->mNumMeshes == 0 && !import->compensates_scale)
        return;
    const struct aiScene *scene = import->scene;
    bool scales = !is_unit(glms_decompose_scalev(mr_import_matrix(&node->mTransformation))),
         moves = false;
    for (unsigned clip = 0; clip < scene->mNumAnimations; clip++)
        for (unsigned at = 0; at < scene->mAnimations[clip]->mNumChannels; at++)
            if (mr_same(scene->mAnimations[clip]->mChannels[at]->mNodeName.data, node->mName.data))
                note_motion(scene->mAnimations[clip]->mChannels[at], &scales, &moves);
    if (import->compensates_scale && node->mNumChildren && scales)
        mr_import_warn(import, "assimp ignores segment scale compensation, so children of scaled "
                               "joints may be posed wrongly; turn it off, or export as glTF");
    for (unsigned at = 0; import->skin_is_placed && at < node->mNumMeshes; at++) {
        unsigned mesh = node->mMeshes[at];
        if (scene->mMeshes[mesh]->mNumBones == 0)
            continue;
        if (import->skin_is_placed[mesh])
            mr_import_warn(import, "assimp draws every instance of a skinned mesh in one place; "
                                   "make the instances into copies");
        if (moves)
            mr_import_warn(import, "a skinned mesh follows only its joints, so the motion of its "
                                   "own node is lost; animate the joints instead");
        import->skin_is_placed[mesh] = true;
    }
}
