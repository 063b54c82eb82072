/* How far vertices move where a format cannot deform them as the model does. */
#include "convert/fit.h"

enum { MOMENTS_A_CLIP = 16, MOST_MOMENTS = 128 };

static vec3s skinned(const mr_vertices *vertices, const mr_set *set, const mat4s *matrices,
                     uint32_t vertex)
{
    mr_influence influences[MR_MAX_INFLUENCES];
    vec3s sum = glms_vec3_zero(), position = mr_vertex_position(vertices, vertex);
    for (int at = mr_vertex_influences(vertices, set, vertex, influences); at-- > 0;)
        sum = glms_vec3_add(
            sum, glms_vec3_scale(mr_transform_point(&matrices[influences[at].entry], position),
                                 influences[at].weight));
    return sum;
}

/* What is kept is morphed as `kept_pose` is, and has no dual quaternions. */
static float widest_gap(const marrow_pose *pose, const mr_placed_bone *placed,
                        const marrow_pose *kept_pose, const mr_shape *shape)
{
    mr_vertices *kept = mr_morph(pose->arena, kept_pose, shape),
                *whole = mr_deform(pose->arena, pose, placed, shape);
    float widest = 0;
    for (const mr_set *set = shape->sets; kept && whole && set < shape->sets + shape->set_count;
         set++) {
        mat4s *matrices = MR_NEW(pose->arena, mat4s, mr_origin_entry(set));
        for (int entry = 0; matrices && entry < mr_origin_entry(set); entry++)
            matrices[entry] = mr_world_from_vertex(pose, placed, shape, set, entry);
        for (mr_triangle_walk walk = {.set = set}; matrices && mr_next_triangle(&walk);)
            for (int corner = 0; corner < 3; corner++)
                widest =
                    fmaxf(widest,
                          glms_vec3_distance(skinned(kept, set, matrices, walk.corners[corner]),
                                             skinned(whole, set, matrices, walk.corners[corner])));
        mr_release(pose->arena, matrices);
    }
    mr_release(pose->arena, kept);
    mr_release(pose->arena, whole);
    return widest;
}

static bool moves_weights(const mr_clip *clip)
{
    for (int at = 0; at < clip->channel_count; at++)
        if (clip->channels[at].target.property == MR_ANIMATES_WEIGHTS)
            return true;
    return false;
}

/* Larger models get fewer moments, so that the time grows in step with the model. */
static int moments_for(const marrow_model *model)
{
    enum { MOST_WORK = 4000000, FEWEST = 4 };
    uint64_t work = (uint64_t)model->bone_count + 1;
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++)
        work += mr_is_deformed(shape) ? 6 * (uint64_t)shape->vertices->count : 0;
    return (int)MR_CLAMP(MOST_WORK / work, FEWEST, MOST_MOMENTS);
}

float mr_measure_loss(marrow_model *model, mr_deformation lost)
{
    marrow_pose *pose = mr_pose_in(model->arena, model), *rest = mr_pose_in(model->arena, model);
    mr_placed_bone *placed = MR_NEW(model->arena, mr_placed_bone, model->bone_count);
    int *clips = MR_NEW(model->arena, int, model->clip_count), count = 0, most = moments_for(model);
    for (int at = 0; clips && at < model->clip_count && count < most; at++)
        if (lost == MR_DUAL_QUATERNIONS || moves_weights(&model->clips[at]))
            clips[count++] = at;
    int each = MR_MIN(MOMENTS_A_CLIP, most / MR_MAX(count, 1));
    float widest = 0;
    for (int at = lost == MR_MORPHS ? 0 : -1; pose && rest && placed && clips && at < count * each;
         at++) {
        if (at >= 0)
            mr_pose_at(pose, clips[at / each],
                       (double)model->clips[clips[at / each]].seconds * (at % each + 1) / each);
        mr_place_bones(pose, NULL, placed);
        for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count;
             shape++)
            if (lost == MR_MORPHS ? shape->vertices->target_count > 0 : mr_follows_duals(shape))
                widest =
                    fmaxf(widest, widest_gap(pose, placed, lost == MR_MORPHS ? rest : pose, shape));
    }
    return widest;
}
