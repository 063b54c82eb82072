/* marrow view: the loop of events and frames. */
#include <math.h>
#include <stdlib.h>

#include "cli/view/view.h"
#include "os/process.h"

#define SECONDS_A_FRAME (1.0 / 60)
#define SECONDS_BETWEEN_LOOKS 0.15

static void show(const viewer *self, window *shown)
{
    char *title = title_of(self);
    double length = clip_length(self);
    show_in_window(shown, self->picture, length > 0 ? fmin(fmax(self->seconds, 0) / length, 1) : -1,
                   title ? title : "marrow");
    free(title);
}

static void draw_for(viewer *self, window *shown)
{
    int width = 0, height = 0;
    get_window_size(shown, &width, &height);
    marrow_view_set_size(self->view, width, height);
    draw_viewer(self);
}

/* Takes all that have come, so that a slow model does not fall behind the mouse. A key may save or
 * print the picture, so that is brought up to date first. False once the user quits. */
static bool take_events(viewer *self, window *shown, double wait, bool *needs_drawing)
{
    event next;
    for (int milliseconds = (int)ceil(1000 * fmax(wait, 0)); next_event(shown, milliseconds, &next);
         milliseconds = 0) {
        if (next.kind == PRESSED && *needs_drawing)
            draw_for(self, shown);
        if (!obey(self, &next))
            return false;
        *needs_drawing |= next.kind != NOTHING;
    }
    return true;
}

static void run_loop(viewer *self, window *shown)
{
    show(self, shown);
    for (double drawn = os_seconds(), looked = drawn;;) {
        bool was_playing = self->is_playing, needs_drawing = false;
        if (!take_events(self, shown,
                         (was_playing ? drawn + SECONDS_A_FRAME : looked + SECONDS_BETWEEN_LOOKS) -
                             os_seconds(),
                         &needs_drawing))
            return;
        double now = os_seconds();
        if (now - looked >= SECONDS_BETWEEN_LOOKS) {
            looked = now;
            if (have_changed(&self->files)) {
                reload(self);
                needs_drawing = true;
            }
        }
        if (was_playing && self->is_playing && clip_length(self) > 0)
            self->seconds = fmod(self->seconds + now - drawn, clip_length(self));
        if (needs_drawing || self->is_playing) {
            drawn = now;
            draw_for(self, shown);
            show(self, shown);
        }
    }
}

int run_view(const arguments *given, marrow_context *context)
{
    viewer self;
    int status = open_viewer(&self, given, context);
    window *shown = status == EXIT_FINE ? open_window(marrow_image_width(self.picture),
                                                      marrow_image_height(self.picture))
                                        : NULL;
    if (shown)
        run_loop(&self, shown);
    else if (status == EXIT_FINE)
        status = EXIT_BAD_USE;
    close_window(shown);
    close_viewer(&self);
    return status;
}
