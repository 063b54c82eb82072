/* Items refer to each other by name, so a name that repeats, or that XML would garble, is changed
 * everywhere. */
#include "base/text.h"
#include "formats/cmdl/cmdl.h"

typedef struct {
    marrow_context *context;
    marrow_model *model;
    bool is_needed;
    mr_namer namer;
    mr_map by_old_name; /* into new_names */
    const char **new_names;
    int count;
} renamer;

typedef void visitor(renamer *state, const char **name);

/* In a reference, "]@file:" would end the name and begin a path. */
static bool survives(const char *name)
{
    return !name || (mr_xml_can_hold(name) && !strstr(name, "]@file:"));
}

static void note_need(renamer *state, const char **name)
{
    state->is_needed |= !survives(*name);
}

static void reserve(renamer *state, const char **name)
{
    if (*name && mr_map_get_name(&state->namer.taken, *name) == MR_NONE)
        mr_unique_name(&state->namer, *name);
}

static void replace(renamer *state, const char **name)
{
    if (survives(*name))
        return;
    mr_arena *arena = state->model->arena;
    int known = mr_map_get_name(&state->by_old_name, *name);
    if (known == MR_NONE) {
        if (!MR_APPEND(arena, state->new_names, state->count))
            return;
        known = state->count - 1;
        state->new_names[known] = mr_unique_name(&state->namer, mr_plain_name(arena, *name));
        mr_map_put_name(arena, &state->by_old_name, *name, known);
        mr_warn(state->context, mr_model_place(state->model), "changed-name",
                "the name \"%.200s\" becomes \"%s\", since this format cannot hold it; rename it "
                "in the source",
                *name, state->new_names[known]);
    }
    *name = state->new_names[known];
}

static void visit_names(renamer *state, visitor *visit)
{
    marrow_model *model = state->model;
    for (int at = 0; at < model->submodel_count; at++)
        visit(state, &model->submodels[at].name);
    for (int at = 0; at < model->bone_count; at++)
        visit(state, &model->bones[at].name);
    for (int at = 0; at < model->mesh_count; at++)
        visit(state, &model->meshes[at].node_name);
    for (int at = 0; at < model->mesh_node_count; at++)
        visit(state, &model->mesh_nodes[at].name);
    for (int at = 0; at < model->texture_count; at++)
        visit(state, &model->textures[at].name);
    for (int at = 0; at < model->table_set_count; at++)
        visit(state, &model->table_sets[at].name);
    for (int at = 0; at < model->material_count; at++) {
        mr_material *material = &model->materials[at];
        visit(state, &material->name);
        for (int unit = 0; unit < material->mapper_count; unit++)
            visit(state, &material->mappers[unit].texture.name);
        for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
            visit(state, &material->lighting.lookups[slot].set.name);
    }
}

static bool rename_repeated_set(marrow_context *context, const marrow_model *model, mr_namer *taken,
                                mr_table_set *set)
{
    bool has_one_name = mr_same(set->name, set->alias),
         is_renamed = mr_rename_repeat(context, model, taken, &set->name);
    if (!has_one_name)
        return mr_rename_repeat(context, model, taken, &set->alias) || is_renamed;
    set->alias = set->name;
    return is_renamed;
}

/* No index reaches a bone's parent, or a texture or a table set in a file of its own. */
static void rename_repeats(marrow_context *context, marrow_model *model)
{
    mr_arena *arena = model->arena;
    for (int index = 0; index < model->submodel_count; index++) {
        mr_namer bones = {arena};
        mr_range range = model->submodels[index].bones;
        for (int at = range.first; at < range.first + range.count; at++)
            mr_rename_repeat(context, model, &bones, &model->bones[at].name);
    }
    mr_namer textures = {arena}, sets = {arena};
    bool *renamed_textures = MR_NEW(arena, bool, model->texture_count),
         *renamed_sets = MR_NEW(arena, bool, model->table_set_count);
    if (!renamed_textures || !renamed_sets)
        return;
    for (int at = 0; at < model->texture_count; at++)
        renamed_textures[at] =
            mr_rename_repeat(context, model, &textures, &model->textures[at].name);
    for (int at = 0; at < model->table_set_count; at++)
        renamed_sets[at] = rename_repeated_set(context, model, &sets, &model->table_sets[at]);
    for (mr_material *at = model->materials; at < model->materials + model->material_count; at++) {
        for (int unit = 0; unit < at->mapper_count; unit++) {
            mr_reference *texture = &at->mappers[unit].texture;
            if (texture->index != MR_NONE && renamed_textures[texture->index])
                texture->name = model->textures[texture->index].name;
        }
        for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
            mr_reference *set = &at->lighting.lookups[slot].set;
            if (set->index != MR_NONE && renamed_sets[set->index])
                set->name = model->table_sets[set->index].name;
        }
    }
}

void mr_fit_names_to_xml(mr_export *job)
{
    marrow_context *context = job->context;
    marrow_model *model = job->model;
    rename_repeats(context, model);
    renamer state = {context, model, .namer = {model->arena}};
    visit_names(&state, note_need);
    if (!state.is_needed || !MR_RESERVE(model->arena, state.new_names, 1))
        return;
    visit_names(&state, reserve);
    visit_names(&state, replace);
}
