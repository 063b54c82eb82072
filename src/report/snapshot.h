/* A posed model as the plain structures of marrow.h. If memory is short, its arena says so. */
#ifndef MR_REPORT_SNAPSHOT_H
#define MR_REPORT_SNAPSHOT_H

#include "image/image.h"
#include "pose/skin.h"

#define MR_DEGREES_A_RADIAN (180 / GLM_PI)

typedef struct {
    marrow_channel *channels;
    int count;
} mr_shown_clip;

struct marrow_snapshot {
    mr_arena *arena;
    marrow_bone *bones;
    marrow_shape *shapes;
    marrow_material *materials;
    marrow_texture *textures;
    mr_shown_clip *clips;
    int bone_count, shape_count, material_count, texture_count, clip_count;
    mr_texture *stored_textures; /* their texels last as long as the model */
    marrow_image texels;
};

marrow_shape mr_show_mesh(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                          int mesh);
mr_shown_clip mr_show_clip(mr_arena *arena, const marrow_model *model, const mr_clip *clip);

#endif
