#include "model/words.h"

#include <assert.h>

#include "base/text.h"
#include "model/model.h"

static const char *skip_padding(const char *text)
{
    while (*text == '_' || mr_is_space(*text))
        text++;
    return text;
}

const mr_word *mr_find_word(const mr_word *words, const char *text)
{
    for (; words->spelling; words++) {
        const char *a = words->spelling, *b = skip_padding(text);
        while (*a && mr_lower(*a) == mr_lower(*b)) {
            a = skip_padding(a + 1);
            b = skip_padding(b + 1);
        }
        if (!*a && !*b)
            return words;
    }
    return NULL;
}

const char *mr_spell(const mr_word *words, int value)
{
    while (words->spelling && words->value != value)
        words++;
    assert(words->spelling);
    return words->spelling;
}

const mr_word mr_boolean_words[] = {
    {"false", 0}, {"true", 1}, {"0", 0}, {"1", 1}, {0},
};

const mr_word mr_view_culling_words[] = {
    {"Dynamic", 0},
    {"Always", 1},
    {"Never", 2},
    {0},
};

const mr_word mr_scaling_rule_words[] = {
    {"Standard", MR_SCALING_STANDARD},
    {"Maya", MR_SCALING_MAYA},
    {"Softimage", MR_SCALING_SOFTIMAGE},
    {0},
};

const mr_word mr_billboard_words[] = {
    {"Off", MR_BILLBOARD_OFF},
    {"World", MR_BILLBOARD_WORLD},
    {"WorldViewpoint", MR_BILLBOARD_WORLD_VIEWPOINT},
    {"Screen", MR_BILLBOARD_SCREEN},
    {"ScreenViewpoint", MR_BILLBOARD_SCREEN_VIEWPOINT},
    {"YAxial", MR_BILLBOARD_Y_AXIAL},
    {"YAxialViewpoint", MR_BILLBOARD_Y_AXIAL_VIEWPOINT},
    {"YAxis", MR_BILLBOARD_Y_AXIAL},
    {"YAxisViewpoint", MR_BILLBOARD_Y_AXIAL_VIEWPOINT},
    {0},
};

const mr_word mr_skinning_words[] = {
    {"None", MR_SKIN_NONE},
    {"RigidSkinning", MR_SKIN_RIGID},
    {"SmoothSkinning", MR_SKIN_SMOOTH},
    {0},
};

const mr_word mr_topology_words[] = {
    {"Triangles", MR_TRIANGLES},
    {"TriangleStrip", MR_TRIANGLE_STRIP},
    {"TriangleFan", MR_TRIANGLE_FAN},
    {0},
};

const mr_word mr_usage_words[] = {
    {"Position", MR_POSITION},
    {"Normal", MR_NORMAL},
    {"Tangent", MR_TANGENT},
    {"Color", MR_VERTEX_COLOR},
    {"TextureCoordinate0", MR_UV0},
    {"TextureCoordinate1", MR_UV1},
    {"TextureCoordinate2", MR_UV2},
    {"BoneIndex", MR_BONE_INDEX},
    {"BoneWeight", MR_BONE_WEIGHT},
    {"UserAttribute0", MR_USER0},
    {"UserAttribute1", MR_USER0 + 1},
    {"UserAttribute2", MR_USER0 + 2},
    {"UserAttribute3", MR_USER0 + 3},
    {"UserAttribute4", MR_USER0 + 4},
    {"UserAttribute5", MR_USER0 + 5},
    {"UserAttribute6", MR_USER0 + 6},
    {"UserAttribute7", MR_USER0 + 7},
    {"UserAttribute8", MR_USER0 + 8},
    {"UserAttribute9", MR_USER0 + 9},
    {"UserAttribute10", MR_USER0 + 10},
    {"UserAttribute11", MR_USER0 + 11},
    {0},
};

const mr_word mr_storage_words[] = {
    {"Float", MR_STORE_FLOAT},
    {"Short", MR_STORE_SHORT},
    {"Byte", MR_STORE_BYTE},
    {"Ubyte", MR_STORE_UBYTE},
    {0},
};

const mr_word mr_texel_format_words[] = {
    {"Rgba8888", MR_RGBA8},
    {"Rgb888", MR_RGB8},
    {"Rgba5551", MR_RGBA5551},
    {"Rgb565", MR_RGB565},
    {"Rgba4444", MR_RGBA4},
    {"La88", MR_LA8},
    {"Hl8", MR_HILO8},
    {"L8", MR_L8},
    {"A8", MR_A8},
    {"La44", MR_LA4},
    {"L4", MR_L4},
    {"A4", MR_A4},
    {"Etc1", MR_ETC1},
    {"Etc1_a4", MR_ETC1A4},
    {"Rgba8", MR_RGBA8},
    {"Rgb8", MR_RGB8},
    {"Rgb5_a1", MR_RGBA5551},
    {"Rgba4", MR_RGBA4},
    {"La8", MR_LA8},
    {"Hilo8", MR_HILO8},
    {"Hilo88", MR_HILO8},
    {"La4", MR_LA4},
    {0},
};

const mr_word mr_layer_words[] = {
    {"Layer0", 0}, {"Layer1", 1}, {"Layer2", 2}, {"Layer3", 3}, {0},
};

const mr_word mr_routing_words[] = {
    {"Config0120", MR_ROUTE_0120},
    {"Config0110", MR_ROUTE_0110},
    {"Config0111", MR_ROUTE_0111},
    {"Config0112", MR_ROUTE_0112},
    {"Config0121", MR_ROUTE_0121},
    {"Config0122", MR_ROUTE_0122},
    {0},
};

const mr_word mr_culling_words[] = {
    {"FrontFace", MR_CULL_FRONT},
    {"BackFace", MR_CULL_BACK},
    {"Always", MR_CULL_BOTH},
    {"Never", MR_CULL_NONE},
    {0},
};

/* Every File Explorer leaves the word empty for shadow mapping. */
const mr_word mr_mapping_words[] = {
    {"UvCoordinateMap", MR_MAP_UV},
    {"CameraCubeEnvMap", MR_MAP_CUBE},
    {"CameraSphereEnvMap", MR_MAP_SPHERE},
    {"ProjectionMap", MR_MAP_PROJECTION},
    {"Shadow", MR_MAP_SHADOW},
    {"ShadowBox", MR_MAP_SHADOW_CUBE},
    {"", MR_MAP_SHADOW},
    {0},
};

const mr_word mr_matrix_mode_words[] = {
    {"DccMaya", MR_MATRIX_MAYA},
    {"DccSoftimage", MR_MATRIX_SOFTIMAGE},
    {"Dcc3dsMax", MR_MATRIX_MAX},
    {0},
};

const mr_word mr_minify_words[] = {
    {"Nearest", MR_FILTER_NEAREST},
    {"Linear", MR_FILTER_LINEAR},
    {"NearestMipmapNearest", MR_FILTER_NEAREST_MIP_NEAREST},
    {"NearestMipmapLinear", MR_FILTER_NEAREST_MIP_LINEAR},
    {"LinearMipmapNearest", MR_FILTER_LINEAR_MIP_NEAREST},
    {"LinearMipmapLinear", MR_FILTER_LINEAR_MIP_LINEAR},
    {0},
};

const mr_word mr_magnify_words[] = {
    {"Nearest", MR_FILTER_NEAREST},
    {"Linear", MR_FILTER_LINEAR},
    {0},
};

const mr_word mr_wrap_words[] = {
    {"Repeat", MR_WRAP_REPEAT},    {"MirroredRepeat", MR_WRAP_MIRROR},
    {"ClampToEdge", MR_WRAP_EDGE}, {"ClampToBorder", MR_WRAP_BORDER},
    {"Mirror", MR_WRAP_MIRROR},    {0},
};

const mr_word mr_layer_config_words[] = {
    {"ConfigurationType0", 0}, {"ConfigurationType1", 1}, {"ConfigurationType2", 2},
    {"ConfigurationType3", 3}, {"ConfigurationType4", 4}, {"ConfigurationType5", 5},
    {"ConfigurationType6", 6}, {"ConfigurationType7", 7}, {0},
};

const mr_word mr_unit_words[] = {
    {"Texture0", 0}, {"Texture1", 1}, {"Texture2", 2}, {"Texture3", 3}, {0},
};

const mr_word mr_bump_words[] = {
    {"NotUsed", MR_BUMP_NONE},
    {"AsBump", MR_BUMP_NORMAL},
    {"AsTangent", MR_BUMP_TANGENT},
    {0},
};

const mr_word mr_fresnel_words[] = {
    {"No", MR_FRESNEL_NONE},
    {"Pri", MR_FRESNEL_PRIMARY},
    {"Sec", MR_FRESNEL_SECONDARY},
    {"PriSec", MR_FRESNEL_BOTH},
    {0},
};

const mr_word mr_lookup_input_words[] = {
    {"CosNormalHalf", MR_COS_NORMAL_HALF},
    {"CosViewHalf", MR_COS_VIEW_HALF},
    {"CosNormalView", MR_COS_NORMAL_VIEW},
    {"CosLightNormal", MR_COS_LIGHT_NORMAL},
    {"CosLightSpot", MR_COS_LIGHT_SPOT},
    {"CosPhi", MR_COS_PHI},
    {0},
};

const mr_word mr_lookup_scale_words[] = {
    {"One", MR_SCALE_ONE},
    {"Two", MR_SCALE_TWO},
    {"Four", MR_SCALE_FOUR},
    {"Eight", MR_SCALE_EIGHT},
    {"Quarter", MR_SCALE_QUARTER},
    {"Half", MR_SCALE_HALF},
    {0},
};

const mr_word mr_stage_scale_words[] = {
    {"One", MR_SCALE_ONE},
    {"Two", MR_SCALE_TWO},
    {"Four", MR_SCALE_FOUR},
    {0},
};

const mr_word mr_combine_words[] = {
    {"Replace", MR_COMBINE_REPLACE},
    {"Modulate", MR_COMBINE_MODULATE},
    {"Add", MR_COMBINE_ADD},
    {"AddSigned", MR_COMBINE_ADD_SIGNED},
    {"Interpolate", MR_COMBINE_INTERPOLATE},
    {"Subtract", MR_COMBINE_SUBTRACT},
    {"DotProduct3Rgb", MR_COMBINE_DOT3_RGB},
    {"DotProduct3Rgba", MR_COMBINE_DOT3_RGBA},
    {"MultAdd", MR_COMBINE_MULTIPLY_ADD},
    {"AddMult", MR_COMBINE_ADD_MULTIPLY},
    {0},
};

const mr_word mr_color_slot_words[] = {
    {"Constant0", MR_COLOR_CONSTANT0}, {"Constant1", MR_COLOR_CONSTANT1},
    {"Constant2", MR_COLOR_CONSTANT2}, {"Constant3", MR_COLOR_CONSTANT3},
    {"Constant4", MR_COLOR_CONSTANT4}, {"Constant5", MR_COLOR_CONSTANT5},
    {"Emission", MR_COLOR_EMISSION},   {"Ambient", MR_COLOR_AMBIENT},
    {"Diffuse", MR_COLOR_DIFFUSE},     {"Specular0", MR_COLOR_SPECULAR0},
    {"Specular1", MR_COLOR_SPECULAR1}, {0},
};

const mr_word mr_buffer_input_words[] = {
    {"PreviousBuffer", MR_SOURCE_BUFFER},
    {"Previous", MR_SOURCE_PREVIOUS},
    {0},
};

const mr_word mr_source_words[] = {
    {"PrimaryColor", MR_SOURCE_PRIMARY},
    {"FragmentPrimaryColor", MR_SOURCE_FRAGMENT_PRIMARY},
    {"FragmentSecondaryColor", MR_SOURCE_FRAGMENT_SECONDARY},
    {"Texture0", MR_SOURCE_TEXTURE0},
    {"Texture1", MR_SOURCE_TEXTURE1},
    {"Texture2", MR_SOURCE_TEXTURE2},
    {"Texture3", MR_SOURCE_TEXTURE3},
    {"Constant", MR_SOURCE_CONSTANT},
    {"Previous", MR_SOURCE_PREVIOUS},
    {"PreviousBuffer", MR_SOURCE_BUFFER},
    {0},
};

const mr_word mr_color_operand_words[] = {
    {"Color", MR_OPERAND_COLOR},
    {"OneMinusColor", MR_OPERAND_COLOR + 1},
    {"Alpha", MR_OPERAND_ALPHA},
    {"OneMinusAlpha", MR_OPERAND_ALPHA + 1},
    {"Red", MR_OPERAND_RED},
    {"OneMinusRed", MR_OPERAND_RED + 1},
    {"Green", MR_OPERAND_GREEN},
    {"OneMinusGreen", MR_OPERAND_GREEN + 1},
    {"Blue", MR_OPERAND_BLUE},
    {"OneMinusBlue", MR_OPERAND_BLUE + 1},
    {0},
};

const mr_word mr_alpha_operand_words[] = {
    {"Alpha", MR_OPERAND_COLOR},
    {"OneMinusAlpha", MR_OPERAND_COLOR + 1},
    {"Red", MR_OPERAND_RED},
    {"OneMinusRed", MR_OPERAND_RED + 1},
    {"Green", MR_OPERAND_GREEN},
    {"OneMinusGreen", MR_OPERAND_GREEN + 1},
    {"Blue", MR_OPERAND_BLUE},
    {"OneMinusBlue", MR_OPERAND_BLUE + 1},
    {0},
};

const mr_word mr_test_words[] = {
    {"Never", MR_TEST_NEVER},
    {"Always", MR_TEST_ALWAYS},
    {"Equal", MR_TEST_EQUAL},
    {"NotEqual", MR_TEST_NOT_EQUAL},
    {"Less", MR_TEST_LESS},
    {"Lequal", MR_TEST_LESS_EQUAL},
    {"Greater", MR_TEST_GREATER},
    {"Gequal", MR_TEST_GREATER_EQUAL},
    {0},
};

const mr_word mr_blend_mode_words[] = {
    {"NotUsed", MR_BLEND_NONE},
    {"Blend", MR_BLEND_COMMON},
    {"SeparateBlend", MR_BLEND_SEPARATE},
    {"Logic", MR_BLEND_LOGIC},
    {0},
};

const mr_word mr_logic_words[] = {
    {"Clear", MR_LOGIC_CLEAR},
    {"And", MR_LOGIC_AND},
    {"AndReverse", MR_LOGIC_AND_REVERSE},
    {"Copy", MR_LOGIC_COPY},
    {"Set", MR_LOGIC_SET},
    {"CopyInverted", MR_LOGIC_COPY_INVERTED},
    {"NoOp", MR_LOGIC_NO_OP},
    {"Invert", MR_LOGIC_INVERT},
    {"Nand", MR_LOGIC_NAND},
    {"Or", MR_LOGIC_OR},
    {"Nor", MR_LOGIC_NOR},
    {"Xor", MR_LOGIC_XOR},
    {"Equiv", MR_LOGIC_EQUIVALENT},
    {"AndInverted", MR_LOGIC_AND_INVERTED},
    {"OrReverse", MR_LOGIC_OR_REVERSE},
    {"OrInverted", MR_LOGIC_OR_INVERTED},
    {0},
};

const mr_word mr_factor_words[] = {
    {"Zero", MR_FACTOR_ZERO},
    {"One", MR_FACTOR_ONE},
    {"SourceColor", MR_FACTOR_SOURCE_COLOR},
    {"OneMinusSourceColor", MR_FACTOR_ONE_MINUS_SOURCE_COLOR},
    {"DestinationColor", MR_FACTOR_DESTINATION_COLOR},
    {"OneMinusDestinationColor", MR_FACTOR_ONE_MINUS_DESTINATION_COLOR},
    {"SourceAlpha", MR_FACTOR_SOURCE_ALPHA},
    {"OneMinusSourceAlpha", MR_FACTOR_ONE_MINUS_SOURCE_ALPHA},
    {"DestinationAlpha", MR_FACTOR_DESTINATION_ALPHA},
    {"OneMinusDestinationAlpha", MR_FACTOR_ONE_MINUS_DESTINATION_ALPHA},
    {"ConstantColor", MR_FACTOR_CONSTANT_COLOR},
    {"OneMinusConstantColor", MR_FACTOR_ONE_MINUS_CONSTANT_COLOR},
    {"ConstantAlpha", MR_FACTOR_CONSTANT_ALPHA},
    {"OneMinusConstantAlpha", MR_FACTOR_ONE_MINUS_CONSTANT_ALPHA},
    {"SourceAlphaSaturate", MR_FACTOR_SOURCE_ALPHA_SATURATE},
    {0},
};

const mr_word mr_equation_words[] = {
    {"FuncAdd", MR_EQUATION_ADD},
    {"FuncSubtract", MR_EQUATION_SUBTRACT},
    {"FuncReverseSubtract", MR_EQUATION_REVERSE_SUBTRACT},
    {"Min", MR_EQUATION_MIN},
    {"Max", MR_EQUATION_MAX},
    {0},
};

const mr_word mr_stencil_action_words[] = {
    {"Keep", MR_STENCIL_KEEP},
    {"Zero", MR_STENCIL_ZERO},
    {"Replace", MR_STENCIL_REPLACE},
    {"Increment", MR_STENCIL_INCREMENT},
    {"Decrement", MR_STENCIL_DECREMENT},
    {"Invert", MR_STENCIL_INVERT},
    {"IncrementWrap", MR_STENCIL_INCREMENT_WRAP},
    {"DecrementWrap", MR_STENCIL_DECREMENT_WRAP},
    {0},
};
