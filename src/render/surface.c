#include "render/surface.h"

/* Well within a float, so that its products are too. */
#define HUGE_FACTOR 1e9F

static bool is_black(const float color[3])
{
    return color[0] + color[1] + color[2] <= 0;
}

static bool is_mapped(const mr_pbr *pbr, mr_map_role role)
{
    return pbr->maps[role].present && pbr->maps[role].mapper.texture.index != MR_NONE;
}

bool mr_is_glass(const mr_pbr *pbr)
{
    return !pbr->unlit && pbr->transmission > 0 &&
           (pbr->metallic < 1 || is_mapped(pbr, MR_METALNESS_MAP));
}

/* A file, or a curve that overshoots, may give any number. */
static void bring_into_range(mr_pbr *pbr)
{
    float *shares[] = {&pbr->metallic,        &pbr->roughness,    &pbr->occlusion_strength,
                       &pbr->specular_amount, &pbr->coat,         &pbr->coat_roughness,
                       &pbr->sheen_roughness, &pbr->transmission, &pbr->sheen[0],
                       &pbr->sheen[1],        &pbr->sheen[2]};
    float *factors[] = {&pbr->emission_strength, &pbr->ior,
                        &pbr->thickness,         &pbr->specular_tint[0],
                        &pbr->specular_tint[1],  &pbr->specular_tint[2]};
    for (int at = 0; at < MR_COUNT(shares); at++)
        *shares[at] = MR_CLAMP(*shares[at], 0, 1);
    for (int at = 0; at < MR_COUNT(factors); at++)
        *factors[at] = MR_CLAMP(*factors[at], 0, HUGE_FACTOR);
    pbr->normal_scale = MR_CLAMP(pbr->normal_scale, -HUGE_FACTOR, HUGE_FACTOR);
    pbr->coat_normal_scale = MR_CLAMP(pbr->coat_normal_scale, -HUGE_FACTOR, HUGE_FACTOR);
}

static void plan_values(mr_surface_plan *plan)
{
    const mr_pbr *pbr = &plan->values;
    float emission[4], face_on = (pbr->ior - 1) / (pbr->ior + 1);
    mr_get_pbr_value(pbr, MR_PBR_BASE, plan->base);
    mr_get_pbr_value(pbr, MR_PBR_EMISSION, emission);
    for (int channel = 0; channel < 3; channel++) {
        plan->emission[channel] = emission[channel] * pbr->emission_strength;
        plan->reflectance[channel] = face_on * face_on * pbr->specular_tint[channel];
        plan->absorption[channel] =
            pbr->attenuation_distance > 0
                ? MR_MAX(log2f(MR_CLAMP(pbr->attenuation[channel], 1e-9F, 1)) /
                             pbr->attenuation_distance,
                         -1e30F)
                : 0;
        plan->absorbs |= plan->absorption[channel] < 0;
        plan->is_tinted |= plan->reflectance[channel] != plan->reflectance[0];
    }
    plan->is_tinted |= is_mapped(pbr, MR_SPECULAR_MAP);
    plan->has_metal = pbr->metallic > 0;
    plan->has_dielectric = pbr->metallic < 1 || is_mapped(pbr, MR_METALNESS_MAP);
    plan->has_coat = pbr->coat > 0;
    plan->has_sheen = !is_black(pbr->sheen);
    plan->transmits = mr_is_glass(pbr);
}

static bool shows(const mr_surface_plan *plan, mr_map_role role)
{
    if (role == MR_EMISSION_MAP)
        return !is_black(plan->emission);
    if (plan->values.unlit)
        return role == MR_BASE_MAP;
    switch (role) {
    case MR_METALNESS_MAP:
        return plan->has_metal;
    case MR_COAT_MAP:
    case MR_COAT_ROUGHNESS_MAP:
    case MR_COAT_NORMAL_MAP:
        return plan->has_coat;
    case MR_SHEEN_MAP:
    case MR_SHEEN_ROUGHNESS_MAP:
        return plan->has_sheen;
    case MR_TRANSMISSION_MAP:
    case MR_THICKNESS_MAP:
        return plan->transmits;
    default:
        return role != MR_OPACITY_MAP;
    }
}

static bool have_same_taps(const mr_fetch *a, const mr_fetch *b)
{
    const mr_sampler *x = &a->sampler, *y = &b->sampler;
    return a->uv_set == b->uv_set && mr_same_bytes(a->matrix, b->matrix, sizeof a->matrix) &&
           x->width == y->width && x->height == y->height && x->stride == y->stride &&
           x->wrap[0] == y->wrap[0] && x->wrap[1] == y->wrap[1] &&
           x->linear_magnify == y->linear_magnify && x->linear_minify == y->linear_minify &&
           x->linear_between_levels == y->linear_between_levels && x->lod_bias == y->lod_bias &&
           x->min_lod == y->min_lod && x->max_lod == y->max_lod;
}

static bool plan_fetch(mr_cache *cache, const marrow_model *model, mr_surface_plan *plan,
                       mr_map_role role)
{
    const mr_pbr_texture *map = &plan->values.maps[role];
    mr_fetch fetch = {.averaging = mr_averaging_for(&plan->values, role), map->coordinator.uv_set};
    /* Alpha is a plain number in either, so a colour's picture serves for it as it is. */
    if (map->channel == 3 && fetch.averaging == MR_AVERAGE_STORED &&
        model->textures[map->mapper.texture.index].averaging == MR_AVERAGE_LIGHT)
        fetch.averaging = MR_AVERAGE_LIGHT;
    mr_texture_matrix(&map->coordinator, fetch.matrix);
    for (int at = 0; at < 6; at++) {
        fetch.matrix[at / 3][at % 3] += 0; /* which makes -0 compare as 0 */
        fetch.is_placed |= fetch.matrix[at / 3][at % 3] != (float)(at % 4 == 0);
    }
    if (!mr_make_late_sampler(cache, &model->textures[map->mapper.texture.index], &map->mapper,
                              fetch.averaging, &fetch.sampler))
        return false;
    int at = 0;
    for (const mr_fetch *earlier = plan->fetches; at < plan->fetch_count; at++, earlier++)
        if (earlier->sampler.texels == fetch.sampler.texels &&
            earlier->averaging == fetch.averaging && have_same_taps(earlier, &fetch))
            break;
    plan->fetch_of[role] = at;
    if (at == plan->fetch_count) {
        fetch.is_glow = role == MR_EMISSION_MAP;
        fetch.repeats_taps = at > 0 && have_same_taps(&plan->fetches[at - 1], &fetch);
        plan->fetches[plan->fetch_count++] = fetch;
    }
    plan->fetches[at].reads_alpha |=
        map->channel == 3 || (role == MR_BASE_MAP && plan->values.alpha_mode != MR_ALPHA_OPAQUE);
    return true;
}

bool mr_plan_surface(mr_cache *cache, const marrow_model *model, const mr_pbr *pbr,
                     bool has_normals, mr_surface_plan *plan)
{
    *plan = (mr_surface_plan){*pbr};
    plan->values.unlit |= !has_normals;
    if (pbr->unlit)
        plan->values.emission_strength = 0;
    bring_into_range(&plan->values);
    plan_values(plan);
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        plan->fetch_of[role] = MR_NONE;
        if (is_mapped(pbr, role) && shows(plan, role) && !plan_fetch(cache, model, plan, role))
            return false;
    }
    return true;
}
