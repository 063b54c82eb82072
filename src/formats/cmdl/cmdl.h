/* The intermediate XML: .cmdl, .cmat, .ctex and .clts. */
#ifndef MR_CMDL_CMDL_H
#define MR_CMDL_CMDL_H

#include "formats/export.h"

bool mr_cmdl_recognise(const mr_input *input);

/* Adds the file's content to an empty model, then the textures and tables that it names. Of its
 * models it takes only `wanted`, unless that is NULL. False if it could not be read to the end. */
bool mr_cmdl_read(mr_input *input, marrow_model *model, const char *wanted);

/* Loads the textures and tables that the model's materials name and it lacks, or warns. */
void mr_link_materials(marrow_context *context, marrow_model *model);

/* A .cmdl or .cmat with its textures and tables beside it; or a file's only texture. */
void mr_cmdl_save(mr_export *job);
void mr_ctex_save(mr_export *job);

/* Each writes one whole document. The model must be within the format's limits. */
void mr_cmdl_write_models(FILE *stream, const marrow_model *model);
void mr_cmdl_write_texture(FILE *stream, const mr_texture *texture);
void mr_cmdl_write_table_set(FILE *stream, const mr_table_set *set);

#endif
