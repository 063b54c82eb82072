/* The system's error codes, as values of errno and in words. */
#include <errno.h>
#include <string.h>

#include "os/windows/win32.h"

bool os_fail_as(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_DELETE_PENDING:
        return os_fail(ENOENT);
    case ERROR_DIRECTORY:
        return os_fail(ENOTDIR);
    case ERROR_ACCESS_DENIED:
        return os_fail(EACCES);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return os_fail(EEXIST);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return os_fail(ENOSPC);
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return os_fail(ENOMEM);
    case ERROR_FILENAME_EXCED_RANGE:
        return os_fail(ENAMETOOLONG);
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return os_fail(OS_IN_USE);
    default:
        return os_fail(OS_SYSTEM_ERROR + (int)(code & 0xFFFF));
    }
}

bool os_wait_for_others(int *tries)
{
    if (*tries > 10)
        return false;
    Sleep(1U << (*tries)++);
    return true;
}

static const struct explanation {
    int reason;
    const char *text, *remedy;
} explanations[] = {
    {OS_FORBIDDEN_CHARACTER, "Windows allows no control character and none of <>:\"|?* in a name",
     "choose another name, and put no backslash before a closing quote"},
    {OS_RESERVED_NAME,
     "Windows keeps the names CON, PRN, AUX, NUL, COM1 and LPT1 and their like for devices, with "
     "any extension",
     "choose another name"},
    {OS_BAD_ENDING, "Windows allows no name to end in a dot or a space", "choose another name"},
    {OS_NO_MATCH, "No file matches it",
     "check the path; * and ? work neither in a flag's value nor inside an archive"},
    {OS_IN_USE, "Another program is using the file", "close it there, and try again"},
    {OS_READ_ONLY, "The file is read-only", "clear that in its properties, or choose another name"},
    {ENAMETOOLONG, "File name too long"},
    {EILSEQ, "The name is not UTF-8"},
    {0}};

static const struct explanation *explanation_of(int reason)
{
    const struct explanation *found = explanations;
    while (found->reason && found->reason != reason)
        found++;
    return found;
}

/* In English where Windows has it, as the rest of the message is. */
static const char *describe_code(DWORD code)
{
    enum { LONGEST = 200 };
    static _Thread_local char text[3 * LONGEST];
    const DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    wchar_t wide[LONGEST];
    DWORD length = FormatMessageW(flags, NULL, code, MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US),
                                  wide, LONGEST, NULL);
    if (!length)
        length = FormatMessageW(flags, NULL, code, 0, wide, LONGEST, NULL);
    while (length && (wide[length - 1] == L'.' || wide[length - 1] <= L' '))
        length--;
    const int size =
        WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, text, sizeof text - 1, NULL, NULL);
    text[size] = '\0';
    if (!size)
        snprintf(text, sizeof text, "Windows error %lu", code);
    return text;
}

const char *os_describe_error(int reason)
{
    const char *text = explanation_of(reason)->text;
    if (reason >= OS_SYSTEM_ERROR)
        text = describe_code((DWORD)(reason - OS_SYSTEM_ERROR));
    errno = reason;
    return text ? text : strerror(reason);
}

const char *os_remedy_for(int reason, const char *usual)
{
    const char *remedy = explanation_of(reason)->remedy;
    return remedy ? remedy : usual;
}
