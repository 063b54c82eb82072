/* What the files of this folder share. */
#ifndef OS_WINDOWS_WIN32_H
#define OS_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <windows.h>

/* These are names of ours too. */
#undef near
#undef far
#undef NEAR
#undef FAR
#define NEAR
#define FAR

#include "os/paths.h"

/* ---- errors.c ---- */

/* Values of errno that the C library lacks. */
enum {
    OS_FORBIDDEN_CHARACTER = 1000,
    OS_RESERVED_NAME,
    OS_BAD_ENDING,
    OS_NO_MATCH,
    OS_IN_USE,
    OS_READ_ONLY,
    OS_SYSTEM_ERROR = 1 << 16 /* plus the system's own code */
};

/* These set errno and return false. The second takes a code such as GetLastError gives. */
static inline bool os_fail(int reason)
{
    errno = reason;
    return false;
}

bool os_fail_as(DWORD code);

/* Virus scanners and indexers hold a file for a moment after it changes. This sleeps, longer at
 * each try, and returns false once they add up to two seconds. */
bool os_wait_for_others(int *tries);

/* ---- paths.c ---- */

bool os_starts_with_drive(const char *path);
/* Gives it forward slashes, and takes away a \\?\ that a plainer root can stand for. */
void os_make_plain(char *path);
/* 0 if the part will do as a name, or else a value for errno. */
int os_fault_of_name(const char *name, size_t length);

/* ---- native_paths.c ---- */

enum { OS_LONGEST_NATIVE_PATH = OS_LONGEST_PATH + 256 };

/* Absolute, and after \\?\, so that it may be long and no part of it means a device. */
typedef struct {
    wchar_t text[OS_LONGEST_NATIVE_PATH];
    size_t length, root_length;
    bool is_device, must_be_folder;
    int fault;        /* of the last part that may be read, but that no new file should get */
    size_t fault_end; /* where that part ends */
} os_native_path;

/* These leave the reason for a failure in errno. */
bool os_to_native(const char *path, os_native_path *native);
bool os_from_native(const wchar_t *text, char path[OS_LONGEST_PATH]);
/* As os_fail_as, for a call that was given the path. It tells a file on the way from nothing. */
bool os_fail_at(os_native_path *native, DWORD code);
/* Those of the path's start. */
DWORD os_attributes_up_to(os_native_path *native, size_t length);

/* ---- files.c ---- */

/* Leaves others free to read, write, rename and remove the file. NULL after a failure. */
HANDLE os_open_native(os_native_path *native, DWORD access, DWORD creation, DWORD flags);

/* Only the low 32 bits of a handle count. */
static inline HANDLE os_handle_of(int file)
{
    return LongToHandle(file); /* NOLINT(performance-no-int-to-ptr) */
}

static inline int os_file_of(HANDLE handle)
{
    return handle ? HandleToLong(handle) : OS_NO_FILE;
}

/* ---- streams.c ---- */

/* The one behind a standard stream, or one of os_stream_of. */
HANDLE os_handle_of_stream(FILE *stream);

/* ---- console.c ---- */

bool os_is_console(HANDLE handle);
/* Shows UTF-8, and obeys the few escapes that we print. */
void os_write_console(HANDLE console, const char *text, size_t size);
/* Ends any colour, in a program that is cut short. */
void os_restore_console(void);

/* ---- signals.c ---- */

/* Ends the program quietly, as SIGPIPE would, if it has called os_catch_endings. */
void os_end_for_closed_pipe(void);

#endif
