/* The container, and the structures that every kind of object uses. In the layout headers,
 * MR_BCH_THING_FIELD is a field's offset in its structure, and MR_BCH_THING_SIZE the structure's
 * size. A field is 32 bits wide unless it says otherwise or holds several values. */
#ifndef MR_BCH_LAYOUT_FILE_H
#define MR_BCH_LAYOUT_FILE_H

#include "formats/binary/layout.h"

/* With its NUL. */
#define MR_BCH_MAGIC "BCH"

/* The version alone selects the layout. Each of the middle ones is the first that has that. */
enum {
    MR_BCH_OLDEST_VERSION = 0x05,
    MR_BCH_DISPUTED_VERSION = 0x06, /* tools lay it out as 5 or as 7, or as a mixture */
    MR_BCH_SETTINGS_METADATA_VERSION = 0x07,
    MR_BCH_HEADER_FLAGS_VERSION = 0x08,
    MR_BCH_EXTRA_DATA_VERSION = 0x21,
    MR_BCH_SAMPLERS_APART_VERSION = 0x21,
    MR_BCH_USUAL_VERSION = 0x21,
    MR_BCH_NEWEST_VERSION = 0x23
};

/* ---- Header ---- */

/* In the header's order. */
typedef enum {
    MR_BCH_CONTENTS,
    MR_BCH_STRINGS,
    MR_BCH_COMMANDS,
    MR_BCH_DATA,
    MR_BCH_EXTRA_DATA,
    MR_BCH_RELOCATIONS,
    MR_BCH_SECTION_COUNT
} mr_bch_section;

enum {
    MR_BCH_HEADER_MAGIC = 0x00,
    MR_BCH_HEADER_VERSION = 0x04,         /* 8 bits */
    MR_BCH_HEADER_FORWARD_VERSION = 0x05, /* 8 bits */
    MR_BCH_HEADER_CONVERTER = 0x06,       /* 16 bits */
    MR_BCH_HEADER_SECTIONS = 0x08         /* all their offsets, and then all their lengths */
};

/* These count from mr_bch_header_tail(). Early versions end before the flags. */
enum {
    MR_BCH_TAIL_DATA_MEMORY = 0x00,
    MR_BCH_TAIL_COMMAND_MEMORY = 0x04,
    MR_BCH_TAIL_FLAGS = 0x08,         /* 8 bits */
    MR_BCH_TAIL_ADDRESS_COUNT = 0x0A, /* 16 bits */
    MR_BCH_TAIL_SIZE = 0x0C
};
enum { MR_BCH_FROM_NEW_CONVERTER = 1, MR_BCH_IS_INITIALISED = 2, MR_BCH_NEEDS_NO_MEMORY = 4 };

static inline bool mr_bch_has_section(int version, mr_bch_section section)
{
    return section != MR_BCH_EXTRA_DATA || version >= MR_BCH_EXTRA_DATA_VERSION;
}

static inline size_t mr_bch_section_count(int version)
{
    return (size_t)MR_BCH_SECTION_COUNT - !mr_bch_has_section(version, MR_BCH_EXTRA_DATA);
}

static inline size_t mr_bch_offset_field(int version, mr_bch_section section)
{
    size_t position = section == MR_BCH_RELOCATIONS ? mr_bch_section_count(version) - 1 : section;
    return MR_BCH_HEADER_SECTIONS + 4 * position;
}

static inline size_t mr_bch_length_field(int version, mr_bch_section section)
{
    return mr_bch_offset_field(version, section) + 4 * mr_bch_section_count(version);
}

static inline size_t mr_bch_header_tail(int version)
{
    return MR_BCH_HEADER_SECTIONS + 8 * mr_bch_section_count(version);
}

static inline size_t mr_bch_header_size(int version)
{
    return mr_bch_header_tail(version) +
           (version >= MR_BCH_HEADER_FLAGS_VERSION ? MR_BCH_TAIL_SIZE : MR_BCH_TAIL_FLAGS);
}

/* ---- Relocation table ---- */

/* An entry names a pointer's place in its section, the number of its kind, and that section. The
 * place is in bytes for a pointer to a string, and otherwise in words. */
enum { MR_BCH_PLACE_BITS = 25, MR_BCH_KIND_BITS = 4, MR_BCH_KIND_NUMBERS = 1 << MR_BCH_KIND_BITS };

/* What a pointer leads to. It holds an offset into that section, so a stored 0 is not null. */
typedef enum {
    MR_BCH_TO_NOTHING, /* no entry names it, or the entry's number has no known meaning */
    MR_BCH_TO_CONTENTS,
    MR_BCH_TO_STRING,
    MR_BCH_TO_COMMANDS,
    MR_BCH_TO_COMMANDS_AGAIN, /* a second pointer to a list */
    MR_BCH_TO_BYTES,
    MR_BCH_TO_TEXELS,
    MR_BCH_TO_VERTICES,
    MR_BCH_TO_WIDE_INDICES, /* nothing else in the file says that they have 16 bits */
    MR_BCH_TO_NARROW_INDICES,
    MR_BCH_TO_EXTRA_BYTES,
    MR_BCH_TO_EXTRA_TEXELS,
    MR_BCH_TO_EXTRA_VERTICES,
    MR_BCH_TO_EXTRA_WIDE_INDICES,
    MR_BCH_TO_EXTRA_NARROW_INDICES,
    MR_BCH_TO_BASE_ADDRESS /* the GPU's, which is in no section */
} mr_bch_kind;

/* Versions number the kinds differently. The disputed one is taken as 5 here, so pass 7 for a file
 * that numbers them as that does. */
mr_bch_kind mr_bch_kind_of_number(int version, int number);
/* MR_NONE if the version lacks that kind. */
int mr_bch_number_of_kind(int version, mr_bch_kind kind);
/* MR_BCH_SECTION_COUNT for none. */
mr_bch_section mr_bch_section_of_kind(mr_bch_kind kind);

typedef struct {
    mr_bch_section section; /* in which the pointer stands: the contents or the commands */
    uint32_t place;         /* in bytes, from that section's start */
    int number;             /* of its kind */
} mr_bch_entry;

mr_bch_entry mr_bch_decode_entry(uint32_t word);
/* False if the place does not fit. */
bool mr_bch_encode_entry(mr_bch_entry entry, uint32_t *word);

/* ---- Arrays and dictionaries ---- */

/* Of an array or a list; of bits; and of commands, which it counts in words. */
enum { MR_BCH_ARRAY_POINTER = 0x00, MR_BCH_ARRAY_COUNT = 0x04, MR_BCH_ARRAY_SIZE = 0x08 };
/* A dictionary is a list and a name tree. A flat one has an array in place of the list. */
enum { MR_BCH_DICT_TREE = 0x08, MR_BCH_DICT_SIZE = 0x0C };

/* A name tree is its root, and then a node for each item. */
enum {
    MR_BCH_TREE_BIT = 0x00,
    MR_BCH_TREE_SIDES = 0x04, /* the left node's number and the right's, 16 bits each */
    MR_BCH_TREE_KEY = 0x08,
    MR_BCH_TREE_NODE_SIZE = 0x0C
};
#define MR_BCH_TREE_ROOT_BIT 0xFFFFFFFFU

/* The dictionaries with which the contents begin. */
typedef enum {
    MR_BCH_MODELS,
    MR_BCH_SETTINGS,
    MR_BCH_SHADERS,
    MR_BCH_TEXTURES,
    MR_BCH_TABLE_SETS,
    MR_BCH_LIGHTS,
    MR_BCH_CAMERAS,
    MR_BCH_FOGS,
    MR_BCH_SKELETAL_CLIPS,
    MR_BCH_MATERIAL_CLIPS,
    MR_BCH_VISIBILITY_CLIPS,
    MR_BCH_LIGHT_CLIPS,
    MR_BCH_CAMERA_CLIPS,
    MR_BCH_FOG_CLIPS,
    MR_BCH_SCENES,
    MR_BCH_SLOT_COUNT
} mr_bch_slot;
enum { MR_BCH_ROOT_SIZE = MR_BCH_SLOT_COUNT * MR_BCH_DICT_SIZE };

static inline size_t mr_bch_slot_field(mr_bch_slot slot)
{
    return MR_BCH_DICT_SIZE * (size_t)slot;
}

/* ---- Metadata, which is a pointer to a flat dictionary of these ---- */

enum {
    MR_BCH_DATUM_NAME = 0x00,
    MR_BCH_DATUM_TYPE = 0x04,  /* 16 bits */
    MR_BCH_DATUM_COUNT = 0x06, /* 16 bits */
    MR_BCH_DATUM_VALUES = 0x08,
    MR_BCH_DATUM_SIZE = 0x0C
};
enum {
    MR_BCH_INTEGERS,
    MR_BCH_FLOATS,
    MR_BCH_TEXTS,
    MR_BCH_WIDE_TEXTS,
    MR_BCH_BOXES,
    MR_BCH_GEOMETRY_NOTES
};
/* It starts the names that an artist gave, and is no part of them. */
#define MR_BCH_ARTISTS_MARK '$'
#define MR_BCH_MESH_BOX_NAME "OBBox"

#endif
