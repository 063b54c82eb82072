/* Writing what the curves of CGFX and BCH have alike. Each is of one number. */
#ifndef MR_BINARY_WRITE_CURVES_H
#define MR_BINARY_WRITE_CURVES_H

#include "formats/binary/draft.h"
#include "formats/binary/layout_curves.h"

/* The number of the smallest format that holds the keys exactly. */
int mr_key_format_for(const mr_segment *segment);
/* The bytes that they take in that format. */
size_t mr_size_of_keys(const mr_segment *segment);
void mr_set_keys(mr_draft *out, size_t at, const mr_segment *segment);

/* The curve's span, and what it does outside. */
void mr_set_extent(mr_draft *out, size_t at, const mr_curve *curve);
void mr_set_inverse_span(mr_draft *out, size_t at, float start, float end);

/* A bit for each frame from `start` on, into bytes that are zero. */
void mr_set_switches(mr_draft *out, size_t at, const mr_curve *curve, float start, size_t frames);

#endif
