/* One run of a scene: the groups that its program has built, and its clock. */
#ifndef MR_SCENE_SCENE_H
#define MR_SCENE_SCENE_H

#include "pose/view.h"
#include "scene/library.h"

enum { MR_DEEPEST_GROUP = 1000, MR_MOST_AXES = 8 };

/* Times this close, in seconds, are the same moment. */
#define MR_INSTANT 1e-8

/* Without padding, so that pens can be compared and hashed as bytes. Files count from 1. */
typedef struct {
    float color[3], alpha;
    struct mr_pen_gradient {
        marrow_gradient mode;
        float from[2], to[2];
        mr_color colors[2];
    } gradient;
    struct mr_pen_pattern {
        int file, enabled;
        float tile[2];
    } pattern;
    float pattern_origin[2];
    float line_width;
    int unlit, two_sided;
    int image;
    int tints; /* in a recording, it keeps apart pens that start alike and change otherwise */
} mr_pen;

typedef enum {
    MR_ITEM_TRANSFORM,
    MR_ITEM_RESET,
    MR_ITEM_PEN,
    MR_ITEM_SAVE,
    MR_ITEM_RESTORE,
    MR_ITEM_PRIMITIVE,
    MR_ITEM_GROUP
} mr_item_kind;

typedef struct {
    mr_item_kind kind;
    uint8_t pen_offset, pen_size; /* the part of the pen that `pen_bytes` replace */
    bool has_matrix;              /* a primitive that is sized and placed by one */
    bool ignores_transforms;      /* a group that was handed over */
    int image;
    union {
        mat4s matrix;
        unsigned char pen_bytes[sizeof(struct mr_pen_gradient)];
        struct {
            marrow_group *group;
            const char *name;
            mr_place place;
        };
    };
    struct mr_form *form;
} mr_item;

/* A group's own place: translation * basis * turns * scale. */
typedef struct {
    double position[3];
    mat3s basis;
    vec3s scale;
    struct mr_turn {
        double axis[3], degrees;
        int motions; /* that are changing it */
    } * turns;
    int turn_count;
    unsigned version, matrix_version;
    mat4s matrix;
} mr_joint;

/* One use of a model file. */
typedef struct {
    const mr_file *file;
    marrow_group *root, **joints;
    float *weights;
    int clip;
    double started;
    bool loops;
} mr_import;

struct marrow_group {
    marrow_scene *scene;
    int number;       /* in the scene's `groups`; MR_NONE for a logic list */
    const char *name; /* interned, or NULL */
    mr_item *items;
    int item_count;
    unsigned version, reshuffles; /* count every change, and those that do more than append */
    marrow_logic *logic;
    void *user;

    mr_joint joint;
    marrow_group *holder; /* of a joint; otherwise NULL */
    mr_import *import;
    int bone; /* of that; MR_NONE for its root */

    /* Notes of the latest walk or search. */
    unsigned walk, search;
    int instance_count;
    marrow_memory *instance;
    bool is_open;
};

struct marrow_scene {
    mr_arena *arena;
    marrow_context *context; /* of the call in progress */
    const char *path;
    mr_library *library;
    bool failed;
    bool is_replay; /* this step has run before, so what it prints has been heard */

    /* For a script: its state, and where it has got to. */
    void *host;
    mr_place (*locate)(void *host);
    void (*run_clock)(void *host, bool runs); /* that limits it; reading a file does not count */

    marrow_view view, view_before;
    mr_light_set lights;
    bool has_lights;
    double length, speed; /* the length is negative until it is set */
    uint64_t random_state;

    int step;
    double now, clock, busy_until;
    struct mr_timeline *timeline;

    marrow_group *world, **groups;
    mr_import **imports;
    int group_count, import_count;
    unsigned edits, searches;
    bool has_logic;
    mr_map names; /* to their places in `interned` */
    const char **interned;
    int interned_count;
    struct mr_forms *forms;
    struct mr_troupe *troupe;
};

/* Before its first step. NULL if memory is short. */
marrow_scene *mr_scene_new(marrow_context *context, const char *path, mr_library *library);

bool mr_scene_is_sound(const marrow_scene *scene);
mr_place mr_scene_place(const marrow_scene *scene);
/* Ends the run, unless an earlier fault has. Returns false. */
bool mr_scene_fail(marrow_scene *scene, mr_place place, const char *code, const char *format, ...)
    MR_PRINTF(4, 5);
/* Fails unless it holds. The text says what is wrong and what to do. */
bool mr_require(marrow_scene *scene, bool holds, const char *text);
/* Fails unless they are finite, and far within a float. */
bool mr_check_numbers(marrow_scene *scene, const double *numbers, size_t count);
bool mr_check_color(marrow_scene *scene, const double *channels, size_t count);
/* Fails if it has no direction. */
bool mr_unit_axis(marrow_scene *scene, const double axis[3], double unit[3]);

/* One lasting copy for each text. NULL stays NULL. */
const char *mr_intern(marrow_scene *scene, const char *text);

/* ---- group.c ---- */

static inline const char *mr_group_name(const marrow_group *group)
{
    return group->name ? group->name : "model";
}

/* These take NULL too. */
bool mr_group_is_sound(const marrow_group *group);
void mr_add_item(marrow_group *group, mr_item item);
/* After any change to its items but appending. */
void mr_note_reshuffle(marrow_group *group);

/* ---- pen.c ---- */

mr_pen mr_first_pen(void);
/* The first colour among its items, which it is given if it has none. NULL after a failure. */
unsigned char *mr_first_color(marrow_group *group);

/* ---- joint.c ---- */

const mat4s *mr_joint_matrix(mr_joint *joint);
void mr_note_joint_moved(marrow_group *group);
/* Its turn about a unit axis, new if need be. NULL if memory is short. */
struct mr_turn *mr_turn_about(marrow_group *group, const double axis[3]);

/* ---- import.c ---- */

/* A file of the library, counted from 1; 0 after a failure. */
int mr_scene_picture(marrow_scene *scene, const char *path);
void mr_play_imports(marrow_scene *scene);

#endif
