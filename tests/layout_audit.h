/* Takes a CGFX apart by the format's own tables. It shares no code and no offset with the library,
 * so it can judge what the library writes. */
#ifndef TESTS_LAYOUT_AUDIT_H
#define TESTS_LAYOUT_AUDIT_H

#include "support.h"

typedef struct {
    const char *bytes;
    size_t size;
    /* Each structure, array and blob has a path, such as "/models/lamp/shapes/0/box". Its content
     * is its bytes, with a text or a path in place of each pointer, and so does not depend on where
     * it lies. */
    json_t *contents, *places;
    size_t stray_bytes;         /* that nothing leads to, and are not zero */
    size_t misaligned;          /* meshes and texels */
    bool has_right_block_sizes; /* some tools get them wrong */
} cgfx_audit;

/* It asserts that pointers stay in the file, that dictionaries find their keys, and that bones are
 * linked as their indices say. */
cgfx_audit audit_cgfx(const char *path);

/* NULL if there is no such path. */
const char *find_in(const cgfx_audit *file, const char *path);
/* There must be. */
const char *piece_of(const cgfx_audit *file, const char *path);
size_t place_of(const cgfx_audit *file, const char *path);

/* The second file has all that the first has, and nothing else, but at paths that match one of the
 * patterns of *, ? and [0-9]. Spaces part those. It is laid out no worse, and has no more stray
 * bytes. */
void assert_changed_only(const cgfx_audit *before, const cgfx_audit *after, const char *patterns);
#define assert_floats(bytes, ...)                                                                  \
    ck_assert(                                                                                     \
        mr_same_bytes(bytes, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__})))

/* Whether SPICA gets past the table of contents. */
bool spica_survives(const char *file);

#endif
