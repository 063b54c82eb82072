/* Finds the writer for a path, readies the model for it, and commits its files together. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "fit/banner.h"
#include "fit/members.h"
#include "formats/cgfx/cgfx.h"
#include "formats/cmdl/cmdl.h"
#include "formats/dae/dae.h"
#include "formats/gltf/gltf.h"
#include "formats/obj/obj.h"
#include "formats/pictures.h"
#include "image/picture.h"
#include "image/png.h"
#include "model/words.h"
#include "pose/player.h"
#include "pose/view.h"

enum { MOST_OPEN_FILES = 100 };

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

struct marrow_conversion {
    marrow_motion motion;
    marrow_profile profile;
    bool frames, names_after_output;
    double turn;
    mr_fit_settings fit;
    char texture_format[32];
};

static bool is_banner(const marrow_conversion *conversion)
{
    return conversion->profile == MARROW_PROFILE_BANNER;
}

static const marrow_conversion defaults = {.fit = {.max_bones = MR_USUAL_BONES},
                                           .texture_format = "auto"};

marrow_conversion *marrow_conversion_new(void)
{
    marrow_conversion *conversion = malloc(sizeof *conversion);
    if (conversion)
        *conversion = defaults;
    return conversion;
}

void marrow_conversion_free(marrow_conversion *conversion)
{
    free(conversion);
}

void marrow_conversion_set_motion(marrow_conversion *conversion, marrow_motion motion)
{
    conversion->motion = motion;
}

void marrow_conversion_set_profile(marrow_conversion *conversion, marrow_profile profile)
{
    conversion->profile = profile;
}

void marrow_conversion_set_turn(marrow_conversion *conversion, double degrees)
{
    conversion->turn = degrees;
}

void marrow_conversion_set_framing(marrow_conversion *conversion, bool frames)
{
    conversion->frames = frames;
}

void marrow_conversion_set_names_after_output(marrow_conversion *conversion, bool apply)
{
    conversion->names_after_output = apply;
}

void marrow_conversion_set_max_bones(marrow_conversion *conversion, int bones)
{
    conversion->fit.max_bones = bones;
}

void marrow_conversion_set_optimize(marrow_conversion *conversion, bool optimize)
{
    conversion->fit.optimize = optimize;
}

void marrow_conversion_set_quantize(marrow_conversion *conversion, bool quantize)
{
    conversion->fit.quantize = quantize;
}

void marrow_conversion_set_texture_format(marrow_conversion *conversion, const char *format)
{
    snprintf(conversion->texture_format, sizeof conversion->texture_format, "%s", format);
}

bool mr_export_is_sound(const mr_export *job)
{
    return job->context->status == MARROW_OK && mr_arena_state(job->arena) == MR_MEMORY_FINE;
}

const char *mr_name_beside(mr_export *job, const char *stem, const char *extension)
{
    const char *name = mr_format(
        job->arena, "%s%s",
        mr_unique_name(&job->file_names, mr_plain_name(job->arena, stem ? stem : "")), extension);
    return name ? name : extension;
}

const char *mr_name_texture_file(mr_export *job, const char *texture, const char *extension)
{
    const char *stem = job->names_after_output ? mr_path_stem(job->arena, job->path) : NULL;
    const char *model = stem ? stem : mr_model_name(job->model);
    return mr_name_beside(job,
                          !stem && mr_starts_with(texture, model)
                              ? texture
                              : mr_format(job->arena, "%s_%s", model, texture),
                          extension);
}

const char *mr_path_beside(mr_export *job, const char *name)
{
    const char *slash = strrchr(job->path, '/');
    return mr_format(job->arena, "%.*s%s", slash ? (int)(slash + 1 - job->path) : 0, job->path,
                     name);
}

static FILE *open_output(mr_export *job, const char *path)
{
    mr_output *output = MR_NEW(job->arena, mr_output, 1);
    if (job->output_count > MOST_OPEN_FILES)
        mr_output_flush(job->outputs[job->output_count - 1], true);
    if (!MR_RESERVE(job->arena, job->outputs, job->output_count + 1) || !mr_export_is_sound(job) ||
        !mr_output_open(output, job->context, path))
        return NULL;
    job->outputs[job->output_count++] = output;
    return output->stream;
}

FILE *mr_open_beside(mr_export *job, const char *name)
{
    return open_output(job, mr_path_beside(job, name));
}

void mr_write_picture(mr_export *job, FILE *stream, const mr_texture *texture, bool jpeg_will_do)
{
    if (mr_is_png(texture->file) || (jpeg_will_do && texture->file.size)) {
        fwrite(texture->file.bytes, 1, texture->file.size, stream);
        return;
    }
    marrow_image image = mr_image_of_texture(job->arena, texture);
    if (image.pixels && !mr_png_write(stream, &image, mr_png_effort_in(job->context, MR_PNG_GOOD)))
        mr_arena_fail(job->arena, MR_MEMORY_EXHAUSTED);
    mr_release(job->arena, image.pixels);
}

void mr_report_lost_finish(const mr_export *job)
{
    const marrow_model *model = job->model;
    int shiny = 0;
    for (int at = 0; at < model->material_count; at++) {
        const mr_look *look = model->materials[at].look;
        shiny += look && !look->unlit &&
                 (look->lost_textures || look->metallic > 0 || look->roughness < 1);
    }
    if (shiny)
        mr_note(job->context, mr_model_place(model, 0), "dropped-finish",
                "metalness, roughness and occlusion are left out of %d material%s", shiny,
                mr_plural((size_t)shiny));
}

const mr_texture *mr_sole_texture(mr_export *job)
{
    const marrow_model *model = job->model;
    if (model->texture_count == 1 && model->submodel_count == 0)
        return model->textures;
    mr_fail(job->context, MARROW_BAD_ARGUMENT, mr_model_place(model, 0), "wrong-output",
            "only a file of one texture and no model converts to %s; for a picture of a model use "
            "marrow render, and for its textures write -o DIR/",
            mr_path_extension(job->path));
    return NULL;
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
            mr_error(context, mr_model_place(model, 0), "no-model",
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

static mr_fit_settings check_settings(marrow_context *context, const marrow_conversion *conversion)
{
    mr_fit_settings fit = conversion->fit;
    const mr_word *format = mr_find_word(mr_texel_format_words, conversion->texture_format);
    fit.texture_format = format ? format->value : MR_NONE;
    if (!format && !mr_same_ignoring_case(conversion->texture_format, "auto"))
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "there is no texture format \"%s\"; choose auto, RGBA8, RGB8, RGBA5551, RGB565, "
                "RGBA4, LA8, HILO8, L8, A8, LA4, L4, A4, ETC1 or ETC1A4",
                conversion->texture_format);
    if (fit.max_bones < 3 || fit.max_bones > 256)
        mr_fail(
            context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
            "a set cannot be limited to %d bones; give from 3, which one triangle may need, to 256",
            fit.max_bones);
    if (!isfinite(conversion->turn))
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "the turn is not finite; give degrees");
    return fit;
}

static void report_staging(const mr_export *job, const writer *chosen)
{
    const marrow_model *model = job->model;
    bool wide_lines = false;
    for (int at = 0; at < model->material_count; at++)
        wide_lines |= model->materials[at].line_width > 0;
    bool has_staging = model->light_set_count || model->camera_count || model->fog_count;
    if ((has_staging && !chosen->is_cgfx) || (model->view && model->view->given))
        mr_note(job->context, mr_model_place(model, 0), "dropped-staging",
                "the camera%s%s and background are left out", chosen->is_cgfx ? "" : ", lights",
                model->fog_count ? ", fog" : "");
    for (int at = 0; wide_lines && at < model->shape_count; at++) {
        if (model->shapes[at].set_count && mr_corners_in(model->shapes[at].sets) < 3) {
            mr_note(job->context, mr_model_place(model, 0), "dropped-line-width",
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
            mr_warn(job->context, mr_model_place(model, 0), "dropped-faces",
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
        mr_warn(job->context, mr_model_place(model, 0), "outside-view",
                "the model leaves the HOME menu's view; --fit scales and centres it");
}

static void ready_model(mr_export *job, const marrow_pose *pose,
                        const marrow_conversion *conversion, const writer *chosen)
{
    marrow_model *model = job->model;
    bool freezes = conversion->motion == MARROW_FREEZE_POSE || chosen->is_posed || pose->player;
    if (pose->player && model->clips->seconds > 0 && conversion->motion != MARROW_FREEZE_POSE &&
        !chosen->is_posed)
        mr_note(job->context, mr_model_place(model, 0), "one-moment",
                "this format holds one moment of the scene; choose it with --time, or write a .glb "
                "or .cgfx for the motion");
    else if (freezes && model->clip_count && is_banner(conversion) && !pose->player)
        mr_warn(job->context, mr_model_place(model, 0), "frozen-pose",
                "the pose is the new rest pose, so the banner will not move; leave out --time and "
                "--bend, and turn it with --turn");
    else if (freezes && model->clip_count && !chosen->is_posed && !pose->player)
        mr_note(job->context, mr_model_place(model, 0), "frozen-pose",
                "the pose is the new rest and bind pose, so the clips are left out");
    if (!freezes && conversion->motion == MARROW_KEEP_ONE_CLIP && pose->clip != MR_NONE) {
        model->clips[0] = model->clips[pose->clip];
        model->clip_count = 1;
    }
    if (!freezes && chosen->holds_clips && !chosen->for_console)
        mr_bake_members(job->context, model);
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

/* The main file comes last, so that it never names a file that is not there yet. */
static void commit_outputs(mr_export *job)
{
    for (int at = 0; at < job->output_count && mr_export_is_sound(job); at++)
        mr_output_flush(job->outputs[at], false);
    for (int at = job->output_count - 1; at >= 0; at--) {
        if (mr_export_is_sound(job))
            mr_output_commit(job->outputs[at]);
        else
            mr_output_abandon(job->outputs[at]);
    }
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
    job.stream = chosen->is_folder ? NULL : open_output(&job, job.path);
    if (mr_export_is_sound(&job) && !chosen->takes_model_as_it_is)
        ready_model(&job, pose, conversion, chosen);
    if (mr_export_is_sound(&job) && !chosen->takes_model_as_it_is)
        report_staging(&job, chosen);
    if (mr_export_is_sound(&job))
        chosen->write(&job);
    if (mr_export_is_sound(&job) && !chosen->takes_model_as_it_is && !chosen->is_cgfx)
        report_lost_faces(&job);
    commit_outputs(&job);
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
           conversion->fit.max_bones == defaults.fit.max_bones;
}

marrow_status marrow_convert(marrow_context *context, const marrow_pose *pose,
                             const marrow_conversion *conversion, const char *path)
{
    mr_begin(context);
    conversion = conversion ? conversion : &defaults;
    const writer *chosen = choose_writer(context, pose->model, path);
    mr_export job = {context, .fit = check_settings(context, conversion), .path = path,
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
