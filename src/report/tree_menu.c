/* A tree's account of a banner's slots, a sound and an icon, as text and as JSON. */
#include "base/json.h"
#include "base/number.h"
#include "io/packing/packing.h"
#include "model/icon_words.h"
#include "report/outline.h"

enum { SAMPLES_SHOWN = 8 };

bool mr_outline_banner(marrow_context *context, mr_outline *outline)
{
    const mr_banner_parts *banner = outline->model->banner;
    for (int slot = 0; banner && slot < MR_BANNER_SLOTS; slot++) {
        if (!mr_is_filled(banner, slot))
            continue;
        mr_unpacked model = mr_lz11_unpack(outline->arena, banner->slots[slot].content);
        outline->slot_sizes[slot] = model.content.size;
        mr_release_bytes(outline->arena, model.content);
        if (model.fault)
            mr_warn(context, mr_model_place(outline->model), "bad-packing",
                    "the LZ11 stream of slot %s %s; copy the file again", mr_slot_name(slot),
                    model.fault);
    }
    if (banner && banner->sound_fault)
        mr_warn(context, mr_model_place(outline->model), "bad-sound", "%s", banner->sound_fault);
    return mr_arena_state(outline->arena) == MR_MEMORY_FINE;
}

/* ---- Text ---- */

static void print_banner(FILE *stream, const mr_outline *outline)
{
    const mr_banner_parts *banner = outline->model->banner;
    fprintf(stream, "\nBanner of %zu bytes\n", banner->file_size);
    for (int slot = 0; slot < MR_BANNER_SLOTS; slot++) {
        if (!mr_is_filled(banner, slot))
            continue;
        if (outline->slot_sizes[slot])
            fprintf(stream, "  %s: %zu bytes, packed into %zu%s\n", mr_slot_name(slot),
                    outline->slot_sizes[slot], banner->slots[slot].content.size,
                    slot == banner->opened ? " (shown above)" : "");
        else
            fprintf(stream, "  %s: damaged\n", mr_slot_name(slot));
    }
    if (!outline->model->sound)
        fprintf(stream, "\nSound\n  %s\n", banner->sound_fault ? "damaged" : "none");
}

static void print_sound(FILE *stream, const mr_sound *sound)
{
    fprintf(stream, "\nSound\n  %s of %zu bytes: %s, %d Hz, %d channel%s, %zu sample%s, %s s",
            sound->format, sound->file_size, sound->encoding, sound->rate, sound->channels,
            mr_plural((size_t)sound->channels), sound->length, mr_plural(sound->length),
            mr_format_float((float)(round(mr_sound_seconds(sound) * 1000) / 1000)).text);
    if (sound->loops)
        fprintf(stream, ", loops from sample %zu to %zu", sound->loop_start, sound->loop_end);
    fputc('\n', stream);
}

static void print_title(FILE *stream, const mr_icon *icon, int slot, marrow_title kind)
{
    fprintf(stream, "  %s", mr_title_noun(kind));
    if (slot != MR_ENGLISH)
        fprintf(stream, " in %s", mr_title_slot_name(slot).text);
    fputs(": ", stream);
    mr_print_text(stream, mr_title_of(icon, slot, kind).text);
    fputc('\n', stream);
}

static const char *or_none(const mr_advice *list)
{
    return *list->text ? list->text : "none";
}

/* English comes first, and then only what differs from that. */
static void print_icon(FILE *stream, const mr_icon *icon)
{
    const mr_icon_settings *settings = &icon->settings;
    fputs("\nIcon\n", stream);
    for (marrow_title kind = 0; (int)kind < MR_TITLE_KINDS; kind++) {
        print_title(stream, icon, MR_ENGLISH, kind);
        for (int slot = 0; slot < MR_LANGUAGES; slot++)
            if (!mr_same(mr_title_of(icon, slot, kind).text,
                         mr_title_of(icon, MR_ENGLISH, kind).text))
                print_title(stream, icon, slot, kind);
    }
    const mr_advice regions = mr_spell_bits(mr_region_words, settings->regions),
                    flags = mr_spell_bits(mr_icon_flag_words, settings->flags),
                    ratings = mr_spell_ratings(settings);
    fprintf(stream, "  regions: %s (0x%X)\n  flags: %s (0x%X)\n  ratings: %s\n",
            (settings->regions & MR_KNOWN_REGIONS) == MR_KNOWN_REGIONS ? "all" : or_none(&regions),
            settings->regions, or_none(&flags), settings->flags, or_none(&ratings));
}

void mr_print_menu_parts(FILE *stream, const mr_outline *outline)
{
    const marrow_model *model = outline->model;
    if (model->banner)
        print_banner(stream, outline);
    if (model->sound)
        print_sound(stream, model->sound);
    if (model->icon)
        print_icon(stream, model->icon);
}

/* ---- JSON ---- */

static json_t *count_or_null(bool is_known, size_t count)
{
    return is_known ? json_integer((json_int_t)count) : json_null();
}

json_t *mr_describe_banner(const mr_outline *outline)
{
    const mr_banner_parts *banner = outline->model->banner;
    json_t *slots = json_array();
    for (int slot = 0; slot < MR_BANNER_SLOTS; slot++)
        if (mr_is_filled(banner, slot))
            mr_json_append(
                &slots,
                json_pack("{ss so sI sb}", "name", mr_slot_name(slot), "size",
                          count_or_null(outline->slot_sizes[slot], outline->slot_sizes[slot]),
                          "packed_size", (json_int_t)banner->slots[slot].content.size, "shown",
                          slot == banner->opened));
    return json_pack("{ss sI so so}", "format", "CBMD", "size", (json_int_t)banner->file_size,
                     "slots", slots, "sound_fault", mr_json_text(banner->sound_fault));
}

json_t *mr_describe_sound(const mr_outline *outline)
{
    const mr_sound *sound = outline->model->sound;
    json_t *first = json_array();
    for (size_t at = 0; at < MR_MIN(mr_sample_count(sound), SAMPLES_SHOWN); at++)
        mr_json_append(&first, json_integer(sound->samples[at]));
    return json_pack("{ss sI ss si si sI so so so so}", "format", sound->format, "size",
                     (json_int_t)sound->file_size, "encoding", sound->encoding, "rate", sound->rate,
                     "channels", sound->channels, "samples", (json_int_t)sound->length, "seconds",
                     mr_json_float((float)mr_sound_seconds(sound)), "loop_start",
                     count_or_null(sound->loops, sound->loop_start), "loop_end",
                     count_or_null(sound->loops, sound->loop_end), "first_samples", first);
}

static json_t *describe_titles(const mr_icon *icon)
{
    json_t *titles = json_array();
    for (int slot = 0; slot < MR_TITLE_SLOTS; slot++) {
        json_t *item = json_pack("{ss?}", "language",
                                 slot < MR_LANGUAGES ? mr_spell(mr_language_words, slot) : NULL);
        for (marrow_title kind = 0; (int)kind < MR_TITLE_KINDS; kind++)
            mr_json_set(&item, mr_title_noun(kind),
                        mr_json_text(mr_title_of(icon, slot, kind).text));
        mr_json_append(&titles, item);
    }
    return titles;
}

json_t *mr_describe_icon(const mr_outline *outline)
{
    const mr_icon *icon = outline->model->icon;
    const mr_icon_settings *settings = &icon->settings;
    char ratings[2 * MR_RATING_BOARDS + 1], bit_id[24];
    for (size_t at = 0; at < MR_RATING_BOARDS; at++)
        snprintf(ratings + 2 * at, 3, "%02x", settings->ratings[at]);
    snprintf(bit_id, sizeof bit_id, "%llu", (unsigned long long)settings->matchmaker_bit_id);
    return json_pack("{ss sI so sI sI ss sI ss si so sI}", "format", "SMDH", "size",
                     (json_int_t)icon->file.size, "titles", describe_titles(icon), "regions",
                     (json_int_t)settings->regions, "flags", (json_int_t)settings->flags, "ratings",
                     ratings, "matchmaker_id", (json_int_t)settings->matchmaker_id,
                     "matchmaker_bit_id", bit_id, "eula_version", settings->eula_version,
                     "banner_frame", mr_json_float(settings->banner_frame), "streetpass_id",
                     (json_int_t)settings->streetpass_id);
}
