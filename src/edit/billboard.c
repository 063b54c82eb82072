/* Changes which way a bone faces. */
#include "anim/curves.h"
#include "edit/edit.h"
#include "edit/upright.h"
#include "model/words.h"

static void warn_of_lost_turns(marrow_context *context, const marrow_model *model, int bone)
{
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_target *target = &clip->channels[at].target;
            if ((target->property == MR_ANIMATES_ROTATION ||
                 target->property == MR_ANIMATES_EULER) &&
                target->item == bone && mr_curve_changes(&clip->channels[at].curve)) {
                mr_warn(context, mr_place_at(model, model->bones[bone].extras.location),
                        "turned-billboard",
                        "clip \"%s\" turns bone \"%s\", and as this kind of billboard it stays "
                        "upright; choose the mode Screen, or make its parent the billboard",
                        clip->name, model->bones[bone].name);
                return;
            }
        }
    }
}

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
    bool rolls = chosen == MR_BILLBOARD_SCREEN || chosen == MR_BILLBOARD_SCREEN_VIEWPOINT;
    if (model->bones[found].billboard == MR_BILLBOARD_OFF && chosen != MR_BILLBOARD_OFF) {
        mr_stand_upright(context, model, found, rolls);
        if (!rolls)
            warn_of_lost_turns(context, model, found);
    }
    if (context->status == MARROW_OK)
        model->bones[found].billboard = chosen;
    else
        model->origin.edit_count--;
    return mr_finish_editing(context, model);
}
