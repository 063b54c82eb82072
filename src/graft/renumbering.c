/* Blender gives a name that its scene already has the lowest number that is free. Where a model's
 * own names are numbered, as "Cube" and "Cube.001" are, they can so come back as one another's. */
#include <stdlib.h>

#include "anim/bone_matching.h"
#include "base/sort.h"
#include "graft/graft.h"

typedef struct {
    const char *name;
    size_t stem;         /* its length without the number */
    int number;          /* 0 if it has none */
    int turn;            /* of the original's, in which Blender imports it */
    const char **given;  /* of the donor's: where the name is kept; NULL for the original's */
    const char *meaning; /* of the donor's: the original's name, once that is known */
} member;

typedef struct {
    mr_graft *graft;
    member *members;
    int count;
} census;

static void enter(census *list, const char *name, int turn, const char **given)
{
    const size_t bare = mr_unnumbered_length(name), stem = name[bare] == '.' ? bare : strlen(name);
    const int number = name[stem] ? (int)strtol(name + stem + 1, NULL, 10) : 0;
    if (MR_APPEND(list->graft->scratch, list->members, list->count))
        list->members[list->count - 1] = (member){name, stem, number, turn, given};
}

static int by_stem(const member *a, const member *b)
{
    return a->stem != b->stem ? (a->stem > b->stem) - (a->stem < b->stem)
                              : memcmp(a->name, b->name, a->stem);
}

/* In each family the original's come first, in their turns, and then the donor's by number. */
static int by_family(const void *left, const void *right)
{
    const member *a = left, *b = right;
    const int order = by_stem(a, b);
    return order                    ? order
           : !a->given != !b->given ? !b->given - !a->given
           : a->given               ? a->number - b->number
                                    : a->turn - b->turn;
}

static int by_number(const void *number, const void *item)
{
    return *(const int *)number - ((const member *)item)->number;
}

/* Imports the old ones as Blender would, if just the given numbers were free. Returns whether that
 * explains them all. */
static bool replay_import(const member *old, member *given, int count)
{
    member *lowest = given;
    for (const member *own = old; own < old + count; own++) {
        member *taker = bsearch(&own->number, given, (size_t)count, sizeof *given, by_number);
        while (lowest < given + count && (lowest->meaning || lowest->number == 0))
            lowest++;
        taker = taker && !taker->meaning ? taker : lowest;
        if (taker == given + count)
            return false;
        taker->meaning = own->name;
    }
    return true;
}

/* A family is touched only if it has come back with as many members as it had. A lone name that
 * has gained a number needs no guess, and is left to the pairing by names. */
static void restore_names(census *list, const char *noun)
{
    if (list->count)
        mr_sort(list->members, (size_t)list->count, sizeof *list->members, by_family);
    mr_roll givens = {0}, meanings = {0};
    for (int first = 0, end = 0; first < list->count; first = end) {
        member *old = &list->members[first];
        int count = 0;
        for (; end < list->count && by_stem(old, &list->members[end]) == 0; end++)
            count += !list->members[end].given;
        if (2 * count != end - first || (count == 1 && old->number == 0) ||
            !replay_import(old, old + count, count))
            continue;
        for (const member *own = old + count; own < list->members + end; own++) {
            if (strcmp(own->name, own->meaning) == 0)
                continue;
            mr_add_to_roll(&givens, own->name);
            mr_add_to_roll(&meanings, own->meaning);
            *own->given = own->meaning;
        }
    }
    if (givens.count)
        mr_warn(
            list->graft->context, mr_donor_place(list->graft), "renumbered-names",
            "the %s%s %.200s %s taken for the model's %.200s, since Blender renumbers names that "
            "its scene already has; if that is wrong, rename them, or import into an empty scene",
            noun, mr_plural((size_t)givens.count), mr_read_roll(&givens).text,
            givens.count == 1 ? "is" : "are", mr_read_roll(&meanings).text);
    mr_release(list->graft->scratch, list->members);
}

/* Joints keep their names, since each armature has its own. A bone map speaks of the file's. */
static void restore_objects(mr_graft *graft)
{
    const marrow_model *original = graft->original, *donor = graft->donor;
    census list = {graft};
    for (int turn = 0; turn < original->bone_count; turn++)
        enter(&list, original->bones[original->bone_order[turn]].name, turn, NULL);
    for (int bone = 0; bone < donor->bone_count; bone++)
        if (!graft->is_joint[bone] && !graft->context->bone_map)
            enter(&list, donor->bones[bone].name, 0, &donor->bones[bone].name);
    restore_names(&list, "object");
}

/* Blender makes a material when it comes to the first object that has it. */
static void restore_materials(mr_graft *graft)
{
    const marrow_model *original = graft->original, *donor = graft->donor;
    int *bone_turns = MR_NEW(graft->scratch, int, original->bone_count),
        *lateness = MR_NEW(graft->scratch, int, original->material_count); /* plus one */
    if (!bone_turns || !lateness)
        return;
    for (int turn = 0; turn < original->bone_count; turn++)
        bone_turns[original->bone_order[turn]] = turn;
    for (const mr_mesh *mesh = original->meshes; mesh < original->meshes + original->mesh_count;
         mesh++) {
        const mr_shape *shape = &original->shapes[mesh->shape];
        const int bone = shape->set_count && shape->sets->bone_count == 1
                             ? bone_turns[*shape->sets->bones]
                             : original->bone_count;
        /* A bone's turn has 16 bits, and the rest tell its meshes apart. */
        const int turn = 1 + bone * 0x4000 + (int)MR_MIN(mesh - original->meshes, 0x3FFF);
        int *own = &lateness[mesh->material];
        *own = *own ? MR_MIN(*own, turn) : turn;
    }
    census list = {graft};
    for (int at = 0; at < original->material_count; at++)
        if (lateness[at])
            enter(&list, original->materials[at].name, lateness[at], NULL);
    for (int at = 0; at < donor->material_count; at++)
        enter(&list, donor->materials[at].name, 0, &donor->materials[at].name);
    restore_names(&list, "material");
}

void mr_undo_renumbering(mr_graft *graft)
{
    restore_objects(graft);
    restore_materials(graft);
}
