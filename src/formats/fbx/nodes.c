/* The models become bones. FBX has three ways to inherit a scale, and the console's Maya rule holds
 * them all: a bone that compensates its parent's scale has what acts along its own axes multiplied
 * into its own. */
#include "formats/fbx/reader.h"
#include "model/check.h"
#include "pose/bones.h"

enum { ALONG_OWN_AXES, AS_MATRICES, COMPENSATING };

/* The exporter's own viewports. */
static bool is_viewport(const mr_fbx_object *model)
{
    return !mr_fbx_first_source(model, MR_FBX_MODEL, NULL) &&
           (mr_fbx_says(model->subclass, "CameraSwitcher") ||
            (mr_fbx_says(model->subclass, "Camera") &&
             mr_bytes_start_with(model->name, "Producer ")));
}

/* The last, if there are several. */
static const mr_fbx_link *link_to_parent(const mr_fbx *fbx, const mr_fbx_object *model)
{
    const mr_fbx_link *found = NULL;
    for (const mr_fbx_link *link = model->destinations; link; link = link->next_destination)
        if (!link->property.size &&
            (link->destination->kind == MR_FBX_MODEL || link->destination == fbx->objects))
            found = link;
    return found;
}

/* In the order of their connections, which is that of siblings, and then those that have none. */
static mr_fbx_node *list_nodes(mr_fbx *fbx, int *count)
{
    mr_arena *scratch = fbx->import->scratch;
    mr_fbx_object **models =
        MR_NEW(scratch, mr_fbx_object *, (size_t)fbx->link_count + fbx->object_count);
    MR_FBX_OBJECTS(object, fbx) {
        if (object->kind != MR_FBX_MODEL || is_viewport(object))
            continue;
        const mr_fbx_link *link = link_to_parent(fbx, object);
        models[link ? link - fbx->links : fbx->link_count + (object - fbx->objects)] = object;
        ++*count;
    }
    mr_fbx_node *nodes = MR_NEW(scratch, mr_fbx_node, *count), *next = nodes;
    if (!models || !nodes)
        return NULL;
    for (int at = 0; at < fbx->link_count + fbx->object_count; at++) {
        if (!models[at])
            continue;
        *next = (mr_fbx_node){models[at], .mesh_node = MR_NONE, MR_NONE};
        models[at]->made = next++;
    }
    for (int at = 0; at < fbx->link_count; at++)
        if (models[at])
            ((mr_fbx_node *)models[at]->made)->parent = fbx->links[at].destination->made;
    return nodes;
}

static bool add_bones(mr_fbx_reader *reader, mr_fbx_node *nodes, int count)
{
    mr_node *listed = MR_NEW(reader->import->scratch, mr_node, count);
    for (int at = 0; listed && at < count; at++)
        listed[at] = (mr_node){mr_fbx_name(reader->fbx, nodes[at].object),
                               nodes[at].parent ? (int)(nodes[at].parent - nodes) : MR_NONE,
                               nodes[at].object->record->location};
    if (!listed || !mr_import_nodes(reader->import, "root", listed, count))
        return false;
    mr_order_bones(reader->import->context, reader->model);
    mr_fbx_node **by_bone = MR_NEW(reader->import->scratch, mr_fbx_node *, count + 1);
    reader->nodes = MR_NEW(reader->import->scratch, mr_fbx_node *, count);
    if (!mr_import_has_memory(reader->import))
        return false;
    for (int at = 0; at < count; at++) {
        nodes[at].bone = listed[at].bone;
        by_bone[listed[at].bone] = &nodes[at];
    }
    for (; reader->node_count < count; reader->node_count++)
        reader->nodes[reader->node_count] =
            by_bone[reader->model->bone_order[reader->node_count + 1]];
    return true;
}

static bool are_uneven(const double scale[3])
{
    double margin = 1e-5 * fabs(scale[0]);
    return fabs(scale[1] - scale[0]) > margin || fabs(scale[2] - scale[0]) > margin;
}

static bool scales_unevenly(mr_import *import, const mr_fbx_animated *scaling)
{
    for (const mr_fbx_driver *driver = scaling->driver; driver; driver = driver->above) {
        for (int axis = 0; axis < 3; axis++) {
            const mr_fbx_curve *curve = driver->curves[axis];
            int count = curve ? curve->count : 1;
            /* At each key, and halfway to the next. */
            for (int at = 0; at < 2 * count - 1 && mr_import_allows_samples(import, 1); at++) {
                double scale[3];
                mr_fbx_evaluate(
                    scaling,
                    curve ? (curve->keys[at / 2].time + curve->keys[(at + 1) / 2].time) / 2 : 0,
                    scale);
                if (are_uneven(scale))
                    return true;
            }
        }
    }
    return false;
}

static void note_motion(mr_fbx_reader *reader, const mr_fbx_stack *stack)
{
    for (int at = 0; at < stack->driver_count; at++) {
        const mr_fbx_driver *driver = stack->drivers[at];
        mr_fbx_node *node = driver->target->kind == MR_FBX_MODEL ? driver->target->made : NULL;
        for (int part = 0; node && part < MR_FBX_CHAIN; part++) {
            if (!mr_fbx_says(driver->property, mr_fbx_chain_property(part)))
                continue;
            mr_fbx_animated property = mr_fbx_animated_property(
                reader->fbx, stack, node->object, driver->property, part == MR_FBX_SCALING);
            property.meaning = MR_FBX_FACTORS;
            node->moves |= mr_fbx_departs_from(driver, property.rest);
            node->is_uneven |= part == MR_FBX_SCALING && scales_unevenly(reader->import, &property);
        }
    }
}

/* Under an even scale it makes no difference along which axes that acts. */
static void inherit_scale(mr_fbx_reader *reader, mr_fbx_node *node)
{
    mr_bone *bones = reader->model->bones, *bone = &bones[node->bone];
    mr_fbx_node *parent = node->parent;
    int mode = mr_fbx_whole(reader->fbx, node->object, "InheritType", AS_MATRICES);
    if (!parent || !(mode == COMPENSATING || (mode == ALONG_OWN_AXES && parent->is_uneven)))
        return;
    bone->compensates_scale = true;
    reader->model->submodels->scaling_rule = MR_SCALING_MAYA;
    node->scaled_by = mode == COMPENSATING ? parent->scaled_by : parent;
    if (!node->scaled_by)
        return;
    node->is_uneven = true;
    bone->rest.scale = glms_vec3_mul(bone->rest.scale, bones[node->scaled_by->bone].rest.scale);
}

static void read_visibility(const mr_fbx *fbx, mr_fbx_node *node)
{
    mr_fbx_object *model = node->object;
    for (const mr_fbx_link *link = model->destinations; link; link = link->next_destination)
        node->is_in_hidden_layer |= link->destination->kind == MR_FBX_COLLECTION &&
                                    mr_fbx_says(link->destination->subclass, "DisplayLayer") &&
                                    !mr_fbx_whole(fbx, link->destination, "Show", 1);
    node->inherits_visibility =
        node->parent && mr_fbx_whole(fbx, model, "Visibility Inheritance", 1);
    node->is_hidden = node->is_in_hidden_layer || mr_fbx_real(fbx, model, "Visibility", 1) == 0 ||
                      (node->inherits_visibility && node->parent->is_hidden);
}

static void read_node(mr_fbx_reader *reader, mr_fbx_node *node)
{
    mr_fbx_chain chain = mr_fbx_chain_of(reader->fbx, NULL, node->object);
    mr_transform *rest = &reader->model->bones[node->bone].rest;
    *rest = mr_fbx_rest_transform(&chain);
    node->is_uneven |= are_uneven(chain.parts[MR_FBX_SCALING].rest);
    node->moves |= node->parent && node->parent->moves;
    inherit_scale(reader, node);
    read_visibility(reader->fbx, node);
    if (mr_is_finite(rest->scale) && mr_is_finite(rest->translate))
        return;
    *rest = mr_identity_transform();
    mr_fbx_fault(&reader->fbx->file, node->object->record->location,
                 "the transform of \"%s\" overflows", reader->model->bones[node->bone].name);
}

/* Right, up and front become +X, +Y and +Z. */
static mr_transform axis_change(mr_fbx *fbx)
{
    static const char *const names[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    mat4s matrix = glms_mat4_zero();
    mr_transform change = mr_identity_transform();
    unsigned seen = 0;
    for (int row = 0; row < 3; row++) {
        int axis = mr_fbx_whole(fbx, &fbx->settings, names[row][0], row);
        if (axis < 0 || axis > 2 || seen >> axis & 1) {
            mr_import_leaves_out(fbx->import, fbx->settings.record->location,
                                 "they must be three different ones", "the file's choice of axes");
            return change;
        }
        seen |= 1U << axis;
        matrix.raw[axis][row] = mr_fbx_whole(fbx, &fbx->settings, names[row][1], 1) < 0 ? -1 : 1;
    }
    matrix.raw[3][3] = 1;
    mr_transform_from_matrix(&matrix, &change);
    return change;
}

bool mr_fbx_read_nodes(mr_fbx_reader *reader)
{
    int count = 0;
    mr_fbx_node *nodes = list_nodes(reader->fbx, &count);
    if (!nodes || !add_bones(reader, nodes, count))
        return false;
    for (int at = 0; at < reader->stack_count; at++)
        note_motion(reader, &reader->stacks[at]);
    for (int at = 0; at < count; at++)
        read_node(reader, reader->nodes[at]);
    const marrow_pose *rest = mr_pose_in(reader->import->scratch, reader->model);
    mr_placed_bone *placed = MR_NEW(reader->import->scratch, mr_placed_bone, count + 1);
    if (!rest || !placed)
        return false;
    mr_place_bones_in_model(rest, placed);
    for (int at = 0; at < count; at++)
        nodes[at].world = placed[nodes[at].bone].world_from_bone;
    reader->model->bones->rest = axis_change(reader->fbx);
    return true;
}
