/* Lights, and the sets that a scene environment puts them in. */
#include "base/map.h"
#include "formats/cgfx/reader.h"
#include "model/staging.h"

static const mr_table *table_named(mr_record reference)
{
    if (!reference.kind)
        return NULL;
    const marrow_model *model = reference.reader->model;
    for (int set = 0; set < model->table_set_count; set++) {
        const mr_table_set *tables = &model->table_sets[set];
        int count = mr_same(tables->name, mr_string(reference, MR_TABLE_REFERENCE_SET))
                        ? tables->table_count
                        : 0;
        for (int at = 0; at < count; at++)
            if (mr_same(tables->tables[at].name, mr_string(reference, MR_TABLE_REFERENCE_TABLE)))
                return &tables->tables[at];
    }
    mr_record_unread(reference, MR_TABLE_REFERENCE_SET, "a light's table in another file");
    return NULL;
}

static vec3s direction_of(mr_record record, size_t field)
{
    mr_transform node = mr_record_transform(record, MR_NODE_TRANSFORM);
    return glms_mat3_mulv(mr_transform_rotation(&node), mr_record_vector(record, field));
}

/* What fragment and vertex lights have in the same places. */
static mr_light read_light(mr_record record, size_t direction_field)
{
    mr_light light = {.positional = mr_choice(record, MR_LIGHT_KIND, MR_SPOT_KIND + 1, "kind") !=
                                    MR_DIRECTIONAL_KIND};
    light.name = mr_string(record, MR_OBJECT_NAME);
    light.position = mr_record_vector(record, MR_NODE_TRANSFORM + MR_TRANSFORM_TRANSLATION);
    light.direction = direction_of(record, direction_field);
    light.ambient = mr_record_color(record, MR_LIGHT_AMBIENT);
    light.diffuse = mr_record_color(record, MR_LIGHT_DIFFUSE);
    return light;
}

static mr_light read_fragment_light(mr_record record)
{
    mr_light light = read_light(record, MR_FRAGMENT_LIGHT_DIRECTION);
    const uint32_t flags = mr_u32(record, MR_FRAGMENT_LIGHT_FLAGS);
    light.two_sided = flags & MR_LIGHT_IS_TWO_SIDED;
    light.fades = flags & MR_LIGHT_FADES_WITH_DISTANCE;
    light.turns_with_node = flags & MR_LIGHT_TURNS_WITH_NODE;
    if (!light.turns_with_node)
        light.direction = mr_record_vector(record, MR_FRAGMENT_LIGHT_DIRECTION);
    light.specular[0] = mr_record_color(record, MR_FRAGMENT_LIGHT_SPECULAR0);
    light.specular[1] = mr_record_color(record, MR_FRAGMENT_LIGHT_SPECULAR1);
    light.distance_table =
        table_named(mr_optional(record, MR_FRAGMENT_LIGHT_DISTANCE_TABLE, "table reference"));
    mr_record use = mr_optional(record, MR_FRAGMENT_LIGHT_ANGLE_TABLE_USE, "table use");
    light.spot_table = table_named(mr_optional(use, MR_TABLE_USE_REFERENCE, "table reference"));
    if (use.kind)
        mr_cgfx_read_table_use(use, &light.spot_input, &light.spot_scale);
    light.distance_start = mr_f32(record, MR_FRAGMENT_LIGHT_ATTENUATION_START);
    light.distance_end = mr_f32(record, MR_FRAGMENT_LIGHT_ATTENUATION_END);
    return light;
}

static void add_light(mr_record record, mr_light_set *set)
{
    if (!mr_u8(record, MR_LIGHT_ENABLED))
        return;
    uint32_t type = mr_u32(record, MR_OBJECT_TYPE);
    if (type == MR_TYPE_FRAGMENT_LIGHT && set->fragment_light_count < MR_MAX_LIGHTS) {
        set->fragment_lights[set->fragment_light_count++] = read_fragment_light(record);
    } else if (type == MR_TYPE_VERTEX_LIGHT && set->vertex_light_count < MR_MAX_LIGHTS) {
        mr_light *light = &set->vertex_lights[set->vertex_light_count++];
        *light = read_light(record, MR_VERTEX_LIGHT_DIRECTION);
        for (size_t at = 0; at < 3 && mr_f32(record, MR_VERTEX_LIGHT_ATTENUATES) != 0; at++)
            light->falloff[at] = mr_f32(record, MR_VERTEX_LIGHT_ATTENUATION + 4 * at);
        light->is_spot = mr_u32(record, MR_LIGHT_KIND) == MR_SPOT_KIND;
        if (light->is_spot) {
            light->spot_exponent = mr_f32(record, MR_VERTEX_LIGHT_SPOT_EXPONENT);
            light->spot_cutoff = mr_f32(record, MR_VERTEX_LIGHT_SPOT_CUTOFF);
        }
    } else if (type == MR_TYPE_HEMISPHERE_LIGHT) {
        set->hemisphere.ground = mr_record_color(record, MR_HEMISPHERE_LIGHT_GROUND);
        set->hemisphere.sky = mr_record_color(record, MR_HEMISPHERE_LIGHT_SKY);
        set->hemisphere.sky_direction = direction_of(record, MR_HEMISPHERE_LIGHT_DIRECTION);
        set->hemisphere.lerp = mr_f32(record, MR_HEMISPHERE_LIGHT_BLEND_FACTOR);
    } else if (type == MR_TYPE_AMBIENT_LIGHT) {
        set->ambient = mr_record_color(record, MR_AMBIENT_LIGHT_COLOR);
    } else {
        mr_record_unread(record, MR_OBJECT_TYPE,
                         "an unknown type, or a place after the eighth of its set");
    }
}

static mr_light_set *set_numbered(marrow_model *model, int index)
{
    while (model->light_set_count <= index)
        if (!MR_APPEND(model->arena, model->light_sets, model->light_set_count))
            return NULL;
    return &model->light_sets[index];
}

static void read_light_set(mr_record record, mr_records lights, const mr_map *by_name)
{
    mr_records entries = mr_list(record, MR_LIGHT_SET_LIGHTS, "light entry");
    int index = mr_choice(record, MR_LIGHT_SET_INDEX, MR_MAX_LIGHT_SETS, "index");
    MR_EACH(at, entries) {
        int light = mr_map_get_name(by_name, mr_string(mr_record_at(entries, at), MR_ENTRY_NAME));
        mr_light_set *set = light == MR_NONE ? NULL : set_numbered(record.reader->model, index);
        if (set)
            add_light(mr_record_at(lights, light), set);
        else
            mr_record_unread(record, MR_LIGHT_SET_LIGHTS, "a light in another file");
    }
}

void mr_cgfx_read_lights(mr_record data)
{
    marrow_model *model = data.reader->model;
    mr_records lights = mr_cgfx_contents(data, MR_SLOT_LIGHTS);
    mr_records environments = mr_cgfx_contents(data, MR_SLOT_ENVIRONMENTS);
    if (environments.count == 0) {
        mr_light_set *set = lights.count ? set_numbered(model, 0) : NULL;
        MR_EACH(at, lights)
            add_light(mr_record_at(lights, at), set);
        return;
    }
    mr_map by_name = {0};
    MR_EACH(at, lights)
        mr_map_put_name(model->arena, &by_name, mr_key_at(lights, at), at);
    mr_record first = mr_record_at(environments, 0);
    model->environment = mr_key_at(environments, 0);
    mr_expect_magic(first, MR_OBJECT_MAGIC, MR_MAGIC_ENVIRONMENT);
    mr_records sets = mr_list(first, MR_ENVIRONMENT_LIGHT_SETS, "light set");
    MR_EACH(at, sets)
        read_light_set(mr_record_at(sets, at), lights, &by_name);
    mr_map_release(model->arena, &by_name);
    if (environments.count > 1)
        mr_record_unread(environments.slots, 0, "others after it");
}
