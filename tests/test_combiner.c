/* The six combiner stages, as drawn. */
#include "random_scene.h"

/* The framebuffer's alpha, by way of a white sheet that is blended by it. */
static int stored_alpha(stage *set)
{
    mr_material *probe = add_paint(set, bytes(255, 255, 255, 255));
    probe->blend =
        (mr_blend){MR_BLEND_COMMON, .rgb = {MR_FACTOR_DESTINATION_ALPHA, MR_FACTOR_ZERO}};
    probe->depth.enabled = false;
    mr_mesh *mesh = add_sheet(set, 0, 0, NULL);
    int alpha = mr_channel(centre_of(set), 0);
    mesh->visible = false;
    return alpha;
}

static const uint8_t results[][4] = {
    [MR_COMBINE_REPLACE] = {200, 100, 50, 200},       [MR_COMBINE_MODULATE] = {141, 86, 6, 141},
    [MR_COMBINE_ADD] = {255, 255, 80, 255},           [MR_COMBINE_ADD_SIGNED] = {252, 192, 0, 252},
    [MR_COMBINE_INTERPOLATE] = {185, 160, 50, 185},   [MR_COMBINE_SUBTRACT] = {20, 0, 20, 20},
    [MR_COMBINE_DOT3_RGB] = {138, 138, 138, 200},     [MR_COMBINE_DOT3_RGBA] = {138, 138, 138, 138},
    [MR_COMBINE_MULTIPLY_ADD] = {205, 214, 255, 205}, [MR_COMBINE_ADD_MULTIPLY] = {64, 128, 78, 64},
};

TEST_EACH(each_operation_gives_its_published_result, MR_COUNT(results))
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(180, 220, 30, 180));
    add_flat_texture(&set, material, bytes(200, 100, 50, 200));
    material->colors[MR_COLOR_CONSTANT0] = bytes(64, 128, 250, 64);
    material->stages->rgb =
        mr_combining((mr_combine)_i, MR_SOURCE_TEXTURE0, MR_SOURCE_PRIMARY, MR_SOURCE_CONSTANT);
    if (_i != MR_COMBINE_DOT3_RGB && _i != MR_COMBINE_DOT3_RGBA)
        material->stages->alpha = material->stages->rgb;
    add_sheet(&set, 0, 0, NULL);
    assert_color(centre_of(&set), results[_i][0], results[_i][1], results[_i][2], 255);
    ck_assert_int_eq(stored_alpha(&set), results[_i][3]);
}

TEST_EACH(the_buffer_lags_one_stage, 4)
{
    static const uint8_t after[4][3] = {
        {100, 100, 13}, {110, 120, 43}, {56, 60, 22}, {156, 160, 35}};
    const mr_source previous = MR_SOURCE_PREVIOUS, constant = MR_SOURCE_CONSTANT;
    mr_stage_half halves[4] = {
        mr_combining(MR_COMBINE_MODULATE, MR_SOURCE_TEXTURE0, MR_SOURCE_PRIMARY, constant),
        mr_combining(MR_COMBINE_ADD, previous, MR_SOURCE_BUFFER, constant),
        mr_combining(MR_COMBINE_MODULATE, previous, constant, constant),
        mr_combining(MR_COMBINE_ADD, previous, MR_SOURCE_BUFFER, constant),
    };
    halves[1].buffer_input = previous;
    halves[2].scale = MR_SCALE_TWO;
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(128, 255, 64, 255));
    add_flat_texture(&set, material, bytes(200, 100, 50, 255));
    material->colors[MR_COLOR_CONSTANT0] = bytes(64, 64, 64, 255);
    material->buffer_color = bytes(10, 20, 30, 255);
    for (int at = 0; at <= _i; at++)
        material->stages[at].rgb = halves[at];
    add_sheet(&set, 0, 0, NULL);
    assert_color(centre_of(&set), after[_i][0], after[_i][1], after[_i][2], 255);
}

/* ---- The stages run one by one, as the reference describes them ---- */

static int operand_of(uint32_t color, mr_operand operand, int channel)
{
    unsigned which = operand & ~1U;
    int value = mr_channel(color, which == MR_OPERAND_COLOR   ? channel
                                  : which == MR_OPERAND_ALPHA ? 3
                                                              : (int)which / 4 - 1);
    return operand & 1 ? 255 - value : value;
}

static int run_half(const mr_stage_half *half, const uint32_t sources[16], int channel)
{
    int in[3], dot = 0;
    for (int at = 0; at < 3; at++) {
        in[at] = operand_of(sources[half->sources[at]], half->operands[at], channel);
        dot += (2 * operand_of(sources[half->sources[0]], half->operands[0], at) - 255) *
               (2 * operand_of(sources[half->sources[1]], half->operands[1], at) - 255);
    }
    int a = in[0], b = in[1], c = in[2];
    const int by_operation[] = {a,
                                (a * b + 127) / 255,
                                a + b,
                                a + b - 128,
                                (a * c + b * (255 - c) + 127) / 255,
                                a - b,
                                (dot + 127) / 255,
                                (dot + 127) / 255,
                                (a * b + 127) / 255 + c,
                                (MR_MIN(a + b, 255) * c + 127) / 255};
    return MR_CLAMP(by_operation[half->operation], 0, 255);
}

static uint32_t run_stages(const mr_material *material, uint32_t sources[16])
{
    uint32_t next_buffer = mr_pack_color(material->buffer_color);
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        const mr_stage *now = &material->stages[at];
        sources[MR_SOURCE_CONSTANT] = mr_pack_color(material->colors[now->constant]);
        if (at == 0)
            sources[MR_SOURCE_PREVIOUS] = sources[now->rgb.sources[2]] & 0xFFFFFF;
        uint32_t result = 0;
        for (int channel = 0; channel < 4; channel++) {
            const mr_stage_half *half = channel < 3 ? &now->rgb : &now->alpha;
            int value = run_half(now->rgb.operation == MR_COMBINE_DOT3_RGBA ? &now->rgb : half,
                                 sources, channel);
            result |= (uint32_t)MR_MIN(value << half->scale, 255) << 8 * channel;
            uint32_t mask = 255U << 8 * channel;
            if (at > 0 && half->buffer_input == MR_SOURCE_PREVIOUS)
                next_buffer = (next_buffer & ~mask) | (sources[MR_SOURCE_PREVIOUS] & mask);
        }
        sources[MR_SOURCE_BUFFER] = next_buffer;
        sources[MR_SOURCE_PREVIOUS] = result;
    }
    return sources[MR_SOURCE_PREVIOUS];
}

TEST_EACH(compiled_stages_equal_stages_run_one_by_one, 10)
{
    seed_random(_i);
    for (int round = 0; round < 20; round++) {
        stage set = new_stage();
        mr_material *material = add_paint(&set, random_color());
        uint32_t sources[16] = {mr_pack_color(material->colors[MR_COLOR_DIFFUSE])};
        for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
            mr_color color = random_color();
            add_flat_texture(&set, material, color);
            sources[MR_SOURCE_TEXTURE0 + unit] = mr_pack_color(color);
        }
        randomize_combiner(material);
        uint32_t expected = run_stages(material, sources);
        add_sheet(&set, 0, 0, NULL);
        ck_assert_uint_eq(centre_of(&set), expected | 0xFF000000);
        ck_assert_int_eq(stored_alpha(&set), mr_channel(expected, 3));
    }
}
