/* Commands, which write the GPU's registers. A command is its first value, its header, its further
 * values, and a zero word if that is needed to reach a multiple of 8 bytes. */
#ifndef MR_PICA_COMMANDS_H
#define MR_PICA_COMMANDS_H

#include "formats/pica/registers.h"

enum { MR_PICA_HEADER_OFFSET = 4, MR_PICA_LEAST_COMMAND_SIZE = 8 };
enum { MR_PICA_MOST_VALUES = 256, MR_PICA_MOST_WORDS = MR_PICA_MOST_VALUES + 2 };

/* The bytes of a register that a command writes. */
enum {
    MR_PICA_BYTE0 = 1,
    MR_PICA_BYTE1 = 2,
    MR_PICA_BYTE2 = 4,
    MR_PICA_BYTE3 = 8,
    MR_PICA_ALL_BYTES = 15
};

typedef struct {
    int first_register;
    int count; /* of values, from 1 to MR_PICA_MOST_VALUES */
    uint32_t byte_mask;
    bool is_successive; /* each value goes to the next register up */
} mr_pica_command;

/* The command that writes one register, and the one that writes the whole of several. */
static inline mr_pica_command mr_pica_single(int number, uint32_t byte_mask)
{
    return (mr_pica_command){number, 1, byte_mask};
}

static inline mr_pica_command mr_pica_successive(int first_register, int count)
{
    return (mr_pica_command){first_register, count, MR_PICA_ALL_BYTES, true};
}

/* These two are in bytes, from the start of a command. */
static inline size_t mr_pica_value_offset(int index)
{
    return index ? MR_PICA_HEADER_OFFSET + sizeof(uint32_t) * (size_t)index : 0;
}

static inline size_t mr_pica_command_size(mr_pica_command command)
{
    return MR_PICA_LEAST_COMMAND_SIZE * (1 + (size_t)command.count / 2);
}

mr_pica_command mr_pica_decode_header(uint32_t header);
/* The bits of a value that a byte mask lets through. */
uint32_t mr_pica_bits_of_bytes(uint32_t mask);
/* Fills mr_pica_command_size() bytes of `words`. The bytes of a value that are not sent are 0. */
void mr_pica_encode_command(mr_pica_command command, const uint32_t *values, uint32_t *words);

/* A walk through the writes of a list, for ports, where every write counts, and for addresses,
 * whose place matters. Set `list` and `size`, and leave the rest zero. */
typedef struct {
    const uint8_t *list;
    size_t size;
    size_t command_start;
    int next_value;
    bool is_cut; /* the list ended inside a command */
    struct {
        int to_register;
        uint32_t value; /* whole, whatever the byte mask, as other tools' files expect */
        uint32_t byte_mask;
        size_t offset; /* of the value in the list */
    } write;
} mr_pica_walk;

/* False at the end of the list, or once it has returned to its caller's list. */
bool mr_pica_next_write(mr_pica_walk *walk);

/* Leaves in each register the last value that the list writes to it. False if the list is cut. */
bool mr_pica_run(const uint8_t *list, size_t size, mr_pica_registers *registers);

#endif
