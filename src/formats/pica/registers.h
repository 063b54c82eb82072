/* The registers of the console's GPU, the PICA200, and the fields of bits within them. */
#ifndef MR_PICA_REGISTERS_H
#define MR_PICA_REGISTERS_H

#include "model/material.h"

enum {
    MR_PICA_CULLING = 0x040,
    MR_PICA_UNITS = 0x080,
    MR_PICA_BUFFER_INPUT = 0x0E0,
    MR_PICA_BUFFER_COLOR = 0x0FD,
    MR_PICA_COLOR_OPERATION = 0x100,
    MR_PICA_BLEND_FUNCTIONS = 0x101,
    MR_PICA_LOGIC_OPERATION = 0x102,
    MR_PICA_BLEND_COLOR = 0x103,
    MR_PICA_ALPHA_TEST = 0x104,
    MR_PICA_STENCIL_TEST = 0x105,
    MR_PICA_STENCIL_OPERATIONS = 0x106,
    MR_PICA_DEPTH_TEST = 0x107,
    MR_PICA_FORGET_PICTURE = 0x110, /* these two act on the GPU's cache of it */
    MR_PICA_FLUSH_PICTURE = 0x111,
    MR_PICA_READS_COLOR = 0x112,
    MR_PICA_WRITES_COLOR = 0x113,
    MR_PICA_READS_DEPTH = 0x114, /* these two are for the stencil too */
    MR_PICA_WRITES_DEPTH = 0x115,
    MR_PICA_GAS_DEPTH = 0x126,
    MR_PICA_LIGHTING = 0x1C3,
    MR_PICA_TABLE_SELECTOR = 0x1C5,
    MR_PICA_TABLE_DATA = 0x1C8, /* the first of several ports, which are all alike */
    MR_PICA_LOOKUP_SIGNS = 0x1D0,
    MR_PICA_LOOKUP_INPUTS = 0x1D1,
    MR_PICA_LOOKUP_SCALES = 0x1D2,
    MR_PICA_BASE_ADDRESS = 0x200,
    MR_PICA_SLOT_FORMATS = 0x201, /* and the next, which also says which slots are fixed */
    MR_PICA_BUFFERS = 0x203,
    MR_PICA_INDICES = 0x227,
    MR_PICA_INDEX_COUNT = 0x228,
    MR_PICA_DRAW_INDEXED = 0x22F,
    MR_PICA_FORGET_VERTICES = 0x231,
    MR_PICA_FIXED_SELECTOR = 0x232,
    MR_PICA_FIXED_DATA = 0x233,
    MR_PICA_RETURN = 0x23D,
    MR_PICA_LAST_SLOT = 0x242,
    MR_PICA_IS_CONFIGURING = 0x245,
    MR_PICA_PRIMITIVE = 0x25E,
    MR_PICA_RESTART = 0x25F,
    MR_PICA_SWITCHES = 0x2B0, /* of the vertex shader */
    MR_PICA_SHADER_INPUTS = 0x2B9,
    MR_PICA_SLOT_USAGES = 0x2BB, /* and the next */
    MR_PICA_UNIFORM_SELECTOR = 0x2C0,
    MR_PICA_UNIFORM_DATA = 0x2C1,
    MR_PICA_REGISTER_COUNT = 0x300
};
enum { MR_PICA_BLEND_REGISTERS = 4, MR_PICA_TABLE_PORTS = 8, MR_PICA_UNIFORM_PORTS = 8 };

/* A vertex has this many slots for attributes, and as many buffers may feed them. */
enum { MR_PICA_SLOTS = 12 };

/* These count from a vertex buffer's first register. Its items run on into the last. */
enum {
    MR_PICA_BUFFER_ADDRESS,
    MR_PICA_BUFFER_ITEMS,
    MR_PICA_BUFFER_SIZES,
    MR_PICA_BUFFER_REGISTERS
};

static inline int mr_pica_buffer_start(int buffer)
{
    return MR_PICA_BUFFERS + MR_PICA_BUFFER_REGISTERS * buffer;
}

/* These count from a combiner stage's first register. */
enum {
    MR_PICA_STAGE_SOURCES,
    MR_PICA_STAGE_OPERANDS,
    MR_PICA_STAGE_OPERATION,
    MR_PICA_STAGE_CONSTANT,
    MR_PICA_STAGE_SCALE,
    MR_PICA_STAGE_REGISTERS
};

static inline int mr_pica_stage_start(int index)
{
    static const int starts[MR_COMBINER_STAGES] = {0x0C0, 0x0C8, 0x0D0, 0x0D8, 0x0F0, 0x0F8};
    return starts[index];
}

/* These count from a texture unit's first register. Only unit 0 has all of the addresses, one for
 * each face of a cube. */
enum {
    MR_PICA_UNIT_BORDER_COLOR,
    MR_PICA_UNIT_DIMENSIONS,
    MR_PICA_UNIT_SAMPLING,
    MR_PICA_UNIT_LEVELS,
    MR_PICA_UNIT_ADDRESSES,
    MR_PICA_UNIT_REGISTERS = MR_PICA_UNIT_ADDRESSES + 6
};

static inline int mr_pica_unit_start(int unit)
{
    static const int starts[MR_TEXTURE_UNITS] = {0x081, 0x091, 0x099};
    return starts[unit];
}

/* The register that holds the format of a unit's texels. */
static inline int mr_pica_unit_format(int unit)
{
    static const int formats[MR_TEXTURE_UNITS] = {0x08E, 0x096, 0x09E};
    return formats[unit];
}

typedef struct {
    uint32_t values[MR_PICA_REGISTER_COUNT];
} mr_pica_registers;

typedef struct {
    int first, width;
} mr_pica_field;

static inline uint32_t mr_pica_get(uint32_t word, mr_pica_field field)
{
    return word >> field.first & ((1U << field.width) - 1);
}

/* The bits of a word that has this value in the field, and zeros elsewhere. */
static inline uint32_t mr_pica_put(uint32_t value, mr_pica_field field)
{
    return (value & ((1U << field.width) - 1)) << field.first;
}

/* The same field of another item, which lies that many bits higher. */
static inline mr_pica_field mr_pica_moved(mr_pica_field field, int bits)
{
    return (mr_pica_field){field.first + bits, field.width};
}

/* The first value that a decoder met which means nothing to the GPU. */
typedef struct {
    const char *what; /* NULL if all was well */
    int in_register;
    uint32_t value;
    int limit; /* the value must be below it; 0 where the known values have gaps */
} mr_pica_fault;

static inline void mr_pica_note(mr_pica_fault *first, mr_pica_fault found)
{
    if (!first->what)
        *first = found;
}

/* A field that must be below `limit`. Otherwise it notes a fault, and gives 0. */
static inline uint32_t mr_pica_choice(const mr_pica_registers *registers, int number,
                                      mr_pica_field field, int limit, const char *what,
                                      mr_pica_fault *fault)
{
    uint32_t value = mr_pica_get(registers->values[number], field);
    if (value < (uint32_t)limit)
        return value;
    mr_pica_note(fault, (mr_pica_fault){what, number, value, limit});
    return 0;
}

#endif
