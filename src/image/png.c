#include "image/png.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "image/png_fast.h"
#include "image/png_filter.h"

enum { GOOD_LEVEL = 6, BEST_LEVEL = 10, COLOR_TYPE_RGBA = 6, LONGEST_CHUNK = 1 << 20 };
enum { BLEND_SOURCE, BLEND_OVER };

static void put_big_endian(uint8_t *bytes, uint32_t value)
{
    for (int at = 0; at < 4; at++)
        bytes[at] = (uint8_t)(value >> (24 - 8 * at));
}

typedef struct {
    mr_byte_sink *sink;
    void *user;
} destination;

static void write_to_stream(void *stream, const uint8_t *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
}

/* A `number` goes before the data, unless it is NULL. */
static void write_numbered_chunk(const destination *out, const char type[4], const uint32_t *number,
                                 const uint8_t *data, size_t size)
{
    uint8_t head[12], tail[4];
    size_t head_size = number ? 12 : 8;
    put_big_endian(head, (uint32_t)(size + head_size - 8));
    memcpy(head + 4, type, 4);
    put_big_endian(head + 8, number ? *number : 0);
    put_big_endian(tail,
                   libdeflate_crc32(libdeflate_crc32(0, head + 4, head_size - 4), data, size));
    out->sink(out->user, head, head_size);
    out->sink(out->user, data, size);
    out->sink(out->user, tail, sizeof tail);
}

static void write_chunk(const destination *out, const char type[4], const uint8_t *data,
                        size_t size)
{
    write_numbered_chunk(out, type, NULL, data, size);
}

static void write_image_data(void *out, const uint8_t *bytes, size_t size)
{
    write_chunk(out, "IDAT", bytes, size);
}

static inline uint32_t distance_from_zero(uint8_t residual)
{
    return (uint32_t)abs((uint8_t)(residual + 128) - 128);
}

/* A loop of fixed length becomes vector code. */
static uint32_t cost_of(const uint8_t *residuals, size_t size)
{
    enum { STRETCH = 128 };
    uint32_t cost = 0;
    for (; size >= STRETCH; size -= STRETCH, residuals += STRETCH)
        for (int at = 0; at < STRETCH; at++)
            cost += distance_from_zero(residuals[at]);
    for (size_t at = 0; at < size; at++)
        cost += distance_from_zero(residuals[at]);
    return cost;
}

/* The usual guess at which compresses best: the one whose residuals are nearest to zero. */
static mr_png_filter choose_filter(const marrow_image *image, int y, uint8_t *residuals)
{
    mr_png_filter best = MR_PNG_NONE;
    uint32_t least = UINT32_MAX;
    for (mr_png_filter filter = 0; filter < MR_PNG_FILTERS; filter++) {
        mr_filter_row(image, y, filter, residuals);
        uint32_t cost = cost_of(residuals, 4 * (size_t)image->width);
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
static bool compress(const marrow_image *image, mr_png_effort effort, mr_pool *pool,
                     mr_byte_sink *sink, void *user)
{
    if (effort == MR_PNG_FAST)
        return mr_compress_fast(image, pool, sink, user);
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

bool mr_png_compress(const marrow_image *image, mr_png_effort effort, mr_byte_sink *sink,
                     void *user)
{
    return compress(image, effort, NULL, sink, user);
}

static void write_header(const destination *out, const marrow_image *image)
{
    uint8_t header[13] = {[8] = 8, [9] = COLOR_TYPE_RGBA};
    put_big_endian(header, (uint32_t)image->width);
    put_big_endian(header + 4, (uint32_t)image->height);
    out->sink(out->user, (const uint8_t *)"\x89PNG\r\n\x1A\n", 8);
    write_chunk(out, "IHDR", header, sizeof header);
}

static void write_end(const destination *out)
{
    write_chunk(out, "IEND", (const uint8_t *)"", 0);
}

static bool encode(const marrow_image *image, mr_png_effort effort, mr_pool *pool, destination out)
{
    write_header(&out, image);
    if (!compress(image, effort, pool, write_image_data, &out))
        return false;
    write_end(&out);
    return true;
}

bool mr_png_encode(const marrow_image *image, mr_png_effort effort, mr_byte_sink *sink, void *user)
{
    return encode(image, effort, NULL, (destination){sink, user});
}

bool mr_png_write_on_threads(FILE *stream, const marrow_image *image, mr_png_effort effort,
                             int threads)
{
    mr_pool *pool = mr_pool_new(threads);
    const bool is_written =
        pool && encode(image, effort, pool, (destination){write_to_stream, stream});
    mr_pool_free(pool);
    return is_written;
}

bool mr_png_write(FILE *stream, const marrow_image *image, mr_png_effort effort)
{
    return mr_png_encode(image, effort, write_to_stream, stream);
}

static void write_in_sequence(mr_apng *movie, const char type[4], const uint8_t *bytes, size_t size)
{
    write_numbered_chunk(&(destination){write_to_stream, movie->stream}, type,
                         &movie->chunks_numbered, bytes, size);
    movie->chunks_numbered++;
}

/* A frame stays when the next comes. Its delay is a fraction of two 16-bit numbers. */
static void write_frame_control(mr_apng *movie, const mr_patch *patch)
{
    double rate = movie->frames_a_second;
    uint32_t ticks = rate == floor(rate) ? 1 : (uint32_t)fmin(60000 / rate, 60000);
    uint8_t control[22] = {[21] = patch->has_holes ? BLEND_OVER : BLEND_SOURCE};
    put_big_endian(control, (uint32_t)patch->image.width);
    put_big_endian(control + 4, (uint32_t)patch->image.height);
    put_big_endian(control + 8, (uint32_t)patch->place.left);
    put_big_endian(control + 12, (uint32_t)patch->place.top);
    put_big_endian(control + 16, ticks << 16 | (uint32_t)lround(rate * ticks));
    write_in_sequence(movie, "fcTL", control, sizeof control);
}

void mr_apng_add_frame(mr_apng *movie, const mr_patch *patch, const uint8_t *bytes, size_t size)
{
    const destination out = {write_to_stream, movie->stream};
    if (movie->frames_written == 0) {
        uint8_t animation[8] = {0};
        put_big_endian(animation, (uint32_t)movie->frame_count);
        write_header(&out, &patch->image);
        write_chunk(&out, "acTL", animation, sizeof animation);
    }
    write_frame_control(movie, patch);
    for (size_t at = 0; at < size; at += LONGEST_CHUNK) {
        size_t part = MR_MIN(size - at, LONGEST_CHUNK);
        if (movie->frames_written == 0)
            write_chunk(&out, "IDAT", bytes + at, part);
        else
            write_in_sequence(movie, "fdAT", bytes + at, part);
    }
    if (++movie->frames_written == movie->frame_count)
        write_end(&out);
}
