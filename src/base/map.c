#include "base/map.h"

#include <string.h>

struct mr_map_slot {
    const void *key;
    size_t size;
    int value;
};

/* Seeded by the table's address, so that a file cannot be built to collide. */
static size_t hash(const mr_map *map, const unsigned char *key, size_t size)
{
    uint64_t state = (uintptr_t)map->slots ^ size;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, key + at, MR_MIN(size - at, 8));
        state = (state ^ word) * 0x9E3779B97F4A7C15U;
        state ^= state >> 32;
    }
    return (size_t)((state * 0x9E3779B97F4A7C15U) >> 32);
}

static struct mr_map_slot *find_slot(const mr_map *map, const void *key, size_t size)
{
    for (size_t at = hash(map, key, size);; at++) {
        struct mr_map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || (slot->size == size && memcmp(slot->key, key, size) == 0))
            return slot;
    }
}

int mr_map_get(const mr_map *map, const void *key, size_t size)
{
    const struct mr_map_slot *slot = map->count ? find_slot(map, key, size) : NULL;
    return slot && slot->key ? slot->value : MR_NONE;
}

static bool grow(mr_arena *arena, mr_map *map)
{
    mr_map larger = {.capacity = MR_MAX(map->capacity * 2, 16), .count = map->count};
    larger.slots = MR_NEW(arena, struct mr_map_slot, larger.capacity);
    if (!larger.slots)
        return false;
    for (size_t at = 0; at < map->capacity; at++) {
        const struct mr_map_slot *slot = &map->slots[at];
        if (slot->key)
            *find_slot(&larger, slot->key, slot->size) = *slot;
    }
    mr_release(arena, map->slots);
    *map = larger;
    return true;
}

bool mr_map_put(mr_arena *arena, mr_map *map, const void *key, size_t size, int value)
{
    if (map->count * 2 >= map->capacity && !grow(arena, map))
        return false;
    struct mr_map_slot *slot = find_slot(map, key, size);
    map->count += !slot->key;
    *slot = (struct mr_map_slot){key, size, value};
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
