/* What a format is to the rest of the library. Formats know nothing of each other: each fills in a
 * codec, and has a row in table.c for each of its extensions. */
#ifndef MR_FORMATS_FORMAT_H
#define MR_FORMATS_FORMAT_H

#include "formats/export.h"
#include "io/input.h"

typedef enum { MR_TEXTURES, MR_TABLE_SETS, MR_RESOURCE_KINDS } mr_resource_kind;

/* The textures and table sets that a model names and lacks. */
typedef struct {
    mr_map names[MR_RESOURCE_KINDS]; /* each to whether it is still missing */
    int missing;
    /* Nothing is claimed, and each name that is offered is listed: after a letter for its kind, and
     * before a NUL. */
    bool only_lists;
    char *listed;
    size_t listed_size;
} mr_wants;

static inline char mr_letter_for(mr_resource_kind kind)
{
    return (char)('A' + kind);
}

static inline mr_resource_kind mr_kind_listed(const char *listed)
{
    return (mr_resource_kind)(*listed - 'A');
}

/* For a list that ends in one more NUL. */
#define MR_EACH_LISTED(name, list)                                                                 \
    for (const char *(name) = (list); *(name); (name) += strlen(name) + 1)

/* Whether that one is missing. From then on it is not. */
static inline bool mr_claim(mr_arena *arena, mr_wants *wants, mr_resource_kind kind,
                            const char *name)
{
    if (wants->only_lists) {
        const size_t size = strlen(name) + 2;
        if (MR_RESERVE(arena, wants->listed, wants->listed_size + size)) {
            wants->listed[wants->listed_size] = mr_letter_for(kind);
            memcpy(wants->listed + wants->listed_size + 1, name, size - 1);
            wants->listed_size += size;
        }
        return false;
    }
    bool is_missing = mr_map_get_name(&wants->names[kind], name) == true;
    wants->missing -= is_missing;
    return is_missing && mr_map_put_name(arena, &wants->names[kind], name, false);
}

/* In bytes. */
typedef struct {
    size_t whole, geometry, textures, clips;
} mr_file_sizes;

/* Any call after the first three may be NULL. */
typedef struct mr_codec {
    /* By its head. It is generous, so that a broken file gets this reader's errors. */
    bool (*recognise)(const mr_input *input);
    /* What a recognised file holds, as MARROW_HOLDS_ bits; 0 unless it surely is of this format. */
    unsigned (*probe)(mr_input *input);
    /* Adds the file's content to an empty model. Of its models it takes only `wanted`, unless that
     * is NULL. False if it could not be read to the end. */
    bool (*read)(mr_input *input, marrow_model *model, const char *wanted);

    /* Its materials name their textures and tables, which are sought once it has been read. */
    bool links_by_name;
    /* Adds all of one kind from a file that a model names. */
    void (*read_named)(mr_input *input, marrow_model *model, mr_resource_kind kind);
    /* Adds what it can claim from a file that only lies nearby. False after a fault in that. */
    bool (*read_neighbour)(mr_input *input, marrow_model *model, mr_wants *wants);

    /* Changes the job's model where the format cannot hold it as it is. */
    void (*prepare)(mr_export *job);
    mr_file_sizes (*measure)(mr_export *job);
    /* Writes the bytes of the model's origin, changed only by its edits. */
    void (*patch)(mr_export *job);
    /* Whether a file that we wrote lists one beside it that reading it would not open. */
    bool (*lists_side_file)(mr_arena *arena, mr_bytes file, const char *name);

    /* It reads only a banner's parts, which formats/banner_slots.h then opens. */
    bool has_slots;
} mr_codec;

/* What a written format needs, and what it can hold besides its MARROW_HOLDS_ bits. */
enum {
    MR_FOR_CONSOLE = 1 << 0,  /* it has the console's limits */
    MR_FOR_EXCHANGE = 1 << 1, /* its writer takes formats/exchange.h */
    MR_NEEDS_MODEL = 1 << 2,
    MR_IS_POSED = 1 << 3,      /* it has no bones */
    MR_HOLDS_STAGING = 1 << 4, /* lights and cameras */
    MR_HOLDS_CUBES = 1 << 5,
    MR_HOLDS_MORPHS = 1 << 6,
    MR_HOLDS_TINTS = 1 << 7,            /* a colour that multiplies a texture */
    MR_MAKES_BANNERS = 1 << 8,          /* it takes the banner's profile */
    MR_HOLDS_SIDES = 1 << 10,           /* materials that are two-sided */
    MR_HOLDS_EXTRAS = 1 << 11,          /* billboards, layers and user data, in notes of our own */
    MR_HAS_SHORT_BONE_TABLES = 1 << 13, /* of MR_USUAL_BONES at most */
    MR_HOLDS_ONLY_BASE = 1 << 14, /* a material is one picture, with no emission or highlight */
    MR_HOLDS_LOOKS = 1 << 15,     /* variants, and a transform for each map */
    MR_HOLDS_LAMPS = 1 << 16, /* and cameras, on nodes; hidden nodes; clips that change all those */
    MR_HOLDS_EVERY_TRACK = 1 << 12, /* bones' matrices, and clips of the console's staging */
    MR_RESTS_AS_BOUND = 1 << 9      /* an exchange format that stores no inverse binds */
};

typedef struct {
    marrow_format shown; /* what callers see */
    const mr_codec *codec;
    void (*write)(mr_export *job); /* NULL if it is only read */
    unsigned traits;
    unsigned usually_holds;      /* for a file that cannot tell, being broken */
    const char *clips_extension; /* of the side file for clips that it cannot hold; or NULL */
} mr_file_format;

/* These return NULL if there is none. The extension has its dot. */
const mr_file_format *mr_format_with_extension(const char *extension);
const mr_codec *mr_recognise(const mr_input *input);

/* What a file with that name is taken to hold if its content does not tell. */
unsigned mr_usually_holds(const char *path);

/* The extensions, with commas between, of those that hold any of that: read ones, or written ones.
 */
mr_advice mr_list_extensions(unsigned holds, bool are_written);

#endif
