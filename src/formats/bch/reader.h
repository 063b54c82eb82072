/* The parts of the BCH reader. Each adds what it reads to the reader's model.
 *
 * Pointers, strings, arrays and lists are read by formats/binary/record.h. Items carry their own
 * names, so a dictionary is read as a list, and a flat one as an array. */
#ifndef MR_BCH_READER_H
#define MR_BCH_READER_H

#include "formats/bch/layout.h"
#include "formats/binary/parts.h"
#include "formats/pica/ports.h"

/* ---- container.c ---- */

typedef struct {
    uint32_t at; /* in the file */
    int number;  /* of its kind */
} mr_bch_pointer;

typedef struct {
    mr_binary binary; /* first, so that a record leads back here */
    int version;
    int numbering; /* the version whose numbers its kinds have: its own, unless that is disputed */
    bool has_culling_array, has_commands_again; /* for mr_bch_model_field() and the like */
    struct {
        uint32_t at, size;
    } sections[MR_BCH_SECTION_COUNT];
    mr_bch_pointer *pointers; /* in the order of their places, each once */
    int pointer_count;
    mr_bch_pointer *targets; /* where they lead, in order; made when needed */
    int target_count;
} mr_bch;

extern const mr_dialect mr_bch_dialect;

static inline mr_bch *mr_bch_of(mr_record record)
{
    return (mr_bch *)record.reader;
}

/* Reads the header and the relocations of the binary's file, and returns the root of the contents.
 * The rest of the reader must be zeroed. */
mr_record mr_bch_open(mr_bch *reader);
/* Releases the pointers. */
void mr_bch_close(mr_bch *reader);
/* One of the root's dictionaries, for mr_record_at(). */
mr_records mr_bch_contents(mr_record root, mr_bch_slot slot);
/* What the word at the field leads to, by its relocation entry. */
mr_bch_kind mr_bch_kind_at(mr_record record, size_t field);
/* The bytes from where the field points until the next pointer's target, or the section's end. */
size_t mr_bch_room_at(mr_record record, size_t field);

/* ---- versions.c ---- */

/* The last step of opening: it sets the numbering, and which fields the structures have. */
void mr_bch_settle_disputes(mr_record root);

/* ---- record.c ---- */

/* Of a byte. */
static inline int mr_bch_choice(mr_record record, size_t field, int count, const char *what)
{
    return mr_one_of(record, field, mr_u8(record, field), count, what);
}

/* A field that has no effect may hold anything, and what would be a fault there is read as 0. */
int mr_bch_choice_if(bool matters, mr_record record, size_t field, int count, const char *what);
float mr_bch_number_if(bool matters, mr_record record, size_t field);
/* Whether that many floats are. */
bool mr_bch_are_finite(mr_record record, size_t field, size_t count);

typedef struct {
    const uint8_t *bytes;
    int count;
} mr_bch_bits;

mr_bch_bits mr_bch_read_bits(mr_record record, size_t field);

static inline bool mr_bch_bit(mr_bch_bits bits, int index)
{
    return bits.bytes[index / 8] >> index % 8 & 1;
}

/* The key of an item in a name tree; empty if the tree is null. */
const char *mr_bch_key_at(mr_record tree, int index);

/* What the pointer at the field leads to, which must lie within its section. NULL after a fault. */
const uint8_t *mr_bch_bulk(mr_record record, size_t field, uint64_t size, const char *kind);

/* A list of commands, and what it leaves in the GPU. */
typedef struct {
    mr_record list;
    mr_pica_state state;
} mr_bch_commands;

/* Runs the list that the field counts and points to. */
void mr_bch_run(mr_record record, size_t field, const char *kind, mr_bch_commands *commands);
/* Warns if the list writes a register that is not from `first` up to before `end`. */
void mr_bch_expect_only(const mr_bch_commands *commands, int first, int end);
/* The last value written to a register, which may be a pointer. It is null if there was none. */
mr_record mr_bch_register(const mr_bch_commands *commands, int number);
bool mr_bch_is_address(const mr_bch_commands *commands, int number);
/* The register's value again, and it is a fault unless that is a pointer. */
mr_record mr_bch_address(const mr_bch_commands *commands, int number, const char *kind);
/* Reports a decoder's fault, if there is one, at that value. */
void mr_bch_report(const mr_bch_commands *commands, mr_pica_fault fault);

/* ---- read_*.c ---- */

/* `field` is the record's pointer to metadata, which becomes its user data. */
mr_extras mr_bch_read_extras(mr_record record, size_t field);
/* The same, and it takes the box of a mesh from among them. */
mr_extras mr_bch_read_mesh_extras(mr_record record, size_t field, mr_oriented_box *box);
/* Of its models it takes only `wanted`, unless that is NULL. */
void mr_bch_read_contents(mr_record root, const char *wanted);
void mr_bch_read_model(mr_record record, const char *name);
void mr_bch_read_material(mr_record record, const char *name);
bool mr_bch_is_silhouette(mr_record mesh);
bool mr_bch_has_vertices(mr_record mesh);
/* `culling` is the mesh's culling data, which may be null. `binds` has each bone's inverse bind
 * matrix, or is NULL if the rest pose gives them. */
void mr_bch_read_shape(mr_record mesh, mr_record culling, const mat4s *binds);
void mr_bch_read_texture(mr_record record, const char *name);
void mr_bch_read_table_set(mr_record record, const char *name);

void mr_bch_read_lights(mr_record root);
/* Those, and the cameras, fog and scenes. The light sets are filled once the tables are linked. */
void mr_bch_read_staging(mr_record root);
/* It comes last, so all that a clip can name has been read. */
void mr_bch_read_clips(mr_record root);
/* A curve is empty if it is null or has no keys, and after a fault. */
mr_curve mr_bch_read_curve(mr_record record, size_t field);
/* The record is the curve itself. */
mr_curve mr_bch_read_switches(mr_record record);
void mr_bch_read_samples(mr_record record, int components, mr_curve *curves);

#endif
