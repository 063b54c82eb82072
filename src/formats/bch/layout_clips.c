#include "formats/bch/layout_clips.h"

#define COLOR(name)                                                                                \
    {                                                                                              \
        MR_ANIMATES_COLOR, MR_COLOR_##name, MR_BCH_COLOR                                           \
    }
#define UNIT(number)                                                                               \
    {MR_ANIMATES_BORDER, number, MR_BCH_COLOR},                                                    \
    {                                                                                              \
        MR_ANIMATES_TEXTURE, number, MR_BCH_TEXTURE_CHOICE                                         \
    }
#define COORDINATOR(number)                                                                        \
    {MR_ANIMATES_UV_SCALE, number, MR_BCH_VECTOR2},                                                \
        {MR_ANIMATES_UV_ROTATION, number, MR_BCH_FLOAT},                                           \
    {                                                                                              \
        MR_ANIMATES_UV_TRANSLATION, number, MR_BCH_VECTOR2                                         \
    }

/* In the order of the newest version's numbers. */
static const mr_bch_target targets[] = {
    {MR_ANIMATES_TRANSLATION, 0, MR_BCH_TRANSFORM},
    COLOR(CONSTANT0),
    COLOR(CONSTANT1),
    COLOR(CONSTANT2),
    COLOR(CONSTANT3),
    COLOR(CONSTANT4),
    COLOR(CONSTANT5),
    COLOR(EMISSION),
    COLOR(AMBIENT),
    COLOR(DIFFUSE),
    COLOR(SPECULAR0),
    COLOR(SPECULAR1),
    UNIT(0),
    UNIT(1),
    UNIT(2),
    {MR_ANIMATES_BLEND_COLOR, 0, MR_BCH_COLOR},
    COORDINATOR(0),
    COORDINATOR(1),
    COORDINATOR(2),
    {MR_ANIMATES_LIGHT, 0, MR_BCH_TRANSFORM},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_AMBIENT, MR_BCH_COLOR},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_DIFFUSE, MR_BCH_COLOR},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_SPECULAR0, MR_BCH_COLOR},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_SPECULAR1, MR_BCH_COLOR},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_GROUND, MR_BCH_COLOR},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_SKY, MR_BCH_COLOR},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_DIRECTION, MR_BCH_VECTOR3},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_FADE_START, MR_BCH_FLOAT},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_FADE_END, MR_BCH_FLOAT},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_LERP, MR_BCH_FLOAT},
    {MR_ANIMATES_LIGHT, MR_LIGHT_VALUE_ENABLED, MR_BCH_SWITCH},
    {MR_ANIMATES_VIEW, 0, MR_BCH_TRANSFORM},
    {MR_ANIMATES_VIEW, MR_VIEW_TARGET, MR_BCH_VECTOR3},
    {MR_ANIMATES_VIEW, MR_VIEW_TWIST, MR_BCH_FLOAT},
    {MR_ANIMATES_VIEW, MR_VIEW_UP, MR_BCH_VECTOR3},
    {MR_ANIMATES_VIEW, MR_VIEW_TURN, MR_BCH_VECTOR3},
    {MR_ANIMATES_VIEW, MR_VIEW_NEAR, MR_BCH_FLOAT},
    {MR_ANIMATES_VIEW, MR_VIEW_FAR, MR_BCH_FLOAT},
    {MR_ANIMATES_VIEW, MR_VIEW_FIELD, MR_BCH_FLOAT},
    {MR_ANIMATES_VIEW, MR_VIEW_ASPECT, MR_BCH_FLOAT},
    {MR_ANIMATES_VIEW, MR_VIEW_HEIGHT, MR_BCH_FLOAT},
    {MR_ANIMATES_NODE_VISIBILITY, 0, MR_BCH_SWITCH},
    {MR_ANIMATES_MODEL_VISIBILITY, 0, MR_BCH_SWITCH},
    {MR_ANIMATES_FOG_COLOR, 0, MR_BCH_COLOR},
};

static bool is_in(int version, const mr_bch_target *target)
{
    return version >= MR_BCH_HEMISPHERE_TARGETS_VERSION || target->property != MR_ANIMATES_LIGHT ||
           (target->slot != MR_LIGHT_VALUE_GROUND && target->slot != MR_LIGHT_VALUE_SKY &&
            target->slot != MR_LIGHT_VALUE_LERP);
}

const mr_bch_target *mr_bch_target_numbered(int version, int number)
{
    for (int at = 0; at < MR_COUNT(targets); at++)
        if (is_in(version, &targets[at]) && number-- == 0)
            return &targets[at];
    return NULL;
}

int mr_bch_number_of_target(int version, const mr_clip_target *target)
{
    if (mr_part_with(target->property) == MR_SKELETAL_PART)
        return 0;
    const bool is_mesh = target->property == MR_ANIMATES_MESH_VISIBILITY;
    const mr_property property = is_mesh || target->property == MR_ANIMATES_BRANCH_VISIBILITY
                                     ? MR_ANIMATES_MODEL_VISIBILITY
                                     : target->property;
    const int slot = is_mesh || mr_places_a_node(target) ? 0 : target->slot;
    for (int at = 0, number = 0; at < MR_COUNT(targets); at++) {
        if (!is_in(version, &targets[at]))
            continue;
        if (targets[at].property == property && targets[at].slot == slot)
            return number + (is_mesh ? MR_BCH_MESH_TARGET_ABOVE_MODEL : 0);
        number++;
    }
    return MR_NONE;
}
