#include "model/shape.h"

static const float *stored_numbers(const mr_attribute *attribute, uint32_t vertex)
{
    return attribute->numbers + (attribute->constant ? 0 : (size_t)vertex * attribute->components);
}

vec4s mr_vertex_value(const mr_vertices *vertices, mr_usage usage, uint32_t vertex)
{
    const mr_attribute *attribute = &vertices->attributes[usage];
    vec4s value = {{0, 0, 0, 1}};
    if (attribute->numbers) {
        const float *numbers = stored_numbers(attribute, vertex);
        for (int at = 0; at < MR_MIN(attribute->components, 4); at++)
            value.raw[at] = numbers[at] * attribute->scale;
    }
    return value;
}

vec3s mr_vertex_position(const mr_vertices *vertices, uint32_t vertex)
{
    return glms_vec3_add(glms_vec3(mr_vertex_value(vertices, MR_POSITION, vertex)),
                         vertices->position_offset);
}

/* Bone indices are never scaled. Exporters drop the constant 0 1 2 3, so that is the default. */
static int table_entry(const mr_attribute *indices, uint32_t vertex, int component)
{
    if (!indices->numbers)
        return component;
    float stored = component < indices->components ? stored_numbers(indices, vertex)[component] : 0;
    return stored >= 0 && stored < 1e9F ? (int)stored : MR_NONE;
}

int mr_vertex_influences(const mr_vertices *vertices, const mr_set *set, uint32_t vertex,
                         mr_influence influences[MR_MAX_INFLUENCES])
{
    const mr_attribute *indices = &vertices->attributes[MR_BONE_INDEX];
    const mr_attribute *weights = &vertices->attributes[MR_BONE_WEIGHT];
    if (set->skinning == MR_SKIN_NONE || set->bone_count == 0) {
        influences[0] = (mr_influence){0, 1};
        return 1;
    }
    if (set->skinning == MR_SKIN_RIGID || !weights->numbers) {
        influences[0] = (mr_influence){table_entry(indices, vertex, 0), 1};
        return 1;
    }
    const float *stored = stored_numbers(weights, vertex);
    int count = 0;
    for (int at = 0; at < weights->components; at++)
        if (stored[at] != 0)
            influences[count++] =
                (mr_influence){table_entry(indices, vertex, at), stored[at] * weights->scale};
    return count;
}

int mr_corners_in(const mr_set *set)
{
    mr_topology topology = set->stream_count ? set->streams[0].topology : MR_TRIANGLES;
    return topology == MR_POINTS ? 1 : topology == MR_LINES ? 2 : 3;
}

bool mr_next_triangle(mr_triangle_walk *walk)
{
    uint32_t *corners = walk->corners;
    while (walk->stream < walk->set->stream_count) {
        const mr_stream *stream = &walk->set->streams[walk->stream];
        int at = walk->next;
        int needed = mr_corners_in(walk->set);
        if (at > stream->index_count - needed) {
            walk->stream++;
            walk->next = 0;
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
        if (stream->topology == MR_TRIANGLES ||
            (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2]))
            return true;
    }
    return false;
}

size_t mr_count_triangles(const mr_set *set)
{
    size_t count = 0;
    for (mr_triangle_walk walk = {.set = set}; mr_corners_in(set) == 3 && mr_next_triangle(&walk);)
        count++;
    return count;
}
