/* Blurs an environment's light, a direction to a lane. Patches are opened only where the lobe
 * changes across them, so there is no noise, and the work hardly grows with the picture. The lanes
 * walk the pyramid together, and each takes only the patches that it would take alone. */
#include "render/kernels/stages.h"

/* Coarser patches are always opened. */
enum { COARSEST_TIER = 2 };

typedef struct {
    const mr_light_pyramid *source;
    float alpha;
    v3 axis;
} ggx_lobe;

typedef struct {
    v3 light;
    vf weights;
} tally;

/* The four patches from that corner on. All are weighed before any is opened, so that the branches
 * do not wait. */
static void add_square(const ggx_lobe *lobe, int tier, int column, int row, vi lanes,
                       tally *restrict total)
{
    const int side = MR_ROOT_SIDE << tier;
    const float opens_below = tier + 1 < MR_LIGHT_TIERS ? 20 / (float)(side * side) : -INFINITY;
    const mr_light_patch *first = &lobe->source->tiers[tier][row * side + column];
    const mr_light_patch *const patches[4] = {first, first + 1, first + side, first + side + 1};
    vf weights[4];
    vi opening[4];
    UNROLLED for (int at = 0; at < 4; at++)
    {
        const vf cosine = row_times(patches[at]->direction.raw, lobe->axis);
        const vf spread = (1 + cosine) / 2 * (lobe->alpha * lobe->alpha - 1) + 1;
        opening[at] = lanes & (spread < opens_below);
        weights[at] = (vf)((vi)(cosine / (spread * spread)) & (lanes ^ opening[at]) & (cosine > 0));
    }
    const bool opens = mask_bits(opening[0] | opening[1] | opening[2] | opening[3]);
    UNROLLED for (int at = 3; at >= 0; at--)
    {
        total->light = add3(total->light, scale3(splat3(patches[at]->light.raw), weights[at]));
        total->weights += weights[at] * patches[at]->solid_angle;
        if (opens && mask_bits(opening[at]))
            add_square(lobe, tier + 1, 2 * (column + at % 2), 2 * (row + at / 2), opening[at],
                       total);
    }
}

static v3 blurred(const mr_light_pyramid *source, float alpha, v3 axis)
{
    const ggx_lobe lobe = {source, alpha, axis};
    tally total = {0};
    for (int root = MR_ROOT_SIDE * MR_ROOT_SIDE - 1; root >= 0; root--)
        for (int quarter = 3; quarter >= 0; quarter--)
            add_square(&lobe, COARSEST_TIER, root % MR_ROOT_SIDE * 4 + quarter % 2 * 2,
                       root / MR_ROOT_SIDE * 4 + quarter / 2 * 2, splat_int(-1), &total);
    return (v3){total.light.x / total.weights, total.light.y / total.weights,
                total.light.z / total.weights};
}

void blur_light(const mr_light_pyramid *source, float alpha, const vec3s axes[MR_BLURRED_TOGETHER],
                vec3s lights[MR_BLURRED_TOGETHER])
{
    float parts[3][MR_BLURRED_TOGETHER];
    for (int at = 0; at < 3 * MR_BLURRED_TOGETHER; at++)
        parts[at % 3][at / 3] = axes[at / 3].raw[at % 3];
    for (int first = 0; first < MR_BLURRED_TOGETHER; first += W)
        store3(&parts[0][first], MR_BLURRED_TOGETHER,
               blurred(source, alpha, load3(&parts[0][first], MR_BLURRED_TOGETHER)));
    for (int at = 0; at < MR_BLURRED_TOGETHER; at++)
        lights[at] = mr_vec3(parts[0][at], parts[1][at], parts[2][at]);
}
