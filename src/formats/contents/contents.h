/* What an archive holds, to any depth. io/mount.h knows where members lie, and this what they are.
 */
#ifndef MR_CONTENTS_CONTENTS_H
#define MR_CONTENTS_CONTENTS_H

#include "formats/format.h"
#include "io/mount.h"

typedef struct {
    marrow_member shown;
    int entry;              /* in the tree of the archive that holds it */
    const char *fault_code; /* of the message whose text is its fault */
    const char *left_out;   /* as in mr_archive, if it is one */
    bool is_renamed;        /* since its stored name is unsafe or taken */
} mr_listed;

struct marrow_archive {
    mr_arena *arena;
    const char *path;
    mr_mount *mount; /* held */
    int top;         /* the entry that was opened */
    mr_listed *members;
    int member_count, model_count;
    int named_model; /* by a manifest; or MR_NONE */
};

/* ---- walk.c ---- */

typedef enum {
    MR_WALK_ALL,
    MR_WALK_TO_CHOOSE, /* it may stop once there are more models than a message names */
    MR_WALK_NAMES      /* only the archive's own members, and perhaps without their kinds */
} mr_walk_kind;

enum { MR_MOST_MODELS_NAMED = 8 };

/* Of a sound mount's entry, which has that path. NULL after a failure, which it reports. */
marrow_archive *mr_walk_archive(marrow_context *context, const char *path, mr_mount *mount, int top,
                                mr_walk_kind kind);
/* Finds that mount and entry first. With MR_WALK_NAMES, the path may be that of one member. */
marrow_archive *mr_open_archive(marrow_context *context, const char *path, mr_walk_kind kind);

/* Makes an error of the member's fault, if it has one. */
void mr_report_member_fault(marrow_context *context, const mr_listed *member);
/* Notes what a title holds besides its members. NULL is nothing. */
void mr_note_left_out(marrow_context *context, const char *path, const char *left_out);

/* ---- member_kinds.c ---- */

/* Sets the kind of an unwrapped input that is no archive, and what it holds. It reads the input. */
void mr_identify_member(mr_arena *arena, mr_input *input, marrow_member *member);
/* For an input that no codec recognises: such as "CMB", or NULL. */
const char *mr_unread_model_kind(const mr_input *input);

/* ---- guesses.c ---- */

/* For each of a mount's members, a name that has its hash where it has no name, or else NULL. The
 * result is NULL if there are none, or if memory is short. */
const char **mr_guess_names(marrow_context *quiet, mr_arena *arena, const char *path,
                            mr_mount *mount);

/* ---- choice.c ---- */

/* MR_NONE if it has no manifest. */
int mr_manifest_entry(const mr_mount *mount, int top);
/* The index of the member that the manifest names, or MR_NONE. */
int mr_read_manifest(marrow_context *quiet, const marrow_archive *archive);

/* The path of the member that an archive stands for. If `*wanted` names a member it is that one,
 * and `*wanted` becomes NULL. NULL after a failure, which it reports. */
const char *mr_choose_member(marrow_context *context, mr_arena *arena, const char *path,
                             mr_mount *mount, const char **wanted);

#endif
