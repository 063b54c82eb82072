/* Plays each clip, and makes keys of what its tracks do. */
#include "formats/dae/reader.h"

/* A track as one clip plays it. Its times count from the clip's start. */
typedef struct {
    mr_dae_reader *reader;
    const mr_dae_clip *clip;
    mr_dae_track *track;
    double *times;
    size_t time_count;
    double cost; /* of one moment, in samples */
    mr_property property;
} playing;

/* Where a moment between two keys is tried. It is uneven, so that whole turns cannot hide. */
#define PROBE 0.382

static void add_driver(mr_dae_reader *self, mr_dae_channel *channel, mr_dae_track ***end)
{
    mr_dae_track *track = channel->step->track;
    if (track->cue != self->cue_count) {
        track->cue = self->cue_count;
        track->next = NULL;
        track->last_channel = NULL;
        for (mr_dae_step *step = track->first_step; step; step = step->next, self->steps++)
            step->driver_count = 0;
        **end = track;
        *end = &track->next;
    }
    *(track->last_channel ? &track->last_channel->next : &track->first_channel) = channel;
    track->last_channel = channel;
    channel->cue = self->cue_count;
    channel->next = NULL;
    channel->step->driver_count++;
}

/* Hands the clip's channels to their tracks, and returns a list of those. */
static mr_dae_track *cue(mr_dae_reader *self, const mr_dae_clip *clip)
{
    mr_dae_track *first = NULL, **end = &first;
    self->cue_count++;
    for (const mr_range *run = clip->runs; run < clip->runs + clip->run_count; run++)
        for (int at = run->first; at < run->first + run->count; at++)
            if (self->channels[at].curve && self->channels[at].cue != self->cue_count)
                add_driver(self, &self->channels[at], &end);
    return first;
}

static bool list_times(playing *own)
{
    const mr_dae_clip *clip = own->clip;
    double count = 2, numbers = (double)own->track->count;
    for (const mr_dae_channel *at = own->track->first_channel; at; at = at->next) {
        count += mr_dae_list_times(at->curve, clip->start, clip->end, NULL);
        numbers += (double)at->curve->width;
    }
    own->cost = ceil(numbers / 16);
    if (mr_import_allows_samples(&own->reader->import, count))
        own->times = MR_NEW(own->reader->scratch, double, (size_t)count);
    if (!own->times)
        return false;
    for (const mr_dae_channel *at = own->track->first_channel; at; at = at->next)
        own->time_count += (size_t)mr_dae_list_times(at->curve, clip->start, clip->end,
                                                     own->times + own->time_count);
    own->time_count = mr_tidy_times(own->times, own->time_count, clip->seconds);
    return true;
}

static void play(const playing *own, double seconds, bool just_before)
{
    const mr_dae_clip *clip = own->clip;
    mr_dae_play(own->track, seconds >= clip->seconds ? clip->end : clip->start + seconds,
                just_before);
}

static void for_each_track(mr_dae_reader *self, const mr_dae_clip *clip, void (*act)(playing *own))
{
    for (mr_dae_track *track = cue(self, clip); track && mr_dae_goes_on(self);
         track = track->next) {
        playing own = {self, clip, track};
        if (list_times(&own))
            act(&own);
        mr_release(self->scratch, own.times);
    }
}

static void survey(playing *own)
{
    mr_dae_track *track = own->track;
    if (track->kind != MR_DAE_TRANSFORM ||
        !mr_import_allows_samples(&own->reader->import, 2 * (double)own->time_count * own->cost))
        return;
    for (size_t at = 0; at + 1 < 2 * own->time_count && !track->shears; at++) {
        const double *time = &own->times[at / 2];
        play(own, at % 2 ? time[0] + PROBE * (time[1] - time[0]) : time[0], false);
        mr_dae_survey(track);
    }
}

void mr_dae_survey_transforms(mr_dae_reader *self)
{
    for (int at = 0; at < self->clip_count && mr_dae_goes_on(self); at++)
        for_each_track(self, &self->clips[at], survey);
}

static mr_clip *clip_of(const playing *own)
{
    return &own->reader->model->clips[own->reader->model->clip_count - 1];
}

static void evaluate(void *user, double seconds, bool just_before, double *value)
{
    const playing *own = user;
    const mr_dae_track *track = own->track;
    play(own, seconds, just_before);
    if (track->kind != MR_DAE_TRANSFORM) {
        for (size_t at = 0; at < track->count; at++)
            value[at] = track->kind == MR_DAE_WEIGHTS ? track->now[at] : track->now[at] != 0;
        return;
    }
    mr_dae_product product = mr_dae_multiply(track);
    memcpy(value,
           own->property == MR_ANIMATES_TRANSLATION ? product.translation
           : own->property == MR_ANIMATES_SCALE     ? product.scale
                                                    : product.rotation,
           (size_t)mr_components_of(own->property) * sizeof *value);
}

static void trace(playing *own, mr_property property, size_t components, const float *rest)
{
    mr_motion motion = {
        evaluate,        own,      (int)components, property == MR_ANIMATES_ROTATION, own->times,
        own->time_count, own->cost};
    own->property = property;
    mr_import_motion(&own->reader->import, clip_of(own), property, own->track->items[0], &motion,
                     rest);
}

static void trace_transform(playing *own)
{
    const mr_transform *rest = &own->reader->model->bones[own->track->items[0]].rest;
    vec4s turn = mr_quaternion_from_rotation(mr_transform_rotation(rest));
    trace(own, MR_ANIMATES_TRANSLATION, 3, rest->translate.raw);
    trace(own, MR_ANIMATES_ROTATION, 4, turn.raw);
    trace(own, MR_ANIMATES_SCALE, 3, rest->scale.raw);
}

/* ---- Tangled transforms. How a matrix splits depends on how it split a moment before, which is no
 * function of time alone. So these go forward in steps, as long as straight lines will do. ---- */

enum { PARTS = 4 }; /* translation, rotation, scale, and the inner bone's rotation */

typedef struct {
    float *times, *values[PARTS];
    int count;
    mr_dae_parts latest;
} baked;

static mr_property property_of(int part)
{
    return part % 2 ? MR_ANIMATES_ROTATION : (mr_property)part;
}

static void add_key(mr_arena *arena, baked *keys, float time, mr_dae_parts parts)
{
    const vec4s values[PARTS] = {
        glms_vec4(parts.translation, 0), mr_quaternion_from_rotation(parts.rotation),
        glms_vec4(parts.scale, 0), mr_quaternion_from_rotation(parts.inner)};
    keys->latest = parts;
    keys->count -= keys->count && time <= keys->times[keys->count - 1];
    size_t at = (size_t)keys->count;
    for (int part = 0; part < PARTS; part++) {
        size_t n = (size_t)mr_components_of(property_of(part));
        if (MR_RESERVE(arena, keys->values[part], (at + 1) * n))
            memcpy(keys->values[part] + at * n, values[part].raw, n * sizeof(float));
    }
    if (MR_APPEND(arena, keys->times, keys->count))
        keys->times[at] = time;
}

static mat3s turn_between(mat3s from, mat3s to, double share)
{
    vec4s ends[2] = {mr_quaternion_from_rotation(from), mr_quaternion_from_rotation(to)}, turn;
    mr_slerp(ends[0].raw, ends[1].raw, share, turn.raw);
    return mr_rotation_from_quaternion(turn);
}

static mat4s matrix_between(const mr_dae_parts *a, const mr_dae_parts *b, float share)
{
    return glms_mat4_mul(
        mr_compose(glms_vec3_lerp(a->translation, b->translation, share),
                   turn_between(a->rotation, b->rotation, share),
                   glms_vec3_lerp(a->scale, b->scale, share)),
        mr_compose(glms_vec3_zero(), turn_between(a->inner, b->inner, share), glms_vec3_one()));
}

static mr_dae_parts parts_at(const playing *own, const baked *keys, double seconds,
                             bool just_before)
{
    /* Splitting takes about as long as that many samples. */
    enum { EFFORT = 8 };
    mr_import_allows_samples(&own->reader->import, EFFORT + own->cost);
    play(own, seconds, just_before);
    return mr_dae_parts_of(own->track, keys->latest.inner);
}

/* Whether going straight from the latest key passes through `truth` at that share of the way. */
static bool passes_through(const baked *keys, const mr_dae_parts *next, float share,
                           mr_dae_parts truth)
{
    mat4s found = matrix_between(&keys->latest, next, share),
          wanted = matrix_between(&truth, &truth, 0);
    float size = glms_vec3_norm(truth.scale);
    for (int at = 0; at < 4; at++)
        if (glms_vec4_distance(found.col[at], wanted.col[at]) >
            2e-5F * (at < 3 ? size : size + glms_vec3_norm(truth.translation)))
            return false;
    return true;
}

static void bake_between(const playing *own, baked *keys, double time, double end)
{
    const double least = (end - time) / 4096;
    for (double step = (end - time) / 2; time < end && mr_dae_goes_on(own->reader);) {
        double next = end - time < step + least ? end : time + step;
        mr_dae_parts parts = parts_at(own, keys, next, true);
        if (step > least &&
            !passes_through(keys, &parts, (float)PROBE,
                            parts_at(own, keys, time + PROBE * (next - time), false))) {
            step /= 2;
            continue;
        }
        mr_dae_parts after = next == end ? parts_at(own, keys, end, false) : parts;
        bool jumps = !passes_through(keys, &parts, 1, after);
        add_key(own->reader->import.arena, keys, jumps ? nextafterf((float)next, 0) : (float)next,
                parts);
        if (jumps)
            add_key(own->reader->import.arena, keys, (float)next, after);
        time = next;
        step *= 1.5;
    }
}

static void bake_transform(playing *own)
{
    mr_arena *arena = own->reader->import.arena;
    int inner = own->track->items[0],
        outer = own->track->shears ? own->reader->model->bones[inner].parent : inner;
    baked keys = {.latest.inner = glms_mat3_identity()};
    add_key(arena, &keys, 0, parts_at(own, &keys, 0, false));
    for (size_t at = 1; at < own->time_count; at++)
        bake_between(own, &keys, own->times[at - 1], own->times[at]);
    for (int part = 0; part < PARTS - !own->track->shears && mr_dae_goes_on(own->reader); part++)
        mr_add_bone_keys(arena, clip_of(own), part == PARTS - 1 ? inner : outer, property_of(part),
                         (mr_segment){MR_LINEAR, mr_components_of(property_of(part)), keys.count,
                                      keys.times, keys.values[part]});
}

/* The other places of an instanced node share the keys of its first. */
static void share_channels(const playing *own, int first)
{
    marrow_model *model = own->reader->model;
    const mr_dae_track *track = own->track;
    mr_clip *clip = clip_of(own);
    int end = clip->channel_count;
    for (int copy = 1; copy < track->item_count && mr_dae_goes_on(own->reader); copy++) {
        for (int at = first; at < end; at++) {
            mr_clip_channel channel = clip->channels[at];
            int item = track->items[copy];
            channel.target.item =
                channel.target.item == track->items[0] ? item : model->bones[item].parent;
            channel.target.name = channel.target.name ? model->mesh_nodes[item].name : NULL;
            mr_import_allows_samples(&own->reader->import, 32);
            mr_add_channel(model->arena, clip, channel.target, channel.curve);
        }
    }
}

static void make_keys(playing *own)
{
    const mr_dae_track *track = own->track;
    int first = clip_of(own)->channel_count;
    if (track->item_count == 0)
        return;
    if (track->kind != MR_DAE_TRANSFORM)
        trace(own,
              track->kind == MR_DAE_WEIGHTS ? MR_ANIMATES_WEIGHTS : MR_ANIMATES_NODE_VISIBILITY,
              track->count, track->rest);
    else if (track->is_tangled)
        bake_transform(own);
    else
        trace_transform(own);
    share_channels(own, first);
}

void mr_dae_make_clips(mr_dae_reader *self)
{
    for (int at = 0; at < self->clip_count && mr_dae_goes_on(self); at++)
        if (mr_import_clip(&self->import, self->clips[at].name, self->clips[at].seconds))
            for_each_track(self, &self->clips[at], make_keys);
}
