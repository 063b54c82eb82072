#include "render/reel.h"

#include <errno.h>
#include <string.h>

/* Encoding takes less than drawing, so a few frames under way keep many threads busy. */
enum { MOST_UNDER_WAY = 4, BYTES_UNDER_WAY = 128 << 20, BYTES_PREVIEWED = 32 << 20 };

struct mr_preview {
    int number;
    marrow_image picture;
};

/* Copies that only add speed take no more than `bytes`, nor a quarter of the memory limit. */
static size_t pictures_fitting(const mr_reel *reel, const marrow_image *picture, size_t bytes)
{
    return MR_MIN(bytes, reel->context->memory_limit / 4) / sizeof *picture->pixels /
           mr_pixel_count(picture);
}

static const marrow_image *draw(const mr_reel *reel, int number)
{
    return mr_render_frame(reel->context, reel->sequence, reel->renderer, reel->first + number);
}

const marrow_image *mr_preview_frame(mr_reel *reel, int number)
{
    const marrow_image *picture = draw(reel, number);
    if (!picture || (size_t)reel->preview_count >= pictures_fitting(reel, picture, BYTES_PREVIEWED))
        return picture;
    struct mr_preview kept = {number, *picture};
    kept.picture.pixels =
        mr_copy(reel->arena, picture->pixels, mr_pixel_count(picture), sizeof *picture->pixels);
    if (kept.picture.pixels && MR_APPEND(reel->arena, reel->previews, reel->preview_count))
        reel->previews[reel->preview_count - 1] = kept;
    return mr_finish(reel->context, reel->arena, reel->path) == MARROW_OK ? picture : NULL;
}

static const marrow_image *picture_of(mr_reel *reel, int number)
{
    bool is_kept = reel->previews_used < reel->preview_count &&
                   reel->previews[reel->previews_used].number == number;
    return is_kept ? &reel->previews[reel->previews_used++].picture : draw(reel, number);
}

static void keep_bytes(void *user, const uint8_t *bytes, size_t size)
{
    mr_reel_frame *frame = user;
    frame->lacks_memory |= !MR_RESERVE(frame->reel->arena, frame->bytes, frame->size + size);
    if (frame->lacks_memory)
        return;
    memcpy(frame->bytes + frame->size, bytes, size);
    frame->size += size;
}

static void encode(void *data)
{
    mr_reel_frame *frame = data;
    frame->size = 0;
    if (!frame->reel->format->encode(frame->reel, frame, keep_bytes, frame))
        frame->lacks_memory = true;
}

static uint32_t *new_pixels(mr_arena *arena, size_t count)
{
    return mr_alloc_aligned(arena, count, sizeof(uint32_t), &(void *){NULL});
}

static bool make_ring(mr_reel *reel, const marrow_image *picture)
{
    size_t pixel_count = mr_pixel_count(picture),
           fitting = pictures_fitting(reel, picture, BYTES_UNDER_WAY);
    int size =
        MR_MIN((int)MR_CLAMP(fitting, 1, MOST_UNDER_WAY) + reel->format->looks_ahead, reel->count);
    reel->frames = MR_NEW(reel->arena, mr_reel_frame, size);
    uint32_t *pixels = reel->frames ? new_pixels(reel->arena, pixel_count * (size_t)size) : NULL;
    reel->shown = *picture;
    reel->shown.pixels =
        pixels && reel->format->cut ? MR_NEW(reel->arena, uint32_t, pixel_count) : NULL;
    if (mr_finish(reel->context, reel->arena, reel->path) != MARROW_OK || !pixels)
        return false;
    for (mr_reel_frame *frame = reel->frames; frame < reel->frames + size; frame++) {
        *frame = (mr_reel_frame){.patch.image = {picture->width, picture->height, pixels},
                                 .reel = reel,
                                 .encoding = {encode, frame}};
        pixels += pixel_count;
    }
    reel->ring_size = size;
    return true;
}

static mr_reel_frame *frame_at(const mr_reel *reel, int number)
{
    return &reel->frames[number % reel->ring_size];
}

static void send_before(mr_reel *reel, int end)
{
    while (reel->sent < end)
        mr_pool_send(mr_renderer_pool(reel->renderer), &frame_at(reel, reel->sent++)->encoding);
}

static bool write_oldest(mr_reel *reel)
{
    const mr_reel_frame *frame = frame_at(reel, reel->written++);
    mr_pool_await(mr_renderer_pool(reel->renderer), &frame->encoding);
    if (frame->lacks_memory)
        mr_finish(reel->context, NULL, reel->path);
    bool goes_on = !frame->lacks_memory && reel->format->write(reel, frame);
    if (goes_on && reel->progress)
        reel->progress(reel->user, reel->written, reel->count);
    return goes_on;
}

static void take_picture(mr_reel *reel, int number, const marrow_image *picture)
{
    const mr_reel_format *format = reel->format;
    mr_reel_frame *frame = frame_at(reel, number);
    frame->number = number;
    if (format->cut)
        format->cut(reel, frame, number ? frame_at(reel, number - 1) : NULL, picture);
    else
        memcpy(frame->patch.image.pixels, picture->pixels,
               mr_pixel_count(picture) * sizeof *picture->pixels);
}

static void run(mr_reel *reel)
{
    int taken = 0;
    bool can_write = true;
    for (; taken < reel->count; taken++) {
        const marrow_image *picture = picture_of(reel, taken);
        if (!picture || (taken == 0 && !make_ring(reel, picture)))
            break;
        /* Only now, so that a helper has work during all that this thread must do alone. */
        send_before(reel, taken - reel->format->looks_ahead);
        can_write = taken - reel->written < reel->ring_size || write_oldest(reel);
        if (!can_write)
            break;
        take_picture(reel, taken, picture);
    }
    send_before(reel, can_write ? taken : 0);
    while (can_write && reel->written < taken)
        can_write = write_oldest(reel);
    const int reason = errno; /* of a write that has failed */
    for (int at = 0; at < reel->ring_size; at++)
        mr_pool_await(mr_renderer_pool(reel->renderer), &reel->frames[at].encoding);
    errno = reason;
}

void mr_run_reel(mr_reel *reel, const mr_reel_format *format, void *writer)
{
    reel->format = format;
    reel->writer = writer;
    /* A picture that has passed the memory limit is not refused for the few copies it needs. */
    reel->arena = mr_arena_new(SIZE_MAX);
    if (mr_finish(reel->context, reel->arena, reel->path) == MARROW_OK && format->prepare)
        format->prepare(reel);
    if (reel->context->status == MARROW_OK)
        run(reel);
    mr_arena_free(reel->arena);
}
