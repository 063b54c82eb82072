/* A combiner can do anything, so its look is found by trying it: in full light and in none, with
 * each texture white and black. */
#include <stdlib.h>

#include "fit/fit.h"
#include "image/picture.h"
#include "image/resample.h"

#define WHITE 0xFFFFFFFFU
#define BLACK 0xFF000000U

typedef struct {
    uint32_t sources[MR_SOURCE_PREVIOUS + 1];
} inputs;

static int operand_of(const inputs *in, const mr_stage_half *half, int at, int channel)
{
    unsigned which = half->operands[at] & ~1U;
    int value = mr_channel(in->sources[half->sources[at]], which == MR_OPERAND_COLOR ? channel
                                                           : which == MR_OPERAND_ALPHA
                                                               ? 3
                                                               : (int)which / 4 - 1);
    return half->operands[at] & MR_OPERAND_ONE_MINUS ? 255 - value : value;
}

static int combine(const inputs *in, const mr_stage_half *half, int channel)
{
    int a = operand_of(in, half, 0, channel), b = operand_of(in, half, 1, channel),
        c = operand_of(in, half, 2, channel), dot = 127;
    for (int at = 0; at < 3 && (half->operation == MR_COMBINE_DOT3_RGB ||
                                half->operation == MR_COMBINE_DOT3_RGBA);
         at++)
        dot += (2 * operand_of(in, half, 0, at) - 255) * (2 * operand_of(in, half, 1, at) - 255);
    const int results[] = {a,
                           (a * b + 127) / 255,
                           a + b,
                           a + b - 128,
                           (a * c + b * (255 - c) + 127) / 255,
                           a - b,
                           dot / 255,
                           dot / 255,
                           (a * b + 127) / 255 + c,
                           (MR_MIN(a + b, 255) * c + 127) / 255};
    return MR_CLAMP(results[half->operation], 0, 255);
}

static uint32_t run_stages(const mr_material *material, inputs in)
{
    uint32_t buffer = mr_pack_color(material->buffer_color),
             *previous = &in.sources[MR_SOURCE_PREVIOUS];
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        const mr_stage *stage = &material->stages[at];
        in.sources[MR_SOURCE_CONSTANT] = mr_pack_color(material->colors[stage->constant]);
        *previous = at ? *previous : in.sources[stage->rgb.sources[2]] & ~BLACK;
        uint32_t result = 0, taken = 0;
        for (int channel = 0; channel < 4; channel++) {
            const mr_stage_half *half = channel < 3 ? &stage->rgb : &stage->alpha;
            int value =
                combine(&in, stage->rgb.operation == MR_COMBINE_DOT3_RGBA ? &stage->rgb : half,
                        channel)
                << half->scale;
            result |= (uint32_t)MR_MIN(value, 255) << 8 * channel;
            taken |= (at && half->buffer_input == MR_SOURCE_PREVIOUS ? 255U : 0) << 8 * channel;
        }
        in.sources[MR_SOURCE_BUFFER] = buffer = (buffer & ~taken) | (*previous & taken);
        *previous = result;
    }
    return *previous;
}

static mr_color unpack(uint32_t color)
{
    return (mr_color){(float)mr_channel(color, 0) / 255, (float)mr_channel(color, 1) / 255,
                      (float)mr_channel(color, 2) / 255, (float)mr_channel(color, 3) / 255};
}

typedef struct {
    const mr_material *material;
    inputs lit, dark;
    int base_unit;
} probe;

static uint32_t with_texture(const probe *test, const inputs *light, int unit, uint32_t texel)
{
    inputs in = *light;
    if (unit != MR_NONE)
        in.sources[MR_SOURCE_TEXTURE0 + unit] = texel;
    return run_stages(test->material, in);
}

/* What the lights add to a texel: for an unlit material, everything. */
static uint32_t base_of(const probe *test, uint32_t texel, uint32_t emission)
{
    uint32_t lit = with_texture(test, &test->lit, test->base_unit, texel), base = lit & BLACK;
    for (int channel = 0; channel < 3; channel++)
        base |= (uint32_t)MR_MAX(mr_channel(lit, channel) - mr_channel(emission, channel), 0)
                << 8 * channel;
    return base;
}

static probe begin_probe(const marrow_model *model, const mr_material *material,
                         bool has_vertex_colors)
{
    probe test = {material, .base_unit = MR_NONE};
    const mr_color *colors = material->colors;
    uint32_t diffuse = mr_pack_color(colors[MR_COLOR_DIFFUSE]);
    bool vertex_lit = material->vertex_lit || material->hemisphere_lit;
    test.lit.sources[MR_SOURCE_PRIMARY] = has_vertex_colors ? diffuse | ~BLACK : diffuse;
    test.dark.sources[MR_SOURCE_PRIMARY] =
        vertex_lit ? diffuse & BLACK : test.lit.sources[MR_SOURCE_PRIMARY];
    if (material->fragment_lit) {
        mr_color d = colors[MR_COLOR_DIFFUSE], e = colors[MR_COLOR_EMISSION];
        test.lit.sources[MR_SOURCE_FRAGMENT_PRIMARY] =
            mr_pack_color((mr_color){d.r + e.r, d.g + e.g, d.b + e.b, 1});
        test.dark.sources[MR_SOURCE_FRAGMENT_PRIMARY] = mr_pack_color(e) | BLACK;
        test.lit.sources[MR_SOURCE_FRAGMENT_SECONDARY] =
            test.dark.sources[MR_SOURCE_FRAGMENT_SECONDARY] = BLACK;
    }
    /* A texture that the look cannot carry counts as its mean colour. */
    for (int unit = 0; unit < material->mapper_count; unit++) {
        const mr_reference *texture = &material->mappers[unit].texture;
        uint32_t mean = texture->name ? WHITE : BLACK;
        marrow_image image =
            texture->index == MR_NONE
                ? (marrow_image){0}
                : mr_image_of_texture(model->arena, &model->textures[texture->index]);
        if (image.pixels)
            mr_resample(&image, &(marrow_image){1, 1, &mean});
        mr_release(model->arena, image.pixels);
        test.lit.sources[MR_SOURCE_TEXTURE0 + unit] = test.dark.sources[MR_SOURCE_TEXTURE0 + unit] =
            mean;
    }
    return test;
}

static mr_look_texture texture_of_unit(const mr_material *material, int unit)
{
    int index = mr_coordinator_of_unit(material, unit);
    if (unit == MR_NONE || unit >= material->mapper_count ||
        material->mappers[unit].texture.index == MR_NONE)
        return (mr_look_texture){0};
    mr_look_texture texture = {
        true, material->mappers[unit],
        (index < material->coordinator_count ? *material : mr_default_material(""))
            .coordinators[index]};
    texture.present = texture.coordinator.mapping == MR_MAP_UV;
    return texture;
}

static void bake(marrow_model *model, const probe *test, uint32_t emission, mr_look *look)
{
    mr_reference *reference = &look->base_texture.mapper.texture;
    marrow_image image = mr_image_of_texture(model->arena, &model->textures[reference->index]);
    mr_texture baked = {.name =
                            mr_format(model->arena, "%s_%s", model->textures[reference->index].name,
                                      test->material->name)};
    for (size_t at = 0, seen = 0; image.pixels && at < mr_pixel_count(&image); at++) {
        uint32_t texel = image.pixels[at];
        image.pixels[at] =
            at && texel == seen ? image.pixels[at - 1] : base_of(test, texel, emission);
        seen = texel;
    }
    if (!image.pixels || !baked.name || !mr_texture_from_image(model->arena, &image, &baked) ||
        !MR_APPEND(model->arena, model->textures, model->texture_count))
        return;
    model->textures[model->texture_count - 1] = baked;
    *reference = (mr_reference){.name = baked.name, .index = model->texture_count - 1};
    look->base = unpack(WHITE);
}

static bool only_multiplies(const probe *test, uint32_t emission, const mr_look *look)
{
    static const uint32_t texels[] = {0, 0x40C08020, 0xC0204080, 0x80808080};
    uint32_t factor = mr_pack_color(look->base);
    for (int at = 0; at < MR_COUNT(texels); at++) {
        uint32_t base = base_of(test, texels[at], emission);
        for (int channel = 0; channel < (look->alpha_mode == MR_ALPHA_OPAQUE ? 3 : 4); channel++)
            if (abs(mr_channel(base, channel) -
                    mr_channel(texels[at], channel) * mr_channel(factor, channel) / 255) >
                2 + mr_channel(emission & ~BLACK, channel))
                return false;
    }
    return true;
}

/* Returns whether the textures that it reads all have a place in the look. */
static bool assign_textures(probe *test, mr_look *look)
{
    const mr_material *material = test->material;
    bool placed_all = true;
    if (!look->unlit && material->lighting.bump == MR_BUMP_NORMAL)
        look->normal_texture = texture_of_unit(material, material->lighting.bump_unit);
    for (int unit = 0; unit < material->mapper_count; unit++) {
        mr_look_texture texture = texture_of_unit(material, unit);
        if (!mr_material_reads(material, MR_SOURCE_TEXTURE0 + (mr_source)unit) ||
            material->mappers[unit].texture.index == MR_NONE)
            continue;
        bool glows = !look->unlit &&
                     ((with_texture(test, &test->dark, unit, WHITE) ^
                       with_texture(test, &test->dark, unit, BLACK)) &
                      ~BLACK) &&
                     (mr_pack_color(material->colors[MR_COLOR_EMISSION]) & ~BLACK) == 0;
        mr_look_texture *place = glows ? &look->emission_texture : &look->base_texture;
        placed_all &= texture.present && !place->present;
        if (!texture.present || place->present)
            continue;
        *place = texture;
        test->base_unit = glows ? test->base_unit : unit;
        if (glows) {
            look->emission = unpack(with_texture(test, &test->dark, unit, WHITE));
            test->lit.sources[MR_SOURCE_TEXTURE0 + unit] =
                test->dark.sources[MR_SOURCE_TEXTURE0 + unit] = BLACK;
        }
    }
    return placed_all;
}

static void report_losses(marrow_context *context, const marrow_model *model,
                          const mr_material *material, bool placed_textures)
{
    const mr_blend *blend = &material->blend;
    bool blends_over = blend->rgb.source == MR_FACTOR_SOURCE_ALPHA &&
                       blend->rgb.destination == MR_FACTOR_ONE_MINUS_SOURCE_ALPHA &&
                       blend->rgb.equation == MR_EQUATION_ADD;
    bool bordered = false;
    for (int unit = 0; unit < material->mapper_count; unit++)
        bordered |= material->mappers[unit].wrap[0] == MR_WRAP_BORDER ||
                    material->mappers[unit].wrap[1] == MR_WRAP_BORDER;
    const char *lost[] = {
        placed_textures ? "" : ", further or environment textures (their mean colour stands in)",
        material->fragment_lit && mr_material_reads(material, MR_SOURCE_FRAGMENT_SECONDARY)
            ? ", highlights"
            : "",
        blend->mode == MR_BLEND_LOGIC || (blend->mode != MR_BLEND_NONE && !blends_over)
            ? ", special blend"
            : "",
        material->stencil.enabled || material->has_polygon_offset || !material->depth.enabled
            ? ", stencil or depth settings"
            : "",
        bordered ? ", border colour" : "",
    };
    char list[200];
    if (snprintf(list, sizeof list, "%s%s%s%s%s", lost[0], lost[1], lost[2], lost[3], lost[4]) > 0)
        mr_warn(context, mr_model_place(model, material->annex.line), "simplified-material",
                "material \"%s\" loses its%s; only the console's formats hold a whole material",
                material->name, list + 1);
}

mr_look mr_look_of(marrow_context *context, marrow_model *model, int index, bool has_vertex_colors,
                   bool folds_color)
{
    const mr_material *material = &model->materials[index];
    if (material->look && (!folds_color || !material->look->base_texture.present ||
                           mr_pack_color(material->look->base) == WHITE))
        return *material->look;
    probe test = begin_probe(model, material, has_vertex_colors);
    mr_look look = mr_default_look();
    look.unlit =
        !(material->fragment_lit && mr_material_reads(material, MR_SOURCE_FRAGMENT_PRIMARY)) &&
        !((material->vertex_lit || material->hemisphere_lit) &&
          mr_material_reads(material, MR_SOURCE_PRIMARY));
    look.two_sided = material->culling == MR_CULL_NONE;
    bool cuts = material->alpha_test.enabled && material->alpha_test.test >= MR_TEST_GREATER;
    look.alpha_mode =
        material->blend.mode == MR_BLEND_COMMON || material->blend.mode == MR_BLEND_SEPARATE
            ? MR_ALPHA_BLEND
        : cuts ? MR_ALPHA_MASK
               : MR_ALPHA_OPAQUE;
    look.cutoff = material->alpha_test.reference +
                  (material->alpha_test.test == MR_TEST_GREATER ? 1.0F / 255 : 0);
    report_losses(context, model, material, assign_textures(&test, &look));

    uint32_t emission = look.unlit ? 0
                                   : with_texture(&test, &test.dark, test.base_unit,
                                                  test.base_unit == MR_NONE ? WHITE : BLACK);
    look.emission = look.emission_texture.present ? look.emission : unpack(emission);
    look.base = unpack(base_of(&test, test.base_unit == MR_NONE ? 0 : WHITE, emission));
    /* White in full light is clamped, which would hide the colour under the emission. */
    uint32_t half = base_of(&test, 0xFF808080, emission);
    if (test.base_unit != MR_NONE && (emission & ~BLACK))
        look.base = (mr_color){fminf((float)mr_channel(half, 0) / 128, 1),
                               fminf((float)mr_channel(half, 1) / 128, 1),
                               fminf((float)mr_channel(half, 2) / 128, 1), look.base.a};
    inputs unpainted = test.lit;
    unpainted.sources[MR_SOURCE_PRIMARY] = 0;
    look.vertex_colors =
        has_vertex_colors && with_texture(&test, &unpainted, test.base_unit, WHITE) !=
                                 with_texture(&test, &test.lit, test.base_unit, WHITE);
    if (test.base_unit != MR_NONE && (!only_multiplies(&test, emission, &look) ||
                                      (folds_color && mr_pack_color(look.base) != WHITE))) {
        bake(model, &test, emission, &look);
        mr_note(context, mr_model_place(model, material->annex.line), "baked-texture",
                "the colours of material \"%s\" are baked into a copy of its texture",
                material->name);
    }
    return look;
}
