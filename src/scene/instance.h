/* The world as a tree: one instance for each place in which a group is drawn. It lasts from step to
 * step, so that each instance keeps its memory and only what has changed is worked out again. */
#ifndef MR_SCENE_INSTANCE_H
#define MR_SCENE_INSTANCE_H

#include "scene/scene.h"

typedef marrow_memory mr_instance;

/* What becomes a bone: a matrix in its parent's space. */
typedef struct {
    mat4s before, now; /* the first is that of the step before `moved_in` */
    int born_in, moved_in;
    bool is_shown;               /* the flattened model has it as it is now */
    bool is_split, always_split; /* into two bones, for shear */
    int bone;
} mr_spot;

/* Either a child or a primitive. */
typedef struct {
    mr_instance *child;
    struct mr_form *form;
    mr_pen pen;
    int carrier; /* the slot whose spot places the primitive; MR_NONE for the instance's own */
    mr_spot spot;
} mr_slot;

/* What tells a child from its siblings, whatever is added or removed around it. */
typedef struct {
    struct {
        const mr_instance *parent;
        const marrow_group *group;
        const char *name;
        int is_listed, repeat;
    } key;
    mr_instance *instance;
    unsigned roll;
    int taken; /* in the first of its repeats: how many that roll call has seen */
} mr_instance_seat;

/* The instances for the groups among a list's items, as far as they have been looked at. */
typedef struct {
    mr_instance **children;
    int count, items_seen;
    unsigned reshuffles, roll;
} mr_cast;

struct marrow_memory {
    marrow_group *group;
    const char *name; /* may be NULL */
    mr_instance *parent;
    mr_instance_seat *seat;
    int number;
    mr_place place;

    /* From the parent. */
    mat4s local;
    mr_pen pen;
    bool local_changed, pen_changed;

    mr_spot spot;
    mr_slot *slots;
    int slot_count, walked_in;
    unsigned version, joint_version, roll;

    marrow_group *list; /* that its logic fills */
    mr_cast casts[2];   /* of that, and of the group */
    mr_map children_by_name, keys;
    struct mr_entry {
        const char *key;
        double value;
    } * entries;
    int entry_count;
};

typedef struct mr_troupe {
    mr_instance *root, **all;
    mr_instance_seat **seats;
    int count, seat_count;
    mr_map seats_by_key;
    struct mr_cursor *saved; /* scratch */

    unsigned walk, rolls, edits_walked;
    bool is_walking;
    bool reshaped, repainted; /* since the world was last flattened */
} mr_troupe;

/* ---- instance.c ---- */

/* NULL if memory is short. */
mr_instance *mr_new_instance(marrow_group *group, const char *name);
/* Up to date with the logic list, or with the group's own. */
const mr_cast *mr_cast_of(mr_instance *instance, bool of_list);
/* Moves it under another parent, with its memory. */
void mr_reseat(mr_instance *instance, mr_instance *parent);

/* The product of the spots from the instance up to `top`, which is left out and may be NULL: as
 * they are now for MR_NONE, or else as they were before that step. */
mat4s mr_chain_matrix(const mr_instance *instance, const mr_instance *top, int before_step);

/* ---- walk.c ---- */

void mr_walk_world(marrow_scene *scene);
/* Brings the tree up to date between steps, without calling any logic. */
void mr_settle(marrow_scene *scene);

#endif
