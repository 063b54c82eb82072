/* The few macros that every layer uses. Internal names begin with mr_. */
#ifndef MR_BASE_COMMON_H
#define MR_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "os/printf.h"

#define MR_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MR_CLAMP(value, low, high) MR_MIN(MR_MAX(value, low), high)
#define MR_PRINTF OS_PRINTF

/* An index that refers to nothing. */
#define MR_NONE (-1)

/* Colours are read and written as 32-bit words with red in the low byte. */
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Marrow needs a little-endian processor"
#endif

static inline int mr_divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/* For plain data without padding, where even 0 and -0 may count as different. */
static inline bool mr_same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static inline const char *mr_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
