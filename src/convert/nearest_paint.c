/* A PBR material can only multiply its base by the vertices' colours, or ignore them. */
#include <stdlib.h>

#include "convert/nearest.h"

typedef struct {
    uint32_t mean; /* opaque */
    int least_alpha;
    bool varies;
} paint_survey;

static paint_survey survey_paint(const mr_surveyor *surveyor, int material)
{
    const marrow_model *model = surveyor->model;
    double sums[3] = {0}, count = 0;
    vec4s least = glms_vec4_one(), most = glms_vec4_zero();
    const mr_vertices *last = NULL;
    for (int mesh = surveyor->first_mesh[material]; mesh != MR_NONE;
         mesh = surveyor->next_mesh[mesh]) {
        const mr_vertices *vertices = model->shapes[model->meshes[mesh].shape].vertices;
        if (vertices == last || !mr_has_attribute(vertices, MR_VERTEX_COLOR))
            continue;
        last = vertices;
        count += vertices->count;
        for (int at = 0; at < vertices->count; at++) {
            const vec4s color = mr_vertex_value(vertices, MR_VERTEX_COLOR, (uint32_t)at);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += color.raw[channel];
            least = glms_vec4_minv(least, color);
            most = glms_vec4_maxv(most, color);
        }
    }
    if (count == 0)
        return (paint_survey){MR_WHITE, 255};
    return (paint_survey){
        mr_pack_color((mr_color){(float)(sums[0] / count), (float)(sums[1] / count),
                                 (float)(sums[2] / count), 1}),
        mr_unit_to_byte(least.w), glms_vec3_max(glms_vec3(glms_vec4_sub(most, least))) > 0.01F};
}

static void try_paint(const mr_nearest *work, int state, uint32_t paint, mr_layers *layers)
{
    mr_probe probe = work->probe;
    probe.base_paint = probe.paint = paint;
    mr_try_layers(&probe, &work->states[state], layers);
}

/* Bits of channels. */
typedef struct {
    unsigned changed, not_multiplied;
} response;

static response respond_to(const mr_nearest *work, uint32_t paint)
{
    response result = {0};
    for (int state = 0; state < work->state_count; state++) {
        mr_layers white, painted;
        try_paint(work, state, MR_WHITE, &white);
        try_paint(work, state, paint, &painted);
        const unsigned emitted = mr_differing_channels(&white, &painted, MR_EMISSION_LAYER);
        result.changed |= emitted | mr_differing_channels(&white, &painted, MR_BASE_LAYER);
        for (int at = 0; at < MR_TRIALS; at++) {
            uint32_t *color = &white.of[MR_BASE_LAYER][at], product = 0;
            for (int channel = 0; channel < 4; channel++)
                product |=
                    (uint32_t)(mr_channel(*color, channel) * mr_channel(paint, channel) / 255)
                    << 8 * channel;
            *color = product;
        }
        result.not_multiplied |= emitted | mr_differing_channels(&white, &painted, MR_BASE_LAYER);
    }
    return result;
}

/* By how much the base passes that colour under white texels. */
static int base_above(const mr_nearest *work, uint32_t paint, uint32_t color)
{
    int excess = 0;
    for (int state = 0; state < work->state_count; state++) {
        mr_layers layers;
        try_paint(work, state, paint, &layers);
        for (int channel = 0; channel < 3; channel++)
            excess = MR_MAX(excess, mr_channel(layers.of[MR_BASE_LAYER][0], channel) -
                                        mr_channel(color, channel));
    }
    return excess;
}

int mr_choose_paint(mr_nearest *work)
{
    mr_probe *probe = &work->probe;
    const mr_material *material = work->states;
    if (!probe->is_painted)
        return 255;
    const paint_survey paint = survey_paint(work->surveyor, work->index);
    const uint32_t tint = 0xFF3060A0;
    /* Where they are added to next to no light, an unlit material comes nearest. */
    if (probe->parting == MR_PARTED_BY_LIGHT && material->fragment_lit &&
        base_above(work, paint.mean, 0) <= 8 && respond_to(work, tint).not_multiplied) {
        probe->parting = MR_ALL_BASE;
        work->pbr.unlit = true;
    }
    const response color = respond_to(work, tint), alpha = respond_to(work, 0x60FFFFFF);
    const bool has_alpha = paint.least_alpha < 255 && probe->cover != MR_HIDES;
    probe->paint = paint.mean;
    work->pbr.vertex_colors = color.changed || alpha.changed;
    if (!work->pbr.vertex_colors)
        return 255;
    if (color.not_multiplied) {
        /* The base is made right for their mean. No base can brighten them. */
        probe->base_paint = paint.mean;
        probe->divides_by_paint = work->pbr.vertex_colors =
            base_above(work, paint.mean, paint.mean) <= 64 || (has_alpha && alpha.changed);
    }
    const bool is_also_lit = material->vertex_lit || material->hemisphere_lit;
    if ((color.not_multiplied && paint.varies) || (color.changed && is_also_lit) ||
        (has_alpha && alpha.not_multiplied))
        work->losses |= MR_LOSES_PAINT;
    return has_alpha && alpha.changed ? paint.least_alpha : 255;
}
