/* What is to happen and when: cues, and motions that go on over several steps. */
#ifndef MR_SCENE_TIMELINE_H
#define MR_SCENE_TIMELINE_H

#include "scene/scene.h"

typedef struct mr_timeline {
    struct mr_event *events; /* a heap, earliest first */
    int event_count;
    uint64_t events_so_far;
    struct mr_motion *motions;
    int motion_count;
} mr_timeline;

/* Runs the cues that are due, moves what is moving, and walks the world with its logic. */
void mr_step(marrow_scene *scene);

/* motions.c: brings each to the scene's present. */
void mr_advance_motions(marrow_scene *scene);

#endif
