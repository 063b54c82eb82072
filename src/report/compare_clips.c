/* Two models' clips, by what they do at a series of moments. */
#include "anim/sampling.h"
#include "report/comparison.h"

enum { BONE_SAMPLES = 96, BONE_SAMPLES_FOR_A_SKIN = 32, MOST_SHOWINGS = 12, MOST_MORPHINGS = 12 };

typedef struct {
    mr_comparison *comparison;
    marrow_pose *poses[2];
    bool *shown[2];   /* for each mesh, at the last moment */
    bool *seen[2];    /* for each mesh, at rest or at any moment of any clip so far */
    bool shows_new;   /* a mesh has appeared whose surface has not been compared yet */
    bool *changed[2]; /* for each material, at any moment so far */
} player;

/* Returns whether a mesh has come or gone since the last moment. */
static bool go_to(player *state, const int clips[2], double seconds)
{
    bool shows_others = false;
    for (int side = 0; side < 2; side++) {
        marrow_pose *pose = state->poses[side];
        mr_pose_at(pose, clips[side], seconds);
        mr_place_bones(pose, NULL, state->comparison->placed[side]);
        for (int mesh = 0; mesh < pose->model->mesh_count; mesh++) {
            bool is_shown = mr_mesh_is_shown(pose, mesh);
            shows_others |= is_shown != state->shown[side][mesh];
            state->shown[side][mesh] = is_shown;
            state->shows_new |= is_shown && !state->seen[side][mesh] && clips[side] != MR_NONE;
            state->seen[side][mesh] |= is_shown;
        }
    }
    return shows_others;
}

/* It only hints that the vertices differ, since a format may keep weights on another bone. */
static bool weights_differ(const player *state)
{
    const mr_comparison *self = state->comparison;
    for (int bone = 0; bone < self->models[0]->bone_count; bone++) {
        if (self->bone_partners[0][bone] == MR_NONE)
            continue;
        const mr_bone *a = &self->models[0]->bones[bone],
                      *b = &self->models[1]->bones[self->bone_partners[0][bone]];
        for (int at = 0; at < MR_MIN(a->weights.count, b->weights.count); at++)
            if (fabsf(state->poses[0]->weights[a->weights.first + at] -
                      state->poses[1]->weights[b->weights.first + at]) > 0.01F)
                return true;
    }
    return false;
}

static void compare_vertices(player *state, const char *vertices_do)
{
    mr_comparison *self = state->comparison;
    const marrow_pose *const poses[2] = {state->poses[0], state->poses[1]};
    double gap = mr_posed_gap(self, poses);
    if (gap > self->allowed) {
        mr_note_change(self->result, MR_IN_CLIPS, "%s", vertices_do);
    } else if (state->shows_new && !self->result->counts[MR_IN_MATERIALS]) {
        mr_compare_coverage(self, poses);
        mr_compare_corners(self, poses, gap, "");
    }
    state->shows_new = false;
}

/* What differs at rest has been noted, and would only be found again. */
static void compare_moment(player *state, const char *vertices_do)
{
    mr_comparison *self = state->comparison;
    const size_t *counts = self->result->counts;
    const marrow_pose *const poses[2] = {state->poses[0], state->poses[1]};
    int bone = 0;
    while (bone < self->models[0]->bone_count &&
           (self->bone_partners[0][bone] == MR_NONE || !mr_misplacement(self, bone)))
        bone++;
    if (bone < self->models[0]->bone_count) {
        mr_note_change(self->result, MR_IN_CLIPS, "bone \"%s\" %s",
                       self->models[0]->bones[bone].name, mr_misplacement(self, bone));
        return;
    }
    if (vertices_do && !counts[MR_IN_GEOMETRY])
        compare_vertices(state, vertices_do);
    mr_compare_played_materials(self, poses, state->changed);
    if (!counts[MR_IN_LIGHTS]) {
        mr_compare_lamps(self, poses);
        mr_compare_fogs(self, poses);
        if (self->models[0]->light_set_count && self->models[1]->light_set_count &&
            (self->models[0]->light_count || self->models[1]->light_count))
            mr_compare_light_sets(self, poses);
    }
    if (!counts[MR_IN_CAMERAS])
        mr_compare_cameras(self, poses);
}

static void compare_playing(player *state, const int clips[2])
{
    mr_comparison *self = state->comparison;
    marrow_difference *result = self->result;
    const mr_clip *clip = &self->models[0]->clips[clips[0]];
    const size_t before = result->counts[MR_IN_CLIPS];
    for (int side = 0; side < 2; side++)
        memset(state->changed[side], 0, (size_t)self->models[side]->material_count * sizeof(bool));
    go_to(state, (const int[]){MR_NONE, MR_NONE}, 0);
    /* Skinning is dear, so the vertices are compared at a few moments, as meshes come and go,
     * and where the weights of morph targets part. */
    for (int sample = 0, showings = 0, morphings = 0;
         sample <= BONE_SAMPLES && result->counts[MR_IN_CLIPS] == before &&
         mr_arena_state(self->arena) == MR_MEMORY_FINE;
         sample++) {
        /* Off the round times, where a step may fall on either side. */
        double seconds = clip->seconds * fmin((sample + 0.382) / BONE_SAMPLES, 1);
        bool shows_others = go_to(state, clips, seconds) && showings++ < MOST_SHOWINGS;
        bool moves = sample % BONE_SAMPLES_FOR_A_SKIN == BONE_SAMPLES_FOR_A_SKIN / 2 ||
                     (weights_differ(state) && morphings++ < MOST_MORPHINGS);
        char moment[400];
        snprintf(moment, sizeof moment, "in \"%.300s\" at %s s, ", clip->name,
                 mr_format_rounded(seconds).text);
        result->moment = moment;
        compare_moment(state, shows_others ? "other vertices are shown"
                              : moves      ? "the vertices move otherwise"
                                           : NULL);
        result->moment = NULL;
    }
    bool is_played_out = result->counts[MR_IN_CLIPS] == before;
    for (int at = 0; is_played_out && at < self->models[0]->material_count; at++)
        if (self->materials_agree[at] &&
            state->changed[0][at] != state->changed[1][self->material_partners[0][at]])
            mr_note_change(result, MR_IN_CLIPS, "\"%s\" changes material \"%s\" only in the %s",
                           clip->name, self->models[0]->materials[at].name,
                           mr_side_name(!state->changed[0][at]));
}

static double count_samples(const mr_comparison *self, const int *partners)
{
    enum { VERTICES_IN_A_SAMPLE = 10, SKINS = BONE_SAMPLES / BONE_SAMPLES_FOR_A_SKIN };
    double samples = 0, vertices = (double)self->clouds[0].count + self->clouds[1].count;
    for (int at = 0; at < self->models[0]->clip_count; at++)
        if (partners[at] != MR_NONE)
            samples +=
                SKINS * vertices / VERTICES_IN_A_SAMPLE +
                BONE_SAMPLES *
                    (mr_samples_in_a_pose(self->models[0], &self->models[0]->clips[at]) +
                     mr_samples_in_a_pose(self->models[1], &self->models[1]->clips[partners[at]]));
    return samples;
}

/* A scene's motion is its script's, which is compared one moment at a time. */
void mr_compare_clips(marrow_context *context, mr_comparison *self, bool plays)
{
    const marrow_model *const *models = self->models;
    player state = {self};
    for (int side = 0; side < 2; side++) {
        state.poses[side] = mr_pose_in(self->arena, models[side]);
        state.shown[side] = MR_NEW(self->arena, bool, models[side]->mesh_count);
        state.seen[side] = MR_NEW(self->arena, bool, models[side]->mesh_count);
        state.changed[side] = MR_NEW(self->arena, bool, models[side]->material_count);
    }
    int *partners[2];
    if (!mr_pair_names(self->arena, MR_NAMES(models[0]->clips, models[0]->clip_count),
                       MR_NAMES(models[1]->clips, models[1]->clip_count), partners) ||
        !mr_allow_samples(context, models[0], count_samples(self, partners[0]),
                          MR_MOST_SAMPLES_PLAYED))
        return;
    for (int side = 0; side < 2; side++)
        for (int at = 0; at < models[side]->clip_count; at++)
            if (partners[side][at] == MR_NONE && (plays || models[side]->clips[at].seconds > 0))
                mr_note_change(self->result, MR_IN_CLIPS, "\"%s\" is only in the %s",
                               models[side]->clips[at].name, mr_side_name(side));
    for (int at = 0; at < models[0]->clip_count; at++) {
        const mr_clip *clip = &models[0]->clips[at],
                      *other =
                          partners[0][at] == MR_NONE ? NULL : &models[1]->clips[partners[0][at]];
        if (other && fabsf(clip->seconds - other->seconds) > 1e-3F)
            mr_note_change(self->result, MR_IN_CLIPS, "\"%s\" lasts %s and %s s", clip->name,
                           mr_format_rounded(clip->seconds).text,
                           mr_format_rounded(other->seconds).text);
        else if (other && plays)
            compare_playing(&state, (const int[]){at, partners[0][at]});
    }
}
