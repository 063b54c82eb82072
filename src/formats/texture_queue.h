/* The picture files that a model brings, which other threads decode while the rest of it is read.
 */
#ifndef MR_FORMATS_TEXTURE_QUEUE_H
#define MR_FORMATS_TEXTURE_QUEUE_H

#include "base/names.h"
#include "model/model.h"

/* Set the first two fields and zero the rest. */
typedef struct {
    marrow_context *context;
    marrow_model *model;

    mr_namer names;
    struct mr_queued_picture *pictures;
    struct mr_queued_band *bands;
    int picture_count, band_count;
    struct mr_pool *pool;
} mr_texture_queue;

/* Adds a texture, under a name that no other has, and returns its index. It has only that name
 * until the decoding is finished. The file must last as long as the model. MR_NONE for a file of no
 * known kind, which is a warning. */
int mr_queue_texture(mr_texture_queue *queue, mr_place place, const char *name, mr_bytes file);

/* Call each once, in this order, after the last texture is queued. */
void mr_start_decoding_textures(mr_texture_queue *queue);
void mr_finish_decoding_textures(mr_texture_queue *queue);

void mr_warn_of_missing_texture(marrow_context *context, mr_place place, const char *named);

#endif
