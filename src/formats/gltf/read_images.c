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

/* Some exporters do not escape their paths, so a real "%20" is tried as well. */
static int load_named_image(mr_gltf *gltf, const mr_value *image, const char *name, const char *uri)
{
    mr_picture_source source = {mr_percent_decoded(gltf->arena, uri)};
    if (!source.name)
        return MR_NONE;
    const char *path = mr_find_picture(&gltf->textures, &source);
    if (!path && !mr_same(source.name, uri))
        path = mr_find_picture(&gltf->textures, &(mr_picture_source){uri});
    return mr_queue_texture(&gltf->textures, mr_place_of(gltf, image), name, &source, path);
}

/* MR_NONE for one that is missing or of an unknown kind, which is a warning. */
static int load_image(mr_gltf *gltf, const mr_value *image, const char *name)
{
    mr_value uri = mr_json_member(image, "uri"), view = mr_json_member(image, "bufferView");
    const char *text = json_string_value(uri.json);
    if (!view.json && text && !mr_starts_with(text, "data:"))
        return load_named_image(gltf, image, name, text);
    mr_picture_source source = {.content = view.json ? mr_buffer_view(gltf, &view, &(int){0})
                                                     : mr_fetch_uri(gltf, &uri, &(bool){true})};
    return source.content.bytes
               ? mr_queue_texture(&gltf->textures, mr_place_of(gltf, image), name, &source, NULL)
               : MR_NONE;
}

mr_pbr_texture mr_load_image(mr_gltf *gltf, int index)
{
    mr_value image = mr_gltf_entry(gltf, "images", index);
    const char *name = image_name(gltf, &image, index);
    if (!gltf->texture_of_image[index])
        gltf->texture_of_image[index] = load_image(gltf, &image, name) + 2;
    int found = gltf->texture_of_image[index] - 2;
    return mr_pbr_texture_of(found == MR_NONE ? name : gltf->model->textures[found].name, found);
}
