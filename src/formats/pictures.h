/* Picture files, as a model's only texture. */
#ifndef MR_FORMATS_PICTURES_H
#define MR_FORMATS_PICTURES_H

#include "formats/format.h"
#include "image/raster.h"

extern const mr_codec mr_picture_codec;

/* Says where a texture that was read differs from its file. */
void mr_report_picture_remarks(marrow_context *context, mr_place place, const char *texture,
                               const mr_picture_remarks *remarks);

void mr_png_save(mr_export *job);
void mr_jpeg_save(mr_export *job);

#endif
