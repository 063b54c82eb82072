/* Reads BMP. Each version of the header is rewritten as version 4, which stb_image reads rightly.
 * It has no run lengths, so we unpack those first. */
#include <stdlib.h>

#include "image/stb.h"

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, OS2_HEADER = 64, V4_HEADER = 108 };
enum { MASKS = FILE_HEADER + INFO_HEADER, PALETTE = FILE_HEADER + V4_HEADER, MOST_COLORS = 256 };
enum { PLAIN, RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS = 6 };
enum { END_OF_ROW, END_OF_PICTURE, JUMP };

typedef struct {
    size_t size, pixels_at;
    int64_t width, height; /* the height is negative if the top row comes first */
    unsigned bits, packing;
} bmp_header;

static bmp_header header_of(mr_bytes file)
{
    bmp_header header = {mr_word_in(file, 14), mr_word_in(file, 10)};
    int side = header.size == CORE_HEADER ? 2 : 4;
    header.width = (int64_t)mr_little_endian(file, 18, side);
    header.height = (int32_t)mr_little_endian(file, 18 + side, side);
    header.bits = (unsigned)mr_little_endian(file, 20 + 2 * side, 2);
    header.packing = header.size >= INFO_HEADER ? (unsigned)mr_little_endian(file, 30, 4) : PLAIN;
    return header;
}

static bool recognise(mr_bytes file)
{
    size_t size = header_of(file).size;
    return mr_bytes_start_with(file, "BM") && size >= CORE_HEADER && size <= 124 && size % 4 == 0;
}

static const char *refuse(mr_bytes file)
{
    bmp_header header = header_of(file);
    if (header.size == OS2_HEADER && header.packing > RLE4)
        return "it is a BMP with one of OS/2's own kinds of compression";
    if (header.packing == 4 || header.packing == 5)
        return "it is a BMP that wraps a JPEG or a PNG";
    return header.bits == 2 || header.bits == 64 ? "it is a BMP of 2 or 64 bits a pixel" : NULL;
}

static bool is_sound(const bmp_header *header)
{
    unsigned bits = header->bits;
    switch (header->packing) {
    case PLAIN:
        return bits == 1 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    case RLE8:
        return bits == 8;
    case RLE4:
        return bits == 4;
    case BIT_FIELDS:
    case ALPHA_BIT_FIELDS:
        return bits == 16 || bits == 32;
    default:
        return false;
    }
}

static void put_word(uint8_t *at, uint64_t value)
{
    memcpy(at, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

/* stb_image takes fields of up to 8 bits, so of a wider one it gets the highest. */
static void copy_masks(mr_bytes file, const bmp_header *header, uint8_t *to)
{
    static const uint32_t usual[2][4] = {{0x7C00, 0x3E0, 0x1F},
                                         {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
    size_t count = header->packing == ALPHA_BIT_FIELDS || header->size >= INFO_HEADER + 16 ? 4 : 3;
    for (size_t at = 0; at < 4; at++) {
        uint64_t mask = header->packing == PLAIN ? usual[header->bits == 32][at]
                        : at < count             ? mr_little_endian(file, MASKS + 4 * at, 4)
                                                 : 0;
        while (mask && mask >> __builtin_ctzll(mask) > 255)
            mask &= mask - 1;
        put_word(to + 4 * at, mask);
    }
}

/* As in Windows, a colour past the end of the palette is black. */
static const char *copy_palette(mr_bytes file, const bmp_header *header, uint8_t *to)
{
    size_t start = FILE_HEADER + header->size, entry = header->size == CORE_HEADER ? 3 : 4;
    size_t count = MR_MIN((header->pixels_at - start) / entry, MOST_COLORS);
    for (size_t at = 0; at < count; at++)
        put_word(to + 4 * at, mr_little_endian(file, start + entry * at, 3));
    return count ? NULL : "it lacks its palette";
}

/* Into a byte for each pixel. What the runs pass over keeps the first colour. */
static const char *unpack_runs(mr_bytes runs, unsigned bits, uint8_t *to, size_t pitch,
                               size_t height)
{
    uint64_t x = 0, y = 0;
    while (runs.size >= 2) {
        size_t count = runs.bytes[0], code = runs.bytes[1], size = 2;
        bool repeats = count > 0;
        if (!repeats && code == END_OF_PICTURE)
            return NULL;
        if (!repeats && code >= JUMP) {
            count = code == JUMP ? 0 : code;
            size += code == JUMP ? 2 : (count * bits + 15) / 16 * 2;
        }
        if (size > runs.size)
            break;
        if (count && (y >= height || x + count > pitch + 1))
            return "a run of pixels passes its edge";
        for (size_t at = 0; at < count && x + at < pitch; at++) {
            uint8_t byte = runs.bytes[repeats ? 1 : 2 + at * bits / 8];
            to[y * pitch + x + at] = bits == 8 ? byte : at % 2 ? byte & 15 : byte >> 4;
        }
        x = repeats || code != END_OF_ROW ? x + count : 0;
        if (!count) {
            x += code == JUMP ? runs.bytes[2] : 0;
            y += code == JUMP ? runs.bytes[3] : 1;
        }
        runs = mr_bytes_from(runs, size);
    }
    return y >= height ? NULL : MR_CUT_SHORT;
}

static const char *decode_rows(mr_raster *raster, const bmp_header *header, unsigned bits,
                               mr_bytes rows)
{
    uint8_t plain[PALETTE + 4 * MOST_COLORS] = {'B', 'M', [FILE_HEADER] = V4_HEADER, [26] = 1};
    size_t size = bits <= 8 ? sizeof plain : PALETTE;
    put_word(plain + 10, size);
    put_word(plain + 18, (uint64_t)header->width);
    put_word(plain + 22, (uint64_t)header->height);
    plain[28] = (uint8_t)bits;
    if (bits == 16 || bits == 32) {
        plain[30] = BIT_FIELDS;
        copy_masks(raster->file, header, plain + MASKS);
    }
    const char *fault = bits <= 8 ? copy_palette(raster->file, header, plain + PALETTE) : NULL;
    return fault ? fault : mr_decode_with_stb(raster, (mr_bytes){plain, size}, rows);
}

static const char *decode_runs(mr_raster *raster, const bmp_header *header, mr_bytes runs)
{
    size_t pitch = ((size_t)raster->rows.width + 3) / 4 * 4, height = (size_t)raster->rows.height;
    uint8_t *rows = mr_alloc(raster->arena, height, pitch);
    const char *fault =
        rows ? unpack_runs(runs, header->bits, rows, pitch, height) : MR_SHORT_OF_MEMORY;
    if (!fault)
        fault = decode_rows(raster, header, 8, (mr_bytes){rows, height * pitch});
    mr_release(raster->arena, rows);
    return fault;
}

static const char *decode(mr_raster *raster)
{
    bmp_header header = header_of(raster->file);
    mr_bytes body = mr_bytes_from(raster->file, header.pixels_at);
    if (raster->file.size < FILE_HEADER + header.size || body.size == 0)
        return MR_CUT_SHORT;
    if (!is_sound(&header) || header.pixels_at < FILE_HEADER + header.size)
        return "its header is damaged";
    const char *fault = mr_claim_raster(raster, (size_t)header.width, (size_t)llabs(header.height));
    if (fault)
        return fault;
    if (header.packing == RLE8 || header.packing == RLE4)
        return decode_runs(raster, &header, body);
    fault = decode_rows(raster, &header, header.bits, body);
    if (!fault)
        mr_ignore_empty_alpha(raster);
    /* In a plain BMP the fourth byte is officially spare, so nothing is amiss if it is 0. */
    raster->remarks.had_empty_alpha &= header.packing != PLAIN;
    return fault;
}

const mr_picture_kind mr_bmp_kind = {recognise, refuse, decode};
