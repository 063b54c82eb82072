#include "image/exif.h"

enum { FIRST_DIRECTORY = 4, ENTRY_SIZE = 12, ENTRY_TYPE = 2, ENTRY_VALUE = 8 };
enum { TAG_ORIENTATION = 0x112, TYPE_LONG = 4 };

/* 0 past the end. The structure begins with II if its low bytes come first, or else with MM. */
static uint32_t number_at(mr_bytes tiff, uint64_t offset, int size)
{
    uint32_t number = 0;
    for (int at = 0; at < size && offset + size <= tiff.size; at++)
        number = number << 8 | tiff.bytes[offset + (tiff.bytes[0] == 'I' ? size - 1 - at : at)];
    return number;
}

mr_orientation mr_exif_orientation(mr_bytes tiff)
{
    static const mr_orientation orientations[] = {
        [2] = {.mirrors_x = true},
        [3] = {.mirrors_x = true, .mirrors_y = true},
        [4] = {.mirrors_y = true},
        [5] = {.swaps_axes = true},
        [6] = {.mirrors_y = true, .swaps_axes = true},
        [7] = {.mirrors_x = true, .mirrors_y = true, .swaps_axes = true},
        [8] = {.mirrors_x = true, .swaps_axes = true},
    };
    uint64_t directory = number_at(tiff, FIRST_DIRECTORY, 4), entry = directory + 2;
    for (uint32_t left = number_at(tiff, directory, 2); left && entry < tiff.size;
         left--, entry += ENTRY_SIZE) {
        if (number_at(tiff, entry, 2) != TAG_ORIENTATION)
            continue;
        int size = number_at(tiff, entry + ENTRY_TYPE, 2) == TYPE_LONG ? 4 : 2;
        uint32_t value = number_at(tiff, entry + ENTRY_VALUE, size);
        return orientations[value < MR_COUNT(orientations) ? value : 0];
    }
    return orientations[0];
}
