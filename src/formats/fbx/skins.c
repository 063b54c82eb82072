/* Skins and their clusters. */
#include "formats/fbx/reader.h"

static bool read_matrix(const mr_fbx *fbx, const mr_fbx_record *record, mat4s *matrix)
{
    mr_fbx_array numbers = mr_fbx_read_array(&fbx->file, record, MR_FBX_FLOATS);
    *matrix = glms_mat4_identity();
    for (size_t column = 0; numbers.count >= 16 && column < 4; column++)
        memcpy(matrix->raw[column], numbers.floats + 4 * column, sizeof(vec3s));
    mr_release(fbx->import->scratch, numbers.block);
    return numbers.count >= 16;
}

void mr_fbx_index_bind_poses(mr_fbx_reader *reader)
{
    mr_fbx *fbx = reader->fbx;
    reader->bind_poses = MR_NEW(reader->import->scratch, const mr_fbx_record *, fbx->object_count);
    MR_FBX_OBJECTS(pose, fbx) {
        bool binds = pose->kind == MR_FBX_POSE && mr_fbx_says(pose->subclass, "BindPose");
        MR_FBX_EACH(entry, binds ? pose->record : NULL, "PoseNode") {
            const mr_fbx_record *named = mr_fbx_child(entry, "Node");
            mr_bytes values = named ? named->values : (mr_bytes){0};
            const mr_fbx_object *node = mr_fbx_object_for(fbx, mr_fbx_take(&fbx->file, &values));
            if (node)
                reader->bind_poses[node - fbx->objects] = mr_fbx_child(entry, "Matrix");
        }
    }
}

/* Returns the joint's place in the world when it was bound. */
static mat4s read_bind(const mr_fbx_reader *reader, const mr_fbx_object *cluster,
                       const mr_fbx_node *joint, const mr_fbx_node *node, mat4s *inverse_bind)
{
    const mr_fbx *fbx = reader->fbx;
    mat4s bound;
    if (!read_matrix(fbx, mr_fbx_child(cluster->record, "TransformLink"), &bound) &&
        !read_matrix(fbx, reader->bind_poses[joint->object - fbx->objects], &bound))
        bound = joint->world;
    if (!read_matrix(fbx, mr_fbx_child(cluster->record, "Transform"), inverse_bind)) {
        mr_invert(&bound, inverse_bind);
        *inverse_bind = glms_mat4_mul(*inverse_bind, node->world);
    }
    return bound;
}

typedef struct {
    mr_point_weight *items;
    size_t count;
} weight_list;

static void add_weights(const mr_fbx *fbx, const mr_fbx_object *cluster, int joint,
                        uint32_t point_count, weight_list *list)
{
    mr_arena *scratch = fbx->import->scratch;
    mr_fbx_array points = mr_fbx_read_array(&fbx->file, mr_fbx_child(cluster->record, "Indexes"),
                                            MR_FBX_INTEGERS),
                 weights = mr_fbx_read_array(&fbx->file, mr_fbx_child(cluster->record, "Weights"),
                                             MR_FBX_FLOATS);
    size_t count = MR_MIN(points.count, weights.count), before = list->count;
    if (count && (!mr_import_allows_samples(fbx->import, (double)count / 4) ||
                  !MR_RESERVE(scratch, list->items, list->count + count)))
        return;
    for (size_t at = 0; at < count; at++)
        if (points.indices[at] < point_count)
            list->items[list->count++] =
                (mr_point_weight){points.indices[at], joint, weights.floats[at]};
    if (list->count - before < MR_MAX(points.count, weights.count))
        mr_fbx_leave_out(fbx, cluster, "part of the cluster",
                         "it lacks a vertex or a weight, so export the file again");
    mr_release(scratch, points.block);
    mr_release(scratch, weights.block);
}

static void add_cluster(mr_fbx_reader *reader, const mr_fbx_object *cluster,
                        const mr_fbx_node *node, mr_fbx_skin *skin)
{
    const mr_fbx_object *model = mr_fbx_first_source(cluster, MR_FBX_MODEL, NULL);
    mr_fbx_node *joint = model ? model->made : NULL;
    if (!joint) {
        if (mr_fbx_child(cluster->record, "Indexes"))
            mr_fbx_leave_out(reader->fbx, cluster, "the cluster",
                             "it has no joint, so export the skeleton with the mesh");
        return;
    }
    if (mr_fbx_says(mr_fbx_text(&reader->fbx->file, mr_fbx_child(cluster->record, "Mode")),
                    "Additive"))
        mr_fbx_leave_out(reader->fbx, cluster, "the additive mode of the cluster",
                         "normalize the skin's weights before exporting");
    if (!MR_RESERVE(reader->import->arena, skin->inverse_binds, (size_t)skin->joint_count + 2) ||
        !MR_APPEND(reader->import->scratch, skin->joints, skin->joint_count))
        return;
    mat4s *inverse_bind = &skin->inverse_binds[skin->joint_count - 1],
          bound = read_bind(reader, cluster, joint, node, inverse_bind);
    inverse_bind[1] = glms_mat4_identity();
    skin->joints[skin->joint_count - 1] = joint;
    if (skin->joint_count == 1)
        skin->world_when_bound = glms_mat4_mul(bound, *inverse_bind);
}

static void read_dual_shares(const mr_fbx *fbx, const mr_fbx_record *skin, mr_polygons *mesh)
{
    mr_bytes type = mr_fbx_text(&fbx->file, mr_fbx_child(skin, "SkinningType"));
    bool is_dual = mr_fbx_says(type, "DualQuaternion"), has_any = is_dual;
    if (!is_dual && !mr_fbx_child(skin, "BlendWeights"))
        return;
    mr_fbx_array points =
                     mr_fbx_read_array(&fbx->file, mr_fbx_child(skin, "Indexes"), MR_FBX_INTEGERS),
                 given = mr_fbx_read_array(&fbx->file, mr_fbx_child(skin, "BlendWeights"),
                                           MR_FBX_FLOATS);
    float *shares = MR_NEW(fbx->import->scratch, float, mesh->point_count);
    for (uint32_t at = 0; shares && at < mesh->point_count; at++)
        shares[at] = is_dual;
    for (uint32_t at = 0; shares && at < MR_MIN(points.count, given.count); at++) {
        if (points.indices[at] < mesh->point_count)
            shares[points.indices[at]] = MR_CLAMP(given.floats[at], 0, 1);
        has_any |= given.floats[at] > 0;
    }
    if (has_any)
        mesh->layers[MR_DUAL_SHARE] = (mr_layer){shares, 1, mesh->point_count};
}

mr_fbx_skin mr_fbx_read_skin(mr_fbx_reader *reader, const mr_fbx_node *node,
                             const mr_fbx_object *owner, mr_polygons *mesh)
{
    mr_fbx_skin skin = {0};
    weight_list weights = {0};
    const mr_fbx_object *first = mr_fbx_first_source(owner, MR_FBX_DEFORMER, "Skin");
    if (!first)
        return skin;
    MR_FBX_SOURCES(link, owner, MR_FBX_DEFORMER, "Skin")
        if (link->source != first)
            mr_fbx_leave_out(reader->fbx, link->source, "the further skin",
                             "a mesh can have one, so merge them before exporting");
    MR_FBX_SOURCES(link, first, MR_FBX_DEFORMER, "Cluster") {
        int joint = skin.joint_count;
        if (mr_import_allows_samples(reader->import, 10))
            add_cluster(reader, link->source, node, &skin);
        if (skin.joint_count > joint)
            add_weights(reader->fbx, link->source, joint, mesh->point_count, &weights);
    }
    if (skin.joint_count == 0)
        return skin;
    skin.has_unweighted = mr_import_weights(reader->import, first->record->location, mesh,
                                            weights.items, weights.count, skin.joint_count);
    mr_release(reader->import->scratch, weights.items);
    read_dual_shares(reader->fbx, first->record, mesh);
    return skin;
}

static bool has_left_its_place(const mr_fbx_skin *skin, const mr_fbx_node *node, const mr_box *box)
{
    mr_box bound = mr_empty_box();
    float gap = 0;
    for (int at = 0; at < 8; at++) {
        vec3s corner = mr_vec3((at & 1 ? box->max : box->min).x, (at & 2 ? box->max : box->min).y,
                               (at & 4 ? box->max : box->min).z),
              then = mr_transform_point(&skin->world_when_bound, corner);
        gap = fmaxf(gap, glms_vec3_distance(then, mr_transform_point(&node->world, corner)));
        mr_box_add(&bound, then);
    }
    return node->moves || gap > 5e-5F * glms_vec3_distance(bound.min, bound.max) +
                                    2e-6F * glms_vec3_norm(bound.max);
}

static int add_helper(mr_fbx_reader *reader, const char *name, const char *suffix, int parent,
                      mr_transform rest)
{
    int bone =
        parent == MR_NONE
            ? MR_NONE
            : mr_import_bone(reader->import,
                             mr_format(reader->import->arena, "%s_%s", name, suffix), parent);
    if (bone != MR_NONE)
        reader->model->bones[bone].rest = rest;
    return bone;
}

/* A bone under the node, whose space is the world as the mesh saw it when it was bound. */
static int add_bind_space(mr_fbx_reader *reader, const mr_fbx_skin *skin, const mr_fbx_node *node)
{
    const char *name = reader->model->bones[node->bone].name;
    mat4s node_from_world;
    mr_transform outer, inner = mr_identity_transform();
    if (!mr_invert(&skin->world_when_bound, &node_from_world))
        return MR_NONE;
    if (mr_transform_from_matrix(&node_from_world, &outer))
        return add_helper(reader, name, "bind", node->bone, outer);
    mat3s rotation, turn = glms_mat3_identity();
    mr_split_shear(&node_from_world, &outer.translate, &rotation, &outer.scale, &turn);
    outer.rotate = mr_euler_from_rotation(rotation);
    inner.rotate = mr_euler_from_rotation(turn);
    return add_helper(reader, name, "bind",
                      add_helper(reader, name, "bind_shear", node->bone, outer), inner);
}

/* Copies the joint and its ancestors, where that has not been done. MR_NONE after a failure. */
static int copy_joint(mr_fbx_reader *reader, mr_fbx_node *joint, const mr_fbx_node *node, int top)
{
    mr_arena *scratch = reader->import->scratch;
    mr_fbx_node **path = NULL;
    int count = 0;
    for (; joint && joint->copied_for != node; joint = joint->parent) {
        if (!MR_APPEND(scratch, path, count))
            return MR_NONE;
        path[count - 1] = joint;
    }
    int bone = joint ? joint->copy : top;
    while (count-- > 0 && bone != MR_NONE) {
        mr_bone original = reader->model->bones[path[count]->bone];
        bone = add_helper(reader, original.name, reader->model->bones[node->bone].name, bone,
                          original.rest);
        if (bone == MR_NONE)
            return MR_NONE;
        reader->model->bones[bone].compensates_scale = original.compensates_scale;
        reader->model->bones[bone].copy_of = path[count]->bone;
        path[count]->copy = bone;
        path[count]->copied_for = node;
    }
    mr_release(scratch, path);
    return bone;
}

/* Maya skins a mesh in its own space, and then moves it with its node. Where that shows, the skin
 * follows a copy of its joints that hangs under the node. */
void mr_fbx_bind_skin(mr_fbx_reader *reader, const mr_fbx_skin *skin, const mr_fbx_node *node,
                      const mr_box *bounds, mr_object *object)
{
    int *joints =
        skin->joint_count ? MR_NEW(reader->import->arena, int, skin->joint_count + 1) : NULL;
    if (!joints)
        return;
    int top = reader->fbx->exporter == MR_FBX_BY_MAYA && has_left_its_place(skin, node, bounds)
                  ? add_bind_space(reader, skin, node)
                  : MR_NONE;
    for (int at = 0; at < skin->joint_count; at++) {
        int copy = top == MR_NONE ? MR_NONE : copy_joint(reader, skin->joints[at], node, top);
        joints[at] = copy == MR_NONE ? skin->joints[at]->bone : copy;
    }
    if (top != MR_NONE)
        mr_note(reader->import->context, mr_place_at(reader->model, object->location),
                "copied-joints",
                "the skinned mesh \"%s\" is also moved by its own node, as in Maya, so it follows "
                "copies of its joints under the bone \"%s\"",
                reader->model->bones[node->bone].name, reader->model->bones[top].name);
    joints[skin->joint_count] = node->bone;
    object->joints = joints;
    object->inverse_binds = skin->inverse_binds;
    object->joint_count = skin->joint_count + skin->has_unweighted;
}
