/* No format that we write has dual quaternions, so such a skin blends matrices there. */
#include "convert/fit.h"

enum { MOMENTS_A_CLIP = 16, MOST_MOMENTS = 128 };

static float widest_gap(const marrow_pose *pose, const mr_placed_bone *placed,
                        const mr_shape *shape)
{
    const mr_set *set = shape->sets;
    mr_vertices *linear = mr_morph(pose->arena, pose, shape),
                *dual = mr_deform(pose->arena, pose, placed, shape);
    mat4s *matrices = MR_NEW(pose->arena, mat4s, set->bone_count);
    for (int entry = 0; matrices && entry < set->bone_count; entry++)
        matrices[entry] = mr_world_from_vertex(pose, placed, shape, set, entry);
    float widest = 0;
    for (uint32_t at = 0; linear && dual && matrices && at < (uint32_t)linear->count; at++) {
        vec3s gap = glms_vec3_zero();
        for (int side = 0; side < 2; side++) {
            const mr_vertices *own = side ? dual : linear;
            mr_influence influences[MR_MAX_INFLUENCES];
            for (int k = mr_vertex_influences(own, set, at, influences); k-- > 0;)
                gap = glms_vec3_add(
                    gap, glms_vec3_scale(mr_transform_point(&matrices[influences[k].entry],
                                                            mr_vertex_position(own, at)),
                                         side ? influences[k].weight : -influences[k].weight));
        }
        widest = fmaxf(widest, glms_vec3_norm(gap));
    }
    mr_release(pose->arena, linear);
    mr_release(pose->arena, dual);
    mr_release(pose->arena, matrices);
    return widest;
}

/* At rest, and at moments spread over the clips. */
static float measure(marrow_model *model)
{
    marrow_pose *pose = mr_pose_in(model->arena, model);
    mr_placed_bone *placed = MR_NEW(model->arena, mr_placed_bone, model->bone_count);
    int clips = MR_MIN(model->clip_count, MOST_MOMENTS),
        each = MR_MIN(MOMENTS_A_CLIP, MOST_MOMENTS / MR_MAX(clips, 1));
    float widest = 0;
    for (int at = -1; pose && placed && at < clips * each; at++) {
        if (at >= 0)
            mr_pose_at(pose, at / each,
                       (double)model->clips[at / each].seconds * (at % each + 1) / each);
        mr_place_bones(pose, NULL, placed);
        for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count;
             shape++)
            widest =
                mr_follows_duals(shape) ? fmaxf(widest, widest_gap(pose, placed, shape)) : widest;
    }
    return widest;
}

void mr_make_skins_linear(marrow_context *context, marrow_model *model)
{
    size_t count = 0;
    for (int at = 0; at < model->shape_count; at++)
        count += mr_follows_duals(&model->shapes[at]);
    if (count)
        mr_warn(
            context, mr_model_place(model), "linear-skin",
            "in %zu shape%s, skinning by dual quaternions becomes linear, which moves vertices "
            "by up to %.3g in the poses that were tried; freezing a moment keeps its exact shape",
            count, mr_plural(count), measure(model));
    for (mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++) {
        mr_vertices *own = mr_has_attribute(shape->vertices, MR_DUAL_SHARE)
                               ? mr_copy(model->arena, shape->vertices, 1, sizeof *own)
                               : NULL;
        if (!own)
            continue;
        own->attributes[MR_DUAL_SHARE] = (mr_attribute){0};
        shape->vertices = own;
    }
}
