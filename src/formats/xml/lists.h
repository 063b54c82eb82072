/* The plain numbers of a long list, many at a time. */
#ifndef MR_XML_LISTS_H
#define MR_XML_LISTS_H

#include "base/common.h"

/* A stretch is at most this many bytes. Past its last number, that many more may be written. */
enum { MR_STRETCH = 4096, MR_SPARE_NUMBERS = 16 };

/* The words of a stretch of text that white space follows. */
typedef struct {
    int count, odd_count;
    /* Word n ends at ends[n + 1], and only white space lies between ends[n] and its start. */
    uint16_t ends[1 + MR_STRETCH / 2 + 2 * MR_SPARE_NUMBERS];
    /* The numbers of those words, in order, that are left to the caller: the ones that are long or
     * in any way unusual. */
    int32_t odd[MR_STRETCH / 2 + MR_SPARE_NUMBERS];
} mr_stretch;

typedef struct {
    /* Reads the first stretch of the text as correctly rounded floats or as uint32_t. The text
     * starts a word or white space, and has no control characters other than white space. */
    void (*read)(const char *text, size_t length, bool as_floats, void *numbers, mr_stretch *words);
    /* How much at the start is ASCII that can neither begin nor end markup, in steps of 64. */
    size_t (*plain_length)(const char *text, size_t length);
    int (*count_lines)(const char *text, size_t length);
} mr_list_kernels;

extern const mr_list_kernels mr_list_kernels_baseline, mr_list_kernels_avx2, mr_list_kernels_avx512;

#endif
