/* Changes which way a bone faces. */
#include "edit/edit.h"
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
    if (found != MR_NONE &&
        mr_record_edit(model->arena, &model->origin, (mr_model_edit){MR_EDITED_BILLBOARD, found}))
        model->bones[found].billboard = (mr_billboard)word->value;
    return mr_finish_editing(context, model);
}
