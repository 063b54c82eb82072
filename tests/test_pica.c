/* The GPU's registers and commands. Each word here was worked out from the bits that the format's
 * references give, and not by running the code. */
#include "formats/pica/commands.h"
#include "formats/pica/state.h"
#include "support.h"

TEST(a_command_has_its_header_second_and_is_padded_to_eight_bytes)
{
    const uint32_t values[] = {0x11111111, 0x22222222, 0x33333333, 0x44444444};
    const uint32_t four[] = {0x11111111, 0x803F0100, 0x22222222, 0x33333333, 0x44444444, 0};
    uint32_t words[] = {9, 9, 9, 9, 9, 9};
    mr_pica_command command = mr_pica_successive(0x100, 4);
    mr_pica_encode_command(command, values, words);
    ck_assert_uint_eq(mr_pica_command_size(command), sizeof four);
    ck_assert_mem_eq(words, four, sizeof four);

    mr_pica_encode_command(mr_pica_single(0x105, 0xD), values, words);
    ck_assert_uint_eq(words[0], 0x11110011);
    ck_assert_uint_eq(words[1], 0x000D0105);

    command = mr_pica_decode_header(0x07FF01C8);
    ck_assert(command.first_register == 0x1C8 && command.count == 128 && !command.is_successive);
    ck_assert_uint_eq(mr_pica_command_size(command), 0x208);
}

static const uint32_t list[][4] = {
    {1, 0x801F0100, 2, 0xBAD},           /* two registers, and padding */
    {3, 0x002F01C8, 4, 5},               /* three values for one port */
    {6, 0x00000100, 0x1234, 0x00010040}, /* no bytes; then one byte, which keeps the whole value */
    {7, 0x000FFFFF, 1, 0x000F023D},      /* no such register; then a return */
    {8, 0x000F0101, 9, 0x000F0102},
};

TEST(a_list_is_run_until_it_returns)
{
    mr_pica_registers found = {0},
                      wanted = {{[0x40] = 0x1234, [0x100] = 1, 2, [0x1C8] = 5, [0x23D] = 1}};
    ck_assert(mr_pica_run((const uint8_t *)list, sizeof list, &found));
    ck_assert_mem_eq(&found, &wanted, sizeof found);
}

TEST(a_walk_gives_every_write_and_its_place)
{
    static const uint32_t writes[][3] = {
        {0x100, 1, 0}, {0x101, 2, 8}, {0x1C8, 3, 16}, {0x1C8, 4, 24}, {0x1C8, 5, 28}};
    mr_pica_walk walk = {(const uint8_t *)list, 2 * sizeof *list};
    for (int at = 0; at < MR_COUNT(writes); at++) {
        ck_assert(mr_pica_next_write(&walk));
        ck_assert_int_eq(walk.write.to_register, writes[at][0]);
        ck_assert_uint_eq(walk.write.value, writes[at][1]);
        ck_assert_uint_eq(walk.write.offset, writes[at][2]);
    }
    ck_assert(!mr_pica_next_write(&walk) && !walk.is_cut);
}

TEST_EACH(a_list_that_ends_inside_a_command_is_cut, 15)
{
    mr_pica_registers registers = {0};
    ck_assert(!mr_pica_run((const uint8_t *)list[1], 1 + (size_t)_i, &registers));
}

TEST(a_combiner_stage_has_five_registers_and_two_bits_of_the_buffer)
{
    mr_material material = mr_default_material("m");
    material.colors[MR_COLOR_CONSTANT2] = (mr_color){1, 0, 0.2F, 0.4F};
    material.buffer_color = (mr_color){0, 1, 0, 1};
    material.stages[4] =
        (mr_stage){{MR_COMBINE_INTERPOLATE,
                    {MR_SOURCE_TEXTURE1, MR_SOURCE_BUFFER, MR_SOURCE_FRAGMENT_SECONDARY},
                    {MR_OPERAND_ALPHA + 1, MR_OPERAND_GREEN, MR_OPERAND_BLUE + 1},
                    MR_SCALE_TWO,
                    MR_SOURCE_BUFFER},
                   {MR_COMBINE_ADD_MULTIPLY,
                    {MR_SOURCE_PREVIOUS, MR_SOURCE_CONSTANT, MR_SOURCE_TEXTURE0},
                    {MR_OPERAND_COLOR + 1, MR_OPERAND_RED, MR_OPERAND_BLUE + 1},
                    MR_SCALE_FOUR,
                    MR_SOURCE_PREVIOUS},
                   MR_COLOR_CONSTANT2};
    material.stages[1].rgb.buffer_input = MR_SOURCE_PREVIOUS;
    const mr_pica_registers wanted = {
        {[0xE0] = 0x8100, [0xF0] = 0x03EF02D4, 0x00721D83, 0x00090004, 0x663300FF, 0x00020001}};
    mr_pica_registers found;
    memset(&found, 0xFF, sizeof found);
    mr_pica_encode_combiner(&material, &found);
    ck_assert_mem_eq(&found.values[0xF0], &wanted.values[0xF0], sizeof(uint32_t[5]));
    ck_assert_uint_eq(found.values[0xE0], 0x8100);
    ck_assert_uint_eq(found.values[0xFD], 0xFF00FF00);

    mr_stage read = {.constant = MR_COLOR_CONSTANT2};
    ck_assert_ptr_null(mr_pica_decode_stage(&wanted, 4, &read).what);
    ck_assert_mem_eq(&read, &material.stages[4], sizeof read);
    mr_color constant = mr_pica_decode_color(0x663300FF);
    ck_assert(constant.r == 1 && constant.g == 0 && constant.b == 0.2F && constant.a == 0.4F);
}

TEST(culling_and_the_three_tests_have_their_registers)
{
    mr_material material = mr_default_material("m");
    material.culling = MR_CULL_BACK;
    material.alpha_test = (mr_alpha_test){true, MR_TEST_GREATER, 0.2F};
    material.depth = (mr_depth_test){true, true, MR_TEST_LESS};
    material.stencil = (mr_stencil){true,
                                    MR_TEST_NOT_EQUAL,
                                    0x12,
                                    0xF0,
                                    MR_STENCIL_ZERO,
                                    MR_STENCIL_INVERT,
                                    MR_STENCIL_DECREMENT_WRAP};
    const mr_pica_registers wanted = {
        {[0x40] = 2, [0x104] = 0x3361, 0xF012FF31, 0x751, 0x1F41, [0x126] = 0x03000000}};
    mr_pica_registers found = {0};
    mr_pica_encode_tests(&material, &found);
    ck_assert_mem_eq(&found, &wanted, sizeof found);

    mr_culling culling = MR_CULL_NONE;
    ck_assert(!mr_pica_decode_culling(&wanted, &culling).what && culling == MR_CULL_BACK);
    mr_alpha_test alpha = mr_pica_decode_alpha_test(&wanted);
    ck_assert(alpha.enabled && alpha.test == MR_TEST_GREATER && alpha.reference == 0.2F);
    mr_depth_test depth = mr_pica_decode_depth_test(&wanted);
    ck_assert(depth.enabled && depth.writes && depth.test == MR_TEST_LESS);
    mr_stencil stencil = mr_pica_decode_stencil(&wanted);
    ck_assert(stencil.enabled && stencil.test == MR_TEST_NOT_EQUAL);
    ck_assert(stencil.reference == 0x12 && stencil.mask == 0xF0);
    ck_assert(stencil.on_fail == MR_STENCIL_ZERO && stencil.on_depth_fail == MR_STENCIL_INVERT &&
              stencil.on_pass == MR_STENCIL_DECREMENT_WRAP);
}

static const struct {
    mr_blend blend;
    uint32_t values[3];
} blends[] = {
    {{MR_BLEND_NONE, .rgb = {MR_FACTOR_ONE}, {MR_FACTOR_ONE}}, {0x00E40100, 0x01010000}},
    {{MR_BLEND_COMMON,
      .rgb = {MR_FACTOR_SOURCE_ALPHA, MR_FACTOR_ONE_MINUS_SOURCE_ALPHA},
      {MR_FACTOR_SOURCE_ALPHA, MR_FACTOR_ONE_MINUS_SOURCE_ALPHA}},
     {0x00E40100, 0x76760000}},
    {{MR_BLEND_SEPARATE,
      .rgb = {MR_FACTOR_DESTINATION_COLOR, MR_FACTOR_ONE, MR_EQUATION_SUBTRACT},
      {MR_FACTOR_SOURCE_ALPHA_SATURATE, MR_FACTOR_CONSTANT_ALPHA, MR_EQUATION_MAX}},
     {0x00E40100, 0xCE140401}},
    {{MR_BLEND_LOGIC, MR_LOGIC_XOR}, {0x00E40000, 0x01010000, 11}},
};

TEST_EACH(each_blend_mode_has_its_registers, MR_COUNT(blends))
{
    mr_pica_registers registers = {0};
    mr_pica_encode_blend(&blends[_i].blend, &registers);
    ck_assert_mem_eq(&registers.values[0x100], blends[_i].values, sizeof blends->values);
    mr_blend blend = {0};
    ck_assert_ptr_null(mr_pica_decode_blend(&registers, &blend).what);
    ck_assert_mem_eq(&blend, &blends[_i].blend, sizeof blend);
}

TEST(a_texture_unit_has_a_signed_bias)
{
    const mr_mapper mapper = {.minify = MR_FILTER_NEAREST_MIP_LINEAR,
                              MR_FILTER_LINEAR,
                              {MR_WRAP_MIRROR, MR_WRAP_BORDER},
                              2,
                              -1.5F,
                              {0, 0, 1, 1}};
    /* In 13 bits, -1.5 * 256 is 0x2000 - 0x180. */
    const mr_pica_registers wanted = {{[0x91] = 0xFFFF0000, 0, 0x01003102, 0x02001E80}};
    mr_pica_registers found = {0};
    mr_pica_encode_unit(&mapper, 1, &found);
    ck_assert_mem_eq(&found, &wanted, sizeof found);

    mr_mapper read = {0};
    mr_pica_decode_unit(&wanted, 1, true, &read);
    ck_assert(read.minify == MR_FILTER_NEAREST_MIP_LINEAR && read.magnify == MR_FILTER_LINEAR);
    ck_assert(read.wrap[0] == MR_WRAP_MIRROR && read.wrap[1] == MR_WRAP_BORDER);
    ck_assert(read.min_lod == 2 && read.lod_bias == -1.5F);
    mr_pica_decode_unit(&wanted, 1, false, &read);
    ck_assert_int_eq(read.minify, MR_FILTER_NEAREST);
}

TEST(each_lookup_has_four_bits_of_three_registers)
{
    const mr_lookup lookups[MR_LOOKUP_COUNT] = {
        [MR_LOOKUP_RED] = {false, MR_COS_PHI, MR_SCALE_HALF},
        [MR_LOOKUP_GREEN] = {true, MR_COS_LIGHT_SPOT, MR_SCALE_QUARTER},
        [MR_LOOKUP_BLUE] = {true, MR_COS_LIGHT_NORMAL, MR_SCALE_ONE},
        [MR_LOOKUP_DISTRIBUTION0] = {true, MR_COS_VIEW_HALF, MR_SCALE_TWO},
        [MR_LOOKUP_DISTRIBUTION1] = {false, MR_COS_NORMAL_HALF, MR_SCALE_FOUR},
        [MR_LOOKUP_FRESNEL] = {false, MR_COS_NORMAL_VIEW, MR_SCALE_EIGHT}};
    const mr_pica_registers wanted = {{[0x1D0] = 0x02002020, 0x05432001, 0x07603021}};
    mr_pica_registers found = {0};
    mr_pica_encode_lookups(lookups, &found);
    ck_assert_mem_eq(&found, &wanted, sizeof found);
    mr_lookup read[MR_LOOKUP_COUNT] = {0};
    ck_assert_ptr_null(mr_pica_decode_lookups(&wanted, read).what);
    for (int at = 0; at < MR_LOOKUP_COUNT; at++)
        ck_assert(read[at].absolute == lookups[at].absolute &&
                  read[at].input == lookups[at].input && read[at].scale == lookups[at].scale);
    ck_assert(mr_pica_encode_layer_config(6) == 6 && mr_pica_encode_layer_config(7) == 8);
    ck_assert(mr_pica_decode_layer_config(6) == 6 && mr_pica_decode_layer_config(8) == 7);
}

TEST(a_table_s_entry_is_a_value_and_a_step)
{
    mr_key keys[] = {{0, 1}, {256, 0}};
    mr_segment segment = mr_segment_of(context->arena, MR_LINEAR, keys, MR_COUNT(keys));
    const mr_table table = {"falling", true, .curve = {0, 256, &segment, 1}};
    uint32_t entries[MR_TABLE_ENTRIES];
    mr_pica_encode_table(&table, entries);
    /* Each step is down by 1/256, which is 8 in 11 bits. A quarter is 0x400 in 12. */
    ck_assert_uint_eq(entries[0], 0x808FFF);
    ck_assert_uint_eq(entries[192], 0x808400);
}

/* The top of the input is in entry 255 of an absolute table, and in entry 127 of a signed one. */
TEST_EACH(the_last_step_of_a_table_gives_its_peak, 4)
{
    const bool absolute = _i & 1, falls = _i & 2;
    uint32_t entries[MR_TABLE_ENTRIES] = {0}, again[MR_TABLE_ENTRIES];
    const int last = absolute ? 255 : 127;
    entries[absolute ? 0 : 128] = 0x333;
    entries[last] = 0x999 | 0x200 << 12 | (uint32_t)falls << 23;
    const mr_table table = {"peak", absolute,
                            .curve = mr_pica_decode_table(context->arena, entries, absolute)};
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(&table, values);
    ck_assert_float_eq(values[0], 0.2F);
    ck_assert_float_eq(values[255], 0.6F);
    ck_assert_float_eq_tol(values[256], falls ? 0.35F : 0.85F, 2e-4F);
    mr_pica_encode_table(&table, again);
    ck_assert_uint_eq(again[last], entries[last]);
}

TEST(a_short_float_has_twenty_bits)
{
    ck_assert_uint_eq(mr_pica_encode_float20(1), 0x3F000);
    ck_assert_uint_eq(mr_pica_encode_float20(-0.0F), 0x80000);
    ck_assert_uint_eq(mr_pica_encode_float20(-3), 0xC0800);
    ck_assert_uint_eq(mr_pica_encode_float20(1e-30F), 0);
}

static void assert_fault(mr_pica_fault found, mr_pica_fault wanted)
{
    ck_assert_pstr_eq(found.what, wanted.what);
    ck_assert_int_eq(found.in_register, wanted.in_register);
    ck_assert(found.value == wanted.value && found.limit == wanted.limit);
}

TEST(the_first_unknown_value_is_named_with_its_register)
{
    const mr_pica_registers bad = {{[0x40] = 3,
                                    [0xC0] = 0x07,
                                    [0xC9] = 6,
                                    [0xD2] = 0xA0000,
                                    [0x100] = 0x100,
                                    0x00F00005,
                                    [0x1D2] = 0x40}};
    mr_material material = mr_default_material("m");
    assert_fault(mr_pica_decode_culling(&bad, &material.culling),
                 (mr_pica_fault){"culling mode", 0x40, 3, 3});
    assert_fault(mr_pica_decode_stage(&bad, 0, material.stages),
                 (mr_pica_fault){"source", 0xC0, 7});
    assert_fault(mr_pica_decode_stage(&bad, 1, material.stages),
                 (mr_pica_fault){"operand", 0xC9, 6});
    assert_fault(mr_pica_decode_stage(&bad, 2, material.stages),
                 (mr_pica_fault){"operation", 0xD2, 10, 10});
    assert_fault(mr_pica_decode_blend(&bad, &material.blend),
                 (mr_pica_fault){"blend factor", 0x101, 15, 15});
    assert_fault(mr_pica_decode_lookups(&bad, material.lighting.lookups),
                 (mr_pica_fault){"scale", 0x1D2, 4});
}
