/* Pairs the bones of another file, the donor, with a model's by their names. Those who take clips
 * or geometry from a file call mr_match_bones of edit/bone_map.h, which heeds the bone map too. */
#ifndef MR_ANIM_BONE_MATCHING_H
#define MR_ANIM_BONE_MATCHING_H

#include "model/model.h"

/* No bone is in two pairs. */
typedef struct {
    const marrow_model *model, *donor;
    mr_range among;  /* the model's bones that may be paired */
    int *bone_of;    /* for each of the donor's bones: the model's, or MR_NONE */
    int *donor_bone; /* for each of the model's: the donor's, or MR_NONE */
} mr_bone_pairs;

/* Its arrays are NULL if memory is short. */
mr_bone_pairs mr_no_bone_pairs(mr_arena *arena, const marrow_model *model, mr_range among,
                               const marrow_model *donor);

static inline void mr_pair_bones(const mr_bone_pairs *pairs, int donor_bone, int bone)
{
    pairs->bone_of[donor_bone] = bone;
    pairs->donor_bone[bone] = donor_bone;
}

/* Pairs the bones that are still free: those with the same name, and then those that differ only in
 * punctuation, in a namespace, or in a number such as Blender's ".001". Where several would do, it
 * warns and pairs none. */
void mr_pair_by_names(marrow_context *context, mr_arena *scratch, const mr_bone_pairs *pairs);

/* For names that a user types, who may leave out a namespace or give another. */
typedef struct {
    mr_map exact, bare;
} mr_bone_index;

mr_bone_index mr_index_bones(mr_arena *scratch, const marrow_model *model, mr_range among);
/* MR_NONE if there is no such bone, or no telling which is meant. */
int mr_bone_called(const mr_bone_index *index, const char *name, size_t length);

/* The length of a name without the ".001" that Blender gives to a second of its kind. */
size_t mr_unnumbered_length(const char *name);

#endif
