/* Writes a whole BCH file, in the version of the one that the model came from. */
#include "anim/clips.h"
#include "formats/bch/bch.h"
#include "formats/bch/write_parts.h"
#include "formats/pica/state.h"

/* ---- What a BCH cannot hold ---- */

static int version_for(const marrow_model *model)
{
    int version = mr_bch_version_of(model);
    return version >= MR_BCH_OLDEST_VERSION && version <= MR_BCH_NEWEST_VERSION
               ? version
               : MR_BCH_USUAL_VERSION;
}

static void report_lost_user_data(const mr_export *job)
{
    const marrow_model *model = job->model;
    int count = model->extras.user_data_count;
    for (int at = 0; at < model->texture_count; at++)
        count += model->textures[at].extras.user_data_count;
    for (int at = 0; at < model->table_set_count; at++)
        count += model->table_sets[at].extras.user_data_count;
    if (count)
        mr_warn(job->context, mr_model_place(model), "dropped-user-data",
                "a BCH has no place for the user data of textures, tables or the whole file, so "
                "%d entr%s left out; put them on the model or a material",
                count, count == 1 ? "y is" : "ies are");
}

static void report_lost_attributes(const mr_export *job)
{
    const marrow_model *model = job->model;
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++)
        for (mr_usage usage = MR_BCH_USAGES; usage < MR_CONSOLE_USAGES; usage++)
            if (mr_has_attribute(shape->vertices, usage))
                mr_warn(job->context, mr_place_at(model, shape->extras.location),
                        "dropped-attribute",
                        "user attribute %d is left out, since a BCH holds only the first three; "
                        "renumber it",
                        usage - MR_USER0);
}

static void report_rounded_colors(const mr_export *job)
{
    const marrow_model *model = job->model;
    const float half_step = 0.5F / UINT8_MAX;
    float worst = 0;
    for (int at = 0; at < model->material_count; at++) {
        for (mr_color_slot slot = 0; slot < MR_COLOR_COUNT; slot++) {
            const mr_color given = model->materials[at].colors[slot],
                           kept = mr_pica_decode_color(mr_pack_color(given));
            worst = fmaxf(worst, fmaxf(fmaxf(fabsf(given.r - kept.r), fabsf(given.g - kept.g)),
                                       fmaxf(fabsf(given.b - kept.b), fabsf(given.a - kept.a))));
        }
    }
    if (worst > 2 * half_step)
        mr_warn(job->context, mr_model_place(model), "rounded-colors",
                "a BCH holds a material's colours only from 0 to 1, so some are cut to that; "
                "brighten the lights or the combiner instead");
    else if (worst > half_step / 100)
        mr_note(job->context, mr_model_place(model), "rounded-colors",
                "the materials' colours are rounded to 8 bits");
}

static void report_losses(const mr_export *job)
{
    const marrow_model *model = job->model;
    const mr_place place = mr_model_place(model);
    const int version = mr_bch_version_of(model), loose = mr_count_free_materials(model);
    if (version != MR_NONE && version != version_for(model))
        mr_warn(job->context, place, "bch-version",
                "BCH version 0x%02X is unknown, so 0x%02X is written, which its game may refuse; "
                "replace only parts of the file, which keeps its version",
                version, version_for(model));
    if (loose)
        mr_warn(job->context, place, "dropped-materials",
                "a BCH holds materials only in a model, so %d that %s in none %s left out; write a "
                ".cgfx or a .cmat",
                loose, loose == 1 ? "is" : "are", loose == 1 ? "is" : "are");
    for (const mr_submodel *at = model->submodels; at < model->submodels + model->submodel_count;
         at++)
        if (!at->visible || !at->branch_visible)
            mr_warn(job->context, mr_place_at(model, at->extras.location), "shown-model",
                    "model \"%.200s\" is hidden, and programs show it, since they pass over that "
                    "flag of a BCH; hide its meshes instead",
                    at->name);
    mr_report_lost_markup(job);
    report_rounded_colors(job);
    report_lost_user_data(job);
    report_lost_attributes(job);
}

/* What the former file had that the reader passes over in silence, since no picture needs it. */
static void report_unread_parts(const mr_export *job, mr_record root)
{
    mr_records models = mr_bch_contents(root, MR_BCH_MODELS);
    int64_t loose = mr_u32(root, mr_bch_slot_field(MR_BCH_SETTINGS) + MR_BCH_ARRAY_COUNT);
    MR_EACH(at, models) {
        mr_record former = mr_record_at(models, at);
        loose -= mr_u32(former, MR_BCH_MODEL_MATERIALS + MR_BCH_ARRAY_COUNT);
        if (mr_bch_of(root)->has_culling_array &&
            mr_u32(former, MR_BCH_MODEL_CULLING + MR_BCH_ARRAY_COUNT))
            mr_warn(job->context, mr_place_at(job->model, mr_location_of(former)),
                    "dropped-culling",
                    "the model's culling data is left out, so a game draws all of its triangles "
                    "all the time; replace only parts of the file, which keeps the rest");
    }
    if (loose > 0)
        mr_warn(job->context, mr_model_place(job->model), "dropped-materials",
                "settings of materials that are in none of the file's models are left out; replace "
                "only parts of the file, which keeps the rest");
}

void mr_bch_prepare(mr_export *job)
{
    mr_make_names_unique(job);
    mr_hide_unseen_meshes(job->model);
    report_losses(job);
    mr_ready_clips_for_console(job->context, job->model, job->original);
    if (mr_export_is_sound(job))
        mr_switch_by_nodes(job->context, job->model);
    mr_make_clip_names_unique(job);
}

/* ---- The file ---- */

mr_record mr_bch_open_origin(mr_bch *reader, marrow_model *model)
{
    *reader = (mr_bch){{&mr_bch_dialect, NULL, model, model->path, model->origin.bytes, UINT64_MAX,
                        .failed = mr_bch_version_of(model) == MR_NONE}};
    return reader->binary.failed ? (mr_record){&reader->binary} : mr_bch_open(reader);
}

void mr_bch_imitate(mr_bch_writer *out, mr_bch *source)
{
    out->source = &source->binary;
    source->binary.failed |= source->version != out->version;
    if (source->binary.failed)
        return;
    out->numbering = source->numbering;
    out->has_culling_array = source->has_culling_array;
    out->has_commands_again = source->has_commands_again;
}

/* The root lists every model's settings again. */
static void list_settings(mr_bch_writer *out, const size_t *settings)
{
    const marrow_model *model = out->draft.model;
    const int first = mr_count_free_materials(model);
    const char **names = MR_NEW(out->draft.arena, const char *, model->material_count + 1);
    mr_namer taken = {out->draft.arena};
    if (!names)
        return;
    for (const mr_submodel *owner = model->submodels;
         owner < model->submodels + model->submodel_count; owner++)
        for (int at = owner->materials.first; at < owner->materials.first + owner->materials.count;
             at++)
            names[at] =
                mr_unique_name(&taken, mr_bch_settings_name(out, &model->materials[at], owner));
    size_t slot = mr_bch_new_dictionary(out, mr_bch_root_field(out, MR_BCH_SETTINGS), names + first,
                                        sizeof *names, model->material_count - first, 4);
    for (int at = first; at < model->material_count; at++, slot += 4)
        mr_bch_set_pointer(out, slot, settings[at]);
}

static void write_contents(mr_export *job, mr_bch_writer *out)
{
    const marrow_model *model = job->model;
    mr_rest rest = {0};
    size_t *settings = MR_NEW(job->arena, size_t, model->material_count + 1);
    if (!settings || !mr_find_rest(job->arena, model, &rest))
        return;
    size_t slot = MR_BCH_LIST(out, MR_BCH_MODELS, model->submodels, model->submodel_count);
    for (int at = 0; at < model->submodel_count; at++, slot += 4)
        mr_bch_write_model(out, slot, &model->submodels[at], &rest, settings);
    list_settings(out, settings);
    slot = MR_BCH_LIST(out, MR_BCH_TEXTURES, model->textures, model->texture_count);
    for (int at = 0; at < model->texture_count; at++, slot += 4)
        mr_bch_write_texture(out, slot, &model->textures[at]);
    slot = MR_BCH_LIST(out, MR_BCH_TABLE_SETS, model->table_sets, model->table_set_count);
    for (int at = 0; at < model->table_set_count; at++, slot += 4)
        mr_bch_write_table_set(out, slot, &model->table_sets[at]);
    mr_bch_write_staging(job, out);
}

void mr_bch_save(mr_export *job)
{
    mr_bch source;
    mr_bch_writer out = mr_bch_begin(job->arena, job->model, version_for(job->model));
    report_unread_parts(job, mr_bch_open_origin(&source, job->model));
    mr_bch_imitate(&out, &source);
    if (mr_export_is_sound(job))
        write_contents(job, &out);
    if (mr_export_is_sound(job))
        mr_bch_write_clips(job, &out);
    mr_bytes file = mr_bch_finish(job, &out, &(mr_bch_original){0});
    if (file.size)
        fwrite(file.bytes, 1, file.size, job->stream);
    mr_bch_close(&source);
}
