/* A BCH's animations of lights, cameras and fog, in pictures and in other formats. */
#include "bch_animations.h"
#include "model/check.h"
#include "model/staging.h"
#include "pose/file_camera.h"

/* A white sheet that faces +Z, with a light, a camera and a fog. The camera stands where the
 * stage's does, and sees 4 units. */
static stage new_set(mr_light_kind kind)
{
    stage set = new_stage();
    marrow_model *model = set.model;
    const mr_color white = {1, 1, 1, 1};
    mr_material *paint = add_paint(&set, white);
    paint->colors[MR_COLOR_AMBIENT] = white;
    paint->hemisphere_lit = kind == MR_HEMISPHERE_LIGHT;
    paint->fragment_lit = !paint->hemisphere_lit;
    show_source(paint, paint->fragment_lit ? MR_SOURCE_FRAGMENT_PRIMARY : MR_SOURCE_PRIMARY);
    add_sheet(&set, 0, MR_WITH(MR_NORMAL), &(mr_vertex){.normal = {{0, 0, 1}}});
    mr_file_light *light = MR_APPEND(model->arena, model->lights, model->light_count);
    *light = (mr_file_light){"sun", kind, .enabled = true, .transform = mr_identity_transform()};
    light->light = (mr_light){.direction = {{0, 0, -1}},
                              .diffuse = bytes(200, 200, 200, 255),
                              .turns_with_node = kind != MR_FRAGMENT_LIGHT};
    light->hemisphere =
        (mr_hemisphere){bytes(200, 200, 200, 255), bytes(0, 0, 0, 255), {{0, 0, 1}}, 0.5F};
    ck_assert(MR_APPEND(model->arena, model->light_sets, model->light_set_count));
    mr_gather_lights(model);
    mr_file_camera *camera = MR_APPEND(model->arena, model->cameras, model->camera_count);
    *camera = (mr_file_camera){"eye",
                               mr_identity_transform(),
                               MR_NONE,
                               MR_NONE,
                               MR_CAMERA_AIM,
                               .lens = MR_LENS_ORTHOGRAPHIC,
                               1,
                               100,
                               1,
                               .height = 4};
    camera->transform.translate.z = 10;
    mr_fog *fog = MR_APPEND(model->arena, model->fogs, model->fog_count);
    *fog = (mr_fog){"mist",    true,     mr_identity_transform(), .color = bytes(0, 0, 0, 255),
                    .near = 0, .far = 20};
    return set;
}

static uint32_t seen_at_frame(const stage *set, const marrow_model *model, int frame, int x)
{
    const marrow_image picture = draw_pose(at_frame(model, "clip", frame), set->view);
    return pixel_at(&picture, x, 4);
}

/* As it is, or in a BCH of its own, which has version 0x21. */
static const marrow_model *ready(const stage *set, bool is_rewritten)
{
    const marrow_model *model = with_animations(set);
    return is_rewritten ? converted(pose_of(model), NULL, "out.bch") : model;
}

/* In each, one number runs along a line, and frame 30 shows that much red in place of 200. */
static const struct {
    mr_light_kind kind;
    int version, target, type, slot;
    float from, to;
    int red;
} light_lines[] = {
    {MR_HEMISPHERE_LIGHT, 0x21, 0x1C, TRANSFORM, 4, 0, 2 * GLM_PIf / 3, 150}, /* 0.5 + cos 60 / 2 */
    {MR_FRAGMENT_LIGHT, 0x21, 0x1D, COLOR, 0, 0, 0.4F, 251},                  /* 200 + 51 */
    {MR_FRAGMENT_LIGHT, 0x07, 0x1E, COLOR, 0, 0.8F, 0, 102},
    {MR_FRAGMENT_LIGHT, 0x21, 0x21, VECTOR3, 0, 0, 1.5F, 160}, /* 1 / hypot(0.75, 1) */
    {MR_FRAGMENT_LIGHT, 0x22, 0x23, VECTOR3, 0, 0, 1.5F, 160},
    {MR_FRAGMENT_LIGHT, 0x21, 0x23, VECTOR3, 0, 0, 1.5F, 160}, /* numbered as for a later version */
    {MR_HEMISPHERE_LIGHT, 0x22, 0x23, VECTOR3, 0, 0, 1.5F, 180}, /* 0.5 + 0.5 * 0.8 */
    {MR_AMBIENT_LIGHT, 0x21, 0x1D, COLOR, 0, 0, 0.4F, 51},
    /* These need version 0x22. */
    {MR_HEMISPHERE_LIGHT, 0x22, 0x22, COLOR, 0, 0.8F, 0, 102},
    {MR_HEMISPHERE_LIGHT, 0x23, 0x26, FLOAT, 0, 0.5F, 0, 100}};

TEST_EACH(a_light_clip_changes_the_picture, 2 * MR_COUNT(light_lines))
{
    const int row = _i / 2;
    begin_animations(light_lines[row].version);
    add_animation(LIGHT, "clip", 60, false);
    put_line(add_member("sun", light_lines[row].target, light_lines[row].type),
             light_lines[row].slot, light_lines[row].from, light_lines[row].to);
    const stage set = new_set(light_lines[row].kind);
    const marrow_model *model = ready(&set, _i % 2);
    const bool is_lost = _i % 2 && row >= MR_COUNT(light_lines) - 2;
    ck_assert_int_eq(find_message("dropped-animation") != NULL, is_lost);
    ck_assert_int_le(abs(mr_channel(seen_at_frame(&set, model, 30, 4), 0) -
                         (is_lost ? 200 : light_lines[row].red)),
                     1);
}

TEST_EACH(a_light_that_is_off_is_switched_on_by_a_clip_of_its_name, 2)
{
    begin_animations(0x21);
    add_animation(LIGHT, "sun", 60, false);
    put_bits(add_member("IsLightEnabled", 0x24, BOOLEAN), "001");
    const stage set = new_set(MR_FRAGMENT_LIGHT);
    set.model->lights->enabled = false;
    mr_gather_lights(set.model);
    const marrow_model *model = ready(&set, _i);
    for (int frame = 1; frame < 3; frame++) {
        const marrow_image picture = draw_pose(at_frame(model, "sun", frame), set.view);
        ck_assert_int_eq(mr_channel(pixel_at(&picture, 4, 4), 0), frame == 2 ? 200 : 0);
    }
}

TEST(the_other_values_of_a_light_are_played_resized_and_shown_in_a_snapshot)
{
    begin_animations(0x23);
    add_animation(LIGHT, "clip", 60, false);
    put_constant(add_member("sun", 0x1C, TRANSFORM), 7, 3);
    put_constant(add_member("sun", 0x1F, COLOR), 1, 0.25F);
    put_constant(add_member("sun", 0x20, COLOR), 2, 0.75F);
    put_constant(add_member("sun", 0x21, COLOR), 0, 0.5F);
    put_constant(add_member("sun", 0x24, FLOAT), 0, 4);
    put_constant(add_member("sun", 0x25, FLOAT), 0, 5);
    const stage set = new_set(MR_FRAGMENT_LIGHT);
    ck_assert_int_eq(marrow_model_resize(context, with_animations(&set), 2), MARROW_OK);
    const marrow_model *played = at_frame(set.model, "clip", 0)->model;
    const mr_light *light = played->light_sets->fragment_lights;
    assert_near(light->position, 0, 6, 0);
    ck_assert(light->specular[0].g == 0.25F && light->specular[1].b == 0.75F);
    ck_assert(light->distance_start == 8 && light->distance_end == 10);
    ck_assert_float_eq(played->lights->hemisphere.ground.r, 0.5F);
    marrow_snapshot *snapshot = NULL;
    ck_assert_int_eq(marrow_snapshot_new(context, pose_of(set.model), &snapshot), MARROW_OK);
    ck_assert_str_eq(marrow_snapshot_channel(snapshot, 0, 0)->property, "light-translation");
    ck_assert_str_eq(marrow_snapshot_channel(snapshot, 0, 5)->property, "light-fade-end");
    ck_assert_str_eq(marrow_snapshot_channel(snapshot, 0, 5)->target, "sun");
    marrow_snapshot_free(snapshot);
}

/* The camera and its target slide 1 to the right by frame 30, and it then sees 8 units. */
static void add_camera_clip(int version, int first_target)
{
    begin_animations(version);
    add_animation(CAMERA, "clip", 60, false);
    put_line(add_member("eye", first_target, TRANSFORM), 6, 0, 2);
    put_line(add_member("eye", first_target + 1, VECTOR3), 0, 0, 2);
    put_line(add_member("eye", first_target + 9, FLOAT), 0, 4, 12);
}

static const char *covered_columns(const marrow_pose *pose)
{
    marrow_view *view = new_view();
    marrow_view_set_size(view, 8, 8);
    marrow_view_set_samples(view, 1);
    marrow_view_set_camera(view, "eye");
    const marrow_image picture = draw_pose(pose, view);
    char *row = text_of("........");
    for (int x = 0; x < 8; x++)
        row[x] = pixel_at(&picture, x, 4) == pixel_at(&picture, 0, 0) ? '.' : '#';
    return row;
}

TEST_EACH(a_camera_clip_changes_the_picture, 3 * 3)
{
    add_camera_clip(_i / 3 == 1 ? 0x23 : 0x21, _i / 3 ? 0x28 : 0x25);
    const stage set = new_set(MR_FRAGMENT_LIGHT);
    const marrow_model *model = with_animations(&set);
    if (_i % 3)
        model = converted(pose_of(model), NULL, _i % 3 == 1 ? "out.bch" : "out.glb");
    ck_assert_str_eq(covered_columns(at_frame(model, "clip", 0)), "..####..");
    ck_assert_str_eq(covered_columns(at_frame(model, "clip", 30)), "..##....");
    ck_assert(!find_message("dropped-animation") && !find_message("unread-content"));
}

TEST_EACH(a_camera_takes_the_values_that_its_kind_has, 3)
{
    begin_animations(0x21);
    add_animation(CAMERA, "clip", 60, false);
    put_constant(add_member("eye", 0x27, FLOAT), 0, GLM_PI_2f);
    const size_t up = add_member("eye", 0x28, VECTOR3);
    put_constant(up, 0, 1);
    put_constant(up, 1, 0);
    put_constant(add_member("eye", 0x29, VECTOR3), 2, GLM_PIf);
    for (int at = 0; at < 5; at++)
        put_constant(add_member("eye", 0x2A + at, FLOAT), 0,
                     (const float[]){2, 30, 0.5F, 1.5F, 9}[at]);
    const stage set = new_set(MR_FRAGMENT_LIGHT);
    set.model->cameras->aiming = (mr_camera_aiming)_i;
    set.model->cameras->lens = MR_LENS_PERSPECTIVE;
    set.model->cameras->height = 1;
    const mr_file_camera *camera = at_frame(ready(&set, true), "clip", 0)->model->cameras;
    const vec3s ups[] = {{{-1, 0, 0}}, {{1, 0, 0}}, {{0, -1, 0}}};
    assert_near(mr_camera_stance(camera, NULL).up, ups[_i].x, ups[_i].y, 0);
    ck_assert(camera->near == 2 && camera->far == 30 && camera->height == 0.5F &&
              camera->aspect == 1.5F);
}

static void add_fog_clip(int version, float red)
{
    begin_animations(version);
    add_animation(FOG, "clip", 60, false);
    put_line(add_member("mist", version < 0x22 ? 0x31 : 0x34, COLOR), 0, 0, red);
}

/* The sheet is half way into the fog, whose red is then 0.4, or 102. */
TEST_EACH(a_fog_clip_changes_the_picture, 4)
{
    add_fog_clip(_i / 2 ? 0x22 : 0x21, 0.8F);
    const stage set = new_set(MR_FRAGMENT_LIGHT);
    set.model->materials->fogged = true;
    const marrow_model *model = ready(&set, _i % 2);
    assert_color_near(seen_at_frame(&set, model, 0, 4), 100, 100, 100, 255, 1);
    assert_color_near(seen_at_frame(&set, model, 30, 4), 151, 100, 100, 255, 1);
}

TEST(a_gltf_keeps_how_a_light_turns_dims_and_goes_out)
{
    begin_animations(0x21);
    add_animation(LIGHT, "clip", 60, false);
    put_line(add_member("sun", 0x21, VECTOR3), 0, 0, 1.5F);
    put_line(add_member("sun", 0x1E, COLOR), 0, 1, 0);
    put_bits(add_member("sun", 0x24, BOOLEAN), text_of("%s0", repeated("1", 45)));
    const stage set = new_set(MR_FRAGMENT_LIGHT);
    const marrow_model *model = converted(pose_of(with_animations(&set)), NULL, "out.glb");
    ck_assert(!find_message("dropped-animation"));
    const marrow_pose *pose = at_frame(model, "clip", 30);
    const mr_lamp *lamp = pose->model->lamps;
    assert_near(mr_stance_on(&bones_of(pose, NULL)[lamp->bone], lamp->direction, mr_vec3(0, 1, 0))
                    .direction,
                0.6F, 0, -0.8F);
    ck_assert_float_eq_tol(lamp->color.r, 0.214F, 1e-3F); /* 0.5 as it is displayed */
    ck_assert(lamp->intensity > 0 && at_frame(model, "clip", 50)->model->lamps->intensity == 0);
}

TEST_EACH(other_formats_warn_of_what_they_cannot_hold_and_keep_the_rest, 4)
{
    add_fog_clip(0x21, 1);
    add_animation(SKELETAL, "clip", 60, false);
    put_line(add_member("root", 0, TRANSFORM), 6, 0, 2);
    add_animation(LIGHT, "glint", 60, false);
    put_line(add_member("sun", 0x1F, COLOR), 0, 0, 1);
    const stage set = new_set(MR_FRAGMENT_LIGHT);
    const marrow_model *model =
        converted(pose_of(with_animations(&set)), NULL,
                  (const char *const[]){"out.cgfx", "out.glb", "out.dae", "out.cmdl"}[_i]);
    assert_contains(find_message("dropped-animation")->text, "clip, glint");
    if (_i == 3)
        return; /* its clips are in a file beside it */
    ck_assert_int_eq(model->clip_count, 1);
    assert_near(point_on(at_frame(model, NULL, 30), "root", 0, 0, 0), 1, 0, 0);
}

TEST_EACH(a_difference_in_such_a_clip_is_found, 3)
{
    for (int side = 0; side < 2; side++) {
        begin_animations(0x21);
        add_animation(LIGHT + _i, "clip", 60, false);
        put_line(add_member((const char *const[]){"sun", "eye", "mist"}[_i],
                            (const int[]){0x1E, 0x26, 0x31}[_i], _i == 1 ? VECTOR3 : COLOR),
                 0, 0, side ? 1 : 0.5F);
        const stage set = new_set(MR_FRAGMENT_LIGHT);
        converted(pose_of(with_animations(&set)), NULL, side ? "b.bch" : "a.bch");
    }
    const outcome compared = run("marrow diff a.bch b.bch");
    ck_assert_int_ne(compared.status, 0);
    assert_contains(compared.out, "in \"clip\" at");
    assert_contains(compared.out,
                    ((const char *const[]){"light \"sun\"", "camera \"eye\"", "fog \"mist\""})[_i]);
    assert_runs(run("marrow diff a.bch a.bch"));
}

TEST(a_light_is_the_same_in_a_gltf_although_the_model_is_turned)
{
    const stage set = new_set(MR_FRAGMENT_LIGHT);
    set.model->submodels->transform.rotate.y = 1;
    mr_check_model(context, set.model);
    converted(pose_of(set.model), NULL, "a.bch");
    ck_assert_int_eq(converted(pose_of(set.model), NULL, "a.glb")->lamp_count, 1);
    const char *said = run("marrow diff a.bch a.glb").out;
    assert_contains(said, "fog \"mist\" is only in the first");
    ck_assert_ptr_null(strstr(said, "sun"));
}

static void add_every_kind(void)
{
    add_camera_clip(0x20, 0x25);
    add_animation(SKELETAL, "clip", 2, true);
    put_samples(add_member("root", 0, MATRICES) + 8,
                (const float[]){1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1, 0}, 12, 1);
    const size_t baked = add_member("other", 0, BAKED);
    put_word(baked + 8, 0x20 | 0x08);
    put_samples(put_child(baked + 0x10, NULL, 0x14), (const float[]){0, 0, 0, 1, 0, 1, 0, 0}, 4, 2);
    name_textures(add_animation(MATERIAL, "clip", 2, true), (const char *const[]){"cloth"}, 1);
    put_curve(add_member("paint0", 0x0D, TEXTURE), 0,
              (stored_curve){0, 7, 1, "\0\0\0", 4, .is_old = true});
    add_animation(VISIBILITY, "clip", 2, true);
    put_bits(add_member("Meshes[0]", 0x32, BOOLEAN), "101");
    add_animation(LIGHT, "clip", 2, true);
    put_line(add_member("sun", 0x1E, COLOR), 0, 1, 0);
    add_animation(FOG, "clip", 2, true);
    put_constant(add_member("mist", 0x31, COLOR), 0, 1);
}

/* Whatever is read is bound and played too. */
TEST(a_file_that_is_cut_or_has_any_word_damaged_is_refused_or_plays)
{
    add_every_kind();
    size_t size = 0;
    char *bytes = read_file(save_animations("whole.bch"), &size);
    int refused = 0, played = 0;
    for (size_t at = 0; at < size; at += 4) {
        const uint32_t word = word_at(bytes + at), changed[] = {word + 1, word ^ 0x4C00FF00};
        for (int way = 0; word && way < 3; way++) {
            memcpy(bytes + at, way < 2 ? &changed[way] : &word, sizeof word);
            write_bytes("in.bch", bytes, way < 2 ? size : at);
            const stage set = new_set(MR_FRAGMENT_LIGHT);
            mr_check_model(context, set.model);
            marrow_context_clear_messages(context);
            if (marrow_model_add_clips(context, set.model, "in.bch") != MARROW_OK) {
                ck_assert_str_ne(all_messages(), "");
                refused++;
                continue;
            }
            ck_assert_int_lt(way, 2);
            played += at_frame(set.model, NULL, 1.5) != NULL;
        }
    }
    ck_assert(refused > 100 && played > 100);
}
