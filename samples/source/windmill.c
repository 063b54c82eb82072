/* A windmill on a floating island: rigid objects on a hierarchy of bones, each object one shape for
 * each of its materials. The shapes have no normals, so they are shaded flat. */
#include <stdlib.h>

#include "samples.h"

enum { GRASS, SOIL, STONE, PLASTER, WOOD, ROOF, CLOTH, LEAVES, GLASS, WATER, WOOL, COAL, PAINTS };

static const struct {
    const char *name;
    uint32_t color;
} paints[PAINTS] = {
    {"grass", 0x86C653}, {"soil", 0xC98B58},  {"stone", 0xA3A8B0}, {"plaster", 0xFBF0DA},
    {"wood", 0x84532F},  {"roof", 0xD9503C},  {"cloth", 0xFFE9B8}, {"leaves", 0x3C9655},
    {"glass", 0x4C86B8}, {"water", 0x4FB6EE}, {"wool", 0xFFFFFF},  {"coal", 0x3A3640},
};

typedef struct {
    marrow_builder *model;
    mesh parts[PAINTS];
} workshop;

typedef struct {
    float radius, height;
} ring;

static mat4s placed(vec3s place, vec3s degrees, vec3s size)
{
    return glms_scale(glms_mat4_mul(glms_translate_make(place), turned(degrees)), size);
}

#define V vector
#define UPRIGHT V(0, 0, 0)
#define AT(x, y, z) placed(V(x, y, z), UPRIGHT, V(1, 1, 1))
#define LATHE(shop, paint, matrix, sides, ...)                                                     \
    lathe(&(shop)->parts[paint], matrix, sides, (const ring[]){__VA_ARGS__},                       \
          COUNT(((const ring[]){__VA_ARGS__})))

/* Turns a profile, listed from the bottom up, about Y. A flat side faces +Z. */
static void lathe(mesh *part, mat4s matrix, int sides, const ring *rings, int count)
{
    uint32_t below = 0;
    for (int at = 0; at < count; at++) {
        uint32_t first = part->vertex_count, n = (uint32_t)sides;
        for (int side = 0; side < (rings[at].radius > 0 ? sides : 1); side++) {
            float angle = TURN * ((float)side + 0.5F) / (float)sides, radius = rings[at].radius;
            vec3s point = V(radius * sinf(angle), rings[at].height, radius * cosf(angle));
            add_vertex(part, glms_mat4_mulv3(matrix, point, 1));
        }
        for (uint32_t side = 0; at > 0 && side < n; side++) {
            bool wide_below = rings[at - 1].radius > 0, wide_above = rings[at].radius > 0;
            uint32_t next = (side + 1) % n, corner = below + (wide_below ? side : 0);
            if (wide_below)
                add_triangle(part, corner, below + next, first + (wide_above ? next : 0));
            if (wide_above)
                add_triangle(part, corner, first + next, first + side);
        }
        below = first;
    }
}

static void box(workshop *shop, int paint, mat4s parent, vec3s centre, vec3s size)
{
    const float corner = 0.70710678F;
    LATHE(shop, paint, glms_mat4_mul(parent, placed(centre, UPRIGHT, size)), 4, {0, -0.5F},
          {corner, -0.5F}, {corner, 0.5F}, {0, 0.5F});
}

static void lump(workshop *shop, int paint, vec3s centre, vec3s size)
{
    LATHE(shop, paint, placed(centre, V(0, centre.x * 170, 0), size), 7, {0, -1}, {0.65F, -0.75F},
          {1, -0.15F}, {0.85F, 0.5F}, {0.4F, 0.92F}, {0, 1});
}

/* Makes an object of all the parts built since the last one. */
static int finish(workshop *shop, const char *name, int parent, vec3s place, vec3s degrees)
{
    int bone = add_bone(shop->model, name, parent, place, degrees);
    for (int paint = 0; paint < PAINTS; paint++)
        if (shop->parts[paint].vertex_count)
            add_shape(shop->model, &shop->parts[paint], name, paint, bone);
    return bone;
}

static int island(workshop *shop)
{
    LATHE(shop, GRASS, AT(0, 0, 0), 11, {4.3F, -0.4F}, {4.6F, -0.35F}, {4.5F, -0.1F}, {4.2F, 0},
          {0, 0});
    LATHE(shop, SOIL, AT(0, 0, 0), 11, {0, -3.9F}, {1.9F, -2.9F}, {3.8F, -1.4F}, {4.3F, -0.4F});
    lump(shop, STONE, V(0.4F, -1.2F, 3.5F), V(0.7F, 0.5F, 0.6F));
    lump(shop, STONE, V(3.3F, -1.3F, 0.9F), V(0.6F, 0.45F, 0.7F));
    lump(shop, STONE, V(3.6F, 0.05F, 0.6F), V(0.35F, 0.25F, 0.3F));
    for (int step = 0; step < 4; step++)
        lump(shop, STONE, V(-0.2F - 0.09F * (float)(step * step), 0, 1.4F + 0.62F * (float)step),
             V(0.34F, 0.06F, 0.26F));
    LATHE(shop, WATER, placed(V(2.1F, 0, 2.0F), V(0, 30, 0), V(1.25F, 1, 0.85F)), 9, {1, 0.03F},
          {0, 0.03F});
    return finish(shop, "island", -1, V(0, 0, 0), UPRIGHT);
}

static void mill(workshop *shop, int ground)
{
    mat4s level = AT(0, 0, 0), leaning = placed(V(0, 0, 1.33F), V(-6, 0, 0), V(1, 1, 1));
    LATHE(shop, STONE, level, 8, {1.55F, 0}, {1.5F, 0.55F}, {0, 0.55F});
    LATHE(shop, PLASTER, level, 8, {1.38F, 0.55F}, {0.95F, 4.1F});
    LATHE(shop, WOOD, level, 8, {1.15F, 1.85F}, {1.5F, 2.0F}, {1.5F, 2.1F}, {1.1F, 2.1F});
    box(shop, WOOD, leaning, V(0, 0.7F, 0.06F), V(0.66F, 1.4F, 0.24F));
    for (int side = 0; side < 4; side++) {
        mat4s wall = placed(V(0, 0, 0), V(-6, 90 * (float)side, 0), V(1, 1, 1));
        box(shop, WOOD, wall, V(0, 2.75F, 1.3F), V(0.46F, 0.6F, 0.12F));
        box(shop, GLASS, wall, V(0, 2.75F, 1.33F), V(0.32F, 0.46F, 0.1F));
    }
    int tower = finish(shop, "tower", ground, V(-0.2F, 0, -0.6F), UPRIGHT);

    LATHE(shop, ROOF, level, 8, {0, 0}, {1.28F, 0}, {1.1F, 0.65F}, {0.6F, 1.25F}, {0, 1.6F});
    LATHE(shop, WOOD, placed(V(0, 0.4F, 0), V(90, 0, 0), V(1, 1, 1)), 6, {0.15F, 0}, {0.15F, 1.6F});
    int cap = finish(shop, "cap", tower, V(0, 4.1F, 0), V(0, 10, 0));

    LATHE(shop, ROOF, placed(V(0, 0, 0), V(90, 0, 0), V(1, 1, 1)), 8, {0, -0.15F}, {0.3F, -0.15F},
          {0.3F, 0.12F}, {0, 0.32F});
    for (int blade = 0; blade < 4; blade++) {
        mat4s arm = placed(V(0, 0, 0), V(0, 0, 90 * (float)blade), V(1, 1, 1));
        box(shop, WOOD, arm, V(0, 1.6F, 0), V(0.13F, 3.0F, 0.13F));
        box(shop, CLOTH, arm, V(0.42F, 1.9F, -0.03F), V(0.74F, 2.2F, 0.03F));
        for (int rung = 0; rung < 5; rung++)
            box(shop, WOOD, arm, V(0.42F, 0.8F + 0.55F * (float)rung, 0), V(0.84F, 0.05F, 0.06F));
    }
    finish(shop, "sails", cap, V(0, 0.4F, 1.62F), V(0, 0, 32));
}

static void pine(workshop *shop, const char *name, int ground, vec3s place, float size)
{
    mat4s grown = placed(V(0, 0, 0), UPRIGHT, V(size, size, size));
    LATHE(shop, WOOD, grown, 5, {0.18F, 0}, {0.13F, 0.6F});
    LATHE(shop, LEAVES, grown, 7, {0, 0.5F}, {0.85F, 0.5F}, {0.35F, 1.25F}, {0.66F, 1.2F},
          {0.22F, 1.9F}, {0.46F, 1.85F}, {0, 2.7F});
    finish(shop, name, ground, place, V(0, size * 400, 0));
}

static void sheep(workshop *shop, int ground)
{
    lump(shop, WOOL, V(0, 0.55F, 0), V(0.36F, 0.33F, 0.5F));
    for (int leg = 0; leg < 4; leg++)
        box(shop, COAL, AT(0, 0, 0), V(leg % 2 ? 0.16F : -0.16F, 0.17F, leg / 2 ? 0.22F : -0.22F),
            V(0.09F, 0.34F, 0.09F));
    int body = finish(shop, "sheep", ground, V(-2.1F, 0, 2.7F), V(0, 95, 0));
    lump(shop, COAL, V(0, 0, 0.15F), V(0.15F, 0.16F, 0.22F));
    box(shop, COAL, AT(0, 0, 0), V(0, 0.07F, 0.06F), V(0.5F, 0.05F, 0.09F));
    lump(shop, WOOL, V(0, 0.14F, 0.07F), V(0.14F, 0.09F, 0.14F));
    finish(shop, "sheep_head", body, V(0, 0.72F, 0.4F), V(15, -20, 0));
}

void make_windmill(marrow_builder *model)
{
    workshop *shop = need(calloc(1, sizeof *shop));
    shop->model = model;
    for (int paint = 0; paint < PAINTS; paint++) {
        vec4s color = color_of(paints[paint].color), glow = color_of(paint == WATER ? 0x102840 : 0);
        color.w = paint == WATER ? 0.85F : 1;
        marrow_builder_add_material(model, paints[paint].name, color.raw, glow.raw, -1);
    }
    int ground = island(shop);
    mill(shop, ground);
    pine(shop, "tall_pine", ground, V(2.3F, 0, -2.3F), 1.3F);
    pine(shop, "small_pine", ground, V(3.3F, 0, -1.0F), 0.8F);
    pine(shop, "lone_pine", ground, V(-3.3F, 0, 0.9F), 0.85F);
    sheep(shop, ground);
    free(shop);
}
