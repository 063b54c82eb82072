/* Numbers the distinct places among some points, where those within a reach count as one. */
#ifndef MR_MESH_PLACES_H
#define MR_MESH_PLACES_H

#include "base/algebra.h"
#include "base/memory.h"

typedef struct {
    float reach;
    struct mr_point_place {
        vec3s point; /* the first that was found there */
        int next_plus_one;
    } * places;
    int count;
    int *buckets; /* the latest place in each, plus one */
    size_t bucket_count;
} mr_places;

/* With room for that many. False if memory is short. */
bool mr_begin_places(mr_arena *arena, mr_places *places, size_t most, float reach);
void mr_release_places(mr_arena *arena, mr_places *places);

/* The nearest within reach, or MR_NONE. */
int mr_find_place(const mr_places *places, vec3s point);
/* The nearest at any distance, of at least one. Among very many only some are tried, so that the
 * time for each point has a bound. */
int mr_find_near_place(const mr_places *places, vec3s point);
/* The nearest within reach, but where there is none, the point becomes the next. */
int mr_take_place(mr_places *places, vec3s point);

#endif
