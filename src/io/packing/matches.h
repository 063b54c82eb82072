/* The search that the console's ways of packing share: for each byte, the longest run from there on
 * that also starts within the 4,096 bytes before it. */
#ifndef MR_PACKING_MATCHES_H
#define MR_PACKING_MATCHES_H

#include "base/bytes.h"

enum { MR_MATCH_WINDOW = 4096, MR_SHORTEST_MATCH = 3 };

typedef struct {
    uint32_t length; /* 0 if there is none */
    uint32_t distance;
} mr_match;

typedef struct mr_match_finder mr_match_finder;

/* For matches of at most `longest` bytes, from at least `nearest` back. NULL if memory is short. */
mr_match_finder *mr_match_finder_new(mr_arena *arena, mr_bytes content, size_t nearest,
                                     size_t longest);

/* One for each of the content's next bytes. */
void mr_find_matches(mr_match_finder *state, mr_match *matches, size_t count);

#endif
