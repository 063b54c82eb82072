#include "fit/optimize.h"

#include <meshoptimizer.h>

#include "base/library.h"

#define OPTIMIZER_FUNCTIONS(f)                                                                     \
    f(meshopt_generateShadowIndexBufferMulti) f(meshopt_optimizeVertexCache)
#define SLOT(name) MR_FUNCTION_SLOT(optimizer, name)

typedef struct {
    OPTIMIZER_FUNCTIONS(MR_FUNCTION_POINTER)
} optimizer;

/* meshoptimizer ends the process if it cannot allocate. It takes at most four words for each vertex
 * and three for each index. */
static bool ready_optimizer(marrow_context *context, const mr_part *part, optimizer *calls)
{
    static const mr_function_slot slots[] = {OPTIMIZER_FUNCTIONS(SLOT){0}};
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
    mr_reindex_part(part, welded, part->index_count);
    mr_release(part->arena, welded);
}

void mr_reorder_part(marrow_context *context, mr_part *part)
{
    optimizer calls;
    if (part->index_count == 0 || !ready_optimizer(context, part, &calls))
        return;
    calls.meshopt_optimizeVertexCache(part->indices, part->indices, (size_t)part->index_count,
                                      (size_t)part->vertices.count);
    mr_reindex_part(part, part->indices, part->index_count);
}
