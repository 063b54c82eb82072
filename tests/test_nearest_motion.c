/* Clips that change the console's materials, in other formats. */
#include "nearest.h"
#include "random_scene.h"

/* glTF blends its keys in linear light, so two would give 188 half way. */
TEST(a_colour_that_changes_goes_out_as_a_pointer)
{
    stage set = new_stage();
    add_paint(&set, bytes(0, 100, 40, 255));
    add_sheet(&set, 0, 0, NULL);
    animate(&set, add_clip(&set, "blush"), diffuse(0), MR_LINEAR, 0, 1, 120);
    const exported file = export_to(&set, "out.gltf");
    ck_assert_str_eq(file.said, "");
    assert_contains(read_file("out.gltf", NULL),
                    "/materials/0/pbrMetallicRoughness/baseColorFactor");
    assert_color_near(shown(&file, "blush", 0.4, 4, 4), 51, 100, 40, 255, 1);
    assert_color_near(shown(&file, "blush", 1, 4, 4), 128, 100, 40, 255, 1);
    assert_color_near(shown(&file, "blush", 1.6, 4, 4), 204, 100, 40, 255, 1);
}

TEST(a_colour_that_steps_stays_sudden)
{
    stage set = new_stage();
    add_paint(&set, bytes(0, 100, 40, 255));
    add_sheet(&set, 0, 0, NULL);
    animate(&set, add_clip(&set, "blink"), diffuse(0), MR_STEP, 0.2F, 0.8F, 60);
    const exported file = export_to(&set, "out.glb");
    assert_color_near(shown(&file, "blink", 0.995, 4, 4), 51, 100, 40, 255, 1);
    assert_color_near(shown(&file, "blink", 1.001, 4, 4), 204, 100, 40, 255, 1);
}

TEST(a_constant_that_tints_a_texture_changes_its_factor)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, OPAQUE_WHITE);
    add_halves(&set, material, mr_rgba(200, 100, 40, 255), PURE_BLUE, false);
    material->stages->rgb = of_two(MR_COMBINE_MODULATE, MR_SOURCE_TEXTURE0, MR_SOURCE_CONSTANT);
    material->colors[material->stages->constant] = bytes(0, 255, 255, 255);
    add_sheet(&set, 0, 0, NULL);
    animate(&set, add_clip(&set, "warm"),
            (mr_clip_target){MR_ANIMATES_COLOR, 0, (int)material->stages->constant}, MR_LINEAR, 0,
            1, 60);
    const exported file = export_to(&set, "out.glb");
    ck_assert_str_eq(file.said, "");
    assert_color(mr_pack_color(file.pbr->base), 0, 255, 255, 255);
    assert_color_near(shown(&file, "warm", 1.5, 1, 4), 200, 100, 40, 255, 1);
}

TEST(an_emission_that_pulses_goes_out_as_a_pointer)
{
    stage set = new_stage();
    add_matte(&set, bytes(0, 0, 0, 255));
    add_sheet(&set, 0, MR_WITH(MR_NORMAL), &(mr_vertex){.normal = {{0, 0, 1}}});
    animate(&set, add_clip(&set, "glow"),
            (mr_clip_target){MR_ANIMATES_COLOR, 0, MR_COLOR_EMISSION, 1}, MR_LINEAR, 0, 0.8F, 120);
    const exported file = export_to(&set, "out.gltf");
    assert_contains(read_file("out.gltf", NULL), "/materials/0/emissiveFactor");
    const marrow_pose *pose = playing(file.back.model, "glow", 1);
    assert_color_near(mr_pack_color(pose->model->materials->pbr->emission) | 0xFF000000, 0, 102, 0,
                      255, 1);
}

static stage sliding_stage(void)
{
    stage set = new_stage();
    add_halves(&set, add_paint(&set, OPAQUE_WHITE), PURE_RED, PURE_BLUE, false);
    add_sheet(&set, 0, 0, NULL);
    return set;
}

/* Maya's translation moves the picture to the right: by a quarter, or two pixels, in a second. */
TEST(a_texture_that_slides_goes_out_as_a_transform)
{
    stage set = sliding_stage();
    animate(&set, add_clip(&set, "flow"), slide_of(0), MR_LINEAR, 0, 0.5F, 120);
    const exported file = export_to(&set, "out.gltf");
    ck_assert_str_eq(file.said, "");
    assert_contains(read_file("out.gltf", NULL),
                    "baseColorTexture/extensions/KHR_texture_transform/offset");
    for (int x = 0; x < 8; x++) {
        ck_assert_uint_eq(shown(&file, "flow", 0, x, 4), x < 4 ? PURE_RED : PURE_BLUE);
        ck_assert_uint_eq(shown(&file, "flow", 1, x, 4), x >= 2 && x < 6 ? PURE_RED : PURE_BLUE);
    }
}

/* It turns about its middle, so half a turn swaps the halves, and a quarter stacks them. */
TEST(a_texture_that_turns_keeps_its_centre)
{
    stage set = sliding_stage();
    animate(&set, add_clip(&set, "spin"), (mr_clip_target){MR_ANIMATES_UV_ROTATION}, MR_LINEAR, 0,
            2 * GLM_PIf, 120);
    const exported file = export_to(&set, "out.glb");
    ck_assert_str_eq(file.said, "");
    ck_assert_uint_eq(shown(&file, "spin", 1, 1, 1), PURE_BLUE);
    ck_assert_uint_eq(shown(&file, "spin", 1, 6, 6), PURE_RED);
    for (int quarter = 1; quarter < 4; quarter += 2) {
        const marrow_image truth = draw_pose(playing(set.model, "spin", quarter * 0.5), set.view);
        ck_assert_uint_ne(pixel_at(&truth, 1, 1), pixel_at(&truth, 1, 6));
        ck_assert_uint_eq(shown(&file, "spin", quarter * 0.5, 1, 1), pixel_at(&truth, 1, 1));
        ck_assert_uint_eq(shown(&file, "spin", quarter * 0.5, 1, 6), pixel_at(&truth, 1, 6));
    }
}

TEST(a_colour_that_slides_under_a_still_mask_becomes_an_emission)
{
    stage set = sliding_stage();
    mr_material *material = set.model->materials;
    add_halves(&set, material, 0xFFFFFFFF, 0, true);
    material->stages->alpha.sources[0] = MR_SOURCE_TEXTURE1;
    mr_blend_over(material);
    animate(&set, add_clip(&set, "flow"), slide_of(0), MR_LINEAR, 0, 0.5F, 60);
    const exported file = export_to(&set, "out.glb");
    ck_assert_msg(!strstr(file.said, "dropped-animation"), "%s", file.said);
    assert_contains(file.said, "becomes an emission");
    /* A lit material is tone mapped, which pales a full colour. */
    assert_color_near(shown(&file, "flow", 0, 1, 1), 255, 0, 0, 255, 40);
    assert_color_near(shown(&file, "flow", 1, 1, 1), 0, 0, 255, 255, 40);
    ck_assert_int_eq(mr_channel(shown(&file, "flow", 1, 1, 6), 3), 0);
}

TEST(a_change_that_no_factor_gives_is_warned_of)
{
    stage set = sliding_stage();
    mr_material *material = set.model->materials;
    add_halves(&set, material, 0xFF00FF00, 0xFFFFFFFF, true);
    material->stages->rgb = mr_combining(MR_COMBINE_INTERPOLATE, MR_SOURCE_TEXTURE0,
                                         MR_SOURCE_TEXTURE1, MR_SOURCE_PRIMARY);
    material->stages->rgb.operands[2] = MR_OPERAND_RED;
    animate(&set, add_clip(&set, "fade"), diffuse(0), MR_LINEAR, 1, 0, 120);
    const exported file = export_to(&set, "out.glb");
    assert_contains(file.said, "can only partly follow");
    const marrow_image at_rest = draw(&file.back);
    assert_color(pixel_at(&at_rest, 1, 1), 255, 0, 0, 255);
    assert_color(pixel_at(&at_rest, 6, 6), 0, 0, 255, 255);
}

TEST_EACH(formats_without_pointers_say_that_they_lose_a_colours_change, 2)
{
    stage set = sliding_stage();
    animate(&set, add_clip(&set, "flow"), slide_of(0), MR_LINEAR, 0, 0.5F, 120);
    assert_contains(export_to(&set, _i ? "out.dae" : "out.smd").said, "dropped-animation");
}

TEST(a_swap_of_textures_is_warned_of)
{
    stage set = sliding_stage();
    const char *other = add_flat_texture(&set, add_paint(&set, OPAQUE_WHITE), OPAQUE_WHITE)->name;
    mr_reference choices[] = {set.model->materials->mappers->texture, {.name = other, .index = 1}};
    mr_clip_channel *swap = animate(&set, add_clip(&set, "wink"),
                                    (mr_clip_target){MR_ANIMATES_TEXTURE}, MR_STEP, 0, 1, 60);
    swap->textures = choices;
    swap->texture_count = 2;
    const exported file = export_to(&set, "out.glb");
    assert_contains(file.said, "dropped-animation");
    assert_color(texel_of(&file, MR_BASE_MAP, 1, 1), 255, 0, 0, 255);
}

static stage ghost(void)
{
    stage set = new_stage();
    mr_blend_over(add_paint(&set, bytes(200, 100, 40, 0)));
    add_sheet(&set, 0, 0, NULL);
    animate(&set, add_clip(&set, "appear"), diffuse(3), MR_LINEAR, 0, 0.8F, 120);
    animate(&set, add_clip(&set, "other"), diffuse(0), MR_LINEAR, 0, 1, 120);
    return set;
}

TEST_EACH(a_part_that_is_clear_only_at_rest_does_not_vanish, 3)
{
    static const char *const outputs[] = {"out.glb", "out.dae", "out.obj"};
    const stage set = ghost();
    const exported file = export_to(&set, outputs[_i]);
    assert_contains(file.said, "clear-at-rest");
    assert_color(mr_pack_color(file.pbr->base), 200, 100, 40, 204);
}

TEST(such_a_part_still_plays_as_it_did_in_every_clip)
{
    const stage set = ghost();
    const exported file = export_to(&set, "out.glb");
    ck_assert_int_eq(mr_channel(shown(&file, "appear", 0, 4, 4), 3), 0);
    ck_assert_int_eq(mr_channel(shown(&file, "appear", 1, 4, 4), 3), 102);
    ck_assert_int_eq(mr_channel(shown(&file, "other", 1, 4, 4), 3), 0);
}

/* A copy of the clip for each of them would take some 200 MB. */
TEST(many_such_parts_need_little_memory)
{
    enum { COUNT = 1500 };
    stage set = new_stage();
    mr_clip *clip = add_clip(&set, "appear");
    for (int at = 0; at < COUNT; at++) {
        mr_material *material = add_paint(&set, bytes(200, 100, 40, 0));
        mr_blend_over(material);
        mr_clip_target *target = &animate(&set, clip, diffuse(3), MR_LINEAR, 0, 1, 2)->target;
        target->item = at;
        target->name = material->name;
    }
    clip->seconds = 2.0F / 60;
    add_sheet(&set, 0, 0, NULL);
    marrow_context_set_memory_limit(context, 64 << 20);
    ck_assert_float_eq(export_to(&set, "out.glb").back.model->materials[COUNT - 1].pbr->base.a, 1);
}

TEST(a_part_that_no_clip_shows_stays_clear)
{
    const stage set = ghost();
    set.model->clips[0] = set.model->clips[--set.model->clip_count];
    const exported file = export_to(&set, "out.glb");
    ck_assert(!strstr(file.said, "clear-at-rest"));
    ck_assert_float_eq(file.pbr->base.a, 0);
}

/* A mod finds its way back by these names, so an export may neither add to them nor change them. */
TEST_EACH(any_material_under_any_clip_goes_out_once_and_by_its_name, 12)
{
    static const char *const outputs[] = {"out.glb", "out.dae", "out.gltf", "out.obj"};
    seed_random(_i);
    const stage set = {random_small_model()};
    mr_clip *clip = add_clip(&set, "all");
    for (int color = 0; color < MR_COLOR_COUNT; color++)
        animate(&set, clip, (mr_clip_target){MR_ANIMATES_COLOR, 0, color, random_below(4)},
                MR_HERMITE, random_between(-0.2F, 1.2F), random_between(-0.2F, 1.2F), 20);
    for (mr_property motion = MR_ANIMATES_UV_SCALE; motion <= MR_ANIMATES_UV_TRANSLATION; motion++)
        animate(&set, clip, (mr_clip_target){motion, 0, random_below(MR_TEXTURE_UNITS)}, MR_LINEAR,
                0, random_between(-9, 9), 20);
    const marrow_model *back = export_to(&set, outputs[_i % 4]).back.model;
    ck_assert_int_le(back->material_count, set.model->material_count);
    for (int at = 0; at < back->material_count; at++) {
        int own = 0;
        while (own < set.model->material_count &&
               !mr_same(back->materials[at].name, set.model->materials[own].name))
            own++;
        ck_assert_int_lt(own, set.model->material_count);
    }
}

/* Its stars slide under a still mask. The cut-outs before them are hidden. */
SHARED_TEST_EACH(a_real_banner_keeps_its_mask, 3)
{
    static const char *const outputs[] = {"out.glb", "out.dae", "out.obj"};
    assert_runs(run("marrow convert %s -o %s", shared_path("cgfx/bootntr.cgfx"), outputs[_i]));
    const char *files[] = {shared_path("cgfx/bootntr.cgfx"), outputs[_i]};
    marrow_image pictures[2];
    for (int at = 0; at < 2; at++) {
        assert_runs(run("marrow render %s --eye 0,0,60 --target 0,0,0 --size 64 --hide COMMON2 "
                        "--hide COMMON3 -o %d.png",
                        files[at], at));
        pictures[at] = read_png(text_of("%d.png", at));
    }
    int unlike = 0;
    for (int at = 0; at < 64 * 64; at++)
        unlike +=
            abs(mr_channel(pictures[0].pixels[at], 3) - mr_channel(pictures[1].pixels[at], 3)) > 32;
    ck_assert_int_le(unlike, _i ? 4 : 0); /* a mask that is folded in is filtered anew */
}
