#include "base/pool.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "marrow.h"
#include "os/threads.h"

/* Waking a sleeping thread takes about as long as a small frame's geometry, so a thread with
 * nothing to do yields this many times before it sleeps. */
enum { YIELDS_BEFORE_SLEEP = 400, STACK_BYTES = 1 << 20, ERRAND_THREADS = 8 };

typedef struct {
    mr_pool *pool;
    os_thread thread;
} helper;

struct mr_pool {
    int size, started;
    os_mutex lock;
    os_condition wake, done;
    bool open, closing; /* helpers may join a loop only while it is open */
    atomic_uint generation;
    atomic_int busy_helpers, next_job;
    _Atomic(mr_errand *) first_errand; /* of those that nobody has taken */
    mr_errand *last_errand;

    int job_count;
    mr_job *job;
    void *data;
    helper helpers[]; /* 0 is the caller */
};

mr_pool *mr_pool_new(int threads)
{
    int wanted = threads ? threads : os_core_count(),
        size = MR_CLAMP(wanted, 1, MARROW_MAX_THREADS);
    mr_pool *pool = calloc(1, sizeof *pool + (size_t)size * sizeof(helper));
    if (!pool)
        return NULL;
    pool->size = size;
    pool->started = 1;
    os_mutex_init(&pool->lock);
    os_condition_init(&pool->wake);
    os_condition_init(&pool->done);
    return pool;
}

void mr_pool_free(mr_pool *pool)
{
    if (!pool)
        return;
    os_lock(&pool->lock);
    pool->closing = true;
    pool->generation++;
    os_wake_all(&pool->wake);
    os_unlock(&pool->lock);
    for (int worker = 1; worker < pool->started; worker++)
        os_join(&pool->helpers[worker].thread);
    os_condition_destroy(&pool->done);
    os_condition_destroy(&pool->wake);
    os_mutex_destroy(&pool->lock);
    free(pool);
}

static void free_pool(void *pool)
{
    mr_pool_free(pool);
}

mr_pool *mr_pool_in(mr_arena *arena, int threads)
{
    mr_pool *pool = mr_pool_new(threads);
    if (!pool)
        return mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    return mr_on_free(arena, free_pool, pool) ? pool : NULL;
}

int mr_pool_size(const mr_pool *pool)
{
    return pool->size;
}

static void take_jobs(mr_pool *pool, int worker)
{
    for (int job; (job = pool->next_job++) < pool->job_count;)
        pool->job(pool->data, job, worker);
}

/* The lock is held before and after. */
static void do_errand(mr_pool *pool)
{
    mr_errand *errand = pool->first_errand;
    pool->first_errand = errand->next;
    os_unlock(&pool->lock);
    errand->run(errand->data);
    os_lock(&pool->lock);
    errand->is_pending = false;
    os_wake_all(&pool->done);
}

static void help(void *argument)
{
    helper *self = argument;
    mr_pool *pool = self->pool;
    for (unsigned seen = 0;;) {
        for (int yields = 0; yields < YIELDS_BEFORE_SLEEP && pool->generation == seen; yields++)
            os_yield();
        os_lock(&pool->lock);
        while (pool->generation == seen)
            os_wait(&pool->wake, &pool->lock);
        while (pool->first_errand)
            do_errand(pool);
        seen = pool->generation;
        bool closing = pool->closing, joins = pool->open;
        pool->busy_helpers += joins;
        os_unlock(&pool->lock);
        if (closing)
            return;
        if (!joins)
            continue;

        take_jobs(pool, (int)(self - pool->helpers));
        os_lock(&pool->lock);
        if (--pool->busy_helpers == 0)
            os_wake_all(&pool->done);
        os_unlock(&pool->lock);
    }
}

/* A helper that cannot start is done without. */
static void start_helpers(mr_pool *pool, int wanted)
{
    for (; pool->started < wanted; pool->started++) {
        helper *next = &pool->helpers[pool->started];
        next->pool = pool;
        if (!os_start_thread(&next->thread, help, next, STACK_BYTES))
            break;
    }
}

static void open_loop(mr_pool *pool, int count, mr_job *job, void *data, int threads)
{
    pool->job = job;
    pool->data = data;
    pool->job_count = count;
    pool->next_job = 0;
    if (threads <= 1 || pool->size == 1)
        return;
    os_lock(&pool->lock);
    pool->open = true;
    pool->generation++;
    os_unlock(&pool->lock);
    os_wake_all(&pool->wake);
    start_helpers(pool, MR_MIN(threads, pool->size));
}

void mr_pool_start(mr_pool *pool, int count, mr_job *job, void *data)
{
    open_loop(pool, count, job, data, count + 1);
}

void mr_pool_run(mr_pool *pool, int count, mr_job *job, void *data)
{
    open_loop(pool, count, job, data, count);
    mr_pool_finish(pool);
}

void mr_pool_finish(mr_pool *pool)
{
    take_jobs(pool, 0);
    for (int yields = 0; yields < YIELDS_BEFORE_SLEEP && pool->busy_helpers; yields++)
        os_yield();
    os_lock(&pool->lock);
    pool->open = false;
    while (pool->busy_helpers)
        os_wait(&pool->done, &pool->lock);
    os_unlock(&pool->lock);
}

void mr_pool_send(mr_pool *pool, mr_errand *errand)
{
    start_helpers(pool, MR_MIN(pool->size, ERRAND_THREADS));
    if (pool->started == 1) {
        errand->run(errand->data);
        return;
    }
    errand->next = NULL;
    errand->is_pending = true;
    os_lock(&pool->lock);
    if (pool->first_errand)
        pool->last_errand->next = errand;
    else
        pool->first_errand = errand;
    pool->last_errand = errand;
    pool->generation++;
    os_unlock(&pool->lock);
    os_wake_all(&pool->wake);
}

void mr_pool_await(mr_pool *pool, const mr_errand *errand)
{
    os_lock(&pool->lock);
    while (errand->is_pending) {
        if (pool->first_errand)
            do_errand(pool);
        else
            os_wait(&pool->done, &pool->lock);
    }
    os_unlock(&pool->lock);
}
