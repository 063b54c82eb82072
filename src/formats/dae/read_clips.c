/* Plays each clip, and makes keys of what its tracks do. */
#include "formats/dae/playing.h"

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

static bool list_times(mr_dae_playing *own)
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

static void for_each_track(mr_dae_reader *self, const mr_dae_clip *clip,
                           void (*act)(mr_dae_playing *own))
{
    for (mr_dae_track *track = cue(self, clip); track && mr_dae_goes_on(self);
         track = track->next) {
        mr_dae_playing own = {self, clip, track};
        if (list_times(&own))
            act(&own);
        mr_release(self->scratch, own.times);
    }
}

/* Each turn takes many keys, so a file with too many is refused before any is made. */
static void count_turns(const mr_dae_playing *own, bool is_first)
{
    enum { SAMPLES_A_DEGREE = 2 };
    for (mr_dae_step *step = own->track->first_step; step; step = step->next) {
        double angle = step->kind == MR_DAE_ROTATE ? own->track->now[step->first + 3] : 0;
        if (!is_first)
            mr_import_allows_samples(&own->reader->import,
                                     SAMPLES_A_DEGREE * fabs(angle - step->angle));
        step->angle = angle;
    }
}

static void survey(mr_dae_playing *own)
{
    mr_dae_track *track = own->track;
    if (track->kind != MR_DAE_TRANSFORM ||
        !mr_import_allows_samples(&own->reader->import, 2 * (double)own->time_count * own->cost))
        return;
    for (size_t at = 0; at + 1 < 2 * own->time_count; at++) {
        const double *time = &own->times[at / 2];
        mr_dae_go_to(own, at % 2 ? time[0] + MR_DAE_PROBE * (time[1] - time[0]) : time[0], false);
        mr_dae_survey(track);
        count_turns(own, at == 0);
    }
}

void mr_dae_survey_transforms(mr_dae_reader *self)
{
    for (int at = 0; at < self->clip_count && mr_dae_goes_on(self); at++)
        for_each_track(self, &self->clips[at], survey);
}

static void evaluate(void *user, double seconds, bool just_before, double *value)
{
    const mr_dae_playing *own = user;
    const mr_dae_track *track = own->track;
    mr_dae_go_to(own, seconds, just_before);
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

static void trace(mr_dae_playing *own, mr_property property, size_t components, const float *rest)
{
    mr_motion motion = {
        evaluate,        own,      (int)components, property == MR_ANIMATES_ROTATION, own->times,
        own->time_count, own->cost};
    own->property = property;
    mr_import_motion(&own->reader->import, mr_dae_clip_of(own), property, own->track->items[0],
                     &motion, rest);
}

static void trace_transform(mr_dae_playing *own)
{
    const mr_transform *rest = &own->reader->model->bones[own->track->items[0]].rest;
    vec4s turn = mr_quaternion_from_rotation(mr_transform_rotation(rest));
    trace(own, MR_ANIMATES_TRANSLATION, 3, rest->translate.raw);
    trace(own, MR_ANIMATES_ROTATION, 4, turn.raw);
    trace(own, MR_ANIMATES_SCALE, 3, rest->scale.raw);
}

/* The other places of an instanced node share the keys of its first. */
static void share_channels(const mr_dae_playing *own, int first)
{
    marrow_model *model = own->reader->model;
    const mr_dae_track *track = own->track;
    mr_clip *clip = mr_dae_clip_of(own);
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

static void make_keys(mr_dae_playing *own)
{
    const mr_dae_track *track = own->track;
    int first = mr_dae_clip_of(own)->channel_count;
    if (track->item_count == 0)
        return;
    if (track->kind != MR_DAE_TRANSFORM)
        trace(own,
              track->kind == MR_DAE_WEIGHTS ? MR_ANIMATES_WEIGHTS : MR_ANIMATES_NODE_VISIBILITY,
              track->count, track->rest);
    else if (track->is_tangled)
        mr_dae_bake_transform(own);
    else
        trace_transform(own);
    share_channels(own, first);
}

void mr_dae_make_clips(mr_dae_reader *self)
{
    for (int at = 0; at < self->clip_count && mr_dae_goes_on(self); at++) {
        mr_clip *clip =
            mr_import_clip(&self->import, self->clips[at].name, self->clips[at].seconds);
        if (!clip)
            continue;
        clip->first_key = self->clips[at].first_key;
        for_each_track(self, &self->clips[at], make_keys);
    }
}
