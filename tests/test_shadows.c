#include "render/shadow.h"
#include "swatch.h"

enum { SIDE = 64 };

/* A roof from -1 to 1 at y = 2, a floor from -8 to 8 or a tiny one far off at y = 0, and a sun that
 * stands 45 degrees toward -X. So the shadow lies from x = 1 to 3. The roof's clip lifts all by 1.
 */
static marrow_model *load_yard(bool has_floor, const char *roof)
{
    return load_gltf(
        text_of("'scenes':[{'nodes':[0,1,2]}],'nodes':[{'mesh':0,'translation':[0,2,0]},"
                "{'mesh':1,%s},{'rotation':[-0.2705981,-0.6532815,-0.2705981,0.6532815],"
                "'extensions':{'KHR_lights_punctual':{'light':0}}}],"
                "'extensions':{'KHR_lights_punctual':{'lights':"
                "[{'type':'directional','intensity':2.2214415}]}},"
                "'meshes':[{'primitives':[{'indices':0,'material':0,'attributes':{'POSITION':1}}]},"
                "{'primitives':[{'indices':0,'material':1,'attributes':{'POSITION':1}}]}],"
                "'materials':[{%s},{'pbrMetallicRoughness':{'metallicFactor':0},"
                "'extensions':{'KHR_materials_specular':{'specularFactor':0}}}],"
                "'animations':[{'samplers':[{'input':2,'output':3},{'input':2,'output':4}],"
                "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}},"
                "{'sampler':1,'target':{'node':1,'path':'translation'}}]}]",
                has_floor ? "'scale':[8,1,8]" : "'translation':[-3.5,0,-3.5],'scale':[0.1,1,0.1]",
                roof),
        (const char *[]){"uSCALAR 0 1 2 0 2 3", "VEC3 -1 0 1 1 0 1 1 0 -1 -1 0 -1", "SCALAR 0 1 2",
                         "VEC3 0 2 0 0 3 0 0 3 0", "VEC3 -3.5 0 -3.5 -3.5 1 -3.5 -3.5 1 -3.5",
                         NULL});
}

/* From above, with X from -8 to 8 across it. */
static marrow_view *view_of_yard(void)
{
    marrow_view *view = lamplit_view();
    marrow_view_set_size(view, SIDE, SIDE);
    marrow_view_set_orthographic(view, 16);
    marrow_view_look_at(view, (const double[]){0, 20, 0}, (const double[]){0, 0, 0},
                        (const double[]){0, 0, -1});
    marrow_view_set_shadow(view, true);
    return view;
}

static uint32_t seen_at(const marrow_image *picture, double x, double z)
{
    return pixel_at(picture, (int)(SIDE / 2.0 + 4 * x), (int)(SIDE / 2.0 + 4 * z));
}

TEST(a_shadow_falls_where_the_sun_is_hidden_and_has_a_soft_edge)
{
    marrow_image picture = draw_pose(pose_of(load_yard(true, "")), view_of_yard());
    assert_color(seen_at(&picture, 2, 0), 0, 0, 0, 255);
    const double lit[][2] = {{-2, 0}, {4, 0}, {2, 2}, {2, -2}, {-6, 6}};
    for (int at = 0; at < MR_COUNT(lit); at++)
        assert_color_near(seen_at(&picture, lit[at][0], lit[at][1]), 181, 181, 181, 255, 1);
    const int inside = mr_channel(seen_at(&picture, 2.9, 0), 0),
              outside = mr_channel(seen_at(&picture, 3.1, 0), 0);
    ck_assert(0 < inside && inside < outside && outside < 180);
}

TEST(the_unseen_ground_keeps_its_shadow_in_the_alpha)
{
    marrow_view *view = view_of_yard();
    const marrow_pose *pose = pose_of(load_yard(false, ""));
    marrow_image picture = draw_pose(pose, view);
    assert_color_near(seen_at(&picture, 2, 0), 0, 0, 0, 115, 1); /* 45% */
    assert_color(seen_at(&picture, -2, 0), 0, 0, 0, 0);
    marrow_view_set_background(view, (const uint8_t[]){200, 100, 0});
    picture = draw_pose(pose, view);
    assert_color_near(seen_at(&picture, 2, 0), 110, 55, 0, 255, 1);
    assert_color(seen_at(&picture, -2, 0), 200, 100, 0, 255);
}

TEST(what_is_cut_out_casts_no_shadow)
{
    const marrow_model *yard = load_yard(
        true, "'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.2]}");
    marrow_image picture = draw_pose(pose_of(yard), view_of_yard());
    assert_color_near(seen_at(&picture, 2, 0), 181, 181, 181, 255, 1);
}

TEST(the_ground_stays_put_while_a_model_leaps)
{
    const marrow_model *yard = load_yard(false, "");
    marrow_sequence *sequence = NULL;
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    ck_assert_int_eq(marrow_renderer_new(context, yard, &renderer), MARROW_OK);
    ck_assert_int_eq(
        marrow_sequence_new(context, pose_of(yard), view_of_yard(), 1, true, 0, &sequence),
        MARROW_OK);
    ck_assert_int_eq(marrow_sequence_render(context, sequence, renderer, 1, &picture), MARROW_OK);
    /* From a height of 3, the shadow lies from x = 2 to 4. */
    ck_assert_int_eq(mr_channel(seen_at(picture, 1.25, 0), 3), 0);
    ck_assert_int_gt(mr_channel(seen_at(picture, 3.4, 0), 3), 100);
    marrow_sequence_free(sequence);
    marrow_renderer_free(renderer);
}

TEST(a_scenes_ball_darkens_its_floor_and_nothing_is_brighter)
{
    write_text("ball.lua", "ellipsoid{position = {0, -0.01, 0}, size = {14, 0.02, 14}}\n"
                           "ellipsoid{position = {0, 2, 0}, size = {2, 2, 2}}\n");
    const marrow_pose *pose = pose_of(load("ball.lua"));
    marrow_view *view = view_of_yard();
    marrow_view_set_lights(view, MARROW_LIGHTS_AUTO);
    marrow_view_set_background(view, (const uint8_t[]){0, 0, 0});
    const marrow_image shadowed = draw_pose(pose, view);
    marrow_view_set_shadow(view, false);
    const marrow_image plain = draw_pose(pose, view);
    int darkened = 0;
    for (int at = 0; at < SIDE * SIDE; at++) {
        const int loss = mr_channel(plain.pixels[at], 0) - mr_channel(shadowed.pixels[at], 0);
        ck_assert_int_ge(loss, 0);
        darkened += loss > 20;
    }
    /* The ball's disc covers 50 pixels, and a slanting shadow up to half as much again. */
    ck_assert_int_gt(darkened, 25);
    ck_assert_int_lt(darkened, 100);
}

TEST(a_scenes_unlit_floor_takes_no_shadow)
{
    write_text("ball.lua", "ellipsoid{position = {0, 2, 0}, size = {2, 2, 2}}\n"
                           "world:lit(false):ellipsoid{size = {14, 0.02, 14}}\n");
    marrow_view *view = view_of_yard();
    marrow_view_set_lights(view, MARROW_LIGHTS_AUTO);
    const marrow_image picture = draw_pose(pose_of(load("ball.lua")), view);
    for (int step = 0; step < 16; step++)
        assert_color(seen_at(&picture, 1.5 * cos(step * 0.4), 1.5 * sin(step * 0.4)), 255, 255, 255,
                     255);
}

TEST(a_gif_that_cannot_keep_the_grounds_shadow_says_so)
{
    write_text("ball.lua", "ellipsoid{position = {0, 2, 0}, size = {2, 2, 2}}\n");
    const char *command = "marrow render ball.lua --turntable 2 --size 64 -o ball";
    assert_contains(run("%s.gif --shadow", command).err, "gif-alpha");
    const char *const kept[] = {"gif", "gif --shadow --background white", "apng --shadow"};
    for (int at = 0; at < MR_COUNT(kept); at++) {
        const outcome result = run("%s.%s", command, kept[at]);
        ck_assert_int_eq(result.status, 0);
        ck_assert(!strstr(result.err, "gif-alpha"));
    }
}

/* A search reaches 4.5% of the map's side. It must be told of a caster at that distance, and gains
 * nothing unless it is spared one that is three cells farther. */
TEST_EACH(a_caster_of_one_texel_is_known_wherever_a_search_could_meet_it, 2)
{
    const int side = _i ? 666 : 1024, cell = mr_divide_up(side, MR_SHADOW_CELLS);
    const int caster[2] = {side - 1, 16 * cell};
    float *depths = zeroed((size_t)side * (size_t)side, sizeof *depths);
    for (int at = 0; at < side * side; at++)
        depths[at] = at == caster[1] * side + caster[0] ? 7 : MR_NO_CASTER;
    mr_shadow *shadow = zeroed(1, sizeof *shadow);
    mr_survey_casters(shadow, &(marrow_image){side, side, (uint32_t *)depths});
    int wrong = 0;
    for (int at = 0; at < side * side; at++) {
        const int x = at % side, y = at / side;
        const double beyond = MR_MAX(abs(x - caster[0]), abs(y - caster[1])) - 0.045 * side;
        const float least = shadow->least_depths[y / cell * MR_SHADOW_CELLS + x / cell];
        wrong += (beyond <= 1 && least != 7) || (beyond > 3 * cell && least != MR_NO_CASTER);
    }
    ck_assert_int_eq(wrong, 0);
}
