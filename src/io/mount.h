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
    mr_archive archive; /* its extent has no wrappers left on it */
    mr_member_tree tree;
    mr_seat outer;  /* none for the outermost, which is a file */
    int depth;      /* 1 for the outermost */
    os_facts facts; /* of that file, if it is on the disk */
} mr_mount;

/* Where a path leads. Zeroed is outside any archive. */
typedef struct {
    mr_mount *mount;    /* the innermost archive that it passes into; it is held open */
    int entry;          /* in the mount's tree; MR_NONE if it has nothing of that name */
    int member;         /* MR_NONE for a folder too */
    size_t file_length; /* how much of the path is that of the outermost file */
} mr_location;

/* A path that ends at an archive leads to that file or member, and not into it. False after a
 * fault in an archive on the way, which it reports. */
bool mr_locate(marrow_context *context, const char *path, mr_location *location);
/* Ends a hold. NULL will do. */
void mr_let_go(mr_mount *mount);

/* Opens a member as it is stored, with its wrappers on, as mr_input_open does a file. The path is
 * for messages. */
bool mr_input_open_member(mr_input *input, marrow_context *context, const char *path, mr_seat seat);

#endif
