/* What a renderer has prepared from parts of its model, kept from frame to frame. */
#ifndef MR_RENDER_CACHE_H
#define MR_RENDER_CACHE_H

#include "base/map.h"

typedef struct {
    const void *source, *second_source;
    uint32_t details[4];
} mr_cache_key;

typedef struct {
    mr_arena *arena;
    mr_map indices;
    const void **items;
    int count;
} mr_cache;

/* NULL if it is not there. */
const void *mr_cache_get(const mr_cache *cache, const mr_cache_key *key);
/* Returns the item; NULL if that is NULL or memory is short. */
const void *mr_cache_put(mr_cache *cache, const mr_cache_key *key, const void *item);

#endif
