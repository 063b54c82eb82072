/* ETC1 blocks of 4 x 4 texels, as 64-bit words. Texel (x, y) has the number 4x + y. */
#ifndef MR_IMAGE_ETC1_H
#define MR_IMAGE_ETC1_H

#include "base/common.h"

/* `alpha` holds four bits a texel. Rows of the result are `stride` pixels apart. */
void mr_etc1_decode_block(uint64_t color, uint64_t alpha, uint32_t *corner, ptrdiff_t stride);

#endif
