#include "render/lighting.h"

#include <string.h>

static mr_color grey(float level)
{
    return (mr_color){level, level, level, 1};
}

/* docs/drawing.md states these numbers; pictures that people keep depend on them. */
mr_light_set mr_default_lights(void)
{
    const mr_light key = {.direction = {{0.4F, -0.5F, -0.8F}},
                          .diffuse = grey(0.7F),
                          .specular = {grey(0.6F), grey(0.6F)}};
    const mr_light fill = {.direction = {{-0.7F, 0.3F, -0.7F}}, .diffuse = grey(0.3F)};
    mr_light_set lights = {
        .ambient = grey(0.25F),
        /* The key comes last, since Fresnel tables read only the last light. */
        .fragment_lights = {fill, key},
        .vertex_lights = {fill, key},
        .fragment_light_count = 2,
        .vertex_light_count = 2,
        .hemisphere = {grey(1), grey(0.35F), {{0, 1, 0}}, 0.5F},
    };
    lights.vertex_lights[1].ambient = lights.ambient; /* vertex lighting has no scene ambient */
    return lights;
}

mr_light_set mr_lights_in_view(const mr_light_set *lights, const mat4s *view_from_world)
{
    mr_light_set moved = *lights;
    for (int at = 0; at < 2 * MR_MAX_LIGHTS; at++) {
        mr_light *light = at < MR_MAX_LIGHTS ? &moved.fragment_lights[at]
                                             : &moved.vertex_lights[at - MR_MAX_LIGHTS];
        light->position = mr_transform_point(view_from_world, light->position);
        light->direction = mr_transform_direction(view_from_world, light->direction);
    }
    moved.hemisphere.sky_direction =
        mr_transform_direction(view_from_world, moved.hemisphere.sky_direction);
    return moved;
}

/* The GPU gets each product already rounded to a byte. Returns whether any channel is lit. */
static bool multiply(mr_color a, mr_color b, float product[3])
{
    product[0] = mr_unit_to_byte(a.r * b.r);
    product[1] = mr_unit_to_byte(a.g * b.g);
    product[2] = mr_unit_to_byte(a.b * b.b);
    return product[0] + product[1] + product[2] > 0;
}

static mr_light_plan plan_light(const mr_material *material, const mr_light *light)
{
    mr_light_plan plan = {.positional = light->positional, .two_sided = light->two_sided};
    vec3s toward = glms_vec3_normalize(glms_vec3_negate(light->direction));
    memcpy(plan.toward, toward.raw, sizeof plan.toward);
    memcpy(plan.position, light->position.raw, sizeof plan.position);
    memcpy(plan.falloff, light->falloff, sizeof plan.falloff);
    multiply(material->colors[MR_COLOR_AMBIENT], light->ambient, plan.ambient);
    multiply(material->colors[MR_COLOR_DIFFUSE], light->diffuse, plan.diffuse);
    for (int at = 0; at < 2; at++)
        plan.has_highlight |= multiply(material->colors[MR_COLOR_SPECULAR0 + at],
                                       light->specular[at], plan.specular[at]);
    float reach = light->distance_end - light->distance_start;
    plan.distance_start = light->distance_start;
    plan.distance_scale = reach != 0 ? 1 / reach : 0;
    return plan;
}

/* A highlight of middling sharpness: x^20. */
static void fill_stand_in(float values[MR_TABLE_ENTRIES + 1])
{
    for (int at = 0; at <= MR_TABLE_ENTRIES; at++) {
        float x = (float)at / MR_TABLE_ENTRIES, fifth = x * x * x * x * x;
        values[at] = fifth * fifth * fifth * fifth;
    }
}

/* A NULL table gives the stand-in. */
static mr_lookup_plan plan_lookup(mr_cache *cache, const mr_table *table, mr_lookup_input input,
                                  mr_scale scale)
{
    mr_cache_key key = {.source = table};
    const float *values = mr_cache_get(cache, &key);
    if (!values) {
        float *sampled = MR_NEW(cache->arena, float, MR_TABLE_ENTRIES + 1);
        if (sampled && table)
            mr_sample_table(table, sampled);
        else if (sampled)
            fill_stand_in(sampled);
        values = mr_cache_put(cache, &key, sampled);
    }
    float factor = scale >= MR_SCALE_QUARTER ? (float)(1 << scale) / 256 : (float)(1 << scale);
    return (mr_lookup_plan){values, !table || table->absolute, input, factor};
}

static void plan_material_lookups(mr_cache *cache, const marrow_model *model,
                                  const mr_fragment_lighting *lighting, mr_lookup_plan *plans)
{
    for (mr_lookup_slot slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        const mr_lookup *lookup = &lighting->lookups[slot];
        const mr_table *table = mr_lookup_table(model, lookup);
        bool is_highlight = slot == MR_LOOKUP_DISTRIBUTION0 || slot == MR_LOOKUP_DISTRIBUTION1;
        if (!mr_lookup_is_active(lighting, slot))
            plans[slot] = slot == MR_LOOKUP_GREEN || slot == MR_LOOKUP_BLUE ? plans[MR_LOOKUP_RED]
                                                                            : plans[slot];
        else if (table)
            plans[slot] = plan_lookup(cache, table, lookup->input, lookup->scale);
        else if (is_highlight) /* the stand-in's shape suits this input only */
            plans[slot] = plan_lookup(cache, NULL, MR_COS_NORMAL_HALF, MR_SCALE_ONE);
    }
}

static bool is_grey(const float color[3])
{
    return color[0] == color[1] && color[1] == color[2];
}

bool mr_plan_fragment_lights(mr_cache *cache, const marrow_model *model,
                             const mr_material *material, const mr_light_set *lights,
                             bool needs_secondary, mr_light_plan *room,
                             mr_fragment_light_plan *plan)
{
    const mr_fragment_lighting *lighting = &material->lighting;
    *plan = (mr_fragment_light_plan){.lights = room, .light_count = lights->fragment_light_count};
    float emitted[3];
    multiply(material->colors[MR_COLOR_EMISSION], grey(1), emitted);
    multiply(material->colors[MR_COLOR_AMBIENT], lights->ambient, plan->base);
    for (int channel = 0; channel < 3; channel++)
        plan->base[channel] += emitted[channel];

    plan_material_lookups(cache, model, lighting, plan->lookups);
    plan->is_plain = !needs_secondary && !plan->lookups[MR_LOOKUP_FRESNEL].values &&
                     lighting->bump == MR_BUMP_NONE;
    plan->is_grey = is_grey(plan->base);
    bool spots_work = lighting->layer_config != 2 && lighting->layer_config != 3;
    for (int at = 0; at < plan->light_count; at++) {
        const mr_light *light = &lights->fragment_lights[at];
        room[at] = plan_light(material, light);
        room[at].has_highlight &= needs_secondary;
        if (light->positional && light->spot_table && spots_work)
            room[at].spot =
                plan_lookup(cache, light->spot_table, light->spot_input, light->spot_scale);
        if (mr_fading_of(light))
            room[at].distance = plan_lookup(cache, light->distance_table, 0, MR_SCALE_ONE);
        plan->is_plain &= !light->positional;
        plan->is_grey &= is_grey(room[at].ambient) && is_grey(room[at].diffuse);
    }
    return mr_arena_state(cache->arena) == MR_MEMORY_FINE;
}

void mr_plan_vertex_lights(const mr_material *material, const mr_light_set *lights,
                           mr_light_plan *room, mr_vertex_light_plan *plan)
{
    const mr_hemisphere *hemisphere = &lights->hemisphere;
    mr_color diffuse = material->colors[MR_COLOR_DIFFUSE];
    *plan = (mr_vertex_light_plan){
        .color_scale = 255 * material->vertex_color_scale,
        .alpha = diffuse.a,
        .lights = room,
        .light_count = material->vertex_lit ? lights->vertex_light_count : 0,
        .has_hemisphere = material->hemisphere_lit,
        .occludes = material->hemisphere_occlusion,
        .lerp = hemisphere->lerp,
    };
    for (int at = 0; at < plan->light_count; at++) {
        const mr_light *light = &lights->vertex_lights[at];
        room[at] = plan_light(material, light);
        room[at].has_cone = light->is_spot;
        room[at].cone_cosine = (float)cos(fmin(light->spot_cutoff, GLM_PI));
        room[at].cone_exponent = MR_CLAMP(light->spot_exponent, 0, 1e6F);
    }
    multiply(diffuse, hemisphere->ground, plan->ground);
    multiply(diffuse, hemisphere->sky, plan->sky_less_ground);
    for (int axis = 0; axis < 3; axis++) {
        plan->sky_less_ground[axis] -= plan->ground[axis];
        plan->sky_direction[axis] = glms_vec3_normalize(hemisphere->sky_direction).raw[axis];
    }
}
