/* One primitive's colours over a whole run, with the place of its gradient or pattern, and the
 * channels that play them. */
#ifndef MR_SCENE_TINTS_H
#define MR_SCENE_TINTS_H

#include "scene/layout.h"

/* Zeroed is empty. It has no keys until something changes. */
typedef struct {
    struct mr_tint {
        float step;
        struct mr_paint {
            mr_color colors[2]; /* the second is a gradient's */
            float scale[2], rotate, translate[2];
        } paint;
    } * keys;
    int count;
} mr_tints;

/* For rising steps; `first` is the pen that it started with. False if the pen differs from that in
 * more than a clip can change. Only the console's can change gradients and patterns. */
bool mr_add_tint(mr_arena *arena, mr_tints *tints, int step, const mr_pen *first, const mr_pen *pen,
                 bool is_for_console);

/* The same number for tints that are alike, from 1 up; 0 for one that never changes. `all` then
 * lists each at its number less one. */
typedef struct {
    mr_map by_keys;
    const mr_tints **all;
    int count;
} mr_tint_palette;

int mr_number_tints(mr_arena *arena, mr_tint_palette *palette, const mr_tints *tints);

/* Appends the channels of each of the layout's materials whose pen has such a number. */
void mr_tints_to_channels(const mr_tint_palette *palette, const mr_layout *layout,
                          float seconds_a_step, mr_clip *clip);

#endif
