/* Coverage, interpolation, clipping and the camera. */
#include <pthread.h>

#include "random_scene.h"
#include "render/bins.h"

/* Each triangle adds 64 to red, so a crack shows as less and an overlap as more. */
static mr_material *add_counting_paint(stage *set)
{
    mr_material *material = add_paint(set, bytes(64, 0, 0, 255));
    material->blend = (mr_blend){MR_BLEND_COMMON, .rgb = {MR_FACTOR_ONE, MR_FACTOR_ONE}};
    material->depth.enabled = false;
    material->culling = MR_CULL_NONE;
    marrow_view_set_background(set->view, (const uint8_t[]){0, 0, 0});
    return material;
}

/* First counting, then as an opaque surface, which takes the other path. */
static void assert_covered_once(stage *set)
{
    for (int pass = 0; pass < 2; pass++) {
        marrow_image picture = draw(set);
        for (int at = 0; at < picture.width * picture.height; at++)
            if (mr_channel(picture.pixels[at], 0) != 64)
                ck_abort_msg("pixel (%d, %d) is covered %g times", at % picture.width,
                             at / picture.width, mr_channel(picture.pixels[at], 0) / 64.0);
        set->model->materials->blend.mode = MR_BLEND_NONE;
        set->model->materials->depth.enabled = true;
    }
}

static void randomize_picture(stage *set, int seed)
{
    seed_random(seed);
    int width = 60 + random_below(140);
    marrow_view_set_size(set->view, width, 60 + random_below(140));
    marrow_view_set_samples(set->view, seed % 2 ? 4 : 1);
}

/* Cells are cut along either diagonal, and their triangles wind either way. */
static void add_jittered_grid(mr_shape_builder *builder, int cells, float reach, float snap)
{
    for (int row = 0; row <= cells; row++) {
        for (int column = 0; column <= cells; column++) {
            vec3s place = {{(float)column, (float)row, 0}};
            for (int axis = 0; axis < 2; axis++) {
                float jittered = place.raw[axis] + random_between(-0.2F, 0.2F);
                float value = (2 * jittered / (float)cells - 1) * reach;
                place.raw[axis] = snap > 0 ? roundf(value / snap) * snap : value;
            }
            mr_add_vertex(builder, &(mr_vertex){.position = place});
        }
    }
    for (uint32_t cell = 0, side = (uint32_t)cells; cell < side * side; cell++) {
        uint32_t a = cell + cell / side, b = a + 1, c = b + side + 1, d = c - 1;
        bool rising = random_below(2);
        mr_add_triangle(builder, a, b, rising ? c : d);
        mr_add_triangle(builder, d, c, rising ? a : b);
    }
}

TEST_EACH(a_mesh_has_no_cracks_and_no_pixel_twice, 24)
{
    static const float reaches[] = {8, 8, 40, 300, 3e3F, 1e6F};
    stage set = new_stage();
    randomize_picture(&set, _i);
    add_counting_paint(&set);
    mr_shape_builder builder = {set.model};
    add_jittered_grid(&builder, _i < 4 ? 150 : 3 + random_below(20), reaches[_i / 4], 0);
    finish_mesh(&set, &builder);
    set.model->bones->rest.rotate.z = random_between(0, 6);
    assert_covered_once(&set);
}

TEST_EACH(edges_through_sample_points_belong_to_one_triangle, 6)
{
    stage set = new_stage();
    seed_random(_i);
    marrow_view_set_size(set.view, 64, 64);
    marrow_view_set_samples(set.view, _i % 2 ? 4 : 1);
    add_counting_paint(&set);
    mr_shape_builder builder = {set.model};
    add_jittered_grid(&builder, 24, 1.5F, _i % 2 ? 1.0F / 256 : 1.0F / 64);
    finish_mesh(&set, &builder);
    assert_covered_once(&set);
}

TEST_EACH(a_closed_room_is_whole_across_the_near_plane, 24)
{
    stage set = new_stage();
    randomize_picture(&set, _i);
    add_counting_paint(&set);
    /* A sphere of few, large facets. The eye is inside, at times almost touching. */
    mr_shape_builder builder = {set.model};
    int columns = 4 + random_below(9), rows = 2 * (1 + random_below(4));
    for (int row = 0; row <= rows; row++) {
        float latitude = 3.14159265F * (float)row / (float)rows,
              ring = row % rows ? sinf(latitude) : 0;
        for (int column = 0; column <= columns; column++) {
            float around = 6.2831853F * (float)(column % columns) / (float)columns;
            mr_add_vertex(&builder, &(mr_vertex){{{ring * cosf(around), cosf(latitude),
                                                   ring * sinf(around)}}});
        }
    }
    mr_add_grid(&builder, columns, rows);
    finish_mesh(&set, &builder);
    double eye[3] = {_i % 3 ? random_between(-0.9F, 0.9F) * 0.6 : 0.998, 0, 0}, target[3];
    for (int axis = 0; axis < 3; axis++)
        target[axis] = random_between(-1, 1);
    marrow_view_look_at(set.view, eye, target, NULL);
    marrow_view_set_perspective(set.view, _i % 4 ? random_between(30, 120) : 0.5);
    assert_covered_once(&set);
}

TEST(the_top_and_left_edges_own_their_samples)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 255, 255, 255));
    add_sheet(&set, 0, 0, NULL);
    set.model->bones->rest.scale = glms_vec3_broadcast(0.375F); /* edges at pixel centres 2 and 5 */
    marrow_image picture = draw(&set);
    for (int at = 0; at < 64; at++)
        ck_assert_int_eq(picture.pixels[at] != 0,
                         at % 8 >= 2 && at % 8 < 5 && at / 8 >= 2 && at / 8 < 5);
}

TEST_EACH(a_smoothed_edge_keeps_its_colour_and_fades_in_alpha, 5)
{
    static const unsigned alphas[] = {0, 64, 128, 191, 255};
    stage set = new_stage();
    marrow_view_set_samples(set.view, 4);
    add_paint(&set, bytes(250, 131, 7, 255));
    add_sheet(&set, 0, 0, NULL);
    set.model->bones->rest.translate.x = -1 + (float)_i / 16; /* a quarter of a pixel each */
    if (_i)
        assert_color(centre_of(&set), 250, 131, 7, alphas[_i]);
    else
        assert_color(centre_of(&set), 0, 0, 0, 0);
}

TEST_EACH(attributes_are_perspective_correct_even_when_clipped, 2)
{
    /* A floor one unit below the eye, whose red is a tenth of the distance. */
    stage set = new_stage();
    add_paint(&set, bytes(0, 0, 0, 255))->culling = MR_CULL_NONE;
    uint32_t ramp[256 * 8];
    for (unsigned at = 0; at < 256 * 8; at++)
        ramp[at] = mr_rgba(at % 256, 0, 0, 255);
    add_texture(&set, set.model->materials, 256, 8, ramp);
    float near = _i ? -20 : 0.5F;
    add_polygon(&set, MR_WITH(MR_UV0),
                (const mr_vertex[]){{{{-50, -1, -near}}, .uv = {{near / 10}}},
                                    {{{50, -1, -near}}, .uv = {{near / 10}}},
                                    {{{50, -1, -10}}, .uv = {{1}}},
                                    {{{-50, -1, -10}}, .uv = {{1}}}},
                4);
    marrow_view_set_size(set.view, 200, 200);
    marrow_view_look_at(set.view, (const double[]){0, 0, 0}, (const double[]){0, 0, -1}, NULL);
    marrow_view_set_perspective(set.view, 90);
    marrow_image picture = draw(&set);
    ck_assert_uint_eq(pixel_at(&picture, 100, 105), 0);
    for (int y = 115; y < 200; y++)
        assert_color_near(pixel_at(&picture, y, y), (unsigned)(25.6 * 100 / (y + 0.5 - 100)), 0, 0,
                          255, 1);
}

TEST(crossing_surfaces_meet_where_their_depths_do)
{
    stage set = new_stage();
    for (int at = 0; at < 2; at++) {
        float lean = at ? 1 : -1;
        add_paint(&set, bytes(255 * at, 0, 0, 255));
        add_polygon(
            &set, 0,
            (const mr_vertex[]){{{{-9, -9, -9 * lean}}}, {{{9, -9, 9 * lean}}}, {{{0, 9, 0}}}}, 3);
    }
    marrow_view_set_perspective(set.view, 10);
    marrow_image picture = draw(&set);
    for (int at = 0; at < 64; at++)
        assert_color(picture.pixels[at], at % 8 < 4 ? 0U : 255U, 0, 0, 255);
}

TEST(a_tile_may_hold_any_number_of_triangles)
{
    stage set = new_stage();
    add_paint(&set, bytes(0, 0, 0, 255))->depth.test = MR_TEST_LESS_EQUAL;
    mr_shape_builder builder = {set.model, MR_WITH(MR_VERTEX_COLOR)};
    for (uint32_t at = 0; at < 20000; at++) {
        mr_color color = bytes((int)at % 256, (int)at / 256, 0, 255);
        mr_add_vertex(&builder, &(mr_vertex){{{-1, -1, 0}}, .color = color});
        mr_add_vertex(&builder, &(mr_vertex){{{1, -1, 0}}, .color = color});
        mr_add_vertex(&builder, &(mr_vertex){{{0, 1, 0}}, .color = color});
        mr_add_triangle(&builder, 3 * at, 3 * at + 1, 3 * at + 2);
    }
    finish_mesh(&set, &builder);
    assert_color(centre_of(&set), 19999 % 256, 19999 / 256, 0, 255);
}

/* A tile is shaded after each read, so a read that stopped short would change its pixels. */
TEST_EACH(a_bin_is_read_in_equal_parts_whatever_its_runs, 4)
{
    enum { TRIANGLES = 250 };
    const int most = (const int[]){1, 7, 41, 100}[_i];
    mr_binner binner = {mr_arena_new(SIZE_MAX)}, *const binners[] = {&binner};
    const mr_frame frame = {
        .tiles_across = 1, .tiles_down = 1, .binners = binners, .binner_count = 1};
    const mr_program program = {.stride = 4};
    ck_assert(binner.arena && mr_reset_binner(&binner, &frame));
    const float *records = mr_begin_batch(&binner, &program, TRIANGLES);
    for (uint32_t next = 0; next < TRIANGLES;) {
        const int length = (int)MR_MIN(40, TRIANGLES - 1 - next);
        uint32_t *run = mr_begin_run(&binner, length);
        for (int at = 0; at < length; at++)
            run[at] = next++;
        mr_end_run(&binner, 0, length);
        mr_add_to_bin(&binner, 0, (mr_binned){0, next++});
    }
    mr_bin_reader reader;
    mr_triangle triangles[TRIANGLES];
    mr_open_bins(&reader, &frame, 0);
    for (int first = 0; first < TRIANGLES; first += most) {
        const int count = mr_read_bins(&reader, triangles, most);
        ck_assert_int_eq(count, MR_MIN(most, TRIANGLES - first));
        for (int at = 0; at < count; at++)
            ck_assert_int_eq((triangles[at].corners[0] - records) / program.stride, first + at);
    }
    ck_assert_int_eq(mr_read_bins(&reader, triangles, most), 0);
    mr_arena_free(binner.arena);
}

/* Most are of a few samples, and lie near the one before, as in a mesh. Each has its own colour. */
static marrow_image draw_confetti(int seed, bool is_flat, bool is_reversed, mr_depth_test depth,
                                  bool tests_alpha)
{
    enum { COUNT = 3000 };
    stage set = new_stage();
    seed_random(seed);
    marrow_view_set_size(set.view, 70, 70);
    marrow_view_set_samples(set.view, seed % 2 ? 4 : 1);
    mr_material *material = add_paint(&set, bytes(0, 0, 0, 255));
    material->culling = MR_CULL_NONE;
    material->depth = depth;
    material->alpha_test = (mr_alpha_test){tests_alpha, MR_TEST_GREATER};
    mr_shape_builder builder = {set.model, MR_WITH(MR_VERTEX_COLOR)};
    for (int at = 0; at < COUNT; at++) {
        const float x = 0.75F + 0.3F * sinf((float)at / 170),
                    y = 0.3F * cosf((float)at / 230) - 0.75F;
        const float reach = at % 7 == 0 ? 0.15F : 0.02F * (float)(1 + at / 200 % 4);
        for (int corner = 0; corner < 3; corner++) {
            mr_vertex vertex = {{{x, y}}, .color = bytes(at % 256, at / 256, 0, 255)};
            for (int axis = 0; axis < (is_flat ? 2 : 3); axis++)
                vertex.position.raw[axis] += random_between(-reach, reach);
            mr_add_vertex(&builder, &vertex);
        }
    }
    for (uint32_t at = 0; at < COUNT; at++) {
        const uint32_t first = 3 * (is_reversed ? COUNT - 1 - at : at);
        mr_add_triangle(&builder, first, first + 1, first + 2);
    }
    finish_mesh(&set, &builder);
    return draw(&set);
}

static void assert_same_confetti(marrow_image picture, marrow_image expected)
{
    int covered = 0;
    for (size_t at = 0; at < mr_pixel_count(&picture); at++)
        covered += picture.pixels[at] != 0;
    ck_assert_int_gt(covered, 300);
    ck_assert(memcmp(picture.pixels, expected.pixels, 4 * mr_pixel_count(&picture)) == 0);
}

/* With no depth test, the last one drawn shows. */
TEST_EACH(a_tie_in_depth_is_settled_by_the_order_of_drawing_at_any_size, 4)
{
    const bool later_wins = _i / 2;
    const mr_depth_test depth = {
        .enabled = true, .writes = true, .test = later_wins ? MR_TEST_LESS_EQUAL : MR_TEST_LESS};
    assert_same_confetti(draw_confetti(_i, true, false, depth, false),
                         draw_confetti(_i, true, !later_wins, (mr_depth_test){0}, false));
}

/* An alpha test that all pass has each triangle walked and merged in its turn. */
TEST_EACH(tiny_triangles_cross_where_they_do_when_drawn_one_by_one, 2)
{
    const mr_depth_test depth = {.enabled = true, .writes = true, .test = MR_TEST_LESS};
    assert_same_confetti(draw_confetti(_i, false, false, depth, false),
                         draw_confetti(_i, false, false, depth, true));
}

TEST(vertices_that_overflow_are_left_out)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255))->culling = MR_CULL_NONE;
    add_sheet(&set, 0, 0, NULL);
    add_polygon(&set, 0,
                (const mr_vertex[]){{{{3e38F, 0, 0}}}, {{{0, 3e38F, 0}}}, {{{-3e38F, -3e38F, 0}}}},
                3);
    set.model->bones->rest.scale = glms_vec3_broadcast(10);
    assert_color(centre_of(&set), 255, 0, 0, 255);
}

/* draw() itself compares the widths and thread counts. */
TEST_EACH(any_scene_is_the_same_at_every_width_and_thread_count, 10)
{
    seed_random(_i);
    int changes = 0;
    for (int round = 0; round < 4; round++) {
        stage set = random_scene();
        marrow_image picture = draw(&set);
        for (size_t at = 1; at < mr_pixel_count(&picture); at++)
            changes += picture.pixels[at] != picture.pixels[at - 1];
    }
    ck_assert_int_gt(changes, 1000);
}

static const float sizes[] = {1e-6F, 1, 1e7F};

TEST_EACH(a_model_of_any_size_is_framed_whole_and_large, 3 * MR_COUNT(sizes))
{
    marrow_model *model = load(source_path("samples/windmill.cmdl"));
    model->submodels->transform.scale = glms_vec3_broadcast(sizes[_i / 3]);
    model->submodels->transform.translate = glms_vec3_broadcast(50 * sizes[_i / 3]);
    marrow_view *view = new_view();
    marrow_view_set_size(view, _i % 3 == 1 ? 200 : 100, _i % 3 == 2 ? 200 : 100);
    marrow_view_orbit(view, 40 * _i, 90 - 20 * _i);
    marrow_image picture = draw_pose(pose_of(model), view);
    mr_box covered = mr_empty_box();
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            if (pixel_at(&picture, x, y))
                mr_box_add(&covered, mr_vec3(((float)x + 0.5F) / (float)picture.width,
                                             ((float)y + 0.5F) / (float)picture.height, 0.5F));
    ck_assert(glms_vec3_min(covered.min) > 0.04F && glms_vec3_max(covered.max) < 0.96F);
    ck_assert_float_gt(glms_vec3_max(glms_vec3_sub(covered.max, covered.min)), 0.85F);
}

TEST(a_renderer_can_be_used_again_with_other_settings)
{
    marrow_pose *pose = pose_of(load(source_path("samples/windmill.cmdl")));
    marrow_renderer *renderer = NULL;
    marrow_renderer_new(context, pose->model, &renderer);
    marrow_view *view = new_view();
    for (int round = 0; round < 4; round++) {
        marrow_view_set_size(view, round % 2 ? 300 : 33, 90 - round);
        marrow_view_set_samples(view, round / 2 ? 1 : 4);
        marrow_pose_bend(context, pose, "sails", (const double[]){0, 0, 20});
        const marrow_image *picture = NULL;
        ck_assert_int_eq(marrow_render(context, renderer, pose, view, &picture), MARROW_OK);
        ck_assert(memcmp(marrow_image_pixels(picture), draw_pose(pose, view).pixels,
                         4 * mr_pixel_count(picture)) == 0);
    }
    marrow_renderer_free(renderer);
}

static void *draw_octopus(void *output)
{
    marrow_context *own = marrow_context_new();
    marrow_view *view = marrow_view_new();
    marrow_model *model = NULL;
    marrow_pose *pose = NULL;
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    if (!marrow_model_load(own, SOURCE_FOLDER "/samples/octopus.cmdl", NULL, &model) &&
        !marrow_pose_new(own, model, &pose) && !marrow_renderer_new(own, model, &renderer) &&
        !marrow_render(own, renderer, pose, view, &picture))
        marrow_image_save(own, picture, output);
    marrow_renderer_free(renderer);
    marrow_pose_free(pose);
    marrow_model_free(model);
    marrow_view_free(view);
    marrow_context_free(own);
    return NULL;
}

TEST(two_threads_can_each_load_and_draw_a_model)
{
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, draw_octopus, text_of("a.png")), 0);
    draw_octopus(text_of("b.png"));
    pthread_join(other, NULL);
    ck_assert_int_eq(run("cmp a.png b.png").status, 0);
}
