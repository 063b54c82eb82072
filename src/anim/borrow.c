/* Moves clips from one model to another. */
#include "anim/clips.h"
#include "anim/curves.h"
#include "anim/sampling.h"
#include "pose/bones.h"

typedef struct {
    marrow_context *context;
    mr_arena *arena; /* a draft of the model's */
    const marrow_model *model, *donor;
    int *bone_of; /* for each of the donor's bones: ours, or MR_NONE */
} borrowing;

/* It shares nothing with the donor, and names each of its targets. */
static mr_clip copy_clip(const borrowing *state, const mr_clip *clip)
{
    mr_arena *arena = state->arena;
    mr_clip copy = *clip;
    copy.name = mr_copy_string(arena, clip->name);
    copy.channels =
        mr_copy(arena, clip->channels, (size_t)clip->channel_count, sizeof *clip->channels);
    for (int index = 0; copy.channels && index < clip->channel_count; index++) {
        mr_clip_channel *channel = &copy.channels[index];
        channel->target.name =
            mr_copy_string(arena, mr_target_name(state->donor, &channel->target));
        channel->curve = mr_scaled_curve(arena, channel->curve, 1, 1);
        if (channel->textures)
            channel->textures = mr_copy(arena, channel->textures, (size_t)channel->texture_count,
                                        sizeof(mr_reference));
        for (int at = 0; channel->textures && at < channel->texture_count; at++)
            channel->textures[at].name = mr_copy_string(arena, channel->textures[at].name);
    }
    return copy;
}

/* A clip that binds by name keeps them, for whichever model it is written out to. */
static void settle_unbound(const borrowing *state, mr_clip *clip)
{
    int unbound = mr_count_entries(clip, true), all = mr_count_entries(clip, false), kept = 0;
    if (unbound == 0)
        return;
    if (clip->binds_by_name) {
        mr_warn(state->context, mr_model_place(state->donor), "unbound-tracks",
                "%d of the %d tracks of clip \"%s\" do nothing, since the model lacks their bones, "
                "materials or meshes; clips bind by name",
                unbound, all, clip->name);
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
    mr_warn(state->context, mr_model_place(state->donor), "unbound-tracks",
            "%d of the %d tracks of clip \"%s\" are left out, since the model lacks their bones or "
            "morph targets, as for \"%s\"; clips bind by name",
            unbound, all, clip->name, stranger);
}

static void hold_bone(const borrowing *state, int donor_bone, unsigned animated, mr_clip *clip)
{
    static const float at_once[] = {0};
    int bone = state->bone_of[donor_bone];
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
        mr_property property =
            target->property == MR_ANIMATES_EULER ? MR_ANIMATES_ROTATION : target->property;
        if (property <= MR_ANIMATES_SCALE)
            animated[target->item] |= (uint8_t)(1U << property);
    }
    for (int bone = 0; animated && bone < state->donor->bone_count; bone++)
        if (state->bone_of[bone] != MR_NONE)
            hold_bone(state, bone, animated[bone], clip);
    mr_release(state->arena, animated);
}

static int *pair_bones(mr_arena *arena, const marrow_model *model, const marrow_model *donor)
{
    int *bone_of = MR_NEW(arena, int, donor->bone_count);
    mr_map by_name = {0};
    for (int bone = model->bone_count - 1; bone >= 0; bone--)
        mr_map_put_name(arena, &by_name, model->bones[bone].name, bone);
    for (int bone = 0; bone_of && bone < donor->bone_count; bone++)
        bone_of[bone] = mr_map_get_name(&by_name, donor->bones[bone].name);
    mr_map_release(arena, &by_name);
    return bone_of;
}

static const mr_placed_bone *placed_at_rest(mr_arena *arena, const marrow_model *model)
{
    const marrow_pose *rest = mr_pose_in(arena, model);
    mr_placed_bone *placed = rest ? MR_NEW(arena, mr_placed_bone, model->bone_count) : NULL;
    if (placed)
        mr_place_bones_in_model(rest, placed);
    return placed;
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
static void warn_of_other_skeleton(const borrowing *state)
{
    mr_arena *scratch = mr_scratch_of(state->arena);
    const mr_placed_bone *ours = scratch ? placed_at_rest(scratch, state->model) : NULL,
                         *theirs = ours ? placed_at_rest(scratch, state->donor) : NULL;
    for (int at = 0; theirs && at < state->donor->bone_count; at++) {
        int bone = state->bone_of[at], parent = state->donor->bones[at].parent;
        if (bone == MR_NONE)
            continue;
        bool is_top = parent == MR_NONE || state->bone_of[parent] == MR_NONE,
             is_sized = differ_in_size(&ours[bone].world_from_bone, &theirs[at].world_from_bone);
        if (!is_sized &&
            !(is_top && differ_in_axes(ours, state->model->bones[bone].parent, theirs, parent)))
            continue;
        mr_warn(state->context, mr_model_place(state->donor), "other-skeleton",
                "bone \"%s\" %s here than in the model, so the clips will distort or turn it; "
                "export the model and its clips to one format, with the same settings",
                state->donor->bones[at].name,
                is_sized ? "has quite another scale" : "hangs under other axes");
        break;
    }
    mr_arena_free(scratch);
}

/* The donor's clips, and then the model's. */
static mr_clip *gather_clips(borrowing state)
{
    const marrow_model *donor = state.donor, *model = state.model;
    mr_clip *clips =
        MR_NEW(state.arena, mr_clip, (size_t)donor->clip_count + (size_t)model->clip_count);
    for (int at = 0; clips && at < donor->clip_count + model->clip_count; at++)
        clips[at] = at < donor->clip_count ? copy_clip(&state, &donor->clips[at])
                                           : model->clips[at - donor->clip_count];
    state.bone_of = pair_bones(state.arena, model, donor);
    if (!clips || !state.bone_of || mr_arena_state(state.arena) != MR_MEMORY_FINE)
        return NULL;
    mr_bind_clips(state.arena, model, clips, donor->clip_count);
    for (int at = 0; at < donor->clip_count && mr_arena_state(state.arena) == MR_MEMORY_FINE;
         at++) {
        settle_unbound(&state, &clips[at]);
        if (!clips[at].binds_by_name)
            hold_rest_pose(&state, &donor->clips[at], &clips[at]);
        mr_share_with_copies(state.arena, model, &clips[at]);
    }
    warn_of_other_skeleton(&state);
    mr_release(state.arena, state.bone_of);
    return clips;
}

void mr_borrow_clips(marrow_context *context, marrow_model *model, const marrow_model *donor)
{
    if (donor->clip_count == 0) {
        mr_error(
            context, mr_model_place(donor), "no-clips",
            "this file has no clips that can be read; give a CGFX, glTF, FBX or COLLADA file with "
            "animation");
        return;
    }
    if (!mr_allow_samples(context, donor, (double)donor->clip_count * donor->bone_count,
                          MR_MOST_SAMPLES_KEPT))
        return;
    mr_arena *draft = mr_draft_of(model->arena);
    mr_clip *clips = draft ? gather_clips((borrowing){context, draft, model, donor}) : NULL;
    if (mr_finish(context, draft, model->path) != MARROW_OK) {
        mr_arena_free(draft);
        return;
    }
    mr_keep_draft(model->arena, draft);
    model->clips = clips;
    model->clip_count += donor->clip_count;
    model->origin.is_outgrown = true;
}
