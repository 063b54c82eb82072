#include "formats/export.h"

#include "base/path.h"
#include "base/text.h"
#include "image/picture.h"
#include "image/png.h"

enum { MOST_OPEN_FILES = 100 };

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

FILE *mr_open_output(mr_export *job, const char *path)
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
    return mr_open_output(job, mr_path_beside(job, name));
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
        const mr_pbr *pbr = model->materials[at].pbr;
        shiny +=
            pbr && !pbr->unlit && (pbr->lost_textures || pbr->metallic > 0 || pbr->roughness < 1);
    }
    if (shiny)
        mr_note(job->context, mr_model_place(model), "dropped-finish",
                "metalness, roughness and occlusion are left out of %d material%s", shiny,
                mr_plural((size_t)shiny));
}

const mr_texture *mr_sole_texture(mr_export *job)
{
    const marrow_model *model = job->model;
    if (model->texture_count == 1 && model->submodel_count == 0)
        return model->textures;
    mr_fail(job->context, MARROW_BAD_ARGUMENT, mr_model_place(model), "wrong-output",
            "only a file of one texture and no model converts to %s; for a picture of a model use "
            "marrow render, and for its textures write -o DIR/",
            mr_path_extension(job->path));
    return NULL;
}

/* The main file comes last, so that it never names a file that is not there yet. */
void mr_commit_outputs(mr_export *job)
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
