/* Curves in each of their stored forms. */
#include "formats/bch/layout_clips.h"
#include "formats/bch/reader.h"
#include "formats/binary/read_curves.h"

static mr_segment read_keys(mr_record record, const mr_bch_keys_layout *layout, float start)
{
    const size_t form = layout->form;
    const mr_interpolation interpolation = mr_one_of(
        record, form + MR_BCH_KEYS_INTERPOLATION, mr_u8(record, form + MR_BCH_KEYS_INTERPOLATION),
        MR_INTERPOLATION_COUNT, "interpolation");
    const int number =
        mr_one_of(record, form + MR_BCH_KEYS_FORMAT, mr_u8(record, form + MR_BCH_KEYS_FORMAT),
                  MR_BCH_CONSTANT_KEYS + 1, "key format");
    if (number == MR_BCH_CONSTANT_KEYS)
        return mr_segment_of(record.reader->model->arena, MR_STEP,
                             &(mr_key){0, mr_f32(record, layout->keys)}, 1);
    const uint16_t count = mr_u16(record, form + MR_BCH_KEYS_COUNT);
    if (count == 0)
        return (mr_segment){0};
    const mr_key_format *format = &mr_key_formats[number];
    const mr_records keys =
        mr_counted(mr_required(record, layout->keys, "key"), count, mr_size_of_key(format));
    return mr_read_keys(keys, format, mr_record_within(record, layout->scales, record.kind),
                        interpolation, start);
}

mr_curve mr_bch_read_curve(mr_record record, size_t field)
{
    const mr_record curve = mr_optional(record, field, "curve");
    if (!curve.kind)
        return (mr_curve){0};
    const mr_record segment = mr_optional(curve, MR_BCH_CURVE_BODY, "curve segment");
    record.reader->model->origin.has_old_curves |= segment.kind != NULL;
    if (segment.kind && mr_u32(curve, MR_BCH_CURVE_BODY + MR_BCH_ARRAY_COUNT) > 1)
        mr_record_unread(curve, MR_BCH_CURVE_BODY + MR_BCH_ARRAY_COUNT, "segments after its first");
    const mr_segment keys =
        segment.kind ? read_keys(segment, &mr_bch_old_keys, mr_f32(segment, MR_CURVE_START))
                     : read_keys(curve, &mr_bch_new_keys, 0);
    return mr_with_extent(curve, mr_curve_of(record.reader->model->arena, keys));
}

/* Its frames count from 0 and end where its count says, so its span matters only for repeating. */
static mr_curve with_frames(mr_record record, mr_curve curve, int count)
{
    curve = mr_with_extent(record, curve);
    if (curve.before == MR_HOLD && curve.after == MR_HOLD) {
        curve.start = 0;
        curve.end = (float)(count - 1);
    }
    return curve.segment_count ? curve : (mr_curve){0};
}

static bool can_count(mr_record record, int frames)
{
    if (frames - 1 > MR_MOST_FRAMES)
        mr_record_fault(record, MR_BCH_CURVE_BODY + MR_BCH_ARRAY_COUNT, "bch-value",
                        "is %d frames long, and the limit is 16,777,216", frames - 1);
    return mr_is_sound(record.reader);
}

mr_curve mr_bch_read_switches(mr_record record)
{
    const mr_bch_bits bits = mr_bch_read_bits(record, MR_BCH_CURVE_BODY);
    if (!can_count(record, bits.count))
        return (mr_curve){0};
    return with_frames(record,
                       mr_curve_of_switches(record.reader->model->arena, bits.bytes, bits.count, 0),
                       bits.count);
}

void mr_bch_read_samples(mr_record record, int components, mr_curve *curves)
{
    const mr_records samples =
        mr_array(record, MR_BCH_CURVE_BODY, sizeof(float) * (size_t)components, "baked sample");
    if (!can_count(record, samples.count))
        return;
    mr_read_samples(samples, components, 0, curves);
    for (int axis = 0; axis < components; axis++) {
        curves[axis] = with_frames(record, curves[axis], samples.count);
        /* Some tools write a last frame that is one too high. */
        curves[axis].end = fminf(curves[axis].end, (float)MR_MAX(samples.count - 1, 0));
    }
}
