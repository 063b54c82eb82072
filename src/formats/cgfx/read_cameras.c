/* Cameras, and the numbers that a scene environment gives them. */
#include "base/map.h"
#include "formats/cgfx/reader.h"

static void read_aiming(mr_record view, mr_file_camera *camera)
{
    camera->inheritance = mr_u32(view, 4);
    camera->aim = mr_record_vector(view, 8);
    if (camera->aiming == MR_CAMERA_LOOK_AT)
        camera->up = mr_record_vector(view, 0x14);
    else if (camera->aiming == MR_CAMERA_AIM)
        camera->up.x = mr_f32(view, 0x14);
}

static void read_lens(mr_record lens, mr_file_camera *camera)
{
    camera->near = mr_f32(lens, 4);
    camera->far = mr_f32(lens, 8);
    camera->aspect = mr_f32(lens, 0xC);
    camera->height = mr_f32(lens, 0x10);
    for (size_t axis = 0; axis < 2 && camera->lens != MR_LENS_PERSPECTIVE; axis++)
        camera->center[axis] = mr_f32(lens, 0x14 + 4 * axis);
}

static mr_file_camera read_camera(mr_record record, const char *name)
{
    mr_expect_magic(record, 4, "CCAM");
    mr_file_camera camera = {name, mr_record_transform(record, 0x30), MR_NONE};
    camera.aiming = mr_choice(record, 0xB4, MR_CAMERA_ROTATE + 1, "view kind");
    camera.lens = mr_choice(record, 0xB8, MR_LENS_ORTHOGRAPHIC + 1, "projection kind");
    read_aiming(mr_required(record, 0xBC, "camera's view"), &camera);
    read_lens(mr_required(record, 0xC0, "camera's projection"), &camera);
    camera.w_scale = mr_f32(record, 0xC4);
    camera.extras = mr_cgfx_read_extras(record, 0x10);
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
    mr_records entries = environments.count
                             ? mr_list(mr_record_at(environments, 0), 0x18, "camera entry")
                             : environments;
    MR_EACH(at, entries) {
        mr_record entry = mr_record_at(entries, at);
        int camera = mr_map_get_name(&by_name, mr_string(entry, 4));
        if (camera != MR_NONE)
            model->cameras[camera].number = mr_choice(entry, 0, INT32_MAX, "index");
    }
    mr_map_release(model->arena, &by_name);
}
