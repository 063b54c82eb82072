/* Gloss, metal, glass, occlusion and two-sided surfaces, as the console gets them. */
#include "image/picture.h"
#include "looks.h"

static int sum_of(uint32_t pixel)
{
    return mr_channel(pixel, 0) + mr_channel(pixel, 1) + mr_channel(pixel, 2);
}

static int brightest(const marrow_image *picture, int left, int right)
{
    int most = 0;
    for (int y = 0; y < picture->height; y++)
        for (int x = left; x < right; x++)
            most = MR_MAX(most, sum_of(pixel_at(picture, x, y)));
    return most;
}

static marrow_model *square_for_console(const char *materials)
{
    write_square(materials, "", "", NULL);
    return converted(pose_of(load("source.gltf")), NULL, "out.cgfx");
}

static char *messages_for(const char *materials)
{
    write_square(materials, "", "", NULL);
    return to_console("source.gltf");
}

static size_t triangles_in(const marrow_model *model)
{
    size_t count = 0;
    for (int shape = 0; shape < model->shape_count; shape++)
        for (int set = 0; set < model->shapes[shape].set_count; set++)
            count += mr_count_triangles(&model->shapes[shape].sets[set]);
    return count;
}

TEST(gloss_has_a_highlight)
{
    ck_assert(!strstr(to_banner(source_path("tests/fixtures/look/gloss.glb")), "dropped-finish"));
    const marrow_image picture = picture_of("out.cgfx --view front --size 300x100");
    ck_assert_int_gt(brightest(&picture, 100, 200), brightest(&picture, 200, 300) + 60);
    ck_assert_int_gt(brightest(&picture, 0, 100), brightest(&picture, 100, 200));
}

TEST(glass_has_no_seam)
{
    to_banner(source_path("tests/fixtures/look/glass.glb"));
    const marrow_image picture = picture_of("out.cgfx --view banner --background 000000");
    for (int x = 185; x < 214; x++)
        ck_assert_int_le(
            largest_difference(pixel_at(&picture, x, 120), pixel_at(&picture, x + 1, 120)), 6);
    ck_assert_int_gt(mr_channel(pixel_at(&picture, 200, 120), 2), 100);
}

static const char *const matte_materials[] = {
    "{}", /* which is metal, but as rough as can be */
    "{'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.8}}",
    ("{'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.1},'extensions':{'KHR_"
     "materials_specular':{'specularFactor':0}}}"),
    "{'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0}}}",
};

TEST_EACH(what_has_no_highlight_to_see_is_written_as_plain_paint, MR_COUNT(matte_materials))
{
    const marrow_model *model = square_for_console("{'pbrMetallicRoughness':{" PAINT "}}");
    ck_assert(model->table_set_count == 0 && model->texture_count == 0);
    ck_assert(!mr_material_reads(model->materials, MR_SOURCE_FRAGMENT_SECONDARY));
    assert_runs(run("mv out.cgfx paint.cgfx"));

    ck_assert_str_eq(messages_for(matte_materials[_i]), "");
    assert_runs(run("cmp out.cgfx paint.cgfx"));
}

/* Blinn's exponent of 198 is a roughness of 0.32, and the nearest table is for 0.3. */
TEST_EACH(a_phong_highlight_becomes_a_table, 3)
{
    write_text("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n");
    write_text("m.mtl", "newmtl m\nKd 0.5 0.5 0.5\nKs 1 0 0\nNs 198\n");
    const char *path = (const char *[]){"out/m.cgfx", "out/m.cmdl", "out/m.cmat"}[_i];
    const marrow_model *model = converted(pose_of(load("m.obj")), NULL, path);
    ck_assert(!find_message("dropped-finish"));
    const mr_material *material = model->materials;
    const mr_lookup *lookup = &material->lighting.lookups[MR_LOOKUP_DISTRIBUTION0];
    ck_assert(mr_lookup_is_active(&material->lighting, MR_LOOKUP_DISTRIBUTION0) &&
              mr_lookup_is_active(&material->lighting, MR_LOOKUP_FRESNEL));
    ck_assert_str_eq(lookup->table_name, "highlight_30");
    ck_assert_int_eq(lookup->input, MR_COS_NORMAL_HALF);
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(mr_lookup_table(model, lookup), values);
    ck_assert(values[MR_TABLE_ENTRIES] > 0.99F && values[221] < 0.02F); /* 30 degrees away */
    ck_assert(material->colors[MR_COLOR_SPECULAR0].r > 0.3F &&
              material->colors[MR_COLOR_SPECULAR0].g < 0.05F);
    assert_runs(run("marrow convert m.obj -o alone.clts && grep -q highlight_30 alone.clts"));
}

TEST(metals_share_their_map_and_their_tables)
{
    const marrow_model *model = square_for_console(
        "{'pbrMetallicRoughness':{" GOLD "}},{'pbrMetallicRoughness':{'roughnessFactor':0.21}}");
    ck_assert(model->texture_count == 1 && model->table_sets->table_count == 1);
    ck_assert_uint_lt(mr_texture_bytes(model->textures), 11000);
    for (int at = 0; at < 2; at++)
        ck_assert_int_eq(model->materials[at].coordinators->mapping, MR_MAP_SPHERE);
}

/* The upper half of a ball reflects the sky, and the lower the ground. */
TEST(a_gold_ball_looks_as_it_does_in_the_studio)
{
    marrow_model *model = load(source_path("tests/fixtures/look/gloss.glb"));
    mr_pbr gold = mr_default_pbr();
    gold.base = (mr_color){1, 0.89F, 0.61F, 1};
    gold.metallic = 1;
    gold.roughness = 0.2F;
    for (int at = 0; at < model->material_count; at++) {
        model->materials[at].pbr = &gold;
        mr_reapply_pbr(&gold, &model->materials[at]);
    }
    converted(pose_of(model), NULL, "gold.glb");
    const marrow_image studio = picture_of("gold.glb " FLAT_VIEW),
                       console = picture_of("gold.glb --shading console " FLAT_VIEW);
    for (int y = 16; y <= 48; y += 32)
        ck_assert_int_le(largest_difference(pixel_at(&studio, 36, y), pixel_at(&console, 36, y)),
                         20);
    ck_assert_int_gt(sum_of(pixel_at(&console, 36, 24)), sum_of(pixel_at(&console, 36, 40)) + 100);
}

#define HALF_METAL                                                                                 \
    "'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':"  \
    "1}}"
#define BUMPS ",'normalTexture':{'index':2}"
#define GLOW ",'emissiveFactor':[0.001,0,0],'emissiveTexture':{'index':0}"

static void save_half_metal(void)
{
    save_halves("a.png", mr_rgba(200, 200, 200, 255), mr_rgba(200, 200, 200, 255));
    save_halves("b.png", mr_rgba(255, 51, 255, 255), mr_rgba(255, 255, 0, 255));
    save_halves("c.png", mr_rgba(128, 128, 255, 255), mr_rgba(128, 128, 255, 255));
}

/* With a unit for a mask; with the mask in the base's alpha; and with no unit for a reflection. */
TEST_EACH(metal_and_paint_in_one_texture_each_stay_what_they_are, 3)
{
    const char *others = (const char *[]){"", BUMPS, BUMPS GLOW}[_i], *view = "--eye 0,6,8";
    save_half_metal();
    uint32_t alone[2];
    for (int at = 0; at < 2; at++) {
        messages_for(text_of("{'pbrMetallicRoughness':{'baseColorTexture':{'index':0},%s}%s}",
                             at ? PAINT : "'roughnessFactor':0.2", others));
        alone[at] = seen_at(16 + 32 * at, 32, view);
    }
    messages_for(text_of("{" HALF_METAL "%s}", others));
    ck_assert_int_gt(largest_difference(alone[0], alone[1]), 24);
    for (int at = 0; at < 2; at++)
        ck_assert_int_le(largest_difference(seen_at(16 + 32 * at, 32, view), alone[at]), 8);
}

TEST(a_map_without_room_counts_as_its_mean_and_that_is_said)
{
    save_half_metal();
    ck_assert(!strstr(messages_for("{" HALF_METAL "}"), "averaged-finish"));
    assert_contains(messages_for("{" HALF_METAL BUMPS GLOW ",'alphaMode':'MASK'}"),
                    "[averaged-finish]");
    ck_assert_float_eq_tol(load("out.cgfx")->materials->colors[MR_COLOR_CONSTANT2].r, 0.5F, 0.05F);
}

TEST(a_specular_colour_makes_metal_of_a_black_diffuse_one)
{
    save_halves("b.png", PURE_RED, PURE_BLUE);
    messages_for("{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,0,0,1],"
                 "'glossinessFactor':0.7,'specularGlossinessTexture':{'index':1}}}}");
    ck_assert_int_gt(mr_channel(seen_at(16, 32, ""), 0), mr_channel(seen_at(16, 32, ""), 2) + 120);
    ck_assert_int_gt(mr_channel(seen_at(48, 32, ""), 2), mr_channel(seen_at(48, 32, ""), 0) + 120);
}

static const char *const occluded[][2] = {
    {"'occlusionTexture':{'index':1}", "a_baked"},
    {"'occlusionTexture':{'index':1,'texCoord':1}", "b_baked_occlusion"},
    {"'occlusionTexture':{'index':1,'texCoord':1}" BUMPS GLOW, "[coarse-occlusion]"},
};

/* A light of 55 in 255 is displayed as a half. */
TEST_EACH(occlusion_is_baked_in, MR_COUNT(occluded))
{
    save_halves("b.png", mr_rgba(55, 0, 0, 255), PURE_RED);
    save_halves("c.png", mr_rgba(128, 128, 255, 255), mr_rgba(128, 128, 255, 255));
    const char *said =
        messages_for(text_of("{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},%s},"
                             "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}",
                             occluded[_i][0]));
    assert_contains(said, occluded[_i][1]);
    ck_assert(!strstr(said, "dropped-finish"));
    const int dark = _i ? 63 : 0;
    ck_assert_int_le(
        abs(2 * mr_channel(seen_at(dark, 32, ""), 1) - mr_channel(seen_at(63 - dark, 32, ""), 1)),
        10);
    const marrow_model *model = load("out.cgfx");
    const marrow_image shared = mr_image_of_texture(
        model->arena, &model->textures[model->materials[1].mappers->texture.index]);
    ck_assert_uint_eq(*shared.pixels, UINT32_MAX);
}

static const char *const glasses[] = {
    "{'pbrMetallicRoughness':{" PAINT
    ",'roughnessFactor':0.1},'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}",
    "{'pbrMetallicRoughness':{" PAINT
    ",'roughnessFactor':0.1,'baseColorFactor':[1,1,1,0.1]},'alphaMode':'BLEND'}",
};

/* The default key light goes with the camera, and is mirrored to this eye. */
#define IN_THE_HIGHLIGHT "--eye 2.2,-2.6,9.4"

TEST_EACH(glass_is_clear_but_for_its_highlight, MR_COUNT(glasses))
{
    ck_assert_str_eq(messages_for(glasses[_i]), "");
    const uint32_t clear = seen_at(32, 32, "--background 0000ff");
    ck_assert(mr_channel(clear, 0) > 5 && mr_channel(clear, 0) < 50 && mr_channel(clear, 2) > 230);
    ck_assert_int_gt(mr_channel(seen_at(32, 32, IN_THE_HIGHLIGHT), 0), 170);
}

TEST(no_highlight_fills_a_gap_in_a_blended_texture)
{
    save_halves("a.png", 0, UINT32_MAX);
    messages_for("{'pbrMetallicRoughness':{" PAINT
                 ",'roughnessFactor':0.1,'baseColorTexture':{'index':0}},'alphaMode':'BLEND'}");
    assert_color(seen_at(20, 32, IN_THE_HIGHLIGHT), 0, 0, 0, 255);
}

TEST(a_map_of_transmission_leaves_the_frame_of_a_window_solid)
{
    save_halves("b.png", PURE_RED, PURE_BLUE);
    messages_for(replaced(glasses[0], "'transmissionFactor':1",
                          "'transmissionFactor':1,'transmissionTexture':{'index':1}"));
    ck_assert_int_lt(sum_of(seen_at(16, 32, "")), 150);
    ck_assert_uint_eq(seen_at(48, 32, ""), seen_at(48, 32, "--background ff00ff"));
}

TEST(a_coat_shines_on_matte_paint)
{
    const char *paint =
        "{'pbrMetallicRoughness':{" PAINT ",'baseColorFactor':[0.5,0,0,1]},'extensions':{'KHR_"
        "materials_clearcoat':{'clearcoatFactor':1}}}";
    ck_assert_str_eq(messages_for(paint), "");
    ck_assert_int_gt(mr_channel(seen_at(32, 32, IN_THE_HIGHLIGHT), 1), 150);
    ck_assert_int_lt(mr_channel(seen_at(32, 32, ""), 1), 10);
}

TEST(a_sheen_colours_what_is_seen_edge_on)
{
    messages_for("{'pbrMetallicRoughness':{" PAINT
                 ",'baseColorFactor':[0,0,0,1]},'extensions':{'KHR_materials_sheen':{'"
                 "sheenColorFactor':[0,1,0],'sheenRoughnessFactor':0.3}}}");
    const uint32_t edge = seen_at(32, 32, "--eye 10,0,2");
    ck_assert(mr_channel(edge, 1) > 80 && mr_channel(edge, 0) < 40);
    ck_assert_int_lt(mr_channel(seen_at(32, 32, ""), 1), 20);
}

/* Four times 0.05 is displayed as 124. */
TEST(an_emission_has_its_strength)
{
    ck_assert_str_eq(
        messages_for(
            "{'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]},'emissiveFactor':[0.05,0,0],"
            "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}}}"),
        "");
    assert_color_near(seen_at(32, 32, ""), 124, 0, 0, 255, 1);
}

TEST(a_normal_map_has_its_scale)
{
    save_halves("c.png", mr_rgba(218, 128, 218, 255), mr_rgba(37, 128, 218, 255));
    messages_for("{'normalTexture':{'index':2}}");
    const uint32_t left = seen_at(16, 32, "");
    ck_assert_int_gt(largest_difference(left, seen_at(48, 32, "")), 20);
    messages_for("{'normalTexture':{'index':2,'scale':-1}}");
    ck_assert_int_le(largest_difference(left, seen_at(48, 32, "")), 4);
}

/* Each bit turns on one thing that needs a unit or a stage. */
TEST_EACH(every_mixture_of_parts_is_within_the_hardware, 128)
{
    save_half_metal();
    const marrow_model *model = square_for_console(text_of(
        "{'name':'%s','pbrMetallicRoughness':{%s'metallicRoughnessTexture':{'index':1}}%s%s%s%s%s}",
        _i & 1 ? "painted" : "plain", _i & 2 ? "'baseColorTexture':{'index':0}," : "",
        _i & 4 ? BUMPS : "", _i & 8 ? GLOW : "",
        _i & 16 ? ",'occlusionTexture':{'index':1,'texCoord':1}" : "",
        _i & 32 ? ",'alphaMode':'BLEND'" : "",
        _i & 64 ? ",'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}" : ""));
    const mr_material *material = model->materials;
    ck_assert(mr_material_reads(material, MR_SOURCE_FRAGMENT_SECONDARY));
    ck_assert_int_eq(mr_has_emission_stage(material), (_i & 8) != 0);
    ck_assert(!mr_stage_reads(material->stages, MR_SOURCE_PREVIOUS));
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        ck_assert_int_eq(mr_material_reads(material, MR_SOURCE_TEXTURE0 + (mr_source)unit) ||
                             (_i & 4 && material->lighting.bump_unit == unit),
                         unit < material->mapper_count);
    assert_runs(run("marrow validate out.cgfx 2>&1 | grep -q '0 errors, 0 warnings'"));
}

/* ---- Two sides ---- */

TEST(a_two_sided_sheet_is_lit_on_both_sides)
{
    ck_assert_str_eq(messages_for("{'doubleSided':true}"), "");
    ck_assert_int_gt(sum_of(seen_at(32, 32, "")), 600);
    ck_assert_uint_eq(seen_at(32, 32, "--eye 0,0,-10"), seen_at(32, 32, ""));
}

TEST(a_normal_map_on_a_back_is_warned_of)
{
    write_square("{'doubleSided':true" BUMPS "}", "", "", NULL);
    assert_contains(to_console("source.gltf"), "[dropped-handedness]");
    write_square("{'doubleSided':false" BUMPS "}", "", "", NULL);
    ck_assert(!strstr(to_console("source.gltf"), "[dropped-handedness]"));
}

static const struct {
    const char *base, *sides, *material;
    size_t triangles;
} pyramids[] = {
    {"0 2 1", "0 1 3  1 2 3  2 0 3", "", 4},
    {"0 1 2", "0 3 1  1 3 2  2 3 0", "", 8}, /* inside out */
    {"0 2 1", "0 1 3  1 2 3", "", 6},
    {"0 2 1", "0 1 3  1 2 3  2 0 3", ",'alphaMode':'MASK'", 8},
};

TEST_EACH(only_backs_that_can_be_seen_get_faces, MR_COUNT(pyramids))
{
    const marrow_model *model =
        load_gltf(text_of("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':"
                          "0},'indices':1,'material':0},"
                          "{'attributes':{'POSITION':0},'indices':2,'material':1}]}],"
                          "'materials':[{'doubleSided':true},{'doubleSided':true%s}]",
                          pyramids[_i].material),
                  (const char *[]){"VEC3 0 0 0  1 0 0  0 1 0  0 0 1",
                                   text_of("uSCALAR %s", pyramids[_i].base),
                                   text_of("uSCALAR %s", pyramids[_i].sides), NULL});
    ck_assert_uint_eq(triangles_in(converted(pose_of(model), NULL, "out.cgfx")),
                      pyramids[_i].triangles);
}

TEST(a_banner_without_room_for_backs_goes_without_and_warns)
{
    write_text("many.lua", "local points = {} for at = 1, 3600 do "
                           "points[at] = {math.cos(at / 573) * (2 + at % 2 / 9), math.sin(at / "
                           "573) * (2 + at % 2 / 9)} end "
                           "world:polygon(points):translate{0, 0, 1}:polygon(points)");
    assert_contains(to_banner("many.lua"), "[one-sided-light]");
    ck_assert_uint_eq(triangles_in(load("out.cgfx")), 2 * 3598);
}

/* ---- And back ---- */

TEST_EACH(gold_comes_back_as_gold, 4)
{
    write_square(_i & 2 ? "{'name':'painted','pbrMetallicRoughness':{" GOLD "}}"
                        : "{'pbrMetallicRoughness':{" GOLD "}}",
                 "", "", NULL);
    const marrow_model *console =
        converted(pose_of(load("source.gltf")), NULL, _i & 1 ? "m.cmdl" : "m.cgfx");
    const mr_pbr *pbr = converted(pose_of(console), NULL, "back.glb")->materials->pbr;
    ck_assert(pbr->metallic == 1 && !pbr->unlit && !pbr->maps[MR_BASE_MAP].present);
    ck_assert_int_eq(pbr->vertex_colors, (_i & 2) != 0);
    ck_assert_float_eq_tol(pbr->roughness, 0.2F, 0.01F);
    assert_color_near(mr_pack_color(pbr->base), 255, 227, 157, 255, 1);
    assert_color(mr_pack_color(pbr->emission) | 0xFF000000, 0, 0, 0, 255);
}

TEST_EACH(a_textured_finish_comes_back_with_its_colours, 3)
{
    save_half_metal();
    const marrow_model *model =
        converted(pose_of(square_for_console(
                      text_of("{" HALF_METAL "%s}", (const char *[]){"", BUMPS, BUMPS GLOW}[_i]))),
                  NULL, "back.glb");
    const mr_pbr *pbr = model->materials->pbr;
    const marrow_image base = mr_image_of_texture(
                           model->arena,
                           &model->textures[pbr->maps[MR_BASE_MAP].mapper.texture.index]),
                       metal = mr_image_of_texture(
                           model->arena,
                           &model->textures[pbr->maps[MR_METALNESS_MAP].mapper.texture.index]);
    assert_color_near(*base.pixels | 0xFF000000, 200, 200, 200, 255, 5);
    assert_color(mr_pack_color(pbr->base), 255, 255, 255, 255);
    ck_assert(mr_channel(pixel_at(&metal, 2, 2), 2) > 230 &&
              mr_channel(pixel_at(&metal, 12, 2), 2) < 25);
}

TEST_EACH(glass_comes_back_clear, MR_COUNT(glasses))
{
    const mr_pbr *pbr =
        converted(pose_of(square_for_console(glasses[_i])), NULL, "back.glb")->materials->pbr;
    ck_assert(pbr->alpha_mode == MR_ALPHA_BLEND && pbr->base.a > 0.05F && pbr->base.a < 0.2F);
    ck_assert(pbr->base.r == 1 && pbr->metallic == 0 && pbr->roughness < 0.15F);
}
