/* Putting parts together as shapes, and shapes into their model. */
#ifndef MR_MESH_REBUILD_H
#define MR_MESH_REBUILD_H

#include "mesh/part.h"

/* Makes one shape's vertices and sets of parts that have the same attributes, and of which none is
 * empty. With `merges`, they must have the same bones too, and become one set. Keeps nothing of the
 * parts. */
void mr_join_parts(mr_arena *arena, const mr_part *parts, int count, bool merges, mr_shape *shape);

typedef void mr_part_editor(void *user, const mr_shape *shape, const mr_set *set, mr_part *part);
/* Takes each of the shape's sets as a part of those vertices, edits those that are not empty, and
 * makes the shape of what is left. If nothing is, it leaves the shape alone and returns false. */
bool mr_edit_parts(mr_arena *arena, const mr_vertices *vertices, mr_shape *shape,
                   mr_part_editor *edit, void *user);

/* `replacements` starts as a copy of the one shape. Changes or grows it, and returns how many there
 * are: perhaps none. */
typedef int mr_shape_rebuilder(void *user, int shape, mr_shape **replacements);
/* Puts those in each shape's place, and repeats or removes its meshes to match. */
void mr_rebuild_shapes(marrow_model *model, mr_shape_rebuilder *rebuild, void *user);

#endif
