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
    mr_value sampler =
        mr_gltf_entry(gltf, "samplers", mr_link(gltf, texture, "sampler", "samplers"));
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

/* A set past our three takes the place of one that is not needed. MR_NONE if all are. */
static int own_uv_set(int wanted, mr_uv_plan plans[MR_UV_SETS])
{
    for (int set = 0; set < MR_UV_SETS; set++)
        if (plans[set].needed && plans[set].from == wanted)
            return set;
    int set = wanted < MR_UV_SETS && !plans[wanted].needed ? wanted : MR_UV_SETS - 1;
    while (set >= 0 && plans[set].needed)
        set--;
    if (set < 0)
        return MR_NONE;
    plans[set] = (mr_uv_plan){true, wanted};
    return set;
}

static void read_placement(mr_gltf *gltf, const mr_value *use, mr_uv_plan plans[MR_UV_SETS],
                           mr_coordinator *coordinator)
{
    mr_value transform = mr_descendant(use, GL_TRANSFORM);
    int wanted = mr_whole(gltf, &transform, "texCoord", mr_whole(gltf, use, "texCoord", 0)),
        set = own_uv_set(wanted, plans);
    if (set == MR_NONE)
        mr_warn(gltf->context, mr_place_of(gltf, use), "dropped-uv-set",
                "this map lies on TEXCOORD_%d in place of TEXCOORD_%d, since a material and its "
                "variants may use %d UV sets; let some of the maps share one",
                plans[0].from, wanted, MR_UV_SETS);
    coordinator->uv_set = MR_MAX(set, 0);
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
    mr_value use = mr_descendant(owner, path), link = mr_json_member(&use, "index");
    mr_value texture =
        mr_gltf_entry(gltf, "textures", use.json ? mr_index_in(gltf, &link, "textures") : MR_NONE);
    mr_value extensions = mr_json_member(&texture, "extensions");
    mr_value webp = mr_json_member(&extensions, "EXT_texture_webp");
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
static void read_specular_glossiness(mr_gltf *gltf, const mr_value *terms, mr_pbr *pbr)
{
    pbr->reflectance = MR_SPECULAR_GLOSSINESS;
    pbr->metallic = pbr->ior = 0;
    read_value(gltf, terms, "diffuseFactor", MR_PBR_BASE, pbr);
    read_value(gltf, terms, "specularFactor", MR_PBR_SPECULAR_TINT, pbr);
    pbr->roughness = 1 - mr_real(gltf, terms, "glossinessFactor", 1);
}

static mr_pbr read_values(mr_gltf *gltf, const mr_value *material)
{
    mr_pbr pbr = mr_default_pbr();
    pbr.metallic = 1;
    pbr.unlit = mr_descendant(material, GL_MATERIALS(unlit)).json;
    pbr.two_sided = json_is_true(json_object_get(material->json, "doubleSided"));
    pbr.alpha_mode = mr_says(material, "alphaMode", "MASK")    ? MR_ALPHA_MASK
                     : mr_says(material, "alphaMode", "BLEND") ? MR_ALPHA_BLEND
                                                               : MR_ALPHA_OPAQUE;
    mr_value older = mr_descendant(material, GL_SPECULAR_GLOSSINESS);
    if (older.json)
        read_specular_glossiness(gltf, &older, &pbr);
    for (mr_pbr_value which = 0; which < MR_PBR_VALUES; which++)
        if ((!older.json || !gl_yields_to_specular_glossiness(gl_values[which])) &&
            (!pbr.unlit || which == MR_PBR_BASE || which == MR_PBR_CUTOFF))
            read_value(gltf, material, gl_values[which], which, &pbr);
    return pbr;
}

static void read_maps(mr_gltf *gltf, const mr_value *material, bool of_console, mr_pbr *pbr,
                      mr_uv_plan plans[MR_UV_SETS])
{
    bool is_older = pbr->reflectance == MR_SPECULAR_GLOSSINESS,
         glows = pbr->emission.r + pbr->emission.g + pbr->emission.b > 0;
    for (mr_map_role role = 0; role < (pbr->unlit ? MR_BASE_MAP + 1 : MR_DRAWN_MAPS); role++) {
        const char *path = gl_path_of_map(role, is_older);
        bool console_takes = role < MR_CONSOLE_MAPS && (role != MR_EMISSION_MAP || glows);
        if (!path || console_takes != of_console)
            continue;
        mr_pbr_texture *map = &pbr->maps[role];
        bool shares_slot = role == (is_older ? MR_SPECULAR_MAP : MR_ROUGHNESS_MAP);
        *map = shares_slot ? pbr->maps[is_older ? MR_ROUGHNESS_MAP : MR_METALNESS_MAP]
                           : read_texture(gltf, material, path, plans);
        map->is_inverted = is_older && role == MR_ROUGHNESS_MAP;
        map->channel = map->is_inverted ? 3 : gl_maps[role].channel;
    }
}

/* The last is for primitives that name no material. */
typedef struct {
    bool is_used, has_vertex_colors;
    int partner; /* leads to the one whose UV sets it shares, being a variant of the same mesh */
} material_use;

static int leader_of(material_use *uses, int material)
{
    while (uses[material].partner != material)
        material = uses[material].partner = uses[uses[material].partner].partner;
    return material;
}

/* A bad link is reported when its mesh is read. */
static int note_use(material_use *uses, int count, json_t *owner, bool has_vertex_colors)
{
    json_t *link = json_object_get(owner, "material");
    double number = link ? json_number_value(link) : count;
    int index = number >= 0 && number < count ? (int)number : count;
    uses[index].is_used = true;
    uses[index].has_vertex_colors |= has_vertex_colors;
    return leader_of(uses, index);
}

static void find_uses(const mr_gltf *gltf, material_use *uses, int count)
{
    size_t at = 0, inner = 0, innermost = 0;
    json_t *mesh = NULL, *primitive = NULL, *mapping = NULL;
    for (int index = 0; index <= count; index++)
        uses[index].partner = index;
    json_array_foreach(json_object_get(gltf->root.json, "meshes"), at, mesh) {
        json_array_foreach(json_object_get(mesh, "primitives"), inner, primitive) {
            bool has_colors = json_object_get(json_object_get(primitive, "attributes"), "COLOR_0");
            int leader = note_use(uses, count, primitive, has_colors);
            json_t *mappings =
                mr_descendant(&(mr_value){primitive}, GL_MATERIALS(variants) "mappings").json;
            json_array_foreach(mappings, innermost, mapping) {
                uses[note_use(uses, count, mapping, has_colors)].partner = leader;
            }
        }
    }
}

void mr_read_materials(mr_gltf *gltf)
{
    int named = mr_count_of(gltf, "materials");
    material_use *uses = MR_NEW(gltf->arena, material_use, named + 1);
    mr_pbr *surfaces = MR_NEW(gltf->arena, mr_pbr, named + 1);
    if (!uses || !surfaces)
        return;
    mr_read_variant_names(gltf);
    find_uses(gltf, uses, named);
    int count = named + uses[named].is_used;
    /* The console's maps go first, so that the others take none of their names, places in the list
     * of textures, or UV sets. */
    for (int pass = 0; pass < 2; pass++) {
        for (int at = 0; at < count; at++) {
            mr_value entry = mr_gltf_entry(gltf, "materials", at);
            if (pass == 0)
                surfaces[at] = read_values(gltf, &entry);
            read_maps(gltf, &entry, pass == 0, &surfaces[at], gltf->uv_plans[leader_of(uses, at)]);
        }
    }
    mr_namer names = {gltf->arena};
    for (int at = 0; at < count; at++) {
        mr_value entry = mr_gltf_entry(gltf, "materials", at);
        const char *name = at < named ? mr_name_of(gltf, &entry, "material", at) : "default";
        mr_material *material = mr_add_material(gltf->model, mr_unique_name(&names, name));
        if (!material)
            return;
        memmove(gltf->uv_plans[at], gltf->uv_plans[leader_of(uses, at)], sizeof *gltf->uv_plans);
        surfaces[at].vertex_colors = uses[at].has_vertex_colors;
        mr_apply_pbr(&surfaces[at], material);
        material->pbr = &surfaces[at];
    }
    mr_start_decoding_textures(&gltf->textures);
}
