#include "formats/cmdl/layout.h"

#include <limits.h>

/* Each table is for the type that OWNER names at that point. */
#define FIELD(label, type, member, ...)                                                            \
    {                                                                                              \
        .name = (label), .kind = MR_FIELD_##type, .offset = offsetof(OWNER, member), __VA_ARGS__   \
    }
#define BOOL(label, member) FIELD(label, BOOL, member, .words = mr_boolean_words)
#define INT(label, member, low, high) FIELD(label, INT, member, .least = (low), .most = (high))
#define ANY_INT(label, member) INT(label, member, INT_MIN, INT_MAX)
#define FLOAT(label, member) FIELD(label, FLOAT, member, .words = NULL)
#define WORD(label, member, list) FIELD(label, WORD, member, .words = mr_##list##_words)
#define STRING(label, member) FIELD(label, STRING, member, .words = NULL)
#define CHILD(label, member, table) FIELD(label, ELEMENT, member, .fields = (table))
#define REFERENCE(label, member, collection, when)                                                 \
    FIELD(label, REFERENCE, member, .text = (collection), .is_written = (when))
#define LIST(label, item, member, table, counted_at)                                               \
    FIELD(label, LIST, member, .text = (item), .fields = (table),                                  \
          .most = MR_COUNT(((OWNER *)NULL)->member), .stride = sizeof(((OWNER *)NULL)->member[0]), \
          .count_offset = (counted_at))
/* A child whose fields are members of the same struct. */
#define GROUP_IF(when, label, ...)                                                                 \
    {                                                                                              \
        .name = (label), .kind = MR_FIELD_ELEMENT, .is_written = (when),                           \
        .fields = (const mr_field[]){__VA_ARGS__, {0}},                                            \
    }
#define GROUP(label, ...) GROUP_IF(NULL, label, __VA_ARGS__)
#define FIXED(label, value)                                                                        \
    {                                                                                              \
        .name = (label), .kind = MR_FIELD_FIXED, .text = (value)                                   \
    }

_Static_assert(sizeof(mr_test) == sizeof(int), "enumerations are read and written as ints");

#define OWNER vec3s
const mr_field mr_vector_fields[] = {FLOAT("X", x), FLOAT("Y", y), FLOAT("Z", z), {0}};
#undef OWNER

#define OWNER mr_color
static const mr_field color[] = {FLOAT("R", r), FLOAT("G", g), FLOAT("B", b), FLOAT("A", a), {0}};
#undef OWNER

#define OWNER mr_transform
static const mr_field transform[] = {
    CHILD("Scale", scale, mr_vector_fields),
    CHILD("Rotate", rotate, mr_vector_fields),
    CHILD("Translate", translate, mr_vector_fields),
    {0},
};
#undef OWNER

#define OWNER mr_submodel
const mr_field mr_submodel_fields[] = {
    STRING("Name", name),
    BOOL("IsBranchVisible", branch_visible),
    BOOL("IsVisible", visible),
    WORD("CullingMode", view_culling, view_culling),
    BOOL("IsNonuniformScalable", nonuniform_scalable),
    ANY_INT("LayerId", layer_id),
    ANY_INT("NeededBoneCapacity", bone_capacity),
    CHILD("Transform", transform, transform),
    {0},
};

const mr_field mr_skeleton_fields[] = {
    WORD("ScalingRule", scaling_rule, scaling_rule),
    BOOL("IsTranslateAnimationEnabled", animates_translation),
    {0},
};
#undef OWNER

#define OWNER mr_bone
const mr_field mr_bone_fields[] = {
    BOOL("IsSegmentScaleCompensate", compensates_scale),
    BOOL("IsCompressible", compressible),
    BOOL("IsNeededRendering", needed_for_rendering),
    BOOL("HasSkinningMatrix", has_skinning_matrix),
    WORD("BillboardMode", billboard, billboard),
    CHILD("Transform", rest, transform),
    {0},
};
#undef OWNER

#define OWNER mr_mesh
const mr_field mr_mesh_fields[] = {
    BOOL("IsVisible", visible),
    INT("RenderPriority", priority, 0, 255),
    STRING("MeshNodeName", node_name),
    {0},
};
#undef OWNER

#define OWNER mr_mesh_node
const mr_field mr_mesh_node_fields[] = {STRING("Name", name), BOOL("IsVisible", visible), {0}};
#undef OWNER

#define OWNER mr_oriented_box
#define ROW(r)                                                                                     \
    FLOAT("M" #r "0", orientation[r][0]), FLOAT("M" #r "1", orientation[r][1]),                    \
        FLOAT("M" #r "2", orientation[r][2])
const mr_field mr_box_fields[] = {
    CHILD("CenterPosition", center, mr_vector_fields),
    GROUP("OrientationMatrix", ROW(0), ROW(1), ROW(2)),
    CHILD("Size", size, mr_vector_fields),
    {0},
};
#undef OWNER

#define OWNER mr_set
const mr_field mr_set_fields[] = {WORD("SkinningMode", skinning, skinning), {0}};
#undef OWNER

#define OWNER mr_stream
const mr_field mr_stream_fields[] = {WORD("PrimitiveMode", topology, topology), {0}};
#undef OWNER

#define OWNER mr_attribute
const mr_field mr_vertex_stream_fields[] = {
    FLOAT("Scale", scale),
    WORD("QuantizedMode", storage, storage),
    {0},
};
#undef OWNER

#define OWNER mr_coordinator
static const mr_field coordinator[] = {
    INT("SourceCoordinate", uv_set, 0, MR_UV_SETS - 1),
    WORD("MappingMethod", mapping, mapping),
    ANY_INT("ReferenceCamera", camera),
    WORD("MatrixMode", matrix_mode, matrix_mode),
    FLOAT("ScaleS", scale[0]),
    FLOAT("ScaleT", scale[1]),
    FLOAT("Rotate", rotate),
    FLOAT("TranslateS", translate[0]),
    FLOAT("TranslateT", translate[1]),
    {0},
};
#undef OWNER

static bool names_a_texture(const void *mapper)
{
    return ((const mr_mapper *)mapper)->texture.name != NULL;
}

#define OWNER mr_mapper
static const mr_field mapper[] = {
    REFERENCE("TextureReference", texture, "Textures", names_a_texture),
    GROUP("StandardTextureSamplerCtr", WORD("MinFilter", minify, minify),
          WORD("MagFilter", magnify, magnify), WORD("WrapS", wrap[0], wrap),
          WORD("WrapT", wrap[1], wrap), FLOAT("MinLod", min_lod), FLOAT("LodBias", lod_bias),
          CHILD("BorderColor", border, color)),
    {0},
};
#undef OWNER

static bool names_a_table(const void *lookup)
{
    return ((const mr_lookup *)lookup)->set.name != NULL;
}

static bool names_no_table(const void *lookup)
{
    return !names_a_table(lookup);
}

#define OWNER mr_lookup
static const mr_field no_fields[] = {{0}};
static const mr_field lookup[] = {
    BOOL("IsAbs", absolute),
    WORD("Input", input, lookup_input),
    WORD("Scale", scale, lookup_scale),
    {"NullLookupTableCtr", MR_FIELD_ELEMENT, .fields = no_fields, .is_written = names_no_table},
    GROUP_IF(names_a_table, "ReferenceLookupTableCtr", STRING("TableName", table_name),
             REFERENCE("LookupTableSetContentReferenceCtr", set, "LookupTableSetContents", NULL)),
    {0},
};
#undef OWNER

#define OWNER mr_stage
#define THREE(label, member, list)                                                                 \
    WORD(label "0", member[0], list), WORD(label "1", member[1], list),                            \
        WORD(label "2", member[2], list)
static const mr_field stage[] = {
    WORD("CombineRgb", rgb.operation, combine),
    WORD("CombineAlpha", alpha.operation, combine),
    WORD("ScaleRgb", rgb.scale, stage_scale),
    WORD("ScaleAlpha", alpha.scale, stage_scale),
    WORD("Constant", constant, color_slot),
    WORD("BufferInputRgb", rgb.buffer_input, buffer_input),
    WORD("BufferInputAlpha", alpha.buffer_input, buffer_input),
    GROUP("SourceRgb", THREE("Source", rgb.sources, source)),
    GROUP("OperandRgb", THREE("Operand", rgb.operands, color_operand)),
    GROUP("SourceAlpha", THREE("Source", alpha.sources, source)),
    GROUP("OperandAlpha", THREE("Operand", alpha.operands, alpha_operand)),
    {0},
};
#undef OWNER

#define OWNER mr_blend_function
static const mr_field blend_function[] = {
    WORD("BlendFunctionSource", source, factor),
    WORD("BlendFunctionDestination", destination, factor),
    WORD("BlendEquation", equation, equation),
    {0},
};
#undef OWNER

#define OWNER mr_material
#define COLOR(label, slot) CHILD(label, colors[MR_COLOR_##slot], color)
#define LOOKUP(label, slot) CHILD(label, lighting.lookups[MR_LOOKUP_##slot], lookup)

static const mr_field material_color[] = {
    FLOAT("VertexColorScale", vertex_color_scale),
    COLOR("Emission", EMISSION),
    COLOR("Ambient", AMBIENT),
    COLOR("Diffuse", DIFFUSE),
    COLOR("Specular0", SPECULAR0),
    COLOR("Specular1", SPECULAR1),
    COLOR("Constant0", CONSTANT0),
    COLOR("Constant1", CONSTANT1),
    COLOR("Constant2", CONSTANT2),
    COLOR("Constant3", CONSTANT3),
    COLOR("Constant4", CONSTANT4),
    COLOR("Constant5", CONSTANT5),
    {0},
};

static const mr_field fragment_shader[] = {
    WORD("LayerConfig", lighting.layer_config, layer_config),
    CHILD("BufferColor", buffer_color, color),
    GROUP("FragmentBump", WORD("BumpTextureIndex", lighting.bump_unit, unit),
          WORD("BumpMode", lighting.bump, bump),
          BOOL("IsBumpRenormalize", lighting.bump_renormalize)),
    GROUP("FragmentLighting", WORD("FresnelConfig", lighting.fresnel, fresnel),
          BOOL("IsClampHighLight", lighting.clamp_highlight),
          BOOL("IsDistribution0Enabled", lighting.distribution[0]),
          BOOL("IsDistribution1Enabled", lighting.distribution[1]),
          BOOL("IsGeometricFactor0Enabled", lighting.geometric_factor[0]),
          BOOL("IsGeometricFactor1Enabled", lighting.geometric_factor[1]),
          BOOL("IsReflectionEnabled", lighting.reflection)),
    GROUP("FragmentLightingTable", LOOKUP("ReflectanceRSampler", RED),
          LOOKUP("ReflectanceGSampler", GREEN), LOOKUP("ReflectanceBSampler", BLUE),
          LOOKUP("Distribution0Sampler", DISTRIBUTION0),
          LOOKUP("Distribution1Sampler", DISTRIBUTION1), LOOKUP("FresnelSampler", FRESNEL)),
    LIST("TextureCombiners", "TextureCombinerCtr", stages, stage, MR_NONE),
    GROUP("AlphaTest", BOOL("IsTestEnabled", alpha_test.enabled),
          WORD("TestFunction", alpha_test.test, test),
          FLOAT("TestReference", alpha_test.reference)),
    {0},
};

static const mr_field fragment_operation[] = {
    GROUP("DepthOperation", BOOL("IsTestEnabled", depth.enabled),
          WORD("TestFunction", depth.test, test), BOOL("IsMaskEnabled", depth.writes)),
    GROUP("BlendOperation", WORD("Mode", blend.mode, blend_mode),
          WORD("LogicOperation", blend.logic, logic),
          CHILD("RgbParameter", blend.rgb, blend_function),
          CHILD("AlphaParameter", blend.alpha, blend_function),
          CHILD("BlendColor", blend.color, color)),
    GROUP("StencilOperation", BOOL("IsTestEnabled", stencil.enabled),
          WORD("TestFunction", stencil.test, test), INT("TestReference", stencil.reference, 0, 255),
          INT("TestMask", stencil.mask, 0, 255),
          WORD("FailOperation", stencil.on_fail, stencil_action),
          WORD("ZFailOperation", stencil.on_depth_fail, stencil_action),
          WORD("PassOperation", stencil.on_pass, stencil_action)),
    {0},
};

const mr_field mr_material_fields[] = {
    STRING("Name", name),
    BOOL("IsCompressible", compressible),
    ANY_INT("LightSetIndex", light_set),
    ANY_INT("FogIndex", fog_index),
    BOOL("IsFragmentLightEnabled", fragment_lit),
    BOOL("IsVertexLightEnabled", vertex_lit),
    BOOL("IsHemiSphereLightEnabled", hemisphere_lit),
    BOOL("IsHemiSphereOcclusionEnabled", hemisphere_occlusion),
    BOOL("IsFogEnabled", fogged),
    WORD("TextureCoordinateConfig", routing, routing),
    WORD("TranslucencyKind", layer, layer),
    ANY_INT("ShaderProgramDescriptionIndex", shader_program),
    FIXED("ShaderBinaryKind", "Default"),
    REFERENCE("ShaderReference", shader, "Shaders", NULL),
    {"MaterialColor", MR_FIELD_ELEMENT, .fields = material_color},
    GROUP("Rasterization", WORD("CullingMode", culling, culling),
          BOOL("IsPolygonOffsetEnabled", has_polygon_offset),
          FLOAT("PolygonOffsetUnit", polygon_offset)),
    LIST("TextureCoordinators", "TextureCoordinatorCtr", coordinators, coordinator,
         offsetof(mr_material, coordinator_count)),
    LIST("TextureMappers", "PixelBasedTextureMapperCtr", mappers, mapper,
         offsetof(mr_material, mapper_count)),
    {"FragmentShader", MR_FIELD_ELEMENT, .fields = fragment_shader},
    {"FragmentOperation", MR_FIELD_ELEMENT, .fields = fragment_operation},
    {0},
};
#undef OWNER

#define OWNER mr_texture
const mr_field mr_texture_fields[] = {
    STRING("Name", name),
    ANY_INT("Width", width),
    ANY_INT("Height", height),
    ANY_INT("MipmapSize", level_count),
    STRING("Path", source_path),
    FIXED("Encoding", "Base64"),
    WORD("Format", format, texel_format),
    {0},
};
#undef OWNER

#define OWNER mr_table
const mr_field mr_table_fields[] = {
    STRING("Name", name),
    BOOL("IsGeneratedAsAbs", absolute),
    BOOL("IsSizeDoubled", size_doubled),
    BOOL("IsMipMap", mipmapped),
    {0},
};
#undef OWNER

#define OWNER mr_curve
const mr_field mr_curve_fields[] = {
    FIXED("PreRepeatMethod", "None"),
    FIXED("PostRepeatMethod", "None"),
    FLOAT("StartFrame", start),
    FLOAT("EndFrame", end),
    {0},
};
#undef OWNER

#define OWNER mr_key
static const mr_field key_fields[] = {FLOAT("Frame", frame), FLOAT("Value", value), {0}};
static const mr_field hermite_key_fields[] = {
    FLOAT("Frame", frame),
    FLOAT("Value", value),
    FLOAT("InSlope", in_slope),
    FLOAT("OutSlope", out_slope),
    {0},
};
#undef OWNER

const mr_segment_layout mr_segment_layouts[MR_INTERPOLATION_COUNT] = {
    [MR_STEP] = {"StepFloatSegment", "StepFloatKey", key_fields},
    [MR_LINEAR] = {"LinearFloatSegment", "LinearFloatKey", key_fields},
    [MR_HERMITE] = {"HermiteFloatSegment", "HermiteFloatKey", hermite_key_fields},
};

const mr_datum_layout mr_datum_layouts[MR_DATUM_KINDS] = {
    [MR_DATUM_INTEGERS] = {"IntegerArrayMetaDataXml", "IntSet"},
    [MR_DATUM_FLOATS] = {"FloatArrayMetaDataXml", "FloatSet"},
    [MR_DATUM_STRINGS] = {"StringArrayMetaDataXml", "StringSet"},
};
