/* The wrappers that compress a file of any format: Yaz0, LZ10, LZ11, LZ13 and zlib. No library in
 * Debian reads or writes the first four. Faults are data here, and no message is made. */
#ifndef MR_PACKING_PACKING_H
#define MR_PACKING_PACKING_H

#include "io/archives/extent.h"

enum {
    MR_MOST_UNPACKED = INT32_MAX,
    MR_WRAPPER_HEAD = 16, /* the first bytes of a file that say all about its wrapper */
    /* A guess holds only if fewer bytes than these follow its stream. */
    MR_LOOSE_PADDING = 0x20,
    MR_PACK_PADDING = 0x80
};

typedef struct {
    /* A whole block of the arena, with a NUL after it. Its bytes are NULL after any failure. */
    mr_bytes content;
    /* It follows "the LZ11 stream". NULL if there is none, or if memory was short. */
    const char *fault;
    size_t fault_at;
    bool is_too_large; /* the fault is only that it passes the limit */
    bool is_ordinary;  /* the guess was wrong, so these bytes are not packed at all */
    /* If it has a source, it stands in for `content`. It needs the arena and the packed file. */
    mr_extent in_place;
} mr_unpacked;

typedef struct {
    mr_bytes file;     /* a whole block of the arena; its bytes are NULL after any failure */
    bool is_too_large; /* for the wrapper's header; otherwise memory was short */
} mr_packed;

/* What is known beforehand of a stream. */
typedef struct {
    size_t most_bytes; /* a larger content is refused before anything is allocated */
    /* 0 if the bytes are surely packed, so that anything may follow the stream. Otherwise one of
     * the paddings above, and a wrapper without a magic is only a guess. */
    size_t padding;
    size_t in_place_from; /* an LZ stream with at least this much stays packed; 0 for never */
} mr_unpacking;

typedef struct mr_wrapper {
    const char *name; /* such as "Yaz0"; in small letters it is a method of marrow_pack_file() */
    bool has_magic;
    /* `head` has at least MR_WRAPPER_HEAD bytes, or all of them if the file has fewer. */
    bool (*recognise)(mr_bytes head, uint64_t size);
    uint64_t (*stated_size)(mr_bytes head, uint64_t size);
    /* Call this through mr_unpack_extent(). */
    mr_unpacked (*unpack)(mr_arena *arena, mr_bytes head, mr_extent file, mr_unpacking how);
    /* What the old file's head says besides its size is kept. That head may be empty. */
    mr_packed (*pack)(mr_arena *arena, mr_bytes content, mr_bytes old_head);
} mr_wrapper;

extern const mr_wrapper mr_yaz0, mr_lz10, mr_lz11, mr_lz13, mr_stored_lz13, mr_zlib;

/* The wrapper that a file starts like, or NULL. Its name may be NULL. */
const mr_wrapper *mr_wrapper_of(mr_bytes head, uint64_t size, const char *name);
/* Whatever the case; NULL if there is none. */
const mr_wrapper *mr_wrapper_named(const char *name);
/* Whether files with that wrapper often have the extension, which has its dot. */
bool mr_is_extension_of(const mr_wrapper *wrapper, const char *extension);
/* Those extensions, of all wrappers; NULL past the last. */
const char *mr_packed_extension_at(size_t index);
/* Whether it is one of them. */
bool mr_is_packed_extension(const char *extension);

/* Only zlib has the packed bytes in memory all at once. */
mr_unpacked mr_unpack_extent(const mr_wrapper *wrapper, mr_arena *arena, mr_extent file,
                             mr_unpacking how);

static inline mr_unpacked mr_unpack(const mr_wrapper *wrapper, mr_arena *arena, mr_bytes file,
                                    mr_unpacking how)
{
    return mr_unpack_extent(wrapper, arena, mr_extent_of(file), how);
}

/* For a banner's slots, which are always LZ11. */
static inline mr_unpacked mr_lz11_unpack(mr_arena *arena, mr_bytes file)
{
    return mr_unpack(&mr_lz11, arena, file, (mr_unpacking){MR_MOST_UNPACKED});
}

static inline mr_bytes mr_lz11_pack(mr_arena *arena, mr_bytes content)
{
    return mr_lz11.pack(arena, content, (mr_bytes){0}).file;
}

/* The most that the short header of LZ10 or LZ11 states. */
enum { MR_LZ11_MOST_BYTES = 0xFFFFFF };

#endif
