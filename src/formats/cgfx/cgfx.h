/* The console's compiled form: .cgfx, .bcmdl, .bcres, .bctex, .bcskla and their kin. */
#ifndef MR_CGFX_CGFX_H
#define MR_CGFX_CGFX_H

#include "formats/format.h"

extern const mr_codec mr_cgfx_codec;

void mr_cgfx_save(mr_export *job);
/* Writes the clips alone, as a .bcskla holds them. It needs no preparing. */
void mr_cgfx_save_clips(mr_export *job);

/* The codec's calls. */
unsigned mr_cgfx_probe(mr_input *input);
bool mr_cgfx_read(mr_input *input, marrow_model *model, const char *wanted);
bool mr_cgfx_read_neighbour(mr_input *input, marrow_model *model, mr_wants *wants);
void mr_cgfx_prepare(mr_export *job);
mr_file_sizes mr_cgfx_measure(mr_export *job);
void mr_cgfx_patch(mr_export *job);

#endif
