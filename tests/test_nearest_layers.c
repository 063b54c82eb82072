/* The textures, alpha tests, highlights and blends of the console's materials, in other formats. */
#include "nearest.h"
#include "random_scene.h"

static const char *const outputs[] = {"out.glb", "out.dae", "out.obj"};

#define ORANGE mr_rgba(200, 100, 40, 255)
#define SKY mr_rgba(20, 60, 240, 255)
#define WHITE 0xFFFFFFFFU

/* 51 is a fifth and 102 two fifths. */
TEST_EACH(a_second_texture_is_folded_into_the_base, 3)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    add_halves(&set, material, ORANGE, SKY, false);
    add_halves(&set, material, WHITE, mr_rgba(51, 102, 51, 255), true);
    material->stages->rgb = of_two(MR_COMBINE_MODULATE, MR_SOURCE_TEXTURE0, MR_SOURCE_TEXTURE1);
    add_sheet(&set, 0, 0, NULL);
    const exported file = export_to(&set, outputs[_i]);
    assert_contains(file.said, "baked-texture");
    ck_assert(!strstr(file.said, "simplified-material"));
    ck_assert_str_eq(file.back.model->materials->name, "paint0");
    ck_assert_int_eq(file.back.model->material_count, 1);
    ck_assert_int_eq(file.back.model->mesh_count, 1);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 1), 200, 100, 40, 255);
    assert_color(texel_of(&file, MR_BASE_MAP, 6, 1), 20, 60, 240, 255);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 6), 40, 40, 8, 255);
    assert_color(texel_of(&file, MR_BASE_MAP, 6, 6), 4, 24, 48, 255);
}

TEST_EACH(a_mask_in_another_texture_becomes_the_alpha, 3)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    add_halves(&set, material, ORANGE, SKY, false);
    add_halves(&set, material, mr_rgba(77, 0, 0, 255), mr_rgba(230, 0, 0, 255), true);
    material->stages->alpha.sources[0] = MR_SOURCE_TEXTURE1;
    material->stages->alpha.operands[0] = MR_OPERAND_RED;
    mr_blend_over(material);
    add_sheet(&set, 0, 0, NULL);
    const exported file = export_to(&set, outputs[_i]);
    ck_assert_int_eq(file.pbr->alpha_mode, MR_ALPHA_BLEND);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 1), 200, 100, 40, 77);
    assert_color(texel_of(&file, MR_BASE_MAP, 6, 6), 20, 60, 240, 230);
}

/* Whichever unit repeats four times, the picture has a dark stripe in every other column. */
TEST_EACH(a_texture_that_repeats_under_another_is_folded_in_too, 2)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    for (int unit = 0; unit < 2; unit++) {
        if (unit == _i)
            add_halves(&set, material, WHITE, mr_rgba(51, 51, 51, 255), false)->scale[0] = 4;
        else
            add_halves(&set, material, ORANGE, SKY, false);
    }
    material->stages->rgb = of_two(MR_COMBINE_MODULATE, MR_SOURCE_TEXTURE0, MR_SOURCE_TEXTURE1);
    add_sheet(&set, 0, 0, NULL);
    const exported file = export_to(&set, "out.glb");
    ck_assert_msg(!strstr(file.said, "simplified-material"), "%s", file.said);
    const marrow_image picture = draw(&file.back);
    assert_color_near(pixel_at(&picture, 2, 3), 200, 100, 40, 255, 1);
    assert_color_near(pixel_at(&picture, 3, 3), 40, 20, 8, 255, 1);
    assert_color_near(pixel_at(&picture, 6, 3), 20, 60, 240, 255, 1);
    assert_color_near(pixel_at(&picture, 7, 3), 4, 12, 48, 255, 1);
}

/* The first UV set repeats `tiles` times. The second is mirrored, and does not repeat. */
static void add_sheet_with_two_sets(stage *set, float tiles)
{
    mr_vertex corners[4];
    for (int at = 0; at < 4; at++) {
        const float u = at == 1 || at == 2, v = at >= 2;
        corners[at] = (mr_vertex){
            {{2 * u - 1, 2 * v - 1, 0}}, .normal = {{0, 0, 1}}, .uv = {{u * tiles, v}, {1 - u, v}}};
    }
    add_polygon(set, MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0) | MR_WITH(MR_UV1), corners, 4);
}

/* The UVs run from 0 to 2, and the mask lies once over all of that. */
TEST_EACH(tiles_are_folded_into_the_space_of_a_mask_that_spans_them, 3)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    add_halves(&set, material, ORANGE, SKY, false);
    add_halves(&set, material, WHITE, 0, false)->scale[0] = 0.5F;
    material->stages->alpha.sources[0] = MR_SOURCE_TEXTURE1;
    mr_blend_over(material);
    add_sheet_with_two_sets(&set, 2);
    const exported file = export_to(&set, outputs[_i]);
    ck_assert_msg(!strstr(file.said, "simplified-material"), "%s", file.said);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 4), 200, 100, 40, 255);
    assert_color(texel_of(&file, MR_BASE_MAP, 3, 4), 20, 60, 240, 255);
    assert_color(texel_of(&file, MR_BASE_MAP, 5, 4), 200, 100, 40, 0);
    const marrow_image picture = draw(&file.back);
    ck_assert_int_eq(mr_channel(pixel_at(&picture, 3, 4), 3), 255);
    ck_assert_int_eq(mr_channel(pixel_at(&picture, 4, 4), 3), 0);
}

static exported with_light_map(float tiles, const char *path)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    add_halves(&set, material, ORANGE, SKY, false);
    add_halves(&set, material, WHITE, mr_rgba(51, 51, 51, 255), false)->uv_set = 1;
    material->stages->rgb = of_two(MR_COMBINE_MODULATE, MR_SOURCE_TEXTURE0, MR_SOURCE_TEXTURE1);
    add_sheet_with_two_sets(&set, tiles);
    return export_to(&set, path);
}

TEST(a_texture_on_another_uv_set_is_folded_in_by_the_triangles)
{
    const exported file = with_light_map(1, "out.glb");
    ck_assert_msg(!strstr(file.said, "simplified-material"), "%s", file.said);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 4), 40, 20, 8, 255);
    assert_color(texel_of(&file, MR_BASE_MAP, 6, 4), 20, 60, 240, 255);
}

TEST(a_light_map_over_tiles_becomes_the_occlusion)
{
    const exported file = with_light_map(2, "out.glb");
    assert_contains(file.said, "even brightness");
    ck_assert_int_eq(file.pbr->maps[MR_OCCLUSION_MAP].coordinator.uv_set, 1);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 4), 200, 100, 40, 255);
    ck_assert_int_eq(mr_channel(texel_of(&file, MR_OCCLUSION_MAP, 6, 4), 0), 51);
}

/* The mean of 255 and 51 is three fifths. */
TEST(a_texture_that_has_no_place_counts_as_its_mean_and_is_warned_of)
{
    const exported file = with_light_map(2, "out.obj");
    assert_contains(file.said, "further or environment textures");
    assert_color_near(texel_of(&file, MR_BASE_MAP, 1, 4), 120, 60, 24, 255, 1);
}

/* Unlit stages over textures that lie alike lose nothing, whatever they do. */
TEST_EACH(any_unlit_combiner_is_exported_as_it_draws, 40)
{
    seed_random(_i);
    stage set = new_stage();
    mr_material *material = add_paint(&set, random_color());
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        uint32_t pixels[64];
        for (int at = 0; at < 64; at++)
            pixels[at] = random_bits();
        add_texture(&set, material, 8, 8, pixels);
    }
    randomize_combiner(material);
    add_sheet(&set, 0, 0, NULL);
    const marrow_image before = draw(&set);
    const exported file = export_to(&set, "out.glb");
    const marrow_image after = draw(&file.back);
    for (int at = 0; at < 64; at++)
        ck_assert_int_le(largest_difference(before.pixels[at], after.pixels[at]), 4);
}

/* ---- Alpha tests ---- */

/* For each test against 100, whether it keeps an alpha of 99, 100 and 101. */
static const char *const kept_by_test[] = {
    [MR_TEST_NEVER] = "---",     [MR_TEST_ALWAYS] = "xxx",       [MR_TEST_EQUAL] = "-x-",
    [MR_TEST_NOT_EQUAL] = "x-x", [MR_TEST_LESS] = "x--",         [MR_TEST_LESS_EQUAL] = "xx-",
    [MR_TEST_GREATER] = "--x",   [MR_TEST_GREATER_EQUAL] = "-xx"};

TEST_EACH(every_alpha_test_keeps_the_same_texels, 3 * MR_COUNT(kept_by_test))
{
    const mr_test test = (mr_test)(_i / 3);
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    uint32_t pixels[64];
    for (int at = 0; at < 64; at++)
        pixels[at] = mr_rgba(200, 100, 40, 99 + at % 8 / 3);
    add_texture(&set, material, 8, 8, pixels);
    material->alpha_test = (mr_alpha_test){true, test, 100.0F / 255};
    add_sheet(&set, 0, 0, NULL);
    const exported file = export_to(&set, outputs[_i % 3]);
    if (_i % 3 == 0)
        ck_assert_int_eq(file.pbr->alpha_mode,
                         test == MR_TEST_ALWAYS ? MR_ALPHA_OPAQUE : MR_ALPHA_MASK);
    const marrow_image picture = draw(&file.back);
    for (int at = 0; at < 3; at++)
        ck_assert_int_eq(mr_channel(pixel_at(&picture, 3 * at + 1, 4), 3),
                         kept_by_test[test][at] == 'x' ? 255 : 0);
}

TEST(any_alpha_test_becomes_a_mask)
{
    assert_runs(run("marrow convert %s -o out.glb && marrow render out.glb -o out.png --size 64 "
                    "--eye 0,0,10 --target 0,0,0 --ortho 2",
                    source_path("tests/fixtures/cut-out/equal.cmdl")));
    const marrow_image picture = read_png("out.png");
    ck_assert_int_eq(mr_channel(pixel_at(&picture, 16, 16), 3), 255);
    ck_assert_int_eq(mr_channel(pixel_at(&picture, 48, 16), 3), 0);
}

TEST_EACH(a_test_beside_a_blend_clears_what_fails_it, 2)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    add_halves(&set, material, mr_rgba(9, 9, 9, 40), mr_rgba(9, 9, 9, 120), false);
    mr_blend_over(material);
    if (_i) /* a logic operation takes no notice of the alpha that passes */
        material->blend = (mr_blend){MR_BLEND_LOGIC, MR_LOGIC_OR};
    material->alpha_test = (mr_alpha_test){true, MR_TEST_GREATER, 0.25F};
    add_sheet(&set, 0, 0, NULL);
    const exported file = export_to(&set, "out.glb");
    ck_assert_int_eq(file.pbr->alpha_mode, _i ? MR_ALPHA_MASK : MR_ALPHA_BLEND);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 4), 9, 9, 9, 0);
    assert_color(texel_of(&file, MR_BASE_MAP, 6, 4), 9, 9, 9, _i ? 255 : 120);
}

/* ---- Highlights ---- */

static mr_material *add_gloss(stage *set, float exponent, mr_lookup_input input)
{
    mr_key keys[257];
    for (int at = 0; at <= 256; at++)
        keys[at] = (mr_key){(float)at, powf((float)at / 256, exponent)};
    marrow_model *model = set->model;
    mr_table *table = zeroed(1, sizeof *table);
    *table = (mr_table){
        "power", true,
        .curve = mr_curve_of(model->arena, mr_segment_of(model->arena, MR_LINEAR, keys, 257))};
    *(mr_table_set *)MR_APPEND(model->arena, model->table_sets, model->table_set_count) =
        (mr_table_set){"set", "set", table, 1};
    mr_material *material = add_matte(set, bytes(100, 50, 20, 255));
    material->colors[MR_COLOR_SPECULAR0] = bytes(102, 102, 51, 255);
    material->lighting.distribution[0] = true;
    material->lighting.lookups[MR_LOOKUP_DISTRIBUTION0] =
        (mr_lookup){.input = input, .set = {"set", .index = 0}, .table_name = "power"};
    material->stages->rgb =
        of_two(MR_COMBINE_ADD, MR_SOURCE_FRAGMENT_PRIMARY, MR_SOURCE_FRAGMENT_SECONDARY);
    return material;
}

/* A Blinn exponent n is a roughness of the fourth root of 2 / (n + 2). */
TEST_EACH(a_highlight_becomes_a_roughness, 2)
{
    stage set = new_stage();
    add_gloss(&set, _i ? 160 : 30, MR_COS_NORMAL_HALF);
    add_sheet_with_two_sets(&set, 1);
    const exported file = export_to(&set, "out.glb");
    ck_assert_float_eq_tol(file.pbr->roughness, _i ? 1.0F / 3 : 0.5F, 0.01F);
    ck_assert_float_eq(file.pbr->metallic, 0);
    assert_color(mr_pack_color(file.pbr->base), 100, 50, 20, 255);
    assert_contains(file.said, "nearest-material");
}

TEST_EACH(a_highlight_stays_one_in_collada_and_obj, 2)
{
    stage set = new_stage();
    add_gloss(&set, 30, MR_COS_NORMAL_HALF);
    add_sheet_with_two_sets(&set, 1);
    const exported file = export_to(&set, outputs[1 + _i]);
    ck_assert_float_eq_tol(file.pbr->shininess, 30, 0.5F);
    assert_color_near(mr_pack_color(file.pbr->specular), 102, 102, 51, 255, 1);
}

/* The specular factor is twice the colour, whose red goes from two fifths to four. */
TEST(a_highlight_follows_its_clip)
{
    stage set = new_stage();
    add_gloss(&set, 30, MR_COS_NORMAL_HALF);
    add_sheet_with_two_sets(&set, 1);
    mr_arena *arena = set.model->arena;
    mr_clip *clip = MR_APPEND(arena, set.model->clips, set.model->clip_count);
    *clip =
        (mr_clip){"shine", 1, .counts_frames = true, .parts[MR_MATERIAL_PART] = {true, false, 60}};
    mr_add_channel(
        arena, clip, (mr_clip_target){MR_ANIMATES_COLOR, 0, MR_COLOR_SPECULAR0},
        mr_curve_of(arena, mr_segment_of(arena, MR_LINEAR, (mr_key[]){{0, 0.4F}, {60, 0.8F}}, 2)));
    const marrow_pose *pose = playing(export_to(&set, "out.glb").back.model, "shine", 0.5);
    ck_assert_float_eq_tol(pose->model->materials->pbr->specular_tint[0], 1.2F, 0.02F);
}

TEST(a_texture_that_masks_a_highlight_becomes_its_map)
{
    stage set = new_stage();
    mr_material *material = add_gloss(&set, 30, MR_COS_NORMAL_HALF);
    add_halves(&set, material, WHITE, mr_rgba(0, 0, 0, 255), false);
    material->stages->rgb = mr_combining(MR_COMBINE_MULTIPLY_ADD, MR_SOURCE_TEXTURE0,
                                         MR_SOURCE_FRAGMENT_SECONDARY, MR_SOURCE_FRAGMENT_PRIMARY);
    add_sheet_with_two_sets(&set, 1);
    const exported file = export_to(&set, "out.glb");
    ck_assert(!file.pbr->maps[MR_BASE_MAP].present);
    assert_color(texel_of(&file, MR_SPECULAR_MAP, 1, 4), 255, 255, 255, 255);
    assert_color(texel_of(&file, MR_SPECULAR_MAP, 6, 4), 0, 0, 0, 255);
}

TEST_EACH(gloss_that_no_highlight_can_say_is_warned_of, 2)
{
    stage set = new_stage();
    add_gloss(&set, 2, _i ? MR_COS_NORMAL_HALF : MR_COS_NORMAL_VIEW);
    add_sheet_with_two_sets(&set, 1);
    assert_contains(export_to(&set, _i ? "out.smd" : "out.glb").said,
                    _i ? "loses its highlights" : "tables (their means stand in)");
}

/* ---- What adds light ---- */

TEST_EACH(a_texture_that_is_added_to_the_light_becomes_the_emission, 3)
{
    stage set = new_stage();
    mr_material *material = add_matte(&set, OPAQUE_WHITE);
    add_halves(&set, material, ORANGE, SKY, false);
    add_halves(&set, material, mr_rgba(0, 90, 10, 255), mr_rgba(0, 0, 0, 255), true);
    material->stages->rgb = mr_combining(MR_COMBINE_MULTIPLY_ADD, MR_SOURCE_TEXTURE0,
                                         MR_SOURCE_FRAGMENT_PRIMARY, MR_SOURCE_TEXTURE1);
    add_sheet_with_two_sets(&set, 1);
    const exported file = export_to(&set, outputs[_i]);
    ck_assert_msg(!strstr(file.said, "warning"), "%s", file.said);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 1), 200, 100, 40, 255);
    assert_color(texel_of(&file, MR_EMISSION_MAP, 1, 1), 0, 90, 10, 255);
    assert_color(texel_of(&file, MR_EMISSION_MAP, 1, 6), 0, 0, 0, 255);
    assert_color(mr_pack_color(file.pbr->emission) | 0xFF000000, 255, 255, 255, 255);
}

/* Adding (102, 51, 0) to black is (255, 128, 0) at an alpha of two fifths. */
TEST(a_surface_that_is_added_to_the_picture_glows_and_is_clear_where_it_is_black)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    add_halves(&set, material, mr_rgba(102, 51, 0, 255), mr_rgba(0, 0, 0, 255), false);
    mr_blend_over(material);
    material->blend.rgb = (mr_blend_function){MR_FACTOR_ONE, MR_FACTOR_ONE};
    add_sheet(&set, 0, 0, NULL);
    const exported file = export_to(&set, "out.glb");
    assert_contains(file.said, "special blend");
    ck_assert_int_eq(file.pbr->alpha_mode, MR_ALPHA_BLEND);
    assert_color(texel_of(&file, MR_EMISSION_MAP, 1, 4), 255, 128, 0, 255);
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 4), 0, 0, 0, 102);
    assert_color(texel_of(&file, MR_BASE_MAP, 6, 4), 0, 0, 0, 0);
}

/* Multiplying by three fifths is black at an alpha of two fifths. */
TEST(a_surface_that_multiplies_the_picture_becomes_a_shade)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(153, 153, 153, 255));
    mr_blend_over(material);
    material->blend.rgb = (mr_blend_function){MR_FACTOR_DESTINATION_COLOR, MR_FACTOR_ZERO};
    add_sheet(&set, 0, 0, NULL);
    const exported file = export_to(&set, "out.glb");
    assert_contains(file.said, "special blend");
    assert_color(mr_pack_color(file.pbr->base), 0, 0, 0, 102);
}

/* The surface is (0.8, 0.4, 0.2) with an alpha of 0.4, and each is drawn over the backdrop on which
 * an alpha can give the same. */
TEST_EACH(other_blends_become_the_alpha_that_gives_the_same, 7)
{
    static const struct {
        mr_blend_function blend;
        int backdrop, expected[3];
    } cases[] = {{{MR_FACTOR_ONE_MINUS_DESTINATION_COLOR, MR_FACTOR_ONE}, 0, {204, 102, 51}},
                 {{MR_FACTOR_SOURCE_COLOR, MR_FACTOR_ONE}, 0, {163, 41, 10}},
                 {{MR_FACTOR_ONE, MR_FACTOR_ONE_MINUS_SOURCE_ALPHA}, 0, {204, 102, 51}},
                 {{MR_FACTOR_SOURCE_ALPHA, MR_FACTOR_ONE, MR_EQUATION_REVERSE_SUBTRACT},
                  255,
                  {173, 214, 235}},
                 {{MR_FACTOR_DESTINATION_COLOR, MR_FACTOR_SOURCE_COLOR}, 255, {255, 204, 102}},
                 {{MR_FACTOR_ONE_MINUS_SOURCE_ALPHA, MR_FACTOR_SOURCE_ALPHA}, 100, {162, 101, 71}},
                 {{MR_FACTOR_ZERO, MR_FACTOR_ONE}, 100, {100, 100, 100}}};
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(204, 102, 51, 102));
    mr_blend_over(material);
    material->blend.rgb = cases[_i].blend;
    add_sheet(&set, 0, 0, NULL);
    const mr_pbr *pbr = export_to(&set, "out.glb").pbr;
    ck_assert_int_eq(pbr->alpha_mode, MR_ALPHA_BLEND);
    const uint32_t color = mr_pack_color(pbr->unlit ? pbr->base : pbr->emission);
    for (int at = 0; at < 3; at++)
        ck_assert_float_eq_tol((float)mr_channel(color, at) * pbr->base.a +
                                   (float)cases[_i].backdrop * (1 - pbr->base.a),
                               (float)cases[_i].expected[at], 2);
}

/* The console gives a mesh without vertex colours the diffuse colour in their place. */
TEST_EACH(a_bare_mesh_keeps_its_color_beside_a_painted_one, 3)
{
    stage set = new_stage();
    add_paint(&set, bytes(200, 100, 40, 255));
    add_sheet(&set, -0.5F, MR_WITH(MR_VERTEX_COLOR), &(mr_vertex){.color = {0, 0, 1, 1}});
    add_sheet(&set, 0, 0, NULL);
    const exported file = export_to(&set, outputs[_i]);
    ck_assert(!strstr(file.said, "simplified-material"));
    const marrow_model *back = file.back.model;
    assert_color(mr_pack_color(file.pbr->base), 255, 255, 255, 255);
    int bare = 0;
    for (const mr_shape *shape = back->shapes; shape < back->shapes + back->shape_count; shape++) {
        for (uint32_t at = 0; at < (uint32_t)shape->vertices->count; at++) {
            const vec4s paint = mr_vertex_value(shape->vertices, MR_VERTEX_COLOR, at);
            if (mr_vertex_position(shape->vertices, at).z < 0)
                continue;
            assert_color(mr_pack_color((mr_color){paint.x, paint.y, paint.z, 1}), 200, 100, 40,
                         255);
            bare++;
        }
    }
    ck_assert_int_ge(bare, 4);
}

TEST_EACH(only_new_paint_on_a_bare_mesh_is_warned_of_when_it_comes_back, 2)
{
    stage set = new_stage();
    add_paint(&set, bytes(200, 100, 40, 255));
    add_sheet(&set, -0.5F, MR_WITH(MR_VERTEX_COLOR), &(mr_vertex){.color = {0, 0, 1, 1}});
    add_sheet(&set, 0, 0, NULL);
    mr_check_model(context, set.model);
    marrow_model *original = converted(pose_of(set.model), NULL, "original.cgfx");
    if (_i)
        set.model->materials->colors[MR_COLOR_DIFFUSE] = bytes(40, 100, 200, 255);
    export_to(&set, "edit.glb");
    ck_assert_int_eq(marrow_model_replace_geometry(context, original, "edit.glb"), MARROW_OK);
    ck_assert_int_eq(find_message("dropped-colors") != NULL, _i);
}

/* It is dark under a white texel, so white alone does not show that the paint would dim it. */
TEST(even_paint_that_would_dim_the_base_is_folded_in)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    add_halves(&set, material, mr_rgba(0, 0, 0, 255), WHITE, false);
    material->stages->rgb = of_two(MR_COMBINE_ADD, MR_SOURCE_TEXTURE0, MR_SOURCE_PRIMARY);
    material->stages->rgb.operands[0] |= MR_OPERAND_ONE_MINUS;
    add_sheet(&set, 0, MR_WITH(MR_VERTEX_COLOR), &(mr_vertex){.color = {0.2F, 0.2F, 0.2F, 1}});
    const exported file = export_to(&set, "out.glb");
    const marrow_image picture = draw(&file.back);
    assert_color(pixel_at(&picture, picture.width / 4, picture.height / 2), 255, 255, 255, 255);
    assert_color(pixel_at(&picture, 3 * picture.width / 4, picture.height / 2), 51, 51, 51, 255);
}

TEST_EACH(an_obj_says_that_it_loses_the_alpha_of_vertices, 2)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    if (_i)
        mr_blend_over(material);
    add_sheet(&set, 0, MR_WITH(MR_VERTEX_COLOR), &(mr_vertex){.color = {1, 0, 0, 0.5F}});
    ck_assert_int_eq(strstr(export_to(&set, "out.obj").said, "dropped-vertex-alpha") != NULL, _i);
}

TEST_EACH(materials_that_get_equal_pictures_share_one, 2)
{
    stage set = new_stage();
    for (int at = 0; at < 3; at++) {
        mr_material *material = add_paint(&set, OPAQUE_WHITE);
        add_halves(&set, material, ORANGE, at == 1 ? WHITE : SKY, false);
        material->stages->rgb = of_two(MR_COMBINE_MODULATE, MR_SOURCE_TEXTURE0, MR_SOURCE_TEXTURE0);
        add_sheet(&set, 0, 0, NULL);
    }
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_baking(conversion, _i);
    const marrow_model *back = export_with(&set, conversion, "out.glb").back.model;
    ck_assert_int_eq(back->texture_count, 2);
    ck_assert_int_eq(back->materials[2].mappers->texture.index,
                     back->materials->mappers->texture.index);
    ck_assert_int_ne(back->materials[1].mappers->texture.index,
                     back->materials->mappers->texture.index);
}

TEST_EACH(a_finish_that_comes_back_without_its_coat_or_sheen_says_so, 3)
{
    stage set = new_stage();
    add_matte(&set, bytes(200, 100, 40, 255));
    add_sheet(&set, 0, MR_WITH(MR_NORMAL), &(mr_vertex){.normal = {{0, 0, 1}}});
    marrow_model *source = export_to(&set, "source.glb").back.model;
    mr_pbr pbr = *source->materials->pbr;
    pbr.roughness = 0.3F;
    pbr.coat = _i == 1;
    pbr.sheen[0] = _i == 2;
    pbr.sheen_roughness = 0.5F;
    source->materials->pbr = &pbr;
    const stage console = {converted(pose_of(source), NULL, "console.cgfx"), set.view};
    const exported file = export_to(&console, "back.glb");
    ck_assert_float_eq_tol(file.pbr->roughness, 0.3F, 0.03F);
    ck_assert_int_eq(strstr(file.said, "clear coat, sheen or strong") != NULL, _i > 0);
}
