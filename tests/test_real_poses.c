/* Real glTF, FBX and COLLADA files, against the vertices that three.js, Maya and Blender posed. */
#include "support.h"

typedef struct {
    char *file, *clip;
    double seconds;
    char *truth;
} row;

enum { GLTF_ROWS = 9, ALL_ROWS = 17 };

static row row_of(int index)
{
    char *line = read_file(shared_path("poses/poses.tsv"), NULL), *fields[4];
    for (int at = 0; at <= index; at++)
        ck_assert(strsep(&line, "\n") && line);
    for (int at = 0; at < 4; at++)
        fields[at] = strsep(&line, "\t");
    return (row){shared_path(fields[0]), fields[1], strtod(fields[2], NULL),
                 read_file(shared_path(fields[3]), NULL)};
}

/* The exporter's own answer for the pivots is good only to the looser tolerance. */
SHARED_TEST_EACH(poses_match, ALL_ROWS)
{
    row wanted = row_of(_i);
    assert_points(playing(load(wanted.file), wanted.clip, wanted.seconds), wanted.truth,
                  strstr(wanted.file, "pivot") ? 1e-3 : 1e-4);
}

SHARED_TEST_EACH(a_cmdl_is_animated_by_the_file_that_it_came_from, GLTF_ROWS + 3)
{
    row wanted = row_of(_i);
    marrow_model *model = converted(pose_of(load(wanted.file)), NULL, "out.cmdl");
    assert_contains(find_message("clips-beside")->text, "out.bcskla");
    ck_assert_int_eq(marrow_model_add_clips(context, model, wanted.file), MARROW_OK);
    assert_points(playing(model, wanted.clip, wanted.seconds), wanted.truth, 5e-3);
}

SHARED_TEST_EACH(a_glb_keeps_the_clips, GLTF_ROWS + 3)
{
    row wanted = row_of(_i);
    marrow_model *model =
        converted(pose_of(load(wanted.file)), NULL, _i % 2 ? "out.glb" : "out.gltf");
    assert_points(playing(model, wanted.clip, wanted.seconds), wanted.truth, 1e-4);
}

SHARED_TEST_EACH(clips_survive_a_cgfx_and_a_bcskla, GLTF_ROWS + 3)
{
    row wanted = row_of(_i);
    marrow_pose *rest = pose_of(load(wanted.file));
    marrow_model *model = converted(pose_of(converted(rest, NULL, "a.cgfx")), NULL, "b.glb");
    assert_points(playing(model, wanted.clip, wanted.seconds), wanted.truth, 5e-3);
    model = converted(rest, NULL, "c.cmdl");
    ck_assert_int_eq(marrow_model_add_clips(context, model, "c.bcskla"), MARROW_OK);
    assert_points(playing(model, wanted.clip, wanted.seconds), wanted.truth, 5e-3);
}

SHARED_TEST_EACH(a_dae_keeps_a_clip, 5)
{
    row wanted = row_of(_i);
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_motion(conversion, MARROW_KEEP_ONE_CLIP);
    marrow_model *model =
        converted(playing(load(wanted.file), wanted.clip, 0), conversion, "out.dae");
    assert_points(playing(model, NULL, wanted.seconds), wanted.truth, 1e-3);
}

SHARED_TEST_EACH(a_frozen_pose_is_the_new_rest_pose, 4 * 3)
{
    static const char *const paths[] = {"out.glb", "out.cmdl", "out.dae", "out.obj"};
    row wanted = row_of(_i / 4 * 2);
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_motion(conversion, MARROW_FREEZE_POSE);
    marrow_model *model = converted(playing(load(wanted.file), wanted.clip, wanted.seconds),
                                    conversion, paths[_i % 4]);
    ck_assert_int_eq(model->clip_count, 0);
    assert_points(pose_of(model), wanted.truth, 1e-4);
}

SHARED_TEST(a_z_up_collada_file_stands_up)
{
    mr_box box = bounds_of(pose_of(load(shared_path("dae/RiggedSimple.dae"))));
    mr_box twin = bounds_of(pose_of(load(shared_path("gltf/RiggedSimple.glb"))));
    ck_assert_float_eq_tol(box.max.y - box.min.y, twin.max.y - twin.min.y, 1e-2F);
}

SHARED_TEST_EACH(a_real_cmdl_is_rewritten_to_the_same_picture_and_then_the_same_bytes, 7)
{
    path_list found = paths_like(shared_path("cmdl/*/*.cmdl"));
    marrow_pose *source = pose_of(load(found.at[_i]));
    marrow_pose *once = pose_of(converted(source, NULL, "once/model.cmdl"));
    converted(once, NULL, "twice/model.cmdl");
    ck_assert_int_eq(run("diff -r once twice").status, 0);
    marrow_image before = draw_pose(source, new_view()), after = draw_pose(once, new_view());
    ck_assert(memcmp(before.pixels, after.pixels, sizeof(uint32_t) * 512 * 512) == 0);
}
