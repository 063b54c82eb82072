/* The renderer in texture space: it gives the colour that the console's shading has, or would have,
 * at any spot of a surface, whether that is seen or not. A failure is left in the arena. */
#ifndef MR_RENDER_SPOT_SHADER_H
#define MR_RENDER_SPOT_SHADER_H

#include "mesh/part.h"
#include "mesh/spot.h"
#include "model/pbr.h"
#include "pose/camera.h"

typedef struct mr_spot_shader mr_spot_shader;

/* What the shading of a surface turns out to depend on, and how its colours are to be laid on. */
typedef struct {
    int units[MR_TEXTURE_UNITS]; /* of the maps, which lie by UVs, with any bump map last */
    int map_count;
    unsigned sampled_units; /* a bit for each, however it lies */
    bool reads_vertex_colors;
    bool follows_view; /* it is lit, or has a texture that is reflected or projected */
    bool has_glints;   /* highlights, bumps or such textures, all finer than a triangle */
    mr_alpha_mode alpha_mode;
    float cutoff;
    bool has_special_blend; /* which blending by alpha only comes near */
} mr_shading_facts;

/* The view must be resolved. It lasts as long as the arena. NULL if memory is short. */
mr_spot_shader *mr_spot_shader_new(marrow_context *context, mr_arena *arena,
                                   const marrow_pose *pose, const marrow_view *view);

/* What it prepares from now on goes into that arena. It knows vertices and texels by their
 * addresses, so none that it has seen may be freed before the next such call. */
void mr_begin_surfaces(mr_spot_shader *shader, mr_arena *scratch);

/* Makes a part of that shape the surface that the next calls are about. A line counts as a triangle
 * with the corners a b b, and a point as a a a. False if memory is short. */
bool mr_load_surface(mr_spot_shader *shader, const mr_shape *shape, const mr_part *part,
                     const mr_material *material);

/* Draws the same surface with another material, or as if that unit's texture were of one colour.
 * False if memory is short. */
bool mr_change_surface_material(mr_spot_shader *shader, const mr_material *material);
bool mr_fill_texture_unit(mr_spot_shader *shader, int unit, uint32_t texel);

mr_shading_facts mr_facts_of_surface(const mr_spot_shader *shader);
/* In view space, and measured in the picture's pixels at the distance that the viewer looks at. */
vec3s mr_surface_corner(const mr_spot_shader *shader, int triangle, int corner);
/* The colours have straight alpha, for the surface's alpha mode. */
void mr_shade_spots(mr_spot_shader *shader, const mr_spot *spots, size_t count, uint32_t *colors);

#endif
