/* Clips for the console: a curve over frames for each number, and all of a bone's together. */
#include "anim/clips.h"
#include "anim/curves.h"
#include "anim/reduce.h"
#include "anim/sampling.h"

/* What a clip does to a bone's translation, rotation and scale. */
typedef struct {
    mr_channels values[3];
    bool is_done;
} motion;

typedef struct {
    marrow_model *model;
    const marrow_model *original;
    const mr_clip *clip;
    mr_clip ready;
    int samples; /* so far, for all the clips */
} converter;

static bool is_in_console_form(const mr_clip *clip, mr_channels value)
{
    return clip->counts_frames && mr_curve_components(&value.first->curve) <= 1;
}

/* MR_NONE unless it is the translation, rotation or scale of a bone that was found. */
static int place_in_motion(const mr_clip_target *target)
{
    return target->item == MR_NONE                 ? MR_NONE
           : target->property == MR_ANIMATES_EULER ? MR_ANIMATES_ROTATION
           : target->property <= MR_ANIMATES_SCALE ? (int)target->property
                                                   : MR_NONE;
}

static vec3s rest_value(const mr_bone *bone, int place)
{
    return place == MR_ANIMATES_TRANSLATION ? bone->rest.translate
           : place == MR_ANIMATES_ROTATION  ? bone->rest.rotate
                                            : bone->rest.scale;
}

static bool has_quaternion(const converter *state, const motion *moves)
{
    mr_channels turn = moves->values[MR_ANIMATES_ROTATION];
    return turn.first && turn.first->target.property == MR_ANIMATES_ROTATION &&
           is_in_console_form(state->clip, turn);
}

/* Fitting may have moved a bone to its bind pose, but a clip expects it where it was. Beside a
 * quaternion the console takes only whole vectors. */
static void hold_rest(const converter *state, int bone, int place, bool whole, mr_curve curves[3])
{
    if (bone >= state->original->bone_count)
        return;
    vec3s was = rest_value(&state->original->bones[bone], place),
          is = rest_value(&state->model->bones[bone], place);
    for (int axis = 0; axis < 3; axis++)
        if (!curves[axis].segment_count &&
            (whole ? !glms_vec3_eqv(was, is) : was.raw[axis] != is.raw[axis]))
            curves[axis] = mr_constant_curve(state->model->arena, was.raw[axis]);
}

static void convert_bone(converter *state, int index, motion *moves)
{
    const marrow_model *model = state->model;
    const mr_bone *bone = &model->bones[index];
    int count_before = state->ready.channel_count;
    bool is_baked = has_quaternion(state, moves), is_named = false;
    for (int place = 0; place < 3 && state->samples <= MR_MOST_SAMPLES_KEPT; place++) {
        mr_channels value = moves->values[place];
        mr_curve curves[4] = {0};
        bool is_kept = value.first && is_in_console_form(state->clip, value);
        is_named |= is_kept;
        if (place == MR_ANIMATES_TRANSLATION &&
            !model->submodels[bone->submodel].animates_translation)
            value = (mr_channels){0};
        if (value.first && !is_kept)
            state->samples +=
                mr_reduce_value(model->arena, state->clip, value, rest_value(bone, place),
                                MR_MOST_SAMPLES_KEPT - state->samples, curves);
        for (const mr_clip_channel *at = value.first; is_kept && at != value.end; at++)
            curves[at->target.component] = at->curve;
        hold_rest(state, index, place, is_baked, curves);
        mr_property property =
            place == MR_ANIMATES_ROTATION && !is_baked ? MR_ANIMATES_EULER : (mr_property)place;
        for (int axis = 0; axis < 4; axis++)
            if (curves[axis].segment_count)
                mr_add_channel(model->arena, &state->ready,
                               (mr_clip_target){property, index, 0, axis, bone->name},
                               curves[axis]);
    }
    if (is_named && state->ready.channel_count == count_before)
        mr_add_channel(model->arena, &state->ready,
                       (mr_clip_target){MR_ANIMATES_TRANSLATION, index, .name = bone->name},
                       (mr_curve){0});
    moves->is_done = true;
}

/* The console plays these as they are, but for their unit and one number to a curve. */
static void convert_other(converter *state, const mr_clip_channel *channel)
{
    mr_arena *arena = state->model->arena;
    int components = mr_curve_components(&channel->curve);
    for (int at = 0; at < MR_MAX(components, 1); at++) {
        mr_clip_channel one = *channel;
        one.target.component += at;
        if (components > 1)
            one.curve = mr_curve_of_component(arena, one.curve, at);
        if (!state->clip->counts_frames)
            one.curve = mr_scaled_curve(arena, one.curve, MR_FRAMES_A_SECOND, 1);
        /* A CGFX has a switch for each frame before the curve's end, and so none for its last key.
         */
        if (mr_part_with(one.target.property) == MR_VISIBILITY_PART && one.curve.segment_count &&
            !mr_curve_is_constant(&one.curve) && one.curve.after == MR_HOLD)
            one.curve.end = MR_MAX(one.curve.end, state->clip->counts_frames
                                                      ? mr_last_key_time(&one.curve) + 1
                                                      : state->clip->seconds * MR_FRAMES_A_SECOND);
        mr_keep_channel(arena, &state->ready, &one);
    }
}

static void give_parts(mr_clip *clip)
{
    bool is_used[MR_PART_COUNT] = {clip->channel_count == 0};
    for (int at = 0; at < clip->channel_count; at++)
        is_used[mr_part_with(clip->channels[at].target.property)] = true;
    for (int part = 0; part < MR_PART_COUNT; part++)
        if (is_used[part] && !clip->parts[part].is_present)
            clip->parts[part] =
                (mr_clip_part){true, !clip->plays_once, clip->seconds * MR_FRAMES_A_SECOND};
}

/* What is in the console's form already keeps its order, and the other bones follow in theirs. */
static void convert_clip(converter *state, mr_clip *clip)
{
    const marrow_model *model = state->model;
    motion *motions = MR_NEW(model->arena, motion, model->bone_count);
    if (!motions)
        return;
    state->clip = clip;
    state->ready = mr_without_channels(clip);
    state->ready.counts_frames = true;
    MR_EACH_VALUE(value, clip)
        if (place_in_motion(&value.first->target) != MR_NONE)
            motions[value.first->target.item].values[place_in_motion(&value.first->target)] = value;
    /* Beside a matrix, a bone's other motion does nothing. */
    MR_EACH_VALUE(value, clip)
        if (value.first->target.property == MR_ANIMATES_MATRIX &&
            value.first->target.item != MR_NONE)
            motions[value.first->target.item].is_done |= value.first->curve.segment_count > 0;
    MR_EACH_VALUE(value, clip) {
        const mr_clip_target *target = &value.first->target;
        if (place_in_motion(target) == MR_NONE && target->property != MR_ANIMATES_WEIGHTS)
            for (const mr_clip_channel *channel = value.first; channel < value.end; channel++)
                convert_other(state, channel);
        else if (place_in_motion(target) != MR_NONE && is_in_console_form(clip, value) &&
                 !motions[target->item].is_done)
            convert_bone(state, target->item, &motions[target->item]);
    }
    for (int bone = 0; bone < model->bone_count; bone++)
        if (!motions[bone].is_done)
            convert_bone(state, bone, &motions[bone]);
    give_parts(&state->ready);
    *clip = state->ready;
    mr_release(model->arena, motions);
}

static double count_keys(const mr_curve *curve)
{
    double count = 0;
    for (int at = 0; at < curve->segment_count; at++)
        count += curve->segments[at].key_count;
    return count;
}

/* At the least. A CGFX has a sample for every frame of a quaternion and of visibility. */
static double count_samples(const marrow_model *model, const mr_clip *clip)
{
    double samples = model->bone_count, frames = (double)clip->seconds * MR_FRAMES_A_SECOND;
    MR_EACH_VALUE(value, clip) {
        const mr_clip_target *target = &value.first->target;
        const mr_curve *curve = &value.first->curve;
        if (place_in_motion(target) != MR_NONE && !is_in_console_form(clip, value))
            samples += fmax(frames, count_keys(curve));
        else if (target->property == MR_ANIMATES_ROTATION ||
                 mr_part_with(target->property) == MR_VISIBILITY_PART)
            samples += clip->counts_frames ? fmax(0, (double)curve->end - curve->start) : frames;
    }
    return samples;
}

void mr_ready_clips_for_console(marrow_context *context, marrow_model *model,
                                const marrow_model *original)
{
    bool reduces = false, makes_loops = false;
    double samples = 0;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        if (clip->seconds * MR_FRAMES_A_SECOND > MR_MOST_FRAMES) {
            mr_error(context, mr_model_place(model), "clip-length",
                     "clip \"%s\" lasts %g seconds, and the limit is 16,777,216 frames, about 77 "
                     "hours; shorten it",
                     clip->name, clip->seconds);
            return;
        }
        samples += count_samples(model, clip);
        makes_loops |= !clip->counts_frames;
        MR_EACH_VALUE(value, clip)
            reduces |= !is_in_console_form(clip, value);
    }
    if (!mr_allow_samples(context, model, samples, MR_MOST_SAMPLES_KEPT))
        return;
    converter state = {model, original};
    for (int at = 0; at < model->clip_count; at++)
        convert_clip(&state, &model->clips[at]);
    if (mr_allow_samples(context, model, state.samples, MR_MOST_SAMPLES_KEPT) && reduces)
        mr_note(context, mr_model_place(model), "reduced-keys",
                "clips become %scurves at %d frames a second, with keys reduced to within %g "
                "radians, and %g%% of each bone's largest scale and translation",
                makes_loops ? "looping " : "", MR_FRAMES_A_SECOND, 2 * MR_KEY_TOLERANCE,
                200 * MR_KEY_TOLERANCE);
}
