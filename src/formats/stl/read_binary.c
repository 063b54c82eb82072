/* A header, a count, and for each facet a normal, three corners and two bytes that may be a colour.
 */
#include "formats/stl/reader.h"

enum { COLOR_FLAG = 0x8000 };

typedef struct {
    float *positions;
    uint16_t *attributes;
    uint32_t count;
    /* Materialise's programs put "COLOR=" in the header, and reverse both the flag and the order of
     * the channels that VisCAM and SolidView use. */
    bool is_materialise;
    vec3s usual;
} facets;

static void read_header(const uint8_t *header, facets *all)
{
    const uint8_t *label = memmem(header, MR_STL_HEADER - 3, "COLOR=", strlen("COLOR="));
    all->is_materialise = label != NULL;
    all->usual = mr_vec3(0.8F, 0.8F, 0.8F);
    for (size_t at = 0; label && at < 3; at++)
        all->usual.raw[at] = (float)label[strlen("COLOR=") + at] / 255;
}

static bool read_facets(mr_stl_reader *reader, facets *all, uint32_t promised)
{
    mr_arena *scratch = reader->import.scratch;
    for (; all->count < promised; all->count++) {
        mr_location location = mr_byte_location(&reader->lines);
        const uint8_t *bytes = mr_take_bytes(&reader->lines, MR_STL_FACET);
        if (!bytes) {
            char within[64];
            snprintf(within, sizeof within, "facet %u of %u", all->count + 1, promised);
            mr_report_cut(&reader->lines, location, within);
        }
        if (!bytes || !MR_RESERVE(scratch, all->positions, 9 * ((size_t)all->count + 1)) ||
            !MR_RESERVE(scratch, all->attributes, (size_t)all->count + 1))
            return false;
        float normal[3], *corners = all->positions + 9 * (size_t)all->count;
        memcpy(normal, bytes, sizeof normal);
        memcpy(corners, bytes + sizeof normal, sizeof(float[9]));
        memcpy(&all->attributes[all->count], bytes + sizeof(float[12]), sizeof(uint16_t));
        if (!mr_are_finite(corners, 9)) {
            mr_error(reader->import.context, mr_import_place(&reader->import, location),
                     "bad-number", "a corner of facet %u is not finite; export the file again",
                     all->count + 1);
            memset(corners, 0, sizeof(float[9]));
        }
        mr_stl_check_facet(reader, location, normal, corners);
    }
    return true;
}

/* It has no items if the file has no colours. */
static mr_layer colors_of(mr_arena *arena, const facets *all)
{
    bool has_colors = all->is_materialise, are_all_zero = true;
    for (uint32_t at = 0; at < all->count; at++) {
        has_colors |= all->attributes[at] & COLOR_FLAG;
        are_all_zero &= all->attributes[at] == 0;
    }
    vec3s *colors = has_colors ? MR_NEW(arena, vec3s, 3 * (size_t)all->count) : NULL;
    for (size_t at = 0; colors && at < all->count; at++) {
        unsigned bits = all->attributes[at];
        vec3s color = all->usual;
        /* A program that knows only the header leaves zeros, which would all mean black. */
        bool has_own =
            all->is_materialise ? !(bits & COLOR_FLAG) && !are_all_zero : bits & COLOR_FLAG;
        for (int channel = 0; has_own && channel < 3; channel++)
            color.raw[all->is_materialise ? channel : 2 - channel] =
                (float)(bits >> 5 * channel & 31) / 31;
        colors[3 * at] = colors[3 * at + 1] = colors[3 * at + 2] = color;
    }
    return (mr_layer){(const float *)colors, 3, 3 * all->count};
}

bool mr_stl_read_binary(mr_stl_reader *reader)
{
    facets all = {0};
    uint32_t promised = 0;
    const uint8_t *start = mr_take_bytes(&reader->lines, MR_STL_START);
    if (!start) {
        mr_report_cut(&reader->lines, MR_UNLOCATED, "its header");
        return false;
    }
    read_header(start, &all);
    memcpy(&promised, start + MR_STL_HEADER, sizeof promised);
    if (!read_facets(reader, &all, promised))
        return false;
    mr_location end = mr_byte_location(&reader->lines);
    if (mr_take_bytes(&reader->lines, MR_STL_FACET))
        mr_error(reader->import.context, mr_import_place(&reader->import, end), "wrong-count",
                 "the file goes on after the %u facet%s that its header counts; export it again",
                 promised, mr_plural(promised));
    mr_polygons mesh = {all.positions, 3 * all.count, 3 * all.count, all.count};
    mesh.layers[MR_VERTEX_COLOR] = colors_of(reader->import.scratch, &all);
    return mr_stl_add_solid(reader, "", MR_UNLOCATED, &mesh);
}
