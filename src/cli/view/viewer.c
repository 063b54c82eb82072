#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/view/view.h"
#include "os/process.h"

/* How long the window may stand still to learn a clip's motion. Only a long scene needs more. */
#define SECONDS_TO_SURVEY 1.0

void forget(notice *old)
{
    free(old->text);
    *old = (notice){0};
}

void tell(viewer *self, const char *text, const char *more)
{
    os_buffer whole;
    forget(&self->news);
    if (os_open_buffer(&whole))
        fprintf(whole.stream, "%s%s", text, more);
    if (os_close_buffer(&whole))
        self->news = (notice){whole.bytes, MARROW_NOTE, os_seconds()};
}

int report_as_news(viewer *self, marrow_context *context, marrow_status status)
{
    const marrow_message *gravest = NULL, *message = NULL;
    size_t count = 0;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++) {
        count += message->severity > MARROW_NOTE;
        if (message->severity > (gravest ? gravest->severity : MARROW_NOTE))
            gravest = message;
    }
    os_buffer printed;
    if (gravest && os_open_buffer(&printed)) {
        marrow_message_print(gravest, printed.stream);
        if (count > 1)
            fprintf(printed.stream, "(%zu more in the terminal)", count - 1);
        if (os_close_buffer(&printed)) {
            printed.bytes[strcspn(printed.bytes, "\n")] = ' ';
            forget(&self->news);
            self->news = (notice){printed.bytes, gravest->severity, os_seconds()};
        }
    }
    return report(context, status);
}

static void close_reading(reading *self)
{
    marrow_renderer_free(self->renderer);
    close_subject(&self->opened);
    marrow_environment_free(self->environment);
    marrow_context_free(self->context);
}

static bool is_stream(const char *path)
{
    return path && (strcmp(path, "-") == 0 || strncmp(path, "-/", 2) == 0 ||
                    os_look(path).kind == OS_DEVICE);
}

/* A context and its siblings keep archives open, and on Windows no editor can save over an open
 * file. So the files are read by a stranger, unless only the first context still has one of them.
 */
static marrow_context *new_reader(const viewer *self)
{
    const arguments *given = self->given;
    bool has_stream = is_stream(given->inputs[0]);
    for (size_t at = 0; at < given->flag_count; at++)
        has_stream |= is_stream(path_in_flag(&given->flags[at]));
    marrow_context *reader =
        has_stream ? marrow_context_new_sibling(self->first_context) : marrow_context_new();
    if (!reader)
        complain_of_memory();
    if (!reader || has_stream || configure_context(given, reader) == EXIT_FINE)
        return reader;
    marrow_context_free(reader);
    return NULL;
}

/* Returns an exit status. */
static int open_reading(viewer *self, reading *next)
{
    *next = (reading){marrow_context_new_sibling(self->first_context),
                      .is_for_console = self->shading == MARROW_SHADING_CONSOLE};
    marrow_context *reader = next->context || complain_of_memory() ? new_reader(self) : NULL;
    if (!reader)
        return EXIT_BAD_INPUT;
    marrow_status status =
        open_subject_for(self->shading, self->given, reader, self->given->inputs[0], &next->opened);
    if (status == MARROW_OK)
        status = load_environment(self->given, reader, &next->environment);
    if (status == MARROW_OK)
        status = marrow_renderer_new(reader, next->opened.model, &next->renderer);
    watch_files_read(&self->files, reader, &(size_t){0});
    const int exit_status = report_as_news(self, reader, status);
    marrow_context_free(reader);
    return exit_status;
}

const char *clip_word(const viewer *self, char number[16])
{
    const marrow_model *model = self->shown.opened.model;
    const char *name = marrow_model_clip_name(model, (size_t)self->clip);
    snprintf(number, 16, "%d", self->clip);
    return marrow_model_find_clip(model, name) == self->clip ? name : number;
}

double clip_length(const viewer *self)
{
    return marrow_model_clip_seconds(self->shown.opened.model,
                                     self->clip == AT_REST ? 0 : (size_t)self->clip);
}

int clip_count(const viewer *self)
{
    int count = 0;
    while (marrow_model_clip_name(self->shown.opened.model, (size_t)count))
        count++;
    return count;
}

static int bone_in(const marrow_pose *pose, const char *wanted, int *count)
{
    int found = -1;
    *count = 0;
    for (const char *name; (name = marrow_pose_bone_name(pose, (size_t)*count)); ++*count)
        found = found < 0 && wanted && strcmp(name, wanted) == 0 ? *count : found;
    return found;
}

int find_bone(const viewer *self, int *count)
{
    return bone_in(self->shown.opened.pose, self->bone, count);
}

orbit *hold_camera(viewer *self, camera_choice choice)
{
    const marrow_camera *last = marrow_renderer_camera(self->shown.renderer);
    if (!self->holds_camera && last) {
        self->camera = orbit_of(last);
        self->holds_camera = true;
        self->was_framed = last->is_framed;
        choice = last->is_framed ? choice : PLACED;
    }
    self->chosen = choice > self->chosen ? choice : self->chosen;
    return &self->camera;
}

void release_camera(viewer *self)
{
    self->chosen = NOT_MOVED;
    self->frames_clip = self->is_playing;
    self->needs_framing = true;
}

void resize_viewer(viewer *self, int width, int height)
{
    self->needs_framing |= self->width && (width != self->width || height != self->height);
    self->width = width;
    self->height = height;
}

void go_to(viewer *self, int clip, double seconds)
{
    if (clip < 0 || !marrow_model_clip_name(self->shown.opened.model, (size_t)clip))
        return;
    self->needs_framing |= clip != self->clip || !self->frames_clip;
    self->frames_clip = true;
    self->clip = clip;
    self->seconds = fmax(0, fmin(seconds, clip_length(self)));
}

/* Leaves the camera to the flags and the model again, but for what the user has chosen. */
static void renew_view(viewer *self)
{
    marrow_view *view = self->chosen == PLACED ? NULL : new_view(self->given);
    self->needs_framing = false;
    if (!view)
        return;
    if (self->chosen == TURNED)
        marrow_view_orbit(view, self->camera.azimuth * 180 / M_PI,
                          self->camera.elevation * 180 / M_PI);
    marrow_view_free(self->view);
    self->view = view;
    self->holds_camera = false;
}

static marrow_status play(const viewer *self, double seconds)
{
    char number[16];
    return self->clip == AT_REST ? MARROW_OK
                                 : marrow_pose_play(self->shown.context, self->shown.opened.pose,
                                                    clip_word(self, number), seconds);
}

/* A scene has to be run to reach its end. */
static bool reaches_end_soon(const viewer *self)
{
    const double start = os_seconds(), length = clip_length(self);
    for (int doublings = 0; ldexp(0.25, doublings) < 2 * length; doublings++)
        if (play(self, fmin(ldexp(0.25, doublings), length)) != MARROW_OK ||
            os_seconds() - start > SECONDS_TO_SURVEY)
            return false;
    return true;
}

/* Takes the steady camera of a film of the clip. If that fails, the camera stays, and the fault is
 * told once the clip comes to it. */
static void frame_clip(viewer *self)
{
    const reading *shown = &self->shown;
    const double frames_a_second = fmax(0.01, fmin(60, 240 / clip_length(self)));
    marrow_sequence *film = NULL;
    if (reaches_end_soon(self) && play(self, 0) == MARROW_OK &&
        marrow_sequence_new(shown->context, shown->opened.pose, self->view, frames_a_second, true,
                            0, &film) == MARROW_OK &&
        marrow_sequence_render(shown->context, film, shown->renderer, 0, &self->picture) ==
            MARROW_OK)
        self->camera = orbit_of(marrow_renderer_camera(shown->renderer));
    marrow_sequence_free(film);
    marrow_context_clear_messages(shown->context);
}

static marrow_status render(viewer *self)
{
    self->picture = NULL;
    if (self->holds_camera)
        apply_orbit(&self->camera, self->view);
    marrow_view_skip_thick_fog(self->view,
                               self->holds_camera && self->was_framed && !self->keeps_fog);
    const marrow_status status = play(self, self->seconds);
    return status == MARROW_OK ? marrow_render(self->shown.context, self->shown.renderer,
                                               self->shown.opened.pose, self->view, &self->picture)
                               : status;
}

/* Returns an exit status. */
static int draw(viewer *self)
{
    reading *shown = &self->shown;
    if (self->needs_framing)
        renew_view(self);
    if (self->width)
        marrow_view_set_size(self->view, self->width, self->height);
    marrow_view_set_shading(self->view, self->shading, self->bone);
    marrow_view_set_environment(self->view, shown->environment);
    marrow_view_set_skeleton(self->view, self->shows_skeleton);
    marrow_status status = render(self);
    /* A framed camera would jump about as the model moves. */
    if (status == MARROW_OK && marrow_renderer_camera(shown->renderer)->is_framed) {
        hold_camera(self, NOT_MOVED);
        report_as_news(self, shown->context, status);
        if (self->frames_clip && self->clip != AT_REST && clip_length(self) > 0)
            frame_clip(self);
        status = render(self);
    }
    watch_files_read(&self->files, shown->context, &shown->files_watched);
    return report_as_news(self, shown->context, status);
}

void draw_viewer(viewer *self)
{
    if (draw(self) != EXIT_FINE)
        self->is_playing = false;
}

bool skips_fog(viewer *self)
{
    if (!self->picture || !self->holds_camera || !self->was_framed || self->keeps_fog)
        return false;
    const size_t size =
        (size_t)marrow_image_width(self->picture) * (size_t)marrow_image_height(self->picture) * 4;
    uint8_t *clear = malloc(size);
    if (!clear)
        return complain_of_memory();
    memcpy(clear, marrow_image_pixels(self->picture), size);
    self->keeps_fog = true;
    const bool differs =
        render(self) == MARROW_OK && memcmp(clear, marrow_image_pixels(self->picture), size) != 0;
    self->keeps_fog = false;
    free(clear);
    render(self);
    marrow_context_clear_messages(self->shown.context);
    return differs;
}

int open_viewer(viewer *self, const arguments *given, const marrow_context *context)
{
    *self = (viewer){given, context, .view = new_view(given), .clip = AT_REST,
                     .shows_skeleton = value_of(given, FLAG_SKELETON) != NULL};
    const char *bone = NULL, *clip = value_of(given, FLAG_CLIP);
    if (!self->view || !read_shading(given, &self->shading, &bone) ||
        !read_numbers(given, FLAG_TIME, 1, &self->seconds))
        return EXIT_BAD_USE;
    self->bone = bone ? strdup(bone) : NULL;
    watch_file(&self->files, given->inputs[0]);
    int status = open_reading(self, &self->shown);
    if (status != EXIT_FINE)
        return status;
    const marrow_model *model = self->shown.opened.model;
    if (clip)
        self->clip = marrow_model_find_clip(model, clip);
    else if ((value_of(given, FLAG_TIME) || value_of(given, FLAG_ANIMATE)) &&
             marrow_model_clip_name(model, 0))
        self->clip = 0;
    self->is_playing = value_of(given, FLAG_ANIMATE) && self->clip != AT_REST;
    self->frames_clip = self->is_playing;
    return draw(self);
}

void close_viewer(viewer *self)
{
    close_reading(&self->shown);
    free_watch(&self->files);
    marrow_view_free(self->view);
    free(self->bone);
    forget(&self->breakage);
    forget(&self->news);
}

/* Keeps what it has unless the new reading can be drawn, and returns whether it could. */
static bool read_again(viewer *self)
{
    reading next, last = self->shown;
    const int clip = self->clip;
    const marrow_shading shading = self->shading;
    char number[16];
    bool is_good = open_reading(self, &next) == EXIT_FINE;
    if (is_good) {
        self->clip = clip == AT_REST
                         ? AT_REST
                         : marrow_model_find_clip(next.opened.model, clip_word(self, number));
        if (shading == MARROW_SHADING_WEIGHTS &&
            bone_in(next.opened.pose, self->bone, &(int){0}) < 0)
            self->shading = MARROW_SHADING_BONES;
        self->shown = next;
        is_good = draw(self) == EXIT_FINE;
    }
    if (!is_good) {
        self->shown = last;
        self->clip = clip;
        self->shading = shading;
    }
    self->is_playing &= self->clip != AT_REST;
    close_reading(is_good ? &last : &next);
    return is_good;
}

void reload(viewer *self)
{
    const char *path = self->given->inputs[0];
    forget(&self->breakage);
    forget(&self->news);
    self->is_out_of_date = !read_again(self);
    if (self->is_out_of_date) {
        self->breakage = self->news;
        self->news = (notice){0};
        remark(MARROW_WARNING, path, "kept-model",
               "the last good model is still shown; correct the file and save it again");
    } else {
        remark(MARROW_NOTE, path, "reloaded", "it has changed, and is read again");
        if (!self->news.text)
            tell(self, "Reloaded", "");
    }
    draw_viewer(self);
}

void change_shading(viewer *self, marrow_shading shading)
{
    const marrow_shading last = self->shading;
    self->shading = shading;
    if ((shading == MARROW_SHADING_CONSOLE) == self->shown.is_for_console || read_again(self))
        return;
    self->shading = last;
    draw_viewer(self);
}
