/* A scene's program, and the runs that are made of it. */
#ifndef MR_SCENE_RUN_H
#define MR_SCENE_RUN_H

#include "pose/player.h"
#include "scene/layout.h"

typedef struct {
    marrow_cue *build;
    void *user;
    /* Takes a step in place of mr_step, within a script's limits; may be NULL. */
    void (*guarded_step)(marrow_scene *scene);
    mr_loader *load; /* for the files that it imports */
} mr_program_of_scene;

typedef struct {
    struct mr_script base;
    const marrow_model *model;
    mr_program_of_scene program;
    double length, speed; /* in the scene's own seconds */
    /* The player that loading left at the start, for the first pose to take. */
    struct mr_player *_Atomic spare;
    _Atomic unsigned generations;
} mr_scene_script;

typedef struct mr_player {
    mr_arena *arena;
    mr_scene_script *script;
    mr_library library;
    int steps_heard;

    marrow_scene *scene; /* NULL after a failure */
    mr_layout layout;
    unsigned generation;
} mr_player;

/* ---- player.c ---- */

/* Makes an empty model that of a scene, and tries the scene out. Reports a failure. */
void mr_give_script(marrow_context *context, marrow_model *model, mr_program_of_scene program);

/* A new run, after its first step. The caller frees its arena. These report a failure. */
marrow_scene *mr_start_run(marrow_context *context, mr_player *player);
bool mr_take_step(mr_player *player, marrow_scene *scene);
/* The first step at or after that time of the scene's own. */
int mr_step_at(double seconds);

/* The camera and the lights of that moment, at the scene's scale. */
marrow_view mr_view_at(const marrow_scene *scene, double share, double scale);
mr_light_set mr_lights_at(const marrow_scene *scene, float scale);
/* Gives a flattened model the scene's clip, and its scale, camera and lights of that moment. */
void mr_stage_model(marrow_model *model, const mr_scene_script *script, const marrow_scene *scene,
                    float share);

/* ---- record.c and chart.c: see mr_player_calls ---- */

marrow_model *mr_record_scene(marrow_context *context, const marrow_pose *pose, mr_recording scope);
bool mr_chart_scene(mr_arena *arena, const marrow_pose *pose, mr_chart *chart);

#endif
