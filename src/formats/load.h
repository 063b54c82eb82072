/* Reading a file of any kind, within a call that has begun. */
#ifndef MR_FORMATS_LOAD_H
#define MR_FORMATS_LOAD_H

#include "formats/format.h"

/* Reads the file at the model's path. Returns whether it was read to its end and the model checked,
 * with or without errors. */
bool mr_read_model(marrow_context *context, marrow_model *model, const char *wanted);

/* The same for an input that is open and unwrapped, and that this codec has recognised. */
bool mr_read_as(const mr_codec *codec, mr_input *input, marrow_model *model, const char *wanted);

/* A new model for the caller to free; NULL after any error. */
marrow_model *mr_load_model(marrow_context *context, const char *path, const char *wanted);

/* neighbours.c: looks in the nearby files of that codec for the textures and tables that the model
 * names and lacks, and in an archive for its clips. False after a fault in one that has any of the
 * former. */
bool mr_search_neighbours(marrow_context *context, marrow_model *model, const mr_codec *codec);

/* link.c: binds materials to their textures and tables, loading the files that they name, or
 * warns. */
void mr_link_materials(marrow_context *context, marrow_model *model);
/* Of the first texture that each bound clip switches to in vain. They came from that file. */
void mr_warn_of_clip_textures(marrow_context *context, const marrow_model *file,
                              const mr_clip *clips, int count);

#endif
