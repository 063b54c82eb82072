/* Chooses 255 colours for many pictures at once. giflib's own quantizer keeps five bits a channel,
 * which bands, and sees one picture only, which flickers. */
#ifndef MR_IMAGE_PALETTE_H
#define MR_IMAGE_PALETTE_H

#include "image/image.h"

enum { MR_PALETTE_COLORS = 255, MR_TRANSPARENT_INDEX = 255 };

typedef struct mr_palette mr_palette;

mr_palette *mr_palette_new(mr_arena *arena);
void mr_palette_observe(mr_palette *palette, const marrow_image *image);
/* After observing. Returns MR_PALETTE_COLORS colours. */
const uint32_t *mr_palette_choose(mr_palette *palette);
/* After choosing, and on any thread. A pixel that is less than half covered is transparent. */
void mr_palette_map(mr_palette *palette, const uint32_t *pixels, int count, uint8_t *indices);

#endif
