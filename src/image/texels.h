/* The console's 14 texel formats, to and from RGBA. */
#ifndef MR_IMAGE_TEXELS_H
#define MR_IMAGE_TEXELS_H

#include "image/image.h"
#include "model/texture.h"

/* Decodes one level of one face. `top_row` is where the picture's top row goes, and each next row
 * lies `stride` pixels on; a negative stride turns it upside down. */
void mr_decode_level(const mr_texture *texture, int face, int level, uint32_t *top_row,
                     ptrdiff_t stride);

/* Encodes an image whose sides are multiples of 8, in any format but the two ETC ones. */
void mr_encode_plain_texels(const marrow_image *image, mr_texel_format format, uint8_t *texels);

#endif
