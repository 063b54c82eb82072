/* The program that makes our sample models, with marrow.h and cglm's algebra. It stops at the first
 * failure. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include <cglm/struct.h>
#include <marrow.h>

#define TURN 6.2831853F
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline vec3s vector(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

void *need(void *pointer);

vec4s color_of(uint32_t rrggbb);
/* Short numbers keep the files small and readable. */
vec3s rounded(vec3s v);
/* About X, then Y, then Z. */
mat4s turned(vec3s degrees);

int add_bone(marrow_builder *model, const char *name, int parent, vec3s place, vec3s degrees);

enum { MOST_VERTICES = 2048 };

/* One shape as it is gathered. Zeroed is empty. Only a skin uses the arrays after the first. */
typedef struct {
    vec3s positions[MOST_VERTICES], normals[MOST_VERTICES];
    float uvs[MOST_VERTICES][2], weights[MOST_VERTICES][2];
    int bones[MOST_VERTICES][2];
    uint32_t indices[6 * MOST_VERTICES];
    uint32_t vertex_count, index_count;
} mesh;

/* Returns its index. */
uint32_t add_vertex(mesh *part, vec3s position);
void add_triangle(mesh *part, uint32_t a, uint32_t b, uint32_t c);
/* Empties the mesh, and returns the shape's index. */
int add_shape(marrow_builder *model, mesh *part, const char *name, int material, int bone);

void make_windmill(marrow_builder *model);
void make_octopus(marrow_builder *model);
void make_hourglass(marrow_builder *model);
/* The builder has only plain colours, so metal and glass are put into the written glTF. */
bool finish_hourglass(const char *gltf_path);

#endif
