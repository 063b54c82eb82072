/* Textures that are made from a material's maps. A source is never changed, since other materials
 * may share it. */
#include "convert/finish_plan.h"
#include "image/picture.h"

enum { LARGEST_MASK = 256, LARGEST_MAP = 1024, READ_TOGETHER = 256 };

/* A metal's reflection map shows the light already, so its highlight only says where the lamps are.
 */
#define METAL_GLINT 0.1F

static float polished_metal(const mr_surface_point *point)
{
    return point->roughness < MR_MATTE_METAL ? point->metalness : 0;
}

float mr_highlight_of(const mr_surface_point *point)
{
    return mr_highlight_peak(point->roughness,
                             glms_vec3_max(point->face_on) * (1 - point->metalness) +
                                 METAL_GLINT * polished_metal(point));
}

/* Blending cannot tint what is behind, so the deeper a glass's colour, the more of it shows. A
 * frosted one hides more too. */
static float opacity_of(const mr_surface_point *point)
{
    const float palest = mr_displayed_from_linear(glms_vec3_min(point->base));
    return 1 - point->transmission * (1 - point->metalness) * (0.35F + 0.58F * palest) *
                   (1 - 0.4F * point->roughness);
}

/* Metal that is rougher than its map takes some of the matte light instead, which blurs it. */
float mr_share_at(const mr_surface_point *point, mr_share_scale scale, mr_share which)
{
    if (which == MR_METAL_SHARE)
        return polished_metal(point) *
               fminf((1 - point->roughness) / (1 - scale.metal_roughness) + 0.2F, 1);
    return which == MR_OPAQUE_SHARE   ? opacity_of(point)
           : scale.highlight_peak > 0 ? fminf(mr_highlight_of(point) / scale.highlight_peak, 1)
                                      : 0;
}

static float openness(const mr_pbr *pbr, vec4s texel)
{
    const float strength = MR_CLAMP(pbr->occlusion_strength, 0, 1);
    return mr_displayed_from_linear(1 + strength *
                                            (texel.raw[pbr->maps[MR_OCCLUSION_MAP].channel] - 1));
}

static vec4s mask_texel(const mr_pbr *pbr, const mr_texels *texels, const mr_recipe *recipe)
{
    /* Only glass and a restated metal depend on the colour, which is slow to decode. */
    mr_texels needed = *texels;
    if (!(recipe->shares >> MR_OPAQUE_SHARE & 1) && pbr->reflectance != MR_SPECULAR_GLOSSINESS)
        needed.of[MR_BASE_MAP] = glms_vec4_one();
    const mr_surface_point point = mr_surface_point_of(pbr, &needed);
    vec4s texel = glms_vec4_one();
    for (mr_share which = 0; which < MR_SHARES; which++) {
        if (!(recipe->shares >> which & 1))
            continue;
        texel.raw[which] = mr_share_at(&point, recipe->scale, which);
        if (recipe->shares == 1U << which)
            texel.x = texel.y = texel.z = texel.raw[which];
    }
    return texel;
}

/* A share in the alpha never reaches 0, since the colour under that would not be kept. */
static vec4s base_texel(const mr_pbr *pbr, const mr_texels *texels, const mr_recipe *recipe,
                        float open)
{
    vec4s texel = texels->of[MR_BASE_MAP];
    const vec3s restated =
        recipe->restates ? mr_surface_point_of(pbr, texels).base : glms_vec3_zero();
    for (int at = 0; at < 3; at++)
        texel.raw[at] =
            open * (recipe->restates ? mr_displayed_from_linear(restated.raw[at]) : texel.raw[at]);
    if (pbr->alpha_mode == MR_ALPHA_OPAQUE)
        texel.w = recipe->shares ? fmaxf(mask_texel(pbr, texels, recipe).x, 1.0F / 15) : 1;
    return texel;
}

static vec4s baked_texel(const mr_pbr *pbr, const mr_texels *texels, const mr_recipe *recipe,
                         float open)
{
    if (recipe->kind == MR_BAKE_BASE)
        return base_texel(pbr, texels, recipe, open);
    if (recipe->kind == MR_BAKE_MASK)
        return mask_texel(pbr, texels, recipe);
    if (recipe->kind == MR_BAKE_OCCLUSION)
        return glms_vec4(glms_vec3_broadcast(open), 1);
    const vec4s given = texels->of[MR_NORMAL_MAP];
    const float scale = MR_CLAMP(pbr->normal_scale, -1e6F, 1e6F);
    const vec3s normal = glms_vec3_normalize(
        mr_vec3((2 * given.x - 1) * scale, (2 * given.y - 1) * scale, 2 * given.z - 1));
    return glms_vec4(glms_vec3_adds(glms_vec3_scale(normal, 0.5F), 0.5F), 1);
}

typedef struct {
    const mr_pbr *pbr;
    const mr_recipe *recipe;
    mr_texels texels;
    mr_map_role roles[MR_DRAWN_MAPS]; /* those of the recipe */
    int role_count;
    float openness[256]; /* for each byte of the occlusion map */
    uint32_t samples[MR_DRAWN_MAPS][READ_TOGETHER];
} oven;

static vec4s bake_sample(oven *state, int sample)
{
    float open = 1;
    for (int at = 0; at < state->role_count; at++) {
        const mr_map_role role = state->roles[at];
        const uint32_t texel = state->samples[at][sample];
        state->texels.of[role] = mr_channels_of(texel);
        if (role == MR_OCCLUSION_MAP)
            open = state->openness[mr_channel(texel, state->pbr->maps[role].channel)];
    }
    return baked_texel(state->pbr, &state->texels, state->recipe, open);
}

static bool repeats_last_sample(const oven *state, int sample)
{
    bool repeats = sample > 0;
    for (int at = 0; repeats && at < state->role_count; at++)
        repeats = state->samples[at][sample] == state->samples[at][sample - 1];
    return repeats;
}

/* The pixels have no more than READ_TOGETHER samples between them. */
static void paint_run(mr_surveyor *surveyor, oven *state, int taps, marrow_image *image,
                      size_t first, int count)
{
    vec2s places[READ_TOGETHER], *place = places;
    for (int at = (int)first; at < (int)first + count; at++) {
        const int left = at % image->width * taps, top = at / image->width * taps;
        for (int y = top; y < top + taps; y++)
            for (int x = left; x < left + taps; x++)
                *place++ = (vec2s){{((float)x + 0.5F) / (float)(image->width * taps),
                                    1 - ((float)y + 0.5F) / (float)(image->height * taps)}};
    }
    for (int at = 0; at < state->role_count; at++)
        mr_read_map_texels(surveyor, &state->pbr->maps[state->roles[at]], places,
                           count * taps * taps, state->samples[at]);
    vec4s baked = glms_vec4_zero();
    for (int at = 0, sample = 0; at < count; at++) {
        vec4s sum = glms_vec4_zero();
        for (int tap = 0; tap < taps * taps; tap++, sample++) {
            if (!repeats_last_sample(state, sample))
                baked = bake_sample(state, sample);
            sum = glms_vec4_muladds(baked, 1 / (float)(taps * taps), sum);
        }
        image->pixels[first + (size_t)at] = mr_pack_color((mr_color){sum.x, sum.y, sum.z, sum.w});
    }
}

/* One that is smaller than its sources takes four samples for each texel. */
static void paint(mr_finisher *finisher, const mr_pbr *pbr, mr_texels texels,
                  const mr_recipe *recipe, int taps, marrow_image *image)
{
    oven state = {pbr, recipe, texels};
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
        if (recipe->roles & MR_ROLE(role))
            state.roles[state.role_count++] = role;
    for (int byte = 0; byte < MR_COUNT(state.openness); byte++)
        state.openness[byte] = openness(pbr, glms_vec4_broadcast((float)byte / 255));
    const size_t run = READ_TOGETHER / (size_t)(taps * taps), count = mr_pixel_count(image);
    for (size_t first = 0; first < count; first += run)
        paint_run(&finisher->surveyor, &state, taps, image, first, (int)MR_MIN(run, count - first));
}

int mr_add_made_texture(mr_finisher *finisher, mr_texture texture)
{
    marrow_model *model = finisher->model;
    if (!texture.name || !MR_APPEND(model->arena, model->textures, model->texture_count))
        return MR_NONE;
    texture.name = mr_unique_name(&finisher->texture_names, texture.name);
    model->textures[model->texture_count - 1] = texture;
    return model->texture_count - 1;
}

static int bake(mr_finisher *finisher, const mr_pbr *pbr, const mr_texels *means,
                const mr_recipe *recipe)
{
    static const char *const endings[] = {"baked", "mask", MR_OCCLUSION_ENDING, "scaled"};
    marrow_model *model = finisher->model;
    int width = 1, height = 1;
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        if (recipe->roles & MR_ROLE(role)) {
            width = MR_MAX(width, model->textures[pbr->maps[role].mapper.texture.index].width);
            height = MR_MAX(height, model->textures[pbr->maps[role].mapper.texture.index].height);
        }
    }
    /* A base or a normal map is resized with the other textures, which says so. */
    const bool is_plain_data = recipe->kind == MR_BAKE_MASK || recipe->kind == MR_BAKE_OCCLUSION;
    const int largest = recipe->kind == MR_BAKE_MASK ? LARGEST_MASK : LARGEST_MAP;
    marrow_image image = {is_plain_data ? MR_MIN(mr_console_side(width), largest) : width,
                          is_plain_data ? MR_MIN(mr_console_side(height), largest) : height};
    image.pixels = MR_NEW(model->arena, uint32_t, mr_pixel_count(&image));
    if (!image.pixels)
        return MR_NONE;
    paint(finisher, pbr, *means, recipe, image.width < width || image.height < height ? 2 : 1,
          &image);
    mr_texture texture = {mr_format(
        model->arena, "%s_%s", model->textures[pbr->maps[recipe->lead].mapper.texture.index].name,
        endings[recipe->kind])};
    return mr_texture_from_image(model->arena, &image, &texture)
               ? mr_add_made_texture(finisher, texture)
               : MR_NONE;
}

/* All that a baked texture depends on. */
typedef struct {
    mr_recipe recipe;
    int sources[MR_DRAWN_MAPS][3], alpha_mode;
    float strength;
    mr_surface_point probe;
} bake_key;

static void fill_key(const mr_pbr *pbr, mr_texels probe, bake_key *key)
{
    const mr_recipe *recipe = &key->recipe;
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const mr_pbr_texture *map = &pbr->maps[role];
        if (!(recipe->roles & MR_ROLE(role)))
            continue;
        memcpy(key->sources[role],
               (int[]){map->mapper.texture.index, map->channel, map->is_inverted},
               sizeof key->sources[role]);
        probe.of[role] = glms_vec4_broadcast(0.25F);
    }
    key->alpha_mode = recipe->kind == MR_BAKE_BASE && pbr->alpha_mode != MR_ALPHA_OPAQUE;
    key->strength = recipe->kind == MR_BAKE_NORMALS             ? pbr->normal_scale
                    : recipe->roles & MR_ROLE(MR_OCCLUSION_MAP) ? pbr->occlusion_strength
                                                                : 0;
    /* The factors show in what one texel gives. Only glass and a restated base depend on colour. */
    if (recipe->shares || recipe->restates)
        key->probe = mr_surface_point_of(pbr, &probe);
    if (!recipe->restates && !(recipe->shares >> MR_OPAQUE_SHARE & 1))
        key->probe.base = glms_vec3_zero();
}

int mr_bake_map(mr_finisher *finisher, const mr_pbr *pbr, const mr_texels *means, mr_recipe recipe)
{
    mr_arena *arena = finisher->model->arena;
    bake_key *key = MR_NEW(arena, bake_key, 1);
    if (!key)
        return MR_NONE;
    key->recipe = recipe;
    key->recipe.scale = recipe.shares ? recipe.scale : (mr_share_scale){0};
    fill_key(pbr, *means, key);
    int texture = mr_map_get(&finisher->baked, key, sizeof *key);
    if (texture == MR_NONE) {
        texture = bake(finisher, pbr, means, &recipe);
        mr_map_put(arena, &finisher->baked, key, sizeof *key, texture);
    }
    return texture;
}

void mr_bake_occlusion_at_vertices(mr_finisher *finisher, int material)
{
    marrow_model *model = finisher->model;
    mr_surveyor *surveyor = &finisher->surveyor;
    const mr_pbr *pbr = model->materials[material].pbr;
    for (int mesh = surveyor->first_mesh[material]; mesh != MR_NONE;
         mesh = surveyor->next_mesh[mesh]) {
        mr_shape *shape = &model->shapes[model->meshes[mesh].shape];
        mr_vertices *shaded = mr_copy(model->arena, shape->vertices, 1, sizeof *shaded);
        vec4s *colors = MR_NEW(model->arena, vec4s, shape->vertices->count);
        if (!shaded || !colors)
            return;
        const bool is_painted = pbr->vertex_colors && mr_has_attribute(shaded, MR_VERTEX_COLOR);
        for (uint32_t at = 0; at < (uint32_t)shaded->count; at++) {
            const float open = openness(
                pbr, mr_read_map_at_vertex(surveyor, &pbr->maps[MR_OCCLUSION_MAP], shaded, at));
            colors[at] = glms_vec4_mul(is_painted ? mr_vertex_value(shaded, MR_VERTEX_COLOR, at)
                                                  : glms_vec4_one(),
                                       glms_vec4(glms_vec3_broadcast(open), 1));
        }
        shaded->attributes[MR_VERTEX_COLOR] = (mr_attribute){colors->raw, 4, .scale = 1};
        shape->vertices = shaded;
    }
}
