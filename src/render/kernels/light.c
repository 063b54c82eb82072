/* Fragment lighting, in view space. Colours run from 0 to 255. */
#include "render/kernels/stages.h"

typedef struct {
    v3 position, normal, tangent, eye;
} surface;

/* One light as a surface sees it. */
typedef struct {
    const mr_light_plan *light;
    v3 toward, half;
    vf facing, half_length_squared;
} incidence;

INLINE vf facing(const mr_light_plan *light, vf cosine)
{
    return light->two_sided ? absolute(cosine) : maximum(cosine, splat(0));
}

INLINE void sum_diffuse_light(fragment_batch *batch, const mr_program *program,
                              const mr_light_plan *lights, int light_count, bool is_grey)
{
    v3 ambient = splat3(program->fragment_lights.base);
    for (int at = 0; at < light_count; at++)
        ambient = add3(ambient, splat3(lights[at].ambient));
    const float *normals = batch->fields[program->normal_field];
    const int count = batch->count;
    _Alignas(64) float lengths[SHADED_TOGETHER];
    for (ptrdiff_t fragment = 0; fragment < count; fragment += W)
        store(lengths + fragment, nonzero_length3(load3(normals + fragment, SHADED_TOGETHER)));
    for (ptrdiff_t fragment = 0; fragment < count; fragment += W) {
        const v3 normal =
            scale3(load3(normals + fragment, SHADED_TOGETHER), 1 / load(lengths + fragment));
        v3 color = ambient;
        for (const mr_light_plan *light = lights; light < lights + light_count; light++)
            color = add3(color, scale3(splat3(light->diffuse),
                                       facing(light, dot3(normal, splat3(light->toward)))));
        store_bits(&batch->registers[MR_SOURCE_FRAGMENT_PRIMARY][fragment],
                   is_grey ? grey((vi)to_byte(color.x)) | ALPHA_BITS
                           : pack_color(color, splat_bits(255)));
    }
}

/* Most light has no colour. A lone light is copied, so that it stays in registers. */
static void light_plainly(fragment_batch *batch, const mr_program *program)
{
    const mr_fragment_light_plan *plan = &program->fragment_lights;
    const mr_light_plan *lights = plan->lights;
    if (plan->is_grey && plan->light_count == 1)
        sum_diffuse_light(batch, program, (mr_light_plan[]){lights[0]}, 1, true);
    else if (plan->is_grey)
        sum_diffuse_light(batch, program, lights, plan->light_count, true);
    else
        sum_diffuse_light(batch, program, lights, plan->light_count, false);
}

INLINE void apply_tangent_frame(surface *point, const fragment_batch *batch, ptrdiff_t fragment,
                                const mr_program *program)
{
    const mr_fragment_lighting *lighting = &program->material->lighting;
    v3 tangent = load3(&batch->fields[program->tangent_field][fragment], SHADED_TOGETHER);
    v3 bitangent = normalize3(cross3(point->normal, tangent));
    point->tangent = cross3(bitangent, point->normal);
    if (!program->bumped)
        return;
    vu texel = load_bits(&batch->registers[MR_SOURCE_TEXTURE0 + lighting->bump_unit][fragment]);
    vf p[3];
    UNROLLED for (int axis = 0; axis < 3; axis++) p[axis] =
        to_float(channel_of(texel, axis)) * (1 / 127.5F) - 1;
    if (lighting->bump == MR_BUMP_NORMAL && lighting->bump_renormalize)
        p[2] = square_root(maximum(1 - p[0] * p[0] - p[1] * p[1], splat(0)));
    v3 bent = add3(add3(scale3(point->tangent, p[0]), scale3(bitangent, p[1])),
                   scale3(point->normal, p[2]));
    if (lighting->bump == MR_BUMP_NORMAL)
        point->normal = bent;
    else
        point->tangent = bent;
}

/* `position` runs from 0 to 1 over the table. */
INLINE vf read_table(const mr_lookup_plan *table, vf position)
{
    position = clamp(position * (float)MR_TABLE_ENTRIES, 0, MR_TABLE_ENTRIES);
    vi entry = minimum_int(to_int(position), splat_int(MR_TABLE_ENTRIES - 1)), value, next;
    uint32_t entries[W];
    store_int(entries, entry);
    keep_in_memory(entries);
    gather_pairs(table->values, entries, &value, &next);
    return ((vf)value + ((vf)next - (vf)value) * (position - to_float(entry))) * table->scale;
}

INLINE vf cosine_of(mr_lookup_input input, int layer_config, const surface *point,
                    const incidence *ray)
{
    switch (input) {
    case MR_COS_NORMAL_HALF:
        return dot3(point->normal, ray->half);
    case MR_COS_VIEW_HALF:
        return dot3(point->eye, ray->half);
    case MR_COS_NORMAL_VIEW:
        return dot3(point->normal, point->eye);
    case MR_COS_LIGHT_NORMAL:
        return dot3(ray->toward, point->normal);
    case MR_COS_LIGHT_SPOT:
        return dot3(ray->toward, splat3(ray->light->toward));
    default:
        if (layer_config != 7)
            return splat(0);
        return dot3(subtract3(ray->half, scale3(point->normal, dot3(point->normal, ray->half))),
                    point->tangent);
    }
}

static vf look_up(const mr_lookup_plan *table, const mr_program *program, const surface *point,
                  const incidence *ray)
{
    if (!table->values)
        return splat(1);
    vf cosine = cosine_of(table->input, program->material->lighting.layer_config, point, ray);
    return read_table(table, table->absolute ? facing(ray->light, cosine) : 0.5F * cosine + 0.5F);
}

INLINE v3 highlights(const mr_program *program, const surface *point, const incidence *ray)
{
    const mr_fragment_lighting *lighting = &program->material->lighting;
    const mr_lookup_plan *tables = program->fragment_lights.lookups;
    v3 sum = {0};
    for (int at = 0; at < 2; at++) {
        const float *specular = ray->light->specular[at];
        if (specular[0] + specular[1] + specular[2] == 0)
            continue;
        vf strength = look_up(&tables[MR_LOOKUP_DISTRIBUTION0 + at], program, point, ray);
        if (lighting->geometric_factor[at])
            strength *= pick(ray->half_length_squared > 0,
                             minimum(ray->facing / ray->half_length_squared, splat(1)), splat(0));
        v3 color = splat3(specular);
        if (at == 1)
            color = multiply3(color, (v3){look_up(&tables[MR_LOOKUP_RED], program, point, ray),
                                          look_up(&tables[MR_LOOKUP_GREEN], program, point, ray),
                                          look_up(&tables[MR_LOOKUP_BLUE], program, point, ray)});
        sum = add3(sum, scale3(color, strength));
    }
    return lighting->clamp_highlight ? scale3(sum, pick(ray->facing > 0, splat(1), splat(0))) : sum;
}

/* Fills `ray`, and returns the attenuation. */
INLINE vf trace(const mr_program *program, const surface *point, incidence *ray, bool needs_half)
{
    const mr_light_plan *light = ray->light;
    vf attenuation = splat(1);
    ray->toward = splat3(light->toward);
    if (light->positional) {
        v3 offset = subtract3(splat3(light->position), point->position);
        ray->toward = normalize3(offset);
        if (light->distance.values)
            attenuation = read_table(&light->distance,
                                     (square_root(dot3(offset, offset)) - light->distance_start) *
                                         light->distance_scale);
    }
    ray->facing = facing(light, dot3(point->normal, ray->toward));
    if (needs_half || (light->spot.values && light->spot.input != MR_COS_LIGHT_SPOT)) {
        v3 half = add3(ray->toward, point->eye);
        ray->half_length_squared = dot3(half, half);
        ray->half = normalize3(half);
    }
    return light->spot.values ? attenuation * look_up(&light->spot, program, point, ray)
                              : attenuation;
}

static void light_fully(fragment_batch *batch, ptrdiff_t fragment, const mr_frame *frame,
                        const mr_program *program)
{
    const mr_fragment_light_plan *plan = &program->fragment_lights;
    const mr_lookup_plan *fresnel = &plan->lookups[MR_LOOKUP_FRESNEL];
    surface point = {
        .position = position_in_view(batch, fragment, &frame->projection),
        .normal = load3(&batch->fields[program->normal_field][fragment], SHADED_TOGETHER),
    };
    point.eye = toward_eye(&frame->projection, point.position);
    if (program->tangent_field != MR_NONE)
        apply_tangent_frame(&point, batch, fragment, program);

    v3 primary = splat3(plan->base), secondary = {0};
    vu opaque = splat_bits(255), alpha = opaque;
    for (int at = 0; at < plan->light_count; at++) {
        const mr_light_plan *light = &plan->lights[at];
        bool sets_alpha = fresnel->values && at == plan->light_count - 1;
        incidence ray = {.light = light};
        vf attenuation = trace(program, &point, &ray, light->has_highlight || sets_alpha);
        v3 lit = add3(splat3(light->ambient), scale3(splat3(light->diffuse), ray.facing));
        primary = add3(primary, scale3(lit, attenuation));
        if (light->has_highlight)
            secondary = add3(secondary, scale3(highlights(program, &point, &ray), attenuation));
        if (sets_alpha)
            alpha = to_byte(255 * look_up(fresnel, program, &point, &ray));
    }
    mr_fresnel targets = program->material->lighting.fresnel;
    store_bits(&batch->registers[MR_SOURCE_FRAGMENT_PRIMARY][fragment],
               pack_color(primary, targets & MR_FRESNEL_PRIMARY ? alpha : opaque));
    store_bits(&batch->registers[MR_SOURCE_FRAGMENT_SECONDARY][fragment],
               pack_color(secondary, targets & MR_FRESNEL_SECONDARY ? alpha : opaque));
}

static void show_normals(fragment_batch *batch, const mr_program *program)
{
    const v3 middle = {splat(127.5F), splat(127.5F), splat(127.5F)};
    for (ptrdiff_t fragment = 0; fragment < batch->count; fragment += W) {
        v3 normal = load3(&batch->fields[program->normal_field][fragment], SHADED_TOGETHER);
        store_bits(&batch->registers[MR_SOURCE_FRAGMENT_PRIMARY][fragment],
                   pack_color(add3(multiply3(normal, middle), middle), splat_bits(255)));
    }
}

void light_fragments(fragment_batch *batch, const mr_frame *frame, const mr_program *program)
{
    if (program->fragment_lights.is_plain && !program->material->shows_normals) {
        light_plainly(batch, program);
        return;
    }
    float *normals = batch->fields[program->normal_field], *end = normals + batch->count;
    for (; normals < end; normals += W)
        store3(normals, SHADED_TOGETHER, normalize3(load3(normals, SHADED_TOGETHER)));
    if (program->material->shows_normals)
        show_normals(batch, program);
    else
        for (ptrdiff_t fragment = 0; fragment < batch->count; fragment += W)
            light_fully(batch, fragment, frame, program);
}
