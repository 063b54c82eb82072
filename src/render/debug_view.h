/* What is drawn in place of a model to show its inside: another shading, or its skeleton. It is a
 * model like any other, so the rest of the renderer knows nothing of it. */
#ifndef MR_RENDER_DEBUG_VIEW_H
#define MR_RENDER_DEBUG_VIEW_H

#include "model/pbr.h"
#include "pose/camera.h"
#include "render/cache.h"

enum { MR_HUES = 24 };

/* It shares most of the original, and must not be moved once begun. */
typedef struct {
    marrow_model model; /* its arena lasts for one frame */
    marrow_pose pose;
    mr_placed_bone *placed;
    mr_cache *cache; /* for what lasts longer */
} mr_debug_view;

/* debug_view.c. A failure is left in the view's arena or the cache's. */
void mr_begin_debug_view(mr_debug_view *debug, mr_arena *arena, mr_cache *cache,
                         const marrow_pose *pose, const mr_placed_bone *placed);
/* NULL if memory is short. The pointer lasts until the next is added. */
mr_material *mr_add_debug_material(mr_debug_view *debug, mr_pbr pbr);
/* The shape's `sets` must last as long as the view. */
void mr_add_debug_mesh(mr_debug_view *debug, mr_shape shape, int material);
/* Below MR_HUES, and far from its neighbours'. */
int mr_hue_of_bone(int bone);
mr_color mr_color_of_hue(int hue);

/* shadings.c: replaces every mesh. `bone` is the one whose weights are shown. */
void mr_shade_debug_view(mr_debug_view *debug, const marrow_pose *original, marrow_shading shading,
                         int bone);

/* skeleton.c: adds the bones, over all else. */
void mr_add_skeleton(mr_debug_view *debug, bool by_hue);

#endif
