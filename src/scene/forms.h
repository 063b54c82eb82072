/* The geometry of primitives. Equal ones are stored once, however often they are made or placed. */
#ifndef MR_SCENE_FORMS_H
#define MR_SCENE_FORMS_H

#include "scene/scene.h"

/* The solids come first, as marrow_solid numbers them. */
typedef enum {
    MR_FORM_SHEET = MARROW_CONE + 1,
    MR_FORM_POINT,
    MR_FORM_POLYLINE,
    MR_FORM_OUTLINE,
    MR_FORM_POLYGON
} mr_form_kind;

/* One block, with its arrays after it. */
typedef struct mr_form {
    mr_vertices vertices;
    mr_stream stream;
    int kind;
    vec3s *positions, *normals;
    float *uvs;
    uint32_t *indices;
    const float *key; /* its kind, and the points that it was made from */
    size_t key_size, bytes;
    bool is_used;
} mr_form;

typedef struct mr_forms {
    mr_form **all;
    int count;
    mr_map by_key;
    float *key; /* scratch */
    size_t bytes, bytes_after_sweep;
} mr_forms;

/* Solids and the sheet take no points, and fill the cube of side 1 about the origin. NULL if memory
 * is short. */
mr_form *mr_form_of(marrow_scene *scene, int kind, const double *points, size_t count);

const char *mr_form_name(const mr_form *form);

/* Once enough have piled up, frees those that nothing uses any more, and returns true. */
bool mr_sweep_forms(marrow_scene *scene);

/* solids.c: appends to a form that has room for this many. */
enum { MR_SOLID_VERTICES = 544, MR_SOLID_INDICES = 2880 };
void mr_shape_solid(mr_form *form);

/* polygon.c: gives normals and up to count - 2 triangles to a form's positions. */
void mr_fill_polygon(mr_arena *arena, mr_form *form);

#endif
