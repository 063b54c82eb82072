/* The commonest kind of JPEG: one scan, Huffman codes, and grey or YCbCr. It is decoded here, twice
 * as fast as by libjpeg and to the same pixels, and any row can be come back to. Whatever is
 * irregular is left to libjpeg to judge. */
#ifndef MR_IMAGE_JPEG_SCAN_H
#define MR_IMAGE_JPEG_SCAN_H

#include "image/jpeg.h"
#include "os/threads.h"

enum { MR_SHORT_CODE_BITS = 9, MR_PAIR_BITS = 10, MR_JPEG_BATCH = 16, MR_END_OF_BLOCK = 80 };

typedef struct {
    uint16_t short_codes[1 << MR_SHORT_CODE_BITS]; /* 256 * length + symbol; 0 for a longer one */
    int ends[17], offsets[17]; /* for each length: past its last code, and from code to symbol */
    uint8_t symbols[256];
} mr_jpeg_code;

/* The two coefficients that some bits begin with. If only one is whole, it is given twice. */
typedef struct {
    uint8_t bits, first_bits; /* 0 if not even one is */
    uint8_t advances[2];      /* along the zigzag, or MR_END_OF_BLOCK */
    int16_t values[2];
} mr_jpeg_pair;

/* Blocks side by side, with the rows of each paired as the transform takes them. */
typedef struct {
    _Alignas(64) int16_t coefficients[4][8][MR_JPEG_BATCH][2];
    int16_t unused[MR_JPEG_BATCH][2]; /* where the end of a block is written */
} mr_jpeg_batch;

static const uint8_t mr_paired_rows[4][2] = {{0, 4}, {2, 6}, {1, 3}, {5, 7}};

/* What the coefficients are multiplied by, paired in the same way. */
typedef uint32_t mr_jpeg_steps[4][8];

/* Where a row of units begins. */
typedef struct {
    size_t bit;
    int unit_row;
    int16_t last_dc[3];
} mr_jpeg_mark;

typedef struct {
    mr_jpeg_layout layout;
    int units_across, units_down, interval_count;

    os_mutex lock; /* the first reader makes the rest */
    enum { MR_SCAN_UNREAD, MR_SCAN_READY, MR_SCAN_IRREGULAR } state;
    uint8_t *bytes;  /* without markers and stuffing */
    size_t *offsets; /* of each restart interval, and of the end */
    mr_jpeg_mark *marks;
    uint16_t places[64 + MR_END_OF_BLOCK]; /* in a batch, by the place along the zigzag */
    mr_jpeg_steps steps[3];
    mr_jpeg_code codes[3][2];
    mr_jpeg_pair pairs[3][1 << MR_PAIR_BITS];
    int pairs_of[3]; /* components may share them */
} mr_jpeg_scan;

typedef struct {
    mr_jpeg_batch batches[6];
    mr_jpeg_scan *scan;
    const struct mr_picture_kernels *kernels;
    mr_jpeg_mark next, starts[2];
    /* Like `starts`, each holds the last two rows of units. */
    uint8_t *samples[3];
    ptrdiff_t strides[3];
    uint32_t *chroma[2]; /* a row of red and blue, before it is widened and after */
} mr_jpeg_reader;

/* These two last as long as the arena. NULL if memory is short. */
mr_jpeg_scan *mr_jpeg_scan_new(mr_arena *arena, const mr_jpeg_layout *layout);
mr_jpeg_reader *mr_jpeg_reader_new(mr_arena *arena, mr_jpeg_scan *scan,
                                   const struct mr_picture_kernels *kernels);

/* These two return false if the file is irregular. Several readers may work on one scan at once.
 * Once all its rows have been read, it `is_known`, and a reader goes straight to any of them. */
bool mr_jpeg_seek(mr_jpeg_reader *reader, int y, bool is_known);
/* For the row that was sought, and then each next one. */
bool mr_jpeg_read_row(mr_jpeg_reader *reader, int y, bool is_known, uint32_t *row);

#endif
