/* The physically based material. Each colour was worked out from glTF's formulas, and then put
 * through Khronos PBR Neutral and sRGB; the light before those two stands beside it. */
#include "swatch.h"

#define SURFACE(color, metallic, roughness)                                                        \
    "'pbrMetallicRoughness':{'baseColorFactor':[" color ",1],'metallicFactor':" #metallic          \
    ",'roughnessFactor':" #roughness "}"
#define EXTENDED(name, members) ",'extensions':{'KHR_materials_" name "':{" members "}}"
#define NO_REFLECTION EXTENDED("specular", "'specularFactor':0")
/* Under this, a white matte face gives 1. */
#define SUN "'type':'directional','intensity':3.14159265"

typedef struct {
    swatch square;
    int red, green, blue;
} sample;

static void assert_sample(const sample *row, const marrow_view *view, int tolerance)
{
    assert_color_near(swatch_color(row->square, view), row->red, row->green, row->blue, 255,
                      tolerance);
}

TEST(a_white_surface_in_a_white_furnace_gives_back_all_the_light)
{
    const marrow_view *view = furnace_view(0.5);
    for (int at = 0; at < 3 * 4 * 4; at++) {
        const int halves = at % 3, thirds = at / 3 % 4, angle = at / 12;
        const swatch square = {
            text_of("'pbrMetallicRoughness':{'metallicFactor':%g,'roughnessFactor':%g}",
                    halves / 2.0, thirds / 3.0),
            .tilt = 29.0 * angle};
        assert_color_near(swatch_color(square, view), 181, 181, 181, 255, 1); /* 0.5 */
    }
}

TEST(a_clear_coat_and_white_sheen_keep_the_furnace_white)
{
    const marrow_view *view = furnace_view(0.5);
    const char *layers[] = {SURFACE("1,1,1", 0, 1) EXTENDED("clearcoat", "'clearcoatFactor':1"),
                            SURFACE("1,1,1", 0, 1) EXTENDED(
                                "sheen", "'sheenColorFactor':[1,1,1],'sheenRoughnessFactor':0.6")};
    for (int at = 0; at < 4; at++)
        assert_color_near(swatch_color((swatch){layers[at % 2], .tilt = at < 2 ? 0 : 70}, view),
                          181, 181, 181, 255, 1);
}

/* These are the split sum's integrals, taken at a million points, with its further bounces. */
TEST(a_coloured_metal_reflects_the_share_that_the_integrals_give)
{
    const sample rows[] = {
        {{SURFACE("0.7,0.5,0.2", 1, 0.1)}, 212, 181, 111},             /* .700 .500 .200 */
        {{SURFACE("0.7,0.5,0.2", 1, 0.1), .tilt = 70}, 217, 191, 139}, /* .737 .562 .299 */
        {{SURFACE("0.7,0.5,0.2", 1, 0.5)}, 210, 177, 107},             /* .682 .479 .187 */
        {{SURFACE("0.7,0.5,0.2", 1, 0.5), .tilt = 60}, 209, 176, 110}, /* .676 .475 .196 */
        {{SURFACE("0.7,0.5,0.2", 1, 1)}, 167, 124, 52},                /* .425 .241 .074 */
        {{SURFACE("0.7,0.5,0.2", 1, 1), .tilt = 60}, 184, 144, 73},    /* .521 .319 .107 */
    };
    const marrow_view *view = furnace_view(1);
    for (int at = 0; at < MR_COUNT(rows); at++)
        assert_sample(&rows[at], view, 3);
}

static const sample in_sunlight[] = {
    {{SURFACE("0.5,0.25,0.125", 0, 1)}, 179, 126, 85},                      /* .49 .25 .13 */
    {{SURFACE("0.5,0.25,0.125", 0, 1), .tilt = 60}, 127, 85, 49},           /* .25 .13 .07 */
    {{SURFACE("0.5,0.25,0.125", 0, 0.5)}, 203, 162, 134},                   /* .64 .40 .28 */
    {{SURFACE("1,0.75,0.25", 1, 0.5), .tilt = 20}, 191, 166, 89},           /* .559 .419 .140 */
    {{SURFACE("1,0.75,0.25", 0.5, 0.7), .tilt = 20}, 220, 192, 110},        /* .753 .568 .197 */
    {{SURFACE("0,0,0", 0, 0.5) EXTENDED("ior", "'ior':2")}, 171, 171, 171}, /* 4 / 9 */
    {{SURFACE("0,0,0", 0, 0.5)
          EXTENDED("specular", "'specularFactor':0.5,'specularColorFactor':[8,4,2]")},
     203,
     144,
     97}, /* .64 .32 .16 */
    {{"'name':'older'" EXTENDED("pbrSpecularGlossiness",
                                "'diffuseFactor':[0.5,0.5,0.5,1],'specularFactor':[0.4,0.2,0.1],"
                                "'glossinessFactor':0.25")},
     200,
     173,
     157}, /* .616 .458 .379 */
    {{SURFACE("0.5,0.25,0.125", 0, 1)
          EXTENDED("clearcoat", "'clearcoatFactor':1,'clearcoatRoughnessFactor':0.5")},
     202,
     162,
     136}, /* .630 .400 .285 */
    {{SURFACE(
          "0,0,0", 0,
          1) ",'extensions':{'KHR_materials_specular':{'specularFactor':0},"
             "'KHR_materials_sheen':{'sheenColorFactor':[1,0.5,0.25],'sheenRoughnessFactor':0.8}}",
      .tilt = 60},
     124,
     81,
     41}, /* .237 .119 .059 */
};

TEST_EACH(sunlight_gives_what_the_formulas_do, MR_COUNT(in_sunlight))
{
    sample row = in_sunlight[_i];
    row.square.lamp = SUN;
    assert_sample(&row, lamplit_view(), 1);
}

/* The lamp is two units in front of a white matte face. */
static const struct {
    const char *lamp, *turn;
    int grey;
} lamps[] = {
    {"'type':'point','intensity':3.14159265", "", 126},            /* 1 / 4 */
    {"'type':'point','intensity':3.14159265,'range':2.5", "", 92}, /* (1 - 0.8^4) / 4 */
    {"'type':'point','intensity':3.14159265", ",'scale':[5,5,5]", 126},
    {"'type':'spot','intensity':3.14159265,'spot':{'innerConeAngle':0.2}", "", 126},
    /* At 60 degrees, half way in cosine from the axis to a cone of 90, a quarter is left. */
    {"'type':'spot','intensity':12.5663706,'spot':{'outerConeAngle':1.5707963}",
     ",'rotation':[0,0.5,0,0.8660254]", 126},
    {"'type':'spot','intensity':100,'spot':{}", ",'rotation':[0,0.5,0,0.8660254]", 0},
    {SUN, ",'rotation':[0,0.5,0,0.8660254]", 181}, /* cos 60 */
};

TEST_EACH(a_lamp_falls_off_with_distance_and_angle, MR_COUNT(lamps))
{
    marrow_view *view = lamplit_view();
    marrow_view_set_orthographic(view, 0.01);
    const swatch square = {SURFACE("1,1,1", 0, 1) NO_REFLECTION, .lamp = lamps[_i].lamp,
                           .lamp_node = text_of("'translation':[0,0,2]%s", lamps[_i].turn)};
    const int grey = lamps[_i].grey;
    assert_color_near(swatch_color(square, view), grey, grey, grey, 255, 1);
}

TEST(the_studio_stands_in_for_a_files_lamps_unless_they_are_asked_for)
{
    swatch square = {SURFACE("0.5,0.5,0.5", 0, 1)};
    const uint32_t plain = swatch_color(square, swatch_view());
    assert_no_messages();
    square.lamp = "'type':'directional','intensity':100000";
    ck_assert_uint_eq(swatch_color(square, swatch_view()), plain);
    ck_assert(find_message("unused-lights"));

    square.lamp = NULL;
    assert_color(swatch_color(square, lamplit_view()), 0, 0, 0, 255);
    ck_assert(find_message("no-lights"));
}

#define GLOWING(color, strength)                                                                   \
    {                                                                                              \
        "'emissiveFactor':[" color                                                                 \
        "]" EXTENDED("emissive_strength", "'emissiveStrength':" #strength)                         \
    }

TEST(emission_goes_through_the_neutral_tone_map)
{
    const sample rows[] = {{GLOWING("0.5,0.2,0.04", 1), 182, 115, 25},
                           {GLOWING("1,1,1", 1), 240, 240, 240},
                           {GLOWING("1,0.5,0.125", 4), 253, 209, 166},
                           {GLOWING("1,1,1", 1e30), 255, 255, 255}};
    for (int at = 0; at < MR_COUNT(rows); at++)
        assert_sample(&rows[at], lamplit_view(), 1);
    marrow_view *brighter = lamplit_view();
    marrow_view_set_exposure(brighter, 4);
    assert_sample(&(sample){GLOWING("1,0.5,0.125", 1), 253, 209, 166}, brighter, 1);
}

TEST(unlit_surfaces_and_the_background_are_not_tone_mapped)
{
    marrow_view *view = swatch_view();
    marrow_view_set_exposure(view, 3);
    marrow_view_set_orthographic(view, 4);
    marrow_view_set_background(view, (const uint8_t[]){255, 250, 3});
    marrow_image picture =
        draw_swatch((swatch){SURFACE("1,0.5,0", 0, 1) EXTENDED("unlit", "")}, view);
    assert_color(pixel_at(&picture, 4, 4), 255, 188, 0, 255);
    assert_color(pixel_at(&picture, 0, 0), 255, 250, 3, 255);
}

TEST(occlusion_dims_the_surroundings_and_leaves_lamps_alone)
{
    write_pixels("first.png", 1, 1, (const uint32_t[]){mr_rgba(128, 0, 0, 255)});
    swatch square = {SURFACE("1,1,1", 0, 1) NO_REFLECTION
                     ",'occlusionTexture':{'index':0,'strength':0.5}"};
    assert_color_near(swatch_color(square, furnace_view(0.5)), 157, 157, 157, 255, 1); /* 0.375 */
    square.lamp = SUN;
    assert_color_near(swatch_color(square, lamplit_view()), 240, 240, 240, 255, 1);
}

TEST(metalness_and_roughness_come_from_blue_and_green)
{
    write_pixels("first.png", 1, 1, (const uint32_t[]){mr_rgba(0, 128, 255, 255)});
    const sample gold = {{"'pbrMetallicRoughness':{'baseColorFactor':[1,0.75,0.25,1],"
                          "'metallicRoughnessTexture':{'index':0}}",
                          .tilt = 20, .lamp = SUN},
                         191,
                         166,
                         89};
    assert_sample(&gold, lamplit_view(), 1);
}

/* A texel of (204, 128, 230) leans 36.8 degrees along U, and (128, 204, 230) up the picture. The
 * sun stands 60 degrees to the right, or above: the cosines of 23.2, 60 and 96.8 degrees are 0.919,
 * 0.5 and below 0. */
#define FROM_RIGHT "'rotation':[0,0.5,0,0.8660254]"
#define FROM_ABOVE "'rotation':[-0.5,0,0,0.8660254]"
#define MIRRORED_U "1 1 0 1 0 0 1 0"
#define MIRRORED_V "0 0 1 0 1 1 0 1"
#define TURNED_OVER "'rotation':[0,1,0,0]"
enum { ALONG_U, UPWARD, TOWARD = 174, LEVEL = 126, AWAY = 0 }; /* of a grey of 0.5 */

static const struct {
    int texture;
    double scale;
    swatch square;
    int grey;
} bumps[] = {
    {ALONG_U, 1, {.lamp_node = FROM_RIGHT}, TOWARD},
    {ALONG_U, 0, {.lamp_node = FROM_RIGHT}, LEVEL},
    {ALONG_U, -1, {.lamp_node = FROM_RIGHT}, AWAY},
    {UPWARD, 1, {.lamp_node = FROM_ABOVE}, TOWARD},
    {ALONG_U, 1, {.lamp_node = FROM_RIGHT, .tangent = "1 0 0 1"}, TOWARD},
    {UPWARD, 1, {.lamp_node = FROM_ABOVE, .tangent = "1 0 0 1"}, TOWARD},
    {ALONG_U, 1, {.lamp_node = FROM_RIGHT, .uvs = MIRRORED_U}, AWAY},
    {UPWARD, 1, {.lamp_node = FROM_ABOVE, .uvs = MIRRORED_U}, TOWARD},
    {UPWARD, 1, {.lamp_node = FROM_ABOVE, .uvs = MIRRORED_V}, AWAY},
    {UPWARD, 1, {.lamp_node = FROM_ABOVE, .uvs = MIRRORED_U, .tangent = "-1 0 0 -1"}, TOWARD},
    {ALONG_U, 1, {.lamp_node = FROM_RIGHT, .node = "'scale':[-1,1,1]"}, AWAY},
    {UPWARD, 1, {.lamp_node = FROM_ABOVE, .node = "'scale':[-1,1,1]"}, TOWARD},
    {UPWARD,
     1,
     {.lamp_node = FROM_ABOVE, .node = "'scale':[-1,1,1]", .tangent = "1 0 0 1"},
     TOWARD},
    /* On the back, a bump is a dent. */
    {ALONG_U, 1, {.lamp_node = FROM_RIGHT, .node = TURNED_OVER}, TOWARD},
    {UPWARD, 1, {.lamp_node = FROM_ABOVE, .node = TURNED_OVER}, AWAY},
    {ALONG_U, 1, {.lamp_node = FROM_RIGHT, .node = TURNED_OVER, .tangent = "1 0 0 1"}, TOWARD},
    {UPWARD, 1, {.lamp_node = FROM_ABOVE, .node = TURNED_OVER, .tangent = "1 0 0 1"}, AWAY},
};

TEST_EACH(a_normal_map_follows_its_scale_mirrors_and_back_faces, MR_COUNT(bumps))
{
    write_pixels("first.png", 1, 1, (const uint32_t[]){mr_rgba(204, 128, 230, 255)});
    write_pixels("second.png", 1, 1, (const uint32_t[]){mr_rgba(128, 204, 230, 255)});
    swatch square = bumps[_i].square;
    square.lamp = SUN;
    square.material = text_of(SURFACE("0.5,0.5,0.5", 0, 1) NO_REFLECTION
                              ",'doubleSided':true,'normalTexture':{'index':%d,'scale':%g}",
                              bumps[_i].texture, bumps[_i].scale);
    const int grey = bumps[_i].grey;
    assert_color_near(swatch_color(square, lamplit_view()), grey, grey, grey, 255, 1);
}

TEST(a_normal_map_that_is_turned_turns_its_bumps_too)
{
    /* A quarter turn makes U rise down the square, so the bump leans away from a lamp above. */
    write_pixels("first.png", 1, 1, (const uint32_t[]){mr_rgba(204, 128, 230, 255)});
    for (int way = -1; way <= 1; way += 2) {
        const swatch square = {text_of(SURFACE("0.5,0.5,0.5", 0, 1) NO_REFLECTION
                                       ",'normalTexture':{'index':0,"
                                       "'extensions':{'KHR_texture_transform':{'rotation':%.7f}}}",
                                       way * GLM_PI_2),
                               .lamp = SUN, .lamp_node = FROM_ABOVE};
        const int grey = way > 0 ? AWAY : TOWARD;
        assert_color_near(swatch_color(square, lamplit_view()), grey, grey, grey, 255, 1);
    }
}

TEST(mirrored_halves_that_share_vertices_have_no_seam)
{
    /* The UVs fold along the diagonal. V falls upward below it, and to the right above it. */
    write_pixels("first.png", 1, 1, (const uint32_t[]){mr_rgba(128, 204, 230, 255)});
    const swatch square = {SURFACE("0.5,0.5,0.5", 0, 1) NO_REFLECTION
                           ",'normalTexture':{'index':0}",
                           .uvs = "0 1 1 1 1 0 1 1", .lamp = SUN, .lamp_node = FROM_ABOVE};
    const marrow_image picture = draw_swatch(square, lamplit_view());
    for (int at = 1; at < 7; at++) {
        assert_color_near(pixel_at(&picture, at, 8 - at), TOWARD, TOWARD, TOWARD, 255, 1);
        assert_color_near(pixel_at(&picture, at, 6 - at), 111, 111, 111, 255, 1); /* 0.8 * 0.5 */
    }
}

TEST(a_gltf_without_tangents_is_written_without_them)
{
    write_pixels("first.png", 1, 1, (const uint32_t[]){mr_rgba(204, 128, 230, 255)});
    for (int has_own = 0; has_own < 2; has_own++) {
        const swatch square = {"'normalTexture':{'index':0}",
                               .tangent = has_own ? "1 0 0 1" : NULL};
        const char *path = text_of("out%d.gltf", has_own);
        converted(pose_of(load_swatch(square)), NULL, path);
        ck_assert_int_eq(strstr(read_file(path, NULL), "TANGENT") != NULL, has_own);
    }
}

#define UNLIT_MAP "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}" EXTENDED("unlit", "")

TEST(every_byte_of_a_colour_map_comes_back_from_linear_light)
{
    uint32_t pixels[256];
    for (unsigned at = 0; at < 256; at++)
        pixels[at] = mr_rgba(at, 255 - at, at * 7 % 256, 255);
    write_pixels("first.png", 16, 16, pixels);
    marrow_view *view = swatch_view();
    marrow_view_set_size(view, 16, 16);
    ck_assert_mem_eq(draw_swatch((swatch){UNLIT_MAP}, view).pixels, pixels, sizeof pixels);
}

/* The tone map leaves a dim colour of one channel as it is. */
TEST(lone_texels_in_a_black_map_of_glow_show)
{
    uint32_t pixels[256];
    for (unsigned at = 0; at < 256; at++)
        pixels[at] = 0xFF000000 | (at % 37 == 0 ? (1 + at / 2) << at % 3 * 8 : 0);
    write_pixels("first.png", 16, 16, pixels);
    marrow_view *view = lamplit_view();
    marrow_view_set_size(view, 16, 16);
    const swatch glowing = {"'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0}"};
    ck_assert_mem_eq(draw_swatch(glowing, view).pixels, pixels, sizeof pixels);
}

/* Stripes two texels wide are black and white in the second level, and grey in the third. Half way
 * between those they have a quarter and three quarters of the light. */
TEST(a_map_is_blended_between_two_levels)
{
    uint32_t stripes[256];
    for (int at = 0; at < MR_COUNT(stripes); at++)
        stripes[at] = at / 2 % 2 ? 0xFFFFFFFF : 0xFF000000;
    write_pixels("first.png", 16, 16, stripes);
    const marrow_image picture =
        draw_swatch((swatch){UNLIT_MAP, .uvs = "0 1.4142 1 1.4142 1 0 0 0"}, swatch_view());
    assert_color_near(pixel_at(&picture, 2, 3), 137, 137, 137, 255, 2);
    assert_color_near(pixel_at(&picture, 3, 3), 225, 225, 225, 255, 2);
}

TEST(half_way_from_black_to_white_is_188)
{
    uint32_t checks[64 * 64];
    for (int at = 0; at < MR_COUNT(checks); at++)
        checks[at] = (at + at / 64) % 2 ? 0xFFFFFFFF : 0xFF000000;
    write_pixels("first.png", 64, 64, checks);
    assert_color_near(swatch_color((swatch){UNLIT_MAP}, swatch_view()), 188, 188, 188, 255, 1);
    write_pixels("first.png", 2, 1, checks);
    assert_color_near(
        swatch_color((swatch){UNLIT_MAP, .uvs = repeated("0.5 .5 ", 4)}, swatch_view()), 188, 188,
        188, 255, 1);
}

TEST_EACH(lines_and_points_without_normals_show_their_colour_and_glow_unlit, 2)
{
    const marrow_model *model =
        load_gltf(text_of("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'mode':%d,'material':0,"
                          "'attributes':{'POSITION':0}}]}],'materials':[{" SURFACE(
                              "0.5,0,0", 1, 0) ",'emissiveFactor':[0,0.2,0]}]",
                          _i),
                  (const char *[]){"VEC3 0.125 -0.125 0 -1 -0.125 0", NULL});
    const marrow_image picture = draw_pose(pose_of(model), lamplit_view());
    assert_color_near(pixel_at(&picture, 3, 4), 188, 124, 0, 255, 1);
}
