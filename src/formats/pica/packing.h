/* Vertices and indices, as the bytes that the GPU reads. */
#ifndef MR_PICA_PACKING_H
#define MR_PICA_PACKING_H

#include "base/bytes.h"
#include "formats/pica/vertices.h"

/* Floats, if the XML gave numbers that their own type cannot hold. */
mr_storage mr_pica_storage_for(const mr_attribute *attribute, int vertex_count);

/* Interleaves the attributes of the slots, which have their usages, storages and components, in
 * that order. It gives the slots their offsets and stride. No bytes if memory is short. */
mr_bytes mr_pica_pack_vertices(mr_arena *arena, const mr_vertices *vertices, mr_pica_slot *slots,
                               int slot_count);

/* `*width` becomes 1 if every index fits in a byte, and otherwise 2. */
mr_bytes mr_pica_pack_indices(mr_arena *arena, const uint32_t *indices, size_t count,
                              size_t *width);

#endif
