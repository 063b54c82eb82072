/* Takes a pose of a scene to any moment: on from where it is, or again from the start. */
#include <stdatomic.h>

#include "base/path.h"
#include "scene/forms.h"
#include "scene/run.h"
#include "scene/timeline.h"

/* In seconds, for a scene that sets no length. */
enum { LONGEST_GUESS = 60, GUESS_WITH_LOGIC = 5 };

int mr_step_at(double seconds)
{
    return (int)ceil(seconds * MARROW_STEPS_A_SECOND - 1e-4);
}

bool mr_take_step(mr_player *player, marrow_scene *scene)
{
    const mr_program_of_scene *program = &player->script->program;
    scene->is_replay = scene->step + 1 < player->steps_heard;
    (program->guarded_step ? program->guarded_step : mr_step)(scene);
    player->steps_heard = MR_MAX(player->steps_heard, scene->step + 1);
    return !scene->failed && mr_finish(scene->context, scene->arena, scene->path) == MARROW_OK;
}

marrow_scene *mr_start_run(marrow_context *context, mr_player *player)
{
    const mr_scene_script *script = player->script;
    marrow_scene *scene = mr_scene_new(context, script->model->path, &player->library);
    if (!scene) {
        mr_finish(context, NULL, script->model->path);
        return NULL;
    }
    marrow_scene_cue(scene, script->program.build, script->program.user);
    if (mr_take_step(player, scene))
        return scene;
    mr_arena_free(scene->arena);
    return NULL;
}

static void end_run(mr_player *player)
{
    marrow_model_free(player->layout.model);
    player->layout = (mr_layout){0};
    mr_arena_free(player->scene ? player->scene->arena : NULL);
    player->scene = NULL;
    player->generation = ++player->script->generations;
}

static void free_player(void *data)
{
    mr_player *player = data;
    if (player) {
        end_run(player);
        mr_arena_free(player->arena);
    }
}

static mr_player *new_player(marrow_context *context, mr_scene_script *script)
{
    mr_arena *arena = mr_arena_new(context->memory_limit);
    mr_player *player =
        arena ? mr_copy(arena, &(mr_player){arena, script, {arena, script->program.load}}, 1,
                        sizeof *player)
              : NULL;
    if (!player) {
        mr_finish(context, arena, script->model->path);
        mr_arena_free(arena);
    }
    return player;
}

static bool reach_step(marrow_context *context, mr_player *player, int step)
{
    if (!player->scene || player->scene->step > step) {
        end_run(player);
        player->scene = mr_start_run(context, player);
    }
    if (!player->scene)
        return false;
    player->scene->context = context;
    while (player->scene->step < step) {
        if (!mr_take_step(player, player->scene))
            return false;
        if (mr_sweep_forms(player->scene))
            player->generation = ++player->script->generations;
    }
    return mr_finish(context, player->scene->arena, player->scene->path) == MARROW_OK;
}

marrow_view mr_view_at(const marrow_scene *scene, double share, double scale)
{
    marrow_view view = scene->view, between = view;
    const marrow_view *before = &scene->view_before;
    for (int axis = 0; axis < 3; axis++) {
        between.eye[axis] += (1 - share) * (before->eye[axis] - view.eye[axis]);
        between.target[axis] += (1 - share) * (before->target[axis] - view.target[axis]);
    }
    if (view.exact && before->exact && !mr_view_fault(&between))
        view = between;
    for (int axis = 0; axis < 3; axis++) {
        view.eye[axis] *= scale;
        view.target[axis] *= scale;
    }
    view.ortho_height *= scale;
    return view;
}

mr_light_set mr_lights_at(const marrow_scene *scene, float scale)
{
    mr_light_set lights = scene->lights;
    for (int at = 0; at < lights.fragment_light_count; at++)
        lights.fragment_lights[at].position = lights.vertex_lights[at].position =
            glms_vec3_scale(lights.fragment_lights[at].position, scale);
    return lights;
}

void mr_stage_model(marrow_model *model, const mr_scene_script *script, const marrow_scene *scene,
                    float share)
{
    if (!MR_RESERVE(model->arena, model->clips, 1) ||
        !MR_RESERVE(model->arena, model->light_sets, 1) ||
        !MR_RESERVE(model->arena, model->view, 1))
        return;
    float scale = (float)script->base.scale;
    model->submodels->transform.scale = glms_vec3_broadcast(scale);
    model->clips[0] = script->model->clips[0];
    model->clip_count = 1;
    *model->view = mr_view_at(scene, share, script->base.scale);
    *model->light_sets = mr_lights_at(scene, scale);
    model->light_set_count = scene->has_lights;
}

static bool show(marrow_context *context, marrow_pose *pose, float share)
{
    mr_player *player = pose->player;
    mr_layout *layout = &player->layout;
    mr_troupe *troupe = player->scene->troupe;
    bool kept = layout->model && !troupe->reshaped && mr_move_layout(layout, share);
    if (!kept && !mr_lay_out(layout, player->scene, troupe->root, share))
        return false;
    marrow_model *model = layout->model;
    if (kept && troupe->repainted)
        mr_paint_layout(layout);
    mr_stage_model(model, player->script, player->scene, share);
    model->generation = player->generation;
    if (mr_finish(context, model->arena, model->path) != MARROW_OK)
        return false;
    /* A material that is hidden by name may have come or gone. */
    bool refits = !kept || (troupe->repainted && pose->edit_count);
    troupe->reshaped = troupe->repainted = false;
    if (refits && !mr_pose_onto(pose, model))
        return mr_finish(context, pose->arena, model->path) == MARROW_OK;
    memcpy(pose->locals, layout->locals, (size_t)model->bone_count * sizeof *pose->locals);
    for (int at = 0; at < model->weight_count; at++)
        pose->weights[at] = model->weights[at];
    mr_apply_bends(pose);
    return true;
}

static bool seek(marrow_context *context, marrow_pose *pose, double seconds)
{
    mr_player *player = pose->player;
    double time = MR_CLAMP(seconds * player->script->speed, 0, player->script->length);
    int step = mr_step_at(time);
    double short_by = step - time * MARROW_STEPS_A_SECOND;
    if (reach_step(context, player, step) &&
        show(context, pose, short_by < 1e-4 ? 1 : (float)(1 - short_by)))
        return true;
    end_run(player);
    mr_pose_onto(pose, pose->source);
    return false;
}

static bool attach(marrow_context *context, marrow_pose *pose)
{
    mr_scene_script *script = (mr_scene_script *)pose->source->script;
    mr_player *player = atomic_exchange(&script->spare, NULL);
    player = player ? player : new_player(context, script);
    pose->player = player && mr_on_free(pose->arena, free_player, player) ? player : NULL;
    return pose->player != NULL;
}

/* Plays it until nothing more is planned. */
static double guess_length(marrow_context *context, mr_player *player)
{
    marrow_scene *scene = player->scene;
    while (scene->timeline->event_count && scene->busy_until <= LONGEST_GUESS &&
           scene->now < LONGEST_GUESS)
        if (!reach_step(context, player, scene->step + 1))
            return 0;
    if (scene->busy_until > LONGEST_GUESS)
        mr_warn(context, (mr_place){scene->path}, "endless-scene",
                "the scene goes on past 60 seconds, and is cut there; set scene.length");
    return MR_CLAMP(scene->busy_until, scene->has_logic ? GUESS_WITH_LOGIC : 0, LONGEST_GUESS);
}

static void free_spare(void *script)
{
    free_player(((mr_scene_script *)script)->spare);
}

void mr_give_script(marrow_context *context, marrow_model *model, mr_program_of_scene program)
{
    static const mr_player_calls calls = {attach, seek, mr_record_scene, mr_chart_scene};
    mr_scene_script *script = MR_NEW(model->arena, mr_scene_script, 1);
    const char *name = mr_path_stem(model->arena, model->path);
    if (!script || !name || !mr_on_free(model->arena, free_spare, script) ||
        !mr_add_submodel(model, name) || !MR_APPEND(model->arena, model->clips, model->clip_count))
        return;
    script->base = (struct mr_script){&calls, 1};
    script->model = model;
    script->program = program;
    model->script = &script->base;
    mr_player *player = new_player(context, script);
    script->spare = player;
    if (!player || !reach_step(context, player, 0))
        return;
    script->speed = player->scene->speed;
    script->length =
        player->scene->length >= 0 ? player->scene->length : guess_length(context, player);
    model->clips[0] = (mr_clip){"scene", (float)(script->length / script->speed)};
}
