/* The vector code, compiled once for each width, and the scratch memory that it works in. */
#ifndef MR_RENDER_KERNELS_H
#define MR_RENDER_KERNELS_H

#include "render/bins.h"

typedef struct {
    /* Each worker needs one zeroed block of this size, aligned to 64 bytes. */
    size_t scratch_size;
    /* Skins, projects, culls and bins a cluster. */
    void (*bin_cluster)(void *scratch, const mr_frame *frame, const mr_draw *draw,
                        const mr_cluster *cluster, mr_binner *binner);
    /* Draws a tile's triangles and writes its finished pixels. */
    void (*draw_tile)(void *scratch, const mr_frame *frame, int tile);
} mr_kernels;

extern const mr_kernels mr_kernels_baseline, mr_kernels_avx2, mr_kernels_avx512;

#endif
