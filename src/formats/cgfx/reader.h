/* The parts of the CGFX reader. Each adds what it reads to the reader's model. */
#ifndef MR_CGFX_READER_H
#define MR_CGFX_READER_H

#include "formats/binary/parts.h"
#include "formats/cgfx/layout.h"
#include "formats/cgfx/record.h"
#include "io/input.h"

/* ---- container.c ---- */

/* Reads the file, and returns its DATA block. See mr_binary_open(). */
mr_record mr_cgfx_open(mr_binary *reader, mr_input *input);
mr_records mr_cgfx_contents(mr_record data, mr_cgfx_slot slot);

/* ---- read_*.c ---- */

/* `field` is the record's dictionary of user data. */
mr_extras mr_cgfx_read_extras(mr_record record, size_t field);
void mr_cgfx_read_model(mr_record record, const char *name);
/* `binds` has each bone's inverse bind matrix, or is NULL if the rest pose gives them. */
void mr_cgfx_read_shape(mr_record record, const mat4s *binds);
void mr_cgfx_read_material(mr_record record, const char *name);
void mr_cgfx_read_table_use(mr_record record, mr_lookup_input *input, mr_scale *scale);
void mr_cgfx_read_texture(mr_record record, const char *name);
void mr_cgfx_read_table_set(mr_record record, const char *name);
/* The tables must have been read. */
void mr_cgfx_read_lights(mr_record data);
void mr_cgfx_read_cameras(mr_record data);
void mr_cgfx_read_clips(mr_record data);
/* The number of the mesh whose visibility a member's path names, or MR_NONE. */
int mr_mesh_in_path(mr_arena *arena, const char *path);
/* The pointer at `field` leads to a curve of floats. */
mr_curve mr_cgfx_read_curve(mr_record record, size_t field);
mr_curve mr_cgfx_read_switches(mr_record record, size_t field);
/* A sample for each frame up to `length`, which gives a curve for each of its components. */
void mr_cgfx_read_samples(mr_record record, size_t field, float length, int components,
                          mr_curve *curves);

#endif
