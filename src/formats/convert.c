/* Finds the writer for a path, readies the model for it, and commits its files together. */
#include "anim/clips.h"
#include "base/path.h"
#include "base/text.h"
#include "convert/banner.h"
#include "edit/freeze.h"
#include "formats/cgfx/cgfx.h"
#include "formats/cmdl/cmdl.h"
#include "formats/dae/dae.h"
#include "formats/gltf/gltf.h"
#include "formats/obj/obj.h"
#include "formats/pictures.h"
#include "formats/settings.h"
#include "pose/player.h"
#include "pose/view.h"

typedef struct {
    const char *extension;
    void (*write)(mr_export *job);
    bool for_console, needs_a_model, holds_clips, is_posed;
    bool is_cgfx; /* which alone holds lights and cube textures */
    bool takes_model_as_it_is, is_folder;
} writer;

static const writer writers[] = {
    {".cmdl", mr_cmdl_save, true, true},
    {".cmat", mr_cmdl_save, true},
    {".ctex", mr_ctex_save, true},
    {".cgfx", mr_cgfx_save, true, false, true, .is_cgfx = true},
    {".bcmdl", mr_cgfx_save, true, true, true, .is_cgfx = true},
    {".bcres", mr_cgfx_save, true, false, true, .is_cgfx = true},
    {".bctex", mr_cgfx_save, true, false, true, .is_cgfx = true},
    {".glb", mr_glb_write, false, true, true},
    {".gltf", mr_gltf_write, false, true, true},
    {".dae", mr_dae_write, false, true, true},
    {".obj", mr_obj_write, false, true, .is_posed = true},
    {".png", mr_png_save},
    {".jpg", mr_jpeg_save},
    {".jpeg", mr_jpeg_save},
};

/* These are chosen by more than an extension. */
static const writer folder_writer = {"", mr_png_folder_save, .takes_model_as_it_is = true,
                                     .is_folder = true};
static const writer patch_writer = {"", mr_cgfx_save_patched, .takes_model_as_it_is = true};
static const writer banner_writer = {"", mr_cgfx_save_banner, true, false, true, .is_cgfx = true};

static bool is_banner(const marrow_conversion *conversion)
{
    return conversion->profile == MARROW_PROFILE_BANNER;
}

static bool names_packed_banner(const char *path)
{
    const char *extension = mr_path_extension(path);
    return mr_same_ignoring_case(extension, ".bnr") || mr_same_ignoring_case(extension, ".bin") ||
           mr_same_ignoring_case(extension, ".cbmd");
}

static const writer *choose_writer(marrow_context *context, const marrow_model *model,
                                   const char *path)
{
    if (mr_ends_with(path, "/"))
        return &folder_writer;
    for (const writer *at = writers; at < writers + MR_COUNT(writers); at++) {
        if (!mr_same_ignoring_case(mr_path_extension(path), at->extension))
            continue;
        if (at->needs_a_model && model->submodel_count == 0)
            mr_error(context, mr_model_place(model), "no-model",
                     "the file holds no model to write as %s; a texture converts to .png or .ctex, "
                     "and materials to .cmat",
                     at->extension);
        return at;
    }
    mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
            "no format is written with that extension; %s",
            names_packed_banner(path)
                ? "for a banner, write a .cgfx with --profile banner, and hand that to bannertool"
                : "choose .cmdl, .cgfx, .glb, .gltf, .dae or .obj, or .cmat, .ctex, .png or .jpg");
    return NULL;
}

static void report_staging(const mr_export *job, const writer *chosen)
{
    const marrow_model *model = job->model;
    bool wide_lines = false;
    for (int at = 0; at < model->material_count; at++)
        wide_lines |= model->materials[at].line_width > 0;
    bool has_staging = model->light_set_count || model->camera_count || model->fog_count;
    if ((has_staging && !chosen->is_cgfx) || (model->view && model->view->given))
        mr_note(job->context, mr_model_place(model), "dropped-staging",
                "the camera%s%s and background are left out", chosen->is_cgfx ? "" : ", lights",
                model->fog_count ? ", fog" : "");
    for (int at = 0; wide_lines && at < model->shape_count; at++) {
        if (model->shapes[at].set_count && mr_corners_in(model->shapes[at].sets) < 3) {
            mr_note(job->context, mr_model_place(model), "dropped-line-width",
                    "lines and points lose their width; --profile console makes thin bars of them");
            return;
        }
    }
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

static void ready_banner(mr_export *job, const marrow_conversion *conversion)
{
    marrow_model *model = job->model;
    if (model->submodel_count == 0 && model->texture_count == 1)
        mr_make_flat_banner(job->context, model);
    if (mr_export_is_sound(job))
        mr_ready_banner(job->context, model);
    if (mr_export_is_sound(job) && conversion->turn != 0)
        mr_turn_banner(model, conversion->turn);
    if (mr_export_is_sound(job) && conversion->frames)
        mr_frame_banner(job->context, model);
    if (mr_export_is_sound(job) && mr_banner_reach(job->arena, model) > 1)
        mr_warn(job->context, mr_model_place(model), "outside-view",
                "the model leaves the HOME menu's view; --fit scales and centres it");
}

static void ready_model(mr_export *job, const marrow_pose *pose,
                        const marrow_conversion *conversion, const writer *chosen)
{
    marrow_model *model = job->model;
    bool freezes = conversion->motion == MARROW_FREEZE_POSE || chosen->is_posed || pose->player;
    if (pose->player && model->clips->seconds > 0 && conversion->motion != MARROW_FREEZE_POSE &&
        !chosen->is_posed)
        mr_note(job->context, mr_model_place(model), "one-moment",
                "this format holds one moment of the scene; choose it with --time, or write a .glb "
                "or .cgfx for the motion");
    else if (freezes && model->clip_count && is_banner(conversion) && !pose->player)
        mr_warn(job->context, mr_model_place(model), "frozen-pose",
                "the pose is the new rest pose, so the banner will not move; leave out --time and "
                "--bend, and turn it with --turn");
    else if (freezes && model->clip_count && !chosen->is_posed && !pose->player)
        mr_note(job->context, mr_model_place(model), "frozen-pose",
                "the pose is the new rest and bind pose, so the clips are left out");
    if (!freezes && conversion->motion == MARROW_KEEP_ONE_CLIP && pose->clip != MR_NONE) {
        model->clips[0] = model->clips[pose->clip];
        model->clip_count = 1;
    }
    if (!freezes && chosen->holds_clips && !chosen->for_console)
        mr_ready_clips_for_exchange(job->context, model);
    mr_apply_pose(model, pose, freezes);
    if (is_banner(conversion) && mr_export_is_sound(job))
        ready_banner(job, conversion);
    if (job->is_scene && mr_export_is_sound(job))
        mr_bake_projections(job->context, model);
    if (!chosen->for_console && conversion->profile == MARROW_PROFILE_FORMAT) {
        if (job->fit.optimize || job->fit.quantize || job->fit.texture_format != MR_NONE)
            mr_warn(job->context, (mr_place){job->path}, "ignored-setting",
                    "optimizing, quantizing and texture formats belong to fitting, which this "
                    "format does not need; add --profile console");
        return;
    }
    if (mr_export_is_sound(job))
        mr_fit_shapes(job->context, model, &job->fit);
    if (mr_export_is_sound(job) && !is_banner(conversion))
        mr_fit_textures(job->context, model, &job->fit);
}

static marrow_status convert(mr_export job, const marrow_pose *pose,
                             const marrow_conversion *conversion, const writer *chosen)
{
    marrow_context *context = job.context;
    job.original = pose->model;
    job.model = mr_model_clone(context, pose->model);
    if (!job.model)
        return mr_finish(context, NULL, pose->model->path);
    job.arena = job.model->arena;
    job.file_names = (mr_namer){job.arena, true};
    job.stream = chosen->is_folder ? NULL : mr_open_output(&job, job.path);
    if (mr_export_is_sound(&job) && !chosen->takes_model_as_it_is)
        ready_model(&job, pose, conversion, chosen);
    if (mr_export_is_sound(&job) && !chosen->takes_model_as_it_is)
        report_staging(&job, chosen);
    if (mr_export_is_sound(&job))
        chosen->write(&job);
    if (mr_export_is_sound(&job) && !chosen->takes_model_as_it_is && !chosen->is_cgfx)
        report_lost_faces(&job);
    mr_commit_outputs(&job);
    marrow_status status = mr_finish(context, job.arena, pose->model->path);
    marrow_model_free(job.model);
    return status;
}

static marrow_status convert_recording(mr_export job, const marrow_pose *pose,
                                       const marrow_conversion *conversion, const writer *chosen)
{
    marrow_model *recording = pose->source->script->calls->record(job.context, pose);
    if (!recording)
        return job.context->status;
    marrow_pose *rest = mr_pose_in(recording->arena, recording);
    for (int at = 0; rest && at < pose->edit_count; at++)
        mr_make_edit(rest, &pose->edits[at]);
    if (mr_finish(job.context, recording->arena, recording->path) == MARROW_OK && rest)
        convert(job, rest, conversion, chosen);
    marrow_model_free(recording);
    return job.context->status;
}

static bool can_patch(const marrow_pose *pose, const marrow_conversion *conversion)
{
    const marrow_model *model = pose->source;
    return model->binary.size && model->has_patches && !model->outgrew_binary &&
           pose->edit_count == 0 && conversion->motion == MARROW_KEEP_ALL_CLIPS &&
           !conversion->fit.optimize && !conversion->fit.quantize &&
           conversion->fit.max_bones == mr_default_conversion.fit.max_bones;
}

marrow_status marrow_convert(marrow_context *context, const marrow_pose *pose,
                             const marrow_conversion *conversion, const char *path)
{
    mr_begin(context);
    conversion = conversion ? conversion : &mr_default_conversion;
    const writer *chosen = choose_writer(context, pose->model, path);
    mr_export job = {context, .fit = mr_check_settings(context, conversion), .path = path,
                     .is_scene = pose->player != NULL, conversion->names_after_output};
    if (is_banner(conversion) && chosen && chosen->write != mr_cgfx_save)
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "a banner is a CGFX file; name it banner.cgfx");
    if (!chosen || context->status != MARROW_OK)
        return context->status;
    if (chosen->write == mr_cgfx_save)
        chosen = is_banner(conversion)         ? &banner_writer
                 : can_patch(pose, conversion) ? &patch_writer
                                               : chosen;
    bool records = pose->player && pose->model->clips->seconds > 0 && chosen->holds_clips &&
                   conversion->motion != MARROW_FREEZE_POSE;
    return (records ? convert_recording : convert)(job, pose, conversion, chosen);
}
