/* What `marrow tree` tells about a posed model, before it takes any one form. */
#ifndef MR_REPORT_OUTLINE_H
#define MR_REPORT_OUTLINE_H

#include "model/pbr.h"
#include "pose/file_camera.h"

/* The part of a shape that one bone moves. */
typedef struct {
    int bone; /* MR_NONE for a part in the model's own space */
    int shape;
    mr_skinning skinning;
    size_t vertices, triangles; /* the triangles only where nothing is skinned */
} mr_attachment;

typedef struct {
    mr_arena *arena;
    const marrow_model *model;
    const marrow_pose *pose;
    mr_placed_bone *placed;
    mr_box bounds;
    size_t *shape_triangles;
    int *first_mesh, *next_mesh;        /* lists of the meshes that draw each shape */
    size_t slot_sizes[MR_BANNER_SLOTS]; /* unpacked; 0 for one that is damaged */

    /* Only after mr_outline_attachments: in order of bone, those of no bone first. */
    mr_attachment *attachments;
    int attachment_count;
} mr_outline;

/* False if memory is short. */
bool mr_outline_attachments(mr_outline *outline);

bool mr_write_tree_text(FILE *stream, mr_outline *outline);
bool mr_write_tree_json(FILE *stream, mr_outline *outline);
bool mr_write_tree_dot(FILE *stream, mr_outline *outline);

/* "none", "rigid" or "smooth". */
const char *mr_skinning_label(mr_skinning skinning);

/* A light of any kind, for listing. */
typedef struct {
    const char *name, *lighting, *kind;
    int set; /* MR_NONE if it is in none */
    bool is_off;
} mr_listed_light;

/* tree_staging.c. `index` counts through a BCH's lights, or else the fragment and vertex lights of
 * every set; false past the last. The printers write what follows a name. */
bool mr_light_at(const marrow_model *model, int index, mr_listed_light *listed);
void mr_print_fog(FILE *stream, const struct mr_fog *fog);
void mr_print_scene(FILE *stream, const struct mr_file_scene *scene);
struct json_t *mr_describe_fog(const struct mr_fog *fog);
struct json_t *mr_describe_scene(const struct mr_file_scene *scene);

const char *mr_lamp_label(mr_lamp_kind kind);

const char *mr_lens_label(mr_camera_lens lens);

/* tree_menu.c. The first measures a banner's slots, and warns of the parts that are damaged; it is
 * false if memory is short. The last three are for a model that has such a part. */
bool mr_outline_banner(marrow_context *context, mr_outline *outline);
void mr_print_menu_parts(FILE *stream, const mr_outline *outline);
struct json_t *mr_describe_banner(const mr_outline *outline);
struct json_t *mr_describe_sound(const mr_outline *outline);
struct json_t *mr_describe_icon(const mr_outline *outline);

/* tree_surfaces.c. Colours are linear for a physically based material, and otherwise as displayed.
 */
struct json_t *mr_describe_surface(const marrow_model *model, const mr_pbr *surface);
struct json_t *mr_describe_lamp(const mr_outline *outline, int index);
/* Adds to the item of a camera that is on a bone. */
void mr_describe_aim(const mr_outline *outline, const mr_file_camera *camera, struct json_t **item);
/* How many numbers the value has, or 0 if it is at its default. */
int mr_get_unusual_value(const mr_pbr *surface, mr_pbr_value which, float numbers[4]);
const char *mr_surface_label(const mr_pbr *surface);
/* Empty where 1 is full strength. */
const char *mr_lamp_unit(const mr_lamp *lamp);

#endif
