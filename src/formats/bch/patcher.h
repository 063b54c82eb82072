/* The parts of the patcher. They work on a draft, which starts as a copy of the file, so that an
 * old structure has the same place in both. They append what is new and point the old at it;
 * sections.c then leaves out what nothing leads to any longer. */
#ifndef MR_BCH_PATCHER_H
#define MR_BCH_PATCHER_H

#include "formats/bch/write_parts.h"
#include "formats/binary/patching.h"

typedef struct {
    mr_export *job;
    mr_bch_writer out;
    mr_record root; /* of the original */
    mr_bch_original original;
    const char *rigidity; /* why its bytes cannot move, or NULL */
    mr_map data_users;    /* from a place in its data, to how many pointers lead there */
    /* The original read again, without the edits. It is empty unless geometry or a clip changes. */
    const marrow_model *stored;
    mr_rest rest;      /* once some geometry has needed it */
    mr_items settings; /* for the root's dictionary, once a material has changed */
} mr_bch_patcher;

/* ---- patcher.c ---- */

/* Makes the draft. */
void mr_bch_adopt(mr_bch_patcher *patch);
/* Whether nothing was added, so that every byte can stay in its place. */
bool mr_bch_has_same_layout(const mr_bch_patcher *patch);
/* Those old bytes stay together, even if a pointer that leads among them goes. */
void mr_bch_join(mr_bch_patcher *patch, size_t at, size_t size);
/* Whether only that many pointers lead to those old bytes of the data, all to the first. */
bool mr_bch_is_unshared(const mr_bch_patcher *patch, size_t at, size_t size, int users);

/* Those of one of the root's dictionaries, which have their names at that field. */
mr_items mr_bch_items_in(mr_bch_patcher *patch, mr_bch_slot slot, size_t name_field);
/* Gives the field a new dictionary of them, whose items have that size. Returns the first. */
size_t mr_bch_rename(mr_bch_patcher *patch, size_t field, mr_items items, size_t size);
/* The same for one of the root's, which then leads to their places. */
void mr_bch_relist(mr_bch_patcher *patch, mr_bch_slot slot, mr_items items);

/* ---- patch_*.c: `old` is a submodel's record, which keeps its place ---- */

void mr_bch_patch_textures_and_tables(mr_bch_patcher *patch);
/* The reader copies a material that is drawn in several layers. A copy that was left alone is still
 * the file's material of this number. MR_NONE for any other. */
int mr_bch_original_of_copy(const mr_bch_writer *out, const mr_submodel *owner, int index);
/* Returns the number in the file of each of the submodel's materials; NULL if memory is short. */
const int *mr_bch_patch_materials(mr_bch_patcher *patch, mr_record old, int submodel);
void mr_bch_patch_bones(mr_bch_patcher *patch, mr_record old, int submodel);
void mr_bch_patch_meshes(mr_bch_patcher *patch, mr_record old, int submodel,
                         const int *material_numbers);
void mr_bch_patch_clips(mr_bch_patcher *patch);

#endif
