/* Samplers and materials. */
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

/* glTF scales, turns and then moves, with V downward; the result is for our V, which runs upward.
 */
static mr_uv_plan read_placement(mr_gltf *gltf, const mr_value *use)
{
    mr_value extensions = mr_member(use, "extensions"),
             transform = mr_member(&extensions, "KHR_texture_transform");
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = mr_real(gltf, &transform, "rotation", 0);
    mr_reals(gltf, &transform, "offset", offset, 2);
    mr_reals(gltf, &transform, "scale", scale, 2);
    float c = cosf(angle), s = sinf(angle);
    return (mr_uv_plan){true,
                        false,
                        mr_whole(gltf, &transform, "texCoord", mr_whole(gltf, use, "texCoord", 0)),
                        {{c * scale[0], -s * scale[1], offset[0] + s * scale[1]},
                         {s * scale[0], c * scale[1], 1 - offset[1] - c * scale[1]}}};
}

/* Where a coordinator cannot do it, or the set is past our three, a free set gets the result. */
static void place_texture(mr_uv_plan wanted, mr_uv_plan plans[MR_UV_SETS],
                          mr_coordinator *coordinator)
{
    bool direct = wanted.from < MR_UV_SETS && !plans[wanted.from].baked &&
                  mr_coordinator_from_matrix(wanted.matrix, coordinator);
    int set = direct ? wanted.from : MR_UV_SETS - 1;
    while (!direct && set > 0 && plans[set].needed)
        set--;
    wanted.baked = !direct;
    if (!direct)
        *coordinator = mr_default_material("").coordinators[0];
    coordinator->uv_set = set;
    plans[set] = wanted;
}

static mr_pbr_texture read_texture(mr_gltf *gltf, const mr_value *owner, const char *key,
                                   mr_uv_plan plans[MR_UV_SETS])
{
    mr_value use = mr_member(owner, key), link = mr_member(&use, "index");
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
    place_texture(read_placement(gltf, &use), plans, &result.coordinator);
    return result;
}

static mr_color displayed(const float linear[4])
{
    return (mr_color){mr_displayed_from_linear(linear[0]), mr_displayed_from_linear(linear[1]),
                      mr_displayed_from_linear(linear[2]), MR_CLAMP(linear[3], 0, 1)};
}

static mr_pbr read_pbr(mr_gltf *gltf, const mr_value *material, mr_uv_plan plans[MR_UV_SETS])
{
    mr_value metal_rough = mr_member(material, "pbrMetallicRoughness");
    float base[4] = {1, 1, 1, 1}, emission[4] = {0, 0, 0, 1};
    mr_reals(gltf, &metal_rough, "baseColorFactor", base, 4);
    mr_reals(gltf, material, "emissiveFactor", emission, 3);
    mr_pbr pbr = {
        .base = displayed(base),
        .emission_strength = 1,
        .unlit =
            json_object_get(json_object_get(material->json, "extensions"), "KHR_materials_unlit"),
        .two_sided = json_is_true(json_object_get(material->json, "doubleSided")),
        .alpha_mode = mr_says(material, "alphaMode", "MASK")    ? MR_ALPHA_MASK
                      : mr_says(material, "alphaMode", "BLEND") ? MR_ALPHA_BLEND
                                                                : MR_ALPHA_OPAQUE,
    };
    pbr.cutoff = mr_real(gltf, material, "alphaCutoff", 0.5F);
    pbr.metallic = mr_real(gltf, &metal_rough, "metallicFactor", 1);
    pbr.roughness = mr_real(gltf, &metal_rough, "roughnessFactor", 1);
    pbr.maps[MR_BASE_MAP] = read_texture(gltf, &metal_rough, "baseColorTexture", plans);
    if (!pbr.unlit) {
        pbr.emission = displayed(emission);
        pbr.maps[MR_NORMAL_MAP] = read_texture(gltf, material, "normalTexture", plans);
        if (emission[0] + emission[1] + emission[2] > 0)
            pbr.maps[MR_EMISSION_MAP] = read_texture(gltf, material, "emissiveTexture", plans);
    }
    if (json_object_get(metal_rough.json, "metallicRoughnessTexture"))
        pbr.maps[MR_METALNESS_MAP] = pbr.maps[MR_ROUGHNESS_MAP] = mr_pbr_texture_of("", MR_NONE);
    if (json_object_get(material->json, "occlusionTexture"))
        pbr.maps[MR_OCCLUSION_MAP] = mr_pbr_texture_of("", MR_NONE);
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
        mr_pbr pbr = at < count ? read_pbr(gltf, &entry, gltf->uv_plans[at]) : mr_default_pbr();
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
