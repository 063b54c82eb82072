/* An octopus: smooth skin on 35 bones, and two textures. Its materials, with a highlight from a
 * lookup table, are in ../octopus.cmat. */
#include <stdlib.h>

#include "samples.h"

enum { ARMS = 8, JOINTS = 4, ARMS_IN_A_SHAPE = 4, SUPERSAMPLING = 4 };

#define ARM_LENGTH 3.0F
#define SKIN 0xF4775E
#define BELLY 0xFFD9BC

static vec3s mix_in(vec3s under, uint32_t color, float amount)
{
    return glms_vec3_lerpc(under, glms_vec3(color_of(color)), amount);
}

/* Below 1 inside the ellipse. */
static float ellipse(float x, float y, float centre_x, float centre_y, float width, float height)
{
    return hypotf((x - centre_x) / width, (y - centre_y) / height);
}

/* The texture covers the front of the head; the rest takes the colour of its edges. */
static vec3s paint_face(float u, float v)
{
    float x = fabsf(u - 0.5F);
    vec3s color = mix_in(mix_in(glms_vec3_zero(), SKIN, 1), 0xE2507A, (v - 0.3F) * 1.2F);
    static const float spots[][3] = {
        {0.12F, 0.84F, 0.04F}, {0.3F, 0.77F, 0.028F}, {0, 0.93F, 0.035F}, {0.36F, 0.9F, 0.05F}};
    for (int at = 0; at < COUNT(spots); at++)
        color = mix_in(
            color, 0xFFB0A0,
            ellipse(x, v, spots[at][0], spots[at][1], spots[at][2], spots[at][2] * 0.7F) < 1);
    color = mix_in(color, 0xF0406A, 1.1F - ellipse(x, v, 0.29F, 0.33F, 0.11F, 0.08F));
    color = mix_in(color, 0x2A1830, ellipse(x, v, 0.16F, 0.5F, 0.108F, 0.15F) < 1);
    color = mix_in(color, 0xFFFFFF, ellipse(x, v, 0.16F, 0.496F, 0.099F, 0.137F) < 1);
    color = mix_in(color, 0x2A1830, ellipse(x, v, 0.148F, 0.485F, 0.068F, 0.098F) < 1);
    float side = u < 0.5F ? -0.148F : 0.148F;
    color = mix_in(color, 0xFFFFFF, ellipse(u, v, 0.478F + side, 0.527F, 0.024F, 0.032F) < 1);
    bool in_mouth = v < 0.345F && ellipse(x, v, 0, 0.345F, 0.075F, 0.09F) < 1;
    color = mix_in(color, 0x5A1830, in_mouth);
    return mix_in(color, 0xFF8FA0, in_mouth && ellipse(x, v, 0, 0.26F, 0.048F, 0.04F) < 1);
}

/* u runs along an arm, and v round it from the top. */
static vec3s paint_arm(float u, float v)
{
    float from_belly = fabsf(v - 0.5F), along = u * 14 - floorf(u * 14);
    vec3s color = mix_in(mix_in(glms_vec3_zero(), SKIN, 1), BELLY, (0.24F - from_belly) * 25);
    float sucker = ellipse(along, from_belly, 0.5F, 0.09F, 0.38F, 0.065F);
    color = mix_in(mix_in(color, 0xE98A80, sucker < 1), 0xFFF3E4, sucker < 0.55F);
    return mix_in(color, 0xFFB0A0,
                  u > 0.25F && ellipse(along, from_belly, 0.5F, 0.5F, 0.22F, 0.03F) < 1);
}

static vec3s paint_texel(int x, int y, int width, int height, vec3s (*paint)(float u, float v))
{
    vec3s sum = glms_vec3_zero();
    for (int row = y * SUPERSAMPLING; row < (y + 1) * SUPERSAMPLING; row++)
        for (int column = x * SUPERSAMPLING; column < (x + 1) * SUPERSAMPLING; column++)
            sum = glms_vec3_add(sum,
                                paint(((float)column + 0.5F) / (float)(width * SUPERSAMPLING),
                                      1 - ((float)row + 0.5F) / (float)(height * SUPERSAMPLING)));
    return glms_vec3_divs(sum, SUPERSAMPLING * SUPERSAMPLING);
}

static int add_skin(marrow_builder *model, const char *name, int width, int height,
                    vec3s (*paint)(float u, float v))
{
    uint8_t *pixels = need(calloc((size_t)width * (size_t)height, 4)), *next = pixels;
    for (int at = 0; at < width * height; at++) {
        vec4s color = glms_vec4(paint_texel(at % width, at / width, width, height, paint), 1);
        for (int channel = 0; channel < 4; channel++)
            *next++ = (uint8_t)roundf(color.raw[channel] * 255);
    }
    int texture = marrow_builder_add_texture(model, name, width, height, pixels);
    free(pixels);
    return marrow_builder_add_material(model, name, (const float[]){1, 1, 1, 1}, NULL, texture);
}

/* `position` counts along a chain of bones. Weights are whole percentages, as the console's. */
static void weigh(mesh *skin, uint32_t vertex, const int *chain, int length, float position)
{
    position = glm_clamp(position, 0, (float)length - 1);
    int link = (int)fminf(position, (float)length - 2);
    float share = roundf(glm_smooth(position - (float)link) * 100);
    for (int side = 0; side < 2; side++) {
        skin->bones[vertex][side] = chain[link + side];
        skin->weights[vertex][side] = side ? share : 100 - share;
    }
}

static void finish_skin(marrow_builder *model, mesh *skin, const char *name, int material, int body)
{
    int shape = add_shape(model, skin, name, material, body);
    marrow_builder_set_attribute(model, shape, MARROW_NORMALS, (const float *)skin->normals);
    marrow_builder_set_attribute(model, shape, MARROW_UVS_0, (const float *)skin->uvs);
    marrow_builder_set_skin(model, shape, 2, (const int *)skin->bones,
                            (const float *)skin->weights);
}

static uint32_t add_skin_vertex(mesh *skin, vec3s position, vec3s normal, float u, float v)
{
    uint32_t vertex = add_vertex(skin, position);
    vec3s uv = rounded(vector(u, v, 0));
    skin->uvs[vertex][0] = uv.x;
    skin->uvs[vertex][1] = uv.y;
    skin->normals[vertex] = rounded(glms_vec3_normalize(normal));
    return vertex;
}

/* Joins the last (columns + 1) * (rows + 1) vertices, which run row by row, into cells. */
static void add_grid(mesh *skin, uint32_t columns, uint32_t rows)
{
    uint32_t pitch = columns + 1, first = skin->vertex_count - pitch * (rows + 1);
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        uint32_t at = first + cell / columns * pitch + cell % columns;
        add_triangle(skin, at, at + 1, at + pitch + 1);
        add_triangle(skin, at, at + pitch + 1, at + pitch);
    }
}

/* The head's outline, as (radius, height), from the bottom at 0 to the top at 1. */
static vec3s head_outline(float v)
{
    float angle = v * TURN / 2;
    return vector(sinf(angle) * (1.3F - 0.14F * cosf(angle)), 1.55F - 1.4F * cosf(angle), 0);
}

static void build_head(mesh *skin, const int chain[3])
{
    enum { AROUND = 40, UP = 24 };
    for (int row = 0; row <= UP; row++) {
        float v = (float)row / UP;
        vec3s at = head_outline(v);
        vec3s slope = glms_vec3_sub(head_outline(v + 0.01F), head_outline(v - 0.01F));
        for (int column = 0; column <= AROUND; column++) {
            float turns = (float)column / AROUND - 0.5F, x = sinf(turns * TURN),
                  z = cosf(turns * TURN);
            uint32_t vertex = add_skin_vertex(skin, vector(at.x * x, at.y, at.x * z),
                                              vector(slope.y * x, -slope.x, slope.y * z),
                                              0.5F + 2.6F * turns, (v - 0.24F) * 1.7F);
            weigh(skin, vertex, chain, 3, at.y * 0.9F - 0.4F);
        }
    }
    add_grid(skin, AROUND, UP);
}

/* The angle above the horizontal at t along an arm: down, out, and curling up at the tip. */
static float arm_pitch(int arm, float t)
{
    static const float curls[ARMS] = {4.4F, 5.6F, 3.6F, 5.2F, 4.0F, 5.0F, 3.4F, 5.8F};
    return -1.15F + 1.5F * t + curls[arm] * 0.7F * t * t * t;
}

/* As (distance from the axis, height). */
static vec3s arm_point(int arm, float t)
{
    vec3s point = vector(0.5F, 0.85F, 0);
    for (int step = 0; step < 100; step++) {
        float pitch = arm_pitch(arm, t * ((float)step + 0.5F) / 100);
        point = glms_vec3_muladds(vector(cosf(pitch), sinf(pitch), 0), ARM_LENGTH * t / 100, point);
    }
    return point;
}

static float arm_heading(int arm)
{
    return 360 * ((float)arm + 0.5F) / ARMS;
}

/* A joint's X runs outward, so bending it about Z curls the arm. */
static void add_arm_bones(marrow_builder *model, int arm, int body, int bones[JOINTS])
{
    mat3s turn = glms_mat4_pick3(turned(vector(0, arm_heading(arm), 0)));
    for (int joint = 0; joint < JOINTS; joint++) {
        char name[32];
        snprintf(name, sizeof name, "arm%d_%d", arm + 1, joint + 1);
        vec3s here = arm_point(arm, (float)joint / JOINTS);
        bones[joint] =
            joint == 0 ? add_bone(model, name, body, glms_mat3_mulv(turn, here),
                                  vector(0, arm_heading(arm), 0))
                       : add_bone(model, name, bones[joint - 1],
                                  glms_vec3_sub(here, arm_point(arm, (float)(joint - 1) / JOINTS)),
                                  glms_vec3_zero());
    }
}

static void build_arm(mesh *skin, int arm, const int chain[1 + JOINTS])
{
    enum { AROUND = 10, ALONG = 26 };
    mat3s turn = glms_mat4_pick3(turned(vector(0, arm_heading(arm), 0)));
    for (int row = 0; row <= ALONG; row++) {
        float t = sinf((float)row / ALONG * TURN / 4), pitch = arm_pitch(arm, t);
        float tip = fmaxf(t - 0.965F, 0) / 0.035F, girth = sqrtf(fmaxf(1 - tip * tip, 0));
        vec3s centre = arm_point(arm, t), forward = vector(cosf(pitch), sinf(pitch), 0);
        for (int column = 0; column <= AROUND; column++) {
            float angle = TURN * (float)column / AROUND;
            vec3s out = vector(-forward.y * cosf(angle), forward.x * cosf(angle), sinf(angle));
            uint32_t vertex = add_skin_vertex(
                skin,
                glms_mat3_mulv(turn, glms_vec3_muladds(out, (0.46F - 0.35F * t) * girth, centre)),
                glms_mat3_mulv(turn, glms_vec3_muladds(forward, tip, glms_vec3_scale(out, girth))),
                t, (float)column / AROUND);
            weigh(skin, vertex, chain, 1 + JOINTS, t * JOINTS + 0.3F);
        }
    }
    add_grid(skin, AROUND, ALONG);
}

void make_octopus(marrow_builder *model)
{
    int face = add_skin(model, "octopus_face", 256, 256, paint_face);
    int arms = add_skin(model, "octopus_arm", 128, 64, paint_arm);
    int body = add_bone(model, "body", -1, glms_vec3_zero(), glms_vec3_zero());
    int head = add_bone(model, "head", body, vector(0, 0.9F, 0), glms_vec3_zero());
    int crown = add_bone(model, "crown", head, vector(0, 1.1F, 0), glms_vec3_zero());

    mesh *skin = need(calloc(1, sizeof *skin));
    build_head(skin, (const int[]){body, head, crown});
    finish_skin(model, skin, "mantle", face, body);

    /* The console's shader holds 20 bones, so the arms come in two shapes. */
    for (int arm = 0; arm < ARMS; arm++) {
        int chain[1 + JOINTS] = {body};
        add_arm_bones(model, arm, body, chain + 1);
        build_arm(skin, arm, chain);
        if ((arm + 1) % ARMS_IN_A_SHAPE == 0)
            finish_skin(model, skin, "arms", arms, body);
    }
    free(skin);
}
