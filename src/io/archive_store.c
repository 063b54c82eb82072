/* The store that all else sees: the disk or the caller's callbacks, with each archive there as a
 * folder too. Those are asked first, so that a plain file costs nothing more. */
#include <errno.h>

#include "base/path.h"
#include "base/text.h"
#include "io/guard.h"
#include "io/mount.h"
#include "io/store.h"
#include "os/outer_file.h"

static const mr_store *base_of(const marrow_context *context)
{
    return context->callbacks.read ? &mr_callback_store : &mr_disk_store;
}

/* After the base has found nothing there. The disk says if it met a file on the way. */
static bool may_lie_in_archive(const marrow_context *context, const char *path)
{
    return errno == ENOTDIR || context->callbacks.read ||
           mr_starts_with(path, MR_STANDARD_STREAM "/");
}

static os_kind look(const marrow_context *context, const char *path)
{
    const bool is_lent = mr_is_lent(context, path);
    const os_kind plain = is_lent ? OS_NOTHING : base_of(context)->look(context, path);
    if (plain != OS_NOTHING || (!is_lent && !may_lie_in_archive(context, path)))
        return plain;
    const mr_destination found = mr_locate_quietly(context, path);
    mr_let_go(found.mount);
    if (!found.mount)
        return is_lent ? OS_FILE : OS_NOTHING;
    return found.entry == MR_NONE ? OS_NOTHING : found.member == MR_NONE ? OS_FOLDER : OS_FILE;
}

typedef struct {
    os_visitor *visit;
    void *user;
    bool has_any;
} listing;

static bool pass_on(void *user, const char *name)
{
    listing *self = user;
    self->has_any = true;
    return self->visit(self->user, name);
}

static void list(const marrow_context *context, const char *folder, os_visitor *visit, void *user)
{
    listing plain = {visit, user};
    if (!mr_is_lent(context, folder))
        base_of(context)->list(context, folder, pass_on, &plain);
    const mr_destination found =
        plain.has_any ? (mr_destination){0} : mr_enter_quietly(context, folder);
    if (found.mount && found.entry != MR_NONE && !found.mount->archive.fault.code) {
        const mr_entry *entries = found.mount->tree.entries;
        for (int at = entries[found.entry].first_child;
             at != MR_NONE && visit(user, entries[at].name);)
            at = entries[at].next;
    }
    mr_let_go(found.mount);
}

/* There are no links within an archive. */
static bool resolve_on_disk(const char *path, char resolved[OS_LONGEST_PATH])
{
    if (mr_disk_store.resolve(path, resolved))
        return true;
    size_t length = 0;
    char part[OS_LONGEST_PATH];
    if (errno != ENOTDIR || os_look_at_outer_file(path, &length).kind != OS_FILE)
        return false;
    snprintf(part, sizeof part, "%.*s", (int)length, path);
    if (!mr_disk_store.resolve(part, resolved) ||
        !mr_path_simplify(path + length + strspn(path + length, "/"), part, sizeof part))
        return false;
    const size_t used = strlen(resolved), room = OS_LONGEST_PATH - used;
    return !*part || (size_t)snprintf(resolved + used, room, "/%s", part) < room;
}

static bool resolve_by_callbacks(const char *path, char resolved[OS_LONGEST_PATH])
{
    return mr_callback_store.resolve(path, resolved);
}

static bool open_member(mr_input *input)
{
    marrow_context *context = input->context;
    const int reason = errno;
    mr_destination found;
    input->failed = !mr_locate(context, input->path, &found);
    bool is_open = false;
    if (found.mount && found.entry == MR_NONE) {
        mr_report_missing_member(context, input->path, found);
        input->failed = true;
    } else if (found.mount && found.member != MR_NONE) {
        is_open =
            mr_input_open_member(input, context, input->path, (mr_seat){found.mount, found.member});
    }
    mr_let_go(found.mount);
    errno = found.mount ? EISDIR : reason;
    return is_open;
}

static bool open_file(mr_input *input)
{
    const marrow_context *context = input->context;
    if (!mr_is_lent(context, input->path)) {
        if (base_of(context)->open(input))
            return true;
        if (input->failed || errno == ENOMEM || !may_lie_in_archive(context, input->path))
            return false;
    } else {
        errno = EISDIR;
    }
    return open_member(input);
}

const mr_store *mr_store_of(const marrow_context *context)
{
    static const mr_store on_disk = {look, list, resolve_on_disk, open_file},
                          by_callbacks = {look, list, resolve_by_callbacks, open_file};
    return context->callbacks.read ? &by_callbacks : &on_disk;
}
