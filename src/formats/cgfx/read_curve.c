/* Curves in each of their stored forms. */
#include "formats/cgfx/reader.h"

/* The bits of each field, from the lowest up. 32 is a float. */
typedef struct {
    int frame, value, in_slope, out_slope;
    float frame_unit, slope_unit;
} key_format;

static const key_format key_formats[8] = {
    {32, 32, 32, 32, 1, 1},
    {12, 20, 16, 16, 1, 1.0F / 256},
    {8, 16, 12, 12, 1, 1.0F / 32},
    {32, 32, 32, 0, 1, 1},
    {16, 16, 16, 0, 1.0F / 32, 1.0F / 256},
    {8, 12, 12, 0, 1, 1.0F / 32},
    {32, 32, 0, 0, 1, 1},
    {12, 20, 0, 0, 1, 1},
};

/* Takes the next field off the low end. */
static float take(uint64_t *bits, int width, bool is_signed)
{
    int64_t field = (int64_t)(*bits & ((1ULL << width) - 1));
    *bits >>= width;
    return (float)(is_signed && width && field >> (width - 1) ? field - (1LL << width) : field);
}

static mr_key read_key(mr_record segment, mr_record record, const key_format *format, size_t size)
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
        key.frame = take(&bits, format->frame, false) * format->frame_unit * mr_f32(segment, 0x1C);
        key.value = take(&bits, format->value, false) * mr_f32(segment, 0x14);
        key.value += mr_f32(segment, 0x18);
        key.in_slope = take(&bits, format->in_slope, true) * format->slope_unit;
        key.out_slope = take(&bits, format->out_slope, true) * format->slope_unit;
    }
    if (!format->out_slope)
        key.out_slope = key.in_slope;
    if (!isfinite(key.frame) || !isfinite(key.value))
        mr_record_fault(record, 0, "bad-number", "has a number that is not finite");
    return key;
}

static mr_segment read_segment(mr_record record)
{
    uint32_t flags = mr_u32(record, 8);
    bool is_single = flags & 1;
    const key_format *format = &key_formats[flags >> 5 & 7];
    size_t size =
        (size_t)(format->frame + format->value + format->in_slope + format->out_slope) / 8;
    mr_records keys = {mr_record_within(record, format->frame == 32 ? 0x14 : 0x20, "key"), 1, size};
    if (!is_single) {
        uint32_t count = mr_u32(record, 0xC);
        if (count == 0)
            mr_record_fault(record, 0xC, "cgfx-structure", "has no keys");
        keys.count = mr_record_bytes(keys.slots, 0, (uint64_t)count * size) ? (int)count : 0;
    }
    mr_segment segment = {
        mr_one_of(record, 8, flags >> 2 & 7, MR_INTERPOLATION_COUNT, "interpolation"),
        MR_NEW(record.reader->model->arena, mr_key, keys.count), keys.count};
    MR_EACH(at, keys) {
        segment.keys[at] = is_single ? (mr_key){mr_f32(record, 0), mr_f32(record, 0xC)}
                                     : read_key(record, mr_element_at(keys, at), format, size);
        if (at && segment.keys[at].frame < segment.keys[at - 1].frame)
            mr_record_fault(mr_element_at(keys, at), 0, "cgfx-structure",
                            "is earlier than the one before it");
    }
    /* Tools count a key's frame from the animation's start. One that lies before its own segment
     * can only count from that segment's. */
    float start = mr_f32(record, 0);
    bool is_relative = mr_cgfx_is_sound(record.reader) && segment.keys[0].frame == 0 && start > 0;
    for (int at = 0; is_relative && at < keys.count; at++)
        segment.keys[at].frame += start;
    return segment;
}

static void read_extent(mr_record record, mr_curve *curve)
{
    curve->start = mr_f32(record, 0);
    curve->end = mr_f32(record, 4);
    curve->before = mr_one_of(record, 8, mr_u8(record, 8), MR_BEYOND_COUNT, "repeat mode");
    curve->after = mr_one_of(record, 9, mr_u8(record, 9), MR_BEYOND_COUNT, "repeat mode");
}

const mr_curve *mr_cgfx_read_curve(mr_record record, size_t field)
{
    mr_record from = mr_required(record, field, "curve");
    if (mr_u32(from, 0xC) & 2)
        return mr_constant_curve(record.reader->model->arena, mr_f32(from, 0x10));
    mr_arena *arena = record.reader->model->arena;
    mr_records segments = mr_inline_array(from, 0x10, sizeof(int32_t), "curve segment");
    mr_curve curve = {.segments = MR_NEW(arena, mr_segment, segments.count)};
    read_extent(from, &curve);
    MR_EACH(at, segments)
        curve.segments[curve.segment_count++] = read_segment(mr_record_at(segments, at));
    return segments.count ? mr_copy(arena, &curve, 1, sizeof curve) : NULL;
}

/* How many frames lie from the curve's first to `last`, or 0 if the file has no room for them. */
static int count_frames(mr_record record, float last, int bits_each)
{
    float frames = MR_CLAMP(last - mr_f32(record, 0), 0, 1e9F) + 1;
    uint64_t size = ((uint64_t)frames * (uint64_t)bits_each + 7) / 8;
    return mr_record_bytes(record, 0x10, size) ? (int)frames : 0;
}

const mr_curve *mr_cgfx_read_switches(mr_record record, size_t field)
{
    mr_record from = mr_required(record, field, "visibility curve");
    /* Whether the last frame has a bit of its own is not known, so it holds the one before. */
    int frames = count_frames(from, mr_f32(from, 4) - 1, 1), count = 0;
    mr_curve *curve = mr_new_curve(record.reader->model->arena, MR_STEP, 1);
    if (!curve)
        return NULL;
    read_extent(from, curve);
    mr_key **keys = &curve->segments->keys;
    for (int at = 0; at < frames && mr_cgfx_is_sound(record.reader); at++) {
        float value = (float)(mr_u8(from, 0x10 + (size_t)at / 8) >> at % 8 & 1);
        if ((at == 0 || value != (*keys)[count - 1].value) &&
            MR_RESERVE(record.reader->model->arena, *keys, (size_t)count + 1))
            (*keys)[count++] = (mr_key){curve->start + (float)at, value};
    }
    curve->segments->key_count = count;
    return curve;
}

void mr_cgfx_read_samples(mr_record record, size_t field, float length, int components,
                          const mr_curve **curves)
{
    mr_record from = mr_required(record, field, "baked curve");
    size_t size = 4 * ((size_t)components + 1);
    float end = mr_f32(from, 4);
    int count = mr_u32(from, 0xC) & 1 ? 1 : count_frames(from, MR_MIN(end, length), 8 * (int)size);
    mr_key *keys[4] = {0};
    for (int axis = 0; axis < components; axis++) {
        mr_curve *curve = mr_new_curve(record.reader->model->arena, MR_LINEAR, count);
        if (!curve)
            return;
        read_extent(from, curve);
        keys[axis] = curve->segments->keys;
        curves[axis] = curve;
    }
    for (int at = 0; at < count; at++) {
        float agreement = 0;
        for (int axis = 0; axis < components; axis++) {
            keys[axis][at] = (mr_key){curves[0]->start + (float)at,
                                      mr_f32(from, 0x10 + (size_t)at * size + 4 * (size_t)axis)};
            agreement += at ? keys[axis][at].value * keys[axis][at - 1].value : 0;
        }
        /* A quaternion and its negative are one rotation: keep to the shorter arc. */
        for (int axis = 0; components == 4 && agreement < 0 && axis < components; axis++)
            keys[axis][at].value *= -1;
    }
}
