/* Making, renaming and removing files. */
#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "os/windows/win32.h"

void os_make_folders(const char *path)
{
    os_native_path native;
    if (!os_to_native(path, &native) || native.is_device)
        return;
    for (size_t at = native.root_length; at < native.length; at++) {
        if (native.text[at] != L'\\')
            continue;
        native.text[at] = L'\0';
        CreateDirectoryW(native.text, NULL);
        native.text[at] = L'\\';
    }
}

static HANDLE create(const char *path, DWORD further_access)
{
    os_native_path native;
    return os_to_native(path, &native) ? os_open_native(&native, GENERIC_WRITE | further_access,
                                                        CREATE_NEW, FILE_ATTRIBUTE_NORMAL)
                                       : NULL;
}

int os_create(const char *path)
{
    return os_file_of(create(path, 0));
}

/* A name in the folder, whose path has that length, that no other call gives. */
static void make_spare_name(char name[OS_LONGEST_NATIVE_PATH], const char *folder, size_t length)
{
    static LONG count;
    snprintf(name, OS_LONGEST_NATIVE_PATH, "%.*s%s.marrow-%lu-%ld", (int)length, folder,
             length && folder[length - 1] != '/' ? "/" : "", GetCurrentProcessId(),
             InterlockedIncrement(&count));
}

static bool set_doomed(HANDLE handle, bool is_doomed)
{
    FILE_DISPOSITION_INFO fate = {is_doomed};
    return SetFileInformationByHandle(handle, FileDispositionInfo, &fate, sizeof fate);
}

/* It has a name, but is marked for removal, which holds even if the program is killed. */
int os_create_nameless(const char *folder)
{
    char name[OS_LONGEST_NATIVE_PATH];
    make_spare_name(name, folder, strlen(folder));
    HANDLE handle = create(name, DELETE);
    if (!handle)
        return OS_NO_FILE;
    /* Not every disk can take the mark back. */
    if (set_doomed(handle, true) && set_doomed(handle, false) && set_doomed(handle, true))
        return os_file_of(handle);
    CloseHandle(handle);
    os_remove(name);
    return OS_NO_FILE;
}

/* Returns the system's code. With `replaces`, it does so even while the other file is open, which
 * only NTFS and ReFS can. */
static DWORD rename_open_file(HANDLE handle, const os_native_path *to, bool replaces)
{
    enum { RENAME_WITH_FLAGS = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE folder;
        DWORD size;
        wchar_t name[OS_LONGEST_NATIVE_PATH];
    } order = {replaces ? REPLACE_IF_EXISTS | POSIX_SEMANTICS : 0, NULL,
               (DWORD)(to->length * sizeof(wchar_t))};
    memcpy(order.name, to->text, order.size);
    return SetFileInformationByHandle(
               handle, replaces ? (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS : FileRenameInfo,
               &order, (DWORD)sizeof(FILE_RENAME_INFO) + order.size)
               ? ERROR_SUCCESS
               : GetLastError();
}

static bool may_pass(DWORD code)
{
    return code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED;
}

bool os_give_name(FILE *nameless, const char *path)
{
    HANDLE handle = os_handle_of_stream(nameless);
    os_native_path to;
    if (!os_to_native(path, &to))
        return false;
    if (!set_doomed(handle, false))
        return os_fail_as(GetLastError());
    DWORD code = ERROR_SUCCESS;
    for (int tries = 0;
         may_pass(code = rename_open_file(handle, &to, false)) && os_wait_for_others(&tries);)
        continue;
    if (code != ERROR_SUCCESS)
        set_doomed(handle, true);
    return code == ERROR_SUCCESS || os_fail_as(code);
}

/* A new file takes its permissions from its folder. */
void os_set_permissions(int file, unsigned permissions)
{
    (void)file;
    (void)permissions;
}

/* Windows would rename a read-only file, but its programs take the mark to mean "keep this". */
static bool may_be_replaced(const os_native_path *native)
{
    const DWORD attributes = GetFileAttributesW(native->text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return true;
    if (attributes & FILE_ATTRIBUTE_DIRECTORY)
        return os_fail(EISDIR);
    return !(attributes & FILE_ATTRIBUTE_READONLY) || os_fail(OS_READ_ONLY);
}

bool os_rename_unless_taken(const char *from, const char *to)
{
    os_native_path old, new;
    if (!os_to_native(from, &old) || !os_to_native(to, &new))
        return false;
    for (int tries = 0; !MoveFileExW(old.text, new.text, 0);) {
        const DWORD code = GetLastError();
        if (!may_pass(code) || !os_wait_for_others(&tries))
            return os_fail_at(&new, code);
    }
    return true;
}

/* A second link would stay behind if another program had the file open. */
bool os_back_up(const char *path, const char *backup)
{
    os_native_path native;
    return os_to_native(path, &native) && may_be_replaced(&native) &&
           os_rename_unless_taken(path, backup);
}

static bool replace_in_one_step(os_native_path *old, const os_native_path *new)
{
    if (MoveFileExW(old->text, new->text, MOVEFILE_REPLACE_EXISTING))
        return true;
    HANDLE handle = os_open_native(old, DELETE, OPEN_EXISTING, 0);
    const bool is_replaced = handle && rename_open_file(handle, new, true) == ERROR_SUCCESS;
    os_close(os_file_of(handle));
    return is_replaced;
}

/* On FAT, a file that is open, as our own input may be, can be moved away but not replaced. */
static bool replace_in_two_steps(const char *from, const char *to)
{
    char aside[OS_LONGEST_NATIVE_PATH];
    const char *slash = strrchr(to, '/');
    make_spare_name(aside, to, slash ? (size_t)(slash + 1 - to) : 0);
    if (!os_rename_unless_taken(to, aside))
        return errno == ENOENT && os_rename_unless_taken(from, to);
    const bool is_replaced = os_rename_unless_taken(from, to);
    const int reason = errno;
    if (is_replaced)
        os_remove(aside);
    else
        os_rename_unless_taken(aside, to);
    errno = reason;
    return is_replaced;
}

bool os_rename(const char *from, const char *to)
{
    os_native_path old, new;
    return os_to_native(from, &old) && os_to_native(to, &new) && may_be_replaced(&new) &&
           (replace_in_one_step(&old, &new) || replace_in_two_steps(from, to));
}

bool os_remove(const char *path)
{
    os_native_path native;
    if (!os_to_native(path, &native))
        return false;
    for (int tries = 0; !DeleteFileW(native.text);) {
        const DWORD code = GetLastError();
        if (code != ERROR_SHARING_VIOLATION || !os_wait_for_others(&tries))
            return os_fail_at(&native, code);
    }
    return true;
}
