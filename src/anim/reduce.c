#include "anim/reduce.h"

#include "anim/sampling.h"

enum { MOST_HALVINGS = 8 };

typedef struct {
    float seconds;
    vec3s value;
} sample;

typedef struct {
    mr_arena *arena;
    mr_channels value;
    vec3s rest;
    float ticks_a_second;
    bool turns, only_steps;
    float last; /* the time past which rounding must not carry a sample into the next lap */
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
    vec4s value = glms_vec4(state->rest, 1);
    mr_sample_value(state->value, fminf(seconds * state->ticks_a_second, state->last), value.raw);
    if (state->value.first->target.property != MR_ANIMATES_ROTATION)
        return (sample){seconds, glms_vec3(value)};
    vec3s last = state->count ? state->samples[state->count - 1].value : glms_vec3_zero();
    return (sample){seconds, angles_near(mr_rotation_from_quaternion(value), last)};
}

static float gap_between(const sampler *state, vec3s a, vec3s b)
{
    if (!state->turns)
        return glms_vec3_distance(a, b) / MR_MAX(glms_vec3_norm(b), 1e-6F);
    mat3s first = rotation_of(a), second = rotation_of(b);
    return MR_MAX(glms_vec3_distance(first.col[0], second.col[0]),
                  glms_vec3_distance(first.col[1], second.col[1]));
}

/* Straight lines in Euler angles stray from the true turn, most of all near a right angle in Y. */
static void sample_up_to(sampler *state, float seconds, int halvings)
{
    sample next = sample_at(state, seconds);
    if (state->count && halvings < MOST_HALVINGS && !state->only_steps) {
        sample last = state->samples[state->count - 1],
               middle = sample_at(state, (last.seconds + seconds) / 2);
        if (gap_between(state, glms_vec3_center(last.value, next.value), middle.value) >
            MR_KEY_TOLERANCE) {
            sample_up_to(state, middle.seconds, halvings + 1);
            sample_up_to(state, seconds, halvings + 1);
            return;
        }
    }
    if (MR_APPEND(state->arena, state->samples, state->count))
        state->samples[state->count - 1] = next;
}

/* Each key is followed by the farthest one that a line reaches within the tolerance of all between.
 */
mr_curve mr_reduce_keys(mr_arena *arena, mr_key *keys, int given, float tolerance)
{
    int count = 1;
    bool moves = false;
    float least = -INFINITY, most = INFINITY; /* slopes from the last key */
    for (int at = 1; at < given; at++) {
        mr_key next = keys[at];
        moves |= fabsf(next.value - keys[0].value) > tolerance;
        float slope = (next.value - keys[count - 1].value) / (next.frame - keys[count - 1].frame);
        if (at > 1 && !(slope >= least && slope <= most)) {
            keys[count++] = keys[at - 1];
            least = -INFINITY;
            most = INFINITY;
        }
        float rise = next.value - keys[count - 1].value, run = next.frame - keys[count - 1].frame;
        least = fmaxf(least, (rise - tolerance) / run);
        most = fminf(most, (rise + tolerance) / run);
    }
    if (moves)
        keys[count++] = keys[given - 1];
    mr_curve curve = mr_curve_of(arena, mr_segment_of(arena, MR_LINEAR, keys, moves ? count : 1));
    curve.end = keys[given - 1].frame;
    return curve;
}

static mr_curve reduce(const sampler *state, int axis, float tolerance)
{
    mr_key *keys = MR_NEW(state->arena, mr_key, state->count);
    if (!keys)
        return (mr_curve){0};
    for (int at = 0; at < state->count; at++)
        keys[at] = (mr_key){state->samples[at].seconds * MR_FRAMES_A_SECOND,
                            state->samples[at].value.raw[axis]};
    mr_curve curve = mr_reduce_keys(state->arena, keys, state->count, tolerance);
    mr_release(state->arena, keys);
    return curve;
}

static bool only_steps(mr_channels value)
{
    bool steps = true;
    for (const mr_clip_channel *channel = value.first; channel < value.end; channel++)
        for (int at = 0; at < channel->curve.segment_count; at++)
            steps &= channel->curve.segments[at].interpolation == MR_STEP;
    return steps;
}

int mr_reduce_value(mr_arena *arena, const mr_clip *clip, mr_channels value, vec3s rest, int most,
                    mr_curve curves[3])
{
    mr_clip alone = *clip;
    alone.channels += value.first - clip->channels;
    alone.channel_count = (int)(value.end - value.first);
    /* One lap of a curve that repeats is enough. */
    const mr_curve *first = &value.first->curve;
    bool repeats = first->after == MR_REPEAT && first->start == 0;
    for (const mr_clip_channel *channel = value.first; channel < value.end; channel++)
        repeats &= channel->curve.after == MR_REPEAT && channel->curve.end == first->end;
    if (repeats)
        alone.seconds = first->end / mr_ticks_a_second(clip);
    mr_moments moments = mr_moments_of(arena, &alone, MR_FRAMES_A_SECOND);
    mr_property property = value.first->target.property;
    bool turns = property == MR_ANIMATES_ROTATION || property == MR_ANIMATES_EULER;
    sampler state = {arena,
                     value,
                     rest,
                     mr_ticks_a_second(clip),
                     turns,
                     only_steps(value),
                     repeats ? first->end : INFINITY};
    for (int at = 0; at < moments.count && state.count <= most; at++)
        sample_up_to(&state, moments.times[at], 0);
    float size = turns;
    for (int at = 0; !turns && at < state.count; at++)
        size = MR_MAX(size, glms_vec3_max(glms_vec3_abs(state.samples[at].value)));
    for (int axis = 0; state.count && axis < 3; axis++) {
        curves[axis] = reduce(&state, axis, MR_KEY_TOLERANCE * size);
        curves[axis].after = repeats ? MR_REPEAT : MR_HOLD;
    }
    mr_release(arena, state.samples);
    mr_release(arena, moments.times);
    return state.count;
}
