/* marrow render */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

enum { MOST_FRAMES = 1000000 };

typedef struct {
    marrow_view *view;
    double frames_a_second;
    int turntable_frames, first, last; /* last is -1 for the end */
} settings;

static bool is_sequence(const arguments *given)
{
    return value_of(given, FLAG_ANIMATE) || value_of(given, FLAG_TURNTABLE);
}

static bool is_film(const char *path)
{
    return has_extension(path, ".gif") || has_extension(path, ".apng");
}

static bool is_numbered(const arguments *given)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    return pattern && strstr(pattern, "{frame");
}

static bool check_output(const arguments *given, const char *path)
{
    if (strcmp(path, "-") == 0)
        return !isatty(STDOUT_FILENO) ||
               complain("bad-output",
                        "a PNG would garble the terminal; redirect it or name a file");
    if (is_film(path))
        return is_sequence(given) ||
               complain(
                   "bad-output",
                   "\"%s\" is for a sequence; add --animate or --turntable N, or end it in .png",
                   path);
    if (has_extension(path, ".png"))
        return !is_sequence(given) || is_numbered(given) ||
               complain("bad-output",
                        "every frame would go to \"%s\"; put {frame} in its name, or end it in "
                        ".gif or .apng",
                        path);
    return strncmp(path, "/dev/", 5) == 0 ||
           complain("bad-output",
                    "\"%s\" is no kind of picture that render writes; end it in .png, .gif or "
                    ".apng, or in / for a folder",
                    path);
}

static bool read_frames(const arguments *given, settings *chosen)
{
    const char *text = value_of(given, FLAG_FRAMES);
    if (!text)
        return true;
    char *colon = NULL, *end = NULL;
    long first = strtol(text, &colon, 10), last = *colon == ':' ? strtol(colon + 1, &end, 10) : -1;
    if (colon == text || !end || end == colon + 1 || *end || first < 0 || last < first ||
        last >= MOST_FRAMES)
        return complain_of_value(FLAG_FRAMES, text);
    chosen->first = (int)first;
    chosen->last = (int)last;
    return true;
}

static bool configure_sequence(const arguments *given, settings *chosen)
{
    if (!is_sequence(given) && (value_of(given, FLAG_FPS) || value_of(given, FLAG_FRAMES)))
        return complain("missing-flag",
                        "--fps and --frames are for a sequence; add --animate or --turntable N");
    return read_numbers(given, FLAG_FPS, 1, &chosen->frames_a_second) &&
           read_whole_number(given, FLAG_TURNTABLE, 1, MOST_FRAMES, &chosen->turntable_frames) &&
           read_frames(given, chosen);
}

static marrow_status render_sequence(const arguments *given, marrow_context *context,
                                     const subject *opened, marrow_renderer *renderer,
                                     const settings *chosen, const char *output)
{
    char label[] = "frames";
    marrow_sequence *sequence = NULL;
    marrow_status status = marrow_sequence_new(
        context, opened->pose, chosen->view, chosen->frames_a_second,
        value_of(given, FLAG_ANIMATE) != NULL, chosen->turntable_frames, &sequence);
    if (status != MARROW_OK)
        return status;
    int first = chosen->first,
        last = chosen->last < 0 ? marrow_sequence_length(sequence) - 1 : chosen->last;
    bool apart = is_numbered(given) && !is_film(output);
    if (!apart)
        status = marrow_sequence_save(context, sequence, renderer, first, last, output,
                                      show_progress, label);
    for (int frame = first; apart && frame <= last && status == MARROW_OK; frame++) {
        const marrow_image *picture = NULL;
        char *path = output_path(value_of(given, FLAG_OUTPUT), opened->path, ".png", frame);
        status = path ? marrow_sequence_render(context, sequence, renderer, frame, &picture)
                      : MARROW_NO_MEMORY;
        if (status == MARROW_OK)
            status = marrow_image_save(context, picture, path);
        free(path);
        show_progress(label, frame - first + 1, last - first + 1);
    }
    marrow_sequence_free(sequence);
    return status;
}

static int render_file(const arguments *given, marrow_context *context, const subject *opened,
                       const char *output, const void *chosen)
{
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    marrow_status status = marrow_renderer_new(context, opened->model, &renderer);
    if (status == MARROW_OK && is_sequence(given))
        status = render_sequence(given, context, opened, renderer, chosen, output);
    else if (status == MARROW_OK)
        status = marrow_render(context, renderer, opened->pose, ((const settings *)chosen)->view,
                               &picture);
    if (status == MARROW_OK && picture)
        status = marrow_image_save(context, picture, output);
    marrow_renderer_free(renderer);
    return report(context, status);
}

int run_render(const arguments *given, marrow_context *context)
{
    settings chosen = {marrow_view_new(), .frames_a_second = 30, .last = -1};
    const char *extension = is_sequence(given) && !is_numbered(given) ? ".gif" : ".png";
    int status = EXIT_BAD_USE;
    if (!chosen.view)
        complain_of_memory();
    else if (configure_view(given, chosen.view) && configure_sequence(given, &chosen))
        status = run_batch(given, context, &(batch){extension, check_output, render_file, &chosen});
    marrow_view_free(chosen.view);
    return status;
}
