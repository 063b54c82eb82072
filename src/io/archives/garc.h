/* The layouts of a GARC and of the packs inside one. A member's `row` is its part in a GARC, and
 * its offset in a pack. Numbers have 32 bits unless marked. */
#ifndef MR_ARCHIVES_GARC_H
#define MR_ARCHIVES_GARC_H

enum {
    MR_GARC_HEADER_SIZE = 0x04, /* OTAF, BTAF and BMIF follow the header */
    MR_GARC_MARK = 0x08,
    MR_GARC_VERSION = 0x0A, /* 16 bits */
    MR_GARC_DATA = 0x10,
    MR_GARC_FILE_SIZE = 0x14,
    MR_GARC_LARGEST = 0x18,          /* from version 4; with its padding in version 6 */
    MR_GARC_LARGEST_UNPADDED = 0x1C, /* these two in version 6 */
    MR_GARC_PADDING_UNIT = 0x20,
};

enum { MR_GARC_2 = 0x0200, MR_GARC_4 = 0x0400, MR_GARC_6 = 0x0600 };

enum {
    MR_GARC_BLOCK_SIZE = 0x04, /* which includes the magic and itself */
    MR_GARC_OTAF_COUNT = 0x08, /* 16 bits */
    MR_GARC_OTAF_OFFSETS = 0x0C,
    MR_GARC_BTAF_ENTRIES = 0x0C, /* each is a mask, and a part for each of its bits */
    MR_GARC_BMIF_DATA_SIZE = 0x08,
};

enum {
    MR_GARC_PART_START = 0x00,  /* both from the data */
    MR_GARC_PART_END = 0x04,    /* with padding */
    MR_GARC_PART_LENGTH = 0x08, /* a part of version 2 ends before this */
    MR_GARC_PART_SIZE = 0x0C,
};

enum {
    MR_PACK_COUNT = 0x02,     /* 16 bits */
    MR_PACK_OFFSETS = 0x04,   /* one for each member, and then the pack's size */
    MR_PACK_ALIGNMENT = 0x80, /* at most */
};

#endif
