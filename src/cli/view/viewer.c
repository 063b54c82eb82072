#include <stdlib.h>
#include <string.h>

#include "cli/view/view.h"

static void close_reading(reading *self)
{
    marrow_renderer_free(self->renderer);
    close_subject(&self->opened);
    marrow_environment_free(self->environment);
    marrow_context_free(self->context);
}

/* Returns an exit status. */
static int open_reading(viewer *self, reading *next)
{
    *next = (reading){marrow_context_new_sibling(self->first_context),
                      .is_for_console = self->shading == MARROW_SHADING_CONSOLE};
    if (!next->context) {
        complain_of_memory();
        return EXIT_BAD_INPUT;
    }
    marrow_status status = open_subject_for(self->shading, self->given, next->context,
                                            self->given->inputs[0], &next->opened);
    if (status == MARROW_OK)
        status = load_environment(self->given, next->context, &next->environment);
    if (status == MARROW_OK)
        status = marrow_renderer_new(next->context, next->opened.model, &next->renderer);
    watch_files_read(&self->files, next->context, &next->files_watched);
    return report(next->context, status);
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

orbit *hold_camera(viewer *self)
{
    const marrow_camera *last = marrow_renderer_camera(self->shown.renderer);
    if (!self->holds_camera && last) {
        self->camera = orbit_of(last);
        self->holds_camera = true;
        marrow_view_skip_thick_fog(self->view, last->is_framed);
    }
    return &self->camera;
}

void release_camera(viewer *self)
{
    marrow_view *view = new_view(self->given);
    if (!view)
        return;
    marrow_view_free(self->view);
    self->view = view;
    self->holds_camera = false;
}

static marrow_status render(viewer *self)
{
    if (self->holds_camera)
        apply_orbit(&self->camera, self->view);
    return marrow_render(self->shown.context, self->shown.renderer, self->shown.opened.pose,
                         self->view, &self->picture);
}

/* Returns an exit status. */
static int draw(viewer *self)
{
    reading *shown = &self->shown;
    char number[16];
    marrow_view_set_shading(self->view, self->shading, self->bone);
    marrow_view_set_environment(self->view, shown->environment);
    marrow_view_set_skeleton(self->view, self->shows_skeleton);
    self->picture = NULL;
    marrow_status status = self->clip == AT_REST
                               ? MARROW_OK
                               : marrow_pose_play(shown->context, shown->opened.pose,
                                                  clip_word(self, number), self->seconds);
    if (status == MARROW_OK)
        status = render(self);
    /* A framed camera would jump about as the model moves. */
    if (status == MARROW_OK && marrow_renderer_camera(shown->renderer)->is_framed) {
        hold_camera(self);
        status = render(self);
    }
    watch_files_read(&self->files, shown->context, &shown->files_watched);
    return report(shown->context, status);
}

void draw_viewer(viewer *self)
{
    if (draw(self) != EXIT_FINE)
        self->is_playing = false;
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
    return draw(self);
}

void close_viewer(viewer *self)
{
    close_reading(&self->shown);
    free_watch(&self->files);
    marrow_view_free(self->view);
    free(self->bone);
}

static bool has_bone(const marrow_pose *pose, const char *wanted)
{
    const char *name = NULL;
    for (size_t at = 0; (name = marrow_pose_bone_name(pose, at)) && strcmp(name, wanted) != 0;)
        at++;
    return name != NULL;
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
            !(self->bone && has_bone(next.opened.pose, self->bone)))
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
    self->is_out_of_date = !read_again(self);
    if (self->is_out_of_date)
        remark(MARROW_WARNING, path, "kept-model",
               "the last good model is still shown; correct the file and save it again");
    else
        remark(MARROW_NOTE, path, "reloaded", "it has changed, and is read again");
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
