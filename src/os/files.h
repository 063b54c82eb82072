/* Files and folders. Paths are UTF-8, and a call that fails leaves the reason in errno. */
#ifndef OS_FILES_H
#define OS_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { OS_LONGEST_PATH = 4096, OS_NO_FILE = -1 };

typedef enum { OS_NOTHING, OS_FILE, OS_FOLDER, OS_LINK, OS_DEVICE /* or a pipe */ } os_kind;

/* The same under every name that a file has. */
typedef struct {
    uint64_t device, number;
} os_identity;

/* Zeroed where there is nothing. */
typedef struct {
    os_kind kind;
    unsigned permissions;
    os_identity identity;
    uint64_t size;
    int64_t changed; /* in nanoseconds */
} os_facts;

os_facts os_look(const char *path);
/* The same without following a link at the end of the path. */
os_facts os_look_at_name(const char *path);
bool os_can_read(const char *path);
/* The absolute path, with links resolved. */
bool os_resolve(const char *path, char resolved[OS_LONGEST_PATH]);

static inline bool os_same_file(os_identity a, os_identity b)
{
    return a.device == b.device && a.number == b.number;
}

/* Returns false to end the listing. */
typedef bool os_visitor(void *user, const char *name);
/* Visits the names in byte order, but for "." and "..". False if the folder cannot be listed. */
bool os_list(const char *folder, os_visitor *visit, void *user);

/* ---- Reading. None of these allocates. ---- */

/* These return a handle, or OS_NO_FILE. */
int os_open(const char *path, os_facts *facts);
int os_open_standard_input(os_facts *facts);
/* Fills the buffer unless the file ends first. Returns how much it read, or -1. */
ptrdiff_t os_read(int file, void *buffer, size_t size);
/* The same from that offset. It leaves the file's position alone, so threads may share a handle. */
ptrdiff_t os_read_at(int file, uint64_t offset, void *buffer, size_t size);
void os_close(int file);

/* As fopen, for "rb" or "wb". */
FILE *os_open_stream(const char *path, const char *mode);
bool os_is_terminal(FILE *stream);

/* ---- Writing. None of these allocates but os_stream_of. ---- */

/* Makes the folders that lead to the path. A failure shows when the file is made. */
void os_make_folders(const char *path);
/* A file that vanishes unless it is given a name; OS_NO_FILE where the system has none. */
int os_create_nameless(const char *folder);
bool os_give_name(FILE *nameless, const char *path);
/* Fails if the name is taken. */
int os_create(const char *path);
void os_set_permissions(int file, unsigned permissions);
/* The stream takes over the handle, which is closed after a failure. */
FILE *os_stream_of(int file);

/* Replaces whatever has the new name, in one step. */
bool os_rename(const char *from, const char *to);
/* Fails with EEXIST if the new name is taken. */
bool os_rename_unless_taken(const char *from, const char *to);
/* Makes the file known as `backup`. It keeps its own name too, where the disk allows two. */
bool os_back_up(const char *path, const char *backup);
bool os_remove(const char *path);

#endif
