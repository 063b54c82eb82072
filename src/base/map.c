#include "base/map.h"

#include <string.h>

/* With its hash at hand, a key is read only where it is almost surely the one sought. */
struct mr_map_slot {
    const void *key;
    size_t size;
    uint32_t hash;
    int value;
};

/* The address of the map's first table, so that a file cannot be built to collide. It is kept in a
 * spare slot after the last. */
static size_t *seed_of(const mr_map *map)
{
    return &map->slots[map->capacity].size;
}

static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9E3779B97F4A7C15U;
    return state ^ state >> 32;
}

static uint32_t hash_of(const mr_map *map, const unsigned char *key, size_t size)
{
    uint64_t state = *seed_of(map) ^ size, word = 0;
    for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
        memcpy(&word, key, sizeof word);
        state = mix(state, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *key++;
    return (uint32_t)(mix(state, word) * 0x9E3779B97F4A7C15U >> 32);
}

static struct mr_map_slot *find_slot(const mr_map *map, const void *key, size_t size, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct mr_map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key ||
            (slot->hash == hash && slot->size == size && memcmp(slot->key, key, size) == 0))
            return slot;
    }
}

int mr_map_get(const mr_map *map, const void *key, size_t size)
{
    const struct mr_map_slot *slot =
        map->count ? find_slot(map, key, size, hash_of(map, key, size)) : NULL;
    return slot && slot->key ? slot->value : MR_NONE;
}

static bool grow(mr_arena *arena, mr_map *map)
{
    mr_map larger = {.capacity = MR_MAX(map->capacity * 2, 16), .count = map->count};
    larger.slots = MR_NEW(arena, struct mr_map_slot, larger.capacity + 1);
    if (!larger.slots)
        return false;
    *seed_of(&larger) = map->capacity ? *seed_of(map) : (uintptr_t)larger.slots;
    for (size_t at = 0; at < map->capacity; at++) {
        const struct mr_map_slot *slot = &map->slots[at];
        if (slot->key)
            *find_slot(&larger, slot->key, slot->size, slot->hash) = *slot;
    }
    mr_release(arena, map->slots);
    *map = larger;
    return true;
}

bool mr_map_put(mr_arena *arena, mr_map *map, const void *key, size_t size, int value)
{
    if (map->count * 2 >= map->capacity && !grow(arena, map))
        return false;
    const uint32_t hash = hash_of(map, key, size);
    struct mr_map_slot *slot = find_slot(map, key, size, hash);
    map->count += !slot->key;
    *slot = (struct mr_map_slot){key, size, hash, value};
    return true;
}

void mr_map_release(mr_arena *arena, mr_map *map)
{
    mr_release(arena, map->slots);
    *map = (mr_map){0};
}

int mr_map_get_name(const mr_map *map, const char *name)
{
    return mr_map_get(map, name, strlen(name));
}

bool mr_map_put_name(mr_arena *arena, mr_map *map, const char *name, int value)
{
    return mr_map_put(arena, map, name, strlen(name), value);
}
