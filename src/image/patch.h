/* The part of a film's frame that differs from what the viewer already shows. */
#ifndef MR_IMAGE_PATCH_H
#define MR_IMAGE_PATCH_H

#include "image/image.h"

/* Right and bottom lie just outside it. Zeroed is empty. */
typedef struct {
    int left, top, right, bottom;
} mr_rectangle;

static inline bool mr_rectangle_is_empty(mr_rectangle area)
{
    return area.left == area.right;
}

static inline mr_rectangle mr_whole_of(const marrow_image *image)
{
    return (mr_rectangle){0, 0, image->width, image->height};
}

static inline uint32_t *mr_image_row(const marrow_image *image, int y)
{
    return image->pixels + (size_t)y * (size_t)image->width;
}

mr_rectangle mr_join_rectangles(mr_rectangle first, mr_rectangle second);

typedef struct {
    marrow_image image; /* as large as its place */
    mr_rectangle place;
    bool has_holes; /* its transparent pixels leave what is shown, and do not replace it */
} mr_patch;

/* Around the pixels that differ, or else one pixel, since no frame can be empty. */
mr_rectangle mr_find_changes(const marrow_image *shown, const marrow_image *next);

/* Around the pixels there that go from at least half covered to less. It may be empty. */
mr_rectangle mr_find_vanished(const marrow_image *shown, const marrow_image *next,
                              mr_rectangle place);

/* Makes that part transparent. */
void mr_wipe(marrow_image *shown, mr_rectangle place);

/* Fills the patch from its place in `next`, and brings `shown` up to date there. If it is to have
 * holes, they go where a run of pixels stays as it was. */
void mr_cut_patch(mr_patch *patch, marrow_image *shown, const marrow_image *next);

/* Whether every pixel that changes there becomes opaque, as blending over the old one needs, and
 * holes would hide more detail than their edges add. */
bool mr_holes_suit_png(const marrow_image *shown, const marrow_image *next, mr_rectangle place);

#endif
