/* Checks a BCH against the rules for writing one. It shares no code and no offset with the library,
 * so it can judge what the library writes. */
#ifndef TESTS_BCH_AUDIT_H
#define TESTS_BCH_AUDIT_H

#include "support.h"

typedef struct {
    const char *bytes;
    size_t size;
    int version;
    size_t starts[6], sizes[6]; /* contents, strings, commands, data, extra data, relocations */
    size_t stray_bytes;         /* of strings, commands and data: nothing uses them, and not 0 */
    int mesh_count, texture_count, table_set_count, culled_meshes;
    /* Where the first of each lies; the last three are lists of commands. */
    size_t model, settings, material_list, submesh_list, texture_list;
} bch_audit;

/* For a file that is all ours. */
bch_audit audit_bch(const char *path);
/* For one that another tool may have begun, it leaves out the rules that those break. */
bch_audit audit_any_bch(const char *path);

/* The last value that a list gives the register; it must give one. */
uint32_t register_in(const bch_audit *file, size_t list, int number);
bool holds_bytes(const bch_audit *file, const void *bytes, size_t size);

#endif
