/* Reads any part of a large LZ stream without unpacking all of it. A copy reaches back only a
 * window, so unpacking can start from any bookmark that has kept one. */
#include "io/packing/lz.h"
#include "io/packing/matches.h"
#include "os/threads.h"

/* The bookmarks take a sixteenth of the content's size. Members are read in several steps, and
 * often after their neighbours, so some spans stay unpacked. */
enum { SPAN = 16 * MR_MATCH_WINDOW, KEPT_SPANS = 16, LEAST_STEP = 1024 };

typedef struct {
    mr_lz_cursor cursor;
    uint8_t window[MR_MATCH_WINDOW];
} bookmark;

/* A span is unpacked only as far as it has been read. */
typedef struct {
    os_mutex lock;
    size_t number; /* SIZE_MAX if it holds none */
    mr_lz_cursor cursor;
    uint8_t bytes[MR_MATCH_WINDOW + SPAN];
} kept_span;

typedef struct {
    mr_extent_source source; /* first, so that each leads to the other */
    mr_lz_stream stream;
    bookmark *bookmarks;
    kept_span *kept;
} marked_stream;

static bool read_in_span(const marked_stream *self, size_t offset, uint8_t *buffer, size_t size)
{
    const size_t number = offset / SPAN, start = number * SPAN;
    kept_span *span = &self->kept[number % KEPT_SPANS];
    uint8_t *content = span->bytes + MR_MATCH_WINDOW;
    os_lock(&span->lock);
    if (span->number != number) {
        span->cursor = self->bookmarks[number].cursor;
        memcpy(span->bytes, self->bookmarks[number].window, MR_MATCH_WINDOW);
    }
    const size_t done = span->cursor.done, end = MR_MIN(start + SPAN, self->stream.size);
    const bool is_read = offset + size <= done ||
                         !mr_lz_advance(&self->stream, &span->cursor, content + (done - start),
                                        MR_MIN(offset + size + LEAST_STEP, end) - done);
    span->number = is_read ? number : SIZE_MAX;
    if (is_read)
        memcpy(buffer, content + (offset - start), size);
    os_unlock(&span->lock);
    return is_read;
}

static bool read_part(const mr_extent_source *source, uint64_t offset, void *buffer, size_t size)
{
    for (size_t done = 0, step = 0; done < size; done += step) {
        step = MR_MIN(size - done, SPAN - ((size_t)offset + done) % SPAN);
        if (!read_in_span((const marked_stream *)source, (size_t)offset + done,
                          (uint8_t *)buffer + done, step))
            return false;
    }
    return true;
}

static void destroy_locks(void *kept)
{
    for (int at = 0; at < KEPT_SPANS; at++)
        os_mutex_destroy(&((kept_span *)kept)[at].lock);
}

static mr_extent keep(mr_arena *arena, marked_stream draft)
{
    draft.kept = mr_resize(arena, NULL, KEPT_SPANS, sizeof *draft.kept);
    const marked_stream *self = mr_copy(arena, &draft, 1, sizeof draft);
    if (!self || !draft.kept)
        return (mr_extent){OS_NO_FILE};
    for (int at = 0; at < KEPT_SPANS; at++) {
        os_mutex_init(&draft.kept[at].lock);
        draft.kept[at].number = SIZE_MAX;
    }
    return mr_on_free(arena, destroy_locks, draft.kept)
               ? (mr_extent){OS_NO_FILE, .size = draft.stream.size, &self->source}
               : (mr_extent){OS_NO_FILE};
}

mr_unpacked mr_lz_in_place(mr_arena *arena, mr_lz_stream stream, mr_lz_cursor *cursor)
{
    marked_stream draft = {{read_part}, stream};
    uint8_t *bytes = mr_alloc(arena, MR_MATCH_WINDOW + SPAN, 1);
    const char *fault = NULL;
    /* The bookmarks grow as the stream proves itself, so that a false size allocates little. */
    for (size_t at = 0; bytes && !fault && cursor->done < stream.size &&
                        MR_RESERVE(arena, draft.bookmarks, at + 1);
         at++) {
        draft.bookmarks[at].cursor = *cursor;
        memcpy(draft.bookmarks[at].window, bytes + SPAN, MR_MATCH_WINDOW);
        memcpy(bytes, bytes + SPAN, MR_MATCH_WINDOW);
        fault = mr_lz_advance(&stream, cursor, bytes + MR_MATCH_WINDOW,
                              MR_MIN(stream.size - cursor->done, SPAN));
    }
    mr_release(arena, bytes);
    if (!fault && cursor->done == stream.size &&
        (draft.bookmarks =
             mr_resize(arena, draft.bookmarks, (stream.size - 1) / SPAN + 1, sizeof(bookmark))))
        return (mr_unpacked){.in_place = keep(arena, draft)};
    mr_release(arena, draft.bookmarks);
    return (mr_unpacked){.fault = fault};
}
