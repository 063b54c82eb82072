/* What Jansson needs to take our names and numbers safely. NULL results pass through Jansson's own
 * calls as failures, so only the last result of a chain needs checking. */
#ifndef MR_BASE_JSON_H
#define MR_BASE_JSON_H

#include <jansson.h>

#include "base/memory.h"

/* ASCII only, so that no name can steer a terminal; floats with their shortest digits. */
#define MR_JSON_STYLE (JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9))

/* Bytes that are not UTF-8 become U+FFFD. NULL becomes null. */
json_t *mr_json_text(const char *text);
/* One that is not finite becomes null. */
json_t *mr_json_float(float value);
json_t *mr_json_floats(const float *values, int count);

/* Takes over `value`. If it cannot be set, frees *object and sets it to NULL. */
void mr_json_set(json_t **object, const char *key, json_t *value);

/* Takes over `item`. If it cannot be added, frees *array and sets it to NULL. */
void mr_json_append(json_t **array, json_t *item);

/* NULL on failure. json_dumps would instead leave out a key for which memory was short. */
char *mr_json_dump(mr_arena *arena, const json_t *value, size_t flags);
/* Both write numbers alike in every locale. */
bool mr_json_print(const json_t *value, FILE *stream, size_t flags);

#endif
