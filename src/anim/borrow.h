/* Makes clips for a model from those of another, the donor. */
#ifndef MR_ANIM_BORROW_H
#define MR_ANIM_BORROW_H

#include "anim/bone_matching.h"

/* The donor as its bones are to be paired: with one more for each name that its clips move and it
 * lacks, as a .bcskla lacks them all. Only the bones' names and parents are good. NULL if memory is
 * short. */
const marrow_model *mr_with_named_bones(mr_arena *scratch, const marrow_model *donor);

typedef enum {
    MR_NEVER_RETARGET,
    MR_RETARGET_SAME_RIG, /* only where the joints coincide, so that nothing is guessed */
    MR_ALWAYS_RETARGET
} mr_retargeting;

typedef struct {
    mr_clip *clips;   /* NULL after a failure that was reported, or if memory is short */
    bool moves_bones; /* some track of theirs has reached one of the model's */
} mr_borrowed;

/* Copies those of the donor's clips into `arena`, bound to the model. `pairs` are of
 * mr_with_named_bones. */
mr_borrowed mr_borrow_clips(marrow_context *context, mr_arena *arena, const mr_bone_pairs *pairs,
                            const marrow_model *donor, mr_range wanted, mr_retargeting how);

#endif
