#include "formats/binary/read_curves.h"

/* Takes the next field off the low end. */
static float take(uint64_t *bits, int width, bool is_signed)
{
    int64_t field = (int64_t)(*bits & ((1ULL << width) - 1));
    *bits >>= width;
    return (float)(is_signed && width && field >> (width - 1) ? field - (1LL << width) : field);
}

static mr_key read_key(mr_record record, const mr_key_format *format, bool has_slopes)
{
    const size_t size = mr_size_of_key(format);
    mr_key key = {0};
    if (format->frame == 32) {
        float *fields[] = {&key.frame, &key.value, &key.in_slope, &key.out_slope};
        for (size_t at = 0; at < (has_slopes ? size / 4 : 2); at++)
            *fields[at] = mr_f32(record, 4 * at);
    } else {
        uint64_t bits = 0;
        for (size_t at = 0; at < size; at++)
            bits |= (uint64_t)mr_u8(record, at) << 8 * at;
        key.frame = take(&bits, format->frame, false) * format->frame_unit;
        key.value = take(&bits, format->value, false);
        key.in_slope = take(&bits, format->in_slope, true) * format->slope_unit;
        key.out_slope = take(&bits, format->out_slope, true) * format->slope_unit;
    }
    if (!format->out_slope)
        key.out_slope = key.in_slope;
    return key;
}

/* Uses up the keys. */
static mr_segment pack_keys(mr_arena *arena, mr_interpolation interpolation, mr_key *keys,
                            int count)
{
    mr_segment segment = mr_segment_of(arena, interpolation, keys, keys ? count : 0);
    mr_release(arena, keys);
    return segment;
}

mr_segment mr_read_keys(mr_records keys, const mr_key_format *format, mr_record scales,
                        mr_interpolation interpolation, float start)
{
    mr_binary *reader = keys.slots.reader;
    const float scale = mr_f32(scales, MR_SCALES_VALUE), offset = mr_f32(scales, MR_SCALES_OFFSET),
                frame_scale = mr_f32(scales, MR_SCALES_FRAME);
    mr_key *read = MR_NEW(reader->model->arena, mr_key, keys.count);
    float origin = 0;
    MR_EACH(at, keys) {
        const mr_record record = mr_element_at(keys, at);
        mr_key *key = &read[at];
        *key = read_key(record, format, interpolation == MR_HERMITE);
        if (scales.kind) {
            key->frame *= frame_scale;
            key->value *= scale;
            key->value += offset;
        }
        /* Tools count a key's frame from the animation's start. One that lies before its own
         * segment can only count from that segment's. */
        origin = at == 0 && key->frame == 0 && start > 0 ? start : origin;
        key->frame += origin;
        if (!isfinite(key->frame) || !isfinite(key->value))
            mr_record_fault(record, 0, "bad-number", "has a number that is not finite");
        else if (at && key->frame < key[-1].frame)
            mr_record_fault(record, 0, reader->dialect->structure_code,
                            "is earlier than the one before it");
    }
    return pack_keys(reader->model->arena, interpolation, read, keys.count);
}

mr_curve mr_with_extent(mr_record record, mr_curve curve)
{
    curve.start = mr_f32(record, MR_CURVE_START);
    curve.end = mr_f32(record, MR_CURVE_END);
    curve.before = mr_one_of(record, MR_CURVE_BEFORE, mr_u8(record, MR_CURVE_BEFORE),
                             MR_BEYOND_COUNT, "repeat mode");
    curve.after = mr_one_of(record, MR_CURVE_AFTER, mr_u8(record, MR_CURVE_AFTER), MR_BEYOND_COUNT,
                            "repeat mode");
    return mr_is_sound(record.reader) ? curve : (mr_curve){0};
}

mr_curve mr_curve_of_switches(mr_arena *arena, const uint8_t *bits, int count, float start)
{
    mr_key *keys = NULL;
    int key_count = 0;
    for (int at = 0; bits && at < count; at++) {
        float value = (float)(bits[at / 8] >> at % 8 & 1);
        if ((!keys || value != keys[key_count - 1].value) && MR_APPEND(arena, keys, key_count))
            keys[key_count - 1] = (mr_key){start + (float)at, value};
    }
    return mr_curve_of(arena, pack_keys(arena, MR_STEP, keys, key_count));
}

void mr_read_samples(mr_records samples, int components, float start, mr_curve *curves)
{
    mr_arena *arena = samples.slots.reader->model->arena;
    const size_t count = (size_t)samples.count;
    float *times = MR_NEW(arena, float, count *(1 + (size_t)components));
    if (!times)
        return;
    float *values = times + count; /* all of one component, and then all of the next */
    for (size_t at = 0; at < count; at++) {
        times[at] = start + (float)at;
        float agreement = 0;
        for (size_t axis = 0; axis < (size_t)components; axis++) {
            float *value = &values[axis * count + at];
            *value = mr_f32(mr_element_at(samples, (int)at), 4 * axis);
            agreement += at ? *value * value[-1] : 0;
        }
        /* A quaternion and its negative are one rotation: keep to the shorter arc. */
        for (size_t axis = 0; components == 4 && agreement < 0 && axis < 4; axis++)
            values[axis * count + at] *= -1;
    }
    for (size_t axis = 0; axis < (size_t)components; axis++)
        curves[axis] = mr_curve_of(
            arena, (mr_segment){MR_LINEAR, 1, (int)count, times, values + axis * count});
}

void mr_add_components(mr_arena *arena, mr_clip *clip, mr_clip_target target,
                       const mr_curve *curves, int count)
{
    for (target.component = 0; target.component < count; target.component++)
        if (curves[target.component].segment_count)
            mr_add_channel(arena, clip, target, curves[target.component]);
}

mr_clip *mr_begin_part(mr_record animation, size_t frames_field, mr_map *by_name, const char *name,
                       mr_part_kind part)
{
    marrow_model *model = animation.reader->model;
    int index = mr_map_get_name(by_name, name);
    if (index == MR_NONE || model->clips[index].parts[part].is_present) {
        if (!MR_APPEND(model->arena, model->clips, model->clip_count))
            return NULL;
        index = model->clip_count - 1;
        model->clips[index] = (mr_clip){name, .counts_frames = true, .binds_by_name = true};
        mr_map_put_name(model->arena, by_name, name, index);
    }
    const float frames = mr_f32(animation, frames_field);
    if (frames < 0 || frames > MR_MOST_FRAMES)
        mr_record_fault(animation, frames_field, animation.reader->dialect->value_code,
                        "is %g frames long%s", frames,
                        frames < 0 ? "" : ", and the limit is 16,777,216");
    mr_clip *clip = &model->clips[index];
    clip->parts[part] = (mr_clip_part){true, false, frames};
    clip->seconds = MR_MAX(clip->seconds, frames / MR_FRAMES_A_SECOND);
    return clip;
}
