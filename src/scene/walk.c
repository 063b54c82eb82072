/* Goes through the world's lists, parents first, and notes in the instances what has changed. */
#include "scene/forms.h"
#include "scene/instance.h"

enum { MOST_PARTS = 250000, MOST_ITEMS_IN_A_WALK = 20000000, NO_CARRIER_YET = -2 };

typedef struct mr_cursor {
    mat4s local;
    mr_pen pen;
    int carrier; /* of primitives under this very matrix */
} cursor;

typedef struct {
    marrow_scene *scene;
    mr_troupe *troupe;
    bool calls_logic;
    int instances, parts, items;
} walker;

typedef struct {
    walker *walk;
    mr_instance *instance;
    cursor at;
    int slot_count, saved_count;
} reading;

static void move_spot(mr_spot *spot, const mat4s *matrix, int step, bool is_new)
{
    if (is_new)
        spot->born_in = step;
    else if (mr_same_bytes(&spot->now, matrix, sizeof *matrix))
        return;
    if (spot->born_in == step)
        spot->before = *matrix;
    else if (spot->moved_in != step)
        spot->before = spot->now;
    spot->now = *matrix;
    spot->moved_in = step;
    spot->is_shown = false;
}

/* The next slot, as it was before unless `*is_new`. */
static mr_slot *next_slot(reading *self, mr_instance *child, mr_form *form, int carrier,
                          bool *is_new)
{
    mr_instance *instance = self->instance;
    if (self->slot_count == instance->slot_count &&
        !MR_APPEND(self->walk->scene->arena, instance->slots, instance->slot_count))
        return NULL;
    mr_slot *slot = &instance->slots[self->slot_count++];
    *is_new = slot->child != child || slot->form != form || slot->carrier != carrier;
    self->walk->troupe->reshaped |= *is_new;
    slot->child = child;
    slot->form = form;
    slot->carrier = carrier;
    return slot;
}

/* Without what cannot show on that primitive, so that more of them share a material. */
static mr_pen pen_for(const mr_pen *pen, const mr_item *item)
{
    int kind = item->form->kind;
    bool is_line = item->form->stream.topology != MR_TRIANGLES;
    mr_pen used = {.alpha = pen->alpha,
                   .line_width = is_line ? pen->line_width : 0,
                   .unlit = pen->unlit || is_line || item->image,
                   .two_sided = kind == MR_FORM_POLYGON || kind == MR_FORM_SHEET,
                   .image = item->image};
    if (item->image)
        return used;
    if (pen->pattern.file && pen->pattern.enabled) {
        used.pattern = pen->pattern;
        memcpy(used.pattern_origin, pen->pattern_origin, sizeof used.pattern_origin);
    } else if (pen->gradient.mode != MARROW_NO_GRADIENT) {
        used.gradient = pen->gradient;
    } else {
        memcpy(used.color, pen->color, sizeof used.color);
    }
    return used;
}

static void place_primitive(reading *self, const mr_item *item)
{
    cursor *at = &self->at;
    int index = self->slot_count;
    if (!item->has_matrix && at->carrier == NO_CARRIER_YET)
        at->carrier = index;
    bool is_new = false;
    mr_slot *slot =
        next_slot(self, NULL, item->form, item->has_matrix ? index : at->carrier, &is_new);
    if (!slot)
        return;
    mr_pen pen = pen_for(&at->pen, item);
    self->walk->troupe->repainted |= !mr_same_bytes(&slot->pen, &pen, sizeof pen);
    slot->pen = pen;
    if (slot->carrier != index)
        return;
    int step = self->walk->scene->step;
    mat4s matrix = item->has_matrix ? glms_mat4_mul(at->local, item->matrix) : at->local;
    move_spot(&slot->spot, &matrix, step, is_new || self->instance->spot.born_in == step);
}

static void place_child(reading *self, const mr_item *item, mr_instance *child)
{
    bool is_new = false;
    next_slot(self, child, NULL, MR_NONE, &is_new);
    mat4s local = item->ignores_transforms ? glms_mat4_identity() : self->at.local;
    child->local_changed |= !mr_same_bytes(&child->local, &local, sizeof local);
    child->pen_changed |= !mr_same_bytes(&child->pen, &self->at.pen, sizeof child->pen);
    child->local = local;
    child->pen = self->at.pen;
}

static void save_or_restore(reading *self, const mr_item *item)
{
    marrow_scene *scene = self->walk->scene;
    mr_troupe *troupe = self->walk->troupe;
    if (item->kind == MR_ITEM_SAVE &&
        MR_RESERVE(scene->arena, troupe->saved, self->saved_count + 1))
        troupe->saved[self->saved_count++] = self->at;
    else if (self->saved_count > 0)
        self->at = troupe->saved[--self->saved_count];
    else
        mr_scene_fail(scene, item->place, "scene-value",
                      "there is nothing to restore in \"%s\"; save first",
                      mr_group_name(self->instance->group));
}

static void read_items(reading *self, const marrow_group *group, const mr_cast *cast)
{
    cursor *at = &self->at;
    self->walk->items += group->item_count;
    for (int index = 0, children = 0; index < group->item_count; index++) {
        const mr_item *item = &group->items[index];
        if (item->kind == MR_ITEM_TRANSFORM) {
            at->local = glms_mat4_mul(item->matrix, at->local);
            at->carrier = NO_CARRIER_YET;
        } else if (item->kind == MR_ITEM_RESET) {
            at->local = glms_mat4_identity();
            at->carrier = MR_NONE;
        } else if (item->kind == MR_ITEM_PEN) {
            memcpy((char *)&at->pen + item->pen_offset, item->pen_bytes, item->pen_size);
        } else if (item->kind == MR_ITEM_PRIMITIVE) {
            place_primitive(self, item);
        } else if (item->kind != MR_ITEM_GROUP) {
            save_or_restore(self, item);
        } else if (children < cast->count) {
            place_child(self, item, cast->children[children++]);
        }
    }
}

static void read_lists(walker *walk, mr_instance *instance)
{
    reading self = {walk, instance, {glms_mat4_identity(), instance->pen, MR_NONE}};
    if (instance->list)
        read_items(&self, instance->list, mr_cast_of(instance, true));
    read_items(&self, instance->group, mr_cast_of(instance, false));
    walk->troupe->reshaped |= self.slot_count != instance->slot_count;
    instance->slot_count = self.slot_count;
    instance->version = instance->group->version;
    instance->pen_changed = false;
}

/* Returns whether the list may have changed. */
static bool run_logic(marrow_scene *scene, mr_instance *instance)
{
    marrow_group *group = instance->group;
    if (group->logic && !instance->list)
        instance->list =
            mr_copy(scene->arena, &(marrow_group){scene, MR_NONE, group->name}, 1, sizeof *group);
    if (!instance->list || (!group->logic && instance->list->item_count == 0))
        return false;
    marrow_group_clear(instance->list);
    if (group->logic)
        group->logic(scene, group, instance->list, instance, group->user);
    scene->clock = scene->now;
    return true;
}

static void report_loop(marrow_scene *scene, const mr_instance *instance)
{
    enum { MOST_NAMED = 12 };
    const char *names[MOST_NAMED];
    int count = 0;
    const mr_instance *above = instance->parent;
    for (; above->group != instance->group && count < MOST_NAMED; above = above->parent)
        names[count++] = mr_group_name(above->group);
    const char *name = mr_group_name(instance->group);
    const char *loop =
        above->group == instance->group ? name : mr_format(scene->arena, "%s > ...", name);
    while (loop && count-- > 0)
        loop = mr_format(scene->arena, "%s > %s", loop, names[count]);
    mr_scene_fail(scene, instance->place, "model-loop",
                  "\"%s\" contains itself: %s > %s; take one of them out", name, loop ? loop : "",
                  name);
}

static bool is_within_limits(const walker *walk, const mr_instance *instance, int depth)
{
    const char *excess = depth > MR_DEEPEST_GROUP             ? "1,000 models, one within another"
                         : walk->instances > MR_MAX_BONES     ? "65,535 placed models"
                         : walk->parts > MOST_PARTS           ? "250,000 parts"
                         : walk->items > MOST_ITEMS_IN_A_WALK ? "20,000,000 items a step"
                                                              : NULL;
    return !excess || mr_scene_fail(walk->scene, instance->place, "part-limit",
                                    "at \"%s\" the scene passes the limit of %s; make it smaller",
                                    mr_group_name(instance->group), excess);
}

static void visit(walker *walk, mr_instance *instance, int depth)
{
    marrow_scene *scene = walk->scene;
    marrow_group *group = instance->group;
    if (group->is_open) {
        report_loop(scene, instance);
        return;
    }
    bool listed = walk->calls_logic && run_logic(scene, instance),
         is_new = instance->walked_in < scene->step - 1;
    group->instance_count = group->walk == walk->troupe->walk ? group->instance_count + 1 : 1;
    group->walk = walk->troupe->walk;
    group->instance = instance;
    instance->walked_in = scene->step;
    if (is_new || instance->local_changed || instance->joint_version != group->joint.version) {
        mat4s matrix = glms_mat4_mul(instance->local, *mr_joint_matrix(&group->joint));
        move_spot(&instance->spot, &matrix, scene->step, is_new);
        instance->local_changed = false;
        instance->joint_version = group->joint.version;
    }
    if (listed || instance->pen_changed || instance->version != group->version)
        read_lists(walk, instance);

    walk->instances++;
    walk->parts += instance->slot_count;
    if (group->import && group->bone == MR_NONE)
        walk->parts += group->import->file->model->mesh_count;
    if (!is_within_limits(walk, instance, depth))
        return;
    group->is_open = true;
    for (int at = 0; at < instance->slot_count && mr_scene_is_sound(scene); at++)
        if (instance->slots[at].child)
            visit(walk, instance->slots[at].child, depth + 1);
    group->is_open = false;
}

static void walk_world(marrow_scene *scene, bool calls_logic)
{
    mr_troupe *troupe = scene->troupe;
    if (!troupe->root)
        troupe->root = mr_new_instance(scene->world, scene->world->name);
    if (!troupe->root || !mr_scene_is_sound(scene))
        return;
    troupe->walk++;
    troupe->is_walking = true;
    troupe->edits_walked = scene->edits;
    visit(&(walker){scene, troupe, calls_logic}, troupe->root, 0);
    troupe->is_walking = false;
}

void mr_walk_world(marrow_scene *scene)
{
    walk_world(scene, true);
}

void mr_settle(marrow_scene *scene)
{
    const mr_troupe *troupe = scene->troupe;
    if (!troupe->is_walking && (!troupe->root || troupe->edits_walked != scene->edits))
        walk_world(scene, false);
}
