/* The peer at its best: vertex buffers, skinning in the vertex shader, a framebuffer object, and
 * nothing in the shaders that the scene does not need. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <GL/osmesa.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "image/texels.h"
#include "pose/camera.h"
#include "pose/skin.h"

enum { MOST_BONES = 32 };

static const char vertex_source[] =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 4) in vec2 uv;\n"
    "layout(location = 7) in vec4 entries;\n"
    "layout(location = 8) in vec4 weights;\n"
    "uniform mat3x4 bones[32];\n"
    "uniform vec4 lens;\n"
    "out vec3 view_normal;\n"
    "out vec2 texture_uv;\n"
    "void main() {\n"
    "    ivec4 e = ivec4(entries);\n"
    "    mat3x4 skin = bones[e.x] * weights.x + bones[e.y] * weights.y +\n"
    "                  bones[e.z] * weights.z + bones[e.w] * weights.w;\n"
    "    vec3 view = vec4(position, 1) * skin;\n"
    "    view_normal = vec4(normal, 0) * skin;\n"
    "    texture_uv = uv;\n"
    "    gl_Position = vec4(view.xy * lens.xy, view.z * lens.z + lens.w, -view.z);\n"
    "}\n";

static const char fragment_source[] =
    "#version 330 core\n"
    "uniform sampler2D picture;\n"
    "uniform vec3 toward_light;\n"
    "in vec3 view_normal;\n"
    "in vec2 texture_uv;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    float light = 0.2 + 0.8 * max(dot(normalize(view_normal), toward_light), 0.0);\n"
    "    color = vec4(texture(picture, texture_uv).rgb * light, 1);\n"
    "}\n";

struct peer {
    OSMesaContext context;
    uint32_t window;
    GLuint program, drawn, resolved;
    GLint bones_location;
    int width, height;
    mat4s view_from_world;
    mr_placed_bone placed[MOST_BONES];
};

static void attach_shader(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void attach_buffer(const peer *gl, GLenum attachment, GLenum format, int samples)
{
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, gl->width,
                                     gl->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static GLuint make_framebuffer(const peer *gl, int samples, bool has_depth)
{
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_buffer(gl, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    if (has_depth)
        attach_buffer(gl, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        give_up("OpenGL refused the framebuffer");
    return framebuffer;
}

static void upload(GLenum target, const void *data, size_t size)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

static void upload_shape(const mr_shape *shape)
{
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    for (GLuint usage = 0; usage < MR_USER0; usage++) {
        const mr_attribute *attribute = &shape->vertices->attributes[usage];
        if (!attribute->numbers)
            continue;
        upload(GL_ARRAY_BUFFER, attribute->numbers,
               sizeof(float) * (size_t)attribute->components * (size_t)shape->vertices->count);
        glVertexAttribPointer(usage, attribute->components, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(usage);
    }
    const mr_stream *stream = shape->sets[0].streams;
    upload(GL_ELEMENT_ARRAY_BUFFER, stream->indices,
           sizeof(uint32_t) * (size_t)stream->index_count);
}

static void upload_texture(const mr_texture *texture)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    for (int level = 0; level < texture->level_count; level++) {
        ptrdiff_t width = texture->width >> level, height = texture->height >> level;
        uint32_t *pixels = need(malloc(sizeof *pixels * (size_t)(width * height)));
        mr_decode_level(texture, 0, level, pixels + (height - 1) * width, -width);
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, (GLsizei)width, (GLsizei)height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, pixels);
        free(pixels);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, texture->level_count - 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

/* Drawn upside down, so that its rows, fill rule and sample pattern lie as ours do. */
static void set_camera_and_light(peer *gl, const scene *shown)
{
    mr_viewer viewer;
    mr_orient_viewer(shown->view, &viewer);
    gl->view_from_world = mr_view_from_world(&viewer);
    const float near = 1, far = 10;
    float focal = 1 / tanf((float)(shown->view->field_of_view * MR_RADIANS_PER_DEGREE / 2));
    glUniform4f(glGetUniformLocation(gl->program, "lens"),
                focal * (float)gl->height / (float)gl->width, -focal, (far + near) / (near - far),
                2 * far * near / (near - far));
    glFrontFace(GL_CW);
    vec3s shining = mr_transform_direction(
        &gl->view_from_world, shown->model->light_sets[0].fragment_lights[0].direction);
    glUniform3fv(glGetUniformLocation(gl->program, "toward_light"), 1,
                 glms_vec3_normalize(glms_vec3_negate(shining)).raw);
}

static void open_context(peer *gl, int threads)
{
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    setenv("LP_NUM_THREADS", count, 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    const int attributes[] = {OSMESA_PROFILE,
                              OSMESA_CORE_PROFILE,
                              OSMESA_CONTEXT_MAJOR_VERSION,
                              3,
                              OSMESA_CONTEXT_MINOR_VERSION,
                              3,
                              0};
    gl->context = OSMesaCreateContextAttribs(attributes, NULL);
    if (!gl->context || !OSMesaMakeCurrent(gl->context, &gl->window, GL_UNSIGNED_BYTE, 1, 1) ||
        !strstr(peer_name(), "llvmpipe"))
        give_up("OSMesa gave no llvmpipe context");
}

peer *peer_new(const scene *shown, int threads)
{
    peer *gl = need(calloc(1, sizeof *gl));
    gl->width = shown->view->width;
    gl->height = shown->view->height;
    open_context(gl, threads);
    gl->drawn = make_framebuffer(gl, shown->view->samples, true);
    gl->resolved = shown->view->samples > 1 ? make_framebuffer(gl, 1, false) : gl->drawn;

    gl->program = glCreateProgram();
    attach_shader(gl->program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(gl->program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(gl->program);
    glUseProgram(gl->program);
    gl->bones_location = glGetUniformLocation(gl->program, "bones");
    upload_shape(&shown->model->shapes[0]);
    upload_texture(&shown->model->textures[0]);
    set_camera_and_light(gl, shown);
    glViewport(0, 0, gl->width, gl->height);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glDisable(GL_DITHER);
    if (glGetError() != GL_NO_ERROR)
        give_up("OpenGL refused the scene");
    return gl;
}

void peer_free(peer *gl)
{
    OSMesaDestroyContext(gl->context);
    free(gl);
}

const char *peer_name(void)
{
    static char name[200];
    snprintf(name, sizeof name, "%s, OpenGL %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    return name;
}

void peer_draw(peer *gl, const scene *shown)
{
    const mr_shape *shape = &shown->model->shapes[0];
    const mr_set *set = shape->sets;
    float rows[MOST_BONES][12];
    mr_place_bones(shown->pose, NULL, gl->placed);
    for (int entry = 0; entry < set->bone_count; entry++) {
        mat4s matrix = glms_mat4_transpose(glms_mat4_mul(
            gl->view_from_world, mr_world_from_vertex(shown->pose, gl->placed, shape, set, entry)));
        memcpy(rows[entry], matrix.raw, sizeof rows[entry]);
    }
    glUniformMatrix3x4fv(gl->bones_location, set->bone_count, GL_FALSE, rows[0]);

    glBindFramebuffer(GL_FRAMEBUFFER, gl->drawn);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, set->streams->index_count, GL_UNSIGNED_INT, NULL);
    if (gl->resolved != gl->drawn) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl->resolved);
        glBlitFramebuffer(0, 0, gl->width, gl->height, 0, 0, gl->width, gl->height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glFinish();
}

void peer_read(peer *gl, marrow_image *picture)
{
    glBindFramebuffer(GL_FRAMEBUFFER, gl->resolved);
    glReadPixels(0, 0, gl->width, gl->height, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
}
