#include "formats/gltf/builder.h"

#include <string.h>

mr_gltf_builder mr_begin_gltf(mr_arena *arena)
{
    return (mr_gltf_builder){
        arena, json_pack("{s{ssss}}", "asset", "version", "2.0", "generator", "Marrow"),
        .finite = true};
}

void mr_put(mr_gltf_builder *builder, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        mr_arena_fail(builder->arena, MR_MEMORY_EXHAUSTED);
}

int mr_put_item(mr_gltf_builder *builder, json_t *object, const char *key, json_t *value)
{
    if (!json_object_get(object, key))
        mr_put(builder, object, key, json_array());
    if (json_array_append_new(json_object_get(object, key), value) != 0)
        mr_arena_fail(builder->arena, MR_MEMORY_EXHAUSTED);
    return (int)json_array_size(json_object_get(object, key)) - 1;
}

void mr_list_extension(mr_gltf_builder *builder, const char *list, const char *name)
{
    size_t at = 0;
    json_t *listed = NULL;
    json_array_foreach(json_object_get(builder->root, list), at, listed) {
        if (mr_same(json_string_value(listed), name))
            return;
    }
    mr_put_item(builder, builder->root, list, json_string(name));
}

json_t *mr_gltf_member_at(json_t *object, const char *path, const char *end)
{
    for (size_t length = 0; object && path < end; path += length + 1) {
        length = strcspn(path, "/");
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        object = json_object_get(object, key);
    }
    return object;
}

json_t *mr_make_way(mr_gltf_builder *builder, json_t *object, const char *path)
{
    bool is_extension = false;
    for (const char *end = NULL; (end = strchr(path, '/')); path = end + 1) {
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)(end - path), path);
        if (!json_object_get(object, key))
            mr_put(builder, object, key, json_object());
        if (is_extension)
            mr_list_extension(builder, "extensionsUsed", key);
        object = json_object_get(object, key);
        is_extension = mr_same(key, "extensions");
    }
    return object;
}

void mr_put_at(mr_gltf_builder *builder, json_t *object, const char *path, json_t *value)
{
    const char *slash = strrchr(path, '/');
    mr_put(builder, mr_make_way(builder, object, path), slash ? slash + 1 : path, value);
}

int mr_put_view(mr_gltf_builder *builder, const void *bytes, size_t size, int target)
{
    size_t offset = builder->size, padded = (size + 3) / 4 * 4;
    if (!bytes || !MR_RESERVE(builder->arena, builder->buffer, offset + padded))
        return 0;
    memset(mempcpy(builder->buffer + offset, bytes, size), 0, padded - size);
    builder->size += padded;
    json_t *view = json_pack("{sisIsI}", "buffer", 0, "byteOffset", (json_int_t)offset,
                             "byteLength", (json_int_t)size);
    if (target)
        mr_put(builder, view, "target", json_integer(target));
    return mr_put_item(builder, builder->root, "bufferViews", view);
}

int mr_put_accessor(mr_gltf_builder *builder, const void *elements, size_t count, int components,
                    int type, int target, bool bounded)
{
    size_t numbers = count * (size_t)components, size = type == GL_UBYTE    ? 1
                                                        : type == GL_USHORT ? 2
                                                                            : 4;
    json_t *accessor = json_pack(
        "{sisisIss}", "bufferView", mr_put_view(builder, elements, numbers * size, target),
        "componentType", type, "count", (json_int_t)count, "type", gl_types[components]);
    float bounds[2][16];
    for (size_t at = 0; elements && type == GL_FLOAT && at < numbers; at++) {
        float number = ((const float *)elements)[at];
        size_t k = at % (size_t)components;
        builder->finite &= isfinite(number) != 0;
        bounds[0][k] = at == k ? number : MR_MIN(bounds[0][k], number);
        bounds[1][k] = at == k ? number : MR_MAX(bounds[1][k], number);
    }
    for (int side = 0; elements && type == GL_FLOAT && bounded && count && side < 2; side++)
        mr_put(builder, accessor, side ? "max" : "min", mr_json_floats(bounds[side], components));
    return mr_put_item(builder, builder->root, "accessors", accessor);
}

json_t *mr_gltf_color(mr_color color, int count)
{
    return mr_json_floats(
        (const float[]){mr_linear_from_displayed(color.r), mr_linear_from_displayed(color.g),
                        mr_linear_from_displayed(color.b), MR_CLAMP(color.a, 0, 1)},
        count);
}

void mr_put_transform(mr_gltf_builder *builder, json_t *node, const mr_transform *transform)
{
    if (!glms_vec3_eq(transform->translate, 0))
        mr_put(builder, node, "translation", mr_json_floats(transform->translate.raw, 3));
    if (!glms_vec3_eq(transform->rotate, 0))
        mr_put(
            builder, node, "rotation",
            mr_json_floats(mr_quaternion_from_rotation(mr_transform_rotation(transform)).raw, 4));
    if (!glms_vec3_eq(transform->scale, 1))
        mr_put(builder, node, "scale", mr_json_floats(transform->scale.raw, 3));
}

static void write_glb(mr_gltf_builder *builder, FILE *stream, const char *json)
{
    size_t length = strlen(json), padded = (length + 3) / 4 * 4;
    uint64_t total = GLB_HEADER + GLB_CHUNK_HEADER + (uint64_t)padded +
                     (builder->size ? GLB_CHUNK_HEADER + builder->size : 0);
    if (total > UINT32_MAX) {
        mr_arena_fail(builder->arena, MR_MEMORY_OVER_LIMIT);
        return;
    }
    fputs("glTF", stream);
    fwrite((const uint32_t[]){2, (uint32_t)total, (uint32_t)padded, GLB_JSON}, sizeof(uint32_t), 4,
           stream);
    fprintf(stream, "%s%*s", json, (int)(padded - length), "");
    if (builder->size) {
        fwrite((const uint32_t[]){(uint32_t)builder->size, GLB_BINARY}, sizeof(uint32_t), 2,
               stream);
        fwrite(builder->buffer, 1, builder->size, stream);
    }
}

void mr_finish_gltf(mr_gltf_builder *builder, FILE *stream, const char *buffer_uri)
{
    if (builder->size) {
        json_t *buffer = json_pack("{sI}", "byteLength", (json_int_t)builder->size);
        if (buffer_uri)
            mr_put(builder, buffer, "uri", json_string(buffer_uri));
        mr_put_item(builder, builder->root, "buffers", buffer);
    }
    char *json = mr_json_dump(builder->arena, builder->root,
                              MR_JSON_STYLE | (buffer_uri ? JSON_INDENT(1) : JSON_COMPACT));
    if (json && buffer_uri)
        fprintf(stream, "%s\n", json);
    else if (json)
        write_glb(builder, stream, json);
    mr_release(builder->arena, json);
    json_decref(builder->root);
}
