#include "convert/bake_look.h"

/* The weights follow the R2 sequence, which covers a square evenly, folded into a triangle. */
void mr_scatter_spots(const mr_part *part, mr_spot spots[MR_LOOK_SAMPLES])
{
    const uint64_t triangles = (uint64_t)(part->index_count / part->corners);
    for (int at = 0; at < MR_LOOK_SAMPLES; at++) {
        const float u = (float)fmod(0.5 + at * 0.7548776662466927, 1),
                    v = (float)fmod(0.5 + at * 0.5698402909980532, 1);
        spots[at] = (mr_spot){(uint32_t)((uint64_t)at * triangles / MR_LOOK_SAMPLES),
                              {u + v > 1 ? 1 - u : u, u + v > 1 ? 1 - v : v}};
    }
}

vec4s mr_look_color(uint32_t pixel)
{
    const mr_color color = mr_unpack_color(pixel);
    return (vec4s){{color.r, color.g, color.b, color.a}};
}

float mr_squared_gap(vec4s a, vec4s b)
{
    const vec3s colors =
        glms_vec3_sub(glms_vec3_scale(glms_vec3(a), a.w), glms_vec3_scale(glms_vec3(b), b.w));
    return 255 * 255 * fmaxf(glms_vec3_norm2(colors) / 3, (a.w - b.w) * (a.w - b.w));
}
