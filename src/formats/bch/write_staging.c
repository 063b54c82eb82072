/* Cameras and fog, and the scenes that number them and the lights. */
#include "formats/bch/layout_scene.h"
#include "formats/bch/writer.h"
#include "model/staging.h"
#include "pose/file_camera.h"

static void write_camera(mr_bch_writer *out, size_t field, const mr_file_camera *camera)
{
    static const size_t up_sizes[] = {sizeof(float), sizeof(vec3), 0};
    mr_draft *draft = &out->draft;
    const size_t at = mr_bch_new_child(out, field, MR_BCH_CAMERA_SIZE);
    mr_set_string(draft, at + MR_BCH_NODE_NAME, camera->name);
    mr_set_transform(draft, at + MR_BCH_NODE_TRANSFORM, &camera->transform);
    mr_set_byte(draft, at + MR_BCH_CAMERA_VIEW_KIND, (uint8_t)camera->aiming);
    mr_set_byte(draft, at + MR_BCH_CAMERA_PROJECTION_KIND,
                camera->lens == MR_LENS_ORTHOGRAPHIC ? MR_BCH_ORTHOGRAPHIC : MR_BCH_PERSPECTIVE);
    mr_set_byte(draft, at + MR_BCH_CAMERA_INHERITANCE, (uint8_t)camera->inheritance);
    mr_set_float(draft, at + MR_BCH_CAMERA_W_SCALE, camera->w_scale);

    const size_t view =
        mr_bch_new_child(out, at + MR_BCH_CAMERA_VIEW, MR_BCH_VIEW_UP + up_sizes[camera->aiming]);
    mr_set_floats(draft, view + MR_BCH_VIEW_TARGET, camera->aim.raw, sizeof(vec3));
    mr_set_floats(draft, view + MR_BCH_VIEW_UP, camera->up.raw, up_sizes[camera->aiming]);

    const size_t lens =
        mr_bch_new_child(out, at + MR_BCH_CAMERA_PROJECTION, MR_BCH_PROJECTION_SIZE);
    mr_set_float(draft, lens + MR_BCH_PROJECTION_NEAR, camera->near);
    mr_set_float(draft, lens + MR_BCH_PROJECTION_FAR, camera->far);
    mr_set_float(draft, lens + MR_BCH_PROJECTION_ASPECT, camera->aspect);
    mr_set_float(draft, lens + MR_BCH_PROJECTION_HEIGHT,
                 camera->lens == MR_LENS_FRUSTUM ? mr_camera_opening(camera) : camera->height);
    mr_bch_set_metadata(out, at + MR_BCH_CAMERA_METADATA, &camera->extras);
}

static void write_fog(mr_bch_writer *out, size_t field, const mr_fog *fog)
{
    mr_draft *draft = &out->draft;
    const size_t at = mr_bch_new_child(out, field, MR_BCH_FOG_SIZE);
    mr_set_string(draft, at + MR_BCH_NODE_NAME, fog->name);
    mr_set_transform(draft, at + MR_BCH_NODE_TRANSFORM, &fog->transform);
    mr_set_byte(draft, at + MR_BCH_FOG_KIND, (uint8_t)fog->kind);
    mr_set_byte(draft, at + MR_BCH_FOG_FLAGS,
                (uint8_t)(fog->flips_depth * MR_BCH_FOG_FLIPS_DEPTH |
                          fog->attenuates_by_distance * MR_BCH_FOG_ATTENUATES_BY_DISTANCE));
    mr_set_word(draft, at + MR_BCH_FOG_COLOR, mr_pack_color(fog->color));
    mr_set_float(draft, at + MR_BCH_FOG_NEAR, fog->near);
    mr_set_float(draft, at + MR_BCH_FOG_FAR, fog->far);
    mr_set_float(draft, at + MR_BCH_FOG_DENSITY, fog->density);
    mr_bch_set_metadata(out, at + MR_BCH_FOG_METADATA, &fog->extras);
}

/* The item may have been renamed. */
static const char *name_in(const marrow_model *model, mr_scene_list list, mr_scene_entry entry)
{
    if (entry.item == MR_NONE)
        return entry.name;
    return list == MR_SCENE_CAMERAS  ? model->cameras[entry.item].name
           : list == MR_SCENE_LIGHTS ? model->lights[entry.item].name
                                     : model->fogs[entry.item].name;
}

static void write_numbered(mr_bch_writer *out, size_t field, const marrow_model *model,
                           const mr_file_scene *scene, mr_scene_list list)
{
    const mr_scene_entries given = scene->lists[list];
    size_t at = mr_bch_new_array(out, field, (size_t)given.count, MR_BCH_NUMBERED_SIZE);
    for (int index = 0; index < given.count; index++, at += MR_BCH_NUMBERED_SIZE) {
        mr_set_word(&out->draft, at + MR_BCH_NUMBERED_INDEX, (uint32_t)given.entries[index].number);
        mr_set_string(&out->draft, at + MR_BCH_NUMBERED_NAME,
                      name_in(model, list, given.entries[index]));
    }
}

/* Past the last entry of the set that begins at `first`. */
static int end_of_set(mr_scene_entries list, int first)
{
    int end = first + 1;
    while (end < list.count && list.entries[first].name && list.entries[end].name &&
           list.entries[end].number == list.entries[first].number)
        end++;
    return end;
}

static void write_light_sets(mr_bch_writer *out, size_t field, const marrow_model *model,
                             mr_scene_entries list)
{
    size_t count = 0;
    for (int first = 0; first < list.count; first = end_of_set(list, first))
        count++;
    size_t at = mr_bch_new_array(out, field, count, MR_BCH_LIGHT_SET_SIZE);
    for (int first = 0; first < list.count; first = end_of_set(list, first)) {
        const mr_scene_entry *entries = &list.entries[first];
        const size_t size = entries->name ? (size_t)(end_of_set(list, first) - first) : 0,
                     names = mr_bch_new_array(out, at + MR_BCH_LIGHT_SET_NAMES, size, 4);
        mr_set_word(&out->draft, at + MR_BCH_NUMBERED_INDEX, (uint32_t)entries->number);
        for (size_t light = 0; light < size; light++)
            mr_set_string(&out->draft, names + 4 * light,
                          name_in(model, MR_SCENE_LIGHTS, entries[light]));
        at += MR_BCH_LIGHT_SET_SIZE;
    }
}

static void write_scene(mr_bch_writer *out, size_t field, const marrow_model *model,
                        const mr_file_scene *scene)
{
    const size_t at = mr_bch_new_child(out, field, MR_BCH_SCENE_SIZE);
    mr_set_string(&out->draft, at + MR_BCH_SCENE_NAME, scene->name);
    write_numbered(out, at + MR_BCH_SCENE_CAMERAS, model, scene, MR_SCENE_CAMERAS);
    write_light_sets(out, at + MR_BCH_SCENE_LIGHT_SETS, model, scene->lists[MR_SCENE_LIGHTS]);
    write_numbered(out, at + MR_BCH_SCENE_FOGS, model, scene, MR_SCENE_FOGS);
    mr_bch_set_metadata(out, at + MR_BCH_SCENE_METADATA, &scene->extras);
}

/* A model of another format has light sets and numbered cameras, in place of a scene. */
static void make_scene(marrow_model *model)
{
    mr_file_scene scene = {model->environment};
    mr_scene_entry *cameras = NULL;
    int count = 0;
    for (int at = 0; at < model->camera_count; at++)
        if (model->cameras[at].number != MR_NONE && MR_APPEND(model->arena, cameras, count))
            cameras[count - 1] = (mr_scene_entry){model->cameras[at].number, "", at};
    scene.lists[MR_SCENE_CAMERAS] = (mr_scene_entries){cameras, count};
    scene.lists[MR_SCENE_LIGHTS] = mr_bch_list_lights(model);
    model->scenes = mr_copy(model->arena, &scene, 1, sizeof scene);
    model->scene_count = model->scenes && count + model->light_count > 0;
}

static void report_losses(const mr_export *job, marrow_model *model)
{
    for (int at = 0; at < model->camera_count; at++)
        if (mr_camera_is_off_axis(&model->cameras[at]))
            mr_warn(job->context, mr_model_place(model), "centred-camera",
                    "camera \"%s\" has a window to one side of its axis, and is centred on the "
                    "axis here; keep the original file for it",
                    model->cameras[at].name);
    for (int at = 0; at < model->fog_count; at++)
        if (model->fogs[at].has_relative_density && !mr_is_too_dense(&model->fogs[at]))
            mr_warn(job->context, mr_model_place(model), "approximate-fog",
                    "fog \"%s\" keeps its density, which at this size will be read as one for each "
                    "unit, and drawn thicker; keep the original size for the same picture",
                    model->fogs[at].name);
    if (model->fog_count && !model->fogs->is_known) {
        mr_warn(job->context, mr_model_place(model), "dropped-fog",
                "fog is left out, since a CGFX's is not openly described; keep the original file");
        model->fog_count = 0;
    }
}

void mr_bch_write_staging(mr_export *job, mr_bch_writer *out)
{
    marrow_model model = *job->model;
    model.arena = job->arena;
    report_losses(job, &model);
    if (model.light_count == 0 && model.scene_count == 0)
        make_scene(&model);
    if (mr_arena_state(job->arena) != MR_MEMORY_FINE)
        return;
    size_t slot = MR_BCH_LIST(out, MR_BCH_LIGHTS, model.lights, model.light_count);
    for (int at = 0; at < model.light_count; at++, slot += 4)
        mr_bch_write_light(out, slot, &model.lights[at]);
    slot = MR_BCH_LIST(out, MR_BCH_CAMERAS, model.cameras, model.camera_count);
    for (int at = 0; at < model.camera_count; at++, slot += 4)
        write_camera(out, slot, &model.cameras[at]);
    slot = MR_BCH_LIST(out, MR_BCH_FOGS, model.fogs, model.fog_count);
    for (int at = 0; at < model.fog_count; at++, slot += 4)
        write_fog(out, slot, &model.fogs[at]);
    slot = MR_BCH_LIST(out, MR_BCH_SCENES, model.scenes, model.scene_count);
    for (int at = 0; at < model.scene_count; at++, slot += 4)
        write_scene(out, slot, &model, &model.scenes[at]);
}
