/* The file from which a model takes clips. */
#ifndef MR_EDIT_CLIP_DONOR_H
#define MR_EDIT_CLIP_DONOR_H

#include "anim/borrow.h"

/* A model with clips, for the caller to free; NULL after an error, which it reports. */
marrow_model *mr_load_clip_donor(marrow_context *context, const marrow_model *model,
                                 const char *path);

typedef struct {
    const marrow_model *model, *donor;
    mr_range bones, clips;    /* of the model, and of the donor */
    mr_retargeting otherwise; /* unless the context asks for it */
} mr_clip_request;

/* Pairs the bones as the context's settings have it, and then borrows the clips. */
mr_borrowed mr_take_clips(marrow_context *context, mr_arena *arena, mr_clip_request request);

typedef struct {
    mr_texture *textures;
    int count;
} mr_texture_list;

/* The model's textures, and then copies of the donor's that the clips switch to and the model
 * lacks. It binds the clips to those, and warns of any that neither has. */
mr_texture_list mr_take_clip_textures(marrow_context *context, mr_arena *arena,
                                      const marrow_model *model, const marrow_model *donor,
                                      mr_clip *clips, int count);

#endif
