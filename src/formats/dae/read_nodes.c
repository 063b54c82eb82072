/* The tree of nodes, with each <instance_node> written out. */
#include "formats/dae/reader.h"

static bool add_transform(mr_dae_reader *self, mr_dae_track *track, mr_element *element)
{
    static const struct {
        const char *name;
        size_t count;
    } kinds[] = {[MR_DAE_TRANSLATE] = {"translate", 3}, [MR_DAE_ROTATE] = {"rotate", 4},
                 [MR_DAE_SCALE] = {"scale", 3},         [MR_DAE_MATRIX] = {"matrix", 16},
                 [MR_DAE_LOOKAT] = {"lookat", 9},       [MR_DAE_SKEW] = {"skew", 7}};
    for (int kind = 0; kind < MR_COUNT(kinds); kind++) {
        if (!mr_dae_is(element, kinds[kind].name))
            continue;
        const float *n = mr_dae_floats(self, element, kinds[kind].count);
        if (n)
            mr_dae_add_step(self, track, element, (mr_dae_step_kind)kind, n, kinds[kind].count);
        if (n && kind == MR_DAE_MATRIX &&
            fabsf(n[12]) + fabsf(n[13]) + fabsf(n[14]) + fabsf(n[15] - 1) > 1e-3F)
            mr_import_leaves_out(&self->import, mr_dae_line(element),
                                 "write matrices row by row, with the translation last in each",
                                 "the last row of this <matrix>, which is not 0 0 0 1,");
        return true;
    }
    return false;
}

static void add_to(mr_dae_reader *self, mr_element ***list, int *count, mr_element *element)
{
    if (element && mr_append(self->scratch, list, count, sizeof(mr_element *)))
        (*list)[*count - 1] = element;
}

static bool is_attachment(const mr_element *element)
{
    return mr_dae_is(element, "instance_geometry") || mr_dae_is(element, "instance_controller") ||
           mr_dae_is(element, "instance_camera") || mr_dae_is(element, "instance_light");
}

bool mr_dae_is_joint(mr_element *element)
{
    return mr_dae_is(element, "node") && mr_same(mr_dae_attribute(element, "type"), "JOINT");
}

/* Not one of a node below it. */
static mr_element *own_extra(mr_dae_reader *self, const mr_element *node, const char *name)
{
    mr_element *found = NULL;
    MR_DAE_EACH(extra, self, node, "extra")
        found = found ? found : mr_dae_extra(self, extra, name);
    return found;
}

static void read_visibility(mr_dae_reader *self, mr_dae_node *node)
{
    mr_element *stated = own_extra(self, node->element, "visibility");
    float shows = mr_dae_flag(stated, true);
    if (stated && (node->visibility = mr_dae_new_track(self, MR_DAE_VISIBILITY)))
        mr_dae_add_step(self, node->visibility, stated, MR_DAE_NUMBERS, &shows, 1);
}

/* Blender states a bone's tip, unless a child is connected there. 0 if the file has neither. */
static float length_of_bone(mr_dae_reader *self, const mr_element *joint)
{
    static const char *const names[] = {"tip_x", "tip_y", "tip_z"};
    vec3s tip;
    for (int axis = 0; axis < 3; axis++)
        tip.raw[axis] = mr_dae_number(self, own_extra(self, joint, names[axis]), 0);
    MR_DAE_EACH(child, self, joint, "node") {
        mr_element *matrix =
            mr_dae_is_joint(child) && mr_dae_flag(own_extra(self, child, "connect"), false)
                ? mr_dae_child(self, child, "matrix")
                : NULL;
        const float *n = matrix ? mr_dae_floats(self, matrix, 16) : NULL;
        tip = n ? mr_vec3(n[3], n[7], n[11]) : tip;
        self->steps += 8;
    }
    return glms_vec3_norm(tip);
}

/* Blender places an object that is a bone's child from the bone's tip, and the joint at its head.
 */
static void start_from_tip(mr_dae_reader *self, mr_dae_track *track, mr_element *element)
{
    const float move[] = {0, length_of_bone(self, element->parent), 0};
    if (move[1] > 0)
        mr_dae_add_step(self, track, element, MR_DAE_TRANSLATE, move, 3);
    else
        mr_warn(self->context, mr_dae_at(self, element), "guessed-placement",
                "node \"%.200s\" may be off by the length of its bone, which Blender has left "
                "out; export with \"Use Blender Profile\", or as FBX",
                mr_dae_label(element));
}

/* A <visual_scene> is read as a node too. */
static void *read_node(mr_dae_reader *self, mr_element *element)
{
    mr_dae_node *node = MR_NEW(self->scratch, mr_dae_node, 1);
    mr_dae_track *transform = mr_dae_new_track(self, MR_DAE_TRANSFORM);
    if (!node || !transform)
        return NULL;
    *node = (mr_dae_node){element, mr_dae_name(self, element), .transform = transform,
                          .first_place = MR_NONE};
    bool is_scene = !mr_dae_is(element, "node");
    if (self->is_from_later_blender && mr_dae_is_joint(element->parent) &&
        !mr_dae_is_joint(element))
        start_from_tip(self, transform, element);
    for (mr_element *part = element->first_child; part; part = part->next) {
        if (mr_dae_is(part, "node"))
            add_to(self, &node->children, &node->child_count, part);
        else if (!is_scene && is_attachment(part))
            add_to(self, &node->attachments, &node->attachment_count, part);
        else if (!mr_dae_is(part, "instance_node") &&
                 (is_scene || !add_transform(self, transform, part)))
            mr_dae_pass_over(self, part);
    }
    node->own_child_count = node->child_count;
    MR_DAE_EACH(instance, self, element, "instance_node")
        add_to(self, &node->children, &node->child_count,
               mr_dae_follow(self, instance, "url", "node"));
    read_visibility(self, node);
    if (!mr_dae_goes_on(self))
        return NULL;
    mr_dae_rest(transform);
    mr_dae_survey(transform);
    mr_dae_product rest = mr_dae_multiply(transform);
    node->parent_from_node = mr_dae_matrix_of(&rest);
    return node;
}

/* A node that is being placed, and how far through its children that is. */
typedef struct {
    mr_dae_node *node;
    int place, next_child;
} visit;

static bool may_place(mr_dae_reader *self, const mr_dae_node *node, size_t attachments)
{
    mr_place place = mr_dae_at(self, node->element);
    if (node->is_being_placed)
        mr_error(self->context, place, "bone-cycle",
                 "node \"%.200s\" holds an instance of itself; remove that <instance_node>",
                 mr_dae_label(node->element));
    else if (self->place_count == MR_MAX_BONES - 1)
        mr_error(self->context, place, "bone-limit",
                 "counting each instance, the file has more nodes than the limit of 65,535 bones; "
                 "split the model");
    else if (attachments > MR_MOST_MESHES)
        mr_error(self->context, place, "geometry-limit",
                 "counting each instance, the nodes hold more than the limit of 1 million meshes, "
                 "cameras and lights; export a part of it, or fewer copies");
    else
        return true;
    self->is_refused = true;
    return false;
}

static bool add_place(mr_dae_reader *self, mr_dae_node *node, const visit *parent, bool is_copy)
{
    int own = self->place_count;
    const mr_dae_place *above = parent->place == MR_NONE ? NULL : &self->places[parent->place];
    mr_dae_place place = {node,
                          is_copy ? own
                          : above ? above->copy
                                  : MR_NONE,
                          above && !is_copy
                              ? glms_mat4_mul(above->copy_from_node, node->parent_from_node)
                              : node->parent_from_node};
    const int key[] = {node->element->role, place.copy},
              *kept = mr_copy(self->scratch, key, 1, sizeof key);
    /* These are the names that release 1.0 gave. */
    const char *name =
        node->name ? node->name
                   : mr_format(self->import.arena, "$ColladaAutoName$_%d", self->unnamed_count++);
    if (!kept || !name || !mr_map_put(self->scratch, &self->places_by_key, kept, sizeof key, own) ||
        !MR_RESERVE(self->scratch, self->nodes, (size_t)own + 1) ||
        !MR_APPEND(self->scratch, self->places, self->place_count))
        return false;
    self->places[own] = place;
    self->nodes[own] = (mr_node){name, parent->place, mr_dae_line(node->element)};
    node->first_place = node->first_place == MR_NONE ? own : node->first_place;
    return true;
}

bool mr_dae_place_nodes(mr_dae_reader *self, mr_element *scene)
{
    visit *path = NULL;
    int depth = 0;
    size_t attachments = 0;
    mr_dae_node *top = mr_dae_once(self, scene, read_node);
    if (top && MR_APPEND(self->scratch, path, depth))
        *path = (visit){top, MR_NONE};
    while (depth > 0 && mr_dae_goes_on(self)) {
        visit *own = &path[depth - 1];
        if (own->next_child == own->node->child_count) {
            path[--depth].node->is_being_placed = false;
            continue;
        }
        bool is_copy = own->next_child >= own->node->own_child_count;
        mr_dae_node *child = mr_dae_once(self, own->node->children[own->next_child++], read_node);
        attachments += child ? (size_t)child->attachment_count : 0;
        if (!child || !may_place(self, child, attachments) ||
            !add_place(self, child, own, is_copy) || !MR_APPEND(self->scratch, path, depth))
            return false;
        child->is_being_placed = true;
        path[depth - 1] = (visit){child, self->place_count - 1};
    }
    return mr_dae_goes_on(self);
}

int mr_dae_place_of(mr_dae_reader *self, const mr_element *node, int near)
{
    const mr_dae_node *own = mr_dae_is(node, "node") ? mr_dae_facts_of(self, node)->made : NULL;
    while (own && near != MR_NONE) {
        const int key[] = {node->role, self->places[near].copy};
        int found = mr_map_get(&self->places_by_key, key, sizeof key);
        if (found != MR_NONE)
            return found;
        near = key[1] == MR_NONE ? MR_NONE : self->nodes[key[1]].parent;
        self->steps += 4;
    }
    return own ? own->first_place : MR_NONE;
}

bool mr_dae_make_bones(mr_dae_reader *self, mr_element *scene, vec3s root_angles)
{
    const char *name = scene ? mr_dae_name(self, scene) : NULL;
    for (int at = 0; at < self->place_count; at++)
        self->nodes[at].shears = self->places[at].node->transform->shears;
    if (!mr_import_nodes(&self->import, name ? name : "Scene", self->nodes, self->place_count))
        return false;
    mr_bone *bones = self->model->bones;
    bones->rest.rotate = root_angles;
    for (int at = 0; at < self->place_count && mr_dae_goes_on(self); at++) {
        mr_dae_track *track = self->places[at].node->transform;
        mr_bone *inner = &bones[self->nodes[at].bone],
                *outer = track->shears ? &bones[inner->parent] : inner;
        self->steps += track->count;
        mr_dae_rest(track);
        mr_dae_parts parts = mr_dae_parts_of(track, glms_mat3_identity());
        inner->rest.rotate = mr_euler_from_rotation(parts.inner);
        outer->rest =
            (mr_transform){parts.scale, mr_euler_from_rotation(parts.rotation), parts.translation};
        mr_dae_add_item(self, track, self->nodes[at].bone);
    }
    return mr_dae_goes_on(self);
}
