#include "base/names.h"

#include <string.h>

#include "base/text.h"
#include "os/paths.h"

enum { LONGEST_PLAIN_NAME = 120 };

static const char *key_for(mr_namer *namer, const char *name)
{
    char *folded = namer->ignores_case ? mr_copy_string(namer->arena, name) : NULL;
    if (folded)
        os_fold_name(folded, strlen(folded));
    return folded ? folded : name;
}

const char *mr_unique_name(mr_namer *namer, const char *wanted)
{
    const char *wanted_key = key_for(namer, wanted), *name = wanted, *key = wanted_key;
    int number = mr_map_get_name(&namer->taken, key);
    while (mr_map_get_name(&namer->taken, key) != MR_NONE) {
        name = mr_format(namer->arena, "%s_%d", wanted, number++);
        if (!name)
            return wanted;
        key = key_for(namer, name);
    }
    mr_map_put_name(namer->arena, &namer->taken, key, 2);
    if (key != wanted_key)
        mr_map_put_name(namer->arena, &namer->taken, wanted_key, number);
    return name;
}

const char *mr_plain_name(mr_arena *arena, const char *name)
{
    char plain[LONGEST_PLAIN_NAME + 5] = "_";
    size_t used = 0;
    for (const char *at = name; *at && used < LONGEST_PLAIN_NAME;) {
        uint32_t c = 0;
        size_t length = (size_t)mr_decode_utf8(at, strnlen(at, 4), &c);
        bool is_letter = mr_lower(*at) >= 'a' && mr_lower(*at) <= 'z';
        bool is_inner_mark = used > 0 && (*at == '-' || (*at == '.' && at[1] && at[1] != '.'));
        if (is_letter || mr_is_digit(*at) || is_inner_mark ||
            (length > 1 && c >= 0xC0 && (c < 0x2000 || c > 0x3000) && c < 0xFFF0)) {
            memcpy(plain + used, at, length);
            used += length;
        } else {
            plain[used++] = '_';
        }
        at += MR_MAX(length, 1);
    }
    const char *copy = mr_copy_text(arena, plain, MR_MAX(used, 1));
    return copy ? copy : "_";
}
