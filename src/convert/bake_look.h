/* One material's look as a picture, and the three ways to bake that. */
#ifndef MR_CONVERT_BAKE_LOOK_H
#define MR_CONVERT_BAKE_LOOK_H

#include "convert/layers.h"
#include "convert/overlay.h"
#include "image/image.h"
#include "mesh/charts.h"
#include "render/spot_shader.h"

/* One primitive set of a mesh. */
typedef struct {
    mr_shape *shape; /* the mesh's own */
    mr_part part;
    mr_shading_facts facts;
    mr_pbr_texture maps[MR_TEXTURE_UNITS]; /* in the facts' units */
    mr_charts charts;                      /* once an atlas is planned */
} mr_bake_surface;

typedef enum {
    MR_BAKED_IN_TEXTURE, /* the picture lies as the texture did, and the parts are as they were */
    MR_BAKED_IN_PAINT,   /* the same, but the parts have new colours that multiply it */
    MR_BAKED_IN_ATLAS    /* the parts have new vertices, whose only UVs are the picture's */
} mr_bake_method;

typedef struct {
    mr_arena *scratch;
    mr_spot_shader *shader;
    const mr_texture *textures;
    const mr_material *material;
    mr_bake_surface *surfaces; /* at least one; those of a shape are neighbours */
    int surface_count;
    int side;              /* the longest that the picture should have */
    unsigned moving_units; /* a bit for each that shows, and that a clip moves */

    /* The result. The map lacks its texture. */
    marrow_image image; /* in the scratch arena */
    mr_pbr_texture map;
    mr_bake_method method;
    float detail; /* the least share of a texture's sharpness that the atlas keeps */
    bool has_clear_paint;
} mr_look;

static inline bool mr_is_one_color(const marrow_image *image)
{
    return memcmp(image->pixels, image->pixels + 1,
                  (mr_pixel_count(image) - 1) * sizeof *image->pixels) == 0;
}

/* A line counts as a triangle with the corners a b b, and a point as a a a. */
static inline uint32_t mr_vertex_at_corner(const mr_part *part, size_t triangle, int corner)
{
    return part
        ->indices[triangle * (size_t)part->corners + (size_t)MR_MIN(corner, part->corners - 1)];
}

/* bake_look.c: for comparing two looks at spots all over a part. */
enum { MR_LOOK_SAMPLES = 256 };
void mr_scatter_spots(const mr_part *part, mr_spot spots[MR_LOOK_SAMPLES]);
vec4s mr_look_color(uint32_t pixel);
/* In steps of a byte. A colour counts only as far as it is opaque. */
float mr_squared_gap(vec4s a, vec4s b);

/* bake_texture.c. Whether the colour depends on nothing but the place on one texture, if any. That
 * texture can then be drawn anew, and the surfaces keep their UVs, however those tile or overlap.
 */
bool mr_is_only_texture(const mr_look *look);
/* Draws it with that material, which has the look's texture. False if memory is short. */
bool mr_bake_texture(mr_look *look, const mr_material *material);

/* bake_atlas.c. The first gives the picture's size and detail. The second draws it, and unwraps the
 * parts unless they turn out to be of one colour. They return false if memory is short. */
bool mr_plan_atlas(mr_look *look);
bool mr_bake_atlas(mr_look *look);

/* bake_paint.c. False, with the look as it was, unless the result comes near the console's. */
bool mr_bake_paint(mr_look *look);

#endif
