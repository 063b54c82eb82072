/* What a kind of archive is to the rest of the library. It only says where its members lie, and
 * knows nothing of what they hold or of the compression around it. */
#ifndef MR_ARCHIVES_ARCHIVE_H
#define MR_ARCHIVES_ARCHIVE_H

#include "io/archives/extent.h"

/* Of one archive. A member with too long a name fails alone, and the rest refuse the whole. */
enum {
    MR_MOST_MEMBERS = 1 << 20, /* and as many folders */
    MR_DEEPEST_FOLDER = 128,
    MR_LONGEST_MEMBER_NAME = 1024, /* in bytes, with its folders */
    MR_MOST_NAME_BYTES = 128 << 20,
};

/* Kept as data, since an archive is read once for many contexts. Zeroed is none. */
typedef struct {
    const char *code;
    const char *text; /* what is wrong and then, after a semicolon, what to do */
    uint64_t offset;
} mr_archive_fault;

typedef struct {
    /* The whole path, in UTF-8 where the format has an encoding. It is the file's own text, so it
     * may be empty, repeated or lead anywhere. */
    const char *name;
    uint64_t offset, size; /* within the archive, unless it has a fault */
    uint64_t row;          /* where the archive's table describes it */
    uint64_t packed_size;  /* what it takes there if it is compressed; `size` is what comes out */
    uint32_t hash;         /* of its name, in a SARC; of its bytes, in a ZIP */
    bool is_compressed;    /* by the archive itself, so that only `expand` can read it */
    bool is_nameless;      /* its name is a number or a hash */
    const mr_archive_fault *fault; /* of this member alone; or NULL */
} mr_member;

typedef struct {
    const struct mr_archive_kind *kind;
    mr_extent extent;
    mr_arena *arena;
    mr_member *members; /* in the order of its table; folders are not among them */
    int member_count;
    mr_archive_fault fault; /* which leaves it without members; a lack of memory is one */
    /* What a title holds besides its members, such as ".code, logo"; or NULL. */
    const char *left_out;
    uint32_t hash_multiplier;
    const char *encoding; /* the caller's, for the names in a ZIP that have none; or NULL */
} mr_archive;

typedef struct mr_archive_kind {
    const char *name; /* such as "SARC" */
    /* `head` has its first 1,024 bytes, or all of them if it has fewer. */
    bool (*recognise)(mr_extent extent, mr_bytes head);
    /* Adds the members, or sets the fault. It reads only the tables. */
    void (*index)(mr_archive *archive);

    /* These may be NULL. */
    /* Gives the bytes of a member that the archive itself has compressed. They are NULL after a
     * fault, or if memory is short. */
    mr_bytes (*expand)(const mr_archive *archive, const mr_member *member, mr_arena *arena,
                       mr_archive_fault *fault);
    /* Reads through a member that is not compressed, and compares its checksum. */
    bool (*verify)(const mr_archive *archive, const mr_member *member, mr_archive_fault *fault);
    /* The hash that a member of that name would have. */
    uint32_t (*hash)(const mr_archive *archive, const char *name);
} mr_archive_kind;

extern const mr_archive_kind mr_sarc_kind, mr_narc_kind, mr_darc_kind, mr_garc_kind, mr_pack_kind,
    mr_zar_kind, mr_gar_kind, mr_romfs_kind, mr_exefs_kind, mr_ncch_kind, mr_cia_kind, mr_ncsd_kind,
    mr_3dsx_kind, mr_zip_kind;

/* NULL if it is no archive. */
const mr_archive_kind *mr_archive_kind_of(mr_extent extent, mr_bytes head);

#endif
