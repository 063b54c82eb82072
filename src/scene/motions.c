/* Turns, travels and changes of colour that take time. */
#include "scene/timeline.h"

typedef struct mr_motion {
    enum { TURN, TRAVEL, FADE } kind;
    marrow_group *group;
    double seconds, amount[3], axis[3];
    double start, done[3]; /* of a fade, `done` is the colour that it began with */
} motion;

/* On this grid, sums are exact, and so a motion and its opposite cancel. */
static double on_grid(double value)
{
    return round(value * 0x1p30) * 0x1p-30;
}

static void fade(const motion *self, double share)
{
    unsigned char *bytes = mr_first_color(self->group);
    float color[3];
    for (int at = 0; at < 3; at++)
        color[at] = (float)(self->done[at] * (1 - share) + self->amount[at] * share);
    if (bytes)
        memcpy(bytes, color, sizeof color);
    self->group->version++;
    self->group->scene->edits++;
}

/* Returns whether it goes on. */
static bool advance(motion *self, double now)
{
    bool goes_on = now < self->start + self->seconds - MR_INSTANT;
    double share = goes_on ? (now - self->start) / self->seconds : 1, step[3];
    if (self->kind == FADE) {
        fade(self, share);
        return goes_on;
    }
    for (int at = 0; at < 3; at++) {
        step[at] = on_grid(self->amount[at] * share) - self->done[at];
        self->done[at] += step[at];
    }
    struct mr_turn *turn = self->kind == TURN ? mr_turn_about(self->group, self->axis) : NULL;
    if (turn) {
        turn->degrees += step[0];
        turn->motions -= !goes_on;
    }
    for (int at = 0; self->kind == TRAVEL && at < 3; at++)
        self->group->joint.position[at] += step[at];
    mr_note_joint_moved(self->group);
    return goes_on;
}

void mr_advance_motions(marrow_scene *scene)
{
    mr_timeline *timeline = scene->timeline;
    int kept = 0;
    for (int at = 0; at < timeline->motion_count; at++)
        if (advance(&timeline->motions[at], scene->now))
            timeline->motions[kept++] = timeline->motions[at];
    timeline->motion_count = kept;
}

static void begin(marrow_scene *scene, motion self)
{
    mr_timeline *timeline = scene->timeline;
    struct mr_turn *turn = self.kind == TURN ? mr_turn_about(self.group, self.axis) : NULL;
    if (turn)
        turn->motions++;
    const unsigned char *bytes = self.kind == FADE ? mr_first_color(self.group) : NULL;
    for (size_t at = 0; bytes && at < 3; at++) {
        float channel = 0;
        memcpy(&channel, bytes + at * sizeof channel, sizeof channel);
        self.done[at] = channel;
    }
    if (advance(&self, scene->now) &&
        MR_APPEND(scene->arena, timeline->motions, timeline->motion_count))
        timeline->motions[timeline->motion_count - 1] = self;
}

static void begin_on_cue(marrow_scene *scene, void *planned)
{
    begin(scene, *(const motion *)planned);
    mr_release(scene->arena, planned);
}

static void plan(motion self, const double amount[3])
{
    marrow_scene *scene = self.group->scene;
    self.start = scene->clock;
    memcpy(self.amount, amount, sizeof self.amount);
    marrow_scene_wait(scene, self.seconds);
    scene->clock = self.start;
    if (!mr_check_numbers(scene, amount, 3) || !mr_scene_is_sound(scene))
        return;
    if (self.start <= scene->now)
        begin(scene, self);
    else
        marrow_scene_cue(scene, begin_on_cue, mr_copy(scene->arena, &self, 1, sizeof self));
}

void marrow_group_turn(marrow_group *group, double degrees, const double axis[3], double seconds)
{
    motion self = {TURN, group, seconds};
    if (!group || !mr_unit_axis(group->scene, axis, self.axis))
        return;
    /* An axis and its opposite share one angle. */
    double sign = (self.axis[0] != 0   ? self.axis[0]
                   : self.axis[1] != 0 ? self.axis[1]
                                       : self.axis[2]) < 0
                      ? -1
                      : 1;
    for (int at = 0; at < 3; at++)
        self.axis[at] *= sign;
    plan(self, (const double[3]){degrees * sign});
}

void marrow_group_move(marrow_group *group, const double offset[3], double seconds)
{
    if (group)
        plan((motion){TRAVEL, group, seconds}, offset);
}

void marrow_group_recolor(marrow_group *group, const double color[3], double seconds)
{
    if (group && mr_check_color(group->scene, color, 3))
        plan((motion){FADE, group, seconds}, color);
}

void marrow_bend_joints(marrow_group *const *joints, const double *degrees, const double *axes,
                        size_t count, double seconds, const double offset[3])
{
    for (size_t at = 0; at < count; at++)
        marrow_group_turn(joints[at], degrees[at], axes + 3 * at, seconds);
    marrow_group *body = count && offset ? joints[0] : NULL;
    for (int depth = 0;
         body && body->holder && body->holder != body->scene->world && depth < MR_DEEPEST_GROUP;
         depth++)
        body = body->holder;
    marrow_group_move(body, offset, seconds);
}
