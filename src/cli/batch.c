/* Runs a task for each input. Workers stay within a window of the oldest unfinished one, so that
 * messages can come in order while memory stays flat. */
#include <stdlib.h>

#include "cli/cli.h"
#include "os/process.h"
#include "os/threads.h"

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

    os_mutex lock;
    os_condition window_moved;
    slot *slots;
    size_t window, started, told, failed;
    int worst;
} crew;

/* This way the reason takes its place among the results. */
static marrow_status refuse_archive(const task *work)
{
    marrow_archive *archive = NULL;
    const marrow_status status = marrow_archive_open(work->context, work->from->path, &archive);
    marrow_archive_free(archive);
    if (status == MARROW_OK)
        complain("cannot-read", "%s could not be listed a moment ago; try again", work->from->path);
    return status == MARROW_OK ? MARROW_BAD_INPUT : status;
}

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
    own->exit_status = exit_status_of(own->work.from->is_refused
                                          ? refuse_archive(&own->work)
                                          : self->work->run(&own->work, self->work->settings));
}

static void tell(crew *self, slot *own)
{
    const batch *work = self->work;
    for (size_t at = 0; own->work.context && at < COUNT(work->reports) && work->reports[at]; at++) {
        marrow_report_add_card(work->reports[at], own->work.from->path, own->work.context,
                               own->work.card);
        for (size_t kept = 0; kept < MOST_KEPT_DIFFERENCES && own->work.differences[kept]; kept++)
            marrow_report_add_difference(work->reports[at], own->work.differences[kept]);
    }
    if (own->work.context && !work->is_reported)
        report(own->work.context, MARROW_OK);
    for (size_t kept = 0; kept < MOST_KEPT_DIFFERENCES; kept++)
        marrow_difference_free(own->work.differences[kept]);
    marrow_card_free(own->work.card);
    marrow_context_free(own->work.context);
    self->failed += own->exit_status != EXIT_FINE;
    self->worst = own->exit_status > self->worst ? own->exit_status : self->worst;
    *own = (slot){0};
}

static void work_on(void *argument)
{
    crew *self = argument;
    char label[] = "files";
    os_lock(&self->lock);
    while (self->started < self->list->count) {
        if (self->started - self->told == self->window) {
            os_wait(&self->window_moved, &self->lock);
            continue;
        }
        size_t index = self->started++;
        slot *own = &self->slots[index % self->window];
        os_unlock(&self->lock);
        run_task(self, index, own);
        os_lock(&self->lock);
        own->is_done = true;
        if (index != self->told)
            continue;
        show_progress(self->list->count > 1 ? label : NULL, 0, 0);
        for (; self->slots[self->told % self->window].is_done; self->told++)
            tell(self, &self->slots[self->told % self->window]);
        show_progress(self->list->count > 1 ? label : NULL, (int)self->told,
                      (int)self->list->count);
        os_wake_all(&self->window_moved);
    }
    os_unlock(&self->lock);
}

static int count_threads(const arguments *given)
{
    int threads = os_core_count();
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
    if (workers == 1)
        os_use_one_heap();
    crew self = {given,
                 context,
                 list,
                 work,
                 (int)(threads / workers),
                 .slots = calloc(workers * WINDOW_FOR_A_WORKER, sizeof(slot)),
                 workers * WINDOW_FOR_A_WORKER,
                 .worst = list->exit_status};
    if (!self.slots) {
        complain_of_memory();
        return EXIT_BAD_INPUT;
    }
    os_mutex_init(&self.lock);
    os_condition_init(&self.window_moved);
    /* A worker that cannot start is done without. */
    os_thread others[MOST_WORKERS];
    while (started < workers && os_start_thread(&others[started], work_on, &self, 0))
        started++;
    work_on(&self);
    while (--started > 0)
        os_join(&others[started]);
    os_condition_destroy(&self.window_moved);
    os_mutex_destroy(&self.lock);
    free(self.slots);
    if (list->is_batch && !work->is_reported && (!is_quiet || self.failed))
        fprintf(stderr, "marrow: %zu file%s, %zu failed\n", list->count,
                list->count == 1 ? "" : "s", self.failed);
    return self.worst;
}
