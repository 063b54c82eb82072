/* Curves in each of their stored forms. */
#include "formats/binary/read_curves.h"
#include "formats/cgfx/layout_clips.h"
#include "formats/cgfx/reader.h"

static mr_segment read_segment(mr_record record)
{
    uint32_t flags = mr_u32(record, MR_SEGMENT_FLAGS), count = mr_u32(record, MR_SEGMENT_KEY_COUNT);
    bool is_single = flags & MR_SEGMENT_HAS_ONE_VALUE;
    if (!is_single && count == 0)
        mr_record_fault(record, MR_SEGMENT_KEY_COUNT, "cgfx-structure", "has no keys");
    const mr_key_format *format = mr_key_format_in(flags);
    mr_records keys = mr_counted(mr_record_within(record, mr_first_key_of(format), "key"),
                                 is_single ? 0 : count, mr_size_of_key(format));
    mr_interpolation interpolation =
        mr_one_of(record, MR_SEGMENT_FLAGS, flags >> MR_INTERPOLATION_SHIFT & 7,
                  MR_INTERPOLATION_COUNT, "interpolation");
    float start = mr_f32(record, MR_SEGMENT_START);
    if (is_single)
        return mr_segment_of(record.reader->model->arena, interpolation,
                             &(mr_key){start, mr_f32(record, MR_SEGMENT_ONLY_VALUE)}, 1);
    mr_record scales =
        mr_record_within(record, MR_SEGMENT_SCALES, format->frame == 32 ? NULL : record.kind);
    return mr_read_keys(keys, format, scales, interpolation, start);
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
    return mr_with_extent(from, curve);
}

/* How many frames lie from the curve's first to `last`, or 0 after a fault. */
static uint32_t count_frames(mr_record record, float last)
{
    float span = MR_MAX(last - mr_f32(record, MR_CURVE_START), 0);
    if (span <= MR_MOST_FRAMES)
        return (uint32_t)span + 1;
    mr_record_fault(record, MR_CURVE_END, "cgfx-value",
                    "is %g frames long, and the limit is 16,777,216", span);
    return 0;
}

mr_curve mr_cgfx_read_switches(mr_record record, size_t field)
{
    mr_record from = mr_required(record, field, "visibility curve");
    /* Whether the last frame has a bit of its own is not known, so it holds the one before. */
    uint32_t frames = count_frames(from, mr_f32(from, MR_CURVE_END) - 1);
    const uint8_t *bits = mr_record_bytes(from, MR_CURVE_BODY, (frames + 7) / 8);
    return mr_with_extent(from, mr_curve_of_switches(record.reader->model->arena, bits, (int)frames,
                                                     mr_f32(from, MR_CURVE_START)));
}

void mr_cgfx_read_samples(mr_record record, size_t field, float length, int components,
                          mr_curve *curves)
{
    mr_record from = mr_required(record, field, "baked curve");
    float start = mr_f32(from, MR_CURVE_START), end = mr_f32(from, MR_CURVE_END);
    uint32_t count = mr_u32(from, MR_CURVE_FLAGS) & MR_CURVE_HAS_ONE_SAMPLE
                         ? 1
                         : count_frames(from, MR_MIN(end, length));
    /* A word of hints follows each sample, and only tells where the next one lies. */
    size_t size = 4 * ((size_t)components + (count > 1));
    mr_read_samples(mr_counted(mr_record_within(from, MR_CURVE_BODY, from.kind), count, size),
                    components, start, curves);
    for (int axis = 0; axis < components; axis++)
        curves[axis] = mr_with_extent(from, curves[axis]);
}
