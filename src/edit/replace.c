/* Puts another file's texture or materials in the place of a model's own. */
#include "edit/edit.h"
#include "formats/load.h"

/* It lasts as long as the model. With `shares`, it starts with the model's textures and tables, so
 * that its materials can name them. NULL after a failure. */
static marrow_model *read_donor(marrow_context *context, marrow_model *model, const char *path,
                                bool shares)
{
    if (model->script) {
        mr_fail(
            context, MARROW_BAD_ARGUMENT, mr_model_place(model), "bad-replacement",
            "a scene makes its own textures and materials; change the script, or convert it first");
        return NULL;
    }
    marrow_model *donor = mr_model_new(context, path);
    if (!donor || !mr_free_arena_with(model->arena, donor->arena)) {
        mr_finish(context, NULL, path);
        mr_arena_forget_failure(model->arena);
        return NULL;
    }
    for (int at = 0; shares && at < model->texture_count; at++)
        if (MR_APPEND(donor->arena, donor->textures, donor->texture_count))
            donor->textures[donor->texture_count - 1] = model->textures[at];
    for (int at = 0; shares && at < model->table_set_count; at++)
        if (MR_APPEND(donor->arena, donor->table_sets, donor->table_set_count))
            donor->table_sets[donor->table_set_count - 1] = model->table_sets[at];
    if (mr_arena_state(donor->arena) == MR_MEMORY_FINE)
        mr_read_model(context, donor, NULL);
    return mr_finish(context, donor->arena, path) == MARROW_OK ? donor : NULL;
}

static mr_texture *texture_named(const marrow_model *model, mr_suggestion *nearest)
{
    for (int at = 0; at < model->texture_count; at++) {
        if (mr_same(model->textures[at].name, nearest->word))
            return &model->textures[at];
        mr_suggest(nearest, model->textures[at].name);
    }
    return NULL;
}

static int supply(mr_reference *reference, const char *name, int index)
{
    if (reference->index != MR_NONE || !reference->name || !mr_same(reference->name, name))
        return 0;
    reference->index = index;
    return 1;
}

/* A place for a texture that materials name but that was not found; NULL if none names it. */
static mr_texture *add_missing_texture(marrow_model *model, const char *name)
{
    const char *kept = mr_copy_string(model->arena, name);
    if (!kept || !MR_RESERVE(model->arena, model->textures, model->texture_count + 1))
        return NULL;
    int users = 0;
    for (mr_material *at = model->materials; at < model->materials + model->material_count; at++)
        for (int unit = 0; unit < at->mapper_count; unit++)
            users += supply(&at->mappers[unit].texture, name, model->texture_count);
    if (users == 0)
        return NULL;
    model->textures[model->texture_count] = (mr_texture){kept};
    return &model->textures[model->texture_count++];
}

static bool make_room_for_edits(marrow_model *model, int count)
{
    return MR_RESERVE(model->arena, model->origin.edits,
                      (size_t)model->origin.edit_count + (size_t)count);
}

static void record(marrow_model *model, mr_model_edit_kind kind, int item)
{
    mr_record_edit(model->arena, &model->origin, (mr_model_edit){kind, item});
}

static marrow_status finish_replacing(marrow_context *context, marrow_model *model)
{
    mr_bind_clips(model->arena, model, model->clips, model->clip_count);
    return mr_finish_editing(context, model);
}

marrow_status marrow_model_replace_texture(marrow_context *context, marrow_model *model,
                                           const char *name, const char *path)
{
    mr_begin(context);
    const marrow_model *donor = read_donor(context, model, path, false);
    if (!donor)
        return context->status;
    const mr_texture *given = donor->texture_count == 1
                                  ? donor->textures
                                  : texture_named(donor, &(mr_suggestion){.word = name});
    if (!given)
        return mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(donor), "bad-replacement",
                       "the file holds neither one texture nor one named \"%s\"; give a picture "
                       "file or a .ctex",
                       name);
    mr_suggestion nearest = {.word = name};
    mr_texture *place = texture_named(model, &nearest);
    if (place && place->is_cube != given->is_cube)
        return mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(donor), "bad-replacement",
                       "only a cube texture replaces a cube, and it replaces no other; give a %s",
                       place->is_cube ? "cube from a CGFX" : "flat picture");
    const mr_texture *former =
        place && place->texels ? mr_copy(model->arena, place, 1, sizeof *place) : NULL;
    if (!make_room_for_edits(model, 1) || mr_arena_state(model->arena) != MR_MEMORY_FINE)
        return mr_finish_editing(context, model);
    place = place ? place : add_missing_texture(model, name);
    if (place) {
        mr_texture replacement = *given;
        replacement.name = place->name;
        replacement.extras = place->extras;
        *place = replacement;
        mr_record_edit(model->arena, &model->origin,
                       (mr_model_edit){MR_EDITED_TEXTURE, (int)(place - model->textures), former});
    } else if (mr_arena_state(model->arena) == MR_MEMORY_FINE) {
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-texture",
                "there is no texture \"%s\" to replace; %s", name,
                mr_advise(&nearest, "the model's tree lists the textures").text);
    }
    return finish_replacing(context, model);
}

/* The donor's own follow those that it shares, so they keep their indices. */
static bool take_resources(marrow_model *model, const marrow_model *donor)
{
    if (!make_room_for_edits(model, donor->texture_count + donor->table_set_count +
                                        2 * model->material_count) ||
        !MR_RESERVE(model->arena, model->textures, donor->texture_count + 1) ||
        !MR_RESERVE(model->arena, model->table_sets, donor->table_set_count + 1))
        return false;
    for (; model->texture_count < donor->texture_count; model->texture_count++) {
        model->textures[model->texture_count] = donor->textures[model->texture_count];
        record(model, MR_EDITED_TEXTURE, model->texture_count);
    }
    for (; model->table_set_count < donor->table_set_count; model->table_set_count++) {
        model->table_sets[model->table_set_count] = donor->table_sets[model->table_set_count];
        record(model, MR_EDITED_TABLE_SET, model->table_set_count);
    }
    return true;
}

static void check_material(marrow_context *context, const marrow_model *model,
                           const marrow_model *donor, const mr_material *given)
{
    mr_suggestion nearest = {.word = given->name};
    for (int at = 0; at < model->material_count; at++) {
        if (mr_same(model->materials[at].name, given->name))
            return;
        mr_suggest(&nearest, model->materials[at].name);
    }
    mr_fail(context, MARROW_BAD_ARGUMENT, mr_place_at(donor, given->extras.location),
            "no-such-material", "the model has no material \"%s\" to replace; %s", given->name,
            mr_advise(&nearest, "give it the Name of one that the model's tree lists").text);
}

/* It keeps the old one's place in the file, and its shader and user data if it brings none. */
static void replace_material(marrow_model *model, int index, mr_material given)
{
    mr_material *place = &model->materials[index];
    mr_extras extras = place->extras;
    record(model, MR_EDITED_MATERIAL, index);
    if (given.extras.user_data_count > 0) {
        record(model, MR_EDITED_USER_DATA, index);
        extras.user_data = given.extras.user_data;
        extras.user_data_count = given.extras.user_data_count;
    }
    if (!given.shader.name) {
        given.shader = place->shader;
        given.shader_program = place->shader_program;
    }
    given.extras = extras;
    *place = given;
}

marrow_status marrow_model_replace_materials(marrow_context *context, marrow_model *model,
                                             const char *path)
{
    mr_begin(context);
    const marrow_model *donor = read_donor(context, model, path, true);
    if (!donor)
        return context->status;
    if (donor->submodel_count || donor->script || donor->material_count == 0)
        return mr_fail(
            context, MARROW_BAD_ARGUMENT, mr_model_place(donor), "bad-replacement",
            "this is no file of materials alone; make one by converting a model to .cmat");
    for (int at = 0; at < donor->material_count; at++)
        check_material(context, model, donor, &donor->materials[at]);
    int count =
        context->status == MARROW_OK && take_resources(model, donor) ? donor->material_count : 0;
    for (int at = 0; at < model->material_count; at++) {
        int given = count - 1;
        while (given >= 0 && !mr_same(model->materials[at].name, donor->materials[given].name))
            given--;
        if (given >= 0)
            replace_material(model, at, donor->materials[given]);
    }
    return finish_replacing(context, model);
}
