/* The combiner of a material with a finish, and the way back from it. In order: the light, which
 * for metal is its reflection; the colours that multiply that; then white glare, occlusion, Fresnel
 * reflection, the highlight and the emission. */
#include <stdlib.h>

#include "convert/finish_plan.h"
#include "convert/fit.h"

enum { MOST_STAGES = 12 };

#define METAL_CONSTANT MR_COLOR_CONSTANT2
#define TINT_CONSTANT MR_COLOR_CONSTANT4
#define FRESNEL_CONSTANT MR_COLOR_CONSTANT3 /* its alpha is the opacity of glass */

typedef struct {
    mr_source source;
    mr_operand operand;
} input;

static const input previous = {MR_SOURCE_PREVIOUS}, constant = {MR_SOURCE_CONSTANT},
                   paint = {MR_SOURCE_PRIMARY}, matte_light = {MR_SOURCE_FRAGMENT_PRIMARY},
                   highlight = {MR_SOURCE_FRAGMENT_SECONDARY},
                   fresnel = {MR_SOURCE_FRAGMENT_SECONDARY, MR_OPERAND_ALPHA};

typedef struct {
    mr_stage stages[MOST_STAGES];
    int count;
    input color, alpha; /* so far */
} chain;

static input unit_input(int unit, mr_operand operand)
{
    return (input){MR_SOURCE_TEXTURE0 + (mr_source)unit, operand};
}

static input share_input(const mr_share_source *share)
{
    return share->unit == MR_NONE ? constant : unit_input(share->unit, share->channel);
}

static input one_minus(input value)
{
    return (input){value.source, value.operand ^ MR_OPERAND_ONE_MINUS};
}

static mr_stage_half half_of(mr_combine operation, input a, input b, input c)
{
    mr_stage_half half = mr_combining(operation, a.source, b.source, c.source);
    memcpy(half.operands, (mr_operand[]){a.operand, b.operand, c.operand}, sizeof half.operands);
    return half;
}

/* It passes the alpha on. */
static mr_stage *append(chain *all, mr_combine operation, input a, input b, input c)
{
    mr_stage *stage = &all->stages[all->count++];
    *stage = (mr_stage){half_of(operation, a, b, c),
                        half_of(MR_COMBINE_REPLACE, all->alpha, constant, constant)};
    all->color = all->alpha = previous;
    return stage;
}

static mr_stage *multiply(chain *all, input factor, bool takes_alpha)
{
    const input alpha = all->alpha;
    mr_stage *stage = append(all, MR_COMBINE_MODULATE, all->color, factor, constant);
    if (takes_alpha)
        stage->alpha = half_of(MR_COMBINE_MODULATE, alpha, factor, constant);
    return stage;
}

static bool is_all_metal(const mr_finish_plan *plan)
{
    return plan->shares[MR_METAL_SHARE].unit == MR_NONE && plan->shares[MR_METAL_SHARE].value == 1;
}

/* The matte light has been through the diffuse colour already, and the reflection has not. */
static void add_metal(chain *all, const mr_finish_plan *plan, const mr_pbr *pbr)
{
    all->color = plan->reflection_unit == MR_NONE
                     ? fresnel
                     : unit_input(plan->reflection_unit, MR_OPERAND_COLOR);
    if (!pbr->vertex_colors)
        multiply(all, constant, false)->constant =
            plan->changes_color ? MR_COLOR_DIFFUSE : TINT_CONSTANT;
    if (!is_all_metal(plan))
        append(all, MR_COMBINE_INTERPOLATE, all->color, matte_light,
               share_input(&plan->shares[MR_METAL_SHARE]))
            ->constant = METAL_CONSTANT;
}

/* Moving toward white keeps a colour's hue, where adding would cut off one channel first. But a
 * stage can do that only for the whole of a light. */
static mr_stage *brighten(chain *all, input light, const input *share)
{
    return share ? append(all, MR_COMBINE_MULTIPLY_ADD, light, *share, all->color)
                 : append(all, MR_COMBINE_MULTIPLY_ADD, all->color, one_minus(light), light);
}

static void add_glare(chain *all, const mr_finish_plan *plan)
{
    const input metal = share_input(&plan->shares[MR_METAL_SHARE]);
    brighten(all, one_minus(unit_input(plan->reflection_unit, MR_OPERAND_ALPHA)),
             is_all_metal(plan) ? NULL : &metal)
        ->constant = METAL_CONSTANT;
}

/* Glass hides what is behind it by as much as it reflects. */
static void add_fresnel(chain *all, const mr_finish_plan *plan, const mr_pbr *pbr)
{
    const input cover = all->alpha, opacity = share_input(&plan->shares[MR_OPAQUE_SHARE]),
                reflected = {fresnel.source};
    mr_stage *stage = append(all, MR_COMBINE_INTERPOLATE, constant, all->color, fresnel);
    stage->constant = FRESNEL_CONSTANT;
    if (plan->transmits)
        stage->alpha = pbr->alpha_mode == MR_ALPHA_OPAQUE
                           ? half_of(MR_COMBINE_ADD, opacity, reflected, constant)
                           : half_of(MR_COMBINE_ADD_MULTIPLY, opacity, reflected, cover);
    else if (plan->is_evenly_clear)
        stage->alpha = half_of(MR_COMBINE_ADD, reflected, cover, constant);
}

/* Where alpha leaves a gap, the highlight must not fill that. */
static void add_highlight(chain *all, const mr_finish_plan *plan, const mr_pbr *pbr)
{
    const mr_share_source *gloss = &plan->shares[MR_GLOSS_SHARE];
    const input cover = all->alpha, glint = {highlight.source, MR_OPERAND_GREEN};
    const input mask = share_input(gloss);
    mr_stage *stage = brighten(all, highlight, gloss->unit == MR_NONE ? NULL : &mask);
    if (plan->is_evenly_clear || (plan->transmits && pbr->alpha_mode == MR_ALPHA_OPAQUE))
        stage->alpha = half_of(MR_COMBINE_MULTIPLY_ADD, cover, one_minus(glint), glint);
    else if (pbr->alpha_mode == MR_ALPHA_BLEND)
        stage->alpha = half_of(MR_COMBINE_MULTIPLY_ADD, cover, glint, cover);
}

static chain chain_of(const mr_finish_plan *plan, const mr_pbr *pbr)
{
    const bool has_alpha = pbr->alpha_mode != MR_ALPHA_OPAQUE;
    chain all = {.color = matte_light, paint};
    if (plan->has_metal)
        add_metal(&all, plan, pbr);
    if (plan->base_unit != MR_NONE)
        multiply(&all, unit_input(plan->base_unit, MR_OPERAND_COLOR), has_alpha);
    if (pbr->vertex_colors)
        multiply(&all, constant, has_alpha)->constant = MR_COLOR_CONSTANT0;
    if (pbr->vertex_colors || plan->occludes_vertices)
        multiply(&all, paint, false);
    if (plan->has_glare)
        add_glare(&all, plan);
    if (plan->occlusion_unit != MR_NONE)
        multiply(&all, unit_input(plan->occlusion_unit, MR_OPERAND_COLOR), false);
    if (plan->has_fresnel)
        add_fresnel(&all, plan, pbr);
    if (plan->has_highlight)
        add_highlight(&all, plan, pbr);
    if (plan->glows && plan->emission_unit == MR_NONE)
        append(&all, MR_COMBINE_ADD, all.color, constant, constant)->constant = MR_COLOR_CONSTANT1;
    else if (plan->glows)
        append(&all, MR_COMBINE_MULTIPLY_ADD, unit_input(plan->emission_unit, MR_OPERAND_COLOR),
               constant, all.color)
            ->constant = MR_COLOR_CONSTANT1;
    if (all.count == 0)
        append(&all, MR_COMBINE_REPLACE, all.color, constant, constant);
    return all;
}

int mr_count_finish_stages(const mr_finish_plan *plan, const mr_pbr *pbr)
{
    return chain_of(plan, pbr).count;
}

void mr_set_finish_stages(const mr_finish_plan *plan, mr_material *material)
{
    const chain all = chain_of(plan, material->pbr);
    const mr_material plain = mr_default_material("");
    for (int at = 0; at < MR_COMBINER_STAGES; at++)
        material->stages[at] = at < all.count ? all.stages[at] : plain.stages[at];
    const float metal = plan->shares[MR_METAL_SHARE].value;
    if (plan->has_metal) {
        material->colors[METAL_CONSTANT] = (mr_color){metal, metal, metal, 1};
        material->colors[TINT_CONSTANT] = mr_metal_tint(material->colors[MR_COLOR_DIFFUSE]);
    }
    if (plan->has_fresnel) {
        material->colors[FRESNEL_CONSTANT] = plan->fresnel_color;
        material->colors[FRESNEL_CONSTANT].a = plan->shares[MR_OPAQUE_SHARE].value;
    }
}

/* ---- The way back ---- */

static int unit_of(const mr_material *material, mr_source source)
{
    const int unit = (int)source - MR_SOURCE_TEXTURE0;
    return unit >= 0 && unit < material->mapper_count &&
                   material->mappers[unit].texture.index != MR_NONE
               ? unit
               : MR_NONE;
}

static bool reads_reflection(const mr_material *material, const mr_stage_half *half, int at)
{
    const int unit = unit_of(material, half->sources[at]);
    return unit == MR_NONE
               ? half->sources[at] == fresnel.source && half->operands[at] == fresnel.operand
               : material->coordinators[unit].mapping == MR_MAP_SPHERE;
}

static mr_pbr_texture map_of(const mr_material *material, const mr_stage_half *half, int at)
{
    const int unit = unit_of(material, half->sources[at]);
    const mr_operand operand = half->operands[at];
    if (unit == MR_NONE)
        return (mr_pbr_texture){0};
    return (mr_pbr_texture){true, material->mappers[unit], material->coordinators[unit],
                            .channel = operand == MR_OPERAND_ALPHA ? 3
                                       : operand < MR_OPERAND_RED  ? 0
                                                                   : (int)operand / 4 - 1};
}

static void pass_on(mr_stage_half *half, mr_source source)
{
    *half = mr_combining(MR_COMBINE_REPLACE, source, MR_SOURCE_CONSTANT, MR_SOURCE_CONSTANT);
}

static void take_occlusion(const marrow_model *model, mr_material *material, mr_pbr *finish)
{
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        mr_stage_half *half = &material->stages[at].rgb;
        const mr_pbr_texture map = map_of(material, half, 1);
        if (half->operation == MR_COMBINE_MODULATE && map.present &&

            strstr(model->textures[map.mapper.texture.index].name, "_" MR_OCCLUSION_ENDING)) {
            finish->maps[MR_OCCLUSION_MAP] = map;
            pass_on(half, half->sources[0]);
        }
    }
}

static void take_metal(mr_material *material, mr_pbr *finish)
{
    mr_stage *stages = material->stages;
    if (!reads_reflection(material, &stages->rgb, 0))
        return;
    finish->metallic = material->colors[METAL_CONSTANT].r;
    const bool is_tinted =
        stages->constant == MR_COLOR_DIFFUSE || stages->constant == TINT_CONSTANT;
    mr_stage *mixing = &stages[is_tinted];
    stages->rgb.sources[0] = matte_light.source;
    stages->rgb.operands[0] = MR_OPERAND_COLOR;
    if (is_tinted)
        pass_on(&stages->rgb, matte_light.source);
    if (mixing->rgb.operation == MR_COMBINE_INTERPOLATE && mixing->constant == METAL_CONSTANT) {
        finish->maps[MR_METALNESS_MAP] = map_of(material, &mixing->rgb, 2);
        finish->metallic = finish->maps[MR_METALNESS_MAP].present ? 1 : finish->metallic;
        pass_on(&mixing->rgb, matte_light.source);
    }
}

/* Glass keeps its opacity as an alpha. */
static void take_shine(mr_material *material)
{
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        mr_stage *stage = &material->stages[at];
        if (!mr_stage_reads(stage, highlight.source) &&
            !reads_reflection(material, &stage->rgb, 0) &&
            !reads_reflection(material, &stage->rgb, 1))
            continue;
        const mr_source cover = at ? MR_SOURCE_PREVIOUS : paint.source;
        const bool is_glass =
            stage->constant == FRESNEL_CONSTANT && stage->alpha.sources[1] == fresnel.source;
        pass_on(&stage->rgb, at ? MR_SOURCE_PREVIOUS : matte_light.source);
        if (is_glass)
            stage->alpha =
                mr_combining(MR_COMBINE_MODULATE, cover, MR_SOURCE_CONSTANT, MR_SOURCE_CONSTANT);
        else
            pass_on(&stage->alpha, cover);
    }
}

/* Whether it reflects more than the smoothest plain surface does, at any angle. */
static bool has_strong_fresnel(const marrow_model *model, const mr_material *material)
{
    const mr_lookup *lookup = &material->lighting.lookups[MR_LOOKUP_FRESNEL];
    const mr_table *table = mr_lookup_table(model, lookup);
    if (!table || lookup->input != MR_COS_NORMAL_VIEW)
        return false;
    float values[MR_TABLE_ENTRIES + 1], plain[MR_TABLE_ENTRIES];
    mr_sample_table(table, values);
    mr_fill_fresnel(&(mr_surface_point){.edge_on = 1}, plain);
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        if (values[at] > plain[at] + 0.05F)
            return true;
    return false;
}

mr_pbr mr_take_finish(const marrow_model *model, mr_material *material, bool *had_more)
{
    *had_more = false;
    mr_pbr finish = mr_default_pbr();
    const mr_table *table =
        mr_lookup_table(model, &material->lighting.lookups[MR_LOOKUP_DISTRIBUTION0]);
    const size_t prefix = strlen(MR_HIGHLIGHT_TABLE);
    if (!material->fragment_lit)
        return finish;
    take_occlusion(model, material, &finish);
    if (!table || !table->name || strncmp(table->name, MR_HIGHLIGHT_TABLE, prefix) != 0)
        return finish;
    const long percent = strtol(table->name + prefix, NULL, 10);
    finish.roughness = (float)MR_CLAMP(percent, 0, 100) / 100;
    *had_more = material->lighting.distribution[1] || has_strong_fresnel(model, material);
    take_metal(material, &finish);
    take_shine(material);
    return finish;
}
