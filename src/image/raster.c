#include "image/raster.h"

#include "os/process.h"

/* Only WebP can pack pixels tighter than this, so another file that claims more is lying. */
enum { MOST_PIXELS_A_BYTE = 8 * 1100 };

const char *mr_allocate_raster(mr_raster *raster, size_t width, size_t height)
{
    if (MR_MAX(width, height) > MARROW_MAX_IMAGE_SIDE)
        return "it is past the limit of 16,384 pixels a side";
    if (width == 0 || height == 0)
        return "it has no pixels";
    int levels = 0;
    while (MR_MAX(width, height) >> levels)
        levels++;
    raster->chain = mr_mip_chain_of((int)width, (int)height, levels);
    raster->pixels = mr_allocate_mip_chain(raster->arena, &raster->chain, 1);
    if (!raster->pixels)
        return MR_SHORT_OF_MEMORY;
    raster->rows = mr_mip_level(&raster->chain, raster->pixels, 0);
    return NULL;
}

const char *mr_claim_raster(mr_raster *raster, size_t width, size_t height)
{
    bool is_lying = MR_MAX(width, height) <= MARROW_MAX_IMAGE_SIDE &&
                    width * height / MOST_PIXELS_A_BYTE > raster->file.size;
    return is_lying ? "it is far too short for the size that it claims"
                    : mr_allocate_raster(raster, width, height);
}

void mr_take_pages_of(mr_rows rows, int first, int end)
{
    os_take_pages(mr_row_of(rows, end - 1),
                  (size_t)(end - first - 1) * (size_t)-rows.stride * sizeof *rows.top);
}

uint64_t mr_little_endian(mr_bytes file, uint64_t at, int size)
{
    uint64_t value = 0;
    if (mr_bytes_from(file, at).size >= (size_t)size)
        while (size-- > 0)
            value = value << 8 | file.bytes[at + (size_t)size];
    return value;
}

uint64_t mr_big_endian(mr_bytes file, uint64_t at, int size)
{
    return __builtin_bswap64(mr_little_endian(file, at, size)) >> (64 - 8 * size);
}

void mr_clear_rows(mr_rows rows)
{
    for (int y = 0; y < rows.height; y++)
        memset(mr_row_of(rows, y), 0, (size_t)rows.width * sizeof *rows.top);
}

bool mr_make_opaque(mr_rows rows)
{
    uint32_t first = *rows.top, differences = 0;
    for (int y = 0; y < rows.height; y++) {
        uint32_t *row = mr_row_of(rows, y);
        for (int x = 0; x < rows.width; x++) {
            differences |= row[x] ^ first;
            row[x] |= mr_rgba(0, 0, 0, 255);
        }
    }
    return mr_channel(differences, 3) != 0;
}

void mr_ignore_empty_alpha(mr_raster *raster)
{
    for (int y = 0; y < raster->rows.height; y++)
        for (int x = 0; x < raster->rows.width; x++)
            if (mr_channel(mr_row_of(raster->rows, y)[x], 3))
                return;
    mr_make_opaque(raster->rows);
    raster->remarks.had_empty_alpha = true;
}

static uint32_t without_matte(uint32_t pixel, int matte)
{
    int alpha = mr_channel(pixel, 3), color[3];
    if (alpha == 0 || alpha == 255)
        return pixel;
    for (int at = 0; at < 3; at++)
        color[at] = MR_CLAMP(
            (mr_channel(pixel, at) * 255 - matte * (255 - alpha) + alpha / 2) / alpha, 0, 255);
    return mr_rgba(color[0], color[1], color[2], alpha);
}

void mr_remove_matte(mr_rows rows, int matte)
{
    for (int y = 0; y < rows.height; y++) {
        uint32_t *row = mr_row_of(rows, y);
        for (int x = 0; x < rows.width; x++)
            row[x] = without_matte(row[x], matte);
    }
}
