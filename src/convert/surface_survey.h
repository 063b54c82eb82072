/* What a PBR material is like from place to place, found by reading its maps. */
#ifndef MR_CONVERT_SURFACE_SURVEY_H
#define MR_CONVERT_SURFACE_SURVEY_H

#include "anim/map_motions.h"
#include "render/sampler.h"

/* A set of maps has a bit for each role. */
#define MR_ROLE(role) (1U << (role))

/* Each map's channels as stored, from 0 to 1. A map that is absent is white. */
typedef struct {
    vec4s of[MR_DRAWN_MAPS];
} mr_texels;

static inline vec4s mr_channels_of(uint32_t texel)
{
    vec4s channels;
    for (int at = 0; at < 4; at++)
        channels.raw[at] = (float)mr_channel(texel, at) / 255;
    return channels;
}

/* Colours are linear. Specular-glossiness is restated as metalness and roughness. */
typedef struct {
    vec3s base;
    float metalness, roughness, transmission;
    vec3s face_on; /* the reflectance of what is not metal */
    float edge_on;
    float coat, coat_roughness;
    vec3s sheen;
    float sheen_roughness;
} mr_surface_point;

mr_surface_point mr_surface_point_of(const mr_pbr *pbr, const mr_texels *texels);

/* A point on a triangle. */
typedef struct {
    const mr_vertices *vertices;
    uint32_t corners[3];
    float weights[3];
} mr_surface_spot;

enum { MR_SURVEYED_SPOTS = 2048 };

/* For the materials, meshes and textures that a model has when it begins. */
typedef struct {
    marrow_model *model;
    mr_cache cache;
    struct mr_read_texture *textures; /* each as it was last read */
    int *first_mesh, *next_mesh;      /* of each material, and after each mesh */
    mr_map_motions *motions;          /* of each material */
    mr_surface_spot *spots;
    mr_texels *samples;
} mr_surveyor;

/* `original` still has the clips that move its maps. False if memory is short. */
bool mr_begin_surveys(mr_surveyor *surveyor, marrow_model *model, const marrow_model *original);

static inline bool mr_has_picture(const mr_pbr *pbr, mr_map_role role)
{
    return pbr->maps[role].present && pbr->maps[role].mapper.texture.index != MR_NONE;
}

/* At places in its picture, where V runs upward. They are black if memory is short. */
void mr_read_map_texels(mr_surveyor *surveyor, const mr_pbr_texture *map, const vec2s *places,
                        int count, uint32_t *texels);
vec4s mr_read_map(mr_surveyor *surveyor, const mr_pbr_texture *map, float u, float v);
/* The same under a vertex's own coordinates. */
vec4s mr_read_map_at_vertex(mr_surveyor *surveyor, const mr_pbr_texture *map,
                            const mr_vertices *vertices, uint32_t vertex);

/* Where they lie in the map's picture. */
vec2s mr_place_of_vertex(const mr_pbr_texture *map, const mr_vertices *vertices, uint32_t vertex);
vec2s mr_place_of_spot(const mr_pbr_texture *map, const mr_surface_spot *spot);

/* Over the triangles of a material's meshes. It begins with the first two members. */
typedef struct {
    const mr_surveyor *surveyor;
    int mesh, sets_begun;
    const mr_vertices *vertices;
    mr_triangle_walk triangle;
} mr_surface_walk;

bool mr_next_on_surface(mr_surface_walk *walk);

/* Spreads the surveyor's spots evenly over the material's triangles, and returns how many. */
int mr_spread_spots(mr_surveyor *surveyor, int material);

/* Those of the material's maps that lie on its surface as that one does, also while clips play. */
unsigned mr_maps_lying_with(const mr_surveyor *surveyor, int material, mr_map_role role);

typedef struct {
    const mr_texels *samples; /* they last until the next survey */
    int count;
    mr_texels mean;
} mr_survey;

/* Samples that are spread evenly over the material's triangles, so that the parts of a picture
 * that it does not use do not count. */
mr_survey mr_survey_material(mr_surveyor *surveyor, int material);

#endif
