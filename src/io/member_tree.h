/* An archive's members as folders and files, under names that are safe in a path and on any disk.
 * Two names in one folder never differ only in letter case. */
#ifndef MR_IO_MEMBER_TREE_H
#define MR_IO_MEMBER_TREE_H

#include "base/map.h"
#include "io/archives/archive.h"

enum { MR_TOP_ENTRY = 0 };

typedef struct {
    const char *name; /* one part of a path */
    int member;       /* MR_NONE for a folder */
    int parent, first_child, next;
    int last_child, clashes, stand_in; /* only for building */
} mr_entry;

typedef struct {
    mr_entry *entries; /* a folder has its own in the order of the archive's table */
    int entry_count;
    mr_map by_name, by_stored_name, by_hash;
} mr_member_tree;

/* It goes into the archive's arena. False if memory is short, or if it has too many folders. */
bool mr_plant_tree(mr_member_tree *tree, const mr_archive *archive);

/* Follows a path from the top, in any letter case, until it ends or comes to a member. `*path` is
 * moved past what was followed. MR_NONE if there is no such entry. A member also answers to the
 * name that it is stored under, and one without a name to any that has its hash. */
int mr_follow_tree(const mr_member_tree *tree, const mr_archive *archive, const char **path);

/* The next under `top`, with each folder followed by all that it holds; MR_NONE past the last. */
int mr_next_entry(const mr_member_tree *tree, int top, int entry);

/* From `top`, which lies above it. False if it does not fit. */
bool mr_entry_path(const mr_member_tree *tree, int top, int entry, char path[OS_LONGEST_PATH]);

/* Whether a member's entry has another name than the archive gives it, slashes apart. */
bool mr_is_renamed(const mr_member_tree *tree, const mr_archive *archive, int entry);

#endif
