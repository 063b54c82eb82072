/* The vector code, compiled once for each width, and the scratch memory that it works in. */
#ifndef MR_RENDER_KERNELS_H
#define MR_RENDER_KERNELS_H

#include "render/bins.h"

enum { MR_SPOTS_TOGETHER = 128 };

struct mr_spot;

/* The colours that a material gives, and what it then leaves on two backdrops. */
typedef struct {
    uint32_t colors[MR_SPOTS_TOGETHER];
    uint32_t over_black[MR_SPOTS_TOGETHER], over_white[MR_SPOTS_TOGETHER];
} mr_shaded_spots;

typedef struct {
    /* Each worker needs one zeroed block of this size, aligned to 64 bytes. */
    size_t scratch_size;
    /* Skins, projects, culls and bins a cluster. */
    void (*bin_cluster)(void *scratch, const mr_frame *frame, const mr_draw *draw,
                        const mr_cluster *cluster, mr_binner *binner);
    /* Draws a tile's triangles and writes its finished pixels. */
    void (*draw_tile)(void *scratch, const mr_frame *frame, int tile);

    /* For texture space. A record has the program's fields, the first three a place in view space.
     */
    void (*record_cluster)(void *scratch, const mr_frame *frame, const mr_draw *draw,
                           const mr_cluster *cluster, float *records);
    /* The triangles are of such records, and have one program. */
    void (*shade_spots)(void *scratch, const mr_frame *frame, const mr_triangle *triangles,
                        const struct mr_spot *spots, int count, mr_shaded_spots *shaded);

    /* For render/probe.h. */
    void (*combine_colors)(const mr_combiner *combiner, const uint32_t *const *inputs, int count,
                           uint32_t *colors);
    void (*read_texels)(const mr_sampler *sampler, const vec2s *places, int count,
                        uint32_t *texels);
    void (*merge_alone)(const mr_blend *blend, const mr_alpha_test *test, const uint32_t *colors,
                        int count, uint32_t backdrop, uint32_t *results);

    /* For render/environment.h: the mean light under a GGX lobe about each axis. It is quickest
     * where the axes lie close together. */
    void (*blur_light)(const mr_light_pyramid *source, float alpha,
                       const vec3s axes[MR_BLURRED_TOGETHER], vec3s lights[MR_BLURRED_TOGETHER]);
} mr_kernels;

extern const mr_kernels mr_kernels_baseline, mr_kernels_avx2, mr_kernels_avx512;

#endif
