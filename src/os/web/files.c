/* Emscripten's own file system cannot write beside a file that it has not copied, nor read past
 * 2 GB, as a title needs. There are no links, permissions or times here. */
#include "os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/web/host.h"

static int checked(int result)
{
    if (result < 0)
        errno = -result;
    return result < 0 ? -1 : result;
}

os_facts os_look(const char *path)
{
    double size = 0, number = 0;
    int kind = checked(host_look(path, &size, &number));
    return kind < 0 ? (os_facts){0}
                    : (os_facts){(os_kind)kind, 0666, {1, (uint64_t)number}, (uint64_t)size};
}

os_facts os_look_at_name(const char *path)
{
    return os_look(path);
}

bool os_can_read(const char *path)
{
    return os_look(path).kind != OS_NOTHING;
}

bool os_resolve(const char *path, char resolved[OS_LONGEST_PATH])
{
    return checked(host_resolve(path, resolved, OS_LONGEST_PATH)) == 0;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool os_list(const char *folder, os_visitor *visit, void *user)
{
    char **names = NULL;
    int count = checked(host_list(folder, &names));
    if (count < 0)
        return false;
    qsort((void *)names, (size_t)count, sizeof *names, by_bytes);
    bool goes_on = true;
    for (int at = 0; at < count; at++) {
        goes_on = goes_on && visit(user, names[at]);
        free(names[at]);
    }
    free((void *)names);
    return true;
}

int os_open(const char *path, os_facts *facts)
{
    *facts = os_look(path);
    return checked(host_open(path, "r"));
}

int os_open_standard_input(os_facts *facts)
{
    *facts = (os_facts){0};
    return checked(-EBADF);
}

ptrdiff_t os_read(int file, void *buffer, size_t size)
{
    return checked(host_read(file, buffer, size, -1));
}

ptrdiff_t os_read_at(int file, uint64_t offset, void *buffer, size_t size)
{
    return checked(host_read(file, buffer, size, (double)offset));
}

void os_close(int file)
{
    if (file != OS_NO_FILE)
        host_close(file);
}

static ssize_t read_stream(void *file, char *buffer, size_t size)
{
    return os_read((int)(intptr_t)file, buffer, size);
}

static ssize_t write_stream(void *file, const char *bytes, size_t size)
{
    return checked(host_write((int)(intptr_t)file, bytes, size));
}

static int close_stream(void *file)
{
    return checked(host_close((int)(intptr_t)file));
}

static FILE *stream_of(int file, const char *mode)
{
    const cookie_io_functions_t calls = {read_stream, write_stream, NULL, close_stream};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    FILE *stream = file == OS_NO_FILE ? NULL : fopencookie((void *)(intptr_t)file, mode, calls);
    if (!stream)
        os_close(file);
    return stream;
}

FILE *os_open_stream(const char *path, const char *mode)
{
    return stream_of(checked(host_open(path, *mode == 'r' ? "r" : "w")), mode);
}

bool os_is_terminal(FILE *stream)
{
    (void)stream;
    return false;
}

void os_make_folders(const char *path)
{
    char folder[OS_LONGEST_PATH];
    if (!*path || snprintf(folder, sizeof folder, "%s", path) >= OS_LONGEST_PATH)
        return;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        host_make_folder(folder);
        *slash = '/';
    }
}

int os_create_nameless(const char *folder)
{
    (void)folder;
    return OS_NO_FILE;
}

bool os_give_name(FILE *nameless, const char *path)
{
    (void)nameless;
    (void)path;
    return checked(-ENOSYS) == 0;
}

int os_create(const char *path)
{
    return checked(host_open(path, "wx"));
}

void os_set_permissions(int file, unsigned permissions)
{
    (void)file;
    (void)permissions;
}

FILE *os_stream_of(int file)
{
    return stream_of(file, "wb");
}

bool os_rename(const char *from, const char *to)
{
    return checked(host_rename(from, to)) == 0;
}

bool os_rename_unless_taken(const char *from, const char *to)
{
    return checked(os_look(to).kind == OS_NOTHING ? host_rename(from, to) : -EEXIST) == 0;
}

bool os_back_up(const char *path, const char *backup)
{
    return os_rename(path, backup);
}

bool os_remove(const char *path)
{
    return checked(host_remove(path)) == 0;
}
