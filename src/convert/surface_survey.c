#include "convert/surface_survey.h"

#include "formats/exchange.h"
#include "image/mip_chain.h"
#include "image/picture.h"

enum { SAMPLES = 2048 };

typedef struct mr_picture_rows {
    const uint32_t *top;
    int width, height;
    ptrdiff_t stride;
} rows;

static float number_of(const mr_pbr *pbr, const mr_texels *texels, mr_map_role role, float factor)
{
    const mr_pbr_texture *map = &pbr->maps[role];
    const float texel = texels->of[role].raw[map->channel];
    const float value = map->is_inverted ? 1 - (1 - factor) * texel : factor * texel;
    return MR_CLAMP(value, 0, 1);
}

static vec3s color_of(const mr_texels *texels, mr_map_role role, const float factor[3], float scale)
{
    vec3s color;
    for (int at = 0; at < 3; at++) {
        const float texel = texels->of[role].raw[at],
                    value = factor[at] * scale * (texel < 1 ? mr_linear_from_displayed(texel) : 1);
        color.raw[at] = MR_CLAMP(value, 0, 1);
    }
    return color;
}

/* All reflectance beyond twice the usual 4% is a metal's, which lends the base its colour. */
static void restate_as_metal(mr_surface_point *point)
{
    const float strongest = glms_vec3_max(point->face_on);
    if (strongest <= 0.08F)
        return;
    const vec3s usual = glms_vec3_scale(point->face_on, 0.08F / strongest),
                mirrored = glms_vec3_sub(point->face_on, usual),
                scattered = glms_vec3_scale(point->base, 1 - strongest);
    point->metalness =
        glms_vec3_max(mirrored) / (glms_vec3_max(mirrored) + glms_vec3_max(scattered));
    point->base = glms_vec3_muladds(usual, point->metalness, glms_vec3_add(mirrored, scattered));
    point->face_on = usual;
}

mr_surface_point mr_surface_point_of(const mr_pbr *pbr, const mr_texels *texels)
{
    float base[4];
    mr_get_pbr_value(pbr, MR_PBR_BASE, base);
    const float ior = MR_CLAMP(pbr->ior, 0, 1e9F), ratio = (ior - 1) / (ior + 1),
                amount = number_of(pbr, texels, MR_SPECULAR_AMOUNT_MAP, pbr->specular_amount);
    mr_surface_point point = {
        color_of(texels, MR_BASE_MAP, base, 1),
        number_of(pbr, texels, MR_METALNESS_MAP, pbr->metallic),
        number_of(pbr, texels, MR_ROUGHNESS_MAP, pbr->roughness),
        number_of(pbr, texels, MR_TRANSMISSION_MAP, pbr->transmission),
        glms_vec3_scale(color_of(texels, MR_SPECULAR_MAP, pbr->specular_tint, ratio * ratio),
                        amount),
        amount,
        number_of(pbr, texels, MR_COAT_MAP, pbr->coat),
        number_of(pbr, texels, MR_COAT_ROUGHNESS_MAP, pbr->coat_roughness),
        color_of(texels, MR_SHEEN_MAP, pbr->sheen, 1),
        number_of(pbr, texels, MR_SHEEN_ROUGHNESS_MAP, pbr->sheen_roughness)};
    if (pbr->reflectance == MR_SPECULAR_GLOSSINESS)
        restate_as_metal(&point);
    return point;
}

bool mr_begin_surveys(mr_surveyor *surveyor, marrow_model *model, const marrow_model *original)
{
    mr_arena *arena = model->arena;
    *surveyor = (mr_surveyor){
        model, MR_NEW(arena, rows, model->texture_count), MR_NEW(arena, int, model->material_count),
        MR_NEW(arena, int, model->mesh_count),
        mr_find_map_motions(arena, original->clips, model->clip_count ? original->clip_count : 0,
                            model->material_count)};
    if (mr_arena_state(arena) != MR_MEMORY_FINE)
        return false;
    for (int at = 0; at < model->material_count; at++)
        surveyor->first_mesh[at] = MR_NONE;
    for (int at = model->mesh_count - 1; at >= 0; at--) {
        surveyor->next_mesh[at] = surveyor->first_mesh[model->meshes[at].material];
        surveyor->first_mesh[model->meshes[at].material] = at;
    }
    return true;
}

/* It has no rows if memory is short. */
static const rows *picture_of(mr_surveyor *surveyor, int index)
{
    const mr_texture *texture = &surveyor->model->textures[index];
    rows *picture = &surveyor->pictures[index];
    if (!picture->width && texture->pixels) {
        mr_mip_chain chain = mr_mip_chain_of(texture->width, texture->height, texture->level_count);
        *picture = (rows){texture->pixels + mr_mip_top_row(&chain, 0), chain.width, chain.height,
                          -chain.stride};
    } else if (!picture->width) {
        marrow_image image = mr_image_of_texture(surveyor->model->arena, texture);
        *picture = (rows){image.pixels, image.width, image.height, image.width};
    }
    return picture;
}

static int wrapped(int at, int size, mr_wrap wrap)
{
    if (wrap < MR_WRAP_REPEAT || (at >= 0 && at < size))
        return MR_CLAMP(at, 0, size - 1);
    const int period = wrap == MR_WRAP_MIRROR ? 2 * size : size,
              within = (at % period + period) % period;
    return within < size ? within : period - 1 - within;
}

vec4s mr_read_map(mr_surveyor *surveyor, const mr_pbr_texture *map, float u, float v)
{
    const rows *picture = picture_of(surveyor, map->mapper.texture.index);
    float place[2] = {u * (float)picture->width, (1 - v) * (float)picture->height};
    int first[2];
    for (int axis = 0; axis < 2; axis++) {
        const float at = MR_CLAMP(place[axis], -1e6F, 1e6F);
        place[axis] = map->mapper.magnify == MR_FILTER_NEAREST ? floorf(at) : at - 0.5F;
        first[axis] = (int)floorf(place[axis]);
        place[axis] -= (float)first[axis];
    }
    vec4s sum = glms_vec4_zero();
    for (int tap = 0; picture->top && tap < 4; tap++) {
        const float weight =
            (tap % 2 ? place[0] : 1 - place[0]) * (tap / 2 ? place[1] : 1 - place[1]) / 255;
        const uint32_t texel =
            picture->top[wrapped(first[1] + tap / 2, picture->height, map->mapper.wrap[1]) *
                             picture->stride +
                         wrapped(first[0] + tap % 2, picture->width, map->mapper.wrap[0])];
        for (int channel = 0; channel < 4; channel++)
            sum.raw[channel] += weight * (float)mr_channel(texel, channel);
    }
    return sum;
}

static vec3s place_of_vertex(const mr_pbr_texture *map, const mr_vertices *vertices,
                             uint32_t vertex)
{
    const mr_usage set = MR_UV0 + (mr_usage)map->coordinator.uv_set;
    const vec4s uv = set <= MR_UV2 && mr_has_attribute(vertices, set)
                         ? mr_vertex_value(vertices, set, vertex)
                         : glms_vec4_zero();
    float m[2][3];
    mr_texture_matrix(&map->coordinator, m);
    return mr_vec3(m[0][0] * uv.x + m[0][1] * uv.y + m[0][2],
                   m[1][0] * uv.x + m[1][1] * uv.y + m[1][2], 0);
}

vec4s mr_read_map_at_vertex(mr_surveyor *surveyor, const mr_pbr_texture *map,
                            const mr_vertices *vertices, uint32_t vertex)
{
    const vec3s place = place_of_vertex(map, vertices, vertex);
    return mr_read_map(surveyor, map, place.x, place.y);
}

unsigned mr_maps_lying_with(const mr_surveyor *surveyor, int material, mr_map_role role)
{
    const mr_pbr *pbr = surveyor->model->materials[material].pbr;
    const mr_pbr_texture *lead = &pbr->maps[role];
    unsigned roles = 0;
    for (mr_map_role other = 0; mr_has_picture(pbr, role) && other < MR_DRAWN_MAPS; other++) {
        const mr_pbr_texture *map = &pbr->maps[other];
        if (mr_has_picture(pbr, other) && mr_lie_alike(&map->coordinator, &lead->coordinator) &&
            mr_same_bytes(map->mapper.wrap, lead->mapper.wrap, sizeof map->mapper.wrap) &&
            surveyor->motions[material][other] == surveyor->motions[material][role])
            roles |= MR_ROLE(other);
    }
    return roles;
}

/* The sample of that number lies within the triangle. Without one, and for a map that moves, it
 * may lie anywhere in the picture. The plastic number's powers spread them without clumps. */
static void take_sample(mr_surveyor *surveyor, int material, int number,
                        const mr_vertices *vertices, const uint32_t *corners)
{
    const mr_pbr *pbr = surveyor->model->materials[material].pbr;
    const float u = (float)fmod(0.5 + number * 0.7548776662, 1),
                v = (float)fmod(0.5 + number * 0.5698402910, 1),
                weights[] = {fabsf(1 - u - v), u + v > 1 ? 1 - u : u, u + v > 1 ? 1 - v : v};
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        vec4s *texel = &surveyor->samples[number].of[role];
        *texel = glms_vec4_one();
        if (!mr_has_picture(pbr, role))
            continue;
        const bool is_anywhere = !vertices || surveyor->motions[material][role];
        vec3s place = is_anywhere ? mr_vec3(u, v, 0) : glms_vec3_zero();
        for (int at = 0; !is_anywhere && at < 3; at++)
            place = glms_vec3_muladds(place_of_vertex(&pbr->maps[role], vertices, corners[at]),
                                      weights[at], place);
        *texel = mr_read_map(surveyor, &pbr->maps[role], place.x, place.y);
    }
}

static double area_of(const mr_vertices *vertices, const uint32_t corners[3])
{
    const vec3s first = mr_vertex_position(vertices, corners[0]);
    return glms_vec3_norm(
        glms_vec3_cross(glms_vec3_sub(mr_vertex_position(vertices, corners[1]), first),
                        glms_vec3_sub(mr_vertex_position(vertices, corners[2]), first)));
}

/* Takes a sample for each `step` of area, and returns the whole area. */
static double walk_surface(mr_surveyor *surveyor, int material, double step, int *taken)
{
    const marrow_model *model = surveyor->model;
    double area = 0;
    for (int mesh = surveyor->first_mesh[material]; mesh != MR_NONE;
         mesh = surveyor->next_mesh[mesh]) {
        const mr_shape *shape = &model->shapes[model->meshes[mesh].shape];
        for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++)
            for (mr_triangle_walk walk = {.set = set}; mr_next_triangle(&walk);)
                for (area += area_of(shape->vertices, walk.corners);
                     *taken < SAMPLES && (*taken + 0.5) * step < area; ++*taken)
                    take_sample(surveyor, material, *taken, shape->vertices, walk.corners);
    }
    return area;
}

mr_survey mr_survey_material(mr_surveyor *surveyor, int material)
{
    const mr_pbr *pbr = surveyor->model->materials[material].pbr;
    bool is_mapped = false;
    for (mr_map_role role = MR_METALNESS_MAP; role < MR_DRAWN_MAPS; role++)
        is_mapped |= mr_has_picture(pbr, role);
    /* The finish of opaque paint does not depend on its colour or its bumps. */
    if (pbr->metallic > 0 || pbr->transmission > 0 || pbr->alpha_mode == MR_ALPHA_BLEND ||
        pbr->reflectance == MR_SPECULAR_GLOSSINESS)
        is_mapped |= mr_has_picture(pbr, MR_BASE_MAP) || mr_has_picture(pbr, MR_NORMAL_MAP);
    const int count = is_mapped ? SAMPLES : 1;
    if (!MR_RESERVE(surveyor->model->arena, surveyor->samples, count))
        return (mr_survey){0};
    mr_survey survey = {surveyor->samples};
    if (is_mapped)
        walk_surface(surveyor, material,
                     walk_surface(surveyor, material, INFINITY, &survey.count) / SAMPLES,
                     &survey.count);
    for (; survey.count < count; survey.count++)
        take_sample(surveyor, material, survey.count, NULL, NULL);
    for (int at = 0; at < count; at++)
        for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
            survey.mean.of[role] = glms_vec4_muladds(survey.samples[at].of[role], 1 / (float)count,
                                                     survey.mean.of[role]);
    return survey;
}
