#include "io/member_names.h"

#include "base/path.h"
#include "base/text.h"
#include "os/paths.h"

enum { LONGEST_PART = 240, LONGEST_EXTENSION = 16 };

const char *mr_next_name_part(const char **name, size_t *length)
{
    while (**name) {
        const char *part = *name;
        *length = strcspn(part, "/\\");
        *name += *length + (part[*length] != '\0');
        if (*length > 1 || (*length == 1 && *part != '.'))
            return part;
    }
    return NULL;
}

/* Appends as much as fits within `room`, and returns whether that is all. */
static bool spell(mr_name_part *out, const char *text, size_t length, size_t room)
{
    size_t used = strlen(out->text);
    for (const char *end = text + length; text < end;) {
        uint32_t c = 0;
        size_t size = (size_t)mr_decode_utf8(text, (size_t)(end - text), &c);
        bool is_plain = size && c >= 0x20 && (c < 0x7F || c > 0x9F);
        if (used + (is_plain ? size : 3) > room)
            return false;
        if (is_plain)
            memcpy(out->text + used, text, size);
        else
            snprintf(out->text + used, 4, "%%%02X", (unsigned char)*text);
        used += is_plain ? size : 3;
        text += is_plain ? size : 1;
    }
    return true;
}

mr_name_part mr_safe_name_part(const char *part, size_t length)
{
    mr_name_part safe = {""};
    if (length == 2 && memcmp(part, "..", 2) == 0)
        return (mr_name_part){"__"};
    if (!spell(&safe, part, length, LONGEST_PART)) {
        const char *dot = memrchr(part, '.', length);
        size_t tail = dot ? (size_t)(part + length - dot) : 0;
        tail = tail <= LONGEST_EXTENSION ? tail : 0;
        safe = (mr_name_part){""};
        spell(&safe, part, length - tail, LONGEST_PART - 3 * LONGEST_EXTENSION);
        spell(&safe, part + length - tail, tail, LONGEST_PART);
    }
    if (mr_lower(*safe.text) >= 'a' && mr_lower(*safe.text) <= 'z' && safe.text[1] == ':')
        safe.text[1] = '_';
    os_mend_name(safe.text);
    return safe;
}

bool mr_is_safe_name(const char *name)
{
    const char *rest = name;
    size_t length = 0;
    return mr_next_name_part(&rest, &length) == name && !name[length] &&
           mr_same(mr_safe_name_part(name, length).text, name);
}

mr_name_part mr_numbered_name_part(const char *part, int number)
{
    mr_name_part numbered;
    const char *extension = mr_path_extension(part);
    snprintf(numbered.text, sizeof numbered.text, "%.*s_%d%s", (int)(extension - part), part,
             number, extension);
    return numbered;
}
