/* Blending by depth. Each sample keeps its nearest few layers in order, whatever order they come
 * in, and any that are farther go straight onto the colour behind. */
#include "render/kernels/stages.h"

INLINE void blend_onto(uint32_t *stored, vu color)
{
    store_bits(stored, blend_over(color, load_bits(stored), color));
}

/* Of two in one plane, the later is on top. */
INLINE void insert(tile_state *tile, const span *next, vi live, vu color)
{
    vi is_placed = {0};
    vi nearness = live & (MR_FARTHEST_DEPTH + 1 - next->depth);
    color &= (vu)live;
    for (int layer = 0; layer < SORTED_LAYERS; layer++) {
        if (!mask_bits(nearness > 0))
            return;
        int32_t *own_nearness = &tile->layer_nearness[layer][next->sample];
        uint32_t *own_colors = &tile->layer_colors[layer][next->sample];
        vi stored = load_int(own_nearness);
        vu stored_color = load_bits(own_colors);
        is_placed |= live & (nearness + next->slack >= stored);
        store_int(own_nearness, pick_int(is_placed, nearness, stored));
        store_bits(own_colors, pick_bits(is_placed, color, stored_color));
        nearness = pick_int(is_placed, stored, nearness);
        color = pick_bits(is_placed, stored_color, color);
    }
    blend_onto(tile->color + next->sample, color);
}

void add_to_layers(tile_state *tile, const uint32_t *colors)
{
    const bool is_multisampled = tile->frame->samples > 1;
    tile->has_layers = true;
    for (const span *next = tile->queue.spans, *end = next + tile->queue.span_count; next < end;
         next++) {
        vu color = load_bits(colors + next->fragment);
        color = is_multisampled ? SHUFFLE(color, color, FOUR_TIMES) : color;
        insert(tile, next, next->covered & (channel_of(color, 3) > 0), color);
    }
}

void mark_glass(tile_state *tile)
{
    tile->has_layers = true;
    for (int at = 0; at < tile->queue.span_count; at++)
        insert(tile, &tile->queue.spans[at], tile->queue.spans[at].covered, splat_bits(0));
}

/* A layer without colour marks glass. What lies before the nearest is blended over the glass later,
 * and would count twice if it also showed through. */
static void drop_layers_before_glass(tile_state *tile, ptrdiff_t sample, int count)
{
    vi marks[SORTED_LAYERS], is_before = {0};
    for (int layer = 0; layer < count; layer++) {
        marks[layer] = (load_int(&tile->layer_nearness[layer][sample]) > 0) &
                       (load_bits(&tile->layer_colors[layer][sample]) == 0);
        is_before |= marks[layer];
    }
    for (int layer = 0; layer < count; layer++) {
        uint32_t *colors = &tile->layer_colors[layer][sample];
        is_before &= ~marks[layer];
        store_bits(colors, load_bits(colors) & ~(vu)is_before);
    }
}

void blend_layers(tile_state *tile)
{
    for (ptrdiff_t sample = 0; sample < MR_TILE_SAMPLES; sample += W) {
        int layer = 0;
        while (layer < SORTED_LAYERS &&
               mask_bits(load_int(&tile->layer_nearness[layer][sample]) > 0))
            layer++;
        if (tile->frame->pass == MR_BEHIND_GLASS_PASS)
            drop_layers_before_glass(tile, sample, layer);
        while (layer-- > 0) {
            blend_onto(tile->color + sample, load_bits(&tile->layer_colors[layer][sample]));
            store_int(&tile->layer_nearness[layer][sample], splat_int(0));
            store_bits(&tile->layer_colors[layer][sample], splat_bits(0));
        }
    }
    tile->has_layers = false;
}
