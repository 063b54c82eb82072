/* The steps of replacing a model's geometry, and what is said of it. */
#include "edit/edit.h"
#include "formats/load.h"
#include "graft/graft.h"

static bool can_take_geometry(marrow_context *context, const marrow_model *model)
{
    if (model->script || model->conventions.has_pbr_materials)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "bad-replacement",
                "only a console model's geometry can be replaced, as in a CGFX, a banner or a "
                ".cmdl; convert this file to one of those first");
    else if (model->submodel_count == 0)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "bad-replacement",
                "the file holds no model whose geometry could be replaced; give a CGFX, a banner "
                "or a .cmdl that has one");
    return context->status == MARROW_OK;
}

/* NULL after a failure. */
static marrow_model *read_donor(marrow_context *context, const char *path)
{
    marrow_model *donor = mr_model_new(context, path);
    if (donor) {
        donor->keeps_skins = true;
        mr_read_model(context, donor, NULL);
    }
    if (mr_finish(context, donor ? donor->arena : NULL, path) == MARROW_OK && donor &&
        donor->script)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(donor), "bad-replacement",
                "a scene lends no geometry; convert it to .glb first");
    if (context->status == MARROW_OK)
        return donor;
    marrow_model_free(donor);
    return NULL;
}

/* The model, with lists of its own in that arena, and without shapes or meshes. */
static marrow_model begin_result(mr_arena *arena, const marrow_model *model)
{
    marrow_model result = *model;
    result.arena = arena;
#define COPY(array, count)                                                                         \
    result.array = mr_copy(arena, model->array, (size_t)model->count, sizeof *model->array)
    COPY(submodels, submodel_count);
    COPY(bones, bone_count);
    COPY(materials, material_count);
    COPY(textures, texture_count);
    COPY(table_sets, table_set_count);
    COPY(clips, clip_count);
    COPY(origin.edits, origin.edit_count);
    result.shapes = NULL;
    result.meshes = NULL;
    result.bone_order = NULL;
    result.shape_count = result.mesh_count = 0;
    return result;
}

/* The objects of a format without motion are bones only in name. */
static void survey_donor(mr_graft *graft)
{
    static const char *const still_formats[] = {".obj", ".ply", ".stl"};
    const marrow_model *donor = graft->donor;
    graft->donor_has_skeleton = true;
    for (int at = 0; at < MR_COUNT(still_formats); at++)
        graft->donor_has_skeleton &=
            donor->origin.codec != mr_format_with_extension(still_formats[at])->codec;
    graft->is_joint = MR_NEW(graft->scratch, bool, donor->bone_count);
    graft->has_faces = MR_NEW(graft->scratch, bool, donor->bone_count);
    if (!graft->is_joint || !graft->has_faces)
        return;
    for (const mr_shape *shape = donor->shapes; shape < donor->shapes + donor->shape_count; shape++)
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            for (int entry = 0; entry < set->bone_count; entry++) {
                graft->donor_has_skins |= mr_is_skinned(set);
                (mr_is_skinned(set) ? graft->is_joint : graft->has_faces)[set->bones[entry]] = true;
            }
}

/* Such as '; added bone "horn"'. */
static void add_clause(mr_advice *line, const char *before, const char *noun, const mr_roll *roll,
                       const char *after)
{
    const size_t length = strlen(line->text);
    if (roll->count)
        snprintf(line->text + length, sizeof line->text - length, ", %s %s%s %.140s%s", before,
                 noun, mr_plural((size_t)roll->count), mr_read_roll(roll).text, after);
}

/* How many of the original's items are partners of some of the donor's. */
static int count_paired(mr_arena *arena, const int *partners, int count, int own, bool **marks)
{
    int paired = 0;
    *marks = MR_NEW(arena, bool, own);
    for (int at = 0; *marks && at < count; at++) {
        if (partners[at] != MR_NONE && partners[at] < own && !(*marks)[partners[at]]) {
            (*marks)[partners[at]] = true;
            paired++;
        }
    }
    return paired;
}

static void summarise(mr_graft *graft)
{
    const marrow_model *original = graft->original, *result = &graft->result;
    bool *is_paired = NULL, *has_mesh = MR_NEW(graft->scratch, bool, result->material_count);
    const int bones = count_paired(graft->scratch, graft->bone_partners, graft->donor->bone_count,
                                   original->bone_count, &is_paired),
              materials =
                  count_paired(graft->scratch, graft->material_partners,
                               graft->donor->material_count, original->material_count, &is_paired);
    if (!has_mesh || !mr_graft_is_sound(graft))
        return;
    for (int at = 0; at < graft->mesh_count; at++)
        has_mesh[mr_material_of_graft_mesh(graft, at)] |= graft->meshes[at].is_drawn;
    mr_roll new_bones = {0}, new_materials = {0}, idle = {0};
    for (int at = original->bone_count; at < result->bone_count; at++)
        mr_add_to_roll(&new_bones, result->bones[at].name);
    for (int at = mr_count_free_materials(original); at < result->material_count; at++)
        if (at >= original->material_count || !has_mesh[at])
            mr_add_to_roll(at < original->material_count ? &idle : &new_materials,
                           result->materials[at].name);
    mr_advice clauses = {""};
    add_clause(&clauses, "added", "bone", &new_bones, "");
    add_clause(&clauses, "added", "material", &new_materials, "");
    add_clause(&clauses, "left", "material", &idle, " without a mesh");
    const mr_graft_tally *tally = &graft->tally;
    mr_report_remarks(graft);
    mr_note(graft->context, mr_donor_place(graft), "replaced-geometry",
            "matched %d of %d bones and %d of %d materials%s (meshes: %d unchanged, %d changed, %d "
            "added, %d removed)",
            bones, original->bone_count, materials, original->material_count, clauses.text,
            tally->unchanged, tally->changed, tally->added, tally->removed);
}

static void run_steps(mr_graft *graft)
{
    static void (*const steps[])(mr_graft *) = {survey_donor,
                                                mr_undo_renumbering,
                                                mr_find_bone_partners,
                                                mr_find_material_partners,
                                                mr_find_other_looks,
                                                mr_find_homes,
                                                mr_take_original_pieces,
                                                mr_place_donor,
                                                mr_place_hung_objects,
                                                mr_take_donor_pieces,
                                                mr_find_shuffles,
                                                mr_sort_faces,
                                                mr_build_meshes,
                                                summarise,
                                                mr_settle_graft};
    for (int at = 0; at < MR_COUNT(steps) && mr_graft_is_sound(graft); at++)
        steps[at](graft);
}

/* It works in a draft, so that a failure leaves the model as it was. */
marrow_status marrow_model_replace_geometry(marrow_context *context, marrow_model *model,
                                            const char *path)
{
    mr_begin(context);
    marrow_model *donor = can_take_geometry(context, model) ? read_donor(context, path) : NULL;
    if (!donor)
        return context->status;
    mr_arena *draft = mr_draft_of(model->arena);
    mr_graft graft = {context, draft ? mr_scratch_of(draft) : NULL, model, donor};
    if (graft.scratch) {
        graft.result = begin_result(draft, model);
        run_steps(&graft);
    }
    marrow_model_free(graft.exporter);
    mr_arena_free(graft.scratch);
    /* New materials go on using the donor's pictures and tables. */
    if (mr_finish(context, draft, path) == MARROW_OK && graft.fitted)
        mr_free_arena_with(model->arena, donor->arena);
    else
        marrow_model_free(donor);
    if (context->status != MARROW_OK || mr_finish_editing(context, model) != MARROW_OK) {
        mr_arena_free(draft);
        return context->status;
    }
    mr_keep_draft(model->arena, draft);
    graft.result.arena = model->arena;
    *model = graft.result;
    return MARROW_OK;
}
