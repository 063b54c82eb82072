/* Changes which way a bone faces. */
#include "model/model.h"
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
    mr_suggestion nearest = {.word = bone};
    for (int at = 0; at < model->bone_count; at++) {
        if (mr_same(model->bones[at].name, bone)) {
            model->bones[at].billboard = (mr_billboard)word->value;
            model->has_patches = true;
            return MARROW_OK;
        }
        mr_suggest(&nearest, model->bones[at].name);
    }
    return mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model, 0), "no-such-bone",
                   "there is no bone \"%s\" to make a billboard; %s", bone,
                   mr_advise(&nearest, model->script ? "convert the scene to a model first"
                                                     : "marrow tree lists the bones")
                       .text);
}
