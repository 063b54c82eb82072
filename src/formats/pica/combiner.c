/* The registers of the combiner's stages, and of its buffer. */
#include "formats/pica/state.h"

enum { ARGUMENTS = 3, ARGUMENT_BITS = 4, FIRST_BUFFERING_STAGE = 1, LAST_BUFFERING_STAGE = 4 };

/* Where half of a stage lies: its first source and operand, and its first stage's buffer input. */
typedef struct {
    mr_pica_field source, operand, operation, scale, buffer_input;
    bool is_alpha;
} half_fields;

static const half_fields rgb_fields = {{0, 4}, {0, 4}, {0, 4}, {0, 4}, {8, 1}, false},
                         alpha_fields = {{16, 4}, {12, 3}, {16, 4}, {16, 4}, {12, 1}, true};

static bool can_buffer(int index)
{
    return index >= FIRST_BUFFERING_STAGE && index <= LAST_BUFFERING_STAGE;
}

/* The alpha half has no operand for a whole colour, so it numbers the channels more closely. */
static mr_operand decode_alpha_operand(uint32_t code)
{
    return code / 2 * MR_OPERAND_RED + code % 2;
}

static uint32_t encode_alpha_operand(mr_operand operand)
{
    return operand / MR_OPERAND_RED * 2 + operand % 2;
}

static void decode_half(const mr_pica_registers *registers, int index, const half_fields *fields,
                        mr_stage_half *half, mr_pica_fault *fault)
{
    int start = mr_pica_stage_start(index), sources = start + MR_PICA_STAGE_SOURCES,
        operands = start + MR_PICA_STAGE_OPERANDS;
    half->operation = mr_pica_choice(registers, start + MR_PICA_STAGE_OPERATION, fields->operation,
                                     MR_COMBINE_ADD_MULTIPLY + 1, "operation", fault);
    half->scale = mr_pica_choice(registers, start + MR_PICA_STAGE_SCALE, fields->scale,
                                 MR_SCALE_FOUR + 1, "scale", fault);
    for (int at = 0; at < ARGUMENTS; at++) {
        uint32_t source = mr_pica_get(registers->values[sources],
                                      mr_pica_moved(fields->source, ARGUMENT_BITS * at));
        uint32_t operand = mr_pica_get(registers->values[operands],
                                       mr_pica_moved(fields->operand, ARGUMENT_BITS * at));
        const bool is_bad_source = source > MR_SOURCE_TEXTURE3 && source < MR_SOURCE_BUFFER,
                   is_bad_operand =
                       !fields->is_alpha && operand > MR_OPERAND_RED && operand & MR_OPERAND_ALPHA;
        if ((is_bad_source || is_bad_operand) && at >= mr_combine_arity(half->operation))
            continue;
        if (is_bad_source)
            mr_pica_note(fault, (mr_pica_fault){"source", sources, source});
        if (is_bad_operand)
            mr_pica_note(fault, (mr_pica_fault){"operand", operands, operand});
        half->sources[at] = source;
        half->operands[at] = fields->is_alpha ? decode_alpha_operand(operand) : operand;
    }
    bool is_buffered =
        can_buffer(index) &&
        mr_pica_get(registers->values[MR_PICA_BUFFER_INPUT],
                    mr_pica_moved(fields->buffer_input, index - FIRST_BUFFERING_STAGE));
    half->buffer_input = is_buffered ? MR_SOURCE_PREVIOUS : MR_SOURCE_BUFFER;
}

mr_pica_fault mr_pica_decode_stage(const mr_pica_registers *registers, int index, mr_stage *stage)
{
    mr_pica_fault fault = {0};
    decode_half(registers, index, &rgb_fields, &stage->rgb, &fault);
    decode_half(registers, index, &alpha_fields, &stage->alpha, &fault);
    return fault;
}

static void add_half(const mr_stage_half *half, int index, const half_fields *fields,
                     mr_pica_registers *registers)
{
    uint32_t *values = &registers->values[mr_pica_stage_start(index)];
    for (int at = 0; at < ARGUMENTS; at++) {
        mr_operand operand = half->operands[at];
        values[MR_PICA_STAGE_SOURCES] |=
            mr_pica_put(half->sources[at], mr_pica_moved(fields->source, ARGUMENT_BITS * at));
        values[MR_PICA_STAGE_OPERANDS] |=
            mr_pica_put(fields->is_alpha ? encode_alpha_operand(operand) : operand,
                        mr_pica_moved(fields->operand, ARGUMENT_BITS * at));
    }
    values[MR_PICA_STAGE_OPERATION] |= mr_pica_put(half->operation, fields->operation);
    values[MR_PICA_STAGE_SCALE] |= mr_pica_put(half->scale, fields->scale);
    if (can_buffer(index))
        registers->values[MR_PICA_BUFFER_INPUT] |=
            mr_pica_put(half->buffer_input == MR_SOURCE_PREVIOUS,
                        mr_pica_moved(fields->buffer_input, index - FIRST_BUFFERING_STAGE));
}

void mr_pica_encode_combiner(const mr_material *material, mr_pica_registers *registers)
{
    registers->values[MR_PICA_BUFFER_COLOR] = mr_pack_color(material->buffer_color);
    registers->values[MR_PICA_BUFFER_INPUT] = 0;
    for (int index = 0; index < MR_COMBINER_STAGES; index++) {
        const mr_stage *stage = &material->stages[index];
        uint32_t *values = &registers->values[mr_pica_stage_start(index)];
        for (int at = 0; at < MR_PICA_STAGE_REGISTERS; at++)
            values[at] = 0;
        values[MR_PICA_STAGE_CONSTANT] = mr_pack_color(material->colors[stage->constant]);
        add_half(&stage->rgb, index, &rgb_fields, registers);
        add_half(&stage->alpha, index, &alpha_fields, registers);
    }
}

mr_color mr_pica_decode_color(uint32_t word)
{
    float channels[4];
    for (int at = 0; at < 4; at++)
        channels[at] = (float)mr_pica_get(word, (mr_pica_field){8 * at, 8}) / UINT8_MAX;
    return (mr_color){channels[0], channels[1], channels[2], channels[3]};
}
