/* A group's own place, and handing it to another parent. */
#include "scene/instance.h"
#include "scene/timeline.h"

static mat3s after_turn(mat3s before, const struct mr_turn *turn)
{
    return turn->degrees == 0
               ? before
               : glms_mat3_mul(
                     before, mr_rotation_about(turn->axis, turn->degrees * MR_RADIANS_PER_DEGREE));
}

const mat4s *mr_joint_matrix(mr_joint *joint)
{
    if (joint->matrix_version != joint->version) {
        mat3s linear = joint->basis;
        for (int at = 0; at < joint->turn_count; at++)
            linear = after_turn(linear, &joint->turns[at]);
        joint->matrix = mr_compose(mr_narrow(joint->position), linear, joint->scale);
        joint->matrix_version = joint->version;
    }
    return &joint->matrix;
}

void mr_note_joint_moved(marrow_group *group)
{
    group->joint.version++;
    group->scene->edits++;
}

struct mr_turn *mr_turn_about(marrow_group *group, const double axis[3])
{
    mr_joint *joint = &group->joint;
    struct mr_turn *found = NULL;
    int kept = 0;
    for (int at = 0; at < joint->turn_count; at++) {
        const struct mr_turn *turn = &joint->turns[at];
        if (turn->degrees == 0 && turn->motions <= 0)
            continue;
        if (fabs(turn->axis[0] - axis[0]) + fabs(turn->axis[1] - axis[1]) +
                fabs(turn->axis[2] - axis[2]) <
            1e-12)
            found = &joint->turns[kept];
        joint->turns[kept++] = *turn;
    }
    joint->turn_count = kept;
    if (found)
        return found;
    if (joint->turn_count == MR_MOST_AXES) {
        mat3s turn = after_turn(glms_mat3_identity(), joint->turns);
        joint->basis = glms_mat3_mul(joint->basis, turn);
        memmove(joint->turns, joint->turns + 1, (size_t)--joint->turn_count * sizeof *joint->turns);
    }
    found = MR_APPEND(group->scene->arena, joint->turns, joint->turn_count);
    if (found)
        memcpy(found->axis, axis, sizeof found->axis);
    return found;
}

marrow_group *marrow_group_joint(marrow_group *group, const char *name, const double position[3])
{
    marrow_group *joint = mr_group_is_sound(group) ? marrow_group_new(group->scene, name) : NULL;
    if (joint)
        joint->holder = group;
    marrow_group_set_position(joint, position);
    marrow_group_add(group, joint, NULL);
    return mr_group_is_sound(joint) ? joint : NULL;
}

void marrow_group_get_position(const marrow_group *group, double position[3])
{
    for (int axis = 0; axis < 3; axis++)
        position[axis] = group ? group->joint.position[axis] : 0;
}

void marrow_group_set_position(marrow_group *group, const double position[3])
{
    if (!group || !mr_check_numbers(group->scene, position, 3))
        return;
    memcpy(group->joint.position, position, sizeof group->joint.position);
    mr_note_joint_moved(group);
}

static mr_instance *sole_instance(marrow_group *group, mr_place place)
{
    marrow_scene *scene = group->scene;
    mr_settle(scene);
    /* During a walk, those that it has yet to reach are as the last one left them. */
    int count =
        group->walk + scene->troupe->is_walking >= scene->troupe->walk ? group->instance_count : 0;
    if (count != 1)
        mr_scene_fail(scene, place, "not-placed-once",
                      "\"%s\" is placed %d times, so it has no one place in the world; %s",
                      mr_group_name(group), count,
                      count ? "make a model for each" : "add it to the world first");
    return mr_scene_is_sound(scene) ? group->instance : NULL;
}

void marrow_group_to_world(marrow_group *group, double point[3])
{
    const mr_instance *instance =
        mr_group_is_sound(group) && mr_check_numbers(group->scene, point, 3)
            ? sole_instance(group, mr_scene_place(group->scene))
            : NULL;
    if (!instance)
        return;
    mat4s world_from_group = mr_chain_matrix(instance, NULL, MR_NONE);
    vec3s moved = mr_transform_point(&world_from_group, mr_narrow(point));
    for (int axis = 0; axis < 3; axis++)
        point[axis] = moved.raw[axis];
}

typedef struct {
    marrow_group *group, *parent;
    mr_place place;
} handover;

static const char *obstacle_to(const mr_instance *instance, const mr_instance *parent,
                               mat4s *parent_from_world)
{
    for (const mr_instance *above = parent; above; above = above->parent)
        if (above == instance)
            return "the new parent hangs under it; choose one outside it";
    if (instance->seat->key.is_listed)
        return "a logic function places it; add it to a model's own list";
    if (instance->group->import && instance->group->bone != MR_NONE)
        return "it is a bone of a model file; hand over the whole model";
    mat4s world_from_parent = mr_chain_matrix(parent, NULL, MR_NONE);
    return mr_invert(&world_from_parent, parent_from_world)
               ? NULL
               : "the new parent has a scale of zero; give it a size";
}

static void hand_over(marrow_scene *scene, void *user)
{
    const handover *task = user;
    marrow_group *group = task->group;
    mr_instance *instance = sole_instance(group, task->place),
                *parent = sole_instance(task->parent, task->place);
    if (!instance || !parent)
        return;
    mat4s parent_from_world;
    const char *obstacle = obstacle_to(instance, parent, &parent_from_world);
    if (obstacle) {
        mr_scene_fail(scene, task->place, "bad-parent",
                      "\"%s\" cannot be handed to \"%s\", since %s", mr_group_name(group),
                      mr_group_name(task->parent), obstacle);
        return;
    }
    mr_joint *joint = &group->joint;
    mat4s placed = glms_mat4_mul(mr_chain_matrix(instance->parent, NULL, MR_NONE), instance->local);
    placed = glms_mat4_mul(glms_mat4_mul(parent_from_world, placed),
                           mr_compose(mr_narrow(joint->position), joint->basis, glms_vec3_one()));
    joint->basis = glms_mat4_pick3(placed);
    for (int axis = 0; axis < 3; axis++)
        joint->position[axis] = placed.raw[3][axis];
    mr_note_joint_moved(group);

    marrow_group_remove(instance->parent->group, group);
    mr_add_item(task->parent, (mr_item){MR_ITEM_GROUP, .ignores_transforms = true, .group = group,
                                        .name = instance->seat->key.name, .place = task->place});
    group->holder = group->holder ? task->parent : NULL;
    mr_reseat(instance, parent);
}

void marrow_group_reparent(marrow_group *group, marrow_group *parent)
{
    if (!mr_group_is_sound(group) || !parent)
        return;
    marrow_scene *scene = group->scene;
    handover task = {group, parent, mr_scene_place(scene)};
    if (scene->clock <= scene->now && !scene->troupe->is_walking)
        hand_over(scene, &task);
    else
        marrow_scene_cue(scene, hand_over, mr_copy(scene->arena, &task, 1, sizeof task));
}
