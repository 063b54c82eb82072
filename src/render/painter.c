/* A frame is two parallel loops: over runs of clusters, which fill the bins, and over tiles. A tile
 * gets its triangles in the same order however the work is cut, so the pixels never depend on that.
 */
#include "render/painter.h"

#include "os/process.h"

/* Long jobs read clusters in long stretches, and short ones let the threads finish together. */
enum { SHARES_OF_THE_REST = 4 };
enum { PIXELS_IN_A_JOB_ROW = 256 };

typedef struct {
    mr_binner binner;
    bool binned; /* in this frame */
    void *scratch;
    char apart[MR_CACHE_LINE]; /* from the next worker's counters */
} worker;

/* A run of clusters, up to the next job's first. */
typedef struct {
    int draw, cluster;
} job;

struct mr_painter {
    mr_arena *arena;
    const mr_kernels *kernels;
    mr_pool *pool;
    worker *workers;

    const mr_draw_list *list;
    job *jobs;
    int job_count;
    mr_binner *binners[MARROW_MAX_THREADS];
    mr_frame frame;
};

mr_painter *mr_painter_new(mr_arena *arena, const mr_kernels *kernels, int threads)
{
    mr_pool *pool = mr_pool_in(arena, threads);
    worker *workers = pool ? MR_NEW(arena, worker, mr_pool_size(pool)) : NULL;
    for (int at = 0; workers && at < mr_pool_size(pool); at++)
        workers[at].binner.arena = arena;
    return workers
               ? mr_copy(arena, &(mr_painter){arena, kernels, pool, workers}, 1, sizeof(mr_painter))
               : NULL;
}

mr_pool *mr_painter_pool(const mr_painter *painter)
{
    return painter->pool;
}

static void *aligned(char *memory)
{
    return memory ? memory + -(uintptr_t)memory % MR_CACHE_LINE : NULL;
}

/* NULL once any allocation has failed, so that the remaining jobs end at once. */
static worker *ready_worker(mr_painter *painter, int number)
{
    worker *self = &painter->workers[number];
    if (!self->scratch)
        self->scratch =
            aligned(mr_alloc(painter->arena, painter->kernels->scratch_size + MR_CACHE_LINE, 1));
    return mr_arena_state(painter->arena) == MR_MEMORY_FINE ? self : NULL;
}

static void bin_job(void *data, int number, int worker_number)
{
    mr_painter *painter = data;
    worker *self = ready_worker(painter, worker_number);
    if (self && !self->binned)
        self->binned = mr_reset_binner(&self->binner, &painter->frame);
    if (!self || !self->binned)
        return;
    self->binner.job = number;
    const job end = painter->jobs[number + 1];
    for (job at = painter->jobs[number]; at.draw <= end.draw && at.draw < painter->list->count;
         at = (job){at.draw + 1, 0}) {
        const mr_draw *draw = &painter->list->draws[at.draw];
        int last = at.draw == end.draw ? end.cluster : draw->geometry->cluster_count;
        for (; at.cluster < last; at.cluster++)
            painter->kernels->bin_cluster(self->scratch, &painter->frame, draw,
                                          &draw->geometry->clusters[at.cluster], &self->binner);
    }
}

/* A job is a few tiles side by side, so that threads seldom write to the same page. */
static int jobs_across(const mr_frame *frame)
{
    return mr_divide_up(frame->width, PIXELS_IN_A_JOB_ROW);
}

static void tile_job(void *data, int number, int worker_number)
{
    mr_painter *painter = data;
    const mr_frame *frame = &painter->frame;
    worker *self = ready_worker(painter, worker_number);
    int tiles = PIXELS_IN_A_JOB_ROW >> frame->tile_shift;
    int row = number / jobs_across(frame), first = number % jobs_across(frame) * tiles;
    for (int x = first; self && x < MR_MIN(first + tiles, frame->tiles_across); x++)
        painter->kernels->draw_tile(self->scratch, frame, row * frame->tiles_across + x);
}

static bool add_job(mr_painter *painter, job start)
{
    job *added = MR_APPEND(painter->arena, painter->jobs, painter->job_count);
    if (added)
        *added = start;
    return added != NULL;
}

/* Each takes a share of the clusters that are left. One more entry marks the end of the last. */
static bool cut_into_jobs(mr_painter *painter)
{
    const mr_draw_list *list = painter->list;
    const int64_t shares = (int64_t)SHARES_OF_THE_REST * mr_pool_size(painter->pool);
    int64_t left = 0, start = 0; /* of the next job, from the present draw's first cluster */
    for (int draw = 0; draw < list->count; draw++)
        left += list->draws[draw].geometry->cluster_count;
    painter->job_count = 0;
    for (int draw = 0; draw < list->count; draw++) {
        const int count = list->draws[draw].geometry->cluster_count;
        for (; start < count; start += 1 + (left - start) / shares)
            if (!add_job(painter, (job){draw, (int)start}))
                return false;
        start -= count;
        left -= count;
    }
    return add_job(painter, (job){list->count, 0});
}

/* A frame like the last keeps its pixels, so that tiles which stay empty need no clearing. */
static bool ready_pixels(mr_arena *arena, mr_canvas *canvas, mr_frame *frame)
{
    marrow_image *picture = &canvas->picture;
    if (!picture->pixels || frame->width != picture->width || frame->height != picture->height ||
        frame->samples != canvas->samples || frame->background != picture->background) {
        *picture = (marrow_image){frame->width, frame->height, .background = frame->background};
        canvas->samples = frame->samples;
        size_t tiles = (size_t)frame->tiles_across * (size_t)frame->tiles_down;
        picture->pixels = mr_alloc_aligned(arena, mr_pixel_count(picture) + tiles,
                                           sizeof *picture->pixels, &canvas->memory);
        if (!picture->pixels)
            return false;
        os_take_pages(picture->pixels, mr_pixel_count(picture) * sizeof *picture->pixels);
        memset(picture->pixels + mr_pixel_count(picture), false, tiles);
    }
    frame->pixels = picture->pixels;
    frame->blank_tiles = (bool *)(picture->pixels + mr_pixel_count(picture));
    return true;
}

bool mr_paint(mr_painter *painter, const mr_draw_list *list, const marrow_view *view,
              mr_frame frame, mr_canvas *canvas)
{
    frame.width = view->width;
    frame.height = view->height;
    frame.samples = view->samples;
    frame.tile_shift = view->samples == 1 ? 6 : 5;
    frame.tiles_across = mr_divide_up(view->width, 1 << frame.tile_shift);
    frame.tiles_down = mr_divide_up(view->height, 1 << frame.tile_shift);
    frame.keeps_alpha = list->keeps_alpha;
    frame.uses_stencil = list->uses_stencil;
    frame.binners = painter->binners;
    painter->list = list;
    if (!ready_pixels(painter->arena, canvas, &frame) || !cut_into_jobs(painter))
        return false;

    painter->frame = frame;
    mr_pool_run(painter->pool, painter->job_count - 1, bin_job, painter);
    for (worker *at = painter->workers; at < painter->workers + mr_pool_size(painter->pool); at++) {
        if (at->binned)
            painter->binners[painter->frame.binner_count++] = &at->binner;
        at->binned = false;
    }
    mr_pool_run(painter->pool, jobs_across(&frame) * frame.tiles_down, tile_job, painter);
    return mr_arena_state(painter->arena) == MR_MEMORY_FINE;
}
