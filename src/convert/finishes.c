/* Gives each material the textures, tables and colours of the finish that is chosen for it. */
#include "convert/finish_choice.h"
#include "convert/fit.h"
#include "convert/made_tables.h"

/* How bright the console's lights usually are. */
#define USUAL_LIGHT 0.7F

/* The layer configurations with two highlights and Fresnel. The first has no spots. */
enum { WITHOUT_SPOTS = 3, WITH_SPOTS = 6 };

typedef struct {
    mr_finisher shared;
    mr_table_maker tables;
    mr_base_motion *base_motions; /* for each material */
    uint8_t *followers; /* for each material, a bit for each unit that moves with its first */
    bool has_spots, keeps_alpha;
    int averaged, shaded_by_vertex; /* materials */
    const char *first_averaged;
} converter;

/* ---- One material ---- */

static int add_unit(mr_material *material, mr_pbr_texture map)
{
    material->mappers[material->mapper_count] = map.mapper;
    material->coordinators[material->coordinator_count++] = map.coordinator;
    return material->mapper_count++;
}

static mr_reference reference_to(const marrow_model *model, int texture)
{
    return (mr_reference){texture == MR_NONE ? NULL : model->textures[texture].name,
                          .index = texture};
}

static mr_pbr_texture baked(converter *state, const mr_finish_choice *own, mr_recipe recipe)
{
    mr_pbr_texture map = own->pbr->maps[recipe.lead];
    recipe.roles |= MR_ROLE(recipe.lead);
    map.mapper.texture = reference_to(state->shared.model,
                                      mr_bake_map(&state->shared, own->pbr, &own->means, recipe));
    return map;
}

static int add_baked_unit(converter *state, const mr_finish_choice *own, mr_recipe recipe)
{
    const int unit = add_unit(own->material, baked(state, own, recipe));
    const uint64_t *motions = state->shared.surveyor.motions[own->index];
    if (motions[recipe.lead] && motions[recipe.lead] == motions[MR_BASE_MAP] && unit > 0)
        state->followers[own->index] |= (uint8_t)(1U << unit);
    return unit;
}

static void place_shares(mr_finish_choice *own, unsigned shares, int unit, bool is_alpha)
{
    static const mr_operand channels[MR_SHARES] = {MR_OPERAND_RED, MR_OPERAND_GREEN,
                                                   MR_OPERAND_BLUE};
    for (mr_share which = 0; which < MR_SHARES; which++) {
        if (shares >> which & 1) {
            own->plan.shares[which].unit = unit;
            /* A stage's alpha half, which reads the opacity, calls the alpha its colour. */
            own->plan.shares[which].channel = !is_alpha                  ? channels[which]
                                              : which == MR_OPAQUE_SHARE ? MR_OPERAND_COLOR
                                                                         : MR_OPERAND_ALPHA;
        }
    }
}

static void set_units(converter *state, mr_finish_choice *own)
{
    mr_material *material = own->material;
    mr_finish_plan *plan = &own->plan;
    if (own->base.roles && plan->base_unit == MR_NONE)
        plan->base_unit = add_baked_unit(state, own, own->base);
    else if (own->base.roles)
        material->mappers[plan->base_unit].texture = baked(state, own, own->base).mapper.texture;
    place_shares(own, own->base.shares, plan->base_unit, true);
    if (own->pbr->normal_scale != 1 && mr_has_picture(own->pbr, MR_NORMAL_MAP))
        material->mappers[material->lighting.bump_unit].texture =
            baked(state, own, (mr_recipe){MR_BAKE_NORMALS, MR_NORMAL_MAP}).mapper.texture;
    if (own->has_mask_unit)
        place_shares(own, own->mask.shares, add_baked_unit(state, own, own->mask), false);
    if (own->has_occlusion_unit)
        plan->occlusion_unit =
            add_baked_unit(state, own, (mr_recipe){MR_BAKE_OCCLUSION, MR_OCCLUSION_MAP});
    if (plan->occludes_vertices)
        mr_bake_occlusion_at_vertices(&state->shared, own->index);
    if (own->has_reflection_unit) {
        mr_pbr_texture map = mr_pbr_texture_of(NULL, MR_NONE);
        map.mapper.texture =
            reference_to(state->shared.model,
                         mr_reflection_map(&state->shared, mr_step_of(own->scale.metal_roughness)));
        map.mapper.wrap[0] = map.mapper.wrap[1] = MR_WRAP_EDGE;
        map.coordinator.mapping = MR_MAP_SPHERE;
        plan->reflection_unit = add_unit(material, map);
    }
}

/* The table is doubled, so that a highlight can be white under a light that is not. */
static void set_highlight(converter *state, mr_material *material, int which, float roughness,
                          vec3s peak)
{
    float values[MR_TABLE_ENTRIES];
    char name[32];
    const int step = MR_CLAMP(mr_step_of(roughness), 0, MR_FINISH_STEPS - 1);
    snprintf(name, sizeof name, MR_HIGHLIGHT_TABLE "%d", step * 100 / MR_FINISH_STEPS);
    mr_fill_highlight(step, values);
    mr_lookup *lookup = &material->lighting.lookups[MR_LOOKUP_DISTRIBUTION0 + which];
    *lookup = mr_make_table(&state->tables, name, MR_COS_NORMAL_HALF, values);
    lookup->scale = MR_SCALE_TWO;
    material->lighting.distribution[which] = true;
    peak = glms_vec3_divs(peak, 2 * USUAL_LIGHT);
    material->colors[MR_COLOR_SPECULAR0 + which] = (mr_color){peak.x, peak.y, peak.z};
}

/* A metal's highlight is half way to white, as bright light is once it has been tone mapped. */
static vec3s highlight_tint(const mr_finish_choice *own)
{
    const mr_surface_point *usual = &own->usual;
    const float metal = own->plan.shares[MR_METAL_SHARE].value;
    vec3s tint = glms_vec3_adds(glms_vec3_scale(usual->face_on, 1 - metal), 1e-4F);
    if (!own->motion.color)
        tint = glms_vec3_muladds(glms_vec3_adds(usual->base, 0.5F), metal / 10, tint);
    const mr_color shown = mr_displayed_color(glms_vec3_divs(tint, glms_vec3_max(tint)), 1);
    return mr_vec3(shown.r, shown.g, shown.b);
}

static void set_tables(converter *state, mr_finish_choice *own)
{
    mr_fragment_lighting *lighting = &own->material->lighting;
    mr_finish_plan *plan = &own->plan;
    const mr_share_source *gloss = &plan->shares[MR_GLOSS_SHARE];
    lighting->layer_config = state->has_spots ? WITH_SPOTS : WITHOUT_SPOTS;
    lighting->clamp_highlight = true;
    set_highlight(
        state, own->material, 0, own->gloss_roughness,
        glms_vec3_scale(highlight_tint(own),
                        own->scale.highlight_peak * (gloss->unit == MR_NONE ? gloss->value : 1)));
    if (own->coat_peak > 0)
        set_highlight(state, own->material, 1, own->usual.coat_roughness,
                      glms_vec3_broadcast(own->coat_peak));
    float values[MR_TABLE_ENTRIES];
    mr_lookup *lookup = &lighting->lookups[MR_LOOKUP_FRESNEL];
    if (plan->has_fresnel) {
        plan->fresnel_color = mr_fill_fresnel(&own->usual, values);
        *lookup = mr_make_table(&state->tables, "fresnel", MR_COS_NORMAL_VIEW, values);
    } else if (plan->has_metal && !own->has_reflection_unit) {
        mr_fill_reflection(&state->shared, mr_step_of(own->scale.metal_roughness), values);
        *lookup = mr_make_table(&state->tables, "reflection", MR_COS_NORMAL_HALF, values);
    }
    lighting->fresnel = lookup->table == MR_NONE ? MR_FRESNEL_NONE : MR_FRESNEL_SECONDARY;
}

static void set_base_color(mr_material *material, const mr_pbr *pbr, vec3s linear)
{
    const mr_color color = mr_displayed_color(linear, pbr->base.a);
    material->colors[pbr->vertex_colors ? MR_COLOR_CONSTANT0 : MR_COLOR_DIFFUSE] = color;
    if (!pbr->vertex_colors)
        material->colors[MR_COLOR_AMBIENT] = (mr_color){color.r, color.g, color.b, 1};
}

/* What is partly solid goes on hiding its own far side. */
static void blend_as_glass(const mr_finish_choice *own)
{
    mr_material *material = own->material;
    mr_blend_over(material);
    material->depth.writes =
        own->plan.shares[MR_OPAQUE_SHARE].unit != MR_NONE && own->pbr->alpha_mode != MR_ALPHA_BLEND;
    material->alpha_test.reference *= own->plan.shares[MR_OPAQUE_SHARE].unit == MR_NONE
                                          ? own->plan.shares[MR_OPAQUE_SHARE].value
                                          : 0.1F;
}

/* The colour that a solid glass gives to the light that goes through it. */
static mr_pbr with_attenuation(mr_pbr pbr)
{
    float base[4];
    mr_get_pbr_value(&pbr, MR_PBR_BASE, base);
    const float depth = pbr.thickness * MR_MIN(pbr.transmission, 1) / pbr.attenuation_distance;
    for (int at = 0; at < 3; at++)
        base[at] *= powf(MR_CLAMP(pbr.attenuation[at], 1e-6F, 1), depth);
    mr_set_pbr_value(&pbr, MR_PBR_BASE, base);
    return pbr;
}

/* Returns the parts of the finish that the material now has, or that cannot be seen. */
static unsigned finish_material(converter *state, int index)
{
    mr_material *material = &state->shared.model->materials[index];
    const bool is_still = !state->base_motions[index].color,
               is_tinted = is_still && material->pbr->transmission > 0 &&
                           material->pbr->thickness > 0 && material->pbr->attenuation_distance > 0;
    const mr_pbr pbr = is_tinted ? with_attenuation(*material->pbr) : *material->pbr;
    mr_finish_choice own = {index, material, &pbr, state->base_motions[index], state->keeps_alpha};
    if (!mr_choose_finish(&state->shared.surveyor, &own))
        return 0;
    if (own.is_restated)
        set_base_color(material, &pbr, own.base.restates ? glms_vec3_one() : own.usual.base);
    else if (is_tinted)
        set_base_color(material, &pbr, mr_linear_color(pbr.base));
    set_units(state, &own);
    if (own.plan.has_highlight)
        set_tables(state, &own);
    if (own.plan.has_highlight || own.has_occlusion_unit || own.plan.occludes_vertices)
        mr_set_finish_stages(&own.plan, material);
    if (own.plan.transmits)
        blend_as_glass(&own);
    if (own.is_averaged && state->averaged++ == 0)
        state->first_averaged = material->name;
    state->shaded_by_vertex += own.plan.occludes_vertices;
    return own.held;
}

/* ---- The whole model ---- */

static void find_base_motions(const marrow_model *model, mr_base_motion *motions)
{
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_target *target = &clip->channels[at].target;
            if (target->property != MR_ANIMATES_COLOR || target->item == MR_NONE ||
                (target->slot != MR_COLOR_DIFFUSE && target->slot != MR_COLOR_CONSTANT0))
                continue;
            motions[target->item].color = true;
            motions[target->item].alpha |=
                target->component == 3 && !mr_curve_is_constant(&clip->channels[at].curve);
        }
    }
}

static bool has_spots(const marrow_model *model)
{
    for (int set = 0; set < model->light_set_count; set++)
        for (int at = 0; at < model->light_sets[set].fragment_light_count; at++)
            if (model->light_sets[set].fragment_lights[at].spot_table)
                return true;
    return false;
}

static void report(const converter *state)
{
    marrow_context *context = state->shared.context;
    const mr_place place = mr_model_place(state->shared.model);
    if (state->averaged)
        mr_note(
            context, place, "averaged-finish",
            "in %d material%s, such as \"%.200s\", the mean of a map of metalness, roughness or "
            "other finish stands in for it, since the console has no room for more maps",
            state->averaged, mr_plural((size_t)state->averaged), state->first_averaged);
    if (state->shaded_by_vertex)
        mr_note(context, place, "coarse-occlusion",
                "in %d material%s, occlusion is kept only at the vertices; lay it on the base "
                "colour's UVs to keep it whole",
                state->shaded_by_vertex, mr_plural((size_t)state->shaded_by_vertex));
}

void mr_give_finishes(const mr_export *job, const mr_fit_settings *settings)
{
    marrow_model *model = job->model;
    converter state = {{job->context, model, .texture_names = {model->arena, true}},
                       {model, "finish"},
                       MR_NEW(model->arena, mr_base_motion, model->material_count),
                       MR_NEW(model->arena, uint8_t, model->material_count),
                       has_spots(model),
                       settings->texture_format == MR_NONE ||
                           mr_format_has_alpha((mr_texel_format)settings->texture_format)};
    unsigned *held = MR_NEW(model->arena, unsigned, model->material_count);
    if (!mr_begin_surveys(&state.shared.surveyor, model, job->original) || !held ||
        !state.base_motions || !state.followers)
        return;
    find_base_motions(model, state.base_motions);
    for (int at = 0; at < model->texture_count; at++)
        mr_unique_name(&state.shared.texture_names, model->textures[at].name);
    for (int at = 0; at < model->material_count && mr_export_is_sound(job); at++)
        if (model->materials[at].pbr && !model->materials[at].pbr->unlit)
            held[at] = finish_material(&state, at);
    mr_move_units_with_first(model, state.followers);
    report(&state);
    mr_report_lost_finishes(job, held);
}
