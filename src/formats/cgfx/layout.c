#include "formats/cgfx/layout.h"

#define MATERIAL "Materials[\"*\"]."
#define COLOR(name, slot, number)                                                                  \
    {                                                                                              \
        MATERIAL "MaterialColor." name, MR_DRIVES_COLOR, MR_VALUE_COLOR, slot, 0x08000000,         \
            0x10 * (number), 0x10, 0, 1, number                                                    \
    }
#define CONSTANT(number) COLOR("Constant" #number, MR_COLOR_CONSTANT##number, 5 + (number))
#define COORDINATOR MATERIAL "TextureCoordinators[#]."

const mr_target mr_targets[] = {
    {"*", MR_DRIVES_BONE, MR_VALUE_TRANSFORM, 0, 0x40000000},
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
    {MATERIAL "TextureMappers[#].Sampler.BorderColor", MR_DRIVES_BORDER, MR_VALUE_COLOR, 0,
     0x02000000, 0xC, 0x10, 0, 2},
    {MATERIAL "TextureMappers[#].Texture", MR_DRIVES_TEXTURE, MR_VALUE_TEXTURE, 0, 0x20000000, 8, 4,
     1, 3},
    {MATERIAL "FragmentOperation.BlendOperation.BlendColor", MR_DRIVES_BLEND_COLOR, MR_VALUE_COLOR,
     0, 0x04000000, 4, 0x10, 0, 4},
    {COORDINATOR "Scale", MR_DRIVES_UV_SCALE, MR_VALUE_VECTOR2, 0, MR_PLAIN_TYPE, 0x10, 8, 2, 5, 0},
    {COORDINATOR "Rotate", MR_DRIVES_UV_ROTATION, MR_VALUE_FLOAT, 0, MR_PLAIN_TYPE, 0x18, 4, 3, 5,
     1},
    {COORDINATOR "Translate", MR_DRIVES_UV_TRANSLATION, MR_VALUE_VECTOR2, 0, MR_PLAIN_TYPE, 0x1C, 8,
     2, 5, 2},
    {"IsVisible", MR_DRIVES_MODEL, MR_VALUE_BOOLEAN, 0, 0x10000000, 0xD4, 1, 0, 6, 1},
    {"Meshes[#].IsVisible", MR_DRIVES_MESH, MR_VALUE_BOOLEAN, 0, 0x01000000, 0x24, 1, 0, 7},
    {"IsBranchVisible", MR_DRIVES_BRANCH, MR_VALUE_BOOLEAN, 0, 0x10000000, 0x1C, 1, 0, 6},
    {"MeshNodeVisibilities[\"*\"].IsVisible", MR_DRIVES_MESH_NODE, MR_VALUE_BOOLEAN, 0, 0x00080000,
     4, 1, 0, 8},
    {0},
};

const mr_target *mr_target_of(const mr_clip_member *member)
{
    const mr_target *target = mr_targets;
    while (target->driven != member->driven ||
           (member->driven == MR_DRIVES_COLOR && target->slot != member->slot))
        target++;
    return target;
}
