/* What the decoders of picture files share. */
#ifndef MR_IMAGE_RASTER_H
#define MR_IMAGE_RASTER_H

#include "base/bytes.h"
#include "image/mip_chain.h"

/* Where a picture that was read differs from its file. */
typedef struct {
    const char *left_out; /* a sentence, then after a semicolon what to do; or NULL */
    int dropped_levels;
    bool had_empty_alpha;
} mr_picture_remarks;

/* What is foreseen for a picture. It changes only how soon things are ready. */
typedef struct {
    mr_averaging averaging;
    bool clamps[2]; /* as in a chain's state */
    int threads;    /* that are free to decode it now */
    int samplers;   /* threads that may sample it; if 0, all of it is wanted at once */
} mr_picture_use;

/* A file, and the texture whose first level it fills. */
typedef struct {
    mr_arena *arena;
    mr_bytes file;
    mr_mip_chain chain;
    uint32_t *pixels;
    mr_rows rows;
    mr_picture_remarks remarks;
} mr_raster;

/* Here and below, a call that returns text returns NULL, or else what is wrong with the file. */
typedef struct {
    /* By its first bytes. */
    bool (*recognise)(mr_bytes file);
    /* For a sound file of a variant that is not read. It may be NULL. */
    const char *(*refuse)(mr_bytes file);
    const char *(*decode)(mr_raster *raster);
    /* Loads a library that `decode` uses, and reports a failure. It may be NULL. */
    bool (*need_library)(marrow_context *context);
} mr_picture_kind;

extern const mr_picture_kind mr_png_kind, mr_tga_kind, mr_bmp_kind, mr_dds_kind, mr_gif_kind,
    mr_psd_kind, mr_webp_kind;

#define MR_CUT_SHORT "it is cut short"
#define MR_SHORT_OF_MEMORY "memory is short"
#define MR_ONLY_FIRST_FRAME                                                                        \
    "it is animated, and only its first frame is read; save the frame that you want by itself"

/* Makes room for the pixels, which are not zeroed. */
const char *mr_allocate_raster(mr_raster *raster, size_t width, size_t height);
/* The same for a size that a header claims, which the file must be long enough to hold. */
const char *mr_claim_raster(mr_raster *raster, size_t width, size_t height);

static inline uint32_t *mr_row_of(mr_rows rows, int y)
{
    return rows.top + y * rows.stride;
}

/* Before they are filled, from `first` up to `end`. The rows are a mip chain's. */
void mr_take_pages_of(mr_rows rows, int first, int end);

/* These give 0 for a number that lies past the end. They take up to 8 bytes. */
uint64_t mr_little_endian(mr_bytes file, uint64_t at, int size);
uint64_t mr_big_endian(mr_bytes file, uint64_t at, int size);

/* From that offset on; empty if it lies past the end. */
static inline mr_bytes mr_bytes_from(mr_bytes file, uint64_t at)
{
    size_t start = (size_t)MR_MIN(at, file.size);
    return (mr_bytes){file.bytes + start, file.size - start};
}

/* The bits under a mask, scaled to run from 0 to 255. The mask is not 0. */
static inline unsigned mr_bit_field(uint64_t value, uint64_t mask)
{
    int shift = __builtin_ctzll(mask);
    uint64_t most = mask >> shift, field = (value & mask) >> shift;
    return (unsigned)(most == 255 ? field : (field * 255 + most / 2) / most);
}

void mr_clear_rows(mr_rows rows);
/* Returns whether alpha differed between pixels. */
bool mr_make_opaque(mr_rows rows);
/* Many programs leave the fourth byte 0 and mean nothing by it. */
void mr_ignore_empty_alpha(mr_raster *raster);
/* For colours that were laid over a grey: 0 for premultiplied ones, or 255 for white. */
void mr_remove_matte(mr_rows rows, int matte);

#endif
