/* Pictures side by side, in rows. */

#include "base/maths.h"
#include "image/image.h"

struct marrow_sheet {
    mr_arena *arena;
    int count, columns, added;
    marrow_image picture;
};

marrow_status marrow_sheet_new(marrow_context *context, int count, marrow_sheet **sheet)
{
    mr_begin(context);
    *sheet = NULL;
    if (count < 1)
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "a sheet cannot hold %d pictures; give at least one", count);
    mr_arena *arena = mr_arena_new(context->memory_limit);
    int columns = count <= 3 ? count : (int)ceil(sqrt(count));
    *sheet =
        arena ? mr_copy(arena, &(marrow_sheet){arena, count, columns}, 1, sizeof **sheet) : NULL;
    if (mr_finish(context, arena, NULL) != MARROW_OK)
        mr_arena_free(arena);
    return context->status;
}

void marrow_sheet_free(marrow_sheet *sheet)
{
    if (sheet)
        mr_arena_free(sheet->arena);
}

static int rows_of(const marrow_sheet *sheet)
{
    return (sheet->count - 1) / sheet->columns + 1;
}

static void lay_out(marrow_context *context, marrow_sheet *sheet, const marrow_image *first)
{
    if (first->width > MARROW_MAX_IMAGE_SIDE / sheet->columns ||
        first->height > MARROW_MAX_IMAGE_SIDE / rows_of(sheet)) {
        mr_fail(
            context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "side-limit",
            "a sheet of %d pictures of %dx%d is past the limit of 16,384 a side; lower their size, "
            "or ask for fewer",
            sheet->count, first->width, first->height);
        return;
    }
    marrow_image *whole = &sheet->picture;
    *whole = (marrow_image){first->width * sheet->columns, first->height * rows_of(sheet), NULL,
                            first->background};
    whole->pixels = MR_NEW(sheet->arena, uint32_t, mr_pixel_count(whole));
    for (size_t at = 0; whole->pixels && at < mr_pixel_count(whole); at++)
        whole->pixels[at] = first->background;
}

marrow_status marrow_sheet_add(marrow_context *context, marrow_sheet *sheet,
                               const marrow_image *picture)
{
    mr_begin(context);
    const marrow_image *whole = &sheet->picture;
    if (!whole->pixels)
        lay_out(context, sheet, picture);
    if (mr_finish(context, sheet->arena, NULL) != MARROW_OK || !whole->pixels)
        return context->status;
    if (sheet->added == sheet->count || picture->width != whole->width / sheet->columns ||
        picture->height != whole->height / rows_of(sheet))
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "the sheet is full, or the picture is not the size of its first; give them "
                       "all one size");
    size_t width = (size_t)picture->width, column = (size_t)(sheet->added % sheet->columns),
           top = (size_t)(sheet->added / sheet->columns) * (size_t)picture->height;
    for (size_t y = 0; y < (size_t)picture->height; y++)
        memcpy(whole->pixels + (top + y) * (size_t)whole->width + column * width,
               picture->pixels + y * width, width * sizeof *whole->pixels);
    sheet->added++;
    return MARROW_OK;
}

const marrow_image *marrow_sheet_picture(const marrow_sheet *sheet)
{
    return sheet->picture.pixels ? &sheet->picture : NULL;
}
