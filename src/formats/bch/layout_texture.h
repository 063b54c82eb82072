/* Textures, lookup tables and shaders. */
#ifndef MR_BCH_LAYOUT_TEXTURE_H
#define MR_BCH_LAYOUT_TEXTURE_H

#include "formats/bch/layout_file.h"

enum {
    MR_BCH_TEXTURE_COMMANDS = 0x00,    /* a list for each unit, which binds it there */
    MR_BCH_TEXTURE_FORMAT = 0x18,      /* 8 bits */
    MR_BCH_TEXTURE_LEVEL_COUNT = 0x19, /* 8 bits */
    MR_BCH_TEXTURE_NAME = 0x1C,
    MR_BCH_TEXTURE_SIZE = 0x20
};

enum { MR_BCH_TABLE_SET_TABLES = 0x00, MR_BCH_TABLE_SET_NAME = 0x08, MR_BCH_TABLE_SET_SIZE = 0x0C };
enum {
    MR_BCH_TABLE_FLAGS = 0x00, /* 8 bits */
    MR_BCH_TABLE_COMMANDS = 0x04,
    MR_BCH_TABLE_NAME = 0x0C,
    MR_BCH_TABLE_SIZE = 0x10
};
enum { MR_BCH_TABLE_IS_ABSOLUTE = 1 };

enum { MR_BCH_SHADER_BINARY = 0x00, MR_BCH_SHADER_NAME = 0x28, MR_BCH_SHADER_SIZE = 0x30 };

#endif
