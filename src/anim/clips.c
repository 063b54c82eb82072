#include "anim/clips.h"

#include <stdlib.h>
#include <string.h>

#include "anim/members.h"

enum { MOST_SAMPLES_IN_A_GAP = 10000 };

typedef struct {
    marrow_model *model;
    const marrow_model *donor;
    int *bone_of; /* for each of the donor's bones: ours, or MR_NONE */
    mr_track *tracks;
    int track_count;
} borrowing;

static void add_track(borrowing *state, mr_track track)
{
    mr_arena *arena = state->model->arena;
    track.times = mr_copy(arena, track.times, (size_t)track.key_count, sizeof(float));
    track.values = mr_copy(arena, track.values, mr_track_value_count(&track), sizeof(float));
    if (MR_APPEND(arena, state->tracks, state->track_count))
        state->tracks[state->track_count - 1] = track;
}

static void hold_rest_pose(borrowing *state, int donor_bone, unsigned animated)
{
    int bone = state->bone_of[donor_bone];
    const mr_transform *theirs = &state->donor->bones[donor_bone].rest,
                       *ours = &state->model->bones[bone].rest;
    vec4s rotation = mr_quaternion_from_rotation(mr_transform_rotation(theirs));
    const float *values[] = {theirs->translate.raw, rotation.raw, theirs->scale.raw};
    const bool agrees[] = {glms_vec3_eqv(theirs->translate, ours->translate),
                           glms_vec3_eqv(theirs->rotate, ours->rotate),
                           glms_vec3_eqv(theirs->scale, ours->scale)};
    for (mr_property property = 0; property < MR_ANIMATES_WEIGHTS; property++)
        if (!agrees[property] && !(animated >> property & 1))
            add_track(state, (mr_track){bone, property, MR_STEP, mr_components_of(property), 1,
                                        (const float[]){0}, values[property]});
}

static mr_clip borrow_members(marrow_context *context, const borrowing *state, mr_clip clip)
{
    mr_arena *arena = state->model->arena;
    clip.name = mr_copy_string(arena, clip.name);
    mr_copy_members(arena, &clip, 1);
    int unbound =
        mr_arena_state(arena) == MR_MEMORY_FINE ? mr_bind_members(state->model, &clip) : 0;
    if (unbound)
        mr_warn(context, mr_model_place(state->donor), "unbound-tracks",
                "%d of the %d tracks of clip \"%s\" do nothing, since the model lacks their bones, "
                "materials or meshes; clips bind by name",
                unbound, clip.member_count, clip.name);
    return clip;
}

static mr_clip borrow_clip(marrow_context *context, borrowing *state, const mr_clip *clip,
                           uint8_t *animated)
{
    if (clip->member_count)
        return borrow_members(context, state, *clip);
    state->tracks = NULL;
    state->track_count = 0;
    memset(animated, 0, (size_t)state->donor->bone_count);
    const char *stranger = NULL;
    for (int at = 0; at < clip->track_count; at++) {
        mr_track track = clip->tracks[at];
        animated[track.bone] |= (uint8_t)(1U << track.property);
        track.bone = state->bone_of[track.bone];
        if (track.bone != MR_NONE &&
            (track.property != MR_ANIMATES_WEIGHTS ||
             track.components == state->model->bones[track.bone].weights.count))
            add_track(state, track);
        else
            stranger = state->donor->bones[clip->tracks[at].bone].name;
    }
    if (stranger)
        mr_warn(context, mr_model_place(state->donor), "unbound-tracks",
                "%d of the %d tracks of clip \"%s\" are left out, since the model lacks their "
                "bones or morph targets, as for \"%s\"; "
                "clips bind by name",
                clip->track_count - state->track_count, clip->track_count, clip->name, stranger);
    for (int bone = 0; bone < state->donor->bone_count; bone++)
        if (state->bone_of[bone] != MR_NONE)
            hold_rest_pose(state, bone, animated[bone]);
    return (mr_clip){mr_copy_string(state->model->arena, clip->name), clip->seconds, state->tracks,
                     state->track_count};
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
    mr_arena *arena = model->arena;
    borrowing state = {model, donor, MR_NEW(arena, int, donor->bone_count)};
    uint8_t *animated = MR_NEW(arena, uint8_t, donor->bone_count);
    mr_clip *clips = MR_NEW(arena, mr_clip, (size_t)model->clip_count + (size_t)donor->clip_count);
    if (!state.bone_of || !animated || !clips)
        return;
    mr_map by_name = {0};
    for (int bone = model->bone_count - 1; bone >= 0; bone--)
        mr_map_put_name(arena, &by_name, model->bones[bone].name, bone);
    for (int bone = 0; bone < donor->bone_count; bone++)
        state.bone_of[bone] = mr_map_get_name(&by_name, donor->bones[bone].name);
    mr_map_release(arena, &by_name);
    for (int at = 0; at < donor->clip_count + model->clip_count; at++)
        clips[at] = at < donor->clip_count
                        ? borrow_clip(context, &state, &donor->clips[at], animated)
                        : model->clips[at - donor->clip_count];
    if (mr_arena_state(arena) == MR_MEMORY_FINE) {
        model->clips = clips;
        model->clip_count += donor->clip_count;
        model->outgrew_binary = true;
    }
}

static int by_time(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static void add_time(mr_arena *arena, float **times, int *count, float time)
{
    if (MR_APPEND(arena, *times, *count))
        (*times)[*count - 1] = time;
}

float *mr_sample_times(mr_arena *arena, const mr_clip *clip, float rate, int *count)
{
    const float instant = 1e-4F;
    float *keys = NULL, *times = NULL;
    int key_count = 0;
    add_time(arena, &keys, &key_count, clip->seconds);
    for (int index = 0; index < clip->track_count; index++) {
        const mr_track *track = &clip->tracks[index];
        for (int key = 0; key < track->key_count; key++) {
            add_time(arena, &keys, &key_count, track->times[key]);
            if (key && track->interpolation == MR_STEP)
                add_time(arena, &keys, &key_count, track->times[key] - instant);
        }
    }
    *count = 0;
    add_time(arena, &times, count, 0);
    if (keys)
        qsort(keys, (size_t)key_count, sizeof *keys, by_time);
    for (int at = 0; keys && times && at < key_count; at++) {
        float last = times[*count - 1], gap = keys[at] - last;
        int steps = gap < instant / 4
                        ? 0
                        : (int)MR_CLAMP(ceilf(gap * rate - 0.01F), 1, MOST_SAMPLES_IN_A_GAP);
        for (int step = 1; step <= steps; step++)
            add_time(arena, &times, count,
                     step == steps ? keys[at] : last + gap * (float)step / (float)steps);
    }
    mr_release(arena, keys);
    return mr_arena_state(arena) == MR_MEMORY_FINE ? times : NULL;
}

vec4s mr_track_value_of(const mr_local *local, mr_property property)
{
    return property == MR_ANIMATES_ROTATION
               ? mr_quaternion_from_rotation(local->rotation)
               : glms_vec4(property == MR_ANIMATES_SCALE ? local->scale : local->translate, 0);
}
