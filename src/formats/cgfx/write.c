/* Writes a whole CGFX file, in the revisions of the official banner converter. */
#include "anim/clips.h"
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/writer.h"
#include "model/staging.h"

static void report_losses(const mr_export *job)
{
    const marrow_model *model = job->model;
    mr_place place = mr_model_place(model);
    bool needs_other_lights = false;
    for (int at = 0; at < model->material_count; at++)
        needs_other_lights |=
            model->materials[at].vertex_lit || model->materials[at].hemisphere_lit;
    for (int at = 0; at < model->light_set_count; at++)
        needs_other_lights |= model->light_sets[at].fragment_light_count == 0 &&
                              mr_pack_color(model->light_sets[at].ambient) & 0xFFFFFF;
    mr_report_lost_markup(job);
    if (needs_other_lights && model->light_set_count)
        mr_warn(job->context, place, "dropped-lights",
                "vertex, hemisphere and lone ambient lights are left out, since their bytes are "
                "not known; light the materials by fragment");
    bool has_other_lights = false;
    for (int at = 0; at < model->light_count; at++)
        has_other_lights |= model->lights[at].kind == MR_VERTEX_LIGHT ||
                            model->lights[at].kind == MR_HEMISPHERE_LIGHT;
    if ((has_other_lights && !needs_other_lights) || mr_has_idle_lights(model) ||
        model->scene_count > 1)
        mr_note(job->context, place, "dropped-staging",
                "only the first scene is kept, and of its lights only the fragment and ambient "
                "ones that are on");
    if (model->fog_count)
        mr_warn(job->context, place, "dropped-fog",
                "fog is left out, since its bytes are not known; keep the original file");
}

static void ready_clips(mr_export *job)
{
    mr_ready_clips_for_console(job->context, job->model, job->original);
    mr_make_clip_names_unique(job);
}

void mr_cgfx_prepare(mr_export *job)
{
    mr_make_names_unique(job);
    mr_hide_unseen_meshes(job->model);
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
    mr_rest rest = {0};
    if (!mr_find_rest(job->arena, model, &rest) || !mr_export_is_sound(job))
        return;
    for (int at = 0; at < model->submodel_count; at++)
        mr_cgfx_write_model(out, mr_dictionary_slot(contents[MR_SLOT_MODELS], at),
                            &model->submodels[at], rest.pose, rest.placed);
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
