#include "render/cache.h"

const void *mr_cache_get(const mr_cache *cache, const mr_cache_key *key)
{
    int index = mr_map_get(&cache->indices, key, sizeof *key);
    return index == MR_NONE ? NULL : cache->items[index];
}

const void *mr_cache_put(mr_cache *cache, const mr_cache_key *key, const void *item)
{
    const void *kept_key = item ? mr_copy(cache->arena, key, 1, sizeof *key) : NULL;
    const void **slot = kept_key ? MR_APPEND(cache->arena, cache->items, cache->count) : NULL;
    if (!slot)
        return NULL;
    *slot = item;
    return mr_map_put(cache->arena, &cache->indices, kept_key, sizeof *key, cache->count - 1)
               ? item
               : NULL;
}
