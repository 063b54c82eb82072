/* Materials, and the textures and images that they use. */
#include <stdlib.h>

#include "base/path.h"
#include "formats/gltf/writer.h"
#include "image/picture.h"
#include "os/text.h"

static int put_image(mr_gltf_writer *self, const mr_texture *texture)
{
    bool is_jpeg = mr_is_jpeg(texture->file);
    json_t *image = json_pack("{so}", "name", mr_json_text(texture->name));
    if (!self->is_binary) {
        const char *file = mr_write_picture_beside(
            self->job, mr_name_texture_file(self->job, texture->name, is_jpeg ? ".jpg" : ".png"),
            texture, true);
        mr_put(&self->out, image, "uri", json_string(mr_percent_encoded(self->job->arena, file)));
        return mr_put_item(&self->out, self->out.root, "images", image);
    }
    os_buffer file;
    if (os_open_buffer(&file))
        mr_write_picture(self->job, file.stream, texture, true);
    if (!os_close_buffer(&file))
        mr_arena_fail(self->job->arena, MR_MEMORY_EXHAUSTED);
    mr_put(&self->out, image, "bufferView",
           json_integer(mr_put_view(&self->out, file.bytes, file.size, GL_NO_TARGET)));
    mr_put(&self->out, image, "mimeType", json_string(is_jpeg ? "image/jpeg" : "image/png"));
    free(file.bytes);
    return mr_put_item(&self->out, self->out.root, "images", image);
}

static void put_texture(mr_gltf_writer *self, json_t *owner, const char *key,
                        const mr_pbr_texture *use)
{
    if (!use->present)
        return;
    const mr_mapper *mapper = &use->mapper;
    int *image = &self->image_of[mapper->texture.index];
    if (!*image)
        *image = 1 + put_image(self, &self->model->textures[mapper->texture.index]);
    int sampler =
        mr_put_item(&self->out, self->out.root, "samplers",
                    json_pack("{sisisisi}", "magFilter", gl_filters[mapper->magnify], "minFilter",
                              gl_filters[mapper->minify], "wrapS", gl_wraps[mapper->wrap[0]],
                              "wrapT", gl_wraps[mapper->wrap[1]]));
    int texture = mr_put_item(&self->out, self->out.root, "textures",
                              json_pack("{sisi}", "sampler", sampler, "source", *image - 1));
    mr_put(&self->out, owner, key,
           json_pack("{sisi}", "index", texture, "texCoord",
                     mr_place_of_uv_set(use->coordinator.uv_set)));
}

void mr_gltf_put_material(mr_gltf_writer *self, const char *name, const mr_pbr *pbr)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    json_t *metal_rough =
        json_pack("{sososo}", "baseColorFactor", mr_gltf_color(pbr->base, 4), "metallicFactor",
                  mr_json_float(MR_CLAMP(pbr->metallic, 0, 1)), "roughnessFactor",
                  mr_json_float(MR_CLAMP(pbr->roughness, 0, 1)));
    put_texture(self, metal_rough, "baseColorTexture", &pbr->maps[MR_BASE_MAP]);
    json_t *material =
        json_pack("{sosososssb}", "name", mr_json_text(name), "pbrMetallicRoughness", metal_rough,
                  "emissiveFactor", mr_gltf_color(pbr->emission, 3), "alphaMode",
                  modes[pbr->alpha_mode], "doubleSided", pbr->two_sided);
    put_texture(self, material, "normalTexture", &pbr->maps[MR_NORMAL_MAP]);
    put_texture(self, material, "emissiveTexture", &pbr->maps[MR_EMISSION_MAP]);
    if (pbr->alpha_mode == MR_ALPHA_MASK)
        mr_put(&self->out, material, "alphaCutoff", mr_json_float(MR_MAX(pbr->cutoff, 0)));
    if (pbr->unlit) {
        mr_put(&self->out, material, "extensions", json_pack("{s{}}", "KHR_materials_unlit"));
        mr_put(&self->out, self->out.root, "extensionsUsed",
               json_pack("[s]", "KHR_materials_unlit"));
    }
    mr_put_item(&self->out, self->out.root, "materials", material);
}
