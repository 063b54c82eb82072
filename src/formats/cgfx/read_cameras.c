/* Cameras, and the numbers that a scene environment gives them. */
#include "base/map.h"
#include "formats/cgfx/reader.h"

static void read_aiming(mr_record view, mr_file_camera *camera)
{
    camera->inheritance = mr_u32(view, MR_CAMERA_VIEW_INHERITANCE);
    camera->aim = mr_record_vector(view, MR_CAMERA_VIEW_TARGET);
    if (camera->aiming == MR_CAMERA_LOOK_AT)
        camera->up = mr_record_vector(view, MR_CAMERA_VIEW_UP);
    else if (camera->aiming == MR_CAMERA_AIM)
        camera->up.x = mr_f32(view, MR_CAMERA_VIEW_UP);
}

static void read_lens(mr_record lens, mr_file_camera *camera)
{
    camera->near = mr_f32(lens, MR_PROJECTION_NEAR);
    camera->far = mr_f32(lens, MR_PROJECTION_FAR);
    camera->aspect = mr_f32(lens, MR_PROJECTION_ASPECT);
    camera->height = mr_f32(lens, MR_PROJECTION_HEIGHT);
    for (size_t axis = 0; axis < 2 && camera->lens != MR_LENS_PERSPECTIVE; axis++)
        camera->center[axis] = mr_f32(lens, MR_PROJECTION_CENTER + 4 * axis);
}

static mr_file_camera read_camera(mr_record record, const char *name)
{
    mr_expect_magic(record, MR_OBJECT_MAGIC, MR_MAGIC_CAMERA);
    mr_file_camera camera = {name, mr_record_transform(record, MR_NODE_TRANSFORM), MR_NONE,
                             MR_NONE};
    camera.aiming = mr_choice(record, MR_CAMERA_VIEW_KIND, MR_CAMERA_ROTATE + 1, "view kind");
    camera.lens =
        mr_choice(record, MR_CAMERA_PROJECTION_KIND, MR_LENS_ORTHOGRAPHIC + 1, "projection kind");
    read_aiming(mr_required(record, MR_CAMERA_VIEW, "camera's view"), &camera);
    read_lens(mr_required(record, MR_CAMERA_PROJECTION, "camera's projection"), &camera);
    camera.w_scale = mr_f32(record, MR_CAMERA_W_SCALE);
    camera.extras = mr_cgfx_read_extras(record, MR_OBJECT_USER_DATA);
    return camera;
}

void mr_cgfx_read_cameras(mr_record data)
{
    marrow_model *model = data.reader->model;
    mr_records cameras = mr_cgfx_contents(data, MR_SLOT_CAMERAS);
    if (cameras.count == 0)
        return;
    mr_map by_name = {0};
    model->cameras = MR_NEW(model->arena, mr_file_camera, cameras.count);
    MR_EACH(at, cameras) {
        const char *name = mr_key_at(cameras, at);
        model->cameras[model->camera_count++] = read_camera(mr_record_at(cameras, at), name);
        mr_map_put_name(model->arena, &by_name, name, at);
    }
    mr_records environments = mr_cgfx_contents(data, MR_SLOT_ENVIRONMENTS);
    mr_records entries = environments.count ? mr_list(mr_record_at(environments, 0),
                                                      MR_ENVIRONMENT_CAMERAS, "camera entry")
                                            : environments;
    MR_EACH(at, entries) {
        mr_record entry = mr_record_at(entries, at);
        int camera = mr_map_get_name(&by_name, mr_string(entry, MR_ENTRY_NAME));
        if (camera != MR_NONE)
            model->cameras[camera].number = mr_choice(entry, MR_ENTRY_INDEX, INT32_MAX, "index");
    }
    mr_map_release(model->arena, &by_name);
}
