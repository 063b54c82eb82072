/* Members to put in archives, and a look at what comes out. All is freed after the test. */
#ifndef TESTS_MOUNTING_H
#define TESTS_MOUNTING_H

#include "archive_builders.h"
#include "io/packing/packing.h"
#include "support.h"

given_member text_member(const char *name, const char *text);
given_member file_member(const char *name, const char *path);
/* The CGFX of write_flag. */
given_member flag_member(const char *name, uint32_t color);
/* A PNG of that colour. */
given_member picture_member(const char *name, uint32_t color);
/* A triangle, and the library that gives it the picture cloth.png. */
#define FLAG_OBJ "mtllib flag.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl dye\nf 1/1 2/1 3/1\n"
#define FLAG_MTL "newmtl dye\nmap_Kd cloth.png\n"
given_member archive_member(const char *name, archive_form form, const given_member *members,
                            int count);
given_member packed(const mr_wrapper *wrapper, given_member member);
/* As a file of its name, with the folders for that. */
void write_member(given_member member);

/* These must succeed. */
const marrow_archive *opened(const char *path);
const marrow_member *member_called(const marrow_archive *archive, const char *name);
uint32_t first_texel(const marrow_model *model);

/* Their paths from there, in order and one a line. */
char *files_under(const char *folder);

#endif
