/* Looking at files and folders, and reading them. */
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "os/windows/win32.h"

HANDLE os_open_native(os_native_path *native, DWORD access, DWORD creation, DWORD flags)
{
    for (int tries = 0;;) {
        HANDLE handle = CreateFileW(native->text, access,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                    creation, flags, NULL);
        if (handle != INVALID_HANDLE_VALUE)
            return handle;
        const DWORD code = GetLastError();
        if (code != ERROR_SHARING_VIOLATION || !os_wait_for_others(&tries)) {
            os_fail_at(native, code);
            return NULL;
        }
    }
}

/* ---- Facts ---- */

/* Some virtual disks cannot say. */
static bool get_final_path(HANDLE handle, wchar_t text[OS_LONGEST_NATIVE_PATH])
{
    const DWORD length = GetFinalPathNameByHandleW(handle, text, OS_LONGEST_NATIVE_PATH, 0);
    return length && length < OS_LONGEST_NATIVE_PATH;
}

static uint64_t hash_of_name(const wchar_t *text)
{
    char path[OS_LONGEST_PATH] = "";
    if (os_from_native(text, path))
        os_fold_name(path, strlen(path));
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t at = 0; at < sizeof path && path[at]; at++)
        hash = (hash ^ (unsigned char)path[at]) * UINT64_C(0x100000001B3);
    return hash;
}

/* ReFS needs 128 bits, FAT has only the older 64, and some network disks number no file at all. */
static os_identity identity_of(HANDLE handle, const BY_HANDLE_FILE_INFORMATION *found,
                               const wchar_t *name)
{
    FILE_ID_INFO id;
    uint64_t halves[2] = {(uint64_t)found->nFileIndexHigh << 32 | found->nFileIndexLow};
    if (GetFileInformationByHandleEx(handle, FileIdInfo, &id, sizeof id))
        memcpy(halves, &id.FileId, sizeof halves);
    if ((halves[0] == 0 && halves[1] == 0) || halves[0] == UINT64_MAX)
        halves[0] = hash_of_name(name);
    return (os_identity){found->dwVolumeSerialNumber ^ (halves[1] << 32 | halves[1] >> 32),
                         halves[0]};
}

/* FAT keeps only the time of the last write. */
static int64_t last_change(HANDLE handle, FILETIME written)
{
    const int64_t ticks_before_1970 = INT64_C(116444736000000000);
    FILE_BASIC_INFO times;
    int64_t ticks = (int64_t)((uint64_t)written.dwHighDateTime << 32 | written.dwLowDateTime);
    if (GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times) &&
        times.ChangeTime.QuadPart)
        ticks = times.ChangeTime.QuadPart;
    return (int64_t)((uint64_t)(ticks - ticks_before_1970) * 100);
}

static os_facts facts_of(HANDLE handle, const wchar_t *name)
{
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return (os_facts){OS_DEVICE};
    if (!GetFileInformationByHandle(handle, &found)) {
        os_fail_as(GetLastError());
        return (os_facts){0};
    }
    return (os_facts){found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE,
                      found.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666,
                      identity_of(handle, &found, name),
                      (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                      last_change(handle, found.ftLastWriteTime)};
}

/* A symbolic link or a junction. OneDrive's files are reparse points too, but no links. */
static bool is_link(HANDLE handle)
{
    FILE_ATTRIBUTE_TAG_INFO info;
    return GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &info, sizeof info) &&
           info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           IsReparseTagNameSurrogate(info.ReparseTag);
}

static HANDLE open_existing(os_native_path *native, DWORD access, DWORD flags, os_facts *facts)
{
    HANDLE handle =
        os_open_native(native, access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags);
    *facts = handle ? facts_of(handle, native->text) : (os_facts){0};
    if (facts->kind == OS_FILE && native->must_be_folder) {
        *facts = (os_facts){0};
        errno = ENOTDIR;
    }
    if (facts->kind != OS_NOTHING)
        return handle;
    os_close(os_file_of(handle));
    return NULL;
}

static os_facts look(const char *path, DWORD flags)
{
    os_native_path native;
    os_facts facts = {0};
    if (!os_to_native(path, &native))
        return facts;
    if (native.is_device) /* To open a pipe would use it up. */
        return (os_facts){OS_DEVICE};
    HANDLE handle = open_existing(&native, FILE_READ_ATTRIBUTES, flags, &facts);
    if (handle && flags && is_link(handle))
        facts.kind = OS_LINK;
    os_close(os_file_of(handle));
    return facts;
}

os_facts os_look(const char *path)
{
    return look(path, 0);
}

os_facts os_look_at_name(const char *path)
{
    return look(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

bool os_can_read(const char *path)
{
    os_native_path native;
    os_facts facts;
    HANDLE handle =
        os_to_native(path, &native) ? open_existing(&native, GENERIC_READ, 0, &facts) : NULL;
    os_close(os_file_of(handle));
    return handle != NULL;
}

bool os_resolve(const char *path, char resolved[OS_LONGEST_PATH])
{
    os_native_path native;
    os_facts facts;
    if (!os_to_native(path, &native) || (native.is_device && !os_fail(OS_RESERVED_NAME)))
        return false;
    HANDLE handle = open_existing(&native, FILE_READ_ATTRIBUTES, 0, &facts);
    wchar_t final[OS_LONGEST_NATIVE_PATH];
    const bool fine =
        handle && os_from_native(get_final_path(handle, final) ? final : native.text, resolved);
    os_close(os_file_of(handle));
    return fine;
}

/* ---- Listing ---- */

typedef struct {
    char **names;
    size_t count, room;
} listing;

/* What is both hidden and the system's, such as a card's System Volume Information, is nobody's. */
static bool add_entry(listing *list, const WIN32_FIND_DATAW *entry)
{
    const DWORD private = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
    char name[OS_LONGEST_PATH];
    if ((entry->dwFileAttributes & private) == private || wcscmp(entry->cFileName, L".") == 0 ||
        wcscmp(entry->cFileName, L"..") == 0)
        return true;
    if (!list->names || list->count == list->room) {
        list->room = 2 * list->room + 16;
        char **names = (char **)realloc((void *)list->names, list->room * sizeof *names);
        if (!names)
            return os_fail(ENOMEM);
        list->names = names;
    }
    char *kept = os_from_native(entry->cFileName, name) ? strdup(name) : NULL;
    if (kept)
        list->names[list->count++] = kept;
    return kept || os_fail(ENOMEM);
}

static bool gather(const char *folder, listing *list)
{
    os_native_path native;
    const os_kind kind = os_look(folder).kind;
    if (kind != OS_FOLDER || !os_to_native(folder, &native))
        return kind != OS_NOTHING && os_fail(ENOTDIR);
    wcscat(native.text, native.length > native.root_length ? L"\\*" : L"*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(native.text, FindExInfoBasic, &entry, FindExSearchNameMatch,
                                     NULL, FIND_FIRST_EX_LARGE_FETCH);
    if (search == INVALID_HANDLE_VALUE) /* An empty root has not even a dot. */
        return GetLastError() == ERROR_FILE_NOT_FOUND || os_fail_as(GetLastError());
    bool fine = true;
    do
        fine = add_entry(list, &entry);
    while (fine && FindNextFileW(search, &entry));
    fine = fine && (GetLastError() == ERROR_NO_MORE_FILES || os_fail_as(GetLastError()));
    FindClose(search);
    return fine;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool os_list(const char *folder, os_visitor *visit, void *user)
{
    listing list = {0};
    const bool is_listed = gather(folder, &list);
    if (list.count)
        qsort((void *)list.names, list.count, sizeof *list.names, by_bytes);
    bool goes_on = is_listed;
    for (size_t at = 0; at < list.count; at++) {
        goes_on = goes_on && visit(user, list.names[at]);
        free(list.names[at]);
    }
    free((void *)list.names);
    return is_listed;
}

/* ---- Reading ---- */

int os_open(const char *path, os_facts *facts)
{
    os_native_path native;
    *facts = (os_facts){0};
    HANDLE handle =
        os_to_native(path, &native) ? open_existing(&native, GENERIC_READ, 0, facts) : NULL;
    if (!handle && errno == OS_FORBIDDEN_CHARACTER && strpbrk(path, "*?"))
        errno = OS_NO_MATCH;
    if (facts->kind != OS_FOLDER)
        return os_file_of(handle);
    CloseHandle(handle);
    errno = EISDIR;
    return OS_NO_FILE;
}

int os_open_standard_input(os_facts *facts)
{
    HANDLE process = GetCurrentProcess(), copy = NULL, given = os_handle_of_stream(stdin);
    if (!given || !DuplicateHandle(process, given, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        errno = EBADF;
    *facts = copy ? facts_of(copy, L"-") : (os_facts){0};
    return os_file_of(copy);
}

/* From the file's position, if there is no offset. */
static ptrdiff_t fill(HANDLE handle, const uint64_t *offset, char *buffer, size_t size)
{
    enum { MOST_AT_ONCE = 16 << 20 }; /* Network disks refuse much more. */
    size_t filled = 0;
    while (filled < size) {
        const uint64_t start = offset ? *offset + filled : 0;
        OVERLAPPED place = {0};
        place.Offset = (DWORD)start;
        place.OffsetHigh = (DWORD)(start >> 32);
        DWORD got = 0;
        if (!ReadFile(handle, buffer + filled, (DWORD)min(size - filled, MOST_AT_ONCE), &got,
                      offset ? &place : NULL)) {
            const DWORD code = GetLastError();
            if (code == ERROR_HANDLE_EOF || code == ERROR_BROKEN_PIPE)
                break;
            os_fail_as(code);
            return -1;
        }
        /* Windows' own pipes pass on even a write of no bytes. A socket, or a pipe of Wine's host,
         * has the same type but ends so. */
        if (got == 0 && !GetNamedPipeInfo(handle, NULL, NULL, NULL, NULL))
            break;
        filled += got;
    }
    return (ptrdiff_t)filled;
}

/* A read at an offset moves the position too, so that is put back, and nothing reads meanwhile. */
static SRWLOCK *lock_of(int file)
{
    static SRWLOCK locks[61];
    return &locks[(unsigned)file % ARRAYSIZE(locks)];
}

ptrdiff_t os_read(int file, void *buffer, size_t size)
{
    AcquireSRWLockExclusive(lock_of(file));
    const ptrdiff_t got = fill(os_handle_of(file), NULL, buffer, size);
    ReleaseSRWLockExclusive(lock_of(file));
    return got;
}

ptrdiff_t os_read_at(int file, uint64_t offset, void *buffer, size_t size)
{
    HANDLE handle = os_handle_of(file);
    LARGE_INTEGER position;
    ptrdiff_t got = -1;
    AcquireSRWLockExclusive(lock_of(file));
    if (SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = 0}, &position, FILE_CURRENT)) {
        got = fill(handle, &offset, buffer, size);
        SetFilePointerEx(handle, position, NULL, FILE_BEGIN);
    } else {
        os_fail_as(GetLastError());
    }
    ReleaseSRWLockExclusive(lock_of(file));
    return got;
}

void os_close(int file)
{
    if (file != OS_NO_FILE)
        CloseHandle(os_handle_of(file));
}

static FILE *open_for_reading(const char *path)
{
    const int file = os_open(path, &(os_facts){0});
    const int descriptor = file == OS_NO_FILE ? -1 : _open_osfhandle(file, _O_RDONLY | _O_BINARY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (descriptor < 0)
        os_close(file);
    else if (!stream)
        _close(descriptor);
    return stream;
}

FILE *os_open_stream(const char *path, const char *mode)
{
    if (*mode == 'r')
        return open_for_reading(path);
    os_native_path native;
    if (os_look(path).kind == OS_FOLDER)
        errno = EISDIR;
    else if (os_can_name(path) && os_to_native(path, &native)) {
        HANDLE handle = os_open_native(&native, GENERIC_WRITE,
                                       native.is_device ? OPEN_EXISTING : CREATE_ALWAYS, 0);
        return handle ? os_stream_of(os_file_of(handle)) : NULL;
    }
    return NULL;
}
