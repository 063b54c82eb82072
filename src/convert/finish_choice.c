#include "convert/finish_choice.h"

#include "formats/finish.h"

/* A highlight or a share below these cannot be seen. */
#define FAINTEST_HIGHLIGHT 0.03F
#define FAINTEST_SHARE 0.05F

enum {
    SHARE_MAPS = MR_ROLE(MR_METALNESS_MAP) | MR_ROLE(MR_ROUGHNESS_MAP) | MR_ROLE(MR_SPECULAR_MAP) |
                 MR_ROLE(MR_SPECULAR_AMOUNT_MAP) | MR_ROLE(MR_TRANSMISSION_MAP),
    LAYER_MAPS = MR_ROLE(MR_COAT_MAP) | MR_ROLE(MR_COAT_ROUGHNESS_MAP) | MR_ROLE(MR_SHEEN_MAP) |
                 MR_ROLE(MR_SHEEN_ROUGHNESS_MAP)
};

/* ---- What the surface is like ---- */

/* A reflection map is larger than a table, so there are only half as many of those. */
static float roughness_of_map(float roughness)
{
    return 2 * (float)mr_step_of(roughness / 2 - 1e-3F) / MR_FINISH_STEPS;
}

/* Where the roughness varies, the tables are for the parts that shine. */
static void find_scale(mr_finish_choice *own, const mr_survey *survey)
{
    float gloss = 1e-9F, metal = 1e-9F, peak = 0, metal_roughness = 0;
    for (int at = 0; at < survey->count; at++) {
        const mr_surface_point point = mr_surface_point_of(own->pbr, &survey->samples[at]);
        const float shine = mr_highlight_of(&point),
                    polish = point.metalness * fmaxf(MR_MATTE_METAL - point.roughness, 0);
        gloss += shine;
        peak += shine * shine;
        own->gloss_roughness += shine * point.roughness;
        metal += polish;
        metal_roughness += polish * point.roughness;
    }
    own->gloss_roughness = peak > 0 ? own->gloss_roughness / gloss : own->usual.roughness;
    own->scale = (mr_share_scale){roughness_of_map(metal_roughness / metal), peak / gloss};
}

/* A few stray samples do not make a surface uneven, but a small part of it does. */
static bool is_noticeable(int strays, const mr_survey *survey)
{
    return strays * 500 > survey->count;
}

static void find_shares(mr_finish_choice *own, const mr_survey *survey)
{
    mr_share_source *shares = own->plan.shares;
    int strays[MR_SHARES] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (int at = 0; at < survey->count; at++) {
            const mr_surface_point point = mr_surface_point_of(own->pbr, &survey->samples[at]);
            for (mr_share which = 0; which < MR_SHARES; which++) {
                const float share = mr_share_at(&point, own->scale, which),
                            weight = which == MR_GLOSS_SHARE ? own->scale.highlight_peak : 1;
                shares[which].value += pass ? 0 : share / (float)survey->count;
                strays[which] += pass && fabsf(share - shares[which].value) * weight > 0.1F;
            }
        }
    }
    for (mr_share which = 0; which < MR_SHARES; which++) {
        own->uneven_shares |= (unsigned)is_noticeable(strays[which], survey) << which;
        shares[which].unit = MR_NONE;
    }
    if (shares[MR_METAL_SHARE].value > 1 - FAINTEST_SHARE)
        shares[MR_METAL_SHARE].value = 1;
}

static void find_uneven_maps(mr_finish_choice *own, const mr_survey *survey)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const int first = mr_is_color_map(role) ? 0 : own->pbr->maps[role].channel,
                  last = mr_is_color_map(role) ? 2 : first;
        int strays = 0;
        for (int at = 0; mr_has_picture(own->pbr, role) && at < survey->count; at++)
            for (int channel = first; channel <= last; channel++)
                strays += fabsf(survey->samples[at].of[role].raw[channel] -
                                own->means.of[role].raw[channel]) > FAINTEST_SHARE;
        own->uneven_maps |= is_noticeable(strays, survey) ? MR_ROLE(role) : 0;
    }
    for (int at = 0; mr_has_picture(own->pbr, MR_NORMAL_MAP) && at < survey->count; at++) {
        const vec4s texel = survey->samples[at].of[MR_NORMAL_MAP];
        own->bumpiness +=
            hypotf(2 * texel.x - 1, 2 * texel.y - 1) * fabsf(own->pbr->normal_scale) > 0.3F
                ? 1 / (float)survey->count
                : 0;
    }
}

/* Whether one alpha holds all over it, and at all times. */
static bool has_even_alpha(const mr_surveyor *surveyor, const mr_finish_choice *own,
                           const mr_survey *survey)
{
    const marrow_model *model = surveyor->model;
    bool is_even = own->pbr->base.a > 0 && !own->motion.alpha;
    for (int at = 0; at < survey->count; at++)
        is_even &= survey->samples[at].of[MR_BASE_MAP].w > FAINTEST_SHARE;
    for (int mesh = surveyor->first_mesh[own->index]; own->pbr->vertex_colors && mesh != MR_NONE;
         mesh = surveyor->next_mesh[mesh]) {
        const mr_vertices *vertices = model->shapes[model->meshes[mesh].shape].vertices;
        for (int at = 0; mr_has_attribute(vertices, MR_VERTEX_COLOR) && at < vertices->count; at++)
            is_even &= mr_vertex_value(vertices, MR_VERTEX_COLOR, (uint32_t)at).w > FAINTEST_SHARE;
    }
    return is_even;
}

/* ---- What it is to have ---- */

static bool is_uneven(const mr_finish_choice *own, mr_share which)
{
    return own->uneven_shares >> which & 1;
}

static void choose_parts(mr_finish_choice *own)
{
    const mr_material *material = own->material;
    mr_finish_plan *plan = &own->plan;
    plan->glows = mr_has_emission_stage(material);
    plan->base_unit = own->pbr->maps[MR_BASE_MAP].present ? 0 : MR_NONE;
    plan->emission_unit = plan->glows && own->pbr->maps[MR_EMISSION_MAP].present
                              ? material->mapper_count - 1
                              : MR_NONE;
    plan->reflection_unit = plan->occlusion_unit = MR_NONE;
    plan->has_metal =
        plan->shares[MR_METAL_SHARE].value > FAINTEST_SHARE || is_uneven(own, MR_METAL_SHARE);
    plan->transmits =
        plan->shares[MR_OPAQUE_SHARE].value < 1 - FAINTEST_SHARE || is_uneven(own, MR_OPAQUE_SHARE);
    plan->changes_color = own->motion.color;
    own->is_restated =
        own->pbr->reflectance == MR_SPECULAR_GLOSSINESS && plan->has_metal && !own->motion.color;
    const float coat = mr_highlight_peak(own->usual.coat_roughness, 0.04F * own->usual.coat);
    own->coat_peak = coat > FAINTEST_HIGHLIGHT ? coat : 0;
    const bool is_layered = own->coat_peak > 0 || glms_vec3_max(own->usual.sheen) > FAINTEST_SHARE;
    plan->has_highlight = plan->has_metal || plan->transmits || is_layered ||
                          own->scale.highlight_peak > FAINTEST_HIGHLIGHT;
    plan->has_fresnel = plan->has_highlight &&
                        (is_layered || plan->transmits || plan->shares[MR_METAL_SHARE].value < 1);
    own->uneven_shares &= plan->has_highlight ? ~0U : 0;
}

static mr_map_role first_of(unsigned roles)
{
    return (mr_map_role)__builtin_ctz(roles);
}

static unsigned pictures_among(const mr_pbr *pbr, unsigned roles)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
        roles &= mr_has_picture(pbr, role) ? ~0U : ~MR_ROLE(role);
    return roles;
}

/* A base of sharp texels stays as it is, since finer shading would make it as large as that. */
static void choose_recipes(const mr_surveyor *surveyor, mr_finish_choice *own)
{
    const mr_pbr *pbr = own->pbr;
    const unsigned colors =
        own->is_restated ? pictures_among(pbr, MR_ROLE(MR_BASE_MAP) | MR_ROLE(MR_SPECULAR_MAP)) : 0;
    own->base = (mr_recipe){MR_BAKE_BASE, colors ? first_of(colors) : MR_BASE_MAP,
                            .restates = colors != 0, own->scale};
    const unsigned with_base = mr_maps_lying_with(surveyor, own->index, own->base.lead);
    own->base.roles = colors & with_base;
    if (pbr->occlusion_strength > 0 && mr_has_picture(pbr, MR_OCCLUSION_MAP)) {
        own->has_occlusion_unit = !(with_base & MR_ROLE(MR_OCCLUSION_MAP)) ||
                                  (pbr->maps[own->base.lead].mapper.magnify == MR_FILTER_NEAREST &&
                                   pbr->maps[MR_OCCLUSION_MAP].mapper.magnify != MR_FILTER_NEAREST);
        own->base.roles |= own->has_occlusion_unit ? 0 : MR_ROLE(MR_OCCLUSION_MAP);
    }
    const unsigned sources = own->uneven_maps & SHARE_MAPS;
    if (!own->uneven_shares || !sources)
        return;
    own->mask = (mr_recipe){MR_BAKE_MASK, first_of(sources), .shares = own->uneven_shares,
                            .scale = own->scale};
    own->mask.roles = mr_maps_lying_with(surveyor, own->index, own->mask.lead) &
                      (SHARE_MAPS | colors | (own->plan.transmits ? MR_ROLE(MR_BASE_MAP) : 0));
    own->has_mask_unit = true;
}

/* It has room for one share only, and glass comes before metal, and that before gloss. */
static void move_mask_into_base(const mr_surveyor *surveyor, mr_finish_choice *own)
{
    if (own->pbr->alpha_mode != MR_ALPHA_OPAQUE || !own->keeps_alpha ||
        !(mr_maps_lying_with(surveyor, own->index, own->base.lead) & MR_ROLE(own->mask.lead)))
        return;
    own->base.shares = 1U << (is_uneven(own, MR_OPAQUE_SHARE)  ? MR_OPAQUE_SHARE
                              : is_uneven(own, MR_METAL_SHARE) ? MR_METAL_SHARE
                                                               : MR_GLOSS_SHARE);
    own->base.roles |= own->mask.roles;
    own->has_mask_unit = false;
}

static bool claim(bool wanted, int *room)
{
    return wanted && (*room)-- > 0;
}

/* A sphere map follows the vertices' normals, so it would smooth away a strong normal map. */
static void share_out_units(const mr_surveyor *surveyor, mr_finish_choice *own)
{
    int room = MR_TEXTURE_UNITS - own->material->mapper_count;
    if (own->base.restates && own->plan.base_unit == MR_NONE && !claim(true, &room))
        own->base.restates = own->base.roles = 0;
    own->has_reflection_unit =
        own->plan.has_metal && (own->bumpiness < 0.1F || own->plan.transmits);
    if (own->has_mask_unit && 1 + own->has_reflection_unit + own->has_occlusion_unit > room)
        move_mask_into_base(surveyor, own);
    own->has_mask_unit = claim(own->has_mask_unit, &room);
    own->has_reflection_unit = claim(own->has_reflection_unit, &room);
    own->plan.occludes_vertices = own->has_occlusion_unit && room <= 0;
    own->has_occlusion_unit = claim(own->has_occlusion_unit, &room);
}

/* The units have no numbers yet, so the first stands in for each. */
static bool lacks_stages(const mr_finish_choice *own)
{
    mr_finish_plan plan = own->plan;
    plan.base_unit = own->base.restates ? 0 : plan.base_unit;
    plan.occlusion_unit = own->has_occlusion_unit ? 0 : MR_NONE;
    plan.shares[MR_METAL_SHARE].unit = is_uneven(own, MR_METAL_SHARE) ? 0 : MR_NONE;
    return mr_count_finish_stages(&plan, own->pbr) > MR_COMBINER_STAGES;
}

/* What shows least goes first. */
static void share_out_stages(mr_finish_choice *own)
{
    mr_finish_plan *plan = &own->plan;
    if (plan->has_metal && !own->has_reflection_unit) {
        plan->has_metal = !plan->transmits;
        plan->has_fresnel = plan->transmits;
    }
    plan->has_glare = own->has_reflection_unit;
    if (lacks_stages(own) && !plan->transmits)
        plan->has_fresnel = false;
    if (lacks_stages(own))
        plan->has_glare = false;
    if (lacks_stages(own) && own->has_occlusion_unit && own->pbr->vertex_colors) {
        own->has_occlusion_unit = false;
        plan->occludes_vertices = true;
    }
    if (lacks_stages(own))
        plan->has_metal = own->has_reflection_unit = false;
}

static unsigned held_by(const mr_finish_choice *own)
{
    const mr_pbr *pbr = own->pbr;
    const mr_finish_plan *plan = &own->plan;
    const bool loses_metal =
                   !plan->has_metal && plan->shares[MR_METAL_SHARE].value > FAINTEST_SHARE,
               loses_sheen = !plan->has_fresnel && glms_vec3_max(own->usual.sheen) > FAINTEST_SHARE,
               loses_glow = pbr->emission_strength > 1 && plan->emission_unit != MR_NONE;
    return MR_DRAWN_FINISH & ~(loses_metal ? MR_FINISH_METALNESS : 0U) &
           ~(loses_sheen ? MR_FINISH_SHEEN : 0U) &
           ~(loses_glow ? MR_FINISH_EMISSION_STRENGTH : 0U) &
           ~(pbr->coat > 0 && mr_has_picture(pbr, MR_COAT_NORMAL_MAP) ? MR_FINISH_COAT : 0U);
}

static bool is_averaged(const mr_finish_choice *own)
{
    const unsigned kept = own->has_mask_unit ? own->mask.shares : own->base.shares;
    return own->plan.has_highlight &&
           (own->uneven_maps & LAYER_MAPS ||
            (own->mask.shares &&
             (own->mask.shares & ~kept || own->uneven_maps & SHARE_MAPS & ~own->mask.roles)));
}

bool mr_choose_finish(mr_surveyor *surveyor, mr_finish_choice *own)
{
    const mr_survey survey = mr_survey_material(surveyor, own->index);
    if (survey.count == 0)
        return false;
    own->means = survey.mean;
    own->usual = mr_surface_point_of(own->pbr, &survey.mean);
    find_scale(own, &survey);
    find_shares(own, &survey);
    find_uneven_maps(own, &survey);
    choose_parts(own);
    own->plan.is_evenly_clear =
        own->pbr->alpha_mode == MR_ALPHA_BLEND && has_even_alpha(surveyor, own, &survey);
    choose_recipes(surveyor, own);
    share_out_units(surveyor, own);
    share_out_stages(own);
    own->is_averaged = is_averaged(own);
    own->held = held_by(own);
    return true;
}
