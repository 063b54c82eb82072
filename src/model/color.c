#include "model/color.h"

#include <math.h>

#include "base/memory.h"

uint8_t mr_unit_to_byte(float value)
{
    return (uint8_t)(MR_CLAMP(value, 0, 1) * 255 + 0.5F);
}

uint32_t mr_pack_color(mr_color color)
{
    return mr_unit_to_byte(color.r) | (uint32_t)mr_unit_to_byte(color.g) << 8 |
           (uint32_t)mr_unit_to_byte(color.b) << 16 | (uint32_t)mr_unit_to_byte(color.a) << 24;
}

float mr_displayed_from_linear(float value)
{
    double v = MR_CLAMP(value, 0, 1);
    return (float)(v <= 0.0031308 ? 12.92 * v : 1.055 * pow(v, 1 / 2.4) - 0.055);
}

float mr_linear_from_displayed(float value)
{
    double v = MR_CLAMP(value, 0, 1);
    return (float)(v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4));
}

double mr_hsv_channel(double hue, double saturation, double value, int channel)
{
    double away = fabs(remainder(hue / 60 - 2 * channel, 6));
    return value * (1 - saturation * MR_CLAMP(away - 1, 0, 1));
}

mr_color mr_color_from_hsv(double hue, double saturation, double value)
{
    return (mr_color){(float)mr_hsv_channel(hue, saturation, value, 0),
                      (float)mr_hsv_channel(hue, saturation, value, 1),
                      (float)mr_hsv_channel(hue, saturation, value, 2), 1};
}
