/* Two PBR materials, by their effect: a value that changes nothing does not count, and nor does the
 * way in which maps are packed into pictures. */
#include "formats/exchange.h"
#include "image/picture.h"
#include "report/comparison.h"

static bool is_mapped(const mr_pbr *pbr, mr_map_role role)
{
    return pbr->maps[role].present && pbr->maps[role].mapper.texture.index != MR_NONE;
}

static bool has_effect(const mr_pbr *pbr, mr_pbr_value which)
{
    switch (which) {
    case MR_PBR_BASE:
    case MR_PBR_EMISSION:
        return true;
    case MR_PBR_NORMAL_SCALE:
        return !pbr->unlit && is_mapped(pbr, MR_NORMAL_MAP);
    case MR_PBR_OCCLUSION_STRENGTH:
        return !pbr->unlit && is_mapped(pbr, MR_OCCLUSION_MAP);
    case MR_PBR_EMISSION_STRENGTH:
        return !pbr->unlit && mr_pack_color(pbr->emission) & 0xFFFFFF;
    case MR_PBR_COAT_NORMAL_SCALE:
        return !pbr->unlit && pbr->coat > 0 && is_mapped(pbr, MR_COAT_NORMAL_MAP);
    case MR_PBR_COAT_ROUGHNESS:
        return !pbr->unlit && pbr->coat > 0;
    case MR_PBR_SHEEN_ROUGHNESS:
        return !pbr->unlit && pbr->sheen[0] + pbr->sheen[1] + pbr->sheen[2] > 0;
    case MR_PBR_THICKNESS:
    case MR_PBR_ATTENUATION:
    case MR_PBR_ATTENUATION_DISTANCE:
        return !pbr->unlit && pbr->transmission > 0;
    default:
        return which < MR_PBR_VALUES && !pbr->unlit;
    }
}

/* A map of one number may have its factor multiplied in, so the two are compared together. */
static bool is_plain_number_map(mr_map_role role)
{
    return role > MR_OPACITY_MAP && !mr_is_color_map(role) && role != MR_COAT_NORMAL_MAP &&
           role != MR_OCCLUSION_MAP && role != MR_THICKNESS_MAP;
}

static float factor_of(const mr_pbr *pbr, mr_map_role role)
{
    float numbers[4] = {1};
    if (is_plain_number_map(role))
        mr_get_pbr_value(pbr, mr_value_under(role), numbers);
    return *numbers;
}

bool mr_map_shows(const mr_pbr *pbr, mr_map_role role)
{
    if (!is_mapped(pbr, role) || !has_effect(pbr, mr_value_under(role)))
        return false;
    if (role == MR_SHEEN_MAP)
        return has_effect(pbr, MR_PBR_SHEEN_ROUGHNESS);
    return factor_of(pbr, role) != (pbr->maps[role].is_inverted ? 1 : 0);
}

static bool is_near(float a, float b)
{
    return fabsf(a - b) <= 1e-3F * fmaxf(fmaxf(fabsf(a), fabsf(b)), 1);
}

/* A map's own factor is left to the comparison of the maps, unless a clip is changing it. */
static bool goes_with_maps(const mr_pbr *a, const mr_pbr *b, mr_pbr_value which)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
        if (mr_value_under(role) == which && is_plain_number_map(role))
            return mr_map_shows(a, role) || mr_map_shows(b, role);
    return false;
}

static bool value_agrees(const mr_pbr *a, const mr_pbr *b, mr_pbr_value which)
{
    if (which == MR_PBR_BASE)
        return mr_colors_agree(a->base, b->base) &&
               (a->alpha_mode == MR_ALPHA_OPAQUE || fabsf(a->base.a - b->base.a) < MR_ONE_LEVEL);
    if (which == MR_PBR_EMISSION)
        return mr_colors_agree(a->emission, b->emission);
    if (which == MR_PBR_CUTOFF)
        return a->alpha_mode != MR_ALPHA_MASK || b->alpha_mode != MR_ALPHA_MASK ||
               fabsf(a->cutoff - b->cutoff) < 0.005F;
    float first[4], second[4];
    bool agrees = true,
         is_length = which == MR_PBR_THICKNESS || which == MR_PBR_ATTENUATION_DISTANCE;
    mr_get_pbr_value(b, which, second);
    for (int at = mr_get_pbr_value(a, which, first); at-- > 0;)
        agrees &= is_length ? fabsf(first[at] - second[at]) <= 1e-3F * fabsf(first[at])
                            : is_near(first[at], second[at]);
    return agrees || !has_effect(a, which) || !has_effect(b, which);
}

bool mr_have_same_values(const mr_pbr *a, const mr_pbr *b)
{
    for (mr_pbr_value which = 0; which < MR_PBR_VALUES; which++)
        if (!value_agrees(a, b, which))
            return false;
    return true;
}

static void note(const mr_comparison *self, const char *name, const char *trait, const char *tail)
{
    mr_note_change(self->result, MR_IN_MATERIALS, "\"%s\" has another %s%s", name, trait, tail);
}

void mr_compare_pbr_values(const mr_comparison *self, const char *name, const mr_pbr *a,
                           const mr_pbr *b)
{
    for (mr_pbr_value which = 0; which < MR_PBR_VALUES; which++)
        if (!value_agrees(a, b, which) && (self->result->moment || !goes_with_maps(a, b, which)))
            note(self, name, mr_pbr_value_name(which), "");
    if (a->unlit != b->unlit)
        note(self, name, "lighting", "");
    if (a->two_sided != b->two_sided)
        note(self, name, "number of sides", "");
    if (a->alpha_mode != b->alpha_mode)
        note(self, name, "transparency", "");
}

/* Two maps as they are read. The channel is MR_NONE for red, green and blue as they stand. */
typedef struct {
    mr_channel_source sources[2];
} map_pair;

static bool texels_agree(const map_pair *pair, uint32_t first, uint32_t second)
{
    const mr_channel_source *a = &pair->sources[0], *b = &pair->sources[1];
    if (a->channel == MR_NONE)
        return !((first ^ second) & 0xFFFFFF);
    return fabsf((float)mr_channel(first, a->channel) / 255 * a->scale + a->bias -
                 ((float)mr_channel(second, b->channel) / 255 * b->scale + b->bias)) < 0.6F / 255;
}

/* A side without a picture is white all over. */
static bool pictures_agree(const mr_comparison *self, const map_pair *pair)
{
    marrow_image images[2] = {0};
    for (int side = 0; side < 2; side++)
        if (pair->sources[side].texture != MR_NONE)
            images[side] = mr_image_of_texture(
                self->arena, &self->clones[side]->textures[pair->sources[side].texture]);
    const uint32_t *a = images[0].pixels, *b = images[1].pixels;
    bool agree =
        !a || !b || (images[0].width == images[1].width && images[0].height == images[1].height);
    for (size_t at = 0; agree && (a || b) && at < mr_pixel_count(&images[!a]); at++)
        agree = texels_agree(pair, a ? a[at] : UINT32_MAX, b ? b[at] : UINT32_MAX);
    for (int side = 0; side < 2; side++)
        mr_release(self->arena, images[side].pixels);
    return agree;
}

/* Many materials may share the same pictures, so each answer is kept. */
static bool further_maps_agree(mr_comparison *self, const mr_pbr *const pbrs[2], mr_map_role role)
{
    map_pair pair;
    for (int side = 0; side < 2; side++) {
        float factor = factor_of(pbrs[side], role);
        pair.sources[side] = mr_map_shows(pbrs[side], role)
                                 ? mr_channel_of_map(&pbrs[side]->maps[role], factor)
                                 : (mr_channel_source){MR_NONE, 0, factor};
        if (mr_is_color_map(role) || role == MR_COAT_NORMAL_MAP)
            pair.sources[side].channel = MR_NONE;
    }
    int known = mr_map_get(&self->compared_maps, &pair, sizeof pair);
    if (known != MR_NONE)
        return known;
    const map_pair *key = mr_copy(self->arena, &pair, 1, sizeof pair);
    bool agree = pictures_agree(self, &pair);
    if (key)
        mr_map_put(self->arena, &self->compared_maps, key, sizeof pair, agree);
    return agree;
}

static bool maps_agree(mr_comparison *self, const mr_pbr *a, const mr_pbr *b, mr_map_role role)
{
    const mr_mapper *first = &a->maps[role].mapper, *second = &b->maps[role].mapper;
    if (first->wrap[0] != second->wrap[0] || first->wrap[1] != second->wrap[1])
        return false;
    if (role >= MR_CONSOLE_MAPS)
        return further_maps_agree(self, (const mr_pbr *const[]){a, b}, role);
    return (first->texture.index < self->models[0]->texture_count &&
            self->texture_partners[0][first->texture.index] == second->texture.index) ||
           mr_have_same_texels(self->arena, &self->clones[0]->textures[first->texture.index],
                               &self->clones[1]->textures[second->texture.index]);
}

/* A console material's smaller levels go with its texture, which is compared by itself. */
static bool filter_alike(const mr_comparison *self, const mr_mapper *a, const mr_mapper *b)
{
    return a->magnify == b->magnify &&
           (a->minify == b->minify || !self->models[0]->conventions.has_pbr_materials ||
            !self->models[1]->conventions.has_pbr_materials);
}

void mr_compare_pbr_maps(mr_comparison *self, const char *name, const mr_pbr *a, const mr_pbr *b)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const bool shows[2] = {mr_map_shows(a, role), mr_map_shows(b, role)};
        const char *noun = role == MR_BASE_MAP || role == MR_EMISSION_MAP ? " texture" : " map";
        if (shows[0] != shows[1] &&
            (role < MR_CONSOLE_MAPS ||
             !further_maps_agree(self, (const mr_pbr *const[]){a, b}, role)))
            mr_note_change(self->result, MR_IN_MATERIALS, "\"%s\" has its %s%s only in the %s",
                           name, mr_map_role_name(role), noun, mr_side_name(shows[1]));
        else if (shows[0] && shows[1] && !maps_agree(self, a, b, role))
            note(self, name, mr_map_role_name(role), noun);
        else if (shows[0] && shows[1] &&
                 !filter_alike(self, &a->maps[role].mapper, &b->maps[role].mapper))
            mr_note_change(self->result, MR_IN_MATERIALS, "\"%s\" filters its %s%s otherwise", name,
                           mr_map_role_name(role), noun);
    }
}

static bool lie_alike(const mr_pbr *a, const mr_pbr *b, mr_map_role role)
{
    if (!mr_map_shows(a, role) || !mr_map_shows(b, role))
        return true;
    float first[2][3], second[2][3];
    mr_texture_matrix(&a->maps[role].coordinator, first);
    mr_texture_matrix(&b->maps[role].coordinator, second);
    bool agree = a->maps[role].coordinator.uv_set == b->maps[role].coordinator.uv_set;
    for (int at = 0; at < 6; at++)
        agree &= is_near(first[at / 3][at % 3], second[at / 3][at % 3]);
    return agree;
}

bool mr_have_same_placements(const mr_pbr *a, const mr_pbr *b)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
        if (!lie_alike(a, b, role))
            return false;
    return true;
}

void mr_compare_placements(const mr_comparison *self, const char *name, const mr_pbr *a,
                           const mr_pbr *b)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
        if (!lie_alike(a, b, role))
            mr_note_change(self->result, MR_IN_MATERIALS, "\"%s\" places its %s map otherwise",
                           name, mr_map_role_name(role));
}
