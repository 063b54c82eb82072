/* The console's compiled form: .cgfx, .bcmdl, .bcres, .bctex, .bcskla and their kin. */
#ifndef MR_CGFX_CGFX_H
#define MR_CGFX_CGFX_H

#include "formats/export.h"

/* Bare, packed with LZ11, or inside a CBMD banner. */
bool mr_cgfx_recognise(const mr_input *input);

/* Adds the file's content to an empty model, then the textures and tables that it names. Of its
 * models it takes only `wanted`, unless that is NULL. False if it could not be read to the end. */
bool mr_cgfx_read(mr_input *input, marrow_model *model, const char *wanted);

void mr_cgfx_save(mr_export *job);
/* The same within a banner's size. It fits the textures itself, to the room that the rest leaves.
 */
void mr_cgfx_save_banner(mr_export *job);
/* Writes the file that the model was read from, changed only by the model's patches. */
void mr_cgfx_save_patched(mr_export *job);
/* Writes the clips alone, as a .bcskla holds them. */
void mr_cgfx_write_clips(mr_export *job, FILE *stream);

#endif
