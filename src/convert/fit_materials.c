/* Materials as the console holds them. */
#include "convert/fit.h"
#include "image/picture.h"
#include "model/texture_uses.h"

void mr_drop_variants(marrow_context *context, marrow_model *model)
{
    if (model->variant_count)
        mr_note(context, mr_model_place(model), "dropped-variants",
                "%d material variant%s, such as \"%.200s\", %s left out; choose one to have it in "
                "place of the usual materials",
                model->variant_count, mr_plural((size_t)model->variant_count), model->variants[0],
                model->variant_count == 1 ? "is" : "are");
    mr_forget_variants(model);
}

typedef struct {
    bool is_known;
    float channels[4];
} mean_color;

static float mean_of(marrow_model *model, const mr_pbr_texture *map, mean_color *means)
{
    mean_color *mean = &means[map->mapper.texture.index];
    if (!mean->is_known) {
        marrow_image image =
            mr_image_of_texture(model->arena, &model->textures[map->mapper.texture.index]);
        uint64_t sums[4] = {0};
        for (size_t at = 0; image.pixels && at < mr_pixel_count(&image); at++)
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += (uint64_t)mr_channel(image.pixels[at], channel);
        for (int channel = 0; image.pixels && channel < 4; channel++)
            mean->channels[channel] =
                (float)((double)sums[channel] / 255 / (double)mr_pixel_count(&image));
        mr_release(model->arena, image.pixels);
        mean->is_known = true;
    }
    return mean->channels[map->channel];
}

/* The factor beside a map is usually 1, which alone would make the whole surface rough metal. */
static void drop_further_maps(marrow_model *model, mr_pbr *pbr, mean_color *means)
{
    float *const factors[MR_MAP_ROLES] = {[MR_METALNESS_MAP] = &pbr->metallic,
                                          [MR_ROUGHNESS_MAP] = &pbr->roughness,
                                          [MR_COAT_MAP] = &pbr->coat,
                                          [MR_COAT_ROUGHNESS_MAP] = &pbr->coat_roughness,
                                          [MR_TRANSMISSION_MAP] = &pbr->transmission};
    for (mr_map_role role = MR_CONSOLE_MAPS; role < MR_MAP_ROLES; role++) {
        mr_pbr_texture *map = &pbr->maps[role];
        if (factors[role] && map->present && map->mapper.texture.index != MR_NONE) {
            mr_channel_source source = mr_channel_of_map(map, *factors[role]);
            *factors[role] = mean_of(model, map, means) * source.scale + source.bias;
        }
        *map = (mr_pbr_texture){0};
    }
}

/* What each UV set of a material's shapes is to be made from. */
typedef struct {
    bool is_baked[MR_UV_SETS];
    mr_coordinator from[MR_UV_SETS];
} uv_plan;

/* The console turns before it scales, so it cannot follow an uneven scale with a turn. There are as
 * many UV sets as units, so one is always free for the result. */
static void fit_coordinators(mr_material *material, uv_plan *plan)
{
    bool is_taken[MR_UV_SETS] = {0};
    for (int at = 0; at < material->coordinator_count; at++) {
        mr_coordinator *coordinator = &material->coordinators[at], fitted = *coordinator;
        float matrix[2][3];
        mr_texture_matrix(coordinator, matrix);
        if (coordinator->matrix_mode == MR_MATRIX_GLTF &&
            mr_coordinator_from_matrix(matrix, &fitted))
            *coordinator = fitted;
        if (coordinator->matrix_mode != MR_MATRIX_GLTF && coordinator->uv_set < MR_UV_SETS)
            is_taken[coordinator->uv_set] = true;
    }
    for (int at = 0; at < material->coordinator_count; at++) {
        mr_coordinator *coordinator = &material->coordinators[at];
        if (coordinator->matrix_mode != MR_MATRIX_GLTF)
            continue;
        int set = MR_UV_SETS - 1;
        while (set > 0 && is_taken[set] &&
               !(plan->is_baked[set] && mr_lie_alike(&plan->from[set], coordinator)))
            set--;
        is_taken[set] = plan->is_baked[set] = true;
        plan->from[set] = *coordinator;
        *coordinator = mr_default_material("").coordinators[0];
        coordinator->uv_set = set;
    }
}

static void bake_uv_sets(mr_arena *arena, const uv_plan *plan, mr_shape *shape)
{
    const mr_vertices *given = shape->vertices;
    for (int set = 0; set < MR_UV_SETS; set++) {
        mr_usage from = MR_UV0 + (mr_usage)plan->from[set].uv_set;
        if (!plan->is_baked[set] || !mr_has_attribute(given, from))
            continue;
        mr_vertices *baked = mr_copy(arena, shape->vertices, 1, sizeof *baked);
        float *next = mr_alloc(arena, (size_t)given->count, sizeof(float[2])), m[2][3];
        if (!baked || !next)
            return;
        shape->vertices = baked;
        baked->attributes[MR_UV0 + set] = (mr_attribute){next, 2, .scale = 1};
        mr_texture_matrix(&plan->from[set], m);
        for (uint32_t at = 0; at < (uint32_t)given->count; at++) {
            vec4s uv = mr_vertex_value(given, from, at);
            for (int row = 0; row < 2; row++)
                *next++ = m[row][0] * uv.x + m[row][1] * uv.y + m[row][2];
        }
    }
}

/* A map lies as the unit that was made from it does now. */
static void follow_units(const mr_material *before, const mr_material *after, mr_pbr *pbr)
{
    for (mr_pbr_texture *map = pbr->maps; map < pbr->maps + MR_CONSOLE_MAPS; map++) {
        int unit = 0;
        while (unit < before->coordinator_count &&
               !mr_lie_alike(&before->coordinators[unit], &map->coordinator))
            unit++;
        if (unit < before->coordinator_count)
            map->coordinator = after->coordinators[unit];
    }
}

static void renumber(mr_reference *texture, const int *places)
{
    if (texture->index != MR_NONE)
        texture->index = places[texture->index];
}

static void renumber_swaps(mr_arena *arena, mr_clip *clip, const int *places)
{
    clip->channels =
        mr_copy(arena, clip->channels, (size_t)clip->channel_count, sizeof *clip->channels);
    for (int at = 0; clip->channels && at < clip->channel_count; at++) {
        mr_clip_channel *channel = &clip->channels[at];
        if (channel->texture_count)
            channel->textures = mr_copy(arena, channel->textures, (size_t)channel->texture_count,
                                        sizeof *channel->textures);
        for (int swap = 0; channel->textures && swap < channel->texture_count; swap++)
            renumber(&channel->textures[swap], places);
    }
}

static void drop_textures(marrow_model *model, const uint8_t *uses, mr_pbr *surfaces)
{
    int *places = MR_NEW(model->arena, int, model->texture_count), kept = 0;
    for (int at = 0; places && at < model->texture_count; at++) {
        places[at] = uses[at] == MR_USED_BY_PBR ? MR_NONE : kept++;
        if (places[at] != MR_NONE)
            model->textures[places[at]] = model->textures[at];
    }
    if (!places || kept == model->texture_count)
        return;
    model->texture_count = kept;
    for (int at = 0; at < model->material_count; at++) {
        for (int unit = 0; unit < model->materials[at].mapper_count; unit++)
            renumber(&model->materials[at].mappers[unit].texture, places);
        for (mr_map_role role = 0; role < MR_CONSOLE_MAPS; role++)
            if (surfaces[at].maps[role].present)
                renumber(&surfaces[at].maps[role].mapper.texture, places);
    }
    for (int at = 0; at < model->clip_count; at++)
        renumber_swaps(model->arena, &model->clips[at], places);
    for (int at = 0; at < model->origin.edit_count; at++)
        if (model->origin.edits[at].kind == MR_EDITED_TEXTURE)
            model->origin.edits[at].item = places[model->origin.edits[at].item];
}

/* An emission that is black at rest still needs its map if a clip lights it. */
static void keep_animated_emission(marrow_model *model)
{
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_target *target = &clip->channels[at].target;
            if (target->property == MR_ANIMATES_PBR_VALUE && target->slot == MR_PBR_EMISSION &&
                target->item != MR_NONE && model->materials[target->item].pbr)
                mr_make_room_for_emission(&model->materials[target->item]);
        }
}

void mr_fit_materials(marrow_context *context, marrow_model *model)
{
    mr_drop_variants(context, model);
    keep_animated_emission(model);
    const uint8_t *uses = mr_find_texture_uses(model->arena, model);
    mr_pbr *surfaces = MR_NEW(model->arena, mr_pbr, model->material_count);
    uv_plan *plans = MR_NEW(model->arena, uv_plan, model->material_count);
    mean_color *means = MR_NEW(model->arena, mean_color, model->texture_count);
    if (!uses || !surfaces || !plans || !means)
        return;
    for (int at = 0; at < model->material_count; at++) {
        mr_material *material = &model->materials[at], before = *material;
        fit_coordinators(material, &plans[at]);
        if (!material->pbr)
            continue;
        surfaces[at] = *material->pbr;
        material->pbr = &surfaces[at];
        follow_units(&before, material, &surfaces[at]);
        drop_further_maps(model, &surfaces[at], means);
    }
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++)
        bake_uv_sets(model->arena, &plans[mesh->material], &model->shapes[mesh->shape]);
    drop_textures(model, uses, surfaces);
}
