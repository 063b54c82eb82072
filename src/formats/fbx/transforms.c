/* A node in its parent. Whatever its pivots, that is a translation, a rotation and a scale. */
#include "formats/fbx/reader.h"

const char *mr_fbx_chain_property(int part)
{
    static const char *const names[MR_FBX_CHAIN] = {
        "Lcl Translation", "Lcl Rotation",  "PreRotation",   "PostRotation", "Lcl Scaling",
        "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};
    return names[part];
}

mr_fbx_chain mr_fbx_chain_of(const mr_fbx *fbx, const mr_fbx_stack *stack, mr_fbx_object *model)
{
    mr_fbx_chain chain;
    mr_fbx_animated *parts = chain.parts;
    for (int at = 0; at < MR_FBX_CHAIN; at++)
        parts[at] = mr_fbx_animated_property(
            fbx, stack, model, mr_fbx_word(mr_fbx_chain_property(at)), at == MR_FBX_SCALING);
    parts[MR_FBX_ROTATION].meaning = MR_FBX_ANGLES;
    parts[MR_FBX_SCALING].meaning = MR_FBX_FACTORS;
    if (mr_fbx_whole(fbx, model, "RotationActive", 1) &&
        !mr_fbx_whole(fbx, model, "RotationSpaceForLimitOnly", 0))
        parts[MR_FBX_ROTATION].order = mr_fbx_whole(fbx, model, "RotationOrder", MR_FBX_XYZ);
    else
        parts[MR_FBX_PRE_ROTATION] = parts[MR_FBX_POST_ROTATION] = (mr_fbx_animated){0};
    chain.before = mr_fbx_turn_from_euler(parts[MR_FBX_PRE_ROTATION].rest, MR_FBX_XYZ);
    chain.after =
        mr_fbx_inverse_turn(mr_fbx_turn_from_euler(parts[MR_FBX_POST_ROTATION].rest, MR_FBX_XYZ));
    return chain;
}

static mr_fbx_turn turn_at(const mr_fbx_animated *angles, double ticks)
{
    double degrees[3];
    mr_fbx_evaluate(angles, ticks, degrees);
    return mr_fbx_turn_from_euler(degrees, angles->order);
}

mr_fbx_turn mr_fbx_rotation_at(const mr_fbx_chain *chain, double ticks)
{
    const mr_fbx_animated *pre = &chain->parts[MR_FBX_PRE_ROTATION],
                          *post = &chain->parts[MR_FBX_POST_ROTATION];
    return mr_fbx_join_turns(mr_fbx_join_turns(pre->driver ? turn_at(pre, ticks) : chain->before,
                                               turn_at(&chain->parts[MR_FBX_ROTATION], ticks)),
                             post->driver ? mr_fbx_inverse_turn(turn_at(post, ticks))
                                          : chain->after);
}

static bool is_ever_set(const mr_fbx_animated *vector)
{
    return vector->driver || vector->rest[0] != 0 || vector->rest[1] != 0 || vector->rest[2] != 0;
}

bool mr_fbx_has_pivots(const mr_fbx_chain *chain)
{
    return is_ever_set(&chain->parts[MR_FBX_ROTATION_PIVOT]) ||
           is_ever_set(&chain->parts[MR_FBX_SCALING_OFFSET]) ||
           is_ever_set(&chain->parts[MR_FBX_SCALING_PIVOT]);
}

void mr_fbx_translation_at(const mr_fbx_chain *chain, double ticks, double translation[3])
{
    double values[MR_FBX_CHAIN][3], inner[3] = {0};
    bool has_pivots = mr_fbx_has_pivots(chain);
    for (int at = has_pivots ? MR_FBX_SCALING : MR_FBX_ROTATION_OFFSET; at < MR_FBX_CHAIN; at++)
        mr_fbx_evaluate(&chain->parts[at], ticks, values[at]);
    for (int axis = 0; has_pivots && axis < 3; axis++)
        inner[axis] = values[MR_FBX_SCALING_OFFSET][axis] - values[MR_FBX_ROTATION_PIVOT][axis] +
                      values[MR_FBX_SCALING_PIVOT][axis] * (1 - values[MR_FBX_SCALING][axis]);
    if (has_pivots)
        mr_fbx_turn_vector(mr_fbx_rotation_at(chain, ticks), inner);
    mr_fbx_evaluate(&chain->parts[MR_FBX_TRANSLATION], ticks, translation);
    for (int axis = 0; axis < 3; axis++)
        translation[axis] += values[MR_FBX_ROTATION_OFFSET][axis] +
                             values[MR_FBX_ROTATION_PIVOT][axis] + inner[axis];
}

static vec3s in_radians(const double degrees[3])
{
    return mr_narrow((const double[]){degrees[0] * MR_RADIANS_PER_DEGREE,
                                      degrees[1] * MR_RADIANS_PER_DEGREE,
                                      degrees[2] * MR_RADIANS_PER_DEGREE});
}

mr_transform mr_fbx_rest_transform(const mr_fbx_chain *chain)
{
    const mr_fbx_animated *parts = chain->parts;
    double translation[3], degrees[3];
    mr_fbx_translation_at(chain, 0, translation);
    memcpy(degrees, parts[MR_FBX_ROTATION].rest, sizeof degrees);
    if (parts[MR_FBX_ROTATION].order != MR_FBX_XYZ || is_ever_set(&parts[MR_FBX_PRE_ROTATION]) ||
        is_ever_set(&parts[MR_FBX_POST_ROTATION]))
        mr_fbx_euler_from_turn(mr_fbx_rotation_at(chain, 0), MR_FBX_XYZ, degrees);
    return (mr_transform){mr_narrow(parts[MR_FBX_SCALING].rest), in_radians(degrees),
                          mr_narrow(translation)};
}

mat4s mr_fbx_geometric_transform(const mr_fbx *fbx, mr_fbx_object *model)
{
    double translation[3], degrees[3], scale[3];
    mr_fbx_vector(fbx, model, "GeometricTranslation", 0, translation);
    mr_fbx_vector(fbx, model, "GeometricRotation", 0, degrees);
    mr_fbx_vector(fbx, model, "GeometricScaling", 1, scale);
    return mr_transform_matrix(
        &(mr_transform){mr_narrow(scale), in_radians(degrees), mr_narrow(translation)});
}
