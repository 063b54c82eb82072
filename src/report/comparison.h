/* The steps of comparing two models. Items are paired by name, so their order does not count. */
#ifndef MR_REPORT_COMPARISON_H
#define MR_REPORT_COMPARISON_H

#include "model/pbr.h"
#include "report/difference.h"

/* Each pair holds the first model's, and then the second's. */
typedef struct {
    marrow_difference *result;
    mr_arena *arena;
    const marrow_model *models[2];
    size_t memory_limit; /* of an arena that one step needs for itself */
    mr_placed_bone *placed[2];
    int *bone_partners[2], *texture_partners[2], *material_partners[2];
    int *lamp_partners[2], *camera_partners[2], *fog_partners[2];
    bool *is_for_staging[2]; /* for each bone */
    struct mr_cloud {
        mr_arena *arena;
        vec3s *points;
        int count;
    } clouds[2];
    double allowed; /* as a length */

    /* Unless both are the console's: each material's nearest PBR material, and the copies of the
     * models that hold the textures of those. */
    mr_pbr *surfaces[2];
    marrow_model *clones[2];
    mr_map compared_maps;
    bool *materials_agree; /* for each of the first's, at rest */
} mr_comparison;

#define MR_ONE_LEVEL (1.01F / 255)

/* Their alphas do not count. */
static inline bool mr_colors_agree(mr_color a, mr_color b)
{
    return fmaxf(fmaxf(fabsf(a.r - b.r), fabsf(a.g - b.g)), fabsf(a.b - b.b)) < MR_ONE_LEVEL;
}

/* compare_models.c. The first uses the bones as they have been placed. The second is NULL if the
 * first model's bone and its partner stand alike. */
double mr_posed_gap(mr_comparison *self, const marrow_pose *const poses[2]);
const char *mr_misplacement(const mr_comparison *self, int bone);
/* Whether each material is on the same vertices in both. */
void mr_compare_coverage(mr_comparison *self, const marrow_pose *const poses[2]);

/* compare_textures.c: textures and lookup tables. */
void mr_compare_textures(mr_comparison *self);
void mr_compare_tables(const mr_comparison *self);
bool mr_have_same_texels(mr_arena *arena, const mr_texture *a, const mr_texture *b);

/* compare_materials.c */
void mr_compare_materials(marrow_context *context, mr_comparison *self);
/* Of those that agree at rest. Where just one side is the console's, it only marks in `changed`
 * which of them a clip has changed. */
void mr_compare_played_materials(mr_comparison *self, const marrow_pose *const poses[2],
                                 bool *const changed[2]);

/* compare_pbr.c. Each notes how the two differ. */
void mr_compare_pbr_values(const mr_comparison *self, const char *name, const mr_pbr *a,
                           const mr_pbr *b);
void mr_compare_pbr_maps(mr_comparison *self, const char *name, const mr_pbr *a, const mr_pbr *b);
void mr_compare_placements(const mr_comparison *self, const char *name, const mr_pbr *a,
                           const mr_pbr *b);
bool mr_have_same_values(const mr_pbr *a, const mr_pbr *b);
bool mr_have_same_placements(const mr_pbr *a, const mr_pbr *b);
/* Whether that map is there, and has any effect. */
bool mr_map_shows(const mr_pbr *pbr, mr_map_role role);

/* compare_corners.c: winding, lines, normals, UVs, colours and variants, where the vertices agree
 * to within `gap`. What it notes begins with `when`. */
void mr_compare_corners(const mr_comparison *self, const marrow_pose *const poses[2], double gap,
                        const char *when);

/* compare_staging.c. The next three are for those that the first has paired. */
void mr_compare_staging(marrow_context *context, mr_comparison *self,
                        const marrow_pose *const poses[2]);
void mr_compare_lamps(const mr_comparison *self, const marrow_pose *const poses[2]);
void mr_compare_cameras(const mr_comparison *self, const marrow_pose *const poses[2]);
void mr_compare_fogs(const mr_comparison *self, const marrow_pose *const poses[2]);
/* The console's lights go by their places in their sets. */
void mr_compare_light_sets(const mr_comparison *self, const marrow_pose *const poses[2]);

/* compare_clips.c. It only plays them if asked. */
void mr_compare_clips(marrow_context *context, mr_comparison *self, bool plays);

#endif
