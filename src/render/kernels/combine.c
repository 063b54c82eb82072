/* Runs a compiled combiner. Each step loops over the whole batch, so choosing it costs nothing. */
#include "render/kernels/stages.h"

INLINE vu operand(vu color, uint32_t kind)
{
    uint32_t channel = kind & ~(uint32_t)MR_OPERAND_ONE_MINUS;
    if (channel != MR_OPERAND_COLOR)
        color = grey(channel_of(color, channel == MR_OPERAND_ALPHA ? 3 : (int)channel / 4 - 1));
    return kind & MR_OPERAND_ONE_MINUS ? ~color : color;
}

INLINE vu add_signed(vu a, vu b)
{
    vu half = splat_bits(0x80808080);
    return subtract_bytes(add_bytes(a, subtract_bytes(b, half)), subtract_bytes(half, b));
}

INLINE vu dot_product(vu a, vu b)
{
    vi sum = {0};
    UNROLLED for (int channel = 0; channel < 3; channel++) sum +=
        (2 * channel_of(a, channel) - 255) * (2 * channel_of(b, channel) - 255);
    sum = minimum_int(maximum_int(sum, splat_int(0)), splat_int(255 * 255));
    return grey((vi)divide_by_255((vh)sum));
}

/* Gives the step's register `expression` of the inputs A, B and C. */
#define COMPUTE(expression)                                                                        \
    for (ptrdiff_t at = 0; at < count; at += W)                                                    \
    store_bits(result + at, expression)
#define A load_bits(batch->registers[step.inputs[0]] + at)
#define B load_bits(batch->registers[step.inputs[1]] + at)
#define C load_bits(batch->registers[step.inputs[2]] + at)

static void combine(fragment_batch *batch, mr_step step, uint32_t *result, int count)
{
    switch ((mr_combine)step.value) {
    case MR_COMBINE_MODULATE:
        _Pragma("GCC unroll 4") COMPUTE(modulate(A, B));
        break;
    case MR_COMBINE_ADD:
        COMPUTE(add_bytes(A, B));
        break;
    case MR_COMBINE_ADD_SIGNED:
        COMPUTE(add_signed(A, B));
        break;
    case MR_COMBINE_INTERPOLATE:
        COMPUTE(interpolate(A, B, C));
        break;
    case MR_COMBINE_SUBTRACT:
        COMPUTE(subtract_bytes(A, B));
        break;
    case MR_COMBINE_MULTIPLY_ADD:
        COMPUTE(add_bytes(modulate(A, B), C));
        break;
    case MR_COMBINE_ADD_MULTIPLY:
        COMPUTE(modulate(add_bytes(A, B), C));
        break;
    default: /* either dot product; a Replace never becomes a step */
        COMPUTE(dot_product(A, B));
    }
}

void run_combiner(fragment_batch *batch, const mr_combiner *combiner)
{
    const int count = batch->count;
    for (int number = MR_COMBINER_INPUTS; number < combiner->step_count; number++) {
        const mr_step step = combiner->steps[number];
        uint32_t *result = batch->registers[number];
        switch ((mr_step_kind)step.kind) {
        case MR_STEP_CONSTANT:
            COMPUTE(splat_bits(step.value));
            break;
        case MR_STEP_OPERAND:
            COMPUTE(operand(A, step.value));
            break;
        case MR_STEP_DOUBLE:
            COMPUTE(add_bytes(A, A));
            break;
        case MR_STEP_MERGE:
            COMPUTE(with_alpha_of(A, B));
            break;
        default:
            combine(batch, step, result, count);
        }
    }
}

void combine_colors(const mr_combiner *combiner, const uint32_t *const *inputs, int count,
                    uint32_t *colors)
{
    fragment_batch batch;
    for (int first = 0; first < count; first += SHADED_TOGETHER) {
        const int given = MR_MIN(count - first, SHADED_TOGETHER);
        batch.count = mr_divide_up(given, W) * W;
        for (int source = 0; source < MR_COMBINER_INPUTS; source++) {
            if (!combiner->reads[source])
                continue;
            store_bits(batch.registers[source] + batch.count - W, splat_bits(0));
            memcpy(batch.registers[source], inputs[source] + first, (size_t)given * sizeof *colors);
        }
        run_combiner(&batch, combiner);
        memcpy(colors + first, batch.registers[combiner->result], (size_t)given * sizeof *colors);
    }
}
