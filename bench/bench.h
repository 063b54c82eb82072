/* What the benchmarks share. They stop at the first failure. */
#ifndef BENCH_H
#define BENCH_H

#include "image/image.h"
#include "pose/pose.h"

/* ---- measure.c ---- */

__attribute__((noreturn)) void give_up(const char *reason);
void *need(void *pointer);
void need_success(marrow_context *context, marrow_status status);

double seconds_now(void);

typedef struct {
    double median, low, high; /* the quartiles around it */
} spread;

/* Sorts the values. */
spread spread_of(double *values, int count);

/* Runs `work` in a new process, and returns its peak resident memory in MiB. */
double peak_memory_of(void (*work)(const void *argument), const void *argument);

typedef struct {
    spread seconds, peer_seconds, ratio; /* the peer's time over ours */
    double memory, peer_memory;          /* peak, in MiB */
} race;

/* Runs a command line, silently. Returns the peak memory of its largest process. */
double run_command(const char *line);
/* Runs the two by turns. */
race race_commands(const char *ours, const char *peers);

void print_machine(void);

/* ---- scenes.c ---- */

typedef struct {
    int triangles, width, height, samples;
} frame_case;

typedef struct {
    marrow_context *context;
    marrow_model *model;
    marrow_pose *pose;
    marrow_view *view;
} scene;

scene make_scene(const frame_case *which, int threads);
void free_scene(scene *made);
/* Moves every bone, as an animation would. */
void pose_scene(scene *made, int frame);

/* ---- llvmpipe.c: the same scene through OpenGL ---- */

typedef struct peer peer;

peer *peer_new(const scene *shown, int threads);
void peer_free(peer *gl);
const char *peer_name(void);
/* Returns when the frame is finished and resolved. It is not read back. */
void peer_draw(peer *gl, const scene *shown);
/* Premultiplied, from the top row. */
void peer_read(peer *gl, marrow_image *picture);

/* ---- frames.c ---- */

/* If `folder` is not NULL, both sides' pictures are saved there. False if they disagree. */
bool compare_frames(int threads, const char *folder, const char *only);

/* ---- A file each. They are run from the top of the source tree ---- */

#define MARROW_COMMAND "build/marrow"
#define WORK_FOLDER "build/bench/files/"

void compare_conversions(int threads);
void compare_etc1(int threads);
void compare_balloons(int threads);
void compare_batches(int threads);

#endif
