/* What a baked material cannot show, counted and then said once for each kind. */
#ifndef MR_CONVERT_BAKE_LOSSES_H
#define MR_CONVERT_BAKE_LOSSES_H

#include "convert/bake_look.h"

typedef enum {
    MR_LOSES_VIEW,
    MR_LOSES_BACK_LIGHT,
    MR_LOSES_BLEND,
    MR_LOSES_TESTS,
    MR_LOSES_DETAIL,
    MR_LOSES_FADING_IN,
    MR_BAKE_LOSS_KINDS
} mr_bake_loss;

/* Zeroed is none. */
typedef struct {
    int materials[MR_BAKE_LOSS_KINDS];
    const char *first_names[MR_BAKE_LOSS_KINDS];
    bool *is_animated; /* for each material */
    bool lights_backs;
} mr_bake_losses;

/* Takes the materials' channels out of the clips, and says so. It comes before the others. */
void mr_drop_material_motion(marrow_context *context, marrow_model *model, mr_bake_losses *losses);

void mr_count_bake_losses(mr_bake_losses *losses, const mr_look *look, int material);
void mr_report_bake_losses(marrow_context *context, const marrow_model *model,
                           const mr_bake_losses *losses);

#endif
