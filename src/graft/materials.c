/* Pairs the donor's materials with the original's, and readies the new ones for the console. */
#include "convert/fit.h"
#include "graft/graft.h"

/* Each name also as an export spells it. A material's own name prevails over another's spelling. */
static mr_map list_spellings(const mr_graft *graft)
{
    const marrow_model *original = graft->original;
    mr_arena *arena = graft->scratch;
    mr_namer namer = {arena};
    mr_map exact = {0};
    const char **exported = MR_NEW(arena, const char *, original->material_count);
    const int first = mr_count_free_materials(original);
    for (int at = 0; exported && at < original->material_count; at++)
        exported[at] = mr_unique_name(&namer, original->materials[at].name);
    for (int at = original->material_count - 1; exported && at >= first; at--) {
        const char *plain = mr_plain_name(arena, exported[at]);
        mr_map_put_name(arena, &exact, plain ? plain : "", at);
        mr_map_put(arena, &exact, exported[at],
                   MR_MIN(strlen(exported[at]), MR_BLENDERS_LONGEST_NAME), at);
    }
    for (int at = original->material_count - 1; exported && at >= first; at--)
        mr_map_put_name(arena, &exact, exported[at], at);
    return exact;
}

static bool look_alike(const mr_material *a, const mr_material *b)
{
    const char *first = a->mapper_count ? a->mappers->texture.name : NULL,
               *second = b->mapper_count ? b->mappers->texture.name : NULL;
    return mr_pack_color(a->colors[MR_COLOR_DIFFUSE]) ==
               mr_pack_color(b->colors[MR_COLOR_DIFFUSE]) &&
           (first && second ? strncmp(first, second, strcspn(first, ".")) == 0 : first == second);
}

/* Beside "skin" itself, a "skin.001" that looks different was made on purpose. */
static int find_partner(const mr_graft *graft, const mr_map *spellings, const int *claims,
                        int index)
{
    const mr_material *given = &graft->donor->materials[index];
    const int found = mr_find_stem(spellings, given->name, '.');
    return found == MR_NONE || mr_map_get_name(spellings, given->name) == found || !claims[found] ||
                   look_alike(given, &graft->donor->materials[claims[found] - 1])
               ? found
               : MR_NONE;
}

/* Those that share a name, as in a CGFX of several models, are paired in their order. */
static void pair_by_name(mr_graft *graft)
{
    const marrow_model *donor = graft->donor;
    const mr_map spellings = list_spellings(graft);
    int *claims = MR_NEW(graft->scratch, int, graft->original->material_count);
    mr_namer namer = {graft->scratch};
    for (int at = 0; claims && at < donor->material_count; at++) {
        const int found =
            mr_map_get_name(&spellings, mr_unique_name(&namer, donor->materials[at].name));
        graft->material_partners[at] = found;
        if (found != MR_NONE)
            claims[found] = at + 1;
    }
    for (int at = 0; claims && at < donor->material_count; at++)
        if (graft->material_partners[at] == MR_NONE)
            graft->material_partners[at] = find_partner(graft, &spellings, claims, at);
}

/* ---- New materials ---- */

/* Has a clone last as long as that arena. False if there is none, which the arena then says. */
static bool keep_with(mr_arena *owner, const marrow_model *clone)
{
    if (!clone)
        mr_arena_fail(owner, MR_MEMORY_EXHAUSTED);
    return clone && mr_free_arena_with(owner, clone->arena);
}

/* Leaves the clone only the materials without partners that a mesh has, and numbers those. */
static void keep_new_materials(mr_graft *graft, marrow_model *fitted)
{
    const marrow_model *donor = graft->donor;
    const int first = graft->original->material_count;
    fitted->mesh_count = fitted->material_count = fitted->clip_count = 0;
    for (const mr_mesh *mesh = donor->meshes; mesh < donor->meshes + donor->mesh_count; mesh++) {
        int *partner = &graft->material_partners[mesh->material];
        if (*partner == MR_NONE) {
            *partner = first + fitted->material_count;
            fitted->materials[fitted->material_count++] = donor->materials[mesh->material];
        }
        if (*partner < first)
            continue;
        fitted->meshes[fitted->mesh_count] = *mesh;
        fitted->meshes[fitted->mesh_count++].material = *partner - first;
    }
    mr_forget_variants(fitted);
}

static bool is_ever_lit(const marrow_model *model)
{
    bool is_lit = model->light_set_count > 0;
    for (int at = 0; at < model->material_count; at++)
        is_lit |= model->materials[at].fragment_lit;
    return is_lit;
}

/* Where nothing was lit there may be no light, and a lit surface would be black. */
static void put_out_lights(const mr_graft *graft, marrow_model *fitted)
{
    mr_roll changed = {0};
    for (mr_material *at = fitted->materials; at < fitted->materials + fitted->material_count;
         at++) {
        mr_pbr *pbr =
            at->pbr && !at->pbr->unlit ? mr_copy(fitted->arena, at->pbr, 1, sizeof *pbr) : NULL;
        if (!pbr)
            continue;
        pbr->unlit = true;
        *at = mr_default_material(at->name);
        at->pbr = pbr;
        mr_apply_pbr(pbr, at);
        mr_add_to_roll(&changed, at->name);
    }
    if (changed.count)
        mr_note(graft->context, mr_donor_place(graft), "unlit-material",
                "the model has no lights and no lit material, so %s %s unlit too",
                mr_read_roll(&changed).text, changed.count == 1 ? "is" : "are");
}

static void give_console_look(const mr_graft *graft, marrow_model *fitted)
{
    const mr_fit_settings settings = {MR_USUAL_BONES, .texture_format = MR_NONE};
    if (!is_ever_lit(graft->original))
        put_out_lights(graft, fitted);
    const marrow_model *before = mr_model_clone(graft->context, fitted);
    if (!keep_with(fitted->arena, before))
        return;
    const mr_export job = {graft->context,      fitted, before, fitted->arena, .path = fitted->path,
                           .extension = ".cgfx"};
    if (mr_export_is_sound(&job))
        mr_give_finishes(&job, &settings);
    if (mr_export_is_sound(&job))
        mr_light_both_sides(graft->context, fitted, &settings, 0);
    if (mr_export_is_sound(&job))
        mr_fit_materials(graft->context, fitted);
}

typedef struct {
    mr_graft *graft;
    int *textures, *table_sets; /* for each of the donor's: the result's, plus one */
    mr_namer material_names, texture_names, table_names;
} mover;

static const char *own_name(mr_namer *names, mr_arena *arena, const char *wanted)
{
    const char *kept = mr_copy_string(arena, mr_unique_name(names, wanted));
    return kept ? kept : "";
}

/* A picture that was exported from the original is not added to it again. */
static int place_texture(mover *state, const mr_texture *given)
{
    marrow_model *result = &state->graft->result;
    const int same = mr_find_same_texture(state->graft, given);
    if (same != MR_NONE)
        return same;
    mr_texture *added = MR_APPEND(result->arena, result->textures, result->texture_count);
    if (!added)
        return MR_NONE;
    *added = *given;
    added->name = own_name(&state->texture_names, result->arena, given->name);
    added->extras = (mr_extras){0};
    mr_record_edit(result->arena, &result->origin,
                   (mr_model_edit){MR_EDITED_TEXTURE, result->texture_count - 1});
    return result->texture_count - 1;
}

static int place_table_set(mover *state, const mr_table_set *given)
{
    marrow_model *result = &state->graft->result;
    const char *name = own_name(&state->table_names, result->arena, given->name);
    mr_table_set *added = MR_APPEND(result->arena, result->table_sets, result->table_set_count);
    if (!added)
        return MR_NONE;
    *added = (mr_table_set){name, name, given->tables, given->table_count};
    mr_record_edit(result->arena, &result->origin,
                   (mr_model_edit){MR_EDITED_TABLE_SET, result->table_set_count - 1});
    return result->table_set_count - 1;
}

static void move_references(mover *state, mr_material *material)
{
    const marrow_model *fitted = state->graft->fitted, *result = &state->graft->result;
    for (int unit = 0; unit < material->mapper_count; unit++) {
        mr_reference *texture = &material->mappers[unit].texture;
        int *place = texture->index == MR_NONE ? NULL : &state->textures[texture->index];
        if (place && !*place)
            *place = 1 + place_texture(state, &fitted->textures[texture->index]);
        if (place && *place)
            *texture = (mr_reference){result->textures[*place - 1].name, .index = *place - 1};
    }
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        mr_reference *set = &material->lighting.lookups[slot].set;
        int *place = set->index == MR_NONE ? NULL : &state->table_sets[set->index];
        if (place && !*place)
            *place = 1 + place_table_set(state, &fitted->table_sets[set->index]);
        if (place && *place)
            *set = (mr_reference){result->table_sets[*place - 1].name, .index = *place - 1};
    }
}

/* That of the bone which its first mesh follows. */
static int submodel_for(const mr_graft *graft, int material)
{
    const mr_mesh *mesh = graft->fitted->meshes;
    while (mesh->material != material)
        mesh++;
    const mr_shape *shape = &graft->fitted->shapes[mesh->shape];
    const int bone = shape->set_count && shape->sets->bone_count
                         ? graft->anchors[shape->sets->bones[0]]
                         : MR_NONE;
    return bone == MR_NONE ? 0 : graft->original->bones[bone].submodel;
}

/* It runs on the shader, and under the lights and the fog, of its submodel's first material. */
static void add_material(mover *state, int index)
{
    mr_graft *graft = state->graft;
    marrow_model *result = &graft->result;
    const int submodel = graft->submodel_of[result->material_count] = submodel_for(graft, index);
    const mr_range others = result->submodels[submodel].materials;
    mr_material material = graft->fitted->materials[index];
    material.name = own_name(&state->material_names, result->arena, material.name);
    material.pbr = NULL;
    material.extras = (mr_extras){.user_data = material.extras.user_data,
                                  .user_data_count = material.extras.user_data_count};
    if (others.count) {
        const mr_material *first = &result->materials[others.first];
        material.shader = first->shader;
        material.shader_program = first->shader_program;
        material.light_set = first->light_set;
        material.fog_index = first->fog_index;
        material.fogged = first->fogged;
    }
    move_references(state, &material);
    if (MR_APPEND(result->arena, result->materials, result->material_count))
        result->materials[result->material_count - 1] = material;
}

static void add_materials(mr_graft *graft)
{
    const marrow_model *original = graft->original, *fitted = graft->fitted;
    mr_arena *arena = graft->scratch;
    mover state = {graft,
                   MR_NEW(arena, int, fitted->texture_count),
                   MR_NEW(arena, int, fitted->table_set_count),
                   {arena},
                   {arena, true},
                   {arena}};
    for (int at = 0; at < original->material_count; at++) {
        const mr_material *material = &original->materials[at];
        mr_unique_name(&state.material_names, material->name);
        for (int unit = 0; unit < material->mapper_count; unit++) /* it may lie in another file */
            if (material->mappers[unit].texture.name &&
                material->mappers[unit].texture.index == MR_NONE)
                mr_unique_name(&state.texture_names, material->mappers[unit].texture.name);
    }
    for (int at = 0; at < original->texture_count; at++)
        mr_unique_name(&state.texture_names, original->textures[at].name);
    for (int at = 0; at < original->table_set_count; at++)
        mr_unique_name(&state.table_names, original->table_sets[at].name);
    for (int at = 0; at < fitted->material_count && mr_graft_is_sound(graft); at++)
        add_material(&state, at);
}

void mr_find_material_partners(mr_graft *graft)
{
    const marrow_model *original = graft->original, *donor = graft->donor;
    graft->material_partners = MR_NEW(graft->scratch, int, donor->material_count);
    graft->submodel_of =
        MR_NEW(graft->scratch, int, (size_t)original->material_count + donor->material_count);
    marrow_model *fitted = mr_model_clone(graft->context, donor);
    if (!keep_with(donor->arena, fitted) || !mr_graft_is_sound(graft)) {
        mr_pass_on_failure(donor->arena, graft->scratch);
        return;
    }
    for (int at = 0; at < original->submodel_count; at++)
        for (int material = 0; material < original->submodels[at].materials.count; material++)
            graft->submodel_of[original->submodels[at].materials.first + material] = at;
    pair_by_name(graft);
    if (!mr_graft_is_sound(graft))
        return;
    keep_new_materials(graft, fitted);
    if (fitted->material_count == 0)
        return;
    graft->fitted = fitted;
    give_console_look(graft, fitted);
    if (!mr_pass_on_failure(fitted->arena, graft->scratch))
        add_materials(graft);
}
