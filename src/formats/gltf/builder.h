/* Puts together a glTF file's JSON and its one buffer. */
#ifndef MR_GLTF_BUILDER_H
#define MR_GLTF_BUILDER_H

#include "base/json.h"
#include "formats/gltf/format.h"
#include "model/model.h"

/* If memory runs short the arena says so, and the calls do nothing. */
typedef struct {
    mr_arena *arena;
    json_t *root;
    uint8_t *buffer;
    size_t size;
    bool finite; /* every float so far */
} mr_gltf_builder;

mr_gltf_builder mr_begin_gltf(mr_arena *arena);

/* These take over `value`. The first appends to an array of `object`, which it makes if need be,
 * and returns the index. */
int mr_put_item(mr_gltf_builder *builder, json_t *object, const char *key, json_t *value);
void mr_put(mr_gltf_builder *builder, json_t *object, const char *key, json_t *value);

/* The object that the last key of `path` belongs in, such as "a/b/" or "a/b/key". It makes those on
 * the way, and lists any extension among them as used. NULL if memory is short. */
json_t *mr_make_way(mr_gltf_builder *builder, json_t *object, const char *path);
/* The member at the part of such a path that starts before `end`, or NULL. */
json_t *mr_gltf_member_at(json_t *object, const char *path, const char *end);
/* As mr_put, at the end of such a path. */
void mr_put_at(mr_gltf_builder *builder, json_t *object, const char *path, json_t *value);
/* Adds to "extensionsUsed" or "extensionsRequired", unless it is there. */
void mr_list_extension(mr_gltf_builder *builder, const char *list, const char *name);

enum { GL_NO_TARGET = 0, GL_VERTICES = 34962, GL_INDICES = 34963 };

/* These return the index of the view, and of the accessor. With `bounded`, it has a min and a max.
 */
int mr_put_view(mr_gltf_builder *builder, const void *bytes, size_t size, int target);
int mr_put_accessor(mr_gltf_builder *builder, const void *elements, size_t count, int components,
                    int type, int target, bool bounded);

/* The first 3 or all 4 channels of a displayed colour, made linear. */
json_t *mr_gltf_color(mr_color color, int count);

void mr_put_transform(mr_gltf_builder *builder, json_t *node, const mr_transform *transform);

/* Writes a .glb; or with a `buffer_uri`, the JSON alone. Frees the JSON. */
void mr_finish_gltf(mr_gltf_builder *builder, FILE *stream, const char *buffer_uri);

#endif
