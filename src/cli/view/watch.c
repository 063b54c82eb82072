/* Notices changes by looking, which also works where an editor replaces a file or the disk is
 * remote. */
#include <stdlib.h>
#include <string.h>

#include "cli/view/view.h"
#include "os/outer_file.h"

typedef struct {
    uint64_t number, size;
    int64_t changed;
} stamp;

struct watched_file {
    char *path;
    stamp seen;
};

static stamp stamp_of(const char *path)
{
    os_facts facts = os_look_at_outer_file(path, NULL);
    return facts.kind == OS_FILE ? (stamp){facts.identity.number, facts.size, facts.changed}
                                 : (stamp){0};
}

void watch_file(watch *self, const char *path)
{
    for (size_t at = 0; at < self->count; at++)
        if (strcmp(self->files[at].path, path) == 0)
            return;
    struct watched_file *files = realloc(self->files, (self->count + 1) * sizeof *files);
    char *kept = files ? strdup(path) : NULL;
    self->files = files ? files : self->files;
    if (kept)
        self->files[self->count++] = (struct watched_file){kept, stamp_of(path)};
    else
        complain_of_memory();
}

void watch_files_read(watch *self, const marrow_context *context, size_t *next)
{
    for (const char *path; (path = marrow_context_file_read(context, *next)); ++*next)
        watch_file(self, path);
}

bool have_changed(watch *self)
{
    bool was_changing = self->is_changing;
    self->is_changing = false;
    for (struct watched_file *at = self->files; at < self->files + self->count; at++) {
        stamp now = stamp_of(at->path);
        self->is_changing |= memcmp(&now, &at->seen, sizeof now) != 0;
        at->seen = now;
    }
    return was_changing && !self->is_changing;
}

void free_watch(watch *self)
{
    for (size_t at = 0; at < self->count; at++)
        free(self->files[at].path);
    free(self->files);
}
