#include "render/combiner.h"

#include <assert.h>
#include <string.h>

#define WHITE 0xFFFFFFFFU

/* Two registers: one whose colour counts, and one whose alpha does. */
typedef struct {
    int rgb, alpha;
} value;

typedef struct {
    mr_combiner *combiner;
    const mr_known_inputs *known;
    value previous, buffer;
    uint32_t stage_constant;
} compiler;

/* A step that is already there is used again. */
static int emit(mr_combiner *combiner, mr_step_kind kind, uint32_t detail, int a, int b, int c)
{
    mr_step step = {(uint8_t)kind, {(uint8_t)a, (uint8_t)b, (uint8_t)c}, detail};
    for (int at = MR_COMBINER_INPUTS; at < combiner->step_count; at++)
        if (memcmp(&combiner->steps[at], &step, sizeof step) == 0)
            return at;
    assert(combiner->step_count < MR_MAX_STEPS);
    combiner->steps[combiner->step_count] = step;
    return combiner->step_count++;
}

static value constant(mr_combiner *combiner, uint32_t color)
{
    int step = emit(combiner, MR_STEP_CONSTANT, color, 0, 0, 0);
    return (value){step, step};
}

static value read_source(compiler *state, mr_source source)
{
    switch (source) {
    case MR_SOURCE_PREVIOUS:
        return state->previous;
    case MR_SOURCE_BUFFER:
        return state->buffer;
    case MR_SOURCE_CONSTANT:
        return constant(state->combiner, state->stage_constant);
    case MR_SOURCE_TEXTURE3:
        return constant(state->combiner, 0);
    default:
        if (state->known->is_constant[source])
            return constant(state->combiner, state->known->colors[source]);
        return (value){(int)source, (int)source};
    }
}

static int read_operand(compiler *state, const mr_stage_half *half, int at, bool is_alpha)
{
    value source = read_source(state, half->sources[at]);
    unsigned inverts = half->operands[at] & MR_OPERAND_ONE_MINUS;
    unsigned channel = half->operands[at] - inverts;
    if (is_alpha && channel == MR_OPERAND_ALPHA)
        channel = MR_OPERAND_COLOR;
    bool from_alpha = channel == (is_alpha ? MR_OPERAND_COLOR : MR_OPERAND_ALPHA);
    int step = from_alpha ? source.alpha : source.rgb;
    return channel + inverts ? emit(state->combiner, MR_STEP_OPERAND, channel + inverts, step, 0, 0)
                             : step;
}

static bool is_white(const mr_combiner *combiner, int step)
{
    return combiner->steps[step].kind == MR_STEP_CONSTANT && combiner->steps[step].value == WHITE;
}

static int combine(compiler *state, const mr_stage_half *half, bool is_alpha)
{
    int in[3] = {0};
    for (int at = 0; at < mr_combine_arity(half->operation); at++)
        in[at] = read_operand(state, half, at, is_alpha);
    bool modulates = half->operation == MR_COMBINE_MODULATE;
    if (half->operation == MR_COMBINE_REPLACE || (modulates && is_white(state->combiner, in[1])))
        return in[0];
    if (modulates && is_white(state->combiner, in[0]))
        return in[1];
    return emit(state->combiner, MR_STEP_COMBINE, half->operation, in[0], in[1], in[2]);
}

static int scale(mr_combiner *combiner, int step, mr_scale factor)
{
    for (mr_scale reached = MR_SCALE_ONE; reached < factor; reached++)
        step = emit(combiner, MR_STEP_DOUBLE, 0, step, 0, 0);
    return step;
}

static value run_stage(compiler *state, const mr_stage *stage)
{
    int rgb = combine(state, &stage->rgb, false);
    int alpha =
        stage->rgb.operation == MR_COMBINE_DOT3_RGBA ? rgb : combine(state, &stage->alpha, true);
    return (value){scale(state->combiner, rgb, stage->rgb.scale),
                   scale(state->combiner, alpha, stage->alpha.scale)};
}

static int input_count(const mr_step *step)
{
    if (step->kind == MR_STEP_COMBINE)
        return mr_combine_arity((mr_combine)step->value);
    return step->kind == MR_STEP_MERGE ? 2 : step->kind > MR_STEP_CONSTANT;
}

static void remove_dead_steps(mr_combiner *combiner)
{
    bool live[MR_MAX_STEPS] = {false};
    live[combiner->result] = true;
    for (int at = combiner->result; at >= MR_COMBINER_INPUTS; at--)
        for (int input = 0; live[at] && input < input_count(&combiner->steps[at]); input++)
            live[combiner->steps[at].inputs[input]] = true;
    memcpy(combiner->reads, live, sizeof combiner->reads);

    uint8_t moved_to[MR_MAX_STEPS] = {0};
    int count = 0;
    for (int at = 0; at < combiner->step_count; at++) {
        if (!live[at] && at >= MR_COMBINER_INPUTS)
            continue;
        mr_step step = combiner->steps[at];
        for (int input = 0; input < 3; input++)
            step.inputs[input] = moved_to[step.inputs[input]];
        moved_to[at] = (uint8_t)count;
        combiner->steps[count++] = step;
    }
    combiner->step_count = count;
    combiner->result = moved_to[combiner->result];
}

void mr_compile_combiner(const mr_material *material, const mr_known_inputs *known,
                         bool needs_alpha, mr_combiner *combiner)
{
    memset(combiner->steps, 0, MR_COMBINER_INPUTS * sizeof(mr_step));
    combiner->step_count = MR_COMBINER_INPUTS;
    compiler state = {.combiner = combiner, .known = known};
    state.previous = state.buffer = constant(combiner, 0);

    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        const mr_stage *stage = &material->stages[at];
        state.stage_constant = mr_pack_color(material->colors[stage->constant]);
        if (at == 0) /* there is no previous stage; the GPU reads the third source instead */
            state.previous.rgb = read_source(&state, stage->rgb.sources[2]).rgb;
        value result = run_stage(&state, stage);

        /* The buffer lags: what it takes now is the stage before, for the stage after. */
        if (at == 0)
            state.buffer = constant(combiner, mr_pack_color(material->buffer_color));
        if (at > 0 && stage->rgb.buffer_input == MR_SOURCE_PREVIOUS)
            state.buffer.rgb = state.previous.rgb;
        if (at > 0 && stage->alpha.buffer_input == MR_SOURCE_PREVIOUS)
            state.buffer.alpha = state.previous.alpha;
        state.previous = result;
    }
    value last = state.previous;
    combiner->result = needs_alpha && last.rgb != last.alpha
                           ? emit(combiner, MR_STEP_MERGE, 0, last.rgb, last.alpha, 0)
                           : last.rgb;
    remove_dead_steps(combiner);
}
