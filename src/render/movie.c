/* A sequence as a GIF, an APNG or numbered PNGs. */
#include "base/path.h"
#include "base/text.h"
#include "image/gif.h"
#include "image/png.h"
#include "io/output.h"
#include "render/draws.h"
#include "render/reel.h"

enum { FRAMES_FOR_A_PALETTE = 16, FASTEST_GIF = 50 };

static void warn_of_faint_pixels(marrow_context *context, const marrow_sequence *sequence,
                                 const marrow_image *picture)
{
    const bool has_shadow = sequence->view.casts_shadow;
    if (!has_shadow && !mr_shows_glass(sequence->pose, &sequence->view))
        return;
    bool is_faint = false;
    for (size_t at = 0; !is_faint && at < mr_pixel_count(picture); at++)
        is_faint =
            mr_channel(picture->pixels[at], 3) > 0 && mr_channel(picture->pixels[at], 3) < 128;
    if (is_faint)
        mr_warn(context, MR_NOWHERE, "gif-alpha",
                "a GIF's pixels are solid or clear, so %s is lost over a transparent background; "
                "give a background colour, or write an .apng",
                has_shadow ? "the ground's shadow" : "clear glass");
}

static void choose_palette(mr_reel *reel)
{
    marrow_context *context = reel->context;
    const marrow_sequence *sequence = reel->sequence;
    mr_gif *gif = reel->writer;
    if (sequence->frames_a_second > FASTEST_GIF)
        mr_warn(context, MR_NOWHERE, "gif-rate",
                "a GIF shows at most 50 frames a second, so this one plays slowly; lower the frame "
                "rate, or "
                "write an .apng");
    gif->palette = mr_palette_new(sequence->arena);
    if (mr_finish(context, sequence->arena, reel->path) != MARROW_OK)
        return;
    int samples = MR_MIN(reel->count, FRAMES_FOR_A_PALETTE);
    for (int at = 0; at < samples; at++) {
        const marrow_image *picture =
            mr_preview_frame(reel, (int)((int64_t)at * reel->count / samples));
        if (!picture)
            return;
        if (at == 0)
            warn_of_faint_pixels(context, sequence, picture);
        mr_palette_observe(gif->palette, picture);
    }
    gif->colors = mr_palette_choose(gif->palette);
}

void marrow_sequence_set_format(marrow_sequence *sequence, const char *extension)
{
    snprintf(sequence->extension, sizeof sequence->extension, "%s",
             extension ? extension + (*extension == '.') : "");
}

static bool encode_gif_frame(const mr_reel *reel, const mr_reel_frame *frame, mr_byte_sink *sink,
                             void *user)
{
    const mr_gif *gif = reel->writer;
    return mr_gif_encode_frame(gif, frame->number, &frame->patch, frame->wiped, sink, user);
}

/* A GIF cannot paint a pixel clear. The frame before must wipe it on leaving. */
static void cut_gif_frame(mr_reel *reel, mr_reel_frame *frame, mr_reel_frame *before,
                          const marrow_image *picture)
{
    mr_rectangle place = before ? mr_find_changes(&reel->shown, picture) : mr_whole_of(picture);
    mr_rectangle vanished =
        before ? mr_find_vanished(&reel->shown, picture, place) : (mr_rectangle){0};
    if (!mr_rectangle_is_empty(vanished)) {
        before->wiped = mr_join_rectangles(before->patch.place, vanished);
        mr_wipe(&reel->shown, before->wiped);
        place = mr_find_changes(&reel->shown, picture);
    }
    frame->patch.place = place;
    frame->patch.has_holes = true;
    mr_cut_patch(&frame->patch, &reel->shown, picture);
    /* The loop starts again from nothing. */
    frame->wiped = frame->number == reel->count - 1 ? mr_whole_of(picture) : (mr_rectangle){0};
}

static bool write_gif_frame(mr_reel *reel, const mr_reel_frame *frame)
{
    const mr_gif *gif = reel->writer;
    if (frame->number == 0)
        mr_gif_start(gif, reel->shown.width, reel->shown.height);
    fwrite(frame->bytes, 1, frame->size, gif->stream);
    if (frame->number == reel->count - 1)
        mr_gif_finish(gif);
    return !ferror(gif->stream);
}

static void save_gif(mr_reel reel, FILE *stream)
{
    static const mr_reel_format format = {choose_palette, cut_gif_frame, encode_gif_frame,
                                          write_gif_frame, .looks_ahead = true};
    mr_gif gif = {stream, .frames_a_second = reel.sequence->frames_a_second};
    mr_run_reel(&reel, &format, &gif);
    mr_release(reel.sequence->arena, gif.palette);
}

static void cut_apng_frame(mr_reel *reel, mr_reel_frame *frame, mr_reel_frame *before,
                           const marrow_image *picture)
{
    mr_patch *patch = &frame->patch;
    patch->place = before ? mr_find_changes(&reel->shown, picture) : mr_whole_of(picture);
    patch->has_holes = before && mr_holes_suit_png(&reel->shown, picture, patch->place);
    mr_cut_patch(patch, &reel->shown, picture);
}

static bool encode_apng_frame(const mr_reel *reel, const mr_reel_frame *frame, mr_byte_sink *sink,
                              void *user)
{
    return mr_png_compress(&frame->patch.image, mr_png_effort_in(reel->context, MR_PNG_FAST), sink,
                           user);
}

static bool write_apng_frame(mr_reel *reel, const mr_reel_frame *frame)
{
    mr_apng *apng = reel->writer;
    mr_apng_add_frame(apng, &frame->patch, frame->bytes, frame->size);
    return !ferror(apng->stream);
}

static void save_apng(mr_reel reel, FILE *stream)
{
    static const mr_reel_format format = {
        .cut = cut_apng_frame, encode_apng_frame, write_apng_frame};
    mr_run_reel(&reel, &format, &(mr_apng){stream, reel.count, reel.sequence->frames_a_second});
}

marrow_status marrow_sequence_save(marrow_context *context, marrow_sequence *sequence,
                                   marrow_renderer *renderer, int first, int last, const char *path,
                                   marrow_progress *progress, void *user)
{
    mr_begin(context);
    mr_output output;
    if (!mr_check_frames(context, first, last) || !mr_output_open(&output, context, path))
        return context->status;
    bool is_gif = *sequence->extension ? mr_same_ignoring_case(sequence->extension, "gif")
                                       : mr_same_ignoring_case(mr_path_extension(path), ".gif");
    (is_gif ? save_gif : save_apng)(
        (mr_reel){context, sequence, renderer, first, last - first + 1, path, progress, user},
        output.stream);
    if (context->status == MARROW_OK)
        mr_output_commit(&output);
    else
        mr_output_abandon(&output);
    return context->status;
}

static bool encode_png_file(const mr_reel *reel, const mr_reel_frame *frame, mr_byte_sink *sink,
                            void *user)
{
    return mr_png_encode(&frame->patch.image, mr_png_effort_in(reel->context, MR_PNG_FAST), sink,
                         user);
}

static bool write_png_file(mr_reel *reel, const mr_reel_frame *frame)
{
    marrow_frame_namer *const *name = reel->writer;
    const char *path = (*name)(reel->user, reel->first + frame->number);
    mr_output output;
    if (!path)
        mr_finish(reel->context, NULL, reel->path);
    if (!path || !mr_output_open(&output, reel->context, path))
        return false;
    fwrite(frame->bytes, 1, frame->size, output.stream);
    return mr_output_commit(&output);
}

marrow_status marrow_sequence_save_frames(marrow_context *context, marrow_sequence *sequence,
                                          marrow_renderer *renderer, int first, int last,
                                          marrow_frame_namer *name, marrow_progress *progress,
                                          void *user)
{
    static const mr_reel_format format = {.encode = encode_png_file, write_png_file};
    mr_begin(context);
    if (mr_check_frames(context, first, last))
        mr_run_reel(&(mr_reel){context, sequence, renderer, first, last - first + 1,
                               sequence->pose->source->path, progress, user},
                    &format, &name);
    return context->status;
}
