/* Visiting only some of the points that are drawn. skin.c does it. */
#ifndef MR_POSE_SIEVE_H
#define MR_POSE_SIEVE_H

#include "pose/skin.h"

/* A set that is neither deformed nor partly hidden. */
typedef struct {
    const marrow_model *model;
    const mr_vertices *vertices;
    const mr_set *set;
    const mat4s *world_from_vertex; /* for each entry */
} mr_posed_set;

/* Lists the only vertices that are worth a visit and returns their number, or MR_NONE for all. */
typedef int mr_vertex_sieve(void *user, const mr_posed_set *posed, const uint32_t **vertices);

/* As mr_visit_drawn_points, less what the sieve leaves out. That may be NULL. */
bool mr_visit_sifted_points(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                            mr_vertex_sieve *sieve, mr_point_visitor *visit, void *user);

#endif
