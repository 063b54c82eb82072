/* A combiner can do anything, so its PBR material is found by trying it: in full light and in none,
 * with each texture white and black. */
#include <stdlib.h>

#include "convert/fit.h"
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
    uint32_t paint; /* the mean of its vertices' colours, with their least alpha */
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

static uint32_t survey_paint(const marrow_model *model, int material)
{
    double sums[3] = {0}, count = 0;
    float alpha = 1;
    const mr_vertices *last = NULL;
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const mr_vertices *vertices =
            mesh->material == material ? model->shapes[mesh->shape].vertices : last;
        if (vertices == last || !mr_has_attribute(vertices, MR_VERTEX_COLOR))
            continue;
        last = vertices;
        count += vertices->count;
        for (int at = 0; at < vertices->count; at++) {
            vec4s color = mr_vertex_value(vertices, MR_VERTEX_COLOR, (uint32_t)at);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += color.raw[channel];
            alpha = fminf(alpha, color.w);
        }
    }
    return count > 0 ? mr_pack_color((mr_color){(float)(sums[0] / count), (float)(sums[1] / count),
                                                (float)(sums[2] / count), alpha})
                     : WHITE;
}

/* With a white texel, and that colour at the vertices. */
static uint32_t with_paint(const probe *test, const inputs *light, uint32_t paint)
{
    inputs painted = *light;
    painted.sources[MR_SOURCE_PRIMARY] = paint;
    return with_texture(test, &painted, test->base_unit, WHITE);
}

static bool are_close(uint32_t a, uint32_t b)
{
    for (int channel = 0; channel < 3; channel++)
        if (abs(mr_channel(a, channel) - mr_channel(b, channel)) > 8)
            return false;
    return true;
}

static probe begin_probe(const marrow_model *model, const mr_material *material, int index,
                         bool has_vertex_colors)
{
    probe test = {material, .base_unit = MR_NONE, survey_paint(model, index)};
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
    /* A texture that the PBR material cannot carry counts as its mean colour. */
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

static mr_pbr_texture texture_of_unit(const mr_material *material, int unit)
{
    int index = mr_coordinator_of_unit(material, unit);
    if (unit >= material->mapper_count || material->mappers[unit].texture.index == MR_NONE)
        return (mr_pbr_texture){0};
    mr_pbr_texture texture = {
        true, material->mappers[unit],
        (index < material->coordinator_count ? *material : mr_default_material(""))
            .coordinators[index]};
    texture.present = texture.coordinator.mapping == MR_MAP_UV;
    return texture;
}

static void bake(marrow_model *model, const probe *test, uint32_t emission, mr_pbr *pbr)
{
    mr_reference *reference = &pbr->maps[MR_BASE_MAP].mapper.texture;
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
    pbr->base = unpack(WHITE);
}

static bool only_multiplies(const probe *test, uint32_t emission, const mr_pbr *pbr)
{
    static const uint32_t texels[] = {0, 0x40C08020, 0xC0204080, 0x80808080};
    uint32_t factor = mr_pack_color(pbr->base);
    for (int at = 0; at < MR_COUNT(texels); at++) {
        uint32_t base = base_of(test, texels[at], emission);
        for (int channel = 0; channel < (pbr->alpha_mode == MR_ALPHA_OPAQUE ? 3 : 4); channel++)
            if (abs(mr_channel(base, channel) -
                    mr_channel(texels[at], channel) * mr_channel(factor, channel) / 255) >
                2 + mr_channel(emission & ~BLACK, channel))
                return false;
    }
    return true;
}

/* Returns whether the textures that it reads all have a place in the PBR material. */
static bool assign_textures(probe *test, mr_pbr *pbr)
{
    const mr_material *material = test->material;
    bool placed_all = true;
    if (!pbr->unlit && material->lighting.bump == MR_BUMP_NORMAL)
        pbr->maps[MR_NORMAL_MAP] = texture_of_unit(material, material->lighting.bump_unit);
    for (int unit = 0; unit < material->mapper_count; unit++) {
        mr_pbr_texture texture = texture_of_unit(material, unit);
        if (!mr_material_reads(material, MR_SOURCE_TEXTURE0 + (mr_source)unit) ||
            material->mappers[unit].texture.index == MR_NONE)
            continue;
        bool glows = !pbr->unlit &&
                     ((with_texture(test, &test->dark, unit, WHITE) ^
                       with_texture(test, &test->dark, unit, BLACK)) &
                      ~BLACK) &&
                     (mr_pack_color(material->colors[MR_COLOR_EMISSION]) & ~BLACK) == 0;
        mr_pbr_texture *place = glows ? &pbr->maps[MR_EMISSION_MAP] : &pbr->maps[MR_BASE_MAP];
        placed_all &= texture.present && !place->present;
        if (!texture.present || place->present)
            continue;
        *place = texture;
        test->base_unit = glows ? test->base_unit : unit;
        if (glows) {
            pbr->emission = unpack(with_texture(test, &test->dark, unit, WHITE));
            test->lit.sources[MR_SOURCE_TEXTURE0 + unit] =
                test->dark.sources[MR_SOURCE_TEXTURE0 + unit] = BLACK;
        }
    }
    return placed_all;
}

static bool blends_by(const mr_blend *blend, mr_factor source, mr_factor destination)
{
    return (blend->mode == MR_BLEND_COMMON || blend->mode == MR_BLEND_SEPARATE) &&
           blend->rgb.source == source && blend->rgb.destination == destination &&
           blend->rgb.equation == MR_EQUATION_ADD;
}

static bool blends_over(const mr_blend *blend)
{
    return blends_by(blend, MR_FACTOR_SOURCE_ALPHA, MR_FACTOR_ONE_MINUS_SOURCE_ALPHA);
}

static bool blends(const mr_blend *blend)
{
    return blend->mode != MR_BLEND_NONE && !blends_by(blend, MR_FACTOR_ONE, MR_FACTOR_ZERO);
}

/* The least that shows every alpha that the material gives. */
static mr_alpha_mode needed_alpha_mode(const marrow_model *model, const probe *test,
                                       const mr_pbr *pbr)
{
    uint32_t white = WHITE;
    marrow_image image =
        test->base_unit == MR_NONE
            ? (marrow_image){1, 1, &white}
            : mr_image_of_texture(model->arena,
                                  &model->textures[pbr->maps[MR_BASE_MAP].mapper.texture.index]);
    mr_alpha_mode mode = MR_ALPHA_OPAQUE;
    if (mr_channel(test->paint, 3) < 255 && mr_material_reads(test->material, MR_SOURCE_PRIMARY))
        mode = MR_ALPHA_BLEND;
    for (size_t at = 0; image.pixels && at < mr_pixel_count(&image) && mode != MR_ALPHA_BLEND;
         at++) {
        if (at && image.pixels[at] == image.pixels[at - 1])
            continue;
        int alpha =
            mr_channel(with_texture(test, &test->lit, test->base_unit, image.pixels[at]), 3);
        mode = alpha == 255 ? mode : alpha == 0 ? MR_ALPHA_MASK : MR_ALPHA_BLEND;
    }
    if (test->base_unit != MR_NONE)
        mr_release(model->arena, image.pixels);
    return mode;
}

/* The console can blend and write depth at once, and many solid models do. Elsewhere a blended
 * surface hides nothing, so their insides would show. */
static void choose_alpha_mode(const marrow_model *model, const probe *test, mr_pbr *pbr)
{
    const mr_material *material = test->material;
    const mr_alpha_test *cut = &material->alpha_test;
    pbr->alpha_mode = blends(&material->blend) && material->blend.mode != MR_BLEND_LOGIC
                          ? MR_ALPHA_BLEND
                      : cut->enabled && cut->test >= MR_TEST_GREATER ? MR_ALPHA_MASK
                                                                     : MR_ALPHA_OPAQUE;
    pbr->cutoff = cut->reference + (cut->test == MR_TEST_GREATER ? 1.0F / 255 : 0);
    if (!blends_over(&material->blend) || !material->depth.enabled || !material->depth.writes)
        return;
    pbr->alpha_mode = needed_alpha_mode(model, test, pbr);
    pbr->cutoff = fmaxf(cut->enabled ? pbr->cutoff : 0, 0.5F);
}

/* A PBR material can only multiply by vertex colours. Where they are added to next to no light, an
 * unlit one comes nearest, with the base that is right for their mean. */
static bool is_lit_by_its_paint(const probe *test)
{
    uint32_t dark = with_paint(test, &test->dark, test->paint);
    return test->material->fragment_lit &&
           are_close(dark, with_paint(test, &test->lit, test->paint)) &&
           !are_close(with_paint(test, &test->dark, BLACK), with_paint(test, &test->dark, WHITE));
}

static mr_color base_for_mean_paint(const probe *test, float alpha)
{
    mr_color shown = unpack(with_paint(test, &test->lit, test->paint)), paint = unpack(test->paint);
    return (mr_color){shown.r < paint.r ? shown.r / paint.r : 1,
                      shown.g < paint.g ? shown.g / paint.g : 1,
                      shown.b < paint.b ? shown.b / paint.b : 1, alpha};
}

static bool multiplies_paint(const probe *test, const mr_pbr *pbr)
{
    mr_color half = {pbr->base.r / 2, pbr->base.g / 2, pbr->base.b / 2, 1};
    return are_close(with_paint(test, &test->lit, BLACK), mr_pack_color(pbr->emission)) &&
           (!pbr->unlit ||
            are_close(with_paint(test, &test->lit, 0xFF808080), mr_pack_color(half)));
}

static void report_losses(marrow_context *context, const marrow_model *model, const probe *test,
                          const mr_pbr *pbr, bool placed_textures)
{
    const mr_material *material = test->material;
    const mr_blend *blend = &material->blend;
    bool bordered = false;
    for (int unit = 0; unit < material->mapper_count; unit++)
        bordered |= material->mappers[unit].wrap[0] == MR_WRAP_BORDER ||
                    material->mappers[unit].wrap[1] == MR_WRAP_BORDER;
    const char *lost[] = {
        placed_textures ? "" : ", further or environment textures (their mean colour stands in)",
        material->fragment_lit && mr_material_reads(material, MR_SOURCE_FRAGMENT_SECONDARY)
            ? ", highlights"
            : "",
        blends(blend) && !blends_over(blend) ? ", special blend" : "",
        material->stencil.enabled || material->has_polygon_offset || !material->depth.enabled ||
                (pbr->alpha_mode == MR_ALPHA_BLEND && material->depth.writes)
            ? ", stencil or depth settings"
            : "",
        bordered ? ", border colour" : "",
        !pbr->vertex_colors || multiplies_paint(test, pbr) ? ""
                                                           : ", way of mixing in vertex colours",
    };
    char list[256];
    if (snprintf(list, sizeof list, "%s%s%s%s%s%s", lost[0], lost[1], lost[2], lost[3], lost[4],
                 lost[5]) > 0)
        mr_warn(context, mr_place_at(model, material->extras.location), "simplified-material",
                "material \"%s\" loses its%s; only the console's formats hold a whole material",
                material->name, list + 1);
}

mr_pbr mr_nearest_pbr(marrow_context *context, marrow_model *model, int index,
                      bool has_vertex_colors, bool folds_color)
{
    mr_material matte = model->materials[index];
    const mr_material *material = &matte;
    if (material->pbr && (!folds_color || !material->pbr->maps[MR_BASE_MAP].present ||
                          mr_pack_color(material->pbr->base) == WHITE))
        return *material->pbr;
    mr_pbr pbr = mr_take_finish(model, &matte);
    probe test = begin_probe(model, material, index, has_vertex_colors);
    pbr.unlit =
        !(material->fragment_lit && mr_material_reads(material, MR_SOURCE_FRAGMENT_PRIMARY)) &&
        !((material->vertex_lit || material->hemisphere_lit) &&
          mr_material_reads(material, MR_SOURCE_PRIMARY));
    bool lit_by_paint = has_vertex_colors && is_lit_by_its_paint(&test);
    pbr.unlit |= lit_by_paint;
    pbr.two_sided = material->culling == MR_CULL_NONE;
    bool placed_textures = assign_textures(&test, &pbr);
    choose_alpha_mode(model, &test, &pbr);

    uint32_t emission = pbr.unlit ? 0
                                  : with_texture(&test, &test.dark, test.base_unit,
                                                 test.base_unit == MR_NONE ? WHITE : BLACK);
    pbr.emission = pbr.maps[MR_EMISSION_MAP].present ? pbr.emission : unpack(emission);
    pbr.base = unpack(base_of(&test, test.base_unit == MR_NONE ? 0 : WHITE, emission));
    /* White in full light is clamped, which would hide the colour under the emission. */
    uint32_t half = base_of(&test, 0xFF808080, emission);
    if (test.base_unit != MR_NONE && (emission & ~BLACK))
        pbr.base = (mr_color){fminf((float)mr_channel(half, 0) / 128, 1),
                              fminf((float)mr_channel(half, 1) / 128, 1),
                              fminf((float)mr_channel(half, 2) / 128, 1), pbr.base.a};
    if (lit_by_paint && test.base_unit == MR_NONE)
        pbr.base = base_for_mean_paint(&test, pbr.base.a);
    pbr.vertex_colors =
        has_vertex_colors &&
        with_paint(&test, &test.lit, 0) != with_texture(&test, &test.lit, test.base_unit, WHITE);
    report_losses(context, model, &test, &pbr, placed_textures);
    if (test.base_unit != MR_NONE && (!only_multiplies(&test, emission, &pbr) ||
                                      (folds_color && mr_pack_color(pbr.base) != WHITE))) {
        bake(model, &test, emission, &pbr);
        mr_note(context, mr_place_at(model, material->extras.location), "baked-texture",
                "the colours of material \"%s\" are baked into a copy of its texture",
                material->name);
    }
    if (!material->pbr)
        return pbr;
    mr_pbr own = *material->pbr;
    own.base = pbr.base;
    own.maps[MR_BASE_MAP] = pbr.maps[MR_BASE_MAP];
    return own;
}
