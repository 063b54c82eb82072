#include "image/radiance.h"

#include <stdlib.h>

#include "base/maths.h"
#include "base/text.h"
#include "image/raster.h"

/* A run of 127 pixels takes eight bytes. */
enum { MOST_PIXELS_A_BYTE = 16 };
enum { NARROWEST_WITH_RUNS = 8, RUN = 128, MOST_HALVINGS = 15 };
enum { FIRST_HUGE_EXPONENT = 128 + 40 }; /* 2^39 is less than BRIGHTEST */

#define BRIGHTEST 1e12F
#define DAMAGED "its rows are damaged"

typedef int32_t whole_pixel __attribute__((vector_size(sizeof(mr_radiance_pixel))));

/* Each size is half of the one before, and the first is the file's. */
typedef struct {
    mr_bytes file;
    bool may_have_runs;
    uint8_t *planes; /* one row's reds, greens, blues and exponents */
    float scales[256];
    struct size {
        int width, height, rows_read;
        float *rows[2];
    } sizes[MOST_HALVINGS + 1];
} row_reader;

/* Takes a line off the file, and keeps its start. False if the file ends first. */
static bool take_line(mr_bytes *file, char *line, size_t room)
{
    const uint8_t *end = file->size ? memchr(file->bytes, '\n', file->size) : NULL;
    if (!end)
        return false;
    size_t length = (size_t)(end - file->bytes),
           kept = MR_MIN(length - (length && end[-1] == '\r'), room - 1);
    memcpy(line, file->bytes, kept);
    line[kept] = '\0';
    *file = mr_bytes_from(*file, length + 1);
    return true;
}

static const char *unpack_plane(mr_bytes *file, uint8_t *plane, size_t width)
{
    for (size_t done = 0; done < width;) {
        if (file->size == 0)
            return MR_CUT_SHORT;
        const bool is_run = file->bytes[0] > RUN;
        const size_t count = file->bytes[0] - (is_run ? RUN : 0U), size = is_run ? 2 : 1 + count;
        if (count > width - done)
            return DAMAGED;
        if (size > file->size)
            return MR_CUT_SHORT;
        if (is_run)
            memset(plane + done, file->bytes[1], count);
        else
            memcpy(plane + done, file->bytes + 1, count);
        done += count;
        *file = mr_bytes_from(*file, size);
    }
    return NULL;
}

static const char *read_planes(row_reader *reader, size_t width)
{
    const uint8_t *bytes = reader->file.bytes;
    if (reader->may_have_runs && reader->file.size >= 4 && bytes[0] == 2 && bytes[1] == 2 &&
        bytes[2] < 128) {
        const char *fault = (size_t)(bytes[2] << 8 | bytes[3]) == width ? NULL : DAMAGED;
        reader->file = mr_bytes_from(reader->file, 4);
        for (size_t plane = 0; plane < 4 && !fault; plane++)
            fault = unpack_plane(&reader->file, reader->planes + plane * width, width);
        return fault;
    }
    if (reader->file.size < 4 * width)
        return MR_CUT_SHORT;
    /* A file that begins without runs has none, whatever its later pixels look like. */
    reader->may_have_runs &= reader->sizes[0].rows_read > 0;
    for (size_t plane = 0; plane < 4; plane++)
        for (size_t x = 0; x < width; x++)
            reader->planes[plane * width + x] = bytes[4 * x + plane];
    reader->file = mr_bytes_from(reader->file, 4 * width);
    return NULL;
}

static void planes_to_light(const row_reader *reader, size_t width, float *rgb)
{
    const uint8_t *planes = reader->planes;
    for (size_t x = 0; x < width; x++, rgb += 3) {
        const uint8_t exponent = planes[3 * width + x];
        const whole_pixel bytes = {planes[x], planes[width + x], planes[2 * width + x]};
        const mr_radiance_pixel light =
            __builtin_convertvector(bytes, mr_radiance_pixel) * reader->scales[exponent];
        memcpy(rgb, &light, sizeof light);
        for (int channel = 0; exponent >= FIRST_HUGE_EXPONENT && channel < 3; channel++)
            rgb[channel] = MR_MIN(rgb[channel], BRIGHTEST);
    }
}

/* The picture goes all the way round, so an odd column is paired with the first. */
static void halve_rows(const float *upper, const float *lower, size_t width, float *rgb)
{
    for (size_t x = 0; x < width; x += 2, rgb += 3) {
        const size_t left = 3 * x, right = x + 1 < width ? left + 3 : 0;
        const mr_radiance_pixel mean =
            (mr_radiance_at(upper + left) + mr_radiance_at(upper + right) +
             mr_radiance_at(lower + left) + mr_radiance_at(lower + right)) *
            0.25F;
        memcpy(rgb, &mean, sizeof mean);
    }
}

/* Also writes the number after the row. */
static const char *read_row(row_reader *reader, int halvings, float *rgb)
{
    const char *fault = NULL;
    if (halvings == 0) {
        fault = read_planes(reader, (size_t)reader->sizes[0].width);
        planes_to_light(reader, (size_t)reader->sizes[0].width, rgb);
    } else {
        const struct size *larger = &reader->sizes[halvings - 1];
        const int count = MR_MIN(larger->height - larger->rows_read, 2);
        for (int at = 0; at < count && !fault; at++)
            fault = read_row(reader, halvings - 1, larger->rows[at]);
        halve_rows(larger->rows[0], larger->rows[count > 1], (size_t)larger->width, rgb);
    }
    reader->sizes[halvings].rows_read++;
    return fault;
}

static const char *read_rows(mr_arena *arena, mr_bytes file, int highest, mr_radiance *picture)
{
    const int width = picture->file_width;
    row_reader reader = {file, width >= NARROWEST_WITH_RUNS, mr_alloc(arena, (size_t)width, 4),
                         .sizes = {{width, picture->file_height}}};
    for (int exponent = 1; exponent < 256; exponent++)
        reader.scales[exponent] = ldexpf(1, exponent - 136);
    struct size *size = reader.sizes;
    for (; size->width > 2 * highest || size->height > highest; size++) {
        for (int at = 0; at < 2; at++)
            size->rows[at] = MR_NEW(arena, float, 3 * (size_t)size->width + 1);
        size[1] = (struct size){mr_divide_up(size->width, 2), mr_divide_up(size->height, 2)};
    }
    const size_t stride = 3 * (size_t)size->width;
    float *rgb =
        mr_alloc_aligned(arena, stride * (size_t)size->height + 1, sizeof *rgb, &(void *){NULL});
    const char *fault = mr_arena_state(arena) == MR_MEMORY_FINE ? NULL : MR_SHORT_OF_MEMORY;
    for (int row = 0; row < size->height && !fault; row++)
        fault = read_row(&reader, (int)(size - reader.sizes), rgb + (size_t)row * stride);
    *picture = (mr_radiance){size->width, size->height, rgb, width, picture->file_height};
    return fault;
}

const char *mr_decode_radiance(mr_arena *arena, mr_bytes file, int highest, mr_radiance *picture)
{
    if (!mr_is_radiance(file))
        return "it is not a Radiance picture";
    char line[80];
    do {
        if (!take_line(&file, line, sizeof line))
            return MR_CUT_SHORT;
        if (mr_starts_with(line, "FORMAT=") && !strstr(line, "rgbe"))
            return "its colours are not red, green and blue";
    } while (*line);
    if (!take_line(&file, line, sizeof line))
        return MR_CUT_SHORT;
    char *rest = line;
    long height = mr_starts_with(line, "-Y ") ? strtol(line + 3, &rest, 10) : 0;
    rest += strspn(rest, " ");
    if (rest == line || !mr_starts_with(rest, "+X "))
        return "its rows do not run from the top left";
    long width = strtol(rest + 3, NULL, 10);
    if (width < 1 || height < 1)
        return "it has no pixels";
    if (MR_MAX(width, height) > MARROW_MAX_IMAGE_SIDE)
        return "it is past the limit of 16,384 pixels a side";
    if ((size_t)(width * height / MOST_PIXELS_A_BYTE) > file.size)
        return MR_CUT_SHORT;
    *picture = (mr_radiance){.file_width = (int)width, .file_height = (int)height};
    return read_rows(arena, file, highest, picture);
}
