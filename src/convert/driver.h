/* What the driver offers to a conversion whose output holds others, as a banner does. */
#ifndef MR_CONVERT_DRIVER_H
#define MR_CONVERT_DRIVER_H

#include "convert/ready.h"

/* An order with no format yet. It reports any setting that is out of range. `conversion` may be
 * NULL. */
mr_order mr_order_of(marrow_context *context, const marrow_pose *pose,
                     const marrow_conversion *conversion);

/* Whether the bytes that the model was read from will do, once its edits are patched in. The
 * order's format and profile do not count. */
bool mr_origin_will_do(const mr_order *order);

/* Whether the order's settings and model suit its format. It reports why not. */
bool mr_suits_its_format(marrow_context *context, const mr_order *order, const char *path);

/* The whole output as a block of the arena, for a format without side files. Its bytes are NULL
 * after a failure. */
mr_bytes mr_convert_in_memory(marrow_context *context, mr_arena *arena, const mr_order *order);

/* The output for one slot of a banner, as a block of the arena. Its bytes are NULL after a failure.
 */
mr_bytes mr_convert_for_slot(marrow_context *context, mr_arena *arena, const mr_order *order,
                             const char *slot);

#endif
