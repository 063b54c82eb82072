/* Groups as lists: what they hold, and the transforms among it. */
#include "base/text.h"
#include "scene/scene.h"

enum { MOST_ITEMS = 1000000 };

bool mr_group_is_sound(const marrow_group *group)
{
    return group && mr_scene_is_sound(group->scene);
}

marrow_group *marrow_group_new(marrow_scene *scene, const char *name)
{
    marrow_group *group = MR_NEW(scene->arena, marrow_group, 1);
    if (!group || !MR_APPEND(scene->arena, scene->groups, scene->group_count))
        return NULL;
    *group =
        (marrow_group){scene, scene->group_count - 1, mr_intern(scene, name),
                       .joint = {.basis = glms_mat3_identity(), glms_vec3_one(), .version = 1}};
    return scene->groups[group->number] = group;
}

void mr_add_item(marrow_group *group, mr_item item)
{
    if (!mr_group_is_sound(group))
        return;
    marrow_scene *scene = group->scene;
    if (group->item_count == MOST_ITEMS) {
        mr_scene_fail(scene, mr_scene_place(scene), "part-limit",
                      "\"%s\" has more items than the limit of 1,000,000; a list keeps all that is "
                      "added, so clear it or draw from a logic function",
                      mr_group_name(group));
    } else if (MR_RESERVE(scene->arena, group->items, group->item_count + 1)) {
        group->items[group->item_count++] = item;
        group->version++;
        scene->edits++;
    }
}

void mr_note_reshuffle(marrow_group *group)
{
    group->version++;
    group->reshuffles++;
    group->scene->edits++;
}

void marrow_group_add(marrow_group *group, marrow_group *child, const char *name)
{
    if (mr_group_is_sound(group) && child &&
        mr_require(group->scene, child->scene == group->scene && child->number != MR_NONE,
                   "a logic function's list, or another run's model, cannot be placed; add a model "
                   "of this scene"))
        mr_add_item(group, (mr_item){MR_ITEM_GROUP, .group = child,
                                     .name = name ? mr_intern(group->scene, name) : child->name,
                                     .place = mr_scene_place(group->scene)});
}

/* A NULL child stands for every item. A skin needs all its bones, so those stay. */
static void remove_items(marrow_group *group, const marrow_group *child)
{
    int kept = 0;
    for (int at = 0; at < group->item_count; at++) {
        const marrow_group *held =
            group->items[at].kind == MR_ITEM_GROUP ? group->items[at].group : NULL;
        bool is_bone = held && held->import && held->bone != MR_NONE && held->holder == group;
        mr_require(group->scene, !is_bone || held != child,
                   "a bone cannot leave the model file that it came from; move the whole model");
        if (is_bone || (child && held != child))
            group->items[kept++] = group->items[at];
    }
    group->item_count = kept;
    mr_note_reshuffle(group);
}

void marrow_group_remove(marrow_group *group, marrow_group *child)
{
    if (mr_group_is_sound(group) && child)
        remove_items(group, child);
}

void marrow_group_clear(marrow_group *group)
{
    if (mr_group_is_sound(group))
        remove_items(group, NULL);
}

static marrow_group *find_under(marrow_group *group, const char *name, int depth)
{
    if (group->search == group->scene->searches || depth > MR_DEEPEST_GROUP)
        return NULL;
    group->search = group->scene->searches;
    for (int at = 0; at < group->item_count; at++) {
        const mr_item *item = &group->items[at];
        if (item->kind != MR_ITEM_GROUP)
            continue;
        bool named = (item->name && mr_same(item->name, name)) ||
                     (item->group->name && mr_same(item->group->name, name));
        marrow_group *found = named ? item->group : find_under(item->group, name, depth + 1);
        if (found)
            return found;
    }
    return NULL;
}

marrow_group *marrow_group_find(marrow_group *group, const char *name)
{
    if (!group)
        return NULL;
    group->scene->searches++;
    return find_under(group, name, 0);
}

void marrow_group_set_logic(marrow_group *group, marrow_logic *logic, void *user)
{
    if (!group)
        return;
    group->logic = logic;
    group->user = user;
    group->scene->has_logic |= logic != NULL;
    mr_note_reshuffle(group);
}

static void add_transform(marrow_group *group, mat3s linear, const double center[3])
{
    if (center && !mr_check_numbers(group->scene, center, 3))
        return;
    vec3s fixed = center ? mr_narrow(center) : glms_vec3_zero();
    mr_add_item(group,
                (mr_item){MR_ITEM_TRANSFORM,
                          .matrix = mr_compose(glms_vec3_sub(fixed, glms_mat3_mulv(linear, fixed)),
                                               linear, glms_vec3_one())});
}

void marrow_group_translate(marrow_group *group, const double offset[3])
{
    if (group && mr_check_numbers(group->scene, offset, 3))
        mr_add_item(group, (mr_item){MR_ITEM_TRANSFORM,
                                     .matrix = mr_compose(mr_narrow(offset), glms_mat3_identity(),
                                                          glms_vec3_one())});
}

void marrow_group_scale(marrow_group *group, const double factors[3], const double center[3])
{
    if (!group || !mr_check_numbers(group->scene, factors, 3))
        return;
    mat3s linear = glms_mat3_identity();
    for (int axis = 0; axis < 3; axis++)
        linear.raw[axis][axis] = (float)factors[axis];
    add_transform(group, linear, center);
}

void marrow_group_rotate(marrow_group *group, double degrees, const double axis[3],
                         const double center[3])
{
    double unit[3];
    if (group && mr_check_numbers(group->scene, &degrees, 1) &&
        mr_unit_axis(group->scene, axis, unit))
        add_transform(group, mr_rotation_about(unit, degrees * MR_RADIANS_PER_DEGREE), center);
}

void marrow_group_shear(marrow_group *group, int axis, double first, double second)
{
    if (!group || !mr_check_numbers(group->scene, (const double[]){first, second}, 2) ||
        !mr_require(group->scene, axis >= 0 && axis < 3,
                    "there is no such axis to shear; give 0, 1 or 2"))
        return;
    mat3s linear = glms_mat3_identity();
    linear.raw[axis == 0 ? 1 : 0][axis] = (float)first;
    linear.raw[axis == 2 ? 1 : 2][axis] = (float)second;
    add_transform(group, linear, NULL);
}

void marrow_group_reset(marrow_group *group)
{
    mr_add_item(group, (mr_item){MR_ITEM_RESET});
}

void marrow_group_save(marrow_group *group)
{
    mr_add_item(group, (mr_item){MR_ITEM_SAVE});
}

void marrow_group_restore(marrow_group *group)
{
    if (group)
        mr_add_item(group, (mr_item){MR_ITEM_RESTORE, .place = mr_scene_place(group->scene)});
}
