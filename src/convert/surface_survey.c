#include "convert/surface_survey.h"

#include "formats/exchange.h"
#include "render/probe.h"

struct mr_read_texture {
    mr_mapper mapper;
    mr_sampler sampler;
};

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
    *surveyor = (mr_surveyor){model,
                              {arena},
                              MR_NEW(arena, struct mr_read_texture, model->texture_count),
                              MR_NEW(arena, int, model->material_count),
                              MR_NEW(arena, int, model->mesh_count),
                              mr_find_map_motions(arena, original->clips,
                                                  model->clip_count ? original->clip_count : 0,
                                                  model->material_count)};
    if (mr_arena_state(arena) != MR_MEMORY_FINE)
        return false;
    mr_list_meshes_by_material(model, model->material_count, surveyor->first_mesh,
                               surveyor->next_mesh);
    return true;
}

void mr_read_map_texels(mr_surveyor *surveyor, const mr_pbr_texture *map, const vec2s *places,
                        int count, uint32_t *texels)
{
    const mr_texture *texture = &surveyor->model->textures[map->mapper.texture.index];
    struct mr_read_texture *last = &surveyor->textures[map->mapper.texture.index];
    const mr_mapper *given = &map->mapper;
    if (!last->sampler.texels || last->mapper.magnify != given->magnify ||
        !mr_same_bytes(last->mapper.wrap, given->wrap, sizeof given->wrap) ||
        !mr_same_bytes(&last->mapper.border, &given->border, sizeof given->border)) {
        last->mapper = *given;
        last->mapper.minify = given->magnify; /* so that only its largest level is decoded */
        mr_make_sampler(&surveyor->cache, texture, &last->mapper, texture->averaging,
                        &last->sampler);
    }
    if (last->sampler.texels)
        mr_read_texels(&last->sampler, places, count, texels);
    else
        memset(texels, 0, (size_t)count * sizeof *texels);
}

vec4s mr_read_map(mr_surveyor *surveyor, const mr_pbr_texture *map, float u, float v)
{
    uint32_t texel;
    mr_read_map_texels(surveyor, map, &(vec2s){{u, v}}, 1, &texel);
    return mr_channels_of(texel);
}

vec2s mr_place_of_vertex(const mr_pbr_texture *map, const mr_vertices *vertices, uint32_t vertex)
{
    const mr_usage set = MR_UV0 + (mr_usage)map->coordinator.uv_set;
    const vec4s uv = set <= MR_UV2 && mr_has_attribute(vertices, set)
                         ? mr_vertex_value(vertices, set, vertex)
                         : glms_vec4_zero();
    float m[2][3];
    mr_texture_matrix(&map->coordinator, m);
    return (vec2s){
        {m[0][0] * uv.x + m[0][1] * uv.y + m[0][2], m[1][0] * uv.x + m[1][1] * uv.y + m[1][2]}};
}

vec2s mr_place_of_spot(const mr_pbr_texture *map, const mr_surface_spot *spot)
{
    vec2s place = {0};
    for (int at = 0; at < 3; at++) {
        const vec2s corner = mr_place_of_vertex(map, spot->vertices, spot->corners[at]);
        place.x += corner.x * spot->weights[at];
        place.y += corner.y * spot->weights[at];
    }
    return place;
}

vec4s mr_read_map_at_vertex(mr_surveyor *surveyor, const mr_pbr_texture *map,
                            const mr_vertices *vertices, uint32_t vertex)
{
    const vec2s place = mr_place_of_vertex(map, vertices, vertex);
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

/* The plastic number's powers spread these over a square without clumps. */
static vec2s scattered(int number)
{
    return (vec2s){
        {(float)fmod(0.5 + number * 0.7548776662, 1), (float)fmod(0.5 + number * 0.5698402910, 1)}};
}

/* Without a spot, and for a map that moves, it may lie anywhere in the picture. */
static void take_sample(mr_surveyor *surveyor, int material, int number,
                        const mr_surface_spot *spot)
{
    const mr_pbr *pbr = surveyor->model->materials[material].pbr;
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        vec4s *texel = &surveyor->samples[number].of[role];
        *texel = glms_vec4_one();
        if (!mr_has_picture(pbr, role))
            continue;
        const vec2s place = !spot || surveyor->motions[material][role]
                                ? scattered(number)
                                : mr_place_of_spot(&pbr->maps[role], spot);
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

bool mr_next_on_surface(mr_surface_walk *walk)
{
    const marrow_model *model = walk->surveyor->model;
    while (walk->mesh != MR_NONE) {
        const mr_shape *shape = &model->shapes[model->meshes[walk->mesh].shape];
        walk->vertices = shape->vertices;
        if (walk->sets_begun && mr_next_triangle(&walk->triangle))
            return true;
        if (walk->sets_begun < shape->set_count) {
            walk->triangle = (mr_triangle_walk){.set = &shape->sets[walk->sets_begun++]};
        } else {
            walk->mesh = walk->surveyor->next_mesh[walk->mesh];
            walk->sets_begun = 0;
        }
    }
    return false;
}

/* Takes a spot for each `step` of area, and returns the whole area. */
static double walk_surface(mr_surveyor *surveyor, int material, double step, int *taken)
{
    double area = 0;
    for (mr_surface_walk walk = {surveyor, surveyor->first_mesh[material]};
         mr_next_on_surface(&walk);) {
        const uint32_t *corners = walk.triangle.corners;
        for (area += area_of(walk.vertices, corners);
             *taken < MR_SURVEYED_SPOTS && (*taken + 0.5) * step < area; ++*taken) {
            const float u = scattered(*taken).x, v = scattered(*taken).y;
            surveyor->spots[*taken] =
                (mr_surface_spot){walk.vertices,
                                  {corners[0], corners[1], corners[2]},
                                  {fabsf(1 - u - v), u + v > 1 ? 1 - u : u, u + v > 1 ? 1 - v : v}};
        }
    }
    return area;
}

int mr_spread_spots(mr_surveyor *surveyor, int material)
{
    int count = 0;
    if (MR_RESERVE(surveyor->model->arena, surveyor->spots, MR_SURVEYED_SPOTS))
        walk_surface(surveyor, material,
                     walk_surface(surveyor, material, INFINITY, &count) / MR_SURVEYED_SPOTS,
                     &count);
    return count;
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
    const int count = is_mapped ? MR_SURVEYED_SPOTS : 1;
    if (!MR_RESERVE(surveyor->model->arena, surveyor->samples, count))
        return (mr_survey){0};
    mr_survey survey = {surveyor->samples, count};
    const int spots = is_mapped ? mr_spread_spots(surveyor, material) : 0;
    for (int at = 0; at < count; at++)
        take_sample(surveyor, material, at, at < spots ? &surveyor->spots[at] : NULL);
    for (int at = 0; at < count; at++)
        for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
            survey.mean.of[role] = glms_vec4_muladds(survey.samples[at].of[role], 1 / (float)count,
                                                     survey.mean.of[role]);
    return survey;
}
