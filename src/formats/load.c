/* Finds the reader for a file, by its content. */
#include "formats/load.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/banner_slots.h"
#include "formats/contents/contents.h"
#include "io/folder_cache.h"
#include "io/guard.h"
#include "io/store.h"
#include "model/check.h"
#include "model/workload.h"

/* Files that people bring by mistake, often because they share an extension with ours. */
static const struct {
    const char *magic, *description;
} strangers[] = {
    {"GST2", "a texture of the Godot engine"},
    {"\xDE\xAD\xBA\xBE", "a model of Retro Studios"},
    {"-- Cafu", "a model of the Cafu engine"},
    {"ID3", "an MP3, or another sound with its tag"},
    {"\x1F\x8B", "a gzip archive"},
};

static void report_unknown(const mr_input *input)
{
    const char *description = input->head_size ? "in no format that Marrow reads" : "empty";
    for (int at = 0; at < MR_COUNT(strangers); at++)
        if (mr_input_starts_with(input, strangers[at].magic))
            description = strangers[at].description;
    const char *unread = mr_unread_model_kind(input);
    if (unread) {
        mr_error(input->context, (mr_place){input->path}, "unknown-format",
                 "this file looks like %s, which Marrow does not read; convert it with a tool that "
                 "is made for its game",
                 unread);
        return;
    }
    mr_error(input->context, (mr_place){input->path, 1}, "unknown-format",
             "this file is %s; give one of these kinds: %s", description,
             mr_list_extensions(~0U, false).text);
}

static bool link_by_name(marrow_context *context, marrow_model *model, const mr_codec *codec)
{
    if (codec->read_neighbour && !mr_search_neighbours(context, model, codec))
        return false;
    mr_link_materials(context, model);
    mr_bind_clips(model->arena, model, model->clips, model->clip_count);
    if (mr_arena_state(model->arena) == MR_MEMORY_FINE)
        mr_warn_of_clip_textures(context, model, model->clips, model->clip_count);
    return true;
}

bool mr_read_as(const mr_codec *codec, mr_input *input, marrow_model *model, const char *wanted)
{
    marrow_context *context = input->context;
    model->origin.codec = codec;
    bool is_whole = codec->read(input, model, wanted) && mr_allow_workload(context, model) &&
                    (!codec->links_by_name || link_by_name(context, model, codec)) &&
                    mr_arena_state(model->arena) == MR_MEMORY_FINE;
    if (is_whole)
        mr_check_model(context, model);
    if (wanted && context->status == MARROW_OK && !mr_same(mr_model_name(model), wanted))
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-model",
                "the file has no model \"%s\", only \"%s\"; ask for none by name", wanted,
                mr_model_name(model));
    return is_whole && mr_arena_state(model->arena) == MR_MEMORY_FINE;
}

static bool read_unwrapped(mr_input *input, marrow_model *model, const char *wanted)
{
    const mr_codec *codec = mr_recognise(input);
    if (!codec) {
        report_unknown(input);
        return false;
    }
    return codec->has_slots
               ? codec->read(input, model, NULL) && mr_open_banner(input->context, model, wanted)
               : mr_read_as(codec, input, model, wanted);
}

/* The model takes the member's path, so that it finds the files beside it. */
static bool read_member(mr_input *input, mr_mount *mount, marrow_model *model, const char *wanted)
{
    marrow_context *context = input->context;
    const mr_loan loan = {input->path, mount, context->loan};
    if (!mount->outer.mount)
        context->loan = &loan;
    const char *member = mr_choose_member(context, model->arena, input->path, mount, &wanted);
    if (member)
        model->path = member;
    const bool is_whole = member && mr_read_model(context, model, wanted);
    context->loan = loan.earlier;
    return is_whole;
}

static bool read_and_close(mr_input *input, marrow_model *model, const char *wanted)
{
    marrow_context *context = input->context;
    const mr_arena *outer = context->reading_into;
    context->reading_into = model->arena;
    mr_mount *mount = NULL;
    bool is_whole =
        mr_mount_input(input, &mount) &&
        (mount ? read_member(input, mount, model, wanted) : read_unwrapped(input, model, wanted));
    context->reading_into = outer;
    mr_let_go(mount);
    if (!wanted && !input->seat.mount)
        mr_note_loaded(context, input->facts);
    mr_input_close(input);
    return is_whole;
}

bool mr_read_model(marrow_context *context, marrow_model *model, const char *wanted)
{
    mr_input input;
    return mr_input_open_any(&input, context, model->path) && read_and_close(&input, model, wanted);
}

static marrow_model *unless_failed(marrow_context *context, marrow_model *model, const char *path)
{
    if (mr_finish(context, model ? model->arena : NULL, path) == MARROW_OK)
        return model;
    marrow_model_free(model);
    return NULL;
}

marrow_model *mr_load_model(marrow_context *context, const char *path, const char *wanted)
{
    marrow_model *model = mr_model_new(context, path);
    if (model)
        mr_read_model(context, model, wanted);
    return unless_failed(context, model, path);
}

marrow_status marrow_model_load(marrow_context *context, const char *path, const char *name,
                                marrow_model **model)
{
    mr_begin(context);
    *model = mr_load_model(context, path, name);
    return context->status;
}

marrow_status marrow_model_load_memory(marrow_context *context, const void *bytes, size_t size,
                                       const char *path, const char *name, marrow_model **model)
{
    mr_begin(context);
    path = path ? path : MR_IN_MEMORY;
    marrow_model *loaded = mr_model_new(context, path);
    mr_input input;
    if (loaded && mr_input_open_bytes(&input, context, loaded->path, (mr_bytes){bytes, size}))
        read_and_close(&input, loaded, name);
    *model = unless_failed(context, loaded, path);
    return context->status;
}

static void survey(const marrow_context *context, const char *path)
{
    marrow_context *quiet = marrow_context_new_sibling(context);
    if (quiet)
        marrow_model_free(mr_load_model(quiet, path, NULL));
    marrow_context_free(quiet);
}

marrow_status marrow_context_expect_input(marrow_context *context, const char *path)
{
    mr_begin(context);
    return mr_remember_folders(context) && mr_expect_input(context, path, survey)
               ? MARROW_OK
               : mr_finish(context, NULL, path);
}
