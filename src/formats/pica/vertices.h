/* The registers that say where a vertex's attributes lie, and which primitives are made of them. */
#ifndef MR_PICA_VERTICES_H
#define MR_PICA_VERTICES_H

#include "formats/pica/registers.h"
#include "model/shape.h"

typedef struct {
    mr_usage usage;
    bool is_fixed;
    int buffer; /* that feeds it, or MR_NONE; the rest is only for one that is fed */
    mr_storage storage;
    int components;
    size_t offset, stride;
} mr_pica_slot;

typedef struct {
    mr_pica_slot slots[MR_PICA_SLOTS];
    int slot_count;
} mr_pica_vertex_format;

mr_pica_fault mr_pica_decode_vertex_format(const mr_pica_registers *registers,
                                           mr_pica_vertex_format *format);
/* Of slots that are fixed, or that the first buffer feeds in their order, into zeroed registers. */
void mr_pica_encode_vertex_format(const mr_pica_vertex_format *format,
                                  mr_pica_registers *registers);
mr_topology mr_pica_decode_topology(const mr_pica_registers *registers);

#endif
