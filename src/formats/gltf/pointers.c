#include "formats/gltf/pointers.h"

#include <stdio.h>

static const char *path_of_value(mr_pbr_value which, bool is_specular_glossiness)
{
    if (!is_specular_glossiness || !gl_yields_to_specular_glossiness(gl_values[which]))
        return gl_values[which];
    return which == MR_PBR_BASE            ? GL_SPECULAR_GLOSSINESS "diffuseFactor"
           : which == MR_PBR_SPECULAR_TINT ? GL_SPECULAR_GLOSSINESS "specularFactor"
           : which == MR_PBR_ROUGHNESS     ? GL_SPECULAR_GLOSSINESS "glossinessFactor"
                                           : NULL;
}

static mr_gltf_path joined(const char *start, const char *end)
{
    mr_gltf_path path = {""};
    if (start && end)
        snprintf(path.text, sizeof path.text, "%s%s", start, end);
    return path;
}

mr_gltf_path mr_gltf_path_of(const mr_clip_target *target, bool is_other_kind)
{
    static const char *const of_lamp[MR_LAMP_VALUES] = {
        "color", "intensity", "range", "spot/innerConeAngle", "spot/outerConeAngle"};
    static const char *const of_camera[2][MR_CAMERA_VALUES] = {
        {"yfov", "aspectRatio", NULL, NULL, "znear", "zfar"},
        {NULL, NULL, "xmag", "ymag", "znear", "zfar"}};
    static const char *const of_map[] = {"/" GL_TRANSFORM "scale", "/" GL_TRANSFORM "rotation",
                                         "/" GL_TRANSFORM "offset"};
    mr_property property = target->property;
    char number[16];
    switch (property) {
    case MR_ANIMATES_WEIGHTS:
        snprintf(number, sizeof number, "/%d", target->component);
        return joined(gl_paths[property], target->slot == MR_ONE_WEIGHT ? number : "");
    case MR_ANIMATES_PBR_VALUE:
        return joined(path_of_value((mr_pbr_value)target->slot, is_other_kind), "");
    case MR_ANIMATES_MAP_SCALE:
    case MR_ANIMATES_MAP_ROTATION:
    case MR_ANIMATES_MAP_OFFSET:
        return joined(gl_path_of_map((mr_map_role)target->slot, is_other_kind),
                      of_map[property - MR_ANIMATES_MAP_SCALE]);
    case MR_ANIMATES_LAMP:
        return joined(of_lamp[target->slot], "");
    case MR_ANIMATES_CAMERA:
        return joined(is_other_kind ? "orthographic/" : "perspective/",
                      of_camera[is_other_kind][target->slot]);
    case MR_ANIMATES_BONE_VISIBILITY:
        return joined(GL_VISIBILITY, "/visible");
    default:
        return joined(property <= MR_ANIMATES_SCALE ? gl_paths[property] : NULL, "");
    }
}

mr_segment mr_complement_keys(mr_arena *arena, mr_segment keys)
{
    float *values = MR_NEW(arena, float, mr_value_count(&keys));
    for (size_t at = 0; values && at < mr_value_count(&keys); at++) {
        bool is_slope = keys.interpolation == MR_HERMITE && at % 3 != 1;
        values[at] = (is_slope ? 0.0F : 1.0F) - keys.values[at];
    }
    keys.values = values;
    return keys;
}
