/* Fragment lights, cameras, and a scene environment that numbers them. */
#include "formats/cgfx/writer.h"

/* The GPU's 20 bits: a sign, 7 of exponent and 12 of mantissa. */
static uint32_t short_float(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> 23 & 0xFF) - 127 + 63;
    return bits >> 31 << 19 |
           (exponent <= 0 ? 0 : (uint32_t)MR_MIN(exponent, 127) << 12 | (bits >> 11 & 0xFFF));
}

static void write_light_table(mr_cgfx_writer *out, size_t field, const marrow_model *original,
                              const mr_table *table)
{
    for (int set = 0; set < original->table_set_count; set++)
        for (int at = 0; at < original->table_sets[set].table_count; at++)
            if (&original->table_sets[set].tables[at] == table)
                mr_cgfx_write_table_reference(out, field, out->model->table_sets[set].name,
                                              out->model->table_sets[set].tables[at].name);
}

/* The layout of an ambient light is not known, so a set's ambient goes into one of its lights. */
static void write_light(mr_cgfx_writer *out, size_t field, const marrow_model *original,
                        mr_light light, mr_color ambient)
{
    size_t at = mr_new_child(out, field, 0x134);
    mr_transform place = mr_identity_transform();
    place.translate = light.position;
    mr_set_header(out, at, MR_TYPE_FRAGMENT_LIGHT, "CFLT", 0x06000000, light.name);
    mr_set_node(out, at, &place, true);
    mr_cgfx_write_light_group(out, at + 0x28);
    MR_SET_WORDS(out, at + 0xB4, true, light.spot_table ? 2 : light.positional);
    const mr_color colors[] = {{light.ambient.r + ambient.r, light.ambient.g + ambient.g,
                                light.ambient.b + ambient.b, light.ambient.a},
                               light.diffuse,
                               light.specular[0],
                               light.specular[1]};
    mr_set_floats(out, at + 0xBC, colors, sizeof colors);
    for (size_t index = 0; index < 4; index++)
        mr_set_word(out, at + 0xFC + 4 * index, mr_pack_color(colors[index]));
    mr_set_floats(out, at + 0x10C, light.direction.raw, sizeof(vec3));
    float start = light.distance_start,
          end = light.distance_end > start ? light.distance_end : start + 1;
    mr_set_floats(out, at + 0x120, (const float[]){start, end}, sizeof(float[2]));
    MR_SET_WORDS(out, at + 0x128, short_float(1 / (end - start)),
                 short_float(-start / (end - start)), 1);
    write_light_table(out, at + 0x118, original, light.distance_table);
    if (light.spot_table) {
        size_t use = mr_new_child(out, at + 0x11C, 0xC);
        mr_set_word(out, use, MR_COS_LIGHT_SPOT);
        write_light_table(out, use + 8, original, light.spot_table);
    }
}

static void write_entry(mr_cgfx_writer *out, size_t field, uint32_t number, const char *name)
{
    size_t at = mr_new_child(out, field, 0xC);
    mr_set_word(out, at, number);
    mr_set_string(out, at + 4, name);
}

static void write_lights(mr_cgfx_writer *out, size_t scene, const marrow_model *original)
{
    const marrow_model *model = out->model;
    mr_light *lights = NULL;
    int count = 0;
    mr_namer names = {out->arena};
    for (int set = 0; set < model->light_set_count; set++) {
        for (int at = 0; at < model->light_sets[set].fragment_light_count &&
                         MR_APPEND(out->arena, lights, count);
             at++) {
            mr_light *light = &lights[count - 1];
            *light = model->light_sets[set].fragment_lights[at];
            light->name =
                mr_unique_name(&names, light->name && *light->name ? light->name : "Light");
        }
    }
    if (count == 0 || mr_arena_state(out->arena) != MR_MEMORY_FINE)
        return;
    size_t dictionary = MR_DICTIONARY_OF(out, mr_slot_field(MR_SLOT_LIGHTS), lights, count);
    size_t sets = mr_new_array(out, scene + 0x20, (size_t)model->light_set_count, 4);
    for (int index = 0, next = 0; index < model->light_set_count; index++) {
        const mr_light_set *set = &model->light_sets[index];
        size_t at = mr_new_child(out, sets + 4 * (size_t)index, 0xC);
        size_t entries = mr_new_array(out, at + 4, (size_t)set->fragment_light_count, 4);
        mr_set_word(out, at, (uint32_t)index);
        for (size_t k = 0; k < (size_t)set->fragment_light_count; k++, next++) {
            write_entry(out, entries + 4 * k, (uint32_t)k, lights[next].name);
            write_light(out, mr_dictionary_slot(dictionary, next), original, lights[next],
                        k ? (mr_color){0} : set->ambient);
        }
    }
}

static void write_camera(mr_cgfx_writer *out, size_t field, const mr_file_camera *camera)
{
    static const uint32_t view_types[] = {MR_PLAIN_TYPE, 0x40000000, 0x20000000},
                          lens_types[] = {0x20000000, MR_PLAIN_TYPE, 0x40000000};
    static const size_t up_sizes[] = {sizeof(float), sizeof(vec3), 0};
    size_t at = mr_new_child(out, field, 0xC8);
    mr_set_header(out, at, 0x4000000A, "CCAM", 0x06000000, camera->name);
    mr_set_node(out, at, &camera->transform, true);
    MR_SET_WORDS(out, at + 0xB4, camera->aiming, camera->lens);
    mr_set_float(out, at + 0xC4, camera->w_scale);

    size_t view = mr_new_child(out, at + 0xBC, 0x14 + up_sizes[camera->aiming]);
    MR_SET_WORDS(out, view, view_types[camera->aiming], camera->inheritance);
    mr_set_floats(out, view + 8, camera->aim.raw, sizeof(vec3));
    mr_set_floats(out, view + 0x14, camera->up.raw, up_sizes[camera->aiming]);

    const float numbers[] = {camera->near,   camera->far,       camera->aspect,
                             camera->height, camera->center[0], camera->center[1]};
    size_t size =
        sizeof numbers - (camera->lens == MR_LENS_PERSPECTIVE ? sizeof camera->center : 0);
    size_t lens = mr_new_child(out, at + 0xC0, 4 + size);
    mr_set_word(out, lens, lens_types[camera->lens]);
    mr_set_floats(out, lens + 4, numbers, size);
    mr_set_user_data(out, at + 0x10, &camera->extras);
}

static void write_cameras(mr_cgfx_writer *out, size_t scene)
{
    const marrow_model *model = out->model;
    size_t dictionary =
        MR_DICTIONARY_OF(out, mr_slot_field(MR_SLOT_CAMERAS), model->cameras, model->camera_count);
    size_t numbered = 0;
    for (int at = 0; at < model->camera_count; at++)
        numbered += model->cameras[at].number != MR_NONE;
    size_t slot = mr_new_array(out, scene + 0x18, numbered, 4);
    for (int at = 0; at < model->camera_count; at++) {
        const mr_file_camera *camera = &model->cameras[at];
        write_camera(out, mr_dictionary_slot(dictionary, at), camera);
        if (camera->number != MR_NONE) {
            write_entry(out, slot, (uint32_t)camera->number, camera->name);
            slot += 4;
        }
    }
}

void mr_cgfx_write_environment(mr_cgfx_writer *out, const marrow_model *original)
{
    const marrow_model *model = out->model;
    bool is_needed = model->camera_count > 0;
    for (int set = 0; set < model->light_set_count; set++)
        is_needed |= model->light_sets[set].fragment_light_count > 0;
    if (!is_needed)
        return;
    const char *name = model->environment ? model->environment : "Scene";
    size_t scenes = mr_new_dictionary(out, mr_slot_field(MR_SLOT_ENVIRONMENTS), &name, 0, 1);
    size_t scene = mr_new_child(out, mr_dictionary_slot(scenes, 0), 0x30);
    mr_set_header(out, scene, 0x00800000, "CENV", 0x01000000, name);
    write_cameras(out, scene);
    write_lights(out, scene, original);
}
