/* The streams that are written. Those of Windows' C library cannot gather in memory, garble UTF-8
 * on a console, and do not say why they fail. So ports/windows.mk has the linker send each call
 * that writes to a stream here, and what is for a stream of that library's is passed on. */
#include <errno.h>
#include <io.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "os/printf.h"
#include "os/text.h"
#include "os/windows/win32.h"

enum { BUFFER_BYTES = 1 << 16, MOST_AT_ONCE = 16 << 20 };

typedef struct {
    /* The C library takes these two for a closed stream of its own, and refuses it. */
    FILE face; /* NOLINT(cert-fio38-c,misc-non-copyable-objects): it is no copy of one */
    CRITICAL_SECTION lock;

    enum { TO_FILE, TO_MEMORY, TO_STANDARD } kind;
    HANDLE handle;
    FILE *standard;
    bool is_console, goes_by_lines;
    char *bytes;
    size_t used, room;
    int failure; /* a value of errno */
} stream;

static char mark[] = "marrow";

static stream *new_stream(stream made)
{
    stream *self = malloc(sizeof *self);
    made.bytes = self ? malloc(made.room) : NULL;
    if (!made.bytes) {
        free(self);
        errno = ENOMEM;
        return NULL;
    }
    *self = made;
    self->face = (FILE){._file = -1, ._tmpfname = mark};
    InitializeCriticalSection(&self->lock);
    return self;
}

static void free_stream(stream *self)
{
    DeleteCriticalSection(&self->lock);
    free(self->bytes);
    free(self);
}

/* ---- The standard streams ---- */

static stream standard[2];

static void flush_standard_streams(void)
{
    fflush(stdout);
    fflush(stderr);
}

static BOOL CALLBACK open_standard_streams(INIT_ONCE *once, void *unused, void **result)
{
    static char buffers[2][BUFFER_BYTES];
    (void)once;
    (void)unused;
    (void)result;
    for (int at = 0; at < 2; at++) {
        FILE *real = at ? stderr : stdout;
        const bool is_console = os_is_terminal(real);
        standard[at] = (stream){.kind = TO_STANDARD,
                                .standard = real,
                                .is_console = is_console,
                                .goes_by_lines = is_console || real == stderr,
                                .bytes = buffers[at],
                                .room = BUFFER_BYTES};
        InitializeCriticalSection(&standard[at].lock);
    }
    atexit(flush_standard_streams);
    return TRUE;
}

/* NULL for one of the C library's. */
static stream *own(FILE *face)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    if (face && face->_tmpfname == mark)
        return (stream *)face;
    if (face != stdout && face != stderr)
        return NULL;
    InitOnceExecuteOnce(&once, open_standard_streams, NULL, NULL);
    return &standard[face == stderr];
}

HANDLE os_handle_of_stream(FILE *stream_face)
{
    if (stream_face->_tmpfname == mark)
        return ((stream *)stream_face)->handle;
    const int descriptor = _fileno(stream_face);
    const intptr_t handle = descriptor < 0 ? -1 : _get_osfhandle(descriptor);
    return handle < 0 ? NULL : os_handle_of((int)handle);
}

/* The C library's isatty takes NUL for one too. */
bool os_is_terminal(FILE *stream_face)
{
    return os_is_console(os_handle_of_stream(stream_face));
}

/* ---- Writing ---- */

static void send_bytes(stream *self, const char *bytes, size_t size)
{
    HANDLE handle = self->kind == TO_STANDARD ? os_handle_of_stream(self->standard) : self->handle;
    if (self->is_console) {
        os_write_console(handle, bytes, size);
        return;
    }
    for (DWORD sent = 0; size > 0 && !self->failure; bytes += sent, size -= sent) {
        if (WriteFile(handle, bytes, (DWORD)min(size, MOST_AT_ONCE), &sent, NULL))
            continue;
        const DWORD code = GetLastError();
        if (code == ERROR_BROKEN_PIPE || code == ERROR_NO_DATA || code == ERROR_PIPE_NOT_CONNECTED)
            os_end_for_closed_pipe();
        os_fail_as(code);
        self->failure = errno;
    }
}

static void drain(stream *self)
{
    if (self->kind == TO_MEMORY || !self->used)
        return;
    send_bytes(self, self->bytes, self->used);
    self->used = 0;
}

static void grow(stream *self, size_t size)
{
    const size_t room = max(2 * self->room, self->used + size + 1);
    char *bytes = realloc(self->bytes, room);
    self->failure = bytes ? 0 : ENOMEM;
    self->bytes = bytes ? bytes : self->bytes;
    self->room = bytes ? room : self->room;
}

/* A byte always stays free, for the NUL that ends a buffer. */
static bool put(stream *self, const void *bytes, size_t size)
{
    EnterCriticalSection(&self->lock);
    if (size >= self->room - self->used && self->kind == TO_MEMORY && !self->failure)
        grow(self, size);
    if (size >= self->room - self->used)
        drain(self);
    if (!self->failure && size >= self->room) {
        send_bytes(self, bytes, size);
    } else if (!self->failure && size) {
        memcpy(self->bytes + self->used, bytes, size);
        self->used += size;
        if (self->goes_by_lines && memchr(bytes, '\n', size))
            drain(self);
    }
    const int failure = self->failure;
    LeaveCriticalSection(&self->lock);
    return !failure || os_fail(failure);
}

static bool flush(stream *self)
{
    EnterCriticalSection(&self->lock);
    drain(self);
    const int failure = self->failure;
    LeaveCriticalSection(&self->lock);
    return !failure || os_fail(failure);
}

FILE *os_stream_of(int file)
{
    stream *self = new_stream((stream){.handle = os_handle_of(file), .room = BUFFER_BYTES});
    if (!self)
        os_close(file);
    return (FILE *)self;
}

FILE *os_open_buffer(os_buffer *buffer)
{
    *buffer = (os_buffer){(FILE *)new_stream((stream){.kind = TO_MEMORY, .room = 256})};
    return buffer->stream;
}

bool os_close_buffer(os_buffer *buffer)
{
    stream *self = (stream *)buffer->stream;
    if (!self || self->failure) {
        free(buffer->bytes);
        *buffer = (os_buffer){0};
    } else {
        self->bytes[self->used] = '\0';
        *buffer = (os_buffer){NULL, self->bytes, self->used};
        self->bytes = NULL;
    }
    if (self)
        free_stream(self);
    return buffer->bytes != NULL;
}

/* ---- What stands in for the C library's functions ---- */

/* Declares real_NAME, and begins our_NAME. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type our_##name parameters __asm__("__wrap_" #name);                                           \
    type our_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(size_t, fwrite, (const void *items, size_t size, size_t count, FILE *face))
{
    stream *self = own(face);
    if (!self)
        return real_fwrite(items, size, count, face);
    return put(self, items, size * count) && size ? count : 0;
}

WRAP(int, fputc, (int c, FILE *face))
{
    const unsigned char byte = (unsigned char)c;
    return our_fwrite(&byte, 1, 1, face) ? byte : EOF;
}

WRAP(int, putc, (int c, FILE *face))
{
    return our_fputc(c, face);
}

WRAP(int, putchar, (int c))
{
    return our_fputc(c, stdout);
}

WRAP(int, fputs, (const char *text, FILE *face))
{
    const size_t length = strlen(text);
    return our_fwrite(text, 1, length, face) == length ? 0 : EOF;
}

WRAP(int, puts, (const char *text))
{
    return our_fputs(text, stdout) == EOF ? EOF : our_putchar('\n');
}

/* MinGW's printf, fprintf, vprintf and vfprintf all come to this. */
OS_PRINTF(2, 0)
int our_vfprintf(FILE *face, const char *format, va_list values) __asm__("__wrap___mingw_vfprintf");

int our_vfprintf(FILE *face, const char *format, va_list values)
{
    char line[1024], *text = line;
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(line, sizeof line, format, values);
    if (length >= (int)sizeof line && (text = malloc((size_t)length + 1)))
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    if (!text && own(face))
        own(face)->failure = ENOMEM;
    if (!text || length < 0 || our_fwrite(text, 1, (size_t)length, face) != (size_t)length)
        length = -1;
    if (text != line)
        free(text);
    return length;
}

WRAP(int, fflush, (FILE * face))
{
    if (!face) {
        flush(own(stdout));
        flush(own(stderr));
    }
    stream *self = own(face);
    return !self ? real_fflush(face) : flush(self) ? 0 : EOF;
}

WRAP(int, ferror, (FILE * face))
{
    const stream *self = own(face);
    return self ? self->failure != 0 : real_ferror(face);
}

WRAP(int, fclose, (FILE * face))
{
    bool fine = !own(face) || flush(own(face));
    if (face->_tmpfname != mark)
        return real_fclose(face) == 0 && fine ? 0 : EOF;
    stream *self = (stream *)face;
    if (self->handle && !CloseHandle(self->handle) && fine)
        fine = os_fail_as(GetLastError());
    free_stream(self);
    return fine ? 0 : EOF;
}
