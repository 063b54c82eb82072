/* JPEG files, through libjpeg. */
#ifndef MR_IMAGE_JPEG_H
#define MR_IMAGE_JPEG_H

#include <stdio.h>

#include "image/exif.h"
#include "image/resample.h"

bool mr_is_jpeg(mr_bytes file);

/* As in the file. */
typedef struct {
    uint8_t counts[17]; /* of the codes of each length */
    uint8_t symbols[256];
} mr_jpeg_table;

/* What the header says. A unit is the blocks that are coded together: those of luma, and then one
 * each of blue and red. */
typedef struct {
    int width, height, component_count;
    int across, down;     /* a unit's blocks of luma: 1 or 2 */
    int restart_interval; /* in units; or 0 */
    uint16_t steps[3][64];
    mr_jpeg_table tables[3][2]; /* DC and AC */
    mr_bytes data;              /* to the end of the file */
} mr_jpeg_layout;

typedef struct {
    int width, height; /* as stored */
    mr_orientation orientation;
    bool is_portable; /* not CMYK, and with its end marker, so that any program reads it */
    bool is_plain;    /* of the kind that image/jpeg_scan.h reads; only then has it a layout */
    mr_jpeg_layout layout;
} mr_jpeg_header;

/* These two return NULL, or else what is wrong with the file. */
const char *mr_jpeg_read_header(mr_arena *arena, mr_bytes file, mr_jpeg_header *header);
/* Puts the stored rows where the header's orientation says. */
const char *mr_jpeg_read_rows(mr_arena *arena, mr_bytes file, const mr_jpeg_header *header,
                              mr_rows upright);

/* Alpha is dropped. False if memory is short. */
bool mr_jpeg_write(FILE *stream, const marrow_image *image);

#endif
