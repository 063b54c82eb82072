/* What the parts of the COLLADA writer share. */
#ifndef MR_DAE_WRITER_H
#define MR_DAE_WRITER_H

#include "base/printer.h"
#include "formats/exchange.h"

enum { MR_DAE_NUMBERS_A_LINE = 48 };

typedef struct {
    mr_export *job;
    const marrow_model *model;
    FILE *stream;
    mr_printer *printer;
    mr_exchange exchange;
} mr_dae_writer;

typedef struct {
    char text[48];
} mr_dae_id;

/* writer.c */
/* As an attribute, with '_' for whatever the schema forbids there. */
void mr_dae_print_name(const mr_dae_writer *self, const char *name);
/* If that changed it, the name as it was, in an <extra> that our reader knows. */
void mr_dae_print_original(const mr_dae_writer *self, const char *name);
void mr_dae_print_floats(const mr_dae_writer *self, const float *numbers, size_t count);
void mr_dae_end_source(const mr_dae_writer *self, const char *id, size_t count, int stride,
                       const char *parameters, const char *type);
mr_dae_id mr_dae_id_of(const char *kind, int index, const char *part);
void mr_dae_print_source(const mr_dae_writer *self, mr_dae_id id, const float *numbers,
                         size_t count, int stride, const char *parameters);
void mr_dae_print_matrix(const mr_dae_writer *self, mat4s matrix);

/* write_materials.c */
int mr_dae_uv_digit(const mr_pbr *pbr, int set);
void mr_dae_print_materials(const mr_dae_writer *self);

/* write_meshes.c */
int mr_dae_list_uv_sets(const mr_dae_writer *self, const mr_piece *piece, int sets[MR_UV_PLACES]);
void mr_dae_print_shapes(const mr_dae_writer *self);

/* write_clips.c */
void mr_dae_print_clips(const mr_dae_writer *self);

/* write_scene.c */
void mr_dae_print_scene(const mr_dae_writer *self);

#endif
