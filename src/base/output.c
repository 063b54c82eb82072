#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/input.h"
#include "base/text.h"

static bool fail_to_write(mr_output *output)
{
    const char *file = mr_same(output->path, "-") ? "standard output" : output->path;
    mr_fail(output->context, MARROW_BAD_PATH, (mr_place){file, 0}, "cannot-write",
            "cannot write it: %s; check the path, its permissions and the free space",
            strerror(errno));
    return false;
}

/* A failure here shows when the file is made. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* Where the system allows, the file has no name until it is whole, so that even a killed
 * process leaves nothing behind. */
static int open_beside_target(mr_output *output)
{
    const char *slash = strrchr(output->target, '/');
    int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
    int descriptor = -1;
#ifdef O_TMPFILE
    snprintf(output->temporary, sizeof output->temporary, "%.*s.", folder_length, output->target);
    if (access("/proc/self/fd", X_OK) == 0)
        descriptor = open(output->temporary, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    snprintf(output->temporary, sizeof output->temporary, "%.*s.marrow-%ld-%p", folder_length,
             output->target, (long)getpid(), (void *)output);
    output->kind = descriptor >= 0 ? MR_OUTPUT_NAMELESS : MR_OUTPUT_TEMPORARY;
    if (descriptor >= 0)
        return descriptor;
    sigset_t signals;
    mr_hold_leftovers(output->context->ledger, &signals);
    descriptor = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        mr_add_leftover(output->context->ledger, &output->leftover, output->temporary);
    mr_release_leftovers(output->context->ledger, &signals);
    return descriptor;
}

static bool open_regular(mr_output *output, const struct stat *replaced)
{
    if (!replaced || !realpath(output->path, output->target)) {
        if (snprintf(output->target, PATH_MAX, "%s", output->path) >= PATH_MAX || !*output->path) {
            errno = *output->path ? ENAMETOOLONG : ENOENT;
            return fail_to_write(output);
        }
        make_folders(output->target);
    }
    int descriptor = open_beside_target(output);
    if (descriptor < 0)
        return fail_to_write(output);
    if (replaced)
        fchmod(descriptor, replaced->st_mode & 0777);
    output->stream = fdopen(descriptor, "wb");
    if (!output->stream) {
        fail_to_write(output);
        close(descriptor);
        mr_output_abandon(output);
    }
    return output->stream != NULL;
}

bool mr_output_open(mr_output *output, marrow_context *context, const char *path)
{
    *output = (mr_output){.context = context, .path = path};
    if (mr_same(path, "-")) {
        output->stream = stdout;
        return true;
    }
    struct stat facts;
    if (stat(path, &facts) != 0)
        return open_regular(output, NULL);
    if (!S_ISREG(facts.st_mode)) {
        output->stream = fopen(path, "wbe");
        return output->stream || fail_to_write(output);
    }
    pthread_mutex_lock(&context->ledger->lock);
    bool was_read = mr_file_number(&context->ledger->read, &facts) != MR_NONE;
    pthread_mutex_unlock(&context->ledger->lock);
    if (was_read && !context->may_replace_inputs) {
        mr_fail(context, MARROW_BAD_PATH, (mr_place){path, 0}, "would-replace-input",
                "this output would replace an input; choose another name, or add --force");
        return false;
    }
    return open_regular(output, &facts);
}

static bool close_stream(mr_output *output)
{
    FILE *stream = output->stream;
    output->stream = NULL;
    return !stream || stream == stdout || fclose(stream) == 0;
}

typedef enum { NAME_IT, PUT_IN_PLACE, REMOVE_IT } renaming;

static bool rename_temporary(mr_output *output, renaming what)
{
    mr_ledger *ledger = output->context->ledger;
    char self[40];
    snprintf(self, sizeof self, "/proc/self/fd/%d", output->stream ? fileno(output->stream) : 0);
    sigset_t signals;
    mr_hold_leftovers(ledger, &signals);
    bool done =
        (what == NAME_IT ? linkat(AT_FDCWD, self, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW)
         : what == PUT_IN_PLACE ? rename(output->temporary, output->target)
                                : unlink(output->temporary)) == 0;
    if (what == NAME_IT && done)
        mr_add_leftover(ledger, &output->leftover, output->temporary);
    else if (what == REMOVE_IT || done)
        mr_drop_leftover(ledger, &output->leftover);
    mr_release_leftovers(ledger, &signals);
    return done;
}

void mr_output_abandon(mr_output *output)
{
    close_stream(output);
    if (output->leftover.path)
        rename_temporary(output, REMOVE_IT);
}

static bool close_under_a_name(mr_output *output)
{
    if (output->kind == MR_OUTPUT_NAMELESS && !rename_temporary(output, NAME_IT))
        return false;
    return close_stream(output);
}

bool mr_output_flush(mr_output *output, bool closes)
{
    return !output->stream ||
           (fflush(output->stream) == 0 && !ferror(output->stream) &&
            (!closes || close_under_a_name(output))) ||
           fail_to_write(output);
}

static bool have_same_bytes(const char *first, const char *second)
{
    FILE *a = fopen(first, "rbe"), *b = fopen(second, "rbe");
    bool same = a && b;
    for (int byte = 0; same && byte != EOF;)
        same = (byte = getc_unlocked(a)) == getc_unlocked(b);
    if (a)
        fclose(a);
    if (b)
        fclose(b);
    return same;
}

static bool put_in_place(mr_output *output)
{
    marrow_context *context = output->context;
    mr_ledger *ledger = context->ledger;
    struct stat facts;
    pthread_mutex_lock(&ledger->lock);
    int writer = ledger->contexts && stat(output->target, &facts) == 0
                     ? mr_file_number(&ledger->written, &facts)
                     : MR_NONE;
    bool is_taken = writer != MR_NONE && writer != context->number, placed = false;
    if (!is_taken)
        placed = rename_temporary(output, PUT_IN_PLACE) || fail_to_write(output);
    else if (have_same_bytes(output->target, output->temporary))
        placed = rename_temporary(output, REMOVE_IT) || fail_to_write(output);
    else
        mr_fail(context, MARROW_BAD_PATH, (mr_place){output->path}, "same-output",
                "another input has just written something else here; give each a folder, as with "
                "-o 'out/{name}/{name}.glb'");
    if (placed && !is_taken && ledger->contexts && stat(output->target, &facts) == 0)
        mr_number_file(ledger->arena, &ledger->written, &facts, context->number);
    pthread_mutex_unlock(&ledger->lock);
    return placed;
}

bool mr_output_commit(mr_output *output)
{
    bool written =
        mr_output_flush(output, true) && (output->kind == MR_OUTPUT_DIRECT || put_in_place(output));
    if (!written)
        mr_output_abandon(output);
    return written;
}
