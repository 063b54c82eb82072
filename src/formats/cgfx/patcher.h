/* The parts of the patcher. They work on a draft, which starts as a copy of the file, so that an
 * old structure has the same place in both. They append what is new and point the old at it;
 * repack.c then clears away what nothing leads to any longer. */
#ifndef MR_CGFX_PATCHER_H
#define MR_CGFX_PATCHER_H

#include "formats/binary/patching.h"
#include "formats/cgfx/census.h"
#include "formats/cgfx/reader.h"
#include "formats/cgfx/writer.h"

typedef struct {
    mr_export *job;
    mr_cgfx_writer out; /* the draft */
    mr_record data;     /* the original's DATA block */
    mr_census before;
    /* The paths that new animations change: for each submodel, and then for any. */
    mr_map *animated;
    mr_rest rest; /* once some geometry has needed it */
} mr_patcher;

/* ---- patcher.c ---- */

/* Copies bytes of the original into the draft. Pointers among them keep their targets. */
void mr_copy_old(mr_patcher *patch, size_t to, size_t from, size_t size);
/* Whether an old array or list can be written over without changing anything else. */
bool mr_is_unshared(const mr_patcher *patch, mr_records items);

mr_items mr_items_in(mr_patcher *patch, mr_records dictionary);
/* Gives the field a new dictionary of them, and returns its place. That is 0 if it is empty, and
 * after a failure. */
size_t mr_relist(mr_patcher *patch, size_t field, mr_items items);

/* ---- patch_*.c: `old` is a submodel's record in the original, and `at` its place in the draft --
 */

void mr_patch_textures_and_tables(mr_patcher *patch);
/* Those of a dictionary, whose field in the draft is given. */
void mr_patch_materials(mr_patcher *patch, size_t field, mr_records old, mr_range materials,
                        bool has_groups);
/* `field` points at the submodel. Returns its place, which may be new. */
size_t mr_patch_geometry(mr_patcher *patch, size_t field, mr_record old, int index);
void mr_patch_clips(mr_patcher *patch);
/* After the clips. */
void mr_patch_groups(mr_patcher *patch, size_t at, mr_record old, int submodel);

/* ---- repack.c ---- */

/* After the original's bytes a draft has new structures and strings, then all the file's own
 * dictionaries, and then new blobs. */
typedef struct {
    size_t dictionaries, blobs;
} mr_appended;

/* `after` is the draft's census, which it uses up. Empty if memory is short. */
mr_bytes mr_repack_cgfx(mr_arena *arena, const mr_census *before, mr_census *after,
                        mr_appended appended);

#endif
