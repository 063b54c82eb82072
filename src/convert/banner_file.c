/* Gathers a banner's parts: a packed CGFX for each slot, and a CWAV. */
#include "convert/banner.h"
#include "convert/driver.h"
#include "convert/menu_files.h"
#include "convert/menu_sound.h"
#include "formats/banner_slots.h"
#include "io/packing/packing.h"

struct marrow_banner {
    mr_arena *arena;
    mr_banner_parts parts;
    bool follows_bannertool;
};

/* One public call, and the arena of the parts that it makes. */
typedef struct {
    marrow_context *context;
    mr_arena *arena;
} workshop;

static bool goes_well(const workshop *shop)
{
    return shop->context->status == MARROW_OK && shop->arena &&
           mr_arena_state(shop->arena) == MR_MEMORY_FINE;
}

/* ---- Slots ---- */

static bool allow_size(const workshop *shop, const char *path, int slot, size_t size)
{
    if (size > MR_BANNER_BYTES)
        mr_error(shop->context, (mr_place){path}, "banner-size",
                 "the model for %s takes %zu bytes unpacked, and a banner's may take 524,288; "
                 "framing the banner writes it anew, with smaller textures",
                 mr_slot_name(slot), size);
    return size <= MR_BANNER_BYTES;
}

/* It releases the CGFX. */
static mr_bytes pack(const workshop *shop, const char *path, int slot, mr_bytes cgfx)
{
    mr_bytes packed = cgfx.bytes && allow_size(shop, path, slot, cgfx.size)
                          ? mr_lz11_pack(shop->arena, cgfx)
                          : (mr_bytes){0};
    mr_release_bytes(shop->arena, cgfx);
    return packed;
}

static mr_bytes keep_slot(const workshop *shop, const marrow_model *source, int slot)
{
    mr_bytes cgfx = mr_unpack_slot(shop->context, shop->arena, source, slot),
             packed = source->banner->slots[slot].content;
    allow_size(shop, source->path, slot, cgfx.size);
    mr_release_bytes(shop->arena, cgfx);
    return (mr_bytes){mr_copy(shop->arena, packed.bytes, packed.size, 1), packed.size};
}

/* The one banner of the console's maker that we know names each language's model and clip so. */
static void write_under_slot_name(mr_export *job)
{
    job->model->submodels->name = job->slot;
    if (job->model->clip_count)
        job->model->clips->name = job->slot;
    mr_format_with_extension(".cgfx")->write(job);
}

/* A model that comes from a banner is ready as it is, unless the settings ask for more. */
static bool keeps_its_bytes(const mr_order *order)
{
    return order->pose->source->banner && mr_origin_will_do(order) && !order->asked->frames &&
           order->asked->turn == 0;
}

/* `namesake` is the slot whose name a model that is written anew takes. */
static mr_bytes make_slot(const workshop *shop, mr_order order, int slot, int namesake)
{
    const marrow_model *source = order.pose->source;
    if (keeps_its_bytes(&order) && source->origin.edit_count == 0)
        return keep_slot(shop, source, source->banner->opened);
    marrow_conversion settings = *order.asked;
    mr_file_format cgfx = *mr_format_with_extension(".cgfx");
    settings.profile = keeps_its_bytes(&order) ? MARROW_PROFILE_FORMAT : MARROW_PROFILE_BANNER;
    cgfx.write = write_under_slot_name;
    order.asked = &settings;
    order.format = &cgfx;
    return pack(shop, source->path, slot,
                mr_convert_for_slot(shop->context, shop->arena, &order, mr_slot_name(namesake)));
}

/* ---- The sound, and the file ---- */

static mr_bytes encode(const workshop *shop, const char *path, const mr_sound *sound)
{
    marrow_model holder = {shop->arena, path, .sound = sound};
    mr_export job = {shop->context, &holder, &holder, shop->arena};
    os_buffer buffer;
    job.stream = os_open_buffer(&buffer);
    if (job.stream && goes_well(shop))
        mr_format_with_extension(".bcwav")->write(&job);
    return mr_take_buffer(shop->arena, &buffer);
}

static void add_silence(const workshop *shop, mr_banner_parts *parts, const char *path)
{
    mr_sound silence = mr_short_silence(shop->arena);
    parts->sound.content = encode(shop, path, &silence);
    mr_note(shop->context, (mr_place){path}, "added-silence",
            "the banner gets a short silence, unless you give it a sound");
}

static void write_parts(const workshop *shop, mr_banner_parts parts, const char *path, FILE *stream)
{
    marrow_model holder = {shop->arena, path, .banner = &parts};
    mr_format_with_extension(".bnr")->write(
        &(mr_export){shop->context, &holder, &holder, shop->arena, .path = path, .stream = stream});
}

static void save(const workshop *shop, mr_banner_parts parts, const char *path)
{
    mr_output output;
    if (!goes_well(shop) || !mr_output_open(&output, shop->context, path))
        return;
    write_parts(shop, parts, path, output.stream);
    if (goes_well(shop))
        mr_output_commit(&output);
    else
        mr_output_abandon(&output);
}

/* Each slot is the one that was given, or else the source's own. */
static void gather_slots(const workshop *shop, const mr_order *order, mr_banner_parts *parts)
{
    const marrow_model *source = order->pose->source;
    const mr_banner_parts *own = source->banner;
    int opened = own ? own->opened : MR_COMMON_SLOT;
    if (!mr_is_filled(parts, opened))
        parts->slots[opened].content = make_slot(shop, *order, opened, opened);
    else if (!own || source->origin.edit_count || order->pose->edit_count)
        mr_fail(shop->context, MARROW_BAD_ARGUMENT, mr_model_place(source), "bad-value",
                "this model is for slot %s, which is also given another; leave out one of the two",
                mr_slot_name(opened));
    for (int slot = 0; own && slot < MR_BANNER_SLOTS && goes_well(shop); slot++)
        if (mr_is_filled(own, slot) && !mr_is_filled(parts, slot))
            parts->slots[slot].content = keep_slot(shop, source, slot);
}

/* The sound comes before the model, whose summary then tells of it. */
static void gather_sound(const workshop *shop, const marrow_model *source, mr_banner_parts *parts,
                         const char *path)
{
    if (!source->banner || !source->banner->sound.content.bytes) {
        add_silence(shop, parts, path);
    } else if (mr_need_sound(shop->context, source)) {
        mr_check_menu_sound(shop->context, mr_model_place(source), source->sound);
        parts->sound = source->banner->sound;
    }
}

static mr_banner_parts gather_parts(const workshop *shop, const mr_order *order, const char *path)
{
    mr_banner_parts parts =
        order->asked->banner ? order->asked->banner->parts : (mr_banner_parts){0};
    if (goes_well(shop) && !parts.sound.content.bytes)
        gather_sound(shop, order->pose->source, &parts, path);
    if (goes_well(shop))
        gather_slots(shop, order, &parts);
    return parts;
}

void mr_convert_to_banner(marrow_context *context, const mr_order *order, const char *path)
{
    workshop shop = {context, mr_arena_new(context->memory_limit)};
    save(&shop, gather_parts(&shop, order, path), path);
    mr_finish(context, shop.arena, order->pose->source->path);
    mr_arena_free(shop.arena);
}

mr_bytes mr_make_banner_file(marrow_context *context, mr_arena *arena, const mr_order *order)
{
    const workshop shop = {context, arena};
    const char *path = order->pose->source->path;
    const mr_banner_parts parts = gather_parts(&shop, order, path);
    os_buffer buffer;
    FILE *stream = os_open_buffer(&buffer);
    if (stream && goes_well(&shop))
        write_parts(&shop, parts, path, stream);
    const mr_bytes file = mr_take_buffer(arena, &buffer);
    return goes_well(&shop) ? file : (mr_bytes){0};
}

/* ---- Part by part ---- */

marrow_status marrow_banner_new(marrow_context *context, marrow_banner **banner)
{
    mr_begin(context);
    mr_arena *arena = mr_arena_new(context->memory_limit);
    *banner = arena ? MR_NEW(arena, marrow_banner, 1) : NULL;
    mr_finish(context, arena, NULL);
    if (*banner)
        (*banner)->arena = arena;
    else
        mr_arena_free(arena);
    return context->status;
}

void marrow_banner_free(marrow_banner *banner)
{
    if (banner)
        mr_arena_free(banner->arena);
}

void marrow_banner_follow_bannertool(marrow_banner *banner, bool follows)
{
    banner->follows_bannertool = follows;
}

static workshop begin(marrow_context *context, const marrow_banner *banner)
{
    mr_begin(context);
    return (workshop){context, mr_draft_of(banner->arena)};
}

/* Only a call that has gone well changes the banner. */
static marrow_status finish(const workshop *shop, marrow_banner *banner, mr_banner_part *part,
                            mr_bytes content, const char *path)
{
    if (mr_finish(shop->context, shop->arena, path) == MARROW_OK && part) {
        mr_keep_draft(banner->arena, shop->arena);
        part->content = content;
    } else {
        mr_arena_free(shop->arena);
    }
    return shop->context->status;
}

static int find_slot(marrow_context *context, const char *name)
{
    int slot = mr_slot_named(name);
    if (slot == MR_NONE)
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "a banner has no slot \"%s\"; choose from %s", name,
                mr_list_slots(NULL, MR_NONE).text);
    return slot;
}

marrow_status marrow_banner_set_model(marrow_context *context, marrow_banner *banner,
                                      const char *slot, const marrow_pose *pose,
                                      const marrow_conversion *conversion)
{
    workshop shop = begin(context, banner);
    const marrow_model *source = pose->source;
    int index = find_slot(context, slot);
    mr_order order = mr_order_of(context, pose, conversion);
    if (!goes_well(&shop))
        return finish(&shop, banner, NULL, (mr_bytes){0}, source->path);
    if (mr_is_filled(&banner->parts, index))
        mr_warn(context, mr_model_place(source), "ignored-setting",
                "slot %s was already given a model, and this one takes its place; give each slot "
                "once",
                mr_slot_name(index));
    if (source->banner)
        mr_note(context, mr_model_place(source), "dropped-parts",
                "of this banner, only the model for %s is taken",
                mr_slot_name(source->banner->opened));
    mr_bytes packed =
        make_slot(&shop, order, index, banner->follows_bannertool ? MR_COMMON_SLOT : index);
    return finish(&shop, banner, &banner->parts.slots[index], packed, source->path);
}

marrow_status marrow_banner_set_sound(marrow_context *context, marrow_banner *banner,
                                      const marrow_model *model)
{
    workshop shop = begin(context, banner);
    mr_place place = mr_model_place(model);
    if (!goes_well(&shop) || !mr_need_sound(context, model))
        return finish(&shop, banner, NULL, (mr_bytes){0}, model->path);
    mr_sound sound = *model->sound;
    if (banner->follows_bannertool) {
        if (sound.loops && !sound.cwav.bytes)
            mr_note(context, place, "sound-loop", "the sound's own loop is left out");
        sound.loops &= sound.cwav.bytes != NULL;
        mr_check_menu_sound(context, place, &sound);
    } else {
        mr_fit_menu_sound(context, shop.arena, place, &sound);
    }
    return finish(&shop, banner, &banner->parts.sound, encode(&shop, model->path, &sound),
                  model->path);
}

static void check_copied_sound(const workshop *shop, const char *path, mr_bytes file)
{
    const char *fault = NULL;
    const mr_sound *sound = mr_try_cwav(shop->context, shop->arena, path, file, &fault);
    if (sound)
        mr_check_menu_sound(shop->context, (mr_place){path}, sound);
    else if (fault)
        mr_warn(shop->context, (mr_place){path}, "bad-sound", "it goes in as it is, but %s", fault);
}

marrow_status marrow_banner_copy_file(marrow_context *context, marrow_banner *banner,
                                      const char *slot, const char *path)
{
    workshop shop = begin(context, banner);
    int index = slot ? find_slot(context, slot) : MR_NONE;
    mr_bytes file = goes_well(&shop) ? mr_read_file(context, shop.arena, path) : (mr_bytes){0};
    if (file.bytes && file.size == 0)
        mr_error(context, (mr_place){path}, "unknown-format", "this file is empty; make it again");
    if (!file.bytes || !goes_well(&shop))
        return finish(&shop, banner, NULL, file, path);
    if (!slot) {
        check_copied_sound(&shop, path, file);
        return finish(&shop, banner, &banner->parts.sound, file, path);
    }
    if (!mr_bytes_start_with(file, "CGFX"))
        mr_warn(context, (mr_place){path}, "bad-banner",
                "it goes in as it is, but it is no bare CGFX, which is all that the HOME menu "
                "shows; convert it to a .cgfx with the banner profile");
    return finish(&shop, banner, &banner->parts.slots[index], pack(&shop, path, index, file), path);
}

marrow_status marrow_banner_save(marrow_context *context, const marrow_banner *banner,
                                 const char *path)
{
    workshop shop = begin(context, banner);
    if (!*mr_list_slots(&banner->parts, MR_NONE).text)
        mr_fail(context, MARROW_BAD_ARGUMENT, (mr_place){path}, "no-model",
                "the banner has no model in any slot; give it one");
    mr_banner_parts parts = banner->parts;
    if (goes_well(&shop) && !parts.sound.content.bytes)
        add_silence(&shop, &parts, path);
    if (goes_well(&shop))
        save(&shop, parts, path);
    return finish(&shop, NULL, NULL, (mr_bytes){0}, path);
}
