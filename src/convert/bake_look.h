/* One material's look as a picture: laid out as its texture is, or in an atlas. */
#ifndef MR_CONVERT_BAKE_LOOK_H
#define MR_CONVERT_BAKE_LOOK_H

#include "image/image.h"
#include "render/spot_shader.h"

/* One primitive set of a mesh. */
typedef struct {
    mr_shape *shape; /* the mesh's own */
    mr_part part;
    mr_shading_facts facts;
} mr_bake_surface;

typedef struct {
    mr_arena *scratch;
    mr_spot_shader *shader;
    const mr_texture *textures;
    const mr_material *material;
    mr_bake_surface *surfaces; /* at least one; those of a shape are neighbours */
    int surface_count;
    int side; /* the longest that the picture should have */

    /* The result. The map lacks its texture. */
    marrow_image image; /* in the scratch arena */
    mr_pbr_texture map;
    float detail;      /* the least share of a texture's sharpness that it keeps */
    bool is_unwrapped; /* the parts have new vertices, whose only UVs are the picture's */
} mr_look;

static inline bool mr_is_one_color(const marrow_image *image)
{
    return memcmp(image->pixels, image->pixels + 1,
                  (mr_pixel_count(image) - 1) * sizeof *image->pixels) == 0;
}

/* bake_texture.c. Whether the colour depends on nothing but the place on one texture, if any. That
 * texture can then be drawn anew, and the surfaces keep their UVs, however those tile or overlap.
 */
bool mr_is_only_texture(const mr_look *look);
/* These return false if memory is short. */
bool mr_bake_texture(mr_look *look);

/* bake_atlas.c: it unwraps the parts, unless they turn out to be of one colour. */
bool mr_bake_atlas(mr_look *look);

#endif
