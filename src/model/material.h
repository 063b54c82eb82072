/* The console's material: the fixed-function state of its GPU. Enumerations are in the order of
 * the GPU's registers. */
#ifndef MR_MODEL_MATERIAL_H
#define MR_MODEL_MATERIAL_H

#include "model/color.h"
#include "model/extras.h"

enum { MR_TEXTURE_UNITS = 3, MR_COMBINER_STAGES = 6, MR_UV_SETS = 3 };

typedef enum {
    MR_COLOR_CONSTANT0,
    MR_COLOR_CONSTANT1,
    MR_COLOR_CONSTANT2,
    MR_COLOR_CONSTANT3,
    MR_COLOR_CONSTANT4,
    MR_COLOR_CONSTANT5,
    MR_COLOR_EMISSION,
    MR_COLOR_AMBIENT,
    MR_COLOR_DIFFUSE,
    MR_COLOR_SPECULAR0,
    MR_COLOR_SPECULAR1,
    MR_COLOR_COUNT
} mr_color_slot;

/* The faces that are removed. */
typedef enum { MR_CULL_FRONT, MR_CULL_BACK, MR_CULL_BOTH, MR_CULL_NONE } mr_culling;

typedef enum {
    MR_TEST_NEVER,
    MR_TEST_ALWAYS,
    MR_TEST_EQUAL,
    MR_TEST_NOT_EQUAL,
    MR_TEST_LESS,
    MR_TEST_LESS_EQUAL,
    MR_TEST_GREATER,
    MR_TEST_GREATER_EQUAL
} mr_test;

/* ---- Texture coordinates and sampling ---- */

typedef enum {
    MR_MAP_UV,
    MR_MAP_CUBE,
    MR_MAP_SPHERE,
    MR_MAP_PROJECTION,
    MR_MAP_SHADOW,
    MR_MAP_SHADOW_CUBE
} mr_mapping;

/* The console lacks the last, which scales, turns and then moves, with V downward. */
typedef enum { MR_MATRIX_MAYA, MR_MATRIX_SOFTIMAGE, MR_MATRIX_MAX, MR_MATRIX_GLTF } mr_matrix_mode;

/* The digits are the coordinators that feed units 0 to 3. */
typedef enum {
    MR_ROUTE_0120,
    MR_ROUTE_0110,
    MR_ROUTE_0111,
    MR_ROUTE_0112,
    MR_ROUTE_0121,
    MR_ROUTE_0122
} mr_routing;

typedef struct {
    int uv_set;
    mr_mapping mapping;
    int camera;
    mr_matrix_mode matrix_mode;
    float scale[2], rotate, translate[2];
} mr_coordinator;

typedef enum {
    MR_FILTER_NEAREST,
    MR_FILTER_LINEAR,
    MR_FILTER_NEAREST_MIP_NEAREST,
    MR_FILTER_NEAREST_MIP_LINEAR,
    MR_FILTER_LINEAR_MIP_NEAREST,
    MR_FILTER_LINEAR_MIP_LINEAR
} mr_filter;

typedef enum { MR_WRAP_EDGE, MR_WRAP_BORDER, MR_WRAP_REPEAT, MR_WRAP_MIRROR } mr_wrap;

/* A name for something that may live in another file, or be missing. */
typedef struct {
    const char *name; /* NULL for no reference */
    const char *file; /* as written; may be NULL */
    mr_location location;
    int index;        /* in the model, once found; otherwise MR_NONE */
    bool is_verbatim; /* the name is all of a text in no known form */
} mr_reference;

typedef struct {
    mr_reference texture;
    mr_filter minify, magnify;
    mr_wrap wrap[2];
    float min_lod, lod_bias;
    mr_color border;
    const char *placeholder; /* the unknown element that holds this unit's place; usually NULL */
} mr_mapper;

/* ---- Fragment lighting ---- */

typedef enum {
    MR_LOOKUP_RED,
    MR_LOOKUP_GREEN,
    MR_LOOKUP_BLUE,
    MR_LOOKUP_DISTRIBUTION0,
    MR_LOOKUP_DISTRIBUTION1,
    MR_LOOKUP_FRESNEL,
    MR_LOOKUP_COUNT
} mr_lookup_slot;

typedef enum {
    MR_COS_NORMAL_HALF,
    MR_COS_VIEW_HALF,
    MR_COS_NORMAL_VIEW,
    MR_COS_LIGHT_NORMAL,
    MR_COS_LIGHT_SPOT,
    MR_COS_PHI
} mr_lookup_input;

typedef enum {
    MR_SCALE_ONE,
    MR_SCALE_TWO,
    MR_SCALE_FOUR,
    MR_SCALE_EIGHT,
    MR_SCALE_QUARTER = 6,
    MR_SCALE_HALF
} mr_scale;

typedef struct {
    bool absolute; /* the table's own flag prevails */
    mr_lookup_input input;
    mr_scale scale;
    mr_reference set;
    const char *table_name;
    int table; /* within the set, once found; otherwise MR_NONE */
} mr_lookup;

typedef enum {
    MR_FRESNEL_NONE,
    MR_FRESNEL_PRIMARY,
    MR_FRESNEL_SECONDARY,
    MR_FRESNEL_BOTH
} mr_fresnel;

typedef enum { MR_BUMP_NONE, MR_BUMP_NORMAL, MR_BUMP_TANGENT } mr_bump;

typedef struct {
    int layer_config; /* 0 to 7: which tables the GPU can read together */
    mr_fresnel fresnel;
    bool clamp_highlight, reflection, distribution[2], geometric_factor[2];
    mr_bump bump;
    int bump_unit;
    bool bump_renormalize;
    mr_lookup lookups[MR_LOOKUP_COUNT];
} mr_fragment_lighting;

/* ---- Combiner ---- */

typedef enum {
    MR_SOURCE_PRIMARY,
    MR_SOURCE_FRAGMENT_PRIMARY,
    MR_SOURCE_FRAGMENT_SECONDARY,
    MR_SOURCE_TEXTURE0,
    MR_SOURCE_TEXTURE1,
    MR_SOURCE_TEXTURE2,
    MR_SOURCE_TEXTURE3,
    MR_SOURCE_BUFFER = 13,
    MR_SOURCE_CONSTANT,
    MR_SOURCE_PREVIOUS
} mr_source;

/* Adding one gives "one minus". In the alpha half, COLOR means ALPHA. */
typedef enum {
    MR_OPERAND_COLOR = 0,
    MR_OPERAND_ONE_MINUS = 1,
    MR_OPERAND_ALPHA = 2,
    MR_OPERAND_RED = 4,
    MR_OPERAND_GREEN = 8,
    MR_OPERAND_BLUE = 12
} mr_operand;

typedef enum {
    MR_COMBINE_REPLACE,
    MR_COMBINE_MODULATE,
    MR_COMBINE_ADD,
    MR_COMBINE_ADD_SIGNED,
    MR_COMBINE_INTERPOLATE,
    MR_COMBINE_SUBTRACT,
    MR_COMBINE_DOT3_RGB,
    MR_COMBINE_DOT3_RGBA,
    MR_COMBINE_MULTIPLY_ADD,
    MR_COMBINE_ADD_MULTIPLY
} mr_combine;

typedef struct {
    mr_combine operation;
    mr_source sources[3];
    mr_operand operands[3];
    mr_scale scale;
    mr_source buffer_input; /* MR_SOURCE_BUFFER or MR_SOURCE_PREVIOUS */
} mr_stage_half;

typedef struct {
    mr_stage_half rgb, alpha;
    mr_color_slot constant;
} mr_stage;

/* ---- Output ---- */

typedef enum { MR_BLEND_NONE, MR_BLEND_COMMON, MR_BLEND_SEPARATE, MR_BLEND_LOGIC } mr_blend_mode;

typedef enum {
    MR_FACTOR_ZERO,
    MR_FACTOR_ONE,
    MR_FACTOR_SOURCE_COLOR,
    MR_FACTOR_ONE_MINUS_SOURCE_COLOR,
    MR_FACTOR_DESTINATION_COLOR,
    MR_FACTOR_ONE_MINUS_DESTINATION_COLOR,
    MR_FACTOR_SOURCE_ALPHA,
    MR_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    MR_FACTOR_DESTINATION_ALPHA,
    MR_FACTOR_ONE_MINUS_DESTINATION_ALPHA,
    MR_FACTOR_CONSTANT_COLOR,
    MR_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    MR_FACTOR_CONSTANT_ALPHA,
    MR_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    MR_FACTOR_SOURCE_ALPHA_SATURATE
} mr_factor;

typedef enum {
    MR_EQUATION_ADD,
    MR_EQUATION_SUBTRACT,
    MR_EQUATION_REVERSE_SUBTRACT,
    MR_EQUATION_MIN,
    MR_EQUATION_MAX
} mr_equation;

typedef enum {
    MR_LOGIC_CLEAR,
    MR_LOGIC_AND,
    MR_LOGIC_AND_REVERSE,
    MR_LOGIC_COPY,
    MR_LOGIC_SET,
    MR_LOGIC_COPY_INVERTED,
    MR_LOGIC_NO_OP,
    MR_LOGIC_INVERT,
    MR_LOGIC_NAND,
    MR_LOGIC_OR,
    MR_LOGIC_NOR,
    MR_LOGIC_XOR,
    MR_LOGIC_EQUIVALENT,
    MR_LOGIC_AND_INVERTED,
    MR_LOGIC_OR_REVERSE,
    MR_LOGIC_OR_INVERTED
} mr_logic;

typedef struct {
    mr_factor source, destination;
    mr_equation equation;
} mr_blend_function;

typedef struct {
    mr_blend_mode mode;
    mr_logic logic;
    mr_blend_function rgb, alpha;
    mr_color color;
} mr_blend;

typedef enum {
    MR_STENCIL_KEEP,
    MR_STENCIL_ZERO,
    MR_STENCIL_REPLACE,
    MR_STENCIL_INCREMENT,
    MR_STENCIL_DECREMENT,
    MR_STENCIL_INVERT,
    MR_STENCIL_INCREMENT_WRAP,
    MR_STENCIL_DECREMENT_WRAP
} mr_stencil_action;

typedef struct {
    bool enabled;
    mr_test test;
    int reference, mask;
    mr_stencil_action on_fail, on_depth_fail, on_pass;
} mr_stencil;

typedef struct {
    bool enabled;
    mr_test test;
    float reference; /* 0 to 1 */
} mr_alpha_test;

typedef struct {
    bool enabled, writes;
    mr_test test;
} mr_depth_test;

typedef struct {
    const char *name;
    bool compressible;
    int light_set, fog_index;
    bool fragment_lit, vertex_lit, hemisphere_lit, hemisphere_occlusion, fogged;
    int layer; /* 0 to 3: draw order, and nothing else */
    /* Of a copy that was made for another layer: the material whose clips change it too. */
    const char *original;
    mr_reference shader;
    int shader_program;

    mr_color colors[MR_COLOR_COUNT];
    float vertex_color_scale;

    mr_culling culling;
    bool has_polygon_offset;
    float polygon_offset; /* in steps of a 24-bit depth; negative is nearer */

    float line_width;   /* of lines and points, in pixels; 0 for the usual */
    bool shows_normals; /* in place of the light that its fragments get */

    mr_routing routing;
    mr_coordinator coordinators[MR_TEXTURE_UNITS];
    int coordinator_count;
    mr_mapper mappers[MR_TEXTURE_UNITS];
    int mapper_count;

    mr_fragment_lighting lighting;
    mr_color buffer_color;
    mr_stage stages[MR_COMBINER_STAGES];

    mr_alpha_test alpha_test;
    mr_depth_test depth;
    mr_blend blend;
    mr_stencil stencil;
    const struct mr_pbr *pbr; /* what it was made from, if anything */
    mr_extras extras;
} mr_material;

/* Opaque, unlit and untextured; stage 0 gives the primary colour and the rest pass it on. */
mr_material mr_default_material(const char *name);

/* Has a default material blend by its alpha, after what is opaque, and hide nothing. */
void mr_blend_over(mr_material *material);

/* One half of a stage, reading the sources as they are. */
mr_stage_half mr_combining(mr_combine operation, mr_source a, mr_source b, mr_source c);

/* How many of its three sources an operation reads. */
int mr_combine_arity(mr_combine operation);

bool mr_stage_reads(const mr_stage *stage, mr_source source);
/* Whether any stage reads that source. */
bool mr_material_reads(const mr_material *material, mr_source source);

/* In pixels, of primitives with that many corners: 2 for lines, 1 for points. */
static inline float mr_line_width(const mr_material *material, int corners)
{
    return material->line_width > 0 ? material->line_width : corners == 1 ? 3 : 1.5F;
}

static inline bool mr_has_border(const mr_mapper *mapper)
{
    return mapper->wrap[0] == MR_WRAP_BORDER || mapper->wrap[1] == MR_WRAP_BORDER;
}

static inline bool mr_blends_by(const mr_blend *blend, mr_factor source, mr_factor destination)
{
    return (blend->mode == MR_BLEND_COMMON || blend->mode == MR_BLEND_SEPARATE) &&
           blend->rgb.source == source && blend->rgb.destination == destination &&
           blend->rgb.equation == MR_EQUATION_ADD;
}

/* Whether its colours are laid over what is behind them, by their alpha. */
static inline bool mr_blends_by_alpha(const mr_blend *blend)
{
    return mr_blends_by(blend, MR_FACTOR_SOURCE_ALPHA, MR_FACTOR_ONE_MINUS_SOURCE_ALPHA);
}

/* The index of the coordinator that feeds a texture unit. */
int mr_coordinator_of_unit(const mr_material *material, int unit);

/* Rows of (u', v') = matrix * (u, v, 1). */
void mr_texture_matrix(const mr_coordinator *coordinator, float matrix[2][3]);

/* The reverse. False if no coordinator gives that matrix, as when it shears. */
bool mr_coordinator_from_matrix(float matrix[2][3], mr_coordinator *coordinator);
/* The same for MR_MATRIX_GLTF. It changes nothing if it fails. */
bool mr_gltf_coordinator_from_matrix(float matrix[2][3], mr_coordinator *coordinator);

/* Whether the material turns the table on and its layer configuration includes it. */
bool mr_lookup_is_active(const mr_fragment_lighting *lighting, mr_lookup_slot slot);

#endif
