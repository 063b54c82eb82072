#include "anim/members.h"

#include "anim/clips.h"
#include "pose/members.h"

enum { MOST_KEYS = 10 * 60 * MR_FRAMES_A_SECOND };

/* 0 if no curve drives the property, 1 if it is constant, and otherwise `most`. */
static int count_keys(const mr_clip_member *member, int first, int most)
{
    int count = 0;
    for (int at = first; at < first + 3; at++) {
        const mr_curve *curve = member->curves[at];
        if (curve)
            count = MR_MAX(count, mr_curve_is_constant(curve) ? 1 : most);
    }
    return count;
}

static float *baked_values(const marrow_model *model, const mr_clip *clip,
                           const mr_clip_member *member, const mr_track *track)
{
    float *values = MR_NEW(model->arena, float, mr_track_value_count(track));
    for (int key = 0; values && key < track->key_count; key++) {
        mr_local local = mr_local_from_member(
            model, member, mr_frame_of(&clip->parts[MR_SKELETAL_PART], track->times[key]));
        vec4s value = mr_track_value_of(&local, track->property);
        memcpy(values + (ptrdiff_t)key * track->components, value.raw,
               (size_t)track->components * sizeof(float));
    }
    return values;
}

/* Every frame, and every key of a bone's that lies between two. */
static float *baking_times(mr_arena *arena, const mr_clip *clip, int *count)
{
    mr_track keys = {.interpolation = MR_LINEAR};
    float *times = NULL;
    for (int at = 0; at < MR_MEMBER_CURVES * clip->member_count; at++) {
        const mr_clip_member *member = &clip->members[at / MR_MEMBER_CURVES];
        const mr_curve *curve =
            member->driven == MR_DRIVES_BONE ? member->curves[at % MR_MEMBER_CURVES] : NULL;
        for (int segment = 0; curve && segment < curve->segment_count; segment++) {
            for (int key = 0; key < curve->segments[segment].key_count; key++) {
                float frame = curve->segments[segment].keys[key].frame,
                      seconds = frame / MR_FRAMES_A_SECOND;
                if (frame != roundf(frame) && seconds < clip->seconds &&
                    MR_APPEND(arena, times, keys.key_count))
                    times[keys.key_count - 1] = seconds;
            }
        }
    }
    float rate = MR_MIN(MR_FRAMES_A_SECOND, MOST_KEYS / MR_MAX(clip->seconds, 1));
    for (int frame = 0;
         (float)frame / rate < clip->seconds && MR_APPEND(arena, times, keys.key_count); frame++)
        times[keys.key_count - 1] = (float)frame / rate;
    keys.times = times;
    return mr_sample_times(arena, &(mr_clip){"", clip->seconds, &keys, 1}, rate, count);
}

static void bake_clip(const marrow_model *model, mr_clip *clip)
{
    int key_count = 0, count = 0;
    float *times = baking_times(model->arena, clip, &key_count);
    mr_track *tracks = MR_NEW(model->arena, mr_track, 3 * (size_t)clip->member_count);
    if (!times || !tracks)
        return;
    for (int at = 0; at < 3 * clip->member_count; at++) {
        const mr_clip_member *member = &clip->members[at / 3];
        mr_property property = at % 3;
        mr_track track = {member->item,
                          property,
                          MR_LINEAR,
                          mr_components_of(property),
                          count_keys(member, mr_first_curve_of(property), key_count),
                          times};
        if (member->driven == MR_DRIVES_BONE && member->item != MR_NONE && track.key_count)
            track.values = baked_values(model, clip, member, &track);
        if (track.values)
            tracks[count++] = track;
    }
    *clip = (mr_clip){clip->name, clip->seconds, tracks, count};
}

void mr_bake_members(marrow_context *context, marrow_model *model)
{
    const mr_clip *lossy = NULL;
    for (mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (int at = 0; !lossy && at < clip->member_count; at++)
            if (clip->members[at].driven != MR_DRIVES_BONE)
                lossy = clip;
        if (clip->member_count)
            bake_clip(model, clip);
    }
    if (lossy)
        mr_warn(context, mr_model_place(model), "dropped-animation",
                "only the motion of bones is kept, and clip \"%s\" also changes materials or "
                "visibility; marrow render --animate shows all of it",
                lossy->name);
}

static const mr_curve *copy_curve(mr_arena *arena, mr_curve curve, float factor)
{
    curve.segments =
        mr_copy(arena, curve.segments, (size_t)curve.segment_count, sizeof(mr_segment));
    for (int at = 0; curve.segments && at < curve.segment_count; at++) {
        mr_segment *segment = &curve.segments[at];
        segment->keys = mr_copy(arena, segment->keys, (size_t)segment->key_count, sizeof(mr_key));
        for (int k = 0; segment->keys && k < segment->key_count; k++) {
            mr_key *key = &segment->keys[k];
            *key = (mr_key){key->frame, key->value * factor, key->in_slope * factor,
                            key->out_slope * factor};
        }
    }
    return mr_copy(arena, &curve, 1, sizeof curve);
}

void mr_copy_members(mr_arena *arena, mr_clip *clip, float factor)
{
    if (clip->member_count == 0)
        return;
    mr_clip_member *members =
        mr_copy(arena, clip->members, (size_t)clip->member_count, sizeof *members);
    for (int index = 0; members && index < clip->member_count; index++) {
        mr_clip_member *member = &members[index];
        member->owner = mr_copy_string(arena, member->owner);
        for (int at = 0; at < MR_MEMBER_CURVES; at++)
            if (member->curves[at])
                member->curves[at] =
                    copy_curve(arena, *member->curves[at], at >= MR_CURVE_TRANSLATION ? factor : 1);
        member->textures =
            mr_copy(arena, member->textures, (size_t)member->texture_count, sizeof(mr_reference));
        for (int at = 0; member->textures && at < member->texture_count; at++)
            member->textures[at].name = mr_copy_string(arena, member->textures[at].name);
    }
    if (mr_arena_state(arena) == MR_MEMORY_FINE)
        clip->members = members;
}
