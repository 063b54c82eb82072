#include "image/png.h"

#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/png_fast.h"
#include "image/png_filter.h"

enum { GOOD_LEVEL = 6, BEST_LEVEL = 10, COLOR_TYPE_RGBA = 6 };

static void put_big_endian(uint8_t *bytes, uint32_t value)
{
    for (int at = 0; at < 4; at++)
        bytes[at] = (uint8_t)(value >> (24 - 8 * at));
}

/* A `number` goes before the data, unless it is NULL. */
static void write_numbered_chunk(FILE *stream, const char type[4], const uint32_t *number,
                                 const uint8_t *data, size_t size)
{
    uint8_t head[12], tail[4];
    size_t head_size = number ? 12 : 8;
    put_big_endian(head, (uint32_t)(size + head_size - 8));
    memcpy(head + 4, type, 4);
    put_big_endian(head + 8, number ? *number : 0);
    put_big_endian(tail,
                   libdeflate_crc32(libdeflate_crc32(0, head + 4, head_size - 4), data, size));
    fwrite(head, 1, head_size, stream);
    fwrite(data, 1, size, stream);
    fwrite(tail, 1, sizeof tail, stream);
}

static void write_chunk(FILE *stream, const char type[4], const uint8_t *data, size_t size)
{
    write_numbered_chunk(stream, type, NULL, data, size);
}

static void write_image_data(void *stream, const uint8_t *bytes, size_t size)
{
    write_chunk(stream, "IDAT", bytes, size);
}

/* The usual guess at which compresses best: the one whose residuals are nearest to zero. */
static mr_png_filter choose_filter(const marrow_image *image, int y, uint8_t *residuals)
{
    mr_png_filter best = MR_PNG_NONE;
    uint32_t least = UINT32_MAX;
    for (mr_png_filter filter = 0; filter < MR_PNG_FILTERS; filter++) {
        uint32_t cost = 0;
        mr_filter_row(image, y, filter, residuals);
        for (int at = 0; at < 4 * image->width; at++)
            cost += MR_MIN(residuals[at], (uint8_t)-residuals[at]);
        best = cost < least ? filter : best;
        least = MR_MIN(cost, least);
    }
    return best;
}

static void filter_rows(const marrow_image *image, bool filters, uint8_t *line)
{
    for (int y = 0; y < image->height; y++, line += 1 + 4 * (size_t)image->width) {
        *line = (uint8_t)(filters ? choose_filter(image, y, line + 1) : MR_PNG_NONE);
        mr_filter_row(image, y, *line, line + 1);
    }
}

/* Pictures of few colours do better unfiltered, so the best effort tries that too. */
static bool compress(const marrow_image *image, mr_png_effort effort, mr_byte_sink *sink,
                     void *user)
{
    if (effort == MR_PNG_FAST)
        return mr_compress_fast(image, sink, user);
    size_t filtered_size = mr_pixel_count(image) * 4 + (size_t)image->height;
    struct libdeflate_compressor *compressor =
        libdeflate_alloc_compressor(effort == MR_PNG_BEST ? BEST_LEVEL : GOOD_LEVEL);
    size_t bound = libdeflate_zlib_compress_bound(compressor, filtered_size);
    uint8_t *filtered = compressor ? malloc(filtered_size + 2 * bound) : NULL;
    if (filtered) {
        uint8_t *packed = filtered + filtered_size, *rival = packed + bound;
        filter_rows(image, true, filtered);
        size_t size = libdeflate_zlib_compress(compressor, filtered, filtered_size, packed, bound),
               smaller = 0;
        if (effort == MR_PNG_BEST) {
            filter_rows(image, false, filtered);
            smaller = libdeflate_zlib_compress(compressor, filtered, filtered_size, rival, size);
        }
        sink(user, smaller ? rival : packed, smaller ? smaller : size);
    }
    bool compressed = filtered != NULL;
    free(filtered);
    libdeflate_free_compressor(compressor);
    return compressed;
}

static void write_header(FILE *stream, const marrow_image *image)
{
    uint8_t header[13] = {[8] = 8, [9] = COLOR_TYPE_RGBA};
    put_big_endian(header, (uint32_t)image->width);
    put_big_endian(header + 4, (uint32_t)image->height);
    fputs("\x89PNG\r\n\x1A\n", stream);
    write_chunk(stream, "IHDR", header, sizeof header);
}

static void write_end(FILE *stream)
{
    write_chunk(stream, "IEND", (const uint8_t *)"", 0);
}

bool mr_png_write(FILE *stream, const marrow_image *image, mr_png_effort effort)
{
    write_header(stream, image);
    if (!compress(image, effort, write_image_data, stream))
        return false;
    write_end(stream);
    return true;
}

static void write_in_sequence(mr_apng *movie, const char type[4], const uint8_t *bytes, size_t size)
{
    write_numbered_chunk(movie->stream, type, &movie->chunks_numbered, bytes, size);
    movie->chunks_numbered++;
}

/* Each frame replaces the whole picture. Its delay is a fraction of two 16-bit numbers. */
static void write_frame_control(mr_apng *movie, const marrow_image *image)
{
    double rate = movie->frames_a_second;
    uint32_t ticks = rate == floor(rate) ? 1 : (uint32_t)fmin(60000 / rate, 60000);
    uint8_t control[22] = {0};
    put_big_endian(control, (uint32_t)image->width);
    put_big_endian(control + 4, (uint32_t)image->height);
    put_big_endian(control + 16, ticks << 16 | (uint32_t)lround(rate * ticks));
    write_in_sequence(movie, "fcTL", control, sizeof control);
}

static void write_frame_data(void *user, const uint8_t *bytes, size_t size)
{
    mr_apng *movie = user;
    if (movie->frames_written == 0)
        write_image_data(movie->stream, bytes, size);
    else
        write_in_sequence(movie, "fdAT", bytes, size);
}

bool mr_apng_add_frame(mr_apng *movie, const marrow_image *image)
{
    if (movie->frames_written == 0) {
        uint8_t animation[8] = {0};
        put_big_endian(animation, (uint32_t)movie->frame_count);
        write_header(movie->stream, image);
        write_chunk(movie->stream, "acTL", animation, sizeof animation);
    }
    write_frame_control(movie, image);
    if (!compress(image, movie->effort, write_frame_data, movie))
        return false;
    if (++movie->frames_written == movie->frame_count)
        write_end(movie->stream);
    return true;
}
