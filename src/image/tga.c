/* Reads TGA. stb_image unpacks it. It would drop the alpha of 16-bit colours and misplace a palette
 * that does not start at 0, so it is told that such pixels are greys, and we colour them. */
#include "image/stb.h"

enum { HEADER = 18, FOOTER = 26, EXTENSION = 495 };
enum { MAPPED = 1, TRUE_COLOR = 2, GREY = 3, RUN_LENGTH = 8 };
enum { ALPHA_BITS = 0x0F, FROM_RIGHT = 0x10, FROM_TOP = 0x20, INTERLEAVED = 0xC0 };
enum { UNDECLARED = -1, UNUSED_ALPHA = 0, STRAIGHT_ALPHA = 3, PREMULTIPLIED_ALPHA = 4 };

typedef struct {
    unsigned id_size, has_palette, type, packing, first_entry, entry_count, entry_bits;
    unsigned width, height, bits, descriptor;
} tga_header;

static tga_header header_of(mr_bytes file)
{
    const uint8_t *b = file.bytes;
    return (tga_header){.id_size = b[0],
                        .has_palette = b[1],
                        .type = b[2] & ~RUN_LENGTH,
                        .packing = b[2] & RUN_LENGTH,
                        .first_entry = b[3] | b[4] << 8,
                        .entry_count = b[1] ? b[5] | b[6] << 8 : 0,
                        .entry_bits = b[7],
                        .width = b[12] | b[13] << 8,
                        .height = b[14] | b[15] << 8,
                        .bits = b[16],
                        .descriptor = b[17]};
}

static bool is_color_depth(unsigned bits)
{
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

/* It has no signature, so its header must make sense. */
static bool recognise(mr_bytes file)
{
    if (file.size < HEADER)
        return false;
    tga_header header = header_of(file);
    bool is_index = header.bits == 8 || header.bits == 16;
    return header.has_palette <= 1 && header.width && header.height &&
           (!header.entry_count || is_color_depth(header.entry_bits)) &&
           ((header.type == MAPPED && is_index && header.entry_count) ||
            (header.type == GREY && (is_index || header.bits == 1)) ||
            (header.type == TRUE_COLOR && is_color_depth(header.bits)));
}

static const char *refuse(mr_bytes file)
{
    if (header_of(file).bits == 1)
        return "it is a TGA of 1 bit a pixel";
    return header_of(file).descriptor & INTERLEAVED ? "it is a TGA with interleaved rows" : NULL;
}

static uint32_t color_of(uint64_t value, unsigned bits)
{
    if (bits <= 16)
        return mr_rgba(mr_bit_field(value, 0x7C00), mr_bit_field(value, 0x3E0),
                       mr_bit_field(value, 0x1F), bits == 15 || value >> 15 ? 255 : 0);
    return mr_rgba(value >> 16 & 255, value >> 8 & 255, value & 255,
                   bits == 24 ? 255 : value >> 24 & 255);
}

static const char *color_greys(mr_rows rows, const tga_header *header, mr_bytes palette)
{
    int entry_size = (int)(header->entry_bits + 7) / 8;
    for (int y = 0; y < rows.height; y++) {
        for (uint32_t *at = mr_row_of(rows, y), *end = at + rows.width; at < end; at++) {
            unsigned value = mr_channel(*at, 0) | (header->bits > 8 ? mr_channel(*at, 3) << 8 : 0);
            size_t entry = value - header->first_entry;
            if (header->type != MAPPED)
                *at = color_of(value, header->bits);
            else if (entry < header->entry_count)
                *at = color_of(mr_little_endian(palette, entry * entry_size, entry_size),
                               header->entry_bits);
            else
                return "a pixel names a colour that its palette lacks";
        }
    }
    return NULL;
}

static void mirror(mr_rows rows)
{
    for (int y = 0; y < rows.height; y++) {
        uint32_t *left = mr_row_of(rows, y), *right = left + rows.width - 1;
        for (; left < right; left++, right--) {
            uint32_t kept = *left;
            *left = *right;
            *right = kept;
        }
    }
}

/* Version 2 may say in its extension area what alpha means. */
static int alpha_in_extension(mr_bytes file)
{
    static const char signature[] = "TRUEVISION-XFILE.";
    if (file.size < HEADER + EXTENSION + FOOTER ||
        memcmp(file.bytes + file.size - sizeof signature, signature, sizeof signature) != 0)
        return UNDECLARED;
    size_t start = mr_word_in(file, file.size - FOOTER);
    mr_bytes area = mr_bytes_from(file, start);
    return start && area.size >= EXTENSION && mr_little_endian(area, 0, 2) >= EXTENSION
               ? area.bytes[EXTENSION - 1]
               : UNDECLARED;
}

static void settle_alpha(mr_raster *raster, const tga_header *header)
{
    unsigned bits = header->type == MAPPED ? header->entry_bits : header->bits;
    if (bits != 16 && bits != 32)
        return;
    int meaning = alpha_in_extension(raster->file);
    /* The descriptor counts the bits of a pixel, and so need not count those of a palette. */
    bool is_counted = header->descriptor & ALPHA_BITS || (header->type == MAPPED && bits == 32);
    if (meaning == UNDECLARED)
        meaning = is_counted ? STRAIGHT_ALPHA : UNUSED_ALPHA;
    if (meaning == PREMULTIPLIED_ALPHA)
        mr_remove_matte(raster->rows, 0);
    if (meaning == STRAIGHT_ALPHA || meaning == PREMULTIPLIED_ALPHA)
        mr_ignore_empty_alpha(raster);
    else if (mr_make_opaque(raster->rows))
        raster->remarks.left_out = "it declares its alpha unused, so it is read as opaque although "
                                   "that alpha varies; if it is meant, save the picture with alpha";
}

static const char *decode(mr_raster *raster)
{
    tga_header header = header_of(raster->file);
    mr_bytes palette = mr_bytes_from(raster->file, HEADER + header.id_size);
    mr_bytes body =
        mr_bytes_from(palette, (size_t)header.entry_count * ((header.entry_bits + 7) / 8));
    uint8_t plain[HEADER] = {
        [2] = (uint8_t)(header.packing | (header.bits <= 16 ? GREY : TRUE_COLOR)),
        [16] = (uint8_t)((header.bits + 7) / 8 * 8),
        [17] = header.descriptor & FROM_TOP};
    memcpy(plain + 12, raster->file.bytes + 12, 4);
    const char *fault = mr_claim_raster(raster, header.width, header.height);
    if (!fault)
        fault = mr_decode_with_stb(raster, (mr_bytes){plain, sizeof plain}, body);
    if (!fault && header.type != GREY && header.bits <= 16)
        fault = color_greys(raster->rows, &header, palette);
    if (fault)
        return fault;
    if (header.descriptor & FROM_RIGHT)
        mirror(raster->rows);
    settle_alpha(raster, &header);
    return NULL;
}

const mr_picture_kind mr_tga_kind = {recognise, refuse, decode};
