/* How a physically based surface reflects light: glTF's formulas, and their integrals over a
 * hemisphere. Alpha is the square of the roughness. */
#ifndef MR_KERNELS_BRDF_H
#define MR_KERNELS_BRDF_H

#include "render/kernels/curves.h"

#define INVERSE_PI 0.31830989F

INLINE vf fifth_power(vf value)
{
    vf square = value * value;
    return square * square * value;
}

/* GGX's distribution times the height-correlated Smith term. */
INLINE vf specular_lobe(vf alpha, vf n_dot_h, vf n_dot_l, vf n_dot_v)
{
    const vf square = alpha * alpha, rest = 1 - square;
    const vf spread = (1 - n_dot_h * n_dot_h) * rest + square;
    const vf masking = n_dot_l * square_root(n_dot_v * n_dot_v * rest + square) +
                       n_dot_v * square_root(n_dot_l * n_dot_l * rest + square);
    return square * (0.5F * INVERSE_PI) / (spread * spread * masking);
}

INLINE vf sheen_lobe(vf alpha, vf n_dot_h, vf n_dot_l, vf n_dot_v)
{
    const vf exponent = 0.5F / alpha;
    return (1 + exponent) * INVERSE_PI *
           power_of_two(exponent * logarithm2(1 - n_dot_h * n_dot_h)) /
           (4 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

/* One bounce off the lobe gives F0 * scale + F90 * bias. With the light that bounces again given
 * back, that is divided by kept - F0 * lost. */
typedef struct {
    vf scale, bias, kept, lost;
} split_sum;

/* Fitted to the integrals by least squares, since a table would have to be made at start-up. Where
 * N.V is above 0.2, the bias is within 0.011 and the loss within 0.035. */
INLINE split_sum split_sum_of(vf roughness, vf n_dot_v)
{
    const vf alpha = roughness * roughness, grazing = 1 - n_dot_v;
    const vf masked = alpha / (alpha + n_dot_v), clear = 1 - masked;
    const vf fourth = grazing * grazing * (grazing * grazing);
    const vf lost = maximum(0.84481F * alpha + 0.37958F * masked -
                                roughness * (0.33938F + 0.83345F * grazing * masked * masked),
                            splat(0));
    const vf bias =
        saturate(fourth * (0.11509F + clear * (1.22349F * alpha * alpha +
                                               grazing * (1.18602F - 3.33355F * alpha -
                                                          0.29594F * clear * clear * clear))));
    return (split_sum){1 - lost - bias, bias, 1 - lost * (1.0F / 21), lost * (20.0F / 21)};
}

INLINE vf reflected_share(split_sum sum, vf face_on, vf edge_on)
{
    return (face_on * sum.scale + edge_on * sum.bias) / (sum.kept - face_on * sum.lost);
}

INLINE v3 reflected_shares(split_sum sum, v3 face_on, vf edge_on)
{
    return (v3){reflected_share(sum, face_on.x, edge_on), reflected_share(sum, face_on.y, edge_on),
                reflected_share(sum, face_on.z, edge_on)};
}

/* Fitted in the same way, to within 0.06. */
INLINE vf sheen_albedo(vf roughness, vf n_dot_v)
{
    const vf grazing = 1 - n_dot_v, masked = roughness / (roughness + n_dot_v);
    return saturate(grazing * (2.16396F * masked - 1.16257F * grazing * roughness - 0.30672F) +
                    masked * roughness * (0.68349F * roughness - 0.90043F * masked));
}

#endif
