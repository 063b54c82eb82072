#include "image/png.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { DEFLATE_LEVEL = 2, FILTER_UP = 2, COLOR_TYPE_RGBA = 6 };

static void put_big_endian(uint8_t *bytes, uint32_t value)
{
    for (int at = 0; at < 4; at++)
        bytes[at] = (uint8_t)(value >> (24 - 8 * at));
}

static void write_chunk(FILE *stream, const char type[4], const uint8_t *data, size_t size)
{
    uint8_t head[8], tail[4];
    put_big_endian(head, (uint32_t)size);
    memcpy(head + 4, type, 4);
    put_big_endian(tail, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    fwrite(head, 1, sizeof head, stream);
    fwrite(data, 1, size, stream);
    fwrite(tail, 1, sizeof tail, stream);
}

static void subtract_rows(uint8_t *restrict difference, const uint8_t *restrict row,
                          const uint8_t *restrict above, size_t size)
{
    for (size_t at = 0; at < size; at++)
        difference[at] = (uint8_t)(row[at] - above[at]);
}

/* Renders are smooth and mostly background, which the Up filter alone turns into runs. */
static void filter_rows(const marrow_image *image, uint8_t *filtered)
{
    size_t row_size = (size_t)image->width * 4;
    const uint8_t *row = (const uint8_t *)image->pixels;
    for (int y = 0; y < image->height; y++, row += row_size, filtered += row_size) {
        *filtered++ = FILTER_UP;
        if (y == 0)
            memcpy(filtered, row, row_size);
        else
            subtract_rows(filtered, row, row - row_size, row_size);
    }
}

bool mr_png_write(FILE *stream, const marrow_image *image)
{
    size_t filtered_size = mr_pixel_count(image) * 4 + (size_t)image->height;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    size_t bound = libdeflate_zlib_compress_bound(compressor, filtered_size);
    uint8_t *filtered = compressor ? malloc(filtered_size + bound) : NULL;
    bool ready = filtered != NULL;
    if (ready) {
        filter_rows(image, filtered);
        uint8_t *packed = filtered + filtered_size;
        size_t size = libdeflate_zlib_compress(compressor, filtered, filtered_size, packed, bound);

        uint8_t header[13] = {[8] = 8, [9] = COLOR_TYPE_RGBA};
        put_big_endian(header, (uint32_t)image->width);
        put_big_endian(header + 4, (uint32_t)image->height);
        fputs("\x89PNG\r\n\x1A\n", stream);
        write_chunk(stream, "IHDR", header, sizeof header);
        write_chunk(stream, "IDAT", packed, size);
        write_chunk(stream, "IEND", header, 0);
    }
    free(filtered);
    libdeflate_free_compressor(compressor);
    return ready;
}
