/* Blending, cut-outs and glass, in the materials of modelling programs. */
#include "swatch.h"

#define UNLIT(surface, rest)                                                                       \
    "'pbrMetallicRoughness':{" surface "},'extensions':{'KHR_materials_unlit':{}}" rest
#define MAPPED "'baseColorTexture':{'index':0}"
#define GLASS(color, volume)                                                                       \
    "'pbrMetallicRoughness':{'baseColorFactor':[" color ",1],'metallicFactor':0,"                  \
    "'roughnessFactor':0},'extensions':{'KHR_materials_specular':{'specularFactor':0},"            \
    "'KHR_materials_transmission':{'transmissionFactor':1},'KHR_materials_volume':{" volume "}}"
#define GREY_WALL UNLIT("'baseColorFactor':[0.8,0.8,0.8,1]", "")

/* One mesh of half-clear squares, from the indices of their triangles. Vertices 0 to 3 are red, and
 * 4 to 7 are blue. */
static marrow_image draw_two_squares(const char *indices, const char *positions, int samples)
{
    marrow_view *view = swatch_view();
    marrow_view_set_samples(view, samples);
    marrow_view_set_background(view, (const uint8_t[]){0, 0, 0});
    const marrow_model *model = load_gltf(
        "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'indices':0,'material':0,'attributes':"
        "{'POSITION':1,'COLOR_0':2}}]}],'materials':[{" UNLIT("", ",'alphaMode':'BLEND'") "}]",
        (const char *[]){indices, positions,
                         text_of("VEC4 %s%s", repeated("1 0 0 .5 ", 4), repeated("0 0 1 .5 ", 4)),
                         NULL});
    return draw_pose(pose_of(model), view);
}

TEST_EACH(the_nearer_of_two_blended_surfaces_is_on_top_where_they_cross, 4)
{
    marrow_image picture = draw_two_squares(
        _i % 2 ? "uSCALAR 0 1 2 0 2 3 4 5 6 4 6 7" : "uSCALAR 4 5 6 4 6 7 0 1 2 0 2 3",
        "VEC3 -1 -1 1 1 -1 -1 1 1 -1 -1 1 1 -1 -1 -1 1 -1 1 1 1 1 -1 1 -1", _i / 2 ? 4 : 1);
    for (int row = 0; row < 8; row++) {
        assert_color_near(pixel_at(&picture, 1, row), 128, 0, 64, 255, 1);
        assert_color_near(pixel_at(&picture, 6, row), 64, 0, 128, 255, 1);
    }
}

/* Columns of opaque red, and of clear texels that hide green. */
static void write_stripes(int side)
{
    uint32_t *pixels = zeroed((size_t)side * (size_t)side, sizeof *pixels);
    for (int at = 0; at < side * side; at++)
        pixels[at] = at % 2 ? mr_rgba(0, 255, 0, 0) : PURE_RED;
    write_pixels("first.png", side, side, pixels);
}

TEST_EACH(nothing_shows_of_the_colour_under_clear_texels, 2)
{
    write_stripes(_i ? 64 : 2);
    const swatch square = {UNLIT(MAPPED, ",'alphaMode':'BLEND'"),
                           .uvs = _i ? NULL : repeated(".5 .5 ", 4)};
    assert_color_near(swatch_color(square, swatch_view()), 255, 0, 0, 128, 2);
}

TEST(an_opaque_material_ignores_alpha_in_its_smaller_levels)
{
    write_stripes(64);
    assert_color_near(swatch_color((swatch){UNLIT(MAPPED, "")}, swatch_view()), 188, 188, 0, 255,
                      1);
}

TEST(a_cut_outs_edge_is_smoothed_by_four_samples)
{
    /* Alpha passes the cutoff in the middle of the square, which is the middle of a pixel. */
    write_stripes(2);
    marrow_view *view = swatch_view();
    marrow_view_set_size(view, 9, 9);
    marrow_view_set_samples(view, 4);
    marrow_image picture = draw_swatch((swatch){UNLIT(MAPPED, ",'alphaMode':'MASK'")}, view);
    assert_color(pixel_at(&picture, 3, 4), 255, 0, 0, 255);
    assert_color_near(pixel_at(&picture, 4, 4), 255, 0, 0, 128, 1);
    ck_assert_int_eq(mr_channel(pixel_at(&picture, 5, 4), 3), 0);
}

TEST(glass_tints_what_is_behind_it)
{
    const swatch pane = {GLASS("1,0.5,0.25", ""), .backdrop = GREY_WALL};
    assert_color_near(swatch_color(pane, lamplit_view()), 226, 162, 111, 255, 2); /* .8 .4 .2 */
}

TEST(a_solid_absorbs_over_its_thickness_times_its_scale)
{
    const swatch block = {GLASS("1,1,1", "'thicknessFactor':0.5,'attenuationDistance':0.5,"
                                         "'attenuationColor':[1,0.5,0.25]"),
                          "'scale':[2,2,2]", .backdrop = GREY_WALL};
    assert_color_near(swatch_color(block, lamplit_view()), 227, 113, 34, 255, 2); /* .8 .2 .05 */
}

TEST(a_solid_bends_the_view_and_a_thin_wall_does_not)
{
    /* At 45 degrees and an index of 1.5 the ray turns by 16.9, so 2.58 units take it 0.75 to the
     * left: three pixels. The wall is red left of the middle, and blue to the right. */
    uint32_t halves[256];
    for (int at = 0; at < MR_COUNT(halves); at++)
        halves[at] = at < 128 ? PURE_RED : PURE_BLUE;
    write_pixels("first.png", 256, 1, halves);
    for (int is_solid = 0; is_solid < 2; is_solid++) {
        const swatch pane = {is_solid ? GLASS("1,1,1", "'thicknessFactor':2.58")
                                      : GLASS("1,1,1", ""),
                             .tilt = 45, .backdrop = UNLIT(MAPPED, "")};
        marrow_image picture = draw_swatch(pane, lamplit_view());
        for (int column = 0; column < 8; column++) {
            uint32_t seen = pixel_at(&picture, column, 4);
            ck_assert_int_eq(mr_channel(seen, 0) > mr_channel(seen, 2),
                             column < (is_solid ? 7 : 4));
        }
    }
}

TEST(glass_lets_a_transparent_background_through)
{
    const int alpha = mr_channel(swatch_color((swatch){GLASS("1,1,1", "")}, lamplit_view()), 3);
    ck_assert_int_gt(alpha, 0);
    ck_assert_int_lt(alpha, 128);
    assert_color(swatch_color((swatch){GLASS("0,0,0", "")}, lamplit_view()), 0, 0, 0, 255);
}

TEST_EACH(what_is_blended_counts_once_before_glass_or_behind_it, 4)
{
    /* The swatch is half-clear red over a black background, and the glass is at z = -4. */
    marrow_view *view = lamplit_view();
    marrow_view_set_background(view, (const uint8_t[]){0, 0, 0});
    marrow_view_set_samples(view, _i / 2 ? 4 : 1);
    const swatch veil = {UNLIT("'baseColorFactor':[0.6,0,0,0.5]", ",'alphaMode':'BLEND'"),
                         _i % 2 ? "'translation':[0,0,-5]" : NULL, .backdrop = GLASS("1,1,1", "")};
    assert_color_near(swatch_color(veil, view), 102, 0, 0, 255, _i % 2 ? 8 : 1);
}

TEST(a_bright_light_keeps_its_hue_behind_glass)
{
    /* The tone map takes 20, 6, 2 to 0.997, 0.818, 0.766. */
    const swatch pane = {GLASS("1,1,1", ""),
                         .backdrop = "'emissiveFactor':[1,0.3,0.1],'extensions':{"
                                     "'KHR_materials_emissive_strength':{'emissiveStrength':20}}"};
    assert_color_near(swatch_color(pane, lamplit_view()), 255, 233, 227, 255, 3);
}
