#include "mesh/optimize.h"

#include <meshoptimizer.h>

#include "base/library.h"

#define OPTIMIZER_FUNCTIONS(f)                                                                     \
    f(meshopt_generateShadowIndexBufferMulti) f(meshopt_optimizeVertexCache)                       \
        f(meshopt_optimizeVertexCacheFifo)
#define SLOT(name) OS_FUNCTION_SLOT(optimizer, name)

typedef struct {
    OPTIMIZER_FUNCTIONS(OS_FUNCTION_POINTER)
} optimizer;

/* meshoptimizer ends the process if it cannot allocate. It takes at most four words for each vertex
 * and three for each index. */
static bool ready_optimizer(marrow_context *context, const mr_part *part, optimizer *calls)
{
    static const os_function_slot slots[] = {OPTIMIZER_FUNCTIONS(SLOT){0}};
    return context->status == MARROW_OK &&
           mr_need_functions(context, MESHOPTIMIZER_SONAME, slots, calls) &&
           mr_has_room(part->arena, (size_t)part->vertices.count + (size_t)part->index_count,
                       4 * sizeof(uint32_t));
}

/* meshoptimizer compares at most 16 streams, so vertices with morph targets or more attributes stay
 * apart. */
void mr_weld_part(marrow_context *context, mr_part *part)
{
    struct meshopt_Stream streams[MR_USAGE_COUNT];
    size_t stream_count = 0, vertex_count = (size_t)part->vertices.count;
    for (mr_usage usage = 0; usage < MR_USAGE_COUNT; usage++) {
        size_t size = (size_t)part->vertices.attributes[usage].components * sizeof(float);
        if (size)
            streams[stream_count++] = (struct meshopt_Stream){part->numbers[usage], size, size};
    }
    if (part->index_count == 0 || part->corners < 3 || stream_count > 16 ||
        part->vertices.target_count)
        return;
    uint32_t *welded = MR_NEW(part->arena, uint32_t, part->index_count);
    optimizer calls;
    if (!welded || !ready_optimizer(context, part, &calls))
        return;
    calls.meshopt_generateShadowIndexBufferMulti(welded, part->indices, (size_t)part->index_count,
                                                 vertex_count, streams, stream_count);
    mr_release(part->arena, part->indices);
    part->indices = welded;
}

/* The sum, over corners, of the corners that came before at the same vertex. It is about 2.5 a
 * corner in a regular mesh, and grows with the square of a fan. */
static uint64_t count_meetings(const mr_part *part)
{
    uint32_t *uses = MR_NEW(part->arena, uint32_t, part->vertices.count);
    uint64_t meetings = 0;
    for (int at = 0; uses && at < part->index_count; at++)
        meetings += uses[part->indices[at]]++;
    mr_release(part->arena, uses);
    return meetings;
}

/* The better order costs a step for each meeting, so huge fans get one found in linear time. */
void mr_reorder_part(marrow_context *context, mr_part *part)
{
    enum { MOST_MEETINGS_A_CORNER = 64, CACHE_SIZE = 16 };
    size_t index_count = (size_t)part->index_count, vertex_count = (size_t)part->vertices.count;
    bool is_crowded = count_meetings(part) > MOST_MEETINGS_A_CORNER * (uint64_t)index_count;
    optimizer calls;
    if (index_count == 0 || !ready_optimizer(context, part, &calls))
        return;
    if (is_crowded)
        calls.meshopt_optimizeVertexCacheFifo(part->indices, part->indices, index_count,
                                              vertex_count, CACHE_SIZE);
    else
        calls.meshopt_optimizeVertexCache(part->indices, part->indices, index_count, vertex_count);
}
