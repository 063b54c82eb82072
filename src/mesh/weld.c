/* meshoptimizer can weld too, but takes three times as long over separate attributes. */
#include "mesh/optimize.h"

/* Seeded by the list's address, so that a file cannot be built to collide. */
static void hash_vertices(const mr_part *part, uint64_t *hashes)
{
    const size_t count = (size_t)part->vertices.count;
    for (size_t at = 0; at < count; at++)
        hashes[at] = (uintptr_t)hashes;
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++) {
        const size_t components = (size_t)part->vertices.attributes[usage].components;
        const float *numbers = part->numbers[usage];
        for (size_t at = 0; components && at < count; at++, numbers += components) {
            uint64_t state = hashes[at];
            for (size_t k = 0; k < components; k += 2) {
                uint64_t word = 0;
                if (k + 1 < components)
                    memcpy(&word, numbers + k, 2 * sizeof *numbers);
                else
                    memcpy(&word, numbers + k, sizeof *numbers);
                state = (state ^ word) * 0x9E3779B97F4A7C15U;
                state ^= state >> 32;
            }
            hashes[at] = state;
        }
    }
}

static bool are_equal(const mr_part *part, size_t a, size_t b)
{
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++) {
        const size_t components = (size_t)part->vertices.attributes[usage].components;
        if (components &&
            !mr_same_bytes(part->numbers[usage] + a * components,
                           part->numbers[usage] + b * components, components * sizeof(float)))
            return false;
    }
    return true;
}

void mr_weld_part(mr_part *part)
{
    if (part->index_count == 0 || part->corners < 3 || part->vertices.target_count)
        return;
    const size_t count = (size_t)part->vertices.count;
    size_t capacity = 16;
    while (capacity < 2 * count)
        capacity *= 2;
    uint64_t *hashes = mr_resize(part->arena, NULL, count, sizeof *hashes);
    uint32_t *slots = MR_NEW(part->arena, uint32_t, capacity), /* each a vertex, plus one */
        *firsts = mr_resize(part->arena, NULL, count, sizeof *firsts);
    if (hashes && slots && firsts) {
        hash_vertices(part, hashes);
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            size_t slot = (size_t)(hashes[vertex] * 0x9E3779B97F4A7C15U >> 32) & (capacity - 1);
            while (slots[slot] && !(hashes[slots[slot] - 1] == hashes[vertex] &&
                                    are_equal(part, slots[slot] - 1, vertex)))
                slot = (slot + 1) & (capacity - 1);
            slots[slot] = slots[slot] ? slots[slot] : vertex + 1;
            firsts[vertex] = slots[slot] - 1;
        }
        for (uint32_t *at = part->indices, *end = at + part->index_count; at < end; at++)
            *at = firsts[*at];
    }
    mr_release(part->arena, hashes);
    mr_release(part->arena, slots);
    mr_release(part->arena, firsts);
}
