#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "marrow.h"

/* Waking a sleeping thread takes about as long as a small frame's geometry, so a thread with
 * nothing to do yields this many times before it sleeps. */
enum { YIELDS_BEFORE_SLEEP = 400, STACK_BYTES = 1 << 20 };

typedef struct {
    mr_pool *pool;
    pthread_t thread;
} helper;

struct mr_pool {
    int size, started;
    cpu_set_t cores;
    bool knows_cores;
    pthread_mutex_t lock;
    pthread_cond_t wake, done;
    bool open, closing; /* helpers may join a loop only while it is open */
    atomic_uint generation;
    atomic_int busy_helpers, next_job;

    int job_count;
    mr_job *job;
    void *data;
    helper helpers[MARROW_MAX_THREADS]; /* 0 is the caller */
};

static int core_count(mr_pool *pool)
{
    pool->knows_cores = sched_getaffinity(0, sizeof pool->cores, &pool->cores) == 0;
    return pool->knows_cores ? CPU_COUNT(&pool->cores) : (int)sysconf(_SC_NPROCESSORS_ONLN);
}

mr_pool *mr_pool_new(int threads)
{
    mr_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return NULL;
    int cores = core_count(pool), wanted = threads ? threads : cores;
    pool->size = MR_CLAMP(wanted, 1, MARROW_MAX_THREADS);
    pool->started = 1;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    pthread_cond_init(&pool->done, NULL);
    return pool;
}

void mr_pool_free(mr_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pool->generation++;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (int worker = 1; worker < pool->started; worker++)
        pthread_join(pool->helpers[worker].thread, NULL);
    pthread_cond_destroy(&pool->done);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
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

static void *help(void *argument)
{
    helper *self = argument;
    mr_pool *pool = self->pool;
    if (pool->knows_cores)
        sched_setaffinity(0, sizeof pool->cores, &pool->cores);
    for (unsigned seen = 0;;) {
        for (int yields = 0; yields < YIELDS_BEFORE_SLEEP && pool->generation == seen; yields++)
            sched_yield();
        pthread_mutex_lock(&pool->lock);
        while (pool->generation == seen)
            pthread_cond_wait(&pool->wake, &pool->lock);
        seen = pool->generation;
        bool closing = pool->closing, joins = pool->open;
        pool->busy_helpers += joins;
        pthread_mutex_unlock(&pool->lock);
        if (closing)
            return NULL;
        if (!joins)
            continue;

        take_jobs(pool, (int)(self - pool->helpers));
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy_helpers == 0)
            pthread_cond_signal(&pool->done);
        pthread_mutex_unlock(&pool->lock);
    }
}

/* Linux may queue a new thread behind its maker for milliseconds, while other cores idle. */
static void start_on_another_core(const mr_pool *pool, pthread_attr_t *attributes)
{
    cpu_set_t others = pool->cores;
    int own = sched_getcpu();
    if (own >= 0 && own < CPU_SETSIZE)
        CPU_CLR(own, &others);
    if (pool->knows_cores && CPU_COUNT(&others))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

/* A helper that cannot start is done without. Signals are left to the program's own threads. */
static void start_helpers(mr_pool *pool, int wanted)
{
    pthread_attr_t attributes;
    if (pool->started >= wanted || pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    start_on_another_core(pool, &attributes);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (; pool->started < wanted; pool->started++) {
        helper *next = &pool->helpers[pool->started];
        next->pool = pool;
        if (pthread_create(&next->thread, &attributes, help, next) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

static void open_loop(mr_pool *pool, int count, mr_job *job, void *data, int threads)
{
    pool->job = job;
    pool->data = data;
    pool->job_count = count;
    pool->next_job = 0;
    if (threads <= 1 || pool->size == 1)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->open = true;
    pool->generation++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->wake);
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
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->busy_helpers)
        pthread_cond_wait(&pool->done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
