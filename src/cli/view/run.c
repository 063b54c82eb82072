/* marrow view: the loop of events and frames. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/view/screen.h"
#include "os/process.h"
#include "os/shell.h"

#define SECONDS_A_FRAME (1.0 / 60)
#define SECONDS_BETWEEN_LOOKS 0.15
#define SMALL_SIDE 640.0
#define SECONDS_TO_NOTICE 2.0
#define LETTERS_READ_A_SECOND 15.0

static void show(const viewer *self, window *shown, overlay *over)
{
    char *title = title_of(self);
    int width = 0, height = 0;
    get_window_size(shown, &width, &height);
    lay_out_overlay(over, self, width, height);
    show_in_window(shown, self->picture, over, title ? title : "marrow");
    free(title);
}

static void draw_for(viewer *self, window *shown)
{
    int width = 0, height = 0;
    get_window_size(shown, &width, &height);
    resize_viewer(self, width, height);
    draw_viewer(self);
}

/* Takes all that have come, so that a slow model does not fall behind the mouse. A key may save or
 * print the picture, and a drag starts from its camera, so that is brought up to date first. False
 * once the user quits. */
static bool take_events(viewer *self, window *shown, overlay *over, double wait,
                        bool *needs_drawing)
{
    event next;
    for (int milliseconds = (int)ceil(1000 * fmax(wait, 0)); next_event(shown, milliseconds, &next);
         milliseconds = 0) {
        if (*needs_drawing && (next.kind == PRESSED || self->needs_framing))
            draw_for(self, shown);
        if (next.kind == PRESSED) {
            forget(&self->news);
            press_on_overlay(over, self, next.key);
        }
        if (!obey(self, &next))
            return false;
        *needs_drawing |= next.kind != NOTHING;
    }
    return true;
}

/* News stays long enough to be read, and for as long as it is why there is no picture. */
static bool is_stale(const viewer *self, double now)
{
    return self->news.text && self->picture &&
           now - self->news.told >
               SECONDS_TO_NOTICE + (double)strlen(self->news.text) / LETTERS_READ_A_SECOND;
}

static void run_loop(viewer *self, window *shown, overlay *over)
{
    resize_viewer(self, marrow_image_width(self->picture), marrow_image_height(self->picture));
    draw_for(self, shown);
    show(self, shown, over);
    for (double drawn = os_seconds(), looked = drawn;;) {
        bool was_playing = self->is_playing, needs_drawing = false;
        if (!take_events(self, shown, over,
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
        if (is_stale(self, now)) {
            forget(&self->news);
            needs_drawing = true;
        }
        if (was_playing && self->is_playing && clip_length(self) > 0 && !self->needs_framing)
            self->seconds = fmod(self->seconds + now - drawn, clip_length(self));
        if (needs_drawing || self->is_playing) {
            /* The clip waits while it is framed, so that its start is not missed. */
            const bool waits = self->needs_framing;
            draw_for(self, shown);
            show(self, shown, over);
            drawn = waits ? os_seconds() : now;
        }
    }
}

/* On a fine screen, a small picture grows to look its usual size, unless that was given. */
static window *open_window_for(const viewer *self)
{
    const int width = marrow_image_width(self->picture),
              height = marrow_image_height(self->picture);
    const double scale =
        value_of(self->given, FLAG_SIZE)
            ? 1
            : fmax(1, os_display_scale() * fmin(1, SMALL_SIDE / fmax(width, height)));
    return open_window((int)(scale * width), (int)(scale * height));
}

int run_view(const arguments *given, marrow_context *context)
{
    overlay *over = calloc(1, sizeof *over);
    if (!over) {
        complain_of_memory();
        return EXIT_BAD_INPUT;
    }
    viewer self;
    int status = open_viewer(&self, given, context);
    window *shown = status == EXIT_FINE ? open_window_for(&self) : NULL;
    if (shown)
        run_loop(&self, shown, over);
    else if (status == EXIT_FINE)
        status = EXIT_BAD_USE;
    close_window(shown);
    close_viewer(&self);
    free_panels(over);
    free(over);
    return status;
}
