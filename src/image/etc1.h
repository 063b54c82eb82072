/* ETC1 blocks of 4 x 4 texels, as 64-bit words. Texel (x, y) has the number 4x + y. */
#ifndef MR_IMAGE_ETC1_H
#define MR_IMAGE_ETC1_H

#include "base/cpu.h"

/* The small and the large step of each table. */
static const int mr_etc1_modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                            {18, 60}, {24, 80}, {33, 106}, {47, 183}};

/* `alpha` holds four bits a texel. Rows of the result are `stride` pixels apart. */
void mr_etc1_decode_block(uint64_t color, uint64_t alpha, uint32_t *corner, ptrdiff_t stride);

enum { MR_ETC1_BATCH = 16 };

typedef struct {
    const void *corners[MR_ETC1_BATCH]; /* the top left pixel of each block, even past the count */
    int count, stride;
    bool has_alpha;
    /* The results. An error sums the squared gaps of colour times alpha, and of alpha times 255. */
    uint64_t colors[MR_ETC1_BATCH], alphas[MR_ETC1_BATCH];
    uint32_t errors[MR_ETC1_BATCH];
} mr_etc1_batch;

/* Every width gives the same words. */
typedef void mr_etc1_encoder(mr_etc1_batch *batch);

mr_etc1_encoder mr_etc1_encode_baseline, mr_etc1_encode_avx2, mr_etc1_encode_avx512;
mr_etc1_encoder *mr_etc1_encoder_for(mr_simd level);

#endif
