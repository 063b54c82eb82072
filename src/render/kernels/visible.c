/* Shades what the opaque triangles left visible: once for each pixel and triangle, in full vectors
 * however small the triangles are. */
#include "render/kernels/stages.h"

typedef struct {
    uint32_t *triangles, *places;
    int count;
} fragment_list;

INLINE void add_fragments(fragment_list *list, vi triangles, vi places, unsigned chosen)
{
    store_packed(list->triangles + list->count, triangles, chosen);
    list->count += store_packed(list->places + list->count, places, chosen);
}

INLINE void list_pixels(tile_state *tile, int first, int end, fragment_list *list)
{
    for (int pixel = first; pixel < end; pixel += W) {
        vi owners = load_int(tile->owner + pixel);
        add_fragments(list, owners, pixel + ALL_SAMPLES + lane_numbers(), mask_bits(owners > 0));
    }
}

/* A triangle is listed at the first sample that it owns in a pixel, with all that it owns there. */
INLINE void list_samples(tile_state *tile, int first, int end, fragment_list *list)
{
    for (int pixel = first; pixel < end; pixel += W) {
        vf owners[4];
        load_samples(tile->owner, pixel, owners);
        vi places = pixel + lane_numbers(), listed = {0};
        UNROLLED for (int sample = 0; sample < 4; sample++)
        {
            vi owner = (vi)owners[sample], bit = splat_int(1 << (SAMPLES_SHIFT + sample));
            vi owned = bit;
            UNROLLED for (int later = sample + 1; later < 4; later++) owned |=
                (owner == (vi)owners[later]) & 1 << (SAMPLES_SHIFT + later);
            add_fragments(list, owner, places | owned,
                          mask_bits((owner > 0) & ((listed & bit) == 0)));
            listed |= owned;
            if (sample == 0 && mask_bits(listed == ALL_SAMPLES) == ALL_LANES)
                break;
        }
    }
}

typedef uint32_t pixel_samples __attribute__((vector_size(16)));

static void write_colors(uint32_t *buffer, int samples, const uint32_t *places,
                         const uint32_t *colors, uint32_t forced_bits, int count)
{
#define SAMPLE_MASK(m)                                                                             \
    {                                                                                              \
        -((m)&1U), -((m) >> 1 & 1U), -((m) >> 2 & 1U), -((m) >> 3 & 1U)                            \
    }
#define FOUR_MASKS(m)                                                                              \
    SAMPLE_MASK(m), SAMPLE_MASK((m) + 1), SAMPLE_MASK((m) + 2), SAMPLE_MASK((m) + 3)
    static const pixel_samples masks[16] = {FOUR_MASKS(0), FOUR_MASKS(4), FOUR_MASKS(8),
                                            FOUR_MASKS(12)};
    if (samples == 1) {
        for (int at = 0; at < count; at++)
            buffer[places[at] & PIXEL_BITS] = colors[at] | forced_bits;
        return;
    }
    for (int at = 0; at < count; at++) {
        uint32_t *pixel = buffer + (size_t)4 * (places[at] & PIXEL_BITS);
        pixel_samples mask = masks[places[at] >> SAMPLES_SHIFT], stored;
        memcpy(&stored, pixel, sizeof stored);
        stored = (stored & ~mask) | ((colors[at] | forced_bits) & mask);
        memcpy(pixel, &stored, sizeof stored);
    }
}

/* What follows the list is spoiled for up to W entries. */
static void shade_list(tile_state *tile, const mr_program *program, fragment_list list)
{
    if (list.count == 0 || tile->frame->pass == MR_SHADOW_PASS)
        return;
    store_bits(list.triangles + list.count, splat_bits(list.triangles[list.count - 1]));
    store_bits(list.places + list.count, splat_bits(list.places[list.count - 1]));
    int samples = tile->frame->samples;
    for (int first = 0; first < list.count; first += SHADED_TOGETHER) {
        int count = MR_MIN(list.count - first, SHADED_TOGETHER);
        const uint32_t *places = list.places + first;
        const uint32_t *colors = shade(tile, program, list.triangles + first, places, count);
        write_colors(tile->color, samples, places, colors, program->surface ? 0 : ALPHA_BITS,
                     count);
        if (tile->frame->keeps_alpha)
            write_colors(tile->alpha, samples, places, colors, 0, count);
    }
}

static void shade_by_program(tile_state *tile, fragment_list mixed)
{
    int starts[TILE_PROGRAMS + 1] = {0}, ends[TILE_PROGRAMS] = {0};
    for (int at = 0; at < mixed.count; at++)
        starts[tile->program_of[mixed.triangles[at]] + 1]++;
    for (int program = 0; program < tile->program_count; program++) {
        ends[program] = starts[program];
        starts[program + 1] += starts[program];
    }
    uint32_t *triangles = tile->visible_triangles[1], *places = tile->visible_places[1];
    for (int at = 0; at < mixed.count; at++) {
        int to = ends[tile->program_of[mixed.triangles[at]]]++;
        triangles[to] = mixed.triangles[at];
        places[to] = mixed.places[at];
    }
    /* Last first, since shading a list spoils the start of the next. */
    for (int program = MR_MIN(tile->program_count, TILE_PROGRAMS) - 1; program >= 0; program--)
        shade_list(tile, tile->programs[program],
                   (fragment_list){triangles + starts[program], places + starts[program],
                                   ends[program] - starts[program]});
}

void shade_visible(tile_state *tile)
{
    const mr_frame *frame = tile->frame;
    if (tile->first_row < tile->end_row) {
        int first = tile->first_row << frame->tile_shift, end = tile->end_row << frame->tile_shift;
        fragment_list list = {tile->visible_triangles[0], tile->visible_places[0], 0};
        if (frame->samples == 1)
            list_pixels(tile, first, end, &list);
        else
            list_samples(tile, first, end, &list);
        memset(tile->owner + (ptrdiff_t)first * frame->samples, 0,
               (size_t)(end - first) * (size_t)frame->samples * sizeof *tile->owner);
        if (tile->program_count == 1)
            shade_list(tile, tile->programs[0], list);
        else
            shade_by_program(tile, list);
    }
    tile->program_count = tile->end_row = 0;
    tile->first_row = MR_TILE_SAMPLES;
}
