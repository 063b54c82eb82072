/* The search that the console's ways of packing share: for each byte, the longest run from there on
 * that also starts within the 4,096 bytes before it. */
#ifndef MR_IO_MATCHES_H
#define MR_IO_MATCHES_H

#include "base/bytes.h"

enum { MR_MATCH_WINDOW = 4096, MR_SHORTEST_MATCH = 3 };

typedef struct {
    uint32_t length; /* 0 if there is none */
    uint32_t distance;
} mr_match;

/* One for each byte, of at most `longest` bytes. None has a distance of 1, which the console cannot
 * unpack into its video memory. NULL if memory is short. */
mr_match *mr_find_matches(mr_arena *arena, mr_bytes content, size_t longest);

#endif
