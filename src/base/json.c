#include "base/json.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "base/number.h"
#include "base/text.h"
#include "os/locale.h"

json_t *mr_json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    size_t size = strlen(text);
    char *mended = string ? NULL : malloc(3 * size + 1), *end = mended;
    if (!mended)
        return string;
    for (size_t at = 0; at < size;) {
        uint32_t character = 0;
        size_t length = (size_t)mr_decode_utf8(text + at, size - at, &character);
        end = length ? mempcpy(end, text + at, length) : stpcpy(end, "\xEF\xBF\xBD");
        at += MR_MAX(length, 1);
    }
    string = json_stringn(mended, (size_t)(end - mended));
    free(mended);
    return string;
}

json_t *mr_json_float(float value)
{
    if (!isfinite(value))
        return json_null();
    if (fabsf(value) < 0x1p24F && value == (float)(int)value)
        return json_integer((int)value);
    return json_real(mr_tidy_double(value));
}

json_t *mr_json_floats(const float *values, int count)
{
    json_t *array = json_array();
    for (int at = 0; at < count; at++)
        mr_json_append(&array, mr_json_float(values[at]));
    return array;
}

void mr_json_append(json_t **array, json_t *item)
{
    if (json_array_append_new(*array, item) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

void mr_json_set(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

typedef struct {
    mr_arena *arena;
    char *text;
    size_t size;
    bool failed;
} dump;

static int add_to_dump(const char *part, size_t size, void *data)
{
    dump *to = data;
    to->failed = to->failed || !MR_RESERVE(to->arena, to->text, to->size + size + 1);
    if (to->failed)
        return -1;
    *(char *)mempcpy(to->text + to->size, part, size) = '\0';
    to->size += size;
    return 0;
}

char *mr_json_dump(mr_arena *arena, const json_t *value, size_t flags)
{
    dump to = {arena};
    os_locale *locale = os_enter_c_locale();
    int status = json_dump_callback(value, add_to_dump, &to, flags);
    os_leave_c_locale(locale);
    if (status != 0 && !to.failed)
        return mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    return to.failed ? NULL : to.text;
}

bool mr_json_print(const json_t *value, FILE *stream, size_t flags)
{
    os_locale *locale = os_enter_c_locale();
    int status = json_dumpf(value, stream, flags);
    os_leave_c_locale(locale);
    return status == 0;
}
