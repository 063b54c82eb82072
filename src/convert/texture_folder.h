/* A folder as an output, which takes a file's textures as PNGs. */
#ifndef MR_CONVERT_TEXTURE_FOLDER_H
#define MR_CONVERT_TEXTURE_FOLDER_H

#include "formats/export.h"

/* Writes each once. With `names_after_output`, the job is one of a batch of the context's expected
 * inputs, and leaves a texture to the first model among those that takes it from the same file. */
void mr_save_texture_folder(mr_export *job);

#endif
