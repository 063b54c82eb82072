/* The registers of fragment lighting, and the entries of its lookup tables. */
#include <string.h>

#include "base/maths.h"
#include "formats/pica/state.h"

/* ---- Layer configurations ---- */

enum { LAST_LAYER_CONFIG = 7 };

int mr_pica_decode_layer_config(int number)
{
    return MR_MIN(number, LAST_LAYER_CONFIG);
}

uint32_t mr_pica_encode_layer_config(int layer_config)
{
    return (uint32_t)layer_config + (layer_config == LAST_LAYER_CONFIG);
}

/* ---- Lookups ---- */

/* A lookup has four bits in each of three registers. Those of a light's spot table are at 8. */
static const int lookup_bits[MR_LOOKUP_COUNT] = {
    [MR_LOOKUP_DISTRIBUTION0] = 0, [MR_LOOKUP_DISTRIBUTION1] = 4, [MR_LOOKUP_FRESNEL] = 12,
    [MR_LOOKUP_BLUE] = 16,         [MR_LOOKUP_GREEN] = 20,        [MR_LOOKUP_RED] = 24};
static const mr_pica_field is_signed = {1, 1}, input = {0, 3}, scale = {0, 3};

bool mr_pica_is_lookup_scale(uint32_t value)
{
    return value <= MR_SCALE_EIGHT || value == MR_SCALE_QUARTER || value == MR_SCALE_HALF;
}

mr_pica_fault mr_pica_decode_lookups(const mr_pica_registers *registers,
                                     mr_lookup lookups[MR_LOOKUP_COUNT])
{
    mr_pica_fault fault = {0};
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        mr_lookup *lookup = &lookups[slot];
        int bits = lookup_bits[slot];
        lookup->absolute =
            !mr_pica_get(registers->values[MR_PICA_LOOKUP_SIGNS], mr_pica_moved(is_signed, bits));
        lookup->input = mr_pica_choice(registers, MR_PICA_LOOKUP_INPUTS, mr_pica_moved(input, bits),
                                       MR_COS_PHI + 1, "input", &fault);
        lookup->scale =
            mr_pica_get(registers->values[MR_PICA_LOOKUP_SCALES], mr_pica_moved(scale, bits));
        if (!mr_pica_is_lookup_scale(lookup->scale))
            mr_pica_note(&fault, (mr_pica_fault){"scale", MR_PICA_LOOKUP_SCALES, lookup->scale});
    }
    return fault;
}

void mr_pica_forget_lookup(mr_pica_registers *registers, mr_lookup_slot slot)
{
    for (int number = MR_PICA_LOOKUP_SIGNS; number <= MR_PICA_LOOKUP_SCALES; number++)
        registers->values[number] &=
            ~mr_pica_put(UINT32_MAX, (mr_pica_field){lookup_bits[slot], 4});
}

void mr_pica_encode_lookups(const mr_lookup lookups[MR_LOOKUP_COUNT], mr_pica_registers *registers)
{
    uint32_t signs = 0, inputs = 0, scales = 0;
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        signs |= mr_pica_put(!lookups[slot].absolute, is_signed) << lookup_bits[slot];
        inputs |= mr_pica_put(lookups[slot].input, input) << lookup_bits[slot];
        scales |= mr_pica_put(lookups[slot].scale, scale) << lookup_bits[slot];
    }
    registers->values[MR_PICA_LOOKUP_SIGNS] = signs;
    registers->values[MR_PICA_LOOKUP_INPUTS] = inputs;
    registers->values[MR_PICA_LOOKUP_SCALES] = scales;
}

/* ---- Tables ---- */

/* An entry is a value, and the step from it to the next. */
static const mr_pica_field entry_value = {0, 12}, step_size = {12, 11}, step_is_down = {23, 1};

/* The number that stands for 1. */
static float full(mr_pica_field field)
{
    return (float)mr_pica_get(UINT32_MAX, field);
}

static uint32_t put_fraction(float value, mr_pica_field field)
{
    return mr_pica_put((uint32_t)lroundf(value * full(field)), field);
}

bool mr_pica_is_table_port(int number)
{
    return number >= MR_PICA_TABLE_DATA && number < MR_PICA_TABLE_DATA + MR_PICA_TABLE_PORTS;
}

/* A signed input is two's complement, so its negative half comes second. */
static int entry_at(int step, bool absolute)
{
    return absolute ? step : step ^ MR_TABLE_ENTRIES / 2;
}

static float get_fraction(uint32_t entry, mr_pica_field field)
{
    return (float)mr_pica_get(entry, field) / full(field);
}

mr_curve mr_pica_decode_table(mr_arena *arena, const uint32_t entries[MR_TABLE_ENTRIES],
                              bool absolute)
{
    mr_key keys[MR_TABLE_ENTRIES + 1];
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        keys[at] = (mr_key){(float)(absolute ? at : 2 * at - MR_TABLE_ENTRIES),
                            get_fraction(entries[entry_at(at, absolute)], entry_value)};
    /* Only the last entry's step tells of the end of the input, where a highlight peaks. */
    const uint32_t last = entries[entry_at(MR_TABLE_ENTRIES - 1, absolute)];
    const float step = get_fraction(last, step_size),
                end = get_fraction(last, entry_value) +
                      (mr_pica_get(last, step_is_down) ? -step : step);
    keys[MR_TABLE_ENTRIES] = (mr_key){MR_TABLE_ENTRIES, MR_CLAMP(end, 0, 1)};
    return mr_curve_of(arena, mr_segment_of(arena, MR_LINEAR, keys, MR_COUNT(keys)));
}

void mr_pica_encode_table(const mr_table *table, uint32_t entries[MR_TABLE_ENTRIES])
{
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(table, values);
    for (int at = 0; at < MR_TABLE_ENTRIES; at++) {
        float step = values[at + 1] - values[at];
        entries[entry_at(at, table->absolute)] = put_fraction(values[at], entry_value) |
                                                 put_fraction(fabsf(step), step_size) |
                                                 mr_pica_put(step < 0, step_is_down);
    }
}

/* ---- Short floats ---- */

uint32_t mr_pica_encode_float20(float value)
{
    enum { LONG_BIAS = 127, SHORT_BIAS = 63, MOST_EXPONENT = 127 };
    /* Of the long mantissa, only the highest bits are kept. */
    static const mr_pica_field long_sign = {31, 1}, long_exponent = {23, 8},
                               long_mantissa = {11, 12};
    static const mr_pica_field sign = {19, 1}, exponent = {12, 7}, mantissa = {0, 12};
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    int power = (int)mr_pica_get(bits, long_exponent) - LONG_BIAS + SHORT_BIAS;
    uint32_t size = power <= 0 ? 0
                               : mr_pica_put((uint32_t)MR_MIN(power, MOST_EXPONENT), exponent) |
                                     mr_pica_put(mr_pica_get(bits, long_mantissa), mantissa);
    return mr_pica_put(mr_pica_get(bits, long_sign), sign) | size;
}
