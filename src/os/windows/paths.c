/* Roots and names, as text. */
#include <string.h>

#include "os/text.h"
#include "os/windows/win32.h"

bool os_starts_with_drive(const char *path)
{
    return (*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':';
}

size_t os_root_length(const char *path)
{
    if (os_starts_with_drive(path))
        return path[2] == '/' ? 3 : 0;
    if (path[0] != '/' || path[1] != '/' || !path[2] || path[2] == '/')
        return path[0] == '/';
    size_t length = 2;
    for (int part = 0; part < 2; part++) { /* the server, and its share */
        length += strcspn(path + length, "/");
        length += path[length] == '/';
    }
    return length;
}

void os_make_plain(char *path)
{
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    if (strncmp(path, "//?/", 4) != 0 && strncmp(path, "//./", 4) != 0)
        return;
    if (os_starts_with_drive(path + 4) && path[6] == '/')
        memmove(path, path + 4, strlen(path + 4) + 1);
    else if (os_compare_beginnings(path + 4, "UNC/", 4) == 0)
        memmove(path + 2, path + 8, strlen(path + 8) + 1);
}

const char *os_split_root(const char *named, char root[OS_LONGEST_PATH])
{
    /* That slash is what file:// leaves of a URI. */
    named += *named == '/' && os_starts_with_drive(named + 1);
    const size_t length = strlen(named);
    if (length >= OS_LONGEST_PATH)
        return NULL;
    os_make_plain(memcpy(root, named, length + 1));
    const size_t root_length = os_root_length(root), rest = strlen(root + root_length);
    root[root_length] = '\0';
    return root_length ? named + length - rest : NULL;
}

/* Makefiles that were written for Linux have the second. */
bool os_names_device(const char *path)
{
    return os_compare_words(path, "NUL") == 0 || strcmp(path, "/dev/null") == 0 ||
           os_compare_words(path, "//./NUL") == 0 ||
           os_compare_beginnings(path, "//./pipe/", 9) == 0;
}

static bool is_forbidden(char c)
{
    return (unsigned char)c < ' ' || strchr("<>:\"|?*", c);
}

int os_fault_of_name(const char *name, size_t length)
{
    for (size_t at = 0; at < length; at++)
        if (is_forbidden(name[at]))
            return OS_FORBIDDEN_CHARACTER;
    char start[32];
    snprintf(start, sizeof start, "%.*s", (int)length, name);
    if (os_reserved_length(start))
        return OS_RESERVED_NAME;
    return length && strchr(". ", name[length - 1]) ? OS_BAD_ENDING : 0;
}

void os_mend_name(char *name)
{
    for (char *at = name; *at; at++)
        if (is_forbidden(*at) || (!at[1] && strchr(". ", *at)))
            *at = '_';
    const size_t length = os_reserved_length(name);
    if (length) {
        memmove(name + length + 1, name + length, strlen(name + length) + 1);
        name[length] = '_';
    }
}

/* The few letters whose capitals take another number of bytes stay as they are. */
static void fold_letter(char *letter, int size)
{
    wchar_t given = 0, capital = 0;
    char folded[4];
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, letter, size, &given, 1) &&
        LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, &given, 1, &capital, 1, NULL, NULL,
                      0) &&
        WideCharToMultiByte(CP_UTF8, 0, &capital, 1, folded, sizeof folded, NULL, NULL) == size)
        memcpy(letter, folded, (size_t)size);
}

void os_fold_name(char *name, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        const unsigned char first = (unsigned char)name[at];
        const size_t size = first < 0xE0 ? 2 : 3;
        if (first >= 'A' && first <= 'Z')
            name[at] += 'a' - 'A';
        else if (first >= 0xC0 && first < 0xF0 && at + size <= length)
            fold_letter(name + at, (int)size);
    }
}
