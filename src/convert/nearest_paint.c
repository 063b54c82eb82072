/* A PBR material can only multiply its base by the vertices' colours, or ignore them. */
#include <stdlib.h>

#include "convert/fit.h"
#include "convert/nearest.h"

typedef struct {
    uint32_t mean; /* opaque */
    int least_alpha;
    bool varies;
    bool has_bare; /* meshes without colours of their own */
} paint_survey;

vec4s mr_paint_of_bare_vertices(const mr_material *material)
{
    const mr_color diffuse = material->colors[MR_COLOR_DIFFUSE];
    return glms_vec4(glms_vec3_divs(mr_vec3(diffuse.r, diffuse.g, diffuse.b),
                                    fmaxf(material->vertex_color_scale, 1e-3F)),
                     1);
}

static paint_survey survey_paint(const mr_surveyor *surveyor, int material)
{
    const marrow_model *model = surveyor->model;
    double sums[3] = {0}, count = 0;
    vec4s least = glms_vec4_one(), most = glms_vec4_zero();
    const vec4s bare =
        glms_vec4_clamp(mr_paint_of_bare_vertices(&model->materials[material]), 0, 1);
    const mr_vertices *last = NULL;
    bool has_bare = false;
    for (int mesh = surveyor->first_mesh[material]; mesh != MR_NONE;
         mesh = surveyor->next_mesh[mesh]) {
        const mr_vertices *vertices = model->shapes[model->meshes[mesh].shape].vertices;
        if (vertices == last)
            continue;
        const bool is_bare = !mr_has_attribute(vertices, MR_VERTEX_COLOR);
        has_bare |= is_bare;
        last = vertices;
        count += vertices->count;
        for (int at = 0; at < vertices->count; at++) {
            const vec4s color =
                is_bare ? bare : mr_vertex_value(vertices, MR_VERTEX_COLOR, (uint32_t)at);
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
        mr_unit_to_byte(least.w), glms_vec3_max(glms_vec3(glms_vec4_sub(most, least))) > 0.01F,
        has_bare};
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

/* By how much the base passes that colour, under any texels. */
static int base_above(const mr_nearest *work, uint32_t paint, uint32_t color)
{
    int excess = 0;
    for (int state = 0; state < work->state_count; state++) {
        mr_layers layers;
        try_paint(work, state, paint, &layers);
        for (int at = 0; at < MR_TRIALS; at++)
            for (int channel = 0; channel < 3; channel++)
                excess = MR_MAX(excess, mr_channel(layers.of[MR_BASE_LAYER][at], channel) -
                                            mr_channel(color, channel));
    }
    return excess;
}

static bool clips_change_diffuse(const mr_material_motion *motion)
{
    for (int clip = 0; clip < motion->count; clip++) {
        const mr_clip *alone = &motion->clips[clip].alone;
        for (int at = 0; at < alone->channel_count; at++) {
            const mr_clip_target *target = &alone->channels[at].target;
            if (target->property == MR_ANIMATES_COLOR && target->slot == MR_COLOR_DIFFUSE &&
                target->component < 3)
                return true;
        }
    }
    return false;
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
    if (paint.has_bare && color.changed) {
        work->loses_motion |= clips_change_diffuse(&work->motion);
        if (glms_vec4_max(mr_paint_of_bare_vertices(material)) > 1.01F)
            work->losses |= MR_LOSES_PAINT;
    }
    work->pbr.vertex_colors = color.changed || alpha.changed;
    if (!work->pbr.vertex_colors)
        return 255;
    if (color.not_multiplied) {
        /* The base is made right for their mean. No base can brighten them, which is borne only
         * for the sake of their shading or their alpha. */
        const int excess = base_above(work, paint.mean, paint.mean), unseen = 3;
        probe->base_paint = paint.mean;
        probe->divides_by_paint = work->pbr.vertex_colors =
            excess <= (paint.varies ? 64 : unseen) || (has_alpha && alpha.changed);
        if (probe->divides_by_paint && excess > unseen)
            work->losses |= MR_LOSES_PAINT;
    }
    const bool is_also_lit = material->vertex_lit || material->hemisphere_lit;
    if ((color.not_multiplied && paint.varies) || (color.changed && is_also_lit) ||
        (has_alpha && alpha.not_multiplied))
        work->losses |= MR_LOSES_PAINT;
    return has_alpha && alpha.changed ? paint.least_alpha : 255;
}
