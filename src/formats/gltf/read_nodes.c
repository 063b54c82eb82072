/* The node tree becomes the one skeleton. */
#include "formats/gltf/document.h"

enum { NO_PARENT = -1, OUTSIDE = -1, INSIDE = 0 };

static mr_transform read_transform(mr_gltf *gltf, const mr_value *node)
{
    mr_transform transform = mr_identity_transform();
    mat4s matrix;
    vec4s rotation;
    if (mr_reals(gltf, node, "matrix", (float *)&matrix, 16)) {
        if (!mr_transform_from_matrix(&matrix, &transform))
            mr_warn(gltf->context, mr_place_of(gltf, node), "dropped-shear",
                    "a node's matrix shears, which a bone cannot, and the shear is left out; apply "
                    "that object's transform before exporting");
        if (!mr_is_finite(transform.scale) || !mr_is_finite(transform.rotate))
            mr_expected(gltf, node, "a node whose matrix does not overflow");
        return transform;
    }
    mr_reals(gltf, node, "translation", transform.translate.raw, 3);
    mr_reals(gltf, node, "scale", transform.scale.raw, 3);
    if (mr_reals(gltf, node, "rotation", rotation.raw, 4))
        transform.rotate = mr_euler_from_rotation(
            mr_rotation_from_quaternion(glms_vec4_clamp(rotation, -1e9F, 1e9F)));
    return transform;
}

static void find_parents(mr_gltf *gltf, int *parents)
{
    for (int node = 0; node < mr_count_of(gltf, "nodes"); node++)
        parents[node] = NO_PARENT;
    for (int node = 0; node < mr_count_of(gltf, "nodes"); node++) {
        mr_value entry = mr_gltf_entry(gltf, "nodes", node),
                 children = mr_json_member(&entry, "children");
        for (int at = 0; at < mr_length(&children); at++) {
            mr_value link = mr_item(&children, at);
            int child = mr_index_in(gltf, &link, "nodes");
            if (child != MR_NONE && parents[child] != NO_PARENT)
                mr_expected(gltf, &link, "a node that has no other parent");
            else if (child != MR_NONE)
                parents[child] = node;
        }
    }
}

static void take_ancestors(mr_gltf *gltf, const int *parents, int node)
{
    for (; node != NO_PARENT && gltf->bone_of_node[node] == OUTSIDE; node = parents[node])
        gltf->bone_of_node[node] = INSIDE;
}

/* Marks the scene's nodes as `in_scene`, and those with every joint and its ancestors as INSIDE. */
static void choose_nodes(mr_gltf *gltf, const int *parents, int *waiting)
{
    int count = 0, scene = mr_link(gltf, &gltf->root, "scene", "scenes");
    mr_value entry = mr_gltf_entry(gltf, "scenes", MR_MAX(scene, 0)),
             roots = mr_json_member(&entry, "nodes");
    for (int node = 0; node < mr_count_of(gltf, "nodes"); node++) {
        gltf->in_scene[node] = !entry.json;
        gltf->bone_of_node[node] = entry.json ? OUTSIDE : INSIDE;
    }
    for (mr_value list = roots; mr_gltf_is_sound(gltf); list = mr_json_member(&entry, "children")) {
        for (int at = 0; at < mr_length(&list); at++) {
            mr_value link = mr_item(&list, at);
            int node = mr_index_in(gltf, &link, "nodes");
            if (node == MR_NONE || gltf->in_scene[node])
                continue;
            gltf->in_scene[node] = true;
            take_ancestors(gltf, parents, node);
            waiting[count++] = node;
        }
        if (count == 0)
            break;
        entry = mr_gltf_entry(gltf, "nodes", waiting[--count]);
    }
    for (int skin = 0; skin < mr_count_of(gltf, "skins"); skin++) {
        entry = mr_gltf_entry(gltf, "skins", skin);
        mr_value joints = mr_json_member(&entry, "joints");
        for (int at = 0; at < mr_length(&joints); at++) {
            mr_value link = mr_item(&joints, at);
            take_ancestors(gltf, parents, mr_index_in(gltf, &link, "nodes"));
        }
    }
    if (mr_count_of(gltf, "scenes") > 1)
        mr_warn(
            gltf->context, mr_model_place(gltf->model), "dropped-scenes",
            "of the file's %d scenes only the default one is read; export the others on their own",
            mr_count_of(gltf, "scenes"));
}

/* Parents come first, as other tools need, and siblings in the file's order. A cycle is left to the
 * model's own check. */
static int order_nodes(const mr_gltf *gltf, const int *parents, int *order)
{
    int count = 0;
    for (int node = 0; node < mr_count_of(gltf, "nodes"); node++) {
        int first = count;
        for (int at = node; at != NO_PARENT && gltf->bone_of_node[at] == INSIDE; at = parents[at]) {
            gltf->bone_of_node[at] = INSIDE + 1;
            order[count++] = at;
        }
        for (int low = first, high = count - 1; low < high; low++, high--) {
            int swapped = order[low];
            order[low] = order[high];
            order[high] = swapped;
        }
    }
    return count;
}

static void add_bones(mr_gltf *gltf, const int *parents, const int *order, int count)
{
    int roots = 0;
    for (int at = 0; at < count; at++)
        roots += parents[order[at]] == NO_PARENT;
    int added_root = roots != 1;
    if (count + added_root > MR_MAX_BONES) {
        mr_error(gltf->context, mr_model_place(gltf->model), "bone-limit",
                 "the file has more nodes than the limit of 65,535 bones; split the model");
        return;
    }
    for (int at = 0; at < count; at++)
        gltf->bone_of_node[order[at]] = at + added_root;

    mr_namer names = {gltf->arena};
    if (added_root && !mr_add_bone(gltf->model, "", MR_NONE))
        return;
    for (int at = 0; at < count; at++) {
        mr_value node = mr_gltf_entry(gltf, "nodes", order[at]);
        int parent = parents[order[at]];
        mr_bone *bone = mr_add_bone(
            gltf->model, mr_unique_name(&names, mr_name_of(gltf, &node, "node", order[at])),
            parent == NO_PARENT ? added_root - 1 : gltf->bone_of_node[parent]);
        if (!bone)
            return;
        bone->rest = read_transform(gltf, &node);
    }
    if (added_root) /* named last, so that the file's own nodes keep their names */
        gltf->model->bones[0].name = mr_unique_name(&names, "root");
}

void mr_read_nodes(mr_gltf *gltf)
{
    int count = mr_count_of(gltf, "nodes");
    int *parents = MR_NEW(gltf->arena, int, count), *order = MR_NEW(gltf->arena, int, count);
    gltf->in_scene = MR_NEW(gltf->arena, bool, count);
    if (!parents || !order || !gltf->in_scene)
        return;
    find_parents(gltf, parents);
    choose_nodes(gltf, parents, order);
    if (mr_gltf_is_sound(gltf))
        add_bones(gltf, parents, order, order_nodes(gltf, parents, order));
}
