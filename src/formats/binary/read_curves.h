/* Reading what the animations of CGFX and BCH have alike. A curve is empty after a fault. */
#ifndef MR_BINARY_READ_CURVES_H
#define MR_BINARY_READ_CURVES_H

#include "formats/binary/layout_curves.h"
#include "formats/binary/record.h"

/* `scales` may be null, for keys that stand as they are. Keys that begin at frame 0 in a segment
 * that starts later count from that start. */
mr_segment mr_read_keys(mr_records keys, const mr_key_format *format, mr_record scales,
                        mr_interpolation interpolation, float start);

/* Gives the curve that record's span, and what it does outside. */
mr_curve mr_with_extent(mr_record record, mr_curve curve);

/* From a bit for each frame. */
mr_curve mr_curve_of_switches(mr_arena *arena, const uint8_t *bits, int count, float start);

/* From a sample for each frame, a curve for each of its floats. Four are a quaternion. */
void mr_read_samples(mr_records samples, int components, float start, mr_curve *curves);

/* A channel for each of the curves that is not empty. They are the components of one value. */
void mr_add_components(mr_arena *arena, mr_clip *clip, mr_clip_target target,
                       const mr_curve *curves, int count);

/* Animations of one name are parts of one clip, which `by_name` finds. This gives it the part, as
 * long as the float at the field says. NULL if memory is short. */
mr_clip *mr_begin_part(mr_record animation, size_t frames_field, mr_map *by_name, const char *name,
                       mr_part_kind part);

#endif
