/* One primitive's colour over a whole run, and the channel that plays it. */
#ifndef MR_SCENE_TINTS_H
#define MR_SCENE_TINTS_H

#include "scene/layout.h"

/* Zeroed is empty. It has no keys until the colour changes. */
typedef struct {
    struct mr_tint {
        float step;
        mr_color color;
    } * keys;
    int count;
} mr_tints;

/* For rising steps; `first` is the pen that it started with. False if the pen differs from that in
 * more than a clip can change. */
bool mr_add_tint(mr_arena *arena, mr_tints *tints, int step, const mr_pen *first,
                 const mr_pen *pen);

/* The same number for tints that are alike, from 1 up; 0 for one that never changes. `all` then
 * lists each at its number less one. */
typedef struct {
    mr_map by_keys;
    const mr_tints **all;
    int count;
} mr_tint_palette;

int mr_number_tints(mr_arena *arena, mr_tint_palette *palette, const mr_tints *tints);

/* Appends a channel for each of the layout's materials whose pen has such a number. */
void mr_tints_to_channels(const mr_tint_palette *palette, const mr_layout *layout,
                          float seconds_a_step, mr_clip *clip);

#endif
