/* The console's 14 texel formats, to and from RGBA. */
#ifndef MR_IMAGE_TEXELS_H
#define MR_IMAGE_TEXELS_H

#include "image/image.h"
#include "model/texture.h"

/* Decodes one level of one face. `top_row` is where the picture's top row goes, and each next row
 * lies `stride` pixels on; a negative stride turns it upside down. */
void mr_decode_level(const mr_texture *texture, int face, int level, uint32_t *top_row,
                     ptrdiff_t stride);

/* Fills a texture's texels from a picture of any size, for the size, levels and format that it has.
 * False if memory is short. */
bool mr_encode_texture(marrow_context *context, mr_arena *arena, const marrow_image *picture,
                       mr_texture *texture);

/* The same for a picture of the texture's size, and `psnr` gets the top level's, in which colour
 * counts by how much of it shows. If that is below `least_psnr`, it stops as soon as it knows, and
 * the texture gets no texels. A least of 0 accepts anything. */
bool mr_encode_if_good(marrow_context *context, mr_arena *arena, const marrow_image *picture,
                       mr_texture *texture, double least_psnr, double *psnr);

#endif
