#include "image/patch.h"

#include <string.h>

#include "base/scan.h"

enum { BLOCK = 16, SHORTEST_HOLE = 8, DETAILS_FOR_A_HOLE = 4 };

mr_rectangle mr_join_rectangles(mr_rectangle first, mr_rectangle second)
{
    if (mr_rectangle_is_empty(first) || mr_rectangle_is_empty(second))
        return mr_rectangle_is_empty(first) ? second : first;
    return (mr_rectangle){MR_MIN(first.left, second.left), MR_MIN(first.top, second.top),
                          MR_MAX(first.right, second.right), MR_MAX(first.bottom, second.bottom)};
}

/* A bit for each of BLOCK pixels that is the same in both. */
static inline unsigned alike_in_block(const uint32_t *first, const uint32_t *second)
{
    int8_t equal[BLOCK];
    for (int at = 0; at < BLOCK; at++)
        equal[at] = (int8_t) - (first[at] == second[at]);
    return (unsigned)mr_bits_of(mr_sixteen_at(equal));
}

/* Where a run from `x` ends, of pixels that are the same in both rows, or of pixels that differ. */
static inline int end_of_run(const uint32_t *first, const uint32_t *second, int x, int end,
                             bool are_alike)
{
    for (; x + BLOCK <= end; x += BLOCK) {
        unsigned others = alike_in_block(first + x, second + x) ^ (are_alike ? 0xFFFF : 0);
        if (others)
            return x + __builtin_ctz(others);
    }
    while (x < end && (first[x] == second[x]) == are_alike)
        x++;
    return x;
}

mr_rectangle mr_find_changes(const marrow_image *shown, const marrow_image *next)
{
    mr_rectangle changed = {0};
    for (int y = 0; y < next->height; y++) {
        const uint32_t *old = mr_image_row(shown, y), *row = mr_image_row(next, y);
        int right = next->width;
        if (memcmp(old, row, (size_t)right * sizeof *row) == 0)
            continue;
        while (right - BLOCK >= changed.right &&
               alike_in_block(old + right - BLOCK, row + right - BLOCK) == 0xFFFF)
            right -= BLOCK;
        while (right > changed.right && old[right - 1] == row[right - 1])
            right--;
        int left = end_of_run(old, row, 0, right, true);
        changed = mr_join_rectangles(changed, (mr_rectangle){left, y, right, y + 1});
    }
    return mr_rectangle_is_empty(changed) ? (mr_rectangle){0, 0, 1, 1} : changed;
}

static inline bool vanishes(uint32_t old, uint32_t pixel)
{
    return mr_channel(old & ~pixel, 3) >= 128;
}

static bool any_vanishes(const uint32_t *old, const uint32_t *row)
{
    uint32_t lost = 0;
    for (int at = 0; at < BLOCK; at++)
        lost |= old[at] & ~row[at];
    return vanishes(lost, 0);
}

mr_rectangle mr_find_vanished(const marrow_image *shown, const marrow_image *next,
                              mr_rectangle place)
{
    mr_rectangle vanished = {0};
    for (int y = place.top; y < place.bottom; y++) {
        const uint32_t *old = mr_image_row(shown, y), *row = mr_image_row(next, y);
        int left = place.left, right = place.right;
        while (left + BLOCK <= right && !any_vanishes(old + left, row + left))
            left += BLOCK;
        while (left < right && !vanishes(old[left], row[left]))
            left++;
        while (right - BLOCK >= left && !any_vanishes(old + right - BLOCK, row + right - BLOCK))
            right -= BLOCK;
        while (right > left && !vanishes(old[right - 1], row[right - 1]))
            right--;
        if (left < right)
            vanished = mr_join_rectangles(vanished, (mr_rectangle){left, y, right, y + 1});
    }
    return vanished;
}

void mr_wipe(marrow_image *shown, mr_rectangle place)
{
    for (int y = place.top; y < place.bottom; y++)
        memset(mr_image_row(shown, y) + place.left, 0,
               (size_t)(place.right - place.left) * sizeof *shown->pixels);
}

/* A short one would cost more than the pixels that it hides, unless it is at the patch's edge. */
static bool is_hole(int first, int end, int width)
{
    return end - first >= SHORTEST_HOLE || first == 0 || end == width;
}

void mr_cut_patch(mr_patch *patch, marrow_image *shown, const marrow_image *next)
{
    const mr_rectangle place = patch->place;
    const int width = patch->image.width = place.right - place.left;
    patch->image.height = place.bottom - place.top;
    for (int y = place.top; y < place.bottom; y++) {
        uint32_t *old = mr_image_row(shown, y) + place.left,
                 *cut = mr_image_row(&patch->image, y - place.top);
        const uint32_t *row = mr_image_row(next, y) + place.left;
        memcpy(cut, row, (size_t)width * sizeof *row);
        for (int x = 0; patch->has_holes && x < width;) {
            int end = end_of_run(old, row, x, width, true);
            if (is_hole(x, end, width))
                memset(cut + x, 0, (size_t)(end - x) * sizeof *cut);
            x = end_of_run(old, row, end, width, false);
        }
        memcpy(old, row, (size_t)width * sizeof *row);
    }
}

static bool are_opaque(const uint32_t *pixels, int count)
{
    uint32_t common = UINT32_MAX;
    for (int at = 0; at < count; at++)
        common &= pixels[at];
    return mr_channel(common, 3) == 255;
}

/* A detail is a pixel that no neighbour foretells. One row in a few is enough to count them by. */
static int gain_of_holes(const marrow_image *shown, const marrow_image *next, mr_rectangle place)
{
    enum { ROWS_APART = 8 };
    int gain = 0;
    for (int y = place.top + 1; y < place.bottom; y += ROWS_APART) {
        const uint32_t *old = mr_image_row(shown, y), *row = mr_image_row(next, y),
                       *above = mr_image_row(next, y - 1);
        for (int x = place.left; x < place.right;) {
            int end = end_of_run(old, row, x, place.right, true);
            if (end - x >= SHORTEST_HOLE) {
                gain -= DETAILS_FOR_A_HOLE;
                for (x++; x < end; x++)
                    gain += (row[x] != row[x - 1]) & (row[x] != above[x]);
            }
            x = end_of_run(old, row, end, place.right, false);
        }
    }
    return gain;
}

/* Outside the holes, a pixel must hide the old one. */
static bool can_blend(const uint32_t *old, const uint32_t *row, int width)
{
    for (int x = 0; x < width;) {
        int end = end_of_run(old, row, x, width, true);
        int first = is_hole(x, end, width) ? end : x;
        x = end_of_run(old, row, end, width, false);
        if (!are_opaque(row + first, x - first))
            return false;
    }
    return true;
}

bool mr_holes_suit_png(const marrow_image *shown, const marrow_image *next, mr_rectangle place)
{
    bool suit = gain_of_holes(shown, next, place) > 0;
    for (int y = place.top; suit && y < place.bottom; y++)
        suit = can_blend(mr_image_row(shown, y) + place.left, mr_image_row(next, y) + place.left,
                         place.right - place.left);
    return suit;
}
