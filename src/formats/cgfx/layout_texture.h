/* Textures and lookup tables, and the references that name them. */
#ifndef MR_CGFX_LAYOUT_TEXTURE_H
#define MR_CGFX_LAYOUT_TEXTURE_H

#include "formats/cgfx/layout_file.h"

/* ---- Textures ---- */

#define MR_MAGIC_TEXTURE "TXOB"
enum {
    MR_TYPE_TEXTURE_REFERENCE = 0x20000004,
    MR_TYPE_CUBE_TEXTURE = 0x20000009,
    MR_TYPE_IMAGE_TEXTURE = 0x20000011,
    MR_REVISION_TEXTURE = 0x05000000
};
enum { MR_TEXTURE_REFERENCE_NAME = 0x18, MR_TEXTURE_REFERENCE_SIZE = 0x20 };
enum {
    MR_TEXTURE_HEIGHT = 0x18,
    MR_TEXTURE_WIDTH = 0x1C,
    MR_TEXTURE_GL_FORMAT = 0x20,
    MR_TEXTURE_GL_TYPE = 0x24,
    MR_TEXTURE_LEVEL_COUNT = 0x28,
    MR_TEXTURE_FORMAT = 0x34,
    MR_TEXTURE_IMAGES = 0x38 /* a pointer for each face, and then the texture ends */
};
enum {
    MR_IMAGE_HEIGHT = 0x00,
    MR_IMAGE_WIDTH = 0x04,
    MR_IMAGE_TEXELS = 0x08,
    MR_IMAGE_TEXEL_BITS = 0x14,
    MR_IMAGE_SIZE = 0x20
};

/* The console's OpenGL codes for the formats of texels, and for their packed types. */
enum {
    MR_GL_RGBA = 0x6752,
    MR_GL_RGB = 0x6754,
    MR_GL_ALPHA = 0x6756,
    MR_GL_LUMINANCE = 0x6757,
    MR_GL_LUMINANCE_ALPHA = 0x6758,
    MR_GL_HILO8 = 0x6759,
    MR_GL_ETC1 = 0x675A,
    MR_GL_ETC1_ALPHA = 0x675B
};
enum {
    MR_GL_UBYTE_4_4 = 0x6760,
    MR_GL_4_BITS = 0x6761,
    MR_GL_USHORT_4_4_4_4 = 0x8033,
    MR_GL_USHORT_5_5_5_1 = 0x8034,
    MR_GL_USHORT_5_6_5 = 0x8363
};

/* ---- Lookup tables ---- */

#define MR_MAGIC_TABLE_SET "LUTS"
enum { MR_TYPE_TABLE_SET = 0x04000000, MR_REVISION_TABLE_SET = 0x04000000 };
enum { MR_TABLE_SET_TABLES = 0x18, MR_TABLE_SET_SIZE = 0x20 };
enum {
    MR_TABLE_NAME = 0x04,
    MR_TABLE_ABSOLUTE = 0x08,
    MR_TABLE_COMMANDS = 0x0C,
    MR_TABLE_SIZE = 0x14
};

/* How a material or a light reads a table. */
enum {
    MR_TABLE_USE_INPUT = 0x00,
    MR_TABLE_USE_SCALE = 0x04,
    MR_TABLE_USE_REFERENCE = 0x08,
    MR_TABLE_USE_SIZE = 0x0C
};

enum { MR_TYPE_TABLE_REFERENCE = 0x40000000 };
enum {
    MR_TABLE_REFERENCE_SET = 0x04,
    MR_TABLE_REFERENCE_TABLE = 0x08,
    MR_TABLE_REFERENCE_SIZE = 0x10
};

#endif
