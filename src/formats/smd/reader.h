/* An SMD as it is being read. */
#ifndef MR_SMD_READER_H
#define MR_SMD_READER_H

#include "formats/import/lines.h"

typedef struct {
    int frame; /* counted among the file's, whatever their numbers */
    vec3s translate, rotate;
} mr_smd_key;

typedef struct {
    int64_t number, parent;
    const char *name;
    mr_location location;
    mr_smd_key *keys;
    int key_count;
} mr_smd_node;

typedef struct {
    mr_import import;
    mr_lines lines;

    mr_smd_node *nodes;
    int node_count;
    mr_map nodes_by_number; /* needed only if they are not numbered in order */
    int first_bone;         /* that of the first node */
    int64_t *times;
    int frame_count;

    /* Each triangle spells out its corners, and those that are alike become one point. */
    float *positions, *normals, *uvs;
    mr_point_weight *weights;
    uint32_t *weight_ends, weight_count, point_count;
    struct mr_smd_seen {
        uint32_t hash, point_plus_one;
    } * seen;
    size_t seen_room;
    uint32_t *points, triangle_count;
    int *slots; /* each is its material's index */
    mr_map materials_by_name;
    mr_location triangles_location;
} mr_smd_reader;

/* Moves to the section's next line. False at its end, and it reports a file that has none. */
bool mr_smd_next_in(mr_smd_reader *reader, const char *section);

/* Each reads a section. */
void mr_smd_read_nodes(mr_smd_reader *reader);
void mr_smd_read_frames(mr_smd_reader *reader);
void mr_smd_read_triangles(mr_smd_reader *reader);

/* The node of that number. Otherwise MR_NONE, which it reports. */
int mr_smd_node_numbered(mr_smd_reader *reader, int64_t number);

/* These hand it all over, in this order, and return false after a failure. */
bool mr_smd_add_bones(mr_smd_reader *reader);
bool mr_smd_add_clip(mr_smd_reader *reader);
bool mr_smd_add_mesh(mr_smd_reader *reader);

#endif
