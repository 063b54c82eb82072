#include "os/paths.h"

#include <string.h>

size_t os_root_length(const char *path)
{
    return *path == '/';
}

const char *os_split_root(const char *named, char root[OS_LONGEST_PATH])
{
    memcpy(root, "/", sizeof "/");
    return *named == '/' ? named + 1 : NULL;
}

bool os_names_device(const char *path)
{
    return strncmp(path, "/dev/", strlen("/dev/")) == 0;
}

void os_spell_as_stored(char *path) /* NOLINT(readability-non-const-parameter) */
{
    (void)path;
}

void os_fold_name(char *name, size_t length)
{
    for (char *at = name; at < name + length; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
}

bool os_can_name(const char *path)
{
    (void)path;
    return true;
}

void os_mend_name(char *name) /* NOLINT(readability-non-const-parameter) */
{
    (void)name;
}

const char *os_describe_error(int reason)
{
    return strerror(reason);
}

const char *os_remedy_for(int reason, const char *usual)
{
    (void)reason;
    return usual;
}
