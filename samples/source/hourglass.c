/* A brass hourglass and two marbles, all turned on a lathe. */
#include <jansson.h>
#include <stdlib.h>

#include "samples.h"

enum { BRASS, GLASS, SAND, WALNUT, STEEL, BLUE_GLASS, MATERIALS };

static const struct {
    const char *name;
    uint32_t color;
    double metallic, roughness;
    const char *extensions;
} materials[MATERIALS] = {
    {"brass", 0xF2C774, 1, 0.2, "{}"},
    {"glass", 0xF4FCFF, 0, 0.03, "{\"KHR_materials_transmission\": {\"transmissionFactor\": 1}}"},
    {"sand", 0xE88A4E, 0, 1, "{}"},
    {"walnut", 0x4A2415, 0, 0.5,
     "{\"KHR_materials_clearcoat\": {\"clearcoatFactor\": 1, \"clearcoatRoughnessFactor\": 0.08}}"},
    {"steel", 0xD8DCE0, 1, 0.06, "{}"},
    {"blue_glass", 0xFFFFFF, 0, 0.02,
     "{\"KHR_materials_transmission\": {\"transmissionFactor\": 1}, \"KHR_materials_volume\": "
     "{\"thicknessFactor\": 0.6, \"attenuationDistance\": 0.6, "
     "\"attenuationColor\": [0.45, 0.85, 1]}}"},
};

enum { MOST_POINTS = 41 };

/* Radii and heights, from the bottom up. A point that is given twice is a sharp edge. */
typedef struct {
    vec2s points[MOST_POINTS];
    int count;
} outline;

static void add_point(outline *line, float radius, float height)
{
    need(line->count < MOST_POINTS ? line : NULL);
    line->points[line->count++] = (vec2s){{radius, height}};
}

/* Half a circle that bulges outward from that point. */
static void add_bead(outline *line, float radius, float height, float size, int steps)
{
    for (int step = 0; step <= steps; step++) {
        float angle = TURN / 2 * (float)step / (float)steps;
        add_point(line, radius + size * sinf(angle), height - size * cosf(angle));
    }
}

static void turn(marrow_builder *model, const char *name, int material, vec3s place,
                 const outline *line, int sides)
{
    static mesh part;
    for (int at = 0; at < line->count; at++) {
        const vec2s point = line->points[at];
        const vec2s along = glms_vec2_normalize(
            glms_vec2_sub(line->points[at + (at + 1 < line->count)], line->points[at - (at > 0)]));
        for (int side = 0; side < sides; side++) {
            float x = sinf(TURN * (float)side / (float)sides),
                  z = cosf(TURN * (float)side / (float)sides);
            uint32_t vertex = add_vertex(&part, vector(point.x * x, point.y, point.x * z));
            part.normals[vertex] = vector(along.y * x, -along.x, along.y * z);
        }
    }
    for (int at = 0; at < (line->count - 1) * sides; at++) {
        uint32_t own = at, next = at - at % sides + (at + 1) % sides;
        add_triangle(&part, own, next, next + sides);
        add_triangle(&part, own, next + sides, own + sides);
    }
    int bone = add_bone(model, name, 0, place, vector(0, 0, 0));
    marrow_builder_set_attribute(model, add_shape(model, &part, name, material, bone),
                                 MARROW_NORMALS, (const float *)part.normals);
}

static void add_disc(marrow_builder *model, const char *name, int material, float height,
                     float radius, float half_thickness)
{
    outline line = {0};
    add_point(&line, 0, -half_thickness);
    add_point(&line, radius, -half_thickness);
    add_bead(&line, radius, 0, half_thickness, 6);
    add_point(&line, radius, half_thickness);
    add_point(&line, 0, half_thickness);
    turn(model, name, material, vector(0, height, 0), &line, 48);
}

#define MIDDLE 1.4F
#define BULB 1.14F

/* At that distance above or below the neck. */
static float bulb_radius(float distance)
{
    float out = fabsf(distance) / BULB;
    return 0.05F + 0.6F * powf(sinf(TURN * 0.43F * powf(out, 1.15F)), 1.1F);
}

static void add_bulbs(marrow_builder *model)
{
    outline glass = {0}, heap = {0}, rest = {0};
    for (int step = -16; step <= 16; step++)
        add_point(&glass, bulb_radius(BULB * (float)step / 16), BULB * (float)step / 16);
    turn(model, "bulbs", GLASS, vector(0, MIDDLE, 0), &glass, 40);

    for (int step = 0; step <= 4; step++) {
        float height = -BULB + 0.07F * (float)step;
        add_point(&heap, bulb_radius(height) - 0.02F, height);
    }
    add_point(&heap, heap.points[4].x, heap.points[4].y);
    add_point(&heap, 0.08F, -0.6F);
    add_point(&heap, 0.012F, -0.57F);
    add_point(&heap, 0.012F, -0.55F);
    add_point(&heap, 0.012F, 0);
    turn(model, "heap", SAND, vector(0, MIDDLE, 0), &heap, 32);

    for (int step = 0; step <= 6; step++)
        add_point(&rest, bulb_radius(0.08F * (float)step) - 0.025F, 0.08F * (float)step);
    add_point(&rest, rest.points[6].x, rest.points[6].y);
    add_point(&rest, 0, 0.4F);
    turn(model, "rest", SAND, vector(0, MIDDLE, 0), &rest, 32);
}

static void add_pillars(marrow_builder *model)
{
    outline line = {0};
    add_bead(&line, 0.035F, -1.12F, 0.07F, 6);
    add_point(&line, 0.06F, -0.7F);
    add_bead(&line, 0.03F, 0, 0.06F, 6);
    add_point(&line, 0.06F, 0.7F);
    add_bead(&line, 0.035F, 1.12F, 0.07F, 6);
    const char *names[] = {"pillar1", "pillar2", "pillar3"};
    for (int at = 0; at < COUNT(names); at++) {
        float angle = TURN * (0.3F + (float)at / 3);
        turn(model, names[at], BRASS, vector(0.77F * sinf(angle), MIDDLE, 0.77F * cosf(angle)),
             &line, 16);
    }
}

static void add_marble(marrow_builder *model, const char *name, int material, vec3s middle)
{
    outline line = {0};
    add_bead(&line, 0, 0, middle.y, 16);
    turn(model, name, material, middle, &line, 32);
}

void make_hourglass(marrow_builder *model)
{
    for (int at = 0; at < MATERIALS; at++)
        marrow_builder_add_material(model, materials[at].name, color_of(materials[at].color).raw,
                                    NULL, -1);
    add_bone(model, "hourglass", -1, vector(0, 0, 0), vector(0, 0, 0));
    add_disc(model, "foot", WALNUT, 0.075F, 0.93F, 0.075F);
    add_disc(model, "lower_plate", BRASS, 0.2F, 0.86F, 0.05F);
    add_disc(model, "upper_plate", BRASS, 2.6F, 0.88F, 0.06F);
    add_disc(model, "lid", WALNUT, 2.68F, 0.66F, 0.04F);
    add_bulbs(model);
    add_pillars(model);
    add_marble(model, "steel_marble", STEEL, vector(-0.4F, 0.27F, 1.3F));
    add_marble(model, "blue_marble", BLUE_GLASS, vector(1.25F, 0.36F, 0.6F));
}

bool finish_hourglass(const char *gltf_path)
{
    json_t *gltf = json_load_file(gltf_path, 0, NULL);
    for (int at = 0; at < MATERIALS; at++) {
        json_t *material = json_array_get(json_object_get(gltf, "materials"), at),
               *extensions = need(json_loads(materials[at].extensions, 0, NULL));
        json_object_update_new(json_object_get(material, "pbrMetallicRoughness"),
                               json_pack("{sfsf}", "metallicFactor", materials[at].metallic,
                                         "roughnessFactor", materials[at].roughness));
        json_object_set_new(material, "extensions", extensions);
        if (json_object_size(extensions) == 0)
            json_object_del(material, "extensions");
    }
    json_object_set_new(gltf, "extensionsUsed",
                        json_pack("[sss]", "KHR_materials_clearcoat", "KHR_materials_transmission",
                                  "KHR_materials_volume"));
    bool is_saved =
        gltf && !json_dump_file(gltf, gltf_path, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    json_decref(gltf);
    return is_saved;
}
