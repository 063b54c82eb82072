/* Blurs an environment's light, a direction to a lane. Patches are opened only where the lobe
 * changes across them, so there is no noise, and the work hardly grows with the picture. The lanes
 * walk the pyramid together, and each takes only the patches that it would take alone. */
#include "render/kernels/stages.h"

enum { COARSEST_SIDE = 16 };

static v3 blurred(const mr_light_pyramid *source, float alpha, v3 axis)
{
    struct place {
        vi lanes;
        int tier, column, row;
    } waiting[MR_ROOT_SIDE * MR_ROOT_SIDE + 3 * MR_LIGHT_TIERS];
    int count = 0;
    for (; count < MR_ROOT_SIDE * MR_ROOT_SIDE; count++)
        waiting[count] =
            (struct place){splat_int(-1), 0, count % MR_ROOT_SIDE, count / MR_ROOT_SIDE};
    v3 light = {0};
    vf weights = {0};
    while (count) {
        count--;
        const vi lanes = waiting[count].lanes;
        const int tier = waiting[count].tier, column = waiting[count].column,
                  row = waiting[count].row, side = MR_ROOT_SIDE << tier;
        const mr_light_patch *next = &source->tiers[tier][row * side + column];
        vi opening = lanes;
        if (side >= COARSEST_SIDE) {
            const vf cosine = row_times(next->direction.raw, axis);
            const vf spread = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
            opening &= spread < (tier + 1 < MR_LIGHT_TIERS ? 20 / (float)(side * side) : -INFINITY);
            const vf weight =
                (vf)((vi)(cosine / (spread * spread)) & lanes & ~opening & (cosine > 0));
            light = add3(light, scale3(splat3(next->light.raw), weight));
            weights += weight * next->solid_angle;
        }
        if (mask_bits(opening))
            UNROLLED for (int corner = 0; corner < 4; corner++) waiting[count++] =
                (struct place){opening, tier + 1, 2 * column + corner % 2, 2 * row + corner / 2};
    }
    return (v3){light.x / weights, light.y / weights, light.z / weights};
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
