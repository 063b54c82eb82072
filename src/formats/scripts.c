/* A scene can import any model, so it is handed the loader here. */
#include "formats/scripts.h"

#include "base/path.h"
#include "formats/load.h"
#include "scene/lua/script.h"
#include "scene/run.h"

/* Only by its name, so that no other file is ever run. */
static bool recognise(const mr_input *input)
{
    return mr_same_ignoring_case(mr_path_extension(input->path), ".lua");
}

static unsigned probe(mr_input *input)
{
    (void)input;
    return MARROW_HOLDS_SCRIPT;
}

static bool read_script(mr_input *input, marrow_model *model, const char *wanted)
{
    (void)wanted;
    return mr_script_read(input, model, mr_load_model);
}

const mr_codec mr_script_codec = {recognise, probe, read_script};

marrow_status marrow_model_build(marrow_context *context, const char *path, marrow_cue *build,
                                 void *user, marrow_model **model)
{
    mr_begin(context);
    *model = mr_model_new(context, path);
    if (*model)
        mr_give_script(context, *model, (mr_program_of_scene){build, user, .load = mr_load_model});
    if (mr_finish(context, *model ? (*model)->arena : NULL, path) != MARROW_OK) {
        marrow_model_free(*model);
        *model = NULL;
    }
    return context->status;
}
