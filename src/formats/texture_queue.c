#include "formats/texture_queue.h"

#include "base/pool.h"
#include "image/picture.h"

struct mr_queued_picture {
    mr_place place;
    int texture;
    mr_decoding *decoding;
};

struct mr_queued_band {
    mr_decoding *decoding;
    int band;
};

void mr_warn_of_missing_texture(marrow_context *context, mr_place place, const char *named)
{
    mr_warn(context, place, "missing-texture",
            "the texture \"%.200s\" was not found, so white stands in; put it beside the model, or "
            "add its folder as a search folder",
            named);
}

int mr_queue_texture(mr_texture_queue *queue, mr_place place, const char *name, mr_bytes file)
{
    marrow_model *model = queue->model;
    if (!mr_is_png(file) && !mr_is_jpeg(file)) {
        mr_warn(queue->context, place, "missing-texture",
                "the texture \"%s\" is neither a PNG nor a JPEG, so white stands in; save it as "
                "one of those",
                name);
        return MR_NONE;
    }
    place.pointer = place.pointer ? mr_copy_string(model->arena, place.pointer) : NULL;
    if (!MR_RESERVE(model->arena, queue->pictures, queue->picture_count + 1) ||
        !MR_APPEND(model->arena, model->textures, model->texture_count))
        return MR_NONE;
    int index = model->texture_count - 1;
    queue->names.arena = model->arena;
    model->textures[index] = (mr_texture){mr_unique_name(&queue->names, name), .file = file};
    queue->pictures[queue->picture_count++] = (struct mr_queued_picture){place, index};
    return index;
}

static void decode_band(void *bands, int job, int worker)
{
    (void)worker;
    const struct mr_queued_band *own = (struct mr_queued_band *)bands + job;
    mr_decode_band(own->decoding, own->band);
}

void mr_start_decoding_textures(mr_texture_queue *queue)
{
    mr_arena *arena = queue->model->arena;
    if (queue->picture_count == 0)
        return;
    queue->pool = mr_pool_new(queue->context->threads);
    for (int at = 0; queue->pool && at < queue->picture_count; at++) {
        struct mr_queued_picture *picture = &queue->pictures[at];
        int bands = 0;
        picture->decoding =
            mr_begin_decoding(arena, queue->model->textures[picture->texture].file,
                              mr_pool_size(queue->pool) / queue->picture_count, &bands);
        for (int band = 0; band < bands && MR_APPEND(arena, queue->bands, queue->band_count);
             band++)
            queue->bands[queue->band_count - 1] = (struct mr_queued_band){picture->decoding, band};
    }
    if (queue->pool)
        mr_pool_start(queue->pool, queue->band_count, decode_band, queue->bands);
    else
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
}

void mr_finish_decoding_textures(mr_texture_queue *queue)
{
    static const uint8_t black[MR_TEXEL_TILE * MR_TEXEL_TILE];
    if (!queue->pool)
        return;
    mr_pool_finish(queue->pool);
    mr_pool_free(queue->pool);
    for (int at = 0; at < queue->picture_count; at++) {
        mr_texture *texture = &queue->model->textures[queue->pictures[at].texture];
        const char *fault = mr_finish_decoding(queue->pictures[at].decoding, texture);
        if (!fault)
            continue;
        mr_error(queue->context, queue->pictures[at].place, "bad-image",
                 "the texture \"%s\" cannot be read: %s; save it again", texture->name, fault);
        /* Validating goes on past a fault, so something must stand in. */
        *texture = (mr_texture){texture->name,   MR_TEXEL_TILE,  MR_TEXEL_TILE, 1,
                                .format = MR_L8, .texels = black};
    }
}
