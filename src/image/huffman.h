/* Deflate's prefix codes, from counts of their symbols. */
#ifndef MR_IMAGE_HUFFMAN_H
#define MR_IMAGE_HUFFMAN_H

#include "base/common.h"

/* Four codes and what is left of a byte fit in 64 bits. */
enum { MR_DEFLATE_SYMBOLS = 286, MR_LONGEST_CODE = 14 };

typedef struct {
    uint32_t counts[MR_DEFLATE_SYMBOLS];
    uint16_t bits[MR_DEFLATE_SYMBOLS]; /* the first in the lowest place */
    uint8_t lengths[MR_DEFLATE_SYMBOLS];
} mr_prefix_code;

/* From its counts. Each of the first `symbols` gets a code, even if it was never counted. */
void mr_make_prefix_code(mr_prefix_code *code, int symbols);

uint32_t mr_reversed_bits(uint32_t bits, int length);

#endif
