/* Finds the format for an output, has the model written in it, and commits its files together. */
#include "base/path.h"
#include "base/text.h"
#include "convert/earlier.h"
#include "convert/ready.h"
#include "formats/pictures.h"
#include "pose/player.h"

enum { MOST_ATTEMPTS = 8 };

static bool names_packed_banner(const char *extension)
{
    const mr_file_format *format = mr_format_with_extension(extension);
    return mr_same_ignoring_case(extension, ".bin") ||
           (format && format->codec->measure && format->shown.holds & MARROW_HOLDS_MODELS);
}

/* NULL after a failure. */
static const mr_file_format *choose_format(marrow_context *context, const mr_order *order,
                                           const char *path)
{
    static const mr_file_format folder = {{"/"}, .write = mr_png_folder_save};
    const char *extension =
        *order->asked->extension ? order->asked->extension : mr_path_extension(path);
    const mr_file_format *format =
        mr_ends_with(path, "/") ? &folder : mr_format_with_extension(extension);
    const marrow_model *model = order->pose->model;
    if (format == &folder && *order->asked->extension)
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "a folder takes only textures, as PNGs; for a %s, name a file", extension);
    else if (!(format && format->write) && names_packed_banner(extension))
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "no format is written with that extension; for a banner, write a .cgfx with the "
                "banner profile, and hand that to bannertool");
    else if (!(format && format->write))
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "no format is written with the extension \"%s\"; choose from %s", extension,
                mr_list_extensions(~0U, true).text);
    else if (mr_is_banner(order) && !(format->traits & MR_MAKES_BANNERS))
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "a banner is a CGFX file; name it banner.cgfx");
    else if (format->traits & MR_NEEDS_MODEL && model->submodel_count == 0)
        mr_error(context, mr_model_place(model), "no-model",
                 "the file holds no model to write as %s; a texture converts to .png or .ctex, "
                 "and materials to .cmat",
                 format->shown.extension);
    else
        return format;
    return NULL;
}

static bool can_patch(const mr_order *order)
{
    const mr_origin *origin = &order->pose->source->origin;
    const mr_fit_settings *fit = &order->fit;
    return origin->edit_count && !origin->is_outgrown && origin->codec == order->format->codec &&
           origin->codec->patch && order->format->shown.holds & MARROW_HOLDS_MODELS &&
           !mr_is_banner(order) && order->pose->edit_count == 0 &&
           order->asked->motion == MARROW_KEEP_ALL_CLIPS && !fit->optimize && !fit->quantize &&
           !fit->rigid && fit->max_bones == mr_default_conversion.fit.max_bones;
}

static const char *save_clips_beside(mr_export *job)
{
    const mr_order *order = job->driver_data;
    const mr_file_format *format = mr_format_with_extension(order->format->clips_extension);
    const char *name = mr_name_side_file(&job->files, job->stem, format->shown.extension);
    FILE *main = job->stream;
    job->stream = mr_begin_side_file(&job->files);
    if (job->stream)
        format->write(job);
    job->stream = main;
    name = mr_end_side_file(&job->files, name);
    mr_note(job->context, mr_model_place(job->model), "clips-beside",
            "a %s holds no clips, so they go into %s; add that file's clips to play them",
            job->extension, name);
    return name;
}

static void write_files(mr_export *job, const mr_order *order)
{
    if (!order->format->codec) {
        order->format->write(job);
    } else if (can_patch(order)) {
        mr_fit_textures_for_patch(job->context, job->model, order->fit);
        order->format->codec->patch(job);
    } else {
        mr_ready_and_write(job, order);
    }
}

static mr_commit_result attempt(marrow_context *context, const mr_order *order, const char *path)
{
    const marrow_model *original = order->pose->model;
    marrow_model *model = mr_model_clone(context, original);
    if (!model) {
        mr_finish(context, NULL, original->path);
        return MR_COMMIT_FAILED;
    }
    bool is_piped = mr_same(path, MR_STANDARD_STREAM);
    mr_earlier_output earlier = {context, model->arena, path, order->asked->names_after_output};
    mr_export job = {context,
                     model,
                     original,
                     model->arena,
                     .path = path,
                     order->format->shown.extension,
                     mr_path_stem(model->arena, is_piped ? original->path : path),
                     order->asked->names_after_output,
                     .files = {context, model->arena, path, mr_earlier_output_names, &earlier},
                     save_clips_beside,
                     order};
    job.stream = mr_open_output_set(&job.files);
    if (mr_export_is_sound(&job))
        write_files(&job, order);
    if (mr_export_is_sound(&job) && is_piped && job.files.names.taken.count &&
        !context->callbacks.write)
        mr_note(context, mr_model_place(model), "files-beside",
                "the files that the output names are in the current folder");
    mr_commit_result result = MR_COMMIT_FAILED;
    if (mr_export_is_sound(&job))
        result = mr_commit_output_set(&job.files);
    else
        mr_abandon_output_set(&job.files);
    mr_finish(context, model->arena, original->path);
    marrow_model_free(model);
    return result;
}

/* Another thread or process may take a side file's name while we write. The next attempt sees that
 * file, and chooses another name. */
static void convert(marrow_context *context, const mr_order *order, const char *path)
{
    int messages = context->message_count;
    for (int attempts = 1; attempt(context, order, path) == MR_COMMIT_OVERTAKEN; attempts++) {
        context->message_count = messages;
        if (attempts == MOST_ATTEMPTS || mr_same(path, MR_STANDARD_STREAM)) {
            mr_fail(context, MARROW_BAD_PATH, (mr_place){path}, "same-output",
                    "other conversions keep taking the names of its side files; give each a folder "
                    "of its own");
            return;
        }
    }
}

static void convert_recording(marrow_context *context, mr_order order, const char *path)
{
    const marrow_pose *pose = order.pose;
    unsigned traits = order.format->traits;
    marrow_model *recording =
        pose->source->script->calls->record(context, pose,
                                            traits & MR_HOLDS_LAMPS    ? MR_RECORD_STAGING
                                            : traits & MR_FOR_EXCHANGE ? MR_RECORD_BONES
                                                                       : MR_RECORD_COLORS);
    if (!recording)
        return;
    marrow_pose *rest = mr_pose_in(recording->arena, recording);
    for (int at = 0; rest && at < pose->edit_count; at++)
        mr_make_edit(rest, &pose->edits[at]);
    order.pose = rest;
    if (mr_finish(context, recording->arena, recording->path) == MARROW_OK && rest)
        convert(context, &order, path);
    marrow_model_free(recording);
}

marrow_status marrow_convert(marrow_context *context, const marrow_pose *pose,
                             const marrow_conversion *conversion, const char *path)
{
    mr_begin(context);
    mr_order order = {pose, conversion ? conversion : &mr_default_conversion,
                      .is_scene = pose->player != NULL};
    order.format = choose_format(context, &order, path);
    order.fit = mr_check_settings(context, order.asked);
    if (!order.format || context->status != MARROW_OK)
        return context->status;
    if (pose->player && pose->model->clips->seconds > 0 &&
        order.format->shown.holds & MARROW_HOLDS_CLIPS && order.asked->motion != MARROW_FREEZE_POSE)
        convert_recording(context, order, path);
    else
        convert(context, &order, path);
    return context->status;
}
