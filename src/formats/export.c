#include "formats/export.h"

#include "base/text.h"
#include "image/picture.h"
#include "image/png.h"

bool mr_export_is_sound(const mr_export *job)
{
    return job->context->status == MARROW_OK && mr_arena_state(job->arena) == MR_MEMORY_FINE;
}

const char *mr_name_texture_file(mr_export *job, const char *texture, const char *extension)
{
    const char *stem = job->names_after_output ? job->stem : NULL;
    const char *model = stem ? stem : mr_model_name(job->model);
    return mr_name_side_file(&job->files,
                             !stem && mr_starts_with(texture, model)
                                 ? texture
                                 : mr_format(job->arena, "%s_%s", model, texture),
                             extension);
}

static void write_png(mr_export *job, FILE *stream, const marrow_image *image)
{
    if (image->pixels && !mr_png_write(stream, image, mr_png_effort_in(job->context, MR_PNG_GOOD)))
        mr_arena_fail(job->arena, MR_MEMORY_EXHAUSTED);
}

const char *mr_write_image_beside(mr_export *job, const char *name, const marrow_image *image)
{
    FILE *stream = mr_begin_side_file(&job->files);
    if (stream && mr_export_is_sound(job))
        write_png(job, stream, image);
    return mr_end_side_file(&job->files, name);
}

void mr_write_picture(mr_export *job, FILE *stream, const mr_texture *texture, bool jpeg_will_do)
{
    if (mr_is_png(texture->file) || (jpeg_will_do && mr_is_jpeg(texture->file))) {
        fwrite(texture->file.bytes, 1, texture->file.size, stream);
        return;
    }
    marrow_image image = mr_image_of_texture(job->arena, texture);
    write_png(job, stream, &image);
    mr_release(job->arena, image.pixels);
}

const char *mr_write_picture_beside(mr_export *job, const char *name, const mr_texture *texture,
                                    bool jpeg_will_do)
{
    FILE *stream = mr_begin_side_file(&job->files);
    if (stream && mr_export_is_sound(job))
        mr_write_picture(job, stream, texture, jpeg_will_do);
    return mr_end_side_file(&job->files, name);
}

bool mr_rename_repeat(marrow_context *context, const marrow_model *model, mr_namer *taken,
                      const char **name)
{
    const char *unique = *name ? mr_unique_name(taken, *name) : NULL;
    if (!unique || mr_same(unique, *name))
        return false;
    mr_warn(context, mr_model_place(model), "changed-name",
            "a second \"%.200s\" becomes \"%.200s\", since this format finds things by name; "
            "rename it in the source",
            *name, unique);
    *name = unique;
    return true;
}

const mr_texture *mr_sole_texture(mr_export *job)
{
    const marrow_model *model = job->model;
    if (model->texture_count == 1 && model->submodel_count == 0)
        return model->textures;
    mr_fail(job->context, MARROW_BAD_ARGUMENT, mr_model_place(model), "wrong-output",
            "only a file of one texture and no model converts to %s; render a model for a picture "
            "of it, or convert it to a folder for its textures",
            job->extension);
    return NULL;
}
