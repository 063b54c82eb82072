/* The layout of a NARC. A member's `row` is in BTAF. Numbers have 32 bits unless marked. */
#ifndef MR_ARCHIVES_NARC_H
#define MR_ARCHIVES_NARC_H

enum {
    MR_NARC_MARK = 0x04,
    MR_NARC_FILE_SIZE = 0x08,
    MR_NARC_BTAF = 0x10, /* BTNF and GMIF follow it */
};

enum {
    MR_NARC_BLOCK_SIZE = 0x04, /* which includes the magic and itself */
    MR_NARC_BLOCK_BODY = 0x08,
    MR_NARC_BTAF_COUNT = 0x08, /* 16 bits */
    MR_NARC_BTAF_ROWS = 0x0C,
};

enum {
    MR_NARC_ROW_START = 0x00, /* both from the body of GMIF */
    MR_NARC_ROW_END = 0x04,
    MR_NARC_ROW_SIZE = 0x08,
};

enum {
    MR_NARC_FOLDER_LIST = 0x00,  /* from the body of BTNF */
    MR_NARC_FOLDER_FIRST = 0x04, /* 16 bits */
    MR_NARC_FOLDER_SIZE = 0x08,
};

#endif
