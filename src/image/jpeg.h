/* JPEG files, through libjpeg. */
#ifndef MR_IMAGE_JPEG_H
#define MR_IMAGE_JPEG_H

#include <stdio.h>

#include "image/exif.h"
#include "image/resample.h"

bool mr_is_jpeg(mr_bytes file);

typedef struct {
    int width, height; /* as stored */
    mr_orientation orientation;
    bool has_several_scans; /* then any row costs as much as all of them */
    bool is_portable;       /* not CMYK, and with its end marker, so that any program reads it */
} mr_jpeg_header;

/* These two return NULL, or else what is wrong with the file. */
const char *mr_jpeg_read_header(mr_arena *arena, mr_bytes file, mr_jpeg_header *header);
/* Puts the stored rows from `first` up to `end` where the header's orientation says. */
const char *mr_jpeg_read_rows(mr_arena *arena, mr_bytes file, const mr_jpeg_header *header,
                              int first, int end, mr_rows upright);

/* Alpha is dropped. False if memory is short. */
bool mr_jpeg_write(FILE *stream, const marrow_image *image);

#endif
