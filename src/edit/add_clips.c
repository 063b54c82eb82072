/* Gives a model the clips of another file. */
#include "anim/clips.h"
#include "edit/edit.h"
#include "formats/load.h"

marrow_status marrow_model_add_clips(marrow_context *context, marrow_model *model, const char *path)
{
    mr_begin(context);
    marrow_model *donor = mr_load_model(context, path, NULL);
    if (!donor)
        return context->status;
    if (model->script || donor->script)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model->script ? model : donor),
                "scene-clips", "a scene neither takes nor lends clips; convert it to .glb first");
    else
        mr_borrow_clips(context, model, donor);
    marrow_model_free(donor);
    return mr_finish_editing(context, model);
}
