/* marrow render */
#include <stdlib.h>

#include "cli/cli.h"

/* One of the files that an input gives, for a pair of eyes or for walls. */
typedef struct {
    marrow_stereo stereo;
    marrow_wall wall;
} aspect;

typedef struct {
    task *work;
    const render_settings *chosen;
    subject opened;
    marrow_view *view;
    marrow_renderer *renderer;
    aspect shown;
    bool has_changed; /* from its references */
} job;

static char *path_of(const job *self, const char *pattern, int frame)
{
    static const char *const walls[] = {"", "front", "back", "left", "right", "top", "bottom"};
    char *path = output_path(pattern, self->work->from, self->chosen->extension.text, frame);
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
    if (self->chosen->is_catalogue)
        return marrow_card_new(self->work->context, self->opened.pose, picture, &self->work->card);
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

typedef struct {
    const job *owner;
    char *label, *path;
} numbering;

static const char *name_frame(void *user, int frame)
{
    numbering *files = user;
    free(files->path);
    return files->path =
               path_of(files->owner, value_of(files->owner->work->given, FLAG_OUTPUT), frame);
}

static void show_frames_saved(void *user, int done, int total)
{
    show_progress(((numbering *)user)->label, done, total);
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
    if (!is_numbered(self->work->given) || (pattern && is_film(self->work->given, pattern))) {
        char *path = path_of(self, pattern, 0);
        marrow_sequence_set_format(sequence, value_of(self->work->given, FLAG_OUTPUT_FORMAT));
        marrow_status status = path ? marrow_sequence_save(context, sequence, self->renderer, first,
                                                           last, path, show_progress, label)
                                    : MARROW_NO_MEMORY;
        free(path);
        return status;
    }
    if (!self->chosen->kept.pattern && !self->chosen->is_catalogue) {
        numbering files = {self, label};
        marrow_status status = marrow_sequence_save_frames(
            context, sequence, self->renderer, first, last, name_frame, show_frames_saved, &files);
        free(files.path);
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
    const render_settings *chosen = self->chosen;
    const task *work = self->work;
    marrow_view_set_stereo(self->view, self->shown.stereo, chosen->eye_distance);
    marrow_view_set_environment(self->view, chosen->environment);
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
    marrow_status status =
        value_of(work->given, FLAG_SPIN)
            ? marrow_sequence_new_spin(work->context, self->opened.pose, self->view,
                                       chosen->frames_a_second, &sequence)
            : marrow_sequence_new(
                  work->context, self->opened.pose, self->view, chosen->frames_a_second,
                  value_of(work->given, FLAG_ANIMATE) != NULL, chosen->turntable_frames, &sequence);
    if (status == MARROW_OK)
        status = save_sequence(self, sequence);
    marrow_sequence_free(sequence);
    return status;
}

static marrow_status render_file(task *work, const void *data)
{
    const render_settings *chosen = data;
    job self = {work, chosen, .view = new_view(work->given)};
    if (self.view && chosen->is_catalogue)
        size_thumbnail(work->given, self.view);
    int eyes = chosen->stereo == MARROW_LEFT_EYE ? 2 : 1, count = eyes * (chosen->walls ? 6 : 1);
    marrow_status status = self.view ? open_subject_for(chosen->shading, work->given, work->context,
                                                        work->from->path, &self.opened)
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
    render_settings chosen = {0};
    const char *pattern = value_of(given, FLAG_OUTPUT);
    marrow_view *trial = new_view(given);
    input_list list = {0};
    batch work = {render_file, &chosen};
    int status = EXIT_BAD_USE;
    if (trial && configure_render(given, &chosen) &&
        gather_inputs(given, context, (wanted_files){MARROW_HOLDS_MODELS, 0, "models"}, &list) &&
        (chosen.is_catalogue || plan_outputs(given, &list, pattern ? pattern : chosen.kept.pattern,
                                             chosen.extension.text, check_picture_output)))
        status = report(context, load_environment(given, context, &chosen.environment));
    if (status == EXIT_FINE)
        status = chosen.is_catalogue ? open_catalogue(given, context, &list, &work)
                                     : open_reports(context, &chosen.kept, &work);
    if (status == EXIT_FINE)
        status = run_batch(given, context, &list, &work);
    status = chosen.is_catalogue ? close_catalogue(context, &work, status)
                                 : close_reports(context, &chosen.kept, &work, status);
    free_inputs(&list);
    free_references(&chosen.kept);
    marrow_environment_free(chosen.environment);
    marrow_view_free(trial);
    return status;
}
