#include "anim/curves.h"

#include "anim/clips.h"
#include "pose/skin.h"

/* In radians; and as a share of a track's largest scale or translation. */
#define TOLERANCE 2e-4F
enum { MOST_HALVINGS = 8 };

typedef struct {
    float seconds;
    vec3s value;
} sample;

typedef struct {
    mr_arena *arena;
    const mr_track *track;
    sample *samples;
    int count;
} sampler;

static mat3s rotation_of(vec3s angles)
{
    return mr_rotation_from_euler(angles.x, angles.y, angles.z);
}

/* Of all the angles that give this rotation, those nearest to `near`. */
static vec3s angles_near(mat3s rotation, vec3s near)
{
    vec3s plain = mr_euler_from_rotation(rotation);
    vec3s ways[] = {plain, mr_vec3(plain.x + GLM_PIf, GLM_PIf - plain.y, plain.z + GLM_PIf)};
    for (int at = 0; at < 6; at++) {
        float *angle = &ways[at / 3].raw[at % 3];
        *angle += 2 * GLM_PIf * roundf((near.raw[at % 3] - *angle) / (2 * GLM_PIf));
    }
    return ways[glms_vec3_distance2(ways[1], near) < glms_vec3_distance2(ways[0], near)];
}

static sample sample_at(const sampler *state, float seconds)
{
    vec4s value = {0};
    mr_sample_track(state->track, seconds, value.raw);
    if (state->track->property != MR_ANIMATES_ROTATION)
        return (sample){seconds, glms_vec3(value)};
    vec3s last = state->count ? state->samples[state->count - 1].value : glms_vec3_zero();
    return (sample){seconds, angles_near(mr_rotation_from_quaternion(value), last)};
}

static float gap_between(const sampler *state, vec3s a, vec3s b)
{
    if (state->track->property != MR_ANIMATES_ROTATION)
        return glms_vec3_distance(a, b) / MR_MAX(glms_vec3_norm(b), 1e-6F);
    mat3s first = rotation_of(a), second = rotation_of(b);
    return MR_MAX(glms_vec3_distance(first.col[0], second.col[0]),
                  glms_vec3_distance(first.col[1], second.col[1]));
}

/* Straight lines in Euler angles stray from the true turn, most of all near a right angle in Y. */
static void sample_up_to(sampler *state, float seconds, int halvings)
{
    sample next = sample_at(state, seconds);
    if (state->count && halvings < MOST_HALVINGS && state->track->interpolation != MR_STEP) {
        sample last = state->samples[state->count - 1],
               middle = sample_at(state, (last.seconds + seconds) / 2);
        if (gap_between(state, glms_vec3_center(last.value, next.value), middle.value) >
            TOLERANCE) {
            sample_up_to(state, middle.seconds, halvings + 1);
            sample_up_to(state, seconds, halvings + 1);
            return;
        }
    }
    if (MR_APPEND(state->arena, state->samples, state->count))
        state->samples[state->count - 1] = next;
}

static mr_key key_at(const sampler *state, int index, int axis)
{
    return (mr_key){state->samples[index].seconds * MR_FRAMES_A_SECOND,
                    state->samples[index].value.raw[axis]};
}

/* Each key is followed by the farthest sample that a line reaches within the tolerance of all
 * between. */
static const mr_curve *reduce(const sampler *state, int axis, float tolerance)
{
    mr_curve *curve = mr_new_curve(state->arena, MR_LINEAR, state->count);
    if (!curve)
        return NULL;
    mr_key *keys = curve->segments->keys;
    int count = 1;
    bool moves = false;
    float least = -INFINITY, most = INFINITY; /* slopes from the last key */
    keys[0] = key_at(state, 0, axis);
    for (int at = 1; at < state->count; at++) {
        mr_key next = key_at(state, at, axis);
        moves |= fabsf(next.value - keys[0].value) > tolerance;
        float slope = (next.value - keys[count - 1].value) / (next.frame - keys[count - 1].frame);
        if (at > 1 && !(slope >= least && slope <= most)) {
            keys[count++] = key_at(state, at - 1, axis);
            least = -INFINITY;
            most = INFINITY;
        }
        float rise = next.value - keys[count - 1].value, run = next.frame - keys[count - 1].frame;
        least = fmaxf(least, (rise - tolerance) / run);
        most = fminf(most, (rise + tolerance) / run);
    }
    if (moves)
        keys[count++] = key_at(state, state->count - 1, axis);
    curve->segments->key_count = moves ? count : 1;
    curve->end = key_at(state, state->count - 1, axis).frame;
    return curve;
}

static void convert_track(mr_arena *arena, const mr_clip *clip, const mr_track *track,
                          mr_clip_member *member)
{
    int count = 0;
    float *times =
        mr_sample_times(arena, &(mr_clip){"", clip->seconds, track, 1}, MR_FRAMES_A_SECOND, &count);
    sampler state = {arena, track};
    for (int at = 0; times && at < count; at++)
        sample_up_to(&state, times[at], 0);
    float size = track->property == MR_ANIMATES_ROTATION;
    for (int at = 0; track->property != MR_ANIMATES_ROTATION && at < state.count; at++)
        size = MR_MAX(size, glms_vec3_max(glms_vec3_abs(state.samples[at].value)));
    for (int axis = 0; state.count && axis < 3; axis++)
        member->curves[mr_first_curve_of(track->property) + axis] =
            reduce(&state, axis, TOLERANCE * size);
    mr_release(arena, state.samples);
    mr_release(arena, times);
}

/* Fitting may have moved a bone to its bind pose, but a clip expects it where it was. */
static void hold_rest(mr_arena *arena, const mr_transform *was, const mr_transform *is,
                      mr_clip_member *member)
{
    const vec3s before[] = {was->translate, was->rotate, was->scale},
                after[] = {is->translate, is->rotate, is->scale};
    for (mr_property property = 0; property < MR_ANIMATES_WEIGHTS; property++) {
        const mr_curve **curves = member->curves + mr_first_curve_of(property);
        for (int axis = 0; axis < 3; axis++)
            if (!curves[axis] && before[property].raw[axis] != after[property].raw[axis])
                curves[axis] = mr_constant_curve(arena, before[property].raw[axis]);
    }
}

static void convert_clip(marrow_model *model, const marrow_model *original, mr_clip *clip)
{
    mr_arena *arena = model->arena;
    mr_clip_member *members = MR_NEW(arena, mr_clip_member, clip->member_count + model->bone_count);
    int *member_of = MR_NEW(arena, int, model->bone_count), count = clip->member_count;
    if (!members || !member_of)
        return;
    for (int bone = 0; bone < model->bone_count; bone++) {
        member_of[bone] = count + bone;
        members[count + bone] = (mr_clip_member){MR_DRIVES_BONE, model->bones[bone].name, bone};
    }
    for (int at = 0; at < count; at++) {
        members[at] = clip->members[at];
        if (members[at].driven == MR_DRIVES_BONE && members[at].item != MR_NONE)
            member_of[members[at].item] = at;
    }
    for (const mr_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++)
        if (track->property != MR_ANIMATES_WEIGHTS)
            convert_track(arena, clip, track, &members[member_of[track->bone]]);
    for (int bone = 0; bone < model->bone_count; bone++) {
        mr_clip_member *member = &members[member_of[bone]];
        for (int axis = 0;
             axis < 3 && !model->submodels[model->bones[bone].submodel].animates_translation;
             axis++)
            member->curves[MR_CURVE_TRANSLATION + axis] = NULL;
        if (bone < original->bone_count)
            hold_rest(arena, &original->bones[bone].rest, &model->bones[bone].rest, member);
        bool is_used = false;
        for (int at = 0; at < MR_MEMBER_CURVES; at++)
            is_used |= member->curves[at] != NULL;
        if (is_used && member_of[bone] >= clip->member_count)
            members[count++] = *member;
    }
    mr_clip_part *part = &clip->parts[MR_SKELETAL_PART];
    if (!part->is_present && (count > clip->member_count || count == 0))
        *part = (mr_clip_part){true, true, clip->seconds * MR_FRAMES_A_SECOND};
    clip->members = members;
    clip->member_count = count;
    clip->track_count = 0;
    mr_release(arena, member_of);
}

void mr_curves_from_tracks(marrow_context *context, marrow_model *model,
                           const marrow_model *original)
{
    bool has_tracks = false;
    for (int at = 0; at < model->clip_count; at++) {
        has_tracks |= model->clips[at].track_count > 0;
        if (model->clips[at].seconds * MR_FRAMES_A_SECOND <= MR_MOST_FRAMES)
            convert_clip(model, original, &model->clips[at]);
        else
            mr_error(context, mr_model_place(model), "clip-length",
                     "clip \"%s\" lasts %g seconds, too long to count in frames; shorten it",
                     model->clips[at].name, model->clips[at].seconds);
    }
    if (has_tracks)
        mr_note(context, mr_model_place(model), "reduced-keys",
                "clips become looping curves at %d frames a second, with keys reduced to within %g "
                "radians, and %g%% of each bone's largest scale and translation",
                MR_FRAMES_A_SECOND, 2 * TOLERANCE, 200 * TOLERANCE);
}
