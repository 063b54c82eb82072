#include "image/png.h"

#include <libdeflate.h>
#include <math.h>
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

/* The data has four spare bytes before it, for an APNG's sequence number. The caller frees them
 * all. */
static uint8_t *compress(const marrow_image *image, size_t *size)
{
    size_t filtered_size = mr_pixel_count(image) * 4 + (size_t)image->height;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    size_t bound = libdeflate_zlib_compress_bound(compressor, filtered_size);
    uint8_t *packed = compressor ? malloc(4 + bound + filtered_size) : NULL;
    if (packed) {
        uint8_t *filtered = packed + 4 + bound;
        filter_rows(image, filtered);
        *size = libdeflate_zlib_compress(compressor, filtered, filtered_size, packed + 4, bound);
    }
    libdeflate_free_compressor(compressor);
    return packed;
}

static void write_header(FILE *stream, const marrow_image *image)
{
    uint8_t header[13] = {[8] = 8, [9] = COLOR_TYPE_RGBA};
    put_big_endian(header, (uint32_t)image->width);
    put_big_endian(header + 4, (uint32_t)image->height);
    fputs("\x89PNG\r\n\x1A\n", stream);
    write_chunk(stream, "IHDR", header, sizeof header);
}

bool mr_png_write(FILE *stream, const marrow_image *image)
{
    size_t size = 0;
    uint8_t *packed = compress(image, &size);
    if (!packed)
        return false;
    write_header(stream, image);
    write_chunk(stream, "IDAT", packed + 4, size);
    write_chunk(stream, "IEND", packed, 0);
    free(packed);
    return true;
}

/* Each frame replaces the whole picture. Its delay is a fraction of two 16-bit numbers. */
static void write_frame_control(const mr_apng *movie, const marrow_image *image, uint32_t number)
{
    double rate = movie->frames_a_second;
    uint32_t ticks = rate == floor(rate) ? 1 : (uint32_t)fmin(60000 / rate, 60000);
    uint8_t control[26] = {0};
    put_big_endian(control, number);
    put_big_endian(control + 4, (uint32_t)image->width);
    put_big_endian(control + 8, (uint32_t)image->height);
    put_big_endian(control + 20, ticks << 16 | (uint32_t)lround(rate * ticks));
    write_chunk(movie->stream, "fcTL", control, sizeof control);
}

bool mr_apng_add_frame(mr_apng *movie, const marrow_image *image)
{
    size_t size = 0;
    uint8_t *packed = compress(image, &size);
    if (!packed)
        return false;
    uint32_t frame = (uint32_t)movie->frames_written++;
    if (frame == 0) {
        uint8_t animation[8] = {0};
        put_big_endian(animation, (uint32_t)movie->frame_count);
        write_header(movie->stream, image);
        write_chunk(movie->stream, "acTL", animation, sizeof animation);
        write_frame_control(movie, image, 0);
        write_chunk(movie->stream, "IDAT", packed + 4, size);
    } else {
        write_frame_control(movie, image, 2 * frame - 1);
        put_big_endian(packed, 2 * frame);
        write_chunk(movie->stream, "fdAT", packed, size + 4);
    }
    if (movie->frames_written == movie->frame_count)
        write_chunk(movie->stream, "IEND", packed, 0);
    free(packed);
    return true;
}
