#include "convert/ready.h"

#include "anim/clips.h"
#include "convert/banner.h"
#include "convert/staging.h"
#include "edit/freeze.h"
#include "model/borrowed.h"
#include "model/staging.h"
#include "pose/player.h"
#include "pose/view.h"

static void report_staging(const mr_export *job, unsigned traits)
{
    const marrow_model *model = job->model;
    bool holds_staging = traits & MR_HOLDS_STAGING;
    bool wide_lines = false;
    for (int at = 0; at < model->material_count; at++)
        wide_lines |= model->materials[at].line_width > 0;
    bool has_staging =
        model->light_set_count || model->light_count || model->camera_count || model->fog_count;
    if (!(traits & MR_HOLDS_LAMPS) &&
        ((has_staging && !holds_staging) || (model->view && model->view->given)))
        mr_note(job->context, mr_model_place(model), "dropped-staging",
                "the camera%s%s and background are left out", holds_staging ? "" : ", lights",
                model->fog_count ? ", fog" : "");
    for (int at = 0; wide_lines && at < model->shape_count; at++) {
        if (model->shapes[at].set_count && mr_corners_in(model->shapes[at].sets) < 3) {
            mr_note(
                job->context, mr_model_place(model), "dropped-line-width",
                "lines and points lose their width; the console's profile makes thin bars of them");
            return;
        }
    }
}

/* Fog that no material takes is only noted, with the rest of the staging. */
static void report_fog_in_use(const mr_export *job)
{
    const marrow_model *model = job->model;
    for (int at = 0; at < model->material_count; at++) {
        const mr_fog *fog = mr_fog_of(model, &model->materials[at]);
        if (fog) {
            mr_warn(job->context, mr_model_place(model), "dropped-fog",
                    "the model is drawn in fog \"%s\", which this format cannot hold; only a .bch "
                    "keeps fog",
                    fog->name);
            return;
        }
    }
}

/* For a format that has no place for a modelling program's. */
static void drop_lamps_and_cameras(const mr_export *job)
{
    marrow_model *model = job->model;
    int cameras = model->camera_count && model->cameras->bone != MR_NONE ? model->camera_count : 0;
    if (cameras && !model->lamp_count)
        mr_note(job->context, mr_model_place(model), "dropped-staging",
                "the file's %d camera%s left out, but %s kept", cameras,
                cameras == 1 ? " is" : "s are", cameras == 1 ? "its node is" : "their nodes are");
    else if (model->lamp_count)
        mr_note(job->context, mr_model_place(model), "dropped-staging",
                "the file's %d camera%s and %d light%s are left out, but their nodes are kept",
                cameras, mr_plural((size_t)cameras), model->lamp_count,
                mr_plural((size_t)model->lamp_count));
    model->camera_count -= cameras;
    model->lamp_count = 0;
}

/* Returns whether the model now has lights that were placed around it by its author. */
static bool ready_lights(const mr_export *job, const mr_order *order)
{
    marrow_model *model = job->model;
    const unsigned traits = order->format->traits;
    if (traits & MR_HOLDS_LAMPS) {
        mr_choose_lamps(job->context, model, order->pose);
        return false;
    }
    const bool holds_lights = traits & MR_HOLDS_STAGING && mr_export_is_sound(job),
               has_lamps = holds_lights && mr_light_by_lamps(job, order->pose),
               is_staged = holds_lights && order->is_scene && model->light_set_count;
    if (has_lamps)
        model->lamp_count = 0;
    if (is_staged)
        mr_carry_ambient_light(model->light_sets);
    drop_lamps_and_cameras(job);
    return has_lamps || is_staged;
}

static void report_lost_faces(const mr_export *job)
{
    const marrow_model *model = job->model;
    for (int at = 0; at < model->texture_count; at++)
        if (model->textures[at].is_cube)
            mr_warn(job->context, mr_model_place(model), "dropped-faces",
                    "texture \"%s\" is a cube, and this format gets at most its first face; a "
                    ".cgfx holds all six",
                    model->textures[at].name);
}

static void ready_clips(mr_export *job, const mr_order *order)
{
    const mr_file_format *format = order->format;
    /* Fitting restates the maps' placements, which a clip could then not change one by one. */
    unsigned kept = order->asked->profile == MARROW_PROFILE_FORMAT
                        ? MR_POINTED_AT
                        : MR_POINTED_AT & ~(MR_MAP_MOTION | MR_UV_MOTION);
    if (!(format->traits & MR_HOLDS_EVERY_TRACK))
        mr_drop_staging_clips(job->context, job->model, format->traits & MR_HOLDS_LAMPS);
    if (format->traits & MR_FOR_EXCHANGE)
        mr_ready_clips_for_exchange(job->context, job->model,
                                    format->traits & MR_HOLDS_LAMPS ? kept : 0);
    else if (format->traits & MR_HOLDS_EVERY_TRACK || mr_split_matrices(job->context, job->model))
        mr_animate_console_materials(job->context, job->model);
}

static void ready_motion(mr_export *job, const mr_order *order)
{
    marrow_model *model = job->model;
    const marrow_pose *pose = order->pose;
    marrow_motion motion = order->asked->motion;
    bool is_posed = order->format->traits & MR_IS_POSED,
         freezes = motion == MARROW_FREEZE_POSE || is_posed || pose->player;
    if (pose->player && model->clips->seconds > 0 && motion != MARROW_FREEZE_POSE && !is_posed)
        mr_note(job->context, mr_model_place(model), "one-moment",
                "this format holds one moment of the scene; choose its time, or write a .glb "
                "or .cgfx for the motion");
    else if (freezes && model->clip_count && mr_is_banner(order) && !pose->player)
        mr_warn(job->context, mr_model_place(model), "frozen-pose",
                "the pose is the new rest pose, so the banner will not move; leave it unposed, and "
                "give the banner a turn instead");
    else if (freezes && model->clip_count && !is_posed && !pose->player)
        mr_note(job->context, mr_model_place(model), "frozen-pose",
                "the pose is the new rest and bind pose, so the clips are left out");
    if (!freezes && motion == MARROW_KEEP_ONE_CLIP && pose->clip != MR_NONE) {
        model->clips[0] = model->clips[pose->clip];
        model->clip_count = 1;
    }
    if (order->format->traits & MR_FOR_EXCHANGE && !order->asked->bakes &&
        !(freezes && pose->clip != MR_NONE))
        mr_show_what_clips_reveal(job->context, model,
                                  !freezes && order->format->traits & MR_HOLDS_LAMPS);
    if (!(order->format->traits & MR_HOLDS_LAMPS))
        mr_hide_by_mesh_nodes(job->context, model);
    const mr_clip *switches = !freezes && order->format->traits & MR_HOLDS_LAMPS
                                  ? mr_take_mesh_switches(job->context, model)
                                  : NULL;
    if (!freezes)
        ready_clips(job, order);
    mr_return_mesh_switches(model, switches);
    if (order->asked->bakes && mr_export_is_sound(job))
        mr_bake_looks(job, pose, &order->fit, order->format->traits, !freezes);
    if (!mr_export_is_sound(job))
        return;
    mr_apply_pose(model, pose, freezes);
    if (mr_export_is_sound(job) && order->format->shown.holds & MARROW_HOLDS_MODELS)
        mr_make_skins_linear(job->context, model);
}

/* A banner's geometry must leave some room for all the rest. */
static void give_console_look(mr_export *job, const mr_order *order)
{
    if (mr_export_is_sound(job))
        mr_give_finishes(job, &order->fit);
    if (mr_export_is_sound(job) && order->format->shown.holds & MARROW_HOLDS_MODELS)
        mr_light_both_sides(job->context, job->model, &order->fit,
                            mr_is_banner(order) ? MR_BANNER_BYTES / 4 * 3 : 0);
}

static void fit_to_console(mr_export *job, const mr_order *order)
{
    const mr_fit_settings *fit = &order->fit;
    if (!(order->format->traits & MR_FOR_CONSOLE) &&
        order->asked->profile == MARROW_PROFILE_FORMAT) {
        if (mr_asks_for_fitting(fit))
            mr_warn(job->context, (mr_place){job->path}, "ignored-setting",
                    "optimizing, quantizing, rigid binding and texture formats belong to fitting, "
                    "which this format does not need; ask for the console's profile");
        return;
    }
    if (mr_export_is_sound(job))
        mr_fit_materials(job->context, job->model);
    mr_fit_settings limited = *fit;
    if (order->format->traits & MR_HAS_SHORT_BONE_TABLES)
        limited.max_bones = MR_MIN(fit->max_bones, MR_USUAL_BONES);
    if (mr_export_is_sound(job))
        mr_fit_shapes(job->context, job->model, &limited);
    if (mr_export_is_sound(job) && !mr_is_banner(order))
        mr_fit_textures(job->context, job->model, fit);
}

/* For a format that holds only clips, or only lookup tables. */
static void write_one_part(mr_export *job, const mr_order *order)
{
    const marrow_model *model = job->model;
    bool is_clips = order->format->shown.holds == MARROW_HOLDS_CLIPS;
    const char *part = is_clips ? "clips" : "lookup tables";
    if (is_clips)
        ready_motion(job, order);
    else
        give_console_look(job, order);
    if ((is_clips ? model->clip_count : model->table_set_count) == 0) {
        mr_fail(job->context, MARROW_BAD_ARGUMENT, mr_model_place(model), "wrong-output",
                "a %s holds only %s, and there are none to write; choose another format",
                job->extension, part);
        return;
    }
    if (model->shape_count || model->material_count || model->texture_count ||
        (is_clips ? model->table_set_count : model->clip_count))
        mr_note(job->context, mr_model_place(model), "part-only", "a %s holds only the %s",
                job->extension, part);
    if (is_clips && mr_export_is_sound(job))
        mr_move_to_bind_pose(job->context, job->model);
    if (mr_export_is_sound(job))
        order->format->write(job);
}

static void write_whole(mr_export *job, const mr_order *order)
{
    const mr_file_format *format = order->format;
    mr_exchange exchange;
    if (mr_is_banner(order) && !order->is_scene)
        mr_time_banner_clips(job->model, order->asked->motion);
    if (!(format->traits & MR_HOLDS_STAGING) && format->shown.holds & MARROW_HOLDS_MODELS)
        report_fog_in_use(job);
    ready_motion(job, order);
    if (!mr_export_is_sound(job) || (order->goes_back && !mr_leave_out_borrowed(job->model)))
        return;
    const bool has_own_lights = ready_lights(job, order);
    /* A scene's camera sees the model as it is before a banner is turned and framed. */
    if (order->is_scene && mr_export_is_sound(job))
        mr_bake_projections(job->context, job->model);
    if (mr_is_banner(order) && mr_export_is_sound(job))
        mr_make_banner(job, order->asked, has_own_lights);
    if (mr_is_banner(order) && has_own_lights && !order->is_scene && mr_export_is_sound(job))
        mr_warn_of_backlight(job->context, job->model);
    if (format->traits & MR_RESTS_AS_BOUND && mr_export_is_sound(job))
        mr_move_to_bind_pose(job->context, job->model);
    if (format->traits & MR_FOR_CONSOLE && format->shown.holds & MARROW_HOLDS_MATERIALS)
        give_console_look(job, order);
    fit_to_console(job, order);
    if (mr_export_is_sound(job))
        report_staging(job, format->traits);
    if (mr_export_is_sound(job) && format->traits & MR_FOR_EXCHANGE &&
        mr_prepare_exchange(job, format->traits, &exchange))
        job->exchange = &exchange;
    if (mr_export_is_sound(job) && format->codec->prepare)
        format->codec->prepare(job);
    if (mr_export_is_sound(job) && mr_is_banner(order))
        mr_finish_banner(job, format->codec, order->fit);
    if (mr_export_is_sound(job))
        format->write(job);
    if (mr_export_is_sound(job) && !(format->traits & MR_HOLDS_CUBES))
        report_lost_faces(job);
    if (mr_export_is_sound(job) && job->model->origin.unread)
        mr_note(job->context, mr_model_place(job->model), "dropped-unread",
                "parts of the source that no picture shows are left out: %s",
                job->model->origin.unread);
    job->exchange = NULL;
}

void mr_ready_and_write(mr_export *job, const mr_order *order)
{
    unsigned holds = order->format->shown.holds;
    (holds == MARROW_HOLDS_CLIPS || holds == MARROW_HOLDS_TABLES ? write_one_part
                                                                 : write_whole)(job, order);
}
