#include "os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(OS_LONGEST_PATH >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

static os_facts facts_from(int result, const struct stat *found)
{
    if (result != 0)
        return (os_facts){0};
    os_kind kind = S_ISREG(found->st_mode)   ? OS_FILE
                   : S_ISDIR(found->st_mode) ? OS_FOLDER
                   : S_ISLNK(found->st_mode) ? OS_LINK
                                             : OS_DEVICE;
    return (os_facts){kind,
                      found->st_mode & 0777,
                      {found->st_dev, found->st_ino},
                      (uint64_t)found->st_size,
                      (int64_t)found->st_ctim.tv_sec * 1000000000 + found->st_ctim.tv_nsec};
}

os_facts os_look(const char *path)
{
    struct stat found;
    return facts_from(stat(path, &found), &found);
}

os_facts os_look_at_name(const char *path)
{
    struct stat found;
    return facts_from(lstat(path, &found), &found);
}

bool os_can_read(const char *path)
{
    return access(path, R_OK) == 0;
}

bool os_resolve(const char *path, char resolved[OS_LONGEST_PATH])
{
    return realpath(path, resolved) != NULL;
}

static int is_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool os_list(const char *folder, os_visitor *visit, void *user)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_entry, by_bytes);
    bool goes_on = true;
    for (int at = 0; at < count; at++) {
        goes_on = goes_on && visit(user, entries[at]->d_name);
        free(entries[at]);
    }
    free((void *)entries);
    return count >= 0;
}

static int with_facts(int file, os_facts *facts)
{
    struct stat found;
    *facts = facts_from(file < 0 ? -1 : fstat(file, &found), &found);
    return file < 0 ? OS_NO_FILE : file;
}

int os_open(const char *path, os_facts *facts)
{
    return with_facts(open(path, O_RDONLY | O_CLOEXEC), facts);
}

int os_open_standard_input(os_facts *facts)
{
    return with_facts(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), facts);
}

/* From the file's position, if there is no offset. */
static ptrdiff_t fill(int file, const uint64_t *offset, char *buffer, size_t size)
{
    size_t filled = 0;
    while (filled < size) {
        ssize_t got = offset
                          ? pread(file, buffer + filled, size - filled, (off_t)(*offset + filled))
                          : read(file, buffer + filled, size - filled);
        if (got == 0)
            break;
        if (got > 0)
            filled += (size_t)got;
        else if (errno != EINTR)
            return -1;
    }
    return (ptrdiff_t)filled;
}

ptrdiff_t os_read(int file, void *buffer, size_t size)
{
    return fill(file, NULL, buffer, size);
}

ptrdiff_t os_read_at(int file, uint64_t offset, void *buffer, size_t size)
{
    return fill(file, &offset, buffer, size);
}

void os_close(int file)
{
    int reason = errno;
    if (file != OS_NO_FILE)
        close(file);
    errno = reason;
}

FILE *os_open_stream(const char *path, const char *mode)
{
    return fopen(path, *mode == 'r' ? "rbe" : "wbe");
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

void os_make_folders(const char *path)
{
    char folder[OS_LONGEST_PATH];
    if (!*path || snprintf(folder, sizeof folder, "%s", path) >= OS_LONGEST_PATH)
        return;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, 0777);
        *slash = '/';
    }
}

int os_create_nameless(const char *folder)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
        return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    (void)folder;
    return OS_NO_FILE;
}

bool os_give_name(FILE *nameless, const char *path)
{
    char self[40];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fileno(nameless));
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

int os_create(const char *path)
{
    return open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

void os_set_permissions(int file, unsigned permissions)
{
    fchmod(file, permissions);
}

FILE *os_stream_of(int file)
{
    FILE *stream = fdopen(file, "wb");
    if (!stream)
        os_close(file);
    return stream;
}

bool os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool os_rename_unless_taken(const char *from, const char *to)
{
    if (link(from, to) == 0)
        return os_remove(from);
    /* FAT, as on an SD card, has no links, and so no way to do this in one step. */
    if (os_look_at_name(to).kind == OS_NOTHING)
        return os_rename(from, to);
    errno = EEXIST;
    return false;
}

bool os_back_up(const char *path, const char *backup)
{
    return link(path, backup) == 0 || os_rename(path, backup);
}

bool os_remove(const char *path)
{
    return unlink(path) == 0;
}
