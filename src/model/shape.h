/* Geometry: vertices, and the sets of primitives that bind them to bones. */
#ifndef MR_MODEL_SHAPE_H
#define MR_MODEL_SHAPE_H

#include "base/algebra.h"
#include "model/annex.h"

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
    MR_USAGE_COUNT = MR_USER0 + 12
} mr_usage;

typedef enum { MR_STORE_FLOAT, MR_STORE_SHORT, MR_STORE_BYTE, MR_STORE_UBYTE } mr_storage;

enum { MR_MAX_INFLUENCES = 16 };

typedef struct {
    /* The numbers as stored, so that a rewrite loses nothing: each means itself times `scale`.
     * NULL if the shape lacks the attribute. */
    const float *numbers;
    int components; /* up to 4; bone indices and weights up to MR_MAX_INFLUENCES */
    bool constant;  /* one vector serves every vertex */
    float scale;
    mr_storage storage;
    int line;
} mr_attribute;

/* What a morph target adds, at full weight: three numbers a vertex, or NULL. */
typedef struct {
    const float *offsets[MR_NORMAL + 1]; /* to the position, and to the normal */
} mr_morph_target;

/* Shapes may share one of these. */
typedef struct {
    int count;
    vec3s position_offset;
    mr_attribute attributes[MR_USAGE_COUNT];
    const mr_morph_target *targets;
    int target_count;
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
    int line;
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
    int line, table_line;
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
    mr_annex annex;
} mr_shape;

static inline bool mr_has_attribute(const mr_vertices *vertices, mr_usage usage)
{
    return vertices->attributes[usage].numbers != NULL;
}

/* The real value. Components that are not stored are 0, and the fourth is 1. */
vec4s mr_vertex_value(const mr_vertices *vertices, mr_usage usage, uint32_t vertex);
/* With the offset added. */
vec3s mr_vertex_position(const mr_vertices *vertices, uint32_t vertex);

typedef struct {
    int entry; /* in the set's table; unchecked until the model has passed mr_check_model */
    float weight;
} mr_influence;

/* The table entries that move a vertex, zero weights left out. A set with an empty table has the
 * one entry 0, which stands for the model itself. Returns how many there are. */
int mr_vertex_influences(const mr_vertices *vertices, const mr_set *set, uint32_t vertex,
                         mr_influence influences[MR_MAX_INFLUENCES]);

/* Visits a set's triangles in order, counter-clockwise, without the repeated corners that join
 * strips. A line comes as corners a b b, and a point as a a a. Start from {.set = set}. */
typedef struct {
    const mr_set *set;
    int stream, next;
    uint32_t corners[3];
} mr_triangle_walk;

bool mr_next_triangle(mr_triangle_walk *walk);
/* 3, or 2 for lines, or 1 for points. */
int mr_corners_in(const mr_set *set);
size_t mr_count_triangles(const mr_set *set);

#endif
