/* Small archives of every kind, made from a list of members. They share no code or offsets with the
 * readers. Their bytes are freed after the test. */
#ifndef TESTS_ARCHIVE_BUILDERS_H
#define TESTS_ARCHIVE_BUILDERS_H

#include "base/bytes.h"

typedef struct {
    const char *name; /* with slashes between its folders */
    const void *bytes;
    size_t size;
} given_member;

typedef enum {
    AS_SARC,
    AS_BIG_ENDIAN_SARC,
    AS_NAMELESS_SARC,
    AS_NARC,
    AS_NAMELESS_NARC,
    AS_DARC,
    AS_DARC_WITHOUT_DOT,
    AS_GARC_2,
    AS_GARC_4,
    AS_GARC_6,
    AS_PACK, /* pads each member to a multiple of 4 bytes */
    AS_ZAR,
    AS_GAR_2,
    AS_GAR_5,
    AS_ROMFS,
    AS_BARE_ROMFS,
    AS_EXEFS, /* holds up to 10 members, under their numbers */
    AS_NCCH,  /* in these four, "banner", "icon", ".code" and "logo" stay out of the RomFS */
    AS_CIA,
    AS_CARD,
    AS_3DSX, /* has room for only "icon" of those */
    AS_ZIP,
    AS_DEFLATED_ZIP,
    AS_ZIP64,
    ARCHIVE_FORM_COUNT
} archive_form;

mr_bytes built_archive(archive_form form, const given_member *members, int count);
void write_archive(const char *path, archive_form form, const given_member *members, int count);
/* The path by which that member is known there, such as "romfs/a.bcmdl", "0x0AE1FD31" or "2". */
const char *name_in_archive(archive_form form, const given_member *members, int index);

/* An AS_CIA or AS_CARD around these NCCHs, whose names are not used. An empty one is absent. */
mr_bytes built_title(archive_form form, const given_member *contents, int count);

#endif
