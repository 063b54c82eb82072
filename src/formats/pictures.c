#include "formats/pictures.h"

#include "base/path.h"
#include "image/picture.h"

static bool recognise(const mr_input *input)
{
    return mr_is_picture(mr_head_of(input));
}

static unsigned probe(mr_input *input)
{
    (void)input;
    return MARROW_HOLDS_PICTURE;
}

void mr_report_picture_remarks(marrow_context *context, mr_place place, const char *texture,
                               const mr_picture_remarks *remarks)
{
    if (remarks->left_out)
        mr_warn(context, place, "partial-picture", "the picture \"%s\" is not read whole: %s",
                texture, remarks->left_out);
    if (remarks->dropped_levels)
        mr_note(context, place, "dropped-mipmaps",
                "only the largest of the %d levels of \"%s\" is read, and smaller ones are made "
                "from that",
                remarks->dropped_levels + 1, texture);
    if (remarks->had_empty_alpha)
        mr_note(context, place, "empty-alpha",
                "the alpha of \"%s\" is 0 everywhere, so it is read as opaque", texture);
}

static bool read_picture(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    mr_bytes file = mr_input_read_all(input, model->arena);
    mr_texture *texture =
        file.bytes ? MR_APPEND(model->arena, model->textures, model->texture_count) : NULL;
    if (!texture || !mr_ready_decoder(input->context, file))
        return false;
    texture->name = mr_path_stem(model->arena, input->path);
    mr_picture_remarks remarks = {0};
    const char *fault = mr_texture_from_file(model->arena, file, texture, &remarks);
    if (fault)
        mr_error(input->context, mr_model_place(model), "bad-image",
                 "the picture cannot be read: %s; save it %s", fault,
                 mr_refuse_picture(file) ? "as a PNG" : "again");
    else if (texture->name)
        mr_report_picture_remarks(input->context, mr_model_place(model), texture->name, &remarks);
    return !fault;
}

const mr_codec mr_picture_codec = {recognise, probe, read_picture};

static const mr_texture *top_level_of(mr_export *job)
{
    const mr_texture *texture = mr_sole_texture(job);
    if (texture && texture->texels && texture->level_count > 1)
        mr_note(job->context, mr_model_place(job->model), "dropped-mipmaps",
                "only the largest of the %d levels is written", texture->level_count);
    return texture;
}

void mr_png_save(mr_export *job)
{
    const mr_texture *texture = top_level_of(job);
    if (texture)
        mr_write_picture(job, job->stream, texture, false);
}

void mr_jpeg_save(mr_export *job)
{
    const mr_texture *texture = top_level_of(job);
    marrow_image image = texture ? mr_image_of_texture(job->arena, texture) : (marrow_image){0};
    if (!image.pixels)
        return;
    mr_warn(job->context, (mr_place){job->path}, "lossy-picture",
            "a JPEG blurs colours and has no alpha; a .png loses nothing");
    if (!mr_jpeg_write(job->stream, &image))
        mr_arena_fail(job->arena, MR_MEMORY_EXHAUSTED);
}
