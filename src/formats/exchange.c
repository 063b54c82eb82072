#include "formats/exchange.h"

const char **mr_write_pbr_textures(mr_export *job)
{
    const char **files = MR_NEW(job->arena, const char *, job->model->texture_count);
    for (int at = 0; files && at < MR_CONSOLE_MAPS * job->model->material_count; at++) {
        const mr_pbr_texture *use =
            &job->exchange->pbr_materials[at / MR_CONSOLE_MAPS].maps[at % MR_CONSOLE_MAPS];
        if (!use->present || files[use->mapper.texture.index])
            continue;
        const mr_texture *texture = &job->model->textures[use->mapper.texture.index];
        files[use->mapper.texture.index] = mr_write_picture_beside(
            job, mr_name_texture_file(job, texture->name, ".png"), texture, false);
    }
    return files;
}
