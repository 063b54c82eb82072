/* The samples, and the manual's scripts. */
#include "support.h"

static const char *const moving[] = {"balloons", "patrol", "barrel-roll", "fleet", "horse"};

TEST_EACH(a_moment_of_a_sample_is_that_frame_of_its_sequence, MR_COUNT(moving))
{
    const char *path = source_path(text_of("samples/%s.lua", moving[_i]));
    ck_assert_float_ge(load(path)->clips->seconds, 4);
    outcome result = run(
        "f='%s'; marrow render $f --size 96x60 --animate --fps 8 --frames 0:31 -o {frame}.png && "
        "marrow render $f --size 96x60 --time 3.875 --threads 1 -o late.png && "
        "cmp 31.png late.png && ! cmp -s 0.png 1.png",
        path);
    ck_assert_int_eq(result.status, 0);
    ck_assert_str_eq(result.err, "");
}

TEST(the_planes_are_one_model)
{
    marrow_pose *pose = pose_of(load(source_path("samples/planes.lua")));
    ck_assert_int_eq(pose->model->material_count, 2);
    ck_assert_int_eq(pose->model->shape_count, 2 * 5 * 6);
    ck_assert_ptr_null(strstr(strstr(tree_of(pose, MARROW_TREE_DOT), "\"plane") + 1, "\"plane"));
}

TEST(the_horse_has_its_joints_and_keeps_its_hooves_on_the_ground)
{
    static const char *const chains[] = {
        "barrel point_of_hip point_of_tail point_of_tail2",
        "point_of_hip offpoint_of_hip offside_hock offsideback_pasternjoint offsideback_hoof",
        "point_of_hip nearpoint_of_hip nearside_hock nearsideback_pasternjoint nearsideback_hoof",
        "barrel point_of_croup withers poll right_earframe",
        "poll left_earframe",
        "point_of_croup offside_elbow offside_knee offsidefore_pasternjoint offsidefore_hoof",
        "point_of_croup nearside_elbow nearside_knee nearsidefore_pasternjoint nearsidefore_hoof"};
    static const char *const hooves[] = {"offsideback_hoof", "nearsideback_hoof",
                                         "offsidefore_hoof", "nearsidefore_hoof"};
    marrow_pose *pose = pose_of(load(source_path("samples/horse.lua")));
    for (int at = 0; at < MR_COUNT(chains); at++) {
        char *rest = text_of("%s", chains[at]);
        for (const char *parent = strsep(&rest, " "), *child; (child = strsep(&rest, " "));
             parent = child)
            ck_assert_str_eq(pose->model->bones[bone_called(pose, child)->parent].name, parent);
    }
    for (int frame = 0; frame < 117; frame++) {
        go_to(pose, frame / 10.0);
        int down = 0;
        for (int at = 0; at < 4; at++) {
            float sole = point_on(pose, hooves[at], 0.01F, -0.07F, 0).y;
            ck_assert_float_ge(sole, -0.01F);
            down += sole < 0.015F;
        }
        ck_assert_int_ge(down, 2);
    }
}

TEST(the_rider_stays_where_he_lands)
{
    marrow_pose *pose = pose_of(load(source_path("samples/horse.lua")));
    go_to(pose, 3.5 - 1 / 60.0);
    ck_assert_str_eq(pose->model->bones[bone_called(pose, "rider")->parent].name, "point_of_croup");
    ck_assert_float_le(
        glms_vec3_distance(point_on(pose, "rider", 0, 0, 0), mr_vec3(-0.78F, 0.135F, 1.1F)), 0.09F);
    for (int at = 0; at < 2; at++) {
        go_to(pose, at ? 11 : 3.5);
        ck_assert_str_eq(pose->model->bones[bone_called(pose, "rider")->parent].name, "world");
        assert_near(point_on(pose, "rider", 0, 1, 0), -1.78F, 0.135F, 1.1F);
    }
}

TEST(the_sample_in_c_gives_the_same_film_as_its_script)
{
    needs_posix("the shared library");
    outcome result =
        run(COMPILER " -I'%s' '%s' -L'%s/.libs' -lmarrow -lm && LD_LIBRARY_PATH='%s/.libs' " RUNNER
                     " ./a.out c.apng && "
                     "marrow render '%s' --animate --fps 10 -o lua.apng && cmp c.apng lua.apng",
            source_path("src"), source_path("samples/balloons.c"), BUILD_FOLDER, BUILD_FOLDER,
            source_path("samples/balloons.lua"));
    ck_assert_msg(result.status == 0, "%.1000s%.1000s", result.out, result.err);
}

TEST_EACH(the_manuals_scripts_run, 2)
{
    int count = 0;
    const char *page = read_file(source_path(_i ? "docs/scenes.md" : "docs/tutorial.md"), NULL);
    for (; (page = strstr(page, "```lua\n")); count++) {
        page += strlen("```lua\n");
        write_bytes("s.lua", page, (size_t)(strstr(page, "```") - page));
        outcome result =
            run("marrow render s.lua --time 99 --size 64 --search '%s'", source_path("samples"));
        ck_assert_msg(result.status == 0 && !*result.err, "script %d: %s", count, result.err);
    }
    ck_assert_int_eq(count, 4);
}
