/* Where an encoder's bytes go, piece by piece. */
#ifndef MR_IMAGE_SINK_H
#define MR_IMAGE_SINK_H

#include "base/common.h"

typedef void mr_byte_sink(void *user, const uint8_t *bytes, size_t size);

#endif
