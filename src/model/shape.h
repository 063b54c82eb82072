/* Geometry: vertices, and the sets of primitives that bind them to bones. */
#ifndef MR_MODEL_SHAPE_H
#define MR_MODEL_SHAPE_H

#include <float.h>

#include "base/algebra.h"
#include "model/extras.h"

typedef enum {
    MR_POSITION,
    MR_NORMAL,
    MR_TANGENT,
    MR_VERTEX_COLOR,
    MR_UV0,
    MR_UV1,
    MR_UV2,
    MR_BONE_INDEX,
    MR_BONE_WEIGHT,
    MR_USER0,
    MR_CONSOLE_USAGES = MR_USER0 + 12,
    /* How far, from 0 to 1, a smooth skin follows dual quaternions and not matrices. */
    MR_DUAL_SHARE = MR_CONSOLE_USAGES,
    MR_USAGE_COUNT
} mr_usage;

typedef enum { MR_STORE_FLOAT, MR_STORE_SHORT, MR_STORE_BYTE, MR_STORE_UBYTE } mr_storage;

typedef struct {
    int bytes;
    float least, most;
} mr_storage_facts;

static inline mr_storage_facts mr_facts_of_storage(mr_storage storage)
{
    static const mr_storage_facts facts[] = {
        [MR_STORE_FLOAT] = {4, -FLT_MAX, FLT_MAX},
        [MR_STORE_SHORT] = {2, INT16_MIN, INT16_MAX},
        [MR_STORE_BYTE] = {1, INT8_MIN, INT8_MAX},
        [MR_STORE_UBYTE] = {1, 0, UINT8_MAX},
    };
    return facts[storage];
}

enum { MR_MAX_INFLUENCES = 16 };
/* As many as the console's stock shader takes in one set. */
enum { MR_USUAL_BONES = 20 };

typedef struct {
    /* The numbers as stored, so that a rewrite loses nothing: each means itself times `scale`.
     * NULL if the shape lacks the attribute. */
    const float *numbers;
    int components; /* up to 4; bone indices and weights up to MR_MAX_INFLUENCES */
    bool constant;  /* one vector serves every vertex */
    float scale;
    mr_storage storage;
    mr_location location;
} mr_attribute;

/* What a morph target adds, at full weight: three numbers a vertex, or NULL. */
typedef struct {
    const float *offsets[MR_NORMAL + 1]; /* to the position, and to the normal */
    const char *name;                    /* may be NULL */
} mr_morph_target;

/* Shapes may share one of these. */
typedef struct {
    int count;
    vec3s position_offset;
    mr_attribute attributes[MR_USAGE_COUNT];
    const mr_morph_target *targets;
    int target_count;
    bool has_derived_tangents; /* they were worked out from the UVs, and are not the file's */
    bool is_broken; /* a reader has reported so; its count is only good for checking indices */
} mr_vertices;

/* A set of lines or points has nothing else. */
typedef enum { MR_TRIANGLES, MR_TRIANGLE_STRIP, MR_TRIANGLE_FAN, MR_LINES, MR_POINTS } mr_topology;

typedef struct {
    mr_topology topology;
    const uint32_t *indices;
    int index_count;
    int index_bytes; /* as stored: 1, 2 or 4 */
    int primitive;   /* the group of streams that it belongs to, within its set */
    mr_location location;
} mr_stream;

/* Which space a set's vertices are in. */
typedef enum {
    MR_SKIN_NONE,  /* that of the table's first bone; the model's if the table is empty */
    MR_SKIN_RIGID, /* that of each vertex's own bone */
    MR_SKIN_SMOOTH /* the model's, in the bind pose */
} mr_skinning;

typedef struct {
    mr_skinning skinning;
    const int *bones; /* the table that a vertex's bone indices select from */
    int bone_count;
    /* For each entry of a smooth set. NULL if the skeleton's rest pose is the bind pose. */
    const mat4s *inverse_binds;
    const mr_stream *streams; /* sets may share these */
    int stream_count;
    mr_location location, table_location;
} mr_set;

typedef struct {
    bool present;
    vec3s center, size;
    float orientation[3][3];
} mr_oriented_box;

typedef struct {
    const mr_vertices *vertices;
    mr_set *sets;
    int set_count;
    int submodel;
    int morph_bone;             /* the one whose weights blend its morph targets, if it has any */
    mr_oriented_box stored_box; /* often stale: never used for drawing */
    mr_extras extras;
} mr_shape;

static inline bool mr_has_attribute(const mr_vertices *vertices, mr_usage usage)
{
    return vertices->attributes[usage].numbers != NULL;
}

/* The real value. Components that are not stored are 0, and the fourth is 1. */
vec4s mr_vertex_value(const mr_vertices *vertices, mr_usage usage, uint32_t vertex);

static inline const float *mr_stored_numbers(const mr_attribute *attribute, uint32_t vertex)
{
    return attribute->numbers + (attribute->constant ? 0 : (size_t)vertex * attribute->components);
}

/* With the offset added. */
static inline vec3s mr_vertex_position(const mr_vertices *vertices, uint32_t vertex)
{
    const mr_attribute *attribute = &vertices->attributes[MR_POSITION];
    if (attribute->components < 3 || !attribute->numbers)
        return glms_vec3_add(glms_vec3(mr_vertex_value(vertices, MR_POSITION, vertex)),
                             vertices->position_offset);
    const float *stored = mr_stored_numbers(attribute, vertex),
                *offset = vertices->position_offset.raw;
    return mr_vec3(stored[0] * attribute->scale + offset[0],
                   stored[1] * attribute->scale + offset[1],
                   stored[2] * attribute->scale + offset[2]);
}

typedef struct {
    int entry; /* in the set's table; unchecked until the model has passed mr_check_model */
    float weight;
} mr_influence;

/* Bone indices are never scaled. Exporters drop the constant 0 1 2 3, so that is the default. */
static inline int mr_table_entry(const mr_attribute *indices, uint32_t vertex, int component)
{
    if (!indices->numbers)
        return component;
    float stored =
        component < indices->components ? mr_stored_numbers(indices, vertex)[component] : 0;
    return stored >= 0 && stored < 1e9F ? (int)stored : MR_NONE;
}

/* Whether its vertices choose their own bones. */
static inline bool mr_is_skinned(const mr_set *set)
{
    return set->skinning != MR_SKIN_NONE && set->bone_count > 0;
}

/* The table entries that move a vertex, zero weights left out. A set with an empty table has the
 * one entry 0, which stands for the model itself. Returns how many there are. */
static inline int mr_vertex_influences(const mr_vertices *vertices, const mr_set *set,
                                       uint32_t vertex, mr_influence influences[MR_MAX_INFLUENCES])
{
    const mr_attribute *indices = &vertices->attributes[MR_BONE_INDEX];
    const mr_attribute *weights = &vertices->attributes[MR_BONE_WEIGHT];
    if (!mr_is_skinned(set)) {
        influences[0] = (mr_influence){0, 1};
        return 1;
    }
    if (set->skinning == MR_SKIN_RIGID || !weights->numbers) {
        influences[0] = (mr_influence){mr_table_entry(indices, vertex, 0), 1};
        return 1;
    }
    const float *stored = mr_stored_numbers(weights, vertex);
    int count = 0;
    for (int at = 0; at < weights->components; at++)
        if (stored[at] != 0)
            influences[count++] =
                (mr_influence){mr_table_entry(indices, vertex, at), stored[at] * weights->scale};
    return count;
}

/* Visits a set's triangles in order, counter-clockwise, without the repeated corners that join
 * strips. A line comes as corners a b b, and a point as a a a. Start from {.set = set}. */
typedef struct {
    const mr_set *set;
    int stream, next;
    uint32_t corners[3];
    const uint32_t *plain; /* while `next` is below `plain_end`, a plain list of triangles */
    int plain_end;
} mr_triangle_walk;

/* The general case of the next. */
bool mr_next_primitive(mr_triangle_walk *walk);

static inline bool mr_next_triangle(mr_triangle_walk *walk)
{
    if (walk->next >= walk->plain_end)
        return mr_next_primitive(walk);
    for (int corner = 0; corner < 3; corner++)
        walk->corners[corner] = walk->plain[walk->next + corner];
    walk->next += 3;
    return true;
}

/* 3, or 2 for lines, or 1 for points. */
int mr_corners_in(const mr_set *set);
size_t mr_count_triangles(const mr_set *set);

#endif
