/* Images, samplers and textures, and where a material's slot lays them. */
#include <stdlib.h>

#include "base/path.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/writer.h"
#include "image/picture.h"
#include "os/text.h"

/* Not every viewer reads WebP, so it stays only where it was a glTF's. */
static bool stays_webp(const mr_gltf_writer *self, const mr_texture *texture)
{
    return mr_is_webp(texture->file) && self->model->origin.codec == &mr_gltf_codec;
}

static int put_image(mr_gltf_writer *self, const mr_texture *texture)
{
    mr_export *job = self->job;
    bool is_jpeg = mr_is_jpeg(texture->file), is_webp = stays_webp(self, texture);
    json_t *image = json_pack("{so}", "name", mr_json_text(texture->name));
    if (!self->is_binary) {
        const char *name = mr_name_texture_file(job, texture->name,
                                                is_webp   ? ".webp"
                                                : is_jpeg ? ".jpg"
                                                          : ".png");
        name = is_webp ? mr_add_side_file(&job->files, name, texture->file)
                       : mr_write_picture_beside(job, name, texture, true);
        mr_put(&self->out, image, "uri", json_string(mr_percent_encoded(job->arena, name)));
        return mr_put_item(&self->out, self->out.root, "images", image);
    }
    os_buffer file;
    if (os_open_buffer(&file) && is_webp)
        fwrite(texture->file.bytes, 1, texture->file.size, file.stream);
    else if (file.stream)
        mr_write_picture(job, file.stream, texture, true);
    if (!os_close_buffer(&file))
        mr_arena_fail(job->arena, MR_MEMORY_EXHAUSTED);
    mr_put(&self->out, image, "bufferView",
           json_integer(mr_put_view(&self->out, file.bytes, file.size, GL_NO_TARGET)));
    mr_put(&self->out, image, "mimeType",
           json_string(is_webp   ? "image/webp"
                       : is_jpeg ? "image/jpeg"
                                 : "image/png"));
    free(file.bytes);
    return mr_put_item(&self->out, self->out.root, "images", image);
}

static json_t *use_image(mr_gltf_writer *self, const mr_pbr_texture *map, int image, bool is_webp)
{
    mr_gltf_builder *out = &self->out;
    const mr_mapper *mapper = &map->mapper;
    int sampler =
        mr_put_item(out, out->root, "samplers",
                    json_pack("{sisisisi}", "magFilter", gl_filters[mapper->magnify], "minFilter",
                              gl_filters[mapper->minify], "wrapS", gl_wraps[mapper->wrap[0]],
                              "wrapT", gl_wraps[mapper->wrap[1]]));
    json_t *texture = json_pack("{si}", "sampler", sampler);
    mr_put_at(out, texture, is_webp ? "extensions/EXT_texture_webp/source" : "source",
              json_integer(image));
    if (is_webp)
        mr_list_extension(out, "extensionsRequired", "EXT_texture_webp");
    const mr_coordinator *coordinator = &map->coordinator;
    json_t *use = json_pack("{sisi}", "index", mr_put_item(out, out->root, "textures", texture),
                            "texCoord", mr_place_of_uv_set(coordinator->uv_set));
    if (coordinator->matrix_mode == MR_MATRIX_GLTF) {
        mr_put_at(out, use, GL_TRANSFORM "offset", mr_json_floats(coordinator->translate, 2));
        mr_put_at(out, use, GL_TRANSFORM "rotation", mr_json_float(coordinator->rotate));
        mr_put_at(out, use, GL_TRANSFORM "scale", mr_json_floats(coordinator->scale, 2));
    }
    return use;
}

json_t *mr_gltf_use_map(mr_gltf_writer *self, const mr_pbr_texture *map)
{
    const mr_texture *texture = &self->model->textures[map->mapper.texture.index];
    int *image = &self->image_of[map->mapper.texture.index];
    if (!*image)
        *image = 1 + put_image(self, texture);
    return use_image(self, map, *image - 1, stays_webp(self, texture));
}

static int put_mixture(mr_gltf_writer *self, const char *name, const mr_channel_source sources[4])
{
    mr_arena *arena = self->job->arena;
    marrow_image image = mr_mix_channels(self->job, sources);
    mr_texture texture = {mr_format(arena, "%s_packed", name)};
    return image.pixels && texture.name && mr_texture_from_image(arena, &image, &texture)
               ? put_image(self, &texture)
               : 0;
}

json_t *mr_gltf_use_mixture(mr_gltf_writer *self, const mr_pbr_texture *map,
                            const mr_channel_source sources[4])
{
    int image = mr_map_get(&self->mixed_images, sources, 4 * sizeof *sources);
    if (image == MR_NONE) {
        image = put_mixture(self, self->model->textures[map->mapper.texture.index].name, sources);
        const void *key = mr_copy(self->job->arena, sources, 4, sizeof *sources);
        if (key)
            mr_map_put(self->job->arena, &self->mixed_images, key, 4 * sizeof *sources, image);
    }
    return use_image(self, map, image, false);
}
