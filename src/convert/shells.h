/* A shell is triangles that are joined at their corners. One that is closed hides its backs. */
#ifndef MR_CONVERT_SHELLS_H
#define MR_CONVERT_SHELLS_H

#include "pose/skin.h"

/* Zeroed apart from the first two. */
typedef struct {
    const marrow_pose *rest;
    const mr_placed_bone *placed;
    struct mr_shell_corner *corners;
    int corner_count;
    struct mr_recent_corner *recent;
    mr_map by_place;
} mr_shells;

/* Where a triangle's corners count. Those of different groups are never joined. */
typedef struct {
    const mr_shape *shape;
    const mr_set *set;
    int group;
} mr_shell_source;

typedef struct {
    uint64_t rim;  /* a digest of the edges, in which each cancels its reverse; 0 if it is closed */
    double volume; /* negative if it is inside out */
    double area;
} mr_shell;

/* Makes room for that many corners in different places. False if memory is short. */
bool mr_begin_shells(mr_shells *shells, size_t most);
void mr_release_shells(mr_shells *shells);

void mr_add_to_shells(mr_shells *shells, mr_shell_source from, const uint32_t corners[3]);
/* NULL if no triangle with that corner was added. */
const mr_shell *mr_shell_at(const mr_shells *shells, mr_shell_source from, uint32_t vertex);

#endif
