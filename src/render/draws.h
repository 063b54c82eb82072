/* What to draw in one frame, in order, with the matrices and programs for it. */
#ifndef MR_RENDER_DRAWS_H
#define MR_RENDER_DRAWS_H

#include "render/eyes.h"

/* Zeroed apart from the first two. Its arrays are used again by the next frame. */
typedef struct {
    mr_arena *arena;
    mr_cache *cache;
    mr_cache morphed; /* has an arena of its own, which lasts one frame */

    mr_draw *draws;
    int count;
    float nearest, farthest; /* distances in front of the eye, between which all lies */
    bool keeps_alpha, uses_stencil;

    struct mr_unsorted_draw *unsorted;
    mr_palette_entry *palettes;
    int palette_count;
    mr_light_set *lights;
    struct mr_program_slot *programs; /* for each material, and each kind of vertices */
    int program_count;
} mr_draw_list;

void mr_free_draw_list(mr_draw_list *list);

/* False if memory is short. */
bool mr_list_draws(mr_draw_list *list, const marrow_pose *pose, const mr_placed_bone *placed,
                   const mr_eye *eye, mr_pass_kind pass);

/* Whether the picture needs what lies behind glass. */
bool mr_shows_glass(const marrow_pose *pose, const marrow_view *view);

#endif
