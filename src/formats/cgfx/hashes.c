/* A material's hashes, by which the console skips state that equals the last material's. */
#include <md5.h>

#include "formats/cgfx/writer.h"

typedef struct {
    MD5_CTX digest;
    mr_cgfx_writer *out;
    size_t at, shader;
    const mr_material *material;
} hasher;

/* Most of what is hashed has the numbers of the official tools, or OpenGL's, and not the GPU's. */
static const uint32_t renumbered_tests[] = {0, 1, 4, 7, 2, 3, 6, 5};

static void add(hasher *state, const void *bytes, size_t size)
{
    MD5Update(&state->digest, bytes, size);
}

static void add_written(hasher *state, size_t at, size_t size)
{
    add(state, state->out->bytes + at, size);
}

/* From one field of a structure up to another. */
static void add_span(hasher *state, size_t at, size_t first, size_t end)
{
    add_written(state, at + first, end - first);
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
    add_word(state,
             state->out->bytes[state->at + MR_MATERIAL_FLAGS] | MR_MATERIAL_HAS_POLYGON_OFFSET);
}

static void coordinators(hasher *state)
{
    add_word(state, state->material->routing);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        size_t at = state->at + MR_MATERIAL_COORDINATORS + (size_t)unit * MR_COORDINATOR_SIZE;
        /* An unused one omits its scale and translation, which are zeros like the rest of it. */
        size_t omitted = unit < state->material->coordinator_count ? 0 : 2 * sizeof(float[2]);
        add_written(state, at, MR_COORDINATOR_RECOMPUTE + 1 - omitted);
        add_written(state, at + MR_COORDINATOR_MATRIX, MR_MATRIX_SIZE);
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
        add_written(state, state->at + MR_MATERIAL_COLORS + MR_FLOAT_COLOR_SIZE * position,
                    has_alpha ? MR_FLOAT_COLOR_SIZE : MR_VECTOR_SIZE);
    }
}

static void rasterization(hasher *state)
{
    add_written(state, state->at + MR_MATERIAL_RASTER_FLAGS, sizeof(uint32_t));
    add_written(state, state->at + MR_MATERIAL_CULLING_COMMAND, MR_PICA_LEAST_COMMAND_SIZE);
    add_written(state, state->at + MR_MATERIAL_POLYGON_OFFSET, sizeof(float));
}

static void lighting(hasher *state)
{
    add_span(state, state->shader, MR_FRAGMENT_LIGHTING_FLAGS, MR_FRAGMENT_BUMP_RENORMALIZE + 1);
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
    static const uint32_t sources[] = {
        [MR_SOURCE_PRIMARY] = 0x8577,
        [MR_SOURCE_FRAGMENT_PRIMARY] = 0x6210,
        [MR_SOURCE_FRAGMENT_SECONDARY] = 0x6211,
        [MR_SOURCE_TEXTURE0] = 0x84C0,
        [MR_SOURCE_TEXTURE1] = 0x84C1,
        [MR_SOURCE_TEXTURE2] = 0x84C2,
        [MR_SOURCE_TEXTURE3] = 0x84C3,
        [MR_SOURCE_BUFFER] = 0x8579,
        [MR_SOURCE_CONSTANT] = 0x8576,
        [MR_SOURCE_PREVIOUS] = 0x8578,
    };
    /* Red, green and blue follow each other, and then come their three complements. */
    enum { COLOR_OPERAND = 0x300, RED_OPERAND = 0x8580 };
    for (int at = 0; at < 3; at++)
        add_word(state, sources[half->sources[at]]);
    for (int at = 0; at < 3; at++) {
        uint32_t operand = half->operands[at];
        add_word(state, operand >= MR_OPERAND_RED ? RED_OPERAND + operand / 4 - 1 + operand % 2 * 3
                                                  : COLOR_OPERAND + (operand | 2U * is_alpha));
    }
}

static void combiner(hasher *state)
{
    add_written(state, state->shader + MR_FRAGMENT_BUFFER_COLOR, MR_FLOAT_COLOR_SIZE);
    for (size_t index = 0; index < MR_COMBINER_STAGES; index++) {
        const mr_stage *stage = &state->material->stages[index];
        add_word(state, stage->constant);
        add_half(state, &stage->rgb, false);
        add_half(state, &stage->alpha, true);
        add_span(state, state->shader + MR_FRAGMENT_STAGES + index * MR_STAGE_SIZE,
                 MR_STAGE_COMMAND, MR_STAGE_SIZE);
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
    static const uint32_t factors[] = {
        [MR_FACTOR_ZERO] = 0,
        [MR_FACTOR_ONE] = 1,
        [MR_FACTOR_SOURCE_COLOR] = 0x300,
        [MR_FACTOR_ONE_MINUS_SOURCE_COLOR] = 0x301,
        [MR_FACTOR_DESTINATION_COLOR] = 0x306,
        [MR_FACTOR_ONE_MINUS_DESTINATION_COLOR] = 0x307,
        [MR_FACTOR_SOURCE_ALPHA] = 0x302,
        [MR_FACTOR_ONE_MINUS_SOURCE_ALPHA] = 0x303,
        [MR_FACTOR_DESTINATION_ALPHA] = 0x304,
        [MR_FACTOR_ONE_MINUS_DESTINATION_ALPHA] = 0x305,
        [MR_FACTOR_CONSTANT_COLOR] = 0x8001,
        [MR_FACTOR_ONE_MINUS_CONSTANT_COLOR] = 0x8002,
        [MR_FACTOR_CONSTANT_ALPHA] = 0x8003,
        [MR_FACTOR_ONE_MINUS_CONSTANT_ALPHA] = 0x8004,
        [MR_FACTOR_SOURCE_ALPHA_SATURATE] = 0x308,
    };
    static const uint32_t equations[] = {
        [MR_EQUATION_ADD] = 0x8006,
        [MR_EQUATION_SUBTRACT] = 0x800A,
        [MR_EQUATION_REVERSE_SUBTRACT] = 0x800B,
        [MR_EQUATION_MIN] = 0x8007,
        [MR_EQUATION_MAX] = 0x8008,
    };
    add_word(state, factors[function.source]);
    add_word(state, factors[function.destination]);
    add_word(state, equations[function.equation]);
}

static void operations(hasher *state)
{
    const mr_blend *blend = &state->material->blend;
    add_written(state, state->at + MR_MATERIAL_DEPTH_FLAGS, sizeof(uint32_t));
    add_word(state, renumbered_tests[state->material->depth.test]);
    add_word(state, 0);
    add_span(state, state->at, MR_MATERIAL_BLEND_MODE, MR_MATERIAL_BLEND_COMMAND);
    /* Only the official number of "copy" is known; the others need only differ. */
    add_word(state, blend->mode == MR_BLEND_LOGIC ? blend->logic ^ 2 : 1);
    add_function(state, blend->rgb);
    add_function(state, blend->mode == MR_BLEND_SEPARATE ? blend->alpha
                                                         : (mr_blend_function){MR_FACTOR_ONE});
    add_span(state, state->at, MR_MATERIAL_STENCIL_TEST_COMMAND, MR_MATERIAL_COORDINATOR_COUNT);
}

void mr_set_hashes(mr_cgfx_writer *out, size_t at, size_t shader, const mr_material *material)
{
    /* The second is of the shader's parameters, of which we write none. */
    static const struct {
        size_t field;
        void (*feed)(hasher *state);
    } hashes[] = {{MR_MATERIAL_FLAGS_HASH, flags},
                  {MR_MATERIAL_SHADER_PARAMETERS_HASH, NULL},
                  {MR_MATERIAL_COORDINATORS_HASH, coordinators},
                  {MR_MATERIAL_MAPPERS_HASH, mappers},
                  {MR_MATERIAL_COLORS_HASH, colors},
                  {MR_MATERIAL_RASTER_HASH, rasterization},
                  {MR_MATERIAL_LIGHTING_HASH, lighting},
                  {MR_MATERIAL_TABLE_USES_HASH, lookups},
                  {MR_MATERIAL_COMBINER_HASH, combiner},
                  {MR_MATERIAL_ALPHA_TEST_HASH, alpha_test},
                  {MR_MATERIAL_OPERATIONS_HASH, operations}};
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
