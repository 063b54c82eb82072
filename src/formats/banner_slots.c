#include "formats/banner_slots.h"

#include "formats/load.h"
#include "io/packing/packing.h"
#include "io/wrappers.h"

mr_bytes mr_unpack_slot(marrow_context *context, mr_arena *arena, const marrow_model *banner,
                        int slot)
{
    const mr_banner_part *part = &banner->banner->slots[slot];
    mr_unpacked result = mr_lz11_unpack(arena, part->content);
    mr_place place = {banner->path, .offset = part->offset + result.fault_at};
    if (part->content.size == 0)
        mr_error(context, place, "cgfx-range",
                 "the banner has slot %s past its end; the file is damaged or cut short, so copy "
                 "it again",
                 mr_slot_name(slot));
    else if (result.fault)
        mr_error(
            context, place, "bad-packing",
            "the LZ11 stream of slot %s %s; the file is damaged or cut short, so copy it again",
            mr_slot_name(slot), result.fault);
    return result.content;
}

static bool read_slot(marrow_context *context, const marrow_model *banner, int slot,
                      marrow_model *model, const char *wanted)
{
    mr_bytes content = mr_unpack_slot(context, model->arena, banner, slot);
    mr_input input;
    if (!content.bytes || !mr_input_open_bytes(&input, context, model->path, content))
        return false;
    bool is_whole = mr_unwrap(&input);
    const mr_codec *codec = is_whole ? mr_recognise(&input) : NULL;
    if (is_whole && codec != mr_format_with_extension(".cgfx")->codec) {
        mr_error(context, (mr_place){banner->path, .offset = banner->banner->slots[slot].offset},
                 "bad-banner", "slot %s holds no CGFX; make the banner again from a model",
                 mr_slot_name(slot));
        is_whole = false;
    }
    is_whole = is_whole && mr_read_as(codec, &input, model, wanted);
    mr_input_close(&input);
    mr_release_bytes(model->arena, content);
    return is_whole;
}

bool mr_read_slot(marrow_context *context, const marrow_model *banner, int slot,
                  marrow_model *model)
{
    const mr_arena *outer = context->reading_into;
    context->reading_into = model->arena;
    bool is_whole = read_slot(context, banner, slot, model, NULL);
    context->reading_into = outer;
    return is_whole;
}

const mr_sound *mr_try_cwav(marrow_context *context, mr_arena *arena, const char *path,
                            mr_bytes cwav, const char **fault)
{
    const mr_codec *codec = mr_format_with_extension(".bcwav")->codec;
    marrow_context *quiet = mr_context_new_apart(context);
    marrow_model holder = {arena, path};
    mr_input input;
    *fault = NULL;
    if (quiet && mr_input_open_bytes(&input, quiet, path, cwav)) {
        if (codec->recognise(&input))
            codec->read(&input, &holder, NULL);
        else
            *fault = "the sound is no CWAV; make it again";
        mr_input_close(&input);
    }
    if (!quiet || quiet->lost_a_message)
        mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    else if (quiet->status != MARROW_OK)
        *fault = mr_copy_string(arena, quiet->messages->text);
    else if (holder.sound && quiet->message_count)
        mr_warn(context, (mr_place){path}, quiet->messages->code, "%s", quiet->messages->text);
    marrow_context_free(quiet);
    return holder.sound;
}

static bool refuse_slot(marrow_context *context, const marrow_model *model, const char *wanted)
{
    mr_advice filled = mr_list_slots(model->banner, MR_NONE);
    int slot = mr_slot_named(wanted);
    if (slot == MR_NONE)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-model",
                "the banner has no slot \"%s\"; choose from those that it fills: %s", wanted,
                filled.text);
    else
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "no-such-model",
                "the banner's slot %s is empty; choose from those that it fills: %s",
                mr_slot_name(slot), filled.text);
    return false;
}

/* A name that is no slot's may still be that of a model in the first. */
static bool read_named_model(marrow_context *context, marrow_model *model, const char *wanted)
{
    int messages = context->message_count;
    bool is_whole = read_slot(context, model, model->banner->opened, model, wanted);
    if (context->status != MARROW_BAD_ARGUMENT)
        return is_whole;
    context->message_count = messages;
    return refuse_slot(context, model, wanted);
}

static int first_filled(const mr_banner_parts *banner, int from)
{
    for (int slot = from; slot < MR_BANNER_SLOTS; slot++)
        if (mr_is_filled(banner, slot))
            return slot;
    return MR_NONE;
}

static void tell_of_other_slots(marrow_context *context, const marrow_model *model)
{
    const mr_banner_parts *banner = model->banner;
    int next = first_filled(banner, banner->opened + 1);
    if (banner->opened != MR_COMMON_SLOT)
        mr_note(context, mr_model_place(model), "banner-languages",
                "the banner has no common model, so that of %s is read",
                mr_slot_name(banner->opened));
    if (next != MR_NONE)
        mr_note(context, mr_model_place(model), "banner-languages",
                "the banner also has models for single languages; ask for one by its name, such as "
                "%s",
                mr_slot_name(next));
}

bool mr_open_banner(marrow_context *context, marrow_model *model, const char *wanted)
{
    mr_banner_parts *banner = model->banner;
    int slot = wanted ? mr_slot_named(wanted) : MR_NONE, first = first_filled(banner, 0);
    if (first == MR_NONE) {
        mr_error(context, mr_model_place(model), "bad-banner",
                 "the banner has no model in any slot; make it again from a model or a picture");
        return false;
    }
    if (slot != MR_NONE && !mr_is_filled(banner, slot))
        return refuse_slot(context, model, wanted);
    banner->opened = slot == MR_NONE ? first : slot;
    if (!wanted)
        tell_of_other_slots(context, model);
    /* Only what needs the sound minds that it is damaged. */
    if (banner->sound.content.bytes)
        model->sound = mr_try_cwav(context, model->arena, model->path, banner->sound.content,
                                   &banner->sound_fault);
    return wanted && slot == MR_NONE ? read_named_model(context, model, wanted)
                                     : read_slot(context, model, banner->opened, model, NULL);
}
