#include "mesh/optimize.h"

#include <meshoptimizer.h>

#include "base/library.h"
#include "base/pool.h"
#include "mesh/split.h"

#define OPTIMIZER_FUNCTIONS(f) f(meshopt_optimizeVertexCache) f(meshopt_optimizeVertexCacheFifo)
#define SLOT(name) OS_FUNCTION_SLOT(optimizer, name)

typedef struct {
    OPTIMIZER_FUNCTIONS(OS_FUNCTION_POINTER)
} optimizer;

/* meshoptimizer ends the process if it cannot allocate. Each of its runs takes at most four words
 * for each vertex and three for each of the run's indices. */
static bool ready_optimizer(marrow_context *context, const mr_part *part, int runs,
                            optimizer *calls)
{
    static const os_function_slot slots[] = {OPTIMIZER_FUNCTIONS(SLOT){0}};
    return context->status == MARROW_OK &&
           mr_need_functions(context, MESHOPTIMIZER_SONAME, slots, calls) &&
           mr_has_room(part->arena,
                       (size_t)runs * (size_t)part->vertices.count + (size_t)part->index_count,
                       4 * sizeof(uint32_t));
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

/* A part that is too large for one shape is ordered in so many runs at once, whatever the number of
 * threads. */
enum { RUNS = 4 };

static size_t start_of_run(const mr_part *part, int run, int runs)
{
    return (size_t)part->index_count / 3 * (size_t)run / (size_t)runs * 3;
}

/* A vertex that two runs share misses the cache in both, so the runs must share few. */
static int count_runs(const mr_part *part)
{
    enum { VERTICES_FOR_EACH_SHARED = 32 };
    uint8_t *latest = part->vertices.count > MR_MOST_VERTICES
                          ? MR_NEW(part->arena, uint8_t, part->vertices.count)
                          : NULL;
    if (!latest)
        return 1;
    size_t used = 0, shared = 0;
    for (int run = 1; run <= RUNS; run++) {
        const uint32_t *end = part->indices + start_of_run(part, run, RUNS);
        for (const uint32_t *at = part->indices + start_of_run(part, run - 1, RUNS); at < end;
             at++) {
            if (latest[*at] == run)
                continue;
            used += latest[*at] == 0;
            shared += latest[*at] != 0;
            latest[*at] = (uint8_t)run;
        }
    }
    mr_release(part->arena, latest);
    return used > MR_MOST_VERTICES && shared <= used / VERTICES_FOR_EACH_SHARED ? RUNS : 1;
}

typedef struct {
    const mr_part *part;
    int runs;
    uint32_t *ordered;
    optimizer calls;
} ordering;

static void order_run(void *data, int run, int worker)
{
    (void)worker;
    const ordering *work = data;
    const size_t first = start_of_run(work->part, run, work->runs),
                 end = start_of_run(work->part, run + 1, work->runs);
    work->calls.meshopt_optimizeVertexCache(work->ordered + first, work->part->indices + first,
                                            end - first, (size_t)work->part->vertices.count);
}

/* The better order costs a step for each meeting, so huge fans get one found in linear time. */
void mr_reorder_part(marrow_context *context, mr_part *part)
{
    enum { MOST_MEETINGS_A_CORNER = 64, CACHE_SIZE = 16 };
    const size_t index_count = (size_t)part->index_count;
    if (index_count == 0)
        return;
    const bool is_crowded = count_meetings(part) > MOST_MEETINGS_A_CORNER * (uint64_t)index_count;
    ordering work = {part, is_crowded ? 1 : count_runs(part),
                     mr_resize(part->arena, NULL, index_count, sizeof(uint32_t))};
    if (!work.ordered || !ready_optimizer(context, part, work.runs, &work.calls))
        return;
    mr_pool *pool = work.runs > 1 ? mr_pool_new(context->threads) : NULL;
    if (is_crowded)
        work.calls.meshopt_optimizeVertexCacheFifo(work.ordered, part->indices, index_count,
                                                   (size_t)part->vertices.count, CACHE_SIZE);
    else if (work.runs == 1)
        order_run(&work, 0, 0);
    else if (pool)
        mr_pool_run(pool, work.runs, order_run, &work);
    else {
        mr_arena_fail(part->arena, MR_MEMORY_EXHAUSTED);
        return;
    }
    mr_pool_free(pool);
    mr_release(part->arena, part->indices);
    part->indices = work.ordered;
}
