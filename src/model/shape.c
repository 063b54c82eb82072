#include "model/shape.h"

vec4s mr_vertex_value(const mr_vertices *vertices, mr_usage usage, uint32_t vertex)
{
    const mr_attribute *attribute = &vertices->attributes[usage];
    vec4s value = {{0, 0, 0, 1}};
    if (attribute->numbers) {
        const float *numbers = mr_stored_numbers(attribute, vertex);
        for (int at = 0; at < MR_MIN(attribute->components, 4); at++)
            value.raw[at] = numbers[at] * attribute->scale;
    }
    return value;
}

int mr_corners_in(const mr_set *set)
{
    mr_topology topology = set->stream_count ? set->streams[0].topology : MR_TRIANGLES;
    return topology == MR_POINTS ? 1 : topology == MR_LINES ? 2 : 3;
}

bool mr_next_primitive(mr_triangle_walk *walk)
{
    uint32_t *corners = walk->corners;
    while (walk->stream < walk->set->stream_count) {
        const mr_stream *stream = &walk->set->streams[walk->stream];
        int at = walk->next;
        int needed = mr_corners_in(walk->set);
        if (at > stream->index_count - needed) {
            walk->stream++;
            walk->next = walk->plain_end = 0;
            continue;
        }
        if (needed < 3) {
            corners[0] = stream->indices[at];
            corners[1] = corners[2] = stream->indices[at + needed - 1];
            walk->next += needed;
            return true;
        }
        int swapped = stream->topology == MR_TRIANGLE_STRIP && at % 2;
        corners[0] = stream->indices[stream->topology == MR_TRIANGLE_FAN ? 0 : at + swapped];
        corners[1] = stream->indices[at + 1 - swapped];
        corners[2] = stream->indices[at + 2];
        walk->next += stream->topology == MR_TRIANGLES ? 3 : 1;
        walk->plain = stream->indices;
        walk->plain_end = stream->topology == MR_TRIANGLES ? stream->index_count - 2 : 0;
        if (stream->topology == MR_TRIANGLES ||
            (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2]))
            return true;
    }
    return false;
}

size_t mr_count_triangles(const mr_set *set)
{
    size_t count = 0;
    for (mr_triangle_walk walk = {.set = set}; mr_next_triangle(&walk);) {
        const int plain =
            walk.next < walk.plain_end ? mr_divide_up(walk.plain_end - walk.next, 3) : 0;
        count += 1 + (size_t)plain;
        walk.next += 3 * plain;
    }
    return mr_corners_in(set) == 3 ? count : 0;
}
