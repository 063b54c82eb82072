/* All that a list of commands leaves in the GPU. Besides its registers that is what went through
 * the ports, where every write counts: uniforms, fixed attributes and the entries of a table. */
#ifndef MR_PICA_PORTS_H
#define MR_PICA_PORTS_H

#include "formats/pica/registers.h"
#include "model/texture.h"

enum { MR_PICA_UNIFORMS = 96, MR_PICA_PACKED_WORDS = 3 };
/* With this in its selector, a uniform is four floats in the order w, z, y, x, and not packed. */
#define MR_PICA_WHOLE_FLOATS 0x80000000U

/* Its numbers need not be finite. */
typedef struct {
    bool is_set;
    float values[4];
} mr_pica_vector;

typedef struct {
    mr_pica_registers registers;
    bool is_written[MR_PICA_REGISTER_COUNT];
    uint32_t offsets[MR_PICA_REGISTER_COUNT];  /* of each register's last value in the list */
    mr_pica_vector uniforms[MR_PICA_UNIFORMS]; /* of the vertex shader */
    mr_pica_vector fixed[MR_PICA_SLOTS];
    uint32_t entries[MR_TABLE_ENTRIES];
    bool has_entry[MR_TABLE_ENTRIES];
    int draw_count;
} mr_pica_state;

/* It starts from zeros. False if the list is cut. */
bool mr_pica_run_with_ports(const uint8_t *list, size_t size, mr_pica_state *state);

/* Four floats of 24 bits, as x, y, z and w. */
void mr_pica_unpack_vector(const uint32_t words[MR_PICA_PACKED_WORDS], float values[4]);
/* The reverse, to the nearest. False if one is too large. */
bool mr_pica_pack_vector(const float values[4], uint32_t words[MR_PICA_PACKED_WORDS]);

#endif
