#include "anim/borrow.h"

#include "anim/clips.h"
#include "anim/curves.h"
#include "anim/retarget.h"
#include "anim/sampling.h"

typedef struct {
    marrow_context *context;
    mr_arena *arena, *scratch;
    const marrow_model *model, *donor;
    const mr_bone_pairs *pairs;
    mr_map named; /* the bones that the donor's clips only name */
    mr_map ours;  /* the model's bones */
    mr_rig_fit fit;
    bool retargets, moves_bones;
    bool rests_in_a_clip; /* the donor does, as far as retargeting has seen */
    bool is_consoles;     /* all of the model's materials are */
    bool *carries;        /* for each of the donor's bones: whether it or one below it is paired */
    double samples;
} borrowing;

static bool names_a_missing_bone(const mr_clip_target *target)
{
    return mr_owner_of(target->property) == MR_OF_BONE && target->item == MR_NONE;
}

const marrow_model *mr_with_named_bones(mr_arena *scratch, const marrow_model *donor)
{
    marrow_model *named = mr_copy(scratch, donor, 1, sizeof *donor);
    if (!named)
        return NULL;
    named->bones = mr_copy(scratch, donor->bones, (size_t)donor->bone_count, sizeof *donor->bones);
    mr_map seen = {0};
    for (const mr_clip *clip = donor->clips; clip < donor->clips + donor->clip_count; clip++)
        for (int at = 0; named->bones && at < clip->channel_count; at++) {
            const mr_clip_target *target = &clip->channels[at].target;
            if (names_a_missing_bone(target) && mr_map_get_name(&seen, target->name) == MR_NONE &&
                mr_map_put_name(scratch, &seen, target->name, 0) &&
                MR_APPEND(scratch, named->bones, named->bone_count))
                named->bones[named->bone_count - 1] = (mr_bone){target->name, MR_NONE};
        }
    return mr_arena_state(scratch) == MR_MEMORY_FINE ? named : NULL;
}

static int donor_bone_of(const borrowing *state, const mr_clip_target *target)
{
    return target->item == MR_NONE ? mr_map_get_name(&state->named, target->name) : target->item;
}

static bool reaches_a_bone(const borrowing *state, const mr_clip_target *target)
{
    return mr_part_with(target->property) == MR_SKELETAL_PART &&
           (state->retargets && target->item != MR_NONE
                ? state->carries[target->item]
                : state->pairs->bone_of[donor_bone_of(state, target)] != MR_NONE);
}

/* What the target is called in the model. NULL if the bone of its name has another partner. */
static const char *our_name_for(const borrowing *state, const mr_clip_target *target)
{
    const char *name = mr_target_name(state->donor, target);
    if (mr_owner_of(target->property) != MR_OF_BONE)
        return name;
    const mr_bone_pairs *pairs = state->pairs;
    const int bone = pairs->bone_of[donor_bone_of(state, target)];
    if (bone != MR_NONE)
        return state->model->bones[bone].name;
    const int namesake = mr_map_get_name(&state->ours, name),
              holder = namesake == MR_NONE ? MR_NONE : pairs->donor_bone[namesake];
    return holder == MR_NONE || mr_same(pairs->donor->bones[holder].name, name) ? name : NULL;
}

/* Retargeting passes on the motion of a bone without a partner to those below it. */
static bool is_retargeted(const borrowing *state, const mr_clip_channel *channel)
{
    const mr_clip_target *target = &channel->target;
    return state->retargets && mr_property_moved_by(target->property) <= MR_ANIMATES_SCALE &&
           target->item != MR_NONE &&
           (state->carries[target->item] || !mr_curve_changes(&channel->curve));
}

static void copy_channel(const borrowing *state, const mr_clip_channel *channel, const char *name,
                         mr_clip *clip)
{
    mr_arena *arena = state->arena;
    mr_clip_channel *copy =
        mr_add_channel(arena, clip, channel->target, mr_scaled_curve(arena, channel->curve, 1, 1));
    if (!copy)
        return;
    copy->target.name = mr_copy_string(arena, name);
    copy->texture_count = channel->texture_count;
    if (channel->textures)
        copy->textures =
            mr_copy(arena, channel->textures, (size_t)channel->texture_count, sizeof(mr_reference));
    for (int at = 0; channel->textures && copy->textures && at < channel->texture_count; at++)
        copy->textures[at].name = mr_copy_string(arena, channel->textures[at].name);
}

static bool has_only_console_materials(const marrow_model *model)
{
    for (int at = 0; at < model->material_count; at++)
        if (model->materials[at].pbr)
            return false;
    return model->material_count > 0;
}

/* It shares nothing with the donor, and names each of its targets as the model does. */
static mr_clip copy_clip(borrowing *state, const mr_clip *clip)
{
    mr_clip copy = mr_without_channels(clip);
    copy.lender = NULL; /* it has been asked for, and so becomes the model's own */
    copy.name = mr_copy_string(state->arena, clip->name);
    for (int part = 0; part < MR_PART_COUNT; part++)
        copy.parts[part].extras = (mr_extras){0};
    if (state->retargets)
        state->rests_in_a_clip |= mr_retarget_clip(state->context, state->arena, &state->fit, clip,
                                                   &copy, &state->samples);
    const char *displaced = NULL, *material = NULL;
    for (const mr_clip_channel *at = clip->channels; at < clip->channels + clip->channel_count;
         at++) {
        state->moves_bones |= reaches_a_bone(state, &at->target);
        if (is_retargeted(state, at))
            continue;
        const char *name = our_name_for(state, &at->target);
        if (state->is_consoles && mr_is_of_pbr(at->target.property))
            material = name;
        else if (name)
            copy_channel(state, at, name, &copy);
        else
            displaced = mr_target_name(state->donor, &at->target);
    }
    if (material)
        mr_warn(state->context, mr_model_place(state->donor), "unbound-tracks",
                "what clip \"%s\" does to materials such as \"%s\" is left out, since the model's "
                "are the console's, which only a clip from a CGFX or a BCH can change",
                clip->name, material);
    if (displaced)
        mr_warn(state->context, mr_model_place(state->donor), "unbound-tracks",
                "what clip \"%s\" does to bone \"%s\" is left out, since the model's bone of that "
                "name is paired with another",
                clip->name, displaced);
    return copy;
}

/* A clip that binds by name keeps them, for whichever model it is written out to. */
static void settle_unbound(const borrowing *state, mr_clip *clip)
{
    int unbound = mr_count_entries(clip, true), all = mr_count_entries(clip, false), kept = 0;
    if (unbound == 0)
        return;
    if (clip->binds_by_name && state->model->submodel_count == 0)
        return; /* a file of clips alone has nothing to bind them to */
    if (clip->binds_by_name) {
        mr_warn(state->context, mr_model_place(state->donor), "unbound-tracks",
                "%d of the %d tracks of clip \"%s\" do nothing, since the model lacks their %s; "
                "clips bind by name, or by a bone map",
                unbound, all, clip->name,
                mr_has_staging_part(clip) ? "bones, materials, meshes, lights, cameras or fogs"
                                          : "bones, materials or meshes");
        return;
    }
    const char *stranger = "";
    for (int at = 0; at < clip->channel_count; at++) {
        if (clip->channels[at].target.item == MR_NONE)
            stranger = clip->channels[at].target.name;
        else
            clip->channels[kept++] = clip->channels[at];
    }
    clip->channel_count = kept;
    mr_warn(
        state->context, mr_model_place(state->donor), "unbound-tracks",
        "%d of the %d tracks of clip \"%s\" are left out, since the model lacks their bones, "
        "morph targets, meshes or materials, as for \"%s\"; clips bind by name, or by a bone map",
        unbound, all, clip->name, stranger);
}

static void hold_bone(const borrowing *state, int donor_bone, unsigned animated, mr_clip *clip)
{
    static const float at_once[] = {0};
    int bone = state->pairs->bone_of[donor_bone];
    const mr_transform *theirs = &state->donor->bones[donor_bone].rest,
                       *ours = &state->model->bones[bone].rest;
    vec4s rotation = mr_quaternion_from_rotation(mr_transform_rotation(theirs));
    const float *values[] = {theirs->translate.raw, rotation.raw, theirs->scale.raw};
    const bool agrees[] = {glms_vec3_eqv(theirs->translate, ours->translate),
                           glms_vec3_eqv(theirs->rotate, ours->rotate),
                           glms_vec3_eqv(theirs->scale, ours->scale)};
    for (mr_property property = 0; property <= MR_ANIMATES_SCALE; property++) {
        int components = mr_components_of(property);
        if (!agrees[property] && !(animated >> property & 1))
            mr_add_bone_keys(state->arena, clip, bone, property,
                             (mr_segment){MR_STEP, components, 1, at_once,
                                          mr_copy(state->arena, values[property],
                                                  (size_t)components, sizeof(float))});
    }
}

/* What the donor's clip leaves alone stays as the donor has it at rest. */
static void hold_rest_pose(const borrowing *state, const mr_clip *theirs, mr_clip *clip)
{
    uint8_t *animated = MR_NEW(state->arena, uint8_t, state->donor->bone_count);
    for (int at = 0; animated && at < theirs->channel_count; at++) {
        const mr_clip_target *target = &theirs->channels[at].target;
        mr_property property = mr_property_moved_by(target->property);
        if (property <= MR_ANIMATES_SCALE)
            animated[target->item] |= (uint8_t)(1U << property);
    }
    for (int bone = 0; animated && bone < state->donor->bone_count; bone++)
        if (state->pairs->bone_of[bone] != MR_NONE)
            hold_bone(state, bone, animated[bone], clip);
    mr_release(state->arena, animated);
}

static bool differ_in_size(const mat4s *a, const mat4s *b)
{
    float first = fabsf(glms_mat3_det(glms_mat4_pick3(*a))),
          second = fabsf(glms_mat3_det(glms_mat4_pick3(*b)));
    return first > 0 && second > 0 && fmaxf(first, second) > 8 * fminf(first, second);
}

static bool differ_in_axes(const mr_placed_bone *ours, int our_bone, const mr_placed_bone *theirs,
                           int their_bone)
{
    mat4s a = our_bone == MR_NONE ? glms_mat4_identity() : ours[our_bone].world_from_bone,
          b = their_bone == MR_NONE ? glms_mat4_identity() : theirs[their_bone].world_from_bone;
    bool differ = false;
    for (int axis = 0; axis < 3; axis++)
        differ |= glms_vec3_dot(glms_vec3_normalize(mr_column(&a, axis)),
                                glms_vec3_normalize(mr_column(&b, axis))) < 0.5F;
    return differ;
}

/* Exports of one rig to two formats often differ in a scale, or in a turn above their top bone. */
static bool warn_of_other_skeleton(const borrowing *state)
{
    const mr_placed_bone *ours = state->fit.ours.placed, *theirs = state->fit.donor.placed;
    const int *bone_of = state->pairs->bone_of;
    for (int at = 0; at < state->donor->bone_count; at++) {
        int bone = bone_of[at], parent = state->donor->bones[at].parent;
        if (bone == MR_NONE)
            continue;
        bool is_top = parent == MR_NONE || bone_of[parent] == MR_NONE,
             is_sized = differ_in_size(&ours[bone].world_from_bone, &theirs[at].world_from_bone);
        if (!is_sized &&
            !(is_top && differ_in_axes(ours, state->model->bones[bone].parent, theirs, parent)))
            continue;
        mr_warn(state->context, mr_model_place(state->donor), "other-skeleton",
                "bone \"%s\" %s here than in the model, so the clips will distort or turn it; "
                "retarget them",
                state->donor->bones[at].name,
                is_sized ? "has quite another scale" : "hangs under other axes");
        return true;
    }
    return false;
}

/* An SMD of motion alone rests in its first frame, so its rest pose says nothing. */
static bool has_rest_pose(const marrow_model *donor)
{
    return donor->shape_count || !donor->clips->binds_by_name || donor->clips->counts_frames;
}

static void warn_of_other_rest_pose(const borrowing *state)
{
    if (!warn_of_other_skeleton(state) && state->fit.other_rest != MR_NONE &&
        has_rest_pose(state->donor))
        mr_warn(state->context, mr_model_place(state->donor), "other-rest-pose",
                "bone \"%s\" has other axes, another rest pose or another length here than in the "
                "model, so the clips may twist or stretch it; retarget them",
                state->donor->bones[state->fit.other_rest].name);
}

static void note_retargeting(const borrowing *state)
{
    const mr_rig_fit *fit = &state->fit;
    int paired = 0;
    for (int bone = 0; bone < state->donor->bone_count; bone++)
        paired += state->pairs->bone_of[bone] != MR_NONE;
    const float cosine = (glms_mat3_trace(fit->playing_turn) - 1) / 2;
    mr_note(state->context, mr_model_place(state->donor), "retargeted",
            "the motion is fitted to %d of the model's %d bones, %s; its movements are scaled by "
            "%.4g and turned by %.0f degrees",
            paired, state->pairs->among.count,
            fit->is_same_rig ? "whose joints are this file's"
                             : "which keep their lengths and point as this file's do",
            fit->scale, acosf(MR_CLAMP(cosine, -1, 1)) / MR_RADIANS_PER_DEGREE);
}

/* Blender's FBX, for one, has the bones as they stand in the current frame. */
static void tell_of_missing_skin(const borrowing *state, mr_retargeting how)
{
    const bool looks_posed = state->rests_in_a_clip && !state->fit.is_same_rig;
    if (state->retargets && state->donor->shape_count == 0)
        (how == MR_ALWAYS_RETARGET && !looks_posed ? mr_note : mr_warn)(
            state->context, mr_model_place(state->donor), "no-bind-pose",
            "this file has no geometry to show its bind pose, so the pose in which it was saved "
            "stands in; if the motion comes out bent, export it with its mesh");
}

static void choose_retargeting(borrowing *state, mr_retargeting how)
{
    const mr_rig_fit *fit = &state->fit;
    /* Without geometry, a last joint that is posed looks just like one with other axes. */
    const bool is_certain = fit->is_same_rig && has_rest_pose(state->donor) &&
                            (state->donor->shape_count || fit->has_other_offsets);
    state->retargets = (fit->other_rest != MR_NONE || fit->has_other_chains) &&
                       (how == MR_ALWAYS_RETARGET || (how == MR_RETARGET_SAME_RIG && is_certain));
    if (state->retargets) {
        note_retargeting(state);
    } else if (how != MR_ALWAYS_RETARGET) {
        warn_of_other_rest_pose(state);
    } else if (state->donor->bone_count == 0 && state->pairs->donor->bone_count) {
        mr_warn(state->context, mr_model_place(state->donor), "no-skeleton",
                "this file has no skeleton to retarget from, so its clips are taken as they are; "
                "add them to their own model first, and give that");
    }
}

static bool prepare(borrowing *state, mr_retargeting how)
{
    const marrow_model *donor = state->donor, *named = state->pairs->donor;
    const mr_range among = state->pairs->among;
    for (int bone = donor->bone_count; bone < named->bone_count; bone++)
        mr_map_put_name(state->scratch, &state->named, named->bones[bone].name, bone);
    for (int bone = among.first + among.count - 1; bone >= among.first; bone--)
        mr_map_put_name(state->scratch, &state->ours, state->model->bones[bone].name, bone);
    state->carries = MR_NEW(state->scratch, bool, donor->bone_count);
    for (int at = donor->bone_count - 1; state->carries && at >= 0; at--) {
        const int bone = donor->bone_order[at], parent = donor->bones[bone].parent;
        state->carries[bone] |= state->pairs->bone_of[bone] != MR_NONE;
        if (parent != MR_NONE)
            state->carries[parent] |= state->carries[bone];
    }
    state->is_consoles = has_only_console_materials(state->model);
    state->fit = mr_fit_rigs(state->scratch, state->pairs, donor, how == MR_RETARGET_SAME_RIG);
    return state->fit.bones && mr_arena_state(state->scratch) == MR_MEMORY_FINE;
}

static bool is_going(const borrowing *state)
{
    return state->context->status == MARROW_OK && mr_arena_state(state->arena) == MR_MEMORY_FINE;
}

mr_borrowed mr_borrow_clips(marrow_context *context, mr_arena *arena, const mr_bone_pairs *pairs,
                            const marrow_model *donor, mr_range wanted, mr_retargeting how)
{
    if (!mr_allow_samples(context, donor, (double)wanted.count * donor->bone_count,
                          MR_MOST_SAMPLES_KEPT))
        return (mr_borrowed){0};
    borrowing state = {context, arena, mr_scratch_of(arena), pairs->model, donor, pairs};
    mr_clip *clips =
        state.scratch && prepare(&state, how) ? MR_NEW(arena, mr_clip, wanted.count) : NULL;
    if (clips)
        choose_retargeting(&state, how);
    for (int at = 0; clips && at < wanted.count && is_going(&state); at++)
        clips[at] = copy_clip(&state, &donor->clips[wanted.first + at]);
    if (clips && is_going(&state)) {
        tell_of_missing_skin(&state, how);
        mr_share_with_layer_copies(arena, state.model, clips, wanted.count);
        mr_bind_clips(arena, state.model, clips, wanted.count);
    }
    for (int at = 0; clips && at < wanted.count && is_going(&state); at++) {
        settle_unbound(&state, &clips[at]);
        if (!clips[at].binds_by_name && !state.retargets)
            hold_rest_pose(&state, &donor->clips[wanted.first + at], &clips[at]);
        mr_share_with_copies(arena, state.model, &clips[at]);
    }
    mr_arena_free(state.scratch);
    return (mr_borrowed){is_going(&state) ? clips : NULL, state.moves_bones};
}
