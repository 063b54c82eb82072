/* glTF's own numbers and words, for reading and for writing. */
#ifndef MR_GLTF_FORMAT_H
#define MR_GLTF_FORMAT_H

#include "base/text.h"
#include "model/clip.h"
#include "model/pbr.h"

enum { GLB_HEADER = 12, GLB_CHUNK_HEADER = 8, GLB_JSON = 0x4E4F534A, GLB_BINARY = 0x004E4942 };

enum { GL_BYTE = 5120, GL_UBYTE, GL_SHORT, GL_USHORT, GL_UINT = 5125, GL_FLOAT };

enum {
    GL_POINTS,
    GL_LINES,
    GL_LINE_LOOP,
    GL_LINE_STRIP,
    GL_TRIANGLES,
    GL_TRIANGLE_STRIP,
    GL_TRIANGLE_FAN
};

/* By mr_filter, and by mr_wrap. glTF has no border. */
static const int gl_filters[] = {9728, 9729, 9984, 9986, 9985, 9987};
static const int gl_wraps[] = {33071, 33071, 10497, 33648};

static const char *const gl_types[17] = {[1] = "SCALAR", "VEC2",       "VEC3",
                                         "VEC4",         [9] = "MAT3", [16] = "MAT4"};
static const char *const gl_paths[MR_ANIMATES_WEIGHTS + 1] = {"translation", "rotation", "scale",
                                                              "weights"};
static const char *const gl_interpolations[MR_INTERPOLATION_COUNT] = {"STEP", "LINEAR",
                                                                      "CUBICSPLINE"};

#define GL_LIGHTS "extensions/KHR_lights_punctual"
#define GL_INSTANCES "extensions/EXT_mesh_gpu_instancing/attributes"
#define GL_VISIBILITY "extensions/KHR_node_visibility"

/* By mr_lamp_kind. */
static const char *const gl_light_types[] = {"point", "directional", "spot"};

#define GL_METAL_ROUGH "pbrMetallicRoughness/"
#define GL_MATERIALS(name) "extensions/KHR_materials_" #name "/"
#define GL_SPECULAR_GLOSSINESS GL_MATERIALS(pbrSpecularGlossiness)
#define GL_TRANSFORM "extensions/KHR_texture_transform/"

/* Where a material keeps each value. */
static const char *const gl_values[MR_PBR_VALUES] = {
    [MR_PBR_BASE] = GL_METAL_ROUGH "baseColorFactor",
    [MR_PBR_EMISSION] = "emissiveFactor",
    [MR_PBR_CUTOFF] = "alphaCutoff",
    [MR_PBR_METALLIC] = GL_METAL_ROUGH "metallicFactor",
    [MR_PBR_ROUGHNESS] = GL_METAL_ROUGH "roughnessFactor",
    [MR_PBR_EMISSION_STRENGTH] = GL_MATERIALS(emissive_strength) "emissiveStrength",
    [MR_PBR_NORMAL_SCALE] = "normalTexture/scale",
    [MR_PBR_OCCLUSION_STRENGTH] = "occlusionTexture/strength",
    [MR_PBR_IOR] = GL_MATERIALS(ior) "ior",
    [MR_PBR_SPECULAR_AMOUNT] = GL_MATERIALS(specular) "specularFactor",
    [MR_PBR_SPECULAR_TINT] = GL_MATERIALS(specular) "specularColorFactor",
    [MR_PBR_COAT] = GL_MATERIALS(clearcoat) "clearcoatFactor",
    [MR_PBR_COAT_ROUGHNESS] = GL_MATERIALS(clearcoat) "clearcoatRoughnessFactor",
    [MR_PBR_COAT_NORMAL_SCALE] = GL_MATERIALS(clearcoat) "clearcoatNormalTexture/scale",
    [MR_PBR_SHEEN] = GL_MATERIALS(sheen) "sheenColorFactor",
    [MR_PBR_SHEEN_ROUGHNESS] = GL_MATERIALS(sheen) "sheenRoughnessFactor",
    [MR_PBR_TRANSMISSION] = GL_MATERIALS(transmission) "transmissionFactor",
    [MR_PBR_THICKNESS] = GL_MATERIALS(volume) "thicknessFactor",
    [MR_PBR_ATTENUATION] = GL_MATERIALS(volume) "attenuationColor",
    [MR_PBR_ATTENUATION_DISTANCE] = GL_MATERIALS(volume) "attenuationDistance",
};

/* And each map. Opacity has none of its own. */
static const struct {
    const char *path;
    int channel;
} gl_maps[MR_DRAWN_MAPS] = {
    [MR_BASE_MAP] = {GL_METAL_ROUGH "baseColorTexture"},
    [MR_NORMAL_MAP] = {"normalTexture"},
    [MR_EMISSION_MAP] = {"emissiveTexture"},
    [MR_METALNESS_MAP] = {GL_METAL_ROUGH "metallicRoughnessTexture", 2},
    [MR_ROUGHNESS_MAP] = {GL_METAL_ROUGH "metallicRoughnessTexture", 1},
    [MR_OCCLUSION_MAP] = {"occlusionTexture", 0},
    [MR_SPECULAR_MAP] = {GL_MATERIALS(specular) "specularColorTexture"},
    [MR_SPECULAR_AMOUNT_MAP] = {GL_MATERIALS(specular) "specularTexture", 3},
    [MR_COAT_MAP] = {GL_MATERIALS(clearcoat) "clearcoatTexture", 0},
    [MR_COAT_ROUGHNESS_MAP] = {GL_MATERIALS(clearcoat) "clearcoatRoughnessTexture", 1},
    [MR_COAT_NORMAL_MAP] = {GL_MATERIALS(clearcoat) "clearcoatNormalTexture"},
    [MR_SHEEN_MAP] = {GL_MATERIALS(sheen) "sheenColorTexture"},
    [MR_SHEEN_ROUGHNESS_MAP] = {GL_MATERIALS(sheen) "sheenRoughnessTexture", 3},
    [MR_TRANSMISSION_MAP] = {GL_MATERIALS(transmission) "transmissionTexture", 0},
    [MR_THICKNESS_MAP] = {GL_MATERIALS(volume) "thicknessTexture", 1},
};

static inline bool gl_yields_to_specular_glossiness(const char *path)
{
    return mr_starts_with(path, GL_METAL_ROUGH) || mr_starts_with(path, GL_MATERIALS(specular)) ||
           mr_starts_with(path, GL_MATERIALS(ior));
}

/* NULL if such a material has no such map. */
static inline const char *gl_path_of_map(mr_map_role role, bool is_specular_glossiness)
{
    const char *path = gl_maps[role].path;
    if (!path || !is_specular_glossiness || !gl_yields_to_specular_glossiness(path))
        return path;
    return role == MR_BASE_MAP ? GL_SPECULAR_GLOSSINESS "diffuseTexture"
           : role == MR_ROUGHNESS_MAP || role == MR_SPECULAR_MAP ? GL_SPECULAR_GLOSSINESS
               "specularGlossinessTexture"
                                                                 : NULL;
}

#endif
