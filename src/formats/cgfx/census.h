/* Finds which bytes of a CGFX belong to structures that we know, and which of them are pointers.
 * It reports no faults: whatever does not look as it should is left unknown. */
#ifndef MR_CGFX_CENSUS_H
#define MR_CGFX_CENSUS_H

#include "base/bytes.h"
#include "formats/cgfx/layout.h"

/* What a byte may be marked as. A piece is a structure, an array, a string or a blob. */
enum {
    MR_MARK_KNOWN = 1 << 0,
    MR_MARK_START = 1 << 1,   /* of a piece */
    MR_MARK_JOINED = 1 << 2,  /* it must stay straight after the byte before it */
    MR_MARK_POINTER = 1 << 3, /* the first byte of one */
    MR_MARK_TARGET = 1 << 4,  /* of a pointer */
    MR_MARK_SHARED = 1 << 5,  /* by two pieces */
    MR_MARK_TEXT = 1 << 6,
    MR_MARK_BLOB = 1 << 7,
    MR_MARK_MESH_ALIGNED = 1 << 8,
    MR_MARK_IMAG_ALIGNED = 1 << 9,
    MR_MARK_GEOMETRY = 1 << 10, /* vertices or indices */
    MR_FIRST_FREE_MARK = 1 << 11,
    /* The file states these pieces' lengths, whereas a structure may be longer than we know. */
    MR_MARKS_OF_DATA = MR_MARK_TEXT | MR_MARK_BLOB
};

typedef struct {
    mr_bytes file;
    uint16_t *marks; /* for each byte, and one more */
    size_t contents_end;
    size_t images; /* where the IMAG block is, or 0 */
    /* Pieces may overlap, so a small file could ask for endless work. At 0 the marks are wrong. */
    uint64_t work_left;
    /* What the structures below a model or an animation depend on. */
    bool has_old_members;
    float frames;
} mr_census;

/* The file must hold its table of contents. The marks are NULL if memory is short. */
mr_census mr_take_census(mr_arena *arena, mr_bytes file);
/* Adds the empty dictionaries that may follow the table of contents, and that nothing points at. */
void mr_mark_fillers(mr_census *census);

/* Where the pointer leads; 0 if it is null or leads outside. */
size_t mr_target_in(mr_bytes file, size_t field);
bool mr_magic_in(mr_bytes file, size_t at, const char magic[4]);
/* 0 if there is no whole dictionary there. */
size_t mr_size_of_dictionary_in(mr_bytes file, size_t at);

/* ---- For the markers, each of which marks one kind of structure and all that it owns ---- */

typedef void mr_marker(mr_census *census, size_t at);

/* False if the piece does not fit, or has been met before. */
bool mr_mark_piece(mr_census *census, size_t at, uint64_t size, unsigned marks);
/* In these, a NULL marker leaves the target alone: it is another's, or is not known. */
void mr_mark_pointer(mr_census *census, size_t field, mr_marker *marker);
void mr_mark_pointers(mr_census *census, size_t first, size_t count, mr_marker *marker);
void mr_mark_list(mr_census *census, size_t field, mr_marker *marker);
void mr_mark_dictionary(mr_census *census, size_t field, mr_marker *marker);
/* Of items that are `size` bytes each. Returns the first one's place, or 0. */
size_t mr_mark_array(mr_census *census, size_t field, size_t size, unsigned marks);

mr_marker mr_mark_text, mr_mark_datum;
/* A piece with the common header. */
bool mr_mark_object(mr_census *census, size_t at, size_t size);
mr_marker mr_mark_model, mr_mark_camera, mr_mark_light, mr_mark_environment;
mr_marker mr_mark_material, mr_mark_shader, mr_mark_texture, mr_mark_table_set, mr_mark_table_use,
    mr_mark_table_reference;
mr_marker mr_mark_group, mr_mark_animation;

#endif
