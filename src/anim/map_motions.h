/* Maps that move together. Blender moves all of a material's maps with one Mapping node, and writes
 * the same curves for each. */
#ifndef MR_ANIM_MAP_MOTIONS_H
#define MR_ANIM_MAP_MOTIONS_H

#include "model/model.h"
#include "model/pbr.h"

/* A number for each of a material's maps, the same for those that move alike, and 0 for those that
 * stand still. */
typedef uint64_t mr_map_motions[MR_DRAWN_MAPS];

/* For each material. NULL if memory is short. */
mr_map_motions *mr_find_map_motions(mr_arena *arena, const mr_clip *clips, int clip_count,
                                    int material_count);

/* `followers` has, for each material, a bit for each unit that is to move as its first does. */
void mr_move_units_with_first(marrow_model *model, const uint8_t *followers);

#endif
