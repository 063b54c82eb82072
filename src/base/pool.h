/* A thread pool for loops whose steps are independent. */
#ifndef MR_BASE_POOL_H
#define MR_BASE_POOL_H

#include "base/memory.h"

typedef struct mr_pool mr_pool;

/* `worker` is below mr_pool_size, and no two running jobs share one. */
typedef void mr_job(void *data, int job, int worker);

/* 0 threads means every core. The caller counts as one; the others start when first needed. */
mr_pool *mr_pool_new(int threads);
void mr_pool_free(mr_pool *pool);
/* One that is freed with the arena. If memory is short, it is NULL and the arena says so. */
mr_pool *mr_pool_in(mr_arena *arena, int threads);
int mr_pool_size(const mr_pool *pool);

/* Runs jobs 0 to count - 1 and waits for them. Each worker gets its jobs in rising order. */
void mr_pool_run(mr_pool *pool, int count, mr_job *job, void *data);

/* The same in two halves. Between them the helpers work, and the caller is free. */
void mr_pool_start(mr_pool *pool, int count, mr_job *job, void *data);
void mr_pool_finish(mr_pool *pool);

/* One job that a helper does beside the loops, which go on without that helper meanwhile. */
typedef struct mr_errand {
    void (*run)(void *data);
    void *data;
    struct mr_errand *next;
    bool is_pending;
} mr_errand;

/* Fill in the first two members. Without a helper, it is done at once. It must be awaited. */
void mr_pool_send(mr_pool *pool, mr_errand *errand);
/* Returns when it is done, or if it was never sent. The caller does errands meanwhile. */
void mr_pool_await(mr_pool *pool, const mr_errand *errand);

#endif
