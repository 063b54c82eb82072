/* Which instance is which, and what each remembers. */
#include "scene/instance.h"

mr_instance *mr_new_instance(marrow_group *group, const char *name)
{
    marrow_scene *scene = group->scene;
    mr_troupe *troupe = scene->troupe;
    mr_instance *instance = MR_NEW(scene->arena, mr_instance, 1);
    if (!instance || !MR_APPEND(scene->arena, troupe->all, troupe->count))
        return NULL;
    *instance = (mr_instance){group,
                              name,
                              .number = troupe->count - 1,
                              .place = {scene->path},
                              .local = glms_mat4_identity(),
                              .pen = mr_first_pen(),
                              .local_changed = true,
                              .pen_changed = true,
                              .walked_in = -2};
    return troupe->all[instance->number] = instance;
}

static mr_instance_seat *seat_like(marrow_scene *scene, mr_instance_seat wanted)
{
    mr_troupe *troupe = scene->troupe;
    int found = mr_map_get(&troupe->seats_by_key, &wanted.key, sizeof wanted.key);
    if (found != MR_NONE)
        return troupe->seats[found];
    mr_instance_seat *seat = mr_copy(scene->arena, &wanted, 1, sizeof wanted);
    if (!seat || !MR_APPEND(scene->arena, troupe->seats, troupe->seat_count))
        return NULL;
    mr_map_put(scene->arena, &troupe->seats_by_key, &seat->key, sizeof seat->key,
               troupe->seat_count - 1);
    return troupe->seats[troupe->seat_count - 1] = seat;
}

static mr_instance *child_for(mr_instance *parent, const mr_item *item, bool is_listed,
                              unsigned roll)
{
    marrow_scene *scene = parent->group->scene;
    mr_instance_seat wanted = {{parent, item->group, item->name, is_listed}},
                     *seat = seat_like(scene, wanted);
    if (!seat)
        return NULL;
    wanted.key.repeat = seat->roll == roll ? seat->taken : 0;
    seat->roll = roll;
    seat->taken = wanted.key.repeat + 1;
    seat = wanted.key.repeat ? seat_like(scene, wanted) : seat;
    if (seat && !seat->instance)
        seat->instance = mr_new_instance(item->group, item->name);
    if (!seat || !seat->instance)
        return NULL;
    seat->instance->parent = parent;
    seat->instance->seat = seat;
    seat->instance->place = item->place;
    seat->instance->roll = roll;
    return seat->instance;
}

/* The first of a name answers to it, and goes on doing so after it has gone, until another comes.
 */
static void make_known(mr_instance *parent, const mr_instance *child)
{
    marrow_scene *scene = parent->group->scene;
    int known = mr_map_get_name(&parent->children_by_name, child->name);
    unsigned roll = known == MR_NONE ? 0 : scene->troupe->all[known]->roll;
    if (known == MR_NONE || (roll != parent->casts[0].roll && roll != parent->casts[1].roll))
        mr_map_put_name(scene->arena, &parent->children_by_name, child->name, child->number);
}

const mr_cast *mr_cast_of(mr_instance *instance, bool of_list)
{
    marrow_scene *scene = instance->group->scene;
    const marrow_group *group = of_list ? instance->list : instance->group;
    mr_cast *cast = &instance->casts[!of_list];
    if (group && (cast->reshuffles != group->reshuffles || cast->roll == 0))
        *cast = (mr_cast){cast->children, 0, 0, group->reshuffles, ++scene->troupe->rolls};
    for (; group && cast->items_seen < group->item_count; cast->items_seen++) {
        const mr_item *item = &group->items[cast->items_seen];
        if (item->kind != MR_ITEM_GROUP)
            continue;
        mr_instance *child = child_for(instance, item, of_list, cast->roll);
        if (!child || !MR_APPEND(scene->arena, cast->children, cast->count))
            break;
        cast->children[cast->count - 1] = child;
        if (child->name && instance->group->logic)
            make_known(instance, child);
    }
    return cast;
}

mat4s mr_chain_matrix(const mr_instance *instance, const mr_instance *top, int before_step)
{
    mat4s product = glms_mat4_identity();
    for (; instance && instance != top; instance = instance->parent) {
        const mr_spot *spot = &instance->spot;
        product = glms_mat4_mul(spot->moved_in == before_step ? spot->before : spot->now, product);
    }
    return product;
}

void mr_reseat(mr_instance *instance, mr_instance *parent)
{
    marrow_scene *scene = parent->group->scene;
    mr_instance_seat *seat =
        seat_like(scene, (mr_instance_seat){{parent, instance->group, instance->seat->key.name}});
    if (!seat)
        return;
    /* So that it glides on from where it was. */
    mat4s world_from_parent = mr_chain_matrix(parent, NULL, scene->step), parent_from_world;
    mr_invert(&world_from_parent, &parent_from_world);
    instance->spot.before =
        glms_mat4_mul(parent_from_world, mr_chain_matrix(instance, NULL, scene->step));
    instance->spot.moved_in = scene->step;
    instance->seat->instance = NULL;
    instance->seat = seat;
    instance->parent = parent;
    seat->instance = instance;
}

double marrow_memory_get(const marrow_memory *memory, const char *key, double otherwise)
{
    int found = memory ? mr_map_get_name(&memory->keys, key) : MR_NONE;
    return found == MR_NONE || isnan(memory->entries[found].value) ? otherwise
                                                                   : memory->entries[found].value;
}

void marrow_memory_set(marrow_memory *memory, const char *key, double value)
{
    if (!memory)
        return;
    marrow_scene *scene = memory->group->scene;
    int found = mr_map_get_name(&memory->keys, key);
    if (found != MR_NONE) {
        memory->entries[found].value = value;
        return;
    }
    key = mr_intern(scene, key);
    if (key && MR_APPEND(scene->arena, memory->entries, memory->entry_count)) {
        memory->entries[memory->entry_count - 1] = (struct mr_entry){key, value};
        mr_map_put_name(scene->arena, &memory->keys, key, memory->entry_count - 1);
    }
}

marrow_memory *marrow_memory_child(marrow_memory *memory, const char *name, int place)
{
    if (!memory)
        return NULL;
    const mr_cast *regular = mr_cast_of(memory, false);
    if (!name)
        return place >= 0 && place < regular->count ? regular->children[place] : NULL;
    mr_cast_of(memory, true);
    int found = mr_map_get_name(&memory->children_by_name, name);
    return found == MR_NONE ? NULL : memory->group->scene->troupe->all[found];
}
