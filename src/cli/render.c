/* marrow render */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/cli.h"

enum { MOST_FRAMES = 1000000, MOST_VIEWS = 16 };

typedef struct {
    const char *extension;
    references kept;
    double frames_a_second;
    int turntable_frames, first, last; /* last is -1 for the end */
    marrow_stereo stereo;              /* the left eye stands for a pair */
    double eye_distance;
    bool walls;
    int views[MOST_VIEWS], view_count; /* of a sheet that is not a sequence's */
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

/* A sheet holds a whole sequence in one picture. */
static bool has_many_pictures(const arguments *given)
{
    return is_sequence(given) && !value_of(given, FLAG_SHEET);
}

static bool is_film(const char *path)
{
    return has_extension(path, ".gif") || has_extension(path, ".apng");
}

static bool is_numbered(const arguments *given)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    return pattern ? strstr(pattern, "{frame") != NULL : value_of(given, FLAG_REFERENCE) != NULL;
}

static bool check_output(const arguments *given, const char *path)
{
    const char *stereo = value_of(given, FLAG_STEREO);
    if ((value_of(given, FLAG_WALLS) || (stereo && strcasecmp(stereo, "pair") == 0)) &&
        (strcmp(path, "-") == 0 || strncmp(path, "/dev/", 5) == 0))
        return complain("bad-output",
                        "--walls and --stereo pair write several files; give -o a name for them");
    if (strcmp(path, "-") == 0 && !value_of(given, FLAG_REFERENCE))
        return !isatty(STDOUT_FILENO) ||
               complain("bad-output",
                        "a PNG would garble the terminal; redirect it or name a file");
    if (value_of(given, FLAG_REFERENCE) && !has_extension(path, ".png"))
        return complain(
            "bad-output",
            "only PNG files are kept as references; end -o in .png, with {frame} for a sequence");
    if (is_film(path) && value_of(given, FLAG_SHEET))
        return complain("bad-output", "a sheet is one picture; end \"%s\" in .png", path);
    if (is_film(path))
        return is_sequence(given) ||
               complain(
                   "bad-output",
                   "\"%s\" is for a sequence; add --animate or --turntable N, or end it in .png",
                   path);
    if (has_extension(path, ".png"))
        return !has_many_pictures(given) || is_numbered(given) ||
               complain("bad-output",
                        "every frame would go to \"%s\"; put {frame} in its name, end it in "
                        ".gif or .apng, or add --sheet",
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

static bool configure_sheet(const arguments *given, settings *chosen)
{
    static const int usual[] = {VIEW_FRONT, VIEW_RIGHT, VIEW_TOP, VIEW_BACK, VIEW_LEFT, VIEW_ISO};
    if (!value_of(given, FLAG_SHEET) || is_sequence(given))
        return true;
    if (value_of(given, FLAG_EYE) || value_of(given, FLAG_ORBIT))
        return complain("conflicting-flags",
                        "--sheet needs several views or frames, and that camera gives one; use "
                        "--view for each, or add --animate or --turntable N");
    for (size_t at = 0; at < given->flag_count; at++) {
        if (given->flags[at].id != FLAG_VIEW)
            continue;
        if (chosen->view_count == MOST_VIEWS)
            return complain("bad-value", "a sheet takes at most %d views; use --turntable N",
                            MOST_VIEWS);
        if (!parse_choice(FLAG_VIEW, given->flags[at].value, &chosen->views[chosen->view_count++]))
            return false;
    }
    if (chosen->view_count == 0) {
        memcpy(chosen->views, usual, sizeof usual);
        chosen->view_count = (int)COUNT(usual);
    }
    return true;
}

typedef struct {
    task *work;
    const settings *chosen;
    subject opened;
    marrow_view *view;
    marrow_renderer *renderer;
    aspect shown;
    bool has_changed; /* from its references */
} job;

static char *path_of(const job *self, const char *pattern, int frame)
{
    static const char *const walls[] = {"", "front", "back", "left", "right", "top", "bottom"};
    char *path = output_path(pattern, self->work->from, self->chosen->extension, frame);
    if (self->shown.wall != MARROW_NO_WALL)
        path = with_word(path, "{wall}", walls[self->shown.wall]);
    if (self->shown.stereo >= MARROW_LEFT_EYE)
        path = with_word(path, "{eye}", self->shown.stereo == MARROW_LEFT_EYE ? "left" : "right");
    return path;
}

static marrow_status save_picture(job *self, const marrow_image *picture, int frame)
{
    const char *pattern = value_of(self->work->given, FLAG_OUTPUT);
    const references *kept = &self->chosen->kept;
    marrow_status status = MARROW_OK;
    if (kept->pattern) {
        char *path = path_of(self, kept->pattern, frame);
        status = path ? check_reference(self->work, kept, picture, path) : MARROW_NO_MEMORY;
        self->has_changed |= status == MARROW_BAD_INPUT;
        status = status == MARROW_BAD_INPUT ? MARROW_OK : status;
        free(path);
    }
    if (status == MARROW_OK && (pattern || !kept->pattern)) {
        char *path = path_of(self, pattern, frame);
        status = path ? marrow_image_save(self->work->context, picture, path) : MARROW_NO_MEMORY;
        free(path);
    }
    return status;
}

/* Of those frames, or without a sequence of those views. */
static marrow_status save_sheet(job *self, marrow_sequence *sequence, int first, int last)
{
    marrow_context *context = self->work->context;
    marrow_sheet *sheet = NULL;
    marrow_status status = marrow_sheet_new(context, last - first + 1, &sheet);
    for (int at = first; at <= last && status == MARROW_OK; at++) {
        const marrow_image *picture = NULL;
        if (!sequence)
            look_from(self->view, self->chosen->views[at]);
        status = sequence ? marrow_sequence_render(context, sequence, self->renderer, at, &picture)
                          : marrow_render(context, self->renderer, self->opened.pose, self->view,
                                          &picture);
        if (status == MARROW_OK)
            status = marrow_sheet_add(context, sheet, picture);
    }
    if (status == MARROW_OK)
        status = save_picture(self, marrow_sheet_picture(sheet), first);
    marrow_sheet_free(sheet);
    return status;
}

static marrow_status save_sequence(job *self, marrow_sequence *sequence)
{
    marrow_context *context = self->work->context;
    char word[] = "frames", *label = self->work->is_alone ? word : NULL;
    const char *pattern = value_of(self->work->given, FLAG_OUTPUT);
    int first = self->chosen->first,
        last = self->chosen->last < 0 ? marrow_sequence_length(sequence) - 1 : self->chosen->last;
    if (value_of(self->work->given, FLAG_SHEET))
        return save_sheet(self, sequence, first, last);
    if (!is_numbered(self->work->given) || (pattern && is_film(pattern))) {
        char *path = path_of(self, pattern, 0);
        marrow_status status = path ? marrow_sequence_save(context, sequence, self->renderer, first,
                                                           last, path, show_progress, label)
                                    : MARROW_NO_MEMORY;
        free(path);
        return status;
    }
    marrow_status status = MARROW_OK;
    for (int frame = first; frame <= last && status == MARROW_OK; frame++) {
        const marrow_image *picture = NULL;
        status = marrow_sequence_render(context, sequence, self->renderer, frame, &picture);
        if (status == MARROW_OK)
            status = save_picture(self, picture, frame);
        show_progress(label, frame - first + 1, last - first + 1);
    }
    return status;
}

static marrow_status render_aspect(job *self)
{
    const settings *chosen = self->chosen;
    const task *work = self->work;
    marrow_view_set_stereo(self->view, self->shown.stereo, chosen->eye_distance);
    marrow_view_set_wall(self->view, self->shown.wall);
    if (chosen->view_count)
        return save_sheet(self, NULL, 0, chosen->view_count - 1);
    if (!is_sequence(work->given)) {
        const marrow_image *picture = NULL;
        marrow_status status =
            marrow_render(work->context, self->renderer, self->opened.pose, self->view, &picture);
        return status == MARROW_OK ? save_picture(self, picture, 0) : status;
    }
    marrow_sequence *sequence = NULL;
    marrow_status status = marrow_sequence_new(
        work->context, self->opened.pose, self->view, chosen->frames_a_second,
        value_of(work->given, FLAG_ANIMATE) != NULL, chosen->turntable_frames, &sequence);
    if (status == MARROW_OK)
        status = save_sequence(self, sequence);
    marrow_sequence_free(sequence);
    return status;
}

static marrow_status render_file(task *work, const void *data)
{
    const settings *chosen = data;
    job self = {work, chosen, .view = new_view(work->given)};
    int eyes = chosen->stereo == MARROW_LEFT_EYE ? 2 : 1, count = eyes * (chosen->walls ? 6 : 1);
    marrow_status status =
        self.view ? open_subject(work->given, work->context, work->from->path, &self.opened)
                  : MARROW_NO_MEMORY;
    if (status == MARROW_OK)
        status = marrow_renderer_new(work->context, self.opened.model, &self.renderer);
    for (int at = 0; at < count && status == MARROW_OK; at++) {
        self.shown =
            (aspect){chosen->stereo + (marrow_stereo)(at % eyes),
                     chosen->walls ? MARROW_WALL_FRONT + (marrow_wall)(at / eyes) : MARROW_NO_WALL};
        if (at > 0 && value_of(work->given, FLAG_ANIMATE))
            status = play_clip(work->given, work->context, self.opened.pose);
        if (status == MARROW_OK)
            status = render_aspect(&self);
    }
    marrow_renderer_free(self.renderer);
    close_subject(&self.opened);
    marrow_view_free(self.view);
    return status == MARROW_OK && self.has_changed ? MARROW_BAD_INPUT : status;
}

int run_render(const arguments *given, marrow_context *context)
{
    settings chosen = {has_many_pictures(given) && !is_numbered(given) ? ".gif" : ".png",
                       .frames_a_second = 30, .last = -1};
    const char *pattern = value_of(given, FLAG_OUTPUT);
    marrow_view *trial = new_view(given);
    input_list list = {0};
    batch work = {render_file, &chosen};
    int status = EXIT_BAD_USE;
    if (trial && configure_sequence(given, &chosen) && configure_displays(given, &chosen) &&
        configure_sheet(given, &chosen) &&
        configure_references(given, has_many_pictures(given), &chosen.kept) &&
        gather_inputs(given, MODEL_EXTENSIONS, &list) &&
        plan_outputs(given, &list, pattern ? pattern : chosen.kept.pattern, chosen.extension,
                     check_output))
        status = open_reports(context, &chosen.kept, &work);
    if (status == EXIT_FINE)
        status = run_batch(given, context, &list, &work);
    status = close_reports(context, &chosen.kept, &work, status);
    free_inputs(&list);
    free_references(&chosen.kept);
    marrow_view_free(trial);
    return status;
}
