/* Images, which become textures. */
#include "base/path.h"
#include "base/pool.h"
#include "formats/gltf/document.h"
#include "image/picture.h"

typedef struct {
    mr_value image;
    int texture;
    mr_decoding *decoding;
} pending_image;

typedef struct {
    mr_decoding *decoding;
    int band;
} pending_band;

struct mr_decoders {
    pending_image *images;
    pending_band *bands;
    int image_count, band_count;
    mr_pool *pool;
};

static const char *image_name(mr_gltf *gltf, const mr_value *image, int index)
{
    const char *uri = json_string_value(json_object_get(image->json, "uri"));
    const char *stem = uri && !mr_starts_with(uri, "data:") ? mr_path_stem(gltf->arena, uri) : NULL;
    stem = stem ? mr_percent_decoded(gltf->arena, stem) : NULL;
    return json_object_get(image->json, "name") || !stem ? mr_name_of(gltf, image, "texture", index)
                                                         : stem;
}

static int add_texture(mr_gltf *gltf, const mr_value *image, const char *name, mr_bytes file)
{
    marrow_model *model = gltf->model;
    struct mr_decoders *work =
        gltf->decoders ? gltf->decoders : MR_NEW(gltf->arena, struct mr_decoders, 1);
    gltf->decoders = work;
    if (!work || !MR_RESERVE(gltf->arena, work->images, work->image_count + 1) ||
        !MR_APPEND(gltf->arena, model->textures, model->texture_count))
        return MR_NONE;
    model->textures[model->texture_count - 1] =
        (mr_texture){mr_unique_name(&gltf->texture_names, name), .file = file};
    work->images[work->image_count++] = (pending_image){*image, model->texture_count - 1};
    return model->texture_count - 1;
}

/* MR_NONE for one that is missing or of an unknown kind, which is a warning. */
static int load_image(mr_gltf *gltf, const mr_value *image, const char *name)
{
    mr_value uri = mr_member(image, "uri"), view = mr_member(image, "bufferView");
    bool found = true;
    int stride = 0;
    mr_bytes file =
        view.json ? mr_buffer_view(gltf, &view, &stride) : mr_fetch_uri(gltf, &uri, &found);
    bool is_picture = file.bytes && (mr_is_png(file) || mr_is_jpeg(file));
    if (!found)
        mr_warn(gltf->context, mr_place_of(gltf, image), "missing-texture",
                "the texture \"%.200s\" was not found, so white stands in; put it beside the "
                "model, or add its folder as a search folder",
                json_string_value(uri.json));
    else if (file.bytes && !is_picture)
        mr_warn(gltf->context, mr_place_of(gltf, image), "missing-texture",
                "the texture \"%s\" is neither a PNG nor a JPEG, so white stands in; save it as "
                "one of those",
                name);
    return is_picture ? add_texture(gltf, image, name, file) : MR_NONE;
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

static void decode_band(void *bands, int job, int worker)
{
    (void)worker;
    const pending_band *own = (pending_band *)bands + job;
    mr_decode_band(own->decoding, own->band);
}

void mr_start_decoding_images(mr_gltf *gltf)
{
    struct mr_decoders *work = gltf->decoders;
    if (!work)
        return;
    work->pool = mr_pool_new(gltf->context->threads);
    for (int at = 0; work->pool && at < work->image_count; at++) {
        pending_image *image = &work->images[at];
        int bands = 0;
        image->decoding = mr_begin_decoding(gltf->arena, gltf->model->textures[image->texture].file,
                                            mr_pool_size(work->pool) / work->image_count, &bands);
        for (int band = 0; band < bands && MR_APPEND(gltf->arena, work->bands, work->band_count);
             band++)
            work->bands[work->band_count - 1] = (pending_band){image->decoding, band};
    }
    if (work->pool)
        mr_pool_start(work->pool, work->band_count, decode_band, work->bands);
    else
        mr_arena_fail(gltf->arena, MR_MEMORY_EXHAUSTED);
}

void mr_finish_decoding_images(mr_gltf *gltf)
{
    static const uint8_t black[MR_TEXEL_TILE * MR_TEXEL_TILE];
    const struct mr_decoders *work = gltf->decoders;
    if (!work || !work->pool)
        return;
    mr_pool_finish(work->pool);
    mr_pool_free(work->pool);
    for (int at = 0; at < work->image_count; at++) {
        mr_texture *texture = &gltf->model->textures[work->images[at].texture];
        const char *fault = mr_finish_decoding(work->images[at].decoding, texture);
        if (!fault)
            continue;
        mr_error(gltf->context, mr_place_of(gltf, &work->images[at].image), "bad-image",
                 "the texture \"%s\" cannot be read: %s; save it again", texture->name, fault);
        /* Validating goes on past a fault, so something must stand in. */
        *texture = (mr_texture){texture->name,   MR_TEXEL_TILE,  MR_TEXEL_TILE, 1,
                                .format = MR_L8, .texels = black};
    }
}
