/* The intermediate XML: .cmdl, .cmat, .ctex and .clts. */
#ifndef MR_CMDL_CMDL_H
#define MR_CMDL_CMDL_H

#include "base/printer.h"
#include "formats/format.h"

extern const mr_codec mr_cmdl_codec;

/* The first two write their textures and tables beside them. */
void mr_cmdl_save(mr_export *job);
void mr_cmat_save(mr_export *job);
void mr_ctex_save(mr_export *job);
void mr_clts_save(mr_export *job);

void mr_fit_names_to_xml(mr_export *job);
bool mr_cmdl_lists_side_file(mr_arena *arena, mr_bytes file, const char *name);

/* Each writes one whole document. The model must be within the format's limits. */
void mr_cmdl_write_models(mr_printer printer, const marrow_model *model);
void mr_cmdl_write_texture(FILE *stream, const mr_texture *texture);
void mr_cmdl_write_table_sets(FILE *stream, const mr_table_set *sets, int count);

#endif
