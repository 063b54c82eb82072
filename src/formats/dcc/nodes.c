/* assimp's node tree and clips, as glTF's. */
#include <assimp/scene.h>
#include <cglm/struct/affine.h>
#include <string.h>

#include "base/text.h"
#include "formats/dcc/importer.h"

mat4s mr_import_matrix(const struct aiMatrix4x4 *matrix)
{
    mat4s by_rows;
    memcpy(by_rows.raw, matrix, sizeof by_rows.raw);
    return glms_mat4_transpose(by_rows);
}

int mr_import_node(const mr_import *import, const char *name)
{
    return mr_map_get_name(&import->node_by_name, name);
}

static int fact(const struct aiMetadata *facts, const char *key, int otherwise)
{
    for (unsigned at = 0; facts && at < facts->mNumProperties; at++)
        if (facts->mValues[at].mType == AI_INT32 && mr_same(facts->mKeys[at].data, key))
            return *(const int32_t *)facts->mValues[at].mData;
    return otherwise;
}

/* Up becomes +Y, and lengths stay in the file's own units. */
static mat4s root_matrix(const mr_import *import)
{
    mat4s matrix = mr_import_matrix(&import->scene->mRootNode->mTransformation);
    if (import->format == MR_DCC_COLLADA) /* assimp has turned it, and scaled it to metres */
        return glms_scale_uni(matrix, 1 / glms_vec4_norm(matrix.col[0]));
    const struct aiMetadata *facts = import->scene->mMetaData;
    int up = fact(facts, "UpAxis", 1), front = fact(facts, "FrontAxis", 2);
    if (import->format != MR_DCC_FBX || up < 0 || up > 2 || front < 0 || front > 2 || up == front)
        return matrix;
    vec3s y = {0}, z = {0};
    y.raw[up] = fact(facts, "UpAxisSign", 1) < 0 ? -1 : 1;
    z.raw[front] = fact(facts, "FrontAxisSign", 1) < 0 ? -1 : 1;
    return glms_mat4_transpose((mat4s){.col = {glms_vec4(glms_vec3_cross(y, z), 0),
                                               glms_vec4(y, 0),
                                               glms_vec4(z, 0),
                                               {{0, 0, 0, 1}}}});
}

typedef struct {
    double ticks;
    vec4s value;
} key;

static key key_at(const void *keys, size_t at, mr_property property)
{
    if (property == MR_ANIMATES_ROTATION) {
        struct aiQuatKey turn = ((const struct aiQuatKey *)keys)[at];
        return (key){turn.mTime, {{turn.mValue.x, turn.mValue.y, turn.mValue.z, turn.mValue.w}}};
    }
    struct aiVectorKey move = ((const struct aiVectorKey *)keys)[at];
    return (key){move.mTime, {{move.mValue.x, move.mValue.y, move.mValue.z}}};
}

/* A key that does not advance the time replaces the one before it. */
static void put_channel(mr_import *import, json_t *clip, int node, mr_property property,
                        const void *keys, size_t count, double ticks_a_second)
{
    size_t components = (size_t)mr_components_of(property), kept = 0;
    float *times = MR_NEW(import->arena, float, count),
          *values = MR_NEW(import->arena, float, count *components);
    for (size_t at = 0; times && values && at < count; at++) {
        key next = key_at(keys, at, property);
        float time = (float)MR_CLAMP(next.ticks / ticks_a_second, 0, 1e9);
        kept -= kept && time <= times[kept - 1];
        times[kept] = kept ? MR_MAX(time, nextafterf(times[kept - 1], INFINITY)) : time;
        memcpy(values + kept++ * components, next.value.raw, components * sizeof *values);
    }
    if (!kept)
        return;
    mr_gltf_builder *out = &import->out;
    int input = mr_put_accessor(out, times, kept, 1, GL_FLOAT, GL_NO_TARGET, true);
    int output = mr_put_accessor(out, values, kept, (int)components, GL_FLOAT, GL_NO_TARGET, false);
    int sampler =
        mr_put_item(out, clip, "samplers", json_pack("{sisi}", "input", input, "output", output));
    mr_put_item(out, clip, "channels",
                json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path",
                          gl_paths[property]));
}

static void put_clip(mr_import *import, const struct aiAnimation *animation)
{
    json_t *clip = json_pack("{so}", "name", mr_json_text(animation->mName.data));
    double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
    for (unsigned at = 0; at < animation->mNumChannels; at++) {
        const struct aiNodeAnim *channel = animation->mChannels[at];
        int node = mr_import_node(import, channel->mNodeName.data);
        if (node == MR_NONE)
            continue;
        put_channel(import, clip, node, MR_ANIMATES_TRANSLATION, channel->mPositionKeys,
                    channel->mNumPositionKeys, rate);
        put_channel(import, clip, node, MR_ANIMATES_ROTATION, channel->mRotationKeys,
                    channel->mNumRotationKeys, rate);
        put_channel(import, clip, node, MR_ANIMATES_SCALE, channel->mScalingKeys,
                    channel->mNumScalingKeys, rate);
    }
    if (json_object_get(clip, "channels"))
        mr_put_item(&import->out, import->out.root, "animations", clip);
}

typedef struct {
    const struct aiNode *source;
    json_t *entry;
} queued;

void mr_translate_nodes(mr_import *import)
{
    mr_gltf_builder *out = &import->out;
    queued *nodes = NULL;
    int count = 0;
    if (!MR_APPEND(import->arena, nodes, count))
        return;
    nodes[0].source = import->scene->mRootNode;
    for (int at = 0; at < count; at++) {
        const struct aiNode *node = nodes[at].source;
        mat4s matrix = at ? mr_import_matrix(&node->mTransformation) : root_matrix(import);
        const char *name = at || import->format == MR_DCC_COLLADA ? node->mName.data : "root";
        nodes[at].entry = json_pack("{soso}", "name", mr_json_text(name), "matrix",
                                    mr_json_floats((const float *)matrix.raw, 16));
        mr_put_item(out, out->root, "nodes", nodes[at].entry);
        if (at && mr_import_node(import, name) == MR_NONE)
            mr_map_put_name(import->arena, &import->node_by_name, name, at);
        for (unsigned child = 0;
             child < node->mNumChildren && MR_APPEND(import->arena, nodes, count); child++) {
            nodes[count - 1].source = node->mChildren[child];
            mr_put_item(out, nodes[at].entry, "children", json_integer(count - 1));
        }
    }
    for (int at = 0; at < count; at++) {
        if (nodes[at].source->mNumMeshes)
            mr_translate_meshes(import, nodes[at].source, at, nodes[at].entry);
        if (import->format == MR_DCC_FBX)
            mr_warn_of_fbx_limits(import, nodes[at].source);
    }
    mr_put_item(out, out->root, "scenes", json_pack("{s[i]}", "nodes", 0));
    for (unsigned at = 0; at < import->scene->mNumAnimations; at++)
        put_clip(import, import->scene->mAnimations[at]);
}
