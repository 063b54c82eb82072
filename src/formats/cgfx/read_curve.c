/* Curves in each of their stored forms. */
#include "formats/cgfx/layout_clips.h"
#include "formats/cgfx/reader.h"

/* Takes the next field off the low end. */
static float take(uint64_t *bits, int width, bool is_signed)
{
    int64_t field = (int64_t)(*bits & ((1ULL << width) - 1));
    *bits >>= width;
    return (float)(is_signed && width && field >> (width - 1) ? field - (1LL << width) : field);
}

static mr_key read_key(mr_record segment, mr_record record, const mr_key_format *format,
                       size_t size)
{
    mr_key key = {0};
    if (format->frame == 32) {
        float *fields[] = {&key.frame, &key.value, &key.in_slope, &key.out_slope};
        for (size_t at = 0; at < size / 4; at++)
            *fields[at] = mr_f32(record, 4 * at);
    } else {
        uint64_t bits = 0;
        for (size_t at = 0; at < size; at++)
            bits |= (uint64_t)mr_u8(record, at) << 8 * at;
        key.frame = take(&bits, format->frame, false) * format->frame_unit *
                    mr_f32(segment, MR_SEGMENT_FRAME_SCALE);
        key.value = take(&bits, format->value, false) * mr_f32(segment, MR_SEGMENT_VALUE_SCALE);
        key.value += mr_f32(segment, MR_SEGMENT_VALUE_OFFSET);
        key.in_slope = take(&bits, format->in_slope, true) * format->slope_unit;
        key.out_slope = take(&bits, format->out_slope, true) * format->slope_unit;
    }
    if (!format->out_slope)
        key.out_slope = key.in_slope;
    if (!isfinite(key.frame) || !isfinite(key.value))
        mr_record_fault(record, 0, "bad-number", "has a number that is not finite");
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

static mr_segment read_segment(mr_record record)
{
    uint32_t flags = mr_u32(record, MR_SEGMENT_FLAGS);
    bool is_single = flags & MR_SEGMENT_HAS_ONE_VALUE;
    const mr_key_format *format = mr_key_format_in(flags);
    size_t size = mr_size_of_key(format);
    mr_records stored = {mr_record_within(record, mr_first_key_of(format), "key"), 1, size};
    if (!is_single) {
        uint32_t count = mr_u32(record, MR_SEGMENT_KEY_COUNT);
        if (count == 0)
            mr_record_fault(record, MR_SEGMENT_KEY_COUNT, "cgfx-structure", "has no keys");
        stored.count = mr_record_bytes(stored.slots, 0, (uint64_t)count * size) ? (int)count : 0;
    }
    mr_interpolation interpolation =
        mr_one_of(record, MR_SEGMENT_FLAGS, flags >> MR_INTERPOLATION_SHIFT & 7,
                  MR_INTERPOLATION_COUNT, "interpolation");
    mr_key *keys = MR_NEW(record.reader->model->arena, mr_key, stored.count);
    float start = mr_f32(record, MR_SEGMENT_START);
    MR_EACH(at, stored) {
        keys[at] = is_single ? (mr_key){start, mr_f32(record, MR_SEGMENT_ONLY_VALUE)}
                             : read_key(record, mr_element_at(stored, at), format, size);
        if (at && keys[at].frame < keys[at - 1].frame)
            mr_record_fault(mr_element_at(stored, at), 0, "cgfx-structure",
                            "is earlier than the one before it");
    }
    /* Tools count a key's frame from the animation's start. One that lies before its own segment
     * can only count from that segment's. */
    bool is_relative = mr_is_sound(record.reader) && keys[0].frame == 0 && start > 0;
    for (int at = 0; is_relative && at < stored.count; at++)
        keys[at].frame += start;
    return pack_keys(record.reader->model->arena, interpolation, keys, stored.count);
}

/* Gives the curve that record's span, and what it does outside. It is empty after a fault. */
static mr_curve with_extent(mr_record record, mr_curve curve)
{
    curve.start = mr_f32(record, MR_CURVE_START);
    curve.end = mr_f32(record, MR_CURVE_END);
    curve.before = mr_one_of(record, MR_CURVE_BEFORE, mr_u8(record, MR_CURVE_BEFORE),
                             MR_BEYOND_COUNT, "repeat mode");
    curve.after = mr_one_of(record, MR_CURVE_AFTER, mr_u8(record, MR_CURVE_AFTER), MR_BEYOND_COUNT,
                            "repeat mode");
    return mr_is_sound(record.reader) ? curve : (mr_curve){0};
}

mr_curve mr_cgfx_read_curve(mr_record record, size_t field)
{
    mr_arena *arena = record.reader->model->arena;
    mr_record from = mr_required(record, field, "curve");
    if (mr_u32(from, MR_CURVE_FLAGS) & MR_CURVE_HAS_ONE_VALUE)
        return mr_constant_curve(arena, mr_f32(from, MR_CURVE_BODY));
    mr_records segments = mr_inline_array(from, MR_CURVE_BODY, sizeof(int32_t), "curve segment");
    mr_curve curve = {.segments = MR_NEW(arena, mr_segment, segments.count)};
    MR_EACH(at, segments)
        curve.segments[curve.segment_count++] = read_segment(mr_record_at(segments, at));
    return with_extent(from, curve);
}

/* How many frames lie from the curve's first to `last`, or 0 after a fault. */
static int count_frames(mr_record record, float last, int bits_each)
{
    float span = MR_MAX(last - mr_f32(record, MR_CURVE_START), 0);
    if (span > MR_MOST_FRAMES) {
        mr_record_fault(record, MR_CURVE_END, "cgfx-value",
                        "is %g frames long, and the limit is 16,777,216", span);
        return 0;
    }
    int frames = (int)span + 1;
    uint64_t size = ((uint64_t)frames * (uint64_t)bits_each + 7) / 8;
    return mr_record_bytes(record, MR_CURVE_BODY, size) ? frames : 0;
}

mr_curve mr_cgfx_read_switches(mr_record record, size_t field)
{
    mr_arena *arena = record.reader->model->arena;
    mr_record from = mr_required(record, field, "visibility curve");
    /* Whether the last frame has a bit of its own is not known, so it holds the one before. */
    int frames = count_frames(from, mr_f32(from, MR_CURVE_END) - 1, 1), count = 0;
    float start = mr_f32(from, MR_CURVE_START);
    mr_key *keys = NULL;
    for (int at = 0; at < frames && mr_is_sound(record.reader); at++) {
        float value = (float)(mr_u8(from, MR_CURVE_BODY + (size_t)at / 8) >> at % 8 & 1);
        if ((!keys || value != keys[count - 1].value) && MR_APPEND(arena, keys, count))
            keys[count - 1] = (mr_key){start + (float)at, value};
    }
    return with_extent(from, mr_curve_of(arena, pack_keys(arena, MR_STEP, keys, count)));
}

void mr_cgfx_read_samples(mr_record record, size_t field, float length, int components,
                          mr_curve *curves)
{
    mr_arena *arena = record.reader->model->arena;
    mr_record from = mr_required(record, field, "baked curve");
    size_t size = 4 * ((size_t)components + 1);
    float start = mr_f32(from, MR_CURVE_START), end = mr_f32(from, MR_CURVE_END);
    size_t count = mr_u32(from, MR_CURVE_FLAGS) & MR_CURVE_HAS_ONE_SAMPLE
                       ? 1
                       : (size_t)count_frames(from, MR_MIN(end, length), 8 * (int)size);
    float *times = MR_NEW(arena, float, count *(1 + (size_t)components));
    if (!times)
        return;
    float *values = times + count; /* all of one component, and then all of the next */
    for (size_t at = 0; at < count; at++) {
        times[at] = start + (float)at;
        float agreement = 0;
        for (size_t axis = 0; axis < (size_t)components; axis++) {
            float *value = &values[axis * count + at];
            *value = mr_f32(from, MR_CURVE_BODY + at * size + 4 * axis);
            agreement += at ? *value * value[-1] : 0;
        }
        /* A quaternion and its negative are one rotation: keep to the shorter arc. */
        for (size_t axis = 0; components == 4 && agreement < 0 && axis < 4; axis++)
            values[axis * count + at] *= -1;
    }
    for (size_t axis = 0; axis < (size_t)components; axis++)
        curves[axis] =
            with_extent(from, mr_curve_of(arena, (mr_segment){MR_LINEAR, 1, (int)count, times,
                                                              values + axis * count}));
}
