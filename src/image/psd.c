/* Reads the composite of a Photoshop file. stb_image 2.27 will not do: it changes the colours under
 * a saved alpha channel as if that were transparency, garbles packed 16-bit files, takes the white
 * page of a file without a composite for the picture, and reads neither greys nor palettes. */
#include "image/raster.h"

enum { HEADER = 26, PALETTE_SIZE = 256, MOST_CHANNELS = 56 };
enum { BITMAP, GREY, INDEXED, RGB, CMYK, MULTICHANNEL = 7, DUOTONE, LAB };
enum { TRANSPARENT_INDEX = 1047, VERSION_INFO = 1057 };
enum { RAW, RUN_LENGTH };

typedef struct {
    size_t version, channels, height, width, bits, mode;
    mr_bytes palette, resources, layers;
    size_t packing;
    mr_bytes composite;
} psd_file;

static mr_bytes take(mr_bytes *rest, size_t size)
{
    mr_bytes taken = {rest->bytes, MR_MIN(size, rest->size)};
    *rest = mr_bytes_from(*rest, size);
    return taken;
}

/* No field has more than four bytes. */
static uint32_t number_at(mr_bytes file, size_t at, int size)
{
    return (uint32_t)mr_big_endian(file, at, size);
}

static size_t take_number(mr_bytes *rest, int size)
{
    return number_at(take(rest, (size_t)size), 0, size);
}

static mr_bytes take_section(mr_bytes *rest)
{
    return take(rest, take_number(rest, 4));
}

static psd_file parts_of(mr_bytes file)
{
    psd_file psd = {number_at(file, 4, 2),  number_at(file, 12, 2), number_at(file, 14, 4),
                    number_at(file, 18, 4), number_at(file, 22, 2), number_at(file, 24, 2)};
    mr_bytes rest = mr_bytes_from(file, HEADER);
    psd.palette = take_section(&rest);
    psd.resources = take_section(&rest);
    psd.layers = take_section(&rest);
    psd.packing = take_number(&rest, 2);
    psd.composite = rest;
    return psd;
}

/* Empty if there is none. */
static mr_bytes resource(const psd_file *psd, size_t wanted)
{
    mr_bytes rest = psd->resources;
    while (take(&rest, 4).size) {
        size_t id = take_number(&rest, 2);
        take(&rest,
             take_number(&rest, 1) | 1); /* its name, padded to an even size with its length */
        mr_bytes content = take_section(&rest);
        take(&rest, content.size % 2);
        if (id == wanted)
            return content;
    }
    return rest;
}

static bool recognise(mr_bytes file)
{
    return mr_bytes_start_with(file, "8BPS");
}

static const char *refuse(mr_bytes file)
{
#define IN_MODE(name) "it is a PSD in " name " mode, and only RGB, greyscale and indexed are read"
    static const char *const modes[] = {[BITMAP] = IN_MODE("bitmap"),
                                        [CMYK] = IN_MODE("CMYK"),
                                        [MULTICHANNEL] = IN_MODE("multichannel"),
                                        [DUOTONE] = IN_MODE("duotone"),
                                        [LAB] = IN_MODE("Lab")};
    if (file.size < HEADER)
        return NULL;
    psd_file psd = parts_of(file);
    mr_bytes version = resource(&psd, VERSION_INFO);
    if (psd.version == 2)
        return "it is a PSB, Photoshop's format for large documents";
    if (psd.mode < MR_COUNT(modes) && modes[psd.mode])
        return modes[psd.mode];
    if (psd.bits == 32)
        return "it is a PSD of 32 bits a channel";
    if (version.size > 4 && version.bytes[4] == 0)
        return "it is a PSD with only layers, saved without Maximize Compatibility";
    return psd.packing == 2 || psd.packing == 3 ? "it is a PSD whose composite is zipped" : NULL;
}

/* A negative count of layers says that the first extra channel is their transparency, and that the
 * composite lies on white. A 16-bit file has its layers in a tagged block. */
static bool lies_on_white(const psd_file *psd)
{
    mr_bytes rest = psd->layers, layers = take_section(&rest);
    take_section(&rest);
    const uint8_t *tag = layers.size ? NULL : memmem(rest.bytes, rest.size, "8BIMLr16", 8);
    if (tag)
        layers = mr_bytes_from(rest, (size_t)(tag - rest.bytes) + 12);
    return mr_big_endian(layers, 0, 2) >> 15;
}

/* Some programs declare that and do not do it. White would lighten every colour by what alpha
 * lacks. */
static bool shows_white(mr_rows rows)
{
    enum { ROUNDING = 2 };
    for (int y = 0; y < rows.height; y++)
        for (const uint32_t *at = mr_row_of(rows, y), *end = at + rows.width; at < end; at++)
            for (int color = 0; color < 3 && mr_channel(*at, 3); color++)
                if (mr_channel(*at, color) + mr_channel(*at, 3) + ROUNDING < 255)
                    return false;
    return true;
}

/* PackBits. */
static bool unpack_row(mr_bytes runs, uint8_t *to, size_t size)
{
    while (size > 0 && runs.size > 0) {
        size_t code = take_number(&runs, 1), count = code < 128 ? code + 1 : 257 - code;
        if (code == 128)
            continue;
        if (count > size || runs.size < (code < 128 ? count : 1))
            return false;
        if (code < 128)
            memcpy(to, take(&runs, count).bytes, count);
        else
            memset(to, *take(&runs, 1).bytes, count);
        to += count;
        size -= count;
    }
    return size == 0;
}

static void put_channel(const uint8_t *from, size_t bits, uint32_t *to, size_t width,
                        size_t channel)
{
    for (size_t x = 0; x < width; x++)
        ((uint8_t *)(to + x))[channel] =
            bits == 8 ? from[x] : (uint8_t)mr_bit_field(from[2 * x] << 8 | from[2 * x + 1], 0xFFFF);
}

/* A grey or an index goes into red, and the channel after the colours into alpha. */
static const char *read_channels(const psd_file *psd, size_t colors, mr_rows rows)
{
    uint8_t unpacked[2 * MARROW_MAX_IMAGE_SIDE] = {0};
    size_t row_size = psd->width * psd->bits / 8, row_count = psd->channels * psd->height;
    bool is_packed = psd->packing == RUN_LENGTH;
    mr_bytes rest = psd->composite, sizes = take(&rest, is_packed ? 2 * row_count : 0);
    for (size_t row = 0; row < row_count; row++) {
        size_t size = is_packed ? take_number(&sizes, 2) : row_size, channel = row / psd->height;
        if (rest.size < MR_MAX(size, 1))
            return MR_CUT_SHORT;
        mr_bytes stored = take(&rest, size);
        if (channel > colors)
            continue;
        if (is_packed && !unpack_row(stored, unpacked, row_size))
            return "a packed row has the wrong length";
        put_channel(is_packed ? unpacked : stored.bytes, psd->bits,
                    mr_row_of(rows, (int)(row % psd->height)), psd->width,
                    channel < colors ? channel : 3);
    }
    return NULL;
}

static void look_up_colors(const psd_file *psd, mr_rows rows)
{
    mr_bytes clear = resource(psd, TRANSPARENT_INDEX);
    uint32_t colors[PALETTE_SIZE];
    for (unsigned at = 0; at < PALETTE_SIZE; at++)
        colors[at] = psd->mode == GREY
                         ? mr_rgba(at, at, at, 255)
                         : mr_rgba(psd->palette.bytes[at], psd->palette.bytes[PALETTE_SIZE + at],
                                   psd->palette.bytes[2 * PALETTE_SIZE + at],
                                   clear.size && mr_big_endian(clear, 0, 2) == at ? 0 : 255);
    for (int y = 0; y < rows.height; y++)
        for (uint32_t *at = mr_row_of(rows, y), *end = at + rows.width; at < end; at++)
            *at = colors[mr_channel(*at, 0)] & (*at | 0xFFFFFF);
}

static const char *decode(mr_raster *raster)
{
    psd_file psd = parts_of(raster->file);
    size_t colors = psd.mode == RGB ? 3 : 1;
    if (psd.composite.size == 0)
        return MR_CUT_SHORT;
    if (psd.version != 1 || psd.mode > RGB || psd.packing > RUN_LENGTH || psd.channels < colors ||
        psd.channels > MOST_CHANNELS || (psd.bits != 8 && psd.bits != 16) ||
        (psd.mode == INDEXED && psd.palette.size / 3 < PALETTE_SIZE))
        return "its header is damaged";
    const char *fault = mr_claim_raster(raster, psd.width, psd.height);
    if (fault)
        return fault;
    mr_clear_rows(raster->rows);
    mr_make_opaque(raster->rows);
    fault = read_channels(&psd, colors, raster->rows);
    if (fault)
        return fault;
    if (psd.mode != RGB)
        look_up_colors(&psd, raster->rows);
    bool has_alpha = psd.channels > colors, is_transparency = has_alpha && lies_on_white(&psd);
    if (is_transparency && shows_white(raster->rows))
        mr_remove_matte(raster->rows, 255);
    if (has_alpha && !is_transparency)
        mr_ignore_empty_alpha(raster);
    if (psd.channels > colors + 1)
        raster->remarks.left_out = "it has several channels beside its colours, and only the first "
                                   "is read, as alpha; flatten it and delete the others";
    return NULL;
}

const mr_picture_kind mr_psd_kind = {recognise, refuse, decode};
