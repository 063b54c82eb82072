/* Between our paths and the system's. We resolve "." and ".." ourselves, since Windows would also
 * drop the dots and spaces that end a name, and take a folder's aux.png for a device. */
#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "os/windows/win32.h"

enum { LONGEST_NAME = 255 };

static bool append(os_native_path *native, const char *text, size_t length)
{
    wchar_t *start = native->text + native->length;
    if (native->length + length + 4 > OS_LONGEST_NATIVE_PATH) /* with room for a listing's \* */
        return os_fail(ENAMETOOLONG);
    const int count = length ? MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, (int)length,
                                                   start, (int)length)
                             : 0;
    for (int at = 0; at < count; at++)
        start[at] = start[at] == L'/' ? L'\\' : start[at];
    start[count] = L'\0';
    native->length += (size_t)count;
    return count || !length || os_fail(EILSEQ);
}

static bool append_text(os_native_path *native, const char *text)
{
    return append(native, text, strlen(text));
}

DWORD os_attributes_up_to(os_native_path *native, size_t length)
{
    const wchar_t cut = native->text[length];
    native->text[length] = L'\0';
    const DWORD attributes = GetFileAttributesW(native->text);
    native->text[length] = cut;
    return attributes;
}

static size_t length_of_folder(const os_native_path *native, size_t length)
{
    while (length > native->root_length && native->text[--length] != L'\\')
        continue;
    return length;
}

/* Whether the longest start of the path that exists, within that length, is a file. */
static bool leads_to_file(os_native_path *native, size_t length)
{
    for (; length > native->root_length; length = length_of_folder(native, length)) {
        const DWORD attributes = os_attributes_up_to(native, length);
        if (attributes != INVALID_FILE_ATTRIBUTES)
            return !(attributes & FILE_ATTRIBUTE_DIRECTORY);
    }
    return false;
}

bool os_fail_at(os_native_path *native, DWORD code)
{
    const bool is_absent = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ||
                           code == ERROR_INVALID_NAME || code == ERROR_DIRECTORY;
    if (is_absent && !native->is_device &&
        leads_to_file(native, length_of_folder(native, native->length)))
        return os_fail(ENOTDIR);
    return is_absent && native->fault ? os_fail(native->fault) : os_fail_as(code);
}

static bool climb(os_native_path *native)
{
    if (leads_to_file(native, native->length))
        return os_fail(ENOTDIR);
    native->length = length_of_folder(native, native->length);
    native->text[native->length] = L'\0';
    if (native->fault_end > native->length)
        native->fault = 0;
    return true;
}

/* A colon would name a hidden stream of a file, so the system never sees one. */
static bool append_name(os_native_path *native, const char *name, size_t length)
{
    const size_t before = native->length;
    const int fault = os_fault_of_name(name, length);
    const bool is_added =
        (fault != OS_FORBIDDEN_CHARACTER || os_fail(fault)) &&
        (before == native->root_length || append_text(native, "/")) &&
        append(native, name, length) &&
        (native->length - before - (before != native->root_length) <= LONGEST_NAME ||
         os_fail(ENAMETOOLONG));
    if (!is_added)
        return leads_to_file(native, before) && os_fail(ENOTDIR);
    if (fault) {
        native->fault = fault;
        native->fault_end = native->length;
    }
    return true;
}

static bool append_parts(os_native_path *native, const char *path)
{
    for (size_t length = 0; *path; path += length + (path[length] != '\0')) {
        length = strcspn(path, "/");
        const bool is_dots = length <= 2 && strspn(path, ".") == length;
        native->must_be_folder = is_dots || path[length];
        if (is_dots ? length == 2 && !climb(native) : !append_name(native, path, length))
            return false;
    }
    return true;
}

static bool begin_at_root(os_native_path *native, const char *path)
{
    const size_t length = os_root_length(path);
    if (strncmp(path, "//./", 4) == 0)
        return os_fail(OS_RESERVED_NAME);
    const size_t skipped = strncmp(path, "//?/", 4) == 0 ? 4 : *path == '/' ? 2 : 0;
    const bool fine = length > skipped && append_text(native, skipped == 2 ? "//?/UNC/" : "//?/") &&
                      append(native, path + skipped, length - skipped) &&
                      (path[length - 1] == '/' || append_text(native, "/"));
    native->root_length = native->length;
    return fine;
}

static bool begin_at_current_folder(os_native_path *native, bool only_its_root)
{
    char folder[OS_LONGEST_PATH];
    const DWORD length = GetCurrentDirectoryW(OS_LONGEST_NATIVE_PATH, native->text);
    if (!length || length >= OS_LONGEST_NATIVE_PATH)
        return os_fail(ENAMETOOLONG);
    return os_from_native(native->text, folder) && begin_at_root(native, folder) &&
           (only_its_root || append_parts(native, folder + os_root_length(folder)));
}

bool os_to_native(const char *path, os_native_path *native)
{
    char plain[OS_LONGEST_NATIVE_PATH];
    const size_t length = strlen(path);
    if (!length || length >= sizeof plain)
        return os_fail(length ? ENAMETOOLONG : ENOENT);
    os_make_plain(memcpy(plain, path, length + 1));
    native->length = native->root_length = native->fault_end = 0;
    native->fault = 0;
    native->must_be_folder = false;
    native->is_device = os_names_device(plain);
    if (native->is_device)
        return append_text(native, strncmp(plain, "//", 2) == 0 ? plain : "//./NUL");
    const size_t root = os_root_length(plain);
    return (root > 1 ? begin_at_root(native, plain) : begin_at_current_folder(native, root == 1)) &&
           append_parts(native, plain + root);
}

bool os_from_native(const wchar_t *text, char path[OS_LONGEST_PATH])
{
    if (!WideCharToMultiByte(CP_UTF8, 0, text, -1, path, OS_LONGEST_PATH, NULL, NULL))
        return os_fail(ENAMETOOLONG);
    os_make_plain(path);
    return true;
}

bool os_can_name(const char *path)
{
    os_native_path native;
    return os_to_native(path, &native) &&
           (!native.fault ||
            os_attributes_up_to(&native, native.fault_end) != INVALID_FILE_ATTRIBUTES ||
            os_fail(native.fault));
}

void os_spell_as_stored(char *path)
{
    os_native_path native;
    WIN32_FIND_DATAW found;
    if (!os_to_native(path, &native) || native.is_device || native.must_be_folder)
        return;
    HANDLE search =
        FindFirstFileExW(native.text, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE)
        return;
    FindClose(search);
    char stored[OS_LONGEST_PATH], *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (os_from_native(found.cFileName, stored) && strlen(stored) == strlen(name))
        memcpy(name, stored, strlen(name) + 1);
}
