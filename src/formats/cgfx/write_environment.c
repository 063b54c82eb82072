/* Fragment lights, cameras, and a scene environment that numbers them. */
#include "formats/cgfx/writer.h"
#include "formats/pica/state.h"
#include "model/staging.h"

static void write_light_table(mr_cgfx_writer *out, size_t field, const mr_table *table)
{
    const mr_table_set *set = NULL;
    const mr_table *own = mr_own_table(out->model, table, &set);
    if (own)
        mr_cgfx_write_table_reference(out, field, set->name, own->name);
}

/* The layout of an ambient light is not known, so a set's ambient goes into one of its lights. */
static void write_light(mr_cgfx_writer *out, size_t field, mr_light light, mr_color ambient)
{
    size_t at = mr_new_child(out, field, MR_FRAGMENT_LIGHT_SIZE);
    mr_transform place = mr_identity_transform();
    place.translate = light.position;
    mr_set_header(out, at, MR_TYPE_FRAGMENT_LIGHT, MR_MAGIC_FRAGMENT_LIGHT, MR_REVISION_LIGHT,
                  light.name);
    mr_set_node(out, at, &place, true);
    mr_cgfx_write_light_group(out, at + MR_NODE_ANIMATION_GROUPS);
    mr_set_word(out, at + MR_LIGHT_ENABLED, true);
    mr_set_word(out, at + MR_LIGHT_KIND,
                !light.positional  ? MR_DIRECTIONAL_KIND
                : light.spot_table ? MR_SPOT_KIND
                                   : MR_POINT_KIND);
    const mr_color colors[] = {{light.ambient.r + ambient.r, light.ambient.g + ambient.g,
                                light.ambient.b + ambient.b, light.ambient.a},
                               light.diffuse,
                               light.specular[0],
                               light.specular[1]};
    mr_set_floats(out, at + MR_LIGHT_AMBIENT, colors, sizeof colors);
    for (size_t index = 0; index < 4; index++)
        mr_set_word(out, at + MR_FRAGMENT_LIGHT_PACKED_COLORS + 4 * index,
                    mr_pack_color(colors[index]));
    mr_set_floats(out, at + MR_FRAGMENT_LIGHT_DIRECTION, light.direction.raw, sizeof(vec3));
    float start = light.distance_start,
          end = light.distance_end > start ? light.distance_end : start + 1;
    mr_set_float(out, at + MR_FRAGMENT_LIGHT_ATTENUATION_START, start);
    mr_set_float(out, at + MR_FRAGMENT_LIGHT_ATTENUATION_END, end);
    mr_set_word(out, at + MR_FRAGMENT_LIGHT_ATTENUATION_SCALE,
                mr_pica_encode_float20(1 / (end - start)));
    mr_set_word(out, at + MR_FRAGMENT_LIGHT_ATTENUATION_BIAS,
                mr_pica_encode_float20(-start / (end - start)));
    mr_set_word(out, at + MR_FRAGMENT_LIGHT_FLAGS,
                MR_USUAL_LIGHT_FLAGS | light.two_sided * MR_LIGHT_IS_TWO_SIDED |
                    light.fades * MR_LIGHT_FADES_WITH_DISTANCE |
                    light.turns_with_node * MR_LIGHT_TURNS_WITH_NODE);
    write_light_table(out, at + MR_FRAGMENT_LIGHT_DISTANCE_TABLE, light.distance_table);
    if (light.spot_table) {
        size_t use = mr_new_child(out, at + MR_FRAGMENT_LIGHT_ANGLE_TABLE_USE, MR_TABLE_USE_SIZE);
        mr_set_word(out, use + MR_TABLE_USE_INPUT, light.spot_input);
        mr_set_word(out, use + MR_TABLE_USE_SCALE, light.spot_scale);
        write_light_table(out, use + MR_TABLE_USE_REFERENCE, light.spot_table);
    }
}

static void write_entry(mr_cgfx_writer *out, size_t field, uint32_t number, const char *name)
{
    size_t at = mr_new_child(out, field, MR_ENTRY_SIZE);
    mr_set_word(out, at + MR_ENTRY_INDEX, number);
    mr_set_string(out, at + MR_ENTRY_NAME, name);
}

/* Those of all the sets, each with a name of its own. NULL if there are none, or memory is short.
 */
static const mr_light *named_lights(const mr_cgfx_writer *out, int *count)
{
    const marrow_model *model = out->model;
    mr_light *lights = NULL;
    mr_namer names = {out->arena};
    for (int set = 0; set < model->light_set_count; set++) {
        for (int at = 0; at < model->light_sets[set].fragment_light_count &&
                         MR_APPEND(out->arena, lights, *count);
             at++) {
            mr_light *light = &lights[*count - 1];
            *light = model->light_sets[set].fragment_lights[at];
            light->name =
                mr_unique_name(&names, light->name && *light->name ? light->name : "Light");
        }
    }
    return mr_arena_state(out->arena) == MR_MEMORY_FINE ? lights : NULL;
}

static void write_lights(mr_cgfx_writer *out, size_t scene, size_t dictionary)
{
    const marrow_model *model = out->model;
    const mr_light *lights = named_lights(out, &(int){0});
    if (!lights)
        return;
    size_t sets =
        mr_new_array(out, scene + MR_ENVIRONMENT_LIGHT_SETS, (size_t)model->light_set_count, 4);
    for (int index = 0, next = 0; index < model->light_set_count; index++) {
        const mr_light_set *set = &model->light_sets[index];
        size_t at = mr_new_child(out, sets + 4 * (size_t)index, MR_LIGHT_SET_SIZE);
        size_t entries =
            mr_new_array(out, at + MR_LIGHT_SET_LIGHTS, (size_t)set->fragment_light_count, 4);
        mr_set_word(out, at + MR_LIGHT_SET_INDEX, (uint32_t)index);
        for (size_t k = 0; k < (size_t)set->fragment_light_count; k++, next++) {
            write_entry(out, entries + 4 * k, (uint32_t)k, lights[next].name);
            write_light(out, mr_dictionary_slot(dictionary, next), lights[next],
                        k ? (mr_color){0} : set->ambient);
        }
    }
}

static void write_camera(mr_cgfx_writer *out, size_t field, const mr_file_camera *camera)
{
    static const uint32_t view_types[] = {MR_TYPE_AIM_VIEW, MR_TYPE_LOOK_AT_VIEW,
                                          MR_TYPE_ROTATE_VIEW},
                          lens_types[] = {MR_TYPE_PERSPECTIVE, MR_TYPE_FRUSTUM,
                                          MR_TYPE_ORTHOGRAPHIC};
    static const size_t up_sizes[] = {sizeof(float), sizeof(vec3), 0};
    size_t at = mr_new_child(out, field, MR_CAMERA_SIZE);
    mr_set_header(out, at, MR_TYPE_CAMERA, MR_MAGIC_CAMERA, MR_REVISION_CAMERA, camera->name);
    mr_set_node(out, at, &camera->transform, true);
    mr_set_word(out, at + MR_CAMERA_VIEW_KIND, camera->aiming);
    mr_set_word(out, at + MR_CAMERA_PROJECTION_KIND, camera->lens);
    mr_set_float(out, at + MR_CAMERA_W_SCALE, camera->w_scale);

    size_t view =
        mr_new_child(out, at + MR_CAMERA_VIEW, MR_CAMERA_VIEW_UP + up_sizes[camera->aiming]);
    mr_set_word(out, view + MR_OBJECT_TYPE, view_types[camera->aiming]);
    mr_set_word(out, view + MR_CAMERA_VIEW_INHERITANCE, camera->inheritance);
    mr_set_floats(out, view + MR_CAMERA_VIEW_TARGET, camera->aim.raw, sizeof(vec3));
    mr_set_floats(out, view + MR_CAMERA_VIEW_UP, camera->up.raw, up_sizes[camera->aiming]);

    size_t center_size = camera->lens == MR_LENS_PERSPECTIVE ? 0 : sizeof camera->center;
    size_t lens = mr_new_child(out, at + MR_CAMERA_PROJECTION, MR_PROJECTION_CENTER + center_size);
    mr_set_word(out, lens + MR_OBJECT_TYPE, lens_types[camera->lens]);
    mr_set_float(out, lens + MR_PROJECTION_NEAR, camera->near);
    mr_set_float(out, lens + MR_PROJECTION_FAR, camera->far);
    mr_set_float(out, lens + MR_PROJECTION_ASPECT, camera->aspect);
    mr_set_float(out, lens + MR_PROJECTION_HEIGHT, camera->height);
    mr_set_floats(out, lens + MR_PROJECTION_CENTER, camera->center, center_size);
    mr_set_user_data(out, at + MR_OBJECT_USER_DATA, &camera->extras);
}

static void write_cameras(mr_cgfx_writer *out, size_t scene, size_t dictionary)
{
    const marrow_model *model = out->model;
    size_t numbered = 0;
    for (int at = 0; at < model->camera_count; at++)
        numbered += model->cameras[at].number != MR_NONE;
    size_t slot = mr_new_array(out, scene + MR_ENVIRONMENT_CAMERAS, numbered, 4);
    for (int at = 0; at < model->camera_count; at++) {
        const mr_file_camera *camera = &model->cameras[at];
        write_camera(out, mr_dictionary_slot(dictionary, at), camera);
        if (camera->number != MR_NONE) {
            write_entry(out, slot, (uint32_t)camera->number, camera->name);
            slot += 4;
        }
    }
}

void mr_cgfx_list_environment(mr_cgfx_writer *out, mr_contents contents)
{
    const marrow_model *model = out->model;
    int light_count = 0;
    const mr_light *lights = named_lights(out, &light_count);
    MR_LIST(out, contents, MR_SLOT_CAMERAS, model->cameras, model->camera_count);
    MR_LIST(out, contents, MR_SLOT_LIGHTS, lights, lights ? light_count : 0);
    contents[MR_SLOT_ENVIRONMENTS] =
        mr_new_dictionary(out, mr_slot_field(MR_SLOT_ENVIRONMENTS), &model->environment, 0,
                          model->camera_count || light_count);
}

void mr_cgfx_write_environment(mr_cgfx_writer *out, const mr_contents contents)
{
    if (!contents[MR_SLOT_ENVIRONMENTS])
        return;
    size_t scene = mr_new_child(out, mr_dictionary_slot(contents[MR_SLOT_ENVIRONMENTS], 0),
                                MR_ENVIRONMENT_SIZE);
    mr_set_header(out, scene, MR_TYPE_ENVIRONMENT, MR_MAGIC_ENVIRONMENT, MR_REVISION_ENVIRONMENT,
                  out->model->environment);
    write_cameras(out, scene, contents[MR_SLOT_CAMERAS]);
    write_lights(out, scene, contents[MR_SLOT_LIGHTS]);
}
