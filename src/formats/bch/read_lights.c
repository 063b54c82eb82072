/* The four kinds of light. Their tables are found by name later, since another file may have them.
 */
#include "formats/bch/layout_scene.h"
#include "formats/bch/reader.h"
#include "formats/pica/state.h"
#include "model/staging.h"

static void read_hemisphere(mr_record record, mr_hemisphere *hemisphere)
{
    hemisphere->ground = mr_record_color(record, MR_BCH_HEMISPHERE_GROUND);
    hemisphere->sky = mr_record_color(record, MR_BCH_HEMISPHERE_SKY);
    hemisphere->sky_direction = mr_record_vector(record, MR_BCH_HEMISPHERE_DIRECTION);
    hemisphere->lerp = mr_f32(record, MR_BCH_HEMISPHERE_BLEND_FACTOR);
}

static void read_vertex_light(mr_record record, mr_light *light)
{
    light->ambient = mr_record_color(record, MR_BCH_VERTEX_LIGHT_AMBIENT);
    light->diffuse = mr_record_color(record, MR_BCH_VERTEX_LIGHT_DIFFUSE);
    light->direction = mr_record_vector(record, MR_BCH_VERTEX_LIGHT_DIRECTION);
    for (size_t term = 0; term < 3; term++)
        light->falloff[term] =
            mr_bch_number_if(light->positional, record, MR_BCH_VERTEX_LIGHT_ATTENUATION + 4 * term);
    light->spot_exponent =
        mr_bch_number_if(light->is_spot, record, MR_BCH_VERTEX_LIGHT_SPOT_EXPONENT);
    light->spot_cutoff = mr_bch_number_if(light->is_spot, record, MR_BCH_VERTEX_LIGHT_SPOT_CUTOFF);
}

static void read_table_names(mr_record record, mr_file_light *own)
{
    for (size_t at = 0; at < MR_LIGHT_LOOKUPS; at++) {
        const size_t field = MR_BCH_FRAGMENT_LIGHT_TABLES + at * MR_BCH_NAMED_SIZE;
        const char *set = mr_string(record, field + MR_BCH_NAMED_SET);
        if (!*set)
            continue;
        own->lookups[at].set.name = set;
        own->lookups[at].set.location = mr_location_of(record);
        own->lookups[at].table_name = mr_string(record, field + MR_BCH_NAMED_TABLE);
    }
    if (!own->lookups[MR_SPOT_LOOKUP].set.name)
        return;
    const uint8_t use = mr_u8(record, MR_BCH_LIGHT_ANGLE_TABLE);
    own->light.spot_input =
        mr_one_of(record, MR_BCH_LIGHT_ANGLE_TABLE, use & 15, MR_COS_PHI + 1, "input");
    own->light.spot_scale =
        mr_one_of(record, MR_BCH_LIGHT_ANGLE_TABLE, use >> 4, MR_SCALE_HALF + 1, "scale");
    if (!mr_pica_is_lookup_scale(own->light.spot_scale))
        mr_record_fault(record, MR_BCH_LIGHT_ANGLE_TABLE, "bch-value", "has the unknown scale %d",
                        own->light.spot_scale);
}

static void read_fragment_light(mr_record record, mr_file_light *own)
{
    mr_light *light = &own->light;
    light->ambient = mr_record_byte_color(record, MR_BCH_FRAGMENT_LIGHT_AMBIENT);
    light->diffuse = mr_record_byte_color(record, MR_BCH_FRAGMENT_LIGHT_DIFFUSE);
    light->specular[0] = mr_record_byte_color(record, MR_BCH_FRAGMENT_LIGHT_SPECULAR0);
    light->specular[1] = mr_record_byte_color(record, MR_BCH_FRAGMENT_LIGHT_SPECULAR1);
    light->direction = mr_record_vector(record, MR_BCH_FRAGMENT_LIGHT_DIRECTION);
    light->distance_start =
        mr_bch_number_if(light->fades, record, MR_BCH_FRAGMENT_LIGHT_ATTENUATION_START);
    light->distance_end =
        mr_bch_number_if(light->fades, record, MR_BCH_FRAGMENT_LIGHT_ATTENUATION_END);
    read_table_names(record, own);
}

static mr_file_light read_light(mr_record record)
{
    mr_file_light own = mr_default_file_light(mr_string(record, MR_BCH_NODE_NAME));
    const int type = mr_u8(record, MR_BCH_LIGHT_TYPE), flags = mr_u8(record, MR_BCH_LIGHT_FLAGS);
    own.enabled = mr_u8(record, MR_BCH_LIGHT_ENABLED);
    own.transform = mr_record_transform(record, MR_BCH_NODE_TRANSFORM);
    own.extras = mr_bch_read_extras(record, MR_BCH_LIGHT_METADATA);
    own.light.two_sided = flags & MR_BCH_LIGHT_IS_TWO_SIDED;
    own.light.fades = flags & MR_BCH_LIGHT_FADES;
    if (type == MR_BCH_HEMISPHERE_TYPE) {
        own.kind = MR_HEMISPHERE_LIGHT;
        read_hemisphere(record, &own.hemisphere);
    } else if (type == MR_BCH_AMBIENT_TYPE) {
        own.kind = MR_AMBIENT_LIGHT;
        own.light.ambient = mr_record_byte_color(record, MR_BCH_AMBIENT_COLOR);
    } else if (type < MR_BCH_VERTEX_FAMILY || type >= MR_BCH_LIGHT_TYPES) {
        mr_record_unread(record, MR_BCH_LIGHT_TYPE, "an unknown type");
        own.enabled = false;
    } else {
        own.kind = type < MR_BCH_FRAGMENT_FAMILY ? MR_VERTEX_LIGHT : MR_FRAGMENT_LIGHT;
        own.light.positional = type % MR_BCH_LIGHT_SHAPES >= MR_BCH_POINT;
        own.light.is_spot = type % MR_BCH_LIGHT_SHAPES == MR_BCH_SPOT;
        if (own.kind == MR_VERTEX_LIGHT)
            read_vertex_light(record, &own.light);
        else
            read_fragment_light(record, &own);
    }
    /* As in a CGFX, where a fragment light turns only by a flag that this format lacks. */
    own.light.turns_with_node = own.kind != MR_FRAGMENT_LIGHT;
    return own;
}

/* One light that is numbered too low shows that those around it may be too. */
static void warn_of_low_types(mr_records lights)
{
    bool has_low_type = false;
    mr_record doubtful = {0};
    MR_EACH(at, lights) {
        const mr_record record = mr_record_at(lights, at);
        const int type = mr_u8(record, MR_BCH_LIGHT_TYPE), shape = type % MR_BCH_LIGHT_SHAPES;
        if (type >= MR_BCH_VERTEX_FAMILY && shape == MR_BCH_SPICA_DIRECTIONAL)
            has_low_type = true;
        else if (type >= MR_BCH_VERTEX_FAMILY && shape != MR_BCH_SPOT && !doubtful.kind)
            doubtful = record;
    }
    if (has_low_type && doubtful.kind)
        mr_record_warn(
            doubtful, MR_BCH_LIGHT_TYPE, "doubtful-light",
            "\"%s\" is read as its type says, but SPICA converted this file, and writes "
            "point lights as directional and spots as points; use the CGFX if you have it",
            mr_string(doubtful, MR_BCH_NODE_NAME));
}

void mr_bch_read_lights(mr_record root)
{
    marrow_model *model = root.reader->model;
    const mr_records lights = mr_bch_contents(root, MR_BCH_LIGHTS);
    MR_EACH(at, lights)
        if (MR_APPEND(model->arena, model->lights, model->light_count))
            model->lights[at] = read_light(mr_record_at(lights, at));
    warn_of_low_types(lights);
}
