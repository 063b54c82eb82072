#include "formats/gltf/document.h"

#include <string.h>

#include "base/digits.h"

/* Every value that is looked at gets its pointer, and printf is slow. */
static void extend_pointer(mr_value *child, const mr_value *parent, size_t most_kept,
                           const char *step)
{
    const size_t kept = strnlen(parent->pointer, most_kept);
    memcpy(child->pointer, parent->pointer, kept);
    child->pointer[kept] = '/';
    memcpy(child->pointer + kept + 1, step, strnlen(step, sizeof child->pointer - most_kept - 2));
}

mr_value mr_json_member(const mr_value *object, const char *key)
{
    mr_value member = {json_object_get(object->json, key)};
    extend_pointer(&member, object, 80, key);
    return member;
}

mr_value mr_descendant(const mr_value *object, const char *path)
{
    mr_value found = *object;
    while (*path && found.json) {
        char key[64];
        size_t length = strcspn(path, "/");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        found = mr_json_member(&found, key);
        path += length + (path[length] == '/');
    }
    return found;
}

mr_value mr_item(const mr_value *array, int index)
{
    mr_value item = {json_array_get(array->json, (size_t)index)};
    char digits[MR_NUMBER_ROOM];
    *mr_put_whole(digits, (unsigned)index) = '\0';
    extend_pointer(&item, array, 100, digits);
    return item;
}

int mr_length(const mr_value *array)
{
    return (int)json_array_size(array->json);
}

int mr_count_of(const mr_gltf *gltf, const char *collection)
{
    return (int)json_array_size(json_object_get(gltf->root.json, collection));
}

mr_value mr_gltf_entry(const mr_gltf *gltf, const char *collection, int index)
{
    mr_value array = mr_json_member(&gltf->root, collection);
    return mr_item(&array, index);
}

mr_place mr_place_of(const mr_gltf *gltf, const mr_value *value)
{
    return (mr_place){gltf->model->path, 0, value->pointer};
}

void mr_expected(mr_gltf *gltf, const mr_value *value, const char *expected)
{
    mr_error(gltf->context, mr_place_of(gltf, value), "bad-gltf",
             "this %s %s; correct it, or export the file again",
             value->json ? "should be" : "is missing, and should be", expected);
}

bool mr_gltf_is_sound(const mr_gltf *gltf)
{
    return gltf->context->status == MARROW_OK && mr_arena_state(gltf->arena) == MR_MEMORY_FINE;
}

static bool is_whole_below(json_t *json, double limit)
{
    double number = json_number_value(json);
    return json_is_number(json) && number >= 0 && number < limit && number == floor(number);
}

int mr_index_in(mr_gltf *gltf, const mr_value *value, const char *collection)
{
    if (is_whole_below(value->json, mr_count_of(gltf, collection)))
        return (int)json_number_value(value->json);
    char expected[80];
    snprintf(expected, sizeof expected, "an index into the file's %d %s",
             mr_count_of(gltf, collection), collection);
    mr_expected(gltf, value, expected);
    return MR_NONE;
}

int mr_link(mr_gltf *gltf, const mr_value *object, const char *key, const char *collection)
{
    if (!json_object_get(object->json, key))
        return MR_NONE;
    mr_value value = mr_json_member(object, key);
    return mr_index_in(gltf, &value, collection);
}

int mr_whole(mr_gltf *gltf, const mr_value *object, const char *key, int otherwise)
{
    mr_value value = mr_json_member(object, key);
    if (is_whole_below(value.json, INT32_MAX))
        return (int)json_number_value(value.json);
    if (value.json || otherwise < 0)
        mr_expected(gltf, &value, "a whole number from 0 to 2,147,483,646");
    return MR_MAX(otherwise, 0);
}

static bool is_float(json_t *json)
{
    return json_is_number(json) && mr_fits_float(json_number_value(json));
}

float mr_real(mr_gltf *gltf, const mr_value *object, const char *key, float otherwise)
{
    mr_value value = mr_json_member(object, key);
    if (value.json && !is_float(value.json))
        mr_expected(gltf, &value, "a number");
    return is_float(value.json) ? (float)json_number_value(value.json) : otherwise;
}

bool mr_reals(mr_gltf *gltf, const mr_value *object, const char *key, float *numbers, int count)
{
    json_t *array = json_object_get(object->json, key);
    bool sound = array && json_array_size(array) == (size_t)count;
    for (size_t at = 0; sound && at < (size_t)count; at++)
        sound = is_float(json_array_get(array, at));
    for (size_t at = 0; sound && at < (size_t)count; at++)
        numbers[at] = (float)json_number_value(json_array_get(array, at));
    if (array && !sound) {
        char expected[40];
        snprintf(expected, sizeof expected, "a list of %d numbers", count);
        mr_value value = mr_json_member(object, key);
        mr_expected(gltf, &value, expected);
    }
    return sound;
}

const char *mr_name_of(mr_gltf *gltf, const mr_value *object, const char *stem, int index)
{
    const char *name = json_string_value(json_object_get(object->json, "name"));
    name = name && *name ? mr_copy_string(gltf->arena, name)
                         : mr_format(gltf->arena, "%s%d", stem, index);
    return name ? name : stem;
}

bool mr_says(const mr_value *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object->json, key));
    return value && mr_same(value, text);
}
