/* Following a path through the archives on its way. Where those are open already, that takes one
 * look at the disk and no memory. */
#include "base/path.h"
#include "base/text.h"
#include "io/guard.h"
#include "io/mount_cache.h"
#include "io/standard_input.h"
#include "io/store.h"
#include "os/outer_file.h"

typedef struct {
    const marrow_context *context;
    bool enters, is_quiet;
    marrow_context *reporter; /* if it is quiet, this is made when a file has to be opened */
    bool failed;
    mr_destination found;
    char path[OS_LONGEST_PATH]; /* of the layer that has been reached */
} journey;

static marrow_context *reporter_of(journey *self)
{
    if (!self->reporter && !(self->reporter = mr_context_new_apart(self->context))) {
        mr_arena_fail(self->context->arena, MR_MEMORY_EXHAUSTED);
        self->failed = true;
    }
    return self->reporter;
}

/* Of a member, or else of the file at the journey's path. NULL if it is no archive. */
static mr_mount *open_layer(journey *self, mr_seat seat)
{
    marrow_context *reporter = reporter_of(self);
    mr_mount *mount = NULL;
    mr_input input;
    if (!reporter || !(seat.mount ? mr_input_open_member(&input, reporter, self->path, seat)
                                  : mr_input_open_any(&input, reporter, self->path))) {
        self->failed = true;
        return NULL;
    }
    self->failed |= !mr_mount_input(&input, &mount);
    mr_input_close(&input);
    return mount;
}

static void reach(journey *self, const char *path, size_t length)
{
    memcpy(self->path, path, length);
    self->path[length] = '\0';
    self->found.file_length = length;
}

static const char *without_dots(const char *path)
{
    while (mr_starts_with(path, "./"))
        path += 1 + strspn(path + 1, "/");
    return path;
}

/* The loan that the path starts with, and how much of it that is. */
static const mr_loan *loan_for(const marrow_context *context, const char *path, size_t *length)
{
    for (const mr_loan *loan = context->loan; loan; loan = loan->earlier) {
        const char *start = without_dots(loan->path), *own = without_dots(path);
        *length = (size_t)(own - path) + strlen(start);
        if (mr_starts_with(own, start) && (!path[*length] || path[*length] == '/'))
            return loan;
    }
    return NULL;
}

bool mr_is_lent(const marrow_context *context, const char *path)
{
    size_t length = 0;
    return loan_for(context, path, &length) != NULL;
}

/* Any start of the path may be a file of the reader's. */
static mr_mount *open_from_reader(journey *self, const char *path)
{
    mr_mount *mount = NULL;
    for (int asks = false; asks <= true; asks++) {
        for (size_t end = 1; !mount && !self->failed && path[end - 1]; end++) {
            if (path[end] != '/' && (path[end] || !self->enters))
                continue;
            reach(self, path, end);
            if (!asks)
                mount = mr_find_busy_mount(self->context, self->path);
            else if (mr_callback_store.look(self->context, self->path) == OS_FILE)
                mount = open_layer(self, (mr_seat){0});
        }
    }
    return mount;
}

static mr_mount *open_from_disk(journey *self, const char *path)
{
    size_t length = 0;
    const os_facts facts =
        mr_same(path, MR_STANDARD_STREAM) ? (os_facts){0} : os_look_at_outer_file(path, &length);
    if (facts.kind == OS_NOTHING && *path == '-' &&
        (path[1] == '/' || (!path[1] && self->enters))) {
        reach(self, path, 1);
        return mr_keep_standard_input(self->context) || !self->is_quiet
                   ? open_layer(self, (mr_seat){0})
                   : NULL;
    }
    const bool is_whole = !path[length];
    if ((is_whole && !self->enters) ||
        (facts.kind != OS_FILE && (facts.kind != OS_DEVICE || !is_whole || self->is_quiet)))
        return NULL;
    reach(self, path, length);
    mr_mount *mount = mr_find_mount(self->context, mr_key_of_file(facts));
    return mount ? mount : open_layer(self, (mr_seat){0});
}

static mr_mount *open_outermost(journey *self, const char *path)
{
    size_t length = 0;
    const mr_loan *loan = loan_for(self->context, path, &length);
    if (!loan)
        return self->context->callbacks.read ? open_from_reader(self, path)
                                             : open_from_disk(self, path);
    if (!path[length] && !self->enters)
        return NULL;
    reach(self, path, length);
    mr_hold(loan->mount);
    return loan->mount;
}

/* Takes the path into the journey's mount, and through it into others. */
static void descend(journey *self, const char *rest)
{
    mr_destination *at = &self->found;
    while (!at->mount->archive.fault.code) {
        const char *start = rest;
        at->entry = mr_follow_tree(&at->mount->tree, &at->mount->archive, &rest);
        at->member = at->entry == MR_NONE ? MR_NONE : at->mount->tree.entries[at->entry].member;
        if (at->member == MR_NONE || (!*rest && !self->enters))
            return;
        const size_t used = strlen(self->path);
        snprintf(self->path + used, sizeof self->path - used, "/%.*s",
                 (int)(rest - start) - (*rest != '\0'), start);
        const mr_seat seat = {at->mount, at->member};
        mr_mount *inner = mr_find_mount(self->context, mr_key_of_member(seat));
        if (!inner && !(inner = open_layer(self, seat))) {
            if (*rest)
                at->entry = at->member = MR_NONE;
            return;
        }
        mr_let_go(at->mount);
        *at = (mr_destination){inner, MR_TOP_ENTRY, MR_NONE, at->file_length};
    }
    self->failed = self->is_quiet ? *rest || !self->enters
                                  : !mr_check_mount(self->reporter, at->mount, self->path);
}

static mr_destination travel(journey *self, const char *path)
{
    char rest[OS_LONGEST_PATH];
    mr_destination *found = &self->found;
    found->mount = strlen(path) < OS_LONGEST_PATH ? open_outermost(self, path) : NULL;
    if (found->mount) {
        const char *inside = path + found->file_length;
        found->entry = MR_TOP_ENTRY;
        found->member = MR_NONE;
        if (!self->is_quiet && found->mount->facts.kind == OS_FILE &&
            !mr_note_input(self->reporter, self->path, found->mount->facts))
            self->failed = mr_finish(self->reporter, NULL, path) != MARROW_OK;
        else if (mr_path_simplify(inside + strspn(inside, "/"), rest, sizeof rest))
            descend(self, rest);
        else
            found->entry = MR_NONE;
    }
    if (found->mount && !self->failed)
        return *found;
    mr_let_go(found->mount);
    return (mr_destination){0};
}

static bool travel_aloud(marrow_context *context, const char *path, bool enters,
                         mr_destination *location)
{
    journey self = {context, enters, .reporter = context};
    *location = travel(&self, path);
    return !self.failed;
}

static mr_destination travel_quietly(const marrow_context *context, const char *path, bool enters)
{
    journey self = {context, enters, .is_quiet = true};
    const mr_destination location = travel(&self, path);
    if (self.reporter && mr_ran_out_of_memory(self.reporter))
        mr_arena_fail(context->arena, MR_MEMORY_EXHAUSTED);
    marrow_context_free(self.reporter);
    return location;
}

bool mr_ran_out_of_memory(const marrow_context *context)
{
    bool did = mr_arena_state(context->arena) != MR_MEMORY_FINE;
    const marrow_message *message = NULL;
    for (size_t at = 0; !did && (message = marrow_context_message(context, at)); at++)
        did = mr_same(message->code, "out-of-memory");
    return did;
}

bool mr_locate(marrow_context *context, const char *path, mr_destination *location)
{
    return travel_aloud(context, path, false, location);
}

bool mr_enter(marrow_context *context, const char *path, mr_destination *location)
{
    return travel_aloud(context, path, true, location);
}

mr_destination mr_locate_quietly(const marrow_context *context, const char *path)
{
    return travel_quietly(context, path, false);
}

mr_destination mr_enter_quietly(const marrow_context *context, const char *path)
{
    return travel_quietly(context, path, true);
}

bool mr_lies_in_archive(const marrow_context *context, const char *path)
{
    mr_mount *mount = mr_locate_quietly(context, path).mount;
    mr_let_go(mount);
    return mount != NULL;
}

void mr_report_missing_member(marrow_context *context, const char *path, mr_destination location)
{
    enum { MOST_COMPARED = 2000 };
    const mr_member_tree *tree = &location.mount->tree;
    mr_suggestion nearest = {mr_path_name(path)};
    int best = MR_NONE;
    for (int at = 1; at < MR_MIN(tree->entry_count, MOST_COMPARED); at++) {
        mr_suggest(&nearest, tree->entries[at].name);
        best = nearest.best == tree->entries[at].name ? at : best;
    }
    char whole[OS_LONGEST_PATH];
    if (best != MR_NONE && mr_entry_path(tree, MR_TOP_ENTRY, best, whole))
        nearest.best = whole;
    mr_fail(context, MARROW_BAD_PATH, (mr_place){path}, "cannot-read",
            "the %s has no such member; %s", location.mount->archive.kind->name,
            strchr(path, '*') ? "a * does not reach into an archive, so name the archive alone to "
                                "take all its models, or list its members"
                              : mr_advise(&nearest, "list its members").text);
}
