/* Writes a whole CGFX file, in the revisions of the official banner converter. */
#include "anim/clips.h"
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/writer.h"

static void rename_item(mr_export *job, mr_namer *taken, const char **name)
{
    if (*name && **name)
        mr_rename_repeat(job->context, job->model, taken, name);
    else
        *name = mr_unique_name(taken, "unnamed");
}

#define MAKE_UNIQUE(items, first, count)                                                           \
    do {                                                                                           \
        mr_namer taken = {job->arena};                                                             \
        for (int item = first; item < (first) + (count); item++)                                   \
            rename_item(job, &taken, &(items)[item].name);                                         \
    } while (0)

static void make_names_unique_in(mr_export *job, const mr_submodel *submodel)
{
    MAKE_UNIQUE(job->model->bones, submodel->bones.first, submodel->bones.count);
    MAKE_UNIQUE(job->model->materials, submodel->materials.first, submodel->materials.count);
    MAKE_UNIQUE(job->model->mesh_nodes, submodel->mesh_nodes.first, submodel->mesh_nodes.count);
}

static void make_names_unique(mr_export *job)
{
    marrow_model *model = job->model;
    MAKE_UNIQUE(model->submodels, 0, model->submodel_count);
    MAKE_UNIQUE(model->materials, 0, mr_count_free_materials(model));
    MAKE_UNIQUE(model->textures, 0, model->texture_count);
    MAKE_UNIQUE(model->table_sets, 0, model->table_set_count);
    for (int at = 0; at < model->submodel_count; at++)
        make_names_unique_in(job, &model->submodels[at]);
    for (int at = 0; at < model->table_set_count; at++) {
        mr_table_set *set = &model->table_sets[at];
        set->tables =
            mr_copy(job->arena, set->tables, (size_t)set->table_count, sizeof *set->tables);
        MAKE_UNIQUE(set->tables, 0, set->tables ? set->table_count : 0);
    }
}

/* The GPU cannot cull both faces, so such meshes are hidden. */
static void hide_unseen_meshes(marrow_model *model)
{
    for (int at = 0; at < model->mesh_count; at++)
        model->meshes[at].visible &=
            model->materials[model->meshes[at].material].culling != MR_CULL_BOTH;
}

static void report_losses(const mr_export *job)
{
    const marrow_model *model = job->model;
    mr_place place = mr_model_place(model);
    bool has_markup = model->extras.markup != NULL, needs_other_lights = false;
    for (int at = 0; at < model->submodel_count; at++)
        has_markup |= model->submodels[at].extras.markup != NULL;
    for (int at = 0; at < model->material_count; at++) {
        has_markup |= model->materials[at].extras.markup != NULL;
        needs_other_lights |=
            model->materials[at].vertex_lit || model->materials[at].hemisphere_lit;
    }
    for (int at = 0; at < model->light_set_count; at++)
        needs_other_lights |= model->light_sets[at].fragment_light_count == 0 &&
                              mr_pack_color(model->light_sets[at].ambient) & 0xFFFFFF;
    if (has_markup)
        mr_note(job->context, place, "dropped-markup", "edit data and unknown XML are left out");
    if (needs_other_lights && model->light_set_count)
        mr_warn(job->context, place, "dropped-lights",
                "vertex, hemisphere and lone ambient lights are left out, since their bytes are "
                "not known; light the materials by fragment");
    if (model->fog_count)
        mr_warn(job->context, place, "dropped-fog",
                "fog is left out, since its bytes are not known; keep the original file");
}

static void ready_clips(mr_export *job)
{
    mr_ready_clips_for_console(job->context, job->model, job->original);
    MAKE_UNIQUE(job->model->clips, 0, job->model->clip_count);
}

void mr_cgfx_prepare(mr_export *job)
{
    make_names_unique(job);
    hide_unseen_meshes(job->model);
    report_losses(job);
    ready_clips(job);
}

/* SPICA always reads sixteen slots. A banner has the fifteen of official ones, and SPICA survives
 * that only if two dictionaries follow them. */
static void list_contents(mr_export *job, mr_cgfx_writer *out, bool has_only_clips,
                          mr_contents contents)
{
    const marrow_model *model = job->model;
    if (!job->is_banner)
        mr_new_block(out, MR_COUNTED_SIZE);
    if (!has_only_clips) {
        MR_LIST(out, contents, MR_SLOT_MODELS, model->submodels, model->submodel_count);
        MR_LIST(out, contents, MR_SLOT_TEXTURES, model->textures, model->texture_count);
        MR_LIST(out, contents, MR_SLOT_TABLE_SETS, model->table_sets, model->table_set_count);
        MR_LIST(out, contents, MR_SLOT_MATERIALS, model->materials, mr_count_free_materials(model));
        mr_cgfx_list_environment(out, contents);
    }
    mr_cgfx_list_animations(out, contents);
    int listed = 0;
    for (mr_cgfx_slot slot = 0; slot < MR_SLOT_CAMERA_CLIPS; slot++)
        listed += contents[slot] != 0;
    for (; job->is_banner && listed < MR_LEADING_DICTIONARIES; listed++)
        mr_new_empty_dictionary(out);
}

static void write_contents(mr_export *job, mr_cgfx_writer *out, const mr_contents contents)
{
    const marrow_model *model = job->model;
    const marrow_pose *rest = mr_pose_in(job->arena, model);
    mr_placed_bone *placed = MR_NEW(job->arena, mr_placed_bone, model->bone_count);
    if (!rest || !placed || !mr_export_is_sound(job))
        return;
    mr_place_bones_in_model(rest, placed);

    for (int at = 0; at < model->submodel_count; at++)
        mr_cgfx_write_model(out, mr_dictionary_slot(contents[MR_SLOT_MODELS], at),
                            &model->submodels[at], rest, placed);
    for (int at = 0; at < model->texture_count; at++)
        mr_cgfx_write_texture(out, mr_dictionary_slot(contents[MR_SLOT_TEXTURES], at),
                              &model->textures[at]);
    for (int at = 0; at < model->table_set_count; at++)
        mr_cgfx_write_table_set(out, mr_dictionary_slot(contents[MR_SLOT_TABLE_SETS], at),
                                &model->table_sets[at]);
    for (int at = 0; at < mr_count_free_materials(model); at++)
        mr_cgfx_write_material(out, mr_dictionary_slot(contents[MR_SLOT_MATERIALS], at),
                               &model->materials[at]);
    mr_cgfx_write_environment(out, contents);
}

/* With no stream it only measures. */
static mr_file_sizes write_file(mr_export *job, bool has_only_clips, FILE *stream)
{
    mr_cgfx_writer out = {job->arena, job->model};
    mr_contents contents = {0};
    mr_begin_cgfx(&out);
    if (mr_export_is_sound(job))
        list_contents(job, &out, has_only_clips, contents);
    if (!has_only_clips)
        write_contents(job, &out, contents);
    size_t before_clips = out.size;
    if (mr_export_is_sound(job))
        mr_cgfx_write_animations(&out, contents);
    size_t clips = out.size - before_clips;
    mr_finish_cgfx(&out);
    mr_file_sizes found = {out.size, out.geometry_size, out.texel_size, clips};
    mr_report_limits(job, &out);
    if (stream && mr_export_is_sound(job))
        fwrite(out.bytes, 1, out.size, stream);
    mr_release(job->arena, out.bytes);
    return found;
}

void mr_cgfx_save_clips(mr_export *job)
{
    ready_clips(job);
    write_file(job, true, job->stream);
}

void mr_cgfx_save(mr_export *job)
{
    write_file(job, false, job->stream);
}

mr_file_sizes mr_cgfx_measure(mr_export *job)
{
    return write_file(job, false, NULL);
}
