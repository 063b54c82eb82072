/* Fragment lighting, in view space. Colours run from 0 to 255. Each step is a loop over the batch,
 * so that what a material leaves out costs nothing, and choosing among the rest next to nothing. */
#include "render/kernels/stages.h"

#define EACH_VECTOR(at) for (ptrdiff_t at = 0; at < count; at += W)

INLINE v3 vector_at(const float *first, ptrdiff_t at)
{
    return load3(first + at, SHADED_TOGETHER);
}

INLINE void set_vector(float *first, ptrdiff_t at, v3 value)
{
    store3(first + at, SHADED_TOGETHER, value);
}

INLINE vf facing(bool two_sided, vf cosine)
{
    return two_sided ? absolute(cosine) : maximum(cosine, splat(0));
}

/* The squares of their lengths are left in `squares`, unless that is NULL. */
static void normalize_all(float *vectors, float *squares, int count)
{
    _Alignas(64) float lengths[SHADED_TOGETHER];
    EACH_VECTOR(at) {
        const v3 vector = vector_at(vectors, at);
        if (squares)
            store(squares + at, dot3(vector, vector));
        store(lengths + at, nonzero_length3(vector));
    }
    EACH_VECTOR(at)
        set_vector(vectors, at, scale3(vector_at(vectors, at), 1 / load(lengths + at)));
}

INLINE void sum_diffuse_light(fragment_batch *batch, const mr_program *program,
                              const mr_light_plan *lights, int light_count, bool is_grey)
{
    v3 ambient = splat3(program->fragment_lights.base);
    for (int at = 0; at < light_count; at++)
        ambient = add3(ambient, splat3(lights[at].ambient));
    const float *normals = batch->fields[program->normal_field];
    const bool is_flat = (batch->flat_fields >> program->normal_field & 7) == 7;
    const int count = is_flat ? W : batch->count;
    _Alignas(64) float lengths[SHADED_TOGETHER];
    EACH_VECTOR(fragment)
        store(lengths + fragment, nonzero_length3(vector_at(normals, fragment)));
    EACH_VECTOR(fragment) {
        const v3 normal = scale3(vector_at(normals, fragment), 1 / load(lengths + fragment));
        v3 color = ambient;
        for (const mr_light_plan *light = lights; light < lights + light_count; light++)
            color =
                add3(color, scale3(splat3(light->diffuse),
                                   facing(light->two_sided, dot3(normal, splat3(light->toward)))));
        store_bits(&batch->registers[MR_SOURCE_FRAGMENT_PRIMARY][fragment],
                   is_grey ? grey((vi)to_byte(color.x)) | ALPHA_BITS
                           : pack_color(color, splat_bits(255)));
    }
    if (is_flat) {
        uint32_t *colors = batch->registers[MR_SOURCE_FRAGMENT_PRIMARY];
        const vu color = load_bits(colors);
        UNROLLED for (ptrdiff_t at = W; at < SHADED_TOGETHER; at += W)
            store_bits(colors + at, color);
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
    if (program->is_dimmed_by_shadow) /* which starts from unit normals, as after other lighting */
        normalize_all(batch->fields[program->normal_field], NULL, batch->count);
}

/* The fragments, and one light as they see it. A vector is three arrays, one after another. */
typedef struct {
    _Alignas(64) float eye[3 * SHADED_TOGETHER], toward[3 * SHADED_TOGETHER],
        half[3 * SHADED_TOGETHER];
    float primary[3 * SHADED_TOGETHER], secondary[3 * SHADED_TOGETHER],
        highlight[3 * SHADED_TOGETHER];
    float bent_normal[3 * SHADED_TOGETHER]; /* shadows still need the unbent one */
    float facing[SHADED_TOGETHER], half_length_squared[SHADED_TOGETHER];
    float attenuation[SHADED_TOGETHER], ones[SHADED_TOGETHER];
    float *normal, *tangent;
    fragment_batch *batch;
    const mr_projection *lens;
    const mr_program *program;
    const mr_light_plan *light;
} incidence;

static void fill_vectors(float *vectors, const float value[3], int count)
{
    const v3 each = splat3(value);
    EACH_VECTOR(at)
        set_vector(vectors, at, each);
}

static void find_eye(incidence *here, int count)
{
    const mr_projection lens = *here->lens;
    if (!lens.perspective) {
        fill_vectors(here->eye, (const float[]){0, 0, 1}, count);
        return;
    }
    const fragment_batch *batch = here->batch;
    EACH_VECTOR(at) {
        const v3 position = position_in_view(batch, at, &lens);
        set_vector(here->eye, at, (v3){-position.x, -position.y, -position.z});
    }
    normalize_all(here->eye, NULL, count);
}

static void apply_tangent_frame(incidence *here, int count)
{
    const mr_fragment_lighting *lighting = &here->program->material->lighting;
    const mr_bump bump = here->program->bumped ? lighting->bump : MR_BUMP_NONE;
    const bool renormalizes = bump == MR_BUMP_NORMAL && lighting->bump_renormalize;
    const uint32_t *texels =
        here->batch
            ->registers[MR_SOURCE_TEXTURE0 + (bump == MR_BUMP_NONE ? 0 : lighting->bump_unit)];
    float *normals = here->normal, *tangents = here->tangent;
    _Alignas(64) float bitangents[3 * SHADED_TOGETHER];
    EACH_VECTOR(at)
        set_vector(bitangents, at, cross3(vector_at(normals, at), vector_at(tangents, at)));
    normalize_all(bitangents, NULL, count);
    EACH_VECTOR(at)
        set_vector(tangents, at, cross3(vector_at(bitangents, at), vector_at(normals, at)));
    for (ptrdiff_t at = 0; at < count && bump != MR_BUMP_NONE; at += W) {
        vf p[3];
        UNROLLED for (int axis = 0; axis < 3; axis++) p[axis] =
            to_float(channel_of(load_bits(texels + at), axis)) * (1 / 127.5F) - 1;
        if (renormalizes)
            p[2] = square_root(maximum(1 - p[0] * p[0] - p[1] * p[1], splat(0)));
        set_vector(bump == MR_BUMP_NORMAL ? here->bent_normal : tangents, at,
                   add3(add3(scale3(vector_at(tangents, at), p[0]),
                             scale3(vector_at(bitangents, at), p[1])),
                        scale3(vector_at(normals, at), p[2])));
    }
    here->normal = bump == MR_BUMP_NORMAL ? here->bent_normal : normals;
}

/* In place, from positions that run from 0 to 1 over the table. */
static void read_table(const mr_lookup_plan *table, float *values, int count)
{
    const float *entries = table->values, scale = table->scale;
    _Alignas(64) uint32_t indices[SHADED_TOGETHER];
    EACH_VECTOR(at) {
        const vf position = clamp(load(values + at) * (float)MR_TABLE_ENTRIES, 0, MR_TABLE_ENTRIES);
        const vi entry = minimum_int(to_int(position), splat_int(MR_TABLE_ENTRIES - 1));
        store_int(indices + at, entry);
        store(values + at, position - to_float(entry));
    }
    EACH_VECTOR(at) {
        vi value, next;
        gather_pairs(entries, indices + at, &value, &next);
        store(values + at, ((vf)value + ((vf)next - (vf)value) * load(values + at)) * scale);
    }
}

static void dot_all(const float *one, const float *other, float *cosines, int count)
{
    EACH_VECTOR(at)
        store(cosines + at, dot3(vector_at(one, at), vector_at(other, at)));
}

static void find_cosines(const incidence *here, mr_lookup_input input, float *cosines, int count)
{
    switch (input) {
    case MR_COS_NORMAL_HALF:
        dot_all(here->normal, here->half, cosines, count);
        break;
    case MR_COS_VIEW_HALF:
        dot_all(here->eye, here->half, cosines, count);
        break;
    case MR_COS_NORMAL_VIEW:
        dot_all(here->normal, here->eye, cosines, count);
        break;
    case MR_COS_LIGHT_NORMAL:
        dot_all(here->toward, here->normal, cosines, count);
        break;
    case MR_COS_LIGHT_SPOT:
        EACH_VECTOR(at)
            store(cosines + at, dot3(vector_at(here->toward, at), splat3(here->light->toward)));
        break;
    default:
        memset(cosines, 0, (size_t)count * sizeof *cosines);
        for (ptrdiff_t at = 0; at < count && here->program->material->lighting.layer_config == 7;
             at += W) {
            const v3 normal = vector_at(here->normal, at), half = vector_at(here->half, at);
            store(cosines + at, dot3(subtract3(half, scale3(normal, dot3(normal, half))),
                                     vector_at(here->tangent, at)));
        }
    }
}

/* Returns `room` with the table's values in it, or ones where there is no table. */
static const float *look_up(const incidence *here, const mr_lookup_plan *table, float *room,
                            int count)
{
    if (!table->values)
        return here->ones;
    const bool is_absolute = table->absolute, two_sided = here->light->two_sided;
    find_cosines(here, table->input, room, count);
    EACH_VECTOR(at)
        store(room + at,
              is_absolute ? facing(two_sided, load(room + at)) : 0.5F * load(room + at) + 0.5F);
    read_table(table, room, count);
    return room;
}

/* Finds the way to the light, and returns its attenuation. */
static const float *trace(incidence *here, bool needs_half, int count)
{
    const mr_light_plan *light = here->light;
    const float *attenuation = here->ones;
    if (light->positional) {
        const mr_projection lens = *here->lens;
        const v3 position = splat3(light->position);
        EACH_VECTOR(at)
            set_vector(here->toward, at,
                       subtract3(position, position_in_view(here->batch, at, &lens)));
        normalize_all(here->toward, here->attenuation, count);
    } else {
        fill_vectors(here->toward, light->toward, count);
    }
    if (light->positional && light->distance.values) {
        EACH_VECTOR(at)
            store(here->attenuation + at,
                  (square_root(load(here->attenuation + at)) - light->distance_start) *
                      light->distance_scale);
        read_table(&light->distance, here->attenuation, count);
        attenuation = here->attenuation;
    }
    if (needs_half || (light->spot.values && light->spot.input != MR_COS_LIGHT_SPOT)) {
        EACH_VECTOR(at)
            set_vector(here->half, at, add3(vector_at(here->toward, at), vector_at(here->eye, at)));
        normalize_all(here->half, here->half_length_squared, count);
    }
    if (!light->spot.values)
        return attenuation;
    _Alignas(64) float room[SHADED_TOGETHER];
    const float *spot = look_up(here, &light->spot, room, count);
    EACH_VECTOR(at)
        store(here->attenuation + at, load(attenuation + at) * load(spot + at));
    return here->attenuation;
}

static void add_diffuse(incidence *here, const float *attenuation, int count)
{
    const v3 ambient = splat3(here->light->ambient), diffuse = splat3(here->light->diffuse);
    const bool two_sided = here->light->two_sided;
    const float *normals = here->normal;
    EACH_VECTOR(at) {
        const vf share =
            facing(two_sided, dot3(vector_at(normals, at), vector_at(here->toward, at)));
        store(here->facing + at, share);
        set_vector(here->primary, at,
                   add3(vector_at(here->primary, at),
                        scale3(add3(ambient, scale3(diffuse, share)), load(attenuation + at))));
    }
}

/* Of a light's two. Only the second takes its colour from tables. */
static void add_highlight(incidence *here, int number, const float *before, int count)
{
    const mr_lookup_plan *tables = here->program->fragment_lights.lookups;
    _Alignas(64) float room[4][SHADED_TOGETHER];
    const float *strengths =
                    look_up(here, &tables[MR_LOOKUP_DISTRIBUTION0 + number], room[3], count),
                *tints[3];
    for (int channel = 0; channel < 3; channel++)
        tints[channel] = number
                             ? look_up(here, &tables[MR_LOOKUP_RED + channel], room[channel], count)
                             : here->ones;
    const v3 specular = splat3(here->light->specular[number]);
    const bool is_geometric = here->program->material->lighting.geometric_factor[number];
    EACH_VECTOR(at) {
        vf strength = load(strengths + at);
        const vf square = load(here->half_length_squared + at);
        if (is_geometric)
            strength *=
                pick(square > 0, minimum(load(here->facing + at) / square, splat(1)), splat(0));
        const v3 tint = {load(tints[0] + at), load(tints[1] + at), load(tints[2] + at)};
        const v3 added = scale3(multiply3(specular, tint), strength);
        set_vector(here->highlight, at, before ? add3(vector_at(before, at), added) : added);
    }
}

static void add_highlights(incidence *here, const float *attenuation, int count)
{
    const float *sum = NULL;
    for (int number = 0; number < 2; number++) {
        const float *specular = here->light->specular[number];
        if (specular[0] + specular[1] + specular[2] != 0) {
            add_highlight(here, number, sum, count);
            sum = here->highlight;
        }
    }
    const bool clamps = here->program->material->lighting.clamp_highlight;
    for (ptrdiff_t at = 0; at < count && sum; at += W) {
        v3 highlight = vector_at(sum, at);
        if (clamps)
            highlight = scale3(highlight, pick(load(here->facing + at) > 0, splat(1), splat(0)));
        set_vector(here->secondary, at,
                   add3(vector_at(here->secondary, at), scale3(highlight, load(attenuation + at))));
    }
}

static void pack_all(const float *colors, const float *alphas, uint32_t *packed, int count)
{
    EACH_VECTOR(at)
        store_bits(packed + at,
                   pack_color(vector_at(colors, at),
                              alphas ? to_byte(255 * load(alphas + at)) : splat_bits(255)));
}

static void light_fully(fragment_batch *batch, const mr_frame *frame, const mr_program *program)
{
    const mr_fragment_light_plan *plan = &program->fragment_lights;
    const mr_lookup_plan *fresnel = &plan->lookups[MR_LOOKUP_FRESNEL];
    const int count = batch->count;
    incidence here;
    here.batch = batch;
    here.lens = &frame->projection;
    here.program = program;
    here.normal = batch->fields[program->normal_field];
    here.tangent =
        program->tangent_field == MR_NONE ? here.normal : batch->fields[program->tangent_field];
    normalize_all(here.normal, NULL, count);
    EACH_VECTOR(at)
        store(here.ones + at, splat(1));
    find_eye(&here, count);
    if (program->tangent_field != MR_NONE)
        apply_tangent_frame(&here, count);
    fill_vectors(here.primary, plan->base, count);
    fill_vectors(here.secondary, (const float[3]){0}, count);

    _Alignas(64) float room[SHADED_TOGETHER];
    const float *alphas = NULL;
    for (int at = 0; at < plan->light_count; at++) {
        here.light = &plan->lights[at];
        const bool sets_alpha = fresnel->values && at == plan->light_count - 1;
        const float *attenuation = trace(&here, here.light->has_highlight || sets_alpha, count);
        add_diffuse(&here, attenuation, count);
        if (here.light->has_highlight)
            add_highlights(&here, attenuation, count);
        if (sets_alpha)
            alphas = look_up(&here, fresnel, room, count);
    }
    const mr_fresnel targets = program->material->lighting.fresnel;
    pack_all(here.primary, targets & MR_FRESNEL_PRIMARY ? alphas : NULL,
             batch->registers[MR_SOURCE_FRAGMENT_PRIMARY], count);
    pack_all(here.secondary, targets & MR_FRESNEL_SECONDARY ? alphas : NULL,
             batch->registers[MR_SOURCE_FRAGMENT_SECONDARY], count);
}

static void show_normals(fragment_batch *batch, const mr_program *program)
{
    const v3 middle = {splat(127.5F), splat(127.5F), splat(127.5F)};
    const int count = batch->count;
    EACH_VECTOR(at) {
        const v3 normal = normalize3(vector_at(batch->fields[program->normal_field], at));
        store_bits(&batch->registers[MR_SOURCE_FRAGMENT_PRIMARY][at],
                   pack_color(add3(multiply3(normal, middle), middle), splat_bits(255)));
    }
}

void light_fragments(fragment_batch *batch, const mr_frame *frame, const mr_program *program)
{
    if (program->material->shows_normals)
        show_normals(batch, program);
    else if (program->fragment_lights.is_plain)
        light_plainly(batch, program);
    else
        light_fully(batch, frame, program);
}
