/* What a baked material cannot show, counted and then said once for each kind. */
#ifndef MR_CONVERT_BAKE_LOSSES_H
#define MR_CONVERT_BAKE_LOSSES_H

#include "convert/bake_motion.h"
#include "formats/export.h"

typedef enum {
    MR_LOSES_VIEW,
    MR_LOSES_LEVELS,
    MR_LOSES_BETWEEN_VERTICES, /* this and those above are only noted */
    MR_LOSES_BACK_LIGHT,
    MR_LOSES_BLEND,
    MR_LOSES_TESTS,
    MR_LOSES_DETAIL,
    MR_LOSES_FADING_IN,
    MR_LOSES_MOTION,
    MR_BAKE_LOSS_KINDS
} mr_bake_loss;

/* Zeroed is none. */
typedef struct {
    int materials[MR_BAKE_LOSS_KINDS];
    const char *first_names[MR_BAKE_LOSS_KINDS];
    bool *is_animated; /* for each material */
    bool lights_backs;
} mr_bake_losses;

void mr_begin_bake_losses(const mr_export *job, mr_bake_losses *losses);
void mr_count_bake_losses(mr_bake_losses *losses, const mr_look *look, const mr_bake_motion *motion,
                          mr_alpha_mode alpha_mode);
void mr_report_bake_losses(marrow_context *context, const marrow_model *model,
                           const mr_bake_losses *losses);

#endif
