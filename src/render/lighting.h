/* A material's colours and a set of lights, multiplied out once a frame. All is in view space. */
#ifndef MR_RENDER_LIGHTING_H
#define MR_RENDER_LIGHTING_H

#include "model/model.h"
#include "render/cache.h"

typedef struct {
    const float *values; /* MR_TABLE_ENTRIES + 1 of them; NULL stands for 1 */
    bool absolute;
    mr_lookup_input input;
    float scale;
} mr_lookup_plan;

/* Colours run from 0 to 255. */
typedef struct {
    bool positional, two_sided, has_highlight;
    float position[3], toward[3]; /* `toward` is opposite to the way it shines */
    float ambient[3], diffuse[3], specular[2][3];
    mr_lookup_plan spot, distance;
    float distance_start, distance_scale, falloff[3];
    bool has_cone; /* a vertex light's */
    float cone_cosine, cone_exponent;
} mr_light_plan;

typedef struct {
    float base[3];
    mr_light_plan *lights;
    int light_count;
    mr_lookup_plan lookups[MR_LOOKUP_COUNT];
    bool is_plain; /* directional lights, and only their diffuse and ambient terms */
    bool is_grey;  /* those terms and the base are the same in each channel */
} mr_fragment_light_plan;

typedef struct {
    float color_scale, alpha;
    mr_light_plan *lights;
    int light_count;
    bool has_hemisphere, occludes;
    float ground[3], sky_less_ground[3], sky_direction[3], lerp;
} mr_vertex_light_plan;

/* Ours, for a model that has none. They are fixed to the camera. */
mr_light_set mr_default_lights(void);
mr_light_set mr_lights_in_view(const mr_light_set *lights, const mat4s *view_from_world);

/* `room` holds as many lights as the set has of that kind. False if memory is short. */
bool mr_plan_fragment_lights(mr_cache *cache, const marrow_model *model,
                             const mr_material *material, const mr_light_set *lights,
                             bool needs_secondary, mr_light_plan *room,
                             mr_fragment_light_plan *plan);
void mr_plan_vertex_lights(const mr_material *material, const mr_light_set *lights,
                           mr_light_plan *room, mr_vertex_light_plan *plan);

#endif
