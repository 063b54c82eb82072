/* A clip's keys in seconds and degrees. */
#include "model/pbr.h"
#include "report/snapshot.h"

static const char *const properties[] = {
    [MR_ANIMATES_TRANSLATION] = "translation",
    [MR_ANIMATES_ROTATION] = "quaternion",
    [MR_ANIMATES_SCALE] = "scale",
    [MR_ANIMATES_WEIGHTS] = "weights",
    [MR_ANIMATES_EULER] = "rotation",
    [MR_ANIMATES_MATRIX] = "matrix",
    [MR_ANIMATES_COLOR] = "color",
    [MR_ANIMATES_BORDER] = "border-color",
    [MR_ANIMATES_TEXTURE] = "texture",
    [MR_ANIMATES_BLEND_COLOR] = "blend-color",
    [MR_ANIMATES_UV_SCALE] = "uv-scale",
    [MR_ANIMATES_UV_ROTATION] = "uv-rotation",
    [MR_ANIMATES_UV_TRANSLATION] = "uv-translation",
    [MR_ANIMATES_PBR_VALUE] = "surface",
    [MR_ANIMATES_MAP_SCALE] = "map-scale",
    [MR_ANIMATES_MAP_ROTATION] = "map-rotation",
    [MR_ANIMATES_MAP_OFFSET] = "map-offset",
    [MR_ANIMATES_LAMP] = "light",
    [MR_ANIMATES_CAMERA] = "camera",
    [MR_ANIMATES_LIGHT] = "light",
    [MR_ANIMATES_VIEW] = "camera",
    [MR_ANIMATES_FOG_COLOR] = "fog-color",
};

/* Those that have several values are named with the value, as in "light-intensity". */
static const char *name_of_property(mr_arena *arena, const mr_clip_target *target)
{
    static const char *const of_lamp[MR_LAMP_VALUES] = {"color", "intensity", "range", "inner-cone",
                                                        "outer-cone"};
    static const char *const of_camera[MR_CAMERA_VALUES] = {"fov",         "aspect", "half-width",
                                                            "half-height", "near",   "far"};
    static const char *const of_light[MR_LIGHT_VALUES] = {
        "scale",  "rotation", "translation", "ambient",    "diffuse",  "specular0", "specular1",
        "ground", "sky",      "direction",   "fade-start", "fade-end", "lerp",      "enabled"};
    static const char *const of_view[MR_VIEW_VALUES] = {
        "scale", "rotation", "translation", "target", "twist",  "up",
        "turn",  "near",     "far",         "fov",    "aspect", "height"};
    mr_property property = target->property;
    if (mr_part_with(property) == MR_VISIBILITY_PART)
        return "visibility";
    if (property < MR_ANIMATES_PBR_VALUE || property == MR_ANIMATES_FOG_COLOR)
        return properties[property];
    char *name = mr_format(arena, "%s-%s", properties[property],
                           property == MR_ANIMATES_LAMP     ? of_lamp[target->slot]
                           : property == MR_ANIMATES_CAMERA ? of_camera[target->slot]
                           : property == MR_ANIMATES_LIGHT  ? of_light[target->slot]
                           : property == MR_ANIMATES_VIEW   ? of_view[target->slot]
                           : property == MR_ANIMATES_PBR_VALUE
                               ? mr_pbr_value_name((mr_pbr_value)target->slot)
                               : mr_map_role_name((mr_map_role)target->slot));
    for (char *at = name; at && *at; at++)
        if (*at == ' ')
            *at = '-';
    return name;
}

static marrow_channel show_target(mr_arena *arena, const marrow_model *model,
                                  const mr_clip_target *target)
{
    mr_owner owner = mr_owner_of(target->property);
    const char *name = owner < MR_NAMED_OWNERS ? mr_target_name(model, target) : target->name;
    return (marrow_channel){name_of_property(arena, target),
                            mr_copy_string(arena, name ? name : ""),
                            owner == MR_OF_BONE ? target->item : MR_NONE,
                            owner == MR_OF_MATERIAL ? target->item : MR_NONE,
                            target->property <= MR_ANIMATES_EULER ? 0 : target->slot,
                            target->component};
}

static float show_value(const mr_clip_channel *channel, float value)
{
    mr_property property = channel->target.property;
    if (property == MR_ANIMATES_TEXTURE)
        return value >= 0 && value < (float)channel->texture_count
                   ? (float)channel->textures[(int)value].index
                   : MR_NONE;
    const int slot = channel->target.slot;
    bool is_angle = (mr_places_a_node(&channel->target) && slot == MR_NODE_ROTATION) ||
                    (property == MR_ANIMATES_VIEW &&
                     (slot == MR_VIEW_TWIST || slot == MR_VIEW_TURN || slot == MR_VIEW_FIELD)) ||
                    property == MR_ANIMATES_EULER || property == MR_ANIMATES_UV_ROTATION ||
                    property == MR_ANIMATES_MAP_ROTATION ||
                    (property == MR_ANIMATES_LAMP && slot >= MR_LAMP_INNER_CONE) ||
                    (property == MR_ANIMATES_CAMERA && slot == MR_CAMERA_FIELD_OF_VIEW);
    return is_angle ? (float)(value * MR_DEGREES_A_RADIAN) : value;
}

static void show_keys(mr_arena *arena, const mr_clip_channel *channel, const mr_segment *keys,
                      float ticks_a_second, marrow_channel *shown)
{
    static const marrow_interpolation kinds[] = {[MR_STEP] = MARROW_KEYS_STEP,
                                                 [MR_LINEAR] = MARROW_KEYS_LINEAR,
                                                 [MR_HERMITE] = MARROW_KEYS_HERMITE};
    float *times = MR_NEW(arena, float, keys->key_count),
          *values = MR_NEW(arena, float, mr_value_count(keys));
    for (int at = 0; times && at < keys->key_count; at++)
        times[at] = keys->times[at] / ticks_a_second;
    for (size_t at = 0; values && at < mr_value_count(keys); at++) {
        bool is_slope = keys->interpolation == MR_HERMITE && at / (size_t)keys->components % 3 != 1;
        values[at] = show_value(channel, keys->values[at]) * (is_slope ? ticks_a_second : 1);
    }
    shown->components = keys->components;
    shown->interpolation = kinds[keys->interpolation];
    shown->key_count = (size_t)keys->key_count;
    shown->times = times;
    shown->values = values;
}

mr_shown_clip mr_show_clip(mr_arena *arena, const marrow_model *model, const mr_clip *clip)
{
    mr_shown_clip shown = {0};
    for (int index = 0; index < clip->channel_count; index++) {
        const mr_clip_channel *channel = &clip->channels[index];
        for (int at = 0; at < channel->curve.segment_count; at++) {
            marrow_channel *added = MR_APPEND(arena, shown.channels, shown.count);
            if (!added)
                return shown;
            *added = show_target(arena, model, &channel->target);
            show_keys(arena, channel, &channel->curve.segments[at], mr_ticks_a_second(clip), added);
        }
    }
    return shown;
}
