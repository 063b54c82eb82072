/* What the JavaScript around the program does for it: see web/program.js. A call that fails gives
 * its errno, negated. Sizes and offsets in files are doubles, which JavaScript has. */
#ifndef OS_WEB_HOST_H
#define OS_WEB_HOST_H

#include <stdbool.h>
#include <stddef.h>

/* Gives an os_kind, and fills in the size and a number that no other file has. */
int host_look(const char *path, double *size, double *number);
int host_resolve(const char *path, char *resolved, size_t room);
/* Gives the number of names. The caller frees each, and their list. */
int host_list(const char *folder, char ***names);
int host_make_folder(const char *path);
int host_rename(const char *from, const char *to);
int host_remove(const char *path);

/* The mode is "r", "w" or "wx". Gives a handle. */
int host_open(const char *path, const char *mode);
/* These give the number of bytes. A negative offset stands for the file's own position. */
int host_read(int file, void *buffer, size_t size, double offset);
int host_write(int file, const void *bytes, size_t size);
int host_close(int file);

/* Writes the UTF-8 of one character of code page 932. Gives its length, or 0 if there is none. */
size_t host_decode_932(const char *bytes, size_t size, char *text);

#endif
