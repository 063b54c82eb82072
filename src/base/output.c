#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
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
    return open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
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
    if (mr_was_read(context, &facts) && !context->may_replace_inputs) {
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

void mr_output_abandon(mr_output *output)
{
    close_stream(output);
    if (output->kind == MR_OUTPUT_TEMPORARY)
        unlink(output->temporary);
}

static bool close_under_a_name(mr_output *output)
{
    if (output->kind == MR_OUTPUT_NAMELESS) {
        char self[40];
        snprintf(self, sizeof self, "/proc/self/fd/%d", fileno(output->stream));
        if (linkat(AT_FDCWD, self, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0)
            return false;
        output->kind = MR_OUTPUT_TEMPORARY;
    }
    return close_stream(output);
}

bool mr_output_flush(mr_output *output, bool closes)
{
    return !output->stream ||
           (fflush(output->stream) == 0 && !ferror(output->stream) &&
            (!closes || close_under_a_name(output))) ||
           fail_to_write(output);
}

bool mr_output_commit(mr_output *output)
{
    bool written = mr_output_flush(output, false);

    /* Ctrl-C waits for the moment in which the temporary name exists. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    written = written && mr_output_flush(output, true) &&
              (output->kind == MR_OUTPUT_DIRECT || rename(output->temporary, output->target) == 0 ||
               fail_to_write(output));
    if (!written)
        mr_output_abandon(output);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return written;
}
