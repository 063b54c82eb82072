/* Changes which way a bone faces. */
#include "edit/edit.h"
#include "edit/upright.h"
#include "model/words.h"

marrow_status marrow_model_set_billboard(marrow_context *context, marrow_model *model,
                                         const char *bone, const char *mode)
{
    mr_begin(context);
    const mr_word *word = mr_find_word(mr_billboard_words, mode);
    if (!word)
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "there is no billboard mode \"%s\"; choose Off, World, WorldViewpoint, "
                       "Screen, ScreenViewpoint, YAxial or YAxialViewpoint",
                       mode);
    int found = mr_find_bone(context, model, bone, "to make a billboard");
    if (found == MR_NONE ||
        !mr_record_edit(model->arena, &model->origin, (mr_model_edit){MR_EDITED_BILLBOARD, found}))
        return mr_finish_editing(context, model);
    mr_billboard chosen = (mr_billboard)word->value;
    if (model->bones[found].billboard == MR_BILLBOARD_OFF && chosen != MR_BILLBOARD_OFF)
        mr_stand_upright(context, model, found,
                         chosen == MR_BILLBOARD_SCREEN || chosen == MR_BILLBOARD_SCREEN_VIEWPOINT);
    if (context->status == MARROW_OK)
        model->bones[found].billboard = chosen;
    else
        model->origin.edit_count--;
    return mr_finish_editing(context, model);
}
