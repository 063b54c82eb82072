/* Looks at each member in turn, and goes into those that are archives. Only the list grows. */
#include "formats/contents/contents.h"

#include "base/path.h"
#include "base/text.h"
#include "io/member_names.h"
#include "io/packing/packing.h"

/* Members may share bytes, and archives may hold each other, so a small file could unfold without
 * end. All its members together may have this many bytes, and this many for each of its own. */
enum { FREE_BYTES = 1 << 30, MOST_GROWTH = 100, COST_OF_A_WRONG_GUESS = 64 };

typedef struct {
    marrow_context *context, *quiet;
    marrow_archive *archive;
    mr_walk_kind kind;
    uint64_t most_bytes, bytes, members;
    bool has_stopped;
} walker;

static bool goes_on(const walker *self)
{
    return !self->has_stopped && mr_arena_state(self->archive->arena) == MR_MEMORY_FINE &&
           (self->kind != MR_WALK_TO_CHOOSE || self->archive->model_count <= MR_MOST_MODELS_NAMED);
}

static bool spend(walker *self, uint64_t members, uint64_t bytes)
{
    const mr_place place = {self->archive->path};
    self->members += members;
    self->bytes += MR_MIN(bytes, UINT64_MAX / 2);
    if (self->members > MR_MOST_MEMBERS)
        mr_error(self->context, place, "archive-limit",
                 "with the archives in it, it has more than the limit of 1,048,576 members; name "
                 "one part of it");
    else if (self->bytes > self->most_bytes)
        mr_error(self->context, place, "archive-limit",
                 "its members unpack to more than the limit of %.0f MiB for a file of its size; "
                 "name one part of it",
                 (double)self->most_bytes / (1 << 20));
    else
        return true;
    self->has_stopped = true;
    return false;
}

/* A member that was to be read with the quiet context fails alone, unless the machine has failed.
 */
static void take_fault(walker *self, mr_listed *member)
{
    const marrow_message *message = marrow_context_message(self->quiet, 0);
    if (mr_ran_out_of_memory(self->quiet)) {
        mr_arena_fail(self->archive->arena, MR_MEMORY_EXHAUSTED);
    } else if (message) {
        member->shown.fault = mr_copy_string(self->archive->arena, message->text);
        member->shown.holds = member->shown.kind ? 0 : mr_usually_holds(member->shown.path);
        member->fault_code = message->code;
    }
}

static void take_archive(walker *self, const mr_mount *mount, mr_listed *member)
{
    member->shown.kind = mount->archive.kind->name;
    member->shown.packing = mount->packing;
    member->shown.unpacked_size = mount->archive.extent.size;
    member->shown.holds = MARROW_HOLDS_FILES;
    if (mount->archive.left_out)
        member->left_out = mr_copy_string(self->archive->arena, mount->archive.left_out);
    if (!mr_check_mount(self->quiet, mount, member->shown.path))
        take_fault(self, member);
}

/* Returns the member's own mount if it is an archive. */
static mr_mount *examine(walker *self, mr_seat seat, mr_listed *member)
{
    marrow_member *shown = &member->shown;
    mr_mount *mount = NULL;
    mr_input input;
    marrow_context_clear_messages(self->quiet);
    mr_begin(self->quiet);
    if (!mr_input_open_member(&input, self->quiet, shown->path, seat)) {
        take_fault(self, member);
        return NULL;
    }
    const mr_wrapper *wrapper = mr_wrapper_of(mr_head_of(&input), input.size, shown->path);
    const uint64_t stated = wrapper ? wrapper->stated_size(mr_head_of(&input), input.size) : 0;
    /* Only an archive can be read at such a size, but anything can be listed. */
    const bool is_huge = input.size > MR_MOST_UNPACKED &&
                         !mr_archive_kind_of(mr_extent_of_input(&input), mr_head_of(&input));
    if (!is_huge && !mr_mount_input(&input, &mount)) {
        shown->packing = wrapper ? wrapper->name : NULL;
        take_fault(self, member);
    } else if (mount) {
        take_archive(self, mount, member);
    } else if (!is_huge) {
        shown->packing = input.packing;
        shown->unpacked_size = input.size;
        mr_identify_member(self->archive->arena, &input, shown);
        if (mr_ran_out_of_memory(self->quiet))
            take_fault(self, member);
    }
    mr_input_close(&input);
    if (wrapper)
        spend(self, 0,
              shown->packing && !shown->fault
                  ? MR_MAX(shown->unpacked_size, stated)
                  : MR_MIN(stated, COST_OF_A_WRONG_GUESS * shown->size));
    return mount;
}

/* Where the members of one archive are being added. */
typedef struct {
    mr_mount *mount;
    int top, parent;
    const char *path;
    const char **guesses;
} level;

static mr_listed *add_member(walker *self, const level *here, int entry)
{
    marrow_archive *archive = self->archive;
    const mr_mount *mount = here->mount;
    const int number = mount->tree.entries[entry].member;
    const mr_member *stored = &mount->archive.members[number];
    const char *guess = here->guesses ? here->guesses[number] : NULL;
    char own[OS_LONGEST_PATH];
    const bool fits = mr_entry_path(&mount->tree, here->top, entry, own);
    const char *path = mr_format(archive->arena, "%s/%s", here->path,
                                 guess  ? guess
                                 : fits ? own
                                        : mount->tree.entries[entry].name);
    mr_listed *added =
        path ? MR_APPEND(archive->arena, archive->members, archive->member_count) : NULL;
    if (!added)
        return NULL;
    *added = (mr_listed){{path, path + strlen(archive->path) + 1, .parent = here->parent,
                          .size = stored->size, stored->size},
                         entry,
                         .is_renamed = mr_is_renamed(&mount->tree, &mount->archive, entry)};
    if (guess || added->is_renamed)
        added->shown.stored_name = mr_copy_string(archive->arena, stored->name);
    if (!fits || strlen(path) >= OS_LONGEST_PATH) {
        added->fault_code = "archive-limit";
        added->shown.fault = "its path is longer than the limit of 4,095 bytes; extract an outer "
                             "archive first";
    }
    return added;
}

/* The tables tell at once whether the archive is past a limit. */
static bool afford(walker *self, const level *here)
{
    const mr_member_tree *tree = &here->mount->tree;
    bool is_fine = true;
    for (int at = here->top; is_fine && at != MR_NONE; at = mr_next_entry(tree, here->top, at)) {
        const int number = tree->entries[at].member;
        const mr_member *member = number == MR_NONE ? NULL : &here->mount->archive.members[number];
        is_fine = !member || spend(self, 1, member->fault ? 0 : member->size);
    }
    return is_fine;
}

static void walk(walker *self, level here)
{
    marrow_archive *archive = self->archive;
    const mr_member_tree *tree = &here.mount->tree;
    if (!afford(self, &here))
        return;
    if (here.top == MR_TOP_ENTRY)
        here.guesses = mr_guess_names(self->quiet, archive->arena, here.path, here.mount);
    for (int at = mr_next_entry(tree, here.top, here.top); at != MR_NONE && goes_on(self);
         at = mr_next_entry(tree, here.top, at)) {
        const mr_seat seat = {here.mount, tree->entries[at].member};
        mr_listed *member = seat.member == MR_NONE ? NULL : add_member(self, &here, at);
        if (!member || member->shown.fault || self->kind == MR_WALK_NAMES)
            continue;
        mr_mount *inner = examine(self, seat, member);
        archive->model_count += (member->shown.holds & MARROW_HOLDS_MODELS) != 0;
        if (inner && !member->shown.fault && goes_on(self))
            walk(self, (level){inner, MR_TOP_ENTRY, archive->member_count - 1, member->shown.path});
        mr_let_go(inner);
    }
}

static void let_go(void *mount)
{
    mr_let_go(mount);
}

static marrow_archive *new_archive(mr_arena *arena, const char *path, mr_mount *mount, int top)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const marrow_archive made = {arena, mr_copy_text(arena, path, length), mount, top,
                                 .named_model = MR_NONE};
    mr_hold(mount);
    return mr_on_free(arena, let_go, mount) && made.path ? mr_copy(arena, &made, 1, sizeof made)
                                                         : NULL;
}

/* It keeps the name that it was asked for by. */
static void add_lone_member(marrow_archive *archive)
{
    if (MR_APPEND(archive->arena, archive->members, archive->member_count))
        archive->members[0] = (mr_listed){
            {archive->path, archive->mount->tree.entries[archive->top].name, .parent = MR_NONE},
            archive->top};
    if (archive->member_count && mr_is_safe_name(mr_path_name(archive->path)))
        archive->members[0].shown.name = mr_path_name(archive->path);
}

marrow_archive *mr_walk_archive(marrow_context *context, const char *path, mr_mount *mount, int top,
                                mr_walk_kind kind)
{
    mr_arena *arena = mr_arena_new(context->memory_limit);
    marrow_archive *archive = arena ? new_archive(arena, path, mount, top) : NULL;
    const mr_mount *outermost = mount;
    while (outermost->outer.mount)
        outermost = outermost->outer.mount;
    walker self = {context, archive ? mr_context_new_apart(context) : NULL, archive, kind,
                   MR_MIN(FREE_BYTES, context->memory_limit) +
                       MOST_GROWTH * outermost->stored_size};
    if (self.quiet && mount->tree.entries[top].member != MR_NONE) {
        add_lone_member(archive);
    } else if (self.quiet) {
        const bool has_manifest = kind != MR_WALK_NAMES && mr_manifest_entry(mount, top) != MR_NONE;
        self.kind = has_manifest ? MR_WALK_ALL : kind;
        self.quiet->hint = NULL;
        walk(&self, (level){mount, top, MR_NONE, archive->path});
        if (has_manifest && goes_on(&self))
            archive->named_model = mr_read_manifest(self.quiet, archive);
    } else if (archive) {
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    }
    marrow_context_free(self.quiet);
    if (archive && !self.has_stopped && mr_arena_state(arena) == MR_MEMORY_FINE)
        return archive;
    mr_finish(context, arena, path);
    mr_arena_free(arena);
    return NULL;
}

static void refuse_other_file(marrow_context *context, const char *path)
{
    mr_input input;
    if (!mr_input_open_any(&input, context, path))
        return;
    mr_input_close(&input);
    mr_error(context, (mr_place){path}, "not-an-archive",
             "this file is not an archive of a kind that Marrow reads; if it is a model, its tree "
             "lists what it holds");
}

marrow_archive *mr_open_archive(marrow_context *context, const char *path, mr_walk_kind kind)
{
    mr_destination found;
    marrow_archive *archive = NULL;
    if (!mr_enter(context, path, &found))
        mr_finish(context, context->arena, path);
    else if (found.mount && found.entry == MR_NONE)
        mr_report_missing_member(context, path, found);
    else if (!found.mount || (found.member != MR_NONE && kind != MR_WALK_NAMES))
        refuse_other_file(context, path);
    else
        archive = mr_walk_archive(context, path, found.mount, found.entry, kind);
    mr_let_go(found.mount);
    return archive;
}

void mr_report_member_fault(marrow_context *context, const mr_listed *member)
{
    if (member->shown.fault)
        mr_error(context, (mr_place){member->shown.path}, member->fault_code, "%s",
                 member->shown.fault);
}

void mr_note_left_out(marrow_context *context, const char *path, const char *left_out)
{
    if (left_out)
        mr_note(context, (mr_place){path}, "left-out-parts",
                "these parts of it are not among its members: %s", left_out);
}

const char *marrow_archive_kind(const marrow_context *context, const char *path)
{
    const mr_destination found = mr_enter_quietly(context, path);
    const char *kind = !found.mount || found.entry == MR_NONE || found.member != MR_NONE ? NULL
                       : found.entry == MR_TOP_ENTRY ? found.mount->archive.kind->name
                                                     : "folder";
    mr_let_go(found.mount);
    return kind;
}

marrow_status marrow_archive_open(marrow_context *context, const char *path,
                                  marrow_archive **archive)
{
    mr_begin(context);
    *archive = mr_open_archive(context, path, MR_WALK_ALL);
    return *archive ? MARROW_OK : mr_finish(context, context->arena, path);
}

void marrow_archive_free(marrow_archive *archive)
{
    mr_arena_free(archive ? archive->arena : NULL);
}

const marrow_member *marrow_archive_member(const marrow_archive *archive, size_t index)
{
    return index < (size_t)archive->member_count ? &archive->members[index].shown : NULL;
}
