/* A model's XML together with the files that it names. */
#include "base/path.h"
#include "base/text.h"
#include "formats/cmdl/cmdl.h"
#include "formats/cmdl/writer.h"
#include "formats/printing.h"

/* The file of one texture or table set. */
typedef struct {
    const char *file;
    bool is_named;         /* by a material */
    bool was_read_from_it; /* the model named a file of that name */
} companion;

typedef struct {
    mr_export *job;
    companion *of[MR_RESOURCE_KINDS];
} saving;

static const char *const extensions[] = {[MR_TEXTURES] = ".ctex", [MR_TABLE_SETS] = ".clts"};

static const char *name_of(const marrow_model *model, mr_resource_kind kind, int index)
{
    return kind == MR_TEXTURES ? model->textures[index].name : model->table_sets[index].name;
}

static bool is_made_by_conversion(const mr_export *job, mr_resource_kind kind, int index)
{
    return index >=
           (kind == MR_TEXTURES ? job->original->texture_count : job->original->table_set_count);
}

typedef void reference_visitor(saving *state, mr_resource_kind kind, mr_reference *reference);

static void visit_references(saving *state, reference_visitor *visit)
{
    marrow_model *model = state->job->model;
    for (mr_material *at = model->materials; at < model->materials + model->material_count; at++) {
        for (int unit = 0; unit < at->mapper_count; unit++)
            if (at->mappers[unit].texture.index != MR_NONE)
                visit(state, MR_TEXTURES, &at->mappers[unit].texture);
        for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
            if (at->lighting.lookups[slot].set.index != MR_NONE)
                visit(state, MR_TABLE_SETS, &at->lighting.lookups[slot].set);
    }
}

/* A file keeps the name by which the model knew it, so that a rewrite changes nothing. */
static void choose_file(saving *state, mr_resource_kind kind, mr_reference *reference)
{
    mr_export *job = state->job;
    companion *own = &state->of[kind][reference->index];
    if (own->file)
        return;
    const char *name = name_of(job->model, kind, reference->index);
    bool is_new = job->names_after_output ||
                  (kind == MR_TEXTURES && (is_made_by_conversion(job, kind, reference->index) ||
                                           job->original->textures[reference->index].pixels));
    own->file =
        is_new
            ? mr_name_texture_file(job, name, extensions[kind])
            : mr_name_side_file(&job->files,
                                reference->file ? mr_path_stem(job->arena, reference->file) : name,
                                extensions[kind]);
    own->is_named = true;
    own->was_read_from_it = !is_new && (!reference->file || mr_same(reference->file, own->file));
}

static void point_at_file(saving *state, mr_resource_kind kind, mr_reference *reference)
{
    reference->name =
        reference->name ? reference->name : name_of(state->job->model, kind, reference->index);
    reference->file = state->of[kind][reference->index].file;
}

static bool has_changed(const mr_export *job, mr_resource_kind kind, int index)
{
    return is_made_by_conversion(job, kind, index) ||
           mr_edit_of(&job->model->origin,
                      kind == MR_TEXTURES ? MR_EDITED_TEXTURE : MR_EDITED_TABLE_SET, index) ||
           (kind == MR_TEXTURES &&
            job->model->textures[index].texels != job->original->textures[index].texels);
}

/* Where the very file that it was read from lies there, and is still right, that stays. */
static void save_companion(saving *state, mr_resource_kind kind, int index)
{
    mr_export *job = state->job;
    companion *own = &state->of[kind][index];
    const char *name = name_of(job->model, kind, index);
    if (!own->file)
        own->file = job->names_after_output
                        ? mr_name_texture_file(job, name, extensions[kind])
                        : mr_name_side_file(&job->files, name, extensions[kind]);
    if (own->was_read_from_it && !has_changed(job, kind, index) &&
        mr_was_read_beside(&job->files, own->file))
        return;
    FILE *stream = mr_begin_side_file(&job->files);
    if (stream && kind == MR_TEXTURES)
        mr_cmdl_write_texture(stream, &job->model->textures[index]);
    else if (stream)
        mr_cmdl_write_table_sets(stream, &job->model->table_sets[index], 1);
    own->file = mr_end_side_file(&job->files, own->file);
}

/* For a side file that no material names, so that the next conversion knows it for ours. NULL if
 * memory is short. */
static const char *comment_on(mr_arena *arena, const char *name)
{
    const char *encoded = mr_percent_encoded(arena, name);
    char *comment = mr_format(arena, "<!-- Written beside this file: %s -->", encoded);
    /* A comment may not hold two hyphens. */
    for (char *at = comment ? strchr(comment, ':') : NULL;
         at && (at = strstr(at, "--")) && at[2] != '>';)
        *at = '~';
    return comment;
}

bool mr_cmdl_lists_side_file(mr_arena *arena, mr_bytes file, const char *name)
{
    const char *comment = comment_on(arena, name);
    return comment && mr_bytes_hold(file, comment);
}

static void list_side_file(mr_export *job, const char *name)
{
    const char *comment = comment_on(job->arena, name);
    if (comment)
        fprintf(job->stream, "%s\n", comment);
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
}

void mr_cmdl_save(mr_export *job)
{
    marrow_model *model = job->model;
    const int counts[] = {
        [MR_TEXTURES] = model->texture_count, [MR_TABLE_SETS] = model->table_set_count};
    saving state = {job,
                    {MR_NEW(job->arena, companion, model->texture_count),
                     MR_NEW(job->arena, companion, model->table_set_count)}};
    if (!state.of[MR_TEXTURES] || !state.of[MR_TABLE_SETS])
        return;
    mr_fit_names_to_xml(job);
    visit_references(&state, choose_file);
    report_losses(job);
    const char *clips = model->clip_count ? job->save_clips_beside(job) : NULL;
    for (mr_resource_kind kind = 0; kind < MR_RESOURCE_KINDS; kind++)
        for (int at = 0; at < counts[kind]; at++)
            save_companion(&state, kind, at);
    visit_references(&state, point_at_file);
    if (!mr_export_is_sound(job))
        return;
    mr_cmdl_write_models(mr_printer_for(job), model);
    if (clips)
        list_side_file(job, clips);
    for (mr_resource_kind kind = 0; kind < MR_RESOURCE_KINDS; kind++)
        for (int at = 0; at < counts[kind]; at++)
            if (!state.of[kind][at].is_named)
                list_side_file(job, state.of[kind][at].file);
}

void mr_cmat_save(mr_export *job)
{
    if (job->model->submodel_count)
        mr_note(job->context, mr_model_place(job->model), "materials-only",
                "a .cmat holds only the materials");
    job->model->submodel_count = job->model->clip_count = 0;
    mr_cmdl_save(job);
}

void mr_ctex_save(mr_export *job)
{
    const mr_texture *texture = mr_sole_texture(job);
    if (texture)
        mr_cmdl_write_texture(job->stream, texture);
}

void mr_clts_save(mr_export *job)
{
    mr_fit_names_to_xml(job);
    mr_cmdl_write_table_sets(job->stream, job->model->table_sets, job->model->table_set_count);
}
