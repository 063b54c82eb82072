/* The console's materials are compared field by field. Where either side came from elsewhere, they
 * are compared by the PBR material that both can have. */
#include "convert/fit.h"
#include "formats/cmdl/layout.h"
#include "report/comparison.h"

static mr_advice spell_value(const mr_field *field, const void *member)
{
    mr_advice value = {""};
    int number = field->kind == MR_FIELD_BOOL ? *(const bool *)member : 0;
    if (field->kind == MR_FIELD_INT || field->kind == MR_FIELD_WORD)
        memcpy(&number, member, sizeof number);
    const char *text = field->kind == MR_FIELD_STRING      ? *(const char *const *)member
                       : field->kind == MR_FIELD_REFERENCE ? ((const mr_reference *)member)->name
                       : field->words                      ? mr_spell(field->words, number)
                                                           : NULL;
    if (field->kind == MR_FIELD_FLOAT)
        snprintf(value.text, sizeof value.text, "%s", mr_format_float(*(const float *)member).text);
    else if (field->kind == MR_FIELD_INT)
        snprintf(value.text, sizeof value.text, "%d", number);
    else
        snprintf(value.text, sizeof value.text, "%s", text ? text : "nothing");
    return value;
}

static void compare_fields(marrow_difference *result, const char *name, const mr_field *fields,
                           const char *a, const char *b, const char *within)
{
    for (const mr_field *field = fields; field->name; field++) {
        const char *first = a + field->offset, *second = b + field->offset;
        char path[256];
        snprintf(path, sizeof path, "%s%s%s", within, *within ? "/" : "", field->name);
        if (field->kind == MR_FIELD_ELEMENT) {
            compare_fields(result, name, field->fields, first, second, path);
        } else if (field->kind == MR_FIELD_LIST) {
            for (int at = 0; at < field->most; at++) {
                snprintf(path, sizeof path, "%s[%d]", field->name, at);
                compare_fields(result, name, field->fields, first + (size_t)at * field->stride,
                               second + (size_t)at * field->stride, path);
            }
        } else if (field->kind == MR_FIELD_FLOAT
                       ? fabsf(*(const float *)first - *(const float *)second) > 1e-6F
                       : !mr_same(spell_value(field, first).text,
                                  spell_value(field, second).text)) {
            mr_note_change(result, MR_IN_MATERIALS, "in \"%s\", %s is %s and %s", name, path,
                           spell_value(field, first).text, spell_value(field, second).text);
        }
    }
}

static bool is_same_function(mr_blend_function a, mr_blend_function b)
{
    return a.source == b.source && a.destination == b.destination && a.equation == b.equation;
}

static void forget_idle_sampling(const marrow_model *model, mr_mapper *mapper, mr_mapper plain)
{
    const int texture = mapper->texture.index;
    if (texture == MR_NONE && !mapper->texture.name)
        *mapper = plain;
    else if (texture != MR_NONE && model->textures[texture].level_count == 1 &&
             mapper->minify > MR_FILTER_LINEAR)
        mapper->minify =
            mapper->minify >= MR_FILTER_LINEAR_MIP_NEAREST ? MR_FILTER_LINEAR : MR_FILTER_NEAREST;
}

/* Formats differ in what they keep of fields that have no effect. */
static mr_material as_drawn(const marrow_model *model, mr_material material)
{
    const mr_material plain = mr_default_material(material.name);
    const mr_blend_function copy = {MR_FACTOR_ONE, MR_FACTOR_ZERO, MR_EQUATION_ADD};
    mr_blend *blend = &material.blend;
    if (blend->mode == MR_BLEND_SEPARATE && is_same_function(blend->rgb, blend->alpha))
        blend->mode = MR_BLEND_COMMON;
    if ((blend->mode == MR_BLEND_COMMON && is_same_function(blend->rgb, copy)) ||
        (blend->mode == MR_BLEND_LOGIC && blend->logic == MR_LOGIC_COPY))
        blend->mode = MR_BLEND_NONE;
    if (blend->mode != MR_BLEND_LOGIC)
        blend->logic = plain.blend.logic;
    if (blend->mode != MR_BLEND_SEPARATE)
        blend->alpha = plain.blend.alpha;
    if (blend->mode == MR_BLEND_NONE || blend->mode == MR_BLEND_LOGIC)
        blend->rgb = plain.blend.rgb;
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++)
        forget_idle_sampling(model, &material.mappers[unit], plain.mappers[unit]);
    material.shader_program = MR_MAX(material.shader_program, 0);
    return material;
}

/* A BCH keeps only the 8 bits that the GPU takes. */
static bool is_rounding_of(float rounded, float exact)
{
    return exact >= 0 && exact <= 1 && rounded == (float)mr_unit_to_byte(exact) / UINT8_MAX;
}

static void undo_rounding(mr_color own, mr_color *other)
{
    const float given[] = {own.r, own.g, own.b, own.a};
    float *const channels[] = {&other->r, &other->g, &other->b, &other->a};
    for (int at = 0; at < MR_COUNT(given); at++)
        if (is_rounding_of(given[at], *channels[at]) || is_rounding_of(*channels[at], given[at]))
            *channels[at] = given[at];
}

static void compare_console_materials(const mr_comparison *self, const mr_material *a,
                                      const mr_material *b)
{
    const bool are_alike = self->models[0]->origin.codec == self->models[1]->origin.codec;
    mr_material own = are_alike ? *a : as_drawn(self->models[0], *a),
                other = are_alike ? *b : as_drawn(self->models[1], *b);
    for (mr_color_slot slot = 0; !are_alike && slot < MR_COLOR_COUNT; slot++)
        undo_rounding(own.colors[slot], &other.colors[slot]);
    /* Where a table is found its own flag prevails, and that is compared with the table. */
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
        if (mr_lookup_table(self->models[0], &a->lighting.lookups[slot]) &&
            mr_lookup_table(self->models[1], &b->lighting.lookups[slot]))
            other.lighting.lookups[slot].absolute = a->lighting.lookups[slot].absolute;
    compare_fields(self->result, a->name, mr_material_fields, (const char *)&own,
                   (const char *)&other, "");
}

/* Finding a PBR material may bake a texture, and says what a conversion would lose. */
static void find_surfaces(marrow_context *context, mr_comparison *self, int side)
{
    const marrow_model *model = self->models[side];
    marrow_context *quiet = marrow_context_new();
    self->clones[side] = mr_model_clone(context, model);
    self->surfaces[side] = MR_NEW(self->arena, mr_pbr, model->material_count);
    if (!quiet || !self->clones[side])
        mr_arena_fail(self->arena, MR_MEMORY_EXHAUSTED);
    if (mr_arena_state(self->arena) == MR_MEMORY_FINE)
        mr_find_pbrs_of_gltf(quiet, self->clones[side], model, self->surfaces[side]);
    marrow_context_free(quiet);
}

/* A map's placement may be baked into the UVs, so on a mesh it is compared at the corners. */
static void compare_surfaces(mr_comparison *self, int material, bool is_on_a_mesh)
{
    const char *name = self->models[0]->materials[material].name;
    const mr_pbr *a = &self->surfaces[0][material],
                 *b = &self->surfaces[1][self->material_partners[0][material]];
    mr_compare_pbr_values(self, name, a, b);
    mr_compare_pbr_maps(self, name, a, b);
    if (!is_on_a_mesh)
        mr_compare_placements(self, name, a, b);
}

static mr_name_list variants_of(const marrow_model *model)
{
    return (mr_name_list){model->variants, model->variant_count, sizeof *model->variants};
}

void mr_compare_materials(marrow_context *context, mr_comparison *self)
{
    const marrow_model *const *models = self->models;
    marrow_difference *result = self->result;
    bool by_surfaces =
             models[0]->conventions.has_pbr_materials || models[1]->conventions.has_pbr_materials,
         *on_a_mesh = MR_NEW(self->arena, bool, models[0]->material_count);
    self->materials_agree = MR_NEW(self->arena, bool, models[0]->material_count);
    for (int side = 0; by_surfaces && side < 2; side++)
        find_surfaces(context, self, side);
    mr_compare_textures(self);
    int *variant_partners[2];
    if (!mr_pair_or_note(
            result, MR_IN_MATERIALS, "", MR_NAMES(models[0]->materials, models[0]->material_count),
            MR_NAMES(models[1]->materials, models[1]->material_count), self->material_partners) ||
        !mr_pair_or_note(result, MR_IN_MATERIALS, "variant ", variants_of(models[0]),
                         variants_of(models[1]), variant_partners))
        return;
    for (int at = 0; at < models[0]->mesh_count; at++)
        on_a_mesh[models[0]->meshes[at].material] = true;
    for (int at = 0; at < models[0]->material_count; at++) {
        int partner = self->material_partners[0][at];
        size_t before = result->counts[MR_IN_MATERIALS];
        if (partner == MR_NONE)
            continue;
        if (by_surfaces)
            compare_surfaces(self, at, on_a_mesh[at]);
        else
            compare_console_materials(self, &models[0]->materials[at],
                                      &models[1]->materials[partner]);
        self->materials_agree[at] = result->counts[MR_IN_MATERIALS] == before;
    }
}

static bool has_changed(const mr_material *now, const mr_material *at_rest)
{
    if (now->pbr == at_rest->pbr)
        return now != at_rest && !mr_same_bytes(now, at_rest, sizeof *now);
    return !mr_have_same_values(now->pbr, at_rest->pbr) ||
           !mr_have_same_placements(now->pbr, at_rest->pbr);
}

void mr_compare_played_materials(mr_comparison *self, const marrow_pose *const poses[2],
                                 bool *const changed[2])
{
    if (poses[0]->model == self->models[0] && poses[1]->model == self->models[1])
        return;
    for (int at = 0; at < self->models[0]->material_count; at++) {
        if (!self->materials_agree[at])
            continue;
        int partner = self->material_partners[0][at];
        const mr_material *a = &poses[0]->model->materials[at],
                          *b = &poses[1]->model->materials[partner],
                          *a_at_rest = &self->models[0]->materials[at],
                          *b_at_rest = &self->models[1]->materials[partner];
        const bool changes[2] = {has_changed(a, a_at_rest), has_changed(b, b_at_rest)};
        if (!changes[0] && !changes[1])
            continue;
        if (a->pbr && b->pbr) {
            mr_compare_pbr_values(self, a->name, a->pbr, b->pbr);
            if (!mr_have_same_placements(a->pbr, a_at_rest->pbr) ||
                !mr_have_same_placements(b->pbr, b_at_rest->pbr))
                mr_compare_placements(self, a->name, a->pbr, b->pbr);
        } else if (!self->surfaces[0]) {
            compare_console_materials(self, a, b);
        } else {
            changed[0][at] |= changes[0];
            changed[1][partner] |= changes[1];
        }
    }
}
