/* What a modelling program's file says of its materials, cameras and lights, for the tree's JSON.
 */
#include "base/json.h"
#include "base/path.h"
#include "model/pbr.h"
#include "report/outline.h"

static json_t *describe_map(const mr_pbr_texture *map, mr_map_role role)
{
    float matrix[2][3];
    mr_texture_matrix(&map->coordinator, matrix);
    json_t *item =
        json_pack("{ss si so}", "role", mr_map_role_name(role), "uv_set", map->coordinator.uv_set,
                  "matrix", mr_json_floats((const float *)(map->matrix ? map->matrix : matrix), 6));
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

json_t *mr_describe_surface(const mr_pbr *surface)
{
    static const char *const kinds[] = {[MR_PHYSICAL] = "physical",
                                        [MR_LAMBERT] = "lambert",
                                        [MR_PHONG] = "phong",
                                        [MR_SPECULAR_GLOSSINESS] = "physical"};
    bool is_physical = surface->reflectance != MR_LAMBERT && surface->reflectance != MR_PHONG;
    json_t *maps = json_array();
    for (mr_map_role role = 0; role < MR_MAP_ROLES; role++)
        if (surface->maps[role].present)
            mr_json_append(&maps, describe_map(&surface->maps[role], role));
    json_t *item = json_pack(
        "{ss so so so so so so}", "kind", surface->unlit ? "unlit" : kinds[surface->reflectance],
        "base_color", describe_color(surface->base, is_physical, 1), "opacity",
        mr_json_float(surface->base.a), "emission",
        describe_color(surface->emission, is_physical, surface->emission_strength), "metalness",
        mr_json_float(surface->metallic), "roughness", mr_json_float(surface->roughness), "maps",
        maps);
    if (surface->reflectance == MR_PHONG) {
        mr_json_set(&item, "specular", describe_color(surface->specular, false, 1));
        mr_json_set(&item, "shininess", mr_json_float(surface->shininess));
    }
    if (surface->transmission > 0)
        mr_json_set(&item, "transmission", mr_json_float(surface->transmission));
    return item;
}

static float in_degrees(double radians)
{
    return (float)(radians / MR_RADIANS_PER_DEGREE);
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
    const float extent[] = {is_flat
                                ? camera->height * camera->aspect
                                : in_degrees(2 * atan(tan(camera->height / 2.0) * camera->aspect)),
                            is_flat ? camera->height : in_degrees(camera->height)};
    mr_json_set(item, "direction", mr_json_floats(stance.direction.raw, 3));
    mr_json_set(item, "up", mr_json_floats(stance.up.raw, 3));
    mr_json_set(item, is_flat ? "orthographic_size" : "field_of_view", mr_json_floats(extent, 2));
    mr_json_set(item, "aspect", mr_json_float(camera->aspect));
}
