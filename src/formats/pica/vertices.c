#include "formats/pica/vertices.h"

enum { FIRST_PADDING = MR_PICA_SLOTS, PADDING_STEP = 4 };

/* The first two are in the second register of the slots' formats, the others in a buffer's last. */
static const mr_pica_field fixed_slots = {16, 12}, last_slot = {28, 4};
static const mr_pica_field stride = {16, 8}, item_count = {28, 4};
static const mr_pica_field element_type = {0, 2}, last_component = {2, 2}, primitive = {8, 2};
static const mr_storage storages[] = {MR_STORE_BYTE, MR_STORE_UBYTE, MR_STORE_SHORT,
                                      MR_STORE_FLOAT};

/* Of the twelve groups of four bits that start at that register. */
static uint32_t nibble(const mr_pica_registers *registers, int first_register, int index)
{
    return mr_pica_get(registers->values[first_register + index / 8],
                       (mr_pica_field){index % 8 * 4, 4});
}

static size_t rounded_up(size_t offset, size_t step)
{
    return (offset + step - 1) / step * step;
}

/* Returns where the last of its attributes ends. */
static size_t lay_out(const mr_pica_registers *registers, int buffer, size_t most_alignment,
                      mr_pica_slot *slots)
{
    int start = mr_pica_buffer_start(buffer);
    uint32_t sizes = registers->values[start + MR_PICA_BUFFER_SIZES];
    size_t offset = 0, end = 0;
    for (int at = 0; at < MR_MIN((int)mr_pica_get(sizes, item_count), MR_PICA_SLOTS); at++) {
        size_t item = nibble(registers, start + MR_PICA_BUFFER_ITEMS, at);
        if (item >= FIRST_PADDING) {
            offset = rounded_up(offset, PADDING_STEP) + PADDING_STEP * (item - FIRST_PADDING + 1);
            continue;
        }
        mr_pica_slot *slot = &slots[item];
        size_t width = (size_t)mr_facts_of_storage(slot->storage).bytes;
        slot->is_fixed = false;
        slot->buffer = buffer;
        slot->stride = mr_pica_get(sizes, stride);
        slot->offset = rounded_up(offset, MR_MIN(width, most_alignment));
        end = offset = slot->offset + width * (size_t)slot->components;
    }
    return end;
}

mr_pica_fault mr_pica_decode_vertex_format(const mr_pica_registers *registers,
                                           mr_pica_vertex_format *format)
{
    mr_pica_fault fault = {0};
    format->slot_count = 1 + (int)mr_pica_choice(registers, MR_PICA_SLOT_FORMATS + 1, last_slot,
                                                 MR_PICA_SLOTS, "last attribute slot", &fault);
    uint32_t fixed = mr_pica_get(registers->values[MR_PICA_SLOT_FORMATS + 1], fixed_slots);
    for (int at = 0; at < MR_PICA_SLOTS; at++) {
        uint32_t bits = nibble(registers, MR_PICA_SLOT_FORMATS, at);
        format->slots[at] = (mr_pica_slot){
            nibble(registers, MR_PICA_SLOT_USAGES, at), fixed >> at & 1, MR_NONE,
            storages[mr_pica_get(bits, element_type)], (int)mr_pica_get(bits, last_component) + 1};
    }
    for (int buffer = 0; buffer < MR_PICA_SLOTS; buffer++) {
        int number = mr_pica_buffer_start(buffer) + MR_PICA_BUFFER_SIZES;
        uint32_t room = mr_pica_get(registers->values[number], stride);
        /* SPICA aligns floats to two bytes. Where that matters, its stride may show it. */
        if (lay_out(registers, buffer, sizeof(float), format->slots) > room &&
            lay_out(registers, buffer, sizeof(int16_t), format->slots) > room)
            mr_pica_note(
                &fault, (mr_pica_fault){"vertex format, too long for its stride of", number, room});
    }
    return fault;
}

static void put_nibble(mr_pica_registers *registers, int first_register, int index, uint32_t value)
{
    registers->values[first_register + index / 8] |=
        mr_pica_put(value, (mr_pica_field){index % 8 * 4, 4});
}

void mr_pica_encode_vertex_format(const mr_pica_vertex_format *format, mr_pica_registers *registers)
{
    const uint32_t usual_shader_inputs = 0xA0000000, last = (uint32_t)format->slot_count - 1;
    uint32_t *values = registers->values, fixed = 0;
    int fed = 0;
    for (int at = 0; at < format->slot_count; at++) {
        const mr_pica_slot *slot = &format->slots[at];
        put_nibble(registers, MR_PICA_SLOT_USAGES, at, slot->usage);
        fixed |= (uint32_t)slot->is_fixed << at;
        if (slot->is_fixed)
            continue;
        uint32_t type = 0;
        while (storages[type] != slot->storage)
            type++;
        put_nibble(registers, MR_PICA_SLOT_FORMATS, at,
                   mr_pica_put(type, element_type) |
                       mr_pica_put((uint32_t)slot->components - 1, last_component));
        put_nibble(registers, MR_PICA_BUFFERS + MR_PICA_BUFFER_ITEMS, fed++, (uint32_t)at);
        values[MR_PICA_BUFFERS + MR_PICA_BUFFER_SIZES] |=
            mr_pica_put((uint32_t)slot->stride, stride);
    }
    values[MR_PICA_BUFFERS + MR_PICA_BUFFER_SIZES] |= mr_pica_put((uint32_t)fed, item_count);
    values[MR_PICA_SLOT_FORMATS + 1] |=
        mr_pica_put(fixed, fixed_slots) | mr_pica_put(last, last_slot);
    values[MR_PICA_SHADER_INPUTS] = usual_shader_inputs | last;
    values[MR_PICA_LAST_SLOT] = last;
}

mr_topology mr_pica_decode_topology(const mr_pica_registers *registers)
{
    static const mr_topology topologies[] = {MR_TRIANGLES, MR_TRIANGLE_STRIP, MR_TRIANGLE_FAN,
                                             MR_TRIANGLES};
    return topologies[mr_pica_get(registers->values[MR_PICA_PRIMITIVE], primitive)];
}
