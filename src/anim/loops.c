#include "anim/loops.h"

#include "anim/curves.h"
#include "base/map.h"

enum { LONGEST_JOINED_SECONDS = 120, MOST_LAPS = 1000 };
/* One frame at the lowest rate that people animate at. */
#define LONGEST_FRAME (1.0F / 12 + MR_SAME_MOMENT)

typedef struct {
    int property, item, slot;
} subject;

/* A bone is one subject, whichever of its properties change. */
static subject subject_of(const mr_clip_target *target)
{
    bool is_bone = mr_part_with(target->property) == MR_SKELETAL_PART;
    return (subject){is_bone ? MR_NONE : (int)target->property, target->item, target->slot};
}

bool mr_can_play_together(mr_arena *arena, const mr_clip *clips, int clip_count)
{
    size_t count = 0;
    for (int index = 0; index < clip_count; index++)
        count += (size_t)clips[index].channel_count;
    subject *subjects = MR_NEW(arena, subject, count), *next = subjects;
    mr_map movers = {0};
    bool can = subjects != NULL;
    for (int index = 0; can && index < clip_count; index++) {
        const mr_clip *clip = &clips[index];
        can = clip->channel_count > 0;
        for (int at = 0; can && at < clip->channel_count; at++, next++) {
            if (clip->channels[at].target.item == MR_NONE ||
                clip->channels[at].curve.segment_count == 0)
                continue;
            *next = subject_of(&clip->channels[at].target);
            int mover = mr_map_get(&movers, next, sizeof *next);
            can = mover == index ||
                  (mover == MR_NONE && mr_map_put(arena, &movers, next, sizeof *next, index));
        }
    }
    mr_map_release(arena, &movers);
    mr_release(arena, subjects);
    return can;
}

/* The time of its first key, leaving out values that never change. */
static float start_of(const mr_clip *clip)
{
    float start = clip->seconds;
    for (int at = 0; at < clip->channel_count; at++) {
        const mr_curve *curve = &clip->channels[at].curve;
        if (curve->segment_count && !mr_curve_is_constant(curve))
            start = fminf(start, curve->segments->times[0]);
    }
    start = fmaxf(start, clip->first_key);
    return clip->counts_frames || start >= clip->seconds ? 0 : start;
}

static void start_at(mr_arena *arena, mr_clip *clip, float start)
{
    mr_clip_channel *channels =
        start > 0 ? mr_copy(arena, clip->channels, (size_t)clip->channel_count, sizeof *channels)
                  : NULL;
    if (!channels)
        return;
    for (int at = 0; at < clip->channel_count; at++)
        if (channels[at].curve.segment_count && !mr_curve_is_constant(&channels[at].curve))
            channels[at].curve = mr_curve_from(arena, channels[at].curve, start);
    clip->channels = channels;
    clip->seconds -= start;
    clip->first_key = fmaxf(clip->first_key - start, 0);
}

/* So that equal times compare equal. */
static float in_milliseconds(float seconds)
{
    return roundf(seconds * 1000);
}

static float played_length(const mr_clip *clip)
{
    return in_milliseconds(clip->seconds - start_of(clip));
}

/* A clip that starts late has its place on the timeline, and so has any that is just as long: the
 * first of a row of letters that hop in turn. */
static void wait_for_the_rest(mr_arena *arena, mr_clip *clips, int count)
{
    float *lengths = MR_NEW(arena, float, count), longest = 0;
    mr_map late = {0};
    for (int at = 0; lengths && at < count; at++) {
        lengths[at] = played_length(&clips[at]);
        longest = fmaxf(longest, clips[at].seconds);
        if (start_of(&clips[at]) > LONGEST_FRAME)
            mr_map_put(arena, &late, &lengths[at], sizeof *lengths, at);
    }
    for (int at = 0; lengths && at < count; at++)
        if (!clips[at].counts_frames && mr_map_get(&late, &lengths[at], sizeof *lengths) != MR_NONE)
            clips[at].seconds = longest;
    mr_map_release(arena, &late);
    mr_release(arena, lengths);
}

void mr_time_loops(mr_arena *arena, mr_clip *clips, int count, bool together)
{
    float earliest = INFINITY;
    for (int at = 0; at < count; at++)
        if (!clips[at].counts_frames && played_length(&clips[at]) > 0)
            earliest = fminf(earliest, start_of(&clips[at]));
    float *ends = MR_NEW(arena, float, count);
    mr_map early_ends = {0};
    for (int at = 0; ends && at < count; at++) {
        ends[at] = in_milliseconds(clips[at].seconds);
        if (start_of(&clips[at]) == earliest)
            mr_map_put(arena, &early_ends, &ends[at], sizeof *ends, at);
    }
    /* A start at frame 1 beside one at frame 0 is no delay, unless the two end together. */
    for (int at = 0; ends && at < count; at++) {
        float own = start_of(&clips[at]);
        bool keeps_step = own - earliest > LONGEST_FRAME ||
                          mr_map_get(&early_ends, &ends[at], sizeof *ends) != MR_NONE;
        start_at(arena, &clips[at], together && keeps_step ? fminf(earliest, own) : own);
    }
    mr_map_release(arena, &early_ends);
    mr_release(arena, ends);
    if (together)
        wait_for_the_rest(arena, clips, count);
}

/* One lap of those channels in seconds; 0 if they play once. */
static float lap_of(const mr_clip *clip, mr_part_kind part)
{
    return !clip->counts_frames      ? clip->seconds
           : clip->parts[part].loops ? clip->parts[part].frames / MR_FRAMES_A_SECOND
                                     : 0;
}

/* How much longer a lap becomes for a whole number of them to fill that time. The console's own
 * curves may have a sample for each frame, so they keep their pace. */
static float stretch_of(const mr_clip *clip, float seconds)
{
    float laps = seconds / clip->seconds;
    return clip->counts_frames || !isfinite(laps) || laps == 0 ? 1 : laps / roundf(laps);
}

/* The fewest laps of the longest clip in which the others come nearest to whole laps too. */
static mr_joint_loop choose_length(const mr_clip *clips, int count)
{
    float longest = 0;
    for (int at = 0; at < count; at++)
        longest = fmaxf(longest, clips[at].seconds);
    mr_joint_loop best = {longest, INFINITY};
    for (int laps = 1; laps <= MOST_LAPS && best.stretch > 0; laps++) {
        mr_joint_loop next = {longest * (float)laps};
        if (laps > 1 && next.seconds > LONGEST_JOINED_SECONDS)
            break;
        for (int at = 0; at < count; at++)
            next.stretch = fmaxf(next.stretch, fabsf(stretch_of(&clips[at], next.seconds) - 1));
        next.stretch = next.stretch < MR_SAME_MOMENT ? 0 : next.stretch;
        best = next.stretch < best.stretch - MR_SAME_MOMENT || next.stretch == 0 ? next : best;
    }
    return best;
}

static void take_channels(mr_arena *arena, const mr_clip *clip, mr_clip *joined)
{
    float stretch = stretch_of(clip, joined->seconds),
          factor = stretch * mr_ticks_a_second(joined) / mr_ticks_a_second(clip);
    for (int at = 0; at < clip->channel_count; at++) {
        mr_clip_channel channel = clip->channels[at];
        mr_curve *curve = &channel.curve;
        if (curve->segment_count == 0)
            continue;
        if (factor != 1)
            *curve = mr_scaled_curve(arena, *curve, factor, 1);
        mr_part_kind part = mr_part_with(channel.target.property);
        if (joined->counts_frames)
            joined->parts[part] = (mr_clip_part){true, true, joined->seconds * MR_FRAMES_A_SECOND};
        /* The clip no longer starts it again, so the curve must. */
        float lap = lap_of(clip, part) * stretch;
        if (lap > 0 && lap < joined->seconds - MR_SAME_MOMENT && curve->after == MR_HOLD &&
            !mr_curve_is_constant(curve))
            *curve = (mr_curve){0,
                                lap * mr_ticks_a_second(joined),
                                curve->segments,
                                curve->segment_count,
                                MR_HOLD,
                                MR_REPEAT};
        mr_clip_channel *added = mr_add_channel(arena, joined, channel.target, *curve);
        if (added)
            *added = channel;
    }
}

mr_joint_loop mr_join_loops(mr_arena *arena, mr_clip *clips, int count)
{
    mr_joint_loop loop = choose_length(clips, count);
    mr_clip joined = {clips->name, loop.seconds};
    for (int at = 0; at < count; at++) {
        joined.counts_frames |= clips[at].counts_frames;
        joined.binds_by_name |= clips[at].binds_by_name;
    }
    for (int at = 0; at < count; at++)
        take_channels(arena, &clips[at], &joined);
    *clips = joined;
    return loop;
}
