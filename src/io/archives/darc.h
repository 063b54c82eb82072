/* The layout of a DARC. Numbers have 32 bits. */
#ifndef MR_ARCHIVES_DARC_H
#define MR_ARCHIVES_DARC_H

enum {
    MR_DARC_MARK = 0x04,
    MR_DARC_FILE_SIZE = 0x0C,
    MR_DARC_TABLE = 0x10,
    MR_DARC_TABLE_SIZE = 0x14, /* with the names, which follow the rows */
};

enum {
    MR_DARC_ROW_NAME = 0x00,   /* its offset in the low 24 bits; a folder has more bits set */
    MR_DARC_ROW_OFFSET = 0x04, /* from the start of the DARC */
    MR_DARC_ROW_LENGTH = 0x08, /* for a folder, the first row that is not inside it */
    MR_DARC_ROW_SIZE = 0x0C,
};

#endif
