/* What glass shows: a picture of all else, blurred further at each level. */
#ifndef MR_RENDER_GLASS_H
#define MR_RENDER_GLASS_H

#include "render/frame.h"

/* Zeroed at first. */
typedef struct {
    mr_sampler sampler;
    uint32_t *texels;
    void *memory;
} mr_backdrop;

/* The background, as that picture holds it. */
uint32_t mr_background_behind(uint32_t background);

/* False if memory is short. */
bool mr_make_backdrop(mr_arena *arena, const marrow_image *picture, mr_backdrop *backdrop);

#endif
