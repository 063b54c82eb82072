#include "formats/pica/ports.h"

#include <string.h>

#include "base/maths.h"
#include "formats/pica/commands.h"
#include "formats/pica/state.h"

static const mr_pica_field first_uniform = {0, 7}, fixed_slot = {0, 4}, first_entry = {0, 8};

/* A float of 24 bits. */
static const mr_pica_field mantissa = {0, 16}, exponent = {16, 7}, sign = {23, 1};
enum { BIAS = 63 };

static float decode_float24(uint32_t bits)
{
    uint32_t fraction = mr_pica_get(bits, mantissa), power = mr_pica_get(bits, exponent);
    float size = fraction || power ? ldexpf((float)(fraction | 1U << mantissa.width),
                                            (int)power - BIAS - mantissa.width)
                                   : 0;
    return mr_pica_get(bits, sign) ? -size : size;
}

void mr_pica_unpack_vector(const uint32_t words[MR_PICA_PACKED_WORDS], float values[4])
{
    values[3] = decode_float24(words[0] >> 8);
    values[2] = decode_float24(words[0] << 16 | words[1] >> 16);
    values[1] = decode_float24(words[1] << 8 | words[2] >> 24);
    values[0] = decode_float24(words[2]);
}

static uint32_t encode_float24(float value, bool *fits)
{
    int power = 0;
    *fits &= isfinite(value);
    float fraction = frexpf(isfinite(value) ? fabsf(value) : 0, &power);
    /* A mantissa that rounds up carries into the exponent. */
    int32_t size = (power + BIAS - 2) * (1 << mantissa.width) +
                   (int32_t)lroundf(ldexpf(fraction, mantissa.width + 1));
    *fits &= size < 1 << sign.first;
    return fraction == 0 || size < 0
               ? 0
               : (uint32_t)size % (1U << sign.first) | mr_pica_put(value < 0, sign);
}

bool mr_pica_pack_vector(const float values[4], uint32_t words[MR_PICA_PACKED_WORDS])
{
    bool fits = true;
    uint32_t bits[4];
    for (int at = 0; at < 4; at++)
        bits[at] = encode_float24(values[at], &fits);
    words[0] = bits[3] << 8 | bits[2] >> 16;
    words[1] = bits[2] << 16 | bits[1] >> 8;
    words[2] = bits[1] << 24 | bits[0];
    return fits;
}

/* A port that gathers words until they make a vector. */
typedef struct {
    mr_pica_vector *vectors;
    uint32_t vector_count, next;
    bool takes_floats;
    uint32_t words[4];
    int word_count;
} vector_port;

static void select_vector(vector_port *port, uint32_t index, bool takes_floats)
{
    *port = (vector_port){port->vectors, port->vector_count, index, takes_floats};
}

static void feed(vector_port *port, uint32_t word)
{
    port->words[port->word_count++] = word;
    if (port->word_count < (port->takes_floats ? 4 : MR_PICA_PACKED_WORDS))
        return;
    port->word_count = 0;
    if (port->next >= port->vector_count)
        return;
    mr_pica_vector *vector = &port->vectors[port->next++];
    vector->is_set = true;
    if (!port->takes_floats)
        mr_pica_unpack_vector(port->words, vector->values);
    for (int at = 0; port->takes_floats && at < 4; at++)
        memcpy(&vector->values[at], &port->words[3 - at], sizeof(float));
}

static bool is_among(int number, int first, int count)
{
    return number >= first && number < first + count;
}

/* SPICA counts on bytes that its mask leaves out, so those are taken too, unless they would undo
 * what an earlier write did send. */
static void write_register(mr_pica_state *state, int number, uint32_t byte_mask, uint32_t value,
                           uint8_t *sent_bytes)
{
    const uint32_t kept = mr_pica_bits_of_bytes(*sent_bytes & ~byte_mask);
    state->registers.values[number] = (state->registers.values[number] & kept) | (value & ~kept);
    state->is_written[number] = true;
    *sent_bytes |= (uint8_t)byte_mask;
}

bool mr_pica_run_with_ports(const uint8_t *list, size_t size, mr_pica_state *state)
{
    *state = (mr_pica_state){0};
    vector_port uniforms = {state->uniforms, MR_PICA_UNIFORMS},
                fixed = {state->fixed, MR_PICA_SLOTS};
    uint32_t entry = 0;
    uint8_t sent_bytes[MR_PICA_REGISTER_COUNT] = {0};
    mr_pica_walk walk = {list, size};
    while (mr_pica_next_write(&walk)) {
        int number = walk.write.to_register;
        uint32_t value = walk.write.value;
        if (number >= MR_PICA_REGISTER_COUNT)
            continue;
        write_register(state, number, walk.write.byte_mask, value, &sent_bytes[number]);
        state->offsets[number] = (uint32_t)walk.write.offset;
        state->draw_count += number == MR_PICA_DRAW_INDEXED;
        if (number == MR_PICA_UNIFORM_SELECTOR) {
            select_vector(&uniforms, mr_pica_get(value, first_uniform),
                          value & MR_PICA_WHOLE_FLOATS);
        } else if (is_among(number, MR_PICA_UNIFORM_DATA, MR_PICA_UNIFORM_PORTS)) {
            feed(&uniforms, value);
        } else if (number == MR_PICA_FIXED_SELECTOR) {
            select_vector(&fixed, mr_pica_get(value, fixed_slot), false);
        } else if (is_among(number, MR_PICA_FIXED_DATA, MR_PICA_PACKED_WORDS)) {
            feed(&fixed, value);
        } else if (number == MR_PICA_TABLE_SELECTOR) {
            entry = mr_pica_get(value, first_entry);
        } else if (mr_pica_is_table_port(number)) {
            state->entries[entry] = value;
            state->has_entry[entry] = true;
            entry = (entry + 1) % MR_TABLE_ENTRIES;
        }
    }
    return !walk.is_cut;
}
