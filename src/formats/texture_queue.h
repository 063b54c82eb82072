/* The picture files that a model brings, which other threads decode while the rest of it is read.
 */
#ifndef MR_FORMATS_TEXTURE_QUEUE_H
#define MR_FORMATS_TEXTURE_QUEUE_H

#include "base/names.h"
#include "model/model.h"
#include "model/pbr.h"

/* Set the first fields, as far as they apply, and zero the rest. */
typedef struct {
    marrow_context *context;
    marrow_model *model;
    const char *picture_folder; /* a subfolder to look in before "textures" */
    bool black_stands_in;       /* for the next picture, if it is missing; otherwise white does */

    mr_namer names;
    mr_map listed_folders, nearby_names; /* the names are in lower case */
    struct mr_queued_picture *pictures;
    struct mr_queued_band *bands;
    int picture_count, band_count;
    struct mr_pool *pool;
} mr_texture_queue;

/* The file of that very name: beside the file that names it, beside the model, or in their usual
 * subfolders. NULL if there is none. */
const char *mr_find_picture(const mr_texture_queue *queue, const mr_picture_source *source);

/* Adds a texture, under a name that no other has, and returns its index. It has only that name
 * until the decoding is finished. It is the file at `path`, or if that is NULL the source's
 * content, which must last as long as the model. Where that is missing or cannot be read, a file
 * with the same stem serves. MR_NONE if nothing does, which has been reported. */
int mr_queue_texture(mr_texture_queue *queue, mr_place place, const char *name,
                     const mr_picture_source *source, const char *path);

/* Call each once, in this order, after the last texture is queued. */
void mr_start_decoding_textures(mr_texture_queue *queue);
void mr_finish_decoding_textures(mr_texture_queue *queue);

#endif
