#include "image/radiance.h"

#include <stdlib.h>

#include "base/text.h"
#include "image/stb.h"

/* A run of 127 pixels takes eight bytes. */
enum { MOST_PIXELS_A_BYTE = 16 };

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

const char *mr_decode_radiance(mr_arena *arena, mr_bytes file, mr_radiance *picture)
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
    int length = snprintf(line, sizeof line,
                          "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %ld +X %ld\n", height, width);
    return mr_decode_radiance_with_stb(arena, (mr_bytes){(const uint8_t *)line, (size_t)length},
                                       file, picture);
}
