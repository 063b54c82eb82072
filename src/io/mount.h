/* Archives that are open, and how a path leads into one.
 *
 * A path such as game.cia/romfs/a.szs/b.bcmdl passes through layers: a file of the store, then an
 * archive, a member of it, that member's wrappers, another archive, and so on. Each archive on the
 * way is a mount, which knows the member of the mount around it that it is stored as. A mount never
 * changes, so threads share it. */
#ifndef MR_IO_MOUNT_H
#define MR_IO_MOUNT_H

#include "io/archives/archive.h"
#include "io/input.h"
#include "io/member_tree.h"

enum { MR_DEEPEST_MOUNT = 16 };

typedef struct mr_mount {
    mr_archive archive;  /* its extent has no wrappers left on it */
    mr_member_tree tree; /* empty if the archive has a fault */
    mr_seat outer;       /* none for the outermost, which is a file */
    int depth;           /* 1 for the outermost */
    os_facts facts;      /* of that file, if it is on the disk */
    os_identity identity;
    uint64_t stored_size;
    const char *packing; /* the name of its outermost wrapper, or NULL */
} mr_mount;

/* ---- mount.c ---- */

/* Takes the wrappers off an input that has not been read from, and mounts what they hold if that is
 * an archive, even a damaged one. The mount is then held, and the input only needs closing. False
 * after a failure, which it reports. */
bool mr_mount_input(mr_input *input, mr_mount **mount);
/* Reports the archive's fault, if it has one. */
bool mr_check_mount(marrow_context *context, const mr_mount *mount, const char *path);

/* Opens a member as it is stored, with its wrappers on, as mr_input_open_any does a file. The path
 * is for messages. */
bool mr_input_open_member(mr_input *input, marrow_context *context, const char *path, mr_seat seat);

/* ---- mount_cache.c ---- */

/* One more hold on a mount that is held, and the end of one. NULL will do for the second. */
void mr_hold(mr_mount *mount);
void mr_let_go(mr_mount *mount);

/* ---- locate.c ---- */

/* Where a path leads. Zeroed is outside any archive. */
typedef struct {
    mr_mount *mount;    /* the innermost archive that it passes into; it is held open */
    int entry;          /* in the mount's tree; MR_NONE if it has nothing of that name */
    int member;         /* MR_NONE for a folder too */
    size_t file_length; /* how much of the path is that of the outermost file */
} mr_destination;

/* An outermost archive that answers to a path, whatever the store has there. */
typedef struct mr_loan {
    const char *path;
    mr_mount *mount;
    const struct mr_loan *earlier;
} mr_loan;

/* A path that ends at an archive leads to that file or member, and not into it. False after a
 * fault in an archive on the way, which it reports. */
bool mr_locate(marrow_context *context, const char *path, mr_destination *location);
/* The same, but such a path leads to the archive's top. */
bool mr_enter(marrow_context *context, const char *path, mr_destination *location);

/* These say nothing of faults, but for a lack of memory, which sticks in the context's arena. The
 * second reads no pipe, and leads to the top of an archive that is damaged too. */
mr_destination mr_locate_quietly(const marrow_context *context, const char *path);
mr_destination mr_enter_quietly(const marrow_context *context, const char *path);

/* Whether the path passes into an archive, whether or not that has such a member. */
bool mr_lies_in_archive(const marrow_context *context, const char *path);
/* Whether it is a loan's, or passes into one. */
bool mr_is_lent(const marrow_context *context, const char *path);

/* Whether the machine's memory, and not just the limit, failed a context that was made apart. */
bool mr_ran_out_of_memory(const marrow_context *context);

/* For a location that has no entry. */
void mr_report_missing_member(marrow_context *context, const char *path, mr_destination location);

#endif
