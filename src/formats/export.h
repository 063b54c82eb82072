/* One conversion in progress: a clone of the model for the writer to change, and the files so far.
 */
#ifndef MR_FORMATS_EXPORT_H
#define MR_FORMATS_EXPORT_H

#include "base/output.h"
#include "convert/fit.h"
#include "model/names.h"

typedef struct {
    marrow_context *context;
    marrow_model *model;
    const marrow_model *original;
    bool is_scene, names_after_output;
    mr_arena *arena;
    mr_fit_settings fit;
    const char *path;
    FILE *stream; /* of that path */

    mr_output **outputs; /* they are committed together */
    int output_count;
    mr_namer file_names;
} mr_export;

bool mr_export_is_sound(const mr_export *job);

/* A safe name for a file beside the output, unlike any before it. */
const char *mr_name_beside(mr_export *job, const char *stem, const char *extension);
/* The same for a texture, led by the model's name so that two models' textures do not collide. */
const char *mr_name_texture_file(mr_export *job, const char *texture, const char *extension);
const char *mr_path_beside(mr_export *job, const char *name);
/* These return NULL after a failure, which they report. The main file is opened first. */
FILE *mr_open_output(mr_export *job, const char *path);
FILE *mr_open_beside(mr_export *job, const char *name);
/* Puts every file in its place; after a failure, none. */
void mr_commit_outputs(mr_export *job);

/* Writes the texture's own file if that will do, and otherwise a PNG. */
void mr_write_picture(mr_export *job, FILE *stream, const mr_texture *texture, bool jpeg_will_do);

/* For the console's formats. */
void mr_report_lost_finish(const mr_export *job);

/* The model's only texture; NULL if it has none or several, which it reports. */
const mr_texture *mr_sole_texture(mr_export *job);

/* Those before the first model's belong to none. */
static inline int mr_count_free_materials(const marrow_model *model)
{
    return model->submodel_count ? model->submodels->materials.first : model->material_count;
}

#endif
