#include "render/cache.h"

#include <string.h>

struct mr_cached {
    mr_cache_key key;
    const void *item;
};

enum { SMALLEST_SLAB = 1 << 14, LARGE_SLAB = 1 << 22 };

void *mr_cache_take(mr_cache *cache, size_t bytes)
{
    bytes += -bytes % MR_CACHE_LINE;
    if (bytes > cache->spare_bytes) {
        size_t size = cache->slab_bytes < LARGE_SLAB / 2
                          ? MR_MAX(cache->slab_bytes / 2, SMALLEST_SLAB)
                          : (1 + cache->slab_bytes / 4 / LARGE_SLAB) * LARGE_SLAB;
        size = MR_MAX(size, bytes);
        char *slab = mr_alloc_aligned(cache->arena, size, 1, &(void *){NULL});
        if (!slab)
            return NULL;
        cache->spare = slab;
        cache->spare_bytes = size;
        cache->slab_bytes += size;
    }
    cache->spare += bytes;
    cache->spare_bytes -= bytes;
    return cache->spare - bytes;
}

const void *mr_cache_get(mr_cache *cache, const mr_cache_key *key)
{
    int index = cache->expected;
    if (index >= cache->count || memcmp(&cache->items[index].key, key, sizeof *key) != 0)
        index = mr_map_get(&cache->indices, key, sizeof *key);
    if (index == MR_NONE)
        return NULL;
    cache->expected = index + 1;
    return cache->items[index].item;
}

const void *mr_cache_ahead(const mr_cache *cache, int steps)
{
    return cache->expected + steps < cache->count ? cache->items[cache->expected + steps].item
                                                  : NULL;
}

const void *mr_cache_put(mr_cache *cache, const mr_cache_key *key, const void *item)
{
    const void *kept_key = item ? mr_copy(cache->arena, key, 1, sizeof *key) : NULL;
    struct mr_cached *slot = kept_key ? MR_APPEND(cache->arena, cache->items, cache->count) : NULL;
    if (!slot)
        return NULL;
    *slot = (struct mr_cached){*key, item};
    return mr_map_put(cache->arena, &cache->indices, kept_key, sizeof *key, cache->count - 1)
               ? item
               : NULL;
}
