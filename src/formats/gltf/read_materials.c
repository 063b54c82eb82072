/* Samplers and materials. */
#include <string.h>

#include "formats/gltf/document.h"
#include "formats/gltf/format.h"

static int position_of(const int *list, int count, int value, int otherwise)
{
    for (int at = 0; at < count; at++)
        if (list[at] == value)
            return at;
    return otherwise;
}

static void read_sampler(mr_gltf *gltf, const mr_value *texture, mr_mapper *mapper)
{
    mr_value sampler = mr_entry(gltf, "samplers", mr_link(gltf, texture, "sampler", "samplers"));
    mapper->minify =
        (mr_filter)position_of(gl_filters, MR_COUNT(gl_filters),
                               mr_whole(gltf, &sampler, "minFilter", 0), (int)mapper->minify);
    mapper->magnify = (mr_filter)position_of(
        gl_filters, 2, mr_whole(gltf, &sampler, "magFilter", 0), MR_FILTER_LINEAR);
    for (int axis = 0; axis < 2; axis++)
        mapper->wrap[axis] = (mr_wrap)position_of(
            gl_wraps, MR_COUNT(gl_wraps), mr_whole(gltf, &sampler, axis ? "wrapT" : "wrapS", 0),
            MR_WRAP_REPEAT);
}

/* A set past our three takes the place of one that the material does not need. */
static int own_uv_set(int wanted, mr_uv_plan plans[MR_UV_SETS])
{
    for (int set = 0; set < MR_UV_SETS; set++)
        if (plans[set].needed && plans[set].from == wanted)
            return set;
    int set = MR_MIN(wanted, MR_UV_SETS - 1);
    while (set > 0 && plans[set].needed)
        set--;
    if (!plans[set].needed)
        plans[set] = (mr_uv_plan){true, wanted};
    return set;
}

static void read_placement(mr_gltf *gltf, const mr_value *use, mr_uv_plan plans[MR_UV_SETS],
                           mr_coordinator *coordinator)
{
    mr_value transform = mr_descendant(use, "extensions/KHR_texture_transform");
    coordinator->uv_set = own_uv_set(
        mr_whole(gltf, &transform, "texCoord", mr_whole(gltf, use, "texCoord", 0)), plans);
    if (!transform.json)
        return;
    coordinator->matrix_mode = MR_MATRIX_GLTF;
    coordinator->rotate = mr_real(gltf, &transform, "rotation", 0);
    mr_reals(gltf, &transform, "offset", coordinator->translate, 2);
    mr_reals(gltf, &transform, "scale", coordinator->scale, 2);
}

static mr_pbr_texture read_texture(mr_gltf *gltf, const mr_value *owner, const char *path,
                                   mr_uv_plan plans[MR_UV_SETS])
{
    mr_value use = mr_descendant(owner, path), link = mr_member(&use, "index");
    mr_value texture =
        mr_entry(gltf, "textures", use.json ? mr_index_in(gltf, &link, "textures") : MR_NONE);
    mr_value extensions = mr_member(&texture, "extensions");
    mr_value webp = mr_member(&extensions, "EXT_texture_webp");
    /* The PNG or JPEG is taken where there is one, since it can be passed on as it is. */
    int index = mr_link(gltf, json_object_get(texture.json, "source") ? &texture : &webp, "source",
                        "images");
    if (index == MR_NONE)
        return (mr_pbr_texture){0};
    mr_pbr_texture result = mr_load_image(gltf, index);
    read_sampler(gltf, &texture, &result.mapper);
    read_placement(gltf, &use, plans, &result.coordinator);
    return result;
}

static void read_value(mr_gltf *gltf, const mr_value *owner, const char *path, mr_pbr_value which,
                       mr_pbr *pbr)
{
    const char *slash = strrchr(path, '/'), *key = slash ? slash + 1 : path;
    char outer[80];
    snprintf(outer, sizeof outer, "%.*s", (int)(key - path), path);
    mr_value object = mr_descendant(owner, outer);
    if (!json_object_get(object.json, key))
        return;
    float numbers[4];
    int count = mr_get_pbr_value(pbr, which, numbers);
    if (count == 1)
        numbers[0] = mr_real(gltf, &object, key, numbers[0]);
    else
        mr_reals(gltf, &object, key, numbers, count);
    mr_set_pbr_value(pbr, which, numbers);
}

/* It is a dielectric whose reflectance is its tint. */
static void read_specular_glossiness(mr_gltf *gltf, const mr_value *terms, mr_pbr *pbr,
                                     mr_uv_plan plans[MR_UV_SETS])
{
    pbr->reflectance = MR_SPECULAR_GLOSSINESS;
    pbr->metallic = pbr->ior = 0;
    read_value(gltf, terms, "diffuseFactor", MR_PBR_BASE, pbr);
    read_value(gltf, terms, "specularFactor", MR_PBR_SPECULAR_TINT, pbr);
    pbr->roughness = 1 - mr_real(gltf, terms, "glossinessFactor", 1);
    pbr->maps[MR_BASE_MAP] = read_texture(gltf, terms, "diffuseTexture", plans);
    pbr->maps[MR_SPECULAR_MAP] = pbr->maps[MR_ROUGHNESS_MAP] =
        read_texture(gltf, terms, "specularGlossinessTexture", plans);
    pbr->maps[MR_ROUGHNESS_MAP].channel = 3;
    pbr->maps[MR_ROUGHNESS_MAP].is_inverted = true;
}

static bool is_replaced_by_specular_glossiness(const char *path)
{
    return mr_starts_with(path, GL_METAL_ROUGH) || mr_starts_with(path, GL_MATERIALS(specular)) ||
           mr_starts_with(path, GL_MATERIALS(ior));
}

static mr_pbr read_pbr(mr_gltf *gltf, const mr_value *material, mr_uv_plan plans[MR_UV_SETS])
{
    mr_pbr pbr = mr_default_pbr();
    pbr.metallic = 1;
    pbr.unlit = mr_descendant(material, GL_MATERIALS(unlit)).json;
    pbr.two_sided = json_is_true(json_object_get(material->json, "doubleSided"));
    pbr.alpha_mode = mr_says(material, "alphaMode", "MASK")    ? MR_ALPHA_MASK
                     : mr_says(material, "alphaMode", "BLEND") ? MR_ALPHA_BLEND
                                                               : MR_ALPHA_OPAQUE;
    mr_value older = mr_descendant(material, GL_MATERIALS(pbrSpecularGlossiness));
    if (older.json)
        read_specular_glossiness(gltf, &older, &pbr, plans);
    for (mr_pbr_value which = 0; which < MR_PBR_VALUES; which++)
        if ((!older.json || !is_replaced_by_specular_glossiness(gl_values[which])) &&
            (!pbr.unlit || which == MR_PBR_BASE || which == MR_PBR_CUTOFF))
            read_value(gltf, material, gl_values[which], which, &pbr);
    for (mr_map_role role = 0; role < (pbr.unlit ? MR_BASE_MAP + 1 : MR_DRAWN_MAPS); role++) {
        const char *path = gl_maps[role].path;
        if (!path || (older.json && is_replaced_by_specular_glossiness(path)))
            continue;
        pbr.maps[role] = read_texture(gltf, material, path, plans);
        pbr.maps[role].channel = gl_maps[role].channel;
    }
    return pbr;
}

/* The last entry is for primitives that name no material: 1 if there are any, and 2 with vertex
 * colours. */
static void find_uses(const mr_gltf *gltf, int *uses)
{
    size_t at = 0, inner = 0, count = (size_t)mr_count_of(gltf, "materials");
    json_t *mesh = NULL, *primitive = NULL;
    json_array_foreach(json_object_get(gltf->root.json, "meshes"), at, mesh) {
        json_array_foreach(json_object_get(mesh, "primitives"), inner, primitive) {
            json_t *link = json_object_get(primitive, "material");
            double index = link ? json_number_value(link) : (double)count;
            if (index >= 0 && index <= (double)count)
                uses[(size_t)index] |=
                    json_object_get(json_object_get(primitive, "attributes"), "COLOR_0") ? 2 : 1;
        }
    }
}

void mr_read_materials(mr_gltf *gltf)
{
    int count = mr_count_of(gltf, "materials"), *uses = MR_NEW(gltf->arena, int, count + 1);
    mr_namer names = {gltf->arena};
    if (uses)
        find_uses(gltf, uses);
    for (int at = 0; uses && at < count + (uses[count] != 0); at++) {
        mr_value entry = mr_entry(gltf, "materials", at);
        mr_pbr pbr = read_pbr(gltf, &entry, gltf->uv_plans[at]);
        pbr.vertex_colors = uses[at] & 2;
        mr_material *material = mr_add_material(
            gltf->model,
            mr_unique_name(&names,
                           at < count ? mr_name_of(gltf, &entry, "material", at) : "default"));
        if (!material)
            return;
        mr_apply_pbr(&pbr, material);
        material->pbr = mr_copy(gltf->arena, &pbr, 1, sizeof pbr);
    }
    mr_start_decoding_textures(&gltf->textures);
}
