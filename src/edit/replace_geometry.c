#include "edit/edit.h"

marrow_status marrow_model_replace_geometry(marrow_context *context, marrow_model *model,
                                            const char *path)
{
    mr_begin(context);
    mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-replacement",
            "this is not built yet");
    return mr_finish_editing(context, model);
}
