/* Decoders and parsers that share nothing with the library's, to check what it writes. They follow
 * the formats' descriptions literally, and assert all that those promise. */
#ifndef TESTS_PLAIN_READERS_H
#define TESTS_PLAIN_READERS_H

#include "menu_files.h"

uint32_t number_at(mr_bytes file, size_t offset, size_t size, bool is_big_endian);

typedef struct {
    mr_bytes content;
    size_t lead;    /* the most by which the bytes written ran ahead of those read */
    size_t nearest; /* the least distance of a copy */
} plain_stream;

/* The file must have one of the wrappers. */
plain_stream plain_unpack(mr_bytes file);

typedef struct {
    size_t offset, size;
} plain_member;

enum { MOST_PLAIN_MEMBERS = 32 };

typedef struct {
    mr_bytes file;
    plain_member members[MOST_PLAIN_MEMBERS]; /* in the order of its table */
    int count;
    /* Its tables, with zeros for every offset and size that a replacement may change. */
    mr_bytes fixed;
    bool is_pack, is_garc;
} plain_archive;

/* A SARC, NARC, DARC, GARC or pack, whose stated sizes must be right. */
plain_archive plain_parse(mr_bytes file);
mr_bytes plain_content(const plain_archive *archive, int member);

/* Asserts that only that member has changed, and returns its new bytes. */
mr_bytes sole_change(mr_bytes before, mr_bytes after, int member);

#endif
