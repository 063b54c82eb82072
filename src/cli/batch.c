/* Runs a task for each input. Workers stay within a window of the oldest unfinished one, so that
 * messages can come in order while memory stays flat. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"

enum {
    WINDOW_FOR_A_WORKER = 64,
    MOST_WORKERS = 64 /* each has a full-sized stack; further threads help within a file */
};

typedef struct {
    task work;
    int exit_status;
    bool is_done;
} slot;

typedef struct {
    const arguments *given;
    marrow_context *context;
    const input_list *list;
    const batch *work;
    int threads_for_a_task;

    pthread_mutex_t lock;
    pthread_cond_t window_moved;
    slot *slots;
    size_t window, started, told, failed;
    int worst;
} crew;

static void run_task(const crew *self, size_t index, slot *own)
{
    own->work = (task){self->given, &self->list->items[index],
                       marrow_context_new_sibling(self->context), self->list->count == 1};
    if (!own->work.context) {
        complain_of_memory();
        own->exit_status = EXIT_BAD_INPUT;
        return;
    }
    marrow_context_set_threads(own->work.context, self->threads_for_a_task);
    own->exit_status = exit_status_of(self->work->run(&own->work, self->work->settings));
}

static void tell(crew *self, slot *own)
{
    const batch *work = self->work;
    for (size_t at = 0; own->work.context && at < COUNT(work->reports) && work->reports[at]; at++) {
        marrow_report_add(work->reports[at], own->work.from->path, own->work.context);
        for (size_t kept = 0; kept < MOST_KEPT_DIFFERENCES && own->work.differences[kept]; kept++)
            marrow_report_add_difference(work->reports[at], own->work.differences[kept]);
    }
    if (own->work.context && !work->is_quiet)
        report(own->work.context, MARROW_OK);
    for (size_t kept = 0; kept < MOST_KEPT_DIFFERENCES; kept++)
        marrow_difference_free(own->work.differences[kept]);
    marrow_context_free(own->work.context);
    self->failed += own->exit_status != EXIT_FINE;
    self->worst = own->exit_status > self->worst ? own->exit_status : self->worst;
    *own = (slot){0};
}

static void *work_on(void *argument)
{
    crew *self = argument;
    char label[] = "files";
    pthread_mutex_lock(&self->lock);
    while (self->started < self->list->count) {
        if (self->started - self->told == self->window) {
            pthread_cond_wait(&self->window_moved, &self->lock);
            continue;
        }
        size_t index = self->started++;
        slot *own = &self->slots[index % self->window];
        pthread_mutex_unlock(&self->lock);
        run_task(self, index, own);
        pthread_mutex_lock(&self->lock);
        own->is_done = true;
        if (index != self->told)
            continue;
        show_progress(self->list->count > 1 ? label : NULL, 0, 0);
        for (; self->slots[self->told % self->window].is_done; self->told++)
            tell(self, &self->slots[self->told % self->window]);
        show_progress(self->list->count > 1 ? label : NULL, (int)self->told,
                      (int)self->list->count);
        pthread_cond_broadcast(&self->window_moved);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static int count_threads(const arguments *given)
{
    cpu_set_t allowed;
    int threads = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    read_whole_number(given, FLAG_THREADS, 1, 65536, &threads);
    return threads < MARROW_MAX_THREADS ? threads : MARROW_MAX_THREADS;
}

int run_batch(const arguments *given, marrow_context *context, const input_list *list,
              const batch *work)
{
    size_t threads = (size_t)count_threads(given),
           workers = threads < list->count ? threads : list->count, started = 1;
    if (workers > MOST_WORKERS)
        workers = MOST_WORKERS;
    crew self = {given,
                 context,
                 list,
                 work,
                 (int)(threads / workers),
                 PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 calloc(workers * WINDOW_FOR_A_WORKER, sizeof(slot)),
                 workers * WINDOW_FOR_A_WORKER,
                 .worst = list->exit_status};
    if (!self.slots) {
        complain_of_memory();
        return EXIT_BAD_INPUT;
    }
    /* A worker that cannot start is done without. */
    pthread_t others[MOST_WORKERS];
    while (started < workers && pthread_create(&others[started], NULL, work_on, &self) == 0)
        started++;
    work_on(&self);
    while (--started > 0)
        pthread_join(others[started], NULL);
    free(self.slots);
    if (list->is_batch && !work->is_quiet)
        fprintf(stderr, "marrow: %zu file%s, %zu failed\n", list->count,
                list->count == 1 ? "" : "s", self.failed);
    return self.worst;
}

void show_progress(void *label, int done, int total)
{
    if (!label || !isatty(STDERR_FILENO))
        return;
    /* The cursor goes back to the margin, so that a message covers the line. */
    fputs("\033[K", stderr);
    if (done < total)
        fprintf(stderr, "%d of %d %s\r", done, total, (const char *)label);
    fflush(stderr);
}
