/* The parts of marrow view. */
#ifndef MARROW_CLI_VIEW_H
#define MARROW_CLI_VIEW_H

#include "cli/cli.h"

/* ---- window.c: all that knows of SDL ---- */

typedef struct window window;

/* Other keys are their characters. */
enum { KEY_LEFT = 0x100, KEY_RIGHT, KEY_UP, KEY_DOWN, KEY_HOME };

typedef struct {
    enum { NOTHING, PRESSED, ORBITED, PANNED, WHEELED, SCRUBBED, UNCOVERED, CLOSED } kind;
    int key;
    double x, y; /* a drag, in heights of the window; notches in y; or a share of the bar in x */
} event;

/* NULL once an error is printed. */
window *open_window(int width, int height);
void close_window(window *self);
/* False if none comes in that time. */
bool next_event(window *self, int milliseconds, event *next);
void get_window_size(window *self, int *width, int *height);
/* A negative `progress` shows no bar. */
void show_in_window(window *self, const marrow_image *picture, double progress, const char *title);

/* ---- orbit.c: a camera that the user holds ---- */

typedef struct {
    double target[3], distance;
    double azimuth, elevation; /* radians */
    double vertical_degrees;   /* 0 without perspective */
    double height;             /* of what is seen at the target */
} orbit;

orbit orbit_of(const marrow_camera *camera);
/* A drag is in heights of the picture, to the right and down. */
void turn_orbit(orbit *camera, double right, double down);
void pan_orbit(orbit *camera, double right, double down);
void zoom_orbit(orbit *camera, double notches);
/* These two give the very same camera. */
void apply_orbit(const orbit *camera, marrow_view *view);
void print_orbit(const orbit *camera);

/* ---- watch.c ---- */

typedef struct {
    struct watched_file *files;
    size_t count;
    bool is_changing;
} watch;

void watch_file(watch *self, const char *path);
/* Those that the context has read from `*next` on. */
void watch_files_read(watch *self, const marrow_context *context, size_t *next);
/* True at the first look that finds them still again after a change. */
bool have_changed(watch *self);
void free_watch(watch *self);

/* ---- viewer.c: what is shown ---- */

/* One reading of the files. */
typedef struct {
    marrow_context *context;
    subject opened;
    marrow_environment *environment;
    marrow_renderer *renderer;
    size_t files_watched;
    bool is_for_console;
} reading;

enum { AT_REST = -1 };

typedef struct {
    const arguments *given;
    const marrow_context *first_context;
    reading shown;
    const marrow_image *picture; /* NULL after a failure to draw */
    watch files;
    bool is_out_of_date; /* the files are broken */

    marrow_view *view;
    orbit camera;
    bool holds_camera;
    marrow_shading shading;
    char *bone; /* NULL until weights are shown */
    bool shows_skeleton;

    int clip;
    double seconds;
    bool is_playing;
} viewer;

/* Loads and draws as the flags say, and returns an exit status. Close it even after a failure. */
int open_viewer(viewer *self, const arguments *given, const marrow_context *context);
void close_viewer(viewer *self);
/* If the files are broken, it says why and keeps what it has. */
void reload(viewer *self);
/* The console's shading needs another model, so this may read the files again. */
void change_shading(viewer *self, marrow_shading shading);
void draw_viewer(viewer *self);
/* Leaves a camera that the user does not hold to the model, or to be framed at the next drawing. */
void release_camera(viewer *self);
orbit *hold_camera(viewer *self);
/* The name or number by which the library knows the present clip. `number` is room for the latter.
 */
const char *clip_word(const viewer *self, char number[16]);
/* Of the present clip, or at rest of the first. */
double clip_length(const viewer *self);

/* ---- controls.c ---- */

/* False once the user quits. */
bool obey(viewer *self, const event *happened);
/* The caller frees it; NULL if memory is short. */
char *title_of(const viewer *self);

#endif
