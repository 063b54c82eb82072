/* Cameras and fog, and the scenes that number them and put the lights in sets. */
#include "formats/bch/layout_scene.h"
#include "formats/bch/reader.h"
#include "model/staging.h"

static mr_file_camera read_camera(mr_record record)
{
    mr_file_camera camera = {mr_string(record, MR_BCH_NODE_NAME),
                             mr_record_transform(record, MR_BCH_NODE_TRANSFORM), MR_NONE, MR_NONE};
    camera.aiming =
        mr_bch_choice(record, MR_BCH_CAMERA_VIEW_KIND, MR_CAMERA_ROTATE + 1, "view kind");
    camera.inheritance = mr_u8(record, MR_BCH_CAMERA_INHERITANCE);
    const mr_record view = mr_required(record, MR_BCH_CAMERA_VIEW, "camera's view");
    camera.aim = mr_record_vector(view, MR_BCH_VIEW_TARGET);
    if (camera.aiming == MR_CAMERA_LOOK_AT)
        camera.up = mr_record_vector(view, MR_BCH_VIEW_UP);
    else if (camera.aiming == MR_CAMERA_AIM)
        camera.up.x = mr_f32(view, MR_BCH_VIEW_UP);

    camera.lens = mr_u8(record, MR_BCH_CAMERA_PROJECTION_KIND) == MR_BCH_ORTHOGRAPHIC
                      ? MR_LENS_ORTHOGRAPHIC
                      : MR_LENS_PERSPECTIVE;
    const mr_record lens = mr_required(record, MR_BCH_CAMERA_PROJECTION, "camera's projection");
    camera.near = mr_f32(lens, MR_BCH_PROJECTION_NEAR);
    camera.far = mr_f32(lens, MR_BCH_PROJECTION_FAR);
    camera.aspect = mr_f32(lens, MR_BCH_PROJECTION_ASPECT);
    camera.height = mr_f32(lens, MR_BCH_PROJECTION_HEIGHT);
    camera.w_scale = mr_bch_number_if(false, record, MR_BCH_CAMERA_W_SCALE);
    camera.extras = mr_bch_read_extras(record, MR_BCH_CAMERA_METADATA);
    return camera;
}

static void add_camera(mr_record record)
{
    marrow_model *model = record.reader->model;
    if (mr_bch_kind_at(record, MR_BCH_CAMERA_VIEW) == MR_BCH_TO_NOTHING ||
        mr_bch_kind_at(record, MR_BCH_CAMERA_PROJECTION) == MR_BCH_TO_NOTHING ||
        mr_u8(record, MR_BCH_CAMERA_PROJECTION_KIND) >= MR_BCH_PROJECTION_KINDS)
        mr_record_unread(record, 0, "a missing or unknown view or projection");
    else if (MR_APPEND(model->arena, model->cameras, model->camera_count))
        model->cameras[model->camera_count - 1] = read_camera(record);
}

static mr_fog read_fog(mr_record record)
{
    mr_fog fog = {mr_string(record, MR_BCH_NODE_NAME), true};
    const uint8_t flags = mr_u8(record, MR_BCH_FOG_FLAGS);
    fog.transform = mr_record_transform(record, MR_BCH_NODE_TRANSFORM);
    fog.kind = mr_bch_choice(record, MR_BCH_FOG_KIND, MR_FOG_KINDS, "kind");
    fog.flips_depth = flags & MR_BCH_FOG_FLIPS_DEPTH;
    fog.attenuates_by_distance = flags & MR_BCH_FOG_ATTENUATES_BY_DISTANCE;
    fog.color = mr_record_byte_color(record, MR_BCH_FOG_COLOR);
    fog.near = mr_f32(record, MR_BCH_FOG_NEAR);
    fog.far = mr_f32(record, MR_BCH_FOG_FAR);
    fog.density = mr_bch_number_if(fog.kind != MR_FOG_LINEAR, record, MR_BCH_FOG_DENSITY);
    fog.has_relative_density = mr_is_too_dense(&fog);
    fog.extras = mr_bch_read_extras(record, MR_BCH_FOG_METADATA);
    return fog;
}

typedef struct {
    marrow_model *model;
    mr_map items[MR_SCENE_LISTS]; /* by name */
    mr_scene_entry *entries;      /* of the list that is being read */
    int entry_count;
} scene_reader;

static void list_item(scene_reader *state, mr_scene_list list, const char *name, int item)
{
    if (mr_map_get_name(&state->items[list], name) == MR_NONE)
        mr_map_put_name(state->model->arena, &state->items[list], name, item);
}

static void add_entry(scene_reader *state, mr_scene_list list, int number, const char *name)
{
    if (MR_APPEND(state->model->arena, state->entries, state->entry_count))
        state->entries[state->entry_count - 1] = (mr_scene_entry){
            number, name, name ? mr_map_get_name(&state->items[list], name) : MR_NONE};
}

static void read_light_set(scene_reader *state, mr_record set)
{
    const int number = mr_choice(set, MR_BCH_NUMBERED_INDEX, MR_MAX_LIGHT_SETS, "index");
    const mr_records names =
        mr_array(set, MR_BCH_LIGHT_SET_NAMES, sizeof(uint32_t), "light's name");
    MR_EACH(at, names)
        add_entry(state, MR_SCENE_LIGHTS, number, mr_string(mr_element_at(names, at), 0));
    if (names.count == 0)
        add_entry(state, MR_SCENE_LIGHTS, number, NULL);
}

static mr_scene_entries read_list(scene_reader *state, mr_record scene, mr_scene_list list)
{
    static const struct {
        size_t field, stride;
        const char *kind;
    } layouts[MR_SCENE_LISTS] = {{MR_BCH_SCENE_CAMERAS, MR_BCH_NUMBERED_SIZE, "camera entry"},
                                 {MR_BCH_SCENE_LIGHT_SETS, MR_BCH_LIGHT_SET_SIZE, "light set"},
                                 {MR_BCH_SCENE_FOGS, MR_BCH_NUMBERED_SIZE, "fog entry"}};
    const mr_records items =
        mr_array(scene, layouts[list].field, layouts[list].stride, layouts[list].kind);
    if (list == MR_SCENE_FOGS && items.count > MR_MAX_FOG_NUMBERS)
        mr_record_fault(scene, layouts[list].field, "bch-value",
                        "numbers %d fogs, and the limit is %d", items.count, MR_MAX_FOG_NUMBERS);
    state->entries = NULL;
    state->entry_count = 0;
    MR_EACH(at, items) {
        const mr_record item = mr_element_at(items, at);
        if (list == MR_SCENE_LIGHTS) {
            read_light_set(state, item);
        } else {
            const char *name = mr_string(item, MR_BCH_NUMBERED_NAME);
            add_entry(state, list, mr_choice(item, MR_BCH_NUMBERED_INDEX, INT32_MAX, "index"),
                      name);
        }
    }
    return (mr_scene_entries){state->entries, state->entry_count};
}

static void read_scenes(mr_records scenes, marrow_model *model)
{
    scene_reader state = {model};
    for (int at = 0; at < model->camera_count; at++)
        list_item(&state, MR_SCENE_CAMERAS, model->cameras[at].name, at);
    for (int at = 0; at < model->light_count; at++)
        list_item(&state, MR_SCENE_LIGHTS, model->lights[at].name, at);
    for (int at = 0; at < model->fog_count; at++)
        list_item(&state, MR_SCENE_FOGS, model->fogs[at].name, at);
    MR_EACH(at, scenes) {
        const mr_record record = mr_record_at(scenes, at);
        mr_file_scene scene = {mr_string(record, MR_BCH_SCENE_NAME)};
        for (mr_scene_list list = 0; list < MR_SCENE_LISTS; list++)
            scene.lists[list] = read_list(&state, record, list);
        scene.extras = mr_bch_read_extras(record, MR_BCH_SCENE_METADATA);
        if (MR_APPEND(model->arena, model->scenes, model->scene_count))
            model->scenes[at] = scene;
    }
    for (mr_scene_list list = 0; list < MR_SCENE_LISTS; list++)
        mr_map_release(model->arena, &state.items[list]);
}

/* A set whose lights are all in other files is left unmade, so that ours stand in if all are. */
static void follow_first_scene(marrow_model *model)
{
    const mr_scene_entries *cameras = &model->scenes->lists[MR_SCENE_CAMERAS],
                           *lights = &model->scenes->lists[MR_SCENE_LIGHTS];
    model->environment = model->scenes->name;
    for (int at = cameras->count - 1; at >= 0; at--)
        if (cameras->entries[at].item != MR_NONE)
            model->cameras[cameras->entries[at].item].number = cameras->entries[at].number;
    for (int at = lights->count - 1; at >= 0; at--) {
        const mr_scene_entry *entry = &lights->entries[at];
        if (entry->item != MR_NONE) {
            model->lights[entry->item].set = entry->number;
            model->light_set_count = MR_MAX(model->light_set_count, entry->number + 1);
        }
    }
}

void mr_bch_read_staging(mr_record root)
{
    marrow_model *model = root.reader->model;
    mr_bch_read_lights(root);
    const mr_records cameras = mr_bch_contents(root, MR_BCH_CAMERAS);
    MR_EACH(at, cameras)
        add_camera(mr_record_at(cameras, at));
    const mr_records fogs = mr_bch_contents(root, MR_BCH_FOGS);
    MR_EACH(at, fogs)
        if (MR_APPEND(model->arena, model->fogs, model->fog_count))
            model->fogs[at] = read_fog(mr_record_at(fogs, at));
    read_scenes(mr_bch_contents(root, MR_BCH_SCENES), model);

    if (model->scene_count)
        follow_first_scene(model);
    for (int at = 0; at < model->light_count && model->scene_count == 0; at++) {
        model->lights[at].set = 0;
        model->light_set_count = 1;
    }
    if (model->light_set_count)
        model->light_sets = MR_NEW(model->arena, mr_light_set, model->light_set_count);
    if (!model->light_sets)
        model->light_set_count = 0;
}
