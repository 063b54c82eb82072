/* Changes to a part's surface: attributes worked out from its others, and its place and side. */
#ifndef MR_MESH_SURFACE_H
#define MR_MESH_SURFACE_H

#include "mesh/part.h"

/* Gives each triangle vertices of its own, with its face's normal. The corners of a rigid skin's
 * face may lie in different bones' spaces, and `spaces` then takes each table entry's to a common
 * one; otherwise it is NULL. */
void mr_add_flat_normals(mr_part *part, const mat4s *spaces);
/* The direction in which U grows, on that UV set. The part must have normals. */
void mr_add_tangents(mr_part *part, mr_usage uv_set);
/* Leaves tangents three numbers. Returns whether any was left-handed. */
bool mr_drop_handedness(mr_part *part);
/* Sets one UV set to another through a texture matrix. A set that is missing counts as zeros. */
void mr_bake_uv(mr_part *part, mr_usage from, float matrix[2][3], mr_usage to);

/* Skins it for good: each vertex, with its normal, tangent and morph offsets, goes through the
 * matrices of its table entries. An unskinned part takes the first. */
void mr_transform_part(mr_part *part, const mat4s *matrices);
void mr_turn_part_over(mr_part *part);
/* Makes it its own back: turned over, with its normals and tangents reversed. */
void mr_reverse_part(mr_part *part);

#endif
