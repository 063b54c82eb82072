#include "model/pbr.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

static const mr_color white = {1, 1, 1, 1};

const char *mr_map_role_name(mr_map_role role)
{
    static const char *const names[MR_MAP_ROLES] = {
        "base",           "normal",      "emission",   "opacity",         "metalness",
        "roughness",      "occlusion",   "specular",   "specular amount", "coat",
        "coat roughness", "coat normal", "sheen",      "sheen roughness", "transmission",
        "thickness",      "ambient",     "reflection", "height"};
    return names[role];
}

static const struct {
    const char *name;
    size_t offset;
    int count;
} values[MR_PBR_VALUES] = {
    {"base colour", offsetof(mr_pbr, base), 4},
    {"emission", offsetof(mr_pbr, emission), 3},
    {"alpha cutoff", offsetof(mr_pbr, cutoff), 1},
    {"metalness", offsetof(mr_pbr, metallic), 1},
    {"roughness", offsetof(mr_pbr, roughness), 1},
    {"emission strength", offsetof(mr_pbr, emission_strength), 1},
    {"normal scale", offsetof(mr_pbr, normal_scale), 1},
    {"occlusion strength", offsetof(mr_pbr, occlusion_strength), 1},
    {"index of refraction", offsetof(mr_pbr, ior), 1},
    {"specular amount", offsetof(mr_pbr, specular_amount), 1},
    {"specular tint", offsetof(mr_pbr, specular_tint), 3},
    {"coat", offsetof(mr_pbr, coat), 1},
    {"coat roughness", offsetof(mr_pbr, coat_roughness), 1},
    {"coat normal scale", offsetof(mr_pbr, coat_normal_scale), 1},
    {"sheen", offsetof(mr_pbr, sheen), 3},
    {"sheen roughness", offsetof(mr_pbr, sheen_roughness), 1},
    {"transmission", offsetof(mr_pbr, transmission), 1},
    {"thickness", offsetof(mr_pbr, thickness), 1},
    {"attenuation colour", offsetof(mr_pbr, attenuation), 3},
    {"attenuation distance", offsetof(mr_pbr, attenuation_distance), 1},
};

const char *mr_pbr_value_name(mr_pbr_value which)
{
    return values[which].name;
}

int mr_get_pbr_value(const mr_pbr *pbr, mr_pbr_value which, float numbers[4])
{
    memcpy(numbers, (const char *)pbr + values[which].offset,
           (size_t)values[which].count * sizeof *numbers);
    for (int at = 0; which <= MR_PBR_EMISSION && at < 3; at++)
        numbers[at] = mr_linear_from_displayed(numbers[at]);
    return values[which].count;
}

void mr_set_pbr_value(mr_pbr *pbr, mr_pbr_value which, const float numbers[4])
{
    float stored[4];
    for (int at = 0; at < values[which].count; at++)
        stored[at] = which > MR_PBR_EMISSION ? numbers[at]
                     : at == 3               ? MR_CLAMP(numbers[at], 0, 1)
                                             : mr_displayed_from_linear(numbers[at]);
    memcpy((char *)pbr + values[which].offset, stored,
           (size_t)values[which].count * sizeof *stored);
}

mr_pbr_value mr_value_under(mr_map_role role)
{
    static const mr_pbr_value under[MR_DRAWN_MAPS] = {
        [MR_BASE_MAP] = MR_PBR_BASE,
        [MR_NORMAL_MAP] = MR_PBR_NORMAL_SCALE,
        [MR_EMISSION_MAP] = MR_PBR_EMISSION,
        [MR_OPACITY_MAP] = MR_PBR_VALUES,
        [MR_METALNESS_MAP] = MR_PBR_METALLIC,
        [MR_ROUGHNESS_MAP] = MR_PBR_ROUGHNESS,
        [MR_OCCLUSION_MAP] = MR_PBR_OCCLUSION_STRENGTH,
        [MR_SPECULAR_MAP] = MR_PBR_SPECULAR_TINT,
        [MR_SPECULAR_AMOUNT_MAP] = MR_PBR_SPECULAR_AMOUNT,
        [MR_COAT_MAP] = MR_PBR_COAT,
        [MR_COAT_ROUGHNESS_MAP] = MR_PBR_COAT_ROUGHNESS,
        [MR_COAT_NORMAL_MAP] = MR_PBR_COAT_NORMAL_SCALE,
        [MR_SHEEN_MAP] = MR_PBR_SHEEN,
        [MR_SHEEN_ROUGHNESS_MAP] = MR_PBR_SHEEN_ROUGHNESS,
        [MR_TRANSMISSION_MAP] = MR_PBR_TRANSMISSION,
        [MR_THICKNESS_MAP] = MR_PBR_THICKNESS};
    return role < MR_DRAWN_MAPS ? under[role] : MR_PBR_VALUES;
}

mr_pbr mr_default_pbr(void)
{
    return (mr_pbr){.base = white,
                    .cutoff = 0.5F,
                    .roughness = 1,
                    .emission_strength = 1,
                    .normal_scale = 1,
                    .occlusion_strength = 1,
                    .ior = 1.5F,
                    .specular_amount = 1,
                    .specular_tint = {1, 1, 1},
                    .coat_normal_scale = 1,
                    .attenuation = {1, 1, 1}};
}

mr_pbr_texture mr_pbr_texture_of(const char *name, int index)
{
    mr_material plain = mr_default_material("");
    mr_pbr_texture texture = {true, plain.mappers[0], plain.coordinators[0]};
    texture.mapper.texture = (mr_reference){.name = name, .index = index};
    texture.mapper.minify = MR_FILTER_LINEAR_MIP_LINEAR;
    return texture;
}

static mr_source add_texture(mr_material *material, const mr_pbr_texture *texture)
{
    material->mappers[material->mapper_count] = texture->mapper;
    material->coordinators[material->coordinator_count++] = texture->coordinator;
    return MR_SOURCE_TEXTURE0 + (mr_source)material->mapper_count++;
}

static mr_stage *first_idle_stage(mr_material *material)
{
    int at = 1;
    while (material->stages[at].rgb.operation != MR_COMBINE_REPLACE)
        at++;
    assert(at < MR_COMBINER_STAGES);
    return &material->stages[at];
}

void mr_add_color_stage(mr_material *material, mr_combine operation, mr_source a, mr_source b,
                        mr_color_slot constant)
{
    mr_stage *stage = first_idle_stage(material);
    stage->rgb = mr_combine_arity(operation) == 3
                     ? mr_combining(operation, a, b, MR_SOURCE_PREVIOUS)
                     : mr_combining(operation, MR_SOURCE_PREVIOUS, a, b);
    stage->constant = constant;
}

static void multiply_by(mr_material *material, mr_source source)
{
    mr_stage *stage = first_idle_stage(material);
    stage->rgb = stage->alpha =
        mr_combining(MR_COMBINE_MODULATE, MR_SOURCE_PREVIOUS, source, MR_SOURCE_CONSTANT);
}

/* The base colour is the diffuse one, where other tools look for it. But vertex colours replace the
 * diffuse colour and do not multiply it, so beside them it must be a constant. */
static void apply_base(const mr_pbr *pbr, mr_material *material)
{
    mr_color diffuse = pbr->vertex_colors ? white : pbr->base;
    material->colors[MR_COLOR_DIFFUSE] = diffuse;
    material->colors[MR_COLOR_AMBIENT] = (mr_color){diffuse.r, diffuse.g, diffuse.b, 1};
    material->colors[MR_COLOR_SPECULAR0] = (mr_color){0};
    material->fragment_lit = !pbr->unlit;

    mr_stage *first = &material->stages[0];
    if (pbr->maps[MR_BASE_MAP].present)
        first->rgb = first->alpha =
            mr_combining(MR_COMBINE_MODULATE, MR_SOURCE_PRIMARY,
                         add_texture(material, &pbr->maps[MR_BASE_MAP]), MR_SOURCE_CONSTANT);
    if (!pbr->unlit && !pbr->vertex_colors)
        first->rgb.sources[0] = MR_SOURCE_FRAGMENT_PRIMARY;
    if (!pbr->vertex_colors)
        return;
    material->colors[MR_COLOR_CONSTANT0] = pbr->base;
    multiply_by(material, MR_SOURCE_CONSTANT);
    if (!pbr->unlit)
        mr_add_color_stage(material, MR_COMBINE_MODULATE, MR_SOURCE_FRAGMENT_PRIMARY,
                           MR_SOURCE_CONSTANT, MR_COLOR_CONSTANT0);
}

/* What is brighter than white keeps its hue and grows paler, as it does under the tone map. */
mr_color mr_shown_emission(const mr_pbr *pbr)
{
    if (pbr->emission_strength == 1 || pbr->unlit)
        return (mr_color){pbr->emission.r, pbr->emission.g, pbr->emission.b, 1};
    float light[4], peak = 1;
    mr_get_pbr_value(pbr, MR_PBR_EMISSION, light);
    for (int at = 0; at < 3; at++) {
        light[at] *= MR_CLAMP(pbr->emission_strength, 0, 1e9F);
        peak = MR_MAX(peak, light[at]);
    }
    const float kept = pbr->maps[MR_EMISSION_MAP].present ? 1 : 1 / (0.15F * (peak - 1) + 1);
    for (int at = 0; at < 3; at++)
        light[at] = mr_displayed_from_linear(kept * light[at] / peak + 1 - kept);
    return (mr_color){light[0], light[1], light[2], 1};
}

/* The lighting's own emission would be multiplied by the texture, so it is added afterwards. */
static void apply_emission(const mr_pbr *pbr, mr_material *material)
{
    if (pbr->emission.r + pbr->emission.g + pbr->emission.b <= 0)
        return;
    material->colors[MR_COLOR_CONSTANT1] = mr_shown_emission(pbr);
    if (pbr->maps[MR_EMISSION_MAP].present)
        mr_add_color_stage(material, MR_COMBINE_MULTIPLY_ADD,
                           add_texture(material, &pbr->maps[MR_EMISSION_MAP]), MR_SOURCE_CONSTANT,
                           MR_COLOR_CONSTANT1);
    else
        mr_add_color_stage(material, MR_COMBINE_ADD, MR_SOURCE_CONSTANT, MR_SOURCE_CONSTANT,
                           MR_COLOR_CONSTANT1);
}

void mr_apply_pbr(const mr_pbr *pbr, mr_material *material)
{
    apply_base(pbr, material);
    if (pbr->maps[MR_NORMAL_MAP].present && !pbr->unlit) {
        material->lighting.bump = MR_BUMP_NORMAL;
        material->lighting.bump_unit =
            (int)(add_texture(material, &pbr->maps[MR_NORMAL_MAP]) - MR_SOURCE_TEXTURE0);
    }
    apply_emission(pbr, material);

    material->culling = pbr->two_sided ? MR_CULL_NONE : MR_CULL_BACK;
    if (pbr->alpha_mode == MR_ALPHA_MASK)
        material->alpha_test =
            (mr_alpha_test){true, pbr->cutoff > 1 ? MR_TEST_NEVER : MR_TEST_GREATER_EQUAL,
                            MR_CLAMP(pbr->cutoff, 0, 1)};
    if (pbr->alpha_mode == MR_ALPHA_BLEND)
        mr_blend_over(material);
}

void mr_reapply_pbr(const mr_pbr *pbr, mr_material *material)
{
    const mr_material plain = mr_default_material("");
    memcpy(material->stages, plain.stages, sizeof plain.stages);
    material->mapper_count = plain.mapper_count;
    material->coordinator_count = plain.coordinator_count;
    const int layer = material->blend.mode == MR_BLEND_NONE ? MR_NONE : material->layer;
    mr_apply_pbr(pbr, material);
    material->layer = layer == MR_NONE ? material->layer : layer;
}

bool mr_has_emission_stage(const mr_material *material)
{
    for (int at = 0; at < MR_COMBINER_STAGES; at++)
        if (material->stages[at].constant == MR_COLOR_CONSTANT1)
            return true;
    return false;
}

void mr_make_room_for_emission(mr_material *material)
{
    mr_pbr glowing = *material->pbr;
    if (glowing.emission.r + glowing.emission.g + glowing.emission.b > 0)
        return;
    glowing.emission = (mr_color){1, 1, 1, 1};
    mr_reapply_pbr(&glowing, material);
    material->colors[MR_COLOR_CONSTANT1] = (mr_color){0, 0, 0, 1};
}
