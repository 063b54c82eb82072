/* A model's XML together with the files that it names. */
#include "base/path.h"
#include "base/text.h"
#include "formats/cgfx/cgfx.h"
#include "formats/cmdl/cmdl.h"
#include "formats/cmdl/writer.h"

typedef struct {
    const char *file;
    bool was_read_from_it; /* the model named a file of that name */
} companion;

/* A file keeps the name by which the model knew it, so that a rewrite changes nothing. */
static void point_at_file(mr_export *job, mr_reference *reference, companion *own, const char *name,
                          const char *extension, bool is_new)
{
    is_new |= job->names_after_output;
    if (!own->file) {
        own->file =
            is_new
                ? mr_name_texture_file(job, name, extension)
                : mr_name_beside(job,
                                 reference->file ? mr_path_stem(job->arena, reference->file) : name,
                                 extension);
        own->was_read_from_it =
            !is_new && (!reference->file || mr_same(reference->file, own->file));
    }
    reference->name = reference->name ? reference->name : name;
    reference->file = own->file;
}

static void point_at_files(mr_export *job, companion *textures, companion *sets)
{
    marrow_model *model = job->model;
    for (int at = 0; at < model->material_count; at++) {
        mr_material *material = &model->materials[at];
        for (int unit = 0; unit < material->mapper_count; unit++) {
            mr_reference *texture = &material->mappers[unit].texture;
            if (texture->index != MR_NONE)
                point_at_file(job, texture, &textures[texture->index],
                              model->textures[texture->index].name, ".ctex",
                              job->original->textures[texture->index].pixels != NULL);
        }
        for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
            mr_reference *set = &material->lighting.lookups[slot].set;
            if (set->index != MR_NONE)
                point_at_file(job, set, &sets[set->index], model->table_sets[set->index].name,
                              ".clts", false);
        }
    }
}

/* NULL also where the very file that it was read from lies there, and is still right. */
static FILE *open_companion(mr_export *job, const companion *own, const char *name,
                            const char *extension, bool changed)
{
    const char *file = own->file                 ? own->file
                       : job->names_after_output ? mr_name_texture_file(job, name, extension)
                                                 : mr_name_beside(job, name, extension),
               *path = mr_path_beside(job, file);
    struct stat facts;
    if (own->was_read_from_it && !changed && path && stat(path, &facts) == 0 &&
        mr_was_read(job->context, &facts))
        return NULL;
    return mr_open_beside(job, file);
}

static bool names_its_author(const mr_markup *markup)
{
    for (; markup; markup = markup->next) {
        for (int at = 0; at < markup->attribute_count; at++)
            if (mr_is_personal(markup, at))
                return true;
        if (names_its_author(markup->first_child))
            return true;
    }
    return false;
}

static void report_losses(const mr_export *job)
{
    const marrow_model *model = job->model;
    mr_place place = mr_model_place(model);
    if (names_its_author(model->extras.markup))
        mr_note(job->context, place, "dropped-author",
                "the author's name and source path are not passed on");
    mr_report_lost_finish(job);
}

static void save_clips(mr_export *job)
{
    const char *file = mr_name_beside(job, mr_path_stem(job->arena, job->path), ".bcskla");
    mr_note(job->context, mr_model_place(job->model), "clips-beside",
            "a .cmdl holds no clips, so they go into %s; play them with --anim %s", file, file);
    mr_cgfx_write_clips(job, mr_open_beside(job, file));
}

void mr_cmdl_save(mr_export *job)
{
    marrow_model *model = job->model;
    companion *textures = MR_NEW(job->arena, companion, model->texture_count),
              *sets = MR_NEW(job->arena, companion, model->table_set_count);
    if (!textures || !sets)
        return;
    if (mr_same_ignoring_case(mr_path_extension(job->path), ".cmat") && model->submodel_count) {
        mr_note(job->context, mr_model_place(model), "materials-only",
                "a .cmat holds only the materials");
        model->submodel_count = model->clip_count = 0;
    }
    mr_fit_names_to_xml(job->context, model);
    point_at_files(job, textures, sets);
    report_losses(job);
    mr_cmdl_write_models(job->stream, model);
    if (model->clip_count)
        save_clips(job);
    for (int at = 0; at < model->texture_count; at++) {
        const mr_texture *texture = &model->textures[at];
        FILE *stream = open_companion(job, &textures[at], texture->name, ".ctex",
                                      texture->is_patch ||
                                          texture->texels != job->original->textures[at].texels);
        if (stream)
            mr_cmdl_write_texture(stream, texture);
    }
    for (int at = 0; at < model->table_set_count; at++) {
        FILE *stream = open_companion(job, &sets[at], model->table_sets[at].name, ".clts",
                                      model->table_sets[at].is_patch);
        if (stream)
            mr_cmdl_write_table_set(stream, &model->table_sets[at]);
    }
}

void mr_ctex_save(mr_export *job)
{
    const mr_texture *texture = mr_sole_texture(job);
    if (texture)
        mr_cmdl_write_texture(job->stream, texture);
}
