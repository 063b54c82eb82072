/* Finds the format for an output, has the model written in it, and commits its files together. */
#include "convert/driver.h"

#include "base/path.h"
#include "base/text.h"
#include "convert/earlier.h"
#include "convert/menu_files.h"
#include "convert/put_back.h"
#include "convert/texture_folder.h"
#include "pose/player.h"

enum { MOST_ATTEMPTS = 8 };

/* Where an output goes: to a path, or into an arena, as for a banner's slot. */
typedef struct {
    const char *path, *slot;
    mr_arena *arena;
    mr_bytes bytes;
} destination;

static bool is_sound(const mr_file_format *format)
{
    return format->shown.holds == MARROW_HOLDS_SOUND;
}

static bool is_icon(const mr_file_format *format)
{
    return format->shown.holds == MARROW_HOLDS_ICON;
}

static bool has_slots(const mr_file_format *format)
{
    return format->codec && format->codec->has_slots;
}

/* What is asked for that the format has no use for; or NULL. */
static const char *misplaced_setting(const mr_order *order, const mr_file_format *format)
{
    const marrow_conversion *asked = order->asked;
    if (mr_is_banner(order) && !(format->traits & MR_MAKES_BANNERS))
        return "a banner is a .bnr, or the CGFX file within one; name it banner.bnr or banner.cgfx";
    if (asked->banner && !has_slots(format))
        return "only a whole banner takes a sound or languages; name it banner.bnr";
    if ((asked->icon.has_any || asked->view) && !is_icon(format))
        return "only an icon takes titles, regions, flags, ratings or a view; name it icon.smdh";
    if (asked->bakes && !(format->traits & MR_FOR_EXCHANGE))
        return "baking is for formats that lack the console's materials; name a .glb, .gltf, .dae "
               "or .obj, or do not bake";
    if (asked->loop.is_given && !is_sound(format))
        return "only a sound takes a loop; name it sound.bcwav";
    return NULL;
}

/* Whether the model has anything for that format. It reports why not. */
static bool has_content_for(marrow_context *context, const marrow_model *model,
                            const mr_file_format *format)
{
    if (mr_is_only_sound(model) && !is_sound(format))
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "wrong-output",
                "a sound converts only to .wav or .bcwav; for a banner, convert a model or a "
                "picture, and give it a sound");
    else if (format->traits & MR_NEEDS_MODEL && model->submodel_count == 0)
        mr_error(context, mr_model_place(model), "no-model",
                 "the file holds no model to write as %s; a texture converts to .png or .ctex, "
                 "and materials to .cmat",
                 format->shown.extension);
    else
        return true;
    return false;
}

bool mr_suits_its_format(marrow_context *context, const mr_order *order, const char *path)
{
    const char *misplaced = misplaced_setting(order, order->format);
    if (misplaced)
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output", "%s", misplaced);
    return !misplaced && has_content_for(context, order->pose->model, order->format);
}

static const char *extension_for(const mr_order *order, const char *path)
{
    return *order->asked->extension ? order->asked->extension : mr_path_extension(path);
}

/* NULL after a failure. */
static const mr_file_format *choose_format(marrow_context *context, const mr_order *order,
                                           const char *path)
{
    static const mr_file_format folder = {{"/"}, .write = mr_save_texture_folder};
    const char *extension = extension_for(order, path);
    const mr_file_format *format =
        mr_ends_with(path, "/") ? &folder : mr_format_with_extension(extension);
    if (format == &folder && *order->asked->extension)
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "a folder takes only textures, as PNGs; for a %s, name a file", extension);
    else if (format ? !format->write && has_slots(format)
                    : mr_same_ignoring_case(extension, ".bin"))
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "no format is written with that extension; name a banner .bnr and an icon .smdh, "
                "or give the output's format");
    else if (!format && !*extension)
        mr_fail(
            context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
            "the output has no extension; end it in / for a folder of textures, or in one of %s",
            mr_list_extensions(~0U, true).text);
    else if (!(format && format->write))
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "no format is written with the extension \"%s\"; choose from %s", extension,
                mr_list_extensions(~0U, true).text);
    else
        return format;
    return NULL;
}

bool mr_origin_will_do(const mr_order *order)
{
    const mr_origin *origin = &order->pose->source->origin;
    const mr_fit_settings *fit = &order->fit;
    return origin->bytes.size && !origin->is_outgrown && order->pose->edit_count == 0 &&
           order->asked->motion == MARROW_KEEP_ALL_CLIPS && !fit->optimize && !fit->quantize &&
           !fit->rigid && fit->max_bones == mr_default_conversion.fit.max_bones &&
           (origin->edit_count || fit->texture_format == MR_NONE);
}

static bool can_keep_bytes(const mr_order *order)
{
    return mr_origin_will_do(order) && order->pose->source->origin.codec == order->format->codec &&
           order->format->shown.holds & MARROW_HOLDS_MODELS && !mr_is_banner(order);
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
    const mr_file_format *format = order->format;
    const marrow_model *source = order->pose->source;
    mr_leave_out_other_parts(job, format);
    if (!mr_export_is_sound(job))
        return;
    if ((is_sound(format) || is_icon(format)) && mr_asks_for_fitting(&order->fit))
        mr_warn(job->context, (mr_place){job->path}, "ignored-setting",
                "the settings for vertices and texture formats do not change a %s; leave them out",
                job->extension);
    if (!format->codec) {
        format->write(job);
    } else if (is_sound(format)) {
        mr_write_sound(job, order);
    } else if (is_icon(format)) {
        mr_write_icon(job, order);
    } else if (can_keep_bytes(order) && source->origin.edit_count) {
        mr_fit_textures_for_patch(job->context, job->model, order->fit);
        format->codec->patch(job);
    } else if (can_keep_bytes(order) && source->banner &&
               order->asked->profile == MARROW_PROFILE_FORMAT) {
        fwrite(source->origin.bytes.bytes, 1, source->origin.bytes.size, job->stream);
    } else {
        mr_ready_and_write(job, order);
    }
}

static void write_in_memory(mr_export *job, const mr_order *order, destination *to)
{
    os_buffer buffer;
    job->stream = os_open_buffer(&buffer);
    if (job->stream && mr_export_is_sound(job))
        write_files(job, order);
    to->bytes = mr_take_buffer(to->arena, &buffer);
}

static mr_commit_result write_and_commit(mr_export *job, const mr_order *order)
{
    job->stream = mr_open_output_set(&job->files);
    if (mr_export_is_sound(job))
        write_files(job, order);
    if (mr_export_is_sound(job) && mr_same(job->path, MR_STANDARD_STREAM) &&
        job->files.names.taken.count && !job->context->callbacks.write)
        mr_note(job->context, mr_model_place(job->model), "files-beside",
                "the files that the output names are in the current folder");
    if (mr_export_is_sound(job))
        return mr_commit_output_set(&job->files);
    mr_abandon_output_set(&job->files);
    return MR_COMMIT_FAILED;
}

static mr_commit_result attempt(marrow_context *context, const mr_order *order, destination *to)
{
    const marrow_model *original = order->pose->model;
    marrow_model *model = mr_model_clone(context, original);
    if (!model) {
        mr_finish(context, NULL, original->path);
        return MR_COMMIT_FAILED;
    }
    const char *path = to->path;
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
                     order,
                     to->slot,
                     to->slot || mr_is_banner(order)};
    mr_commit_result result = MR_COMMITTED;
    if (to->arena)
        write_in_memory(&job, order, to);
    else
        result = write_and_commit(&job, order);
    mr_finish(context, model->arena, original->path);
    marrow_model_free(model);
    return result;
}

/* Another thread or process may take a side file's name while we write. The next attempt sees that
 * file, and chooses another name. */
static void convert(marrow_context *context, const mr_order *order, destination *to)
{
    int messages = context->message_count;
    for (int attempts = 1; attempt(context, order, to) == MR_COMMIT_OVERTAKEN; attempts++) {
        context->message_count = messages;
        if (attempts == MOST_ATTEMPTS || mr_same(to->path, MR_STANDARD_STREAM)) {
            mr_fail(context, MARROW_BAD_PATH, (mr_place){to->path}, "same-output",
                    "other conversions keep taking the names of its side files; give each a folder "
                    "of its own");
            return;
        }
    }
}

static void convert_recording(marrow_context *context, mr_order order, destination *to)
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
        convert(context, &order, to);
    marrow_model_free(recording);
}

static void carry_out(marrow_context *context, const mr_order *order, destination *to)
{
    const marrow_pose *pose = order->pose;
    if (pose->player && pose->model->clips->seconds > 0 &&
        order->format->shown.holds & MARROW_HOLDS_CLIPS &&
        order->asked->motion != MARROW_FREEZE_POSE)
        convert_recording(context, *order, to);
    else
        convert(context, order, to);
}

mr_bytes mr_convert_for_slot(marrow_context *context, mr_arena *arena, const mr_order *order,
                             const char *slot)
{
    destination to = {order->pose->source->path, slot, arena};
    if (has_content_for(context, order->pose->model, order->format))
        carry_out(context, order, &to);
    return context->status == MARROW_OK ? to.bytes : (mr_bytes){0};
}

mr_bytes mr_convert_in_memory(marrow_context *context, mr_arena *arena, const mr_order *order)
{
    return has_slots(order->format) ? mr_make_banner_file(context, arena, order)
                                    : mr_convert_for_slot(context, arena, order, NULL);
}

mr_order mr_order_of(marrow_context *context, const marrow_pose *pose,
                     const marrow_conversion *conversion)
{
    conversion = conversion ? conversion : &mr_default_conversion;
    return (mr_order){pose, conversion, mr_check_settings(context, conversion),
                      .is_scene = pose->player != NULL};
}

marrow_status marrow_convert(marrow_context *context, const marrow_pose *pose,
                             const marrow_conversion *conversion, const char *path)
{
    mr_begin(context);
    mr_order order = mr_order_of(context, pose, conversion);
    const char *extension = extension_for(&order, path);
    if (context->status == MARROW_OK && !mr_format_with_extension(extension) &&
        !mr_ends_with(path, "/") && mr_put_back(context, &order, path, extension))
        return context->status;
    order.format = choose_format(context, &order, path);
    if (!order.format || !mr_suits_its_format(context, &order, path) ||
        context->status != MARROW_OK)
        return context->status;
    if (has_slots(order.format))
        mr_convert_to_banner(context, &order, path);
    else
        carry_out(context, &order, &(destination){path});
    return context->status;
}
