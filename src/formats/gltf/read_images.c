/* Images, which become textures. */
#include "base/path.h"
#include "formats/gltf/document.h"

static const char *image_name(mr_gltf *gltf, const mr_value *image, int index)
{
    const char *uri = json_string_value(json_object_get(image->json, "uri"));
    const char *stem = uri && !mr_starts_with(uri, "data:") ? mr_path_stem(gltf->arena, uri) : NULL;
    stem = stem ? mr_percent_decoded(gltf->arena, stem) : NULL;
    return json_object_get(image->json, "name") || !stem ? mr_name_of(gltf, image, "texture", index)
                                                         : stem;
}

/* MR_NONE for one that is missing or of an unknown kind, which is a warning. */
static int load_image(mr_gltf *gltf, const mr_value *image, const char *name)
{
    mr_value uri = mr_member(image, "uri"), view = mr_member(image, "bufferView");
    bool found = true;
    int stride = 0;
    mr_bytes file =
        view.json ? mr_buffer_view(gltf, &view, &stride) : mr_fetch_uri(gltf, &uri, &found);
    if (!found)
        mr_warn_of_missing_texture(gltf->context, mr_place_of(gltf, image),
                                   json_string_value(uri.json));
    return file.bytes ? mr_queue_texture(&gltf->textures, mr_place_of(gltf, image), name, file)
                      : MR_NONE;
}

mr_pbr_texture mr_load_image(mr_gltf *gltf, int index)
{
    mr_value image = mr_entry(gltf, "images", index);
    const char *name = image_name(gltf, &image, index);
    if (!gltf->texture_of_image[index])
        gltf->texture_of_image[index] = load_image(gltf, &image, name) + 2;
    int found = gltf->texture_of_image[index] - 2;
    return mr_pbr_texture_of(found == MR_NONE ? name : gltf->model->textures[found].name, found);
}
