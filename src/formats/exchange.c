#include "formats/exchange.h"

#include "image/picture.h"
#include "image/resample.h"

bool mr_is_exported(const mr_exchange *exchange, int mesh)
{
    const marrow_model *model = exchange->rest->model;
    const mr_mesh *item = &model->meshes[mesh];
    return model->materials[item->material].culling != MR_CULL_BOTH &&
           (mr_is_switched(exchange, item) ? item->visible
                                           : mr_mesh_is_shown(exchange->rest, mesh));
}

static void write_map(mr_export *job, const mr_pbr_texture *map, const char **files)
{
    if (!map->present || files[map->mapper.texture.index])
        return;
    const mr_texture *texture = &job->model->textures[map->mapper.texture.index];
    files[map->mapper.texture.index] = mr_write_picture_beside(
        job, mr_name_texture_file(job, texture->name, ".png"), texture, false);
}

const char **mr_write_pbr_textures(mr_export *job)
{
    const char **files = MR_NEW(job->arena, const char *, job->model->texture_count);
    for (int at = 0; files && at < job->model->material_count; at++) {
        const mr_pbr *pbr = &job->exchange->pbr_materials[at];
        for (mr_map_role role = 0; role < MR_CONSOLE_MAPS; role++)
            write_map(job, &pbr->maps[role], files);
        if (mr_has_highlights(pbr))
            write_map(job, &pbr->maps[MR_SPECULAR_MAP], files);
    }
    return files;
}

mr_channel_source mr_channel_of_map(const mr_pbr_texture *map, float factor)
{
    if (!map->present)
        return MR_FULL_CHANNEL;
    return (mr_channel_source){map->mapper.texture.index, map->channel,
                               map->is_inverted ? factor - 1 : factor, map->is_inverted ? 1 : 0};
}

/* In the red of an opaque picture of that size. */
static marrow_image lone_channel(mr_export *job, mr_channel_source source, int width, int height)
{
    marrow_image image = mr_image_of_texture(job->arena, &job->model->textures[source.texture]);
    uint8_t levels[256];
    for (int at = 0; at < 256; at++)
        levels[at] = mr_unit_to_byte((float)at / 255 * source.scale + source.bias);
    for (size_t at = 0; image.pixels && at < mr_pixel_count(&image); at++)
        image.pixels[at] = mr_rgba(levels[mr_channel(image.pixels[at], source.channel)], 0, 0, 255);
    if (!image.pixels || (image.width == width && image.height == height))
        return image;
    marrow_image sized = {width, height};
    sized.pixels = MR_NEW(job->arena, uint32_t, mr_pixel_count(&sized));
    if (sized.pixels)
        mr_resample(&image, &sized);
    mr_release(job->arena, image.pixels);
    return sized;
}

marrow_image mr_mix_channels(mr_export *job, const mr_channel_source sources[4])
{
    marrow_image mixed = {1, 1};
    for (int channel = 0; channel < 4; channel++) {
        if (sources[channel].texture == MR_NONE)
            continue;
        const mr_texture *texture = &job->model->textures[sources[channel].texture];
        mixed.width = MR_MAX(mixed.width, texture->width);
        mixed.height = MR_MAX(mixed.height, texture->height);
    }
    mixed.pixels = MR_NEW(job->arena, uint32_t, mr_pixel_count(&mixed));
    for (int channel = 0; mixed.pixels && channel < 4; channel++) {
        marrow_image lone = sources[channel].texture == MR_NONE
                                ? (marrow_image){0}
                                : lone_channel(job, sources[channel], mixed.width, mixed.height);
        for (size_t at = 0; at < mr_pixel_count(&mixed); at++)
            mixed.pixels[at] |= (lone.pixels ? lone.pixels[at] & 255 : 255U) << 8 * channel;
        mr_release(job->arena, lone.pixels);
    }
    return mixed;
}
