/* PNG and JPEG files, as a model's only texture. */
#ifndef MR_FORMATS_PICTURES_H
#define MR_FORMATS_PICTURES_H

#include "formats/export.h"

bool mr_picture_recognise(const mr_input *input);
bool mr_picture_read(mr_input *input, marrow_model *model, const char *wanted);

void mr_png_folder_save(mr_export *job);
void mr_png_save(mr_export *job);
void mr_jpeg_save(mr_export *job);

#endif
