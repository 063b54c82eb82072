#include "formats/binary/write_curves.h"

int mr_key_format_for(const mr_segment *segment)
{
    if (segment->interpolation != MR_HERMITE)
        return MR_KEYS_STEP_LINEAR_64;
    for (int index = 0; index < segment->key_count; index++) {
        const mr_key key = mr_key_of(segment, index, 0);
        if (key.in_slope != key.out_slope)
            return MR_KEYS_HERMITE_128;
    }
    return MR_KEYS_UNIFIED_HERMITE_96;
}

size_t mr_size_of_keys(const mr_segment *segment)
{
    return (size_t)segment->key_count * mr_size_of_key(&mr_key_formats[mr_key_format_for(segment)]);
}

void mr_set_keys(mr_draft *out, size_t at, const mr_segment *segment)
{
    const size_t size = mr_size_of_key(&mr_key_formats[mr_key_format_for(segment)]);
    for (int index = 0; index < segment->key_count; index++, at += size) {
        const mr_key key = mr_key_of(segment, index, 0);
        mr_set_floats(out, at, &key, size);
    }
}

void mr_set_extent(mr_draft *out, size_t at, const mr_curve *curve)
{
    mr_set_float(out, at + MR_CURVE_START, curve->start);
    mr_set_float(out, at + MR_CURVE_END, curve->end);
    mr_set_byte(out, at + MR_CURVE_BEFORE, (uint8_t)curve->before);
    mr_set_byte(out, at + MR_CURVE_AFTER, (uint8_t)curve->after);
}

void mr_set_inverse_span(mr_draft *out, size_t at, float start, float end)
{
    mr_set_float(out, at, end - start > 1e-6F ? 1 / (end - start) : 0);
}

void mr_set_switches(mr_draft *out, size_t at, const mr_curve *curve, float start, size_t frames)
{
    for (size_t frame = 0; frame < frames && at + frame / 8 < out->size; frame++)
        out->bytes[at + frame / 8] |=
            (uint8_t)((mr_curve_value(curve, start + (float)frame) != 0) << frame % 8);
}
