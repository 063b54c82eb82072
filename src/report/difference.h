/* How two models, pictures, sounds or icons differ. */
#ifndef MR_REPORT_DIFFERENCE_H
#define MR_REPORT_DIFFERENCE_H

#include "base/number.h"
#include "image/image.h"
#include "pose/skin.h"

typedef enum {
    MR_IN_BONES,
    MR_IN_HIERARCHY,
    MR_IN_GEOMETRY,
    MR_IN_MATERIALS,
    MR_IN_TEXTURES,
    MR_IN_TABLES,
    MR_IN_CLIPS,
    MR_IN_PIXELS,
    MR_IN_LIGHTS,
    MR_IN_CAMERAS,
    MR_IN_SLOTS,
    MR_IN_SOUND,
    MR_IN_TITLES,
    MR_IN_SETTINGS,
    MR_ASPECTS
} mr_aspect;

typedef enum { MR_OF_MODELS, MR_OF_PICTURES, MR_OF_SOUNDS, MR_OF_ICONS } mr_compared;

typedef struct {
    size_t count, differing;
    int largest; /* in any one channel */
    double psnr;
} mr_pixel_gap;

struct marrow_difference {
    mr_arena *arena;
    const char *paths[2];
    double tolerance;
    struct mr_change {
        mr_aspect aspect;
        const char *text;
    } * changes; /* the first few of each aspect */
    int change_count;
    size_t counts[MR_ASPECTS];
    const char *moment; /* while a clip plays: where in it, and each change is then the clip's */

    mr_compared kind;
    marrow_image pictures[2], map; /* each may have no pixels */
    mr_pixel_gap gap;

    double distance, diagonal; /* the largest between posed vertices, and the larger model's */
};

/* NULL if memory is short. */
marrow_difference *mr_difference_new(const marrow_context *context, const char *first,
                                     const char *second, double tolerance);
void mr_note_change(marrow_difference *self, mr_aspect aspect, const char *format, ...)
    MR_PRINTF(3, 4);

/* To three digits, for people. */
mr_number_text mr_format_rounded(double value);

/* compare_pictures.c. They are of one size. `map` may be NULL. */
mr_pixel_gap mr_pixel_gap_of(const marrow_image *a, const marrow_image *b, double tolerance,
                             uint32_t *map);
void mr_compare_pictures(marrow_difference *self);

/* compare_models.c */
void mr_compare_models(marrow_context *context, marrow_difference *self,
                       const marrow_pose *const poses[2]);

/* compare_menu.c. The last is for all but the model that both have opened. */
void mr_compare_sounds(marrow_difference *self, const mr_sound *a, const mr_sound *b,
                       double tolerance);
void mr_compare_icons(marrow_difference *self, const marrow_model *a, const marrow_model *b);
void mr_compare_banners(marrow_difference *self, const marrow_model *first,
                        const marrow_model *second);

static inline const char *mr_side_name(int side)
{
    return side ? "second" : "first";
}

/* pairing.c: for each of two lists of names, the place of the same name in the other or MR_NONE;
 * repeats pair off in order. `names` is the first item's name, and `stride` an item's size. */
typedef struct {
    const char *const *names;
    int count;
    size_t stride;
} mr_name_list;

#define MR_NAMES(items, count)                                                                     \
    ((mr_name_list){(count) ? &(items)->name : NULL, count, sizeof *(items)})

bool mr_pair_names(mr_arena *arena, mr_name_list first, mr_name_list second, int *partners[2]);

/* The same, and it notes each name that has no partner. `kind` stands before the name. */
bool mr_pair_or_note(marrow_difference *self, mr_aspect aspect, const char *kind,
                     mr_name_list first, mr_name_list second, int *partners[2]);

/* nearest.c: the farthest that a point of either list lies from the other. Reorders both. */
double mr_farthest_gap(vec3s *first, size_t first_count, vec3s *second, size_t second_count);

#endif
