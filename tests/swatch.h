/* Squares of glTF's materials, and lights whose effect on them can be worked out by hand. */
#ifndef TESTS_SWATCH_H
#define TESTS_SWATCH_H

#include "support.h"

/* A square from -1 to 1 that faces +Z. The texts are members of JSON objects, with ' for ", and any
 * may be NULL. Textures 0 and 1 are first.png and second.png, clamped and trilinear. */
typedef struct {
    const char *material, *node;
    double tilt;         /* of its normals toward +X, in degrees */
    const char *uvs;     /* of the corners, anticlockwise from the lower left */
    const char *tangent; /* four numbers */
    const char *lamp, *lamp_node;
    const char *backdrop; /* the material of a wider square, at z = -4 */
} swatch;

marrow_model *load_swatch(swatch square);
/* The square fills its 8 x 8 pixels of one sample, without perspective. */
marrow_view *swatch_view(void);
marrow_view *lamplit_view(void);
marrow_image draw_swatch(swatch square, const marrow_view *view);
uint32_t swatch_color(swatch square, const marrow_view *view);

/* The top row comes first. */
void write_pixels(const char *path, int width, int height, const uint32_t *pixels);
/* A Radiance picture of 64 x 32 pixels without runs. It is 1 in the channels for which `is_lit` is
 * true in a pixel's direction, and otherwise 0. */
void write_environment(const char *path, bool (*is_lit)(vec3s direction, int channel));
const marrow_environment *load_environment(const char *path);
/* Lit by that much white from all around. */
marrow_view *furnace_view(double radiance);

#endif
