/* assimp can crash, hang or exhaust memory on a broken file. So it runs in a child process, under
 * limits, and replies with glTF, which our own reader then checks like any other file. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "formats/dcc/dcc.h"
#include "formats/dcc/importer.h"
#include "formats/gltf/gltf.h"
#include "io/encodings.h"

static bool head_holds(const mr_input *input, const char *text)
{
    return memmem(input->head, input->head_size, text, strlen(text)) != NULL;
}

static mr_dcc_format format_of(const mr_input *input)
{
    bool has_fbx_words = head_holds(input, "; FBX") || head_holds(input, "FBXHeaderExtension:");
    if (mr_input_starts_with(input, "Kaydara FBX Binary") ||
        (has_fbx_words && !head_holds(input, "<?xml")))
        return MR_DCC_FBX;
    return head_holds(input, "<COLLADA") ? MR_DCC_COLLADA : MR_DCC_NONE;
}

static bool recognise(const mr_input *input)
{
    return format_of(input) != MR_DCC_NONE;
}

static void limit_child(const mr_import *import)
{
    enum { SPARE_SECONDS = 20, BYTES_A_SECOND = 1 << 20, ROOM_FOR_CODE = 256 << 20 };
    char pages[32] = "";
    int status = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (status >= 0 && read(status, pages, sizeof pages - 1) > 0) {
        rlim_t bytes = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) +
                       import->context->memory_limit + ROOM_FOR_CODE;
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    }
    rlim_t seconds = SPARE_SECONDS + import->file.size / BYTES_A_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    /* The host program's handlers are not for this process. */
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
}

/* Another thread may have held a lock of the parent's context, and in the child it never lets go.
 */
static bool take_own_context(mr_import *import)
{
    import->context = mr_context_new_apart(import->context);
    return import->context != NULL;
}

static pid_t start_child(mr_import *import, int *from_child)
{
    int ends[2] = {-1, -1};
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        limit_child(import);
        FILE *reply = fdopen(ends[1], "wb");
        if (reply && take_own_context(import))
            mr_run_importer(import, reply);
        _exit(!reply || fclose(reply) != 0);
    }
    if (child < 0)
        mr_fail(
            import->context, MARROW_NO_MEMORY, (mr_place){import->path}, "importer-failed",
            "no process could be started to read this file (%s); close some programs and try again",
            strerror(errno));
    close(ends[1]);
    *from_child = ends[0];
    return child;
}

static int64_t nanoseconds_used_by(pid_t child)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(child, &clock) == 0)
        clock_gettime(clock, &used);
    return (int64_t)used.tv_sec * 1000000000 + used.tv_nsec;
}

/* False if the child neither wrote nor computed for that long. A stalled child's time may still
 * creep, where a library's own thread wakes now and then. */
static bool await_reply(pid_t child, int from_child, int milliseconds, mr_arena *arena,
                        mr_bytes *reply)
{
    enum { PART = 1 << 16, CREEP = 1000000 /* nanoseconds */ };
    uint8_t *bytes = NULL;
    size_t size = 0;
    for (int64_t used = -CREEP; MR_RESERVE(arena, bytes, size + PART + 1);) {
        int ready = poll(&(struct pollfd){from_child, POLLIN}, 1, milliseconds);
        int64_t before = used;
        used = ready ? used : nanoseconds_used_by(child);
        if (!ready && used - before < CREEP) {
            mr_release(arena, bytes);
            return false;
        }
        ssize_t count = ready > 0 ? read(from_child, bytes + size, PART) : -1;
        if (count == 0 || (count < 0 && ready && errno != EINTR)) {
            bytes[size] = 0;
            *reply = (mr_bytes){bytes, size};
            break;
        }
        size += (size_t)MR_MAX(count, 0);
    }
    return true;
}

/* A child forked from several threads may wait for ever on a lock of some library's, such as an
 * allocator's, that another thread held at that instant. The next is most unlikely to. */
static mr_bytes ask_child(mr_import *import, mr_arena *arena)
{
    enum { FIRST_WAIT = 200, LAST_WAIT = 30000 /* milliseconds */ };
    for (int wait = FIRST_WAIT; wait < LAST_WAIT; wait *= 2) {
        int from_child = -1;
        mr_bytes reply = {0};
        pid_t child = start_child(import, &from_child);
        bool is_over = child < 0 || await_reply(child, from_child, wait, arena, &reply);
        close(from_child);
        if (!is_over)
            kill(child, SIGKILL);
        while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
        if (is_over)
            return reply;
    }
    return (mr_bytes){(const uint8_t *)"", 0};
}

static bool read_through_assimp(mr_input *input, marrow_model *model, const char *wanted)
{
    static const char *const names[] = {
        [MR_DCC_FBX] = "FBX", [MR_DCC_COLLADA] = "COLLADA", [MR_DCC_OBJ] = "OBJ"};
    (void)wanted;
    mr_import import = {input->context, input->path, .format = format_of(input)};
    import.file = mr_input_read_all(input, model->arena);
    if (import.format == MR_DCC_OBJ)
        import.file = mr_decode_text(input->context, model->arena, input->path, import.file);
    mr_bytes reply = import.file.bytes ? ask_child(&import, model->arena) : (mr_bytes){0};
    if (!reply.bytes)
        return false;
    mr_place place = mr_model_place(model);
    switch (reply.bytes[0]) {
    case MR_IMPORTED:
        return mr_gltf_read_bytes(input->context, (mr_bytes){reply.bytes + 1, reply.size - 1},
                                  model, true);
    case MR_IMPORT_TOO_BIG:
        mr_arena_fail(model->arena, MR_MEMORY_OVER_LIMIT);
        break;
    case MR_IMPORTER_MISSING:
        mr_error(input->context, place, "importer-missing",
                 "%s needs assimp 5, which could not be loaded (%.200s); install it, or export the "
                 "model as glTF",
                 names[import.format], (const char *)reply.bytes + 1);
        break;
    default:
        mr_error(input->context, place, "import-failed",
                 "this %s file cannot be read (%.300s); export it again, as glTF if you can",
                 names[import.format],
                 reply.size ? (const char *)reply.bytes + 1
                            : "assimp crashed on it, or ran out of time or memory");
    }
    return false;
}

/* Any text may have a line that starts with a v. */
static unsigned probe(mr_input *input)
{
    char head[sizeof input->head + 2] = "\n";
    memcpy(head + 1, input->head, input->head_size);
    bool is_sure = format_of(input) != MR_DCC_OBJ || strstr(head, "\nmtllib ");
    for (const char *line = head; !is_sure && (line = strstr(line, "\nv ")); line++) {
        size_t numbers = strspn(line + 2, " 0123456789+-.eE");
        is_sure = numbers >= strlen(" 0 0 0") && strchr("\r\n", line[2 + numbers]);
    }
    return is_sure ? MARROW_HOLDS_MODELS : 0;
}

const mr_codec mr_dcc_codec = {recognise, probe, read_through_assimp};
