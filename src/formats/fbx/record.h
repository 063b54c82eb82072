/* An FBX file's tree of records, which is the same in both encodings. Values stay in the file's
 * bytes until they are asked for, so those that nothing needs cost nothing. */
#ifndef MR_FBX_RECORD_H
#define MR_FBX_RECORD_H

#include "formats/import/import.h"

typedef struct mr_fbx_record {
    mr_bytes name, values;
    mr_location location;
    struct mr_fbx_record *first_child, *next;
} mr_fbx_record;

typedef struct {
    mr_import *import;
    mr_bytes bytes; /* with a NUL after them */
    bool is_binary, is_big_endian;
    int version;
    mr_fbx_record root;
    mr_fbx_record *spare; /* records are allocated many at a time */
    int spare_count;
} mr_fbx_file;

enum { MR_FBX_DEEPEST = 64 };

/* parse_binary.c and parse_text.c. Each sets the version, if the file's first bytes tell it. */
bool mr_fbx_parse_binary(mr_fbx_file *file);
bool mr_fbx_parse_text(mr_fbx_file *file);

/* Zeroed; NULL if memory is short. */
mr_fbx_record *mr_fbx_new_record(mr_fbx_file *file);

/* The error `bad-fbx`, which ends in advice of its own. Returns false. */
bool mr_fbx_fault(const mr_fbx_file *file, mr_location location, const char *format, ...)
    MR_PRINTF(3, 4);

static inline bool mr_fbx_says(mr_bytes text, const char *word)
{
    return text.size == strlen(word) && (!text.size || memcmp(text.bytes, word, text.size) == 0);
}

bool mr_fbx_says_in_any_case(mr_bytes text, const char *word);

/* Every call here takes NULL for a record that is absent. */

/* The first of that name, among the children or from `record` on; or NULL. */
const mr_fbx_record *mr_fbx_child(const mr_fbx_record *parent, const char *name);
const mr_fbx_record *mr_fbx_from(const mr_fbx_record *record, const char *name);

#define MR_FBX_EACH(child, parent, name)                                                           \
    for (const mr_fbx_record *child = mr_fbx_child(parent, name); child;                           \
         (child) = mr_fbx_from((child)->next, name))

typedef enum { MR_FBX_END, MR_FBX_NUMBER, MR_FBX_TEXT, MR_FBX_ARRAY, MR_FBX_BROKEN } mr_fbx_kind;

typedef struct {
    mr_fbx_kind kind;
    double number; /* a letter is its code */
    int64_t whole; /* the same, exactly, if it was written as a whole number */
    mr_bytes text; /* of a string; or a binary array, from its type letter on */
} mr_fbx_value;

/* Takes the first value off the front of a record's values. */
mr_fbx_value mr_fbx_take(const mr_fbx_file *file, mr_bytes *values);
mr_fbx_value mr_fbx_take_binary(const mr_fbx_file *file, mr_bytes *values);
mr_fbx_value mr_fbx_take_text(mr_bytes *values);

/* A record's first value. */
double mr_fbx_number(const mr_fbx_file *file, const mr_fbx_record *record, double otherwise);
mr_bytes mr_fbx_text(const mr_fbx_file *file, const mr_fbx_record *record);

/* A string for the model, without the text encoding's escapes. Never NULL. */
const char *mr_fbx_string(const mr_fbx_file *file, mr_bytes text);

/* ---- arrays.c ---- */

/* All of a record's numbers, in scratch memory, whether they are one array or many values. There
 * are none after a fault, which is reported. What is not finite becomes 0, with a warning. */
typedef struct {
    union {
        float *floats;
        double *doubles;
        int32_t *integers;
        uint32_t *indices; /* the same integers, with the negative ones past any table */
        void *block;
    };
    uint32_t count;
} mr_fbx_array;

/* Bits are those of a float, or of an integer that stands for them. */
typedef enum { MR_FBX_FLOATS, MR_FBX_DOUBLES, MR_FBX_INTEGERS, MR_FBX_BITS } mr_fbx_element;

mr_fbx_array mr_fbx_read_array(const mr_fbx_file *file, const mr_fbx_record *record,
                               mr_fbx_element element);

/* Of 1 to 8 bytes, in the file's order. */
static inline uint64_t mr_fbx_unsigned(const mr_fbx_file *file, const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return file->is_big_endian ? __builtin_bswap64(value) >> (64 - 8 * size) : value;
}

/* The bytes in a number or an array's element with that type letter; 0 if there is no such type. */
size_t mr_fbx_size_of(char type);
mr_fbx_value mr_fbx_decode(const mr_fbx_file *file, char type, const uint8_t *bytes);

#endif
