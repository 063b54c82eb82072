/* The layout of a SARC. A member's `row` is its node. Numbers have 32 bits unless marked. */
#ifndef MR_ARCHIVES_SARC_H
#define MR_ARCHIVES_SARC_H

enum {
    MR_SARC_MARK = 0x06, /* the bytes FE FF if every number is big-endian */
    MR_SARC_FILE_SIZE = 0x08,
    MR_SARC_DATA = 0x0C,
    MR_SARC_SFAT = 0x14,
    MR_SARC_COUNT = 0x1A, /* 16 bits */
    MR_SARC_MULTIPLIER = 0x1C,
    MR_SARC_NODES = 0x20,
    MR_SARC_SFNT_SIZE = 8, /* between the nodes and the names */
};

enum {
    MR_SARC_NODE_HASH = 0x00,
    MR_SARC_NODE_NAME = 0x04,  /* 0, or in its low 24 bits a quarter of the name's offset */
    MR_SARC_NODE_START = 0x08, /* both from the data */
    MR_SARC_NODE_END = 0x0C,
    MR_SARC_NODE_SIZE = 0x10,
};

#endif
