/* The steps of patching a console file that do not depend on its container. */
#ifndef MR_BINARY_PATCHING_H
#define MR_BINARY_PATCHING_H

#include "formats/binary/record.h"
#include "formats/binary/writing.h"

/* What a dictionary is to list. */
typedef struct {
    const char *name;
    size_t place; /* 0 if it is yet to be written, or is to go */
} mr_item;

typedef struct {
    mr_item *at;
    int count;
} mr_items;

void mr_append_item(mr_arena *arena, mr_items *items, const char *name, size_t place);
/* MR_NONE if none has that name. */
int mr_find_item(mr_items items, const char *name);

/* For each of the submodel's bones, the inverse bind matrix that smooth sets need, or NULL. It is a
 * fault of the file if they need two. */
const mat4s **mr_find_binds(mr_record file, const mr_submodel *submodel, const mr_rest *rest);
bool mr_is_same_bind(mat4s found, mat4s wanted);

/* Copies of the clips that were edited. */
typedef struct {
    mr_clip *clips;
    unsigned *kept_parts; /* a bit for each that is as the original has it, and keeps its bytes */
    int count;
} mr_edited_clips;

mr_edited_clips mr_find_edited_clips(const marrow_model *model);
/* `stored` has the clips as they were read. */
void mr_find_kept_parts(const marrow_model *model, const marrow_model *stored,
                        mr_edited_clips *edited);

/* Appends an animation, in the place of the one at `old` unless that is 0. Returns its place. */
typedef size_t mr_animation_writer(void *patch, const mr_clip *clip, mr_part_kind part, size_t old);
/* Changes the list of one part's animations, and returns whether it has. */
bool mr_replace_animations(mr_arena *arena, mr_items *items, const mr_edited_clips *edited,
                           mr_part_kind part, mr_animation_writer *write, void *patch);

/* Writes the finished file, and says that it was patched. */
void mr_write_patched(mr_export *job, mr_bytes file);

#endif
