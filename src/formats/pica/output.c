/* The registers that decide whether a fragment reaches the picture, and how it is blended in. */
#include "formats/pica/state.h"

/* ---- Culling and tests ---- */

enum { CULLS_NONE, CULLS_FRONT, CULLS_BACK, CULLING_COUNT };
enum { GAS_NEVER, GAS_ALWAYS, GAS_GREATER, GAS_LESS };

static const mr_pica_field culled_faces = {0, 4}, gas_class = {24, 2};
/* The three tests have these in the same places. */
static const mr_pica_field enabled = {0, 1}, comparison = {4, 3};
static const mr_pica_field alpha_reference = {8, 8};
static const mr_pica_field written_channels = {8, 4}, writes_depth = {12, 1};
static const mr_pica_field stencil_write_mask = {8, 8}, stencil_reference = {16, 8},
                           stencil_compare_mask = {24, 8};
static const mr_pica_field on_fail = {0, 3}, on_depth_fail = {4, 3}, on_pass = {8, 3};

mr_pica_fault mr_pica_decode_culling(const mr_pica_registers *registers, mr_culling *culling)
{
    static const mr_culling cullings[] = {
        [CULLS_NONE] = MR_CULL_NONE, [CULLS_FRONT] = MR_CULL_FRONT, [CULLS_BACK] = MR_CULL_BACK};
    mr_pica_fault fault = {0};
    *culling = cullings[mr_pica_choice(registers, MR_PICA_CULLING, culled_faces, CULLING_COUNT,
                                       "culling mode", &fault)];
    return fault;
}

mr_alpha_test mr_pica_decode_alpha_test(const mr_pica_registers *registers)
{
    uint32_t word = registers->values[MR_PICA_ALPHA_TEST];
    return (mr_alpha_test){mr_pica_get(word, enabled), mr_pica_get(word, comparison),
                           (float)mr_pica_get(word, alpha_reference) / UINT8_MAX};
}

mr_depth_test mr_pica_decode_depth_test(const mr_pica_registers *registers)
{
    uint32_t word = registers->values[MR_PICA_DEPTH_TEST];
    return (mr_depth_test){mr_pica_get(word, enabled), mr_pica_get(word, writes_depth),
                           mr_pica_get(word, comparison)};
}

mr_stencil mr_pica_decode_stencil(const mr_pica_registers *registers)
{
    uint32_t test = registers->values[MR_PICA_STENCIL_TEST],
             operations = registers->values[MR_PICA_STENCIL_OPERATIONS];
    return (mr_stencil){mr_pica_get(test, enabled),
                        mr_pica_get(test, comparison),
                        (int)mr_pica_get(test, stencil_reference),
                        (int)mr_pica_get(test, stencil_compare_mask),
                        mr_pica_get(operations, on_fail),
                        mr_pica_get(operations, on_depth_fail),
                        mr_pica_get(operations, on_pass)};
}

mr_pica_masks mr_pica_decode_masks(const mr_pica_registers *registers)
{
    return (mr_pica_masks){
        mr_pica_get(registers->values[MR_PICA_DEPTH_TEST], written_channels),
        mr_pica_get(registers->values[MR_PICA_STENCIL_TEST], stencil_write_mask)};
}

static void replace_field(uint32_t *word, mr_pica_field field, uint32_t value)
{
    *word = (*word & ~mr_pica_put(UINT32_MAX, field)) | mr_pica_put(value, field);
}

void mr_pica_encode_masks(mr_pica_masks masks, mr_pica_registers *registers)
{
    replace_field(&registers->values[MR_PICA_DEPTH_TEST], written_channels, masks.channels);
    replace_field(&registers->values[MR_PICA_STENCIL_TEST], stencil_write_mask, masks.stencil_bits);
}

static uint32_t encode_test(bool is_enabled, mr_test test)
{
    return mr_pica_put(is_enabled, enabled) | mr_pica_put(test, comparison);
}

static uint32_t gas_class_of(mr_test test)
{
    return test == MR_TEST_NEVER     ? GAS_NEVER
           : test == MR_TEST_ALWAYS  ? GAS_ALWAYS
           : test >= MR_TEST_GREATER ? GAS_GREATER
                                     : GAS_LESS;
}

/* A material has no write masks: it writes every channel, and every bit of the stencil. */
void mr_pica_encode_tests(const mr_material *material, mr_pica_registers *registers)
{
    const mr_alpha_test *alpha = &material->alpha_test;
    const mr_depth_test *depth = &material->depth;
    const mr_stencil *stencil = &material->stencil;
    uint32_t *values = registers->values;
    values[MR_PICA_CULLING] = material->culling == MR_CULL_FRONT  ? CULLS_FRONT
                              : material->culling == MR_CULL_BACK ? CULLS_BACK
                                                                  : CULLS_NONE;
    values[MR_PICA_ALPHA_TEST] = encode_test(alpha->enabled, alpha->test) |
                                 mr_pica_put(mr_unit_to_byte(alpha->reference), alpha_reference);
    values[MR_PICA_DEPTH_TEST] = encode_test(depth->enabled, depth->test) |
                                 mr_pica_put(UINT32_MAX, written_channels) |
                                 mr_pica_put(depth->writes, writes_depth);
    values[MR_PICA_GAS_DEPTH] = mr_pica_put(gas_class_of(depth->test), gas_class);
    values[MR_PICA_STENCIL_TEST] = encode_test(stencil->enabled, stencil->test) |
                                   mr_pica_put(UINT32_MAX, stencil_write_mask) |
                                   mr_pica_put((uint32_t)stencil->reference, stencil_reference) |
                                   mr_pica_put((uint32_t)stencil->mask, stencil_compare_mask);
    values[MR_PICA_STENCIL_OPERATIONS] = mr_pica_put(stencil->on_fail, on_fail) |
                                         mr_pica_put(stencil->on_depth_fail, on_depth_fail) |
                                         mr_pica_put(stencil->on_pass, on_pass);
}

/* ---- Blending ---- */

/* The colour operation's other bits are the same in every file. */
enum { USUAL_COLOR_OPERATION = 0x00E40000 };
static const mr_pica_field blends = {8, 1}, logic_operation = {0, 4};

typedef struct {
    mr_pica_field source, destination, equation;
} function_fields;

static const function_fields rgb_fields = {{16, 4}, {20, 4}, {0, 4}},
                             alpha_fields = {{24, 4}, {28, 4}, {8, 4}};

static mr_blend_function decode_function(const mr_pica_registers *registers,
                                         const function_fields *fields, mr_pica_fault *fault)
{
    enum { FACTORS = MR_FACTOR_SOURCE_ALPHA_SATURATE + 1, EQUATIONS = MR_EQUATION_MAX + 1 };
    mr_blend_function function;
    function.source = mr_pica_choice(registers, MR_PICA_BLEND_FUNCTIONS, fields->source, FACTORS,
                                     "blend factor", fault);
    function.destination = mr_pica_choice(registers, MR_PICA_BLEND_FUNCTIONS, fields->destination,
                                          FACTORS, "blend factor", fault);
    function.equation = mr_pica_choice(registers, MR_PICA_BLEND_FUNCTIONS, fields->equation,
                                       EQUATIONS, "equation", fault);
    return function;
}

static uint32_t encode_function(mr_blend_function function, const function_fields *fields)
{
    return mr_pica_put(function.source, fields->source) |
           mr_pica_put(function.destination, fields->destination) |
           mr_pica_put(function.equation, fields->equation);
}

static uint32_t encode_functions(mr_blend_function rgb, mr_blend_function alpha)
{
    return encode_function(rgb, &rgb_fields) | encode_function(alpha, &alpha_fields);
}

static uint32_t unblended(void)
{
    const mr_blend_function copy = {MR_FACTOR_ONE, MR_FACTOR_ZERO, MR_EQUATION_ADD};
    return encode_functions(copy, copy);
}

mr_pica_fault mr_pica_decode_blend(const mr_pica_registers *registers, mr_blend *blend)
{
    mr_pica_fault fault = {0};
    if (!mr_pica_get(registers->values[MR_PICA_COLOR_OPERATION], blends)) {
        blend->mode = MR_BLEND_LOGIC;
        blend->logic = mr_pica_get(registers->values[MR_PICA_LOGIC_OPERATION], logic_operation);
        return fault;
    }
    blend->rgb = decode_function(registers, &rgb_fields, &fault);
    blend->alpha = decode_function(registers, &alpha_fields, &fault);
    bool is_common =
        encode_function(blend->rgb, &rgb_fields) == encode_function(blend->alpha, &rgb_fields);
    blend->mode = registers->values[MR_PICA_BLEND_FUNCTIONS] == unblended() ? MR_BLEND_NONE
                  : is_common                                               ? MR_BLEND_COMMON
                                                                            : MR_BLEND_SEPARATE;
    return fault;
}

void mr_pica_encode_blend(const mr_blend *blend, mr_pica_registers *registers)
{
    bool is_logic = blend->mode == MR_BLEND_LOGIC;
    uint32_t *values = registers->values;
    values[MR_PICA_COLOR_OPERATION] = USUAL_COLOR_OPERATION | mr_pica_put(!is_logic, blends);
    values[MR_PICA_BLEND_FUNCTIONS] =
        blend->mode == MR_BLEND_COMMON     ? encode_functions(blend->rgb, blend->rgb)
        : blend->mode == MR_BLEND_SEPARATE ? encode_functions(blend->rgb, blend->alpha)
                                           : unblended();
    values[MR_PICA_LOGIC_OPERATION] = is_logic ? mr_pica_put(blend->logic, logic_operation) : 0;
    values[MR_PICA_BLEND_COLOR] = mr_pack_color(blend->color);
}

/* ---- Access to the buffers ---- */

void mr_pica_encode_access(const mr_material *material, mr_pica_registers *registers)
{
    static const mr_pica_field of_stencil = {0, 1}, of_depth = {1, 1};
    const uint32_t stencil = mr_pica_put(material->stencil.enabled, of_stencil);
    uint32_t *values = registers->values;
    values[MR_PICA_FLUSH_PICTURE] = values[MR_PICA_FORGET_PICTURE] = 1;
    values[MR_PICA_READS_COLOR] = material->blend.mode == MR_BLEND_NONE ? 0 : MR_PICA_ALL_CHANNELS;
    values[MR_PICA_WRITES_COLOR] = MR_PICA_ALL_CHANNELS;
    values[MR_PICA_READS_DEPTH] = stencil | mr_pica_put(material->depth.enabled, of_depth);
    values[MR_PICA_WRITES_DEPTH] = stencil | mr_pica_put(material->depth.writes, of_depth);
}
