/* Every kind of primitive becomes one list of polygons. */
#include <inttypes.h>

#include "formats/dae/reader.h"

typedef enum { TRIANGLES, LINES, POLYLIST, POLYGONS, STRIPS, FANS, LINE_STRIPS, KINDS } kind;

static kind kind_of(const mr_element *element)
{
    static const char *const names[KINDS] = {"triangles", "lines",   "polylist",  "polygons",
                                             "tristrips", "trifans", "linestrips"};
    kind found = 0;
    while (found < KINDS && !mr_dae_is(element, names[found]))
        found++;
    return found;
}

bool mr_dae_is_primitive(const mr_element *element)
{
    return kind_of(element) != KINDS;
}

/* Sets how many corners a <p> or an <h> has. */
static bool count_corners(mr_dae_reader *self, const mr_element *list,
                          const mr_dae_corners *corners, size_t *count)
{
    size_t size = list->content.kind == MR_CONTENT_OPTIONAL_INDICES ? list->content.count : 0;
    *count = size / corners->stride;
    if (size % corners->stride && !list->content.broken)
        mr_error(self->context, mr_dae_at(self, list), "wrong-count",
                 "<%s> has %zu indices, which do not make whole corners of %zu each; export the "
                 "file again",
                 list->name, size, corners->stride);
    return size % corners->stride == 0 && !list->content.broken;
}

static bool add_corners(mr_dae_reader *self, mr_dae_corners *corners, const uint32_t *indices,
                        size_t first, size_t count)
{
    size_t stride = corners->stride;
    if (count == 0)
        return true;
    if (!MR_RESERVE(self->scratch, corners->indices, (corners->count + count) * stride))
        return false;
    memcpy(corners->indices + corners->count * stride, indices + first * stride,
           count * stride * sizeof *indices);
    corners->count += count;
    return true;
}

static bool end_polygon(mr_dae_reader *self, mr_dae_corners *corners, size_t end)
{
    if (end > INT32_MAX)
        return mr_arena_fail(self->scratch, MR_MEMORY_EXHAUSTED);
    if (!MR_RESERVE(self->scratch, corners->ends, corners->polygon_count + 1))
        return false;
    corners->ends[corners->polygon_count++] = (uint32_t)end;
    return true;
}

/* Strips are joined by triangles that repeat a point, and those are left out. */
static bool add_strip(mr_dae_reader *self, mr_dae_corners *corners, kind how,
                      const uint32_t *indices, size_t count)
{
    size_t size = how == LINE_STRIPS ? 2 : 3;
    for (size_t at = 0; at + size <= count; at++) {
        bool flips = how == STRIPS && at % 2;
        const size_t chosen[] = {how == FANS ? 0 : at + flips, at + !flips, at + 2};
        uint32_t points[3] = {0};
        for (size_t k = 0; k < size; k++)
            points[k] = indices[chosen[k] * corners->stride + corners->point_offset];
        if (size == 3 &&
            (points[0] == points[1] || points[1] == points[2] || points[0] == points[2]))
            continue;
        for (size_t k = 0; k < size; k++)
            if (!add_corners(self, corners, indices, chosen[k], 1))
                return false;
        if (!end_polygon(self, corners, corners->count))
            return false;
    }
    return true;
}

static bool add_joined_rings(mr_dae_reader *self, mr_dae_corners *corners,
                             const mr_dae_corners *rings)
{
    uint32_t *points = MR_NEW(self->scratch, uint32_t, rings->count);
    /* An index that is past the positions is reported with the rest of them. */
    bool is_sound = true;
    for (size_t at = 0; points && at < rings->count; at++) {
        points[at] = rings->indices[at * rings->stride + rings->point_offset];
        is_sound &= points[at] < rings->point_count;
    }
    uint32_t *order = points && is_sound ? mr_dae_join_holes(self, rings->positions, points,
                                                             rings->ends, rings->polygon_count)
                                         : NULL;
    size_t count = rings->count + (order ? 2 * (rings->polygon_count - 1) : 0);
    bool added = mr_dae_goes_on(self);
    for (size_t at = 0; added && at < count; at++)
        added = add_corners(self, corners, rings->indices, order ? order[at] : at, 1);
    mr_release(self->scratch, points);
    mr_release(self->scratch, order);
    return added && end_polygon(self, corners, corners->count);
}

static bool add_holed_polygon(mr_dae_reader *self, mr_dae_corners *corners, mr_element *polygon)
{
    mr_dae_corners rings = *corners;
    rings.indices = rings.ends = NULL;
    rings.count = rings.polygon_count = 0;
    bool is_sound = true;
    for (mr_element *ring = mr_dae_child(self, polygon, "p"); ring && is_sound;
         ring = mr_dae_is(ring, "p") ? mr_dae_child(self, polygon, "h")
                                     : mr_dae_next(self, ring, "h")) {
        size_t count = 0;
        is_sound = count_corners(self, ring, corners, &count);
        if (is_sound && count >= 3)
            is_sound = add_corners(self, &rings, ring->content.items, 0, count) &&
                       end_polygon(self, &rings, rings.count);
        if (rings.count == 0)
            break;
    }
    is_sound = is_sound && (rings.count == 0 || add_joined_rings(self, corners, &rings));
    mr_release(self->scratch, rings.indices);
    mr_release(self->scratch, rings.ends);
    return is_sound;
}

static bool add_list(mr_dae_reader *self, mr_dae_corners *corners, kind how, mr_element *list)
{
    size_t count = 0;
    if (!count_corners(self, list, corners, &count))
        return false;
    bool added = true;
    if (how >= STRIPS) {
        added = add_strip(self, corners, how, list->content.items, count);
    } else if (how != POLYGONS && count && !corners->indices) {
        corners->indices = mr_content_take(self->scratch, &list->content);
        corners->count = count;
        added = corners->indices != NULL;
    } else {
        added = add_corners(self, corners, list->content.items, 0, count) &&
                (how != POLYGONS || end_polygon(self, corners, corners->count));
    }
    mr_release(self->scratch, list->content.items);
    list->content = (mr_content){MR_CONTENT_IGNORED};
    return added;
}

static bool end_by_counts(mr_dae_reader *self, mr_element *primitive, mr_dae_corners *corners)
{
    mr_element *counts = mr_dae_child(self, primitive, "vcount");
    uint64_t total = 0;
    size_t count = counts ? counts->content.count : 0;
    uint32_t *ends = count ? mr_content_take(self->scratch, &counts->content) : NULL;
    for (size_t at = 0; ends && at < count; at++)
        ends[at] = (uint32_t)(total += ends[at]);
    corners->ends = ends;
    corners->polygon_count = count;
    if (total != corners->count && !(counts && counts->content.broken))
        mr_error(self->context, mr_dae_at(self, counts ? counts : primitive), "wrong-count",
                 "<vcount> adds up to %" PRIu64 " corners, but <p> has %zu; export the file again",
                 total, corners->count);
    return total == corners->count && mr_dae_goes_on(self);
}

static bool end_evenly(mr_dae_reader *self, mr_element *primitive, mr_dae_corners *corners,
                       size_t size)
{
    if (corners->count % size) {
        mr_error(self->context, mr_dae_at(self, primitive), "partial-triangle",
                 "%zu corners do not make whole %s; export the file again", corners->count,
                 primitive->name);
        return false;
    }
    if (size == 3)
        corners->polygon_count = corners->count / 3;
    for (size_t end = 2; size == 2 && end <= corners->count; end += 2)
        if (!end_polygon(self, corners, end))
            return false;
    return true;
}

bool mr_dae_read_corners(mr_dae_reader *self, mr_element *primitive, mr_dae_corners *corners)
{
    kind how = kind_of(primitive);
    size_t lists = 0;
    bool is_sound = true;
    for (mr_element *part = primitive->first_child; part && mr_dae_goes_on(self);
         part = part->next) {
        bool has_holes = how == POLYGONS && mr_dae_is(part, "ph");
        lists += has_holes || mr_dae_is(part, "p");
        if (has_holes)
            is_sound &= add_holed_polygon(self, corners, part);
        else if (mr_dae_is(part, "p"))
            is_sound &= add_list(self, corners, how, part);
        else if (!mr_dae_is(part, "input") && !mr_dae_is(part, "vcount"))
            mr_dae_pass_over(self, part);
    }
    is_sound = is_sound && mr_dae_goes_on(self) &&
               (how == POLYLIST ? end_by_counts(self, primitive, corners)
                                : how >= POLYGONS ||
                                      end_evenly(self, primitive, corners, how == LINES ? 2 : 3));
    /* Exporters disagree on whether strips count their lists or their pieces. */
    if (is_sound && (how < POLYGONS || mr_dae_count(self, primitive, "count", 0) != lists))
        mr_dae_check_count(self, primitive, corners->polygon_count, "items");
    return is_sound;
}
