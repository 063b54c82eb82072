/* Marrow: opens, poses and draws 3DS models.
 *
 * Ownership  Each *_new or *_load result belongs to the caller and has one *_free, which
 *            accepts NULL. Strings and arrays passed in are copied or not kept.
 * Errors     A call that can fail takes a context, returns a marrow_status and leaves its
 *            errors and warnings in that context. Results are NULL after a failure.
 * Threads    There is no global state. A model never changes once loaded and may be shared;
 *            any other object belongs to one thread at a time.
 * Units      Angles are degrees, lengths are the model's own. Right-handed, +Y up.
 */
#ifndef MARROW_H
#define MARROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define MARROW_API __attribute__((visibility("default")))
#else
#define MARROW_API
#endif

#define MARROW_MAX_IMAGE_SIDE 16384
#define MARROW_MAX_THREADS 256

typedef enum {
    MARROW_OK = 0,
    MARROW_BAD_INPUT = 1,    /* a file is broken, unsupported or past a limit */
    MARROW_NO_MEMORY = 2,    /* the memory limit, or the machine's, was reached */
    MARROW_BAD_ARGUMENT = 3, /* the caller asked for something that does not exist */
    MARROW_BAD_PATH = 4      /* a path could not be read or written */
} marrow_status;

MARROW_API const char *marrow_version(void);

/* ---- Context: limits and permissions in, messages out ---------------------------------- */

typedef struct marrow_context marrow_context;

typedef enum { MARROW_NOTE, MARROW_WARNING, MARROW_ERROR } marrow_severity;

/* Owned by the context. Later versions may add fields at the end. */
typedef struct {
    marrow_severity severity;
    const char *code; /* stable, such as "bone-cycle" */
    const char *file; /* NULL if the message is about no file */
    int line;         /* from 1; 0 if there is none */
    const char *text; /* valid UTF-8 without control characters */
    size_t repeats;   /* further messages of this code that were counted and not kept */
} marrow_message;

/* NULL if memory is short. */
MARROW_API marrow_context *marrow_context_new(void);
MARROW_API void marrow_context_free(marrow_context *context);

/* The most that one model, or one renderer, may allocate. 4 GiB by default. */
MARROW_API void marrow_context_set_memory_limit(marrow_context *context, size_t bytes);
/* 0, the default, means every core. Results never depend on it. */
MARROW_API void marrow_context_set_threads(marrow_context *context, int threads);
/* By default, no output may replace a file that was read through this context. */
MARROW_API void marrow_context_allow_replacing_inputs(marrow_context *context, bool allow);
/* A further folder in which to look for the files that a model names. */
MARROW_API marrow_status marrow_context_add_search_folder(marrow_context *context,
                                                          const char *folder);

/* The messages so far, oldest first; NULL past the last. Valid until the next call that
 * takes this context and can fail, or until they are cleared. */
MARROW_API const marrow_message *marrow_context_message(const marrow_context *context,
                                                        size_t index);
MARROW_API void marrow_context_clear_messages(marrow_context *context);
/* Writes "FILE:LINE: error: text [code]" and a newline. */
MARROW_API void marrow_message_print(const marrow_message *message, FILE *stream);

/* The candidate that `word` is most likely a slip for, or NULL if none is close. */
MARROW_API const char *marrow_closest_word(const char *word, const char *const *candidates,
                                           size_t count);

/* ---- Models ---------------------------------------------------------------------------- */

typedef struct marrow_model marrow_model;

/* Reads a file of any supported kind, told by its content, and the files that it names.
 * Where a file holds several models, `name` picks one and NULL takes them all. */
MARROW_API marrow_status marrow_model_load(marrow_context *context, const char *path,
                                           const char *name, marrow_model **model);
MARROW_API void marrow_model_free(marrow_model *model);

/* ---- Poses ----------------------------------------------------------------------------- */

typedef struct marrow_pose marrow_pose;

/* The rest pose. The model must outlive it. */
MARROW_API marrow_status marrow_pose_new(marrow_context *context, const marrow_model *model,
                                         marrow_pose **pose);
MARROW_API void marrow_pose_free(marrow_pose *pose);

/* The bone's rotation R becomes R * Rz * Ry * Rx. */
MARROW_API marrow_status marrow_pose_bend(marrow_context *context, marrow_pose *pose,
                                          const char *bone, const double degrees[3]);
/* Hides every bone (with all under it), mesh node and material of that name. */
MARROW_API marrow_status marrow_pose_hide(marrow_context *context, marrow_pose *pose,
                                          const char *name);

typedef enum { MARROW_TREE_TEXT, MARROW_TREE_JSON, MARROW_TREE_DOT } marrow_tree_format;

/* Describes the posed model. The path "-" is standard output. */
MARROW_API marrow_status marrow_tree_save(marrow_context *context, const marrow_pose *pose,
                                          marrow_tree_format format, const char *path);

/* ---- Images ---------------------------------------------------------------------------- */

typedef struct marrow_image marrow_image;

MARROW_API int marrow_image_width(const marrow_image *image);
MARROW_API int marrow_image_height(const marrow_image *image);
/* R, G, B and straight alpha, a byte each; rows from the top, with no gap between them. */
MARROW_API const uint8_t *marrow_image_pixels(const marrow_image *image);
/* Writes a PNG, whole or not at all. The path "-" is standard output. */
MARROW_API marrow_status marrow_image_save(marrow_context *context, const marrow_image *image,
                                           const char *path);

/* ---- Views: what a picture shows, and how ---------------------------------------------- */

/* The setters only record; marrow_render reports a value that is out of range. */
typedef struct marrow_view marrow_view;

typedef enum {
    MARROW_LIGHTS_AUTO,   /* the model's own, if it has any */
    MARROW_LIGHTS_DEFAULT /* ours, fixed to the camera */
} marrow_lights;

/* 512 x 512, 4 samples, transparent, orbit 35,20, a 30 degree lens. NULL if memory is short. */
MARROW_API marrow_view *marrow_view_new(void);
MARROW_API void marrow_view_free(marrow_view *view);

MARROW_API void marrow_view_set_size(marrow_view *view, int width, int height);
/* 1 or 4 a pixel. */
MARROW_API void marrow_view_set_samples(marrow_view *view, int samples);
/* NULL is transparent. */
MARROW_API void marrow_view_set_background(marrow_view *view, const uint8_t rgb[3]);
MARROW_API void marrow_view_set_lights(marrow_view *view, marrow_lights lights);
/* Frames the posed vertices from a direction. 0,0 looks down -Z; azimuth moves the eye toward
 * +X and elevation toward +Y. */
MARROW_API void marrow_view_orbit(marrow_view *view, double azimuth, double elevation);
/* An exact camera. A NULL `up` is +Y. */
MARROW_API void marrow_view_look_at(marrow_view *view, const double eye[3], const double target[3],
                                    const double up[3]);
MARROW_API void marrow_view_set_perspective(marrow_view *view, double vertical_degrees);
MARROW_API void marrow_view_set_orthographic(marrow_view *view, double height);
/* Magnifies the picture about its centre. */
MARROW_API void marrow_view_set_zoom(marrow_view *view, double factor);

/* ---- Drawing --------------------------------------------------------------------------- */

/* Keeps threads, buffers and one model's prepared geometry from picture to picture. */
typedef struct marrow_renderer marrow_renderer;

/* The model must outlive it. Takes its thread count and memory limit from the context. */
MARROW_API marrow_status marrow_renderer_new(marrow_context *context, const marrow_model *model,
                                             marrow_renderer **renderer);
MARROW_API void marrow_renderer_free(marrow_renderer *renderer);

/* Draws a pose of the renderer's model. The picture belongs to the renderer, and lasts until
 * it draws again or is freed. */
MARROW_API marrow_status marrow_render(marrow_context *context, marrow_renderer *renderer,
                                       const marrow_pose *pose, const marrow_view *view,
                                       const marrow_image **picture);

#ifdef __cplusplus
}
#endif

#endif
