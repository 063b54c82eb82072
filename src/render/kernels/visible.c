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

INLINE void add_whole_vector(fragment_list *list, vi triangles, vi places)
{
    store_int(list->triangles + list->count, triangles);
    store_int(list->places + list->count, places);
    list->count += W;
}

INLINE void list_pixels(tile_state *tile, int first, int end, fragment_list *list)
{
    vi places = first + lane_numbers();
    for (uint32_t *at = tile->owner + first; at < tile->owner + end; at += W, places += W) {
        const vi owners = load_int(at);
        const unsigned owned = mask_bits(owners > 0);
        store_int(at, splat_int(0));
        if (owned == ALL_LANES)
            add_whole_vector(list, owners, places);
        else if (owned)
            add_fragments(list, owners, places, owned);
    }
}

/* The marks of that sample, and of the later ones that have its owner. */
INLINE vi marks_from(const vf owners[4], int sample)
{
    vi marks = splat_int(MARK(sample));
    UNROLLED for (int later = sample + 1; later < 4; later++) marks +=
        ((vi)owners[sample] == (vi)owners[later]) & MARK(later);
    return marks;
}

/* A triangle is listed at the first sample that it owns in a pixel, with all that it owns there.
 * The first samples come first, in order, since most pixels have no other owner. */
INLINE void list_samples(tile_state *tile, int first, int end, fragment_list *list)
{
    uint32_t shared[MR_TILE_SAMPLES / 4 + W];
    int shared_count = 0;
    vf owners[4];
    for (int pixel = first; pixel < end; pixel += W) {
        load_samples(tile->owner, pixel, owners);
        const vi places = pixel + lane_numbers(), owner = (vi)owners[0];
        const unsigned whole = mask_bits((owner == (vi)owners[1]) & (owner == (vi)owners[2]) &
                                         (owner == (vi)owners[3]));
        add_fragments(list, owner, places + marks_from(owners, 0), mask_bits(owner > 0));
        shared_count += store_packed(shared + shared_count, places, whole ^ ALL_LANES);
    }
    store_int(shared + shared_count, splat_int(MR_TILE_SAMPLES / 4)); /* which nothing owns */
    for (ptrdiff_t at = 0; at < shared_count; at += W) {
        const void *pixels[W];
        UNROLLED for (int lane = 0; lane < W; lane++) pixels[lane] =
            tile->owner + (size_t)4 * shared[at + lane];
        load_fields(pixels, 0, owners);
        UNROLLED for (int sample = 1; sample < 4; sample++)
        {
            const vi owner = (vi)owners[sample];
            vi is_listed = owner == 0;
            UNROLLED for (int before = 0; before < sample; before++) is_listed |=
                owner == (vi)owners[before];
            add_fragments(list, owner, load_int(shared + at) + marks_from(owners, sample),
                          mask_bits(is_listed) ^ ALL_LANES);
        }
    }
    memset(tile->owner + (ptrdiff_t)4 * first, 0, 4 * (size_t)(end - first) * sizeof *tile->owner);
}

typedef int32_t pixel_samples __attribute__((vector_size(16)));

INLINE void write_fragment(uint32_t *buffer, int samples, uint32_t place, uint32_t color)
{
#define SAMPLE_MASK(m)                                                                             \
    {                                                                                              \
        -((m)&1), -((m) >> 1 & 1), -((m) >> 2 & 1), -((m) >> 3 & 1)                                \
    }
#define FOUR_MASKS(m)                                                                              \
    SAMPLE_MASK(m), SAMPLE_MASK((m) + 1), SAMPLE_MASK((m) + 2), SAMPLE_MASK((m) + 3)
    static const pixel_samples masks[16] = {FOUR_MASKS(0), FOUR_MASKS(4), FOUR_MASKS(8),
                                            FOUR_MASKS(12)};
    if (samples == 1) {
        buffer[place] = color;
        return;
    }
    uint32_t *pixel = buffer + (size_t)4 * (place & PIXEL_BITS);
    pixel_samples mask = masks[place >> SAMPLES_SHIFT & 15], stored;
    memcpy(&stored, pixel, sizeof stored);
    stored = (stored & ~mask) | ((int32_t)color & mask);
    memcpy(pixel, &stored, sizeof stored);
}

/* Of W pixels in a row. */
INLINE void write_neighbours(uint32_t *first, int samples, vi places, vu colors)
{
    if (samples == 1) {
        store_bits(first, colors);
        return;
    }
    const vi bits = (1 << SAMPLES_SHIFT) << (lane_numbers() & 3);
    vi own_places[4], own_colors[4];
    repeat_lanes(places, own_places);
    repeat_lanes((vi)colors, own_colors);
    UNROLLED for (ptrdiff_t at = 0; at < 4; at++)
        store_int(first + at * W,
                  pick_int((own_places[at] & bits) == 0, load_int(first + at * W), own_colors[at]));
}

INLINE void write_colors_of(uint32_t *buffer, int samples, const uint32_t *places,
                            const uint32_t *colors, uint32_t forced_bits, int count)
{
    for (ptrdiff_t first = 0; first < count; first += W) {
        const vi own = load_int(places + first), pixels = own & PIXEL_BITS;
        if (mask_bits(pixels - lane_numbers() == pixels[0]) == ALL_LANES)
            write_neighbours(buffer + (size_t)samples * (places[first] & PIXEL_BITS), samples, own,
                             load_bits(colors + first) | forced_bits);
        else
            UNROLLED for (int lane = 0; lane < W; lane++) write_fragment(
                buffer, samples, places[first + lane], colors[first + lane] | forced_bits);
    }
}

static void write_colors(uint32_t *buffer, int samples, const uint32_t *places,
                         const uint32_t *colors, uint32_t forced_bits, int count)
{
    /* Single samples are listed in order, so the two ends tell whether any is passed over. */
    if (samples == 1 && count == SHADED_TOGETHER &&
        places[count - 1] - places[0] == SHADED_TOGETHER - 1) {
        buffer += places[0];
        UNROLLED for (ptrdiff_t at = 0; at < SHADED_TOGETHER; at += W)
            store_bits(buffer + at, load_bits(colors + at) | forced_bits);
    } else if (samples == 1) {
        write_colors_of(buffer, 1, places, colors, forced_bits, count);
    } else {
        write_colors_of(buffer, 4, places, colors, forced_bits, count);
    }
}

/* The lists are filled up to a whole vector with their last fragment. */
static void shade_batch(tile_state *tile, const mr_program *program, const uint32_t *triangles,
                        const uint32_t *places, int count)
{
    const int samples = tile->frame->samples;
    const uint32_t *colors = shade(tile, program, triangles, places, count);
    write_colors(tile->color, samples, places, colors, program->surface ? 0 : ALPHA_BITS, count);
    if (tile->frame->keeps_alpha)
        write_colors(tile->alpha, samples, places, colors, 0, count);
}

static void shade_list(tile_state *tile, const mr_program *program, fragment_list list)
{
    if (list.count == 0)
        return;
    store_bits(list.triangles + list.count, splat_bits(list.triangles[list.count - 1]));
    store_bits(list.places + list.count, splat_bits(list.places[list.count - 1]));
    for (int first = 0; first < list.count; first += SHADED_TOGETHER)
        shade_batch(tile, program, list.triangles + first, list.places + first,
                    MR_MIN(list.count - first, SHADED_TOGETHER));
}

/* Shades a full batch off the front of the list, if it has one. */
INLINE void shade_if_full(tile_state *tile, const mr_program *program, fragment_list *list)
{
    if (list->count < SHADED_TOGETHER)
        return;
    shade_batch(tile, program, list->triangles, list->places, SHADED_TOGETHER);
    store_bits(list->triangles, load_bits(list->triangles + SHADED_TOGETHER));
    store_bits(list->places, load_bits(list->places + SHADED_TOGETHER));
    list->count -= SHADED_TOGETHER;
}

/* Moves the program's fragments among those lanes of a vector, and then all the whole vectors of
 * them that follow if no lane is left. Returns the first fragment of the last vector that it
 * touched. */
INLINE int gather_fragments(tile_state *tile, fragment_list mixed, int first, unsigned *lanes,
                            fragment_list lists[TILE_PROGRAMS])
{
    const uint32_t number = mixed.triangles[first + __builtin_ctz(*lanes)] >> PROGRAM_SHIFT;
    const mr_program *program = tile->programs[number];
    fragment_list list = lists[number];
    vu triangles = load_bits(mixed.triangles + first) ^ number << PROGRAM_SHIFT;
    const unsigned own = *lanes & mask_bits(triangles >> PROGRAM_SHIFT == 0);
    add_fragments(&list, (vi)triangles, load_int(mixed.places + first), own);
    shade_if_full(tile, program, &list);
    *lanes ^= own;
    for (; own == ALL_LANES && first + 2 * W <= mixed.count; first += W) {
        triangles = load_bits(mixed.triangles + first + W) ^ number << PROGRAM_SHIFT;
        if (mask_bits(triangles >> PROGRAM_SHIFT == 0) != ALL_LANES)
            break;
        add_whole_vector(&list, (vi)triangles, load_int(mixed.places + first + W));
        shade_if_full(tile, program, &list);
    }
    lists[number].count = list.count;
    return first;
}

/* Each program gathers its fragments, and shades them whenever they make a batch. */
static void shade_by_program(tile_state *tile, fragment_list mixed)
{
    fragment_list lists[TILE_PROGRAMS];
    const int program_count = MR_MIN(tile->program_count, TILE_PROGRAMS);
    for (int at = 0; at < program_count; at++)
        lists[at] = (fragment_list){tile->by_program[at].triangles, tile->by_program[at].places};
    for (int first = 0; first < mixed.count; first += W)
        for (unsigned lanes = mask_bits(first + lane_numbers() < mixed.count); lanes;)
            first = gather_fragments(tile, mixed, first, &lanes, lists);
    for (int at = 0; at < program_count; at++)
        shade_list(tile, tile->programs[at], lists[at]);
}

void shade_visible(tile_state *tile)
{
    const mr_frame *frame = tile->frame;
    if (tile->program_count && tile->first_row < tile->end_row) {
        int first = tile->first_row << frame->tile_shift, end = tile->end_row << frame->tile_shift;
        fragment_list list = {tile->visible_owners, tile->visible_places, 0};
        if (frame->samples == 1)
            list_pixels(tile, first, end, &list);
        else
            list_samples(tile, first, end, &list);
        if (frame->pass == MR_SHADOW_PASS)
            list.count = 0;
        if (tile->program_count == 1)
            shade_list(tile, tile->programs[0], list);
        else
            shade_by_program(tile, list);
    }
    tile->program_count = tile->end_row = 0;
    tile->first_row = MR_TILE_SAMPLES;
}
