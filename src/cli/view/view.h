/* The parts of marrow view that need no window. screen.h has the others. */
#ifndef MARROW_CLI_VIEW_H
#define MARROW_CLI_VIEW_H

#include "cli/cli.h"

/* Other keys are their characters. */
enum { KEY_LEFT = 0x100, KEY_RIGHT, KEY_UP, KEY_DOWN, KEY_HOME };

typedef struct {
    enum { NOTHING, PRESSED, ORBITED, PANNED, WHEELED, SCRUBBED, UNCOVERED, CLOSED } kind;
    int key;
    double x, y; /* a drag, in heights of the window; notches in y; or a share of the bar in x */
} event;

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
void print_orbit(const orbit *camera, char between_words);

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

/* How much of the camera the user has chosen. A new framing keeps that much. */
typedef enum { NOT_MOVED, TURNED, PLACED } camera_choice;

/* A message for a user who may see no terminal. */
typedef struct {
    char *text; /* or NULL */
    marrow_severity severity;
    double told; /* by os_seconds */
} notice;

typedef struct {
    const arguments *given;
    const marrow_context *first_context;
    reading shown;
    const marrow_image *picture; /* NULL after a failure to draw */
    watch files;
    bool is_out_of_date; /* the files are broken, */
    notice breakage;     /* for this reason */
    notice news;         /* the latest, until it is forgotten */

    marrow_view *view;
    int width, height; /* 0 until it is resized */
    orbit camera;
    bool holds_camera; /* which is otherwise the model's */
    camera_choice chosen;
    bool needs_framing;
    bool was_framed;  /* before the camera was held */
    bool keeps_fog;   /* however thick, as render does from an exact camera */
    bool frames_clip; /* all its motion, and not only one pose */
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
void resize_viewer(viewer *self, int width, int height);
void draw_viewer(viewer *self);
/* Whether the picture leaves out a fog that render would draw from the same eye. */
bool skips_fog(viewer *self);
/* Goes back to the first camera. One that is framed takes in the clip if that is playing, and
 * otherwise the present pose. */
void release_camera(viewer *self);
/* For the user to turn, or to pan and zoom. */
orbit *hold_camera(viewer *self, camera_choice choice);
/* Goes to a moment of a clip, if there is such a clip. The camera takes in all its motion, unless
 * the user or the model has placed it. */
void go_to(viewer *self, int clip, double seconds);
/* As report, and makes news of the gravest message. */
int report_as_news(viewer *self, marrow_context *context, marrow_status status);
/* The news is the two texts together. */
void tell(viewer *self, const char *text, const char *more);
void forget(notice *old);
/* The name or number by which the library knows the present clip. `number` is room for the latter.
 */
const char *clip_word(const viewer *self, char number[16]);
/* Of the present clip, or at rest of the first. */
double clip_length(const viewer *self);
int clip_count(const viewer *self);
/* The place of the bone whose weights are shown, or -1. */
int find_bone(const viewer *self, int *count);

/* ---- controls.c ---- */

/* False once the user quits. */
bool obey(viewer *self, const event *happened);
/* As --shading has it, up to the bone's name. It is `length` long, and has no NUL. */
const char *shading_word(marrow_shading shading, int *length);
/* The caller frees it; NULL if memory is short. */
char *title_of(const viewer *self);

#endif
