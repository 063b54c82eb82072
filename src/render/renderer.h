/* The renderer's few calls beyond the public ones. */
#ifndef MR_RENDER_RENDERER_H
#define MR_RENDER_RENDERER_H

#include "base/cpu.h"
#include "base/pool.h"
#include "pose/bones.h"
#include "render/kernels.h"

/* The processor must support that level. */
const mr_kernels *mr_kernels_for(mr_simd level);

/* marrow_renderer_new, with the kernels given. */
marrow_status mr_renderer_new(marrow_context *context, const marrow_model *model,
                              const mr_kernels *kernels, marrow_renderer **renderer);

/* marrow_render, within a call that has begun. A `viewer` takes the place of the view's camera.
 * With `may_fill_later`, nothing is said of meshes or a bone that are missing. NULL after a
 * failure, which it reports. */
const marrow_image *mr_render(marrow_context *context, marrow_renderer *renderer,
                              const marrow_pose *pose, const marrow_view *asked,
                              const mr_viewer *viewer, bool may_fill_later);

/* Its threads, for errands between and beside frames. */
mr_pool *mr_renderer_pool(const marrow_renderer *renderer);

/* The bone whose weights the view shows, or MR_NONE. */
int mr_weighed_bone(const marrow_model *model, const marrow_view *view);

#endif
