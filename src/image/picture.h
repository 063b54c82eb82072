/* Picture files of every kind, as textures. */
#ifndef MR_IMAGE_PICTURE_H
#define MR_IMAGE_PICTURE_H

#include "base/map.h"
#include "image/jpeg.h"
#include "image/raster.h"
#include "model/texture.h"

/* For messages. */
#define MR_PICTURE_KINDS "PNG, JPEG, TGA, BMP, DDS, GIF, PSD or WebP"

/* These need only the first bytes. */
bool mr_is_png(mr_bytes file);
bool mr_is_webp(mr_bytes file);
bool mr_is_picture(mr_bytes file);

/* NULL, or else why a file of this kind or variant is never read, however sound it is. */
const char *mr_refuse_picture(mr_bytes file);

/* Loads the library that the file needs, if it needs one, and reports a failure. */
bool mr_ready_decoder(marrow_context *context, mr_bytes file);

/* For a picture in its own right: a JPEG is turned as its EXIF data says. Fills the texture's size
 * and pixels, and its file if that may be passed on as it is; the bytes must outlive it. Returns
 * NULL, or else what is wrong with the file. If memory is short, the arena says so.
 * `remarks` may be NULL. */
const char *mr_texture_from_file(mr_arena *arena, mr_bytes file, mr_texture *texture,
                                 mr_picture_remarks *remarks);

/* The same for a glTF's image, which is never turned, and in steps, for several threads. A large
 * JPEG may have several bands; each must be decoded once, on any thread. The first is
 * NULL if memory is short. */
typedef struct mr_decoding mr_decoding;

mr_decoding *mr_begin_decoding(mr_arena *arena, mr_bytes file, mr_picture_use use, int *band_count);
void mr_decode_band(mr_decoding *whole, int band);
const char *mr_finish_decoding(mr_decoding *whole, mr_texture *texture,
                               mr_picture_remarks *remarks);

/* Releases the image's pixels, which came from the arena. False if memory is short. */
bool mr_texture_from_image(mr_arena *arena, marrow_image *image, mr_texture *texture);

/* Level 0, in new memory. Its pixels are NULL if memory is short. */
marrow_image mr_image_of_texture(mr_arena *arena, const mr_texture *texture);

/* The number that an equal image has in `numbers`, or else `next`, which this one then gets. */
int mr_number_picture(mr_arena *arena, mr_map *numbers, const marrow_image *image, int next);

#endif
