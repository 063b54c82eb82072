/* A material made ready for the kernels, with all that cannot show in the picture left out. */
#ifndef MR_RENDER_PROGRAM_H
#define MR_RENDER_PROGRAM_H

#include "render/combiner.h"
#include "render/fog.h"
#include "render/lighting.h"
#include "render/surface.h"

/* A vertex's record is its place on the screen and then the program's varyings. X and Y are whole
 * subpixels. Q is 1 / distance in perspective, and the distance itself otherwise. */
enum { MR_FIELD_X, MR_FIELD_Y, MR_FIELD_Q, MR_FIRST_VARYING, MR_MAX_FIELDS = 24 };

/* A picture may need the last two to be drawn before it. */
typedef enum { MR_PICTURE_PASS, MR_BEHIND_GLASS_PASS, MR_SHADOW_PASS } mr_pass_kind;

typedef enum {
    MR_COORDINATES_UNUSED,
    MR_COORDINATES_UV,
    MR_COORDINATES_SPHERE,
    MR_COORDINATES_CUBE,
    MR_COORDINATES_SCREEN_BY_VERTEX,
    MR_COORDINATES_SCREEN_BY_PIXEL /* has no varyings */
} mr_coordinates_kind;

typedef struct {
    mr_coordinates_kind kind;
    int uv_set, field;
    float matrix[2][3];
} mr_coordinates_plan;

typedef struct {
    bool sampled;
    int coordinates;
    mr_sampler sampler;
} mr_unit_plan;

typedef struct {
    const mr_material *material;
    const mr_surface_plan *surface; /* in place of its combiner and lighting; may be NULL */

    /* Where each varying starts in a record, or MR_NONE. */
    int normal_field, tangent_field, color_field;
    int handedness_field;     /* of the frame that a surface's normal map is in */
    int scale_field;          /* of a surface's thickness */
    int first_field;          /* to be interpolated: Q, or the one after */
    int field_count, stride;  /* the stride is a multiple of 4 */
    uint32_t sloped_fields;   /* those whose slopes on the screen are needed, a bit each */
    bool always_needs_slopes; /* and not only where a texture is minified */
    float texels_a_unit[MR_MAX_FIELDS]; /* of the largest texture that each is a coordinate of */
    bool needs_normals, is_fragment_lit, bumped;
    bool is_dimmed_by_shadow; /* after its combiner */

    mr_coordinates_plan coordinates[MR_TEXTURE_UNITS];
    mr_unit_plan units[MR_TEXTURE_UNITS];
    mr_known_inputs known;
    mr_vertex_light_plan vertex_lights;
    mr_fragment_light_plan fragment_lights;
    mr_combiner combiner;
    mr_fog_plan fog;

    /* Opaque under an ordinary depth test, so its pixels are shaded only if they stay visible. */
    bool deferred;
    bool tests_depth_early, tests_alpha;
    mr_blend blend;       /* the mode is NONE if it only overwrites, and never COMMON */
    bool blends_over;     /* by source alpha, with no framebuffer alpha to keep */
    bool blends_by_depth; /* and not in the order of drawing */
    bool cuts_samples;    /* its alpha is a bit for each sample, which says whether that shows */
    bool marks_glass;     /* among the blended layers behind glass, and has no colour */
    float depth_offset;

    mr_light_plan light_room[];
} mr_program;

typedef struct {
    mr_cache *cache;
    const marrow_model *model;
    const mr_light_set *lights; /* in view space */
    bool keeps_alpha;           /* some material in the frame reads the framebuffer's alpha */
    bool shades_physically, has_shadow;
    mr_pass_kind pass;
    bool has_blending; /* in some physically based material other than glass */
    const marrow_view *view;
    float focus; /* the distance to what the camera looks at */
} mr_program_setting;

/* What the vertices have that makes for another program. */
enum { MR_HAS_COLORS = 1, MR_HAS_TANGENTS = 2, MR_FACES_NO_WAY = 4, MR_VERTEX_KINDS = 8 };

int mr_vertex_kind(const mr_shape *shape);

/* Adds the inputs that the material leaves constant, such as a missing texture's stand-in. */
void mr_find_known_inputs(const mr_material *material, bool has_vertex_colors,
                          mr_known_inputs *known);

size_t mr_program_size(const mr_program_setting *setting);

/* `program` has mr_program_size bytes. False if memory is short. */
bool mr_compile_program(const mr_program_setting *setting, const mr_material *material,
                        int vertex_kind, mr_program *program);

/* Glows and overlays cast no shadow, and glass is behind itself only to mark its place. */
bool mr_is_in_pass(const mr_program_setting *setting, const mr_material *material);

bool mr_reads_framebuffer_alpha(const mr_material *material);

/* Says what the material asks for that is drawn with a stand-in. */
void mr_warn_of_stand_ins(marrow_context *context, const marrow_model *model,
                          const mr_material *material);

#endif
