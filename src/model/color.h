/* Colours, and their encodings. */
#ifndef MR_MODEL_COLOR_H
#define MR_MODEL_COLOR_H

#include <stdint.h>

typedef struct {
    float r, g, b, a;
} mr_color;

/* How many marrow_named_color has. */
enum { MR_NAMED_COLORS = 21 };

/* Red in the low byte, each channel rounded to the nearest of 256 steps. */
uint32_t mr_pack_color(mr_color color);
uint8_t mr_unit_to_byte(float value);

/* The hue is in degrees, and the others from 0 to 1. */
double mr_hsv_channel(double hue, double saturation, double value, int channel);
mr_color mr_color_from_hsv(double hue, double saturation, double value);

/* Between the linear light of glTF's colours and the displayed values that we work in. */
float mr_displayed_from_linear(float value);
float mr_linear_from_displayed(float value);

#endif
