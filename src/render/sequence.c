#include "render/sequence.h"

#include "anim/loops.h"
#include "pose/file_camera.h"
#include "pose/skin.h"
#include "render/debug_view.h"
#include "render/outskirts.h"

enum {
    MOST_FRAMES = 10000000,
    FRAMES_MEASURED = 240,
    FRAMES_WORTH_SIFTING = 6,
    SECONDS_A_SPIN = 10
};

static mat3s turn_at(const marrow_sequence *sequence, int frame)
{
    int frames = MR_MAX(sequence->turntable_frames, 1);
    return mr_rotation_from_euler(0, -360.0 * (frame % frames) / frames * MR_RADIANS_PER_DEGREE, 0);
}

static vec3s about(vec3s pivot, mat3s turn, vec3s point)
{
    return glms_vec3_add(pivot, glms_mat3_mulv(turn, glms_vec3_sub(point, pivot)));
}

static bool play(marrow_context *context, const marrow_sequence *sequence, int frame)
{
    marrow_pose *pose = sequence->pose;
    double seconds = sequence->start + frame / sequence->frames_a_second;
    const mr_clip *clip = sequence->loop ? sequence->loop : &pose->model->clips[pose->clip];
    /* The console's own clips say for themselves whether they loop. */
    if (sequence->spins && !clip->counts_frames && clip->seconds > 0)
        seconds = fmax(fmod(seconds + MR_SAME_MOMENT, clip->seconds) - MR_SAME_MOMENT, 0);
    if (!sequence->loop)
        return mr_seek(context, pose, pose->clip, seconds);
    mr_pose_by(pose, clip, seconds);
    return mr_finish(context, pose->arena, pose->source->path) == MARROW_OK;
}

/* Poses the model for a frame, and finds that frame's camera, which a scene may move. The caller
 * ends the pose's spin. */
static bool seek(marrow_context *context, marrow_sequence *sequence, int frame, mr_viewer *viewer)
{
    if (sequence->animates && !play(context, sequence, frame))
        return false;
    marrow_view view;
    sequence->pose->spin = 0;
    if (!mr_resolve_view(context, &sequence->view, sequence->pose, &view))
        return false;
    if (sequence->spins)
        sequence->pose->spin = -360 * MR_RADIANS_PER_DEGREE *
                               fmod(frame / sequence->frames_a_second / SECONDS_A_SPIN, 1);
    vec3s pivot = sequence->pivot;
    *viewer = sequence->viewer;
    if (view.exact)
        mr_orient_viewer(&view, viewer);
    if (view.names_camera)
        viewer->focus = sequence->viewer.focus;
    else if (view.exact)
        pivot = mr_vec3((float)view.target[0], 0, (float)view.target[2]);
    mat3s turn = turn_at(sequence, frame);
    if (sequence->turntable_frames)
        *viewer = (mr_viewer){about(pivot, turn, viewer->eye), glms_mat3_mulv(turn, viewer->right),
                              glms_mat3_mulv(turn, viewer->up), glms_mat3_mulv(turn, viewer->back),
                              viewer->focus};
    return true;
}

typedef enum { FIND_BOUNDS, FIND_FRAMING, FIND_GROUND } survey_goal;

/* Only what the goal asks for is true, and the lowest point if it needs the ground. */
typedef struct {
    mr_box bounds;
    mr_framing framing;
    vec3s pivot;
    survey_goal goal;
    bool needs_ground, has_met_billboards;
    mat3s turn_back;
    mr_outskirts *outskirts;
} survey;

static void survey_point(void *user, vec3s point)
{
    survey *state = user;
    mr_box_add(&state->bounds, point);
    mr_enclose(&state->framing, about(state->pivot, state->turn_back, point));
}

static void frame_point(void *user, vec3s point)
{
    mr_enclose(&((survey *)user)->framing, point);
}

/* `side` is 0 toward the negative and 1 toward the positive. */
static mr_fence side_of_bounds(const survey *state, int axis, int side)
{
    mr_fence fence = {.limit = side ? state->bounds.max.raw[axis] : -state->bounds.min.raw[axis]};
    fence.outward.raw[axis] = side ? 1 : -1;
    return fence;
}

static mr_fence side_of_framing(const survey *state, int axis, int side)
{
    const vec3s outward = mr_framing_outward(&state->framing, axis, side),
                turned = glms_mat3_mulv(glms_mat3_transpose(state->turn_back), outward);
    return (mr_fence){turned, state->framing.reach[axis][side] +
                                  glms_vec3_dot(glms_vec3_sub(turned, outward), state->pivot)};
}

/* A vertex within all that earlier frames have reached changes nothing. */
static int sift(void *user, const mr_posed_set *posed, const uint32_t **vertices)
{
    const survey *state = user;
    mr_fence fences[MR_MOST_FENCES];
    int count = 0;
    for (; state->goal != FIND_GROUND && count < 6; count++)
        fences[count] = (state->goal == FIND_BOUNDS ? side_of_bounds
                                                    : side_of_framing)(state, count / 2, count % 2);
    if (state->needs_ground)
        fences[count++] = side_of_bounds(state, 1, 0);
    return mr_find_outskirts(state->outskirts, posed, fences, count, glms_vec3_norm(state->pivot),
                             vertices);
}

static bool needs_ground(const marrow_sequence *sequence)
{
    return sequence->view.casts_shadow && sequence->animates;
}

/* Sees every frame from where the first frame's camera would, so one framing holds them all. */
static survey survey_frames(marrow_context *context, marrow_sequence *sequence,
                            mr_outskirts *outskirts, survey_goal goal)
{
    survey state = {mr_empty_box(),         mr_begin_framing(&sequence->first, &sequence->viewer),
                    sequence->pivot,        goal,
                    needs_ground(sequence), .outskirts = outskirts};
    int count = MR_MIN(sequence->length, FRAMES_MEASURED);
    for (int at = 0; at < count && mr_arena_state(sequence->arena) == MR_MEMORY_FINE; at++) {
        int frame = (int)((int64_t)at * (sequence->length - 1) / MR_MAX(count - 1, 1));
        mr_viewer viewer;
        if (context->status != MARROW_OK || !seek(context, sequence, frame, &viewer) ||
            !MR_RESERVE(sequence->arena, sequence->placed, sequence->pose->model->bone_count))
            break;
        state.turn_back = glms_mat3_transpose(turn_at(sequence, frame));
        state.has_met_billboards |= mr_framing_passes(sequence->pose->model) > 1;
        mr_place_bones(sequence->pose, &viewer, sequence->placed);
        bool needs_bounds = sequence->turntable_frames > 0 || sequence->view.casts_shadow;
        mr_visit_shown_points(sequence->arena, &sequence->view, sequence->pose, sequence->placed,
                              count >= FRAMES_WORTH_SIFTING ? sift : NULL,
                              needs_bounds ? survey_point : frame_point, &state);
    }
    sequence->pose->spin = 0;
    return state;
}

/* Under the lowest of all frames, so that a model can leap from it. */
static void place_ground(marrow_sequence *sequence, const mr_box *bounds)
{
    sequence->view.has_ground = !mr_box_is_empty(bounds);
    sequence->view.ground = bounds->min.y;
}

/* Returns whether it has found the ground on the way, which billboards prevent by turning. */
static bool place_camera(marrow_context *context, marrow_sequence *sequence,
                         mr_outskirts *outskirts)
{
    mr_orient_viewer(&sequence->first, &sequence->viewer);
    if (sequence->first.names_camera &&
        MR_RESERVE(sequence->arena, sequence->placed, sequence->pose->model->bone_count))
        mr_focus_on_model(sequence->arena, sequence->pose, sequence->placed, &sequence->viewer,
                          &sequence->pivot);
    if (sequence->first.exact)
        return false;
    sequence->viewer.eye = glms_vec3_scale(sequence->viewer.back, MR_AFAR);
    if (sequence->turntable_frames) {
        mr_box bounds = survey_frames(context, sequence, outskirts, FIND_BOUNDS).bounds;
        if (!mr_box_is_empty(&bounds))
            sequence->pivot = glms_vec3_center(bounds.min, bounds.max);
    }
    survey state = {0};
    for (int passes = mr_framing_passes(sequence->pose->model); passes > 0; passes--) {
        state = survey_frames(context, sequence, outskirts, FIND_FRAMING);
        sequence->viewer = mr_framed_viewer(&state.framing);
    }
    if (state.needs_ground)
        place_ground(sequence, &state.bounds);
    return !state.has_met_billboards;
}

static void set_stage(marrow_context *context, marrow_sequence *sequence)
{
    mr_outskirts outskirts = {sequence->arena};
    if (!place_camera(context, sequence, &outskirts) && needs_ground(sequence)) {
        const mr_box bounds = survey_frames(context, sequence, &outskirts, FIND_GROUND).bounds;
        place_ground(sequence, &bounds);
    }
    mr_free_outskirts(&outskirts);
}

static int count_frames(marrow_context *context, const marrow_sequence *plan)
{
    double frames = plan->spins ? fmax(round(SECONDS_A_SPIN * plan->frames_a_second), 1)
                                : plan->turntable_frames;
    if (plan->animates &&
        frames == 0) /* the hair keeps a length of 1.0000001 s from adding a frame */
        frames = ceil((plan->pose->model->clips[plan->pose->clip].seconds - plan->start) *
                          plan->frames_a_second -
                      1e-3);
    if (!(plan->frames_a_second >= 0.01 && plan->frames_a_second <= 1000))
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "the frame rate is out of range; give from 0.01 to 1000 frames a second");
    else if (plan->turntable_frames < 0 || frames > MOST_FRAMES)
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "frame-limit",
                "%.0f frames is outside the limit of 10,000,000; ask for fewer", frames);
    return context->status == MARROW_OK ? (int)fmax(frames, 1) : 0;
}

/* A pose at rest gets all the clips that a banner would play together. */
static void choose_loop(marrow_context *context, marrow_sequence *plan, bool is_chosen)
{
    const marrow_model *model = plan->pose->source;
    int count = is_chosen ? 1 : model->clip_count;
    mr_clip *clips =
        mr_copy(plan->arena, &model->clips[plan->pose->clip], (size_t)count, sizeof *clips);
    if (!clips)
        return;
    bool together = mr_can_play_together(plan->arena, clips, count);
    if (!together && count > 1)
        mr_note(context, mr_model_place(model), "one-clip",
                "the clips cannot play together, so only \"%s\" does; choose the clip to see",
                clips->name);
    count = together ? count : 1;
    mr_time_loops(plan->arena, clips, count, true);
    if (count > 1)
        mr_join_loops(plan->arena, clips, count);
    plan->loop = clips;
}

static marrow_status begin(marrow_context *context, marrow_sequence plan,
                           marrow_sequence **sequence)
{
    marrow_pose *pose = plan.pose;
    mr_begin(context);
    *sequence = NULL;
    plan.animates &= pose->model->clip_count > 0;
    bool is_chosen = pose->clip != MR_NONE;
    if (plan.animates && !is_chosen)
        mr_seek(context, pose, 0, 0);
    plan.start = pose->seconds;
    plan.length =
        mr_resolve_view(context, &plan.view, pose, &plan.first) ? count_frames(context, &plan) : 0;
    marrow_view_set_size(&plan.view, plan.first.width, plan.first.height);
    if (plan.length == 0)
        return context->status;

    plan.arena = mr_arena_new(context->memory_limit);
    if (plan.arena && plan.spins && plan.animates && !pose->player)
        choose_loop(context, &plan, is_chosen);
    if (plan.arena) {
        set_stage(context, &plan);
        *sequence = mr_copy(plan.arena, &plan, 1, sizeof plan);
    }
    if (mr_finish(context, plan.arena, pose->model->path) != MARROW_OK) {
        mr_arena_free(plan.arena);
        *sequence = NULL;
    }
    return context->status;
}

marrow_status marrow_sequence_new(marrow_context *context, marrow_pose *pose,
                                  const marrow_view *view, double frames_a_second, bool animates,
                                  int turntable_frames, marrow_sequence **sequence)
{
    return begin(context,
                 (marrow_sequence){NULL, pose, *view, frames_a_second, .animates = animates,
                                   .turntable_frames = turntable_frames},
                 sequence);
}

marrow_status marrow_sequence_new_spin(marrow_context *context, marrow_pose *pose,
                                       const marrow_view *view, double frames_a_second,
                                       marrow_sequence **sequence)
{
    return begin(
        context,
        (marrow_sequence){NULL, pose, *view, frames_a_second, .animates = true, .spins = true},
        sequence);
}

void marrow_sequence_free(marrow_sequence *sequence)
{
    if (sequence)
        mr_arena_free(sequence->arena);
}

int marrow_sequence_length(const marrow_sequence *sequence)
{
    return sequence->length;
}

/* A scene's meshes and bones may be yet to come, so their lack is told at its last frame. */
static void warn_of_what_never_came(marrow_context *context, marrow_sequence *sequence, int frame)
{
    const marrow_model *model = sequence->pose->model;
    const marrow_view *view = &sequence->view;
    sequence->has_had_mesh |= model->mesh_count || mr_shows_skeleton(view, sequence->pose);
    sequence->has_had_bone |=
        view->shading != MARROW_SHADING_WEIGHTS || mr_weighed_bone(model, view) != MR_NONE;
    if (frame != sequence->length - 1)
        return;
    if (!sequence->has_had_mesh)
        mr_warn(context, mr_model_place(model), "empty-picture",
                "every frame is empty; put something in the world, as with world:add(model)");
    if (!sequence->has_had_bone)
        mr_warn(
            context, mr_model_place(model), "no-such-bone",
            "no frame has a bone \"%s\" to show the weights of; the model's tree lists the bones",
            view->bone);
    sequence->has_had_mesh = sequence->has_had_bone = true;
}

const marrow_image *mr_render_frame(marrow_context *context, marrow_sequence *sequence,
                                    marrow_renderer *renderer, int frame)
{
    mr_viewer viewer;
    bool may_fill_later = sequence->animates && sequence->pose->player;
    if (!seek(context, sequence, frame, &viewer))
        return NULL;
    if (may_fill_later)
        warn_of_what_never_came(context, sequence, frame);
    const marrow_image *picture =
        mr_render(context, renderer, sequence->pose, &sequence->view, &viewer, may_fill_later);
    sequence->pose->spin = 0;
    return picture;
}

bool mr_check_frames(marrow_context *context, int first, int last)
{
    if (first < 0 || last < first || last >= MOST_FRAMES)
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "frame-limit",
                "frames %d to %d do not exist; they count upward from 0, to 9,999,999 at most",
                first, last);
    return context->status == MARROW_OK;
}

marrow_status marrow_sequence_render(marrow_context *context, marrow_sequence *sequence,
                                     marrow_renderer *renderer, int frame,
                                     const marrow_image **picture)
{
    mr_begin(context);
    *picture = mr_check_frames(context, frame, frame)
                   ? mr_render_frame(context, sequence, renderer, frame)
                   : NULL;
    return context->status;
}
