/* EXT_mesh_gpu_instancing. Each instance is a bone under its node, with shapes that share the
 * vertices of the node's mesh. */
#include "formats/gltf/document.h"
#include "formats/gltf/format.h"
#include "model/check.h"
#include "model/workload.h"

enum { TRANSLATION, ROTATION, SCALE, PARTS };

/* How many instances there are, or MR_NONE if no attribute says so. */
static int read_placements(mr_gltf *gltf, const mr_value *attributes, mr_floats parts[PARTS])
{
    static const char *const keys[PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};
    int count = MR_NONE;
    const char *key = NULL;
    json_t *unused = NULL;
    json_object_foreach(attributes->json, key, unused) {
        int part = 0;
        while (part < PARTS && !mr_same(key, keys[part]))
            part++;
        mr_value link = mr_json_member(attributes, key);
        mr_floats values = mr_read_floats(gltf, &link, part == PARTS ? 0 : 3 + (part == ROTATION));
        if (!values.numbers)
            return MR_NONE;
        if (count != MR_NONE && values.count != count) {
            mr_expected(gltf, &link,
                        "an accessor as long as the other attributes of the instances");
            return MR_NONE;
        }
        count = values.count;
        if (part < PARTS)
            parts[part] = values;
        else
            mr_warn(gltf->context, mr_place_of(gltf, &link), "ignored-extension",
                    "of the instances' attributes, only translation, rotation and scale are read");
    }
    return count;
}

static mr_transform placement_at(const mr_floats parts[PARTS], size_t index)
{
    mr_transform transform = mr_identity_transform();
    if (parts[TRANSLATION].numbers)
        memcpy(transform.translate.raw, parts[TRANSLATION].numbers + 3 * index, sizeof(vec3s));
    if (parts[SCALE].numbers)
        memcpy(transform.scale.raw, parts[SCALE].numbers + 3 * index, sizeof(vec3s));
    if (parts[ROTATION].numbers) {
        vec4s rotation;
        memcpy(rotation.raw, parts[ROTATION].numbers + 4 * index, sizeof rotation.raw);
        transform.rotate = mr_euler_from_rotation(
            mr_rotation_from_quaternion(glms_vec4_clamp(rotation, -1e9F, 1e9F)));
    }
    return transform;
}

/* Returns the new bones. There are none if the node's mesh is to be drawn as it is. */
static mr_range add_bones(mr_gltf *gltf, mr_namer *names, const mr_value *node, int parent)
{
    marrow_model *model = gltf->model;
    mr_value attributes = mr_descendant(node, GL_INSTANCES);
    mr_range bones = {model->bone_count};
    if (!attributes.json || !json_object_get(node->json, "mesh"))
        return bones;
    if (json_object_get(node->json, "skin")) {
        mr_warn(gltf->context, mr_place_of(gltf, &attributes), "ignored-extension",
                "a skinned mesh is drawn once, without its instances; export them as copies");
        return bones;
    }
    mr_floats parts[PARTS] = {0};
    int count = read_placements(gltf, &attributes, parts);
    if (count > MR_MAX_BONES - model->bone_count) {
        mr_error(gltf->context, mr_place_of(gltf, &attributes), "bone-limit",
                 "with these %d instances, the file's nodes and instances pass the limit of 65,535 "
                 "bones; split the model",
                 count);
        return bones;
    }
    for (int bone = (int)names->taken.count; bone < model->bone_count; bone++)
        mr_unique_name(names, model->bones[bone].name);
    for (; bones.count < count; bones.count++) {
        const char *name =
            mr_format(gltf->arena, "%.200s_%d", model->bones[parent].name, bones.count);
        mr_bone *bone = name ? mr_add_bone(model, mr_unique_name(names, name), parent) : NULL;
        if (!bone)
            break;
        bone->rest = placement_at(parts, (size_t)bones.count);
        bone->is_instance = true;
    }
    return bones;
}

/* The mesh itself becomes the first instance. */
static void repeat_mesh(mr_gltf *gltf, int index, mr_range bones, mr_workload *load)
{
    marrow_model *model = gltf->model;
    mr_mesh mesh = model->meshes[index];
    mr_shape shape = model->shapes[mesh.shape];
    const mr_set original = *shape.sets;
    struct {
        mr_set set;
        int bone;
    } *own = mr_alloc(gltf->arena, (size_t)bones.count, sizeof *own);
    for (int at = 0; own && at < bones.count; at++) {
        own[at].bone = bones.first + at;
        own[at].set = original;
        own[at].set.bones = &own[at].bone;
        shape.sets = &own[at].set;
        if (at) {
            mesh.shape = model->shape_count;
            if (!mr_allow_mesh(gltf->context, model, load, &shape) ||
                !mr_add_shape(model, shape.vertices) ||
                !mr_add_mesh(model, mesh.shape, mesh.material))
                return;
            model->meshes[model->mesh_count - 1] = mesh;
        }
        model->shapes[mesh.shape] = shape;
    }
}

void mr_read_instances(mr_gltf *gltf)
{
    marrow_model *model = gltf->model;
    int bone_count = model->bone_count, mesh_count = model->mesh_count;
    mr_range *instances = MR_NEW(gltf->arena, mr_range, bone_count);
    mr_namer names = {gltf->arena};
    for (int at = 0; instances && at < mr_count_of(gltf, "nodes") && mr_gltf_is_sound(gltf); at++) {
        mr_value node = mr_gltf_entry(gltf, "nodes", at);
        if (gltf->in_scene[at])
            instances[gltf->bone_of_node[at]] =
                add_bones(gltf, &names, &node, gltf->bone_of_node[at]);
    }
    if (instances && model->bone_count > bone_count) {
        mr_workload load = {0};
        for (int at = 0; at < mesh_count && mr_gltf_is_sound(gltf); at++)
            mr_allow_mesh(gltf->context, model, &load, &model->shapes[model->meshes[at].shape]);
        for (int at = 0; at < mesh_count && mr_gltf_is_sound(gltf); at++) {
            mr_range bones = instances[model->mesh_nodes[model->meshes[at].node].bone];
            if (bones.count && model->shapes[model->meshes[at].shape].set_count)
                repeat_mesh(gltf, at, bones, &load);
        }
        mr_order_bones(gltf->context, model);
    }
    mr_release(gltf->arena, instances);
}
