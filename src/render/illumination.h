/* The light on physically based materials in one frame. All is in view space, and has been through
 * the exposure. */
#ifndef MR_RENDER_ILLUMINATION_H
#define MR_RENDER_ILLUMINATION_H

#include "pose/bones.h"
#include "pose/view.h"
#include "render/environment.h"

enum { MR_SOFTBOXES = 3, MR_MOST_LAMPS = 256 };

/* The studio is a formula, so that nothing need be prepared: a grey dome, and these. */
typedef struct {
    float toward[3], axes[2][3];
    float half_sizes[2]; /* as sines */
    float radiance;
    float irradiance; /* on a face that is turned to it */
} mr_softbox;

typedef struct {
    float up[3], front[3];
    float mean, rise, glow; /* of the dome: all over, above the horizon, and behind the camera */
    float horizon;          /* its contrast, which only polished surfaces show, and metal needs */
    mr_softbox boxes[MR_SOFTBOXES]; /* the key is first */
} mr_studio;

typedef struct {
    bool is_directional;
    float position[3], toward[3]; /* `toward` is opposite to the way it shines */
    float color[3];
    int decay;
    float inverse_range_squared;
    float cone_scale, cone_offset;
} mr_lamp_plan;

typedef struct {
    float exposure;
    bool has_studio;
    mr_studio studio;
    const marrow_environment *environment; /* may be NULL */
    float world_from_view[3][3];           /* by rows */
    float ambient[3];
    mr_lamp_plan lamps[MR_MOST_LAMPS];
    int lamp_count;
    int key_lamp; /* the one that casts the shadows, or MR_NONE */
} mr_illumination;

mr_studio mr_plan_studio(const mat4s *view_from_camera, float exposure);
/* In the camera's own axes. */
vec3s mr_toward_studio_key(void);

/* Among the model's lamps, the one that lights that point of the world most, or MR_NONE; and the
 * direction to it. */
int mr_strongest_lamp(const marrow_pose *pose, const mr_placed_bone *placed, vec3s point,
                      vec3s *toward);

/* `key_lamp` is among the model's. */
void mr_plan_illumination(const marrow_pose *pose, const mr_placed_bone *placed,
                          const marrow_view *view, const mat4s *view_from_world,
                          const mat4s *view_from_camera, float exposure, int key_lamp,
                          mr_illumination *plan);

/* Says which of the lights that the view asks for, or the model has, are not in the picture. */
void mr_report_unused_lights(marrow_context *context, const marrow_model *model,
                             const marrow_view *view);

#endif
