/* Turns the matrices of bones into what every other format has. */
#include "anim/clips.h"
#include "anim/sampling.h"

enum { NUMBERS_IN_A_LOCAL = 10 };

typedef struct {
    marrow_model *model;
    marrow_pose *pose;
    const char *skewed, *pinned, *unbound; /* clips that lose something */
} splitter;

static bool is_matrix(const mr_clip_channel *channel)
{
    return channel->target.property == MR_ANIMATES_MATRIX;
}

/* From the first to the one at or after the end; none if it has no matrices. */
static double count_frames(const mr_clip *clip)
{
    const float last = clip->counts_frames ? clip->parts[MR_SKELETAL_PART].frames
                                           : clip->seconds * MR_FRAMES_A_SECOND;
    for (int at = 0; at < clip->channel_count; at++)
        if (is_matrix(&clip->channels[at]))
            return ceil((double)last) + 1;
    return 0;
}

/* `numbers` has all the frames of one number, and then all of the next. */
static void take_local(splitter *state, const mr_clip *clip, int bone, int frame, size_t frames,
                       float *numbers)
{
    const mr_bone *own = &state->model->bones[bone];
    mr_local local = state->pose->locals[bone];
    const mat4s axes = mr_compose(glms_vec3_zero(), local.rotation, glms_vec3_one());
    vec3s place, size;
    if (!mr_decompose(&axes, &place, &local.rotation, &size))
        state->skewed = clip->name;
    if (!state->model->submodels[own->submodel].animates_translation &&
        glms_vec3_distance(local.translate, own->rest.translate) >
            1e-3F * glms_vec3_norm(local.translate))
        state->pinned = clip->name;
    numbers += frame;
    for (mr_property property = 0; property <= MR_ANIMATES_SCALE; property++) {
        const vec4s value = mr_value_of_local(&local, property);
        float agreement = 0;
        for (size_t axis = 0; frame && property == MR_ANIMATES_ROTATION && axis < 4; axis++)
            agreement += value.raw[axis] * (numbers - 1)[axis * frames];
        for (int axis = 0; axis < mr_components_of(property); axis++, numbers += frames)
            *numbers = agreement < 0 ? -value.raw[axis] : value.raw[axis];
    }
}

static void add_local(const marrow_model *model, int bone, mr_segment keys, mr_clip *clip)
{
    for (mr_property property = 0; property <= MR_ANIMATES_SCALE; property++) {
        for (int axis = 0; axis < mr_components_of(property); axis++) {
            mr_add_channel(model->arena, clip,
                           (mr_clip_target){property, bone, 0, axis, model->bones[bone].name},
                           mr_curve_of(model->arena, keys));
            keys.values += keys.key_count;
        }
    }
}

/* `numbers` says which bones have matrices, beside which their other motion does nothing. */
static mr_clip without_matrices(mr_arena *arena, const mr_clip *clip, float *const *numbers)
{
    mr_clip rest = mr_without_channels(clip);
    for (const mr_clip_channel *at = clip->channels; at < clip->channels + clip->channel_count;
         at++) {
        const mr_clip_target *target = &at->target;
        if (is_matrix(at) || (mr_property_moved_by(target->property) <= MR_ANIMATES_SCALE &&
                              target->item != MR_NONE && numbers[target->item]))
            continue;
        mr_keep_channel(arena, &rest, at);
    }
    return rest;
}

static void split_clip(splitter *state, mr_clip *clip, int frames)
{
    const marrow_model *model = state->model;
    float *times = MR_NEW(model->arena, float, frames),
          **numbers = MR_NEW(model->arena, float *, model->bone_count);
    for (int at = 0; numbers && at < clip->channel_count; at++) {
        const mr_clip_channel *channel = &clip->channels[at];
        const int bone = channel->target.item;
        if (is_matrix(channel) && bone == MR_NONE)
            state->unbound = clip->name;
        else if (is_matrix(channel) && channel->curve.segment_count && !numbers[bone])
            numbers[bone] = MR_NEW(model->arena, float, (size_t)frames *NUMBERS_IN_A_LOCAL);
    }
    if (!times || !numbers || mr_arena_state(model->arena) != MR_MEMORY_FINE)
        return;
    mr_clip one_lap = *clip;
    one_lap.parts[MR_SKELETAL_PART].frames = (float)frames;
    for (int frame = 0; frame < frames; frame++) {
        times[frame] = (float)frame / (MR_FRAMES_A_SECOND / mr_ticks_a_second(clip));
        mr_pose_by(state->pose, &one_lap, (double)frame / MR_FRAMES_A_SECOND);
        for (int bone = 0; bone < model->bone_count; bone++)
            if (numbers[bone])
                take_local(state, clip, bone, frame, (size_t)frames, numbers[bone]);
    }
    *clip = without_matrices(model->arena, clip, numbers);
    for (int bone = 0; bone < model->bone_count; bone++)
        if (numbers[bone])
            add_local(model, bone, (mr_segment){MR_LINEAR, 1, frames, times, numbers[bone]}, clip);
    mr_release(model->arena, numbers);
}

static void report_losses(marrow_context *context, const splitter *state)
{
    const mr_place place = mr_model_place(state->model);
    if (state->skewed)
        mr_warn(context, place, "dropped-shear",
                "clip \"%s\" has matrices that shear bones, which this format cannot follow "
                "exactly; a .bch keeps them",
                state->skewed);
    if (state->pinned)
        mr_warn(context, place, "dropped-animation",
                "clip \"%s\" has matrices that shift bones, which here only turn and scale, since "
                "the skeleton lets no clip translate them; a .bch keeps the matrices",
                state->pinned);
    if (state->unbound)
        mr_warn(context, place, "dropped-animation",
                "clip \"%s\" has matrices for bones that are not here, and this format can hold "
                "those only with their skeleton; add the clip to its model first",
                state->unbound);
}

bool mr_split_matrices(marrow_context *context, marrow_model *model)
{
    double samples = 0;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        samples += count_frames(clip) * mr_samples_in_a_pose(model, clip);
    if (samples == 0)
        return true;
    if (!mr_allow_samples(context, model, samples, MR_MOST_SAMPLES_KEPT))
        return false;
    splitter state = {model, mr_pose_in(model->arena, model)};
    for (int at = 0; state.pose && at < model->clip_count; at++) {
        const int frames = (int)count_frames(&model->clips[at]);
        if (frames)
            split_clip(&state, &model->clips[at], frames);
    }
    report_losses(context, &state);
    return mr_arena_state(model->arena) == MR_MEMORY_FINE;
}
