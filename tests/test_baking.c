/* The console's look as unlit materials. Each baked file is read back and drawn. */
#include "mesh/atlas.h"
#include "nearest.h"

static const char *const baked_names[] = {"baked.glb", "baked.dae", "baked.obj"};

static marrow_conversion *baking(void)
{
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_baking(conversion, true);
    return conversion;
}

static marrow_status try_baking(const stage *set, const char *path)
{
    mr_check_model(context, set->model);
    return marrow_convert(context, pose_of(set->model), baking(), path);
}

static exported bake_to(const stage *set, const char *path)
{
    return export_with(set, baking(), path);
}

/* A rectangle as high as the view, whose UVs run from 0 to `tiles`. */
static mr_mesh *add_panel(stage *set, float left, float right, float tiles, mr_vertex vertex)
{
    mr_vertex corners[4];
    for (int at = 0; at < 4; at++) {
        const bool is_right = at == 1 || at == 2, is_top = at >= 2;
        corners[at] = vertex;
        corners[at].position = mr_vec3(is_right ? right : left, is_top ? 1 : -1, 0);
        corners[at].uv[0][0] = is_right ? tiles : 0;
        corners[at].uv[0][1] = is_top ? tiles : 0;
    }
    return add_polygon(set, MR_WITH(MR_UV0) | MR_WITH(MR_NORMAL) | MR_WITH(MR_VERTEX_COLOR),
                       corners, 4);
}

static const mr_vertex white = {.normal = {{0, 0, 1}}, .color = {1, 1, 1, 1}};

/* Its left half is (200, 100, 40), and its right half (20, 60, 240). It repeats. */
static mr_material *add_striped_paint(stage *set, mr_combine operation, mr_source other)
{
    mr_material *material = add_paint(set, OPAQUE_WHITE);
    add_halves(set, material, mr_rgba(200, 100, 40, 255), mr_rgba(20, 60, 240, 255), false);
    material->stages->rgb = mr_combining(operation, MR_SOURCE_TEXTURE0, other, other);
    return material;
}

TEST_EACH(baking_runs_the_combiner_on_a_texture_and_keeps_its_tiling, 3)
{
    stage set = new_stage();
    mr_material *material = add_striped_paint(&set, MR_COMBINE_SUBTRACT, MR_SOURCE_CONSTANT);
    material->colors[material->stages->constant] = bytes(50, 10, 30, 255);
    add_panel(&set, -1, 1, 2, white);
    const exported file = bake_to(&set, baked_names[_i]);
    ck_assert_str_eq(file.said, "");
    ck_assert(file.back.model->materials->pbr->unlit);
    ck_assert_str_eq(file.back.model->materials->name, "paint0");
    ck_assert_int_eq(file.back.model->texture_count, 1);
    ck_assert_int_eq(file.back.model->textures->width, 8);
    const marrow_image picture = draw(&file.back);
    for (int x = 0; x < 8; x += 4) {
        assert_color_near(pixel_at(&picture, x, 3), 150, 90, 10, 255, 1);
        assert_color_near(pixel_at(&picture, x + 2, 3), 0, 50, 210, 255, 1);
    }
}

TEST_EACH(baking_gives_faces_that_share_tiled_uvs_texels_of_their_own, 3)
{
    stage set = new_stage();
    add_striped_paint(&set, MR_COMBINE_MODULATE, MR_SOURCE_PRIMARY);
    add_panel(&set, -1, 0, 2, white);
    add_panel(&set, 0, 1, 2, (mr_vertex){.color = {0.2F, 0.4F, 0.6F, 1}});
    const exported file = bake_to(&set, baked_names[_i]);
    marrow_view_set_size(file.back.view, 64, 64);
    const marrow_image picture = draw(&file.back);
    for (int x = 4; x < 32; x += 16) {
        assert_color_near(pixel_at(&picture, x, 30), 200, 100, 40, 255, 1);
        assert_color_near(pixel_at(&picture, x + 8, 30), 20, 60, 240, 255, 1);
        assert_color_near(pixel_at(&picture, x + 32, 30), 40, 40, 24, 255, 1);
        assert_color_near(pixel_at(&picture, x + 40, 30), 4, 24, 144, 255, 1);
    }
}

/* Red rises with X and green with Y, so the centre of pixel 0 has 1/16 of it. */
TEST(baking_paints_vertex_colors_where_there_are_no_uvs)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 255, 255, 255));
    const mr_vertex corners[] = {{{{-1, -1, 0}}, .color = {0, 0, 0, 1}},
                                 {{{1, -1, 0}}, .color = {1, 0, 0, 1}},
                                 {{{1, 1, 0}}, .color = {1, 1, 0, 1}},
                                 {{{-1, 1, 0}}, .color = {0, 1, 0, 1}}};
    add_polygon(&set, MR_WITH(MR_VERTEX_COLOR), corners, 4);
    const exported file = bake_to(&set, "baked.glb");
    ck_assert(!mr_has_attribute(file.back.model->shapes->vertices, MR_VERTEX_COLOR));
    const marrow_image picture = draw(&file.back);
    for (int at = 0; at < 64; at++)
        assert_color_near(pixel_at(&picture, at % 8, 7 - at / 8), 16 + at % 8 * 255 / 8,
                          16 + at / 8 * 255 / 8, 0, 255, 2);
}

/* The strip goes to the right and then back over itself, on the same UVs. */
TEST(baking_cuts_a_chart_where_its_uvs_fold_over)
{
    stage set = new_stage();
    add_striped_paint(&set, MR_COMBINE_REPLACE, MR_SOURCE_PRIMARY)->stages->rgb =
        mr_combining(MR_COMBINE_ADD, MR_SOURCE_PRIMARY, MR_SOURCE_TEXTURE0, MR_SOURCE_PRIMARY);
    mr_shape_builder builder = {set.model, MR_WITH(MR_UV0) | MR_WITH(MR_VERTEX_COLOR)};
    for (int at = 0; at < 6; at++) {
        const int column = at / 2;
        mr_add_vertex(&builder, &(mr_vertex){{{(float)column - 1, at % 2 ? -1 : 1, 0}},
                                             .color = {0, 0, (float)column * 0.4F, 1},
                                             .uv = {{column == 1 ? 0.5F : 0, (float)(at % 2)}}});
    }
    for (uint32_t at = 0; at < 4; at += 2) {
        mr_add_triangle(&builder, at, at + 1, at + 2);
        mr_add_triangle(&builder, at + 2, at + 1, at + 3);
    }
    finish_mesh(&set, &builder);
    const exported file = bake_to(&set, "baked.glb");
    const marrow_image picture = draw(&file.back);
    for (int x = 0; x < 8; x++)
        assert_color_near(pixel_at(&picture, x, 3), 200, 100, 40 + (2 * x + 1) * 204 / 16, 255, 1);
}

/* The light shines from +Z, so a normal at 60 degrees to that gets half of it. */
TEST(baking_paints_the_light_on)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(200, 100, 40, 255));
    material->fragment_lit = true;
    material->colors[MR_COLOR_AMBIENT] = material->colors[MR_COLOR_SPECULAR0] = bytes(0, 0, 0, 0);
    show_source(material, MR_SOURCE_FRAGMENT_PRIMARY);
    mr_light_set lights = {.fragment_light_count = 1};
    lights.fragment_lights[0] = (mr_light){.direction = {{0, 0, -1}}, .diffuse = {1, 1, 1, 1}};
    set.model->light_sets = &lights;
    set.model->light_set_count = 1;
    add_panel(&set, -1, 0, 1, white);
    add_panel(&set, 0, 1, 1, (mr_vertex){.normal = {{0.8660254F, 0, 0.5F}}});
    const exported file = bake_to(&set, "baked.glb");
    assert_contains(file.said, "baked-light");
    ck_assert_int_eq(file.back.model->lamp_count, 0);
    const marrow_image picture = draw(&file.back);
    assert_color_near(pixel_at(&picture, 3, 3), 200, 100, 40, 255, 1);
    assert_color_near(pixel_at(&picture, 4, 3), 100, 50, 20, 255, 1);
}

TEST(baking_needs_no_texture_for_one_color_and_calls_a_solid_blend_opaque)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(10, 120, 250, 255));
    mr_blend_over(material);
    material->depth.writes = true;
    add_sheet(&set, 0, 0, NULL);
    const exported file = bake_to(&set, "baked.glb");
    ck_assert_int_eq(file.back.model->texture_count, 0);
    ck_assert_int_eq(file.back.model->materials->pbr->alpha_mode, MR_ALPHA_OPAQUE);
    assert_color(centre_of(&file.back), 10, 120, 250, 255);
}

/* The texture's alpha is its red: 200 on the left, and 20 on the right. */
TEST_EACH(baking_makes_a_mask_of_any_alpha_test, 3)
{
    static const mr_test tests[] = {MR_TEST_GREATER, MR_TEST_LESS_EQUAL, MR_TEST_EQUAL};
    stage set = new_stage();
    mr_material *material = add_striped_paint(&set, MR_COMBINE_REPLACE, MR_SOURCE_PRIMARY);
    material->stages->alpha.operands[0] = MR_OPERAND_RED;
    material->alpha_test = (mr_alpha_test){true, tests[_i], 20.0F / 255};
    add_panel(&set, -1, 1, 1, white);
    const exported file = bake_to(&set, "baked.glb");
    ck_assert_int_eq(file.back.model->materials->pbr->alpha_mode, MR_ALPHA_MASK);
    const marrow_image picture = draw(&file.back);
    ck_assert_int_eq(mr_channel(pixel_at(&picture, 1, 3), 3), _i == 0 ? 255 : 0);
    ck_assert_int_eq(mr_channel(pixel_at(&picture, 6, 3), 3), _i == 0 ? 0 : 255);
}

/* Adding (102, 51, 0) to black is (255, 128, 0) at an alpha of 0.4. Multiplying by 0.6 is black at
 * the same alpha. */
TEST_EACH(baking_turns_other_blends_into_the_nearest_alpha_and_says_so, 2)
{
    stage set = new_stage();
    mr_material *material =
        add_paint(&set, _i ? bytes(153, 153, 153, 255) : bytes(102, 51, 0, 255));
    mr_blend_over(material);
    material->blend.rgb = _i ? (mr_blend_function){MR_FACTOR_DESTINATION_COLOR, MR_FACTOR_ZERO}
                             : (mr_blend_function){MR_FACTOR_ONE, MR_FACTOR_ONE};
    add_sheet(&set, 0, 0, NULL);
    const exported file = bake_to(&set, "baked.glb");
    const mr_pbr *pbr = file.pbr;
    assert_contains(file.said, "baked-blend");
    ck_assert_int_eq(pbr->alpha_mode, MR_ALPHA_BLEND);
    assert_color(mr_pack_color(pbr->base), _i ? 0 : 255, _i ? 0 : 128, 0, 102);
}

TEST(baking_says_that_smaller_levels_are_left_out)
{
    stage set = new_stage();
    mr_material *material = add_striped_paint(&set, MR_COMBINE_REPLACE, MR_SOURCE_PRIMARY);
    material->mappers->minify = MR_FILTER_LINEAR_MIP_LINEAR;
    marrow_image image = mr_image_of_texture(set.model->arena, set.model->textures);
    ck_assert(mr_texture_from_image(set.model->arena, &image, set.model->textures));
    add_panel(&set, -1, 1, 1, white);
    assert_contains(bake_to(&set, "baked.glb").said, "baked-levels");
}

TEST_EACH(baking_warns_of_a_blended_surface_only_if_it_writes_depth, 2)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(1, 2, 3, 100));
    mr_blend_over(material);
    material->depth.writes = _i;
    add_sheet(&set, 0, 0, NULL);
    ck_assert_int_eq(strstr(bake_to(&set, "baked.glb").said, "baked-tests") != NULL, _i);
}

TEST(baking_warns_of_a_stencil)
{
    stage set = new_stage();
    add_paint(&set, bytes(1, 2, 3, 255))->stencil.enabled = true;
    add_sheet(&set, 0, 0, NULL);
    ck_assert_int_eq(try_baking(&set, "baked.glb"), MARROW_OK);
    assert_contains(all_messages(), "baked-tests");
}

/* A sliver of 1,000 tiles, beside a panel that must not suffer for it. */
TEST(baking_bounds_its_atlas_and_says_when_that_blurs)
{
    stage set = new_stage();
    add_striped_paint(&set, MR_COMBINE_ADD, MR_SOURCE_PRIMARY);
    add_panel(&set, -1, 0, 1, (mr_vertex){.color = {0.2F, 0.4F, 0.6F, 1}});
    const mr_vertex thin[] = {{{{0, 0, 0}}, .uv = {{0, 0}}},
                              {{{1, 0, 0}}, .uv = {{1000, 0}}},
                              {{{1, 0.01F, 0}}, .uv = {{1000, 1}}}};
    add_polygon(&set, MR_WITH(MR_UV0), thin, 3);
    const exported file = bake_to(&set, "baked.glb");
    assert_contains(file.said, "baked-blur");
    ck_assert_int_le(file.back.model->textures->width, 2048);
    const marrow_image picture = draw(&file.back);
    assert_color_near(pixel_at(&picture, 0, 3), 251, 202, 193, 255, 1);
}

/* A floor of 1,000 tiles each way. Beside it is one tile, whose colour doubles to (0.4, 1.2, 0.8).
 */
static stage tiled_floor(mr_combine operation)
{
    stage set = new_stage();
    mr_material *material = add_striped_paint(&set, operation, MR_SOURCE_PRIMARY);
    if (operation == MR_COMBINE_MODULATE)
        material->stages->rgb.scale = MR_SCALE_TWO;
    add_panel(&set, -1, 0, 1000, (mr_vertex){.color = {0.4F, 0.6F, 0.2F, 1}});
    add_panel(&set, 0, 1, 1, (mr_vertex){.color = {0.2F, 0.6F, 0.4F, 1}});
    return set;
}

TEST(baking_keeps_a_far_tiled_texture_sharp_under_vertex_colors)
{
    const stage set = tiled_floor(MR_COMBINE_MODULATE);
    const exported file = bake_to(&set, "baked.glb");
    assert_contains(file.said, "baked-colors");
    ck_assert_ptr_null(strstr(file.said, "baked-blur"));
    ck_assert_int_eq(file.back.model->textures->width, 8);
    const marrow_image picture = draw(&file.back);
    assert_color_near(pixel_at(&picture, 4, 3), 80, 120, 32, 255, 3);
}

/* A sum is no product, and other formats' viewers show a texture or vertex colours. */
TEST_EACH(baking_uses_vertex_colors_only_where_they_give_the_look, 2)
{
    const stage set = tiled_floor(_i ? MR_COMBINE_MODULATE : MR_COMBINE_SUBTRACT);
    const exported file = bake_to(&set, _i ? "baked.obj" : "baked.glb");
    assert_contains(file.said, "baked-blur");
    ck_assert(!mr_has_attribute(file.back.model->shapes->vertices, MR_VERTEX_COLOR));
}

TEST(baking_refuses_too_many_triangles_at_once)
{
    stage set = new_stage();
    add_paint(&set, bytes(1, 2, 3, 255));
    mr_shape_builder builder = {set.model, 0};
    for (int at = 0; at < 3; at++)
        mr_add_vertex(&builder, &(mr_vertex){{{at == 1, at == 2, 0}}});
    for (int at = 0; at < 1000; at++)
        mr_add_triangle(&builder, 0, 1, 2);
    finish_mesh(&set, &builder);
    for (int at = 0; at < MR_MOST_CHARTS / 1000; at++)
        mr_add_mesh(set.model, 0, 0);
    ck_assert_int_ne(try_baking(&set, "baked.glb"), MARROW_OK);
    assert_contains(all_messages(), "too-much-to-bake");
    ck_assert(!exists("baked.glb"));
}

TEST_EACH(baking_is_an_error_for_an_output_that_cannot_use_it, 6)
{
    static const char *const outputs[] = {"o.cgfx", "o.cmdl", "o.bnr", "o.smdh", "o.png", "o/"};
    const outcome ran =
        run("marrow convert %s --bake -o %s", source_path("samples/windmill.cmdl"), outputs[_i]);
    ck_assert_int_eq(ran.status, 2);
    assert_contains(ran.err, "baking is for formats");
    ck_assert(!exists(outputs[_i]));
}

/* The light shines from +Z, and the face gets half of it. */
static mr_material *add_half_lit_panel(stage *set, mr_color color)
{
    mr_material *material = add_matte(set, color);
    material->colors[MR_COLOR_AMBIENT] = bytes(0, 0, 0, 0);
    set->model->light_sets = MR_NEW(set->model->arena, mr_light_set, 1);
    set->model->light_set_count = set->model->light_sets->fragment_light_count = 1;
    set->model->light_sets->fragment_lights[0] =
        (mr_light){.direction = {{0, 0, -1}}, .diffuse = {1, 1, 1, 1}};
    add_panel(set, -1, 1, 1, (mr_vertex){.normal = {{0.8660254F, 0, 0.5F}}});
    return material;
}

TEST(baking_lets_a_lit_part_fade_in)
{
    stage set = new_stage();
    mr_material *material = add_half_lit_panel(&set, bytes(200, 100, 40, 0));
    mr_blend_over(material);
    material->stages->alpha = of_two(MR_COMBINE_REPLACE, MR_SOURCE_CONSTANT, MR_SOURCE_CONSTANT);
    material->colors[material->stages->constant].a = 0;
    animate(&set, add_clip(&set, "appear"),
            (mr_clip_target){MR_ANIMATES_COLOR, 0, (int)material->stages->constant, 3}, MR_LINEAR,
            0, 1, 60);
    const exported file = bake_to(&set, "baked.glb");
    ck_assert_ptr_null(strstr(file.said, "dropped-animation"));
    ck_assert_ptr_null(strstr(file.said, "baked-clear"));
    ck_assert_int_eq(file.pbr->alpha_mode, MR_ALPHA_BLEND);
    ck_assert_float_eq(file.pbr->base.a, 0);
    assert_color_near(shown(&file, "appear", 0.6, 4, 4), 100, 50, 20, 153, 2);
    assert_color_near(shown(&file, "appear", 1.5, 4, 4), 100, 50, 20, 255, 1);
    assert_contains(bake_to(&set, "baked.dae").said, "baked-clear");
}

TEST(baking_follows_a_color_from_red_to_green)
{
    stage set = new_stage();
    add_half_lit_panel(&set, bytes(255, 0, 0, 255));
    mr_clip *clip = add_clip(&set, "go");
    animate(&set, clip, diffuse(0), MR_LINEAR, 1, 0, 120);
    animate(&set, clip, diffuse(1), MR_LINEAR, 0, 1, 120);
    const exported file = bake_to(&set, "baked.glb");
    ck_assert_ptr_null(strstr(file.said, "dropped-animation"));
    assert_color_near(mr_pack_color(file.pbr->base), 128, 0, 0, 255, 1);
    assert_color_near(shown(&file, "go", 1.5, 4, 4), 32, 96, 0, 255, 2);
}

/* After half a tile the stripes have changed places. The second has half the light on them,
 * as a vertex colour. glTF multiplies that in linear light, which takes up to 5 from dark values.
 */
TEST_EACH(baking_lets_a_texture_scroll, 2)
{
    stage set = new_stage();
    mr_material *material = add_half_lit_panel(&set, OPAQUE_WHITE);
    add_halves(&set, material, mr_rgba(200, 100, 40, 255), mr_rgba(20, 60, 240, 255), false);
    material->stages->rgb = of_two(_i ? MR_COMBINE_MODULATE : MR_COMBINE_REPLACE,
                                   MR_SOURCE_TEXTURE0, MR_SOURCE_FRAGMENT_PRIMARY);
    animate(&set, add_clip(&set, "flow"), slide_of(0), MR_LINEAR, 0, 1, 120);
    const exported file = bake_to(&set, "baked.glb");
    ck_assert_ptr_null(strstr(file.said, "dropped-animation"));
    assert_color_near(shown(&file, "flow", 0, 1, 4), 200 >> _i, 100 >> _i, 40 >> _i, 255, 5 * _i);
    assert_color_near(shown(&file, "flow", 1, 1, 4), 20 >> _i, 60 >> _i, 240 >> _i, 255, 5 * _i);
}

/* One texture slides under another, or a colour is added to a texture. */
TEST_EACH(baking_keeps_the_look_at_rest_and_warns_where_it_cannot_follow_a_clip, 2)
{
    stage set = new_stage();
    mr_material *material =
        add_striped_paint(&set, MR_COMBINE_ADD, _i ? MR_SOURCE_CONSTANT : MR_SOURCE_TEXTURE1);
    add_halves(&set, material, mr_rgba(0, 0, 0, 255), mr_rgba(9, 9, 9, 255), false);
    material->colors[material->stages->constant] = bytes(0, 0, 0, 255);
    add_panel(&set, -1, 1, 1, white);
    const mr_clip_target red = {MR_ANIMATES_COLOR, 0, (int)material->stages->constant};
    animate(&set, add_clip(&set, "change"), _i ? red : slide_of(1), MR_LINEAR, 0, 1, 120);
    const exported file = bake_to(&set, "baked.glb");
    assert_contains(file.said, "one baked picture cannot follow");
    const marrow_image picture = draw(&file.back);
    assert_color_near(pixel_at(&picture, 1, 4), 200, 100, 40, 255, 1);
}

TEST(baking_one_moment_takes_its_colors_and_loses_no_motion)
{
    stage set = new_stage();
    add_paint(&set, bytes(0, 100, 40, 255));
    add_sheet(&set, 0, 0, NULL);
    animate(&set, add_clip(&set, "blush"), diffuse(0), MR_LINEAR, 0, 1, 120);
    export_to(&set, "blush.cgfx");
    const outcome ran = run("marrow convert blush.cgfx --bake --time 0.4 -o baked.glb");
    ck_assert_int_eq(ran.status, 0);
    ck_assert_ptr_null(strstr(ran.err, "warning"));
    assert_color_near(mr_pack_color(load("baked.glb")->materials->pbr->base), 51, 100, 40, 255, 1);
}

static marrow_image front_of(const marrow_pose *pose)
{
    marrow_view *view = new_view();
    marrow_view_orbit(view, 0, 0);
    marrow_view_set_background(view, (const uint8_t[]){0x80, 0x80, 0x80});
    marrow_renderer *renderer;
    const marrow_image *picture;
    ck_assert_int_eq(marrow_renderer_new(context, pose->source, &renderer), MARROW_OK);
    ck_assert_int_eq(marrow_render(context, renderer, pose, view, &picture), MARROW_OK);
    marrow_image copy = *picture;
    copy.pixels =
        memcpy(zeroed(mr_pixel_count(picture), 4), picture->pixels, 4 * mr_pixel_count(picture));
    marrow_renderer_free(renderer);
    return copy;
}

/* Only over the pixels that are not the background in both. */
static double decibels_between(const marrow_model *a, const marrow_model *b)
{
    const marrow_image pictures[] = {front_of(pose_of(a)), front_of(pose_of(b))};
    double squares = 1e-9;
    int count = 0;
    for (size_t at = 0; at < mr_pixel_count(pictures); at++) {
        const uint32_t own = pictures[0].pixels[at], other = pictures[1].pixels[at];
        for (int k = 0; k < 3 && (own != 0xFF808080 || other != own); k++, count++)
            squares += pow(mr_channel(own, k) - mr_channel(other, k), 2);
    }
    ck_assert_int_gt(count, 1000);
    return 10 * log10(255.0 * 255 * count / squares);
}

/* The octopus has a skin, a texture, and highlights from a lookup table. */
TEST(baking_keeps_highlights_and_the_skin_and_always_gives_the_same_bytes)
{
    const char *path = source_path("samples/octopus.cmdl");
    assert_runs(run("marrow convert %s --bake -o a.glb && mkdir b && MARROW_SIMD=baseline "
                    "marrow convert %s --bake --threads 1 -o b/a.glb && cmp a.glb b/a.glb",
                    path, path));
    const marrow_model *original = load(path), *back = load("a.glb");
    ck_assert_double_ge(decibels_between(original, back), 35);
    const char *bone = original->bones[original->bone_count / 2].name;
    ck_assert_double_le(
        gap_between(points_of(bent(back, bone, 40)), points_of(bent(original, bone, 40))), 1e-4);
}

SHARED_TEST_EACH(baking_a_real_file_keeps_its_look_and_its_motion, 9)
{
    static const char *const names[] = {"cgfx/3dio.cgfx",       "cgfx/bootntr-fonzd.cgfx",
                                        "cgfx/bootntr.cgfx",    "cgfx/craftus.cgfx",
                                        "cgfx/fbi.cgfx",        "cgfx/mgba.cgfx",
                                        "cgfx/sliderpong.cgfx", "cgfx/universal-updater.cgfx",
                                        "bch/twins/fox.cgfx"};
    const marrow_model *original = load(shared_path(names[_i])),
                       *back = converted(pose_of(original), baking(), "baked.glb");
    ck_assert_double_ge(decibels_between(original, back), 30);
    ck_assert_int_eq(back->clip_count, original->clip_count);
    if (original->clip_count)
        ck_assert_double_le(gap_between(points_of(playing(back, NULL, 0.5)),
                                        points_of(playing(original, NULL, 0.5))),
                            1e-3);
}
