/* The physically based materials of Maya and 3ds Max, which keep their values under a prefix. Their
 * colours are linear, and a map takes the place of its value. */
#include "formats/fbx/reader.h"

typedef struct {
    const char *prefix;
    /* What stands before and after a map's name in its property, and in one that turns it off. */
    const char *map[2], *map_switch[2];
    const char *base, *base_weight, *metalness, *roughness, *inversion;
    const char *emission, *emission_weights[2], *opacity, *transmission;
    const char *maps[MR_MAP_ROLES];
} dialect;

#define MAYA "Maya|"
#define MAX_PARAMETERS                                                                             \
    "3dsMax|Parameters|", {"", "_map"},                                                            \
    {                                                                                              \
        "", "_map_on"                                                                              \
    }

static const dialect standard_surface = {
    MAYA,
    {"", ""},
    {NULL},
    "baseColor",
    "base",
    "metalness",
    "specularRoughness",
    NULL,
    "emissionColor",
    {"emission"},
    "opacity",
    "transmission",
    {"baseColor", "normalCamera", "emissionColor", "opacity", "metalness", "specularRoughness"}};
static const dialect stingray = {
    MAYA,
    {"TEX_", "_map"},
    {"use_", "_map"},
    "base_color",
    NULL,
    "metallic",
    "roughness",
    NULL,
    "emissive",
    {"emissive_intensity"},
    "opacity",
    NULL,
    {"color", "normal", "emissive", NULL, "metallic", "roughness", "ao"}};
static const dialect physical = {
    MAX_PARAMETERS,
    "base_color",
    "base_weight",
    "metalness",
    "roughness",
    "roughness_inv",
    "emit_color",
    {"emission"},
    NULL,
    "transparency",
    {"base_color", "bump", "emit_color", "cutout", "metalness", "roughness"}};
static const dialect open_pbr = {MAX_PARAMETERS,
                                 "base_color",
                                 "base_weight",
                                 "base_metalness",
                                 "specular_roughness",
                                 NULL,
                                 "emission_color",
                                 {"emission_weight", "emission_luminance"},
                                 "geometry_opacity",
                                 "transmission_weight",
                                 {"base_color", "bump", "emission_color", "geometry_opacity",
                                  "base_metalness", "specular_roughness"}};
static const dialect metal_rough = {
    "3dsMax|main|",
    {"", "_map"},
    {NULL},
    "baseColor",
    NULL,
    "metalness",
    "roughness",
    "useGlossiness",
    "emit_color",
    {NULL},
    NULL,
    NULL,
    {"base_color", "norm", "emit_color", "opacity", "metalness", "roughness", "ao"}};
static const dialect spec_gloss = {
    "3dsMax|main|",
    {"", "_map"},
    {NULL},
    "baseColor",
    NULL,
    NULL,
    "glossiness",
    "useGlossiness",
    "emit_color",
    {NULL},
    NULL,
    NULL,
    {"base_color", "norm", "emit_color", "opacity", NULL, "glossiness", "ao", "specular"}};
static const dialect gltf = {
    "3dsMax|main|",
    {"", "Map"},
    {NULL},
    "baseColor",
    NULL,
    "metalness",
    "roughness",
    NULL,
    "emissionColor",
    {NULL},
    NULL,
    NULL,
    {"baseColor", "normal", "emission", "Alpha", "metalness", "roughness", "ambientOcclusion"}};

static uint32_t id_in(const mr_fbx *fbx, mr_fbx_object *object, const char *name)
{
    double id = mr_fbx_real(fbx, object, name, 0);
    return fabs(id) <= UINT32_MAX ? (uint32_t)(int64_t)id : 0;
}

static const dialect *dialect_of(const mr_fbx *fbx, mr_fbx_object *object)
{
    static const struct {
        uint32_t maya, max[2];
        const dialect *spoken;
    } known[] = {{1398031443, {0}, &standard_surface},
                 {1138001, {0}, &standard_surface},
                 {1166017, {0}, &stingray},
                 {0, {0x3D6B1CEC, 0xDEADC001}, &physical},
                 {0, {0xF1551E33, 0x37FB1337}, &open_pbr},
                 {0, {0xD00F1E00, 0xBE77E500}, &metal_rough},
                 {0, {0xD00F1E00, 0x01DBAD33}, &spec_gloss},
                 {0, {0x38420192, 0x45FE4E1B}, &gltf}};
    for (int at = 0; at < MR_COUNT(known); at++)
        if (known[at].maya == id_in(fbx, object, "Maya|TypeId") &&
            known[at].max[0] == id_in(fbx, object, "3dsMax|ClassIDa") &&
            known[at].max[1] == id_in(fbx, object, "3dsMax|ClassIDb"))
            return known[at].spoken;
    return NULL;
}

typedef struct {
    const mr_fbx *fbx;
    mr_fbx_object *object;
    const dialect *spoken;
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

static void read_color(const source *from, const char *stem, double otherwise, bool is_mapped,
                       double weight, double rgb[3])
{
    mr_fbx_vector(from->fbx, from->object, name_for(from, "", stem, "").text, otherwise, rgb);
    for (int at = 0; at < 3; at++)
        rgb[at] = (is_mapped ? 1 : rgb[at]) * weight;
}

static void read_maps(mr_fbx_reader *reader, const source *from, mr_fbx_material *material)
{
    const dialect *spoken = from->spoken;
    for (mr_map_role role = 0; role < MR_MAP_ROLES; role++) {
        const char *stem = spoken->maps[role];
        mr_fbx_object *texture =
            stem ? mr_fbx_texture_on(from->object,
                                     name_for(from, spoken->map[0], stem, spoken->map[1]).text)
                 : NULL;
        if (texture && spoken->map_switch[0] &&
            !mr_fbx_whole(from->fbx, from->object,
                          name_for(from, spoken->map_switch[0], stem, spoken->map_switch[1]).text,
                          1))
            texture->made = material;
        else
            mr_fbx_read_map(reader, texture, role, material);
    }
}

static void read_gltf_settings(const source *from, mr_pbr *surface)
{
    enum { OPAQUE = 1, MASK, BLEND };
    double mode = number_of(from, "alphaMode", OPAQUE);
    surface->alpha_mode = mode == MASK    ? MR_ALPHA_MASK
                          : mode == BLEND ? MR_ALPHA_BLEND
                                          : MR_ALPHA_OPAQUE;
    surface->cutoff = share_of(from, "alphaCutoff", 0.5);
    surface->two_sided = number_of(from, "DoubleSided", 0) != 0;
    surface->unlit = mr_fbx_whole(from->fbx, from->object, "3dsMax|extension|unlit", 0);
}

bool mr_fbx_read_physical(mr_fbx_reader *reader, mr_fbx_object *object, mr_fbx_material *material)
{
    const dialect *spoken = dialect_of(reader->fbx, object);
    if (!spoken)
        return false;
    const source from = {reader->fbx, object, spoken};
    mr_pbr *surface = &material->surface;
    mr_pbr_texture *maps = surface->maps;
    read_maps(reader, &from, material);
    double rgb[3];
    read_color(&from, spoken->base, 0.8, maps[MR_BASE_MAP].present,
               number_of(&from, spoken->base_weight, 1), rgb);
    surface->base = mr_color_from_linear(rgb);
    surface->base.a = maps[MR_OPACITY_MAP].present ? 1 : share_of(&from, spoken->opacity, 1);
    read_color(&from, spoken->emission, 0, maps[MR_EMISSION_MAP].present,
               number_of(&from, spoken->emission_weights[0], 1) *
                   number_of(&from, spoken->emission_weights[1], 1),
               rgb);
    mr_set_linear_emission(surface, rgb);
    bool is_gloss = number_of(&from, spoken->inversion, 0) == 1;
    float roughness = share_of(&from, spoken->roughness, 0.5);
    maps[MR_ROUGHNESS_MAP].is_inverted = is_gloss;
    surface->reflectance = MR_PHYSICAL;
    surface->roughness = maps[MR_ROUGHNESS_MAP].present ? 1 : is_gloss ? 1 - roughness : roughness;
    surface->metallic = maps[MR_METALNESS_MAP].present ? 1 : share_of(&from, spoken->metalness, 0);
    surface->transmission = share_of(&from, spoken->transmission, 0);
    if (spoken == &spec_gloss) {
        read_color(&from, "Specular", 0.04, maps[MR_SPECULAR_MAP].present, 1, rgb);
        surface->specular = mr_color_from_linear(rgb);
    }
    if (spoken == &gltf)
        read_gltf_settings(&from, surface);
    return true;
}
