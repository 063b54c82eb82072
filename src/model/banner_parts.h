/* The parts of a banner file, as the bytes that they are stored in. */
#ifndef MR_MODEL_BANNER_PARTS_H
#define MR_MODEL_BANNER_PARTS_H

#include "base/bytes.h"
#include "base/text.h"

enum { MR_COMMON_SLOT, MR_BANNER_SLOTS = 14 };

typedef struct {
    mr_bytes content; /* its bytes are NULL if there is no such part */
    size_t offset;    /* in the file that it came from */
} mr_banner_part;

typedef struct {
    mr_banner_part slots[MR_BANNER_SLOTS]; /* each a CGFX, packed with LZ11 */
    mr_banner_part sound;                  /* a CWAV */
    size_t file_size;
    int opened;              /* the slot that the model was read from */
    const char *sound_fault; /* why the model lacks that sound; or NULL */
} mr_banner_parts;

/* Such as "EUR_FR". */
const char *mr_slot_name(int slot);
/* In any letter case; MR_NONE if there is none. */
int mr_slot_named(const char *name);

static inline bool mr_is_filled(const mr_banner_parts *banner, int slot)
{
    return banner->slots[slot].content.bytes != NULL;
}

/* The names of the filled slots but one, which may be MR_NONE, with commas between. A NULL banner
 * gives every slot. */
mr_advice mr_list_slots(const mr_banner_parts *banner, int but);

#endif
