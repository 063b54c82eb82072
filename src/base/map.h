/* A hash table from byte strings to indices, inside an arena and so under its limit. */
#ifndef MR_BASE_MAP_H
#define MR_BASE_MAP_H

#include "base/memory.h"

/* Zeroed is empty. Keys are not copied, and must outlive the map. */
typedef struct {
    struct mr_map_slot *slots;
    size_t capacity, count;
} mr_map;

/* MR_NONE if the key is absent. */
int mr_map_get(const mr_map *map, const void *key, size_t size);
/* Adds the key or replaces its value. False if memory is short. */
bool mr_map_put(mr_arena *arena, mr_map *map, const void *key, size_t size, int value);
void mr_map_release(mr_arena *arena, mr_map *map);

int mr_map_get_name(const mr_map *map, const char *name);
bool mr_map_put_name(mr_arena *arena, mr_map *map, const char *name, int value);

#endif
