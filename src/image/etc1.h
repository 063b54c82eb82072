/* ETC1 blocks of 4 x 4 texels, as 64-bit words. Texel (x, y) has the number 4x + y. */
#ifndef MR_IMAGE_ETC1_H
#define MR_IMAGE_ETC1_H

#include "base/cpu.h"

/* The small and the large step of each table. */
extern const int mr_etc1_modifiers[8][2];

/* `alpha` holds four bits a texel. Rows of the result are `stride` pixels apart. */
void mr_etc1_decode_block(uint64_t color, uint64_t alpha, uint32_t *corner, ptrdiff_t stride);

enum { MR_ETC1_BATCH = 16 };

/* Encodes the colours of a batch of blocks: texel n of block b is texels[n][b]. Every width gives
 * the same words. */
typedef void mr_etc1_encoder(uint32_t texels[16][MR_ETC1_BATCH], uint64_t words[MR_ETC1_BATCH]);

mr_etc1_encoder mr_etc1_encode_baseline, mr_etc1_encode_avx2, mr_etc1_encode_avx512;
mr_etc1_encoder *mr_etc1_encoder_for(mr_simd level);

#endif
