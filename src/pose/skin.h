/* Skinning, one vertex at a time: the plain definition, which the renderer's kernels match. */
#ifndef MR_POSE_SKIN_H
#define MR_POSE_SKIN_H

#include "pose/bones.h"

/* A set's table always has one entry more here, at `mr_origin_entry`. It takes every point to the
 * model's origin, and gets whatever a vertex's weights lack of 1. The console does not
 * renormalise weights, and this gives its result although our matrices hold more than bones. */
static inline int mr_origin_entry(const mr_set *set)
{
    return MR_MAX(set->bone_count, 1);
}

/* What the set's vertices go through for one entry of its table. */
mat4s mr_world_from_vertex(const marrow_pose *pose, const mr_placed_bone *placed,
                           const mr_shape *shape, const mr_set *set, int entry);

bool mr_entry_is_hidden(const marrow_pose *pose, const mr_set *set, int entry);

/* The shape's vertices with the pose's morph weights applied, as one block; NULL if memory is
 * short. */
mr_vertices *mr_morph(mr_arena *arena, const marrow_pose *pose, const mr_shape *shape);

static inline bool mr_follows_duals(const mr_shape *shape)
{
    return mr_has_attribute(shape->vertices, MR_DUAL_SHARE) &&
           mr_has_attribute(shape->vertices, MR_BONE_WEIGHT) && shape->set_count == 1 &&
           shape->sets->skinning == MR_SKIN_SMOOTH;
}

/* Whether its vertices depend on the pose even before they go through their bones' matrices. */
static inline bool mr_is_deformed(const mr_shape *shape)
{
    return shape->vertices->target_count || mr_follows_duals(shape);
}

/* As mr_morph, and then as pose/dual.h says: all that comes before the matrices. */
mr_vertices *mr_deform(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                       const mr_shape *shape);

/* Whether the set's triangles are drawn mirrored. */
bool mr_set_is_mirrored(const marrow_pose *pose, const mr_placed_bone *placed,
                        const mr_shape *shape, const mr_set *set);

/* A triangle is not drawn if a corner has more than this of its weight on hidden bones. */
#define MR_HIDING_WEIGHT 0.5F

bool mr_vertex_is_hidden(const marrow_pose *pose, const mr_vertices *vertices, const mr_set *set,
                         uint32_t vertex);

typedef void mr_point_visitor(void *user, vec3s point);

/* Visits the world position of each vertex of each triangle that is drawn, at least once. Uses
 * the arena for scratch, and returns false if that fails. */
bool mr_visit_drawn_points(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                           mr_point_visitor *visit, void *user);

/* The box around those points; empty if there are none. */
bool mr_drawn_bounds(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                     mr_box *bounds);

#endif
