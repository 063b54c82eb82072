/* Sizes from a file, which a size_t of 32 bits may not hold. */
#ifndef MR_BASE_SIZES_H
#define MR_BASE_SIZES_H

#include "base/common.h"

/* For an allocation: a size that does not fit becomes one that no arena allows. */
static inline size_t mr_size_to_ask(uint64_t size)
{
    return (size_t)MR_MIN(size, SIZE_MAX);
}

#endif
