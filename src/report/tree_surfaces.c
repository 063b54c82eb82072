/* What a modelling program's file says of its materials, cameras and lights, for the tree's JSON.
 */
#include "base/json.h"
#include "base/path.h"
#include "model/pbr.h"
#include "report/outline.h"

static json_t *describe_map(const marrow_model *model, const mr_pbr_texture *map, mr_map_role role)
{
    float matrix[2][3];
    mr_texture_matrix(&map->coordinator, matrix);
    json_t *item =
        json_pack("{ss si so}", "role", mr_map_role_name(role), "uv_set", map->coordinator.uv_set,
                  "matrix", mr_json_floats((const float *)(map->matrix ? map->matrix : matrix), 6));
    if (map->mapper.texture.index != MR_NONE)
        mr_json_set(&item, "texture",
                    mr_json_text(model->textures[map->mapper.texture.index].name));
    if (map->channel)
        mr_json_set(&item, "channel", json_integer(map->channel));
    if (map->source.name)
        mr_json_set(&item, "file", mr_json_text(mr_path_name(map->source.name)));
    if (map->source.content.size)
        mr_json_set(&item, "embedded_bytes", json_integer((json_int_t)map->source.content.size));
    if (map->is_inverted)
        mr_json_set(&item, "inverted", json_true());
    return item;
}

static json_t *describe_color(mr_color color, bool as_linear, float strength)
{
    float rgb[] = {color.r, color.g, color.b};
    for (int at = 0; as_linear && at < 3; at++)
        rgb[at] = mr_linear_from_displayed(rgb[at]) * strength;
    return mr_json_floats(rgb, 3);
}

int mr_get_unusual_value(const mr_pbr *surface, mr_pbr_value which, float numbers[4])
{
    const mr_pbr usual = mr_default_pbr();
    float defaults[4];
    int count = mr_get_pbr_value(surface, which, numbers);
    mr_get_pbr_value(&usual, which, defaults);
    return mr_same_bytes(numbers, defaults, (size_t)count * sizeof *numbers) ? 0 : count;
}

static void describe_further_values(const mr_pbr *surface, json_t **item)
{
    static const char *const keys[MR_PBR_VALUES] = {
        [MR_PBR_NORMAL_SCALE] = "normal_scale",
        [MR_PBR_OCCLUSION_STRENGTH] = "occlusion_strength",
        [MR_PBR_IOR] = "ior",
        [MR_PBR_SPECULAR_AMOUNT] = "specular_amount",
        [MR_PBR_SPECULAR_TINT] = "specular_tint",
        [MR_PBR_COAT] = "coat",
        [MR_PBR_COAT_ROUGHNESS] = "coat_roughness",
        [MR_PBR_COAT_NORMAL_SCALE] = "coat_normal_scale",
        [MR_PBR_SHEEN] = "sheen",
        [MR_PBR_SHEEN_ROUGHNESS] = "sheen_roughness",
        [MR_PBR_TRANSMISSION] = "transmission",
        [MR_PBR_THICKNESS] = "thickness",
        [MR_PBR_ATTENUATION] = "attenuation_color",
        [MR_PBR_ATTENUATION_DISTANCE] = "attenuation_distance"};
    for (mr_pbr_value which = 0; which < MR_PBR_VALUES; which++) {
        float numbers[4];
        int count = keys[which] ? mr_get_unusual_value(surface, which, numbers) : 0;
        if (count)
            mr_json_set(item, keys[which],
                        count == 1 ? mr_json_float(*numbers) : mr_json_floats(numbers, count));
    }
    mr_json_set(item, "alpha_mode",
                json_string((const char *[]){"opaque", "mask", "blend"}[surface->alpha_mode]));
    if (surface->alpha_mode == MR_ALPHA_MASK)
        mr_json_set(item, "alpha_cutoff", mr_json_float(surface->cutoff));
    mr_json_set(item, "two_sided", json_boolean(surface->two_sided));
}

const char *mr_surface_label(const mr_pbr *surface)
{
    return surface->unlit                       ? "unlit"
           : surface->reflectance == MR_LAMBERT ? "lambert"
           : surface->reflectance == MR_PHONG   ? "phong"
                                                : "physical";
}

json_t *mr_describe_surface(const marrow_model *model, const mr_pbr *surface)
{
    bool is_physical = surface->reflectance != MR_LAMBERT && surface->reflectance != MR_PHONG;
    json_t *maps = json_array();
    for (mr_map_role role = 0; role < MR_MAP_ROLES; role++)
        if (surface->maps[role].present)
            mr_json_append(&maps, describe_map(model, &surface->maps[role], role));
    json_t *item = json_pack(
        "{ss so so so so so so}", "kind", mr_surface_label(surface), "base_color",
        describe_color(surface->base, is_physical, 1), "opacity", mr_json_float(surface->base.a),
        "emission", describe_color(surface->emission, is_physical, surface->emission_strength),
        "metalness", mr_json_float(surface->metallic), "roughness",
        mr_json_float(surface->roughness), "maps", maps);
    if (surface->reflectance == MR_PHONG) {
        mr_json_set(&item, "specular", describe_color(surface->specular, false, 1));
        mr_json_set(&item, "shininess", mr_json_float(surface->shininess));
    }
    describe_further_values(surface, &item);
    return item;
}

static float in_degrees(double radians)
{
    return (float)(radians / MR_RADIANS_PER_DEGREE);
}

const char *mr_lamp_unit(const mr_lamp *lamp)
{
    return !lamp->is_photometric ? "" : lamp->kind == MR_LAMP_DIRECTIONAL ? "lux" : "candela";
}

json_t *mr_describe_lamp(const mr_outline *outline, int index)
{
    const mr_lamp *lamp = &outline->model->lamps[index];
    mr_stance stance =
        mr_stance_on(&outline->placed[lamp->bone], lamp->direction, mr_vec3(1, 0, 0));
    json_t *item = json_pack("{so ss ss si so so so so so}", "name", mr_json_text(lamp->name),
                             "lighting", "fragment", "kind", mr_lamp_label(lamp->kind), "set", 0,
                             "position", mr_json_floats(stance.position.raw, 3), "direction",
                             mr_json_floats(stance.direction.raw, 3), "color",
                             mr_json_floats(lamp->color.raw, 3), "intensity",
                             mr_json_float(lamp->intensity), "decay", mr_json_float(lamp->decay));
    if (lamp->is_photometric)
        mr_json_set(&item, "unit", json_string(mr_lamp_unit(lamp)));
    if (lamp->range > 0)
        mr_json_set(&item, "range", mr_json_float(lamp->range));
    mr_json_set(&item, "visible", json_boolean(mr_lamp_is_shown(outline->pose, index)));
    if (lamp->kind == MR_LAMP_SPOT)
        mr_json_set(
            &item, "cone",
            mr_json_floats(
                (const float[]){in_degrees(lamp->inner_cone), in_degrees(lamp->outer_cone)}, 2));
    return item;
}

void mr_describe_aim(const mr_outline *outline, const mr_file_camera *camera, json_t **item)
{
    mr_stance stance = mr_camera_stance(camera, outline->placed);
    bool is_flat = camera->lens == MR_LENS_ORTHOGRAPHIC;
    double aspect = camera->aspect > 0 ? camera->aspect : NAN, height = mr_camera_opening(camera);
    const float extent[] = {is_flat ? (float)(height * aspect)
                                    : in_degrees(2 * atan(tan(height / 2) * aspect)),
                            is_flat ? (float)height : in_degrees(height)};
    mr_json_set(item, "direction", mr_json_floats(stance.direction.raw, 3));
    mr_json_set(item, "up", mr_json_floats(stance.up.raw, 3));
    mr_json_set(item, is_flat ? "orthographic_size" : "field_of_view", mr_json_floats(extent, 2));
    mr_json_set(item, "aspect", mr_json_float((float)aspect));
}
