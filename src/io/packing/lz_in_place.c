/* Reads any part of a large LZ stream without unpacking all of it. A copy reaches back only a
 * window, so unpacking can start from any bookmark that has kept one. */
#include "io/packing/lz.h"
#include "io/packing/matches.h"

/* The bookmarks take a sixteenth of the content's size, and a read unpacks half a span in vain. */
enum { SPAN = 16 * MR_MATCH_WINDOW, STEP = 4 * MR_MATCH_WINDOW };

typedef struct {
    mr_lz_cursor cursor;
    uint8_t window[MR_MATCH_WINDOW];
} bookmark;

typedef struct {
    mr_extent_source source; /* first, so that each leads to the other */
    mr_lz_stream stream;
    bookmark bookmarks[];
} marked_stream;

/* Moves the bookmark on by that many bytes, and gives them to `out` unless that is NULL. */
static bool move_on(const mr_lz_stream *stream, bookmark *place, uint8_t *out, size_t count)
{
    uint8_t bytes[MR_MATCH_WINDOW + STEP];
    for (size_t done = 0, step = 0; done < count; done += step) {
        step = MR_MIN(count - done, STEP);
        memcpy(bytes, place->window, MR_MATCH_WINDOW);
        if (mr_lz_advance(stream, &place->cursor, bytes + MR_MATCH_WINDOW, step))
            return false;
        memcpy(place->window, bytes + step, MR_MATCH_WINDOW);
        if (out)
            memcpy(out + done, bytes + MR_MATCH_WINDOW, step);
    }
    return true;
}

static bool read_part(const mr_extent_source *source, uint64_t offset, void *buffer, size_t size)
{
    const marked_stream *self = (const marked_stream *)source;
    bookmark place = self->bookmarks[offset / SPAN];
    return move_on(&self->stream, &place, NULL, (size_t)(offset % SPAN)) &&
           move_on(&self->stream, &place, buffer, size);
}

mr_extent mr_lz_in_place(mr_arena *arena, mr_lz_stream stream)
{
    const size_t count = stream.size / SPAN + 1;
    marked_stream *self = mr_alloc(arena, 1, sizeof *self + count * sizeof(bookmark));
    if (!self)
        return (mr_extent){OS_NO_FILE};
    self->source.read = read_part;
    self->stream = stream;
    self->bookmarks[0].cursor.at = stream.start;
    for (size_t at = 1; at < count; at++) {
        self->bookmarks[at] = self->bookmarks[at - 1];
        if (!move_on(&stream, &self->bookmarks[at], NULL, SPAN))
            return (mr_extent){OS_NO_FILE};
    }
    return (mr_extent){OS_NO_FILE, .size = stream.size, &self->source};
}
