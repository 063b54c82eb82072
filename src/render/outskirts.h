/* Finds the few vertices that may lie beyond some planes, without skinning the rest. A skinned
 * vertex is a weighted mean of its places under each bone, so boxes under those bones bound it. */
#ifndef MR_RENDER_OUTSKIRTS_H
#define MR_RENDER_OUTSKIRTS_H

#include "pose/sieve.h"
#include "render/cache.h"

enum { MR_MOST_FENCES = 8 };

/* A point lies beyond it if its dot product with `outward` is more than `limit`. */
typedef struct {
    vec3s outward;
    double limit;
} mr_fence;

/* Zeroed apart from the arena. It keeps what it learns of a model from pose to pose. */
typedef struct {
    mr_arena *arena;
    mr_cache cache;
    unsigned generation;
    struct mr_leaning *leanings;
    uint32_t *found;
    bool *flags; /* for vertices; all false between uses */
    int flag_count;
} mr_outskirts;

void mr_free_outskirts(mr_outskirts *outskirts);

/* Does the work of an mr_vertex_sieve. The caller's own sums may round as floats of size `scale`
 * do. If memory is short, that shows in the arena. */
int mr_find_outskirts(mr_outskirts *outskirts, const mr_posed_set *posed, const mr_fence *fences,
                      int fence_count, float scale, const uint32_t **vertices);

#endif
