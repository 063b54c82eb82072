/* Other formats know only the Standard scaling rule. Under the others a bone's matrix is a frame
 * times a scale, and a child that builds on the frame gets a helper before it, which undoes the
 * parent's scale. */
#include "anim/standard_skeleton.h"

#include "anim/sampling.h"
#include "base/names.h"
#include "model/check.h"
#include "pose/skin.h"

enum { SAMPLES_A_SECOND = 120 };

typedef struct {
    marrow_model *model;
    marrow_model before; /* has the bones and clips as they were */
    marrow_pose *pose;   /* of that */
    mr_placed_bone *placed;
    int *helper_of;
    bool *rescaled; /* its scale differs from 1 at some time, or does under the Softimage rule for
                       an ancestor */
    mr_namer names;
} standardizer;

/* A scale of zero has no inverse, so a speck stands in for it on both sides. */
static vec3s invertible(vec3s scale)
{
    for (int axis = 0; axis < 3; axis++)
        scale.raw[axis] = fabsf(scale.raw[axis]) < 1e-6F ? 1e-6F : scale.raw[axis];
    return scale;
}

/* The scale of a bone, or of its helper, in the pose that is placed. */
static vec3s standard_scale(const standardizer *state, int bone, bool of_helper)
{
    if (!of_helper)
        return invertible(state->placed[bone].scale);
    return glms_vec3_div(glms_vec3_one(),
                         invertible(state->placed[state->before.bones[bone].parent].scale));
}

static int append_bone(standardizer *state, const char *name, int parent, mr_transform rest)
{
    mr_bone *bone =
        name ? MR_APPEND(state->model->arena, state->model->bones, state->model->bone_count) : NULL;
    if (!bone)
        return MR_NONE;
    *bone = (mr_bone){mr_unique_name(&state->names, name), parent, .rest = rest};
    return state->model->bone_count - 1;
}

static int add_helpers(standardizer *state)
{
    const marrow_model *before = &state->before;
    for (int clip = 0; clip < before->clip_count; clip++)
        for (int at = 0; at < before->clips[clip].channel_count; at++)
            if (before->clips[clip].channels[at].target.property == MR_ANIMATES_SCALE)
                state->rescaled[before->clips[clip].channels[at].target.item] = true;
    int count = 0;
    for (int at = 0; at < before->bone_count; at++) {
        int index = before->bone_order[at];
        const mr_bone *bone = &before->bones[index];
        mr_scaling_rule rule = before->submodels[bone->submodel].scaling_rule;
        bool inherits = bone->parent != MR_NONE && state->rescaled[bone->parent];
        state->rescaled[index] |=
            !glms_vec3_eq(bone->rest.scale, 1) || (inherits && rule == MR_SCALING_SOFTIMAGE);
        state->helper_of[index] = MR_NONE;
        if (!inherits || rule == MR_SCALING_STANDARD ||
            (rule == MR_SCALING_MAYA && !bone->compensates_scale))
            continue;
        state->helper_of[index] = append_bone(
            state, mr_format(state->model->arena, "%s_unscale", bone->name), bone->parent,
            (mr_transform){standard_scale(state, index, true), .translate = bone->rest.translate});
        state->model->bones[bone->parent].rest.scale = standard_scale(state, bone->parent, false);
        state->model->bones[index].parent = state->helper_of[index];
        state->model->bones[index].rest =
            (mr_transform){standard_scale(state, index, false), bone->rest.rotate};
        count++;
    }
    return count;
}

static double samples_if_it_scales(const marrow_model *model, const mr_clip *clip)
{
    for (int at = 0; at < clip->channel_count; at++)
        if (clip->channels[at].target.property == MR_ANIMATES_SCALE)
            return mr_samples_in_a_pose(model, clip);
    return 0;
}

/* Scales are sampled, since neither an inverse nor a product of lines is a line. */
static void convert_clip(standardizer *state, int index, mr_moments moments, mr_clip *clip)
{
    mr_arena *arena = state->model->arena;
    mr_clip converted = {clip->name, clip->seconds};
    for (int at = 0; at < clip->channel_count; at++) {
        mr_clip_target target = clip->channels[at].target;
        if (target.property == MR_ANIMATES_TRANSLATION && state->helper_of[target.item] != MR_NONE)
            target = (mr_clip_target){target.property, state->helper_of[target.item]};
        if (target.property != MR_ANIMATES_SCALE)
            mr_add_channel(arena, &converted, target, clip->channels[at].curve);
    }
    vec3s **values =
        moments.count ? MR_NEW(arena, vec3s *, 2 * (size_t)state->before.bone_count) : NULL;
    for (int at = 0; values && at < 2 * state->before.bone_count; at++) {
        int bone = at % 2 ? state->helper_of[at / 2] : state->rescaled[at / 2] ? at / 2 : MR_NONE;
        values[at] = bone == MR_NONE ? NULL : MR_NEW(arena, vec3s, moments.count);
        if (values[at])
            mr_add_bone_keys(
                arena, &converted, bone, MR_ANIMATES_SCALE,
                (mr_segment){MR_LINEAR, 3, moments.count, moments.times, values[at]->raw});
    }
    for (int key = 0; values && key < moments.count; key++) {
        mr_pose_at(state->pose, index, moments.times[key]);
        mr_place_bones_in_model(state->pose, state->placed);
        for (int at = 0; at < 2 * state->before.bone_count; at++)
            if (values[at])
                values[at][key] = standard_scale(state, at / 2, at % 2);
    }
    *clip = converted;
}

static void convert_clips(marrow_context *context, standardizer *state)
{
    const mr_moments *plan =
        mr_plan_samples(context, &state->before,
                        (mr_sampling){SAMPLES_A_SECOND, samples_if_it_scales, mr_moments_of});
    for (int at = 0; plan && at < state->model->clip_count; at++)
        convert_clip(state, at, plan[at], &state->model->clips[at]);
}

static void drop_ignored_channels(marrow_model *model, mr_clip *clip)
{
    mr_clip_channel *kept = MR_NEW(model->arena, mr_clip_channel, clip->channel_count);
    int count = 0;
    for (int at = 0; kept && at < clip->channel_count; at++) {
        const mr_clip_target *target = &clip->channels[at].target;
        if (target->property != MR_ANIMATES_TRANSLATION ||
            model->submodels[model->bones[target->item].submodel].animates_translation)
            kept[count++] = clip->channels[at];
    }
    clip->channels = kept;
    clip->channel_count = count;
}

/* The model's own transform becomes a bone, which also holds the sets that had none. */
static int add_root(standardizer *state, mr_submodel *submodel, int parent)
{
    marrow_model *model = state->model;
    int roots = 0, root = MR_NONE;
    bool needed = !glms_vec3_eq(submodel->transform.scale, 1) ||
                  !glms_vec3_eq(submodel->transform.rotate, 0) ||
                  !glms_vec3_eq(submodel->transform.translate, 0);
    for (int at = submodel->bones.first; at < submodel->bones.first + submodel->bones.count; at++)
        roots += model->bones[at].parent == MR_NONE;
    for (int at = submodel->shapes.first; at < submodel->shapes.first + submodel->shapes.count;
         at++)
        for (int set = 0; set < model->shapes[at].set_count; set++)
            needed |= model->shapes[at].sets[set].bone_count == 0;
    if (!needed && roots == 1 && parent == MR_NONE)
        return root;
    root =
        append_bone(state, *submodel->name ? submodel->name : "model", parent, submodel->transform);
    for (int at = submodel->bones.first; at < submodel->bones.first + submodel->bones.count; at++)
        if (model->bones[at].parent == MR_NONE)
            model->bones[at].parent = root;
    return root;
}

static void bind_explicitly(standardizer *state, mr_shape *shape, int root)
{
    mr_arena *arena = state->model->arena;
    mr_set *sets = mr_copy(arena, shape->sets, (size_t)shape->set_count, sizeof *sets);
    for (int at = 0; sets && at < shape->set_count; at++) {
        mr_set *set = &sets[at];
        if (set->bone_count == 0)
            *set = (mr_set){
                MR_SKIN_NONE,     mr_copy(arena, &root, 1, sizeof root), 1, NULL, set->streams,
                set->stream_count};
        if (set->skinning != MR_SKIN_SMOOTH || set->inverse_binds)
            continue;
        mat4s *binds = MR_NEW(arena, mat4s, set->bone_count);
        for (int entry = 0; binds && entry < set->bone_count; entry++)
            binds[entry] = state->pose->bone_from_bind[set->bones[entry]];
        set->inverse_binds = binds;
    }
    shape->sets = sets ? sets : shape->sets;
}

int mr_standardize_skeleton(marrow_context *context, marrow_model *model)
{
    mr_arena *arena = model->arena;
    for (int at = 0; at < model->clip_count; at++)
        drop_ignored_channels(model, &model->clips[at]);
    standardizer state = {model,
                          *model,
                          .placed = MR_NEW(arena, mr_placed_bone, model->bone_count),
                          .helper_of = MR_NEW(arena, int, model->bone_count),
                          .rescaled = MR_NEW(arena, bool, model->bone_count),
                          .names = {arena}};
    state.before.bones =
        mr_copy(arena, model->bones, (size_t)model->bone_count, sizeof *model->bones);
    state.before.clips =
        mr_copy(arena, model->clips, (size_t)model->clip_count, sizeof *model->clips);
    state.pose = mr_pose_in(arena, &state.before);
    if (!state.pose)
        return 0;
    mr_place_bones_in_model(state.pose, state.placed);
    for (int at = 0; at < model->bone_count; at++)
        model->bones[at].name = mr_unique_name(&state.names, model->bones[at].name);
    int helpers = add_helpers(&state);
    if (helpers)
        convert_clips(context, &state);

    int top = model->submodel_count > 1
                  ? append_bone(&state, "root", MR_NONE, mr_identity_transform())
                  : MR_NONE;
    for (int at = 0; at < model->submodel_count; at++) {
        mr_submodel *submodel = &model->submodels[at];
        int root = add_root(&state, submodel, top);
        for (int shape = 0; shape < submodel->shapes.count; shape++)
            bind_explicitly(&state, &model->shapes[submodel->shapes.first + shape], root);
        submodel->transform = mr_identity_transform();
        submodel->scaling_rule = MR_SCALING_STANDARD;
        submodel->animates_translation = true;
    }
    if (mr_arena_state(arena) == MR_MEMORY_FINE)
        mr_order_bones(context, model);
    return helpers;
}
