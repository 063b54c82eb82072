/* What a writer is handed: a clone of the model, readied for its format and free to be changed, and
 * the files to write it to. */
#ifndef MR_FORMATS_EXPORT_H
#define MR_FORMATS_EXPORT_H

#include "io/output_set.h"
#include "model/overflow.h"
#include "pose/skin.h"

typedef struct mr_export {
    marrow_context *context;
    marrow_model *model;
    const marrow_model *original;
    mr_arena *arena;
    const struct mr_exchange *exchange; /* for a format with MR_FOR_EXCHANGE */

    const char *path, *extension;
    const char *stem; /* that side files are named after */
    bool names_after_output;
    FILE *stream; /* of that path */
    mr_output_set files;
    /* For a format with a side file for clips: writes that, and returns its name. */
    const char *(*save_clips_beside)(struct mr_export *job);
    const void *driver_data;
    const char *slot; /* of the banner that the output goes into, or NULL */
    bool is_banner;   /* the output is for the HOME menu, in a slot or not */
} mr_export;

bool mr_export_is_sound(const mr_export *job);

/* As mr_name_side_file, led by the model's name so that two models' textures seldom meet. */
const char *mr_name_texture_file(mr_export *job, const char *texture, const char *extension);

/* Writes the texture's own file if that will do, and otherwise a PNG. */
void mr_write_picture(mr_export *job, FILE *stream, const mr_texture *texture, bool jpeg_will_do);
/* The same as a side file. Returns the name that it gets. */
const char *mr_write_picture_beside(mr_export *job, const char *name, const mr_texture *texture,
                                    bool jpeg_will_do);
/* The same for pixels that are no texture's, as a PNG. */
const char *mr_write_image_beside(mr_export *job, const char *name, const marrow_image *image);

/* Numbers a name that is taken, and warns of that. Returns whether it has. */
bool mr_rename_repeat(marrow_context *context, const marrow_model *model, mr_namer *taken,
                      const char **name);

/* The model's only texture; NULL if it has none or several, which it reports. */
const mr_texture *mr_sole_texture(mr_export *job);

/* Those before the first model's belong to none. */
static inline int mr_count_free_materials(const marrow_model *model)
{
    return model->submodel_count ? model->submodels->materials.first : model->material_count;
}

#endif
