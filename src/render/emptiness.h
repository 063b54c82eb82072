/* A picture in which nothing shows, and the likeliest reason. */
#ifndef MR_RENDER_EMPTINESS_H
#define MR_RENDER_EMPTINESS_H

#include "image/image.h"
#include "pose/bones.h"

/* Warns if every pixel is the background. The arena is for scratch. */
void mr_warn_if_empty(marrow_context *context, mr_arena *arena, const marrow_image *picture,
                      const marrow_pose *pose, const mr_placed_bone *placed,
                      const marrow_camera *camera);

#endif
