/* Reads the first picture of a DDS. None of our libraries has the format. */
#include "image/bc.h"

/* Where the fields are. */
enum {
    FLAGS = 8,
    HEIGHT = 12,
    WIDTH = 16,
    PITCH = 20,
    DEPTH = 24,
    LEVELS = 28,
    FORMAT_FLAGS = 80,
    CODE = 84,
    BITS = 88,
    MASKS = 92,
    CAPS = 108,
    CAPS2 = 112,
    HEADER = 128,
    DXGI_FORMAT = 128,
    DX10_FLAGS = 136,
    ARRAY_SIZE = 140,
    ALPHA_MODE = 144,
    DX10_HEADER = 148
};
enum { HAS_PITCH = 0x8, HAS_LEVELS = 0x20000, CAPS_LEVELS = 0x400000 };
enum { HAS_ALPHA = 0x3, HAS_CODE = 0x4, IS_RGB = 0x40, IS_LUMINANCE = 0x20000 };
enum { IS_INDEXED = 0x28, IS_YUV = 0x200, IS_SIGNED = 0xC0000 };
enum { CUBE_FACES = 0xFC00, IS_VOLUME = 0x200000, DX10_CUBE = 0x4 };
enum { PREMULTIPLIED = 2, OPAQUE = 3 };

typedef struct {
    const char *codes;         /* four characters each */
    unsigned first, last, d3d; /* its numbers in DXGI, and in Direct3D 9; or 0 */
    const char *refusal;
    mr_bc_format blocks;
    bool is_signed;
    unsigned bits;
    uint64_t masks[4];
} dds_format;

#define FLOATS "it is a DDS of floating-point numbers"

static const dds_format formats[] = {
    {"DXT1", 70, 72, .blocks = MR_BC1},
    {"DXT2DXT3", 73, 75, .blocks = MR_BC2},
    {"DXT4DXT5", 76, 78, .blocks = MR_BC3},
    {"ATI1BC4U", 79, 80, .blocks = MR_BC4},
    {"BC4S", 81, 81, .blocks = MR_BC4, .is_signed = true},
    {"ATI2BC5U", 82, 83, .blocks = MR_BC5},
    {"BC5S", 84, 84, .blocks = MR_BC5, .is_signed = true},
    {"", 11, 11, 36, .bits = 64, {0xFFFF, 0xFFFF0000, 0xFFFFULL << 32, 0xFFFFULL << 48}},
    {"", 23, 24, .bits = 32, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}},
    {"", 27, 29, .bits = 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}},
    {"", 35, 35, .bits = 32, {0xFFFF, 0xFFFF0000}},
    {"", 48, 49, .bits = 16, {0xFF, 0xFF00}},
    {"", 56, 56, .bits = 16, {0xFFFF, 0xFFFF, 0xFFFF}},
    {"", 60, 61, .bits = 8, {0xFF, 0xFF, 0xFF}},
    {"", 65, 65, .bits = 8, {0, 0, 0, 0xFF}},
    {"", 85, 85, .bits = 16, {0xF800, 0x7E0, 0x1F}},
    {"", 86, 86, .bits = 16, {0x7C00, 0x3E0, 0x1F, 0x8000}},
    {"", 87, 87, .bits = 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}},
    {"", 88, 88, .bits = 32, {0xFF0000, 0xFF00, 0xFF}},
    {"", 90, 91, .bits = 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}},
    {"", 92, 93, .bits = 32, {0xFF0000, 0xFF00, 0xFF}},
    {"", 115, 115, .bits = 16, {0xF00, 0xF0, 0xF, 0xF000}},
    {"BC6H", 94, 96, .refusal = "it is a DDS in BC6H, and only BC1 to BC5 are read"},
    {"BC7L", 97, 99, .refusal = "it is a DDS in BC7, and only BC1 to BC5 are read"},
    {"", 2, 2, 116, FLOATS},
    {"", 10, 10, 113, FLOATS},
    {"", 16, 16, 115, FLOATS},
    {"", 34, 34, 112, FLOATS},
    {"", 41, 41, 114, FLOATS},
    {"", 54, 54, 111, FLOATS},
};

static unsigned field(mr_bytes file, size_t at)
{
    return (unsigned)mr_little_endian(file, at, 4);
}

static bool has_code(mr_bytes file, const char *codes)
{
    for (; *codes && file.size >= HEADER && field(file, FORMAT_FLAGS) & HAS_CODE; codes += 4)
        if (memcmp(file.bytes + CODE, codes, 4) == 0)
            return true;
    return false;
}

static size_t header_size(mr_bytes file)
{
    return has_code(file, "DX10") ? DX10_HEADER : HEADER;
}

static dds_format format_by_masks(mr_bytes file)
{
    unsigned flags = field(file, FORMAT_FLAGS);
    dds_format format = {.bits = field(file, BITS)};
    for (size_t at = 0; at < 3 && flags & (IS_RGB | IS_LUMINANCE); at++)
        format.masks[at] = field(file, MASKS + (flags & IS_LUMINANCE ? 0 : 4 * at));
    format.masks[3] = flags & HAS_ALPHA ? field(file, MASKS + 12) : 0;
    /* Some programs give a grey the masks of a colour, and Pillow 9 its count of bits too. */
    unsigned grey_bits = format.masks[3] ? 16 : 8;
    if (flags & IS_LUMINANCE &&
        (uint64_t)field(file, WIDTH) * field(file, HEIGHT) * (grey_bits / 8) == file.size - HEADER)
        format.bits = grey_bits;
    if (flags & IS_LUMINANCE && format.bits <= 16 && format.masks[0] >> format.bits) {
        format.masks[0] = 0xFF;
        format.masks[3] = format.bits == 16 && format.masks[3] ? 0xFF00 : 0;
    }
    if (flags & IS_LUMINANCE || !(format.masks[1] | format.masks[2]))
        format.masks[1] = format.masks[2] = format.masks[0];
    if (flags & (IS_INDEXED | IS_YUV | IS_SIGNED))
        format.refusal = flags & IS_INDEXED ? "it is a DDS with a palette"
                         : flags & IS_YUV   ? "it is a DDS in YUV"
                                            : "it is a DDS of signed bump values";
    return format;
}

static dds_format format_of(mr_bytes file)
{
    if (!(field(file, FORMAT_FLAGS) & HAS_CODE))
        return format_by_masks(file);
    unsigned dxgi = has_code(file, "DX10") ? field(file, DXGI_FORMAT) : 0;
    for (const dds_format *at = formats; at < formats + MR_COUNT(formats); at++)
        if (has_code(file, at->codes) || (dxgi >= at->first && dxgi <= at->last) ||
            (at->d3d && at->d3d == field(file, CODE)))
            return *at;
    return (dds_format){.refusal = "it is a DDS whose pixels are neither plain nor BC1 to BC5"};
}

static bool recognise(mr_bytes file)
{
    return mr_bytes_start_with(file, "DDS ");
}

static const char *refuse(mr_bytes file)
{
    return file.size >= header_size(file) ? format_of(file).refusal : NULL;
}

static bool is_sound(const dds_format *format)
{
    uint64_t all = format->masks[0] | format->masks[1] | format->masks[2] | format->masks[3];
    return format->blocks ||
           (all && format->bits % 8 == 0 &&
            (format->bits == 64 || (format->bits <= 32 && !(all >> format->bits))));
}

typedef struct {
    size_t width, height, depth, faces, layers;
    int levels;
    size_t alignment; /* of a row */
} dds_layout;

static dds_layout layout_of(mr_bytes file)
{
    bool is_dx10 = has_code(file, "DX10");
    int faces = is_dx10 && field(file, DX10_FLAGS) & DX10_CUBE
                    ? 6
                    : __builtin_popcount(field(file, CAPS2) & CUBE_FACES);
    dds_layout layout = {field(file, WIDTH),
                         field(file, HEIGHT),
                         field(file, CAPS2) & IS_VOLUME ? MR_MAX(field(file, DEPTH), 1) : 1,
                         MR_MAX(faces, 1),
                         is_dx10 ? MR_MAX(field(file, ARRAY_SIZE), 1) : 1,
                         .levels = 1,
                         .alignment = 1};
    bool has_levels = field(file, FLAGS) & HAS_LEVELS || field(file, CAPS) & CAPS_LEVELS;
    while (has_levels && (unsigned)layout.levels < field(file, LEVELS) &&
           (uint64_t)(layout.width | layout.height | layout.depth) >> layout.levels)
        layout.levels++;
    return layout;
}

static size_t row_size(const dds_format *format, size_t width, size_t alignment)
{
    return format->blocks ? (width + 3) / MR_BC_SIDE * mr_bc_block_size(format->blocks)
                          : (width * format->bits / 8 + alignment - 1) / alignment * alignment;
}

/* A header may claim more than an integer holds. */
static double total_size(const dds_format *format, const dds_layout *layout)
{
    double size = 0;
    for (int level = 0; level < layout->levels; level++) {
        size_t height = MR_MAX(layout->height >> level, 1);
        size_t rows = format->blocks ? (height + 3) / MR_BC_SIDE : height;
        size += (double)row_size(format, MR_MAX(layout->width >> level, 1), layout->alignment) *
                (double)rows * (double)MR_MAX(layout->depth >> level, 1);
    }
    return size * (double)layout->faces * (double)layout->layers;
}

static void decode_plain(const dds_format *format, mr_bytes body, size_t pitch, mr_rows to)
{
    const uint64_t *masks = format->masks;
    int size = (int)format->bits / 8;
    unsigned absent = masks[0] | masks[1] | masks[2] ? 0 : 255; /* bare alpha is white */
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            uint64_t value = mr_little_endian(body, y * pitch + (size_t)x * size, size);
            unsigned channels[4] = {absent, absent, absent, 255};
            for (int at = 0; at < 4; at++)
                channels[at] = masks[at] ? mr_bit_field(value, masks[at]) : channels[at];
            mr_row_of(to, y)[x] = mr_rgba(channels[0], channels[1], channels[2], channels[3]);
        }
    }
}

static const char *left_out_of(const dds_layout *layout)
{
#define ADVICE "; save the one that you want as a flat picture"
    return layout->faces > 1    ? "it is a cube, and only its first face is read" ADVICE
           : layout->layers > 1 ? "it is an array, and only its first picture is read" ADVICE
           : layout->depth > 1  ? "it is a volume, and only its first slice is read" ADVICE
                                : NULL;
}

static const char *decode(mr_raster *raster)
{
    mr_bytes file = raster->file, body = mr_bytes_from(file, header_size(file));
    if (body.size == 0)
        return MR_CUT_SHORT;
    dds_format format = format_of(file);
    dds_layout layout = layout_of(file);
    if (!is_sound(&format))
        return "its header is damaged";
    /* Old programs pad each row to four bytes. Others give such a pitch and pad nothing. */
    if (field(file, FLAGS) & HAS_PITCH &&
        field(file, PITCH) == row_size(&format, layout.width, 4) &&
        field(file, PITCH) != row_size(&format, layout.width, 1) &&
        total_size(&format, &layout) != (double)body.size)
        layout.alignment = 4;
    if (MR_MAX(layout.width, layout.height) <= MARROW_MAX_IMAGE_SIDE &&
        total_size(&format, &layout) > (double)body.size)
        return MR_CUT_SHORT;
    const char *fault = mr_claim_raster(raster, layout.width, layout.height);
    if (fault)
        return fault;
    if (format.blocks)
        mr_decode_bc(format.blocks, format.is_signed, body.bytes, raster->rows);
    else
        decode_plain(&format, body, row_size(&format, layout.width, layout.alignment),
                     raster->rows);
    unsigned alpha = has_code(file, "DX10") ? field(file, ALPHA_MODE) & 7 : 0;
    if (alpha == OPAQUE)
        mr_make_opaque(raster->rows);
    if (alpha == PREMULTIPLIED || has_code(file, "DXT2DXT4"))
        mr_remove_matte(raster->rows, 0);
    raster->remarks = (mr_picture_remarks){left_out_of(&layout), layout.levels - 1};
    return NULL;
}

const mr_picture_kind mr_dds_kind = {recognise, refuse, decode};
