#include "io/member_tree.h"

#include "base/text.h"
#include "io/member_names.h"
#include "os/paths.h"

enum { MOST_ENTRIES = 2 * MR_MOST_MEMBERS + 1 };

/* A folder's entry, and then a name in small letters. */
typedef struct {
    char bytes[sizeof(int) + sizeof(mr_name_part)];
    size_t size;
} key;

static key key_of(int folder, const char *name, size_t length)
{
    key made;
    memcpy(made.bytes, &folder, sizeof folder);
    length = MR_MIN(length, sizeof made.bytes - sizeof folder);
    os_fold_name(memcpy(made.bytes + sizeof folder, name, length), length);
    made.size = sizeof folder + length;
    return made;
}

static int child_named(const mr_member_tree *tree, int folder, const char *name, size_t length)
{
    const key sought = key_of(folder, name, length);
    return mr_map_get(&tree->by_name, sought.bytes, sought.size);
}

/* ---- Building ---- */

typedef struct {
    mr_member_tree *tree;
    const mr_archive *archive;
    bool failed;
} planter;

static int add_entry(planter *self, int folder, const char *name, int member)
{
    mr_member_tree *tree = self->tree;
    mr_arena *arena = self->archive->arena;
    const key own = key_of(folder, name, strlen(name));
    const int index = tree->entry_count;
    char *texts = index < MOST_ENTRIES ? mr_alloc(arena, own.size + strlen(name) + 1, 1) : NULL;
    if (texts) {
        memcpy(texts, own.bytes, own.size);
        memcpy(texts + own.size, name, strlen(name) + 1);
    }
    if (!texts || !MR_APPEND(arena, tree->entries, tree->entry_count) ||
        !mr_map_put(arena, &tree->by_name, texts, own.size, index)) {
        self->failed = true;
        return MR_NONE;
    }
    tree->entries[index] =
        (mr_entry){texts + own.size, member, folder, MR_NONE, MR_NONE, MR_NONE, 0, MR_NONE};
    if (folder != MR_NONE) {
        mr_entry *above = &tree->entries[folder];
        *(above->last_child == MR_NONE ? &above->first_child
                                       : &tree->entries[above->last_child].next) = index;
        above->last_child = index;
    }
    return index;
}

/* Beside the entry that has the name. */
static int add_numbered(planter *self, int taker, const char *name, int member)
{
    mr_entry *first = &self->tree->entries[taker];
    mr_name_part other;
    do
        other = mr_numbered_name_part(name, 2 + first->clashes++);
    while (child_named(self->tree, first->parent, other.text, strlen(other.text)) != MR_NONE);
    return add_entry(self, first->parent, other.text, member);
}

/* A file, or with MR_NONE a folder, which may be there already. MR_NONE if the name is taken and
 * may not be changed. */
static int place_part(planter *self, int folder, const char *name, int member, bool renames)
{
    const int taker = child_named(self->tree, folder, name, strlen(name));
    if (taker == MR_NONE)
        return add_entry(self, folder, name, member);
    if (member == MR_NONE && self->tree->entries[taker].member == MR_NONE)
        return taker;
    if (!renames)
        return MR_NONE;
    if (member != MR_NONE)
        return add_numbered(self, taker, name, member);
    if (self->tree->entries[taker].stand_in == MR_NONE) {
        const int added = add_numbered(self, taker, name, MR_NONE);
        self->tree->entries[taker].stand_in = added;
    }
    return self->tree->entries[taker].stand_in;
}

static bool place_member(planter *self, int member, bool renames)
{
    char number[16];
    const char *rest = self->archive->members[member].name;
    size_t length = 0;
    const char *part = mr_next_name_part(&rest, &length);
    if (!part) {
        length = (size_t)snprintf(number, sizeof number, "%d", member);
        return renames && place_part(self, MR_TOP_ENTRY, number, member, true) != MR_NONE;
    }
    int entry = MR_TOP_ENTRY;
    while (part && entry != MR_NONE) {
        const mr_name_part safe = mr_safe_name_part(part, length);
        if (!renames && (strlen(safe.text) != length || memcmp(safe.text, part, length) != 0))
            return false;
        part = mr_next_name_part(&rest, &length);
        entry = place_part(self, entry, safe.text, part ? MR_NONE : member, renames);
    }
    return entry != MR_NONE;
}

static int follow_names(const mr_member_tree *tree, const char **path)
{
    int entry = MR_TOP_ENTRY;
    size_t length = 0;
    for (const char *part; entry != MR_NONE && tree->entries[entry].member == MR_NONE &&
                           (part = mr_next_name_part(path, &length));)
        entry = child_named(tree, entry, part, length);
    return entry;
}

/* Whether the entry's path is that very one, letter case and all. */
static bool is_spelled(const mr_member_tree *tree, int entry, const char *name)
{
    char path[OS_LONGEST_PATH];
    const char *rest = path, *own = NULL, *other = NULL;
    size_t own_length = 0, length = 0;
    if (!mr_entry_path(tree, MR_TOP_ENTRY, entry, path))
        return false;
    do {
        own = mr_next_name_part(&rest, &own_length);
        other = mr_next_name_part(&name, &length);
    } while (own && other && own_length == length && memcmp(own, other, length) == 0);
    return !own && !other;
}

bool mr_is_renamed(const mr_member_tree *tree, const mr_archive *archive, int entry)
{
    const char *name = archive->members[tree->entries[entry].member].name;
    return *name == '/' || *name == '\\' || !is_spelled(tree, entry, name);
}

/* Whoever asks for the stored name must get this member, and not the one that made it move. */
static bool add_other_names(mr_member_tree *tree, const mr_archive *archive, int entry)
{
    const mr_member *member = &archive->members[tree->entries[entry].member];
    if (member->is_nameless && archive->kind->hash &&
        mr_map_get(&tree->by_hash, &member->hash, sizeof member->hash) == MR_NONE &&
        !mr_map_put(archive->arena, &tree->by_hash, &member->hash, sizeof member->hash, entry))
        return false;
    if (is_spelled(tree, entry, member->name))
        return true;
    const char *rest = member->name;
    const int other = follow_names(tree, &rest);
    return (other != MR_NONE && is_spelled(tree, other, member->name)) ||
           mr_map_get_name(&tree->by_stored_name, member->name) != MR_NONE ||
           mr_map_put_name(archive->arena, &tree->by_stored_name, member->name, entry);
}

bool mr_plant_tree(mr_member_tree *tree, const mr_archive *archive)
{
    planter self = {tree, archive};
    bool *is_placed = MR_NEW(archive->arena, bool, (size_t)archive->member_count);
    if (!is_placed || add_entry(&self, MR_NONE, "", MR_NONE) == MR_NONE)
        return false;
    /* Those that can keep their names go first, so that no changed name takes one. */
    for (int renames = false; renames <= true; renames++)
        for (int at = 0; at < archive->member_count && !self.failed; at++)
            is_placed[at] = is_placed[at] || place_member(&self, at, renames);
    mr_release(archive->arena, is_placed);
    for (int at = 0; at < tree->entry_count && !self.failed; at++)
        self.failed = tree->entries[at].member != MR_NONE && !add_other_names(tree, archive, at);
    return !self.failed;
}

/* ---- Looking up ---- */

static int by_stored_name(const mr_member_tree *tree, const mr_archive *archive, const char *name)
{
    (void)archive;
    return mr_map_get_name(&tree->by_stored_name, name);
}

static int by_hash(const mr_member_tree *tree, const mr_archive *archive, const char *name)
{
    const uint32_t hash = archive->kind->hash(archive, name);
    return mr_map_get(&tree->by_hash, &hash, sizeof hash);
}

/* The rest of the path may lie within the member, so each start of it is tried, longest first. */
static int follow_whole(const mr_member_tree *tree, const mr_archive *archive, const char **path,
                        int (*find)(const mr_member_tree *, const mr_archive *, const char *))
{
    char start[OS_LONGEST_PATH];
    snprintf(start, sizeof start, "%s", *path);
    for (char *end = start + strlen(start); end && end > start; end = strrchr(start, '/')) {
        *end = '\0';
        const int entry = find(tree, archive, start);
        if (entry != MR_NONE) {
            *path += end - start + ((*path)[end - start] == '/');
            return entry;
        }
    }
    return MR_NONE;
}

int mr_follow_tree(const mr_member_tree *tree, const mr_archive *archive, const char **path)
{
    int entry =
        tree->by_stored_name.count ? follow_whole(tree, archive, path, by_stored_name) : MR_NONE;
    const char *rest = *path;
    if (entry == MR_NONE && (entry = follow_names(tree, &rest)) != MR_NONE)
        *path = rest;
    return entry == MR_NONE && tree->by_hash.count ? follow_whole(tree, archive, path, by_hash)
                                                   : entry;
}

int mr_next_entry(const mr_member_tree *tree, int top, int entry)
{
    if (tree->entries[entry].first_child != MR_NONE)
        return tree->entries[entry].first_child;
    while (entry != top && tree->entries[entry].next == MR_NONE)
        entry = tree->entries[entry].parent;
    return entry == top ? MR_NONE : tree->entries[entry].next;
}

bool mr_entry_path(const mr_member_tree *tree, int top, int entry, char path[OS_LONGEST_PATH])
{
    size_t end = 0;
    for (int at = entry; at != top; at = tree->entries[at].parent)
        end += strlen(tree->entries[at].name) + 1;
    *path = '\0';
    if (end > OS_LONGEST_PATH)
        return false;
    for (int at = entry; at != top; at = tree->entries[at].parent) {
        const size_t length = strlen(tree->entries[at].name);
        path[--end] = at == entry ? '\0' : '/';
        end -= length;
        memcpy(path + end, tree->entries[at].name, length);
    }
    return true;
}
