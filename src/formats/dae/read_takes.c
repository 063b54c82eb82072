/* Which clips there are. Each <animation_clip> is one. Without those all animations play together,
 * unless two drive the same number: then the second begins another take. */
#include "base/number.h"
#include "formats/dae/reader.h"

static void add_run(mr_dae_reader *self, mr_dae_clip *clip, mr_range run)
{
    self->steps += (size_t)run.count;
    if (!MR_APPEND(self->scratch, clip->runs, clip->run_count))
        return;
    clip->runs[clip->run_count - 1] = run;
    for (int at = run.first; at < run.first + run.count; at++) {
        const mr_dae_curve *curve = self->channels[at].curve;
        clip->end = curve ? fmax(clip->end, curve->times[curve->count - 1]) : clip->end;
    }
}

static void add_clip(mr_dae_reader *self, mr_dae_clip clip)
{
    /* From 2 to 2.1 is 0.1 seconds, though as floats they lie a little nearer. */
    clip.seconds =
        (float)fmin(mr_tidy_double((float)clip.end) - mr_tidy_double((float)clip.start), FLT_MAX);
    if (clip.name && MR_APPEND(self->scratch, self->clips, self->clip_count))
        self->clips[self->clip_count - 1] = clip;
}

static double time_of(mr_dae_reader *self, mr_element *element, const char *name, double otherwise)
{
    const char *text = mr_dae_attribute(element, name);
    float time = 0;
    return *text && mr_parse_one_float(&self->parser, element->line, name, text, &time) ? time
                                                                                        : otherwise;
}

static void read_clip(mr_dae_reader *self, mr_element *element)
{
    mr_dae_clip clip = {mr_dae_name_or_id(self, element), time_of(self, element, "start", 0)};
    clip.end = clip.start;
    for (mr_element *part = element->first_child; part && mr_dae_goes_on(self); part = part->next) {
        if (!mr_dae_is(part, "instance_animation")) {
            mr_dae_pass_over(self, part);
            continue;
        }
        const mr_element *animation = mr_dae_follow(self, part, "url", "animation");
        if (!animation)
            continue;
        mr_dae_facts_of(self, animation)->is_accounted_for = true;
        add_run(self, &clip, mr_dae_channels_in(self, animation));
    }
    double end = time_of(self, element, "end", clip.end);
    if (end < clip.start)
        mr_error(self->context, mr_dae_at(self, element), "key-order",
                 "clip \"%.200s\" ends before it starts; correct its start and end", clip.name);
    clip.end = fmax(end, clip.start);
    add_clip(self, clip);
}

static void warn_of_unplayed(mr_dae_reader *self, mr_element *parent)
{
    MR_DAE_EACH(animation, self, parent, "animation") {
        if (mr_dae_facts_of(self, animation)->is_accounted_for)
            continue;
        if (mr_dae_child(self, animation, "channel"))
            mr_import_leaves_out(&self->import, mr_dae_line(animation), "add it to a clip",
                                 "animation \"%.200s\", which no <animation_clip> plays,",
                                 mr_dae_label(animation));
        else
            warn_of_unplayed(self, animation);
    }
}

/* ---- Takes, under the names that release 1.0 gave them ---- */

static const char *title_of(mr_element *animation)
{
    const char *name = mr_dae_attribute(animation, "name");
    return *name ? name : "animation";
}

static const char *path_to(mr_dae_reader *self, mr_element *animation, const char *start)
{
    if (!mr_dae_is(animation, "animation"))
        return start;
    const char *above = path_to(self, animation->parent, start);
    return above ? mr_format(self->scratch, "%s_%.200s", above, title_of(animation)) : NULL;
}

static const char *name_of_take(mr_dae_reader *self, mr_range run)
{
    mr_element *first = self->channels->element, *holder = self->channels[run.first].element;
    while (mr_dae_is(first->parent, "animation"))
        first = first->parent;
    while (mr_dae_channels_in(self, holder).first + mr_dae_channels_in(self, holder).count <
           run.first + run.count)
        holder = holder->parent;
    while (run.count == 1 && holder->parent && mr_dae_channels_in(self, holder->parent).count == 1)
        holder = holder->parent;
    bool is_combined = false;
    MR_DAE_EACH(part, self, holder, "animation")
        is_combined |= mr_dae_channels_in(self, part).count > 1;
    const char *name = is_combined ? mr_format(self->scratch, "combinedAnim_%d", self->clip_count)
                                   : path_to(self, holder, title_of(first));
    return name ? mr_import_name(&self->import, mr_dae_line(holder), name, strlen(name)) : NULL;
}

static void add_take(mr_dae_reader *self, mr_range run)
{
    const mr_dae_channel *early = NULL;
    double first_key = INFINITY;
    for (int at = run.first; at < run.first + run.count; at++) {
        const mr_dae_curve *curve = self->channels[at].curve;
        first_key = curve ? fmin(first_key, curve->times[0]) : first_key;
        early = curve && curve->times[0] < 0 ? &self->channels[at] : early;
    }
    if (early)
        mr_import_leaves_out(&self->import, mr_dae_line(early->element),
                             "move the keys to start at 0, or give them an <animation_clip>",
                             "the motion before time 0");
    if (first_key == INFINITY)
        return;
    mr_dae_clip clip = {name_of_take(self, run), .first_key = (float)fmax(first_key, 0)};
    add_run(self, &clip, run);
    add_clip(self, clip);
}

typedef struct {
    int number, first_channel;
} take;

/* NULL for a channel that is left out. */
static int *take_of(mr_dae_reader *self, const mr_dae_channel *channel)
{
    mr_dae_track *track = channel->curve ? channel->step->track : NULL;
    if (track && !track->takes)
        track->takes = MR_NEW(self->scratch, int, track->count);
    return track && track->takes ? &track->takes[channel->step->first + channel->first] : NULL;
}

static void find_takes(mr_dae_reader *self, const mr_element *element, take *current)
{
    mr_range run = mr_dae_channels_in(self, element);
    self->steps += (size_t)run.count;
    for (int at = run.first; mr_dae_is(element, "animation") && at < run.first + run.count; at++) {
        const int *latest = take_of(self, &self->channels[at]);
        if (latest && *latest == current->number) {
            add_take(self, (mr_range){current->first_channel, run.first - current->first_channel});
            *current = (take){current->number + 1, run.first};
        }
    }
    int *own = mr_dae_is(element, "channel") && run.count
                   ? take_of(self, &self->channels[run.first])
                   : NULL;
    if (own)
        *own = current->number;
    for (const mr_element *part = element->first_child; run.count && part && mr_dae_goes_on(self);
         part = part->next)
        find_takes(self, part, current);
}

void mr_dae_plan_clips(mr_dae_reader *self)
{
    MR_DAE_EACH(library, self, self->root, "library_animation_clips") {
        MR_DAE_EACH(clip, self, library, "animation_clip")
            read_clip(self, clip);
    }
    if (self->clip_count) {
        MR_DAE_EACH(library, self, self->root, "library_animations")
            warn_of_unplayed(self, library);
        return;
    }
    take current = {1};
    find_takes(self, self->root, &current);
    add_take(self, (mr_range){current.first_channel, self->channel_count - current.first_channel});
}
