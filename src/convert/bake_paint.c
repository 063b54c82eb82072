/* Bakes a look that is one texture times something smooth, such as the light on a tiled floor. The
 * texture keeps its UVs and its sharpness, and the rest goes into the vertices' colours. */
#include "convert/bake_look.h"

enum { DARK_GREY = 64 };

/* The root of the mean square, in steps of a byte. */
#define MOST_ERROR 5

typedef struct {
    mr_look *look;
    mr_material plain; /* it shows the texture and nothing else */
    vec4s **paints;    /* for each surface and vertex; they may be brighter than white */
    vec3s gain;        /* goes from the paints into the texture, which brings them within white */
    bool shows_alpha;  /* the texture's alpha matters */
} factoring;

static bool has_one_map(const mr_look *look)
{
    for (int at = 0; at < look->surface_count; at++) {
        const mr_shading_facts *facts = &look->surfaces[at].facts;
        if (facts->map_count != 1 || mr_has_border(&look->surfaces[at].maps->mapper) ||
            facts->has_special_blend)
            return false;
    }
    return true;
}

/* Returns the colour at each corner of each triangle, with one texel in place of the texture. */
static const uint32_t *shade_corners(const mr_look *look, const mr_bake_surface *surface,
                                     uint32_t texel)
{
    const mr_part *part = &surface->part;
    mr_spot *spots = MR_NEW(look->scratch, mr_spot, part->index_count);
    uint32_t *colors = MR_NEW(look->scratch, uint32_t, part->index_count);
    if (!spots || !colors || !mr_load_surface(look->shader, surface->shape, part, look->material) ||
        !mr_fill_texture_unit(look->shader, surface->facts.units[0], texel))
        return NULL;
    for (int at = 0; at < part->index_count; at++) {
        const int corner = at % part->corners;
        spots[at] = (mr_spot){(uint32_t)(at / part->corners), {corner == 1, corner == 2}};
    }
    mr_shade_spots(look->shader, spots, (size_t)part->index_count, colors);
    mr_release(look->scratch, spots);
    return colors;
}

/* Where a white texture gives white, a dark one tells by how much that was clamped. */
static bool find_paint(factoring *state, int index)
{
    const mr_bake_surface *surface = &state->look->surfaces[index];
    const uint32_t *bright = shade_corners(state->look, surface, ~0U),
                   *dark = shade_corners(state->look, surface, DARK_GREY * 0x01010101U);
    vec4s *paint = MR_NEW(state->look->scratch, vec4s, surface->part.vertices.count);
    state->paints[index] = paint;
    if (!bright || !dark || !paint)
        return false;
    for (int at = 0; at < surface->part.index_count; at++) {
        vec4s *color = &paint[surface->part.indices[at]];
        *color = mr_look_color(bright[at]);
        for (int k = 0; k < 3; k++)
            if (color->raw[k] == 1 && mr_channel(dark[at], k) > DARK_GREY)
                color->raw[k] = (float)mr_channel(dark[at], k) / DARK_GREY;
        state->gain = glms_vec3_maxv(state->gain, glms_vec3(*color));
        state->shows_alpha |= mr_channel(dark[at], 3) != mr_channel(bright[at], 3);
    }
    return true;
}

static vec4s brightened(const factoring *state, uint32_t texel)
{
    const vec4s color = mr_look_color(texel);
    return glms_vec4(glms_vec3_minv(glms_vec3_mul(glms_vec3(color), state->gain), glms_vec3_one()),
                     state->shows_alpha ? color.w : 1);
}

/* As a glTF's viewer has it, which mixes the vertices' colours in linear light. */
static vec4s color_as_viewed(const factoring *state, int index, const mr_spot *spot, uint32_t texel)
{
    const mr_part *part = &state->look->surfaces[index].part;
    const float weights[] = {1 - spot->weights[0] - spot->weights[1], spot->weights[0],
                             spot->weights[1]};
    vec4s paint = glms_vec4_zero(), color = brightened(state, texel);
    for (int corner = 0; corner < 3; corner++) {
        const vec4s own = state->paints[index][mr_vertex_at_corner(part, spot->triangle, corner)];
        for (int k = 0; k < 4; k++)
            paint.raw[k] +=
                weights[corner] *
                (k < 3 ? mr_linear_from_displayed(own.raw[k] / state->gain.raw[k]) : own.w);
    }
    for (int k = 0; k < 3; k++)
        color.raw[k] =
            mr_displayed_from_linear(mr_linear_from_displayed(color.raw[k]) * paint.raw[k]);
    color.w *= paint.w;
    return color;
}

static bool comes_near(const factoring *state, int index)
{
    const mr_look *look = state->look;
    const mr_bake_surface *surface = &look->surfaces[index];
    mr_spot spots[MR_LOOK_SAMPLES];
    uint32_t wanted[MR_LOOK_SAMPLES], texels[MR_LOOK_SAMPLES];
    mr_scatter_spots(&surface->part, spots);
    if (!mr_load_surface(look->shader, surface->shape, &surface->part, look->material))
        return false;
    mr_shade_spots(look->shader, spots, MR_LOOK_SAMPLES, wanted);
    if (!mr_change_surface_material(look->shader, &state->plain))
        return false;
    mr_shade_spots(look->shader, spots, MR_LOOK_SAMPLES, texels);
    float squares = 0;
    for (int at = 0; at < MR_LOOK_SAMPLES; at++)
        squares += mr_squared_gap(mr_look_color(wanted[at]),
                                  color_as_viewed(state, index, &spots[at], texels[at]));
    return squares <= MOST_ERROR * MOST_ERROR * MR_LOOK_SAMPLES;
}

static mr_material plain_material(const mr_look *look)
{
    const mr_source texture = MR_SOURCE_TEXTURE0 + (mr_source)look->surfaces->facts.units[0];
    mr_material plain = *look->material;
    plain.stages[MR_COUNT(plain.stages) - 1].rgb = plain.stages[MR_COUNT(plain.stages) - 1].alpha =
        mr_combining(MR_COMBINE_REPLACE, texture, texture, texture);
    plain.alpha_test.enabled = false;
    mr_blend_over(&plain);
    return plain;
}

static bool put_paints_on(const factoring *state)
{
    mr_look *look = state->look;
    for (size_t at = 0; at < mr_pixel_count(&look->image); at++) {
        const vec4s color = brightened(state, look->image.pixels[at]);
        look->image.pixels[at] = mr_pack_color((mr_color){color.x, color.y, color.z, color.w});
    }
    for (int index = 0; index < look->surface_count; index++) {
        mr_part *part = &look->surfaces[index].part;
        float *colors = mr_give_attribute(part, MR_VERTEX_COLOR, 4);
        if (!colors)
            return false;
        for (size_t at = 0; at < 4 * (size_t)part->vertices.count; at++) {
            colors[at] = state->paints[index][at / 4].raw[at % 4] /
                         (at % 4 < 3 ? state->gain.raw[at % 4] : 1);
            look->has_clear_paint |= at % 4 == 3 && colors[at] < 1;
        }
    }
    look->method = MR_BAKED_IN_PAINT;
    return true;
}

bool mr_bake_paint(mr_look *look)
{
    if (!has_one_map(look))
        return false;
    factoring state = {look, plain_material(look),
                       MR_NEW(look->scratch, vec4s *, look->surface_count),
                       .gain = glms_vec3_one()};
    bool holds = state.paints != NULL;
    for (int at = 0; holds && at < look->surface_count; at++)
        holds = find_paint(&state, at);
    for (int at = 0; holds && at < look->surface_count; at++)
        holds = comes_near(&state, at);
    return holds && mr_bake_texture(look, &state.plain) && put_paints_on(&state);
}
