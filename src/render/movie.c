/* A sequence as a GIF or an APNG. */
#include "base/path.h"
#include "base/text.h"
#include "image/gif.h"
#include "image/png.h"
#include "io/output.h"
#include "render/draws.h"
#include "render/sequence.h"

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

static mr_palette *gather_palette(marrow_context *context, marrow_sequence *sequence,
                                  marrow_renderer *renderer, int first, int count)
{
    if (sequence->frames_a_second > FASTEST_GIF)
        mr_warn(context, MR_NOWHERE, "gif-rate",
                "a GIF shows at most 50 frames a second, so this one plays slowly; lower the frame "
                "rate, or "
                "write an .apng");
    mr_palette *palette = mr_palette_new(sequence->arena);
    int samples = MR_MIN(count, FRAMES_FOR_A_PALETTE);
    for (int at = 0; palette && at < samples; at++) {
        const marrow_image *picture = mr_render_frame(context, sequence, renderer,
                                                      first + (int)((int64_t)at * count / samples));
        if (!picture)
            break;
        if (at == 0)
            warn_of_faint_pixels(context, sequence, picture);
        mr_palette_observe(palette, picture);
    }
    return palette;
}

void marrow_sequence_set_format(marrow_sequence *sequence, const char *extension)
{
    snprintf(sequence->extension, sizeof sequence->extension, "%s",
             extension ? extension + (*extension == '.') : "");
}

marrow_status marrow_sequence_save(marrow_context *context, marrow_sequence *sequence,
                                   marrow_renderer *renderer, int first, int last, const char *path,
                                   marrow_progress *progress, void *user)
{
    mr_begin(context);
    mr_output output;
    if (!mr_check_frames(context, first, last) || !mr_output_open(&output, context, path))
        return context->status;
    int count = last - first + 1;
    bool is_gif = *sequence->extension ? mr_same_ignoring_case(sequence->extension, "gif")
                                       : mr_same_ignoring_case(mr_path_extension(path), ".gif");
    mr_apng apng = {output.stream, mr_png_effort_in(context, MR_PNG_FAST), count,
                    sequence->frames_a_second};
    mr_gif gif = {output.stream,
                  is_gif ? gather_palette(context, sequence, renderer, first, count) : NULL,
                  sequence->frames_a_second};
    mr_finish(context, sequence->arena, path);
    for (int at = 0; at < count && context->status == MARROW_OK && !ferror(output.stream); at++) {
        const marrow_image *picture = mr_render_frame(context, sequence, renderer, first + at);
        if (picture &&
            !(is_gif ? mr_gif_add_frame(&gif, picture) : mr_apng_add_frame(&apng, picture)))
            mr_finish(context, NULL, path);
        if (progress)
            progress(user, at + 1, count);
    }
    mr_gif_finish(&gif);
    mr_release(sequence->arena, gif.palette);
    if (context->status == MARROW_OK)
        mr_output_commit(&output);
    else
        mr_output_abandon(&output);
    return context->status;
}
