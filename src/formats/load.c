/* Finds the reader for a file, by its content. */
#include <string.h>

#include "formats/cmdl/cmdl.h"
#include "model/check.h"

typedef struct {
    bool (*recognise)(const mr_input *input);
    bool (*read)(mr_input *input, marrow_model *model, const char *wanted);
} format;

static const format formats[] = {
    {mr_cmdl_recognise, mr_cmdl_read},
};

/* Files that people bring by mistake, often because they share an extension with ours. */
static const struct {
    const char *magic, *description;
} strangers[] = {
    {"CGFX", "a compiled CGFX file, and only the XML form is read"},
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
    for (int at = 0; at < MR_COUNT(strangers); at++) {
        size_t length = strlen(strangers[at].magic);
        if (input->head_size >= length && memcmp(input->head, strangers[at].magic, length) == 0)
            description = strangers[at].description;
    }
    mr_error(input->context, (mr_place){input->path, 1}, "unknown-format",
             "this file is %s; give a NintendoWare XML file (.cmdl, .cmat, .ctex or .clts)",
             description);
}

static void read_model(mr_input *input, marrow_model *model, const char *wanted)
{
    const format *found = formats;
    while (found < formats + MR_COUNT(formats) && !found->recognise(input))
        found++;
    if (found == formats + MR_COUNT(formats))
        report_unknown(input);
    else if (found->read(input, model, wanted) && mr_arena_state(model->arena) == MR_MEMORY_FINE)
        mr_check_model(input->context, model);
}

marrow_status marrow_model_load(marrow_context *context, const char *path, const char *name,
                                marrow_model **model)
{
    mr_begin(context);
    *model = mr_model_new(context, path);
    mr_input input;
    if (*model && mr_input_open(&input, context, path)) {
        context->reading_into = (*model)->arena;
        read_model(&input, *model, name);
        context->reading_into = NULL;
        mr_input_close(&input);
    }
    marrow_status status = mr_finish(context, *model ? (*model)->arena : NULL, path);
    if (status != MARROW_OK) {
        marrow_model_free(*model);
        *model = NULL;
    }
    return status;
}
