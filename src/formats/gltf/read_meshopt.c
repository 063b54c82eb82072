/* EXT_meshopt_compression, and KHR_meshopt_compression, which adds a coding and a filter. */
#include <meshoptimizer.h>
#include <stdlib.h>

#include "base/library.h"
#include "base/maths.h"
#include "formats/gltf/document.h"

typedef struct {
    const char *name, *function;
    const char *strides; /* that it takes, in words */
    int step, least, most;
} method;

enum { ATTRIBUTES, TRIANGLES };
enum { OCTAHEDRAL = 1 };

static const method modes[] = {
    {"ATTRIBUTES", "meshopt_decodeVertexBuffer", "a multiple of 4, up to 256", 4, 4, 256},
    {"TRIANGLES", "meshopt_decodeIndexBuffer", "2 or 4", 2, 2, 4},
    {"INDICES", "meshopt_decodeIndexSequence", "2 or 4", 2, 2, 4},
    {0}};

static const method filters[] = {
    {"NONE", NULL, "at most 256", 1, 1, 256},
    {"OCTAHEDRAL", "meshopt_decodeFilterOct", "4 or 8", 4, 4, 8},
    {"QUATERNION", "meshopt_decodeFilterQuat", "8", 8, 8, 8},
    {"EXPONENTIAL", "meshopt_decodeFilterExp", "a multiple of 4", 4, 4, 256},
    {"COLOR", "meshopt_decodeFilterColor", "4 or 8", 4, 4, 8},
    {0}};

/* meshoptimizer ends the process if it is given a stride that it does not take. */
static const method *read_method(mr_gltf *gltf, const mr_value *packed, const char *key,
                                 const method *choices, int stride)
{
    mr_value word = mr_json_member(packed, key), width = mr_json_member(packed, "byteStride");
    const method *found = choices;
    while (found->name && !mr_says(packed, key, found->name) && (word.json || found->function))
        found++;
    if (!found->name)
        mr_expected(gltf, &word,
                    choices == modes ? "ATTRIBUTES, TRIANGLES or INDICES"
                                     : "NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR");
    else if (stride % found->step != 0 || stride < found->least || stride > found->most)
        mr_expected(gltf, &width, found->strides);
    return found;
}

typedef struct {
    __typeof__(meshopt_decodeVertexBuffer) *decode;
    __typeof__(meshopt_decodeFilterOct) *filter;
} meshopt_calls;

/* Where the view's own buffer holds the same data unpacked, an older library is no obstacle. */
static bool refuse_unless_copied(mr_gltf *gltf, const mr_value *view, const mr_value *packed,
                                 const char *feature)
{
    int buffer = mr_link(gltf, view, "buffer", "buffers");
    if (buffer != MR_NONE &&
        (json_object_get(mr_gltf_entry(gltf, "buffers", buffer).json, "uri") ||
         (buffer == 0 && gltf->binary.bytes)) &&
        !mr_requires(gltf, "KHR_meshopt_compression"))
        return false;
    mr_error(gltf->context, mr_place_of(gltf, packed), "unsupported-extension",
             "this view needs %s of KHR_meshopt_compression, which the installed meshoptimizer "
             "cannot unpack; install a newer one, or export the file with EXT_meshopt_compression",
             feature);
    return true;
}

/* For normals of one byte an axis, meshoptimizer has the processor estimate a square root, and
 * processors differ in that. The third byte is the code for 1, and the fourth is left as it is. */
static void unfold_octahedra(int8_t *normal, int count)
{
    for (; count > 0; count--, normal += 4) {
        const int z = normal[2] - abs(normal[0]) - abs(normal[1]), fold = MR_MIN(z, 0);
        const int axes[3] = {normal[0] + (normal[0] < 0 ? -fold : fold),
                             normal[1] + (normal[1] < 0 ? -fold : fold), z};
        const int squared = axes[0] * axes[0] + axes[1] * axes[1] + z * z;
        const float scale = INT8_MAX / sqrtf((float)MR_MAX(squared, 1));
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = (int8_t)lrintf((float)axes[axis] * scale);
    }
}

bool mr_unpack_meshopt(mr_gltf *gltf, const mr_value *view, mr_bytes *unpacked)
{
    enum { NEWER_CODING = 0xa1, UNKNOWN_CODING = -1 };
    mr_value packed = mr_descendant(view, "extensions/KHR_meshopt_compression");
    if (!packed.json)
        packed = mr_descendant(view, "extensions/EXT_meshopt_compression");
    if (!packed.json || !mr_gltf_is_sound(gltf))
        return packed.json;
    int count = mr_whole(gltf, &packed, "count", -1),
        stride = mr_whole(gltf, &packed, "byteStride", -1);
    const method *mode = read_method(gltf, &packed, "mode", modes, stride),
                 *filter = read_method(gltf, &packed, "filter", filters, stride);
    if (mode == &modes[TRIANGLES] && count % 3 != 0)
        mr_expected(gltf, &packed, "whole triangles, with a count that is a multiple of 3");
    if (mode != &modes[ATTRIBUTES] && filter->function)
        mr_expected(gltf, &packed, "without a filter, which is only for ATTRIBUTES");
    mr_bytes source = mr_gltf_is_sound(gltf) ? mr_part_of_buffer(gltf, &packed) : (mr_bytes){0};
    meshopt_calls calls = {0};
    const os_function_slot decoding[] = {{mode->function, offsetof(meshopt_calls, decode)}, {0}},
                           filtering[] = {{filter->function, offsetof(meshopt_calls, filter)}, {0}};
    if (!source.bytes || !mr_need_functions(gltf->context, MESHOPTIMIZER_SONAME, decoding, &calls))
        return true;
    if (os_load_functions(MESHOPTIMIZER_SONAME, filtering, &calls))
        return refuse_unless_copied(gltf, view, &packed, "the COLOR filter");
    uint8_t *bytes = mr_alloc(gltf->arena, (size_t)count, (size_t)stride);
    if (!bytes)
        return true;
    int fault = calls.decode(bytes, (size_t)count, (size_t)stride, source.bytes, source.size);
    if (fault == UNKNOWN_CODING && source.size && *source.bytes == NEWER_CODING) {
        mr_release(gltf->arena, bytes);
        return refuse_unless_copied(gltf, view, &packed, "the newer coding (0xa1)");
    }
    if (fault) {
        mr_error(gltf->context, mr_place_of(gltf, &packed), "bad-compression",
                 "this meshopt data does not unpack to %d elements of %d bytes; copy or export the "
                 "file again",
                 count, stride);
        return true;
    }
    if (filter == &filters[OCTAHEDRAL] && stride == 4)
        unfold_octahedra((int8_t *)bytes, count);
    else if (calls.filter)
        calls.filter(bytes, (size_t)count, (size_t)stride);
    *unpacked = (mr_bytes){bytes, (size_t)count * (size_t)stride};
    gltf->bytes_seen += unpacked->size;
    return true;
}
