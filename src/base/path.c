#include "base/path.h"

#include "base/text.h"
#include "os/paths.h"

const char *mr_path_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

const char *mr_path_extension(const char *path)
{
    const char *name = mr_path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *mr_path_stem(mr_arena *arena, const char *path)
{
    bool is_nameless = mr_same(path, MR_STANDARD_STREAM) || mr_same(path, MR_IN_MEMORY);
    const char *name = is_nameless ? "model" : mr_path_name(path);
    return mr_copy_text(arena, name, (size_t)(mr_path_extension(name) - name));
}

char *mr_path_folder(mr_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return mr_copy_string(arena, ".");
    return mr_copy_text(arena, path, MR_MAX((size_t)(slash - path), os_root_length(path)));
}

char *mr_path_beside(mr_arena *arena, const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return mr_format(arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

bool mr_path_simplify(const char *path, char *simple, size_t size)
{
    if (strlen(path) >= size)
        return false;
    size_t root = *path == '/', length = root;
    *simple = '/';
    for (size_t part = 0; *path; path += part + (path[part] != '\0')) {
        part = strcspn(path, "/");
        if (part == 2 && strncmp(path, "..", 2) == 0) {
            if (length == root)
                return false;
            while (length > root && simple[--length] != '/')
                continue;
        } else if (part > 1 || (part == 1 && *path != '.')) {
            if (length > root)
                simple[length++] = '/';
            memcpy(simple + length, path, part);
            length += part;
        }
    }
    simple[length] = '\0';
    return true;
}

static int hex_digit(char c)
{
    const char *digits = "0123456789abcdef", *found = c ? strchr(digits, mr_lower(c)) : NULL;
    return found ? (int)(found - digits) : -1;
}

char *mr_percent_decoded(mr_arena *arena, const char *text)
{
    char *decoded = mr_copy_string(arena, text), *end = decoded;
    for (; decoded && *text; text++) {
        bool escaped = *text == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        *end++ = (char)(escaped ? hex_digit(text[1]) * 16 + hex_digit(text[2]) : *text);
        text += escaped ? 2 : 0;
    }
    if (decoded)
        *end = '\0';
    return decoded;
}

const char *mr_percent_encoded(mr_arena *arena, const char *text)
{
    char *encoded = mr_alloc(arena, strlen(text) + 1, 3), *end = encoded;
    for (const char *at = text; encoded && *at; at++) {
        bool is_plain = (mr_lower(*at) >= 'a' && mr_lower(*at) <= 'z') || mr_is_digit(*at) ||
                        strchr("-._/", *at);
        end += snprintf(end, 4, is_plain ? "%c" : "%%%02X", (unsigned char)*at);
    }
    return encoded ? encoded : text;
}
