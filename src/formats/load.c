/* Finds the reader for a file, by its content. */
#include "formats/load.h"

#include "anim/clips.h"
#include "base/text.h"
#include "formats/cgfx/cgfx.h"
#include "formats/cmdl/cmdl.h"
#include "formats/dcc/dcc.h"
#include "formats/gltf/gltf.h"
#include "formats/pictures.h"
#include "model/check.h"
#include "scene/lua/script.h"

typedef struct {
    bool (*recognise)(const mr_input *input);
    bool (*read)(mr_input *input, marrow_model *model, const char *wanted);
} format;

static const format formats[] = {
    {mr_script_recognise, mr_script_read}, /* by its name, so before any guess from content */
    {mr_cgfx_recognise, mr_cgfx_read},
    {mr_gltf_recognise, mr_gltf_read},
    {mr_picture_recognise, mr_picture_read},
    /* After those, since it looks for words that a name may hold; before other XML, for COLLADA. */
    {mr_dcc_recognise, mr_dcc_read},
    {mr_cmdl_recognise, mr_cmdl_read},
};

/* Files that people bring by mistake, often because they share an extension with ours. */
static const struct {
    const char *magic, *description;
} strangers[] = {
    {"BCH", "a BCH (H3D) file, another container than CGFX or its XML"},
    {"GST2", "a texture of the Godot engine"},
    {"\xDE\xAD\xBA\xBE", "a model of Retro Studios"},
    {"-- Cafu", "a model of the Cafu engine"},
    {"PK\x03\x04", "a ZIP archive"},
    {"\x1F\x8B", "a gzip archive"},
};

static void report_unknown(const mr_input *input)
{
    const char *description = input->head_size ? "in no format that Marrow reads" : "empty";
    for (int at = 0; at < MR_COUNT(strangers); at++)
        if (mr_input_starts_with(input, strangers[at].magic))
            description = strangers[at].description;
    mr_error(input->context, (mr_place){input->path, 1}, "unknown-format",
             "this file is %s; give NintendoWare XML, CGFX, glTF, FBX, COLLADA, OBJ, PNG, JPEG or "
             "a .lua "
             "scene",
             description);
}

static bool read_input(mr_input *input, marrow_model *model, const char *wanted)
{
    const format *found = formats;
    while (found < formats + MR_COUNT(formats) && !found->recognise(input))
        found++;
    if (found == formats + MR_COUNT(formats)) {
        report_unknown(input);
        return false;
    }
    bool is_whole =
        found->read(input, model, wanted) && mr_arena_state(model->arena) == MR_MEMORY_FINE;
    if (is_whole)
        mr_check_model(input->context, model);
    if (wanted && input->context->status == MARROW_OK && !mr_same(mr_model_name(model), wanted))
        mr_fail(input->context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-model",
                "the file has no model \"%s\", only \"%s\"; leave out --model", wanted,
                mr_model_name(model));
    return is_whole && mr_arena_state(model->arena) == MR_MEMORY_FINE;
}

bool mr_read_model(marrow_context *context, marrow_model *model, const char *wanted)
{
    mr_input input;
    if (!mr_input_open(&input, context, model->path))
        return false;
    context->reading_into = model->arena;
    bool is_whole = read_input(&input, model, wanted);
    context->reading_into = NULL;
    mr_input_close(&input);
    return is_whole;
}

marrow_status marrow_model_load(marrow_context *context, const char *path, const char *name,
                                marrow_model **model)
{
    mr_begin(context);
    *model = mr_model_new(context, path);
    if (*model)
        mr_read_model(context, *model, name);
    marrow_status status = mr_finish(context, *model ? (*model)->arena : NULL, path);
    if (status != MARROW_OK) {
        marrow_model_free(*model);
        *model = NULL;
    }
    return status;
}

marrow_status marrow_model_add_clips(marrow_context *context, marrow_model *model, const char *path)
{
    marrow_model *donor = NULL;
    if (marrow_model_load(context, path, NULL, &donor) != MARROW_OK)
        return context->status;
    if (model->script || donor->script)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model->script ? model : donor),
                "scene-clips", "a scene neither takes nor lends clips; convert it to .glb first");
    else
        mr_borrow_clips(context, model, donor);
    marrow_model_free(donor);
    return mr_finish(context, model->arena, model->path);
}
