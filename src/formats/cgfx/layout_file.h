/* The container, and the structures that every kind of object uses. */
#ifndef MR_CGFX_LAYOUT_FILE_H
#define MR_CGFX_LAYOUT_FILE_H

#include "formats/binary/layout.h"

#define MR_MAGIC_FILE "CGFX"
#define MR_MAGIC_DATA "DATA"
#define MR_MAGIC_IMAG "IMAG"
#define MR_MAGIC_DICT "DICT"

/* The file's header, which the DATA block follows. */
enum {
    MR_FILE_MAGIC = 0x00,
    MR_FILE_BYTE_ORDER = 0x04,  /* 16 bits */
    MR_FILE_HEADER_SIZE = 0x06, /* 16 bits */
    MR_FILE_REVISION = 0x08,
    MR_FILE_LENGTH = 0x0C,
    MR_FILE_BLOCK_COUNT = 0x10,
    MR_DATA_BLOCK = 0x14
};
enum { MR_BYTE_ORDER_MARK = 0xFEFF, MR_REVISION_FILE = 0x05000000 };

/* DATA and IMAG begin alike. It is the content of IMAG, and each texture in it, that is aligned. */
enum { MR_BLOCK_MAGIC = 0x00, MR_BLOCK_LENGTH = 0x04, MR_BLOCK_CONTENT = 0x08 };
enum { MR_IMAG_ALIGNMENT = 0x80 };

/* A field that holds a list, an array, a blob or a dictionary begins with its count. */
enum { MR_COUNTED_POINTER = 0x04, MR_COUNTED_SIZE = 0x08 };

/* The dictionaries of the DATA block, in order. */
typedef enum {
    MR_SLOT_MODELS,
    MR_SLOT_TEXTURES,
    MR_SLOT_TABLE_SETS,
    MR_SLOT_MATERIALS,
    MR_SLOT_SHADERS,
    MR_SLOT_CAMERAS,
    MR_SLOT_LIGHTS,
    MR_SLOT_FOGS,
    MR_SLOT_ENVIRONMENTS,
    MR_SLOT_SKELETAL_CLIPS,
    MR_SLOT_MATERIAL_CLIPS,
    MR_SLOT_VISIBILITY_CLIPS,
    MR_SLOT_CAMERA_CLIPS,
    MR_SLOT_LIGHT_CLIPS
} mr_cgfx_slot;

/* These count from the start of the file. Some files have a sixteenth slot. */
enum {
    MR_FIRST_SLOT = MR_DATA_BLOCK + MR_BLOCK_CONTENT,
    MR_FIFTEEN_SLOTS_END = MR_FIRST_SLOT + 15 * MR_COUNTED_SIZE
};
/* SPICA survives a table of fifteen slots only if two dictionaries follow it. */
enum { MR_MOST_SLOTS = 16, MR_LEADING_DICTIONARIES = 2 };

static inline size_t mr_slot_field(mr_cgfx_slot slot)
{
    return MR_FIRST_SLOT + MR_COUNTED_SIZE * (size_t)slot;
}

/* A dictionary: the root of its tree, and then a node for each item. */
enum {
    MR_DICT_MAGIC = 0x00,
    MR_DICT_LENGTH = 0x04,
    MR_DICT_COUNT = 0x08,
    MR_DICT_ROOT = 0x0C,
    MR_DICT_NODES = 0x1C
};
enum {
    MR_DICT_NODE_BIT = 0x00,
    MR_DICT_NODE_SIDES = 0x04, /* the left node's number and the right's, 16 bits each */
    MR_DICT_NODE_KEY = 0x08,
    MR_DICT_NODE_OBJECT = 0x0C,
    MR_DICT_NODE_SIZE = 0x10
};
#define MR_DICT_ROOT_BIT 0xFFFFFFFFU

/* The header that most objects start with. Some have only its type word. */
enum {
    MR_OBJECT_TYPE = 0x00,
    MR_OBJECT_MAGIC = 0x04,
    MR_OBJECT_REVISION = 0x08,
    MR_OBJECT_MAJOR_REVISION = 0x0B, /* the revision's highest byte */
    MR_OBJECT_NAME = 0x0C,
    MR_OBJECT_USER_DATA = 0x10
};

/* Many unrelated structures have this type word. */
#define MR_PLAIN_TYPE 0x80000000U

/* An entry of user data. Each count has its values straight after it. */
enum {
    MR_USER_DATA_NAME = 0x04,
    MR_USER_DATA_KIND = 0x08,
    MR_USER_DATA_NUMBER_COUNT = 0x0C,
    MR_USER_DATA_ENCODING = 0x0C,
    MR_USER_DATA_STRING_COUNT = 0x10
};
enum { MR_USER_FLOATS, MR_USER_INTEGERS, MR_USER_STRINGS, MR_USER_COLORS = 4 };
enum { MR_USER_ASCII, MR_USER_UTF8, MR_USER_UTF16LE, MR_USER_UTF16BE };
#define MR_TYPE_USER_FLOATS MR_PLAIN_TYPE
enum { MR_TYPE_USER_INTEGERS = 0x20000000, MR_TYPE_USER_STRINGS = 0x10000000 };

/* A scene node: what models, cameras, lights and fogs have after their header. */
enum {
    MR_NODE_FLAGS = 0x18,
    MR_NODE_BRANCH_VISIBLE = 0x1C,
    MR_NODE_CHILDREN = 0x20,
    MR_NODE_ANIMATION_GROUPS = 0x28,
    MR_NODE_TRANSFORM = 0x30,
    MR_NODE_LOCAL_MATRIX = 0x54,
    MR_NODE_WORLD_MATRIX = 0x84
};
enum { MR_NODE_SHOWS_BRANCH = 0x01 };

/* OpenGL's codes for the types of vertex elements, indices and texels. */
enum { MR_GL_BYTE = 0x1400, MR_GL_UBYTE, MR_GL_SHORT, MR_GL_USHORT, MR_GL_FLOAT = 0x1406 };

#endif
