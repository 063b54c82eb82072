#include "formats/pica/packing.h"

mr_storage mr_pica_storage_for(const mr_attribute *attribute, int vertex_count)
{
    mr_storage_facts facts = mr_facts_of_storage(attribute->storage);
    size_t count = (size_t)(attribute->constant ? 1 : vertex_count) * (size_t)attribute->components;
    for (size_t at = 0; attribute->storage != MR_STORE_FLOAT && at < count; at++) {
        float number = attribute->numbers[at];
        if (number != roundf(MR_CLAMP(number, facts.least, facts.most)))
            return MR_STORE_FLOAT;
    }
    return attribute->storage;
}

static void interleave(const mr_vertices *vertices, const mr_pica_slot *slot, uint8_t *to)
{
    const bool is_float = slot->storage == MR_STORE_FLOAT;
    size_t size = (size_t)mr_facts_of_storage(slot->storage).bytes;
    for (uint32_t vertex = 0; vertex < (uint32_t)vertices->count; vertex++, to += slot->stride) {
        const float *number = mr_stored_numbers(&vertices->attributes[slot->usage], vertex);
        for (size_t at = 0; at < (size_t)slot->components; at++, number++) {
            int32_t whole = is_float ? 0 : (int32_t)*number;
            memcpy(to + at * size, is_float ? (const void *)number : &whole, size);
        }
    }
}

mr_bytes mr_pica_pack_vertices(mr_arena *arena, const mr_vertices *vertices, mr_pica_slot *slots,
                               int slot_count)
{
    size_t stride = 0;
    for (mr_pica_slot *slot = slots; slot < slots + slot_count; slot++) {
        size_t size = (size_t)mr_facts_of_storage(slot->storage).bytes;
        slot->offset = stride + -stride % size;
        stride = slot->offset + size * (size_t)slot->components;
    }
    stride += -stride % 4;
    uint8_t *bytes = mr_alloc(arena, (size_t)vertices->count, stride);
    for (mr_pica_slot *slot = slots; slot < slots + slot_count; slot++) {
        slot->stride = stride;
        if (bytes)
            interleave(vertices, slot, bytes + slot->offset);
    }
    return (mr_bytes){bytes, bytes ? (size_t)vertices->count * stride : 0};
}

mr_bytes mr_pica_pack_indices(mr_arena *arena, const uint32_t *indices, size_t count, size_t *width)
{
    *width = 1;
    for (size_t at = 0; at < count; at++)
        *width = indices[at] > UINT8_MAX ? 2 : *width;
    uint8_t *bytes = mr_alloc(arena, count, *width);
    for (size_t at = 0; bytes && at < count; at++)
        memcpy(bytes + at * *width, &indices[at], *width);
    return (mr_bytes){bytes, bytes ? count * *width : 0};
}
