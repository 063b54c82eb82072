/* The peer's shaders, cut down for each material. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include "bench.h"

static const char vertex_source[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 4) in vec2 uv;\n"
    "layout(location = 7) in vec4 entries;\n"
    "layout(location = 8) in vec4 weights;\n"
    "uniform mat3x4 bones[MATRICES];\n"
    "uniform vec4 lens;\n"
    "out vec3 view_normal;\n"
    "out vec3 view_position;\n"
    "out vec2 texture_uv;\n"
    "void main() {\n"
    "    ivec4 e = ivec4(entries);\n"
    "    mat3x4 skin = bones[SKINNING == 0 ? 0 : e.x];\n"
    "    if (SKINNING == 2)\n"
    "        skin = skin * weights.x + bones[e.y] * weights.y +\n"
    "               bones[e.z] * weights.z + bones[e.w] * weights.w;\n"
    "    vec3 view = vec4(position, 1) * skin;\n"
    "    view_normal = vec4(normal, 0) * skin;\n"
    "    view_position = view;\n"
    "    texture_uv = uv;\n"
    "    gl_Position = vec4(view.xy * lens.xy, view.z * lens.z + lens.w, -view.z);\n"
    "}\n";

static const char fragment_source[] =
    "uniform sampler2D picture;\n"
    "uniform vec3 toward_light;\n"
    "uniform float cutoff;\n"
    "in vec3 view_normal;\n"
    "in vec2 texture_uv;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    vec4 c = BASE;\n"
    "#if TEXTURED\n"
    "    c *= texture(picture, texture_uv);\n"
    "#endif\n"
    "#if ALPHA_MODE == 1\n"
    "    if (c.a < cutoff) discard;\n"
    "#endif\n"
    "#if LIT\n"
    "    c.rgb *= 0.2 + 0.8 * max(dot(normalize(view_normal), toward_light), 0.0);\n"
    "#endif\n"
    "    color = vec4(c.rgb, ALPHA_MODE == 2 ? c.a : 1);\n"
    "}\n";

static void attach_shader(GLuint program, GLenum kind, const char *settings, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 2, (const char *[]){settings, source}, NULL);
    glCompileShader(shader);
    char log[1024] = "";
    GLint is_compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!is_compiled)
        give_up(log);
    glAttachShader(program, shader);
}

static GLuint link_program(const char *settings, const char *vertex, const char *fragment)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, settings, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, settings, fragment);
    glLinkProgram(program);
    return program;
}

unsigned make_program(const mr_pbr *pbr, bool is_physical, skinning_kind skinning, int matrices)
{
    float base[4] = {pbr->base.r, pbr->base.g, pbr->base.b, pbr->base.a};
    if (is_physical)
        mr_get_pbr_value(pbr, MR_PBR_BASE, base);
    const char *settings =
        text_of("#version 330 core\n#define SKINNING %d\n#define MATRICES %d\n#define TEXTURED %d\n"
                "#define LIT %d\n#define ALPHA_MODE %d\n#define BASE vec4(%f, %f, %f, %f)\n",
                skinning, matrices, pbr->maps[MR_BASE_MAP].present, !pbr->unlit, pbr->alpha_mode,
                base[0], base[1], base[2], base[3]);
    return link_program(settings, vertex_source,
                        is_physical ? physical_shader(pbr) : fragment_source);
}

unsigned make_console_program(const marrow_model *model, const mr_material *material,
                              bool has_colors, const mr_light_set *lights)
{
    return link_program("#version 330 core\n", console_vertex_shader(material, has_colors),
                        console_fragment_shader(model, material, lights));
}
