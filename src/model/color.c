#include "model/color.h"

#include "base/maths.h"
#include "base/memory.h"
#include "marrow.h"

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
    return (float)(v <= 0.0031308 ? 12.92 * v : 1.055 * mr_quick_pow(v, 1 / 2.4) - 0.055);
}

float mr_linear_from_displayed(float value)
{
    double v = MR_CLAMP(value, 0, 1);
    return (float)(v <= 0.04045 ? v / 12.92 : mr_quick_pow((v + 0.055) / 1.055, 2.4));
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

/* The values are those of CSS. */
static const struct {
    const char *name;
    uint32_t rgb;
} named_colors[] = {{"black", 0x000000},  {"white", 0xFFFFFF},   {"gray", 0x808080},
                    {"grey", 0x808080},   {"silver", 0xC0C0C0},  {"red", 0xFF0000},
                    {"green", 0x008000},  {"lime", 0x00FF00},    {"blue", 0x0000FF},
                    {"yellow", 0xFFFF00}, {"magenta", 0xFF00FF}, {"cyan", 0x00FFFF},
                    {"orange", 0xFFA500}, {"purple", 0x800080},  {"pink", 0xFFC0CB},
                    {"brown", 0xA52A2A},  {"tan", 0xD2B48C},     {"gold", 0xFFD700},
                    {"navy", 0x000080},   {"teal", 0x008080},    {"skyblue", 0x87CEEB}};
_Static_assert(MR_COUNT(named_colors) == MR_NAMED_COLORS, "the count is that of the table");

const char *marrow_named_color(size_t index, uint8_t rgb[3])
{
    if (index >= MR_NAMED_COLORS)
        return NULL;
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = (uint8_t)(named_colors[index].rgb >> (16 - 8 * channel));
    return named_colors[index].name;
}
