/* The physically based materials of Maya and 3ds Max. Their colours are linear, and a map takes the
 * place of its value. */
#include "formats/fbx/dialects.h"
#include "formats/fbx/reader.h"

static uint32_t id_in(const mr_fbx *fbx, mr_fbx_object *object, const char *name)
{
    double id = mr_fbx_real(fbx, object, name, 0);
    return fabs(id) <= UINT32_MAX ? (uint32_t)(int64_t)id : 0;
}

typedef struct {
    const mr_fbx *fbx;
    mr_fbx_object *object;
    const mr_fbx_dialect *spoken;
} source;

typedef struct {
    char text[96];
} property_name;

static property_name name_for(const source *from, const char *before, const char *stem,
                              const char *after)
{
    property_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s%s", from->spoken->prefix, before, stem, after);
    return name;
}

/* The stem may be NULL. A colour counts as its mean. */
static double number_of(const source *from, const char *stem, double otherwise)
{
    double rgb[3];
    if (!stem || !mr_fbx_vector(from->fbx, from->object, name_for(from, "", stem, "").text, 0, rgb))
        return otherwise;
    return rgb[0] == rgb[1] && rgb[1] == rgb[2] ? rgb[0] : (rgb[0] + rgb[1] + rgb[2]) / 3;
}

static float share_of(const source *from, const char *stem, double otherwise)
{
    double share = number_of(from, stem, otherwise);
    return (float)MR_CLAMP(share, 0, 1);
}

static bool is_enabled(const source *from, const mr_fbx_term *term)
{
    return number_of(from, term->switched_by, 1) != 0;
}

static void read_map(mr_fbx_reader *reader, const source *from, mr_map_role role,
                     mr_fbx_material *material)
{
    const mr_fbx_dialect *spoken = from->spoken;
    const char *stem = spoken->maps[role];
    mr_fbx_object *texture =
        stem ? mr_fbx_texture_on(from->object,
                                 name_for(from, spoken->map[0], stem, spoken->map[1]).text)
             : NULL;
    if (!texture)
        return;
    mr_pbr_value value = mr_value_under(role);
    if ((value < MR_PBR_VALUES && !is_enabled(from, &spoken->terms[value])) ||
        (spoken->map_switch[0] &&
         !mr_fbx_whole(from->fbx, from->object,
                       name_for(from, spoken->map_switch[0], stem, spoken->map_switch[1]).text, 1)))
        texture->made = material;
    else
        mr_fbx_read_map(reader, texture, role, material);
}

/* The map that takes the value's place, or NULL. The others only have it as their strength. */
static mr_pbr_texture *map_for(mr_pbr *surface, mr_pbr_value value)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
        if (mr_value_under(role) == value && surface->maps[role].present && role != MR_NORMAL_MAP &&
            role != MR_COAT_NORMAL_MAP && role != MR_OCCLUSION_MAP && role != MR_THICKNESS_MAP)
            return &surface->maps[role];
    return NULL;
}

/* Returns false if the file leaves the value at its default. */
static bool read_term(const source *from, mr_pbr_value value, mr_pbr *surface, double rgb[3])
{
    const mr_fbx_term *term = &from->spoken->terms[value];
    mr_pbr_texture *map = map_for(surface, value);
    if (!term->name || !is_enabled(from, term) ||
        (!mr_fbx_vector(from->fbx, from->object, name_for(from, "", term->name, "").text, 0, rgb) &&
         !map))
        return false;
    bool is_gloss = number_of(from, term->inverted_by, 0) == 1;
    double weight = number_of(from, term->weights[0], 1) * number_of(from, term->weights[1], 1);
    for (int at = 0; at < 3; at++) {
        rgb[at] = (map ? 1 : rgb[at]) * weight;
        rgb[at] = is_gloss ? 1 - rgb[at] : rgb[at];
    }
    if (map)
        map->is_inverted = is_gloss;
    return true;
}

static bool is_share(mr_pbr_value value)
{
    return value != MR_PBR_NORMAL_SCALE && value != MR_PBR_COAT_NORMAL_SCALE &&
           value != MR_PBR_IOR && value != MR_PBR_SPECULAR_TINT && value != MR_PBR_THICKNESS &&
           value != MR_PBR_ATTENUATION_DISTANCE;
}

static void read_value(const source *from, mr_pbr_value value, mr_pbr *surface)
{
    double rgb[3];
    if (!read_term(from, value, surface, rgb))
        return;
    float numbers[4] = {0, 0, 0, 1};
    for (int at = 0; at < 3; at++)
        numbers[at] = (float)MR_CLAMP(rgb[at], 0, is_share(value) ? 1 : 1e30);
    if (value == MR_PBR_EMISSION)
        mr_set_linear_emission(surface, rgb);
    else if (value != MR_PBR_IOR || numbers[0] >= 1)
        mr_set_pbr_value(surface, value, numbers);
}

/* Light that passes through has a colour of its own there, and the base colour here. So whichever
 * is the larger part of the surface gives that. */
static void tint_glass(const source *from, mr_pbr *surface)
{
    double rgb[3];
    if (from->spoken->glass_color && surface->transmission * (1 - surface->metallic) > 0.5F &&
        !surface->maps[MR_BASE_MAP].present && !surface->maps[MR_TRANSMISSION_MAP].present &&
        mr_fbx_vector(from->fbx, from->object,
                      name_for(from, "", from->spoken->glass_color, "").text, 1, rgb))
        surface->base = mr_color_from_linear(rgb);
}

static void read_gltf_settings(const source *from, mr_pbr *surface)
{
    enum { OPAQUE = 1, MASK, BLEND };
    double mode = number_of(from, "main|alphaMode", OPAQUE);
    surface->alpha_mode = mode == MASK    ? MR_ALPHA_MASK
                          : mode == BLEND ? MR_ALPHA_BLEND
                                          : MR_ALPHA_OPAQUE;
    surface->two_sided = number_of(from, "main|DoubleSided", 0) != 0;
    surface->unlit = number_of(from, "extension|unlit", 0) != 0;
}

static void report_undrawn_terms(const source *from)
{
    for (const char *const *stem = from->spoken->undrawn; *stem; stem++)
        if (number_of(from, *stem, 0) != 0)
            mr_import_leaves_out(from->fbx->import, from->object->record->location,
                                 "bake what matters into its maps", "\"%s\" of material \"%.*s\"",
                                 *stem, (int)MR_MIN(from->object->name.size, 100),
                                 from->object->name.bytes);
}

bool mr_fbx_read_physical(mr_fbx_reader *reader, mr_fbx_object *object, mr_fbx_material *material)
{
    const mr_fbx *fbx = reader->fbx;
    const source from = {fbx, object,
                         mr_fbx_dialect_of(id_in(fbx, object, "Maya|TypeId"),
                                           id_in(fbx, object, "3dsMax|ClassIDa"),
                                           id_in(fbx, object, "3dsMax|ClassIDb"))};
    if (!from.spoken)
        return false;
    mr_pbr *surface = &material->surface;
    surface->reflectance = MR_PHYSICAL;
    surface->roughness = 0.5F;
    if (from.spoken->gives_reflectance)
        surface->ior = 0;
    for (int at = 0; from.spoken->gives_reflectance && at < 3; at++)
        surface->specular_tint[at] = 0.04F;
    for (mr_map_role role = 0; role < MR_MAP_ROLES; role++)
        read_map(reader, &from, role, material);
    for (mr_pbr_value value = 0; value < MR_PBR_VALUES; value++)
        read_value(&from, value, surface);
    tint_glass(&from, surface);
    surface->base.a =
        surface->maps[MR_OPACITY_MAP].present ? 1 : share_of(&from, from.spoken->opacity, 1);
    if (from.spoken->has_gltf_settings)
        read_gltf_settings(&from, surface);
    report_undrawn_terms(&from);
    return true;
}
