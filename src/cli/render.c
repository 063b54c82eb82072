/* marrow render */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/cli.h"

enum { MOST_FRAMES = 1000000 };

typedef struct {
    marrow_view *view;
    double frames_a_second;
    int turntable_frames, first, last; /* last is -1 for the end */
    marrow_stereo stereo;              /* the left eye stands for a pair */
    double eye_distance;
    bool walls;
} settings;

/* One of the files that an input gives, for a pair of eyes or for walls. */
typedef struct {
    marrow_stereo stereo;
    marrow_wall wall;
} aspect;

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
    const char *stereo = value_of(given, FLAG_STEREO);
    if ((value_of(given, FLAG_WALLS) || (stereo && strcasecmp(stereo, "pair") == 0)) &&
        (strcmp(path, "-") == 0 || strncmp(path, "/dev/", 5) == 0))
        return complain("bad-output",
                        "--walls and --stereo pair write several files; give -o a name for them");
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

static bool configure_displays(const arguments *given, settings *chosen)
{
    int mode = -1;
    if (!read_choice(given, FLAG_STEREO, &mode) ||
        !read_numbers(given, FLAG_EYE_DISTANCE, 1, &chosen->eye_distance))
        return false;
    if (value_of(given, FLAG_EYE_DISTANCE) && mode < 0)
        return complain("missing-flag", "--eye-distance is for two eyes; add --stereo");
    chosen->stereo = (marrow_stereo)(MARROW_SIDE_BY_SIDE + mode);
    chosen->walls = value_of(given, FLAG_WALLS) != NULL;
    return !value_of(given, FLAG_EYE_DISTANCE) || chosen->eye_distance > 0 ||
           complain_of_value(FLAG_EYE_DISTANCE, value_of(given, FLAG_EYE_DISTANCE));
}

typedef struct {
    const arguments *given;
    marrow_context *context;
    const subject *opened;
    const settings *chosen;
    const char *output;
    marrow_renderer *renderer;
    aspect shown;
} job;

/* `frame` is -1 unless frames have a file each. */
static char *path_of(const job *work, int frame)
{
    static const char *const walls[] = {"", "front", "back", "left", "right", "top", "bottom"};
    char *path = frame < 0 ? strdup(work->output)
                           : output_path(value_of(work->given, FLAG_OUTPUT), work->opened->path,
                                         ".png", frame);
    if (!path && frame < 0)
        complain_of_memory();
    if (work->shown.wall != MARROW_NO_WALL)
        path = with_word(path, "{wall}", walls[work->shown.wall]);
    if (work->shown.stereo >= MARROW_LEFT_EYE)
        path = with_word(path, "{eye}", work->shown.stereo == MARROW_LEFT_EYE ? "left" : "right");
    return path;
}

static marrow_status save_picture(const job *work, const marrow_image *picture, int frame)
{
    char *path = path_of(work, frame);
    marrow_status status =
        path ? marrow_image_save(work->context, picture, path) : MARROW_NO_MEMORY;
    free(path);
    return status;
}

static marrow_status save_sequence(const job *work, marrow_sequence *sequence)
{
    char label[] = "frames";
    int first = work->chosen->first,
        last = work->chosen->last < 0 ? marrow_sequence_length(sequence) - 1 : work->chosen->last;
    if (!is_numbered(work->given) || is_film(work->output)) {
        char *path = path_of(work, -1);
        marrow_status status = path ? marrow_sequence_save(work->context, sequence, work->renderer,
                                                           first, last, path, show_progress, label)
                                    : MARROW_NO_MEMORY;
        free(path);
        return status;
    }
    marrow_status status = MARROW_OK;
    for (int frame = first; frame <= last && status == MARROW_OK; frame++) {
        const marrow_image *picture = NULL;
        status = marrow_sequence_render(work->context, sequence, work->renderer, frame, &picture);
        if (status == MARROW_OK)
            status = save_picture(work, picture, frame);
        show_progress(label, frame - first + 1, last - first + 1);
    }
    return status;
}

static marrow_status render_aspect(const job *work)
{
    const settings *chosen = work->chosen;
    marrow_view_set_stereo(chosen->view, work->shown.stereo, chosen->eye_distance);
    marrow_view_set_wall(chosen->view, work->shown.wall);
    if (!is_sequence(work->given)) {
        const marrow_image *picture = NULL;
        marrow_status status = marrow_render(work->context, work->renderer, work->opened->pose,
                                             chosen->view, &picture);
        return status == MARROW_OK ? save_picture(work, picture, -1) : status;
    }
    marrow_sequence *sequence = NULL;
    marrow_status status = marrow_sequence_new(
        work->context, work->opened->pose, chosen->view, chosen->frames_a_second,
        value_of(work->given, FLAG_ANIMATE) != NULL, chosen->turntable_frames, &sequence);
    if (status == MARROW_OK)
        status = save_sequence(work, sequence);
    marrow_sequence_free(sequence);
    return status;
}

static int render_file(const arguments *given, marrow_context *context, const subject *opened,
                       const char *output, const void *data)
{
    const settings *chosen = data;
    job work = {given, context, opened, chosen, output};
    int eyes = chosen->stereo == MARROW_LEFT_EYE ? 2 : 1, count = eyes * (chosen->walls ? 6 : 1);
    marrow_status status = marrow_renderer_new(context, opened->model, &work.renderer);
    for (int at = 0; at < count && status == MARROW_OK; at++) {
        work.shown =
            (aspect){chosen->stereo + (marrow_stereo)(at % eyes),
                     chosen->walls ? MARROW_WALL_FRONT + (marrow_wall)(at / eyes) : MARROW_NO_WALL};
        if (at > 0 && value_of(given, FLAG_ANIMATE))
            status = play_clip(given, context, opened->pose);
        if (status == MARROW_OK)
            status = render_aspect(&work);
    }
    marrow_renderer_free(work.renderer);
    return report(context, status);
}

int run_render(const arguments *given, marrow_context *context)
{
    settings chosen = {marrow_view_new(), .frames_a_second = 30, .last = -1};
    const char *extension = is_sequence(given) && !is_numbered(given) ? ".gif" : ".png";
    int status = EXIT_BAD_USE;
    if (!chosen.view)
        complain_of_memory();
    else if (configure_view(given, chosen.view) && configure_sequence(given, &chosen) &&
             configure_displays(given, &chosen))
        status = run_batch(given, context, &(batch){extension, check_output, render_file, &chosen});
    marrow_view_free(chosen.view);
    return status;
}
