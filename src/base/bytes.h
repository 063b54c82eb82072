/* A run of bytes that someone else owns. */
#ifndef MR_BASE_BYTES_H
#define MR_BASE_BYTES_H

#include "base/memory.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} mr_bytes;

static inline bool mr_bytes_start_with(mr_bytes whole, const char *start)
{
    return whole.size >= strlen(start) && memcmp(whole.bytes, start, strlen(start)) == 0;
}

static inline bool mr_bytes_hold(mr_bytes whole, const char *text)
{
    return whole.size && memmem(whole.bytes, whole.size, text, strlen(text));
}

/* What follows a UTF-8 byte order mark, if it starts with one. */
static inline mr_bytes mr_without_mark(mr_bytes text)
{
    return mr_bytes_start_with(text, "\xEF\xBB\xBF") ? (mr_bytes){text.bytes + 3, text.size - 3}
                                                     : text;
}

static inline bool mr_bytes_are_equal(mr_bytes a, mr_bytes b)
{
    return a.size == b.size && (a.size == 0 || mr_same_bytes(a.bytes, b.bytes, a.size));
}

/* The four bytes there, the lowest first; 0 beyond the file's end. */
static inline uint32_t mr_word_in(mr_bytes file, uint64_t at)
{
    uint32_t word = 0;
    if (at + sizeof word <= file.size)
        memcpy(&word, file.bytes + at, sizeof word);
    return word;
}

/* The low bytes of the value, the lowest first. */
static inline void mr_put_number(uint8_t *at, uint64_t value, size_t size)
{
    memcpy(at, &value, size);
}

/* Takes the bytes into a digest, by the steps of FNV-1a. */
static inline uint64_t mr_digest(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++)
        digest = (digest ^ ((const uint8_t *)bytes)[at]) * 0x100000001B3U;
    return digest;
}

/* For bytes that are a whole block of that arena. */
static inline void mr_release_bytes(mr_arena *arena, mr_bytes bytes)
{
    union {
        const uint8_t *lent;
        void *owned;
    } block = {bytes.bytes};
    mr_release(arena, block.owned);
}

#endif
