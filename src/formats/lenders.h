/* Which of a model's neighbours go with it. Hundreds of models may use the same names for their
 * textures and bones, so this goes by where a file lies and what it is called. */
#ifndef MR_FORMATS_LENDERS_H
#define MR_FORMATS_LENDERS_H

#include "formats/nearby.h"

typedef enum {
    MR_ITS_OWN, /* a namesake, or one of the numbered entries between it and the next model */
    MR_SHARED,  /* it goes with no one model */
    MR_SHARED_FROM_AFAR, /* the same at the far end of an archive, whose clips could be anyone's */
    MR_ANOTHERS
} mr_standing;

typedef struct {
    const mr_offer *offer;
    mr_standing standing;
} mr_lender;

enum { MR_MOST_LEVELS = 4 };

typedef struct {
    marrow_context *context;
    marrow_model *model;
    const mr_codec *codec;
    mr_arena *scratch;
    /* It lies outside any archive, and is not numbered as an archive's member is. */
    bool is_loose;

    /* The model's folder, and those around that as far as they are known to matter. */
    struct {
        const char *path, *name; /* the name is of the model, or of what holds it */
        mr_nearby *folder;
    } levels[MR_MOST_LEVELS];
    int level_count;

    mr_nearby **held;
    int held_count;
    mr_lender *lenders; /* the nearest first */
    int lender_count;
    bool has_lenders;
} mr_vicinity;

/* A shortage of memory in any of these shows in the model's arena, once the vicinity is left. */
bool mr_enter_vicinity(mr_vicinity *around, marrow_context *context, marrow_model *model,
                       const mr_codec *codec);
void mr_leave_vicinity(mr_vicinity *around);

/* It stays open until then. These two return NULL if there is none. */
mr_nearby *mr_hold_folder(mr_vicinity *around, const char *path);
/* The model's own at 0, and then each around that. */
mr_nearby *mr_folder_at(mr_vicinity *around, int level);

/* Lists, once, those that are the model's own or shared. */
void mr_gather_lenders(mr_vicinity *around);
/* Adds the rest of those within reach in its own folder. */
void mr_gather_strangers(mr_vicinity *around);
/* Adds the files of another folder that are named after the model. */
void mr_gather_namesakes(mr_vicinity *around, mr_nearby *folder);

/* Whether a file has a namesake in the model's folder, and that is not the model. */
bool mr_is_named_after_another(mr_vicinity *around, const char *path);

/* neighbour_clips.c: adds those of the lenders' clips that fit the model. */
void mr_borrow_nearby_clips(mr_vicinity *around);

#endif
