/* PNG and JPEG files, as a model's only texture. */
#ifndef MR_FORMATS_PICTURES_H
#define MR_FORMATS_PICTURES_H

#include "formats/format.h"

extern const mr_codec mr_picture_codec;

void mr_png_folder_save(mr_export *job);
void mr_png_save(mr_export *job);
void mr_jpeg_save(mr_export *job);

#endif
