/* What the console's compiled formats store alike. */
#ifndef MR_BINARY_LAYOUT_H
#define MR_BINARY_LAYOUT_H

#include "model/material.h"

/* Values that are made of floats. A matrix is three rows of four. */
enum { MR_VECTOR_SIZE = 0x0C, MR_FLOAT_COLOR_SIZE = 0x10, MR_MATRIX_SIZE = 0x30 };
enum {
    MR_TRANSFORM_SCALE = 0x00,
    MR_TRANSFORM_ROTATION = 0x0C,
    MR_TRANSFORM_TRANSLATION = 0x18,
    MR_TRANSFORM_SIZE = 0x24
};
enum {
    MR_ORIENTED_BOX_CENTER = 0x00,
    MR_ORIENTED_BOX_AXES = 0x0C,
    MR_ORIENTED_BOX_EDGES = 0x30,
    MR_ORIENTED_BOX_SIZE = 0x3C
};

/* The XML's word for the encoding of user data in UTF-16LE. */
#define MR_WIDE_ENCODING "Utf16LittleEndian"

/* A material's colours start with emission, and end with the constants. */
static inline mr_color_slot mr_stored_color(size_t position)
{
    return (mr_color_slot)((position + MR_COLOR_EMISSION) % MR_COLOR_COUNT);
}

/* How many bytes may be visited in following a file's pointers. Shapes may share their vertices, so
 * the least is what a large scene needs. */
static inline uint64_t mr_most_work(size_t file_size)
{
    return (uint64_t)file_size * 256 + (1 << 24);
}

#endif
