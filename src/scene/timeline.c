#include "scene/timeline.h"

#include "scene/instance.h"

typedef struct mr_event {
    double time;
    uint64_t number;
    marrow_cue *cue;
    void *user;
} event;

static bool precedes(const event *a, const event *b)
{
    return a->time != b->time ? a->time < b->time : a->number < b->number;
}

double marrow_scene_time(const marrow_scene *scene)
{
    return scene->clock;
}

void marrow_scene_wait(marrow_scene *scene, double seconds)
{
    if (!mr_require(scene, seconds >= 0, "a time is negative or NaN; give seconds, 0 or more"))
        return;
    /* Sums such as 0.1 + 0.2 must land on the step that they mean. */
    double time = scene->clock + seconds,
           step = round(time * MARROW_STEPS_A_SECOND) / MARROW_STEPS_A_SECOND;
    scene->clock = fabs(time - step) < MR_INSTANT ? step : time;
    scene->busy_until = fmax(scene->busy_until, scene->clock);
}

void marrow_scene_cue(marrow_scene *scene, marrow_cue *cue, void *user)
{
    mr_timeline *timeline = scene->timeline;
    const event added = {scene->clock, timeline->events_so_far++, cue, user};
    if (!MR_APPEND(scene->arena, timeline->events, timeline->event_count))
        return;
    int at = timeline->event_count - 1;
    for (; at > 0 && precedes(&added, &timeline->events[(at - 1) / 2]); at = (at - 1) / 2)
        timeline->events[at] = timeline->events[(at - 1) / 2];
    timeline->events[at] = added;
}

static event take_earliest(mr_timeline *timeline)
{
    event *events = timeline->events, first = events[0], last = events[--timeline->event_count];
    int at = 0;
    for (int child = 1; child < timeline->event_count; at = child, child = 2 * child + 1) {
        child += child + 1 < timeline->event_count && precedes(&events[child + 1], &events[child]);
        if (precedes(&last, &events[child]))
            break;
        events[at] = events[child];
    }
    events[at] = last;
    return first;
}

static void pass_time(marrow_scene *scene, double until)
{
    if (until > scene->now) {
        scene->now = until;
        mr_advance_motions(scene);
    }
    scene->clock = scene->now;
}

void mr_step(marrow_scene *scene)
{
    mr_timeline *timeline = scene->timeline;
    double time = ++scene->step / (double)MARROW_STEPS_A_SECOND;
    scene->view_before = scene->view;
    while (mr_scene_is_sound(scene) && timeline->event_count && timeline->events[0].time <= time) {
        event due = take_earliest(timeline);
        pass_time(scene, due.time);
        due.cue(scene, due.user);
    }
    if (!mr_scene_is_sound(scene))
        return;
    pass_time(scene, time);
    mr_play_imports(scene);
    mr_walk_world(scene);
    const char *fault = mr_view_fault(&scene->view);
    mr_require(scene, !fault, fault);
}
