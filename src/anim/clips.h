/* What is done to whole clips. */
#ifndef MR_ANIM_CLIPS_H
#define MR_ANIM_CLIPS_H

#include "model/model.h"

/* Adds a copy of another clip's channel, which shares its keys and its textures. */
static inline void mr_keep_channel(mr_arena *arena, mr_clip *clip, const mr_clip_channel *channel)
{
    mr_clip_channel *added = mr_add_channel(arena, clip, channel->target, channel->curve);
    if (added)
        *added = *channel;
}

/* Leaves clips that count frames, in curves of one number each, with as few keys as will do.
 * `original` is the model before fitting. */
void mr_ready_clips_for_console(marrow_context *context, marrow_model *model,
                                const marrow_model *original);

/* These are sets of properties, with a bit for each. */
enum {
    MR_MAP_MOTION =
        1 << MR_ANIMATES_MAP_SCALE | 1 << MR_ANIMATES_MAP_ROTATION | 1 << MR_ANIMATES_MAP_OFFSET,
    MR_UV_MOTION =
        1 << MR_ANIMATES_UV_SCALE | 1 << MR_ANIMATES_UV_ROTATION | 1 << MR_ANIMATES_UV_TRANSLATION,
    /* The nearest PBR material can follow these of the console's. */
    MR_FOLLOWED = MR_UV_MOTION | 1 << MR_ANIMATES_COLOR,
    MR_POINTED_AT = MR_FOLLOWED | MR_MAP_MOTION | 1 << MR_ANIMATES_PBR_VALUE |
                    1 << MR_ANIMATES_LAMP | 1 << MR_ANIMATES_CAMERA |
                    1 << MR_ANIMATES_BONE_VISIBILITY | 1 << MR_ANIMATES_LIGHT |
                    1 << MR_ANIMATES_VIEW
};

/* Leaves clips as glTF has them: in seconds, and each channel one segment that gives a whole value.
 * Besides the bones' motion it keeps the properties in `kept`, and says what it leaves out. Those
 * of the console's materials and staging still come a number at a time, for later steps to follow.
 */
void mr_ready_clips_for_exchange(marrow_context *context, marrow_model *model, unsigned kept);

/* Has the clips change the console's materials in place of the PBR ones, as far as those can
 * follow. It says what it leaves out, as it does for lamps and cameras. */
void mr_animate_console_materials(marrow_context *context, marrow_model *model);

/* Gives each bone that a clip places by matrices a translation, a quaternion and a scale for every
 * frame instead. It says what that loses. False past the limit, or if memory is short. */
bool mr_split_matrices(marrow_context *context, marrow_model *model);

/* Leaves out what the clips do to the console's lights, cameras and fog, and says so. */
void mr_drop_staging_tracks(marrow_context *context, marrow_model *model);
/* The same, and a clip that did nothing else goes too. It may keep what a camera or a lamp on a
 * node can follow, for convert/staging.h. */
void mr_drop_staging_clips(marrow_context *context, marrow_model *model, bool has_nodes);

/* Has the mesh nodes hide themselves, at rest and in clips, in place of the bones above them. */
void mr_hide_by_mesh_nodes(marrow_context *context, marrow_model *model);

/* For clips that are ready for the console. Afterwards they switch only mesh nodes and models, for
 * which a mesh that they show and hide gets a node of its own. */
void mr_switch_by_nodes(marrow_context *context, marrow_model *model);

/* Takes the switches of meshes, mesh nodes and models out of the clips, while those are readied for
 * exchange. A mesh that they show and hide gets a mesh node that does all of that; it counts only
 * that and its own switch, which is on unless it is never shown. NULL if there is none. */
mr_clip *mr_take_mesh_switches(marrow_context *context, marrow_model *model);
/* Gives the clips those nodes' channels, as steps over seconds. */
void mr_return_mesh_switches(marrow_model *model, const mr_clip *taken);

/* Gives each bone that is a copy of another that one's channels, unless it has its own. */
void mr_share_with_copies(mr_arena *arena, const marrow_model *model, mr_clip *clip);
/* The same for materials that are copies for another layer. It goes by name, before binding. */
void mr_share_with_layer_copies(mr_arena *arena, const marrow_model *model, mr_clip *clips,
                                int count);

/* Gives the clip new channels in that arena, with its lengths multiplied. False if one overflows.
 */
bool mr_resize_clip(mr_arena *arena, const marrow_model *model, mr_clip *clip, float factor);

#endif
