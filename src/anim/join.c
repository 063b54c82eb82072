/* Makes one clip of several that play together. */
#include "anim/clips.h"
#include "anim/curves.h"

typedef struct {
    int property, item, slot;
} subject;

/* A bone is one subject, whichever of its properties change. */
static subject subject_of(const mr_clip_target *target)
{
    bool is_bone = mr_part_with(target->property) == MR_SKELETAL_PART;
    return (subject){is_bone ? MR_NONE : (int)target->property, target->item, target->slot};
}

static bool can_play_together(const marrow_model *model)
{
    size_t count = 0;
    for (int index = 0; index < model->clip_count; index++)
        count += (size_t)model->clips[index].channel_count;
    subject *subjects = MR_NEW(model->arena, subject, count), *next = subjects;
    mr_map movers = {0};
    bool can = subjects != NULL;
    for (int index = 0; can && index < model->clip_count; index++) {
        const mr_clip *clip = &model->clips[index];
        can = clip->channel_count > 0;
        for (int at = 0; can && at < clip->channel_count; at++, next++) {
            if (clip->channels[at].target.item == MR_NONE ||
                clip->channels[at].curve.segment_count == 0)
                continue;
            *next = subject_of(&clip->channels[at].target);
            int mover = mr_map_get(&movers, next, sizeof *next);
            can = mover == index || (mover == MR_NONE &&
                                     mr_map_put(model->arena, &movers, next, sizeof *next, index));
        }
    }
    mr_map_release(model->arena, &movers);
    mr_release(model->arena, subjects);
    return can;
}

static mr_clip_part part_of(const mr_clip *clip, mr_part_kind part)
{
    return clip->counts_frames ? clip->parts[part]
                               : (mr_clip_part){true, false, clip->seconds * MR_FRAMES_A_SECOND};
}

static void measure_parts(const mr_clip *clip, mr_clip *joined)
{
    for (int at = 0; at < clip->channel_count; at++) {
        mr_part_kind kind = mr_part_with(clip->channels[at].target.property);
        mr_clip_part own = part_of(clip, kind), *whole = &joined->parts[kind];
        *whole = (mr_clip_part){true, whole->loops || own.loops, MR_MAX(whole->frames, own.frames)};
    }
}

static void take_channels(mr_arena *arena, const mr_clip *clip, mr_clip *joined)
{
    for (int at = 0; at < clip->channel_count; at++) {
        mr_clip_channel channel = clip->channels[at];
        mr_curve *curve = &channel.curve;
        if (curve->segment_count == 0)
            continue;
        if (joined->counts_frames && !clip->counts_frames)
            *curve = mr_scaled_curve(arena, *curve, MR_FRAMES_A_SECOND, 1);
        /* Its part no longer starts it again, so the curve must. */
        mr_part_kind kind = mr_part_with(channel.target.property);
        mr_clip_part own = part_of(clip, kind);
        if (own.loops && own.frames < joined->parts[kind].frames && curve->after == MR_HOLD &&
            !mr_curve_is_constant(curve))
            *curve = (mr_curve){0,       own.frames, curve->segments, curve->segment_count,
                                MR_HOLD, MR_REPEAT};
        mr_clip_channel *added = mr_add_channel(arena, joined, channel.target, *curve);
        if (added)
            *added = channel;
    }
}

bool mr_join_clips(marrow_model *model)
{
    if (!can_play_together(model))
        return false;
    const mr_clip *end = model->clips + model->clip_count;
    mr_clip joined = {model->clips->name};
    for (const mr_clip *clip = model->clips; clip < end; clip++) {
        joined.seconds = MR_MAX(joined.seconds, clip->seconds);
        joined.counts_frames |= clip->counts_frames;
        joined.binds_by_name |= clip->binds_by_name;
    }
    for (const mr_clip *clip = model->clips; joined.counts_frames && clip < end; clip++)
        measure_parts(clip, &joined);
    for (const mr_clip *clip = model->clips; clip < end; clip++)
        take_channels(model->arena, clip, &joined);
    model->clips[0] = joined;
    model->clip_count = 1;
    return true;
}
