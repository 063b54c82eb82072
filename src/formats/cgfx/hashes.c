/* A material's hashes, by which the console skips state that equals the last material's. */
#include <md5.h>

#include "formats/cgfx/writer.h"

typedef struct {
    MD5_CTX digest;
    mr_cgfx_writer *out;
    size_t at, shader;
    const mr_material *material;
} hasher;

static const uint32_t renumbered_tests[] = {0, 1, 4, 7, 2, 3, 6, 5};

static void add(hasher *state, const void *bytes, size_t size)
{
    MD5Update(&state->digest, bytes, size);
}

static void add_written(hasher *state, size_t at, size_t size)
{
    add(state, state->out->bytes + at, size);
}

static void add_word(hasher *state, uint32_t word)
{
    add(state, &word, sizeof word);
}

static void add_float(hasher *state, float value)
{
    add(state, &value, sizeof value);
}

static void flags(hasher *state)
{
    add_word(state, state->out->bytes[state->at + 0x18] | 0x20U);
}

static void coordinators(hasher *state)
{
    add_word(state, state->material->routing);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        size_t at = state->at + 0x16C + (size_t)unit * MR_COORDINATOR_SIZE;
        add_written(state, at, unit < state->material->coordinator_count ? 0x25 : 0x15);
        add_written(state, at + 0x28, 0x30);
        add_word(state, state->material->routing);
    }
}

static void mappers(hasher *state)
{
    static const uint32_t wraps[] = {2, 3, 0, 1};
    add_word(state, state->material->routing);
    for (int unit = 0; unit < state->material->mapper_count; unit++) {
        const mr_mapper *mapper = &state->material->mappers[unit];
        add(state, &mapper->border, sizeof mapper->border);
        add_word(state, wraps[mapper->wrap[0]]);
        add_word(state, wraps[mapper->wrap[1]]);
        add_float(state, mapper->min_lod);
        add_float(state, mapper->lod_bias);
        add_word(state, mapper->minify);
        add_word(state, mapper->magnify);
    }
}

static void colors(hasher *state)
{
    for (size_t position = 0; position < MR_COLOR_COUNT; position++) {
        mr_color_slot slot = mr_stored_color(position);
        bool has_alpha = slot != MR_COLOR_EMISSION && slot < MR_COLOR_SPECULAR0;
        add_written(state, state->at + 0x24 + 0x10 * position, has_alpha ? 0x10 : 0xC);
    }
}

static void rasterization(hasher *state)
{
    add_written(state, state->at + 0x104, 4);
    add_written(state, state->at + 0x110, 8);
    add_written(state, state->at + 0x10C, 4);
}

static void lighting(hasher *state)
{
    add_written(state, state->shader + 0x10, 21);
}

static void lookups(hasher *state)
{
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        const mr_lookup *lookup = &state->material->lighting.lookups[slot];
        if (mr_names_a_table(lookup)) {
            add_word(state, lookup->input);
            add_word(state, lookup->scale);
        }
    }
}

static void add_half(hasher *state, const mr_stage_half *half, bool is_alpha)
{
    static const uint32_t sources[] = {0x8577, 0x6210, 0x6211, 0x84C0,
                                       0x84C1, 0x84C2, 0x84C3, [MR_SOURCE_BUFFER] = 0x8579,
                                       0x8576, 0x8578};
    for (int at = 0; at < 3; at++)
        add_word(state, sources[half->sources[at]]);
    for (int at = 0; at < 3; at++) {
        uint32_t operand = half->operands[at];
        add_word(state, operand >= MR_OPERAND_RED ? 0x857F + operand / 4 + operand % 2 * 3
                                                  : 0x300 + (operand | 2U * is_alpha));
    }
}

static void combiner(hasher *state)
{
    add_written(state, state->shader, 0x10);
    for (size_t index = 0; index < MR_COMBINER_STAGES; index++) {
        const mr_stage *stage = &state->material->stages[index];
        add_word(state, stage->constant);
        add_half(state, &stage->rgb, false);
        add_half(state, &stage->alpha, true);
        add_written(state, state->shader + 0x30 + index * MR_STAGE_SIZE, 0x18);
    }
}

static void alpha_test(hasher *state)
{
    const mr_alpha_test *test = &state->material->alpha_test;
    add(state, &(uint8_t){test->enabled}, 1);
    add_word(state, renumbered_tests[test->test]);
    /* The official hash is of the author's number, which the file has rounded. */
    add_float(state, mr_unit_to_byte(test->reference) == 128 ? 0.5F : test->reference);
}

static void add_function(hasher *state, mr_blend_function function)
{
    static const uint32_t factors[] = {0,     1,     0x300,  0x301,  0x306,  0x307,  0x302, 0x303,
                                       0x304, 0x305, 0x8001, 0x8002, 0x8003, 0x8004, 0x308},
                          equations[] = {0x8006, 0x800A, 0x800B, 0x8007, 0x8008};
    add_word(state, factors[function.source]);
    add_word(state, factors[function.destination]);
    add_word(state, equations[function.equation]);
}

static void operations(hasher *state)
{
    const mr_blend *blend = &state->material->blend;
    add_written(state, state->at + 0x118, 4);
    add_word(state, renumbered_tests[state->material->depth.test]);
    add_word(state, 0);
    add_written(state, state->at + 0x12C, 0x14);
    /* Only the official number of "copy" is known; the others need only differ. */
    add_word(state, blend->mode == MR_BLEND_LOGIC ? blend->logic ^ 2 : 1);
    add_function(state, blend->rgb);
    add_function(state, blend->mode == MR_BLEND_SEPARATE ? blend->alpha
                                                         : (mr_blend_function){MR_FACTOR_ONE});
    add_written(state, state->at + 0x158, 0x10);
}

void mr_set_hashes(mr_cgfx_writer *out, size_t at, size_t shader, const mr_material *material)
{
    /* The second is of the shader's parameters, of which we write none. */
    static const struct {
        size_t field;
        void (*feed)(hasher *state);
    } hashes[] = {{0x2A0, flags},      {0x2A4, NULL},      {0x2A8, coordinators},
                  {0x2AC, mappers},    {0x2B4, colors},    {0x2B8, rasterization},
                  {0x2BC, lighting},   {0x2C4, lookups},   {0x2C8, combiner},
                  {0x2CC, alpha_test}, {0x2D0, operations}};
    hasher state = {.out = out, at, shader, material};
    for (int index = 0; index < MR_COUNT(hashes) && mr_arena_state(out->arena) == MR_MEMORY_FINE;
         index++) {
        uint32_t words[4];
        MD5Init(&state.digest);
        if (hashes[index].feed)
            hashes[index].feed(&state);
        MD5Final((uint8_t *)words, &state.digest);
        uint32_t hash = words[0] ^ words[1] ^ words[2] ^ words[3];
        mr_set_word(out, at + hashes[index].field, hash ? hash : 1);
    }
}
