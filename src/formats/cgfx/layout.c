#include "formats/cgfx/layout.h"

#define MATERIAL "Materials[\"*\"]."
#define COLOR(name, slot, number)                                                                  \
    {                                                                                              \
        MATERIAL "MaterialColor." name, MR_ANIMATES_COLOR, MR_VALUE_COLOR, slot,                   \
            MR_TYPE_COLOR_MEMBER, MR_FLOAT_COLOR_SIZE *(number), MR_FLOAT_COLOR_SIZE, 0,           \
            MR_IN_MATERIAL_COLOR, number                                                           \
    }
#define CONSTANT(number) COLOR("Constant" #number, MR_COLOR_CONSTANT##number, 5 + (number))
#define COORDINATOR MATERIAL "TextureCoordinators[#]."

const mr_target mr_targets[] = {
    {"*", MR_ANIMATES_TRANSLATION, MR_VALUE_TRANSFORM, 0, MR_TYPE_BONE_MEMBER,
     .object_kind = MR_IN_BONE},
    COLOR("Emission", MR_COLOR_EMISSION, 0),
    COLOR("Ambient", MR_COLOR_AMBIENT, 1),
    COLOR("Diffuse", MR_COLOR_DIFFUSE, 2),
    COLOR("Specular0", MR_COLOR_SPECULAR0, 3),
    COLOR("Specular1", MR_COLOR_SPECULAR1, 4),
    CONSTANT(0),
    CONSTANT(1),
    CONSTANT(2),
    CONSTANT(3),
    CONSTANT(4),
    CONSTANT(5),
    {MATERIAL "TextureMappers[#].Sampler.BorderColor", MR_ANIMATES_BORDER, MR_VALUE_COLOR, 0,
     MR_TYPE_SAMPLER_MEMBER, MR_SAMPLER_BORDER_COLOR, MR_FLOAT_COLOR_SIZE, 0, MR_IN_SAMPLER},
    {MATERIAL "TextureMappers[#].Texture", MR_ANIMATES_TEXTURE, MR_VALUE_TEXTURE, 0,
     MR_TYPE_MAPPER_MEMBER, MR_MAPPER_TEXTURE_REFERENCE, sizeof(int32_t), 1, MR_IN_MAPPER},
    {MATERIAL "FragmentOperation.BlendOperation.BlendColor", MR_ANIMATES_BLEND_COLOR,
     MR_VALUE_COLOR, 0, MR_TYPE_BLEND_MEMBER, MR_MATERIAL_BLEND_COLOR - MR_MATERIAL_BLEND_MODE,
     MR_FLOAT_COLOR_SIZE, 0, MR_IN_BLEND_OPERATION},
    {COORDINATOR "Scale", MR_ANIMATES_UV_SCALE, MR_VALUE_VECTOR2, 0, MR_TYPE_COORDINATOR_MEMBER,
     MR_COORDINATOR_SCALE, sizeof(float[2]), 2, MR_IN_COORDINATOR, 0},
    {COORDINATOR "Rotate", MR_ANIMATES_UV_ROTATION, MR_VALUE_FLOAT, 0, MR_TYPE_COORDINATOR_MEMBER,
     MR_COORDINATOR_ROTATION, sizeof(float), 3, MR_IN_COORDINATOR, 1},
    {COORDINATOR "Translate", MR_ANIMATES_UV_TRANSLATION, MR_VALUE_VECTOR2, 0,
     MR_TYPE_COORDINATOR_MEMBER, MR_COORDINATOR_TRANSLATION, sizeof(float[2]), 2, MR_IN_COORDINATOR,
     2},
    {"IsVisible", MR_ANIMATES_MODEL_VISIBILITY, MR_VALUE_BOOLEAN, 0, MR_TYPE_MODEL_MEMBER,
     MR_MODEL_FLAGS, 1, 0, MR_IN_MODEL, 1},
    {"Meshes[#].IsVisible", MR_ANIMATES_MESH_VISIBILITY, MR_VALUE_BOOLEAN, 0, MR_TYPE_MESH_MEMBER,
     MR_MESH_VISIBLE, 1, 0, MR_IN_MESH},
    {"IsBranchVisible", MR_ANIMATES_BRANCH_VISIBILITY, MR_VALUE_BOOLEAN, 0, MR_TYPE_MODEL_MEMBER,
     MR_NODE_BRANCH_VISIBLE, 1, 0, MR_IN_MODEL},
    {"MeshNodeVisibilities[\"*\"].IsVisible", MR_ANIMATES_NODE_VISIBILITY, MR_VALUE_BOOLEAN, 0,
     MR_TYPE_MESH_NODE_MEMBER, MR_MESH_NODE_VISIBLE, 1, 0, MR_IN_MESH_NODE},
    {0},
};

const mr_target *mr_target_of(const mr_clip_target *wanted)
{
    const mr_target *target = mr_targets;
    if (mr_part_with(wanted->property) == MR_SKELETAL_PART)
        return target;
    while (target->property != wanted->property ||
           (wanted->property == MR_ANIMATES_COLOR && target->slot != wanted->slot))
        target++;
    return target;
}
