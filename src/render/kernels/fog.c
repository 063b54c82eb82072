/* The console's fog. The GPU interpolates a table of its curve; here the curve itself is used. */
#include "render/kernels/curves.h"
#include "render/kernels/stages.h"

INLINE vf flipped(const mr_fog_plan *fog, vf distance)
{
    const float near = fog->planes[0], far = fog->planes[1];
    distance = clamp(distance, near, far);
    return fog->flips_reciprocal ? 1 / (1 / near - 1 / distance + 1 / far) : near - distance + far;
}

INLINE vf share_shown(const mr_fog_plan *fog, vf distance)
{
    vf x = maximum((distance - fog->origin) * fog->rate, splat(0));
    if (fog->curve == MR_FOG_RAMP)
        return minimum(x, splat(1));
    return power_of_two(fog->curve == MR_FOG_DECAY ? -x : -x * x);
}

const uint32_t *apply_fog(fragment_batch *batch, const mr_fog_plan *fog, const uint32_t *colors)
{
    for (ptrdiff_t at = 0; at < batch->count; at += W) {
        const vf distance = load(&batch->fields[MR_FIELD_Q][at]);
        const vu color = load_bits(colors + at);
        const v3 own = {to_float(channel_of(color, 0)), to_float(channel_of(color, 1)),
                        to_float(channel_of(color, 2))};
        const vf shown = share_shown(fog, fog->flips ? flipped(fog, distance) : distance);
        store_bits(&batch->registers[0][at],
                   pack_color(lerp3(splat3(fog->color), own, shown), color >> 24));
    }
    return batch->registers[0];
}
