/* Fragments that must be handled in order: alpha, stencil and depth tests, then blending. They are
 * shaded packed together, and then merged span by span. */
#include "render/kernels/stages.h"

INLINE vi passes(mr_test test, vi value, vi other)
{
    switch (test) {
    case MR_TEST_NEVER:
        return splat_int(0);
    case MR_TEST_EQUAL:
        return value == other;
    case MR_TEST_NOT_EQUAL:
        return value != other;
    case MR_TEST_LESS:
        return value < other;
    case MR_TEST_LESS_EQUAL:
        return value <= other;
    case MR_TEST_GREATER:
        return value > other;
    case MR_TEST_GREATER_EQUAL:
        return value >= other;
    default:
        return splat_int(-1);
    }
}

static vi stencil_after(mr_stencil_action action, vi stored, int reference)
{
    switch (action) {
    case MR_STENCIL_ZERO:
        return splat_int(0);
    case MR_STENCIL_REPLACE:
        return splat_int(reference);
    case MR_STENCIL_INCREMENT:
        return stored - (stored < 255);
    case MR_STENCIL_DECREMENT:
        return stored + (stored > 0);
    case MR_STENCIL_INVERT:
        return stored ^ 255;
    case MR_STENCIL_INCREMENT_WRAP:
        return (stored + 1) & 255;
    case MR_STENCIL_DECREMENT_WRAP:
        return (stored - 1) & 255;
    default:
        return stored;
    }
}

/* Updates the stencil of the `live` samples, and returns those that pass it. */
static vi test_stencil(const mr_stencil *stencil, int32_t *buffer, vi live, vi depth_passes)
{
    int reference = stencil->reference;
    vi stored = load_int(buffer);
    vi passed = passes(stencil->test, splat_int(reference & stencil->mask), stored & stencil->mask);
    vi next = pick_int(depth_passes, stencil_after(stencil->on_pass, stored, reference),
                       stencil_after(stencil->on_depth_fail, stored, reference));
    next = pick_int(passed, next, stencil_after(stencil->on_fail, stored, reference));
    store_int(buffer, pick_int(live, next, stored));
    return live & passed;
}

typedef struct {
    vu source, destination, constant;
} blend_inputs;

INLINE vu factor_of(mr_factor factor, const blend_inputs *in)
{
    vu value = {0};
    switch (factor & ~1U) { /* each odd factor is one minus the one before */
    case MR_FACTOR_SOURCE_COLOR:
        value = in->source;
        break;
    case MR_FACTOR_DESTINATION_COLOR:
        value = in->destination;
        break;
    case MR_FACTOR_SOURCE_ALPHA:
        value = grey(channel_of(in->source, 3));
        break;
    case MR_FACTOR_DESTINATION_ALPHA:
        value = grey(channel_of(in->destination, 3));
        break;
    case MR_FACTOR_CONSTANT_COLOR:
        value = in->constant;
        break;
    case MR_FACTOR_CONSTANT_ALPHA:
        value = grey(channel_of(in->constant, 3));
        break;
    case MR_FACTOR_SOURCE_ALPHA_SATURATE:
        value = grey(minimum_int(channel_of(in->source, 3), channel_of(~in->destination, 3))) |
                ALPHA_BITS;
        break;
    default:
        break;
    }
    return factor & 1U ? ~value : value;
}

INLINE vh solve(mr_equation equation, vh source, vh destination)
{
    const vh headroom = (vh){0} + (UINT16_MAX - 255 * 255);
    switch (equation) {
    case MR_EQUATION_SUBTRACT:
        return subtract_halves(source, destination);
    case MR_EQUATION_REVERSE_SUBTRACT:
        return subtract_halves(destination, source);
    case MR_EQUATION_MIN:
        return source - subtract_halves(source, destination);
    case MR_EQUATION_MAX:
        return source + subtract_halves(destination, source);
    default:
        return add_halves(source + headroom, destination) - headroom;
    }
}

static vu blend_with(const mr_blend_function *function, const blend_inputs *in)
{
    wide source = products(in->source, factor_of(function->source, in));
    wide destination = products(in->destination, factor_of(function->destination, in));
    return narrow_products(
        (wide){solve(function->equation, source.red_blue, destination.red_blue),
               solve(function->equation, source.green_alpha, destination.green_alpha)});
}

static vu apply_logic(mr_logic logic, vu s, vu d)
{
    /* Bit 2s + d of an entry is the result for those two input bits. */
    static const uint8_t truth_tables[] = {0, 8, 4, 12, 15, 3, 10, 5, 7, 14, 1, 6, 9, 2, 13, 11};
    uint32_t table = truth_tables[logic];
    return (~s & ~d & -(table & 1)) | (~s & d & -(table >> 1 & 1)) | (s & ~d & -(table >> 2 & 1)) |
           (s & d & -(table >> 3 & 1));
}

INLINE vi brightest_channel(vu color)
{
    const vi channels[3] = {channel_of(color, 0), channel_of(color, 1), channel_of(color, 2)};
    return greatest_of(channels);
}

/* The background still shows by as much as the blend keeps of the destination, and the coverage is
 * never less than the colour that it must carry. */
static vu coverage_after(const mr_blend *blend, const blend_inputs *in, vu before, vu result)
{
    if (blend->mode == MR_BLEND_LOGIC)
        return blend->logic == MR_LOGIC_NO_OP ? before : splat_bits(ALPHA_BITS);
    vu kept = factor_of(blend->rgb.destination, in);
    if (blend->rgb.source == MR_FACTOR_DESTINATION_COLOR)
        kept = add_bytes(kept, in->source);
    vu uncovered = modulate(~before, ~grey(brightest_channel(~kept)));
    return (vu)maximum_int(channel_of(~uncovered, 3), brightest_channel(result)) << 24;
}

/* Returns the colour with its coverage, and replaces *source by the console's own result. */
INLINE vu blend_generally(const mr_blend *blend, vu constant, vu *source, vu stored, vu alpha)
{
    blend_inputs in = {*source, with_alpha_of(stored, alpha), constant};
    if (blend->mode == MR_BLEND_LOGIC)
        *source = apply_logic(blend->logic, in.source, in.destination);
    else if (memcmp(&blend->rgb, &blend->alpha, sizeof blend->rgb) == 0)
        *source = blend_with(&blend->rgb, &in);
    else
        *source = with_alpha_of(blend_with(&blend->rgb, &in), blend_with(&blend->alpha, &in));
    return with_alpha_of(*source, coverage_after(blend, &in, stored, *source));
}

void merge_alone(const mr_blend *blend, const mr_alpha_test *test, const uint32_t *colors,
                 int count, uint32_t backdrop, uint32_t *results)
{
    const vi reference = splat_int(test ? mr_unit_to_byte(test->reference) : 0);
    const vu constant = splat_bits(mr_pack_color(blend->color)), stored = splat_bits(backdrop);
    for (ptrdiff_t at = 0; at < count; at += W) {
        vu color = load_bits(colors + at);
        const vi live = passes(test ? test->test : MR_TEST_ALWAYS, channel_of(color, 3), reference);
        if (blend->mode != MR_BLEND_NONE)
            blend_generally(blend, constant, &color, stored, stored);
        store_bits(results + at, pick_bits(live, color | ALPHA_BITS, stored));
    }
}

INLINE vu colors_of(const span *next, const uint32_t *colors, bool is_multisampled)
{
    const vu source = load_bits(colors + next->fragment);
    return is_multisampled ? SHUFFLE(source, source, FOUR_TIMES) : source;
}

/* It hides any opaque pixel that is still waiting to be shaded. */
INLINE void disown(tile_state *tile, ptrdiff_t sample, vi live)
{
    store_int(tile->owner + sample, ~live & load_int(tile->owner + sample));
}

/* By source alpha, with an ordinary depth test and no other. No depth is written, so the early test
 * stands. */
INLINE void blend_spans_over(tile_state *tile, const uint32_t *colors, bool is_multisampled)
{
    for (const span *next = tile->queue.spans, *end = next + tile->queue.span_count; next < end;
         next++) {
        uint32_t *stored = tile->color + next->sample;
        const vu source = colors_of(next, colors, is_multisampled);
        store_bits(stored, blend_over(source, load_bits(stored), source & (vu)next->covered));
    }
}

/* Opaque. It shows where its alpha has the sample's bit; or else, under an ordinary depth test,
 * where that is at least `least`. */
INLINE void cut_spans_out(tile_state *tile, const uint32_t *colors, bool is_multisampled,
                          bool cuts_samples, int least)
{
    const mr_depth_test depth = tile->queue.program->material->depth;
    const int tolerance = depth.test == MR_TEST_LESS_EQUAL;
    for (const span *next = tile->queue.spans, *end = next + tile->queue.span_count; next < end;
         next++) {
        const ptrdiff_t sample = next->sample;
        const vu source = colors_of(next, colors, is_multisampled);
        const vi alpha = channel_of(source, 3), stored = load_int(tile->depth + sample);
        const vi live =
            next->covered & (cuts_samples ? ((alpha & 1 << (lane_numbers() & 3)) != 0) &
                                                passes(depth.enabled ? depth.test : MR_TEST_ALWAYS,
                                                       next->depth, stored)
                                          : (alpha >= least) & (next->depth < stored + tolerance));
        if (depth.writes)
            store_int(tile->depth + sample, pick_int(live, next->depth, stored));
        disown(tile, sample, live);
        store_bits(tile->color + sample,
                   pick_bits(live, source | ALPHA_BITS, load_bits(tile->color + sample)));
    }
}

static void merge_spans_in_any_way(tile_state *tile, const uint32_t *colors)
{
    const mr_program *program = tile->queue.program;
    const mr_material *material = program->material;
    const vi alpha_reference = splat_int(mr_unit_to_byte(material->alpha_test.reference));
    const vu constant = splat_bits(mr_pack_color(program->blend.color));
    const mr_test alpha_test = program->tests_alpha ? material->alpha_test.test : MR_TEST_ALWAYS;
    const mr_depth_test depth = material->depth;
    for (const span *next = tile->queue.spans, *end = next + tile->queue.span_count; next < end;
         next++) {
        const ptrdiff_t sample = next->sample;
        vu source = colors_of(next, colors, tile->frame->samples > 1), color = source | ALPHA_BITS;
        const vi stored_depth = load_int(tile->depth + sample);
        const vi nearer =
            passes(depth.enabled ? depth.test : MR_TEST_ALWAYS, next->depth, stored_depth);
        vi live = next->covered & passes(alpha_test, channel_of(source, 3), alpha_reference);
        if (material->stencil.enabled)
            live = test_stencil(&material->stencil, tile->stencil + sample, live, nearer);
        live &= nearer;
        if (depth.writes)
            store_int(tile->depth + sample, pick_int(live, next->depth, stored_depth));

        const vu stored = load_bits(tile->color + sample);
        if (program->blends_over)
            color = blend_over(source, stored, source);
        else if (program->blend.mode != MR_BLEND_NONE)
            color = blend_generally(&program->blend, constant, &source, stored,
                                    load_bits(tile->alpha + sample));
        else
            disown(tile, sample, live);
        store_bits(tile->color + sample, pick_bits(live, color, stored));
        if (tile->frame->keeps_alpha)
            store_bits(tile->alpha + sample,
                       pick_bits(live, source, load_bits(tile->alpha + sample)));
    }
}

/* The commonest cases are compiled with all else left out. */
INLINE void merge_spans(tile_state *tile, const uint32_t *colors, bool is_multisampled)
{
    const mr_program *program = tile->queue.program;
    const mr_alpha_test *test = &program->material->alpha_test;
    const bool is_ordinary = program->tests_depth_early && !tile->frame->keeps_alpha;
    if (program->cuts_samples)
        cut_spans_out(tile, colors, is_multisampled, true, 0);
    else if (is_ordinary && program->blend.mode == MR_BLEND_NONE && program->tests_alpha &&
             (test->test == MR_TEST_GREATER || test->test == MR_TEST_GREATER_EQUAL))
        cut_spans_out(tile, colors, is_multisampled, false,
                      mr_unit_to_byte(test->reference) + (test->test == MR_TEST_GREATER));
    else if (is_ordinary && program->blends_over && !program->tests_alpha &&
             !program->material->depth.writes)
        blend_spans_over(tile, colors, is_multisampled);
    else
        merge_spans_in_any_way(tile, colors);
}

void merge_queue(tile_state *tile)
{
    span_queue *queue = &tile->queue;
    if (queue->span_count == 0)
        return;
    const mr_program *program = queue->program;
    const int count = queue->fragment_count;
    store_bits(queue->triangles + count, splat_bits(queue->triangles[count - 1]));
    store_bits(queue->places + count, splat_bits(queue->places[count - 1]));
    const uint32_t *colors =
        program->marks_glass ? NULL : shade(tile, program, queue->triangles, queue->places, count);
    if (!colors)
        mark_glass(tile);
    else if (program->blends_by_depth)
        add_to_layers(tile, colors);
    else if (tile->frame->samples > 1)
        merge_spans(tile, colors, true);
    else
        merge_spans(tile, colors, false);
    queue->span_count = queue->fragment_count = 0;
}
