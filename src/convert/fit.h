/* The steps that ready a clone of a model for writing. Each changes only what it must, and says so.
 */
#ifndef MR_CONVERT_FIT_H
#define MR_CONVERT_FIT_H

#include "base/names.h"
#include "formats/exchange.h"
#include "mesh/part.h"
#include "model/overflow.h"
#include "model/pbr.h"
#include "pose/skin.h"

typedef struct {
    int max_bones;
    bool optimize, quantize, rigid;
    bool only_edited;    /* other textures are left as they are */
    int texture_format;  /* an mr_texel_format, or MR_NONE to go by content */
    size_t texture_room; /* in bytes, for all of them; 0 for no limit */
} mr_fit_settings;

/* Whether any setting is given that only fitting obeys. */
static inline bool mr_asks_for_fitting(const mr_fit_settings *fit)
{
    return fit->optimize || fit->quantize || fit->rigid || fit->texture_format != MR_NONE;
}

/* bind_pose.c: where skins' inverse binds disagree with the skeleton, moves it to their bind pose.
 * Returns whether any did. */
bool mr_move_to_bind_pose(marrow_context *context, marrow_model *model);
/* How far apart the bones that the set uses would put its vertices; 0 if they agree. */
float mr_bind_disagreement(const marrow_pose *rest, const mr_placed_bone *placed,
                           const mr_shape *shape, const mr_set *set);

typedef enum { MR_MORPHS, MR_DUAL_QUATERNIONS } mr_deformation;

/* losses.c: the farthest that a vertex strays without that, at moments spread over the clips. */
float mr_measure_loss(marrow_model *model, mr_deformation lost);

/* linear_skins.c: it says how far that moves the vertices. */
void mr_make_skins_linear(marrow_context *context, marrow_model *model);

/* rigid.c: appends an unskinned piece for each bone that moves some triangle most, with those
 * triangles where they stand at rest. The part must have no inverse binds, and the bones are placed
 * in the model's space. Returns whether any triangle had more than one bone. */
bool mr_split_by_bones(const mr_part *part, const marrow_pose *rest, const mr_placed_bone *placed,
                       mr_part **pieces, int *count);

/* for_camera.c: lines and points become bars as wide as the model's camera shows them, and a
 * texture that is projected from the screen gets UVs. */
void mr_thicken_lines(marrow_context *context, marrow_model *model);
void mr_bake_projections(marrow_context *context, marrow_model *model);

/* lights.c: for lit materials, where the model has no light. */
void mr_add_default_light(marrow_context *context, marrow_model *model);
/* The lamps that shine in that pose become the console's lights, if any material is lit. Returns
 * whether they have. */
bool mr_light_by_lamps(const mr_export *job, const marrow_pose *pose);
/* A CGFX holds ambient light only as part of another, so this adds a black one if there is none. */
void mr_carry_ambient_light(mr_light_set *set);
/* For a banner that has lights. */
void mr_warn_of_backlight(marrow_context *context, const marrow_model *model);

/* finishes.c: gloss, metal, glass and occlusion, for the console's materials that were made from
 * PBR ones. It comes after the clips and the lights, and reports what is still lost. */
void mr_give_finishes(const mr_export *job, const mr_fit_settings *settings);
/* finish_stages.c: leaves a material that was given one matte again, and returns its metalness,
 * roughness and occlusion. Any other material stays as it is. `had_more` says whether those leave
 * out a coat, a sheen or a strong reflectance. */
mr_pbr mr_take_finish(const marrow_model *model, mr_material *material, bool *had_more);

/* bake.c: each material becomes an unlit one that shows the console's look in that pose, from the
 * front. It comes before the pose is applied, and keeps the numbers of the meshes and materials.
 * Clips that are kept must have been readied for exchange. */
void mr_bake_looks(const mr_export *job, const marrow_pose *pose, const mr_fit_settings *settings,
                   unsigned traits, bool keeps_clips);

/* two_sided.c: gives the backs that can be seen faces of their own, so that they are lit. `room` is
 * the most bytes for all the geometry, or 0 for no limit. */
void mr_light_both_sides(marrow_context *context, marrow_model *model,
                         const mr_fit_settings *settings, size_t room);

/* fit_materials.c. The first leaves only what the console's materials use: it drops the other maps
 * with their textures, and makes glTF's texture transforms the console's. Writers report that. */
void mr_fit_materials(marrow_context *context, marrow_model *model);
void mr_drop_variants(marrow_context *context, marrow_model *model);

/* fit_shapes.c and fit_textures.c: the console's limits. */
void mr_fit_shapes(marrow_context *context, marrow_model *model, const mr_fit_settings *settings);
void mr_fit_textures(marrow_context *context, marrow_model *model, const mr_fit_settings *settings);
/* Only those that were put in. If none was, a format in the settings is for all that the file
 * itself holds, and those that it changes become edits. */
void mr_fit_textures_for_patch(marrow_context *context, marrow_model *model,
                               mr_fit_settings settings);

/* clear_at_rest.c: a material that only a clip makes visible rests as it is when it shows most.
 * With `keeps_keys` the clips still play as before. It comes before they are readied. */
void mr_show_what_clips_reveal(marrow_context *context, marrow_model *model, bool keeps_keys);

/* nearest_pbr.c: the PBR material that is nearest to each, in a format with those traits. It may
 * add textures with stages folded in. The clips must have been readied for exchange, and will
 * change the PBR materials in place of the console's. */
void mr_find_nearest_pbrs(mr_export *job, unsigned traits, mr_pbr *pbrs);
/* Those that a glTF would get, from a clone that has not been readied. It spoils the clone's clips.
 */
void mr_find_pbrs_of_gltf(marrow_context *context, marrow_model *clone,
                          const marrow_model *original, mr_pbr *pbrs);

/* nearest_paint.c: the vertex colour that gives a console material the look which it has on a mesh
 * without any. It may be past white. */
vec4s mr_paint_of_bare_vertices(const mr_material *material);

/* merge_twins.c: faces that are doubled back to back become one, where that shows the same. The
 * exchange must have its materials, and no pieces yet. */
void mr_merge_twins(mr_export *job, mr_exchange *exchange, bool holds_two_sides);

/* exchange.c. The traits are the format's. False after a failure. */
bool mr_prepare_exchange(mr_export *job, unsigned traits, mr_exchange *exchange);

#endif
