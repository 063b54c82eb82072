#include "support.h"

void go_to(marrow_pose *pose, double seconds)
{
    ck_assert_msg(marrow_pose_play(context, pose, NULL, seconds) == MARROW_OK, "%s",
                  all_messages());
}

marrow_pose *scene_at(const char *script, double seconds)
{
    write_text("scene.lua", script);
    marrow_pose *pose = pose_of(load("scene.lua"));
    go_to(pose, seconds);
    return pose;
}

const mr_bone *bone_called(const marrow_pose *pose, const char *name)
{
    int at = 0;
    while (at < pose->model->bone_count && !mr_same(pose->model->bones[at].name, name))
        at++;
    ck_assert_msg(at < pose->model->bone_count, "there is no bone %s", name);
    return &pose->model->bones[at];
}

vec3s point_on(const marrow_pose *pose, const char *bone, float x, float y, float z)
{
    return mr_transform_point(
        &bones_of(pose, NULL)[bone_called(pose, bone) - pose->model->bones].world_from_bone,
        mr_vec3(x, y, z));
}

marrow_image draw_script(const char *script, double seconds)
{
    marrow_view *view = new_view();
    marrow_view_set_samples(view, 1);
    return draw_pose(
        scene_at(text_of("scene.size = {64, 64} scene.camera = {eye = {0, 0, 10}, ortho = 2} "
                         "SHEET = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} world:lit(false) %s",
                         script),
                 seconds),
        view);
}
