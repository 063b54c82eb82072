/* What a renderer has prepared from parts of its model, kept from frame to frame. */
#ifndef MR_RENDER_CACHE_H
#define MR_RENDER_CACHE_H

#include "base/map.h"

enum { MR_CACHE_LINE = 64 };

typedef struct {
    const void *source, *second_source;
    uint32_t details[4];
} mr_cache_key;

typedef struct {
    mr_arena *arena;
    mr_map indices;
    struct mr_cached *items;
    int count;
    int expected; /* the item after the last one found, since frames ask in the same order */
    char *spare;  /* the rest of the latest slab */
    size_t spare_bytes, slab_bytes; /* the second is of all slabs together */
} mr_cache;

/* Memory that lasts as long as the cache, is not zeroed, and starts a cache line. Pieces that are
 * taken in a row mostly lie in a row, and a large model's lie on huge pages. NULL if memory is
 * short. */
void *mr_cache_take(mr_cache *cache, size_t bytes);

/* NULL if it is not there. */
const void *mr_cache_get(mr_cache *cache, const mr_cache_key *key);
/* What will probably be asked for that many calls from now, or NULL. */
const void *mr_cache_ahead(const mr_cache *cache, int steps);
/* Returns the item; NULL if that is NULL or memory is short. */
const void *mr_cache_put(mr_cache *cache, const mr_cache_key *key, const void *item);

#endif
