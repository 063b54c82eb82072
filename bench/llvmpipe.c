/* The peer at its best: one draw call for each material, from vertex buffers that join its shapes,
 * skinning in the vertex shader, a framebuffer object, and no depth buffer where none is written.
 */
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
#include "render/lighting.h"

enum { MOST_MATRICES = 128, MOST_TEXTURES = MR_TEXTURE_UNITS + MR_LOOKUP_COUNT };

typedef struct {
    const mr_shape *shape;
    int entry;
} matrix_source;

typedef struct {
    const mr_material *material;
    bool is_console, has_colors;
    GLuint program, array, textures[MOST_TEXTURES];
    GLenum texture_targets[MOST_TEXTURES];
    GLint bones_location;
    int index_count, matrix_count, texture_count;
    matrix_source matrices[MOST_MATRICES];
} batch;

struct peer {
    OSMesaContext context;
    uint32_t window;
    GLuint drawn, resolved;
    int width, height;
    mat4s view_from_world;
    mr_placed_bone *placed;
    batch *batches; /* for each material that is used */
    int batch_count;
};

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

/* The console files have no skins, and the other scenes have no tangents or colours. */
typedef struct {
    float position[3], normal[3], uv[2];
    union {
        struct {
            float entries[4], weights[4];
        };
        struct {
            float tangent[4], color[4];
        };
    };
} gl_vertex;

typedef struct {
    gl_vertex *vertices;
    uint32_t *indices;
    int vertex_count;
} joined_shapes;

static void join_shape(mr_arena *arena, batch *draw, joined_shapes *all, const mr_shape *shape)
{
    const mr_set *set = shape->sets;
    if (shape->set_count != 1 ||
        draw->matrix_count + set->bone_count > (draw->is_console ? 1 : MOST_MATRICES))
        give_up("the peer cannot draw this scene");
    draw->has_colors = mr_has_attribute(shape->vertices, MR_VERTEX_COLOR);
    for (mr_triangle_walk walk = {.set = set}; mr_next_triangle(&walk);)
        for (int corner = 0; corner < 3; corner++)
            *(uint32_t *)need(MR_APPEND(arena, all->indices, draw->index_count)) =
                (uint32_t)all->vertex_count + walk.corners[corner];
    for (uint32_t at = 0; at < (uint32_t)shape->vertices->count; at++) {
        gl_vertex *vertex = need(MR_APPEND(arena, all->vertices, all->vertex_count));
        memcpy(vertex->position, mr_vertex_position(shape->vertices, at).raw, sizeof(vec3));
        memcpy(vertex->normal, mr_vertex_value(shape->vertices, MR_NORMAL, at).raw, sizeof(vec3));
        memcpy(vertex->uv, mr_vertex_value(shape->vertices, MR_UV0, at).raw, sizeof(vec2));
        if (draw->is_console) {
            memcpy(vertex->tangent, mr_vertex_value(shape->vertices, MR_TANGENT, at).raw,
                   sizeof(vec4));
            memcpy(vertex->color, mr_vertex_value(shape->vertices, MR_VERTEX_COLOR, at).raw,
                   sizeof(vec4));
            continue;
        }
        mr_influence influences[MR_MAX_INFLUENCES];
        int count = mr_vertex_influences(shape->vertices, set, at, influences);
        for (int k = 0; k < MR_MIN(count, 4); k++) {
            vertex->entries[k] = (float)(draw->matrix_count + influences[k].entry);
            vertex->weights[k] = influences[k].weight;
        }
    }
    for (int entry = 0; entry < MR_MAX(set->bone_count, 1); entry++)
        draw->matrices[draw->matrix_count++] = (matrix_source){shape, entry};
}

static void upload_vertices(batch *draw, const joined_shapes *all)
{
    const struct {
        mr_usage usage;
        int components;
    } layout[] = {{MR_POSITION, 3},
                  {MR_NORMAL, 3},
                  {MR_UV0, 2},
                  {draw->is_console ? MR_TANGENT : MR_BONE_INDEX, 4},
                  {draw->is_console ? MR_VERTEX_COLOR : MR_BONE_WEIGHT, 4}};
    glGenVertexArrays(1, &draw->array);
    glBindVertexArray(draw->array);
    upload(GL_ARRAY_BUFFER, all->vertices, sizeof(gl_vertex) * (size_t)all->vertex_count);
    upload(GL_ELEMENT_ARRAY_BUFFER, all->indices, sizeof(uint32_t) * (size_t)draw->index_count);
    GLint buffer = 0;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
    glBindVertexBuffer(0, (GLuint)buffer, 0, sizeof(gl_vertex));
    for (int at = 0, offset = 0; at < MR_COUNT(layout); offset += layout[at++].components) {
        glVertexAttribFormat(layout[at].usage, layout[at].components, GL_FLOAT, GL_FALSE,
                             (GLuint)offset * sizeof(float));
        glVertexAttribBinding(layout[at].usage, 0);
        glEnableVertexAttribArray(layout[at].usage);
    }
}

static GLuint upload_texture(const mr_texture *texture, bool is_srgb)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    for (int level = 0; level < texture->level_count; level++) {
        ptrdiff_t width = texture->width >> level, height = texture->height >> level;
        uint32_t *pixels = need(malloc(sizeof *pixels * (size_t)(width * height)));
        mr_decode_level(texture, 0, level, pixels + (height - 1) * width, -width);
        glTexImage2D(GL_TEXTURE_2D, level, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, (GLsizei)width,
                     (GLsizei)height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        free(pixels);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, texture->level_count - 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return name;
}

static void sample_as(const mr_mapper *mapper)
{
    static const GLint filters[] = {GL_NEAREST,
                                    GL_LINEAR,
                                    GL_NEAREST_MIPMAP_NEAREST,
                                    GL_NEAREST_MIPMAP_LINEAR,
                                    GL_LINEAR_MIPMAP_NEAREST,
                                    GL_LINEAR_MIPMAP_LINEAR};
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER, GL_REPEAT,
                                  GL_MIRRORED_REPEAT};
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filters[mapper->minify]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filters[mapper->magnify]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[mapper->wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[mapper->wrap[1]]);
}

static GLuint upload_table(const mr_table *table)
{
    float values[MR_TABLE_ENTRIES + 1];
    mr_sample_table(table, values);
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_1D, name);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_R32F, MR_COUNT(values), 0, GL_RED, GL_FLOAT, values);
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    return name;
}

static void add_sampler(batch *draw, const char *name, GLenum target, GLuint texture)
{
    glUniform1i(glGetUniformLocation(draw->program, name), draw->texture_count);
    draw->texture_targets[draw->texture_count] = target;
    draw->textures[draw->texture_count++] = texture;
}

static void shade_as_console(const peer *gl, batch *draw, const marrow_model *model)
{
    const mr_material *material = draw->material;
    const mr_light_set lights = model->light_set_count
                                    ? mr_lights_in_view(model->light_sets, &gl->view_from_world)
                                    : mr_default_lights();
    draw->program = make_console_program(model, material, draw->has_colors, &lights);
    glUseProgram(draw->program);
    for (int unit = 0; unit < material->mapper_count; unit++) {
        const mr_mapper *mapper = &material->mappers[unit];
        add_sampler(draw, text_of("map%d", unit), GL_TEXTURE_2D,
                    upload_texture(&model->textures[mapper->texture.index], false));
        sample_as(mapper);
    }
    for (mr_lookup_slot slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        const mr_table *table = mr_lookup_table(model, &material->lighting.lookups[slot]);
        if (table)
            add_sampler(draw, text_of("table%d", slot), GL_TEXTURE_1D, upload_table(table));
    }
}

/* `textures` has those of the model that are uploaded so far. */
static void shade_as_pbr(const peer *gl, batch *draw, const scene *shown, GLuint *textures)
{
    const marrow_model *model = shown->model;
    const mr_pbr *pbr = draw->material->pbr;
    bool is_smooth = model->shapes->sets->skinning == MR_SKIN_SMOOTH;
    bool is_physical = mr_shades_physically(shown->view, model);
    draw->program = make_program(pbr, is_physical,
                                 is_smooth                ? FOUR_WEIGHTS
                                 : draw->matrix_count > 1 ? MATRIX_BY_VERTEX
                                                          : ONE_MATRIX,
                                 draw->matrix_count);
    glUseProgram(draw->program);
    for (int unit = 0; unit < PEER_MAPS && pbr->maps[peer_maps[unit]].present; unit++) {
        static const char *const names[PEER_MAPS] = {"picture", "normals", "glow", "finish"};
        int index = pbr->maps[peer_maps[unit]].mapper.texture.index;
        if (!textures[index])
            textures[index] = upload_texture(&model->textures[index],
                                             is_physical && mr_is_color_map(peer_maps[unit]));
        add_sampler(draw, names[unit], GL_TEXTURE_2D, textures[index]);
    }
    glUniform1f(glGetUniformLocation(draw->program, "cutoff"), pbr->cutoff);
    vec3s shining = mr_transform_direction(&gl->view_from_world,
                                           model->light_sets[0].fragment_lights[0].direction);
    glUniform3fv(glGetUniformLocation(draw->program, "toward_light"), 1,
                 glms_vec3_normalize(glms_vec3_negate(shining)).raw);
}

/* Drawn upside down, so that its rows, fill rule and sample pattern lie as ours do. */
static void set_camera(const peer *gl, GLuint program, const scene *shown)
{
    const float near = 0.1F, far = 20;
    float focal = 1 / tanf((float)(shown->view->field_of_view * MR_RADIANS_PER_DEGREE / 2));
    glUniform4f(glGetUniformLocation(program, "lens"), focal * (float)gl->height / (float)gl->width,
                -focal, (far + near) / (near - far), 2 * far * near / (near - far));
}

static void make_batch(peer *gl, const scene *shown, int material, GLuint *textures)
{
    const marrow_model *model = shown->model;
    batch *draw = &gl->batches[gl->batch_count];
    draw->material = &model->materials[material];
    draw->is_console = is_console_file(shown);
    joined_shapes all = {0};
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++)
        if (mesh->material == material)
            join_shape(model->arena, draw, &all, &model->shapes[mesh->shape]);
    if (draw->index_count == 0)
        return;
    gl->batch_count++;
    upload_vertices(draw, &all);
    mr_release(model->arena, all.vertices);
    mr_release(model->arena, all.indices);
    if (draw->is_console)
        shade_as_console(gl, draw, model);
    else
        shade_as_pbr(gl, draw, shown, textures);
    draw->bones_location = glGetUniformLocation(draw->program, "bones");
    set_camera(gl, draw->program, shown);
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
    const marrow_model *model = shown->model;
    peer *gl = need(MR_NEW(model->arena, peer, 1));
    gl->placed = need(MR_NEW(model->arena, mr_placed_bone, model->bone_count));
    gl->batches = need(MR_NEW(model->arena, batch, model->material_count));
    gl->width = shown->view->width;
    gl->height = shown->view->height;
    open_context(gl, threads);
    bool has_depth = model->materials->depth.writes;
    gl->drawn = make_framebuffer(gl, shown->view->samples, has_depth);
    gl->resolved = shown->view->samples > 1 ? make_framebuffer(gl, 1, false) : gl->drawn;

    mr_viewer viewer;
    mr_orient_viewer(shown->view, &viewer);
    gl->view_from_world = mr_view_from_world(&viewer);
    GLuint *textures = need(MR_NEW(model->arena, GLuint, model->texture_count));
    for (int at = 0; at < model->material_count; at++)
        make_batch(gl, shown, at, textures);
    glViewport(0, 0, gl->width, gl->height);
    glFrontFace(GL_CW);
    (has_depth ? glEnable : glDisable)(GL_DEPTH_TEST);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_DITHER);
    if (glGetError() != GL_NO_ERROR)
        give_up("OpenGL refused the scene");
    return gl;
}

void peer_free(peer *gl)
{
    OSMesaDestroyContext(gl->context);
}

const char *peer_name(void)
{
    static char name[200];
    snprintf(name, sizeof name, "%s, OpenGL %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    return name;
}

static void draw_batch(const peer *gl, const batch *draw, const marrow_pose *pose)
{
    float rows[MOST_MATRICES][12];
    for (int at = 0; at < draw->matrix_count; at++) {
        const mr_shape *shape = draw->matrices[at].shape;
        mat4s matrix = glms_mat4_transpose(glms_mat4_mul(
            gl->view_from_world,
            mr_world_from_vertex(pose, gl->placed, shape, shape->sets, draw->matrices[at].entry)));
        memcpy(rows[at], matrix.raw, sizeof rows[at]);
    }
    glUseProgram(draw->program);
    glUniformMatrix3x4fv(draw->bones_location, draw->matrix_count, GL_FALSE, rows[0]);
    glBindVertexArray(draw->array);
    for (int unit = 0; unit < draw->texture_count; unit++) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glBindTexture(draw->texture_targets[unit], draw->textures[unit]);
    }
    (draw->material->culling == MR_CULL_NONE ? glDisable : glEnable)(GL_CULL_FACE);
    (mr_blends_by_alpha(&draw->material->blend) ? glEnable : glDisable)(GL_BLEND);
    glDrawElements(GL_TRIANGLES, draw->index_count, GL_UNSIGNED_INT, NULL);
}

void peer_draw(peer *gl, const scene *shown)
{
    mr_place_bones(shown->pose, NULL, gl->placed);
    glBindFramebuffer(GL_FRAMEBUFFER, gl->drawn);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int at = 0; at < gl->batch_count; at++)
        draw_batch(gl, &gl->batches[at], shown->pose);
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

double peer_overdraw(peer *gl, const scene *shown)
{
    for (int at = 0; at < gl->batch_count; at++) {
        glUseProgram(gl->batches[at].program);
        glUniform1f(glGetUniformLocation(gl->batches[at].program, "cutoff"), -1);
    }
    GLuint query = 0, samples = 0;
    glDisable(GL_DEPTH_TEST);
    gl->resolved = gl->drawn;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    peer_draw(gl, shown);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    return (double)samples / gl->width / gl->height / shown->view->samples;
}
