#include "anim/retarget.h"

#include "anim/sampling.h"

/* What rounding leaves of a value that stands still, as a share of its size. */
#define STILL 2e-5F

typedef struct {
    const mr_rig_fit *fit;
    mr_arena *arena, *scratch;
    mr_moments moments;
    mr_local **poses;   /* for each of the model's bones that has a partner, at each moment */
    const char *skewed; /* a bone that would need shear */
    bool meets_rest;    /* at some moment, every bone of the donor's is turned as it is at rest */
    bool has_speck;     /* at this moment, so that rounding may pass for shear */
} retargeting;

static mat4s turning(mat3s rotation)
{
    return mr_compose(glms_vec3_zero(), rotation, glms_vec3_one());
}

/* How far a bone's partner is from its reference place, in the model's world. */
static vec3s displacement_of(const mr_rig_fit *fit, const mr_fitted_bone *bone)
{
    const mr_rig *donor = &fit->donor;
    const int parent = donor->model->bones[bone->partner].parent,
              base = bone->follows_place ? fit->bones[bone->anchor].partner : parent;
    const mat4s above = mr_above_roots(donor, bone->partner).world_from_bone,
                *then = base == MR_NONE ? &above : &donor->bones[base].reference,
                *now = base == MR_NONE ? &above : &donor->placed[base].world_from_bone,
                was = mr_relative_to(then, &donor->bones[bone->partner].reference),
                is = mr_relative_to(now, &donor->placed[bone->partner].world_from_bone);
    const vec3s place =
        base == parent ? donor->pose->locals[bone->partner].translate : mr_column(&is, 3);
    return glms_vec3_scale(
        glms_mat3_mulv(fit->playing_turn,
                       mr_transform_direction(now, glms_vec3_sub(place, mr_column(&was, 3)))),
        fit->scale);
}

/* Where a top bone stands in the world, which does not depend on the bones above it. */
static vec3s place_of_top(const mr_rig_fit *fit, const mr_fitted_bone *bone)
{
    const vec3s now = mr_column(&fit->donor.placed[bone->partner].world_from_bone, 3),
                beside =
                    glms_vec3_sub(bone->offset, glms_vec3_scale(bone->donor_offset, fit->scale));
    return glms_vec3_add(glms_mat3_mulv(fit->stance, beside),
                         glms_vec3_scale(glms_mat3_mulv(fit->playing_turn, now), fit->scale));
}

/* The model's bone is deformed from its swung reference pose as its partner is from its own. */
static mat4s wanted_axes(const mr_rig_fit *fit, int index)
{
    const mr_fitted_bone *bone = &fit->bones[index];
    const mat4s in_donor_world =
        glms_mat4_mul(turning(glms_mat3_mul(glms_mat3_transpose(fit->turn), bone->swing)),
                      fit->ours.bones[index].reference);
    return glms_mat4_mul(
        glms_mat4_mul(turning(fit->playing_turn), fit->donor.placed[bone->partner].world_from_bone),
        mr_relative_to(&fit->donor.bones[bone->partner].reference, &in_donor_world));
}

/* Two signs of a scale can be traded for half a turn, so they are made those at rest. */
static void mirror_as_at_rest(mr_local *local, vec3s rest)
{
    for (int axis = 0; axis < 2; axis++) {
        if ((local->scale.raw[axis] < 0) == (rest.raw[axis] < 0))
            continue;
        for (int at = axis; at < axis + 2; at++) {
            local->scale.raw[at] = -local->scale.raw[at];
            local->rotation.col[at] = glms_vec3_negate(local->rotation.col[at]);
        }
    }
}

static bool is_flat(const mr_local *local)
{
    return glms_vec3_min(glms_vec3_abs(local->scale)) < MR_SPECK;
}

static mr_local follow_partner(retargeting *state, int index)
{
    const mr_rig_fit *fit = state->fit;
    const mr_rig *ours = &fit->ours;
    const mr_bone *bone = &ours->model->bones[index];
    const mr_scaling_rule rule = ours->model->submodels[bone->submodel].scaling_rule;
    const mr_placed_bone parent =
        bone->parent == MR_NONE ? mr_above_roots(ours, index) : ours->placed[bone->parent];
    const mat4s wanted = wanted_axes(fit, index), above = mr_reference_above(ours, index),
                reference = mr_relative_to(&above, &ours->bones[index].reference),
                axes = mr_relative_to(mr_builds_on_frame(rule, bone->compensates_scale)
                                          ? &parent.world_from_frame
                                          : &parent.world_from_bone,
                                      &wanted);
    mr_local local;
    if (!mr_decompose(&axes, &local.translate, &local.rotation, &local.scale) && !state->has_speck)
        state->skewed = bone->name;
    if (rule == MR_SCALING_SOFTIMAGE)
        local.scale = glms_vec3_div(local.scale, parent.scale);
    mirror_as_at_rest(&local, bone->rest.scale);
    mat4s parent_from_world;
    mr_invert(&parent.world_from_bone, &parent_from_world);
    const mr_fitted_bone *fitted = &fit->bones[index];
    local.translate = fitted->anchor == MR_NONE
                          ? mr_transform_point(&parent_from_world, place_of_top(fit, fitted))
                          : glms_vec3_add(mr_column(&reference, 3),
                                          mr_transform_direction(&parent_from_world,
                                                                 displacement_of(fit, fitted)));
    return mr_is_finite(local.translate) && mr_is_finite(local.scale) &&
                   mr_is_finite(local.rotation.col[0])
               ? local
               : ours->pose->locals[index];
}

static bool is_turned_as_at_rest(const mr_rig *rig)
{
    for (int bone = 0; bone < rig->model->bone_count; bone++) {
        const mat3s back =
            glms_mat3_transpose(mr_transform_rotation(&rig->model->bones[bone].rest));
        if (glms_mat3_trace(glms_mat3_mul(back, rig->pose->locals[bone].rotation)) < 3 - 1e-4F)
            return false;
    }
    return true;
}

static void take_moment(retargeting *state, const mr_clip *clip, int moment)
{
    const mr_rig_fit *fit = state->fit;
    mr_pose_by(fit->donor.pose, clip, state->moments.times[moment]);
    mr_place_rig(&fit->donor);
    state->meets_rest = state->meets_rest || is_turned_as_at_rest(&fit->donor);
    state->has_speck = false;
    for (int bone = 0; bone < fit->donor.model->bone_count; bone++)
        state->has_speck |= is_flat(&fit->donor.pose->locals[bone]);
    for (int at = 0; at < fit->ours.model->bone_count; at++) {
        const int bone = fit->ours.model->bone_order[at], partner = fit->bones[bone].partner;
        mr_local local =
            state->poses[bone] ? follow_partner(state, bone) : fit->ours.pose->locals[bone];
        mr_place_rig_bone(&fit->ours, bone, local);
        if (!state->poses[bone])
            continue;
        for (int axis = 0; is_flat(&fit->donor.pose->locals[partner]) && axis < 3; axis++)
            if (fabsf(local.scale.raw[axis]) < 2 * MR_SPECK)
                local.scale.raw[axis] = 0;
        state->poses[bone][moment] = local;
    }
}

static vec4s value_near(const mr_local *local, mr_property property, vec4s near)
{
    const vec4s value = mr_value_of_local(local, property);
    return property == MR_ANIMATES_ROTATION && glms_vec4_dot(value, near) < 0
               ? glms_vec4_negate(value)
               : value;
}

/* A value that stays at rest gets no channel, and one that stands still a single key. */
static void add_keys(const retargeting *state, int bone, mr_property property, const float *times,
                     mr_clip *clip)
{
    const mr_rig *ours = &state->fit->ours;
    const mr_local *poses = state->poses[bone];
    const mat4s above = mr_reference_above(ours, bone);
    const vec4s rest = mr_value_of_local(&ours->pose->locals[bone], property),
                first = value_near(poses, property, rest);
    const float reach = STILL * (property == MR_ANIMATES_TRANSLATION
                                     ? state->fit->size / glms_vec3_norm(mr_column(&above, 0))
                                     : glms_vec4_norm(first));
    bool moves = false;
    for (int at = 1; at < state->moments.count && !moves; at++)
        moves = glms_vec4_distance(value_near(&poses[at], property, first), first) > reach;
    if (!moves && glms_vec4_distance(first, rest) <= reach)
        return;
    mr_segment keys = {MR_LINEAR, mr_components_of(property), moves ? state->moments.count : 1,
                       times};
    float *values = MR_NEW(state->arena, float, mr_value_count(&keys));
    vec4s last = first;
    for (int at = 0; values && at < keys.key_count; at++) {
        last = value_near(&poses[at], property, last);
        memcpy(values + (ptrdiff_t)at * keys.components, last.raw,
               (size_t)keys.components * sizeof *values);
    }
    keys.values = values;
    mr_add_channel(state->arena, clip,
                   (mr_clip_target){property, bone, .name = ours->model->bones[bone].name},
                   mr_curve_of(state->arena, keys));
}

/* One lap of its bones' motion. */
static mr_clip motion_of(mr_arena *scratch, const mr_clip *clip)
{
    mr_clip motion = mr_without_channels(clip);
    motion.parts[MR_SKELETAL_PART].loops = false;
    if (clip->counts_frames)
        motion.seconds = clip->parts[MR_SKELETAL_PART].frames / MR_FRAMES_A_SECOND;
    for (const mr_clip_channel *at = clip->channels; at < clip->channels + clip->channel_count;
         at++)
        if (mr_property_moved_by(at->target.property) <= MR_ANIMATES_SCALE &&
            at->target.item != MR_NONE)
            mr_add_channel(scratch, &motion, at->target, at->curve);
    return motion;
}

/* False past the limit, which it reports, or if memory is short. */
static bool choose_moments(marrow_context *context, retargeting *state, const mr_clip *motion,
                           double *samples)
{
    const marrow_model *donor = state->fit->donor.model;
    const double each =
        fmax(mr_samples_in_a_pose(donor, motion), state->fit->ours.model->bone_count);
    float last = motion->seconds;
    for (int at = 0; at < motion->channel_count; at++) {
        const mr_curve *curve = &motion->channels[at].curve;
        for (const mr_segment *keys = curve->segments;
             keys < curve->segments + curve->segment_count; keys++)
            last = fmaxf(last, keys->times[keys->key_count - 1] / mr_ticks_a_second(motion));
    }
    if (!mr_allow_samples(context, donor, *samples + each * last * MR_FRAMES_A_SECOND,
                          MR_MOST_SAMPLES_KEPT))
        return false;
    mr_moments *moments = &state->moments;
    *moments = mr_moments_of(state->scratch, motion, MR_FRAMES_A_SECOND);
    while (moments->count > 1 && moments->times[moments->count - 1] > motion->seconds)
        moments->count--;
    *samples += each * moments->count;
    return moments->count && mr_allow_samples(context, donor, *samples, MR_MOST_SAMPLES_KEPT);
}

static void retarget(retargeting *state, const mr_clip *motion, mr_clip *clip)
{
    const mr_rig_fit *fit = state->fit;
    const int bones = fit->ours.model->bone_count, count = state->moments.count;
    float *times = MR_NEW(state->arena, float, count);
    state->poses = MR_NEW(state->scratch, mr_local *, bones);
    for (int bone = 0; state->poses && bone < bones; bone++)
        if (fit->bones[bone].partner != MR_NONE &&
            fit->donor.bones[fit->bones[bone].partner].matters)
            state->poses[bone] = MR_NEW(state->scratch, mr_local, count);
    if (!times || !state->poses || mr_arena_state(state->scratch) != MR_MEMORY_FINE)
        return;
    for (int at = 0; at < count; at++) {
        times[at] = state->moments.times[at] * mr_ticks_a_second(motion);
        take_moment(state, motion, at);
    }
    for (int bone = 0; bone < bones; bone++)
        for (mr_property property = 0; state->poses[bone] && property <= MR_ANIMATES_SCALE;
             property++)
            add_keys(state, bone, property, times, clip);
}

bool mr_retarget_clip(marrow_context *context, mr_arena *arena, const mr_rig_fit *fit,
                      const mr_clip *theirs, mr_clip *ours, double *samples)
{
    retargeting state = {fit, arena, mr_scratch_of(arena)};
    if (!state.scratch)
        return false;
    const mr_clip motion = motion_of(state.scratch, theirs);
    if (motion.channel_count && choose_moments(context, &state, &motion, samples))
        retarget(&state, &motion, ours);
    if (state.skewed)
        mr_warn(context, mr_model_place(fit->donor.model), "dropped-shear",
                "clip \"%s\" stretches bone \"%s\" aslant to the model's axes for it, which a bone "
                "cannot follow exactly; scale it evenly, or give both skeletons the same axes",
                theirs->name, state.skewed);
    mr_arena_free(state.scratch);
    return state.meets_rest;
}
