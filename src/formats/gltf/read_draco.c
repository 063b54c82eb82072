/* KHR_draco_mesh_compression. */
#include "formats/gltf/document.h"
#include "formats/gltf/shim_draco.h"
#include "os/process.h"

#define EXTENSION "KHR_draco_mesh_compression"

#define DRACO_FUNCTIONS(X)                                                                         \
    X(mr_draco_measure)                                                                            \
    X(mr_draco_decode)                                                                             \
    X(mr_draco_free)                                                                               \
    X(mr_draco_copy_indices)                                                                       \
    X(mr_draco_copy_attribute)
#define SLOT(name) OS_FUNCTION_SLOT(draco_calls, name)

typedef struct {
    DRACO_FUNCTIONS(OS_FUNCTION_POINTER)
} draco_calls;

/* About what the decoder takes, in memory of its own, for each face and each vertex. */
enum { BYTES_AN_ELEMENT = 128 };

static bool need_draco(mr_gltf *gltf, const mr_value *packed, draco_calls *draco)
{
    static const os_function_slot slots[] = {DRACO_FUNCTIONS(SLOT){0}};
    const char *reason = os_load_module("marrow-draco.so", slots, draco);
    if (reason)
        mr_error(gltf->context, mr_place_of(gltf, packed), "unsupported-extension",
                 "this mesh needs " EXTENSION ", whose decoder could not be loaded (%.200s); "
                 "install Marrow with libdraco, or export the file without compression",
                 reason);
    return !reason;
}

static void report_damage(mr_gltf *gltf, const mr_value *place, const char *fault)
{
    mr_error(gltf->context, mr_place_of(gltf, place), "bad-compression",
             "this Draco data does not unpack (%s); copy or export the file again", fault);
}

/* The accessor gives its shape, but the mesh its count, which some encoders leave out of date. */
static mr_floats unpack_attribute(mr_gltf *gltf, const draco_calls *draco,
                                  const mr_draco_mesh *mesh, const mr_value *ids,
                                  const mr_value *link, const char *name)
{
    int index = mr_index_in(gltf, link, "accessors"), id = mr_whole(gltf, ids, name, -1);
    if (!mr_gltf_is_sound(gltf))
        return (mr_floats){0};
    mr_value accessor = mr_gltf_entry(gltf, "accessors", index), place = mr_json_member(ids, name);
    int components = mr_width_of_accessor(&accessor);
    size_t count = (size_t)mesh->point_count * (size_t)components;
    float *numbers = mr_alloc(gltf->arena, mesh->point_count, (size_t)components * sizeof(float));
    if (!numbers)
        return (mr_floats){0};
    bool is_there = draco->mr_draco_copy_attribute(mesh, (uint32_t)id, components,
                                                   (float)mr_divisor_of(gltf, &accessor), numbers);
    if (is_there && mr_are_finite(numbers, count))
        return (mr_floats){numbers, (int)mesh->point_count, components};
    report_damage(gltf, &place,
                  is_there ? "its numbers are not all finite"
                           : "it has no attribute of this id and its accessor's type");
    return (mr_floats){0};
}

static void unpack_mesh(mr_gltf *gltf, const draco_calls *draco, const mr_draco_mesh *mesh,
                        const mr_value *primitive, const mr_value *packed, mr_unpacked *result)
{
    mr_value ids = mr_json_member(packed, "attributes"),
             links = mr_json_member(primitive, "attributes");
    result->attributes = MR_NEW(gltf->arena, mr_floats, json_object_size(ids.json));
    result->indices = MR_NEW(gltf->arena, uint32_t, 3 * (size_t)mesh->face_count);
    if (!result->attributes || !result->indices)
        return;
    result->index_count = 3 * (int)mesh->face_count;
    draco->mr_draco_copy_indices(mesh, result->indices);
    /* A morph target with no view of its own is as long as this mesh. */
    gltf->bytes_seen += mesh->point_count;
    int count = 0;
    for (void *at = json_object_iter(ids.json); at && mr_gltf_is_sound(gltf);
         at = json_object_iter_next(ids.json, at)) {
        const char *name = json_object_iter_key(at);
        mr_value link = mr_json_member(&links, name);
        if (!link.json || *name == '_') /* an application's own, which is never read */
            continue;
        result->attributes[count] = unpack_attribute(gltf, draco, mesh, &ids, &link, name);
        mr_map_put_name(gltf->arena, &result->names, name, count++);
    }
}

static bool has_plain_copy(mr_gltf *gltf, const mr_value *primitive)
{
    mr_value links = mr_json_member(primitive, "attributes");
    int index = mr_link(gltf, &links, "POSITION", "accessors");
    return index != MR_NONE &&
           json_object_get(mr_gltf_entry(gltf, "accessors", index).json, "bufferView") &&
           !mr_requires(gltf, EXTENSION);
}

mr_unpacked mr_unpack_draco(mr_gltf *gltf, const mr_value *primitive)
{
    mr_unpacked result = {0};
    mr_value packed = mr_descendant(primitive, "extensions/" EXTENSION),
             link = mr_json_member(&packed, "bufferView");
    if (!packed.json || !mr_gltf_is_sound(gltf) || has_plain_copy(gltf, primitive))
        return result;
    mr_bytes view = mr_buffer_view(gltf, &link, &(int){0});
    draco_calls draco;
    if (!view.bytes || !need_draco(gltf, &packed, &draco))
        return result;
    uint64_t elements = draco.mr_draco_measure(view.bytes, view.size);
    mr_draco_mesh mesh = {.fault = "it does not begin as a mesh of version 2.2 does"};
    if (elements > 0 && elements < INT32_MAX / 3 &&
        mr_has_room(gltf->arena, (size_t)elements, BYTES_AN_ELEMENT))
        draco.mr_draco_decode(view.bytes, view.size, &mesh);
    if (mesh.lacked_memory)
        mr_arena_fail(gltf->arena, MR_MEMORY_EXHAUSTED);
    if (mesh.decoded)
        unpack_mesh(gltf, &draco, &mesh, primitive, &packed, &result);
    else if (mr_gltf_is_sound(gltf))
        report_damage(gltf, &packed, mesh.fault);
    draco.mr_draco_free(&mesh);
    return result;
}
