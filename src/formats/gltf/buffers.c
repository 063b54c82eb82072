/* URIs, buffers, views and accessors. */
#include <inttypes.h>
#include <string.h>

#include "base/base64.h"
#include "base/path.h"
#include "base/scan.h"
#include "formats/gltf/document.h"
#include "formats/gltf/format.h"
#include "io/find.h"

static mr_bytes decode_data_uri(mr_gltf *gltf, const mr_value *uri, const char *text)
{
    const char *digits = strstr(text, ";base64,");
    size_t length = digits ? strlen(digits += strlen(";base64,")) : 0;
    uint8_t *bytes = mr_alloc(gltf->arena, length - length / 4 + 1, 1), *end = bytes;
    if (!bytes)
        return (mr_bytes){0};
    size_t used = digits ? mr_base64_decode(&(mr_base64_state){0}, digits, length, &end) : 0;
    if (digits && !digits[used + strspn(digits + used, "=")])
        return (mr_bytes){bytes, (size_t)(end - bytes)};
    mr_expected(gltf, uri, "a data URI in base64");
    return (mr_bytes){0};
}

mr_bytes mr_fetch_uri(mr_gltf *gltf, const mr_value *uri, bool *found)
{
    const char *text = json_string_value(uri->json);
    *found = true;
    if (!text) {
        mr_expected(gltf, uri, "a URI");
        return (mr_bytes){0};
    }
    if (mr_starts_with(text, "data:"))
        return decode_data_uri(gltf, uri, text);
    /* Some exporters do not escape their paths, so a real "%20" is tried as well. */
    const char *spellings[] = {mr_percent_decoded(gltf->arena, text), text}, *path = NULL;
    for (int at = 0; at < 2 && !path && spellings[at]; at++)
        path = mr_find_named_file(gltf->context, gltf->arena, gltf->model->path, spellings[at],
                                  "textures");
    *found = path != NULL;
    return path ? mr_read_file(gltf->context, gltf->arena, path) : (mr_bytes){0};
}

static mr_bytes buffer_at(mr_gltf *gltf, int index)
{
    static const size_t tried = SIZE_MAX;
    mr_bytes *buffer = &gltf->buffers[index];
    if (buffer->bytes || buffer->size == tried)
        return *buffer;
    mr_value entry = mr_gltf_entry(gltf, "buffers", index), uri = mr_json_member(&entry, "uri");
    bool found = true;
    *buffer = !uri.json && index == 0 && gltf->binary.bytes ? gltf->binary
                                                            : mr_fetch_uri(gltf, &uri, &found);
    if (!found)
        mr_error(gltf->context, mr_place_of(gltf, &uri), "missing-buffer",
                 "the buffer \"%.200s\" was not found; put it beside the model, or add its folder "
                 "as a search folder",
                 json_string_value(uri.json));
    gltf->bytes_seen += buffer->bytes ? buffer->size : 0;
    buffer->size = buffer->bytes ? buffer->size : tried;
    return *buffer;
}

mr_bytes mr_part_of_buffer(mr_gltf *gltf, const mr_value *view)
{
    mr_value link = mr_json_member(view, "buffer");
    int index = mr_index_in(gltf, &link, "buffers");
    mr_bytes buffer = index == MR_NONE ? (mr_bytes){0} : buffer_at(gltf, index);
    size_t offset = (size_t)mr_whole(gltf, view, "byteOffset", 0),
           size = (size_t)mr_whole(gltf, view, "byteLength", -1);
    if (buffer.bytes && offset + size <= buffer.size)
        return (mr_bytes){buffer.bytes + offset, size};
    if (buffer.bytes)
        mr_error(gltf->context, mr_place_of(gltf, view), "buffer-range",
                 "this view ends at byte %zu, but its buffer has %zu; check that the buffer is "
                 "this model's, and not cut short",
                 offset + size, buffer.size);
    return (mr_bytes){0};
}

mr_bytes mr_buffer_view(mr_gltf *gltf, const mr_value *link, int *stride)
{
    int index = mr_index_in(gltf, link, "bufferViews");
    if (index == MR_NONE)
        return (mr_bytes){0};
    mr_value view = mr_gltf_entry(gltf, "bufferViews", index);
    mr_bytes *kept = &gltf->views[index];
    if (!kept->bytes && !mr_unpack_meshopt(gltf, &view, kept))
        *kept = mr_part_of_buffer(gltf, &view);
    *stride = mr_whole(gltf, &view, "byteStride", 0);
    return *kept;
}

/* Elements in memory, known to lie within their view. */
typedef struct {
    const uint8_t *first;
    size_t stride;
    int type;
} run;

static int size_of_type(int type)
{
    return type == GL_BYTE || type == GL_UBYTE     ? 1
           : type == GL_SHORT || type == GL_USHORT ? 2
           : type == GL_UINT || type == GL_FLOAT   ? 4
                                                   : 0;
}

static run locate(mr_gltf *gltf, const mr_value *source, int type, int components, int count)
{
    mr_value link = mr_json_member(source, "bufferView");
    int stride = 0;
    mr_bytes view = mr_buffer_view(gltf, &link, &stride);
    size_t size = (size_t)size_of_type(type) * (size_t)components,
           offset = (size_t)mr_whole(gltf, source, "byteOffset", 0);
    run found = {NULL, MR_MAX((size_t)stride, size), type};
    uint64_t end = count ? offset + found.stride * ((uint64_t)count - 1) + size : offset;
    if (size == 0)
        mr_expected(gltf, source, "of a known componentType");
    else if (view.bytes && end > view.size)
        mr_error(gltf->context, mr_place_of(gltf, source), "buffer-range",
                 "these %d elements end at byte %" PRIu64 ", but their view has %zu; correct the "
                 "count or the view",
                 count, end, view.size);
    else if (view.bytes)
        found.first = view.bytes + offset;
    return found;
}

static inline double number_at(const run *from, size_t element, int component)
{
    union {
        int8_t byte;
        uint8_t ubyte;
        int16_t half;
        uint16_t uhalf;
        uint32_t whole;
        float real;
    } value;
    const uint8_t *at = from->first + element * from->stride;
    switch (from->type) {
    case GL_BYTE:
    case GL_UBYTE:
        value.ubyte = at[component];
        return from->type == GL_BYTE ? value.byte : value.ubyte;
    case GL_SHORT:
    case GL_USHORT:
        memcpy(&value, at + 2 * (size_t)component, 2);
        return from->type == GL_SHORT ? value.half : value.uhalf;
    default:
        memcpy(&value, at + 4 * (size_t)component, 4);
        return from->type == GL_UINT ? (double)value.whole : value.real;
    }
}

/* Where an accessor's numbers go: as floats, or as indices, which a float cannot always hold. */
typedef struct {
    void *numbers;
    int count, components;
    bool as_indices;
    double divisor; /* for normalised integers; otherwise 0 */
    bool finite;
} expansion;

static void copy_element(expansion *to, size_t element, const run *from, size_t source)
{
    for (int at = 0; at < to->components; at++) {
        double number = number_at(from, source, at);
        size_t place = element * (size_t)to->components + (size_t)at;
        to->finite &= isfinite(number) != 0;
        if (to->as_indices)
            ((uint32_t *)to->numbers)[place] = (uint32_t)number;
        else
            ((float *)to->numbers)[place] =
                (float)(to->divisor > 0 ? MR_MAX(number / to->divisor, -1) : number);
    }
}

/* `type` is a constant, for the sake of a plain loop. */
static inline __attribute__((always_inline)) void copy_wholes(const expansion *to, run from,
                                                              int type)
{
    const size_t count = (size_t)to->count, components = (size_t)to->components;
    uint32_t *indices = to->numbers;
    float *numbers = to->numbers;
    from.type = type;
    if (to->as_indices) {
        for (size_t at = 0; at < count; at++)
            indices[at] = (uint32_t)number_at(&from, at, 0);
        return;
    }
    for (size_t at = 0; at < count; at++)
        for (size_t part = 0; part < components; part++)
            *numbers++ = (float)number_at(&from, at, (int)part);
}

/* Most of a model's numbers need only be copied and checked, or widened. */
static void copy_elements(expansion *to, const run *from)
{
    const size_t count = (size_t)to->count, size = (size_t)to->components * sizeof(float);
    if (from->type == GL_FLOAT || (from->type == GL_UINT && to->as_indices)) {
        if (from->stride == size)
            memcpy(to->numbers, from->first, count * size);
        for (size_t at = 0; from->stride > size && at < count; at++)
            memcpy((char *)to->numbers + at * size, from->first + at * from->stride, size);
        to->finite = to->as_indices || mr_scan_finite(to->numbers, count * (size_t)to->components);
    } else if (from->type == GL_USHORT && (to->as_indices || to->divisor == 0)) {
        copy_wholes(to, *from, GL_USHORT);
    } else if (from->type == GL_UBYTE && (to->as_indices || to->divisor == 0)) {
        copy_wholes(to, *from, GL_UBYTE);
    } else {
        for (size_t at = 0; at < count; at++)
            copy_element(to, at, from, at);
    }
}

static bool is_index_type(int type)
{
    return type == GL_UBYTE || type == GL_USHORT || type == GL_UINT;
}

static bool apply_sparse(mr_gltf *gltf, const mr_value *sparse, int type, expansion *to)
{
    mr_value indices = mr_json_member(sparse, "indices"), values = mr_json_member(sparse, "values");
    int count = mr_whole(gltf, sparse, "count", -1),
        index_type = mr_whole(gltf, &indices, "componentType", -1);
    run places = locate(gltf, &indices, is_index_type(index_type) ? index_type : 0, 1, count);
    run replacements = locate(gltf, &values, type, to->components, count);
    for (size_t at = 0; places.first && replacements.first && at < (size_t)count; at++) {
        double element = number_at(&places, at, 0);
        if (element >= to->count) {
            mr_expected(gltf, &indices, "below the accessor's count");
            return false;
        }
        copy_element(to, (size_t)element, &replacements, at);
    }
    return places.first && replacements.first;
}

int mr_width_of_accessor(const mr_value *accessor)
{
    int components = MR_COUNT(gl_types) - 1;
    while (components > 0 &&
           !(gl_types[components] && mr_says(accessor, "type", gl_types[components])))
        components--;
    return components;
}

double mr_divisor_of(mr_gltf *gltf, const mr_value *accessor)
{
    static const double divisors[] = {127, 255, 32767, 65535};
    if (!json_is_true(json_object_get(accessor->json, "normalized")))
        return 0;
    int type = mr_whole(gltf, accessor, "componentType", -1);
    return type >= GL_BYTE && type <= GL_USHORT ? divisors[type - GL_BYTE] : 0;
}

static bool expand(mr_gltf *gltf, const mr_value *accessor, expansion *to)
{
    int type = mr_whole(gltf, accessor, "componentType", -1);
    to->count = mr_whole(gltf, accessor, "count", -1);
    to->finite = true;
    to->components = mr_width_of_accessor(accessor);
    if (to->components == 0 || (to->as_indices && (to->components != 1 || !is_index_type(type)))) {
        mr_expected(gltf, accessor,
                    to->as_indices ? "a list of unsigned SCALARs" : "of a known type");
        return false;
    }
    to->divisor = mr_divisor_of(gltf, accessor);

    /* Without a view it is all zeros, and nothing but the rest of the file can vouch for its count.
     */
    bool has_view = json_object_get(accessor->json, "bufferView");
    run dense = has_view ? locate(gltf, accessor, type, to->components, to->count) : (run){0};
    if (!has_view && (size_t)to->count > gltf->bytes_seen + UINT16_MAX)
        mr_expected(gltf, accessor, "no longer than the file could hold");
    else if (dense.first || !has_view)
        to->numbers =
            mr_alloc(gltf->arena, (size_t)to->count, (size_t)to->components * sizeof(float));
    if (to->numbers && dense.first)
        copy_elements(to, &dense);
    mr_value sparse = mr_json_member(accessor, "sparse");
    if (!to->numbers || (sparse.json && !apply_sparse(gltf, &sparse, type, to)))
        return false;
    if (!to->finite)
        mr_error(gltf->context, mr_place_of(gltf, accessor), "bad-number",
                 "these numbers are not all finite; export the file again");
    return to->finite;
}

mr_floats mr_read_floats(mr_gltf *gltf, const mr_value *link, int components)
{
    int index = mr_index_in(gltf, link, "accessors");
    if (index == MR_NONE)
        return (mr_floats){0};
    mr_floats *kept = &gltf->accessors[index];
    if (kept->components == 0) {
        mr_value accessor = mr_gltf_entry(gltf, "accessors", index);
        expansion to = {0};
        *kept = expand(gltf, &accessor, &to) ? (mr_floats){to.numbers, to.count, to.components}
                                             : (mr_floats){.components = -1};
    }
    return mr_with_components(gltf, link, *kept, components);
}

mr_floats mr_with_components(mr_gltf *gltf, const mr_value *link, mr_floats values, int components)
{
    if (values.numbers && (components ? values.components != components : values.components > 4)) {
        char expected[40];
        snprintf(expected, sizeof expected, "an accessor of type %s",
                 gl_types[components ? components : 4]);
        mr_expected(gltf, link, expected);
        return (mr_floats){0};
    }
    return values;
}

uint32_t *mr_read_indices(mr_gltf *gltf, const mr_value *link, int *count)
{
    int index = mr_index_in(gltf, link, "accessors");
    mr_value accessor = mr_gltf_entry(gltf, "accessors", index);
    expansion to = {.as_indices = true};
    if (index == MR_NONE || !expand(gltf, &accessor, &to))
        return NULL;
    *count = to.count;
    return to.numbers;
}
