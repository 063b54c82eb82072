#include "convert/put_back.h"

#include "base/path.h"
#include "base/text.h"
#include "convert/driver.h"
#include "formats/load.h"

/* The member's format, by its content. Only the console's own go back, since others may need files
 * beside them. NULL after a failure. */
static const mr_file_format *format_of_member(marrow_context *context, const marrow_model *model,
                                              const char *path)
{
    static const char *const extensions[] = {".cgfx", ".bch", ".smdh", ".bcwav"};
    if (model->banner)
        return mr_format_with_extension(".bnr");
    for (int at = 0; at < MR_COUNT(extensions); at++) {
        const mr_file_format *format = mr_format_with_extension(extensions[at]);
        if (format && format->write && format->codec == model->origin.codec)
            return format;
    }
    mr_fail(
        context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
        "only a CGFX, a BCH, a banner, an icon or a CWAV goes back into what it lay in; convert "
        "this one to a file of its own");
    return NULL;
}

static void check_inner_extension(marrow_context *context, const mr_order *order, const char *path)
{
    const mr_file_format *named = mr_format_within(mr_path_name(path));
    if (named && named->codec != order->format->codec)
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "a packed model goes back in its own format, which is not %s; convert it to a "
                "plain %s, and pack that",
                named->shown.extension, named->shown.extension);
}

/* The game would go on reading a borrowed texture from the file that lent it. */
static void check_textures(marrow_context *context, const marrow_model *model)
{
    for (int at = 0; at < model->origin.edit_count; at++) {
        const mr_texture *former = model->origin.edits[at].former;
        if (former && former->lender)
            mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "borrowed-texture",
                    "the texture \"%s\" is not in this file but in %s; convert that one to replace "
                    "it",
                    former->name, former->lender);
    }
}

/* The same holds for a clip, which has forgotten its lender once it is replaced. */
static void check_clips(marrow_context *context, const marrow_model *model,
                        const marrow_model *whole)
{
    for (int at = 0; at < model->clip_count; at++) {
        if (!mr_edit_of(&model->origin, MR_EDITED_CLIP, at))
            continue;
        for (const mr_clip *old = whole->clips; old < whole->clips + whole->clip_count; old++)
            if (old->lender && mr_same(old->name, model->clips[at].name))
                mr_fail(
                    context, MARROW_BAD_ARGUMENT, mr_model_place(model), "borrowed-clip",
                    "the clip \"%s\" is not in this file but in %s; convert that one to replace "
                    "it, with a .bcskla or a .bch that this model is first converted to",
                    old->name, old->lender);
    }
}

/* Compares a model that is to be written anew with all that its file gives. */
static void check_against_file(marrow_context *context, const mr_layers *layers,
                               const marrow_model *model)
{
    marrow_context *quiet = mr_context_new_apart(context);
    marrow_model *whole = quiet ? mr_load_model(quiet, model->path, NULL) : NULL;
    if (!quiet || quiet->status == MARROW_NO_MEMORY)
        mr_arena_fail(layers->arena, MR_MEMORY_EXHAUSTED);
    else if (whole && whole->submodel_count > model->submodel_count)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "bad-output",
                "the file has %d models, and would go back with only the one that was chosen; ask "
                "for none by name",
                whole->submodel_count);
    else if (whole)
        check_clips(context, model, whole);
    marrow_model_free(whole);
    marrow_context_free(quiet);
}

static bool is_untouched(const mr_order *order)
{
    const marrow_conversion *asked = order->asked;
    return mr_origin_will_do(order) && order->pose->source->origin.edit_count == 0 &&
           asked->profile == MARROW_PROFILE_FORMAT && !asked->banner;
}

/* The member's new content. Its bytes are NULL after a failure. */
static mr_bytes convert_member(marrow_context *context, const mr_layers *layers,
                               const mr_order *order)
{
    const marrow_model *model = order->pose->source;
    const bool has_origin = model->origin.bytes.size && !model->banner;
    if (has_origin && !mr_is_old_content(layers, model->origin.bytes))
        mr_fail(context, MARROW_BAD_PATH, mr_model_place(model), "cannot-read",
                "the file no longer holds what the model was read from; read it again");
    check_textures(context, model);
    if (context->status != MARROW_OK || !mr_suits_its_format(context, order, model->path))
        return (mr_bytes){0};
    if (is_untouched(order))
        return layers->content;
    if (has_origin &&
        (!mr_origin_will_do(order) || mr_is_banner(order) || model->origin.edit_count == 0)) {
        check_against_file(context, layers, model);
        if (context->status == MARROW_OK)
            mr_warn(context, mr_model_place(model), "rewritten-member",
                    "these changes write the file anew, without what Marrow does not read, which "
                    "the game may need; to keep that, only replace its geometry, textures, "
                    "materials or clips");
    }
    return context->status == MARROW_OK ? mr_convert_in_memory(context, layers->arena, order)
                                        : (mr_bytes){0};
}

/* No archive says how much memory its game has for it. */
static void warn_of_growth(marrow_context *context, const char *path, size_t before, size_t after)
{
    enum { SLIGHT = 16 << 10, LARGE = 1 << 20 };
    if (after > before + MR_CLAMP(before / 2, SLIGHT, LARGE))
        mr_warn(context, (mr_place){path}, "large-growth",
                "the model grows from %zu to %zu bytes, and the game may not have room for that; "
                "if it fails to load, use smaller textures or fewer vertices",
                before, after);
}

static void tell(marrow_context *context, const mr_layers *layers, int index, mr_bytes content,
                 const char *path)
{
    const mr_layer *layer = &layers->layers[index];
    const char *change = mr_is_old_content(layers, content) ? "unchanged" : "replaced";
    if (index == 0)
        mr_note(context, (mr_place){path}, "put-back", "this is packed with %s, as %s is",
                layer->packing, layer->path);
    else
        mr_note(context, (mr_place){path}, "put-back", "this is %s, a %s, with its member %s %s",
                layer->path, mr_describe_layer(layer).text,
                layers->layers->path + strlen(layer->path) + 1, change);
}

static void write_back(marrow_context *context, const mr_layers *layers, int index, mr_order order,
                       const char *path)
{
    order.goes_back = true;
    order.format = format_of_member(context, order.pose->source, path);
    if (!order.format)
        return;
    if (index == 0)
        check_inner_extension(context, &order, path);
    const mr_bytes content =
        context->status == MARROW_OK ? convert_member(context, layers, &order) : (mr_bytes){0};
    mr_output output;
    if (!content.bytes || !mr_output_open(&output, context, path))
        return;
    if (mr_write_layer(layers, index, content, output.stream)) {
        tell(context, layers, index, content, path);
        warn_of_growth(context, path, layers->content.size, content.size);
    }
    if (context->status == MARROW_OK && mr_arena_state(layers->arena) == MR_MEMORY_FINE)
        mr_output_commit(&output);
    else
        mr_output_abandon(&output);
}

bool mr_put_back(marrow_context *context, const mr_order *order, const char *path,
                 const char *extension)
{
    const char *source = order->pose->source->path;
    mr_arena *arena = mr_arena_new(context->memory_limit);
    mr_layers layers = {0};
    int index = MR_NONE;
    if (arena && mr_open_layers(&layers, context, arena, source))
        index = mr_choose_layer(&layers, path, *order->asked->extension ? NULL : mr_path_name(path),
                                extension);
    if (index != MR_NONE)
        write_back(context, &layers, index, *order, path);
    mr_close_layers(&layers);
    mr_finish(context, arena, source);
    mr_arena_free(arena);
    return index != MR_NONE || context->status != MARROW_OK;
}
