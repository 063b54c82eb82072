#include "formats/pica/commands.h"

#include <string.h>

static const mr_pica_field first_register = {0, 16}, byte_mask = {16, 4}, further_values = {20, 8},
                           successive = {31, 1};

mr_pica_command mr_pica_decode_header(uint32_t header)
{
    return (mr_pica_command){(int)mr_pica_get(header, first_register),
                             (int)mr_pica_get(header, further_values) + 1,
                             mr_pica_get(header, byte_mask), mr_pica_get(header, successive)};
}

uint32_t mr_pica_bits_of_bytes(uint32_t mask)
{
    uint32_t bits = 0;
    for (int byte = 0; byte < 4; byte++)
        bits |= (mask >> byte & 1) * UINT8_MAX << 8 * byte;
    return bits;
}

void mr_pica_encode_command(mr_pica_command command, const uint32_t *values, uint32_t *words)
{
    const uint32_t sent = mr_pica_bits_of_bytes(command.byte_mask);
    memset(words, 0, mr_pica_command_size(command));
    words[MR_PICA_HEADER_OFFSET / sizeof *words] =
        mr_pica_put((uint32_t)command.first_register, first_register) |
        mr_pica_put(command.byte_mask, byte_mask) |
        mr_pica_put((uint32_t)command.count - 1, further_values) |
        mr_pica_put(command.is_successive, successive);
    for (int index = 0; index < command.count; index++)
        words[mr_pica_value_offset(index) / sizeof *words] = values[index] & sent;
}

static uint32_t word_at(mr_pica_walk *walk, size_t offset)
{
    uint32_t word = 0;
    if (offset + sizeof word <= walk->size)
        memcpy(&word, walk->list + offset, sizeof word);
    else
        walk->is_cut = true;
    return word;
}

bool mr_pica_next_write(mr_pica_walk *walk)
{
    while (walk->command_start < walk->size && walk->write.to_register != MR_PICA_RETURN) {
        size_t start = walk->command_start;
        mr_pica_command command =
            mr_pica_decode_header(word_at(walk, start + MR_PICA_HEADER_OFFSET));
        int index = walk->next_value++;
        size_t offset = start + mr_pica_value_offset(index);
        uint32_t value = word_at(walk, offset);
        if (walk->is_cut)
            return false;
        if (walk->next_value == command.count) {
            walk->command_start += mr_pica_command_size(command);
            walk->next_value = 0;
        }
        if (command.byte_mask) {
            walk->write.to_register = command.first_register + (command.is_successive ? index : 0);
            walk->write.value = value;
            walk->write.byte_mask = command.byte_mask;
            walk->write.offset = offset;
            return true;
        }
    }
    return false;
}

bool mr_pica_run(const uint8_t *list, size_t size, mr_pica_registers *registers)
{
    mr_pica_walk walk = {list, size};
    while (mr_pica_next_write(&walk))
        if (walk.write.to_register < MR_PICA_REGISTER_COUNT)
            registers->values[walk.write.to_register] = walk.write.value;
    return !walk.is_cut;
}
