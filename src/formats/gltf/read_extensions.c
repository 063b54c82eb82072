/* Which extensions are read, which can be done without, and which stop a file from opening. */
#include "formats/gltf/document.h"

static bool is_supported(const char *extension)
{
    static const char *const supported[] = {
        "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
        "EXT_texture_webp",           "KHR_animation_pointer",
        "KHR_draco_mesh_compression", "KHR_lights_punctual",
        "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
        "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_sheen",        "KHR_materials_specular",
        "KHR_materials_transmission", "KHR_materials_unlit",
        "KHR_materials_variants",     "KHR_materials_volume",
        "KHR_mesh_quantization",      "KHR_meshopt_compression",
        "KHR_node_visibility",        "KHR_texture_transform",
    };
    for (int at = 0; extension && at < MR_COUNT(supported); at++)
        if (mr_same(extension, supported[at]))
            return true;
    return !extension;
}

/* What a model lacks without the extension; NULL if that may be its shapes. A name is a vendor, an
 * underscore and a subject. */
static const char *loss_without(const char *extension)
{
    static const struct {
        const char *loss, *subjects[8];
    } kinds[] = {
        {"the model may look plainer without it",
         {"materials_", "lights_", "texture_", "techniques_", "environment", "packing_", "blend"}},
        {"it only describes the model, which looks the same",
         {"xmp", "structural_metadata", "mesh_features", "instance_features"}},
        {"the model has only its clips, and no sound, physics or behaviour",
         {"audio", "interactivity", "node_hoverability", "node_selectability", "physics_",
          "implicit_shapes"}}};
    const char *gap = strchr(extension, '_');
    for (int kind = 0; gap && kind < MR_COUNT(kinds); kind++)
        for (const char *const *subject = kinds[kind].subjects; *subject; subject++)
            if (mr_starts_with(gap + 1, *subject))
                return kinds[kind].loss;
    return NULL;
}

bool mr_requires(const mr_gltf *gltf, const char *extension)
{
    json_t *name = NULL;
    size_t at = 0;
    json_array_foreach(json_object_get(gltf->root.json, "extensionsRequired"), at, name) {
        if (json_is_string(name) && mr_same(json_string_value(name), extension))
            return true;
    }
    return false;
}

/* Without its textures a model would be wrong, and not just plainer. */
static void check_fallbacks(mr_gltf *gltf)
{
    static const struct {
        const char *extension, *format;
        bool is_excused; /* unless the file requires it */
    } unread[] = {{"KHR_texture_basisu", "KTX2"},
                  {"EXT_texture_avif", "AVIF", true},
                  {"MSFT_texture_dds", "DDS", true}};
    for (int kind = 0; kind < MR_COUNT(unread); kind++) {
        if (unread[kind].is_excused && !mr_requires(gltf, unread[kind].extension))
            continue;
        for (int at = 0; at < mr_count_of(gltf, "textures") && mr_gltf_is_sound(gltf); at++) {
            mr_value texture = mr_gltf_entry(gltf, "textures", at);
            json_t *extensions = json_object_get(texture.json, "extensions");
            if (json_object_get(extensions, unread[kind].extension) &&
                !json_object_get(texture.json, "source") &&
                !json_object_get(extensions, "EXT_texture_webp"))
                mr_error(gltf->context, mr_place_of(gltf, &texture), "unsupported-extension",
                         "this texture's only picture is in %s (%s), which Marrow cannot decode; "
                         "export it with PNG, JPEG or WebP textures",
                         unread[kind].format, unread[kind].extension);
        }
    }
}

static void warn_of_ignored(mr_gltf *gltf, const char *list, mr_map *seen)
{
    mr_value names = mr_json_member(&gltf->root, list);
    for (int at = 0; at < mr_length(&names) && mr_gltf_is_sound(gltf); at++) {
        mr_value item = mr_item(&names, at);
        const char *name = json_string_value(item.json);
        if (is_supported(name) || mr_map_get_name(seen, name) != MR_NONE)
            continue;
        mr_map_put_name(gltf->arena, seen, name, at);
        const char *loss = loss_without(name);
        mr_warn(gltf->context, mr_place_of(gltf, &item), "ignored-extension",
                "the extension %s is left out; %s", name,
                loss ? loss : "keep the original file for what it adds");
    }
}

void mr_check_extensions(mr_gltf *gltf)
{
    mr_value required = mr_json_member(&gltf->root, "extensionsRequired");
    for (int at = 0; at < mr_length(&required); at++) {
        mr_value item = mr_item(&required, at);
        const char *name = json_string_value(item.json);
        if (!is_supported(name) && !loss_without(name))
            mr_error(
                gltf->context, mr_place_of(gltf, &item), "unsupported-extension",
                "the file requires the extension %s, which Marrow lacks; export it without that",
                name);
    }
    check_fallbacks(gltf);
    mr_map seen = {0};
    warn_of_ignored(gltf, "extensionsUsed", &seen);
    warn_of_ignored(gltf, "extensionsRequired", &seen);
    mr_map_release(gltf->arena, &seen);
}
