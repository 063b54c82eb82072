/* The node tree becomes the skeleton, and each object a shape for each of its materials. */
#include "formats/import/import.h"

int mr_import_bone(mr_import *import, const char *name, int parent)
{
    marrow_model *model = import->model;
    if (model->bone_count == MR_MAX_BONES && !mr_is_flooded(import->context, "bone-limit"))
        mr_error(import->context, mr_model_place(model), "bone-limit",
                 "the file has more nodes than the limit of 65,535 bones; split the model");
    if (model->bone_count == MR_MAX_BONES || !name)
        return MR_NONE;
    name = *name ? name : mr_format(import->arena, "node%d", model->bone_count);
    return name && mr_add_bone(model, mr_unique_name(&import->bone_names, name), parent)
               ? model->bone_count - 1
               : MR_NONE;
}

static bool add_node(mr_import *import, mr_node *node, int parent)
{
    if (node->shears)
        parent = mr_import_bone(import, mr_format(import->arena, "%s_shear", node->name), parent);
    node->bone = parent == MR_NONE ? MR_NONE : mr_import_bone(import, node->name, parent);
    if (node->bone != MR_NONE)
        import->model->bones[node->bone].extras.location = node->location;
    return node->bone != MR_NONE;
}

static void report_cycle(mr_import *import, const mr_node *nodes, int count)
{
    int at = 0;
    while (nodes[at].bone != MR_NONE)
        at++;
    for (int step = 0; step < count; step++)
        at = nodes[at].parent;
    mr_error(import->context, mr_place_at(import->model, nodes[at].location), "bone-cycle",
             "node \"%s\" is its own ancestor; give it a parent outside that cycle",
             nodes[at].name);
}

bool mr_import_nodes(mr_import *import, const char *root_name, mr_node *nodes, int count)
{
    /* The lists of children are shifted by one, so that the root's comes first. */
    int *first_child = MR_NEW(import->scratch, int, count + 1),
        *next_sibling = MR_NEW(import->scratch, int, count),
        *order = MR_NEW(import->scratch, int, count + 1), placed = 1;
    if (!first_child || !next_sibling || !order ||
        mr_import_bone(import, root_name, MR_NONE) == MR_NONE)
        return false;
    for (int at = count - 1; at >= 0; at--) {
        nodes[at].bone = MR_NONE;
        next_sibling[at] = first_child[nodes[at].parent + 1];
        first_child[nodes[at].parent + 1] = at + 1;
    }
    for (int at = 0; at < placed; at++) {
        for (int child = first_child[order[at]]; child; child = next_sibling[child - 1]) {
            if (!add_node(import, &nodes[child - 1], at ? nodes[order[at] - 1].bone : 0))
                return false;
            order[placed++] = child;
        }
    }
    if (placed <= count)
        report_cycle(import, nodes, count);
    return placed > count;
}

static int material_for(mr_import *import, const mr_object *object, const mr_primitives *item)
{
    if (item->slot < object->slot_count && object->materials[item->slot] != MR_NONE)
        return object->materials[item->slot];
    if (import->default_material == MR_NONE) {
        mr_pbr plain = mr_plain_surface();
        import->default_material =
            mr_import_material(import, "DefaultMaterial", MR_UNLOCATED, &plain);
    }
    if (import->default_material != MR_NONE && mr_has_attribute(item->vertices, MR_VERTEX_COLOR))
        import->surfaces[import->default_material].base = mr_default_pbr().base;
    return import->default_material;
}

/* A bone has one list of weights, so a second object with morph targets needs a bone of its own. */
static bool add_morph_weights(mr_import *import, mr_object *object, int count)
{
    marrow_model *model = import->model;
    object->morph_bone = object->bone;
    if (count && model->bones[object->bone].weights.count)
        object->morph_bone = mr_import_bone(import, model->bones[object->bone].name, object->bone);
    if (object->morph_bone == MR_NONE ||
        (count && !MR_RESERVE(import->arena, model->weights, (size_t)model->weight_count + count)))
        return false;
    if (count)
        model->bones[object->morph_bone].weights = (mr_range){model->weight_count, count};
    for (int at = 0; at < count; at++)
        model->weights[model->weight_count++] = object->weights ? object->weights[at] : 0;
    return true;
}

static bool add_shape(mr_import *import, const mr_object *object, const mr_primitives *item,
                      const int *own_bone)
{
    marrow_model *model = import->model;
    mr_set set = {MR_SKIN_NONE, own_bone, 1, NULL, item->stream, 1};
    if (object->joint_count && mr_has_attribute(item->vertices, MR_BONE_WEIGHT))
        set = (mr_set){MR_SKIN_SMOOTH,        object->joints, object->joint_count,
                       object->inverse_binds, item->stream,   1};
    set.location = set.table_location = object->location;
    int material = material_for(import, object, item);
    mr_set *sets = material == MR_NONE ? NULL : mr_copy(import->arena, &set, 1, sizeof set);
    mr_shape *shape = sets ? mr_add_shape(model, item->vertices) : NULL;
    mr_mesh *mesh = shape ? mr_add_mesh(model, model->shape_count - 1, material) : NULL;
    if (!mesh)
        return false;
    shape->sets = sets;
    shape->set_count = 1;
    shape->morph_bone = object->morph_bone;
    shape->extras.location = mesh->extras.location = object->location;
    mesh->node_name = model->mesh_nodes[object->mesh_node].name;
    mesh->node = object->mesh_node;
    return mr_allow_mesh(import->context, model, &import->workload, shape);
}

bool mr_import_object(mr_import *import, const mr_split_mesh *mesh, mr_object *object)
{
    marrow_model *model = import->model;
    object->mesh_node = object->morph_bone = MR_NONE;
    if (mesh->count == 0)
        return mr_import_has_memory(import);
    const char *name = model->bones[object->bone].name;
    bool continues =
        model->mesh_node_count && model->mesh_nodes[model->mesh_node_count - 1].name == name;
    const int *own_bone = mr_copy(import->arena, &object->bone, 1, sizeof object->bone);
    if (!own_bone || (!continues && !mr_add_mesh_node(model, name)) ||
        !add_morph_weights(import, object, mesh->items->vertices->target_count))
        return false;
    object->mesh_node = model->mesh_node_count - 1;
    model->mesh_nodes[object->mesh_node].visible = !object->is_hidden;
    for (int at = 0; at < mesh->count; at++)
        if (!add_shape(import, object, &mesh->items[at], own_bone))
            return false;
    return true;
}

bool mr_import_weights(mr_import *import, mr_location location, mr_polygons *mesh,
                       const mr_point_weight *weights, size_t count, int fallback)
{
    mr_weighing result = mr_weigh_points(import->scratch, mesh, weights, count, fallback);
    if (result.has_negative)
        mr_warn(import->context, mr_place_at(import->model, location), "dropped-weights",
                "weights below zero are left out; normalize the skin's weights before exporting");
    if (result.has_excess)
        mr_warn(import->context, mr_place_at(import->model, location), "dropped-weights",
                "only the 16 heaviest weights of a vertex are read; limit them before exporting");
    return result.has_unweighted;
}
