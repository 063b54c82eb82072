/* The unit solids, and the sheet that shows an image. */
#include "scene/forms.h"

enum { SIDES = 32, RINGS = 16 };

static void add_vertex(mr_form *form, vec3s position, vec3s normal)
{
    if (form->normals)
        form->normals[form->vertices.count] = normal;
    form->positions[form->vertices.count++] = position;
}

static void add_triangle(mr_form *form, int a, int b, int c)
{
    uint32_t *corners = form->indices + form->stream.index_count;
    corners[0] = (uint32_t)a;
    corners[1] = (uint32_t)b;
    corners[2] = (uint32_t)c;
    form->stream.index_count += 3;
}

/* A point of an outline that is turned about Y. */
typedef struct {
    float radius, y, normal_out, normal_up;
} ring;

static void revolve(mr_form *form, const ring *rings, int count)
{
    int first = form->vertices.count;
    for (int at = 0; at < count * SIDES; at++) {
        const ring *own = &rings[at / SIDES];
        mat3s turn =
            mr_rotation_from_euler(0, 360.0 * (at % SIDES) / SIDES * MR_RADIANS_PER_DEGREE, 0);
        add_vertex(
            form, glms_mat3_mulv(turn, mr_vec3(own->radius, own->y, 0)),
            glms_mat3_mulv(turn, glms_vec3_normalize(mr_vec3(own->normal_out, own->normal_up, 0))));
    }
    for (int at = 0; at < (count - 1) * SIDES; at++) {
        int here = first + at, next = here - at % SIDES + (at + 1) % SIDES;
        if (rings[at / SIDES].radius > 0)
            add_triangle(form, here, next, next + SIDES);
        if (rings[at / SIDES + 1].radius > 0)
            add_triangle(form, here, next + SIDES, here + SIDES);
    }
}

static void shape_sphere(mr_form *form)
{
    ring rings[RINGS + 1];
    for (int at = 0; at <= RINGS; at++) {
        vec3s normal =
            mr_rotation_from_euler(0, 0, (180.0 * at / RINGS - 90) * MR_RADIANS_PER_DEGREE).col[0];
        rings[at] = (ring){normal.x / 2, normal.y / 2, normal.x, normal.y};
    }
    revolve(form, rings, RINGS + 1);
}

static void add_square(mr_form *form, int axis, float facing, float distance)
{
    int first = form->vertices.count;
    for (int corner = 0; corner < 4; corner++) {
        vec3s position, normal = glms_vec3_zero();
        position.raw[axis] = facing * distance;
        position.raw[(axis + 1) % 3] = facing * (corner & 1 ? 0.5F : -0.5F);
        position.raw[(axis + 2) % 3] = corner & 2 ? 0.5F : -0.5F;
        normal.raw[axis] = facing;
        add_vertex(form, position, normal);
    }
    add_triangle(form, first, first + 1, first + 3);
    add_triangle(form, first, first + 3, first + 2);
}

void mr_shape_solid(mr_form *form)
{
    if (form->kind == MARROW_ELLIPSOID) {
        shape_sphere(form);
    } else if (form->kind == MARROW_BOX) {
        for (int face = 0; face < 6; face++)
            add_square(form, face / 2, face % 2 ? -1 : 1, 0.5F);
    } else if (form->kind == MR_FORM_SHEET) {
        add_square(form, 2, 1, 0);
        memcpy(form->uvs, (const float[]){0, 0, 1, 0, 0, 1, 1, 1}, sizeof(float[8]));
    } else {
        revolve(form, (const ring[]){{0, -0.5F, 0, -1}, {0.5F, -0.5F, 0, -1}}, 2);
        if (form->kind == MARROW_CONE) {
            /* A ring near the tip keeps the shading from breaking into stripes. */
            revolve(form,
                    (const ring[]){{0.5F, -0.5F, 2, 1}, {0.125F, 0.25F, 2, 1}, {0, 0.5F, 2, 1}}, 3);
            return;
        }
        revolve(form, (const ring[]){{0.5F, -0.5F, 1, 0}, {0.5F, 0.5F, 1, 0}}, 2);
        revolve(form, (const ring[]){{0.5F, 0.5F, 0, 1}, {0, 0.5F, 0, 1}}, 2);
    }
}
